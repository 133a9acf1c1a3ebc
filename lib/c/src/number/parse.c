/* Floating-point numbers from text (C17 7.22.1.3), correctly rounded.
 *
 * Three methods, each for what the one before cannot settle: one exact multiplication or division (Clinger, "How to
 * read floating point numbers accurately", 1990); a 128-bit product whose error is too small to matter (Lemire, "Number
 * parsing at a gigabyte per second", 2021); and long arithmetic on all the digits. */
#include "number.h"
#include <stdlib.h>
#include <string.h>

static const struct format {
    int precision, lowest_bit, highest_bit;
} formats[] = {[FLOAT] = {24, -149, 127}, [DOUBLE] = {53, -1074, 1023}, [LONG_DOUBLE] = {64, -16445, 16383}};

static long double out_of_range(long double result) {
    errno = ERANGE;
    return result;
}

/* significand * 2^exponent, which is exact and not zero. */
static long double pack(uint64_t significand, int exponent) {
    int shift = MIN(__builtin_clzl(significand), exponent - formats[LONG_DOUBLE].lowest_bit);
    long_double_bits parts = {.significand = significand << shift};
    parts.sign_and_exponent = parts.significand >> 63 ? exponent - shift + 63 + LONG_DOUBLE_BIAS : 0;
    return parts.value;
}

long double __klc_round_to_type(struct unrounded number, enum float_type type) {
    if (!number.bits) return 0;
    const struct format *format = &formats[type];
    int shift = leading_zeros_128(number.bits);
    uint128 bits = number.bits << shift;
    long top_bit = number.exponent - shift + 127, lowest = MAX(top_bit - format->precision + 1, format->lowest_bit);
    long kept = top_bit - lowest + 1;
    if (kept < 0) return out_of_range(0);

    uint128 significand = kept ? bits >> (128 - kept) : 0, rest = bits << kept | number.is_inexact;
    significand += (rest | (significand & 1)) > (uint128)1 << 127;
    if (significand >> format->precision) significand >>= 1, lowest++, top_bit++;
    if (top_bit > format->highest_bit) return out_of_range(__builtin_infl());
    if (rest && !(significand >> (format->precision - 1))) errno = ERANGE;
    return significand ? pack((uint64_t)significand, (int)lowest) : 0;
}

/* leading * 10^exponent, or a little more if digits were dropped. */
struct decimal {
    uint64_t leading;
    long exponent;
    /* The digits after the first 19, perhaps with the point among them. */
    const char *dropped, *dropped_end;
};

/* Text that stops at `end` or, if that is NULL, where the number does. */
static inline int peek(const char *p, const char *end) { return p == end ? 0 : *p; }

/* An exponent after the letter at `p`, if there is one. A huge one is capped far beyond every type's range. */
static const char *scan_exponent(const char *p, const char *end, long *exponent) {
    const char *digit = p + 1;
    int sign = peek(digit, end);
    if (sign == '-' || sign == '+') digit++;
    if (!is_digit(peek(digit, end))) return p;
    long value = 0;
    for (; is_digit(peek(digit, end)); digit++) value = MIN(value, 1L << 50) * 10 + (*digit - '0');
    *exponent += sign == '-' ? -value : value;
    return digit;
}

INLINE const char *scan_digits(const char *p, const char *end, struct decimal *number, bool is_fraction) {
    const char *first = p;
    uint64_t leading = number->leading;
    for (; is_digit(peek(p, end)) && leading < 1000000000000000000; p++) leading = leading * 10 + (*p - '0');
    number->leading = leading;
    if (is_fraction) number->exponent -= p - first;
    if (LIKELY(!is_digit(peek(p, end)))) return p;
    if (!number->dropped) number->dropped = p;
    for (; is_digit(peek(p, end)); p++) number->exponent += !is_fraction;
    return number->dropped_end = p;
}

/* Gives the end of the number, which is `start` if there is none. */
INLINE const char *scan_decimal(const char *start, const char *end, struct decimal *number) {
    *number = (struct decimal){0};
    const char *p = scan_digits(start, end, number, false);
    if (peek(p, end) == '.' && (p != start || is_digit(peek(p + 1, end)))) p = scan_digits(p + 1, end, number, true);
    return p != start && (peek(p, end) | 32) == 'e' ? scan_exponent(p, end, &number->exponent) : p;
}

enum {
    /* No halfway point between two long doubles has more digits, so those after can only break a tie. */
    DECISIVE_DIGITS = 11520,
    /* Beyond 10^±this, everything overflows or vanishes. */
    DECIMAL_RANGE = 4980,
    /* The largest power of five in 32 bits. */
    FIVES = 13,
    BIG_WORDS = (DECISIVE_DIGITS + DECIMAL_RANGE) * 7 / 3 / 32 + 16,
};

struct big {
    int size;
    uint32_t words[BIG_WORDS];
};

static void multiply_add(struct big *big, uint32_t factor, uint64_t carry) {
    for (int i = 0; i < big->size; i++) {
        carry += (uint64_t)big->words[i] * factor;
        big->words[i] = (uint32_t)carry;
        carry >>= 32;
    }
    for (; carry; carry >>= 32) big->words[big->size++] = (uint32_t)carry;
}

/* Says whether there was a remainder. */
static bool divide(struct big *big, uint32_t divisor) {
    uint64_t remainder = 0;
    for (int i = big->size - 1; i >= 0; i--) {
        remainder = remainder << 32 | big->words[i];
        big->words[i] = (uint32_t)(remainder / divisor);
        remainder %= divisor;
    }
    if (!big->words[big->size - 1]) big->size--;
    return remainder;
}

static uint32_t power_of_five(long n) { return (uint32_t)(__klc_powers_of_ten[n] >> n); }

/* Divides by 5^n, first shifting left so that the quotient keeps five words. */
static void divide_by_fives(struct big *big, long n, struct unrounded *result) {
    int shift = MAX((int)(n * 7 / 3 / 32) + 7 - big->size, 0);
    memmove(big->words + shift, big->words, big->size * sizeof *big->words);
    memset(big->words, 0, shift * sizeof *big->words);
    big->size += shift;
    result->exponent -= 32 * shift;
    for (; n > 0; n -= FIVES) result->is_inexact |= divide(big, power_of_five(MIN(n, FIVES)));
}

NOINLINE static long double convert_exactly(const struct decimal *number, enum float_type type) {
    if (!number->leading) return 0;
    if (labs(number->exponent) > DECIMAL_RANGE) return out_of_range(number->exponent > 0 ? __builtin_infl() : 0);
    struct big big;
    big.size = 0;
    multiply_add(&big, 0, number->leading);
    struct unrounded result = {0};
    long exponent = number->exponent;
    for (const char *p = number->dropped; p != number->dropped_end; p++) {
        if (*p == '.') continue;
        if (number->exponent - exponent < DECISIVE_DIGITS - 19)
            multiply_add(&big, 10, *p - '0'), exponent--;
        else
            result.is_inexact |= *p != '0';
    }

    /* 10^n is 5^n * 2^n. */
    result.exponent = exponent;
    if (exponent < 0) divide_by_fives(&big, -exponent, &result);
    for (; exponent > 0; exponent -= FIVES) multiply_add(&big, power_of_five(MIN(exponent, FIVES)), 0);
    int below = MAX(big.size - 4, 0);
    for (int i = big.size - 1; i >= below; i--) result.bits = result.bits << 32 | big.words[i];
    for (int i = 0; i < below; i++) result.is_inexact |= big.words[i] != 0;
    result.exponent += 32 * below;
    return __klc_round_to_type(result, type);
}

/* Gives a normal number of `precision` bits (at most 53), unless the value is too near a tie or a limit to be sure. */
INLINE bool convert_by_table(const struct decimal *number, const struct format *format, double *result) {
    if (!number->leading || number->exponent < SMALLEST_POWER || number->exponent > LARGEST_POWER) return false;
    const uint64_t *power = __klc_power_significands[number->exponent - SMALLEST_POWER];
    int shift = __builtin_clzl(number->leading);
    uint64_t leading = number->leading << shift;
    uint64_t product = (uint64_t)(((uint128)leading * power[0] + ((uint128)leading * power[1] >> 64)) >> 64);

    /* The true product is above this one by less than 2, and by up to 2^shift more if digits were dropped. */
    uint64_t error = number->dropped ? 2 + (1UL << shift) : 2;
    int top = 62 + (int)(product >> 63), spare = top + 1 - format->precision;
    uint64_t half = 1UL << (spare - 1), rest = product & (2 * half - 1);
    if (half - rest <= error) return false;
    int top_bit = top + 1 - shift + log2_of_power_of_ten((int)number->exponent);
    if (top_bit < format->lowest_bit + format->precision || top_bit >= format->highest_bit) return false;
    /* The leading bit adds one to the exponent, as does a carry out of the significand. */
    uint64_t significand = ((product >> spare) + (rest > half)) << (53 - format->precision);
    *result = from_bits(((uint64_t)(top_bit + 1022) << 52) + significand);
    return true;
}

INLINE double convert_to_double(const struct decimal *number) {
    if (number->leading < 1UL << 53 && number->exponent >= -18 && number->exponent <= 18) {
        double leading = (double)(long)number->leading,
               power = (double)(long)__klc_powers_of_ten[labs(number->exponent)];
        return number->exponent < 0 ? leading / power : leading * power;
    }
    double result;
    return convert_by_table(number, &formats[DOUBLE], &result) ? result : (double)convert_exactly(number, DOUBLE);
}

/* For KL, which has checked the syntax and taken the sign. */
int __klc_parse_f64(const char *text, long length, double *result) {
    struct decimal number;
    scan_decimal(text, text + length, &number);
    *result = convert_to_double(&number);
    return 0;
}

static const char *scan_hexadecimal(const char *p, struct unrounded *number) {
    for (bool is_fraction = false;; p++) {
        unsigned digit = digit_value(*p);
        if (*p == '.' && !is_fraction) {
            is_fraction = true;
        } else if (digit >= 16) {
            return to_lower(*p) == 'p' ? scan_exponent(p, NULL, &number->exponent) : p;
        } else if (number->bits >> 124) {
            number->is_inexact |= digit != 0;
            if (!is_fraction) number->exponent += 4;
        } else {
            number->bits = number->bits << 4 | digit;
            if (is_fraction) number->exponent -= 4;
        }
    }
}

static bool is_hexadecimal(const char *p) {
    return p[0] == '0' && to_lower(p[1]) == 'x' && digit_value(p[2 + (p[2] == '.')]) < 16;
}

/* Hexadecimal, infinity or NaN. Moves *p past it, if it is there. */
NOINLINE static long double parse_special(const char **p, enum float_type type) {
    if (is_hexadecimal(*p)) {
        struct unrounded number = {0};
        *p = scan_hexadecimal(*p + 2, &number);
        return __klc_round_to_type(number, type);
    }
    if (strncasecmp(*p, "inf", 3) == 0) {
        *p += strncasecmp(*p, "infinity", 8) == 0 ? 8 : 3;
        return __builtin_infl();
    }
    if (strncasecmp(*p, "nan", 3) != 0) return 0;
    const char *q = *p += 3;
    if (*q++ == '(') {
        while (digit_value(*q) < 36 || *q == '_') q++;
        if (*q == ')') *p = q + 1;
    }
    return __builtin_nanl("");
}

/* Gives a float or a double. A long double goes to *extended, to keep the x87 out of the usual path. */
INLINE double parse(const char *text, char **end, enum float_type type, long double *extended) {
    const char *start = text;
    while (is_space(*start)) start++;
    bool is_negative = *start == '-';
    if (*start == '-' || *start == '+') start++;
    struct decimal number;
    const char *p = is_hexadecimal(start) ? start : scan_decimal(start, NULL, &number);
    double result = 0;
    if (p == start || type == LONG_DOUBLE) {
        long double exact = p == start ? parse_special(&p, type) : convert_exactly(&number, type);
        if (p == start) p = text, is_negative = false;
        if (type == LONG_DOUBLE)
            *extended = is_negative ? -exact : exact;
        else
            result = (double)exact;
    } else if (type == DOUBLE) {
        result = convert_to_double(&number);
    } else if (!convert_by_table(&number, &formats[FLOAT], &result)) {
        result = (double)convert_exactly(&number, FLOAT);
    }
    if (end) *end = (char *)p;
    return is_negative ? -result : result;
}

double strtod(const char *text, char **end) { return parse(text, end, DOUBLE, NULL); }
float strtof(const char *text, char **end) { return (float)parse(text, end, FLOAT, NULL); }

long double strtold(const char *text, char **end) {
    long double result;
    parse(text, end, LONG_DOUBLE, &result);
    return result;
}

double atof(const char *text) { return strtod(text, NULL); }
