// run: $CC -O0 -w $SRC -o a && ./a && $CC -O2 -w $SRC -o a && ./a
// The child of vfork shares its parent's memory, and may call what it likes before it ends.
#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(const char *path) {
    volatile int failure = 0;
    pid_t child = vfork();
    if (child == 0) {
        execlp(path, path, NULL);
        failure = errno;
        _exit(3);
    }
    int status;
    waitpid(child, &status, 0);
    return failure * 100 + WEXITSTATUS(status);
}

int main(void) {
    printf("%d\n", spawn("./no-such-program"));
    printf("%d\n", spawn("false"));
}
