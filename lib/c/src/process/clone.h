/* Starting a task on a stack of its own. */
#pragma once
#include "../internal.h"

/* Machine code: the system call. `stack` comes from `first_frame`. */
long __klc_clone(long flags, void *stack, int *parent_id, int *child_id, void *thread_pointer);

/* Has the task that gets the stack below `top` call `begin`, which must not return. */
static inline void *first_frame(void *top, void (*begin)(void *), void *argument) {
    uintptr_t *frame = (uintptr_t *)((uintptr_t)top & -16) - 3;
    frame[0] = (uintptr_t)argument;
    frame[1] = (uintptr_t)begin;
    /* A return address of zero ends a debugger's backtrace. */
    frame[2] = 0;
    return frame;
}
