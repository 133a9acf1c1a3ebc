/* Mathematics for double, in double/. The kernels follow Tang, "Table-lookup algorithms for elementary functions and
 * their error analysis" (1991): a table gives the function at a nearby point, and a short series covers the rest. Rare
 * arguments that would need care go to the function for long double.
 *
 * Nothing but fma itself uses fused multiplication, so every processor computes the same bits. */
#define REAL_BITS 64
#include "integers.h"

#include "generic/exact.h"

#include "double/exponential.h"
#include "double/logarithm.h"
#include "double/special.h"
#include "double/trigonometric.h"

int signgam;

int finite(double x) { return isfinite(x); }
