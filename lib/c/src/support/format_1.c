/* What objects and quads of format 1 mean by the names that elf/src/format_1.rs lists, whose types or meanings have
 * since become glibc's.
 *
 * Their regex_t, sem_t, posix_spawn_file_actions_t, pthread_mutex_t and pthread_rwlock_t are also shorter than today's,
 * but the library keeps to the bytes that those have. */
#include "../thread/thread.h"
#include <fenv.h>
#include <glob.h>
#include <libgen.h>
#include <netdb.h>
#include <spawn.h>
#include <string.h>
#include <sys/statvfs.h>

int __xpg_strerror_r(int number, char *buffer, size_t size);

char *__format_1_basename(char *path) { return __xpg_basename(path); }
int __format_1_strerror_r(int number, char *buffer, size_t size) { return __xpg_strerror_r(number, buffer, size); }

#undef h_errno
int h_errno;

struct hostent *__format_1_gethostbyname(const char *name) {
    struct hostent *host = gethostbyname(name);
    if (!host) h_errno = *__h_errno_location();
    return host;
}

/* These types were the start of today's. */

int __format_1_glob(const char *pattern, int flags, int (*on_error)(const char *, int), void *old) {
    glob_t found;
    memcpy(&found, old, offsetof(glob_t, gl_flags));
    int error = glob(pattern, flags & ~GLOB_ALTDIRFUNC, on_error, &found);
    memcpy(old, &found, offsetof(glob_t, gl_flags));
    return error;
}

int __format_1_statvfs(const char *path, void *old) {
    struct statvfs status;
    return statvfs(path, &status) < 0 ? -1 : (memcpy(old, &status, offsetof(struct statvfs, __unused)), 0);
}

int __format_1_fstatvfs(int file, void *old) {
    struct statvfs status;
    return fstatvfs(file, &status) < 0 ? -1 : (memcpy(old, &status, offsetof(struct statvfs, __unused)), 0);
}

int __format_1_posix_spawnattr_init(void *old) { return memset(old, 0, offsetof(posix_spawnattr_t, __parameters)), 0; }

struct old_environment {
    unsigned x87_control, mxcsr;
};

static int get_with(int (*get)(fenv_t *), struct old_environment *old) {
    fenv_t environment;
    int result = get(&environment);
    *old = (struct old_environment){environment.__control_word, environment.__mxcsr};
    return result;
}

static int set_with(int (*set)(const fenv_t *), const struct old_environment *old) {
    return set((const void *)old == FE_DFL_ENV ? FE_DFL_ENV : &(fenv_t){old->x87_control, .__mxcsr = old->mxcsr});
}

int __format_1_fegetenv(struct old_environment *old) { return get_with(fegetenv, old); }
int __format_1_feholdexcept(struct old_environment *old) { return get_with(feholdexcept, old); }
int __format_1_fesetenv(const struct old_environment *old) { return set_with(fesetenv, old); }
int __format_1_feupdateenv(const struct old_environment *old) { return set_with(feupdateenv, old); }

/* A thread's attributes were the size of its stack. The top bit now says that it is detached. */
#define DETACHED_BIT (1UL << 63)

int __format_1_pthread_attr_init(size_t *old) { return *old = 8 << 20, 0; }
int __format_1_pthread_attr_destroy(size_t *old) { return (void)old, 0; }
int __format_1_pthread_attr_setstacksize(size_t *old, size_t size) { return *old = (*old & DETACHED_BIT) | size, 0; }
int __format_1_pthread_attr_getstacksize(const size_t *old, size_t *size) { return *size = *old & ~DETACHED_BIT, 0; }
int __format_1_pthread_attr_setdetachstate(size_t *old, int state) {
    return (unsigned)state > 1 ? EINVAL : (*old = (*old & ~DETACHED_BIT) | state * DETACHED_BIT, 0);
}

int __format_1_pthread_create(pthread_t *thread, const size_t *old, void *(*start)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (old) pthread_attr_setstacksize(&attributes, *old & ~DETACHED_BIT);
    if (old) pthread_attr_setdetachstate(&attributes, !!(*old & DETACHED_BIT));
    return pthread_create(thread, &attributes, start, argument);
}

/* A lock that is all zeros must not have its kind fetched from beyond its end. And with one thread, a wait that could
 * never end was an error. */

static pthread_mutex_t *settled_mutex(pthread_mutex_t *mutex) {
    pthread_mutex_t plain;
    pthread_mutex_init(&plain, NULL);
    if (!LOAD(&mutex->__state)) REPLACE(&mutex->__state, 0, plain.__state);
    return mutex;
}

static pthread_rwlock_t *settled_lock(pthread_rwlock_t *lock) {
    pthread_rwlock_t plain;
    pthread_rwlock_init(&plain, NULL);
    if (!LOAD(&lock->__state)) REPLACE(&lock->__state, 0, plain.__state);
    return lock;
}

int __format_1_pthread_mutex_trylock(pthread_mutex_t *mutex) { return pthread_mutex_trylock(settled_mutex(mutex)); }
int __format_1_pthread_mutex_unlock(pthread_mutex_t *mutex) {
    return LOAD(&mutex->__lock) ? pthread_mutex_unlock(mutex) : EPERM;
}
int __format_1_pthread_mutex_lock(pthread_mutex_t *mutex) {
    if (__klc_threading) return pthread_mutex_lock(settled_mutex(mutex));
    return pthread_mutex_trylock(settled_mutex(mutex)) ? EDEADLK : 0;
}

int __format_1_pthread_rwlock_init(pthread_rwlock_t *lock) { return pthread_rwlock_init(lock, NULL); }
int __format_1_pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return pthread_rwlock_rdlock(settled_lock(lock)); }
int __format_1_pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return pthread_rwlock_tryrdlock(settled_lock(lock)); }
int __format_1_pthread_rwlock_trywrlock(pthread_rwlock_t *lock) { return pthread_rwlock_trywrlock(settled_lock(lock)); }
int __format_1_pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
    if (__klc_threading) return pthread_rwlock_wrlock(settled_lock(lock));
    return pthread_rwlock_trywrlock(settled_lock(lock)) ? EDEADLK : 0;
}

/* A condition was its clock. Now it is the sequence number of condition.c, with no count of waiters. */

static int notify(int *sequence, int count) {
    ADD(sequence, SEQUENCE_STEP);
    if (__klc_threading) wake(sequence, count, PRIVATE);
    return 0;
}

int __format_1_pthread_cond_init(int *sequence, const clockid_t *clock) {
    return *sequence = clock ? *clock : CLOCK_REALTIME, 0;
}
int __format_1_pthread_cond_destroy(int *sequence) { return (void)sequence, 0; }
int __format_1_pthread_cond_signal(int *sequence) { return notify(sequence, 1); }
int __format_1_pthread_cond_broadcast(int *sequence) { return notify(sequence, EVERYONE); }

int __format_1_pthread_cond_timedwait(int *sequence, pthread_mutex_t *mutex, const struct timespec *time) {
    int seen = LOAD(sequence);
    return __klc_await_change(sequence, seen, settled_mutex(mutex), (struct deadline){seen % SEQUENCE_STEP, time},
                              NULL);
}

int __format_1_pthread_cond_wait(int *sequence, pthread_mutex_t *mutex) {
    return __format_1_pthread_cond_timedwait(sequence, mutex, NULL);
}
