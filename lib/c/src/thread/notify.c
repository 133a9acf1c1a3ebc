#include "notify.h"
#include <stdlib.h>
#include <unistd.h>

static void *call_function(void *argument) {
    struct sigevent event = *(struct sigevent *)argument;
    free(argument);
    event.sigev_notify_function(event.sigev_value);
    return NULL;
}

void __klc_notify(const struct notification *notification) {
    const struct sigevent *event = &notification->event;
    if (event->sigev_notify == SIGEV_SIGNAL && event->sigev_signo) {
        siginfo_t information = {.si_signo = event->sigev_signo, .si_code = SI_ASYNCIO};
        information.si_pid = getpid();
        information.si_uid = getuid();
        information.si_value = event->sigev_value;
        RAW_SYSCALL(rt_sigqueueinfo, information.si_pid, information.si_signo, &information);
    } else if (event->sigev_notify == SIGEV_THREAD) {
        struct sigevent *copy = malloc(sizeof *copy);
        if (!copy) return;
        *copy = *event;
        if (pthread_create(&(pthread_t){0}, &notification->attributes, call_function, copy)) free(copy);
    }
}

int __klc_start_helper(pthread_t *thread, void *(*start)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 10);
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    int error = pthread_create(thread, &attributes, start, argument);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return error;
}
