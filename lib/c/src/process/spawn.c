/* Running another program: posix_spawn, and system and popen on top of it. */
#include "../stdio/stream.h"
#include "clone.h"
#include <fcntl.h>
#include <paths.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct __klc_spawn_action {
    enum { OPEN, CLOSE, DUPLICATE, ENTER_PATH, ENTER_DIRECTORY } kind;
    /* The descriptor that is closed or comes to be. */
    int file;
    int original, flags;
    mode_t mode;
    char *path;
};

int posix_spawn_file_actions_init(posix_spawn_file_actions_t *list) {
    list->__count = 0;
    list->__actions = NULL;
    return 0;
}

int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *list) {
    for (size_t i = 0; i < list->__count; i++) free(list->__actions[i].path);
    free(list->__actions);
    return 0;
}

static int add_action(posix_spawn_file_actions_t *list, struct __klc_spawn_action action) {
    if ((unsigned)MAX(action.file, action.original) >= (unsigned)getdtablesize() ||
        MIN(action.file, action.original) < 0)
        return EBADF;
    struct __klc_spawn_action *grown = reallocarray(list->__actions, list->__count + 1, sizeof action);
    if (!grown) return ENOMEM;
    list->__actions = grown;
    if (action.path && !(action.path = strdup(action.path))) return ENOMEM;
    grown[list->__count++] = action;
    return 0;
}

int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t *list, int file, const char *path, int flags,
                                     mode_t mode) {
    return add_action(list,
                      (struct __klc_spawn_action){OPEN, file, .flags = flags, .mode = mode, .path = (char *)path});
}

int posix_spawn_file_actions_addclose(posix_spawn_file_actions_t *list, int file) {
    return add_action(list, (struct __klc_spawn_action){.kind = CLOSE, .file = file});
}

int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *list, int original, int file) {
    return add_action(list, (struct __klc_spawn_action){.kind = DUPLICATE, .file = file, .original = original});
}

int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *list, const char *path) {
    return add_action(list, (struct __klc_spawn_action){.kind = ENTER_PATH, .path = (char *)path});
}

int posix_spawn_file_actions_addfchdir_np(posix_spawn_file_actions_t *list, int directory) {
    return add_action(list, (struct __klc_spawn_action){.kind = ENTER_DIRECTORY, .file = directory});
}

int posix_spawnattr_init(posix_spawnattr_t *attributes) { return *attributes = (posix_spawnattr_t){0}, 0; }
int posix_spawnattr_destroy(posix_spawnattr_t *attributes) { return (void)attributes, 0; }
int posix_spawnattr_setflags(posix_spawnattr_t *to, short flags) {
    return flags & ~0xff ? EINVAL : (to->__flags = flags, 0);
}
int posix_spawnattr_setpgroup(posix_spawnattr_t *to, pid_t group) { return to->__group = group, 0; }
int posix_spawnattr_setsigdefault(posix_spawnattr_t *to, const sigset_t *set) { return to->__defaults = *set, 0; }
int posix_spawnattr_setsigmask(posix_spawnattr_t *to, const sigset_t *set) { return to->__mask = *set, 0; }
int posix_spawnattr_setschedpolicy(posix_spawnattr_t *to, int policy) { return to->__policy = policy, 0; }
int posix_spawnattr_setschedparam(posix_spawnattr_t *to, const struct sched_param *parameters) {
    return to->__parameters = *parameters, 0;
}
int posix_spawnattr_getflags(const posix_spawnattr_t *from, short *flags) { return *flags = from->__flags, 0; }
int posix_spawnattr_getpgroup(const posix_spawnattr_t *from, pid_t *group) { return *group = from->__group, 0; }
int posix_spawnattr_getsigdefault(const posix_spawnattr_t *from, sigset_t *set) { return *set = from->__defaults, 0; }
int posix_spawnattr_getsigmask(const posix_spawnattr_t *from, sigset_t *set) { return *set = from->__mask, 0; }
int posix_spawnattr_getschedpolicy(const posix_spawnattr_t *from, int *policy) { return *policy = from->__policy, 0; }
int posix_spawnattr_getschedparam(const posix_spawnattr_t *from, struct sched_param *parameters) {
    return *parameters = from->__parameters, 0;
}

/* The child shares its parent's memory, so none of the parent's handlers may run in it. */
static void reset_signals(const posix_spawnattr_t *attributes) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) < 0 || action.sa_handler == SIG_DFL) continue;
        bool is_asked_for = attributes->__flags & POSIX_SPAWN_SETSIGDEF && sigismember(&attributes->__defaults, number);
        if (is_asked_for || action.sa_handler != SIG_IGN)
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
}

static bool apply_attributes(const posix_spawnattr_t *attributes) {
    int flags = attributes->__flags;
    reset_signals(attributes);
    if (flags & POSIX_SPAWN_SETSCHEDULER) {
        if (sched_setscheduler(0, attributes->__policy, &attributes->__parameters) < 0) return false;
    } else if (flags & POSIX_SPAWN_SETSCHEDPARAM && sched_setparam(0, &attributes->__parameters) < 0) {
        return false;
    }
    if (flags & POSIX_SPAWN_SETSID && setsid() < 0) return false;
    if (flags & POSIX_SPAWN_SETPGROUP && setpgid(0, attributes->__group) < 0) return false;
    /* Not seteuid, which would reach the parent's threads. */
    return !(flags & POSIX_SPAWN_RESETIDS) ||
           (SYSCALL(setresgid, -1, getgid(), -1) == 0 && SYSCALL(setresuid, -1, getuid(), -1) == 0);
}

static bool apply_action(const struct __klc_spawn_action *action) {
    switch (action->kind) {
    case DUPLICATE: return dup2(action->original, action->file) >= 0 && fcntl(action->file, F_SETFD, 0) == 0;
    case ENTER_PATH: return chdir(action->path) == 0;
    case ENTER_DIRECTORY: return fchdir(action->file) == 0;
    case CLOSE: return close(action->file), true;
    default:
        close(action->file);
        int opened = open(action->path, action->flags, action->mode);
        return opened == action->file || (opened >= 0 && dup2(opened, action->file) >= 0 && close(opened) == 0);
    }
}

static int wait_for(pid_t child) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return -1;
    return status;
}

typedef int executor(const char *, char *const *, char *const *);

struct request {
    executor *execute;
    const char *path;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
    char *const *arguments, *const *environment;
    uint64_t signal_mask;
    int error;
};

static void begin_child(void *argument) {
    struct request *request = argument;
    const posix_spawnattr_t *attributes = request->attributes;
    bool is_ready = apply_attributes(attributes);
    for (size_t i = 0; is_ready && request->actions && i < request->actions->__count; i++)
        is_ready = apply_action(&request->actions->__actions[i]);
    if (is_ready) {
        const void *mask =
            attributes->__flags & POSIX_SPAWN_SETSIGMASK ? (const void *)&attributes->__mask : &request->signal_mask;
        RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, mask, 0, sizeof request->signal_mask);
        request->execute(request->path, request->arguments, request->environment);
    }
    request->error = errno;
    _exit(127);
}

/* The child runs in this process's memory, which is much quicker than copying it, while this thread waits for its exec.
 */
static int spawn(executor *execute, pid_t *process, const char *path, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    static const posix_spawnattr_t no_attributes;
    DEFER_CANCELLING;
    size_t size = 8 * PAGE_SIZE;
    for (char *const *argument = arguments; argument && *argument; argument++) size += sizeof *argument;
    char *stack = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return errno;
    struct request *request = &(struct request){
        execute, path, actions, attributes ? attributes : &no_attributes, arguments, environment, .error = 0};
    RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, &(uint64_t){~0UL}, &request->signal_mask, sizeof request->signal_mask);
    int saved = errno;
    long child = __klc_clone(CLONE_VM | CLONE_VFORK | SIGCHLD, first_frame(stack + size, begin_child, request), NULL,
                             NULL, NULL);
    int error = child < 0 ? -child : *(volatile int *)&request->error;
    if (error && child > 0) wait_for(child);
    RAW_SYSCALL(rt_sigprocmask, SIG_SETMASK, &request->signal_mask, 0, sizeof request->signal_mask);
    munmap(stack, size);
    errno = saved;
    if (!error && process) *process = child;
    return error;
}

int posix_spawn(pid_t *process, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    return spawn(execve, process, path, actions, attributes, arguments, environment);
}

int posix_spawnp(pid_t *process, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    return spawn(execvpe, process, name, actions, attributes, arguments, environment);
}

static int spawn_shell(pid_t *process, const char *command, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes) {
    char *arguments[] = {"sh", "-c", (char *)command, NULL};
    return posix_spawn(process, _PATH_BSHELL, actions, attributes, arguments, environ);
}

/* While any command of system's runs, the keyboard's signals are for it alone. */
static struct {
    int count;
    struct sigaction old_interrupt, old_quit;
} commands;

static void ignore_keyboard(sigset_t *were_not_ignored) {
    HOLD_GLOBAL(HANDLERS_LOCK);
    if (commands.count++ == 0) {
        sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &commands.old_interrupt);
        sigaction(SIGQUIT, &(struct sigaction){.sa_handler = SIG_IGN}, &commands.old_quit);
    }
    if (commands.old_interrupt.sa_handler != SIG_IGN) sigaddset(were_not_ignored, SIGINT);
    if (commands.old_quit.sa_handler != SIG_IGN) sigaddset(were_not_ignored, SIGQUIT);
}

static void heed_keyboard(void) {
    HOLD_GLOBAL(HANDLERS_LOCK);
    if (--commands.count) return;
    sigaction(SIGINT, &commands.old_interrupt, NULL);
    sigaction(SIGQUIT, &commands.old_quit, NULL);
}

static void abandon_command(void *child) {
    kill(*(pid_t *)child, SIGKILL);
    wait_for(*(pid_t *)child);
    heed_keyboard();
}

static int wait_for_command(pid_t child) {
    int status;
    pthread_cleanup_push(abandon_command, &child);
    status = wait_for(child);
    pthread_cleanup_pop(false);
    return status;
}

int system(const char *command) {
    if (!command) return access(_PATH_BSHELL, X_OK) == 0;
    posix_spawnattr_t attributes = {.__flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK};
    ignore_keyboard(&attributes.__defaults);
    /* No handler of the program's may reap the child. */
    sigprocmask(SIG_BLOCK, &(sigset_t){{1 << (SIGCHLD - 1)}}, &attributes.__mask);
    pid_t child;
    int error = spawn_shell(&child, command, NULL, &attributes), status = error ? 127 << 8 : wait_for_command(child);
    heed_keyboard();
    sigprocmask(SIG_SETMASK, &attributes.__mask, NULL);
    if (error) errno = error;
    return status;
}

/* The child must not hold the pipes of earlier calls open, so the list stays locked until it is known to be one. */
static int start_piped(FILE *stream, const char *command, int its_end, int its_descriptor) {
    HOLD_GLOBAL(STREAMS_LOCK);
    posix_spawn_file_actions_t actions = {0};
    int error = 0;
    for (FILE *other = __klc_streams; other && !error; other = other->next)
        if (other->child) error = posix_spawn_file_actions_addclose(&actions, other->descriptor);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, its_end, its_descriptor);
    if (!error) error = spawn_shell(&stream->child, command, &actions, NULL);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

FILE *popen(const char *command, const char *mode) {
    if ((*mode != 'r' && *mode != 'w') || strchr(mode, '+')) return fail_null(EINVAL);
    int ends[2], ours = *mode == 'w';
    FILE *stream = __klc_new_stream(mode, 0);
    if (!stream) return NULL;
    if (pipe2(ends, O_CLOEXEC) < 0) return __klc_delete_stream(stream), NULL;
    stream->descriptor = ends[ours];
    int error = start_piped(stream, command, ends[!ours], !ours);
    RAW_SYSCALL(close, ends[!ours]);
    if (error) return fclose(stream), fail_null(error);
    if (!strchr(mode, 'e')) fcntl(stream->descriptor, F_SETFD, 0);
    return stream;
}

int pclose(FILE *stream) {
    pid_t child = stream->child;
    if (stream->write) fflush(stream);
    /* From here on, no child of another popen needs to close it. */
    fcntl(stream->descriptor, F_SETFD, FD_CLOEXEC);
    stream->child = 0;
    fclose(stream);
    return child ? wait_for(child) : fail(ECHILD);
}
