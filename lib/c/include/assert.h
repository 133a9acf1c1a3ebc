/* No include guard: each inclusion follows NDEBUG anew (C17 7.2). */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
#ifdef _GNU_SOURCE
#undef assert_perror
#ifdef NDEBUG
#define assert_perror(error) ((void)0)
#else
#define assert_perror(error) (!(error) ? (void)0 : __assert_perror_fail(error, __FILE__, __LINE__, __func__))
#endif
_Noreturn void __assert_perror_fail(int, const char *, unsigned, const char *);
#endif
#ifndef static_assert
#define static_assert _Static_assert
#endif
_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((__cold__));
