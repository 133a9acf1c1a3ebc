/* Complex numbers of float. The elementary functions round the double's answer. */
#define REAL_BITS 32
#include "real.h"
#include <complex.h>
#include <stdbool.h>

typedef float complex complex_real;
typedef double wide;
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#include "generic/complex_arithmetic.h"

float complex cacosf(float complex z) { return cacos(z); }
float complex casinf(float complex z) { return casin(z); }
float complex catanf(float complex z) { return catan(z); }
float complex ccosf(float complex z) { return ccos(z); }
float complex csinf(float complex z) { return csin(z); }
float complex ctanf(float complex z) { return ctan(z); }
float complex cacoshf(float complex z) { return cacosh(z); }
float complex casinhf(float complex z) { return casinh(z); }
float complex catanhf(float complex z) { return catanh(z); }
float complex ccoshf(float complex z) { return ccosh(z); }
float complex csinhf(float complex z) { return csinh(z); }
float complex ctanhf(float complex z) { return ctanh(z); }
float complex cexpf(float complex z) { return cexp(z); }
float complex cpowf(float complex z, float complex w) { return cpow(z, w); }

/* A double holds the squares exactly, and has the range for them. */
INLINE double norm_of(float complex z) { return (double)__real__ z * __real__ z + (double)__imag__ z * __imag__ z; }

float complex csqrtf(float complex z) {
    double x = __real__ z, y = __imag__ z, norm = norm_of(z);
    if (UNLIKELY(norm == 0 || !isfinite(norm))) return csqrt(z);
    double greater = __builtin_sqrt((fabs(x) + __builtin_sqrt(norm)) / 2), lesser = fabs(y) / (2 * greater);
    return x >= 0 ? number(greater, copysign(lesser, y)) : number(lesser, copysign(greater, y));
}

float complex clogf(float complex z) {
    double norm = norm_of(z);
    /* Very near 1, the rounding of the sum would show. */
    if (UNLIKELY(norm == 0 || !isfinite(norm) || fabs(norm - 1) < 0x1p-16)) return clog(z);
    return number(log(norm) / 2, cargf(z));
}
