/* The floating-point environment (C17 7.6). float and double use SSE's, and long double the x87's; both are kept alike.
 */
#include "../internal.h"
#include <fenv.h>
#include <float.h>

/* Machine code. */
unsigned __klc_get_mxcsr(void), __klc_get_x87_control(void), __klc_get_x87_status(void);
void __klc_set_mxcsr(unsigned), __klc_set_x87_control(unsigned), __klc_clear_x87_status(void);

/* The constants of <fenv.h> are the x87's. MXCSR has its flags in the same place, and the rest further up. */
enum { ROUNDING = FE_TOWARDZERO, MXCSR_ROUNDING_SHIFT = 3, MXCSR_MASK_SHIFT = 7 };

int fetestexcept(int exceptions) { return (__klc_get_mxcsr() | __klc_get_x87_status()) & exceptions & FE_ALL_EXCEPT; }

/* The x87's flags can only be cleared all at once, so those that stay move to MXCSR. */
static void replace_flags(int exceptions, int raised) {
    unsigned flags = (fetestexcept(FE_ALL_EXCEPT) & ~exceptions) | (raised & exceptions & FE_ALL_EXCEPT);
    __klc_clear_x87_status();
    __klc_set_mxcsr((__klc_get_mxcsr() & ~FE_ALL_EXCEPT) | flags);
}

int feclearexcept(int exceptions) { return replace_flags(exceptions, 0), 0; }
int fesetexceptflag(const fexcept_t *flags, int exceptions) { return replace_flags(exceptions, *flags), 0; }
int fegetexceptflag(fexcept_t *flags, int exceptions) { return *flags = fetestexcept(exceptions), 0; }

int feraiseexcept(int exceptions) {
    /* Setting a flag does not trap, so each exception that should is caused by a division. */
    static const struct {
        int exception;
        double dividend, divisor;
    } causes[] = {{FE_INVALID, 0, 0},
                  {FE_DIVBYZERO, 1, 0},
                  {FE_OVERFLOW, DBL_MAX, DBL_MIN},
                  {FE_UNDERFLOW, DBL_MIN, DBL_MAX},
                  {FE_INEXACT, 1, 3}};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        volatile double value = causes[i].dividend;
        if (exceptions & fegetexcept() & causes[i].exception) value /= causes[i].divisor;
    }
    replace_flags(exceptions, exceptions);
    return 0;
}

int fegetround(void) { return __klc_get_mxcsr() >> MXCSR_ROUNDING_SHIFT & ROUNDING; }

int fesetround(int direction) {
    if (direction & ~ROUNDING) return 1;
    __klc_set_x87_control((__klc_get_x87_control() & ~ROUNDING) | direction);
    __klc_set_mxcsr((__klc_get_mxcsr() & ~(ROUNDING << MXCSR_ROUNDING_SHIFT)) | direction << MXCSR_ROUNDING_SHIFT);
    return 0;
}

int fegetenv(fenv_t *environment) {
    *environment = (fenv_t){__klc_get_x87_control(), .__mxcsr = __klc_get_mxcsr() | fetestexcept(FE_ALL_EXCEPT)};
    return 0;
}

int fesetenv(const fenv_t *environment) {
    static const fenv_t at_start = {0x37f, .__mxcsr = 0x1f80};
    if (environment == FE_DFL_ENV) environment = &at_start;
    __klc_clear_x87_status();
    __klc_set_x87_control(environment->__control_word);
    __klc_set_mxcsr(environment->__mxcsr);
    return 0;
}

int feholdexcept(fenv_t *environment) {
    fegetenv(environment);
    fedisableexcept(FE_ALL_EXCEPT);
    return feclearexcept(FE_ALL_EXCEPT);
}

int feupdateenv(const fenv_t *environment) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(environment);
    return feraiseexcept(raised);
}

/* GNU's: the exceptions that trap. */
int fegetexcept(void) { return ~__klc_get_x87_control() & FE_ALL_EXCEPT; }

static int set_traps(int traps) {
    int old = fegetexcept(), masked = ~traps & FE_ALL_EXCEPT;
    replace_flags(0, 0);
    __klc_set_x87_control((__klc_get_x87_control() & ~FE_ALL_EXCEPT) | masked);
    __klc_set_mxcsr((__klc_get_mxcsr() & ~(FE_ALL_EXCEPT << MXCSR_MASK_SHIFT)) | masked << MXCSR_MASK_SHIFT);
    return old;
}

int feenableexcept(int exceptions) { return set_traps(fegetexcept() | exceptions); }
int fedisableexcept(int exceptions) { return set_traps(fegetexcept() & ~exceptions); }
