/* Built by klc, this writes the results of each function in each type. Built by gcc with -DJUDGE, it reads them, and
 * prints the worst error of each in ulps of glibc's 113-bit answer, and any difference in special values, errno or
 * exceptions. */
#include "random.h"
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>

/* Each with the range in which most of its arguments lie. */
#define UNARY(F) \
    F(exp, 750) \
    F(exp2, 1100) \
    F(exp10, 330) \
    F(expm1, 50) \
    F(log, 4) F(log2, 4) F(log10, 1000) F(log1p, 1) F(sin, 30) F(cos, 30) F(tan, 30) F(asin, 1) F(acos, 1) F(atan, 8) \
        F(sinh, 30) F(cosh, 30) F(tanh, 20) F(asinh, 9) F(acosh, 4) F(atanh, 1) F(cbrt, 9) F(sqrt, 9) F(erf, 6) \
            F(erfc, 28) F(lgamma, 30) F(tgamma, 180) F(floor, 9) F(ceil, 9) F(round, 9) F(trunc, 9) F(rint, 9) \
                F(nearbyint, 9) F(logb, 9)
#define BINARY(F) F(pow, 20) F(atan2, 9) F(hypot, 9) F(fmod, 99) F(remainder, 99) F(copysign, 1) F(fdim, 9)

#ifdef JUDGE
#define EXACT(name, ...) name##f128(__VA_ARGS__)
typedef _Float128 exact;
#else
#define EXACT(name, ...) 0
typedef long double exact;
#endif

enum type { FLOAT, DOUBLE, LONG_DOUBLE, TYPES, PRECISE = TYPES };

#define DEFINE(name, ...) \
    static exact call_##name(enum type type, long double x, long double y, long double z) { \
        (void)y, (void)z; \
        return type == FLOAT         ? name##f(__VA_ARGS__) \
               : type == DOUBLE      ? name(__VA_ARGS__) \
               : type == LONG_DOUBLE ? name##l(__VA_ARGS__) \
                                     : EXACT(name, __VA_ARGS__); \
    }
#define DEFINE_UNARY(name, range) DEFINE(name, x)
#define DEFINE_BINARY(name, range) DEFINE(name, x, y)
#define LIST(name, range, arguments) {#name, call_##name, range, arguments},
#define LIST_UNARY(name, range) LIST(name, range, 1)
#define LIST_BINARY(name, range) LIST(name, range, 2)
UNARY(DEFINE_UNARY)
BINARY(DEFINE_BINARY)
DEFINE(fma, x, y, z)
DEFINE(ldexp, x, isless(fabsl(y), 1e6) ? (int)y : 0)

static const struct function {
    const char *name;
    exact (*call)(enum type, long double, long double, long double);
    int range, arguments;
} functions[] = {UNARY(LIST_UNARY) BINARY(LIST_BINARY) LIST(fma, 9, 3) LIST(ldexp, 1100, 1)};

struct record {
    long double x, y, z, result;
    int function, type, error, exceptions;
};

static const struct {
    int precision, lowest, highest;
} formats[] = {{24, -149, 128}, {53, -1074, 1024}, {64, -16445, 16384}};

static long double narrow(enum type type, long double x) {
    return type == FLOAT ? (float)x : type == DOUBLE ? (double)x : x;
}

#ifdef JUDGE
static double error_of(const struct record *r) {
    const struct function *function = &functions[r->function];
    exact right = function->call(PRECISE, r->x, r->y, r->z);
    long double nearest = narrow(r->type, (long double)right);
    if (isnan(right) || isnan(r->result)) return isnan(right) && isnan(r->result) ? 0 : INFINITY;
    if (r->result == nearest && (isinf(nearest) || nearest == 0))
        return !signbit(nearest) == !signbit(r->result) ? 0 : INFINITY;
    int exponent = (right ? ilogbf128(right) + 1 : -20000) - formats[r->type].precision;
    return ldexpf128(fabsf128(r->result - right),
                     -(exponent > formats[r->type].lowest ? exponent : formats[r->type].lowest));
}

/* Whether an underflow sets errno is the implementation's choice, and NaN in gives no error. */
static int has_wrong_errno(const struct record *r) {
    errno = 0;
    functions[r->function].call(r->type, r->x, r->y, r->z);
    return errno != r->error && !isfinite(r->result) && strcmp(functions[r->function].name, "fma") != 0;
}

/* C17 F.10: a new NaN is invalid, and a new infinity is a pole or an overflow. A result below the normal numbers has
 * underflowed, unless it is exact. */
static int has_wrong_exceptions(const struct record *r, double error) {
    int count = functions[r->function].arguments;
    long double x = r->x, y = count > 1 ? r->y : 0, z = count > 2 ? r->z : 0;
    /* fma(0, infinity, NaN) may be invalid or not. */
    if (isnan(z)) return 0;
    if (!(r->exceptions & FE_INVALID) == (isnan(r->result) && !isnan(x) && !isnan(y))) return 1;
    int infinite = r->exceptions & (FE_DIVBYZERO | FE_OVERFLOW);
    if (!infinite == (isinf(r->result) && isfinite(x) && isfinite(y) && isfinite(z))) return 1;
    if (infinite) {
        feclearexcept(FE_ALL_EXCEPT);
        functions[r->function].call(r->type, r->x, r->y, r->z);
        return fetestexcept(FE_DIVBYZERO | FE_OVERFLOW) != infinite;
    }
    long double smallest = ldexpl(1, formats[r->type].lowest + formats[r->type].precision - 1);
    if (r->exceptions & FE_UNDERFLOW) return !(fabsl(r->result) <= smallest);
    return fabsl(r->result) < smallest && error != 0;
}

int main(void) {
    static double worst[COUNT_OF(functions)][TYPES];
    int faults = 0, count = 0;
    for (struct record r; fread(&r, sizeof r, 1, stdin); count++) {
        double error = error_of(&r);
        int is_new_worst = error > worst[r.function][r.type];
        if (is_new_worst) worst[r.function][r.type] = error;
        if (((error >= 1 && is_new_worst) || has_wrong_errno(&r) || has_wrong_exceptions(&r, error)) && faults++ < 50)
            printf("%s in type %d of %La, %La, %La: %La, %g ulp, errno %d, exceptions %#x\n",
                   functions[r.function].name, r.type, r.x, r.y, r.z, r.result, error, r.error, r.exceptions);
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        printf("%-10s %.3f %.3f %.3f\n", functions[i].name, worst[i][FLOAT], worst[i][DOUBLE], worst[i][LONG_DOUBLE]);
    return faults || !count;
}
#else
static long double any_argument(enum type type, int range) {
    static const long double specials[] = {
        0,       1,       2,        3,       0.5,     2.5,      10,           1000,         INFINITY,
        NAN,     M_PIl,   M_PI_2l,  FLT_MAX, DBL_MAX, LDBL_MAX, FLT_TRUE_MIN, DBL_TRUE_MIN, LDBL_TRUE_MIN,
        FLT_MIN, DBL_MIN, LDBL_MIN, 88.7,    709.7,   710.4,    11356.5};
    long double fraction = next() * 0x1p-64L, sign = below(2) ? 1 : -1;
    int lowest = formats[type].lowest;
    switch (below(13)) {
    case 0: return sign * PICK(specials);
    case 1: return sign * ldexpl(fraction, lowest + (int)below(formats[type].highest - lowest));
    case 2: return sign * ldexpl(fraction, (int)below(140) - 70);
    case 3: return below(3) + sign * ldexpl(fraction, -(int)below(64));
    /* Beside the places where one entry of a table gives way to the next, and beside the zeros of sine and cosine. */
    case 10: return sign * ldexpl(below(128) + ldexpl(fraction - 0.5L, -(int)below(64)), -(int)below(12));
    case 12: return sign * ldexpl(below(1024) + ldexpl(fraction - 0.5L, -(int)below(64)), -9);
    case 11: return sign * M_PI_2l * (next() >> (24 + below(40)));
    case 4:
    case 5: return sign * ldexpl(fraction * range, -(int)below(10));
    default: return sign * fraction * range;
    }
}

int main(void) {
    for (size_t function = 0; function < COUNT_OF(functions); function++) {
        for (int i = 0; i < 4500 * ROUNDS; i++) {
            struct record r = {.function = function, .type = i % TYPES};
            int range = functions[function].range;
            r.x = narrow(r.type, any_argument(r.type, range));
            r.y = narrow(r.type, any_argument(r.type, range));
            r.z = narrow(r.type, below(4) ? any_argument(r.type, range) : -r.x * r.y);
            /* A base near 1 with a power that nearly overflows is the hardest case. */
            if (functions[function].call == call_pow && r.x > 0 && !below(3))
                r.y = narrow(r.type, any_argument(r.type, formats[r.type].highest) / log2l(r.x));
            errno = 0;
            feclearexcept(FE_ALL_EXCEPT);
            r.result = functions[function].call(r.type, r.x, r.y, r.z);
            r.error = errno;
            r.exceptions = fetestexcept(FE_ALL_EXCEPT);
            fwrite(&r, sizeof r, 1, stdout);
        }
    }
}
#endif
