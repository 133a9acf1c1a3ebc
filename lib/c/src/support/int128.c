/* The arithmetic on __int128 that compilers leave to a library, under the names that gcc gave it. */
#include "../number/number.h"

static inline uint64_t high_word(uint128 n) { return (uint64_t)(n >> 64); }
static inline uint128 from_words(uint64_t high, uint64_t low) { return (uint128)high << 64 | low; }
static inline uint128 magnitude(int128 n) { return n < 0 ? -(uint128)n : (uint128)n; }

struct division {
    uint64_t quotient, remainder;
};

/* Machine code: the processor's division of two words by one. `high` is below the divisor. */
struct division __klc_divide_wide(uint64_t low, uint64_t high, uint64_t divisor);

static inline uint64_t divide_by_word(uint128 n, uint64_t divisor) {
    return __klc_divide_wide((uint64_t)n, high_word(n), divisor).quotient;
}

uint128 __udivti3(uint128 n, uint128 divisor) {
    uint64_t high = high_word(n), word = (uint64_t)divisor;
    if (!high_word(divisor)) {
        if (!high) return (uint64_t)n / word;
        if (high < word) return divide_by_word(n, word);
        return from_words(high / word, divide_by_word(from_words(high % word, (uint64_t)n), word));
    }
    /* Warren, "Hacker's Delight", 9-5: the divisor's top 64 bits give the quotient, or one more. */
    int shift = __builtin_clzl(high_word(divisor));
    uint64_t quotient = divide_by_word(n >> 1, high_word(divisor << shift)) >> (63 - shift);
    if (quotient) quotient--;
    return quotient + (n - quotient * divisor >= divisor);
}

uint128 __umodti3(uint128 n, uint128 divisor) {
    /* As in a product modulo a word, which is what most programs want 128 bits for. */
    if (LIKELY(!high_word(divisor) && high_word(n) < (uint64_t)divisor))
        return __klc_divide_wide((uint64_t)n, high_word(n), (uint64_t)divisor).remainder;
    return n - __udivti3(n, divisor) * divisor;
}

uint128 __udivmodti4(uint128 n, uint128 divisor, uint128 *remainder) {
    uint128 quotient = __udivti3(n, divisor);
    if (remainder) *remainder = n - quotient * divisor;
    return quotient;
}

int128 __divti3(int128 n, int128 divisor) {
    uint128 quotient = __udivti3(magnitude(n), magnitude(divisor));
    return (int128)((n < 0) != (divisor < 0) ? -quotient : quotient);
}

int128 __divmodti4(int128 n, int128 divisor, int128 *remainder) {
    int128 quotient = __divti3(n, divisor);
    *remainder = (int128)((uint128)n - (uint128)quotient * divisor);
    return quotient;
}

int128 __modti3(int128 n, int128 divisor) {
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

/* Exact enough to round to a narrower type: the top 64 bits, the last of them set if any bit below is. */
static long double to_odd(uint128 n) {
    int dropped = high_word(n) ? 64 - __builtin_clzl(high_word(n)) : 0;
    uint128 top = n >> dropped;
    return __floatuntixf((top | (top << dropped != n)) << dropped);
}

double __floatuntidf(uint128 n) { return (double)to_odd(n); }
float __floatuntisf(uint128 n) { return (float)to_odd(n); }

/* The sign goes on before the rounding, whose direction may depend on it. */
long double __floattixf(int128 n) { return (long double)(int64_t)high_word(n) * 0x1p64L + (long double)(uint64_t)n; }
double __floattidf(int128 n) { return (double)(n < 0 ? -to_odd(magnitude(n)) : to_odd(n)); }
float __floattisf(int128 n) { return (float)(n < 0 ? -to_odd(magnitude(n)) : to_odd(n)); }

int128 __fixxfti(long double x) {
    struct binary number = unpack_long_double(x);
    if (number.exponent <= -64 || number.exponent > 64) return 0;
    uint128 n =
        number.exponent < 0 ? number.significand >> -number.exponent : (uint128)number.significand << number.exponent;
    return (int128)(x < 0 ? -n : n);
}

int128 __fixdfti(double x) { return __fixxfti(x); }
int128 __fixsfti(float x) { return __fixxfti(x); }
uint128 __fixunsxfti(long double x) { return __fixxfti(x); }
uint128 __fixunsdfti(double x) { return __fixxfti(x); }
uint128 __fixunssfti(float x) { return __fixxfti(x); }
