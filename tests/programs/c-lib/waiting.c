// not interpreted: it starts another process
/* Semaphores between processes, timers, and a condition that nobody signals. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Never reached, so the program builds. */
static inline int start_thread(void *(*work)(void *)) { return pthread_create(&(pthread_t){0}, NULL, work, NULL); }

int main(void) {
    struct {
        sem_t lock;
        volatile long count;
    } *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(&shared->lock, 1, 1);
    pid_t child = fork();
    for (int i = 0; i < 20000; i++) sem_wait(&shared->lock), shared->count++, sem_post(&shared->lock);
    if (child == 0) _exit(0);
    wait(NULL);
    printf("%ld\n", shared->count);

    char name[32];
    sprintf(name, "/waiting-%d", getpid());
    sem_t *named = sem_open(name, O_CREAT | O_EXCL, 0600, 1);
    printf("%d ", sem_open(name, O_CREAT | O_EXCL, 0600, 1) == SEM_FAILED);
    printf("%d ", sem_trywait(sem_open(name, 0)));
    printf("%d ", sem_timedwait(named, &(struct timespec){1, 0}) < 0 && errno == ETIMEDOUT);
    printf("%d\n", sem_unlink(name));

    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL);
    timer_t timer;
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value.sival_int = 7},
                 &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000}, NULL);
    siginfo_t information;
    sigwaitinfo(&set, &information);
    printf("%d %d\n", information.si_value.sival_int, timer_delete(timer));

    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    printf("%d\n", pthread_cond_timedwait(&condition, &mutex, &(struct timespec){1, 0}) == ETIMEDOUT);
}
