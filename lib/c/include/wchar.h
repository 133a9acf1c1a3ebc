#ifndef _WCHAR_H
#define _WCHAR_H
#include <features.h>
#include <bits/mbstate.h>
typedef unsigned wint_t;
typedef struct _IO_FILE FILE;
struct tm;
#define WEOF 0xffffffffU
#define WCHAR_MIN (-2147483647 - 1)
#define WCHAR_MAX 2147483647
wint_t btowc(int), fgetwc(FILE *), getwc(FILE *), getwchar(void), ungetwc(wint_t, FILE *);
wint_t fputwc(wchar_t, FILE *), putwc(wchar_t, FILE *), putwchar(wchar_t);
wchar_t *fgetws(wchar_t *, int, FILE *);
int fputws(const wchar_t *, FILE *), fwide(FILE *, int), wctob(wint_t), mbsinit(const mbstate_t *);
int wprintf(const wchar_t *, ...), fwprintf(FILE *, const wchar_t *, ...);
int swprintf(wchar_t *, size_t, const wchar_t *, ...), vswprintf(wchar_t *, size_t, const wchar_t *, __builtin_va_list);
int vwprintf(const wchar_t *, __builtin_va_list), vfwprintf(FILE *, const wchar_t *, __builtin_va_list);
int wscanf(const wchar_t *, ...) __KLC_SYMBOL(__isoc99_wscanf);
int fwscanf(FILE *, const wchar_t *, ...) __KLC_SYMBOL(__isoc99_fwscanf);
int swscanf(const wchar_t *, const wchar_t *, ...) __KLC_SYMBOL(__isoc99_swscanf);
int vwscanf(const wchar_t *, __builtin_va_list) __KLC_SYMBOL(__isoc99_vwscanf);
int vfwscanf(FILE *, const wchar_t *, __builtin_va_list) __KLC_SYMBOL(__isoc99_vfwscanf);
int vswscanf(const wchar_t *, const wchar_t *, __builtin_va_list) __KLC_SYMBOL(__isoc99_vswscanf);
size_t mbrlen(const char *, size_t, mbstate_t *), mbrtowc(wchar_t *, const char *, size_t, mbstate_t *);
size_t wcrtomb(char *, wchar_t, mbstate_t *);
size_t mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *),
    wcsrtombs(char *, const wchar_t **, size_t, mbstate_t *);
size_t mbsnrtowcs(wchar_t *, const char **, size_t, size_t, mbstate_t *);
size_t wcsnrtombs(char *, const wchar_t **, size_t, size_t, mbstate_t *);
size_t wcslen(const wchar_t *), wcsnlen(const wchar_t *, size_t), wcsxfrm(wchar_t *, const wchar_t *, size_t);
size_t wcsspn(const wchar_t *, const wchar_t *), wcscspn(const wchar_t *, const wchar_t *);
size_t wcsftime(wchar_t *, size_t, const wchar_t *, const struct tm *);
wchar_t *wcscpy(wchar_t *, const wchar_t *), *wcsncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcscat(wchar_t *, const wchar_t *), *wcsncat(wchar_t *, const wchar_t *, size_t);
wchar_t *wcpcpy(wchar_t *, const wchar_t *), *wcsdup(const wchar_t *), *wcstok(wchar_t *, const wchar_t *, wchar_t **);
wchar_t *wcpncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcschr(const wchar_t *, wchar_t), *wcsrchr(const wchar_t *, wchar_t);
wchar_t *wcspbrk(const wchar_t *, const wchar_t *), *wcsstr(const wchar_t *, const wchar_t *);
wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t), *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t), *wmemchr(const wchar_t *, wchar_t, size_t);
int wcscmp(const wchar_t *, const wchar_t *), wcsncmp(const wchar_t *, const wchar_t *, size_t);
int wcscasecmp(const wchar_t *, const wchar_t *), wcsncasecmp(const wchar_t *, const wchar_t *, size_t);
int wcscoll(const wchar_t *, const wchar_t *), wmemcmp(const wchar_t *, const wchar_t *, size_t);
int wcwidth(wchar_t), wcswidth(const wchar_t *, size_t);
float wcstof(const wchar_t *, wchar_t **);
double wcstod(const wchar_t *, wchar_t **);
long double wcstold(const wchar_t *, wchar_t **);
long wcstol(const wchar_t *, wchar_t **, int);
long long wcstoll(const wchar_t *, wchar_t **, int);
unsigned long wcstoul(const wchar_t *, wchar_t **, int);
unsigned long long wcstoull(const wchar_t *, wchar_t **, int);
wchar_t *wcswcs(const wchar_t *, const wchar_t *), *wmempcpy(wchar_t *, const wchar_t *, size_t);
FILE *open_wmemstream(wchar_t **, size_t *);
int wcscasecmp_l(const wchar_t *, const wchar_t *, locale_t), wcscoll_l(const wchar_t *, const wchar_t *, locale_t);
int wcsncasecmp_l(const wchar_t *, const wchar_t *, size_t, locale_t);
size_t wcsxfrm_l(wchar_t *, const wchar_t *, size_t, locale_t);
#ifdef _GNU_SOURCE
wint_t fgetwc_unlocked(FILE *), getwc_unlocked(FILE *), getwchar_unlocked(void), putwchar_unlocked(wchar_t);
wint_t fputwc_unlocked(wchar_t, FILE *), putwc_unlocked(wchar_t, FILE *);
wchar_t *fgetws_unlocked(wchar_t *, int, FILE *);
int fputws_unlocked(const wchar_t *, FILE *);
size_t wcsftime_l(wchar_t *, size_t, const wchar_t *, const struct tm *, locale_t);
#endif
#if defined _XOPEN_SOURCE || defined _GNU_SOURCE
#include <wctype.h>
#endif
#ifdef _GNU_SOURCE
float wcstof_l(const wchar_t *, wchar_t **, locale_t);
double wcstod_l(const wchar_t *, wchar_t **, locale_t);
long double wcstold_l(const wchar_t *, wchar_t **, locale_t);
long wcstol_l(const wchar_t *, wchar_t **, int, locale_t);
long long wcstoll_l(const wchar_t *, wchar_t **, int, locale_t);
unsigned long wcstoul_l(const wchar_t *, wchar_t **, int, locale_t);
unsigned long long wcstoull_l(const wchar_t *, wchar_t **, int, locale_t);
#endif
#endif
