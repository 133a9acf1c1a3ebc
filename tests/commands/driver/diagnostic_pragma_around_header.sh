#!/bin/sh
# A header that is included twice is under the pragmas of each place, as CPython's templates are.
set -e
echo 'int NAME(void) { return CALLEE(); }' > template.h
cat > a.c <<'END'
int current(void), __attribute__((deprecated)) old(void);
#define NAME first
#define CALLEE current
#include "template.h"
#undef NAME
#undef CALLEE
#define NAME second
#define CALLEE old
#ifdef QUIET
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
#include "template.h"
END
$CC -Werror -DQUIET -c a.c
$CC -c a.c 2>&1 | grep deprecated
