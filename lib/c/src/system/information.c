/* What a process can learn about itself and its machine, and change. */
#include "../internal.h"
#include <grp.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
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

static int change_credentials(long number, long a, long b, long c) {
    if (__klc_threading) return __klc_syscall_result(__klc_threading->broadcast_syscall(number, a, b, c));
    return __klc_syscall_result(__builtin_klc_syscall(number, a, b, c));
}

uid_t getuid(void) { return SYSCALL(getuid); }
uid_t geteuid(void) { return SYSCALL(geteuid); }
gid_t getgid(void) { return SYSCALL(getgid); }
gid_t getegid(void) { return SYSCALL(getegid); }
int setuid(uid_t user) { return change_credentials(SYS_setuid, user, 0, 0); }
int setgid(gid_t group) { return change_credentials(SYS_setgid, group, 0, 0); }
int setresuid(uid_t real, uid_t effective, uid_t saved) {
    return change_credentials(SYS_setresuid, real, effective, saved);
}
int setresgid(gid_t real, gid_t effective, gid_t saved) {
    return change_credentials(SYS_setresgid, real, effective, saved);
}
int seteuid(uid_t user) { return setresuid(-1, user, -1); }
int setegid(gid_t group) { return setresgid(-1, group, -1); }
int setreuid(uid_t real, uid_t effective) { return change_credentials(SYS_setreuid, real, effective, 0); }
int setregid(gid_t real, gid_t effective) { return change_credentials(SYS_setregid, real, effective, 0); }
int getresuid(uid_t *real, uid_t *effective, uid_t *saved) { return SYSCALL(getresuid, real, effective, saved); }
int getresgid(gid_t *real, gid_t *effective, gid_t *saved) { return SYSCALL(getresgid, real, effective, saved); }
int getgroups(int count, gid_t *groups) { return SYSCALL(getgroups, count, groups); }
int setgroups(size_t count, const gid_t *groups) { return change_credentials(SYS_setgroups, count, (long)groups, 0); }

int group_member(gid_t group) {
    int count = getgroups(0, NULL);
    gid_t groups[MAX(count, 1)];
    for (count = getgroups(count, groups); count > 0; count--)
        if (groups[count - 1] == group) return true;
    return false;
}

int prlimit(pid_t process, unsigned resource, const struct rlimit *limit, struct rlimit *old) {
    return __klc_syscall_result(__builtin_klc_syscall(SYS_prlimit64, process, resource, limit, old));
}
int getrlimit(unsigned resource, struct rlimit *limit) { return SYSCALL(getrlimit, resource, limit); }
int setrlimit(unsigned resource, const struct rlimit *limit) { return SYSCALL(setrlimit, resource, limit); }
int getrusage(int whose, struct rusage *usage) { return SYSCALL(getrusage, whose, usage); }
int setpriority(unsigned kind, id_t id, int niceness) { return SYSCALL(setpriority, kind, id, niceness); }

int getpriority(unsigned kind, id_t id) {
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

int getdomainname(char *name, size_t size) {
    struct utsname names;
    return uname(&names) < 0 ? -1 : (strncpy(name, names.domainname, size), 0);
}

int sethostname(const char *name, size_t size) { return SYSCALL(sethostname, name, size); }
int setdomainname(const char *name, size_t size) { return SYSCALL(setdomainname, name, size); }

long gethostid(void) {
    int id = 0, file = RAW_SYSCALL(open, "/etc/hostid", O_RDONLY | O_CLOEXEC);
    if (file >= 0) RAW_SYSCALL(read, file, &id, sizeof id), RAW_SYSCALL(close, file);
    return id;
}

int getloadavg(double *averages, int count) {
    struct sysinfo information;
    if (sysinfo(&information) < 0) return -1;
    count = MIN(count, 3);
    for (int i = 0; i < count; i++) averages[i] = information.loads[i] / 65536.0;
    return count;
}

#undef getrlimit64
#undef setrlimit64
#undef prlimit64
ALIAS(prlimit64, prlimit);
ALIAS(getrlimit64, getrlimit);
ALIAS(setrlimit64, setrlimit);
