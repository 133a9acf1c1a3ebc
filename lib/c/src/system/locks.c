/* POSIX's locks and keys for a program of one thread. A wait that could never end is reported as EDEADLK. */
#include "../internal.h"
#include <pthread.h>

pthread_t pthread_self(void) { return 1; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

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

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    int *holders = lock->__writer ? &lock->__writer : &lock->__readers;
    if (!*holders) return EPERM;
    --*holders;
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return lock->__writer || lock->__readers ? EBUSY : 0; }

/* Nothing can wait on a condition, so there is never anything to wake. */
int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    return (void)condition, (void)attributes, 0;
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
