// A failed assert is written this way, so the interpreter must have it too.
#include <errno.h>
#include <stdio.h>
#include <sys/uio.h>

int main(void) {
    struct iovec parts[] = {{"one ", 4}, {NULL, 0}, {"two\n", 4}};
    long written = writev(1, parts, 3), failed = writev(99, parts, 3);
    printf("%ld %ld %d\n", written, failed, errno == EBADF);
}
