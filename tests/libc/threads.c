/* Threads: each part prints only what every schedule must give. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 6, STEPS = 4000 * ROUNDS };
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))

static pthread_t start(void *(*function)(void *), void *argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, argument)) abort();
    return thread;
}

static intptr_t finish(pthread_t thread) {
    void *result;
    if (pthread_join(thread, &result)) abort();
    return (intptr_t)result;
}

static long together(void *(*function)(void *)) {
    pthread_t threads[THREADS];
    long total = 0;
    for (intptr_t i = 0; i < THREADS; i++) threads[i] = start(function, (void *)i);
    for (int i = 0; i < THREADS; i++) total += finish(threads[i]);
    return total;
}

static struct timespec *soon(clockid_t clock) {
    static _Thread_local struct timespec time;
    clock_gettime(clock, &time);
    time.tv_nsec += 2000000;
    if (time.tv_nsec >= 1000000000) time.tv_sec++, time.tv_nsec -= 1000000000;
    return &time;
}

static pthread_barrier_t barrier;
static _Thread_local int own = 7, zeroed;
static _Thread_local _Alignas(512) char aligned;

static void *use_own_variables(void *number) {
    int was = own + zeroed + (uintptr_t)&aligned % 512;
    errno = own = zeroed = (intptr_t)number;
    if (own % 2) uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", 0));
    int is_serial = pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
    return (void *)(intptr_t)(was * 100 + is_serial + (own == (intptr_t)number && (MB_CUR_MAX > 1) == own % 2) * 10000);
}

static pthread_mutex_t mutex;
static pthread_rwlock_t rwlock;
static pthread_spinlock_t spinlock;
static sem_t semaphore;
static volatile long count, copy;

static void *count_with_mutex(void *unused) {
    for (int i = 0; i < STEPS; i++) {
        pthread_mutex_lock(&mutex);
        long seen = count;
        if (i % 500 == 0) sched_yield();
        count = seen + 1;
        pthread_mutex_unlock(&mutex);
    }
    return unused;
}

static void *count_with_others(void *unused) {
    static volatile long spun, posted;
    intptr_t torn = 0;
    for (int i = 0; i < STEPS; i++) {
        pthread_spin_lock(&spinlock), spun++, pthread_spin_unlock(&spinlock);
        sem_wait(&semaphore), posted++, sem_post(&semaphore);
        pthread_rwlock_wrlock(&rwlock), count++, i % 700 || sched_yield(), copy++, pthread_rwlock_unlock(&rwlock);
        pthread_rwlock_rdlock(&rwlock), torn += count != copy, i % 900 || sched_yield(), pthread_rwlock_unlock(&rwlock);
    }
    pthread_barrier_wait(&barrier);
    return (void *)(torn + (spun != count) + (posted != count));
}

static void *try_mutex(void *unused) { return (void *)(intptr_t)pthread_mutex_timedlock(&mutex, soon(CLOCK_REALTIME)); }
static void *unlock_mutex(void *unused) { return (void *)(intptr_t)pthread_mutex_unlock(&mutex); }
static void *try_writing(void *unused) { return (void *)(intptr_t)pthread_rwlock_timedwrlock(&rwlock, soon(CLOCK_REALTIME)); }

static void locks(void) {
    for (int kind = 0; kind < 6; kind++) {
        pthread_mutexattr_t attributes;
        pthread_mutexattr_init(&attributes);
        pthread_mutexattr_settype(&attributes, kind % 3);
        pthread_mutexattr_setrobust(&attributes, kind == 3 || kind == 5);
        pthread_mutexattr_setpshared(&attributes, kind == 4);
        pthread_mutex_init(&mutex, &attributes);
        count = 0, together(count_with_mutex), SHOW(count);
        pthread_mutex_lock(&mutex);
        SHOW(finish(start(try_mutex, 0)));
        if (kind) SHOW(finish(start(unlock_mutex, 0)));
        if (kind % 3 == 1) SHOW(pthread_mutex_lock(&mutex)), SHOW(pthread_mutex_unlock(&mutex));
        if (kind % 3 == 2) SHOW(pthread_mutex_lock(&mutex));
        SHOW(pthread_mutex_unlock(&mutex));
    }
    /* Its owner dies. */
    finish(start(try_mutex, 0));
    SHOW(pthread_mutex_lock(&mutex)), SHOW(pthread_mutex_consistent(&mutex)), SHOW(pthread_mutex_unlock(&mutex));
    finish(start(try_mutex, 0));
    SHOW(pthread_mutex_lock(&mutex)), SHOW(pthread_mutex_unlock(&mutex)), SHOW(pthread_mutex_lock(&mutex));
    pthread_mutex_init(&mutex, NULL);

    pthread_spin_init(&spinlock, 0), sem_init(&semaphore, 0, 1);
    for (int kind = 0; kind <= PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP; kind += 2) {
        pthread_rwlockattr_t attributes;
        pthread_rwlockattr_init(&attributes), pthread_rwlockattr_setkind_np(&attributes, kind);
        pthread_rwlock_init(&rwlock, &attributes);
        if (!kind) count = 0;
        SHOW(together(count_with_others));
        pthread_rwlock_rdlock(&rwlock);
        SHOW(finish(start(try_writing, 0))), SHOW(pthread_rwlock_tryrdlock(&rwlock));
        pthread_rwlock_unlock(&rwlock), pthread_rwlock_unlock(&rwlock), pthread_rwlock_wrlock(&rwlock);
        SHOW(pthread_rwlock_rdlock(&rwlock)), SHOW(pthread_rwlock_unlock(&rwlock));
    }
    sem_wait(&semaphore);
    SHOW(sem_timedwait(&semaphore, soon(CLOCK_REALTIME)) + errno);
}

/* Blocks pass through a short queue, and are freed by other threads than made them. */
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER, has_item = PTHREAD_COND_INITIALIZER;
static unsigned *queue[4];
static unsigned queued;

static void *pass_blocks(void *number) {
    intptr_t total = 0;
    for (unsigned i = 0; i < STEPS; i++) {
        unsigned words = i % 97 ? 1 + i * 7 % 300 : 1 + i * 131 % 90000, *block = NULL;
        if ((intptr_t)number % 2) block = realloc(calloc(words / 2 + 1, 4), 4 * words), block[0] = block[words - 1] = words;
        pthread_mutex_lock(&mutex);
        while (block ? queued == 4 : queued == 0) pthread_cond_wait(block ? &has_room : &has_item, &mutex);
        unsigned *taken = block ? (queue[queued++] = block, NULL) : queue[--queued];
        pthread_mutex_unlock(&mutex);
        pthread_cond_signal(block ? &has_item : &has_room);
        if (taken) total += taken[taken[0] - 1], free(taken);
    }
    return (void *)total;
}

static FILE *file;

static void *write_lines(void *number) {
    for (int i = 0; i < STEPS / 4; i++) {
        fprintf(file, "%s %d\n", "one", 1), fputs("one 1\n", file), fwrite("one 1\n", 6, 1, file);
        flockfile(file), fputs("one ", file), putc_unlocked('1', file), putc('\n', file), funlockfile(file);
        if (i % 300 == 0) fclose(fopen("/dev/null", "w")), fflush(NULL);
    }
    return number;
}

static void *read_lines(void *unused) {
    intptr_t whole = 0;
    for (char line[32]; fgets(line, sizeof line, file);) whole += strcmp(line, "one 1\n") == 0;
    return (void *)whole;
}

static void *read_bytes(void *unused) {
    intptr_t total = 0;
    for (int c; (c = getc(file)) != EOF;) total += c;
    return (void *)total;
}

static pthread_key_t keys[20];
static pthread_once_t once = PTHREAD_ONCE_INIT;
static atomic_int runs, destroyed;

static void run_once(void) { usleep(1000), runs++; }
static void destroy(void *value) { destroyed++, pthread_setspecific(keys[19], (char *)value - 1); }

static void *use_keys(void *unused) {
    pthread_once(&once, run_once);
    intptr_t seen = runs + (intptr_t)pthread_getspecific(keys[0]);
    pthread_setspecific(keys[0], (void *)1), pthread_setspecific(keys[19], (void *)3);
    return (void *)(seen + (intptr_t)pthread_getspecific(keys[0]));
}

static int never_ready[2];
static void say(void *text) { puts(text); }
static void unlock(void *held) { SHOW(pthread_mutex_unlock(held)); }

static void *block(void *way) {
    pthread_cleanup_push(say, "outer");
    pthread_cleanup_push(say, "inner");
    sem_post(&semaphore);
    sem_t empty;
    switch ((intptr_t)way) {
    case 0: read(never_ready[0], &(char){0}, 1); break;
    case 1: sleep(1000); break;
    case 2: sem_init(&empty, 0, 0), sem_wait(&empty); break;
    case 3: getc(file); break;
    case 4:
        pthread_mutex_lock(&mutex);
        pthread_cleanup_push(unlock, &mutex);
        for (;;) pthread_cond_wait(&has_item, &mutex);
        pthread_cleanup_pop(0);
    case 5:
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
        for (;;) count++;
    case 6:
        for (;;) pthread_testcancel();
    }
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(0);
    return NULL;
}

static void *resist(void *unused) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_cancel(pthread_self());
    SHOW(usleep(100));
    pthread_cleanup_push(say, "left");
    pthread_exit((void *)5);
    pthread_cleanup_pop(0);
}

static void cancelling(void) {
    pipe(never_ready);
    file = fdopen(never_ready[0], "r");
    pthread_mutex_init(&mutex, NULL);
    for (intptr_t way = 0; way < 14; way++) {
        pthread_t thread = start(block, (void *)(way / 2));
        sem_wait(&semaphore);
        if (way % 2) usleep(2000);
        SHOW(pthread_tryjoin_np(thread, NULL));
        pthread_cancel(thread);
        SHOW(finish(thread));
    }
    SHOW(ftrylockfile(file)), funlockfile(file), fclose(file);
    SHOW(finish(start(resist, 0)));
}

static atomic_bool stops;
static void *churn(void *unused) {
    while (!stops) free(malloc(5000)), fclose(tmpfile()), localtime_r(&(time_t){0}, &(struct tm){0});
    return unused;
}

static void *await_signal(void *set) {
    int signal;
    return sigwait(set, &signal), (void *)(intptr_t)signal;
}

static void *describe_self(void *stack) {
    pthread_attr_t attributes;
    char *start, name[16];
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes), pthread_attr_getstack(&attributes, (void **)&start, &size);
    pthread_setname_np(pthread_self(), "worker"), pthread_getname_np(pthread_self(), name, sizeof name);
    printf("%s %d %d\n", name, name > start && name < start + size, !stack || stack == start);
    return NULL;
}

static void *post(void *unused) { return sem_post(&semaphore), unused; }
static void expire(union sigval value) { SHOW(value.sival_int), sem_post(&semaphore); }
static void count_fork(void) { runs++; }

static void processes(void) {
    pthread_t busy = start(churn, 0);
    pthread_atfork(count_fork, count_fork, count_fork);
    fflush(stdout);
    int statuses = 0, status;
    for (int i = 0; i < 20; i++) {
        runs = 0;
        if (fork() == 0) stops = 1, fclose(tmpfile()), tzset(), finish(start(churn, malloc(5000))), _exit(runs);
        wait(&status), statuses += WEXITSTATUS(status) + runs;
    }
    SHOW(statuses), SHOW(setgid(getgid())), SHOW(system("exit 3"));
    stops = 1, finish(busy);

    struct { pthread_mutex_t mutex; pthread_cond_t changed; int value; } *shared =
        mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t of_mutex;
    pthread_condattr_t of_condition;
    pthread_mutexattr_init(&of_mutex), pthread_mutexattr_setpshared(&of_mutex, 1), pthread_mutexattr_setrobust(&of_mutex, 1);
    pthread_condattr_init(&of_condition), pthread_condattr_setpshared(&of_condition, 1);
    pthread_condattr_setclock(&of_condition, CLOCK_MONOTONIC);
    pthread_mutex_init(&shared->mutex, &of_mutex), pthread_cond_init(&shared->changed, &of_condition);
    pthread_mutex_lock(&shared->mutex);
    SHOW(pthread_cond_timedwait(&shared->changed, &shared->mutex, soon(CLOCK_MONOTONIC)));
    if (fork() == 0) pthread_mutex_lock(&shared->mutex), shared->value = 9, pthread_cond_signal(&shared->changed), _exit(0);
    while (!shared->value) status = pthread_cond_wait(&shared->changed, &shared->mutex);
    SHOW(status), wait(NULL);
}

static mtx_t standard_mutex;
static int add_standard(void *amount) { return mtx_lock(&standard_mutex), count += *(int *)amount, mtx_unlock(&standard_mutex), -4; }

static void *outlive(void *first) {
    SHOW(finish(*(pthread_t *)first));
    return NULL;
}

static void at_end(void) { puts("the last thread ends the process"); }

int main(void) {
    pthread_barrier_init(&barrier, NULL, THREADS);
    SHOW(together(use_own_variables)), SHOW(together(use_own_variables)), SHOW(own);
    locks();
    SHOW(together(pass_blocks));
    file = tmpfile();
    together(write_lines), rewind(file), SHOW(together(read_lines)), rewind(file), SHOW(together(read_bytes));
    for (int i = 0; i < 20; i++) pthread_key_create(&keys[i], i == 19 ? destroy : NULL);
    SHOW(together(use_keys)), SHOW(destroyed);
    cancelling();
    processes();

    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGUSR1), pthread_sigmask(SIG_BLOCK, &set, NULL);
    pthread_t thread = start(await_signal, &set);
    pthread_kill(thread, SIGUSR1), SHOW(finish(thread)), SHOW(pthread_join(pthread_self(), NULL));

    pthread_attr_t attributes;
    pthread_attr_init(&attributes), pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (int i = 0; i < 300; i++) pthread_create(&thread, &attributes, post, NULL) ? abort() : (void)sem_wait(&semaphore);
    void *stack = aligned_alloc(4096, 1 << 17);
    pthread_attr_init(&attributes), pthread_attr_setstack(&attributes, stack, 1 << 17);
    cpu_set_t processors;
    sched_getaffinity(0, sizeof processors, &processors), pthread_attr_setaffinity_np(&attributes, sizeof processors, &processors);
    pthread_create(&thread, &attributes, describe_self, stack), finish(thread), finish(start(describe_self, 0)), describe_self(0);

    timer_t timer;
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){{42}, .sigev_notify = SIGEV_THREAD, .sigev_notify_function = expire}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000}, NULL), sem_wait(&semaphore);
    SHOW(timer_delete(timer));

    thrd_t standard;
    int result;
    count = 0, mtx_init(&standard_mutex, mtx_plain), thrd_create(&standard, add_standard, &(int){3});
    SHOW(thrd_join(standard, &result)), SHOW(result), SHOW(count);

    fflush(stdout);
    if (fork()) return wait(NULL), 0;
    static pthread_t first;
    first = pthread_self(), atexit(at_end), start(outlive, &first);
    pthread_exit((void *)11);
}
