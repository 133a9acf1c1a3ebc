/* Complex numbers of double. */
#define REAL_BITS 64
#include "real.h"
#include <complex.h>
#include <stdbool.h>

typedef double complex complex_real;
typedef long double wide;
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#include "generic/complex_arithmetic.h"
#include "generic/complex_functions.h"
