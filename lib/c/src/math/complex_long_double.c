/* Complex numbers of long double. */
#define REAL_BITS 80
#include "real.h"
#include <complex.h>
#include <stdbool.h>

typedef long double complex complex_real;
typedef long double wide;
#define MULTIPLY __mulxc3
#define DIVIDE __divxc3
#include "generic/complex_arithmetic.h"
#include "generic/complex_functions.h"
