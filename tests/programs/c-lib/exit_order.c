/* Handlers run last first, then destructors, and then streams are flushed. */
#include <stdio.h>
#include <stdlib.h>

static int calls;
static void count(void) { calls++; }
static void report(void) { printf("%d calls\n", calls); }
static void late(void) { puts("registered during exit"); }
static void early(void) { atexit(late); }
__attribute__((destructor)) static void last(void) { printf("destructor"); }

int main(void) {
    atexit(report);
    for (int i = 0; i < 100; i++) atexit(count);
    atexit(early);
    return 3;
}
