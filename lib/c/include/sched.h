#ifndef _SCHED_H
#define _SCHED_H
#include <time.h>
#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2
struct sched_param {
    int sched_priority;
};
int sched_yield(void), sched_get_priority_max(int), sched_get_priority_min(int), sched_getscheduler(pid_t);
int sched_getparam(pid_t, struct sched_param *), sched_setparam(pid_t, const struct sched_param *);
int sched_setscheduler(pid_t, int, const struct sched_param *), sched_rr_get_interval(pid_t, struct timespec *);
typedef struct {
    unsigned long __bits[16];
} cpu_set_t;
#ifdef _GNU_SOURCE
#define SCHED_BATCH 3
#define SCHED_IDLE 5
#define SCHED_DEADLINE 6
#define SCHED_RESET_ON_FORK 0x40000000
#define CSIGNAL 0xff
#define CLONE_NEWTIME 0x80
#define CLONE_VM 0x100
#define CLONE_FS 0x200
#define CLONE_FILES 0x400
#define CLONE_SIGHAND 0x800
#define CLONE_PIDFD 0x1000
#define CLONE_PTRACE 0x2000
#define CLONE_VFORK 0x4000
#define CLONE_PARENT 0x8000
#define CLONE_THREAD 0x10000
#define CLONE_NEWNS 0x20000
#define CLONE_SYSVSEM 0x40000
#define CLONE_SETTLS 0x80000
#define CLONE_PARENT_SETTID 0x100000
#define CLONE_CHILD_CLEARTID 0x200000
#define CLONE_DETACHED 0x400000
#define CLONE_UNTRACED 0x800000
#define CLONE_CHILD_SETTID 0x1000000
#define CLONE_NEWCGROUP 0x2000000
#define CLONE_NEWUTS 0x4000000
#define CLONE_NEWIPC 0x8000000
#define CLONE_NEWUSER 0x10000000
#define CLONE_NEWPID 0x20000000
#define CLONE_NEWNET 0x40000000
#define CLONE_IO 0x80000000U
#define CPU_SETSIZE 1024
#define __CPU_BIT(cpu, size, set, operator) \
    __extension__({ \
        size_t __cpu = (cpu); \
        __cpu / 8 < (size) && ((set)->__bits[__cpu / 64] operator(1UL << __cpu % 64)); \
    })
#define CPU_SET_S(cpu, size, set) ((void)__CPU_BIT(cpu, size, set, |=))
#define CPU_CLR_S(cpu, size, set) ((void)__CPU_BIT(cpu, size, set, &= ~))
#define CPU_ISSET_S(cpu, size, set) __CPU_BIT(cpu, size, set, &)
#define __CPU_COMBINE(size, result, a, b, operator) \
    __extension__({ \
        cpu_set_t *__result = (result); \
        const cpu_set_t *__a = (a), *__b = (b); \
        for (size_t __i = (size) / 8; __i--;) __result->__bits[__i] = __a->__bits[__i] operator __b->__bits[__i]; \
        __result; \
    })
#define CPU_AND_S(size, result, a, b) __CPU_COMBINE(size, result, a, b, &)
#define CPU_OR_S(size, result, a, b) __CPU_COMBINE(size, result, a, b, |)
#define CPU_XOR_S(size, result, a, b) __CPU_COMBINE(size, result, a, b, ^)
#define CPU_ZERO_S(size, set) ((void)__builtin_memset(set, 0, size))
#define CPU_EQUAL_S(size, a, b) (__builtin_memcmp(a, b, size) == 0)
#define CPU_COUNT_S(size, set) __sched_cpucount(size, set)
#define CPU_SET(cpu, set) CPU_SET_S(cpu, sizeof(cpu_set_t), set)
#define CPU_CLR(cpu, set) CPU_CLR_S(cpu, sizeof(cpu_set_t), set)
#define CPU_ISSET(cpu, set) CPU_ISSET_S(cpu, sizeof(cpu_set_t), set)
#define CPU_AND(result, a, b) CPU_AND_S(sizeof(cpu_set_t), result, a, b)
#define CPU_OR(result, a, b) CPU_OR_S(sizeof(cpu_set_t), result, a, b)
#define CPU_XOR(result, a, b) CPU_XOR_S(sizeof(cpu_set_t), result, a, b)
#define CPU_ZERO(set) CPU_ZERO_S(sizeof(cpu_set_t), set)
#define CPU_EQUAL(a, b) CPU_EQUAL_S(sizeof(cpu_set_t), a, b)
#define CPU_COUNT(set) CPU_COUNT_S(sizeof(cpu_set_t), set)
#define CPU_ALLOC_SIZE(count) (((count) + 63UL) / 64 * 8)
#define CPU_ALLOC(count) __sched_cpualloc(count)
#define CPU_FREE(set) __sched_cpufree(set)
cpu_set_t *__sched_cpualloc(size_t);
void __sched_cpufree(cpu_set_t *);
int __sched_cpucount(size_t, const cpu_set_t *), sched_getcpu(void), getcpu(unsigned *, unsigned *);
int sched_getaffinity(pid_t, size_t, cpu_set_t *), sched_setaffinity(pid_t, size_t, const cpu_set_t *);
int clone(int (*)(void *), void *, int, void *, ...), unshare(int), setns(int, int);
#endif
#endif
