/* KL in a shared library, where it is the guest of a program that knows nothing of its collector.
 *
 * Any thread may call it, but only one is inside at a time. So the collector has only one stack to scan. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

static pthread_mutex_t door = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
/* C may call KL that calls C that calls KL. */
static long depth;
static uintptr_t outermost_frame;

/* Starts each KL function that C can call. Its own frame lies below `frame`. */
__attribute__((noinline)) void __klc_enter_guest(uintptr_t frame) {
    pthread_mutex_lock(&door);
    if (depth++ == 0) outermost_frame = frame;
}

__attribute__((noinline)) void __klc_leave_guest(void) {
    depth--;
    pthread_mutex_unlock(&door);
}

struct stack {
    uintptr_t start, size;
};

static struct stack own_stack(void) {
    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
    }
    return (struct stack){(uintptr_t)start, size};
}

/* Where the collector's scan of the stack ends. The caller's frames count, since C may keep there what KL gave it. */
uintptr_t __klc_guest_stack_end(void) {
    /* The first thread's is remembered, because the C library reads /proc to find it. */
    static struct stack first;
    if (outermost_frame - first.start < first.size) return first.start + first.size;
    struct stack stack = own_stack();
    if (gettid() == getpid()) first = stack;
    /* A coroutine runs on a stack whose end only its scheduler knows. */
    return outermost_frame - stack.start < stack.size ? stack.start + stack.size : outermost_frame;
}

/* The linker's names for the ends of this module's thread-local variables, in whichever thread is running. */
extern _Thread_local char __klc_main_thread_block[], __klc_main_thread_pointers_end[];

void *__klc_thread_statics_start(void) { return __klc_main_thread_block; }
void *__klc_thread_statics_end(void) { return __klc_main_thread_pointers_end; }
