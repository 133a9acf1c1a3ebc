/* POSIX's locks and keys for a program of one thread. A wait that could never end is reported as EDEADLK. */
#include "../internal.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

pthread_t pthread_self(void) { return 1; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

int pthread_join(pthread_t thread, void **result) { return (void)result, thread == pthread_self() ? EDEADLK : ESRCH; }
int pthread_detach(pthread_t thread) { return thread == pthread_self() ? 0 : ESRCH; }
int pthread_kill(pthread_t thread, int signal) { return thread != pthread_self() ? ESRCH : raise(signal) ? errno : 0; }
void pthread_exit(void *result) { (void)result, exit(0); }

int pthread_attr_init(pthread_attr_t *attributes) { return pthread_attr_setstacksize(attributes, 8 << 20); }
int pthread_attr_destroy(pthread_attr_t *attributes) { return (void)attributes, 0; }
int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) { return attributes->__stack_size = size, 0; }
int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
    return *size = attributes->__stack_size, 0;
}
int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
    return (void)attributes, (unsigned)state > 1 ? EINVAL : 0;
}

int pthread_once(pthread_once_t *has_run, void (*function)(void)) {
    if (*has_run) return 0;
    *has_run = true;
    function();
    return 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) {
    return pthread_mutexattr_settype(attributes, PTHREAD_MUTEX_DEFAULT);
}
int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) { return (void)attributes, 0; }

int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type) {
    if ((unsigned)type > PTHREAD_MUTEX_ERRORCHECK) return EINVAL;
    attributes->__type = type;
    return 0;
}

/* These locks do not keep another process out. A semaphore does. */
int pthread_mutexattr_setpshared(pthread_mutexattr_t *attributes, int sharing) {
    return (void)attributes, sharing == PTHREAD_PROCESS_PRIVATE ? 0 : ENOTSUP;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    *mutex = (pthread_mutex_t){.__type = attributes ? attributes->__type : PTHREAD_MUTEX_DEFAULT};
    return 0;
}

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
    if (mutex->__depth && mutex->__type != PTHREAD_MUTEX_RECURSIVE) return EBUSY;
    mutex->__depth++;
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    if (!mutex->__depth) return EPERM;
    mutex->__depth--;
    return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) { return pthread_mutex_trylock(mutex) ? EDEADLK : 0; }
int pthread_mutex_destroy(pthread_mutex_t *mutex) { return mutex->__depth ? EBUSY : 0; }

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes) {
    (void)attributes;
    *lock = (pthread_rwlock_t){0};
    return 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
    if (lock->__writer) return EDEADLK;
    lock->__readers++;
    return 0;
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
    if (lock->__writer || lock->__readers) return EDEADLK;
    lock->__writer = true;
    return 0;
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return pthread_rwlock_rdlock(lock) ? EBUSY : 0; }
int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) { return pthread_rwlock_wrlock(lock) ? EBUSY : 0; }

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    int *holders = lock->__writer ? &lock->__writer : &lock->__readers;
    if (!*holders) return EPERM;
    --*holders;
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return lock->__writer || lock->__readers ? EBUSY : 0; }

int pthread_condattr_init(pthread_condattr_t *attributes) {
    return pthread_condattr_setclock(attributes, CLOCK_REALTIME);
}
int pthread_condattr_destroy(pthread_condattr_t *attributes) { return (void)attributes, 0; }
int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock) {
    return attributes->__clock = clock, 0;
}

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    condition->__clock = attributes ? attributes->__clock : CLOCK_REALTIME;
    return 0;
}

/* With nobody to signal the condition, a wait ends at its deadline, or spuriously when a handler has run. */
int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return (void)condition, (void)mutex, pause(), 0;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    (void)mutex;
    int error = clock_nanosleep(condition->__clock, TIMER_ABSTIME, deadline, NULL);
    return !error ? ETIMEDOUT : error == EINTR ? 0 : error;
}

int pthread_cond_destroy(pthread_cond_t *condition) { return (void)condition, 0; }
int pthread_cond_signal(pthread_cond_t *condition) { return (void)condition, 0; }
int pthread_cond_broadcast(pthread_cond_t *condition) { return (void)condition, 0; }

static struct {
    bool is_taken;
    const void *value;
} keys[128];

/* A destructor runs when a thread exits, which the main thread never does on its own. */
int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    (void)destructor;
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].is_taken) continue;
        keys[i].is_taken = true;
        keys[i].value = NULL;
        *key = i;
        return 0;
    }
    return EAGAIN;
}

static bool is_key(pthread_key_t key) { return key < COUNT_OF(keys) && keys[key].is_taken; }

int pthread_key_delete(pthread_key_t key) {
    if (!is_key(key)) return EINVAL;
    keys[key].is_taken = false;
    return 0;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
    if (!is_key(key)) return EINVAL;
    keys[key].value = value;
    return 0;
}

void *pthread_getspecific(pthread_key_t key) { return is_key(key) ? (void *)keys[key].value : NULL; }
