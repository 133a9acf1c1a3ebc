/* Making processes, replacing their programs, and waiting for them. */
#include "../thread/thread.h"
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A list that only grows, so that fork can walk it without a lock. */
static struct fork_handlers {
    struct fork_handlers *earlier;
    void (*prepare)(void), (*parent)(void), (*child)(void);
} * latest_handlers;

int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void)) {
    struct fork_handlers *handlers = malloc(sizeof *handlers);
    if (!handlers) return ENOMEM;
    HOLD_GLOBAL(HANDLERS_LOCK);
    *handlers = (struct fork_handlers){latest_handlers, prepare, parent, child};
    __atomic_store_n(&latest_handlers, handlers, __ATOMIC_RELEASE);
    return 0;
}

static long fork_without_handlers(void) {
    long raw = RAW_SYSCALL(fork);
    if (raw == 0) forget_kernel_state();
    return raw;
}

/* The latest handlers are the first to prepare and the last to finish. */
static long fork_within(const struct fork_handlers *handlers) {
    if (!handlers) return __klc_threading ? __klc_threading->fork() : fork_without_handlers();
    if (handlers->prepare) handlers->prepare();
    long raw = fork_within(handlers->earlier);
    void (*finish)(void) = raw ? handlers->parent : handlers->child;
    if (finish) finish();
    return raw;
}

pid_t fork(void) { return __klc_syscall_result(fork_within(__atomic_load_n(&latest_handlers, __ATOMIC_ACQUIRE))); }
pid_t _Fork(void) { return __klc_syscall_result(fork_without_handlers()); }

/* Machine code. */
pid_t __klc_vfork(pid_t (*finish)(long raw));
static pid_t finish_vfork(long raw) { return __klc_syscall_result(raw); }
/* The call is in tail position, so that the child finds no frame here to spoil for its parent. */
NOINLINE pid_t vfork(void) { return __klc_vfork(finish_vfork); }

int daemon(int keeps_directory, int keeps_streams) {
    pid_t child = fork();
    if (child > 0) _exit(0);
    if (child < 0 || setsid() < 0 || (!keeps_directory && chdir("/") < 0)) return -1;
    if (keeps_streams) return 0;
    int null = open(_PATH_DEVNULL, O_RDWR);
    if (null < 0) return -1;
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) dup2(null, file);
    return null > STDERR_FILENO ? close(null) : 0;
}

int execve(const char *path, char *const *arguments, char *const *environment) {
    return SYSCALL(execve, path, arguments, environment);
}
int execveat(int directory, const char *path, char *const *arguments, char *const *environment, int flags) {
    return SYSCALL(execveat, directory, path, arguments, environment, flags);
}
int fexecve(int file, char *const *arguments, char *const *environment) {
    return execveat(file, "", arguments, environment, AT_EMPTY_PATH);
}
int execv(const char *path, char *const *arguments) { return execve(path, arguments, environ); }

/* A file that the kernel does not know how to run is a shell script. */
static int execute_or_interpret(const char *path, char *const *arguments, char *const *environment) {
    execve(path, arguments, environment);
    if (errno != ENOEXEC) return -1;
    size_t count = 0;
    while (arguments[count]) count++;
    char *shell_arguments[count + 3];
    shell_arguments[0] = _PATH_BSHELL;
    shell_arguments[1] = (char *)path;
    shell_arguments[2] = NULL;
    memcpy(shell_arguments + 2, arguments + 1, count * sizeof *arguments);
    return execve(_PATH_BSHELL, shell_arguments, environment);
}

int execvpe(const char *name, char *const *arguments, char *const *environment) {
    if (!*name || strchr(name, '/')) return execute_or_interpret(name, arguments, environment);
    if (strlen(name) > NAME_MAX) return fail(ENAMETOOLONG);
    const char *directories = getenv("PATH");
    int error = ENOENT;
    for (const char *start = directories ? directories : _PATH_DEFPATH, *end;; start = end + 1) {
        end = strchrnul(start, ':');
        char path[PATH_MAX + NAME_MAX + 1];
        if (end - start < PATH_MAX) {
            /* An empty entry is the current directory. */
            strcpy(stpcpy(mempcpy(path, start, end - start), end > start ? "/" : ""), name);
            execute_or_interpret(path, arguments, environment);
            if (errno == EACCES)
                error = EACCES;
            else if (errno != ENOENT && errno != ENOTDIR)
                return -1;
        }
        if (!*end) return fail(error);
    }
}

int execvp(const char *name, char *const *arguments) { return execvpe(name, arguments, environ); }

enum listed_call { EXECL, EXECLE, EXECLP };

static int execute_list(enum listed_call call, const char *path, const char *first, va_list rest) {
    va_list counting;
    va_copy(counting, rest);
    size_t count = 0;
    for (const char *argument = first; argument; argument = va_arg(counting, char *)) count++;
    va_end(counting);
    char *arguments[count + 1];
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++) arguments[i] = va_arg(rest, char *);
    return call == EXECLP ? execvp(path, arguments)
                          : execve(path, arguments, call == EXECLE ? va_arg(rest, char **) : environ);
}

int execl(const char *path, const char *first, ...) {
    RETURN_WITH_ARGUMENTS(first, execute_list(EXECL, path, first, arguments));
}
int execle(const char *path, const char *first, ...) {
    RETURN_WITH_ARGUMENTS(first, execute_list(EXECLE, path, first, arguments));
}
int execlp(const char *name, const char *first, ...) {
    RETURN_WITH_ARGUMENTS(first, execute_list(EXECLP, name, first, arguments));
}

pid_t wait4(pid_t process, int *status, int options, struct rusage *usage) {
    return BLOCKING_SYSCALL(wait4, process, status, options, usage);
}
pid_t wait3(int *status, int options, struct rusage *usage) { return wait4(-1, status, options, usage); }
pid_t waitpid(pid_t process, int *status, int options) { return wait4(process, status, options, NULL); }
pid_t wait(int *status) { return waitpid(-1, status, 0); }
int waitid(idtype_t kind, id_t id, siginfo_t *information, int options) {
    return BLOCKING_SYSCALL(waitid, kind, id, information, options, 0);
}
