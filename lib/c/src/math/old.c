/* What System V and BSD had before C99. */
#include "../internal.h"
#include <math.h>

int finitef(float x) { return isfinite(x); }
int finitel(long double x) { return isfinite(x); }
double drem(double x, double y) { return remainder(x, y); }
float dremf(float x, float y) { return remainderf(x, y); }
double gamma(double x) { return lgamma(x); }
double significand(double x) { return x == 0 || !isfinite(x) ? x : scalbn(x, -ilogb(x)); }
float significandf(float x) { return (float)significand(x); }

double scalb(double x, double exponent) {
    if (isnan(x) || isnan(exponent)) return x * exponent;
    if (isinf(exponent)) return exponent > 0 ? x * exponent : x / -exponent;
    return exponent == trunc(exponent) ? scalbn(x, (int)fmax(fmin(exponent, 65000), -65000)) : (errno = EDOM, NAN);
}

float scalbf(float x, float exponent) { return (float)scalb(x, exponent); }
float j0f(float x) { return (float)j0(x); }
float j1f(float x) { return (float)j1(x); }
float jnf(int order, float x) { return (float)jn(order, x); }
float y0f(float x) { return (float)y0(x); }
float y1f(float x) { return (float)y1(x); }
float ynf(int order, float x) { return (float)yn(order, x); }

/* What glibc's <math.h> makes of its classifying macros under some options. */
int __fpclassifyf(float x) { return fpclassify(x); }
int __isnanf(float x) { return isnan(x); }
int __isinff(float x) { return isinf(x); }
int __finitef(float x) { return isfinite(x); }
int __signbitf(float x) { return signbit(x); }
int __fpclassify(double x) { return fpclassify(x); }
int __isnan(double x) { return isnan(x); }
int __isinf(double x) { return isinf(x); }
int __finite(double x) { return isfinite(x); }
int __signbit(double x) { return signbit(x); }
int __fpclassifyl(long double x) { return fpclassify(x); }
int __isnanl(long double x) { return isnan(x); }
int __isinfl(long double x) { return isinf(x); }
int __finitel(long double x) { return isfinite(x); }
int __signbitl(long double x) { return signbit(x); }
ALIAS(isnanf, __isnanf);
ALIAS(isnanl, __isnanl);
ALIAS(isinff, __isinff);
ALIAS(isinfl, __isinfl);
