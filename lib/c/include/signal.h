#ifndef _SIGNAL_H
#define _SIGNAL_H
#include <sys/types.h>
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGIOT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGSTKFLT 16
#define SIGCHLD 17
#define SIGCLD 17
#define SIGCONT 18
#define SIGSTOP 19
#define SIGTSTP 20
#define SIGTTIN 21
#define SIGTTOU 22
#define SIGURG 23
#define SIGXCPU 24
#define SIGXFSZ 25
#define SIGVTALRM 26
#define SIGPROF 27
#define SIGWINCH 28
#define SIGIO 29
#define SIGPOLL 29
#define SIGPWR 30
#define SIGSYS 31
#define SIGRTMIN (__libc_current_sigrtmin())
#define SIGRTMAX (__libc_current_sigrtmax())
#define _NSIG 65
#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int)) - 1)
#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
#define SA_NOCLDSTOP 1
#define SA_NOCLDWAIT 2
#define SA_SIGINFO 4
#define SA_ONSTACK 0x08000000
#define SA_RESTART 0x10000000
#define SA_NODEFER 0x40000000
#define SA_RESETHAND 0x80000000
#ifdef __KLC_EXTENSIONS
#define SI_ASYNCNL (-60)
#define SI_SIGIO (-5)
#define SI_ASYNCIO (-4)
#define SI_MESGQ (-3)
#define SEGV_BNDERR 3
#define SEGV_PKUERR 4
#define SEGV_MTEAERR 8
#define SEGV_MTESERR 9
#define SEGV_ACCADI 5
#define SEGV_ADIDERR 6
#define SEGV_ADIPERR 7
#define BUS_MCEERR_AR 4
#define BUS_MCEERR_AO 5
#define POLL_IN 1
#define POLL_OUT 2
#define POLL_MSG 3
#define POLL_ERR 4
#define POLL_PRI 5
#define POLL_HUP 6
#define NSIG _NSIG
#define SIGEV_SIGNAL 0
#define SIGEV_NONE 1
#define SA_NOMASK SA_NODEFER
#define SA_ONESHOT SA_RESETHAND
#define ILL_ILLADR 3
#define ILL_ILLTRP 4
#define ILL_PRVOPC 5
#define ILL_PRVREG 6
#define ILL_COPROC 7
#define ILL_BADSTK 8
#define SS_ONSTACK 1
#define SS_DISABLE 2
#ifdef _GNU_SOURCE
#define TRAP_BRKPT 1
#define TRAP_TRACE 2
#define TRAP_BRANCH 3
#define TRAP_HWBKPT 4
#define TRAP_UNK 5
/* A signal's frame holds all the registers, so its size depends on the processor. */
long sysconf(int);
#define SIGSTKSZ sysconf(250)
#define MINSIGSTKSZ SIGSTKSZ
#else
#define MINSIGSTKSZ 2048
#define SIGSTKSZ 8192
#endif
#define SIG_HOLD ((void (*)(int))2)
#define SIGEV_THREAD 2
#define SIGEV_THREAD_ID 4
#define SI_USER 0
#define SI_KERNEL 128
#define SI_QUEUE (-1)
#define SI_TIMER (-2)
#define SI_TKILL (-6)
#define SEGV_MAPERR 1
#define SEGV_ACCERR 2
#define BUS_ADRALN 1
#define BUS_ADRERR 2
#define BUS_OBJERR 3
#define ILL_ILLOPC 1
#define ILL_ILLOPN 2
#define FPE_INTDIV 1
#define FPE_INTOVF 2
#define FPE_FLTDIV 3
#define FPE_FLTOVF 4
#define FPE_FLTUND 5
#define FPE_FLTRES 6
#define FPE_FLTINV 7
#define FPE_FLTSUB 8
#define CLD_EXITED 1
#define CLD_KILLED 2
#define CLD_DUMPED 3
#define CLD_TRAPPED 4
#define CLD_STOPPED 5
#define CLD_CONTINUED 6
#endif
typedef int sig_atomic_t;
typedef void (*sighandler_t)(int), (*__sighandler_t)(int), (*sig_t)(int);
union sigval {
    int sival_int;
    void *sival_ptr;
};
typedef struct {
    int si_signo, si_errno, si_code;
    union {
        struct {
            pid_t si_pid;
            uid_t si_uid;
            union {
                union sigval si_value;
                int si_int, si_status;
                void *si_ptr;
            };
            clock_t si_utime, si_stime;
        };
        struct {
            int si_timerid, si_overrun;
        };
        struct {
            void *si_addr;
            short si_addr_lsb;
            union {
                struct {
                    void *si_lower, *si_upper;
                };
                unsigned si_pkey;
            };
        };
        struct {
            void *si_call_addr;
            int si_syscall;
            unsigned si_arch;
        };
        struct {
            long si_band;
            int si_fd;
        };
        char __size[112];
    };
} siginfo_t;
struct sigaction {
    union {
        void (*sa_handler)(int);
        void (*sa_sigaction)(int, siginfo_t *, void *);
    };
    sigset_t sa_mask;
    int sa_flags;
    void (*sa_restorer)(void);
};
typedef union sigval sigval_t;
typedef struct sigevent {
    union sigval sigev_value;
    int sigev_signo, sigev_notify;
    union {
        struct {
            void (*sigev_notify_function)(union sigval);
            pthread_attr_t *sigev_notify_attributes;
        };
        union {
            pid_t _tid;
            int __size[12];
        } _sigev_un;
    };
} sigevent_t;
typedef struct {
    void *ss_sp;
    int ss_flags;
    size_t ss_size;
} stack_t;
#ifdef __KLC_EXTENSIONS
#include <bits/ucontext.h>
#define sigmask(signal) ((int)(1U << ((signal)-1)))
#endif
#ifdef _GNU_SOURCE
#define REG_R8 0
#define REG_R9 1
#define REG_R10 2
#define REG_R11 3
#define REG_R12 4
#define REG_R13 5
#define REG_R14 6
#define REG_R15 7
#define REG_RDI 8
#define REG_RSI 9
#define REG_RBP 10
#define REG_RBX 11
#define REG_RDX 12
#define REG_RAX 13
#define REG_RCX 14
#define REG_RSP 15
#define REG_RIP 16
#define REG_EFL 17
#define REG_CSGSFS 18
#define REG_ERR 19
#define REG_TRAPNO 20
#define REG_OLDMASK 21
#define REG_CR2 22
#endif
void (*signal(int, void (*)(int)))(int);
int raise(int), kill(pid_t, int), killpg(pid_t, int), sigqueue(pid_t, int, union sigval), siginterrupt(int, int);
int sigaction(int, const struct sigaction *, struct sigaction *), sigaltstack(const stack_t *, stack_t *);
int sigemptyset(sigset_t *), sigfillset(sigset_t *), sigaddset(sigset_t *, int), sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int), sigpending(sigset_t *), sigsuspend(const sigset_t *);
int sigprocmask(int, const sigset_t *, sigset_t *), pthread_sigmask(int, const sigset_t *, sigset_t *);
int sigwait(const sigset_t *, int *), sigwaitinfo(const sigset_t *, siginfo_t *);
int sigtimedwait(const sigset_t *, siginfo_t *, const struct timespec *);
void psignal(int, const char *), psiginfo(const siginfo_t *, const char *);
int pthread_kill(pthread_t, int), __libc_current_sigrtmin(void), __libc_current_sigrtmax(void);
int sigblock(int), sigsetmask(int), siggetmask(void);
int sighold(int), sigrelse(int), sigignore(int), sigpause(int) __asm__("__xpg_sigpause");
__sighandler_t sigset(int, __sighandler_t), bsd_signal(int, __sighandler_t), sysv_signal(int, __sighandler_t);
#ifdef _GNU_SOURCE
int sigisemptyset(const sigset_t *), pthread_sigqueue(pthread_t, int, union sigval), tgkill(pid_t, pid_t, int);
int sigorset(sigset_t *, const sigset_t *, const sigset_t *), sigandset(sigset_t *, const sigset_t *, const sigset_t *);
#endif
#ifdef __KLC_EXTENSIONS
#define SA_INTERRUPT 0x20000000
#define SA_STACK SA_ONSTACK
#endif
#endif
