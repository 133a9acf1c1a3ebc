#ifndef _STDDEF_H
#define _STDDEF_H
/* Without <features.h>: a program may include this before it defines a feature macro. */
#undef NULL
#define NULL ((void *)0)
typedef unsigned long size_t;
typedef int wchar_t;
typedef long ptrdiff_t;
typedef struct {
    long long __integer;
    long double __floating;
} max_align_t;
#undef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
#if __STDC_VERSION__ >= 202311L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif
