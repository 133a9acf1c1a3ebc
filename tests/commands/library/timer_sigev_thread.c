// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <signal.h>
#include <time.h>
static volatile int fired;
static void f(union sigval v) { fired = 1; }
int main(void) { timer_t t; struct sigevent e = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = f}; printf("%d\n", timer_create(CLOCK_MONOTONIC, &e, &t)); }
