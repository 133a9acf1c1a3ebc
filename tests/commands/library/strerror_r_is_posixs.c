// run: $CC -Werror $SRC -o t && ./t
// Without __GLIBC__, gnulib and lighttpd take strerror_r for POSIX's, whatever the feature macros.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    char text[64];
    int result = strerror_r(ENOENT, text, sizeof text);
    printf("%d %s\n", result, text);
    printf("%d\n", strerror_r(ENOENT, text, 4) == ERANGE);
}
