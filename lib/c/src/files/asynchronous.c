/* POSIX's asynchronous I/O. Each descriptor with work to do has a thread, which does its requests in order. */
#include "../thread/futex.h"
#include "../thread/notify.h"
#include <aio.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { SYNC = LIO_NOP + 1, SYNC_DATA };

/* The requests of one lio_listio, which tells the program when none is left. */
struct batch {
    int unfinished;
    struct notification notification;
};

struct request {
    struct request *next;
    struct aiocb *control;
    int file, operation;
    bool has_begun;
    struct batch *batch;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The unfinished ones, oldest first. */
static struct request *requests;
/* It grows with each request that finishes. */
static int finished_count;

static struct request **find(int file) {
    struct request **link = &requests;
    while (*link && (*link)->file != file) link = &(*link)->next;
    return link;
}

static void leave_batch(struct batch *batch) {
    if (!batch || ADD(&batch->unfinished, -1) > 1) return;
    __klc_notify(&batch->notification);
    free(batch);
}

/* `raw` is as a system call gives it. */
static void finish(struct request *request, long raw) {
    struct notification notification = notification_for(&request->control->aio_sigevent);
    request->control->__result = MAX(raw, -1);
    STORE(&request->control->__error, raw < 0 ? (int)-raw : 0);
    ADD(&finished_count, 1);
    wake(&finished_count, EVERYONE, PRIVATE);
    __klc_notify(&notification);
    leave_batch(request->batch);
    free(request);
}

static long perform(const struct request *request) {
    const struct aiocb *control = request->control;
    if (request->operation == SYNC) return RAW_SYSCALL(fsync, request->file);
    if (request->operation == SYNC_DATA) return RAW_SYSCALL(fdatasync, request->file);
    bool reads = request->operation == LIO_READ;
    long raw = __builtin_klc_syscall(reads ? SYS_pread64 : SYS_pwrite64, request->file, control->aio_buf,
                                     control->aio_nbytes, control->aio_offset);
    if (raw != -ESPIPE) return raw;
    return __builtin_klc_syscall(reads ? SYS_read : SYS_write, request->file, control->aio_buf, control->aio_nbytes);
}

static void *serve(void *first) {
    for (struct request *request = first, *next; request; request = next) {
        long raw = perform(request);
        pthread_mutex_lock(&lock);
        *find(request->file) = request->next;
        if ((next = *find(request->file))) next->has_begun = true;
        finish(request, raw);
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static int refuse(struct aiocb *control, int error) {
    control->__result = -1;
    return fail(control->__error = error);
}

static int submit(struct aiocb *control, int operation, struct batch *batch) {
    if (fcntl(control->aio_fildes, F_GETFL) < 0) return refuse(control, EBADF);
    if (operation < SYNC && (control->aio_reqprio < 0 || control->aio_reqprio > sysconf(_SC_AIO_PRIO_DELTA_MAX)))
        return refuse(control, EINVAL);
    struct request *request = malloc(sizeof *request);
    if (!request) return refuse(control, EAGAIN);
    control->__error = EINPROGRESS;
    pthread_mutex_lock(&lock);
    *request = (struct request){NULL, control, control->aio_fildes, operation, !*find(control->aio_fildes), batch};
    pthread_t server;
    bool has_failed = request->has_begun && (__klc_start_helper(&server, serve, request) || pthread_detach(server));
    if (!has_failed) {
        *find(-1) = request;
        if (batch) ADD(&batch->unfinished, 1);
    }
    pthread_mutex_unlock(&lock);
    return has_failed ? (free(request), refuse(control, EAGAIN)) : 0;
}

int aio_read(struct aiocb *control) { return submit(control, LIO_READ, NULL); }
int aio_write(struct aiocb *control) { return submit(control, LIO_WRITE, NULL); }
int aio_error(const struct aiocb *control) { return LOAD(&control->__error); }
ssize_t aio_return(struct aiocb *control) { return control->__result; }
int aio_fsync(int kind, struct aiocb *control) {
    return kind == O_SYNC || kind == O_DSYNC ? submit(control, kind == O_SYNC ? SYNC : SYNC_DATA, NULL) : fail(EINVAL);
}

int aio_cancel(int file, struct aiocb *control) {
    if (fcntl(file, F_GETFL) < 0) return -1;
    if (control && control->aio_fildes != file) return fail(EINVAL);
    int result = AIO_ALLDONE;
    pthread_mutex_lock(&lock);
    for (struct request **link = &requests, *request; (request = *link);) {
        bool is_meant = request->file == file && (!control || request->control == control);
        if (is_meant && !request->has_begun) {
            *link = request->next;
            finish(request, -ECANCELED);
            if (result == AIO_ALLDONE) result = AIO_CANCELED;
        } else {
            link = &request->next;
            if (is_meant) result = AIO_NOTCANCELED;
        }
    }
    pthread_mutex_unlock(&lock);
    return result;
}

int aio_suspend(const struct aiocb *const *controls, int count, const struct timespec *timeout) {
    struct timespec end;
    if (timeout) {
        clock_gettime(CLOCK_MONOTONIC, &end);
        long nanoseconds = end.tv_nsec + timeout->tv_nsec;
        end = (struct timespec){end.tv_sec + timeout->tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    }
    for (;;) {
        int seen = LOAD(&finished_count), awaited = 0;
        for (int i = 0; i < count; i++) {
            if (controls[i] && aio_error(controls[i]) != EINPROGRESS) return 0;
            awaited += controls[i] != NULL;
        }
        if (!awaited) return 0;
        int error = __klc_wait_cancellably(&finished_count, seen, PRIVATE,
                                           (struct deadline){CLOCK_MONOTONIC, timeout ? &end : NULL});
        if (error == ECANCELED) pthread_testcancel();
        if (error) return fail(error == ETIMEDOUT ? EAGAIN : error);
    }
}

static bool is_work(const struct aiocb *control) { return control && control->aio_lio_opcode != LIO_NOP; }

int lio_listio(int mode, struct aiocb *const *controls, int count, struct sigevent *event) {
    if ((mode != LIO_WAIT && mode != LIO_NOWAIT) || count < 0) return fail(EINVAL);
    struct batch *batch = NULL;
    if (mode == LIO_NOWAIT && event) {
        if (!(batch = malloc(sizeof *batch))) return fail(EAGAIN);
        *batch = (struct batch){1, notification_for(event)};
    }
    bool has_failed = false;
    for (int i = 0; i < count; i++) {
        if (!is_work(controls[i])) continue;
        int operation = controls[i]->aio_lio_opcode;
        if ((operation == LIO_READ || operation == LIO_WRITE ? submit(controls[i], operation, batch)
                                                             : refuse(controls[i], EINVAL)) < 0)
            has_failed = true;
    }
    leave_batch(batch);
    for (int i = 0; mode == LIO_WAIT && i < count; i++) {
        if (!is_work(controls[i])) continue;
        if (aio_suspend((const struct aiocb *const *)&controls[i], 1, NULL) < 0) return -1;
        if (aio_error(controls[i])) has_failed = true;
    }
    return has_failed ? fail(EIO) : 0;
}

#undef aio_read64
#undef aio_write64
#undef aio_fsync64
#undef aio_cancel64
#undef aio_error64
#undef aio_suspend64
#undef aio_return64
#undef lio_listio64
ALIAS(aio_read64, aio_read);
ALIAS(aio_write64, aio_write);
ALIAS(aio_fsync64, aio_fsync);
ALIAS(aio_cancel64, aio_cancel);
ALIAS(aio_error64, aio_error);
ALIAS(aio_suspend64, aio_suspend);
ALIAS(aio_return64, aio_return);
ALIAS(lio_listio64, lio_listio);
