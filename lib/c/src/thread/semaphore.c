/* POSIX's semaphores. They use only the first two words of a sem_t. */
#include "thread.h"
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The sign of `__value` says that a thread may be asleep, so that a post need not look at the semaphore again once a
 * waiter may have destroyed it. The sign of `__waiters` says that the semaphore is private to its process. */
enum { MAY_HAVE_SLEEPERS = INT_MIN, IS_PRIVATE = INT_MIN };

static enum sharing sharing_of(int waiters) { return waiters & IS_PRIVATE ? PRIVATE : SHARED; }

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
    if (value > SEM_VALUE_MAX) return fail(EINVAL);
    semaphore->__value = (int)value;
    semaphore->__waiters = is_shared ? 0 : IS_PRIVATE;
    return 0;
}

int sem_destroy(sem_t *semaphore) { return (void)semaphore, 0; }
int sem_getvalue(sem_t *semaphore, int *value) { return *value = LOAD(&semaphore->__value) & SEM_VALUE_MAX, 0; }

int sem_post(sem_t *semaphore) {
    int word, waiters;
    bool clears_mark;
    do {
        word = LOAD(&semaphore->__value);
        waiters = LOAD(&semaphore->__waiters);
        if ((word & SEM_VALUE_MAX) == SEM_VALUE_MAX) return fail(EOVERFLOW);
        clears_mark = (waiters & ~IS_PRIVATE) <= 1;
    } while (!REPLACE(&semaphore->__value, word, clears_mark ? (word & SEM_VALUE_MAX) + 1 : word + 1));
    /* More may have come since they were counted, and without the mark no later post would wake them. */
    if (word & MAY_HAVE_SLEEPERS) wake(&semaphore->__value, clears_mark ? EVERYONE : 1, sharing_of(waiters));
    return 0;
}

static bool take(sem_t *semaphore) {
    for (int word; (word = LOAD(&semaphore->__value)) & SEM_VALUE_MAX;)
        if (REPLACE(&semaphore->__value, word, word - 1)) return true;
    return false;
}

int sem_trywait(sem_t *semaphore) { return take(semaphore) ? 0 : fail(EAGAIN); }

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *time) {
    pthread_testcancel();
    while (!take(semaphore)) {
        enum sharing sharing = sharing_of(ADD(&semaphore->__waiters, 1));
        REPLACE(&semaphore->__value, 0, MAY_HAVE_SLEEPERS);
        int error =
            __klc_wait_cancellably(&semaphore->__value, MAY_HAVE_SLEEPERS, sharing, (struct deadline){clock, time});
        ADD(&semaphore->__waiters, -1);
        if (error == ECANCELED) pthread_testcancel();
        if (error) return fail(error);
    }
    return 0;
}

int sem_timedwait(sem_t *semaphore, const struct timespec *time) {
    return sem_clockwait(semaphore, CLOCK_REALTIME, time);
}
int sem_wait(sem_t *semaphore) { return sem_timedwait(semaphore, NULL); }

/* A named semaphore is a small file. Its layout is ours alone, so its name is too. */
#define PREFIX "/dev/shm/klc-sem."
enum { PATH_SIZE = sizeof PREFIX + NAME_MAX };

static bool find_path(char *path, const char *name) {
    name += strspn(name, "/");
    if (!*name || strchr(name, '/')) return errno = EINVAL, false;
    if (snprintf(path, PATH_SIZE, PREFIX "%s", name) >= PATH_SIZE) return errno = ENAMETOOLONG, false;
    return true;
}

/* The file gets its name only once it is whole, so that nobody opens it half made. */
static int create(const char *path, mode_t mode, unsigned value) {
    char draft[PATH_SIZE];
    snprintf(draft, sizeof draft, "/dev/shm/klc-draft.%x%x", arc4random(), arc4random());
    sem_t semaphore = {0};
    int file = sem_init(&semaphore, true, value) < 0 ? -1 : SYSCALL(open, draft, O_WRONLY | O_CREAT | O_EXCL, mode);
    if (file < 0) return -1;
    int result = SYSCALL(write, file, &semaphore, sizeof semaphore) < 0 ? -1 : link(draft, path);
    RAW_SYSCALL(close, file);
    unlink(draft);
    return result;
}

/* A process has each file mapped once, however often it opens it. */
static struct opened {
    struct opened *next;
    dev_t device;
    ino_t inode;
    sem_t *semaphore;
    size_t count;
} * all_opened;

static sem_t *map_once(int file) {
    struct stat status;
    if (fstat(file, &status) < 0) return SEM_FAILED;
    HOLD_GLOBAL(SEMAPHORES_LOCK);
    struct opened *opened = all_opened;
    while (opened && (opened->device != status.st_dev || opened->inode != status.st_ino)) opened = opened->next;
    if (!opened) {
        if (!(opened = malloc(sizeof *opened))) return SEM_FAILED;
        sem_t *semaphore = mmap(NULL, sizeof *semaphore, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (semaphore == MAP_FAILED) return free(opened), SEM_FAILED;
        *opened = (struct opened){all_opened, status.st_dev, status.st_ino, semaphore, 0};
        all_opened = opened;
    }
    opened->count++;
    return opened->semaphore;
}

sem_t *sem_open(const char *name, int flags, ...) {
    char path[PATH_SIZE];
    if (!find_path(path, name)) return SEM_FAILED;
    if (flags & O_CREAT) {
        va_list arguments;
        va_start(arguments, flags);
        mode_t mode = va_arg(arguments, mode_t);
        int result = create(path, mode, va_arg(arguments, unsigned));
        va_end(arguments);
        if (result < 0 && (errno != EEXIST || flags & O_EXCL)) return SEM_FAILED;
    }
    int file = SYSCALL(open, path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) return SEM_FAILED;
    sem_t *semaphore = map_once(file);
    RAW_SYSCALL(close, file);
    return semaphore;
}

int sem_close(sem_t *semaphore) {
    HOLD_GLOBAL(SEMAPHORES_LOCK);
    struct opened **link = &all_opened;
    while (*link && (*link)->semaphore != semaphore) link = &(*link)->next;
    struct opened *opened = *link;
    if (!opened) return fail(EINVAL);
    if (--opened->count) return 0;
    *link = opened->next;
    free(opened);
    return munmap(semaphore, sizeof *semaphore);
}

int sem_unlink(const char *name) {
    char path[PATH_SIZE];
    if (!find_path(path, name)) return errno == EINVAL ? fail(ENOENT) : -1;
    return unlink(path) == 0 ? 0 : errno == EPERM ? fail(EACCES) : -1;
}
