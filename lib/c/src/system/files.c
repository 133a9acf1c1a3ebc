/* System calls on files and descriptors. */
#include "../internal.h"
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utime.h>

static inline bool takes_mode(int flags) { return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE; }

int open(const char *path, int flags, ...) {
    RETURN_WITH_ARGUMENTS(flags,
                          BLOCKING_SYSCALL(open, path, flags, takes_mode(flags) ? va_arg(arguments, mode_t) : 0));
}
int openat(int directory, const char *path, int flags, ...) {
    RETURN_WITH_ARGUMENTS(
        flags, BLOCKING_SYSCALL(openat, directory, path, flags, takes_mode(flags) ? va_arg(arguments, mode_t) : 0));
}

/* Where the caller gave no third argument, the kernel ignores whatever is read in its place. */
int fcntl(int file, int command, ...) {
    bool may_block = command == F_SETLKW || command == F_OFD_SETLKW;
    RETURN_WITH_ARGUMENTS(command, may_block ? BLOCKING_SYSCALL(fcntl, file, command, va_arg(arguments, long))
                                             : SYSCALL(fcntl, file, command, va_arg(arguments, long)));
}
int ioctl(int file, unsigned long request, ...) {
    RETURN_WITH_ARGUMENTS(request, SYSCALL(ioctl, file, request, va_arg(arguments, long)));
}

int creat(const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
int close(int file) { return BLOCKING_SYSCALL(close, file); }
int close_range(unsigned first, unsigned last, int flags) { return SYSCALL(close_range, first, last, flags); }

void closefrom(int first) {
    if (RAW_SYSCALL(close_range, MAX(first, 0), ~0U, 0) == 0) return;
    for (int file = MAX(first, 0), limit = getdtablesize(); file < limit; file++) RAW_SYSCALL(close, file);
}

int dup(int file) { return SYSCALL(dup, file); }
int dup2(int file, int copy) { return SYSCALL(dup2, file, copy); }
int dup3(int file, int copy, int flags) { return SYSCALL(dup3, file, copy, flags); }
int pipe(int *ends) { return SYSCALL(pipe, ends); }
int pipe2(int *ends, int flags) { return SYSCALL(pipe2, ends, flags); }

ssize_t read(int file, void *to, size_t size) { return BLOCKING_SYSCALL(read, file, to, size); }
ssize_t write(int file, const void *from, size_t size) { return BLOCKING_SYSCALL(write, file, from, size); }
ssize_t pread(int file, void *to, size_t size, off_t at) { return BLOCKING_SYSCALL(pread64, file, to, size, at); }
ssize_t pwrite(int file, const void *from, size_t size, off_t at) {
    return BLOCKING_SYSCALL(pwrite64, file, from, size, at);
}
ssize_t readv(int file, const struct iovec *parts, int count) { return BLOCKING_SYSCALL(readv, file, parts, count); }
ssize_t writev(int file, const struct iovec *parts, int count) { return BLOCKING_SYSCALL(writev, file, parts, count); }
ssize_t preadv(int file, const struct iovec *parts, int count, off_t at) {
    return BLOCKING_SYSCALL(preadv, file, parts, count, at, 0);
}
ssize_t pwritev(int file, const struct iovec *parts, int count, off_t at) {
    return BLOCKING_SYSCALL(pwritev, file, parts, count, at, 0);
}
ssize_t preadv2(int file, const struct iovec *parts, int count, off_t at, int flags) {
    return BLOCKING_SYSCALL(preadv2, file, parts, count, at, 0, flags);
}
ssize_t pwritev2(int file, const struct iovec *parts, int count, off_t at, int flags) {
    return BLOCKING_SYSCALL(pwritev2, file, parts, count, at, 0, flags);
}
ssize_t sendfile(int to, int from, off_t *at, size_t size) { return SYSCALL(sendfile, to, from, at, size); }
ssize_t copy_file_range(int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags) {
    return SYSCALL(copy_file_range, from, from_at, to, to_at, size, flags);
}
off_t lseek(int file, off_t offset, int whence) { return SYSCALL(lseek, file, offset, whence); }
int truncate(const char *path, off_t size) { return SYSCALL(truncate, path, size); }
int ftruncate(int file, off_t size) { return SYSCALL(ftruncate, file, size); }
int fallocate(int file, int mode, off_t at, off_t size) { return SYSCALL(fallocate, file, mode, at, size); }
int fsync(int file) { return BLOCKING_SYSCALL(fsync, file); }
int fdatasync(int file) { return BLOCKING_SYSCALL(fdatasync, file); }
int syncfs(int file) { return SYSCALL(syncfs, file); }
void sync(void) { RAW_SYSCALL(sync); }
int posix_fallocate(int file, off_t at, off_t size) { return -RAW_SYSCALL(fallocate, file, 0, at, size); }
int posix_fadvise(int file, off_t at, off_t size, int advice) {
    return -RAW_SYSCALL(fadvise64, file, at, size, advice);
}

int flock(int file, int operation) { return SYSCALL(flock, file, operation); }

int lockf(int file, int operation, off_t size) {
    struct flock lock = {.l_type = operation == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = size};
    if ((unsigned)operation > F_TEST) return fail(EINVAL);
    if (operation != F_TEST) return fcntl(file, operation == F_LOCK ? F_SETLKW : F_SETLK, &lock);
    if (fcntl(file, F_GETLK, &lock) < 0) return -1;
    return lock.l_type == F_UNLCK ? 0 : fail(EACCES);
}

int stat(const char *path, struct stat *status) { return SYSCALL(stat, path, status); }
int lstat(const char *path, struct stat *status) { return SYSCALL(lstat, path, status); }
int fstat(int file, struct stat *status) { return SYSCALL(fstat, file, status); }
int fstatat(int directory, const char *path, struct stat *status, int flags) {
    return SYSCALL(newfstatat, directory, path, status, flags);
}
int access(const char *path, int mode) { return SYSCALL(access, path, mode); }

int faccessat(int directory, const char *path, int mode, int flags) {
    /* Older kernels lack the call with flags, which most requests do not need. */
    if (flags == AT_EACCESS && getuid() == geteuid() && getgid() == getegid()) flags = 0;
    return flags ? SYSCALL(faccessat2, directory, path, mode, flags) : SYSCALL(faccessat, directory, path, mode);
}

int euidaccess(const char *path, int mode) { return faccessat(AT_FDCWD, path, mode, AT_EACCESS); }
ALIAS(eaccess, euidaccess);

int chmod(const char *path, mode_t mode) { return SYSCALL(chmod, path, mode); }
int fchmod(int file, mode_t mode) { return SYSCALL(fchmod, file, mode); }

int fchmodat(int directory, const char *path, mode_t mode, int flags) {
    struct stat status;
    if (flags && fstatat(directory, path, &status, flags) < 0) return -1;
    return flags && S_ISLNK(status.st_mode) ? fail(ENOTSUP) : SYSCALL(fchmodat, directory, path, mode);
}

int lchmod(const char *path, mode_t mode) { return fchmodat(AT_FDCWD, path, mode, AT_SYMLINK_NOFOLLOW); }

int chown(const char *path, uid_t user, gid_t group) { return SYSCALL(chown, path, user, group); }
int lchown(const char *path, uid_t user, gid_t group) { return SYSCALL(lchown, path, user, group); }
int fchown(int file, uid_t user, gid_t group) { return SYSCALL(fchown, file, user, group); }
int fchownat(int directory, const char *path, uid_t user, gid_t group, int flags) {
    return SYSCALL(fchownat, directory, path, user, group, flags);
}
mode_t umask(mode_t mask) { return SYSCALL(umask, mask); }

int utime(const char *path, const struct utimbuf *times) { return SYSCALL(utime, path, times); }
int utimes(const char *path, const struct timeval *times) { return SYSCALL(utimes, path, times); }
int utimensat(int directory, const char *path, const struct timespec *times, int flags) {
    return !path ? fail(EINVAL) : SYSCALL(utimensat, directory, path, times, flags);
}
int futimens(int file, const struct timespec *times) {
    return file < 0 ? fail(EBADF) : SYSCALL(utimensat, file, 0, times, 0);
}
int futimes(int file, const struct timeval *times) { return file < 0 ? fail(EBADF) : futimesat(file, NULL, times); }
int futimesat(int directory, const char *path, const struct timeval *times) {
    return SYSCALL(futimesat, directory, path, times);
}

int lutimes(const char *path, const struct timeval *times) {
    struct timespec exact[2];
    for (int i = 0; times && i < 2; i++) exact[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
    return utimensat(AT_FDCWD, path, times ? exact : NULL, AT_SYMLINK_NOFOLLOW);
}

unsigned gnu_dev_major(dev_t device) { return (device >> 8 & 0xfff) | (device >> 32 & 0xfffff000); }
unsigned gnu_dev_minor(dev_t device) { return (device & 0xff) | (device >> 12 & 0xffffff00); }
dev_t gnu_dev_makedev(unsigned high, unsigned low) {
    return (high & 0xfffff000UL) << 32 | (high & 0xfffUL) << 8 | (low & 0xffffff00UL) << 12 | (low & 0xff);
}

int link(const char *path, const char *name) { return SYSCALL(link, path, name); }
int linkat(int directory, const char *path, int new_directory, const char *name, int flags) {
    return SYSCALL(linkat, directory, path, new_directory, name, flags);
}
int symlink(const char *target, const char *name) { return SYSCALL(symlink, target, name); }
int symlinkat(const char *target, int directory, const char *name) {
    return SYSCALL(symlinkat, target, directory, name);
}
ssize_t readlink(const char *path, char *to, size_t size) { return SYSCALL(readlink, path, to, size); }
ssize_t readlinkat(int directory, const char *path, char *to, size_t size) {
    return SYSCALL(readlinkat, directory, path, to, size);
}
int unlink(const char *path) { return SYSCALL(unlink, path); }
int unlinkat(int directory, const char *path, int flags) { return SYSCALL(unlinkat, directory, path, flags); }
int rename(const char *path, const char *name) { return SYSCALL(rename, path, name); }
int renameat(int directory, const char *path, int new_directory, const char *name) {
    return SYSCALL(renameat, directory, path, new_directory, name);
}
int renameat2(int directory, const char *path, int new_directory, const char *name, unsigned flags) {
    return SYSCALL(renameat2, directory, path, new_directory, name, flags);
}
int mknod(const char *path, mode_t mode, dev_t device) { return SYSCALL(mknod, path, mode, device); }
int mkfifo(const char *path, mode_t mode) { return mknod(path, mode | S_IFIFO, 0); }
int mknodat(int directory, const char *path, mode_t mode, dev_t device) {
    return SYSCALL(mknodat, directory, path, mode, device);
}
int mkfifoat(int directory, const char *path, mode_t mode) { return mknodat(directory, path, mode | S_IFIFO, 0); }
int mkdir(const char *path, mode_t mode) { return SYSCALL(mkdir, path, mode); }
int mkdirat(int directory, const char *path, mode_t mode) { return SYSCALL(mkdirat, directory, path, mode); }
int rmdir(const char *path) { return SYSCALL(rmdir, path); }
int chdir(const char *path) { return SYSCALL(chdir, path); }
int fchdir(int directory) { return SYSCALL(fchdir, directory); }
int chroot(const char *path) { return SYSCALL(chroot, path); }

int statfs(const char *path, struct statfs *status) { return SYSCALL(statfs, path, status); }
int fstatfs(int file, struct statfs *status) { return SYSCALL(fstatfs, file, status); }

static int to_statvfs(const struct statfs *from, struct statvfs *to) {
    enum { FLAGS_ARE_VALID = 32 };
    *to = (struct statvfs){from->f_bsize,
                           from->f_frsize ? from->f_frsize : from->f_bsize,
                           from->f_blocks,
                           from->f_bfree,
                           from->f_bavail,
                           from->f_files,
                           from->f_ffree,
                           from->f_ffree,
                           (unsigned)from->f_fsid.__val[0] | (unsigned long)from->f_fsid.__val[1] << 32,
                           from->f_flags & ~FLAGS_ARE_VALID,
                           from->f_namelen,
                           {0}};
    return 0;
}

int statvfs(const char *path, struct statvfs *status) {
    struct statfs raw;
    return statfs(path, &raw) < 0 ? -1 : to_statvfs(&raw, status);
}

int fstatvfs(int file, struct statvfs *status) {
    struct statfs raw;
    return fstatfs(file, &raw) < 0 ? -1 : to_statvfs(&raw, status);
}

int poll(struct pollfd *files, nfds_t count, int milliseconds) {
    return BLOCKING_SYSCALL(poll, files, count, milliseconds);
}
int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout) {
    return BLOCKING_SYSCALL(select, count, reads, writes, errors, timeout);
}

int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *timeout,
            const sigset_t *mask) {
    /* The kernel counts the timeout down, and takes the mask together with its size. */
    struct timespec left = timeout ? *timeout : (struct timespec){0};
    long sized_mask[2] = {(long)mask, sizeof(uint64_t)};
    return BLOCKING_SYSCALL(pselect6, count, reads, writes, errors, timeout ? &left : NULL, sized_mask);
}

int ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
    struct timespec left = timeout ? *timeout : (struct timespec){0};
    return BLOCKING_SYSCALL(ppoll, files, count, timeout ? &left : NULL, mask, sizeof(uint64_t));
}

int epoll_create(int size) { return SYSCALL(epoll_create, size); }
int epoll_create1(int flags) { return SYSCALL(epoll_create1, flags); }
int epoll_ctl(int set, int operation, int file, struct epoll_event *event) {
    return SYSCALL(epoll_ctl, set, operation, file, event);
}
int epoll_pwait(int set, struct epoll_event *events, int count, int milliseconds, const sigset_t *mask) {
    return BLOCKING_SYSCALL(epoll_pwait, set, events, count, milliseconds, mask, sizeof(uint64_t));
}
int epoll_pwait2(int set, struct epoll_event *events, int count, const struct timespec *time, const sigset_t *mask) {
    return BLOCKING_SYSCALL(epoll_pwait2, set, events, count, time, mask, sizeof(uint64_t));
}
int epoll_wait(int set, struct epoll_event *events, int count, int milliseconds) {
    return BLOCKING_SYSCALL(epoll_wait, set, events, count, milliseconds);
}

/* Every offset has 64 bits already. */
#undef stat64
#undef lstat64
#undef fstat64
#undef fstatat64
#undef statfs64
#undef fstatfs64
#undef statvfs64
#undef fstatvfs64

ALIAS(open64, open);
ALIAS(openat64, openat);
ALIAS(creat64, creat);
ALIAS(fcntl64, fcntl);
ALIAS(lseek64, lseek);
ALIAS(pread64, pread);
ALIAS(pwrite64, pwrite);
ALIAS(preadv64, preadv);
ALIAS(pwritev64, pwritev);
ALIAS(preadv64v2, preadv2);
ALIAS(pwritev64v2, pwritev2);
ALIAS(sendfile64, sendfile);
ALIAS(truncate64, truncate);
ALIAS(ftruncate64, ftruncate);
ALIAS(fallocate64, fallocate);
ALIAS(posix_fallocate64, posix_fallocate);
ALIAS(posix_fadvise64, posix_fadvise);
ALIAS(lockf64, lockf);
ALIAS(stat64, stat);
ALIAS(lstat64, lstat);
ALIAS(fstat64, fstat);
ALIAS(fstatat64, fstatat);
ALIAS(statfs64, statfs);
ALIAS(fstatfs64, fstatfs);
ALIAS(statvfs64, statvfs);
ALIAS(fstatvfs64, fstatvfs);
