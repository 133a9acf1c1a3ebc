/* Bessel functions of whole order, worked in long double. Formula numbers are those of Abramowitz and Stegun. The error
 * is within an ulp except beside a zero, where it is that small only in absolute terms. */
#include "../internal.h"
#include <math.h>

#define EULER 0.577215664901532860607L

/* From here on, Hankel's series reaches full precision before it starts to diverge. */
enum { ASYMPTOTIC = 30 };

struct orders {
    long double j0, j1, y0, y1;
    /* Only from `descend`. */
    long double jn;
};

/* Miller's method (9.12): the recurrence is stable downwards, from any start that is far enough up. The sum
 * J0 + 2 J2 + 2 J4 + ... = 1 gives the scale, and the same terms give Y0 (9.1.88) and, as its derivative, Y1. */
static struct orders descend(long n, long double x) {
    long double above = 0, here = 1, wanted = 0, total = 0, y0_sum = 0, y1_sum = 0;
    long start = MAX(n, (long)x);
    for (long k = start + 30 + (long)(12 * cbrt((double)start)); k > 0; k--) {
        long double below = 2 * k / x * here - above;
        if (k == n) wanted = here;
        if (k % 2 == 0) {
            long double weight = (k % 4 ? -2.0L : 2.0L) / k;
            total += 2 * here, y0_sum += weight * here, y1_sum += weight * (below - above);
        }
        above = here, here = below;
        if (fabsl(here) < 1e1000L) continue;
        long double *running[] = {&above, &here, &wanted, &total, &y0_sum, &y1_sum};
        for (size_t i = 0; i < COUNT_OF(running); i++) *running[i] *= 0x1p-3300L;
    }
    total += here;
    long double logarithm = logl(x / 2) + EULER, y_scale = M_2_PIl / total;
    return (struct orders){here / total, above / total, (logarithm * here - 2 * y0_sum) * y_scale,
                           (logarithm * above - here / x + y1_sum) * y_scale, wanted / total};
}

/* Hankel's expansion (9.2.5), given the cosine and sine of the phase, each times sqrt(2). */
static void expand(int order, long double x, long double cosine, long double sine, long double *j, long double *y) {
    long double term = 1, sums[2] = {1, 0};
    for (int k = 1; fabsl(term) > 1e-21L; k++) {
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        sums[k % 2] += k & 2 ? -term : term;
    }
    *j = (sums[0] * cosine - sums[1] * sine) / sqrtl(M_PIl * x);
    *y = (sums[0] * sine + sums[1] * cosine) / sqrtl(M_PIl * x);
}

static struct orders first_orders(long double x) {
    if (x < ASYMPTOTIC) return descend(0, x);
    struct orders result = {0};
    long double sine = sinl(x), cosine = cosl(x);
    expand(0, x, sine + cosine, sine - cosine, &result.j0, &result.y0);
    expand(1, x, sine - cosine, -sine - cosine, &result.j1, &result.y1);
    return result;
}

/* The recurrence upwards (9.1.27), which is stable for Y, and for J while n is below x. */
static long double ascend(long n, long double x, long double zeroth, long double first) {
    for (long k = 1; k <= n && isfinite((double)zeroth); k++) {
        long double next = 2 * k / x * first - zeroth;
        zeroth = first, first = next;
    }
    return zeroth;
}

double jn(int order, double argument) {
    long n = order < 0 ? -(long)order : order;
    double x = fabs(argument), sign = n % 2 && (order < 0) != !!signbit(argument) ? -1 : 1;
    if (!isfinite(x) || x == 0) return isnan(x) ? x : sign * (x == 0 && n == 0);
    if (n >= x) return sign * (double)descend(n, x).jn;
    struct orders known = first_orders(x);
    return sign * (double)ascend(n, x, known.j0, known.j1);
}

double yn(int order, double x) {
    long n = order < 0 ? -(long)order : order;
    double sign = order < 0 && n % 2 ? -1 : 1;
    if (!(x > 0)) return sign * log(x);
    if (isinf(x)) return 0;
    struct orders known = first_orders(x);
    double result = (double)ascend(n, x, known.y0, known.y1);
    if (isinf(result)) errno = ERANGE;
    return sign * result;
}

double j0(double x) { return jn(0, x); }
double j1(double x) { return jn(1, x); }
double y0(double x) { return yn(0, x); }
double y1(double x) { return yn(1, x); }
