/* The types of <pthread.h>, which other headers define too. */
#ifndef _BITS_PTHREAD_TYPES_H
#define _BITS_PTHREAD_TYPES_H
typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;
typedef struct {
    int __flags;
} pthread_mutexattr_t, pthread_condattr_t, pthread_barrierattr_t;
typedef struct {
    long __flags;
} pthread_rwlockattr_t;
typedef struct {
    unsigned long __stack_size, __guard_size;
    void *__stack;
    struct __klc_thread_extras *__extras;
    int __is_detached, __is_scheduled, __policy, __priority, __unused[2];
} pthread_attr_t;
typedef struct {
    int __state, __lock, __unused[2], __static_kind;
    void **__link, *__next;
} pthread_mutex_t;
typedef struct {
    int __sequence;
    long __counts, __unused[4];
} pthread_cond_t;
typedef struct {
    int __holders, __state;
    long __unused[5];
    int __static_kind;
} pthread_rwlock_t;
typedef struct {
    int __round, __leaving, __is_shared;
    unsigned __count;
    unsigned long __arrivals, __unused;
} pthread_barrier_t;
#endif
