/* Signals, and the jumps that save and restore the signal mask. */
#include "../thread/thread.h"
#include "../trace/trace.h"
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

/* Machine code: one byte and then where a handler returns to, and the second half of longjmp. */
void __restore_rt(void);
_Noreturn void __klc_resume(jmp_buf place, int value);

/* The kernel's sets have one word; ours leave room for more. */
enum { KERNEL_SET_SIZE = sizeof(uint64_t), SA_RESTORER = 0x04000000 };

struct kernel_action {
    void (*handler)(int);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

static inline bool is_signal(int number) {
    return number > 0 && number < NSIG && number != CANCEL_SIGNAL && number != BROADCAST_SIGNAL;
}

#define OWN_SIGNALS (1UL << (CANCEL_SIGNAL - 1) | 1UL << (BROADCAST_SIGNAL - 1))

static int change_action(int signal, const struct sigaction *action, struct sigaction *old) {
    struct kernel_action wanted, previous;
    if (action)
        wanted = (struct kernel_action){action->sa_handler, (unsigned)action->sa_flags | SA_RESTORER,
                                        (void (*)(void))((char *)__restore_rt + 1), action->sa_mask.__bits[0]};
    if (SYSCALL(rt_sigaction, signal, action ? &wanted : NULL, &previous, KERNEL_SET_SIZE) < 0) return -1;
    /* A program under `klc run` does not see the handler that prints its backtrace. */
    if (&__klc_tracer && previous.handler && (void *)previous.handler == __klc_tracer.on_fatal_signal)
        previous = (struct kernel_action){0};
    if (old)
        *old = (struct sigaction){
            .sa_handler = previous.handler, .sa_mask = {{previous.mask}}, .sa_flags = (int)previous.flags};
    return 0;
}

int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    return is_signal(signal) ? change_action(signal, action, old) : fail(EINVAL);
}

void __klc_handle_own_signal(int signal, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    change_action(signal, &action, NULL);
}

/* As siginterrupt has it. */
static bool interrupts_calls[NSIG];

/* The handler stays in place, and interrupted system calls start again, as in BSD. */
sighandler_t signal(int number, sighandler_t handler) {
    if (!is_signal(number) || handler == SIG_ERR) return errno = EINVAL, SIG_ERR;
    struct sigaction action = {.sa_handler = handler, .sa_flags = interrupts_calls[number] ? 0 : SA_RESTART};
    return sigaction(number, &action, &action) < 0 ? SIG_ERR : action.sa_handler;
}

/* The handler serves once, as in System V. glibc's headers make `signal` this one under a strict -std. */
sighandler_t sysv_signal(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_NODEFER};
    return sigaction(number, &action, &action) < 0 ? SIG_ERR : action.sa_handler;
}

ALIAS(__sysv_signal, sysv_signal);
ALIAS(bsd_signal, signal);
int __libc_current_sigrtmin(void) { return BROADCAST_SIGNAL + 1; }
int __libc_current_sigrtmax(void) { return NSIG - 1; }

int siginterrupt(int signal, int interrupts) {
    struct sigaction action;
    if (sigaction(signal, NULL, &action) < 0) return -1;
    interrupts_calls[signal] = interrupts;
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return sigaction(signal, &action, NULL);
}

int raise(int signal) { return SYSCALL(tkill, RAW_SYSCALL(gettid), signal); }
int kill(pid_t process, int signal) { return SYSCALL(kill, process, signal); }
int tgkill(pid_t process, pid_t thread, int signal) { return SYSCALL(tgkill, process, thread, signal); }
int killpg(pid_t group, int signal) { return group < 0 ? fail(EINVAL) : kill(-group, signal); }

int sigqueue(pid_t process, int signal, union sigval value) {
    siginfo_t information = {.si_signo = signal, .si_code = SI_QUEUE};
    information.si_pid = getpid();
    information.si_uid = getuid();
    information.si_value = value;
    return SYSCALL(rt_sigqueueinfo, process, signal, &information);
}

int sigemptyset(sigset_t *set) {
    *set = (sigset_t){{0}};
    return 0;
}

int sigfillset(sigset_t *set) {
    *set = (sigset_t){{~OWN_SIGNALS}};
    return 0;
}

int sigaddset(sigset_t *set, int signal) {
    if (!is_signal(signal)) return fail(EINVAL);
    set->__bits[0] |= 1UL << (signal - 1);
    return 0;
}

int sigdelset(sigset_t *set, int signal) {
    if (!is_signal(signal)) return fail(EINVAL);
    set->__bits[0] &= ~(1UL << (signal - 1));
    return 0;
}

int sigismember(const sigset_t *set, int signal) {
    return signal > 0 && signal < NSIG ? (int)(set->__bits[0] >> (signal - 1) & 1) : fail(EINVAL);
}

int sigisemptyset(const sigset_t *set) { return !set->__bits[0]; }
int sigorset(sigset_t *set, const sigset_t *a, const sigset_t *b) {
    return *set = (sigset_t){{a->__bits[0] | b->__bits[0]}}, 0;
}
int sigandset(sigset_t *set, const sigset_t *a, const sigset_t *b) {
    return *set = (sigset_t){{a->__bits[0] & b->__bits[0]}}, 0;
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    uint64_t allowed = set ? set->__bits[0] & ~OWN_SIGNALS : 0;
    return -RAW_SYSCALL(rt_sigprocmask, how, set ? &allowed : NULL, old, KERNEL_SET_SIZE);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    int error = pthread_sigmask(how, set, old);
    return error ? fail(error) : 0;
}

/* System V's interface. */
static int change_one(int how, int signal, sigset_t *old) {
    sigset_t set = {0};
    return sigaddset(&set, signal) < 0 ? -1 : sigprocmask(how, &set, old);
}

int sighold(int signal) { return change_one(SIG_BLOCK, signal, NULL); }
int sigrelse(int signal) { return change_one(SIG_UNBLOCK, signal, NULL); }
int sigignore(int signal) { return sigaction(signal, &(struct sigaction){.sa_handler = SIG_IGN}, NULL); }

int __xpg_sigpause(int signal) {
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    return sigdelset(&mask, signal) < 0 ? -1 : sigsuspend(&mask);
}

sighandler_t sigset(int signal, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler};
    sigset_t old;
    if (sigaction(signal, handler == SIG_HOLD ? NULL : &action, &action) < 0) return SIG_ERR;
    change_one(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, signal, &old);
    return sigismember(&old, signal) ? SIG_HOLD : action.sa_handler;
}

int sigpending(sigset_t *set) { return SYSCALL(rt_sigpending, set, KERNEL_SET_SIZE); }
int sigsuspend(const sigset_t *mask) { return BLOCKING_SYSCALL(rt_sigsuspend, mask, KERNEL_SET_SIZE); }
int sigaltstack(const stack_t *stack, stack_t *old) { return SYSCALL(sigaltstack, stack, old); }
int pause(void) { return BLOCKING_SYSCALL(pause); }
unsigned alarm(unsigned seconds) { return SYSCALL(alarm, seconds); }

int sigtimedwait(const sigset_t *set, siginfo_t *information, const struct timespec *timeout) {
    int signal = BLOCKING_SYSCALL(rt_sigtimedwait, set, information, timeout, KERNEL_SET_SIZE);
    /* POSIX has raise send a signal as kill does. */
    if (signal > 0 && information && information->si_code == SI_TKILL) information->si_code = SI_USER;
    return signal;
}
int sigwaitinfo(const sigset_t *set, siginfo_t *information) { return sigtimedwait(set, information, NULL); }

int sigwait(const sigset_t *set, int *signal) {
    int found;
    while ((found = sigwaitinfo(set, NULL)) < 0)
        if (errno != EINTR) return errno;
    *signal = found;
    return 0;
}

NOINLINE void longjmp(jmp_buf place, int value) {
    if (place->__mask_saved) RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, place->__mask, 0, KERNEL_SET_SIZE);
    __klc_resume(place, value ? value : 1);
}

void _longjmp(jmp_buf place, int value) { longjmp(place, value); }
void siglongjmp(sigjmp_buf place, int value) { longjmp(place, value); }

/* 4.2BSD's masks, which hold the first 32 signals in an int. */
static int change_short_mask(int how, unsigned mask) {
    sigset_t set = {{mask}}, old;
    return sigprocmask(how, &set, &old) < 0 ? -1 : (int)old.__bits[0];
}
int sigblock(int mask) { return change_short_mask(SIG_BLOCK, mask); }
int sigsetmask(int mask) { return change_short_mask(SIG_SETMASK, mask); }
int siggetmask(void) { return sigblock(0); }
