// run: $CC -w $SRC -o t && ./t
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
int main(void) {
    int result = futimens(AT_FDCWD, NULL);
    printf("%d %s\n", result, strerror(errno));
}
