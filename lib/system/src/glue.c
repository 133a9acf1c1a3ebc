/* What joins a program or a shared library to the machine's C library, in place of gcc's crtbegin.o. */
#include <sched.h>
#include <stddef.h>

#include "../../c/src/thread/hooks.h"

/* Its address stands for this module, so that the module's `atexit` handlers run when it is unloaded. */
void *__dso_handle = &__dso_handle;

void __cxa_finalize(void *module) __attribute__((weak));

/* A shared library's last destructor. */
void __klc_finish_module(void) {
    if (__cxa_finalize) __cxa_finalize(__dso_handle);
}

static void take(int *lock) {
    while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE)) sched_yield();
}

static void give_up(int *lock) { __atomic_store_n(lock, 0, __ATOMIC_RELEASE); }

/* Any code may have started a thread, so the helpers for large atomic objects always lock. */
const struct threading *__klc_threading = &(const struct threading){.lock = take, .unlock = give_up};
