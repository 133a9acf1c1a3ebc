/* Mathematics for long double, in long_double/. The methods are those for double, with tables of their own.
 *
 * The x87 unit is slow, and its own transcendental instructions differ between makers. So an argument is cut into a
 * pair of doubles, the work is done to some 70 bits in SSE registers, and the x87 only adds the two parts of the
 * result.
 */
#define REAL_BITS 80
#include "integers.h"

#include "generic/exact.h"

#include "long_double/exponential.h"
#include "long_double/logarithm.h"
#include "long_double/special.h"
#include "long_double/trigonometric.h"
