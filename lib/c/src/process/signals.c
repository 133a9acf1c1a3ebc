/* Signals, and the jumps that save and restore the signal mask. */
#include "../internal.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Machine code: where a handler returns to, and the second half of longjmp. */
void __klc_signal_return(void);
_Noreturn void __klc_resume(jmp_buf place, int value);

/* The kernel's sets have one word; ours leave room for more. */
enum { KERNEL_SET_SIZE = sizeof(uint64_t), SA_RESTORER = 0x04000000 };

struct kernel_action {
    void (*handler)(int);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    struct kernel_action wanted, previous;
    if (action)
        wanted = (struct kernel_action){action->sa_handler, (unsigned)action->sa_flags | SA_RESTORER,
                                        __klc_signal_return, action->sa_mask.__bits[0]};
    if (SYSCALL(rt_sigaction, signal, action ? &wanted : NULL, &previous, KERNEL_SET_SIZE) < 0) return -1;
    if (old)
        *old = (struct sigaction){
            .sa_handler = previous.handler, .sa_mask = {{previous.mask}}, .sa_flags = (int)previous.flags};
    return 0;
}

/* The handler stays in place, and interrupted system calls start again, as in BSD. */
sighandler_t signal(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return sigaction(number, &action, &action) < 0 ? SIG_ERR : action.sa_handler;
}

int siginterrupt(int signal, int interrupts) {
    struct sigaction action;
    if (sigaction(signal, NULL, &action) < 0) return -1;
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return sigaction(signal, &action, NULL);
}

int raise(int signal) { return SYSCALL(kill, RAW_SYSCALL(getpid), signal); }
int kill(pid_t process, int signal) { return SYSCALL(kill, process, signal); }
int killpg(pid_t group, int signal) { return group < 0 ? fail(EINVAL) : kill(-group, signal); }

int sigqueue(pid_t process, int signal, union sigval value) {
    siginfo_t information = {.si_signo = signal, .si_code = SI_QUEUE};
    information.si_pid = getpid();
    information.si_uid = getuid();
    information.si_value = value;
    return SYSCALL(rt_sigqueueinfo, process, signal, &information);
}

static inline bool is_signal(int number) { return number > 0 && number < NSIG; }

int sigemptyset(sigset_t *set) {
    *set = (sigset_t){{0}};
    return 0;
}

int sigfillset(sigset_t *set) {
    *set = (sigset_t){{~0UL}};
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
    return is_signal(signal) ? (int)(set->__bits[0] >> (signal - 1) & 1) : fail(EINVAL);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    return SYSCALL(rt_sigprocmask, how, set, old, KERNEL_SET_SIZE);
}
int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    return -RAW_SYSCALL(rt_sigprocmask, how, set, old, KERNEL_SET_SIZE);
}
int sigpending(sigset_t *set) { return SYSCALL(rt_sigpending, set, KERNEL_SET_SIZE); }
int sigsuspend(const sigset_t *mask) { return SYSCALL(rt_sigsuspend, mask, KERNEL_SET_SIZE); }
int sigaltstack(const stack_t *stack, stack_t *old) { return SYSCALL(sigaltstack, stack, old); }
int pause(void) { return SYSCALL(pause); }
unsigned alarm(unsigned seconds) { return SYSCALL(alarm, seconds); }

int sigtimedwait(const sigset_t *set, siginfo_t *information, const struct timespec *timeout) {
    return SYSCALL(rt_sigtimedwait, set, information, timeout, KERNEL_SET_SIZE);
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
