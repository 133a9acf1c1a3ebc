// The kernel's record of the interrupted code has the layout that <signal.h> gives it.
// not interpreted: the kernel makes the record
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>

static void handle(int number, siginfo_t *info, void *data) {
    ucontext_t *context = data;
    __asm__ volatile("pause; nop");
    long below = context->uc_mcontext.gregs[REG_RSP] - (long)&number;
    printf("%d %d %d\n", below > 0 && below < 65536, sigismember(&context->uc_sigmask, SIGUSR2),
           sigismember(&context->uc_sigmask, SIGINT));
}

int main(void) {
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO};
    sigaction(SIGUSR1, &action, NULL);
    sigaddset(&action.sa_mask, SIGUSR2);
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    raise(SIGUSR1);
}
