/* %f, %e, %g and %a. */
#include "format.h"
#include "../number/number.h"
#include <stdlib.h>

/* 0.DIGITS * 10^point, where zeros go on after the `count` digits. */
struct digits {
    const char *text;
    int count, point;
};

/* Writes `length` digits from number `first` on, with zeros for those before and after the ones that exist. */
static void put_digits(struct output *out, const struct digits *digits, long first, long length) {
    if (length <= 32 && out->end - out->next >= length) {
        char *to = out->next;
        out->next += length;
        for (long i = first; i < first + length; i++)
            *to++ = (unsigned long)i < (unsigned long)digits->count ? digits->text[i] : '0';
        return;
    }
    long before = MIN(MAX(-first, 0), length), present = MAX(MIN(digits->count - (first + before), length - before), 0);
    __klc_put_repeated(out, '0', before);
    __klc_put(out, digits->text + first + before, present);
    __klc_put_repeated(out, '0', length - before - present);
}

/* The field: the digits before the point, the point, `places` digits after it, and an exponent. */
static void put_number(struct output *out, const struct conversion *conversion, const char *prefix,
                       const struct digits *digits, long places, const char *suffix, size_t suffix_length) {
    bool has_point = places || conversion->flags & ALTERNATE;
    long whole = MAX(digits->point, 1), after = 0;
    if (conversion->width || *prefix)
        after = __klc_open_field(out, conversion, prefix, whole + has_point + places + suffix_length);
    put_digits(out, digits, digits->point - whole, whole);
    if (has_point) put_char(out, '.');
    put_digits(out, digits, digits->point, places);
    if (suffix_length) __klc_put(out, suffix, suffix_length);
    __klc_put_repeated(out, ' ', after);
}

static size_t write_exponent(char *to, char letter, int exponent, int least_digits) {
    int count = MAX(count_digits(abs(exponent)), least_digits);
    to[0] = letter;
    to[1] = exponent < 0 ? '-' : '+';
    __klc_write_digits(to + 2, abs(exponent), count);
    return count + 2;
}

static inline bool is_upper(const struct conversion *conversion) { return conversion->letter < 'a'; }

static void format_decimal(struct output *out, const struct conversion *conversion, const char *sign, struct binary x,
                           char *buffer) {
    char style = conversion->letter | 32;
    long places = conversion->precision < 0 ? 6 : conversion->precision;
    if (style == 'g' && places) places--;
    struct digits digits = {buffer, 0, 1};
    if (x.significand) digits.count = __klc_decimal_digits(x, (int)places, style != 'f', buffer, &digits.point);
    int exponent = digits.point - 1;

    bool is_scientific = style == 'e' || (style == 'g' && (exponent < -4 || exponent > places));
    if (is_scientific) digits.point = 1;
    if (style == 'g') {
        places += 1 - digits.point;
        if (!(conversion->flags & ALTERNATE)) places = MIN(places, MAX(digits.count - digits.point, 0));
    }
    char suffix[8];
    size_t suffix_length = is_scientific ? write_exponent(suffix, is_upper(conversion) ? 'E' : 'e', exponent, 2) : 0;
    put_number(out, conversion, sign, &digits, places, suffix, suffix_length);
}

/* The significand has `available` hexadecimal digits after its first. */
NOINLINE static void format_hexadecimal(struct output *out, const struct conversion *conversion, const char *sign,
                                        struct binary x, int available) {
    int exponent = x.significand ? x.exponent + 4 * available : 0;
    if (conversion->precision >= 0 && conversion->precision < available) {
        int dropped = 4 * (available - conversion->precision);
        uint64_t rest = x.significand << (64 - dropped);
        x.significand >>= dropped;
        x.significand += (rest | (x.significand & 1)) > 1UL << 63;
        available = conversion->precision;
        if (x.significand >> 4 * available > 15) x.significand >>= 4, exponent += 4;
    }
    while (available && x.significand % 16 == 0) x.significand >>= 4, available--;

    char text[16], prefix[4], suffix[8];
    const char *alphabet = is_upper(conversion) ? "0123456789ABCDEF" : "0123456789abcdef";
    for (int i = available; i >= 0; i--, x.significand >>= 4) text[i] = alphabet[x.significand % 16];
    prefix[0] = *sign;
    memcpy(prefix + (*sign != 0), is_upper(conversion) ? "0X" : "0x", 3);
    size_t suffix_length = write_exponent(suffix, is_upper(conversion) ? 'P' : 'p', exponent, 1);
    struct digits digits = {text, available + 1, 1};
    put_number(out, conversion, prefix, &digits, MAX(conversion->precision, available), suffix, suffix_length);
}

NOINLINE static void format_special(struct output *out, struct conversion conversion, const char *sign, bool is_nan) {
    conversion.flags &= ~ZEROS;
    long after = __klc_open_field(out, &conversion, sign, 3);
    __klc_put(out, is_upper(&conversion) ? (is_nan ? "NAN" : "INF") : (is_nan ? "nan" : "inf"), 3);
    __klc_put_repeated(out, ' ', after);
}

void __klc_format_double(struct output *out, const struct conversion *conversion, double x) {
    const char *sign = sign_prefix(bits_of(x) >> 63, conversion->flags);
    char buffer[DOUBLE_DIGITS];
    if (!__builtin_isfinite(x))
        format_special(out, *conversion, sign, __builtin_isnan(x));
    else if ((conversion->letter | 32) == 'a')
        format_hexadecimal(out, conversion, sign, unpack_double(x), 13);
    else
        format_decimal(out, conversion, sign, unpack_double(x), buffer);
}

NOINLINE void __klc_format_long_double(struct output *out, const struct conversion *conversion, long double x) {
    const char *sign = sign_prefix(__builtin_signbit(x), conversion->flags);
    char buffer[LONG_DOUBLE_DIGITS];
    if (!__builtin_isfinite(x))
        format_special(out, *conversion, sign, __builtin_isnan(x));
    else if ((conversion->letter | 32) == 'a')
        format_hexadecimal(out, conversion, sign, unpack_long_double(x), 15);
    else
        format_decimal(out, conversion, sign, unpack_long_double(x), buffer);
}
