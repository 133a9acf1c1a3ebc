/* POSIX's message queues. */
#include "../thread/notify.h"
#include <mqueue.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* The kernel wants a name without its slash. */
mqd_t mq_open(const char *name, int flags, ...) {
    if (*name != '/') return fail(EINVAL);
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    struct mq_attr *attributes = flags & O_CREAT ? va_arg(arguments, struct mq_attr *) : NULL;
    va_end(arguments);
    return SYSCALL(mq_open, name + 1, flags, mode, attributes);
}

int mq_unlink(const char *name) {
    long raw = *name == '/' ? RAW_SYSCALL(mq_unlink, name + 1) : -EINVAL;
    return __klc_syscall_result(raw == -EPERM ? -EACCES : raw);
}

int mq_close(mqd_t queue) { return SYSCALL(close, queue); }
int mq_getattr(mqd_t queue, struct mq_attr *attributes) { return mq_setattr(queue, NULL, attributes); }
int mq_setattr(mqd_t queue, const struct mq_attr *attributes, struct mq_attr *old) {
    return SYSCALL(mq_getsetattr, queue, attributes, old);
}
int mq_send(mqd_t queue, const char *from, size_t size, unsigned priority) {
    return mq_timedsend(queue, from, size, priority, NULL);
}
ssize_t mq_receive(mqd_t queue, char *to, size_t size, unsigned *priority) {
    return mq_timedreceive(queue, to, size, priority, NULL);
}
int mq_timedsend(mqd_t queue, const char *from, size_t size, unsigned priority, const struct timespec *deadline) {
    return BLOCKING_SYSCALL(mq_timedsend, queue, from, size, priority, deadline);
}
ssize_t mq_timedreceive(mqd_t queue, char *to, size_t size, unsigned *priority, const struct timespec *deadline) {
    return BLOCKING_SYSCALL(mq_timedreceive, queue, to, size, priority, deadline);
}

/* For SIGEV_THREAD the kernel sends a cookie to a netlink socket, with the reason in its last byte. */
enum { COOKIE_SIZE = 32, MESSAGE_HAS_COME = 1 };

struct watch {
    int socket;
    struct notification notification;
};

static void end_watch(struct watch *watch) {
    RAW_SYSCALL(close, watch->socket);
    free(watch);
}

static void *await_cookie(void *argument) {
    struct watch *watch = argument;
    char cookie[COOKIE_SIZE];
    if (recv(watch->socket, cookie, sizeof cookie, MSG_WAITALL) == sizeof cookie &&
        cookie[COOKIE_SIZE - 1] == MESSAGE_HAS_COME)
        __klc_notify(&watch->notification);
    end_watch(watch);
    return NULL;
}

int mq_notify(mqd_t queue, const struct sigevent *event) {
    if (!event || event->sigev_notify != SIGEV_THREAD) return SYSCALL(mq_notify, queue, event);
    struct watch *watch = malloc(sizeof *watch);
    if (!watch) return -1;
    *watch = (struct watch){socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, 0), notification_for(event)};
    struct sigevent to_socket = {
        .sigev_value.sival_ptr = (char[COOKIE_SIZE]){0}, .sigev_signo = watch->socket, .sigev_notify = SIGEV_THREAD};
    if (watch->socket < 0 || SYSCALL(mq_notify, queue, &to_socket) < 0) return end_watch(watch), -1;
    pthread_t watcher;
    if (__klc_start_helper(&watcher, await_cookie, watch))
        return mq_notify(queue, NULL), end_watch(watch), fail(ENOMEM);
    return pthread_detach(watcher);
}
