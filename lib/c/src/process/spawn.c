/* Running another program: posix_spawn, and system and popen on top of it. */
#include "../stdio/stream.h"
#include <fcntl.h>
#include <paths.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct __klc_spawn_action {
    enum { OPEN, CLOSE, DUPLICATE } kind;
    /* The descriptor that is closed or comes to be. */
    int file;
    int original, flags;
    mode_t mode;
    char *path;
};

int posix_spawn_file_actions_init(posix_spawn_file_actions_t *list) {
    *list = (posix_spawn_file_actions_t){0};
    return 0;
}

int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *list) {
    for (size_t i = 0; i < list->__count; i++) free(list->__actions[i].path);
    free(list->__actions);
    return 0;
}

static int add_action(posix_spawn_file_actions_t *list, struct __klc_spawn_action action) {
    if (action.file < 0 || action.original < 0) return EBADF;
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

int posix_spawnattr_init(posix_spawnattr_t *attributes) { return *attributes = (posix_spawnattr_t){0}, 0; }
int posix_spawnattr_destroy(posix_spawnattr_t *attributes) { return (void)attributes, 0; }
int posix_spawnattr_setflags(posix_spawnattr_t *attributes, short flags) { return attributes->__flags = flags, 0; }
int posix_spawnattr_setpgroup(posix_spawnattr_t *attributes, pid_t group) { return attributes->__group = group, 0; }
int posix_spawnattr_setsigdefault(posix_spawnattr_t *attributes, const sigset_t *set) {
    return attributes->__defaults = *set, 0;
}
int posix_spawnattr_setsigmask(posix_spawnattr_t *attributes, const sigset_t *set) {
    return attributes->__mask = *set, 0;
}

static bool apply_attributes(const posix_spawnattr_t *attributes) {
    int flags = attributes->__flags;
    for (int number = 1; flags & POSIX_SPAWN_SETSIGDEF && number < NSIG; number++)
        if (sigismember(&attributes->__defaults, number)) signal(number, SIG_DFL);
    if (flags & POSIX_SPAWN_SETSIGMASK) sigprocmask(SIG_SETMASK, &attributes->__mask, NULL);
    if (flags & POSIX_SPAWN_SETSID && setsid() < 0) return false;
    if (flags & POSIX_SPAWN_SETPGROUP && setpgid(0, attributes->__group) < 0) return false;
    return !(flags & POSIX_SPAWN_RESETIDS) || (setegid(getgid()) == 0 && seteuid(getuid()) == 0);
}

static bool apply_action(const struct __klc_spawn_action *action) {
    if (action->kind == DUPLICATE)
        return dup2(action->original, action->file) >= 0 && fcntl(action->file, F_SETFD, 0) == 0;
    close(action->file);
    if (action->kind == CLOSE) return true;
    int opened = open(action->path, action->flags, action->mode);
    return opened == action->file || (opened >= 0 && dup2(opened, action->file) >= 0 && close(opened) == 0);
}

/* `report` is moved out of the way of the descriptors that the actions set. */
static bool apply_actions(const posix_spawn_file_actions_t *list, int *report) {
    for (size_t i = 0; i < list->__count; i++) {
        if (list->__actions[i].file == *report) *report = fcntl(*report, F_DUPFD_CLOEXEC, 0);
        if (!apply_action(&list->__actions[i])) return false;
    }
    return true;
}

static int wait_for(pid_t child) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return -1;
    return status;
}

typedef int executor(const char *, char *const *, char *const *);

/* The child reports a failure through a pipe, which a successful exec closes. */
static int spawn(executor *execute, pid_t *process, const char *path, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) return errno;
    pid_t child = vfork();
    if (child == 0) {
        close(ends[0]);
        if ((!attributes || apply_attributes(attributes)) && (!actions || apply_actions(actions, &ends[1])))
            execute(path, arguments, environment);
        write(ends[1], &errno, sizeof errno);
        _exit(127);
    }
    int error = child < 0 ? errno : 0;
    close(ends[1]);
    while (read(ends[0], &error, sizeof error) < 0 && errno == EINTR) continue;
    close(ends[0]);
    if (error && child > 0) wait_for(child);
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

/* While the command runs, the keyboard's signals are for it alone, and no handler of ours may reap it. */
int system(const char *command) {
    if (!command) return access(_PATH_BSHELL, X_OK) == 0;
    struct sigaction ignore = {.sa_handler = SIG_IGN}, old_interrupt, old_quit;
    sigaction(SIGINT, &ignore, &old_interrupt);
    sigaction(SIGQUIT, &ignore, &old_quit);
    posix_spawnattr_t attributes = {.__flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK};
    if (old_interrupt.sa_handler != SIG_IGN) sigaddset(&attributes.__defaults, SIGINT);
    if (old_quit.sa_handler != SIG_IGN) sigaddset(&attributes.__defaults, SIGQUIT);
    sigprocmask(SIG_BLOCK, &(sigset_t){{1 << (SIGCHLD - 1)}}, &attributes.__mask);

    pid_t child;
    int error = spawn_shell(&child, command, NULL, &attributes), status = error ? 127 << 8 : wait_for(child);
    sigaction(SIGINT, &old_interrupt, NULL);
    sigaction(SIGQUIT, &old_quit, NULL);
    sigprocmask(SIG_SETMASK, &attributes.__mask, NULL);
    if (error) errno = error;
    return status;
}

/* Our end closes on exec, so that no later child holds the pipe open. */
FILE *popen(const char *command, const char *mode) {
    if ((*mode != 'r' && *mode != 'w') || strchr(mode, '+')) return fail_null(EINVAL);
    int ends[2], ours = *mode == 'w';
    FILE *stream = __klc_new_stream(mode);
    if (!stream || pipe2(ends, O_CLOEXEC) < 0) {
        free(stream);
        return NULL;
    }
    struct __klc_spawn_action redirect = {.kind = DUPLICATE, .file = !ours, .original = ends[!ours]};
    int error = spawn_shell(&stream->child, command, &(posix_spawn_file_actions_t){1, &redirect}, NULL);
    close(ends[!ours]);
    stream->descriptor = ends[ours];
    if (!error) return stream;
    fclose(stream);
    return fail_null(error);
}

int pclose(FILE *stream) {
    pid_t child = stream->child;
    fclose(stream);
    return child ? wait_for(child) : fail(ECHILD);
}
