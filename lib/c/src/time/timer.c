/* POSIX's timers. */
#include "../thread/notify.h"
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A timer_t is the kernel's number or, for SIGEV_THREAD, the address of one of these. Its thread waits for the timer's
 * signal, and starts another to run the program's function. */
struct watched_timer {
    int id;
    struct notification notification;
    pthread_t watcher;
    pid_t watcher_id;
    pthread_barrier_t started;
    _Atomic bool is_deleted;
};

static struct watched_timer *watched(timer_t timer) { return (uintptr_t)timer > INT_MAX ? timer : NULL; }
static long id_of(timer_t timer) { return watched(timer) ? watched(timer)->id : (long)timer; }

static void *watch(void *argument) {
    struct watched_timer *timer = argument;
    uint64_t all = ~(1UL << (BROADCAST_SIGNAL - 1)), awaited = 1UL << (CANCEL_SIGNAL - 1);
    RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, &all, 0, sizeof all);
    timer->watcher_id = gettid();
    pthread_barrier_wait(&timer->started);
    for (siginfo_t information; !timer->is_deleted;) {
        bool has_expired = RAW_SYSCALL(rt_sigtimedwait, &awaited, &information, 0, sizeof awaited) > 0 &&
                           information.si_code == SI_TIMER;
        if (has_expired && !timer->is_deleted) __klc_notify(&timer->notification);
    }
    return NULL;
}

static void stop_watching(struct watched_timer *timer) {
    DEFER_CANCELLING;
    timer->is_deleted = true;
    tgkill(getpid(), timer->watcher_id, CANCEL_SIGNAL);
    pthread_join(timer->watcher, NULL);
    free(timer);
}

static int create_watched(clockid_t clock, const struct sigevent *event, timer_t *result) {
    struct watched_timer *timer = calloc(1, sizeof *timer);
    if (!timer) return fail(EAGAIN);
    timer->notification = notification_for(event);
    pthread_barrier_init(&timer->started, NULL, 2);
    if (__klc_start_helper(&timer->watcher, watch, timer)) return free(timer), fail(EAGAIN);
    pthread_barrier_wait(&timer->started);
    struct sigevent to_watcher = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = CANCEL_SIGNAL};
    to_watcher._sigev_un._tid = timer->watcher_id;
    long raw = RAW_SYSCALL(timer_create, clock, &to_watcher, &timer->id);
    if (raw < 0) return stop_watching(timer), fail(-raw);
    *result = timer;
    return 0;
}

int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer) {
    if (event && event->sigev_notify == SIGEV_THREAD) return create_watched(clock, event, timer);
    int id;
    if (SYSCALL(timer_create, clock, event, &id) < 0) return -1;
    *timer = (timer_t)(intptr_t)id;
    return 0;
}

int timer_delete(timer_t timer) {
    if (SYSCALL(timer_delete, id_of(timer)) < 0) return -1;
    if (watched(timer)) stop_watching(timer);
    return 0;
}

int timer_getoverrun(timer_t timer) { return SYSCALL(timer_getoverrun, id_of(timer)); }
int timer_gettime(timer_t timer, struct itimerspec *value) { return SYSCALL(timer_gettime, id_of(timer), value); }
int timer_settime(timer_t timer, int flags, const struct itimerspec *value, struct itimerspec *old) {
    return SYSCALL(timer_settime, id_of(timer), flags, value, old);
}
