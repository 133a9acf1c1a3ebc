// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
int main(void) { char text[32]; void *p = text; sprintf(text, "%p", (void *)0); int n = sscanf(text, "%p", &p); printf("%d %d\n", n, p == 0); }
