#ifndef _MATH_H
#define _MATH_H
#include <features.h>
typedef float float_t;
typedef double double_t;
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)
#if defined __KLC_EXTENSIONS || defined _USE_MATH_DEFINES
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.1283791670955125739
#define M_SQRT2 1.4142135623730950488
#define M_SQRT1_2 0.707106781186547524401
#define MAXFLOAT __FLT_MAX__
#endif
#ifdef _GNU_SOURCE
#define M_El 2.71828182845904523536029L
#define M_LOG2El 1.44269504088896340735992L
#define M_LOG10El 0.434294481903251827651129L
#define M_LN2l 0.693147180559945309417232L
#define M_LN10l 2.30258509299404568401799L
#define M_PIl 3.14159265358979323846264L
#define M_PI_2l 1.57079632679489661923132L
#define M_PI_4l 0.785398163397448309615661L
#define M_1_PIl 0.318309886183790671537768L
#define M_2_PIl 0.636619772367581343075535L
#define M_2_SQRTPIl 1.12837916709551257389616L
#define M_SQRT2l 1.41421356237309504880169L
#define M_SQRT1_2l 0.707106781186547524400844L
#endif
extern int signgam;
double j0(double), j1(double), jn(int, double), y0(double), y1(double), yn(int, double);
int finite(double);
double acos(double), asin(double), atan(double), cos(double), sin(double), tan(double), acosh(double), asinh(double);
double atanh(double), cosh(double), sinh(double), tanh(double), exp(double), exp2(double), exp10(double);
double expm1(double), log(double), log10(double), log1p(double), log2(double), logb(double), cbrt(double);
double fabs(double), sqrt(double), erf(double), erfc(double), lgamma(double), tgamma(double), ceil(double);
double floor(double), nearbyint(double), rint(double), round(double), trunc(double), atan2(double, double);
double hypot(double, double), pow(double, double), fmod(double, double), remainder(double, double);
double copysign(double, double), nextafter(double, double), fdim(double, double), fmax(double, double);
double fmin(double, double), frexp(double, int *), ldexp(double, int), scalbn(double, int), scalbln(double, long);
double modf(double, double *), remquo(double, double, int *), nan(const char *), nexttoward(double, long double);
double fma(double, double, double), lgamma_r(double, int *);
int ilogb(double);
long lrint(double), lround(double);
long long llrint(double), llround(double);
void sincos(double, double *, double *);
float acosf(float), asinf(float), atanf(float), cosf(float), sinf(float), tanf(float), acoshf(float), asinhf(float);
float atanhf(float), coshf(float), sinhf(float), tanhf(float), expf(float), exp2f(float), exp10f(float);
float expm1f(float), logf(float), log10f(float), log1pf(float), log2f(float), logbf(float), cbrtf(float);
float fabsf(float), sqrtf(float), erff(float), erfcf(float), lgammaf(float), tgammaf(float), ceilf(float);
float floorf(float), nearbyintf(float), rintf(float), roundf(float), truncf(float), atan2f(float, float);
float hypotf(float, float), powf(float, float), fmodf(float, float), remainderf(float, float);
float copysignf(float, float), nextafterf(float, float), fdimf(float, float), fmaxf(float, float);
float fminf(float, float), frexpf(float, int *), ldexpf(float, int), scalbnf(float, int), scalblnf(float, long);
float modff(float, float *), remquof(float, float, int *), nanf(const char *), nexttowardf(float, long double);
float fmaf(float, float, float), lgammaf_r(float, int *);
int ilogbf(float);
long lrintf(float), lroundf(float);
long long llrintf(float), llroundf(float);
void sincosf(float, float *, float *);
long double acosl(long double), asinl(long double), atanl(long double), cosl(long double), sinl(long double);
long double tanl(long double), acoshl(long double), asinhl(long double), atanhl(long double), coshl(long double);
long double sinhl(long double), tanhl(long double), expl(long double), exp2l(long double), exp10l(long double);
long double expm1l(long double), logl(long double), log10l(long double), log1pl(long double), log2l(long double);
long double logbl(long double), cbrtl(long double), fabsl(long double), sqrtl(long double), erfl(long double);
long double erfcl(long double), lgammal(long double), tgammal(long double), ceill(long double), floorl(long double);
long double nearbyintl(long double), rintl(long double), roundl(long double), truncl(long double);
long double atan2l(long double, long double), hypotl(long double, long double), powl(long double, long double);
long double fmodl(long double, long double), remainderl(long double, long double);
long double copysignl(long double, long double), nextafterl(long double, long double);
long double fdiml(long double, long double), fmaxl(long double, long double), fminl(long double, long double);
long double frexpl(long double, int *), ldexpl(long double, int), scalbnl(long double, int);
long double scalblnl(long double, long), modfl(long double, long double *), remquol(long double, long double, int *);
long double nanl(const char *), nexttowardl(long double, long double), fmal(long double, long double, long double);
long double lgammal_r(long double, int *);
int ilogbl(long double);
long lrintl(long double), lroundl(long double);
long long llrintl(long double), llroundl(long double);
void sincosl(long double, long double *, long double *);
float j0f(float), j1f(float), jnf(int, float), y0f(float), y1f(float), ynf(int, float);
double drem(double, double), scalb(double, double), significand(double), gamma(double);
float dremf(float, float), scalbf(float, float), significandf(float);
int finitef(float), finitel(long double), isnanf(float), isnanl(long double), isinff(float), isinfl(long double);
#endif
