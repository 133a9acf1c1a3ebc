// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <stdlib.h>
static void late(void) { puts("late handler"); }
__attribute__((destructor)) static void d(void) { printf("atexit gives %d\n", atexit(late)); }
int main(void) {}
