#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H
#include <features.h>
#include <bits/pthread_types.h>
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t, pid_t, clockid_t, key_t;
typedef long int64_t, time_t, clock_t, suseconds_t, blksize_t, blkcnt_t, off64_t, loff_t, register_t;
typedef unsigned char u_int8_t, u_char;
typedef unsigned short u_int16_t, u_short, ushort;
typedef unsigned u_int32_t, u_int, uint, mode_t, uid_t, gid_t, id_t, useconds_t, socklen_t;
typedef unsigned long u_int64_t, u_long, ulong, dev_t, ino_t, nlink_t, fsblkcnt_t, fsfilcnt_t;
typedef char *caddr_t;
typedef void *timer_t;
typedef int daddr_t;
typedef long quad_t, blkcnt64_t;
typedef unsigned long u_quad_t, ino64_t, fsblkcnt64_t, fsfilcnt64_t;
/* glibc's private names, which programs have come to use. */
typedef signed char __int8_t;
typedef short __int16_t;
typedef int __int32_t, __pid_t;
typedef long __int64_t, __off_t, __off64_t, __loff_t, __time_t, __ssize_t, __suseconds_t;
typedef unsigned char __uint8_t, __u_char;
typedef unsigned short __uint16_t, __u_short;
typedef unsigned __uint32_t, __u_int, __mode_t, __uid_t, __gid_t, __socklen_t, __useconds_t;
typedef unsigned long __uint64_t, __u_long, __dev_t, __ino_t;
typedef struct {
    int __val[2];
} fsid_t;
typedef struct {
    unsigned long __bits[16];
} sigset_t;
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
#ifdef __KLC_EXTENSIONS
#include <endian.h>
#include <sys/select.h>
#endif
#endif
