/* POSIX's semaphores, which work between processes that share their memory. A waiter sleeps on a futex. */
#include "../internal.h"
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, FUTEX_CLOCK_REALTIME = 256 };

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
    (void)is_shared;
    if (value > SEM_VALUE_MAX) return fail(EINVAL);
    *semaphore = (sem_t){.__value = (int)value};
    return 0;
}

int sem_destroy(sem_t *semaphore) { return (void)semaphore, 0; }
int sem_getvalue(sem_t *semaphore, int *value) {
    return *value = __atomic_load_n(&semaphore->__value, __ATOMIC_SEQ_CST), 0;
}

/* Adds `change` to the value, unless that is at `limit`. */
static bool adjust(sem_t *semaphore, int change, int limit) {
    int value;
    for (sem_getvalue(semaphore, &value); value != limit;)
        if (__atomic_compare_exchange_n(&semaphore->__value, &value, value + change, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST))
            return true;
    return false;
}

int sem_post(sem_t *semaphore) {
    if (!adjust(semaphore, 1, SEM_VALUE_MAX)) return fail(EOVERFLOW);
    if (__atomic_load_n(&semaphore->__waiters, __ATOMIC_SEQ_CST))
        RAW_SYSCALL(futex, &semaphore->__value, FUTEX_WAKE, 1);
    return 0;
}

int sem_trywait(sem_t *semaphore) { return adjust(semaphore, -1, 0) ? 0 : fail(EAGAIN); }

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    while (!adjust(semaphore, -1, 0)) {
        __atomic_fetch_add(&semaphore->__waiters, 1, __ATOMIC_SEQ_CST);
        long result =
            RAW_SYSCALL(futex, &semaphore->__value, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 0, deadline, 0, -1);
        __atomic_fetch_sub(&semaphore->__waiters, 1, __ATOMIC_SEQ_CST);
        if (result < 0 && result != -EAGAIN) return fail(-result);
    }
    return 0;
}

int sem_wait(sem_t *semaphore) { return sem_timedwait(semaphore, NULL); }

/* A named semaphore is a small file. Its layout is ours alone, so its name is too. */
enum { PATH_SIZE = NAME_MAX + 32 };

static char *path_of(char *path, const char *name) {
    snprintf(path, PATH_SIZE, "/dev/shm/klc-sem.%s", name + strspn(name, "/"));
    return path;
}

/* The file gets its name only once it is whole, so that nobody opens it half made. */
static int create(const char *path, mode_t mode, unsigned value) {
    char draft[PATH_SIZE];
    snprintf(draft, sizeof draft, "/dev/shm/klc-draft.%x%x", arc4random(), arc4random());
    sem_t semaphore;
    int file = sem_init(&semaphore, true, value) < 0 ? -1 : open(draft, O_WRONLY | O_CREAT | O_EXCL, mode);
    if (file < 0) return -1;
    int result = write(file, &semaphore, sizeof semaphore) < 0 ? -1 : link(draft, path);
    close(file);
    unlink(draft);
    return result;
}

sem_t *sem_open(const char *name, int flags, ...) {
    char path[PATH_SIZE];
    path_of(path, name);
    if (flags & O_CREAT) {
        va_list arguments;
        va_start(arguments, flags);
        mode_t mode = va_arg(arguments, mode_t);
        int result = create(path, mode, va_arg(arguments, unsigned));
        va_end(arguments);
        if (result < 0 && (errno != EEXIST || flags & O_EXCL)) return SEM_FAILED;
    }
    int file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) return SEM_FAILED;
    sem_t *semaphore = mmap(NULL, sizeof *semaphore, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return semaphore == MAP_FAILED ? SEM_FAILED : semaphore;
}

int sem_close(sem_t *semaphore) { return munmap(semaphore, sizeof *semaphore); }
int sem_unlink(const char *name) { return unlink(path_of((char[PATH_SIZE]){0}, name)); }
