/* Read-write locks. Everyone sleeps on `__holders`, and whoever leaves the lock free wakes them all. */
#include "thread.h"

/* `__holders` counts the readers. */
enum { HAS_SLEEPERS = INT_MIN, HAS_WAITING_WRITER = 1 << 30, HAS_WRITER = 1 << 29, READER_MASK = HAS_WRITER - 1 };

/* `__state` has the attributes, and above them the writer's name. Zero means that a static initialiser made the lock,
 * and its kind is still to be fetched from where those put it. */
enum { KIND_MASK = 3, IS_SHARED = 4, IS_SETTLED = 8, ONE_NAME = 16 };

static int state_of(pthread_rwlock_t *lock) {
    if (!LOAD(&lock->__state)) REPLACE(&lock->__state, 0, (lock->__static_kind & KIND_MASK) | IS_SETTLED);
    return LOAD(&lock->__state);
}

static enum sharing sharing_of(int state) { return state & IS_SHARED ? SHARED : PRIVATE; }
static int own_name(int state) { return state & IS_SHARED ? own_id() : self.number + 1; }

enum purpose { READING, WRITING };

/* The bits of `__holders` that make a thread wait. */
static int obstacles(enum purpose purpose, int state) {
    if (purpose == WRITING) return HAS_WRITER | READER_MASK;
    /* By default a waiting writer holds nobody up, so that a thread may take the lock for reading twice. */
    bool prefers_writers = (state & KIND_MASK) == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP;
    return prefers_writers ? HAS_WRITER | HAS_WAITING_WRITER : HAS_WRITER;
}

/* Without a deadline it does not wait. */
NOINLINE static int take(pthread_rwlock_t *lock, enum purpose purpose, const struct deadline *deadline) {
    for (int state = state_of(lock);;) {
        int holders = LOAD(&lock->__holders);
        if (!(holders & obstacles(purpose, state))) {
            if ((holders & READER_MASK) == READER_MASK) return EAGAIN;
            if (!REPLACE(&lock->__holders, holders, holders + (purpose == READING ? 1 : HAS_WRITER))) continue;
            if (purpose == WRITING) STORE(&lock->__state, state % ONE_NAME + own_name(state) * ONE_NAME);
            return 0;
        }
        if (!deadline) return EBUSY;
        if (state / ONE_NAME == own_name(state)) return EDEADLK;
        int marked = holders | HAS_SLEEPERS | (purpose == WRITING ? HAS_WAITING_WRITER : 0);
        if (!REPLACE(&lock->__holders, holders, marked)) continue;
        int error = __klc_wait(&lock->__holders, marked, sharing_of(state), *deadline);
        if (!error || error == EINTR) continue;
        if (purpose == WRITING) {
            /* Readers must not go on waiting for this writer. Any other will put the mark back. */
            __atomic_fetch_and(&lock->__holders, ~HAS_WAITING_WRITER, __ATOMIC_SEQ_CST);
            wake(&lock->__holders, EVERYONE, sharing_of(state));
        }
        return error;
    }
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    int state = LOAD(&lock->__state), holders, left;
    if (state >= ONE_NAME) STORE(&lock->__state, state % ONE_NAME);
    do {
        holders = LOAD(&lock->__holders);
        if (!(holders & (HAS_WRITER | READER_MASK))) return EPERM;
        /* The last reader leaves a waiting writer's mark, so that no new reader overtakes it. */
        left = holders & HAS_WRITER ? 0 : (holders & READER_MASK) > 1 ? holders - 1 : holders & HAS_WAITING_WRITER;
    } while (!REPLACE(&lock->__holders, holders, left));
    if (holders & HAS_SLEEPERS && !(left & HAS_SLEEPERS)) wake(&lock->__holders, EVERYONE, sharing_of(state));
    return 0;
}

int pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *time) {
    return take(lock, READING, &(struct deadline){clock, time});
}
int pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *time) {
    return take(lock, WRITING, &(struct deadline){clock, time});
}
int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *time) {
    return pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, time);
}
int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *time) {
    return pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, time);
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
    int holders = LOAD(&lock->__holders);
    if (LIKELY((unsigned)holders < READER_MASK && REPLACE(&lock->__holders, holders, holders + 1))) return 0;
    return pthread_rwlock_timedrdlock(lock, NULL);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return pthread_rwlock_timedwrlock(lock, NULL); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return take(lock, READING, NULL); }
int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) { return take(lock, WRITING, NULL); }

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes) {
    lock->__holders = 0;
    lock->__state = (attributes ? (int)attributes->__flags : 0) | IS_SETTLED;
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) {
    return LOAD(&lock->__holders) & (HAS_WRITER | READER_MASK) ? EBUSY : 0;
}

int pthread_rwlockattr_init(pthread_rwlockattr_t *attributes) { return attributes->__flags = 0, 0; }
int pthread_rwlockattr_destroy(pthread_rwlockattr_t *attributes) { return (void)attributes, 0; }

int pthread_rwlockattr_setpshared(pthread_rwlockattr_t *to, int value) {
    if ((unsigned)value > 1) return EINVAL;
    to->__flags = (to->__flags & KIND_MASK) | value * IS_SHARED;
    return 0;
}

int pthread_rwlockattr_setkind_np(pthread_rwlockattr_t *to, int kind) {
    if ((unsigned)kind > PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP) return EINVAL;
    to->__flags = (to->__flags & IS_SHARED) | kind;
    return 0;
}

int pthread_rwlockattr_getpshared(const pthread_rwlockattr_t *from, int *value) {
    return *value = !!(from->__flags & IS_SHARED), 0;
}
int pthread_rwlockattr_getkind_np(const pthread_rwlockattr_t *from, int *kind) {
    return *kind = from->__flags & KIND_MASK, 0;
}
