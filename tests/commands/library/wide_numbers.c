// run: gcc -fno-builtin -frounding-math $SRC -lm -o theirs && $CC $SRC -o ours && ./theirs > expected && ./ours | diff expected - && wc -l < expected
/* Division and conversion of __int128, and the functions of long double that have one right answer, in every direction
 * of rounding. Each line is a hash of many results, and must be what gcc's and glibc's give. */
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 uint128;
typedef __int128 int128;

static uint64_t next(void) {
    static uint64_t state = 1;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

/* Runs of ones and zeros make ties and carries common. */
static uint128 any_integer(void) {
    uint128 n = next();
    n = n << 64 | next();
    switch (next() % 5) {
    case 0: n = -1; break;
    case 1: n &= (uint128)-1 << next() % 128; break;
    case 2: n = (uint128)1 << 127 | (uint128)1 << next() % 128; break;
    }
    n >>= next() % 128;
    n += next() % 3 - 1;
    return next() % 3 ? n : -n;
}

static long double any_real(void) {
    long double x = (uint64_t)any_integer();
    x = ldexpl(x, -(int)(next() % 70));
    return next() % 2 ? x : -x;
}

static uint64_t hash;

static void mix(uint128 n) {
    hash = (hash ^ (uint64_t)n) * 0x9e3779b97f4a7c15 + (uint64_t)(n >> 64);
    hash ^= hash >> 29;
}

static void mix_real(long double x) {
    uint128 bits = 0;
    memcpy(&bits, &x, 10);
    mix(bits);
}

static void divide(void) {
    volatile uint128 a = any_integer(), b = any_integer();
    if (b == 0) return;
    mix(a / b), mix(a % b);
    if ((int128)b != -1) mix((int128)a / (int128)b), mix((int128)a % (int128)b);
}

#define CONVERT(type) \
    do { \
        volatile uint128 n = any_integer(); \
        volatile type from_signed = (int128)n, from_unsigned = n, half = n / 2; \
        mix_real(from_signed), mix_real(from_unsigned); \
        from_signed *= 0.375f, half *= 1.5f; \
        mix((int128)from_signed), mix((uint128)half); \
    } while (0)

static void convert(void) {
    CONVERT(float);
    CONVERT(double);
    CONVERT(long double);
}

static void round_to_whole(void) {
    volatile long double x = any_real();
    mix_real(floorl(x)), mix_real(ceill(x)), mix_real(truncl(x)), mix_real(roundl(x)), mix_real(rintl(x));
    if (fabsl(x) <= 0x1p63L - 1) mix(lrintl(x)), mix(lroundl(x));
}

static void take_remainders(void) {
    volatile long double x = any_real(), y = any_real();
    if (y != 0) mix_real(fmodl(x, y)), mix_real(remainderl(x, y)), mix_real(logbl(y));
}

int main(void) {
    static const int directions[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    static void (*const trials[])(void) = {divide, convert, round_to_whole, take_remainders};
    for (int direction = 0; direction < 4; direction++) {
        fesetround(directions[direction]);
        for (int trial = 0; trial < 4; trial++) {
            hash = 0;
            for (int i = 0; i < 50000; i++) trials[trial]();
            printf("direction %d, trial %d: %lx\n", direction, trial, hash);
        }
    }
}
