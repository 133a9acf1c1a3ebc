// run: $CC -w $SRC -o t && ./t
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <errno.h>
#include <signal.h>
static void h(int s) {}
int main(void) { siginterrupt(SIGALRM, 1); signal(SIGALRM, h); struct sigaction a; sigaction(SIGALRM, 0, &a); printf("restart %d\n", !!(a.sa_flags & SA_RESTART)); }
