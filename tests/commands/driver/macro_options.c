// run: $CC -DA=1 -DB -UB -D 'C(x)=x+x' $SRC -o t && ./t
#include <stdio.h>
#ifdef B
#error B is defined
#endif
int main(void) { printf("%d %d\n", A, C(2)); }
