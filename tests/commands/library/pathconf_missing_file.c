// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <unistd.h>
int main(void) { printf("%ld %ld\n", pathconf("no/such/file", _PC_NAME_MAX), fpathconf(99, _PC_NAME_MAX)); }
