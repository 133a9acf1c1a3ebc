/* Which processors a task runs on, and when. */
#include "../process/clone.h"
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

int sched_yield(void) { return SYSCALL(sched_yield); }
int sched_get_priority_max(int policy) { return SYSCALL(sched_get_priority_max, policy); }
int sched_get_priority_min(int policy) { return SYSCALL(sched_get_priority_min, policy); }
int sched_getscheduler(pid_t process) { return SYSCALL(sched_getscheduler, process); }
int sched_getparam(pid_t process, struct sched_param *parameters) {
    return SYSCALL(sched_getparam, process, parameters);
}
int sched_setparam(pid_t process, const struct sched_param *parameters) {
    return SYSCALL(sched_setparam, process, parameters);
}
int sched_setscheduler(pid_t process, int policy, const struct sched_param *parameters) {
    return SYSCALL(sched_setscheduler, process, policy, parameters);
}
int sched_rr_get_interval(pid_t process, struct timespec *slice) {
    return SYSCALL(sched_rr_get_interval, process, slice);
}
int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *set) {
    return SYSCALL(sched_setaffinity, process, size, set);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
    /* The kernel fills only as many bytes as it has processors for. */
    return SYSCALL(sched_getaffinity, process, size, memset(set, 0, size)) < 0 ? -1 : 0;
}

int getcpu(unsigned *cpu, unsigned *node) { return SYSCALL(getcpu, cpu, node, 0); }

int sched_getcpu(void) {
    unsigned cpu;
    return getcpu(&cpu, NULL) < 0 ? -1 : (int)cpu;
}

cpu_set_t *__sched_cpualloc(size_t count) { return malloc(CPU_ALLOC_SIZE(count)); }
void __sched_cpufree(cpu_set_t *set) { free(set); }

int __sched_cpucount(size_t size, const cpu_set_t *set) {
    const unsigned long *words = (const unsigned long *)set;
    int count = 0;
    for (size_t i = 0; i < size / sizeof *words; i++) count += __builtin_popcountl(words[i]);
    return count;
}

/* Those that this process may use, since programs ask in order to choose how many threads to start. */
int get_nprocs(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) < 0 ? 1 : CPU_COUNT(&allowed);
}

int get_nprocs_conf(void) {
    /* A list such as "0-3,8". */
    char list[1024] = "";
    long file = RAW_SYSCALL(open, "/sys/devices/system/cpu/possible", O_RDONLY | O_CLOEXEC);
    if (file < 0) return get_nprocs();
    RAW_SYSCALL(read, file, list, sizeof list - 1);
    RAW_SYSCALL(close, file);
    int count = 0;
    for (char *p = list; is_digit(*p); p += *p == ',') {
        long first = strtol(p, &p, 10), last = *p == '-' ? strtol(p + 1, &p, 10) : first;
        count += last - first + 1;
    }
    return count ? count : get_nprocs();
}

int unshare(int flags) { return SYSCALL(unshare, flags); }
int setns(int file, int kind) { return SYSCALL(setns, file, kind); }

struct task {
    int (*function)(void *);
    void *argument;
};

static void run_task(void *argument) {
    struct task *task = argument;
    RAW_SYSCALL(exit, task->function(task->argument));
}

int clone(int (*function)(void *), void *stack, int flags, void *argument, ...) {
    if (!function || !stack) return fail(EINVAL);
    struct task *task = (struct task *)((uintptr_t)stack & -16) - 1;
    *task = (struct task){function, argument};
    va_list rest;
    va_start(rest, argument);
    int *parent_id = va_arg(rest, int *);
    void *thread_pointer = va_arg(rest, void *);
    int *child_id = va_arg(rest, int *);
    va_end(rest);
    return __klc_syscall_result(
        __klc_clone((unsigned)flags, first_frame(task, run_task, task), parent_id, child_id, thread_pointer));
}
