/* The old conversions between numbers and bare digits. */
#include "../internal.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 17 };

/* The sign and the point are reported, and not written. */
static char *special(char *text, double x, int *point, int *is_negative) {
    *point = 0;
    *is_negative = isfinite(x) && signbit(x);
    return isfinite(x) ? NULL : (sprintf(text, "%f", x), text);
}

char *ecvt(double x, int count, int *point, int *is_negative) {
    static char text[MOST_DIGITS + 16];
    if (special(text, x, point, is_negative)) return text;
    count = MIN(count, MOST_DIGITS);
    sprintf(text, "%#.*e", count > 0 ? count - 1 : MOST_DIGITS, fabs(x));
    *point = atoi(strchr(text, 'e') + 1) + 1;
    memmove(text + 1, text + 2, MOST_DIGITS);
    text[MAX(count, 0)] = 0;
    return text;
}

char *fcvt(double x, int places, int *point, int *is_negative) {
    static char text[MOST_DIGITS + 320];
    if (special(text, x, point, is_negative)) return text;
    /* Rounding to the left of the point keeps at least one digit. */
    int dropped = 0;
    for (x = fabs(x); places < 0 && x >= 10; places++, dropped++) x /= 10;
    sprintf(text, "%#.*f", MAX(MIN(places, MOST_DIGITS), 0), x);
    char *dot = strchr(text, '.');
    *point = dot - text + dropped;
    memmove(dot, dot + 1, strlen(dot));
    if (dropped) memset(dot, '0', dropped), dot[dropped] = 0;
    size_t zeros = x != 0 && places > 0 ? strspn(text, "0") : 0;
    *point -= zeros;
    return text + zeros;
}

/* Six bits to a character, the lowest first. */
static const char radix_64[] = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

char *l64a(long value) {
    static char text[7];
    char *end = text;
    for (uint32_t bits = value; bits; bits >>= 6) *end++ = radix_64[bits % 64];
    *end = 0;
    return text;
}

long a64l(const char *text) {
    uint32_t bits = 0;
    for (int i = 0; i < 6 && text[i] && strchr(radix_64, text[i]); i++)
        bits |= (uint32_t)(strchr(radix_64, text[i]) - radix_64) << 6 * i;
    return (int32_t)bits;
}
