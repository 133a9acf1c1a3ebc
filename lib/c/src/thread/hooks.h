/* What the rest of the library knows of threads.
 *
 * It reaches their code only through a table that the first pthread_create installs. So a program that starts no thread
 * links none of that code, and pays one test where it would take a lock. */
#pragma once

struct _IO_FILE;

struct threading {
    void (*lock)(int *lock), (*unlock)(int *lock);
    void (*lock_stream)(struct _IO_FILE *), (*unlock_stream)(struct _IO_FILE *);
    int (*put_if_room)(unsigned char, struct _IO_FILE *), (*get_if_ready)(struct _IO_FILE *);
    /* Frees a small block for which the thread's cache has no room. */
    void (*free_beyond_cache)(void *block);
    long (*blocking_syscall)(long number, ...);
    int (*set_cancel_state)(int state, int *old);
    /* Has every thread make a call that changes the process's credentials, which Linux keeps for each thread. */
    long (*broadcast_syscall)(long number, long a, long b, long c);
    long (*fork)(void);
};

/* NULL while the program has only ever had one thread. */
extern const struct threading *__klc_threading;

/* The locks of the library's global state. They are taken in this order, and fork takes them all. */
enum global_lock {
    SEMAPHORES_LOCK,
    ZONE_LOCK,
    ENVIRONMENT_LOCK,
    HANDLERS_LOCK,
    RANDOM_LOCK,
    KEYS_LOCK,
    STREAMS_LOCK,
    THREADS_LOCK,
    GLOBAL_LOCK_COUNT
};

extern int __klc_locks[GLOBAL_LOCK_COUNT];

static inline int *hold(int *lock) {
    if (__builtin_expect(!__klc_threading, 1)) return NULL;
    __klc_threading->lock(lock);
    return lock;
}

static inline void let_go(int **held) {
    if (__builtin_expect(*held != NULL, 0)) __klc_threading->unlock(*held);
}

/* Holds a lock until the end of the block. */
#define HOLD(lock) __attribute__((cleanup(let_go), unused)) int *held_lock = hold(lock)
#define HOLD_GLOBAL(name) HOLD(&__klc_locks[name])

static inline int defer_cancelling(void) {
    int state = 0;
    if (__klc_threading) __klc_threading->set_cancel_state(1, &state);
    return state;
}

static inline void resume_cancelling(int *state) {
    if (__klc_threading) __klc_threading->set_cancel_state(*state, NULL);
}

/* Keeps the thread from being cancelled until the end of the block. */
#define DEFER_CANCELLING __attribute__((cleanup(resume_cancelling), unused)) int cancel_state = defer_cancelling()
