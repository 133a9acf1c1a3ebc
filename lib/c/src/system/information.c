/* What a process can learn about itself and its machine, and change. */
#include "../internal.h"
#include <grp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

long syscall(long number, ...) {
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < COUNT_OF(a); i++) a[i] = va_arg(arguments, long);
    va_end(arguments);
    return __klc_syscall_result(__builtin_klc_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]));
}

pid_t getpid(void) { return SYSCALL(getpid); }
pid_t gettid(void) { return SYSCALL(gettid); }
pid_t getppid(void) { return SYSCALL(getppid); }
pid_t getpgrp(void) { return SYSCALL(getpgrp); }
pid_t getpgid(pid_t process) { return SYSCALL(getpgid, process); }
pid_t getsid(pid_t process) { return SYSCALL(getsid, process); }
pid_t setsid(void) { return SYSCALL(setsid); }
int setpgid(pid_t process, pid_t group) { return SYSCALL(setpgid, process, group); }
int setpgrp(void) { return setpgid(0, 0); }

uid_t getuid(void) { return SYSCALL(getuid); }
uid_t geteuid(void) { return SYSCALL(geteuid); }
gid_t getgid(void) { return SYSCALL(getgid); }
gid_t getegid(void) { return SYSCALL(getegid); }
int setuid(uid_t user) { return SYSCALL(setuid, user); }
int setgid(gid_t group) { return SYSCALL(setgid, group); }
int setresuid(uid_t real, uid_t effective, uid_t saved) { return SYSCALL(setresuid, real, effective, saved); }
int setresgid(gid_t real, gid_t effective, gid_t saved) { return SYSCALL(setresgid, real, effective, saved); }
int seteuid(uid_t user) { return setresuid(-1, user, -1); }
int setegid(gid_t group) { return setresgid(-1, group, -1); }
int setreuid(uid_t real, uid_t effective) { return SYSCALL(setreuid, real, effective); }
int setregid(gid_t real, gid_t effective) { return SYSCALL(setregid, real, effective); }
int getgroups(int count, gid_t *groups) { return SYSCALL(getgroups, count, groups); }
int setgroups(size_t count, const gid_t *groups) { return SYSCALL(setgroups, count, groups); }

int getrlimit(int resource, struct rlimit *limit) { return SYSCALL(getrlimit, resource, limit); }
int setrlimit(int resource, const struct rlimit *limit) { return SYSCALL(setrlimit, resource, limit); }
int getrusage(int whose, struct rusage *usage) { return SYSCALL(getrusage, whose, usage); }
int sched_yield(void) { return SYSCALL(sched_yield); }
int setpriority(int kind, id_t id, int niceness) { return SYSCALL(setpriority, kind, id, niceness); }

int getpriority(int kind, id_t id) {
    /* The kernel answers 20 - niceness, so that no answer looks like an error. */
    long answer = SYSCALL(getpriority, kind, id);
    return answer < 0 ? -1 : 20 - answer;
}

int nice(int increase) {
    if (setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + MAX(MIN(increase, 40), -40)) < 0)
        return fail(EPERM);
    return getpriority(PRIO_PROCESS, 0);
}

int uname(struct utsname *names) { return SYSCALL(uname, names); }
int sysinfo(struct sysinfo *information) { return SYSCALL(sysinfo, information); }
ssize_t getrandom(void *to, size_t size, unsigned flags) { return SYSCALL(getrandom, to, size, flags); }

/* The kernel does not cut short or interrupt a request of up to 256 bytes. */
int getentropy(void *to, size_t size) { return size > 256 ? fail(EIO) : getrandom(to, size, 0) < 0 ? -1 : 0; }

int gethostname(char *name, size_t size) {
    struct utsname names;
    if (uname(&names) < 0) return -1;
    return strlcpy(name, names.nodename, size) < size ? 0 : fail(ENAMETOOLONG);
}

int getloadavg(double *averages, int count) {
    struct sysinfo information;
    if (sysinfo(&information) < 0) return -1;
    count = MIN(count, 3);
    for (int i = 0; i < count; i++) averages[i] = information.loads[i] / 65536.0;
    return count;
}

int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *set) {
    return SYSCALL(sched_setaffinity, process, size, set);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
    /* The kernel fills only as many bytes as it has processors for. */
    return SYSCALL(sched_getaffinity, process, size, memset(set, 0, size)) < 0 ? -1 : 0;
}

int sched_getcpu(void) {
    unsigned cpu;
    return SYSCALL(getcpu, &cpu, 0, 0) < 0 ? -1 : (int)cpu;
}

int __sched_cpucount(size_t size, const cpu_set_t *set) {
    int count = 0;
    for (size_t i = 0; i < size / sizeof *set->__bits; i++) count += __builtin_popcountl(set->__bits[i]);
    return count;
}

int get_nprocs(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) < 0 ? 1 : CPU_COUNT(&allowed);
}

int get_nprocs_conf(void) { return get_nprocs(); }

/* No limit is -1, as sysconf has it. */
static long soft_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) < 0 ? -1 : (long)limit.rlim_cur;
}

static long memory_pages(bool only_free) {
    struct sysinfo information;
    if (sysinfo(&information) < 0) return -1;
    return (only_free ? information.freeram : information.totalram) * information.mem_unit / PAGE_SIZE;
}

long sysconf(int name) {
    switch (name) {
    case _SC_ARG_MAX: return MAX(soft_limit(RLIMIT_STACK) / 4, 128 << 10);
    case _SC_CHILD_MAX: return soft_limit(RLIMIT_NPROC);
    case _SC_CLK_TCK: return 100;
    case _SC_NGROUPS_MAX: return NGROUPS_MAX;
    case _SC_OPEN_MAX: return soft_limit(RLIMIT_NOFILE);
    case _SC_VERSION: return _POSIX_VERSION;
    case _SC_PAGESIZE: return PAGE_SIZE;
    case _SC_LINE_MAX: return LINE_MAX;
    case _SC_IOV_MAX: return IOV_MAX;
    case _SC_GETGR_R_SIZE_MAX:
    case _SC_GETPW_R_SIZE_MAX: return 1024;
    case _SC_LOGIN_NAME_MAX: return LOGIN_NAME_MAX;
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN: return get_nprocs();
    case _SC_PHYS_PAGES: return memory_pages(false);
    case _SC_AVPHYS_PAGES: return memory_pages(true);
    case _SC_HOST_NAME_MAX: return HOST_NAME_MAX;
    case _SC_LEVEL1_DCACHE_LINESIZE: return 64;
    default: return fail(EINVAL);
    }
}

static long path_limit(int name) {
    switch (name) {
    case _PC_NAME_MAX: return NAME_MAX;
    case _PC_PATH_MAX: return PATH_MAX;
    case _PC_PIPE_BUF: return PIPE_BUF;
    default: return fail(EINVAL);
    }
}

long pathconf(const char *path, int name) { return (void)path, path_limit(name); }
long fpathconf(int file, int name) { return (void)file, path_limit(name); }
int getpagesize(void) { return PAGE_SIZE; }
int getdtablesize(void) { return soft_limit(RLIMIT_NOFILE); }
