// run: for o in "" -O0 -no-pie "-O0 -no-pie" "-fPIC -s"; do $CC --system --verify $o $SRC -o t && ./t; done; readelf -d t | grep -o 'lib.\.so.*]'
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int absent[] __attribute__((weak));
static _Thread_local int own = 5;
static void *work(void *result) { *(int *)result = ++own; pthread_exit(0); }
static void goodbye(void) { puts("bye"); }

int main(int argc, char **argv) {
    atexit(goodbye);
    pthread_t thread;
    int result = 0;
    pthread_create(&thread, 0, work, &result);
    pthread_join(thread, 0);
    errno = 0;
    double root = sqrt(-argc);
    int error = errno;
    _Atomic __int128 wide = (__int128)argc << 100;
    wide += 7;
    fprintf(stdout, "%d %d %d %d %.3f %d %d %c %d\n", result, own, !!isnan(root), error == EDOM, cos(argc), (int)(wide % 1000),
            absent ? absent[1] : -1, toupper('a' + argc), gnu_get_libc_version()[0] == '2');
}
