/* Linux's own descriptors for events. */
#include "../internal.h"
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

int eventfd(unsigned count, int flags) { return SYSCALL(eventfd2, count, flags); }
int eventfd_read(int file, eventfd_t *count) { return read(file, count, sizeof *count) < 0 ? -1 : 0; }
int eventfd_write(int file, eventfd_t count) { return write(file, &count, sizeof count) < 0 ? -1 : 0; }

int timerfd_create(int clock, int flags) { return SYSCALL(timerfd_create, clock, flags); }
int timerfd_gettime(int file, struct itimerspec *value) { return SYSCALL(timerfd_gettime, file, value); }
int timerfd_settime(int file, int flags, const struct itimerspec *value, struct itimerspec *old) {
    return SYSCALL(timerfd_settime, file, flags, value, old);
}

int inotify_init(void) { return SYSCALL(inotify_init); }
int inotify_init1(int flags) { return SYSCALL(inotify_init1, flags); }
int inotify_add_watch(int file, const char *path, uint32_t events) {
    return SYSCALL(inotify_add_watch, file, path, events);
}
int inotify_rm_watch(int file, int watch) { return SYSCALL(inotify_rm_watch, file, watch); }

int prctl(int option, ...) {
    long a[4];
    va_list arguments;
    va_start(arguments, option);
    for (size_t i = 0; i < COUNT_OF(a); i++) a[i] = va_arg(arguments, long);
    va_end(arguments);
    return SYSCALL(prctl, option, a[0], a[1], a[2], a[3]);
}
