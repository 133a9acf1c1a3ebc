/* What nearly every header needs.
 *
 * Functions and types beyond ISO C are declared whatever -std says: a program's own declaration of such a name
 * replaces ours. A macro cannot give way like that, so those beyond ISO C wait for __KLC_EXTENSIONS.
 *
 * The guard is not _FEATURES_H, which gnulib defines for itself. */
#ifndef __KLC_FEATURES_H
#define __KLC_FEATURES_H
#undef _FEATURES_H
#define _FEATURES_H 1
/* Each feature macro implies the narrower ones, which programs test to learn what they have been given. */
#ifdef _GNU_SOURCE
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#undef _LARGEFILE64_SOURCE
#define _LARGEFILE64_SOURCE 1
#endif
#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE || \
    !(defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || defined _XOPEN_SOURCE)
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#elif defined _XOPEN_SOURCE && !defined _POSIX_C_SOURCE
#if _XOPEN_SOURCE - 0 >= 700
#define _POSIX_C_SOURCE 200809L
#elif _XOPEN_SOURCE - 0 >= 600
#define _POSIX_C_SOURCE 200112L
#else
#define _POSIX_C_SOURCE 199506L
#endif
#endif
#if defined _POSIX_C_SOURCE || defined _POSIX_SOURCE
#define __KLC_EXTENSIONS 1
#endif
#ifdef _LARGEFILE64_SOURCE
#define __KLC_NAMES_WITH_64 1
#endif
#include <sys/cdefs.h>
#define __WORDSIZE 64
#define __KLC_PRINTF(text, first) __attribute__((__format__(__printf__, text, first)))
#define __KLC_SCANF(text, first) __attribute__((__format__(__scanf__, text, first)))
/* Where glibc's symbol of a function's own name means something else. */
#ifndef __KLC_SYMBOL
#define __KLC_SYMBOL(name) __asm__(#name)
#endif
/* A parameter that glibc declares as an enumeration under _GNU_SOURCE, and as an int otherwise. */
#ifdef _GNU_SOURCE
#define __KLC_CHOICE unsigned
#else
#define __KLC_CHOICE int
#endif
#undef NULL
#define NULL ((void *)0)
typedef unsigned long size_t;
typedef long ssize_t, off_t;
typedef int wchar_t;
typedef struct __locale_struct *locale_t;
#endif
