// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <sys/types.h>
#include <sys/sysmacros.h>
int main(void) { dev_t d[] = {0x801, 0x902, 0xa03}, *p = d; unsigned m = minor(*p++); printf("%u, advanced %d\n", m, (int)(p - d)); }
