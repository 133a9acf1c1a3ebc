/* Mathematics for long double. The kernels sum Taylor series in pairs, to about 85 bits, and need no tables. */
#define REAL_BITS 80
#define WITH_SIGN_NAME lgammal_r
#include "integers.h"
#include "pair.h"

#include "long_double_constants.h"

/* e^x = 2^n * e^r, with |r| at most ln(2) / 2. */
static struct scaled exp_kernel(pair x) {
    real n = rintl(x.high * LOG2_E.high);
    pair r = add(x, multiply(single(-n), LN_2));
    return (struct scaled){polynomial(r, inverse_factorials, 1, 20, 6), (int)n};
}

/* log(2^n * m) = n ln 2 + 2 atanh((m - 1) / (m + 1)), with m between sqrt(1/2) and sqrt(2). */
static pair log_kernel(real x) {
    int n;
    real m = frexpl(x, &n);
    if (m < M_SQRT1_2) m *= 2, n--;
    pair s = divide(single(m - 1), exact_sum(m, 1));
    pair series = polynomial(multiply(s, s), inverse_odd_numbers, 1, COUNT_OF(inverse_odd_numbers), 4);
    return add(multiply(single(n), LN_2), times_exactly(multiply(s, series), 2));
}

static pair rough_log_kernel(real x) { return log_kernel(x); }

/* steps * pi / 2 + rest radians. */
struct angle {
    unsigned steps;
    pair rest;
};

static struct angle reduce(real x) {
    if (magnitude(x) <= M_PI_4) return (struct angle){0, single(x)};
    struct turns turns = __klc_to_turns(x, 2);
    return (struct angle){turns.steps, multiply((pair){turns.high, turns.low}, times_exactly(PI, 2))};
}

static pair sine_kernel(struct angle angle, int quarter_turns) {
    unsigned quadrant = angle.steps + quarter_turns;
    bool is_cosine = quadrant % 2;
    pair series = polynomial(negated(multiply(angle.rest, angle.rest)), inverse_factorials + !is_cosine, 2, 12, 3);
    return times_exactly(is_cosine ? series : multiply(series, angle.rest), quadrant & 2 ? -1 : 1);
}

#include "generic/exact.h"
#include "generic/exponential.h"
#include "generic/special.h"
#include "generic/trigonometric.h"
