/* Integers from text (C17 7.22.1.4), and integer arithmetic. */
#include "../internal.h"
#include <inttypes.h>
#include <stdlib.h>

struct parsed {
    unsigned long magnitude;
    bool is_negative, overflowed;
};

INLINE struct parsed parse(const char *text, char **end, int base) {
    struct parsed number = {0};
    if (end) *end = (char *)text;
    if (base < 0 || base == 1 || base > 36) {
        errno = EINVAL;
        return number;
    }
    while (is_space(*text)) text++;
    number.is_negative = *text == '-';
    if (*text == '-' || *text == '+') text++;
    if ((base == 0 || base == 16) && text[0] == '0' && to_lower(text[1]) == 'x' && digit_value(text[2]) < 16) {
        text += 2;
        base = 16;
    } else if (base == 0) {
        base = *text == '0' ? 8 : 10;
    }
    const char *first = text;
    /* Nearly every number is done with here. */
    for (; base == 10 && is_digit(*text) && text - first < 18; text++)
        number.magnitude = number.magnitude * 10 + (*text - '0');
    for (unsigned digit; (digit = digit_value(*text)) < (unsigned)base; text++) {
        /* Below 2^58, no base can overflow. */
        if (UNLIKELY(number.magnitude >> 58) && number.magnitude > (ULONG_MAX - digit) / base) number.overflowed = true;
        number.magnitude = number.magnitude * base + digit;
    }
    if (end && text != first) *end = (char *)text;
    return number;
}

long strtol(const char *text, char **end, int base) {
    struct parsed number = parse(text, end, base);
    if (number.overflowed || number.magnitude > (unsigned long)LONG_MAX + number.is_negative) {
        errno = ERANGE;
        return number.is_negative ? LONG_MIN : LONG_MAX;
    }
    return (long)(number.is_negative ? -number.magnitude : number.magnitude);
}

unsigned long strtoul(const char *text, char **end, int base) {
    struct parsed number = parse(text, end, base);
    if (number.overflowed) {
        errno = ERANGE;
        return ULONG_MAX;
    }
    return number.is_negative ? -number.magnitude : number.magnitude;
}

long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
unsigned long long strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }
intmax_t strtoimax(const char *text, char **end, int base) { return strtol(text, end, base); }
uintmax_t strtoumax(const char *text, char **end, int base) { return strtoul(text, end, base); }
int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtol(text, NULL, 10); }

int abs(int n) { return n < 0 ? (int)-(unsigned)n : n; }
long labs(long n) { return n < 0 ? (long)-(unsigned long)n : n; }
long long llabs(long long n) { return labs(n); }
intmax_t imaxabs(intmax_t n) { return labs(n); }

div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }
ALIAS(strtoq, strtoll);
ALIAS(strtouq, strtoull);
