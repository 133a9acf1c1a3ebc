// run: $CC $SRC -o t && ./t
// POSIXLY_CORRECT is read by the first call, and again only after optind = 0. gnulib's tests depend on that.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void scan(int start) {
    optind = start;
    printf("%d\n", getopt(3, (char *[]){"p", "operand", "-v", NULL}, "v"));
}
int main(void) {
    setenv("POSIXLY_CORRECT", "1", 1), scan(1);
    unsetenv("POSIXLY_CORRECT"), scan(1), scan(0);
}
