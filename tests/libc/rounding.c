/* The functions that have one right answer, in every direction of rounding and every type. */
#include "random.h"
#include <fenv.h>
#include <float.h>
#include <math.h>

/* Few bits make ties and exact cancellation common. */
static long double any_number(int lowest, int highest) {
    static const long double specials[] = {0, 0.5, 1, 1.5, INFINITY};
    uint64_t mask = -1UL << below(64);
    long double sign = below(2) ? 1 : -1, fraction = below(4) ? (next() & mask) * 0x1p-64L : 1;
    switch (below(8)) {
    case 0: return sign * PICK(specials);
    case 1: return sign * ldexpl(fraction, lowest + (int)below(70));
    case 2: return sign * ldexpl(fraction, highest - (int)below(3));
    case 3: return sign * ldexpl(fraction, lowest / 2 + (int)below(40));
    default: return sign * ldexpl(fraction, (int)below(80) - 10);
    }
}

static void show(long double x) {
    if (isnan(x))
        printf(" nan");
    else
        printf(" %La", x);
}

#define TRY(type, suffix, lowest, highest) \
    do { \
        volatile type x = any_number(lowest, highest), y = any_number(lowest, highest); \
        volatile type z = below(3) ? any_number(lowest, highest) : -x * y; \
        fesetround(direction); \
        volatile type results[] = {floor##suffix(x),        ceil##suffix(x),          trunc##suffix(x), \
                                   round##suffix(x),        rint##suffix(x),          nearbyint##suffix(x), \
                                   nextafter##suffix(x, y), nexttoward##suffix(x, y), frexp##suffix(x, &(int){0})}; \
        /* fmal always rounds to the nearest. */ \
        if (sizeof(type) > 8) fesetround(FE_TONEAREST); \
        volatile type fused = fma##suffix(x, y, z); \
        fesetround(FE_TONEAREST); \
        show(x), show(y), show(z), show(fused); \
        for (size_t i = 0; i < COUNT_OF(results); i++) show(results[i]); \
        putchar('\n'); \
    } while (0)

int main(void) {
    static const int directions[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    for (int n = 0; n < 4000 * ROUNDS; n++) {
        int direction = PICK(directions);
        TRY(float, f, -149, 128);
        TRY(double, , -1074, 1024);
        TRY(long double, l, -16445, 16384);
    }
}
