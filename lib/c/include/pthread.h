/* A program has one thread. Code that merely guards itself against others builds; starting one is an error. */
#ifndef _PTHREAD_H
#define _PTHREAD_H
#include <sched.h>
#include <time.h>
typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef struct {
    int __type;
} pthread_mutexattr_t, pthread_rwlockattr_t, pthread_condattr_t, pthread_attr_t, pthread_cond_t;
typedef struct {
    int __type, __depth;
} pthread_mutex_t;
typedef struct {
    int __readers, __writer;
} pthread_rwlock_t;
#define PTHREAD_MUTEX_NORMAL 0
#define PTHREAD_MUTEX_DEFAULT 0
#define PTHREAD_MUTEX_RECURSIVE 1
#define PTHREAD_MUTEX_ERRORCHECK 2
#define PTHREAD_MUTEX_INITIALIZER {0, 0}
#define PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP {1, 0}
#define PTHREAD_RWLOCK_INITIALIZER {0, 0}
#define PTHREAD_COND_INITIALIZER {0}
#define PTHREAD_ONCE_INIT 0
pthread_t pthread_self(void);
int pthread_equal(pthread_t, pthread_t), pthread_once(pthread_once_t *, void (*)(void));
int pthread_mutexattr_init(pthread_mutexattr_t *), pthread_mutexattr_destroy(pthread_mutexattr_t *);
int pthread_mutexattr_settype(pthread_mutexattr_t *, int);
int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *), pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *), pthread_mutex_trylock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);
int pthread_rwlock_init(pthread_rwlock_t *, const pthread_rwlockattr_t *), pthread_rwlock_destroy(pthread_rwlock_t *);
int pthread_rwlock_rdlock(pthread_rwlock_t *), pthread_rwlock_wrlock(pthread_rwlock_t *);
int pthread_rwlock_unlock(pthread_rwlock_t *);
int pthread_cond_init(pthread_cond_t *, const pthread_condattr_t *), pthread_cond_destroy(pthread_cond_t *);
int pthread_cond_signal(pthread_cond_t *), pthread_cond_broadcast(pthread_cond_t *);
int pthread_key_create(pthread_key_t *, void (*)(void *)), pthread_key_delete(pthread_key_t);
int pthread_setspecific(pthread_key_t, const void *);
void *pthread_getspecific(pthread_key_t);
int pthread_atfork(void (*)(void), void (*)(void), void (*)(void));
#define __KLC_THREADS __attribute__((__unavailable__("klc does not support threads")))
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) __KLC_THREADS;
int pthread_join(pthread_t, void **) __KLC_THREADS, pthread_detach(pthread_t) __KLC_THREADS;
int pthread_cancel(pthread_t) __KLC_THREADS, pthread_attr_init(pthread_attr_t *) __KLC_THREADS;
int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *) __KLC_THREADS;
int pthread_cond_timedwait(pthread_cond_t *, pthread_mutex_t *, const struct timespec *) __KLC_THREADS;
void pthread_exit(void *) __KLC_THREADS;
#endif
