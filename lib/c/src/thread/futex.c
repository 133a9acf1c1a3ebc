#include "thread.h"

const struct threading *__klc_threading;
int __klc_locks[GLOBAL_LOCK_COUNT];
_Thread_local struct thread __klc_self;

typedef long syscall_maker(const long call[7]);

static long make_syscall(const long call[7]) {
    return __builtin_klc_syscall(call[0], call[1], call[2], call[3], call[4], call[5], call[6]);
}

INLINE int wait_with(syscall_maker *make, int *word, int value, enum sharing sharing, struct deadline deadline) {
    if (deadline.clock != CLOCK_REALTIME && deadline.clock != CLOCK_MONOTONIC) return EINVAL;
    /* The kernel calls a time before 1970 invalid, but it has merely passed. */
    if (deadline.time && deadline.time->tv_sec < 0 && (unsigned long)deadline.time->tv_nsec < 1000000000)
        return ETIMEDOUT;
    int operation = FUTEX_WAIT_BITSET | sharing | (deadline.clock == CLOCK_REALTIME ? FUTEX_CLOCK_REALTIME : 0);
    long result = make((long[]){SYS_futex, (long)word, operation, value, (long)deadline.time, 0, -1});
    return result == -EAGAIN ? 0 : (int)-result;
}

int __klc_wait(int *word, int value, enum sharing sharing, struct deadline deadline) {
    return wait_with(make_syscall, word, value, sharing, deadline);
}

int __klc_wait_cancellably(int *word, int value, enum sharing sharing, struct deadline deadline) {
    int error = wait_with(__klc_syscall_unless_cancelled, word, value, sharing, deadline);
    return error == EINTR && must_cancel() ? ECANCELED : error;
}

NOINLINE int __klc_lock_slowly(int *lock, enum sharing sharing, struct deadline deadline) {
    /* Whoever has slept cannot know that nobody else sleeps, so takes the lock as contended. */
    while (EXCHANGE(lock, CONTENDED) != UNLOCKED) {
        int error = __klc_wait(lock, CONTENDED, sharing, deadline);
        if (error && error != EINTR) return error;
    }
    return 0;
}

void __klc_lock(int *lock) { lock_word(lock); }
void __klc_unlock(int *lock) { unlock_word(lock); }
