/* Mutexes and spin locks.
 *
 * `__state` has a mutex's kind, and above it how often its owner has locked it again. Zero means that a static
 * initialiser made it, and the kind is still to be fetched from where those put it.
 *
 * For a plain mutex, `__lock` is the lock of futex.h. For any other it names the owner, in the form that the kernel
 * knows from robust and priority-inheriting futexes. Only a robust mutex uses more than those two words. */
#include "thread.h"

enum {
    RECURSIVE = PTHREAD_MUTEX_RECURSIVE,
    CHECKED = PTHREAD_MUTEX_ERRORCHECK,
    PLAIN = PTHREAD_MUTEX_ADAPTIVE_NP,
    TYPE_MASK = 3,
    IS_SHARED = 1 << 2,
    IS_ROBUST = 1 << 3,
    INHERITS_PRIORITY = 1 << 4,
    /* Of a robust mutex: its last owner died, and then it was unlocked without being made consistent. */
    IS_INCONSISTENT = 1 << 5,
    IS_UNRECOVERABLE = 1 << 6,
    ONE_RELOCK = 1 << 7,
};

enum { HAS_WAITERS = INT_MIN, OWNER_DIED = 1 << 30, OWNER_MASK = OWNER_DIED - 1 };

static int state_of(pthread_mutex_t *mutex) {
    if (!LOAD(&mutex->__state))
        REPLACE(&mutex->__state, 0, mutex->__static_kind ? mutex->__static_kind & TYPE_MASK : PLAIN);
    return LOAD(&mutex->__state);
}

/* The kernel's wake-up for a dead owner is a shared one. */
static enum sharing sharing_of(int state) { return state & (IS_SHARED | IS_ROBUST) ? SHARED : PRIVATE; }
static int own_name(int state) {
    return state & (IS_SHARED | IS_ROBUST | INHERITS_PRIORITY) ? own_id() : self.number + 1;
}
static bool is_plain(int state) { return (state & ~IS_SHARED) == PLAIN; }
static bool is_ours(pthread_mutex_t *mutex, int state) {
    return (LOAD(&mutex->__lock) & OWNER_MASK) == own_name(state);
}

/* An entry of the robust list is the address of a mutex's `__next`, plus 1 if the mutex inherits priority. */
static void *entry_for(pthread_mutex_t *mutex, int state) {
    return (char *)&mutex->__next + !!(state & INHERITS_PRIORITY);
}

static void set_link(void *entry, void **link) {
    if (entry == &self.robust_list) return;
    ((pthread_mutex_t *)(((uintptr_t)entry & ~1UL) - offsetof(pthread_mutex_t, __next)))->__link = link;
}

/* Tells the kernel of a mutex that is about to be taken or released, in case the thread dies half way. */
static void announce(pthread_mutex_t *mutex, int state) {
    struct robust_list *list = &self.robust_list;
    if (!list->first) {
        list->first = list;
        list->lock_offset = (long)offsetof(pthread_mutex_t, __lock) - (long)offsetof(pthread_mutex_t, __next);
        RAW_SYSCALL(set_robust_list, list, sizeof *list);
    }
    STORE(&list->pending, entry_for(mutex, state));
}

static int take_inheriting(pthread_mutex_t *mutex, int state, const struct deadline *deadline) {
    if (REPLACE(&mutex->__lock, 0, own_id())) return 0;
    int operation = !deadline                                              ? FUTEX_TRYLOCK_PI
                    : deadline->time && deadline->clock == CLOCK_MONOTONIC ? FUTEX_LOCK_PI2
                                                                           : FUTEX_LOCK_PI;
    long result;
    do result = RAW_SYSCALL(futex, &mutex->__lock, operation | sharing_of(state), 0, deadline ? deadline->time : NULL);
    while (deadline && (result == -EINTR || result == -EAGAIN));
    return !deadline && result < 0 ? EBUSY : (int)-result;
}

static int take_named(pthread_mutex_t *mutex, int state, const struct deadline *deadline) {
    for (int name = own_name(state);;) {
        int word = LOAD(&mutex->__lock);
        if (!(word & OWNER_MASK)) {
            if (REPLACE(&mutex->__lock, word, word | name)) return 0;
        } else if (!deadline) {
            return EBUSY;
        } else if (REPLACE(&mutex->__lock, word, word | HAS_WAITERS)) {
            int error = __klc_wait(&mutex->__lock, word | HAS_WAITERS, sharing_of(state), *deadline);
            if (error && error != EINTR) return error;
            name |= HAS_WAITERS;
        }
    }
}

static int take(pthread_mutex_t *mutex, int state, const struct deadline *deadline) {
    return state & INHERITS_PRIORITY ? take_inheriting(mutex, state, deadline) : take_named(mutex, state, deadline);
}

static void release(pthread_mutex_t *mutex, int state) {
    if (state & INHERITS_PRIORITY) {
        if (!REPLACE(&mutex->__lock, own_id(), 0))
            RAW_SYSCALL(futex, &mutex->__lock, FUTEX_UNLOCK_PI | sharing_of(state));
    } else if (EXCHANGE(&mutex->__lock, 0) & HAS_WAITERS) {
        wake(&mutex->__lock, 1, sharing_of(state));
    }
}

static int take_robust(pthread_mutex_t *mutex, int state, const struct deadline *deadline) {
    announce(mutex, state);
    int error = take(mutex, state, deadline);
    if (!error && LOAD(&mutex->__state) & IS_UNRECOVERABLE) {
        release(mutex, state);
        error = ENOTRECOVERABLE;
    } else if (!error) {
        mutex->__next = self.robust_list.first;
        mutex->__link = &self.robust_list.first;
        set_link(mutex->__next, &mutex->__next);
        STORE(&self.robust_list.first, entry_for(mutex, state));
        if (__atomic_fetch_and(&mutex->__lock, ~OWNER_DIED, __ATOMIC_SEQ_CST) & OWNER_DIED) {
            STORE(&mutex->__state, state % ONE_RELOCK | IS_INCONSISTENT);
            error = EOWNERDEAD;
        }
    }
    STORE(&self.robust_list.pending, NULL);
    return error;
}

static void release_robust(pthread_mutex_t *mutex, int state) {
    if (state & IS_INCONSISTENT) STORE(&mutex->__state, state | IS_UNRECOVERABLE);
    announce(mutex, state);
    STORE(mutex->__link, mutex->__next);
    set_link(mutex->__next, mutex->__link);
    release(mutex, state);
    STORE(&self.robust_list.pending, NULL);
}

/* Without a deadline it does not wait. */
NOINLINE static int lock(pthread_mutex_t *mutex, const struct deadline *deadline) {
    int state = state_of(mutex);
    if (is_plain(state)) {
        if (REPLACE(&mutex->__lock, UNLOCKED, LOCKED)) return 0;
        return deadline ? __klc_lock_slowly(&mutex->__lock, sharing_of(state), *deadline) : EBUSY;
    }
    if ((state & TYPE_MASK) != PLAIN && is_ours(mutex, state)) {
        if ((state & TYPE_MASK) == CHECKED) return deadline ? EDEADLK : EBUSY;
        if (state > INT_MAX - ONE_RELOCK) return EAGAIN;
        STORE(&mutex->__state, state + ONE_RELOCK);
        return 0;
    }
    return state & IS_ROBUST ? take_robust(mutex, state, deadline) : take(mutex, state, deadline);
}

NOINLINE static int unlock(pthread_mutex_t *mutex) {
    int state = LOAD(&mutex->__state);
    if (is_plain(state)) {
        if (EXCHANGE(&mutex->__lock, UNLOCKED) == CONTENDED) wake(&mutex->__lock, 1, sharing_of(state));
    } else if (!is_ours(mutex, state)) {
        return EPERM;
    } else if (state >= ONE_RELOCK) {
        STORE(&mutex->__state, state - ONE_RELOCK);
    } else if (state & IS_ROBUST) {
        release_robust(mutex, state);
    } else {
        release(mutex, state);
    }
    return 0;
}

/* The usual case for a private mutex, which needs no atomic instruction while there is one thread. */
INLINE bool claim(pthread_mutex_t *mutex, int mark) {
    if (__klc_threading) return REPLACE(&mutex->__lock, UNLOCKED, mark);
    return mutex->__lock == UNLOCKED && (mutex->__lock = mark);
}

INLINE bool give_up(pthread_mutex_t *mutex, int mark) {
    if (__klc_threading) return REPLACE(&mutex->__lock, mark, UNLOCKED);
    return mutex->__lock == mark && (mutex->__lock = UNLOCKED, true);
}

static inline bool is_private_and_named(int state) { return state == RECURSIVE || state == CHECKED; }

NOINLINE static int lock_with_care(pthread_mutex_t *mutex) {
    static const struct deadline never = {CLOCK_MONOTONIC, NULL};
    return is_private_and_named(LOAD(&mutex->__state)) && claim(mutex, own_name(0)) ? 0 : lock(mutex, &never);
}

NOINLINE static int unlock_with_care(pthread_mutex_t *mutex) {
    return is_private_and_named(LOAD(&mutex->__state)) && give_up(mutex, own_name(0)) ? 0 : unlock(mutex);
}

/* These two are small enough to inline. */
int pthread_mutex_lock(pthread_mutex_t *mutex) {
    return LIKELY(LOAD(&mutex->__state) == PLAIN && claim(mutex, LOCKED)) ? 0 : lock_with_care(mutex);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    if (UNLIKELY(LOAD(&mutex->__state) != PLAIN)) return unlock_with_care(mutex);
    if (__klc_threading)
        __klc_unlock(&mutex->__lock);
    else
        mutex->__lock = UNLOCKED;
    return 0;
}

int pthread_mutex_trylock(pthread_mutex_t *mutex) { return lock(mutex, NULL); }
int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time) {
    return lock(mutex, &(struct deadline){clock, time});
}
int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *time) {
    return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, time);
}

int pthread_mutex_consistent(pthread_mutex_t *mutex) {
    int state = LOAD(&mutex->__state);
    if (!(state & IS_INCONSISTENT) || !is_ours(mutex, state)) return EINVAL;
    STORE(&mutex->__state, state & ~IS_INCONSISTENT);
    return 0;
}

/* An attribute object has the same bits as a state, and the priority ceiling above them. */
int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    int flags = attributes ? attributes->__flags % IS_INCONSISTENT : 0;
    mutex->__state = flags & TYPE_MASK ? flags : flags | PLAIN;
    mutex->__lock = UNLOCKED;
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) {
    return LOAD(&mutex->__lock) & OWNER_MASK && !(mutex->__state & IS_ROBUST) ? EBUSY : 0;
}

static int set_flag(pthread_mutexattr_t *attributes, int flag, int value) {
    if ((unsigned)value > 1) return EINVAL;
    attributes->__flags = value ? attributes->__flags | flag : attributes->__flags & ~flag;
    return 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) { return attributes->__flags = 0; }
int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) { return (void)attributes, 0; }
int pthread_mutexattr_setpshared(pthread_mutexattr_t *to, int value) { return set_flag(to, IS_SHARED, value); }
int pthread_mutexattr_setrobust(pthread_mutexattr_t *to, int value) { return set_flag(to, IS_ROBUST, value); }
int pthread_mutexattr_setprotocol(pthread_mutexattr_t *to, int protocol) {
    return protocol == PTHREAD_PRIO_PROTECT ? ENOTSUP : set_flag(to, INHERITS_PRIORITY, protocol);
}

int pthread_mutexattr_settype(pthread_mutexattr_t *to, int type) {
    if ((unsigned)type > TYPE_MASK) return EINVAL;
    to->__flags = (to->__flags & ~TYPE_MASK) | type;
    return 0;
}

int pthread_mutexattr_setprioceiling(pthread_mutexattr_t *to, int ceiling) {
    if (ceiling < sched_get_priority_min(SCHED_FIFO) || ceiling > sched_get_priority_max(SCHED_FIFO)) return EINVAL;
    to->__flags = to->__flags % ONE_RELOCK + ceiling * ONE_RELOCK;
    return 0;
}

int pthread_mutexattr_gettype(const pthread_mutexattr_t *from, int *type) {
    return *type = from->__flags & TYPE_MASK, 0;
}
int pthread_mutexattr_getpshared(const pthread_mutexattr_t *from, int *value) {
    return *value = !!(from->__flags & IS_SHARED), 0;
}
int pthread_mutexattr_getrobust(const pthread_mutexattr_t *from, int *value) {
    return *value = !!(from->__flags & IS_ROBUST), 0;
}
int pthread_mutexattr_getprotocol(const pthread_mutexattr_t *from, int *protocol) {
    return *protocol = !!(from->__flags & INHERITS_PRIORITY), 0;
}
int pthread_mutexattr_getprioceiling(const pthread_mutexattr_t *from, int *ceiling) {
    return *ceiling = MAX(from->__flags / ONE_RELOCK, 1), 0;
}

/* Only a mutex with PTHREAD_PRIO_PROTECT has a ceiling, and that protocol is refused. */
int pthread_mutex_getprioceiling(const pthread_mutex_t *mutex, int *ceiling) {
    return (void)mutex, (void)ceiling, EINVAL;
}
int pthread_mutex_setprioceiling(pthread_mutex_t *mutex, int ceiling, int *old) {
    return (void)ceiling, pthread_mutex_getprioceiling(mutex, old);
}

int pthread_spin_init(pthread_spinlock_t *lock, int is_shared) { return (void)is_shared, pthread_spin_unlock(lock); }
int pthread_spin_destroy(pthread_spinlock_t *lock) { return (void)lock, 0; }
int pthread_spin_trylock(pthread_spinlock_t *lock) { return EXCHANGE(lock, LOCKED) == UNLOCKED ? 0 : EBUSY; }
int pthread_spin_unlock(pthread_spinlock_t *lock) { return STORE(lock, UNLOCKED), 0; }

int pthread_spin_lock(pthread_spinlock_t *lock) {
    while (pthread_spin_trylock(lock)) {
        /* A holder that has lost its processor would otherwise cost every waiter a whole time slice. */
        for (unsigned spins = 1; LOAD(lock) != UNLOCKED; spins++)
            if (spins % 1024 == 0) RAW_SYSCALL(sched_yield);
    }
    return 0;
}
