// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <errno.h>
#include <signal.h>
static void wake(int s) {}
int main(void) {
    int p[2], x;
    pipe(p);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, 0); /* no SA_RESTART */
    FILE *f = fdopen(p[0], "r");
    if (!fork()) { usleep(400000); write(p[1], "5\n", 2); _exit(0); }
    ualarm(20000, 20000);
    int n = fscanf(f, "%d", &x);
    printf("result %d, EINTR %d, ferror %d\n", n, errno == EINTR, ferror(f));
}
