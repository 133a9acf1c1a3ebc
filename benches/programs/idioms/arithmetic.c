/* Everyday arithmetic, one habit to a case. */
#include "../cases.h"
#include <math.h>

static uint64_t greatest_divisors(long n) {
    uint64_t sum = 0;
    for (int i = 1; i < n; i++) {
        for (int j = 1; j < n; j++) {
            int a = i, b = j;
            while (b) {
                int rest = a % b;
                a = b, b = rest;
            }
            sum += a;
        }
    }
    return sum;
}

static uint64_t trial_division(long limit) {
    int count = 0;
    for (int n = 2; n < limit; n++) {
        int is_prime = 1;
        for (int d = 2; d <= sqrt(n); d++) {
            if (n % d == 0) {
                is_prime = 0;
                break;
            }
        }
        count += is_prime;
    }
    return count;
}

static uint64_t palindromes(long limit) {
    int count = 0;
    for (int n = 0; n < limit; n++) {
        int reversed = 0;
        for (int rest = n; rest > 0; rest /= 10) reversed = reversed * 10 + rest % 10;
        count += reversed == n;
    }
    return count;
}

static uint64_t wide_modulo(long steps) {
    uint64_t x = 3, modulus = (1UL << 61) + next();
    while (steps--) x = (unsigned __int128)x * (x | 5) % modulus + 1;
    return x;
}

static uint64_t wide_product(long steps) {
    unsigned __int128 state = next();
    uint64_t sum = 0;
    while (steps--) {
        state = state * 0xda942042e4dd58b5 + 1;
        sum += (uint64_t)(state >> 64) ^ (uint64_t)(state >> (steps & 63));
    }
    return sum;
}

static uint64_t modular_matrices(long rounds) {
    long long a[8][8], b[8][8];
    for (int i = 0; i < 64; i++) a[i / 8][i % 8] = next() % 1000;
    while (rounds--) {
        memset(b, 0, sizeof b);
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 8; j++)
                for (int k = 0; k < 8; k++) b[i][j] = (b[i][j] + a[i][k] * a[k][j]) % 1000000007;
        memcpy(a, b, sizeof a);
    }
    return a[3][4];
}

static uint64_t bit_counts(long steps) {
    uint64_t sum = 0, x = 88172645463325252;
    while (steps--) {
        x ^= x << 13, x ^= x >> 7, x ^= x << 17;
        sum += __builtin_popcountl(x) + __builtin_clzl(x | 1);
        for (unsigned bits = x & 0x1111; bits; bits &= bits - 1) sum += __builtin_ctz(bits);
    }
    return sum;
}

static uint64_t bitwise_crc(long steps) {
    uint16_t crc = 0xffff;
    while (steps--) {
        crc ^= (uint8_t)steps << 8;
        for (int i = 0; i < 8; i++) crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
    }
    return crc;
}

static uint64_t monte_carlo(long steps) {
    long inside = 0;
    for (long i = 0; i < steps; i++) {
        double x = (double)next() / UINT32_MAX, y = (double)next() / UINT32_MAX;
        if (x * x + y * y <= 1.0) inside++;
    }
    return inside;
}

static uint64_t extended_precision(long steps) {
    long double sum = 0, x = 0.5L;
    for (long i = 1; i <= steps; i++) {
        x = x * 0.999L + 0.001L * (i & 7);
        sum += x * x - 1.0L / i;
    }
    return (uint64_t)sum;
}

static uint64_t clamps(long rounds) {
    static float samples[4096];
    for (int i = 0; i < 4096; i++) samples[i] = (int)next() * 1e-9f;
    double total = 0;
    for (long round = 0; round < rounds; round++) {
        float low = 1e9f, high = -1e9f, limit = round % 7 * 0.2f;
        for (int i = 0; i < 4096; i++) {
            float x = samples[i] < -limit ? -limit : samples[i] > limit ? limit : samples[i];
            if (x < low) low = x;
            if (x > high) high = x;
            total += fabsf(x);
        }
        total += high - low;
    }
    return (uint64_t)total;
}

static uint64_t conversions(long steps) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < (uint64_t)steps; i++)
        sum += (uint64_t)((double)(i * 0x9e3779b97f4a7c15 >> 1) * 0.37) + lround(i * 0.3) + (int)floor(i * -0.7);
    return sum;
}

static double pendulum(double angle) { return -angle + angle * angle * angle / 6; }

static uint64_t runge_kutta(long steps) {
    double x = 1, v = 0, h = 1e-3;
    while (steps--) {
        double a1 = pendulum(x), a2 = pendulum(x + h / 2 * v), a3 = pendulum(x + h / 2 * v + h * h / 4 * a1);
        x += h * v + h * h / 6 * (a1 + a2 + a3);
        v += h / 6 * (a1 + 4 * a2 + pendulum(x));
    }
    return (uint64_t)(1e6 * (x + 2));
}

static uint64_t network_layer(long rounds) {
    enum { N = 128 };
    static float weights[N][N], in[N], out[N];
    for (int i = 0; i < N * N; i++) weights[i / N][i % N] = (int)next() * 1e-10f, in[i % N] = 1;
    while (rounds--) {
        for (int i = 0; i < N; i++) {
            float sum = 0.1f;
            for (int j = 0; j < N; j++) sum += weights[i][j] * in[j];
            out[i] = sum > 0 ? sum / (1 + sum) : 0;
        }
        for (int i = 0; i < N; i++) in[i] = 0.5f * (in[i] + out[i]) + 0.01f;
    }
    return (uint64_t)(1000 * in[5]);
}

CASES({"gcd", greatest_divisors, 1500}, {"trial division", trial_division, 700000}, {"digits", palindromes, 8000000},
      {"int128 modulo", wide_modulo, 8000000}, {"int128 product", wide_product, 40000000},
      {"modular matrix", modular_matrices, 80000}, {"bit counts", bit_counts, 5000000},
      {"bitwise crc", bitwise_crc, 8000000}, {"monte carlo", monte_carlo, 20000000},
      {"long double", extended_precision, 15000000}, {"float clamps", clamps, 8000},
      {"conversions", conversions, 15000000}, {"runge-kutta", runge_kutta, 4000000},
      {"float layer", network_layer, 10000})
