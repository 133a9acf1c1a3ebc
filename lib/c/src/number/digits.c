/* The decimal digits of a number, to a given precision.
 *
 * The whole part and the fraction are exact integers of as many words as they need, which for everyday values is one.
 * Multiplying the fraction by 10^n carries its next n digits out at the top (Steele and White, "How to print
 * floating-point numbers accurately", 1990). */
#include "number.h"

const uint64_t __klc_powers_of_ten[20] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
    10000000000000000000U,
};

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                                  "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                                  "8081828384858687888990919293949596979899";

void __klc_write_digits(char *to, uint64_t n, int count) {
    char *end = to + count;
    for (; end - to >= 2; end -= 2, n /= 100) __builtin_memcpy(end - 2, digit_pairs + 2 * (n % 100), 2);
    if (end != to) *to = (char)('0' + n);
}

static inline int write_whole_word(char *digits, uint64_t n) {
    int count = n ? count_digits(n) : 0;
    __klc_write_digits(digits, n, count);
    return count;
}

/* Writes significand * 2^exponent, built up in base 10^9. */
NOINLINE static int write_large_whole(char *digits, struct binary number) {
    enum { BASE = 1000000000, BASE_DIGITS = 9, LONGEST = 4933 };
    uint32_t groups[LONGEST / BASE_DIGITS + 1];
    int used = 0;
    for (uint64_t carry = number.significand;;) {
        for (; carry; carry /= BASE) groups[used++] = carry % BASE;
        if (!number.exponent) break;
        int shift = MIN(number.exponent, 32);
        number.exponent -= shift;
        for (int i = 0; i < used; i++) {
            carry += (uint64_t)groups[i] << shift;
            groups[i] = carry % BASE;
            carry /= BASE;
        }
    }
    int count = write_whole_word(digits, groups[--used]);
    for (; used; count += BASE_DIGITS) __klc_write_digits(digits + count, groups[--used], BASE_DIGITS);
    return count;
}

/* Keeps `kept` of the `count` digits. `has_more` says that something other than zeros follows the last of them. */
static int round_digits(char *digits, int count, long kept, bool has_more, int *point) {
    if (kept < 0) return 0;
    if (kept < count) {
        for (int i = (int)kept + 1; i < count; i++) has_more |= digits[i] != '0';
        bool is_odd = kept && digits[kept - 1] & 1;
        bool rounds_up = digits[kept] + (has_more | is_odd) > '5';
        count = (int)kept;
        if (count && digits[count - 1] != '9') {
            digits[count - 1] += rounds_up;
        } else if (rounds_up) {
            while (count && digits[count - 1] == '9') count--;
            if (!count) digits[count++] = '0', ++*point;
            digits[count - 1]++;
        }
    }
    while (count && digits[count - 1] == '0') count--;
    return count;
}

/* A number below 1, in `size` words, least significant first. Those outside low..high are zero. */
struct fraction {
    int low, high, size;
    uint64_t words[16445 / 64 + 2];
};

/* From a number with a negative exponent, dropping its whole part. */
INLINE void set_fraction(struct fraction *fraction, struct binary number) {
    fraction->size = (63 - number.exponent) / 64;
    int shift = number.exponent & 63;
    fraction->words[0] = number.significand << shift;
    fraction->words[1] = number.significand >> 1 >> (63 - shift);
    fraction->high = MIN(fraction->size, 2);
    fraction->low = 0;
    while (fraction->low < fraction->high && !fraction->words[fraction->low]) fraction->low++;
}

INLINE uint64_t next_digits(struct fraction *fraction, int count) {
    uint64_t carry = 0;
    for (int i = fraction->low; i < fraction->high; i++) {
        uint128 product = (uint128)fraction->words[i] * __klc_powers_of_ten[count] + carry;
        fraction->words[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    if (carry && fraction->high < fraction->size) fraction->words[fraction->high++] = carry, carry = 0;
    if (!fraction->words[fraction->low]) fraction->low++;
    return carry;
}

int __klc_decimal_digits(struct binary number, int precision, bool scientific, char *digits, int *point) {
    struct fraction fraction;
    int count;
    if (number.exponent >= 0) {
        count = write_large_whole(digits, number);
        fraction.low = fraction.high = fraction.size = 0;
    } else {
        count = write_whole_word(digits, number.exponent > -64 ? number.significand >> -number.exponent : 0);
        set_fraction(&fraction, number);
    }
    int place = count;
    long kept = (long)precision + (scientific ? 1 : place);
    /* One digit past those kept decides the rounding. */
    while (count <= kept && fraction.low < fraction.high) {
        int wanted = !count && fraction.high < fraction.size ? 19 : (int)MIN(kept + 1 - count, 19);
        uint64_t group = next_digits(&fraction, wanted);
        if (count) {
            __klc_write_digits(digits + count, group, wanted);
            count += wanted;
        } else {
            count = write_whole_word(digits, group);
            place -= wanted - count;
            if (!scientific) kept -= wanted - count;
        }
    }
    *point = place;
    return round_digits(digits, count, kept, fraction.low < fraction.high, point);
}

/* For KL's `{x:.3}`. */
int __klc_round_digits(double x, int precision, int scientific, char *digits, int *point) {
    return __klc_decimal_digits(unpack_double(x), precision, scientific, digits, point);
}
