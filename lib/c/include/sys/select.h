#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H
#include <sys/types.h>
struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};
typedef long fd_mask;
typedef struct {
    unsigned long fds_bits[16];
} fd_set;
#define FD_SETSIZE 1024
#define NFDBITS 64
#define FD_ZERO(set) ((void)(*(set) = (fd_set){{0}}))
#define __fds_bits fds_bits
#define FD_SET(fd, set) ((void)((set)->fds_bits[(fd) / 64] |= 1UL << (fd) % 64))
#define FD_CLR(fd, set) ((void)((set)->fds_bits[(fd) / 64] &= ~(1UL << (fd) % 64)))
#define FD_ISSET(fd, set) ((int)((set)->fds_bits[(fd) / 64] >> (fd) % 64 & 1))
int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);
int pselect(int, fd_set *, fd_set *, fd_set *, const struct timespec *, const sigset_t *);
#endif
