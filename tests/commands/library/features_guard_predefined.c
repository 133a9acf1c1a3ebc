// run: $CC -w $SRC -o t && ./t
/* gnulib assumes that <errno.h> has read <features.h>, and otherwise defines its guard itself. */
#include <errno.h>
#ifndef _FEATURES_H
#define _FEATURES_H 1
#endif
#include <stdio.h>
#include <stdlib.h>
int main(void) { free(malloc(1)); puts("ok"); }
