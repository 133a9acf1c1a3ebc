/* What a thread is made with, and what can be asked and changed once it runs. */
#include "thread.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t default_stack_size, default_guard_size = PAGE_SIZE;

static size_t stack_limit(void) {
    struct rlimit limit;
    bool is_limited = RAW_SYSCALL(getrlimit, RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? round_up(MAX(limit.rlim_cur, PTHREAD_STACK_MIN), PAGE_SIZE) : 8 << 20;
}

int pthread_attr_init(pthread_attr_t *attributes) {
    if (!LOAD(&default_stack_size)) REPLACE(&default_stack_size, 0, stack_limit());
    *attributes =
        (pthread_attr_t){.__stack_size = LOAD(&default_stack_size), .__guard_size = LOAD(&default_guard_size)};
    return 0;
}

int pthread_attr_destroy(pthread_attr_t *attributes) {
    free(attributes->__extras);
    attributes->__extras = NULL;
    return 0;
}

int pthread_getattr_default_np(pthread_attr_t *attributes) { return pthread_attr_init(attributes); }

/* Only the two sizes have defaults that can change. */
int pthread_setattr_default_np(const pthread_attr_t *attributes) {
    if (attributes->__stack || attributes->__extras || attributes->__is_scheduled) return EINVAL;
    STORE(&default_stack_size, attributes->__stack_size);
    STORE(&default_guard_size, attributes->__guard_size);
    return 0;
}

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
    if (size < PTHREAD_STACK_MIN) return EINVAL;
    attributes->__stack_size = size;
    return 0;
}

int pthread_attr_setstack(pthread_attr_t *attributes, void *stack, size_t size) {
    if (pthread_attr_setstacksize(attributes, size)) return EINVAL;
    attributes->__stack = stack;
    return 0;
}

static int set_choice(int *field, int value, int most) {
    if (value < 0 || value > most) return EINVAL;
    *field = value;
    return 0;
}

int pthread_attr_setguardsize(pthread_attr_t *attributes, size_t size) { return attributes->__guard_size = size, 0; }
int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
    return set_choice(&attributes->__is_detached, state, PTHREAD_CREATE_DETACHED);
}
int pthread_attr_setinheritsched(pthread_attr_t *attributes, int source) {
    return set_choice(&attributes->__is_scheduled, source, PTHREAD_EXPLICIT_SCHED);
}
int pthread_attr_setschedpolicy(pthread_attr_t *attributes, int policy) {
    return set_choice(&attributes->__policy, policy, SCHED_RR);
}
int pthread_attr_setschedparam(pthread_attr_t *attributes, const struct sched_param *parameters) {
    if (parameters->sched_priority < sched_get_priority_min(attributes->__policy)) return EINVAL;
    return set_choice(&attributes->__priority, parameters->sched_priority,
                      sched_get_priority_max(attributes->__policy));
}
int pthread_attr_setscope(pthread_attr_t *attributes, int scope) {
    return (void)attributes, scope == PTHREAD_SCOPE_SYSTEM ? 0 : scope == PTHREAD_SCOPE_PROCESS ? ENOTSUP : EINVAL;
}

int pthread_attr_getstacksize(const pthread_attr_t *from, size_t *size) { return *size = from->__stack_size, 0; }
int pthread_attr_getguardsize(const pthread_attr_t *from, size_t *size) { return *size = from->__guard_size, 0; }
int pthread_attr_getdetachstate(const pthread_attr_t *from, int *state) { return *state = from->__is_detached, 0; }
int pthread_attr_getinheritsched(const pthread_attr_t *from, int *source) { return *source = from->__is_scheduled, 0; }
int pthread_attr_getschedpolicy(const pthread_attr_t *from, int *policy) { return *policy = from->__policy, 0; }
int pthread_attr_getscope(const pthread_attr_t *from, int *scope) {
    return (void)from, *scope = PTHREAD_SCOPE_SYSTEM, 0;
}
int pthread_attr_getschedparam(const pthread_attr_t *from, struct sched_param *parameters) {
    return parameters->sched_priority = from->__priority, 0;
}
int pthread_attr_getstack(const pthread_attr_t *from, void **stack, size_t *size) {
    return *stack = from->__stack, *size = from->__stack_size, 0;
}

int pthread_attr_setaffinity_np(pthread_attr_t *attributes, size_t size, const cpu_set_t *processors) {
    struct __klc_thread_extras *extras = NULL;
    if (processors && size) {
        if (!(extras = malloc(sizeof *extras + size))) return ENOMEM;
        extras->processors_size = size;
        memcpy(extras->processors, processors, size);
    }
    free(attributes->__extras);
    attributes->__extras = extras;
    return 0;
}

int pthread_attr_getaffinity_np(const pthread_attr_t *attributes, size_t size, cpu_set_t *processors) {
    const struct __klc_thread_extras *extras = attributes->__extras;
    memset(processors, extras ? 0 : 0xff, size);
    if (extras) memcpy(processors, extras->processors, MIN(size, extras->processors_size));
    return 0;
}

int pthread_getattr_np(pthread_t handle, pthread_attr_t *attributes) {
    struct thread *thread = thread_of(handle);
    *attributes = (pthread_attr_t){thread->stack_size, thread->guard_size, thread->stack,
                                   .__is_detached = LOAD(&thread->fate) == DETACHED};
    if (!thread->stack) {
        /* The kernel put the program's path at the very top of the first thread's stack. */
        const char *path = (const char *)getauxval(AT_EXECFN);
        uintptr_t top = round_up((uintptr_t)path + strlen(path) + 1, PAGE_SIZE);
        attributes->__stack_size = stack_limit();
        attributes->__stack = (void *)(top - attributes->__stack_size);
    }
    struct sched_param parameters;
    if (pthread_getschedparam(handle, &attributes->__policy, &parameters) == 0)
        attributes->__priority = parameters.sched_priority;
    return 0;
}

/* Makes a system call whose first argument is a thread, and gives its error. */
static int ask_about(pthread_t handle, long number, long a, long b) {
    int id = id_of(handle);
    long result = id ? __builtin_klc_syscall(number, id, a, b) : -ESRCH;
    return (int)-MIN(result, 0);
}

int pthread_setschedparam(pthread_t handle, int policy, const struct sched_param *parameters) {
    return ask_about(handle, SYS_sched_setscheduler, policy, (long)parameters);
}
int pthread_setschedprio(pthread_t handle, int priority) {
    return ask_about(handle, SYS_sched_setparam, (long)&priority, 0);
}
int pthread_getschedparam(pthread_t handle, int *policy, struct sched_param *parameters) {
    int error = ask_about(handle, SYS_sched_getparam, (long)parameters, 0);
    if (!error) *policy = RAW_SYSCALL(sched_getscheduler, id_of(handle));
    return error;
}
int pthread_setaffinity_np(pthread_t handle, size_t size, const cpu_set_t *processors) {
    return ask_about(handle, SYS_sched_setaffinity, size, (long)processors);
}
int pthread_getaffinity_np(pthread_t handle, size_t size, cpu_set_t *processors) {
    return ask_about(handle, SYS_sched_getaffinity, size, (long)memset(processors, 0, size));
}

int pthread_getcpuclockid(pthread_t handle, clockid_t *clock) {
    enum { SCHEDULED_TIME_OF_THREAD = 6 };
    int id = id_of(handle);
    *clock = ~id * 8 + SCHEDULED_TIME_OF_THREAD;
    return id ? 0 : ESRCH;
}

int pthread_kill(pthread_t handle, int signal) {
    if (signal == CANCEL_SIGNAL || signal == BROADCAST_SIGNAL || (unsigned)signal >= NSIG) return EINVAL;
    int id = id_of(handle);
    long result = id ? RAW_SYSCALL(tgkill, getpid(), id, signal) : 0;
    /* A thread that has ended is still there until it is joined. */
    return result == -ESRCH ? 0 : (int)-result;
}

int pthread_sigqueue(pthread_t handle, int signal, union sigval value) {
    if (signal == CANCEL_SIGNAL || signal == BROADCAST_SIGNAL) return EINVAL;
    siginfo_t information = {.si_signo = signal, .si_code = SI_QUEUE};
    information.si_pid = getpid();
    information.si_uid = getuid();
    information.si_value = value;
    return -RAW_SYSCALL(rt_tgsigqueueinfo, information.si_pid, id_of(handle), signal, &information);
}

enum { NAME_SIZE = 16 };

static long transfer_name(pthread_t handle, long number, const char *name, size_t size) {
    char path[48];
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", id_of(handle));
    long file = RAW_SYSCALL(open, path, O_RDWR | O_CLOEXEC);
    if (file < 0) return file;
    long result = __builtin_klc_syscall(number, file, name, size);
    RAW_SYSCALL(close, file);
    return result;
}

int pthread_setname_np(pthread_t handle, const char *name) {
    enum { PR_SET_NAME = 15 };
    if (strlen(name) >= NAME_SIZE) return ERANGE;
    if (thread_of(handle) == &self) return -RAW_SYSCALL(prctl, PR_SET_NAME, name);
    long result = transfer_name(handle, SYS_write, name, strlen(name));
    return result < 0 ? -result : 0;
}

int pthread_getname_np(pthread_t handle, char *name, size_t size) {
    enum { PR_GET_NAME = 16 };
    if (size < NAME_SIZE) return ERANGE;
    if (thread_of(handle) == &self) return -RAW_SYSCALL(prctl, PR_GET_NAME, name);
    long length = transfer_name(handle, SYS_read, name, NAME_SIZE);
    /* It ends with a newline. */
    if (length > 0) name[length - 1] = 0;
    return length < 0 ? -length : 0;
}

/* Only a hint, which POSIX has the library remember. */
static int concurrency;

int pthread_getconcurrency(void) { return concurrency; }
int pthread_setconcurrency(int level) { return set_choice(&concurrency, level, INT_MAX); }
