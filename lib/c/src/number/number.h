/* Conversions between numbers and decimal text, for printf, scanf, strtod and KL. All are exact, and round ties to
 * even. */
#pragma once
#include "../internal.h"

/* The layouts of the three floating types. */
typedef union {
    float value;
    uint32_t bits;
} float_bits;

typedef union {
    double value;
    uint64_t bits;
} double_bits;

typedef union {
    long double value;
    struct {
        /* With its leading bit, unlike the other two. */
        uint64_t significand;
        uint16_t sign_and_exponent;
    };
} long_double_bits;

enum { LONG_DOUBLE_BIAS = 16383, LONG_DOUBLE_SPECIAL = 0x7fff };

static inline uint64_t bits_of(double x) { return (double_bits){.value = x}.bits; }
static inline double from_bits(uint64_t bits) { return (double_bits){.bits = bits}.value; }
static inline uint32_t bits_of_float(float x) { return (float_bits){.value = x}.bits; }
static inline float float_from_bits(uint32_t bits) { return (float_bits){.bits = bits}.value; }

/* The magnitude of a finite number: significand * 2^exponent. */
struct binary {
    uint64_t significand;
    int exponent;
};

static inline struct binary unpack_double(double x) {
    uint64_t fraction = bits_of(x) & ((1UL << 52) - 1);
    int biased = bits_of(x) >> 52 & 0x7ff;
    return biased ? (struct binary){fraction | 1UL << 52, biased - 1075} : (struct binary){fraction, -1074};
}

static inline struct binary unpack_long_double(long double x) {
    long_double_bits parts = {.value = x};
    int biased = parts.sign_and_exponent & LONG_DOUBLE_SPECIAL;
    return (struct binary){parts.significand, MAX(biased, 1) - LONG_DOUBLE_BIAS - 63};
}

enum float_type { FLOAT, DOUBLE, LONG_DOUBLE };

/* The magnitude of a number before rounding: (bits + a little if is_inexact) * 2^exponent. */
struct unrounded {
    uint128 bits;
    long exponent;
    bool is_inexact;
};

/* The nearest value of a type, with ERANGE on overflow and on an underflow that loses bits. */
long double __klc_round_to_type(struct unrounded number, enum float_type type);

static inline int leading_zeros_128(uint128 x) {
    return x >> 64 ? __builtin_clzl((uint64_t)(x >> 64)) : 64 + __builtin_clzl((uint64_t)x);
}

struct division {
    uint64_t quotient, remainder;
};

/* Machine code: the processor's division of two words by one. `high` is below the divisor. */
struct division __klc_divide_wide(uint64_t low, uint64_t high, uint64_t divisor);

/* 10^n, for all that fit. */
extern const uint64_t __klc_powers_of_ten[20];

static inline int count_digits(uint64_t n) {
    /* 1233 / 4096 is just under log10(2). */
    int at_least = (64 - __builtin_clzl(n | 1)) * 1233 >> 12;
    return at_least + ((n | 1) >= __klc_powers_of_ten[at_least]);
}

/* Writes exactly `count` digits of `n`, which has no more than that. */
void __klc_write_digits(char *to, uint64_t n, int count);

/* The most digits that __klc_decimal_digits writes: a number's exact expansion, and one more group of 19. */
enum { DOUBLE_DIGITS = 800, LONG_DOUBLE_DIGITS = 11600 };

/* Rounds a number to `precision` places after the point, as %f or, if `scientific`, as %e would. Writes its digits from
 * the first that is not zero to the last that is not, and returns their count. The number is 0.DIGITS * 10^*point. */
int __klc_decimal_digits(struct binary number, int precision, bool scientific, char *digits, int *point);

/* The top 128 bits of each power of ten, rounded down, high word first. */
enum { SMALLEST_POWER = -342, LARGEST_POWER = 324, LARGEST_EXACT_POWER = 55 };
extern const uint64_t __klc_power_significands[LARGEST_POWER - SMALLEST_POWER + 1][2];

/* floor(log2(10^n)), for n within the table. */
static inline int log2_of_power_of_ten(int n) { return n * 1741647 >> 19; }
