/* The arithmetic on __int128 that compilers leave to a library, under the names that gcc gave it. */
#include "../number/number.h"

static inline uint64_t high_word(uint128 n) { return (uint64_t)(n >> 64); }
static inline uint128 from_words(uint64_t high, uint64_t low) { return (uint128)high << 64 | low; }
static inline uint128 magnitude(int128 n) { return n < 0 ? -(uint128)n : (uint128)n; }

/* The high word of n << shift, for a shift below 64. */
static inline uint64_t top_word(uint128 n, int shift) {
    return high_word(n) << shift | (uint64_t)n >> 1 >> (63 - shift);
}

static inline struct division divide_by_word(uint128 n, uint64_t divisor) {
    return __klc_divide_wide((uint64_t)n, high_word(n), divisor);
}

/* Warren, "Hacker's Delight", 9-5: the top 64 bits of a divisor of two words give the quotient, or one more. This is
 * the quotient, or one less. */
INLINE uint64_t low_estimate(uint128 n, uint128 divisor) {
    int shift = __builtin_clzl(high_word(divisor));
    uint64_t estimate = divide_by_word(n >> 1, top_word(divisor, shift)).quotient >> (63 - shift);
    return estimate - (estimate != 0);
}

/* The longer cases are apart, so that the short ones save no registers. */
NOINLINE static uint128 quotient_by_two_words(uint128 n, uint128 divisor) {
    uint64_t quotient = low_estimate(n, divisor);
    return quotient + (n - quotient * divisor >= divisor);
}

NOINLINE static uint128 remainder_by_two_words(uint128 n, uint128 divisor) {
    uint128 rest = n - low_estimate(n, divisor) * divisor;
    return rest >= divisor ? rest - divisor : rest;
}

NOINLINE static uint128 quotient_of_two_words(uint128 n, uint64_t divisor) {
    uint64_t high = high_word(n) / divisor;
    return from_words(high, divide_by_word(from_words(high_word(n) - high * divisor, (uint64_t)n), divisor).quotient);
}

INLINE uint128 quotient_of(uint128 n, uint128 divisor) {
    uint64_t high = high_word(n), word = (uint64_t)divisor;
    if (high_word(divisor)) return high < high_word(divisor) ? 0 : quotient_by_two_words(n, divisor);
    if (!high) return (uint64_t)n / word;
    return high < word ? divide_by_word(n, word).quotient : quotient_of_two_words(n, word);
}

INLINE uint128 remainder_of(uint128 n, uint128 divisor) {
    uint64_t high = high_word(n), word = (uint64_t)divisor;
    if (UNLIKELY(high_word(divisor))) return high < high_word(divisor) ? n : remainder_by_two_words(n, divisor);
    /* A product modulo a word, which is what most programs want 128 bits for, needs only one division. */
    if (UNLIKELY(high >= word)) high %= word;
    return divide_by_word(from_words(high, (uint64_t)n), word).remainder;
}

uint128 __udivti3(uint128 n, uint128 divisor) { return quotient_of(n, divisor); }
uint128 __umodti3(uint128 n, uint128 divisor) { return remainder_of(n, divisor); }

uint128 __udivmodti4(uint128 n, uint128 divisor, uint128 *remainder) {
    uint128 quotient = __udivti3(n, divisor);
    if (remainder) *remainder = n - quotient * divisor;
    return quotient;
}

int128 __divti3(int128 n, int128 divisor) {
    if ((n | divisor) >= 0) return (int128)quotient_of(n, divisor);
    uint128 quotient = __udivti3(magnitude(n), magnitude(divisor));
    return (int128)((n < 0) != (divisor < 0) ? -quotient : quotient);
}

int128 __divmodti4(int128 n, int128 divisor, int128 *remainder) {
    int128 quotient = __divti3(n, divisor);
    *remainder = (int128)((uint128)n - (uint128)quotient * divisor);
    return quotient;
}

int128 __modti3(int128 n, int128 divisor) {
    if ((n | divisor) >= 0) return (int128)remainder_of(n, divisor);
    uint128 remainder = __umodti3(magnitude(n), magnitude(divisor));
    return (int128)(n < 0 ? -remainder : remainder);
}

/* klc does these inline. */
uint128 __multi3(uint128 a, uint128 b) { return a * b; }
uint128 __ashlti3(uint128 n, int count) { return n << count; }
uint128 __lshrti3(uint128 n, int count) { return n >> count; }
int128 __ashrti3(int128 n, int count) { return n >> count; }
int __popcountdi2(uint64_t n) { return __builtin_popcountl(n); }

/* Each word converts exactly, so the sum rounds once. */
long double __floatuntixf(uint128 n) { return (long double)high_word(n) * 0x1p64L + (long double)(uint64_t)n; }
long double __floattixf(int128 n) { return (long double)(int64_t)high_word(n) * 0x1p64L + (long double)(uint64_t)n; }

/* word * 2^exponent */
struct shortened {
    int64_t word;
    int exponent;
};

/* Exact enough to round to a narrower type in any direction: the top 64 bits, the last set if any bit below is. */
INLINE struct shortened to_odd(int128 n) {
    int64_t high = (int64_t)high_word(n);
    if (high == (int64_t)n >> 63) return (struct shortened){(int64_t)n, 0};
    int spare = __builtin_clzl((uint64_t)(high ^ high >> 63) << 1 | 1);
    return (struct shortened){(int64_t)(top_word(n, spare) | ((uint64_t)n << spare != 0)), 64 - spare};
}

double __floattidf(int128 n) {
    struct shortened odd = to_odd(n);
    return (double)odd.word * from_bits((uint64_t)(odd.exponent + 1023) << 52);
}

float __floattisf(int128 n) {
    struct shortened odd = to_odd(n);
    return (float)odd.word * float_from_bits((uint32_t)(odd.exponent + 127) << 23);
}

static inline int128 half_to_odd(uint128 n) { return (int128)(n >> 1 | (n & 1)); }
double __floatuntidf(uint128 n) { return (int128)n < 0 ? 2 * __floattidf(half_to_odd(n)) : __floattidf((int128)n); }
float __floatuntisf(uint128 n) { return (int128)n < 0 ? 2 * __floattisf(half_to_odd(n)) : __floattisf((int128)n); }

/* significand / 2^63 * 2^exponent without its fraction, or 0 if that is too large. */
INLINE int128 whole_part(uint64_t significand, int exponent, bool is_negative) {
    if ((unsigned)exponent > 127) return 0;
    uint128 n = from_words(significand, 0) >> (127 - exponent);
    return (int128)(is_negative ? -n : n);
}

int128 __fixxfti(long double x) {
    long_double_bits parts = {.value = x};
    int exponent = (parts.sign_and_exponent & LONG_DOUBLE_SPECIAL) - LONG_DOUBLE_BIAS;
    return whole_part(parts.significand, exponent, parts.sign_and_exponent >> 15);
}

int128 __fixdfti(double x) {
    uint64_t bits = bits_of(x);
    return whole_part(bits << 11 | 1UL << 63, (int)(bits >> 52 & 0x7ff) - 1023, bits >> 63);
}

int128 __fixsfti(float x) { return __fixdfti(x); }
uint128 __fixunsxfti(long double x) { return __fixxfti(x); }
uint128 __fixunsdfti(double x) { return __fixdfti(x); }
uint128 __fixunssfti(float x) { return __fixdfti(x); }
