/* What every file of the library shares.
 *
 * Each function and object is linked only if it is reached, so a file may hold many. A call from one library function
 * to another binds to the library's own definition unless that is WEAK. Private global names start with __klc_. */
#pragma once
#define _GNU_SOURCE
#define __KLC_IS_THE_LIBRARY
/* Here each function is defined by its own name. */
#define __KLC_SYMBOL(name)

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#include "thread/hooks.h"

/* Programs reach it through a function, as they do with other C libraries, so that their objects link with either. */
#undef errno
#define errno __klc_errno
extern _Thread_local int errno;

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define WEAK __attribute__((weak))
/* Another name for a function or variable of the same file. */
#define ALIAS(name, original) extern __typeof__(original) name __attribute__((alias(#original)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { PAGE_SIZE = 4096 };

typedef __int128 int128;
typedef unsigned __int128 uint128;

/* A system call as the kernel answers it, with an error as a small negative number. */
#define RAW_SYSCALL(name, ...) __builtin_klc_syscall(SYS_##name, ##__VA_ARGS__)
/* A system call as C reports it, with an error as -1 and errno. */
#define SYSCALL(name, ...) __klc_syscall_result(__builtin_klc_syscall(SYS_##name, ##__VA_ARGS__))
long __klc_syscall_result(long raw);

/* The same two for a call that may block, and so is a cancellation point. */
#define RAW_BLOCKING_SYSCALL(name, ...) \
    (UNLIKELY(__klc_threading) ? __klc_threading->blocking_syscall(SYS_##name, ##__VA_ARGS__) \
                               : RAW_SYSCALL(name, ##__VA_ARGS__))
#define BLOCKING_SYSCALL(name, ...) __klc_syscall_result(RAW_BLOCKING_SYSCALL(name, ##__VA_ARGS__))

/* The body of a variadic function whose twin takes the va_list `arguments`. */
#define RETURN_WITH_ARGUMENTS(last_named, call) \
    va_list arguments; \
    va_start(arguments, last_named); \
    int result = call; \
    va_end(arguments); \
    return result

static inline int fail(int error) {
    errno = error;
    return -1;
}

static inline void *fail_null(int error) {
    errno = error;
    return NULL;
}

/* `unit` is a power of two. */
static inline size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & -unit; }

static inline bool is_digit(int c) { return (unsigned)c - '0' < 10; }
static inline bool is_space(int c) { return c == ' ' || (unsigned)c - '\t' < 5; }
static inline int to_lower(int c) { return (unsigned)c - 'A' < 26 ? c + ('a' - 'A') : c; }

/* The value of a digit in any base up to 36; more than any base for other characters. */
static inline unsigned digit_value(int c) {
    if (is_digit(c)) return c - '0';
    unsigned letter = (unsigned)(c | 32) - 'a';
    return letter < 26 ? letter + 10 : UINT_MAX;
}

/* strerror for the library itself, which must leave alone what the program got from that. It lasts for the block. */
#define ERROR_TEXT(number) strerror_r(number, (char[32]){0}, 32)

/* The two signals that the library keeps for itself. */
enum { CANCEL_SIGNAL = 32, BROADCAST_SIGNAL = 33 };

/* Where the kernel left the argument count, the arguments, the environment and the auxiliary vector. */
extern long *__klc_entry_stack;
/* Set by stdio once it has something to flush, so that a program without streams links none of it. */
extern void (*__klc_close_streams)(void);

/* Writes a line, which ends with its newline, to standard error and aborts. */
_Noreturn void __klc_fatal(const char *message);
