/* System calls on the address space, and System V's shared memory, queues and semaphores. */
#include "../internal.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <unistd.h>

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t at) {
    return (void *)SYSCALL(mmap, address, size, protection, flags, file, at);
}
int munmap(void *address, size_t size) { return SYSCALL(munmap, address, size); }
int mprotect(void *address, size_t size, int protection) { return SYSCALL(mprotect, address, size, protection); }
int msync(void *address, size_t size, int flags) { return BLOCKING_SYSCALL(msync, address, size, flags); }
int madvise(void *address, size_t size, int advice) { return SYSCALL(madvise, address, size, advice); }
int mincore(void *address, size_t size, unsigned char *resident) { return SYSCALL(mincore, address, size, resident); }
int mlock(const void *address, size_t size) { return SYSCALL(mlock, address, size); }
int munlock(const void *address, size_t size) { return SYSCALL(munlock, address, size); }
int mlockall(int flags) { return SYSCALL(mlockall, flags); }
int munlockall(void) { return SYSCALL(munlockall); }
int mlock2(const void *address, size_t size, unsigned flags) { return SYSCALL(mlock2, address, size, flags); }
int remap_file_pages(void *address, size_t size, int protection, size_t page, int flags) {
    return SYSCALL(remap_file_pages, address, size, protection, page, flags);
}
int memfd_create(const char *name, unsigned flags) { return SYSCALL(memfd_create, name, flags); }

void *mremap(void *address, size_t size, size_t new_size, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    void *new_address = flags & MREMAP_FIXED ? va_arg(arguments, void *) : NULL;
    va_end(arguments);
    return (void *)SYSCALL(mremap, address, size, new_size, flags, new_address);
}

/* Linux's DONTNEED discards the contents, which POSIX's must not. */
int posix_madvise(void *address, size_t size, int advice) {
    return advice == POSIX_MADV_DONTNEED ? 0 : -RAW_SYSCALL(madvise, address, size, advice);
}

/* malloc does not use the break, so a program may move it as it likes. */
int brk(void *end) { return RAW_SYSCALL(brk, end) == (long)end ? 0 : fail(ENOMEM); }

void *sbrk(intptr_t growth) {
    char *end = (char *)RAW_SYSCALL(brk, 0);
    return growth && brk(end + growth) < 0 ? (void *)-1 : end;
}

#define SHARED_DIRECTORY "/dev/shm/"

static bool shared_path(char *path, const char *name) {
    name += strspn(name, "/");
    int error = !*name || strchr(name, '/') ? EINVAL : strlen(name) > NAME_MAX ? ENAMETOOLONG : 0;
    if (error)
        errno = error;
    else
        strcpy(stpcpy(path, SHARED_DIRECTORY), name);
    return !error;
}

int shm_open(const char *name, int flags, mode_t mode) {
    char path[sizeof SHARED_DIRECTORY + NAME_MAX];
    return shared_path(path, name) ? open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode) : -1;
}

int shm_unlink(const char *name) {
    char path[sizeof SHARED_DIRECTORY + NAME_MAX];
    return shared_path(path, name) ? unlink(path) : -1;
}

key_t ftok(const char *path, int project) {
    struct stat status;
    if (stat(path, &status) < 0) return -1;
    return (key_t)((unsigned)project << 24 | (status.st_dev & 0xff) << 16 | (status.st_ino & 0xffff));
}

int shmget(key_t key, size_t size, int flags) { return SYSCALL(shmget, key, size, flags); }
int shmctl(int id, int command, struct shmid_ds *status) { return SYSCALL(shmctl, id, command, status); }
void *shmat(int id, const void *address, int flags) { return (void *)SYSCALL(shmat, id, address, flags); }
int shmdt(const void *address) { return SYSCALL(shmdt, address); }
int msgget(key_t key, int flags) { return SYSCALL(msgget, key, flags); }
int msgctl(int id, int command, struct msqid_ds *status) { return SYSCALL(msgctl, id, command, status); }
int msgsnd(int id, const void *message, size_t size, int flags) {
    return BLOCKING_SYSCALL(msgsnd, id, message, size, flags);
}
ssize_t msgrcv(int id, void *message, size_t size, long type, int flags) {
    return BLOCKING_SYSCALL(msgrcv, id, message, size, type, flags);
}
int semget(key_t key, int count, int flags) { return SYSCALL(semget, key, count, flags); }
int semop(int id, struct sembuf *operations, size_t count) { return SYSCALL(semop, id, operations, count); }
int semtimedop(int id, struct sembuf *operations, size_t count, const struct timespec *timeout) {
    return SYSCALL(semtimedop, id, operations, count, timeout);
}
int semctl(int id, int number, int command, ...) {
    RETURN_WITH_ARGUMENTS(command, SYSCALL(semctl, id, number, command, va_arg(arguments, long)));
}

ALIAS(mmap64, mmap);
