#ifndef _SYS_RESOURCE_H
#define _SYS_RESOURCE_H
#include <sys/time.h>
#define RLIMIT_CPU 0
#define RLIMIT_FSIZE 1
#define RLIMIT_DATA 2
#define RLIMIT_STACK 3
#define RLIMIT_CORE 4
#define RLIMIT_RSS 5
#define RLIMIT_NPROC 6
#define RLIMIT_NOFILE 7
#define RLIMIT_MEMLOCK 8
#define RLIMIT_AS 9
#define RLIMIT_LOCKS 10
#define RLIMIT_SIGPENDING 11
#define RLIMIT_MSGQUEUE 12
#define RLIMIT_NICE 13
#define RLIMIT_RTPRIO 14
#define RLIM_NLIMITS 16
#define RLIM_INFINITY (~0UL)
#define RUSAGE_SELF 0
#define RUSAGE_CHILDREN (-1)
#define PRIO_PROCESS 0
#define PRIO_PGRP 1
#define PRIO_USER 2
#define PRIO_MIN (-20)
#define PRIO_MAX 20
#define RLIM_SAVED_CUR 0xffffffffffffffffUL
#define RLIM_SAVED_MAX 0xffffffffffffffffUL
#define RLIMIT_RTTIME 15
#define RLIMIT_NLIMITS 16
#define RLIMIT_OFILE 7
typedef unsigned long rlim_t;
typedef __KLC_CHOICE __rlimit_resource_t, __priority_which_t;
struct rlimit {
    rlim_t rlim_cur, rlim_max;
};
struct rusage {
    struct timeval ru_utime, ru_stime;
    long ru_maxrss, ru_ixrss, ru_idrss, ru_isrss, ru_minflt, ru_majflt, ru_nswap;
    long ru_inblock, ru_oublock, ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw;
};
int getrlimit(__rlimit_resource_t, struct rlimit *), setrlimit(__rlimit_resource_t, const struct rlimit *);
int getrusage(int, struct rusage *), getpriority(__priority_which_t, id_t), setpriority(__priority_which_t, id_t, int);
#ifdef _GNU_SOURCE
#define RUSAGE_THREAD 1
#define RUSAGE_LWP 1
#define RLIM64_INFINITY 0xffffffffffffffffUL
int prlimit(pid_t, __rlimit_resource_t, const struct rlimit *, struct rlimit *);
#endif
#ifdef __KLC_NAMES_WITH_64
typedef rlim_t rlim64_t;
#define rlimit64 rlimit
#define getrlimit64 getrlimit
#define setrlimit64 setrlimit
#define prlimit64 prlimit
#endif
#endif
