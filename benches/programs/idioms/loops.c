/* Loops that a good compiler reshapes: narrow lanes, records, conditions, nests and values carried between turns. */
#include "../cases.h"
#include <math.h>

enum { N = 4096, SIDE = 256 };
typedef struct { uint8_t r, g, b, a; } rgba;
typedef struct { uint8_t r, g, b; } rgb;
typedef struct { float x, y, z, w; } quad;
typedef struct { double re, im; } pair;

static uint8_t bytes[N + 1], more_bytes[N], out_bytes[N];
static int16_t samples[N], more_samples[N], out_samples[N];
static int numbers[N], more_numbers[N], out_numbers[N];
static float floats[N], more_floats[N], out_floats[N];
static double doubles[N], more_doubles[N], out_doubles[N];
static rgba pixels[N], more_pixels[N];
static rgb packed[N];
static quad bodies[N];
static pair waves[N], more_waves[N], out_waves[N];
static double a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];

static void fill(void) {
    for (int i = 0; i < N; i++) {
        bytes[i] = next() % 255 + 1, more_bytes[i] = next(), samples[i] = next(), more_samples[i] = next();
        numbers[i] = next() % 2000 - 1000, more_numbers[i] = next() % 2000;
        floats[i] = next() % 1000 / 8.0f - 50, more_floats[i] = next() % 64 / 4.0f + 1;
        doubles[i] = next() % 1000 / 8.0, more_doubles[i] = next() % 64 / 4.0 + 1;
        pixels[i] = (rgba){next() % 256, bytes[i], more_bytes[i], samples[i]}, more_pixels[i] = pixels[i / 2];
        packed[i] = (rgb){bytes[i], more_bytes[i], samples[i]};
        bodies[i] = (quad){floats[i], 1, more_floats[i], 2};
        waves[i] = (pair){doubles[i], more_doubles[i]}, more_waves[i] = waves[i / 2];
    }
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) a[i][j] = next() % 16, b[i][j] = next() % 8;
}

static void *hidden(void *pointer) {
    void *volatile copy = pointer;
    return copy;
}

static int unknown(int number) {
    volatile int copy = number;
    return copy;
}

#define KERNEL __attribute__((noinline)) static
#define H(...) hidden(__VA_ARGS__)
#define COUNT unknown(N)
#define AT (rounds % N)
#define CASE(name, ...) \
    static uint64_t run_##name(long rounds) { \
        uint64_t sum = 0; \
        for (fill(); rounds--;) sum = sum * 3 + (int64_t)(__VA_ARGS__); \
        return sum; \
    }

KERNEL size_t length(const char *text) {
    size_t n = 0;
    while (text[n]) n++;
    return n;
}
CASE(length, length((char *)H(bytes) + rounds % 8))

KERNEL int find(const int *x, int n, int wanted) {
    for (int i = 0; i < n; i++)
        if (x[i] == wanted) return i;
    return -1;
}
CASE(find, find(H(numbers), COUNT, rounds % 4000))

KERNEL int16_t peak(const int16_t *x, int n) {
    int16_t best = x[0];
    for (int i = 1; i < n; i++) best = x[i] > best ? x[i] : best;
    return best;
}
CASE(peak, peak(H(samples), COUNT))

KERNEL unsigned distance(const uint8_t *x, const uint8_t *y, int n) {
    unsigned total = 0;
    for (int i = 0; i < n; i++) total += abs(x[i] - y[i]);
    return total;
}
CASE(distance, distance(H(bytes), H(more_bytes), COUNT))

KERNEL long lines(const uint8_t *x, size_t n) {
    long count = 0;
    for (size_t i = 0; i < n; i++)
        if (x[i] == '\n') count++;
    return count;
}
CASE(lines, lines(H(bytes), COUNT))

KERNEL int dot(const int16_t *x, const int16_t *y, int n) {
    unsigned total = 0;
    for (int i = 0; i < n; i++) total += x[i] * y[i];
    return total;
}
CASE(dot, dot(H(samples), H(more_samples), COUNT))

KERNEL void brighten(uint8_t *out, const uint8_t *x, const uint8_t *y, int n) {
    for (int i = 0; i < n; i++) {
        int total = x[i] + y[i];
        out[i] = total > 255 ? 255 : total;
    }
}
CASE(brighten, brighten(H(out_bytes), H(bytes), H(more_bytes), COUNT), out_bytes[AT])

KERNEL void fade(uint8_t *out, const uint8_t *x, const uint8_t *y, uint8_t alpha, int n) {
    for (int i = 0; i < n; i++) out[i] = (x[i] * alpha + y[i] * (255 - alpha)) / 255;
}
CASE(fade, fade(H(out_bytes), H(bytes), H(more_bytes), rounds, COUNT), out_bytes[AT])

KERNEL void mix(int16_t *out, const int16_t *x, const int16_t *y, int n) {
    for (int i = 0; i < n; i++) {
        int total = x[i] + y[i];
        if (total > 32767) total = 32767;
        if (total < -32768) total = -32768;
        out[i] = total;
    }
}
CASE(mix, mix(H(out_samples), H(samples), H(more_samples), COUNT), out_samples[AT])

KERNEL void upper(uint8_t *out, const uint8_t *x, int n) {
    for (int i = 0; i < n; i++) out[i] = x[i] >= 'a' && x[i] <= 'z' ? x[i] - 32 : x[i];
}
CASE(upper, upper(H(out_bytes), H(bytes), COUNT), out_bytes[AT])

KERNEL void grey(uint8_t *out, const rgba *p, int n) {
    for (int i = 0; i < n; i++) out[i] = (77 * p[i].r + 150 * p[i].g + 29 * p[i].b) >> 8;
}
CASE(grey, grey(H(out_bytes), H(pixels), COUNT), out_bytes[AT])

KERNEL void grey3(uint8_t *out, const rgb *p, int n) {
    for (int i = 0; i < n; i++) out[i] = (p[i].r + 2 * p[i].g + p[i].b) / 4;
}
CASE(grey3, grey3(H(out_bytes), H(packed), COUNT), out_bytes[AT])

KERNEL void premultiply(rgba *out, const rgba *p, int n) {
    for (int i = 0; i < n; i++) {
        rgba in = p[i];
        out[i] = (rgba){in.r * in.a >> 8, in.g * in.a >> 8, in.b * in.a >> 8, in.a};
    }
}
CASE(premultiply, premultiply(H(more_pixels), H(pixels), COUNT), more_pixels[AT].g)

KERNEL void rotate(pair *out, const pair *x, const pair *y, int n) {
    for (int i = 0; i < n; i++) {
        pair p = x[i], q = y[i];
        out[i] = (pair){p.re * q.re - p.im * q.im, p.re * q.im + p.im * q.re};
    }
}
CASE(rotate, rotate(H(out_waves), H(waves), H(more_waves), COUNT), out_waves[AT].im)

KERNEL void drift(quad *p, const quad *v, int n) {
    for (int i = 0; i < n; i++) p[i].x += v->x, p[i].y += v->y, p[i].z += v->z, p[i].w += v->w;
}
CASE(drift, drift(H(bodies), H(&(quad){1, -1, rounds % 3 - 1, 0}), COUNT), bodies[AT].z)

KERNEL void scale(quad *restrict p, const quad *restrict q, float k) {
    p->x = p->x * k + q->x, p->y = p->y * k + q->y, p->z = p->z * k + q->z, p->w = p->w * k + q->w;
}
static float scale_all(void) {
    for (int i = 1; i < N; i += 2) scale(&bodies[i], &bodies[i - 1], 0.5f);
    return bodies[5].x;
}
CASE(scale, scale_all())

KERNEL void rectify(float *out, const float *x, int n) {
    for (int i = 0; i < n; i++)
        if (x[i] < 0)
            out[i] = x[i] * 0.125f;
        else
            out[i] = x[i];
}
CASE(rectify, rectify(H(out_floats), H(floats), COUNT), out_floats[AT])

KERNEL void convert(double *out, const float *x, const int16_t *y, int n) {
    for (int i = 0; i < n; i++) out[i] = x[i] * 0.5 + y[i];
}
CASE(convert, convert(H(out_doubles), H(floats), H(samples), COUNT), out_doubles[AT])

KERNEL void flip(int *out, const int *x, int n) {
    for (int i = 0; i < n; i++) out[i] = x[n - 1 - i];
}
CASE(flip, flip(H(out_numbers), H(numbers), COUNT), out_numbers[AT])

KERNEL void deltas(int *out, const int *x, int n) {
    int previous = 0;
    for (int i = 0; i < n; i++) {
        int current = x[i];
        out[i] = current - previous;
        previous = current;
    }
}
CASE(deltas, deltas(H(out_numbers), H(numbers), COUNT), out_numbers[AT])

KERNEL double potential(const double *x, const double *mass, double here, int n) {
    double total = 0;
    for (int i = 0; i < n; i++) total += mass[i] / sqrt((x[i] - here) * (x[i] - here) + 1);
    return total;
}
CASE(potential, potential(H(doubles), H(more_doubles), rounds % 100, COUNT))

KERNEL void by_mode(int *out, const int *x, const int *y, int mode, int n) {
    for (int i = 0; i < n; i++)
        if (mode == 1)
            out[i] = x[i] + y[i];
        else if (mode == 2)
            out[i] += x[i];
        else
            out[i] = y[i] >> 1;
}
CASE(by_mode, by_mode(H(out_numbers), H(numbers), H(more_numbers), rounds % 3, COUNT), out_numbers[AT])

KERNEL void columns(double out[][SIDE], double x[][SIDE], int n) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) out[i][j] += 2 * x[i][j];
}
CASE(columns, columns(H(c), H(a), unknown(SIDE)), c[rounds % SIDE][7])

KERNEL void product(int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double total = 0;
            for (int k = 0; k < n; k++) total += a[i][k] * b[k][j];
            c[i][j] = total;
        }
}
CASE(product, product(unknown(SIDE)), c[rounds % SIDE][7])

KERNEL void filter(float *out, const float *x, const float *taps, int count, int n) {
    for (int i = 0; i < n - count; i++) {
        float total = 0;
        for (int k = 0; k < count; k++) total += x[i + k] * taps[k];
        out[i] = total;
    }
}
CASE(filter, filter(H(out_floats), H(floats), H(more_floats), unknown(31), COUNT), out_floats[AT])

KERNEL void sequence(unsigned *x, int n) {
    for (int i = 2; i < n; i++) x[i] = x[i - 1] + 3 * x[i - 2];
}
CASE(sequence, out_numbers[1] = rounds, sequence(H(out_numbers), COUNT), out_numbers[AT])

KERNEL void tally(int *restrict total, int *restrict most, const int *restrict x, int n) {
    for (int i = 0; i < n; i++) {
        *total += x[i];
        if (x[i] > *most) *most = x[i];
    }
}
CASE(tally, out_numbers[0] = 0, tally(H(out_numbers), H(out_numbers + 1), H(numbers), COUNT), out_numbers[0])

#define ROW(name, rounds) {#name, run_##name, rounds}
CASES(ROW(length, 400000), ROW(find, 80000), ROW(peak, 400000), ROW(distance, 400000), ROW(lines, 100000),
      ROW(dot, 300000), ROW(brighten, 200000), ROW(fade, 60000), ROW(mix, 100000), ROW(upper, 200000),
      ROW(grey, 60000), ROW(grey3, 40000), ROW(premultiply, 30000), ROW(rotate, 25000), ROW(drift, 40000),
      ROW(scale, 25000), ROW(rectify, 100000), ROW(convert, 50000), ROW(flip, 150000), ROW(deltas, 100000),
      ROW(potential, 8000), ROW(by_mode, 100000), ROW(columns, 2000), ROW(product, 10), ROW(filter, 3000),
      ROW(sequence, 30000), ROW(tally, 100000))
