/* Wide strings (C17 7.29.4). */
#include "../internal.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

size_t wcsnlen(const wchar_t *string, size_t limit) {
    size_t length = 0;
    while (length < limit && string[length]) length++;
    return length;
}

size_t wcslen(const wchar_t *string) { return wcsnlen(string, SIZE_MAX); }
wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }
wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) { return wmemcpy(to, from, count) + count; }
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }

wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = c;
    return to;
}

wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }
wchar_t *wcpcpy(wchar_t *to, const wchar_t *from) { return wcscpy(to, from) + wcslen(from); }
wchar_t *wcpncpy(wchar_t *to, const wchar_t *from, size_t count) {
    return wcsncpy(to, from, count) + wcsnlen(from, count);
}
wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcsncat(to, from, SIZE_MAX); }

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count) {
    size_t length = wcsnlen(from, count);
    wmemset(to + length, 0, count - length);
    return wmemcpy(to, from, length);
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit) {
    size_t length = wcsnlen(from, limit);
    wmemcpy(to + wcslen(to), from, length)[length] = 0;
    return to;
}

wchar_t *wcsdup(const wchar_t *string) {
    wchar_t *copy = malloc((wcslen(string) + 1) * sizeof *copy);
    return copy ? wcscpy(copy, string) : NULL;
}

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) {
    for (; limit && *a && *a == *b; limit--) a++, b++;
    return limit ? wmemcmp(a, b, 1) : 0;
}

int wcsncasecmp(const wchar_t *a, const wchar_t *b, size_t limit) {
    for (; limit && *a && towlower(*a) == towlower(*b); limit--) a++, b++;
    return limit ? (int)(towlower(*a) - towlower(*b)) : 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, SIZE_MAX); }
int wcscasecmp(const wchar_t *a, const wchar_t *b) { return wcsncasecmp(a, b, SIZE_MAX); }
int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }

size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t size) {
    size_t length = wcslen(from);
    if (length < size) wcscpy(to, from);
    return length;
}

wchar_t *wmemchr(const wchar_t *string, wchar_t c, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (string[i] == c) return (wchar_t *)string + i;
    return NULL;
}

wchar_t *wcschr(const wchar_t *string, wchar_t c) {
    while (*string && *string != c) string++;
    return *string == c ? (wchar_t *)string : NULL;
}

wchar_t *wcsrchr(const wchar_t *string, wchar_t c) {
    for (size_t i = wcslen(string) + 1; i--;)
        if (string[i] == c) return (wchar_t *)string + i;
    return NULL;
}

static size_t span(const wchar_t *string, const wchar_t *set, bool inside) {
    size_t length = 0;
    while (string[length] && (wcschr(set, string[length]) != NULL) == inside) length++;
    return length;
}

size_t wcsspn(const wchar_t *string, const wchar_t *set) { return span(string, set, true); }
size_t wcscspn(const wchar_t *string, const wchar_t *set) { return span(string, set, false); }

wchar_t *wcspbrk(const wchar_t *string, const wchar_t *set) {
    string += wcscspn(string, set);
    return *string ? (wchar_t *)string : NULL;
}

wchar_t *wcsstr(const wchar_t *haystack, const wchar_t *needle) {
    for (size_t length = wcslen(needle); wcsncmp(haystack, needle, length) != 0; haystack++)
        if (!*haystack) return NULL;
    return (wchar_t *)haystack;
}

ALIAS(wcswcs, wcsstr);

wchar_t *wcstok(wchar_t *string, const wchar_t *separators, wchar_t **rest) {
    if (!string && !(string = *rest)) return NULL;
    wchar_t *token = string + wcsspn(string, separators), *end = wcspbrk(token, separators);
    *rest = end ? end + 1 : NULL;
    if (end) *end = 0;
    return *token ? token : NULL;
}

/* The part of a wide string that could be a number, as chars, for the narrow functions to read. */
struct numeral {
    const wchar_t *string, *start;
    char *text, *end;
    char room[128];
};

static bool may_be_in_number(wchar_t c) { return digit_value(c) < 36 || (c && wcschr(L"+-._()", c)); }

static char *narrow(struct numeral *numeral, const wchar_t *string) {
    const wchar_t *start = numeral->string = string;
    while (iswspace(*start)) start++;
    size_t length = 0;
    while (may_be_in_number(start[length])) length++;
    numeral->start = start;
    numeral->text = length < sizeof numeral->room ? numeral->room : malloc(length + 1);
    if (!numeral->text) numeral->text = numeral->room, length = 0;
    for (size_t i = 0; i < length; i++) numeral->text[i] = (char)start[i];
    numeral->text[length] = 0;
    return numeral->text;
}

static void finish(struct numeral *numeral, wchar_t **end) {
    size_t used = numeral->end - numeral->text;
    if (end) *end = (wchar_t *)(used ? numeral->start + used : numeral->string);
    if (numeral->text != numeral->room) free(numeral->text);
}

#define RETURN_CONVERTED(type, convert, ...) \
    struct numeral numeral; \
    type result = convert(narrow(&numeral, string), &numeral.end, ##__VA_ARGS__); \
    finish(&numeral, end); \
    return result

float wcstof(const wchar_t *string, wchar_t **end) { RETURN_CONVERTED(float, strtof); }
double wcstod(const wchar_t *string, wchar_t **end) { RETURN_CONVERTED(double, strtod); }
long double wcstold(const wchar_t *string, wchar_t **end) { RETURN_CONVERTED(long double, strtold); }
long wcstol(const wchar_t *string, wchar_t **end, int base) { RETURN_CONVERTED(long, strtol, base); }
unsigned long wcstoul(const wchar_t *string, wchar_t **end, int base) {
    RETURN_CONVERTED(unsigned long, strtoul, base);
}
long long wcstoll(const wchar_t *string, wchar_t **end, int base) { return wcstol(string, end, base); }
unsigned long long wcstoull(const wchar_t *string, wchar_t **end, int base) { return wcstoul(string, end, base); }
intmax_t wcstoimax(const wchar_t *string, wchar_t **end, int base) { return wcstol(string, end, base); }
uintmax_t wcstoumax(const wchar_t *string, wchar_t **end, int base) { return wcstoul(string, end, base); }
