/* The functions that are given their locale. */
#include "../internal.h"
#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

/* These are the same in every locale. */
int isalnum_l(int c, locale_t locale) { return (void)locale, isalnum(c); }
int isalpha_l(int c, locale_t locale) { return (void)locale, isalpha(c); }
int isblank_l(int c, locale_t locale) { return (void)locale, isblank(c); }
int iscntrl_l(int c, locale_t locale) { return (void)locale, iscntrl(c); }
int isdigit_l(int c, locale_t locale) { return (void)locale, isdigit(c); }
int isgraph_l(int c, locale_t locale) { return (void)locale, isgraph(c); }
int islower_l(int c, locale_t locale) { return (void)locale, islower(c); }
int isprint_l(int c, locale_t locale) { return (void)locale, isprint(c); }
int ispunct_l(int c, locale_t locale) { return (void)locale, ispunct(c); }
int isspace_l(int c, locale_t locale) { return (void)locale, isspace(c); }
int isupper_l(int c, locale_t locale) { return (void)locale, isupper(c); }
int isxdigit_l(int c, locale_t locale) { return (void)locale, isxdigit(c); }
int tolower_l(int c, locale_t locale) { return (void)locale, tolower(c); }
int toupper_l(int c, locale_t locale) { return (void)locale, toupper(c); }
int strcoll_l(const char *a, const char *b, locale_t locale) { return (void)locale, strcoll(a, b); }
int strcasecmp_l(const char *a, const char *b, locale_t locale) { return (void)locale, strcasecmp(a, b); }
int strncasecmp_l(const char *a, const char *b, size_t limit, locale_t locale) {
    return (void)locale, strncasecmp(a, b, limit);
}
size_t strxfrm_l(char *to, const char *from, size_t size, locale_t locale) {
    return (void)locale, strxfrm(to, from, size);
}
char *strerror_l(int number, locale_t locale) { return (void)locale, strerror(number); }
int wcscoll_l(const wchar_t *a, const wchar_t *b, locale_t locale) { return (void)locale, wcscoll(a, b); }
size_t wcsxfrm_l(wchar_t *to, const wchar_t *from, size_t size, locale_t locale) {
    return (void)locale, wcsxfrm(to, from, size);
}
wctype_t wctype_l(const char *name, locale_t locale) { return (void)locale, wctype(name); }
wctrans_t wctrans_l(const char *name, locale_t locale) { return (void)locale, wctrans(name); }
size_t strftime_l(char *to, size_t size, const char *format, const struct tm *time, locale_t locale) {
    return (void)locale, strftime(to, size, format, time);
}
size_t wcsftime_l(wchar_t *to, size_t size, const wchar_t *format, const struct tm *time, locale_t locale) {
    return (void)locale, wcsftime(to, size, format, time);
}
float wcstof_l(const wchar_t *text, wchar_t **end, locale_t locale) { return (void)locale, wcstof(text, end); }
double wcstod_l(const wchar_t *text, wchar_t **end, locale_t locale) { return (void)locale, wcstod(text, end); }
long double wcstold_l(const wchar_t *text, wchar_t **end, locale_t locale) { return (void)locale, wcstold(text, end); }
long wcstol_l(const wchar_t *text, wchar_t **end, int base, locale_t locale) {
    return (void)locale, wcstol(text, end, base);
}
long long wcstoll_l(const wchar_t *text, wchar_t **end, int base, locale_t locale) {
    return (void)locale, wcstoll(text, end, base);
}
unsigned long wcstoul_l(const wchar_t *text, wchar_t **end, int base, locale_t locale) {
    return (void)locale, wcstoul(text, end, base);
}
unsigned long long wcstoull_l(const wchar_t *text, wchar_t **end, int base, locale_t locale) {
    return (void)locale, wcstoull(text, end, base);
}
char *strptime_l(const char *text, const char *format, struct tm *time, locale_t locale) {
    return (void)locale, strptime(text, format, time);
}
float strtof_l(const char *text, char **end, locale_t locale) { return (void)locale, strtof(text, end); }
double strtod_l(const char *text, char **end, locale_t locale) { return (void)locale, strtod(text, end); }
long double strtold_l(const char *text, char **end, locale_t locale) { return (void)locale, strtold(text, end); }
long strtol_l(const char *text, char **end, int base, locale_t locale) { return (void)locale, strtol(text, end, base); }
long long strtoll_l(const char *text, char **end, int base, locale_t locale) {
    return (void)locale, strtoll(text, end, base);
}
unsigned long strtoul_l(const char *text, char **end, int base, locale_t locale) {
    return (void)locale, strtoul(text, end, base);
}
unsigned long long strtoull_l(const char *text, char **end, int base, locale_t locale) {
    return (void)locale, strtoull(text, end, base);
}

/* These depend on whether it has UTF-8. */
#define IN(locale, call) \
    ({ \
        locale_t old = uselocale(locale); \
        __auto_type result = call; \
        uselocale(old); \
        result; \
    })

int iswalnum_l(wint_t c, locale_t locale) { return IN(locale, iswalnum(c)); }
int iswalpha_l(wint_t c, locale_t locale) { return IN(locale, iswalpha(c)); }
int iswblank_l(wint_t c, locale_t locale) { return IN(locale, iswblank(c)); }
int iswcntrl_l(wint_t c, locale_t locale) { return IN(locale, iswcntrl(c)); }
int iswdigit_l(wint_t c, locale_t locale) { return IN(locale, iswdigit(c)); }
int iswgraph_l(wint_t c, locale_t locale) { return IN(locale, iswgraph(c)); }
int iswlower_l(wint_t c, locale_t locale) { return IN(locale, iswlower(c)); }
int iswprint_l(wint_t c, locale_t locale) { return IN(locale, iswprint(c)); }
int iswpunct_l(wint_t c, locale_t locale) { return IN(locale, iswpunct(c)); }
int iswspace_l(wint_t c, locale_t locale) { return IN(locale, iswspace(c)); }
int iswupper_l(wint_t c, locale_t locale) { return IN(locale, iswupper(c)); }
int iswxdigit_l(wint_t c, locale_t locale) { return IN(locale, iswxdigit(c)); }
int iswctype_l(wint_t c, wctype_t class, locale_t locale) { return IN(locale, iswctype(c, class)); }
wint_t towlower_l(wint_t c, locale_t locale) { return IN(locale, towlower(c)); }
wint_t towupper_l(wint_t c, locale_t locale) { return IN(locale, towupper(c)); }
wint_t towctrans_l(wint_t c, wctrans_t change, locale_t locale) { return IN(locale, towctrans(c, change)); }
int wcscasecmp_l(const wchar_t *a, const wchar_t *b, locale_t locale) { return IN(locale, wcscasecmp(a, b)); }
int wcsncasecmp_l(const wchar_t *a, const wchar_t *b, size_t limit, locale_t locale) {
    return IN(locale, wcsncasecmp(a, b, limit));
}
char *nl_langinfo_l(nl_item item, locale_t locale) { return IN(locale, nl_langinfo(item)); }
