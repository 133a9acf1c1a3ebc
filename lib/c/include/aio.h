#ifndef _AIO_H
#define _AIO_H
#include <signal.h>
#include <time.h>
#define AIO_CANCELED 0
#define AIO_NOTCANCELED 1
#define AIO_ALLDONE 2
#define LIO_READ 0
#define LIO_WRITE 1
#define LIO_NOP 2
#define LIO_WAIT 0
#define LIO_NOWAIT 1
struct aiocb {
    int aio_fildes, aio_lio_opcode, aio_reqprio;
    volatile void *aio_buf;
    size_t aio_nbytes;
    struct sigevent aio_sigevent;
    long __unused[2];
    int __error;
    ssize_t __result;
    off_t aio_offset;
    char __reserved[32];
};
int aio_read(struct aiocb *), aio_write(struct aiocb *), aio_fsync(int, struct aiocb *),
    aio_cancel(int, struct aiocb *);
int aio_error(const struct aiocb *), aio_suspend(const struct aiocb *const *, int, const struct timespec *);
int lio_listio(int, struct aiocb *const *, int, struct sigevent *);
ssize_t aio_return(struct aiocb *);
#ifdef __KLC_NAMES_WITH_64
#define aiocb64 aiocb
#define aio_read64 aio_read
#define aio_write64 aio_write
#define aio_fsync64 aio_fsync
#define aio_cancel64 aio_cancel
#define aio_error64 aio_error
#define aio_suspend64 aio_suspend
#define aio_return64 aio_return
#define lio_listio64 lio_listio
#endif
#endif
