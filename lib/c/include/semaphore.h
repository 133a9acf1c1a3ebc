#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H
#include <fcntl.h>
#define SEM_FAILED ((sem_t *)0)
#define SEM_VALUE_MAX 0x7fffffff
typedef struct {
    int __value, __waiters;
    long __unused[3];
} sem_t;
int sem_init(sem_t *, int, unsigned), sem_destroy(sem_t *), sem_post(sem_t *), sem_getvalue(sem_t *, int *);
int sem_wait(sem_t *), sem_trywait(sem_t *), sem_timedwait(sem_t *, const struct timespec *);
int sem_clockwait(sem_t *, clockid_t, const struct timespec *);
sem_t *sem_open(const char *, int, ...);
int sem_close(sem_t *), sem_unlink(const char *);
#endif
