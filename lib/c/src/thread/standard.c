/* <threads.h> (C17 7.26), on top of POSIX's threads. */
#include "../internal.h"
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

static int outcome(int error) {
    switch (error) {
    case 0: return thrd_success;
    case EBUSY: return thrd_busy;
    case ENOMEM: return thrd_nomem;
    case ETIMEDOUT: return thrd_timedout;
    default: return thrd_error;
    }
}

/* The System V convention returns an int in the low half of where it returns a pointer. */
int thrd_create(thrd_t *thread, thrd_start_t start, void *argument) {
    return outcome(pthread_create(thread, NULL, (void *(*)(void *))(uintptr_t)start, argument));
}

int thrd_join(thrd_t thread, int *status) {
    void *result;
    int error = pthread_join(thread, &result);
    if (!error && status) *status = (int)(intptr_t)result;
    return outcome(error);
}

int thrd_detach(thrd_t thread) { return outcome(pthread_detach(thread)); }
int thrd_equal(thrd_t a, thrd_t b) { return a == b; }
thrd_t thrd_current(void) { return pthread_self(); }
void thrd_exit(int status) { pthread_exit((void *)(intptr_t)status); }
void thrd_yield(void) { sched_yield(); }
void call_once(once_flag *flag, void (*function)(void)) { pthread_once(&flag->__once, function); }

int thrd_sleep(const struct timespec *duration, struct timespec *left) {
    int error = clock_nanosleep(CLOCK_REALTIME, 0, duration, left);
    return !error ? 0 : error == EINTR ? -1 : -2;
}

int mtx_init(mtx_t *mutex, int type) {
    pthread_mutexattr_t attributes = {type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL};
    return outcome(pthread_mutex_init(&mutex->__mutex, &attributes));
}

int mtx_lock(mtx_t *mutex) { return outcome(pthread_mutex_lock(&mutex->__mutex)); }
int mtx_trylock(mtx_t *mutex) { return outcome(pthread_mutex_trylock(&mutex->__mutex)); }
int mtx_unlock(mtx_t *mutex) { return outcome(pthread_mutex_unlock(&mutex->__mutex)); }
void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy(&mutex->__mutex); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *time) {
    return outcome(pthread_mutex_timedlock(&mutex->__mutex, time));
}

int cnd_init(cnd_t *condition) { return outcome(pthread_cond_init(&condition->__condition, NULL)); }
int cnd_signal(cnd_t *condition) { return outcome(pthread_cond_signal(&condition->__condition)); }
int cnd_broadcast(cnd_t *condition) { return outcome(pthread_cond_broadcast(&condition->__condition)); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return cnd_timedwait(condition, mutex, NULL); }
void cnd_destroy(cnd_t *condition) { pthread_cond_destroy(&condition->__condition); }
int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *time) {
    return outcome(pthread_cond_timedwait(&condition->__condition, &mutex->__mutex, time));
}

int tss_create(tss_t *key, tss_dtor_t destructor) { return outcome(pthread_key_create(key, destructor)); }
int tss_set(tss_t key, void *value) { return outcome(pthread_setspecific(key, value)); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
