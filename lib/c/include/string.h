#ifndef _STRING_H
#define _STRING_H
#include <strings.h>
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
void *mempcpy(void *, const void *, size_t), *memccpy(void *, const void *, int, size_t);
__attribute__((__pure__)) void *memchr(const void *, int, size_t), *memrchr(const void *, int, size_t),
    *memmem(const void *, size_t, const void *, size_t);
__attribute__((__pure__)) int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *),
    strncmp(const char *, const char *, size_t), strcoll(const char *, const char *);
__attribute__((__pure__)) size_t strlen(const char *), strnlen(const char *, size_t),
    strspn(const char *, const char *), strcspn(const char *, const char *);
__attribute__((__pure__)) char *strchr(const char *, int), *strrchr(const char *, int), *strchrnul(const char *, int),
    *strstr(const char *, const char *), *strcasestr(const char *, const char *), *strpbrk(const char *, const char *);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *stpcpy(char *, const char *), *stpncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
char *strdup(const char *), *strndup(const char *, size_t), *strerror(int), *strsignal(int);
char *strtok(char *, const char *), *strtok_r(char *, const char *, char **), *strsep(char **, const char *);
size_t strxfrm(char *, const char *, size_t);
size_t strlcpy(char *, const char *, size_t), strlcat(char *, const char *, size_t);
char *strerror_l(int, locale_t);
int strcoll_l(const char *, const char *, locale_t);
size_t strxfrm_l(char *, const char *, size_t, locale_t);
void explicit_bzero(void *, size_t);
#ifdef _GNU_SOURCE
void *rawmemchr(const void *, int);
const char *sigabbrev_np(int), *sigdescr_np(int), *strerrordesc_np(int);
int strverscmp(const char *, const char *);
#ifndef basename
char *basename(const char *);
#endif
#define strdupa(text) \
    __extension__({ \
        const char *__text = (text); \
        strcpy(__builtin_alloca(strlen(__text) + 1), __text); \
    })
#define strndupa(text, limit) \
    __extension__({ \
        const char *__text = (text); \
        size_t __length = strnlen(__text, limit); \
        char *__copy = __builtin_alloca(__length + 1); \
        __copy[__length] = 0; \
        (char *)memcpy(__copy, __text, __length); \
    })
#endif
#ifdef __KLC_IS_THE_LIBRARY
/* GNU's, which objects that were compiled against glibc's headers call. */
char *strerror_r(int, char *, size_t);
#else
/* POSIX's even under _GNU_SOURCE, since portable programs expect GNU's only where __GLIBC__ is defined. */
int strerror_r(int, char *, size_t) __KLC_SYMBOL(__xpg_strerror_r);
#endif
#endif
