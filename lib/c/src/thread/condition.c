/* Condition variables and barriers.
 *
 * A waiter reads a sequence number before it unlocks its mutex, and sleeps while that stays the same. A signal adds to
 * the number, so none that comes in between is lost. The low bits of the word hold the attributes. */
#include "thread.h"

enum { CLOCK_MASK = 1, IS_SHARED = 2 };

/* `__counts` has two halves: the threads inside a wait, and how many of them have been signalled. No more threads sleep
 * than their difference, so a signal that finds them equal need not call the kernel. */
#define ONE_WAITER (1L << 32)
static inline long waiters(long counts) { return counts / ONE_WAITER; }
static inline long signalled(long counts) { return counts % ONE_WAITER; }

static enum sharing sharing_of(int sequence) { return sequence & IS_SHARED ? SHARED : PRIVATE; }

int __klc_await_change(int *word, int seen, pthread_mutex_t *mutex, struct deadline deadline, void (*leave)(int *)) {
    int refusal = pthread_mutex_unlock(mutex), error = 0;
    if (!refusal) {
        do error = __klc_wait_cancellably(word, seen, sharing_of(seen), deadline);
        while (error == EINTR);
    }
    if (leave) leave(word);
    if (refusal || (refusal = pthread_mutex_lock(mutex))) return refusal;
    if (error == ECANCELED) pthread_testcancel();
    return error;
}

static void stop_waiting(int *sequence) {
    pthread_cond_t *condition = (pthread_cond_t *)sequence;
    long counts;
    do counts = LOAD(&condition->__counts);
    while (!REPLACE(&condition->__counts, counts, counts - ONE_WAITER - (signalled(counts) > 0)));
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *time) {
    /* In this order, a signal that counts this thread as signalled also wakes it. */
    int seen = LOAD(&condition->__sequence);
    ADD(&condition->__counts, ONE_WAITER);
    return __klc_await_change(&condition->__sequence, seen, mutex, (struct deadline){clock, time}, stop_waiting);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *time) {
    return pthread_cond_clockwait(condition, mutex, LOAD(&condition->__sequence) & CLOCK_MASK, time);
}
int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, NULL);
}

static int notify(pthread_cond_t *condition, int most) {
    long counts, unsignalled;
    do {
        counts = LOAD(&condition->__counts);
        unsignalled = waiters(counts) - signalled(counts);
        if (!unsignalled) return 0;
    } while (!REPLACE(&condition->__counts, counts, counts + MIN(unsignalled, most)));
    wake(&condition->__sequence, most, sharing_of(ADD(&condition->__sequence, SEQUENCE_STEP)));
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition) { return notify(condition, 1); }
int pthread_cond_broadcast(pthread_cond_t *condition) { return notify(condition, EVERYONE); }

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    *condition = (pthread_cond_t){.__sequence = attributes ? attributes->__flags : 0};
    return 0;
}

/* A thread that has been woken is about to count itself out. It is brief, so nobody wakes the one that waits for it. */
static void let_others_run(void) { RAW_SYSCALL(nanosleep, &(struct timespec){0, 1000}, 0); }

int pthread_cond_destroy(pthread_cond_t *condition) {
    for (long counts; (counts = LOAD(&condition->__counts)); let_others_run())
        if (waiters(counts) > signalled(counts)) return EBUSY;
    return 0;
}

static int set_flag(int *flags, int flag, int value) {
    if ((unsigned)value > 1) return EINVAL;
    *flags = value ? *flags | flag : *flags & ~flag;
    return 0;
}

int pthread_condattr_init(pthread_condattr_t *attributes) { return attributes->__flags = 0; }
int pthread_condattr_destroy(pthread_condattr_t *attributes) { return (void)attributes, 0; }
int pthread_condattr_setclock(pthread_condattr_t *to, clockid_t clock) {
    return set_flag(&to->__flags, CLOCK_MASK, clock);
}
int pthread_condattr_setpshared(pthread_condattr_t *to, int value) { return set_flag(&to->__flags, IS_SHARED, value); }
int pthread_condattr_getclock(const pthread_condattr_t *from, clockid_t *clock) {
    return *clock = from->__flags & CLOCK_MASK, 0;
}
int pthread_condattr_getpshared(const pthread_condattr_t *from, int *value) {
    return *value = !!(from->__flags & IS_SHARED), 0;
}

/* Each arrival takes a ticket, which says what round it belongs to. `__round` counts the rounds that are complete. */
int pthread_barrier_wait(pthread_barrier_t *barrier) {
    enum sharing sharing = barrier->__is_shared ? SHARED : PRIVATE;
    ADD(&barrier->__leaving, 1);
    unsigned long ticket = ADD(&barrier->__arrivals, 1);
    unsigned own_round = (unsigned)(ticket / barrier->__count);
    bool is_last = ticket % barrier->__count == barrier->__count - 1;
    if (is_last) {
        ADD(&barrier->__round, 1);
        wake(&barrier->__round, EVERYONE, sharing);
    } else {
        for (int round; (int)((round = LOAD(&barrier->__round)) - own_round) <= 0;)
            __klc_wait(&barrier->__round, round, sharing, NEVER);
    }
    ADD(&barrier->__leaving, -1);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes, unsigned count) {
    if (!count || count > INT_MAX) return EINVAL;
    *barrier = (pthread_barrier_t){.__count = count, .__is_shared = attributes && attributes->__flags};
    return 0;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier) {
    if (LOAD(&barrier->__arrivals) % barrier->__count) return EBUSY;
    while (LOAD(&barrier->__leaving)) let_others_run();
    return 0;
}

int pthread_barrierattr_init(pthread_barrierattr_t *attributes) { return attributes->__flags = 0; }
int pthread_barrierattr_destroy(pthread_barrierattr_t *attributes) { return (void)attributes, 0; }
int pthread_barrierattr_setpshared(pthread_barrierattr_t *to, int value) { return set_flag(&to->__flags, 1, value); }
int pthread_barrierattr_getpshared(const pthread_barrierattr_t *from, int *value) { return *value = from->__flags, 0; }
