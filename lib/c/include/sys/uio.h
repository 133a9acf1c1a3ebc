#ifndef _SYS_UIO_H
#define _SYS_UIO_H
#include <sys/types.h>
#define UIO_MAXIOV 1024
struct iovec {
    void *iov_base;
    size_t iov_len;
};
ssize_t readv(int, const struct iovec *, int), preadv(int, const struct iovec *, int, off_t);
ssize_t writev(int, const struct iovec *, int), pwritev(int, const struct iovec *, int, off_t);
#ifdef _GNU_SOURCE
#define RWF_HIPRI 1
#define RWF_DSYNC 2
#define RWF_SYNC 4
#define RWF_NOWAIT 8
#define RWF_APPEND 0x10
#define RWF_NOAPPEND 0x20
ssize_t preadv2(int, const struct iovec *, int, off_t, int), pwritev2(int, const struct iovec *, int, off_t, int);
ssize_t process_vm_readv(pid_t, const struct iovec *, size_t, const struct iovec *, size_t, size_t);
ssize_t process_vm_writev(pid_t, const struct iovec *, size_t, const struct iovec *, size_t, size_t);
#endif
#ifdef __KLC_NAMES_WITH_64
ssize_t preadv64(int, const struct iovec *, int, off_t), pwritev64(int, const struct iovec *, int, off_t);
#endif
#endif
