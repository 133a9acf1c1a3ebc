/* strfmon. No locale has a currency symbol or groups its digits, so an amount is a sign and a number. */
#include "../internal.h"
#include <monetary.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct style {
    char fill;
    bool has_parentheses, is_left;
    int width, whole_digits, fraction_digits;
};

static const char *parse_size(const char *p, int *size) {
    for (*size = 0; is_digit(*p); p++) *size = MIN(*size, 1 << 24) * 10 + (*p - '0');
    return p;
}

/* style: {=fill | ^ | + | ( | ! | -} [width] [# digits] [. digits] */
static const char *parse_style(const char *p, struct style *style) {
    *style = (struct style){.fill = ' ', .whole_digits = -1, .fraction_digits = 2};
    for (; *p && strchr("=^+(!-", *p); p++) {
        if (*p == '(') style->has_parentheses = true;
        if (*p == '-') style->is_left = true;
        if (*p == '=' && p[1]) style->fill = *++p;
    }
    p = parse_size(p, &style->width);
    if (*p == '#') p = parse_size(p + 1, &style->whole_digits);
    return *p == '.' ? parse_size(p + 1, &style->fraction_digits) : p;
}

static void put_amount(FILE *out, const struct style *style, long double amount) {
    bool is_negative = amount < 0;
    const char *before = is_negative ? style->has_parentheses ? "(" : "-" : style->whole_digits >= 0 ? " " : "";
    const char *after = is_negative && style->has_parentheses ? ")" : "";
    amount = __builtin_fabsl(amount);
    int length = snprintf(NULL, 0, "%.*Lf", style->fraction_digits, amount);
    int fill = MAX(style->whole_digits - (length - style->fraction_digits - !!style->fraction_digits), 0);
    int padding = MAX(style->width - (int)strlen(before) - fill - length - (int)strlen(after), 0);
    fprintf(out, "%*s%s", style->is_left ? 0 : padding, "", before);
    while (fill--) putc(style->fill, out);
    fprintf(out, "%.*Lf%s%*s", style->fraction_digits, amount, after, style->is_left ? padding : 0, "");
}

static int put_all(FILE *out, const char *p, va_list arguments) {
    for (; *p; p++) {
        if (*p != '%' || *++p == '%') {
            putc(*p, out);
            continue;
        }
        struct style style;
        p = parse_style(p, &style);
        bool is_long = *p == 'L';
        p += is_long;
        if (*p != 'n' && *p != 'i') return fail(EINVAL);
        put_amount(out, &style, is_long ? va_arg(arguments, long double) : va_arg(arguments, double));
    }
    return 0;
}

static int format_money(char *to, size_t size, const char *format, va_list arguments) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out) return -1;
    int result = put_all(out, format, arguments);
    if (fclose(out) || result < 0)
        result = -1;
    else
        result = strlcpy(to, text, size) < size ? (int)length : fail(E2BIG);
    free(text);
    return result;
}

ssize_t strfmon(char *to, size_t size, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, format_money(to, size, format, arguments));
}

ssize_t strfmon_l(char *to, size_t size, locale_t locale, const char *format, ...) {
    (void)locale;
    RETURN_WITH_ARGUMENTS(format, format_money(to, size, format, arguments));
}
