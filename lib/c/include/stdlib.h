#ifndef _STDLIB_H
#define _STDLIB_H
#include <sys/types.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX (__ctype_get_mb_cur_max())
typedef struct {
    int quot, rem;
} div_t;
typedef struct {
    long quot, rem;
} ldiv_t;
typedef struct {
    long long quot, rem;
} lldiv_t;
typedef int (*__compar_fn_t)(const void *, const void *);
void *malloc(size_t) __attribute__((__malloc__)), *calloc(size_t, size_t) __attribute__((__malloc__));
void *realloc(void *, size_t), *reallocarray(void *, size_t, size_t), *aligned_alloc(size_t, size_t), *valloc(size_t);
void free(void *);
int posix_memalign(void **, size_t, size_t);
_Noreturn void abort(void), exit(int), quick_exit(int), _Exit(int);
int atexit(void (*)(void)), at_quick_exit(void (*)(void)), on_exit(void (*)(int, void *), void *);
int atoi(const char *);
long atol(const char *), strtol(const char *, char **, int);
long long atoll(const char *), strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
double atof(const char *), strtod(const char *, char **);
float strtof(const char *, char **);
long double strtold(const char *, char **);
int abs(int);
long labs(long);
long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);
void qsort(void *, size_t, size_t, __compar_fn_t), *bsearch(const void *, const void *, size_t, size_t, __compar_fn_t);
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
int rand(void), rand_r(unsigned *);
void srand(unsigned), srandom(unsigned), srand48(long), arc4random_buf(void *, size_t);
long random(void), lrand48(void), mrand48(void), nrand48(unsigned short *), jrand48(unsigned short *);
double drand48(void), erand48(unsigned short *);
unsigned short *seed48(unsigned short *);
unsigned arc4random(void), arc4random_uniform(unsigned);
char *getenv(const char *), *secure_getenv(const char *), *realpath(const char *, char *);
int setenv(const char *, const char *, int), unsetenv(const char *), putenv(char *), clearenv(void);
int system(const char *), mkstemp(char *), mkstemps(char *, int), mkostemp(char *, int);
char *mkdtemp(char *), *mktemp(char *), *ptsname(int), *gcvt(double, int, char *);
int posix_openpt(int), grantpt(int), unlockpt(int), getsubopt(char **, char *const *, char **);
int getloadavg(double *, int);
size_t __ctype_get_mb_cur_max(void), mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);
int mblen(const char *, size_t), mbtowc(wchar_t *, const char *, size_t), wctomb(char *, wchar_t);
#ifdef __KLC_EXTENSIONS
#include <alloca.h>
#include <bits/wait.h>
#endif
char *initstate(unsigned, char *, size_t), *setstate(char *), *l64a(long);
char *ecvt(double, int, int *, int *), *fcvt(double, int, int *, int *), *canonicalize_file_name(const char *);
long long strtoq(const char *, char **, int);
unsigned long long strtouq(const char *, char **, int);
int getpt(void), strfromd(char *, size_t, const char *, double), strfromf(char *, size_t, const char *, float);
int strfroml(char *, size_t, const char *, long double);
struct random_data {
    unsigned *__ring, *__ring_end, *__oldest, *__addend;
    long __kind, __unused;
};
int random_r(struct random_data *, int32_t *), srandom_r(unsigned, struct random_data *);
int initstate_r(unsigned, char *, size_t, struct random_data *), setstate_r(char *, struct random_data *);
struct drand48_data {
    unsigned short __state[3];
    long __unused[2];
};
int srand48_r(long, struct drand48_data *), drand48_r(struct drand48_data *, double *);
int lrand48_r(struct drand48_data *, long *), mrand48_r(struct drand48_data *, long *);
long a64l(const char *);
void lcong48(unsigned short *);
int mkostemps(char *, int, int), ptsname_r(int, char *, size_t), rpmatch(const char *);
#ifdef _GNU_SOURCE
double strtod_l(const char *, char **, locale_t);
float strtof_l(const char *, char **, locale_t);
long double strtold_l(const char *, char **, locale_t);
long strtol_l(const char *, char **, int, locale_t);
long long strtoll_l(const char *, char **, int, locale_t);
unsigned long strtoul_l(const char *, char **, int, locale_t);
unsigned long long strtoull_l(const char *, char **, int, locale_t);
#endif
#ifdef __KLC_NAMES_WITH_64
int mkstemp64(char *), mkstemps64(char *, int), mkostemp64(char *, int), mkostemps64(char *, int, int);
#endif
#endif
