/* Telling a program of an event as its struct sigevent asks, for timers, message queues and asynchronous I/O. */
#pragma once
#include "../internal.h"
#include <pthread.h>
#include <signal.h>

/* A copy of the request, since the program's attributes need not last. */
struct notification {
    struct sigevent event;
    pthread_attr_t attributes;
};

static inline struct notification notification_for(const struct sigevent *event) {
    struct notification notification = {.event = *event};
    if (event->sigev_notify == SIGEV_THREAD && event->sigev_notify_attributes)
        notification.attributes = *event->sigev_notify_attributes;
    else
        pthread_attr_init(&notification.attributes);
    notification.attributes.__extras = NULL;
    notification.attributes.__is_detached = true;
    return notification;
}

void __klc_notify(const struct notification *notification);

/* Starts a thread of the library's own, with a small stack, which takes none of the program's signals. */
int __klc_start_helper(pthread_t *thread, void *(*start)(void *), void *argument);
