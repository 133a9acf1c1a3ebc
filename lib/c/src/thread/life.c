/* Making threads, and their ends. */
#include "../malloc/heap.h"
#include "../process/clone.h"
#include "../stdio/stream.h"
#include "storage.h"
#include "thread.h"
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    THREAD_FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                   CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
    /* The mappings of ended threads are kept up to this much, since new ones cost page faults. */
    SPARE_LIMIT = 64 << 20,
};

struct thread *__klc_threads;
/* A detached thread cannot unmap its own stack, so it comes here while it may still be running. */
static struct thread *spares;

static void push(struct thread **list, struct thread *thread) {
    thread->next = *list;
    thread->link = list;
    if (thread->next) thread->next->link = &thread->next;
    *list = thread;
}

static void unlink_thread(struct thread *thread) {
    *thread->link = thread->next;
    if (thread->next) thread->next->link = thread->link;
}

static void add_spare(struct thread *thread) {
    size_t total = 0;
    for (struct thread *spare = spares, *next; spare; spare = next) {
        next = spare->next;
        total += spare->mapping_size;
        if (total > SPARE_LIMIT && !LOAD(&spare->id)) {
            unlink_thread(spare);
            RAW_SYSCALL(munmap, spare->mapping, spare->mapping_size);
        }
    }
    if (thread->mapping) push(&spares, thread);
}

static char *take_spare(size_t size, size_t guard_size) {
    HOLD_GLOBAL(THREADS_LOCK);
    for (struct thread *spare = spares; spare; spare = spare->next) {
        if (spare->mapping_size == size && spare->guard_size == guard_size && !LOAD(&spare->id)) {
            unlink_thread(spare);
            return spare->mapping;
        }
    }
    return NULL;
}

static char *map_stack(size_t size, size_t guard_size) {
    long mapping = RAW_SYSCALL(mmap, 0, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping < 0) return NULL;
    if (RAW_SYSCALL(mprotect, mapping + guard_size, size - guard_size, PROT_READ | PROT_WRITE) == 0)
        return (char *)mapping;
    RAW_SYSCALL(munmap, mapping, size);
    return NULL;
}

/* How far `self` lies below any thread's pointer. */
static size_t record_depth;

static struct thread_header *header_of(struct thread *thread) {
    return (struct thread_header *)((uintptr_t)thread + record_depth);
}

/* Lays out | guard | stack | variables | header |, and gives the record among the variables. */
static struct thread *allocate_thread(const pthread_attr_t *attributes) {
    size_t variables_size = (uintptr_t)&__klc_main_thread_pointer - (uintptr_t)__klc_main_thread_block;
    size_t alignment = MAX((uintptr_t)__klc_thread_alignment, 64);
    size_t guard_size = attributes->__stack ? 0 : round_up(attributes->__guard_size, PAGE_SIZE);
    size_t stack_size = attributes->__stack ? 0 : attributes->__stack_size;
    if (stack_size > 1UL << 46 || attributes->__guard_size > 1UL << 46) return NULL;
    size_t size =
        round_up(guard_size + stack_size + variables_size + alignment + sizeof(struct thread_header), PAGE_SIZE);
    char *spare = take_spare(size, guard_size), *mapping = spare ? spare : map_stack(size, guard_size);
    if (!mapping) return NULL;

    struct thread_header *header = (void *)(((uintptr_t)mapping + size - sizeof *header) & -alignment);
    *header = (struct thread_header){.itself = header, .canary = __klc_main_thread_pointer.canary};
    char *variables = (char *)header - variables_size;
    if (spare) memset(variables, 0, variables_size);
    memcpy(variables, __klc_thread_image, (uintptr_t)__klc_thread_image_end - (uintptr_t)__klc_thread_image);

    struct thread *thread = (struct thread *)((char *)header - record_depth);
    thread->mapping = mapping;
    thread->mapping_size = size;
    thread->guard_size = guard_size;
    thread->stack = attributes->__stack ? attributes->__stack : mapping + guard_size;
    thread->stack_size = attributes->__stack ? attributes->__stack_size : (size_t)(variables - thread->stack) & -16;
    return thread;
}

/* Where a thread is told how to begin. It lies at the top of the thread's stack. */
struct launch {
    uint64_t signal_mask;
    /* Set while its creator is still scheduling it. */
    int is_held;
    bool is_abandoned;
};

static void set_signal_mask(uint64_t mask, uint64_t *old) {
    RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, &mask, old, sizeof mask);
}

/* No handler of the program's may run on a thread that is half made or half gone. */
static void block_signals(uint64_t *old) { set_signal_mask(~(1UL << (BROADCAST_SIGNAL - 1)), old); }

static _Noreturn void finish(void) {
    __klc_run_key_destructors();
    if (!__klc_threading) exit(0);
    __klc_release_held_streams();
    __klc_leave_heap();
    uint64_t mask;
    block_signals(&mask);
    __klc_lock(&__klc_locks[THREADS_LOCK]);
    if (__klc_threads == &self && !self.next) {
        __klc_unlock(&__klc_locks[THREADS_LOCK]);
        set_signal_mask(mask, NULL);
        exit(0);
    }
    unlink_thread(&self);
    if (EXCHANGE(&self.fate, ENDED) == DETACHED) add_spare(&self);
    __klc_unlock(&__klc_locks[THREADS_LOCK]);
    for (;;) RAW_SYSCALL(exit, 0);
}

static void begin(void *argument) {
    struct launch *launch = argument;
    while (LOAD(&launch->is_held)) __klc_wait(&launch->is_held, true, PRIVATE, NEVER);
    if (launch->is_abandoned) finish();
    __klc_join_heap();
    set_signal_mask(launch->signal_mask, NULL);
    pthread_exit(self.start(self.argument));
}

static int schedule(struct thread *thread, const pthread_attr_t *attributes) {
    const struct __klc_thread_extras *extras = attributes->__extras;
    long result = extras ? RAW_SYSCALL(sched_setaffinity, thread->id, extras->processors_size, extras->processors) : 0;
    if (result == 0 && attributes->__is_scheduled)
        result = RAW_SYSCALL(sched_setscheduler, thread->id, attributes->__policy, &attributes->__priority);
    return (int)-result;
}

static int launch_thread(struct thread *thread, const pthread_attr_t *attributes) {
    struct launch *launch = (struct launch *)(((uintptr_t)thread->stack + thread->stack_size) & -16) - 1;
    bool is_held = attributes->__extras || attributes->__is_scheduled;
    uint64_t mask;
    block_signals(&mask);
    *launch = (struct launch){mask & ~(1UL << (CANCEL_SIGNAL - 1)), .is_held = is_held};

    static unsigned thread_count;
    int error = 0;
    __klc_lock(&__klc_locks[THREADS_LOCK]);
    thread->number = thread_count++ % (1 << 26) + 1;
    if (__klc_clone(THREAD_FLAGS, first_frame(launch, begin, launch), &thread->id, &thread->id, header_of(thread)) <
        0) {
        add_spare(thread);
        error = EAGAIN;
    } else {
        push(&__klc_threads, thread);
        if (is_held && (error = schedule(thread, attributes))) {
            launch->is_abandoned = true;
            thread->fate = DETACHED;
        }
        if (is_held) {
            STORE(&launch->is_held, false);
            wake(&launch->is_held, 1, PRIVATE);
        }
    }
    __klc_unlock(&__klc_locks[THREADS_LOCK]);
    set_signal_mask(mask, NULL);
    return error;
}

int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    __klc_become_threaded();
    pthread_attr_t defaults;
    if (!attributes) {
        pthread_attr_init(&defaults);
        attributes = &defaults;
    }
    struct thread *thread = allocate_thread(attributes);
    if (!thread) return EAGAIN;
    thread->start = start;
    thread->argument = argument;
    thread->fate = attributes->__is_detached ? DETACHED : JOINABLE;
    *handle = (pthread_t)thread;
    return launch_thread(thread, attributes);
}

void __pthread_register_cancel(__pthread_unwind_buf_t *cleanup) {
    cleanup->__outer = self.cleanup;
    self.cleanup = cleanup;
}

void __pthread_unregister_cancel(__pthread_unwind_buf_t *cleanup) { self.cleanup = cleanup->__outer; }

static _Noreturn void unwind(void) {
    __pthread_unwind_buf_t *cleanup = self.cleanup;
    if (!cleanup) finish();
    self.cleanup = cleanup->__outer;
    longjmp((struct __jmp_buf_tag *)cleanup->__place, 1);
}

void __pthread_unwind_next(__pthread_unwind_buf_t *done) { (void)done, unwind(); }

void pthread_exit(void *result) {
    self.result = result;
    self.ignores_cancelling = true;
    unwind();
}

static void reclaim(struct thread *thread) {
    HOLD_GLOBAL(THREADS_LOCK);
    add_spare(thread);
}

int pthread_clockjoin_np(pthread_t handle, void **result, clockid_t clock, const struct timespec *time) {
    struct thread *thread = thread_of(handle);
    if (!thread) return ESRCH;
    if (thread == &self) return EDEADLK;
    if (LOAD(&thread->fate) == DETACHED) return EINVAL;
    pthread_testcancel();
    for (int id; (id = LOAD(&thread->id));) {
        /* The kernel's wake-up is a shared one. */
        int error = __klc_wait_cancellably(&thread->id, id, SHARED, (struct deadline){clock, time});
        if (error == ECANCELED) pthread_testcancel();
        if (error && error != EINTR) return error;
    }
    if (result) *result = thread->result;
    reclaim(thread);
    return 0;
}

int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *time) {
    return pthread_clockjoin_np(handle, result, CLOCK_REALTIME, time);
}
int pthread_join(pthread_t handle, void **result) { return pthread_timedjoin_np(handle, result, NULL); }
int pthread_tryjoin_np(pthread_t handle, void **result) { return id_of(handle) ? EBUSY : pthread_join(handle, result); }

int pthread_detach(pthread_t handle) {
    struct thread *thread = thread_of(handle);
    if (!thread) return ESRCH;
    if (REPLACE(&thread->fate, JOINABLE, DETACHED)) return 0;
    if (LOAD(&thread->fate) == DETACHED) return EINVAL;
    reclaim(thread);
    return 0;
}

pthread_t pthread_self(void) { return (pthread_t)&self; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

/* The child has only the thread that forked, so no lock of the library's may be another's at that moment. */
static long fork_with_threads(void) {
    for (int i = 0; i < GLOBAL_LOCK_COUNT; i++) __klc_lock(&__klc_locks[i]);
    __klc_for_each_heap_lock(__klc_lock);
    long result = RAW_SYSCALL(fork);
    if (result == 0) {
        forget_kernel_state();
        self.id = RAW_SYSCALL(set_tid_address, &self.id);
        __klc_threads = NULL;
        push(&__klc_threads, &self);
        for (struct thread *spare = spares; spare; spare = spare->next) spare->id = 0;
        __klc_free_streams_of_other_threads();
    }
    __klc_for_each_heap_lock(__klc_unlock);
    for (int i = 0; i < GLOBAL_LOCK_COUNT; i++) __klc_unlock(&__klc_locks[i]);
    return result;
}

/* One at a time, under THREADS_LOCK. */
static struct {
    long number, a, b, c, result;
    int is_awaited;
} broadcast;

static void join_broadcast(int signal, siginfo_t *information, void *context) {
    (void)signal, (void)context;
    if (information->si_code != SI_TKILL || information->si_pid != RAW_SYSCALL(getpid)) return;
    broadcast.result = __builtin_klc_syscall(broadcast.number, broadcast.a, broadcast.b, broadcast.c);
    STORE(&broadcast.is_awaited, false);
    wake(&broadcast.is_awaited, 1, PRIVATE);
}

static long broadcast_syscall(long number, long a, long b, long c) {
    HOLD_GLOBAL(THREADS_LOCK);
    long result = __builtin_klc_syscall(number, a, b, c);
    if (result < 0) return result;
    __klc_handle_own_signal(BROADCAST_SIGNAL, join_broadcast);
    broadcast.number = number, broadcast.a = a, broadcast.b = b, broadcast.c = c;
    for (struct thread *thread = __klc_threads; thread; thread = thread->next) {
        if (thread == &self) continue;
        STORE(&broadcast.is_awaited, true);
        long sent;
        do sent = RAW_SYSCALL(tgkill, getpid(), thread->id, BROADCAST_SIGNAL);
        while (sent == -EAGAIN);
        if (sent < 0) continue;
        while (LOAD(&broadcast.is_awaited)) __klc_wait(&broadcast.is_awaited, true, PRIVATE, NEVER);
        if (broadcast.result < 0) __klc_fatal("the threads of this process no longer have the same credentials\n");
    }
    return result;
}

void __klc_become_threaded(void) {
    static const struct threading hooks = {
        .lock = __klc_lock,
        .unlock = __klc_unlock,
        .lock_stream = __klc_lock_stream,
        .unlock_stream = funlockfile,
        .put_if_room = __klc_put_if_room,
        .get_if_ready = __klc_get_if_ready,
        .free_beyond_cache = __klc_free_beyond_cache,
        .blocking_syscall = __klc_blocking_syscall,
        .set_cancel_state = pthread_setcancelstate,
        .broadcast_syscall = broadcast_syscall,
        .fork = fork_with_threads,
    };
    if (__klc_threading) return;
    record_depth = (uintptr_t)&__klc_main_thread_pointer - (uintptr_t)&self;
    self.id = RAW_SYSCALL(set_tid_address, &self.id);
    push(&__klc_threads, &self);
    /* The program that started this one may have left them blocked. */
    uint64_t own_signals = 1UL << (CANCEL_SIGNAL - 1) | 1UL << (BROADCAST_SIGNAL - 1);
    RAW_SYSCALL(rt_sigprocmask, SIG_UNBLOCK, &own_signals, 0, sizeof own_signals);
    __klc_share_streams();
    __klc_threading = &hooks;
}
