#ifndef _UNISTD_H
#define _UNISTD_H
#include <sys/types.h>
#define _POSIX_VERSION 200809L
#define _POSIX2_VERSION 200809L
#define _XOPEN_VERSION 700
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_CPUTIME 200809L
#define _POSIX_MAPPED_FILES 200809L
#define _POSIX_FSYNC 200809L
#define _POSIX_SYNCHRONIZED_IO 200809L
#define _POSIX_JOB_CONTROL 1
#define _POSIX_VDISABLE 0
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define F_ULOCK 0
#define F_LOCK 1
#define F_TLOCK 2
#define F_TEST 3
#define _SC_ARG_MAX 0
#define _SC_CHILD_MAX 1
#define _SC_CLK_TCK 2
#define _SC_NGROUPS_MAX 3
#define _SC_OPEN_MAX 4
#define _SC_VERSION 29
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_LINE_MAX 43
#define _SC_IOV_MAX 60
#define _SC_GETGR_R_SIZE_MAX 69
#define _SC_GETPW_R_SIZE_MAX 70
#define _SC_LOGIN_NAME_MAX 71
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_PHYS_PAGES 85
#define _SC_AVPHYS_PAGES 86
#define _SC_HOST_NAME_MAX 180
#define _SC_LEVEL1_DCACHE_LINESIZE 190
#define _PC_NAME_MAX 3
#define _PC_PATH_MAX 4
#define _PC_PIPE_BUF 5
typedef long intptr_t;
extern char **environ, *optarg;
extern int optind, opterr, optopt;
int getopt(int, char *const *, const char *);
ssize_t read(int, void *, size_t), pread(int, void *, size_t, off_t);
ssize_t write(int, const void *, size_t), pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int), dup(int), dup2(int, int), dup3(int, int, int), pipe(int *), pipe2(int *, int), isatty(int);
int fsync(int), fdatasync(int), ftruncate(int, off_t), truncate(const char *, off_t), lockf(int, int, off_t);
int access(const char *, int), faccessat(int, const char *, int, int), chdir(const char *), fchdir(int);
int unlink(const char *), unlinkat(int, const char *, int), rmdir(const char *), chroot(const char *);
int link(const char *, const char *), linkat(int, const char *, int, const char *, int);
int symlink(const char *, const char *), symlinkat(const char *, int, const char *);
ssize_t readlink(const char *, char *, size_t), readlinkat(int, const char *, char *, size_t);
int chown(const char *, uid_t, gid_t), lchown(const char *, uid_t, gid_t), fchown(int, uid_t, gid_t);
int fchownat(int, const char *, uid_t, gid_t, int);
char *getcwd(char *, size_t), *ttyname(int), *getlogin(void), *getpass(const char *);
int ttyname_r(int, char *, size_t), gethostname(char *, size_t), getentropy(void *, size_t);
pid_t fork(void), vfork(void), getpid(void), getppid(void), getpgrp(void), getpgid(pid_t), getsid(pid_t);
pid_t setsid(void), tcgetpgrp(int), gettid(void);
int setpgid(pid_t, pid_t), setpgrp(void), tcsetpgrp(int, pid_t), nice(int), daemon(int, int);
int execl(const char *, const char *, ...), execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...), execv(const char *, char *const *), execvp(const char *, char *const *);
int execve(const char *, char *const *, char *const *), execvpe(const char *, char *const *, char *const *);
_Noreturn void _exit(int);
uid_t getuid(void), geteuid(void);
gid_t getgid(void), getegid(void);
int setuid(uid_t), seteuid(uid_t), setreuid(uid_t, uid_t), setgid(gid_t), setegid(gid_t), setregid(gid_t, gid_t);
unsigned sleep(unsigned), alarm(unsigned);
useconds_t ualarm(useconds_t, useconds_t);
int usleep(useconds_t), pause(void), getgroups(int, gid_t *), getpagesize(void), getdtablesize(void), brk(void *);
long sysconf(int), pathconf(const char *, int), fpathconf(int, int), syscall(long, ...);
int setresuid(uid_t, uid_t, uid_t), setresgid(gid_t, gid_t, gid_t), getlogin_r(char *, size_t);
int fexecve(int, char *const *, char *const *), syncfs(int);
void sync(void), *sbrk(intptr_t), swab(const void *, void *, ssize_t);
#if defined _LARGEFILE64_SOURCE || defined _GNU_SOURCE
#define _LFS64_LARGEFILE 1
off_t lseek64(int, off_t, int);
ssize_t pread64(int, void *, size_t, off_t), pwrite64(int, const void *, size_t, off_t);
int ftruncate64(int, off_t);
#endif
#ifdef _GNU_SOURCE
#define SEEK_DATA 3
#define SEEK_HOLE 4
#define TEMP_FAILURE_RETRY(call) \
    __extension__({ \
        long __result; \
        do __result = (long)(call); \
        while (__result == -1 && errno == EINTR); \
        __result; \
    })
char *get_current_dir_name(void);
ssize_t copy_file_range(int, off_t *, int, off_t *, size_t, unsigned);
#endif
#endif
