// run: gcc -O1 -w $SRC -o reference -lm && ./reference > expected && for o in -O0 -O2; do $CC --system --verify $o $SRC -o t && ./t | cmp - expected && echo same; done; head -3 expected
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Float128 table[] = {1, -2.5, 1.0f128 / 3, (_Float128)1e-310, HUGE_VAL_F128, -M_PIf128};
struct wrapped { _Float128 value; };

static void show(_Float128 x) {
    char text[64];
    strfromf128(text, sizeof text, "%a", x);
    printf("%s ", isnan(x) ? "nan" : text);
}

static unsigned long state = 1;
static unsigned long next(void) { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; }

/* Any bits, but often near 1, near the ends of the range, or with few bits set. */
static _Float128 any(void) {
    static const int exponents[] = {0, 1, 2, 50, 16383 - 1060, 16383 - 140, 16380, 16383, 16384, 16420, 16383 + 127, 32766, 32767};
    unsigned long halves[2] = {next() % 3 ? next() : -(next() % 2), next() % 3 ? next() : -(next() % 2)};
    halves[1] = (halves[1] & 0x8000ffffffffffff) | (unsigned long)exponents[next() % 13] << 48;
    _Float128 x;
    memcpy(&x, halves, sizeof x);
    return x;
}

static struct wrapped twice(struct wrapped x) { x.value *= 2; return x; }

int main(void) {
    char text[64];
    strfromf128(text, sizeof text, "%.30f", sqrtf128(strtof128("2", 0)));
    printf("%s\n%zu %zu %d\n", text, sizeof(_Float128), _Alignof(_Float128), (int)2.75f128);
    _Float128 count = 0;
    count++;
    printf("%g %d %d\n", (double)twice((struct wrapped){count}).value, !count, count ? 3 : 4);
    for (int i = 0; i < 6; i++) show(table[i]);
    for (int i = 0; i < 5000; i++) {
        _Float128 a = any(), b = any();
        show(a + b), show(a - b), show(a * b), show(a / b), show(-a);
        show((float)a), show((double)a), show((long double)a);
        unsigned long n = next();
        show(n), show((int)n), show((__int128)n * -(__int128)(n >> 1));
        printf("%d%d%d%d%d%d ", a == b, a != b, a < b, a <= b, a > b, a >= b);
        printf("%d %d %d %d %ld\n", fpclassify(a), isinf(a), !!signbit(a), isnormal(a), fabsf128(a) < 1e18 ? (long)a : 0);
    }
}
