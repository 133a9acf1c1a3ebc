/* A thread is a kernel task that shares everything but its stack and its thread-local variables. The library's record
 * of it is one of those variables, and a pthread_t is that record's address. */
#pragma once
#include "futex.h"
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum fate { JOINABLE, DETACHED, ENDED };

/* What the kernel reads when a thread dies, to release the robust mutexes that it holds. */
struct robust_list {
    void *first;
    long lock_offset;
    void *pending;
};

struct thread {
    /* The kernel's, which it clears when the thread is gone. The first thread has it only once it has asked. */
    int id;
    /* Counts from 0 and, unlike the id, survives fork. */
    int number;
    int fate;
    void *(*start)(void *), *argument, *result;

    /* For __klc_syscall_unless. */
    int is_cancelled;
    bool ignores_cancelling, cancels_at_once, is_in_cancellation_point;
    /* The innermost pthread_cleanup_push. */
    __pthread_unwind_buf_t *cleanup;

    struct key_value *key_values;
    unsigned key_value_count;
    /* The streams that it has locked, the latest first. */
    struct _IO_FILE *held_streams;
    struct robust_list robust_list;

    /* What was mapped for it: a guard, its stack unless the program gave one, and its variables. */
    char *mapping, *stack;
    size_t mapping_size, guard_size, stack_size;
    /* In the list of running threads, or in that of mappings to use again. */
    struct thread *next, **link;
};

extern _Thread_local struct thread __klc_self;
#define self __klc_self

static inline struct thread *thread_of(pthread_t handle) { return (struct thread *)handle; }

static inline int own_id(void) {
    if (UNLIKELY(!self.id)) self.id = RAW_SYSCALL(gettid);
    return self.id;
}

/* For the child of a fork, which the kernel knows by another id and without a robust list. */
static inline void forget_kernel_state(void) {
    self.id = 0;
    self.robust_list.first = NULL;
}

/* The kernel's id of a thread, or 0 if it is gone. */
static inline int id_of(pthread_t handle) {
    return thread_of(handle) == &self ? own_id() : LOAD(&thread_of(handle)->id);
}

static inline bool must_cancel(void) { return LOAD(&self.is_cancelled) && !self.ignores_cancelling; }

/* Gives -EINTR without making the call, or in the middle of it, if the thread must be cancelled. */
long __klc_syscall_unless_cancelled(const long number_and_arguments[7]);
long __klc_blocking_syscall(long number, ...);

/* Installs the hooks, if that has not been done. */
void __klc_become_threaded(void);
/* The threads that have not ended, under THREADS_LOCK. */
extern struct thread *__klc_threads;

void __klc_run_key_destructors(void);
/* For the library's own signals, which sigaction refuses. */
void __klc_handle_own_signal(int signal, void (*handler)(int, siginfo_t *, void *));

/* The attributes that do not fit in a pthread_attr_t. */
struct __klc_thread_extras {
    size_t processors_size;
    unsigned char processors[];
};

enum { SEQUENCE_STEP = 4 };

/* The heart of a condition variable: unlocks the mutex, sleeps while the word holds `seen`, calls `leave` if that is
 * not NULL, and locks the mutex again. */
int __klc_await_change(int *word, int seen, pthread_mutex_t *, struct deadline, void (*leave)(int *word));
