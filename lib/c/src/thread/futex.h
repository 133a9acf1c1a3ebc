/* Atomic words, and sleeping until one changes (Drepper, "Futexes Are Tricky"). */
#pragma once
#include "../internal.h"
#include <time.h>

#define LOAD(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define STORE(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define EXCHANGE(word, value) __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST)
/* Gives the old value. */
#define ADD(word, value) __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST)
/* Stores `value` if the word holds `old`, and says whether it did. */
#define REPLACE(word, old, value) __sync_bool_compare_and_swap(word, old, value)

enum { FUTEX_WAKE = 1, FUTEX_LOCK_PI = 6, FUTEX_UNLOCK_PI = 7, FUTEX_TRYLOCK_PI = 8, FUTEX_WAIT_BITSET = 9 };
enum { FUTEX_LOCK_PI2 = 13, FUTEX_CLOCK_REALTIME = 256, EVERYONE = INT_MAX };

/* Whether other processes may use a word. The values are the kernel's flag. */
enum sharing { SHARED = 0, PRIVATE = 128 };

struct deadline {
    clockid_t clock;
    /* NULL for never. */
    const struct timespec *time;
};

#define NEVER ((struct deadline){CLOCK_MONOTONIC, NULL})

/* Each of these sleeps while the word holds `value`, and gives 0, EINTR, ETIMEDOUT or EINVAL. */
int __klc_wait(int *word, int value, enum sharing, struct deadline);
/* It also gives ECANCELED, and the caller must then tidy up and call pthread_testcancel. */
int __klc_wait_cancellably(int *word, int value, enum sharing, struct deadline);

static inline void wake(int *word, int count, enum sharing sharing) {
    RAW_SYSCALL(futex, word, FUTEX_WAKE | sharing, count);
}

/* A lock of one word. */
enum { UNLOCKED, LOCKED, CONTENDED };

void __klc_lock(int *lock), __klc_unlock(int *lock);
int __klc_lock_slowly(int *lock, enum sharing, struct deadline);

INLINE void lock_word(int *lock) {
    if (UNLIKELY(!REPLACE(lock, UNLOCKED, LOCKED))) __klc_lock_slowly(lock, PRIVATE, NEVER);
}

INLINE void unlock_word(int *lock) {
    if (UNLIKELY(EXCHANGE(lock, UNLOCKED) == CONTENDED)) wake(lock, 1, PRIVATE);
}
