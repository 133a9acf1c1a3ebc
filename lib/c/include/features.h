/* What nearly every header needs.
 *
 * Functions and types beyond ISO C are declared whatever -std says: a program's own declaration of such a name
 * replaces ours. A macro cannot give way like that, so those beyond ISO C wait for __KLC_EXTENSIONS. */
#ifndef _FEATURES_H
#define _FEATURES_H
#if !defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || defined _XOPEN_SOURCE || \
    defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _GNU_SOURCE
#define __KLC_EXTENSIONS 1
#endif
#define __KLC_PRINTF(text, first) __attribute__((__format__(__printf__, text, first)))
#define __KLC_SCANF(text, first) __attribute__((__format__(__scanf__, text, first)))
#undef NULL
#define NULL ((void *)0)
typedef unsigned long size_t;
typedef long ssize_t, off_t;
typedef int wchar_t;
typedef struct __klc_locale *locale_t;
#endif
