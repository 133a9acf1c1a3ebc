/* The start and the end of a program (C17 5.1.2.2, 7.22.4). */
#include "../internal.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

int main(int argc, char **argv, char **envp);

/* The linker gathers the constructors and destructors between these. */
extern void (*const __init_array_start[])(int, char **, char **), (*const __init_array_end[])(int, char **, char **);
extern void (*const __fini_array_start[])(void), (*const __fini_array_end[])(void);

_Thread_local int errno;
WEAK char **environ;
char *program_invocation_name, *program_invocation_short_name;
ALIAS(__progname, program_invocation_short_name);
ALIAS(__progname_full, program_invocation_name);
long *__klc_entry_stack;
void (*__klc_close_streams)(void);

/* Set by atexit, so that a program that never calls it links none of it. */
static void (*run_exit_handlers)(int status);

__attribute__((always_inline)) int *__errno_location(void) { return &errno; }

static void name_program(char *path) {
    program_invocation_name = program_invocation_short_name = path;
    while (*path)
        if (*path++ == '/') program_invocation_short_name = path;
}

WEAK __attribute__((klc_entry)) void _start(void) {
    __klc_entry_stack = __builtin_klc_entry_stack();
    int argc = (int)__klc_entry_stack[0];
    char **argv = (char **)(__klc_entry_stack + 1);
    environ = argv + argc + 1;
    name_program(argc ? argv[0] : "");
    size_t constructors = __init_array_end - __init_array_start;
    for (size_t i = 0; i < constructors; i++) __init_array_start[i](argc, argv, environ);
    exit(main(argc, argv, environ));
}

void exit(int status) {
    if (run_exit_handlers) run_exit_handlers(status);
    /* A destructor may itself call exit, and must not then run again. */
    static size_t destructors_run;
    size_t destructors = __fini_array_end - __fini_array_start;
    while (destructors_run < destructors) __fini_array_start[destructors - ++destructors_run]();
    /* A destructor may have registered more. */
    if (run_exit_handlers) run_exit_handlers(status);
    if (__klc_close_streams) __klc_close_streams();
    _exit(status);
}

void _exit(int status) {
    RAW_SYSCALL(exit_group, status);
    __builtin_unreachable();
}

void _Exit(int status) { _exit(status); }

struct handler {
    struct handler *earlier;
    /* It takes the argument only if __cxa_atexit registered it. */
    void (*plain)();
    void (*with_status)(int, void *);
    void *argument;
};

static struct handler *exit_handlers, *quick_exit_handlers;

static int add_handler(struct handler **list, struct handler handler) {
    HOLD_GLOBAL(HANDLERS_LOCK);
    /* The 32 registrations that C promises need no memory from the heap. */
    static struct handler reserve[32];
    static size_t reserve_used;
    struct handler *entry = reserve_used < COUNT_OF(reserve) ? &reserve[reserve_used++] : malloc(sizeof *entry);
    if (!entry) return -1;
    *entry = handler;
    entry->earlier = *list;
    *list = entry;
    return 0;
}

static struct handler *take_handler(struct handler **list) {
    HOLD_GLOBAL(HANDLERS_LOCK);
    struct handler *handler = *list;
    if (handler) *list = handler->earlier;
    return handler;
}

/* Each handler leaves the list before it runs, since it may register another or call exit. */
static void run_handlers(struct handler **list, int status) {
    for (struct handler *handler; (handler = take_handler(list));) {
        if (handler->plain)
            handler->plain(handler->argument);
        else
            handler->with_status(status, handler->argument);
    }
}

static void run_registered(int status) { run_handlers(&exit_handlers, status); }

int atexit(void (*function)(void)) {
    run_exit_handlers = run_registered;
    return add_handler(&exit_handlers, (struct handler){.plain = function});
}

int __cxa_atexit(void (*function)(void *), void *argument, void *module) {
    (void)module;
    run_exit_handlers = run_registered;
    return add_handler(&exit_handlers, (struct handler){.plain = function, .argument = argument});
}

int on_exit(void (*function)(int, void *), void *argument) {
    run_exit_handlers = run_registered;
    return add_handler(&exit_handlers, (struct handler){.with_status = function, .argument = argument});
}

int at_quick_exit(void (*function)(void)) {
    return add_handler(&quick_exit_handlers, (struct handler){.plain = function});
}

void quick_exit(int status) {
    run_handlers(&quick_exit_handlers, status);
    _exit(status);
}

void abort(void) {
    uint64_t only_abort = 1 << (SIGABRT - 1);
    RAW_SYSCALL(rt_sigprocmask, SIG_UNBLOCK, &only_abort, 0, sizeof only_abort);
    raise(SIGABRT);
    /* The signal was ignored, or its handler returned. An action of all zeros is the default one. */
    uint64_t default_action[4] = {0};
    RAW_SYSCALL(rt_sigaction, SIGABRT, default_action, 0, sizeof only_abort);
    raise(SIGABRT);
    _exit(127);
}

COLD void __klc_fatal(const char *message) {
    size_t length = 0;
    while (message[length++] != '\n') continue;
    RAW_SYSCALL(write, STDERR_FILENO, message, length);
    abort();
}

unsigned long getauxval(unsigned long type) {
    unsigned long *entry = (unsigned long *)__klc_entry_stack + 1 + __klc_entry_stack[0] + 1;
    /* The program may have shortened the environment, so its end is where pointers give way to a small type. */
    while (*entry == 0 || *entry >= PAGE_SIZE) entry++;
    for (; entry[0] != AT_NULL; entry += 2)
        if (entry[0] == type) return entry[1];
    errno = ENOENT;
    return 0;
}

NOINLINE long __klc_syscall_result(long raw) { return (unsigned long)raw > -4096UL ? fail((int)-raw) : raw; }
