/* Single instructions of SSE and its successors, which have none for long double. Each has one right result, so it
 * does not matter whether a processor has it. */
#pragma once
#include "../real.h"

#if REAL_BITS <= 64
#include <immintrin.h>

#if REAL_BITS == 32
typedef __m128 lanes;
#define SCALAR(operation) _mm_##operation##_ss
#else
typedef __m128d lanes;
#define SCALAR(operation) _mm_##operation##_sd
#endif

INLINE lanes in_lanes(real x) { return __builtin_klc_splat(lanes, x); }

/* Rounds an x below ALL_WHOLE up for a direction of 1, down for -1, and in the current direction for 0. Adding
 * ALL_WHOLE leaves no bits for a fraction, so the processor rounds it away. In vectors, a comparison gives a mask, and
 * so there is no branch to mispredict. */
INLINE real round_towards(real x, int direction) {
    lanes value = in_lanes(x);
    __m128i sign_bit = (__m128i)in_lanes(-0.0), sign = (__m128i)value & sign_bit;
    lanes shift = (lanes)(sign | (__m128i)in_lanes(ALL_WHOLE)), whole = (value + shift) - shift;
    if (direction) {
        __m128i went_wrong_way = direction > 0 ? (__m128i)(whole < value) : (__m128i)(value < whole);
        whole += (lanes)(went_wrong_way & (__m128i)in_lanes(direction));
    }
    return ((lanes)(((__m128i)whole & ~sign_bit) | sign))[0];
}

__attribute__((target("sse4.1"))) static real round_quietly(real x) {
    return SCALAR(round)(in_lanes(x), in_lanes(x), _MM_FROUND_NEARBYINT)[0];
}

__attribute__((target("fma"))) static real fused(real x, real y, real z) {
    return SCALAR(fmadd)(in_lanes(x), in_lanes(y), in_lanes(z))[0];
}
#else
#include "../long_double/exact.h"
#endif
