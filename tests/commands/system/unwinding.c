// run: for o in -O0 -O2; do $CC --system $o -rdynamic -fno-optimize-sibling-calls $SRC -lgcc_s -o t && ./t; done
/* The machine's unwinder walks klc's frames, for a backtrace and to end a thread. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

static _Unwind_Reason_Code show(struct _Unwind_Context *context, void *left) {
    Dl_info place;
    dladdr((void *)_Unwind_GetIP(context), &place);
    printf("%s ", place.dli_sname);
    return --*(int *)left ? _URC_NO_REASON : _URC_END_OF_STACK;
}

__attribute__((noinline)) void inner(void) { _Unwind_Backtrace(show, &(int){3}); }
__attribute__((noinline)) void outer(int size) { inner(), snprintf((char[99]){0}, size, "%d", size); }

static void say(void *text) { puts(text); }

static void *wait_for_ever(void *unused) {
    pthread_cleanup_push(say, "cancelled");
    for (;;) pause();
    pthread_cleanup_pop(0);
}

int main(int argc, char **argv) {
    outer(argc);
    pthread_t thread;
    pthread_create(&thread, 0, wait_for_ever, 0);
    pthread_cancel(thread);
    pthread_join(thread, 0);
}
