/* A shared library that uses every way of reaching a name. program.c checks it. */
#include <stdio.h>
#include <string.h>

int counter = 5;
int zeros[100];
_Alignas(16384) char aligned[3] = "ab";
const int constants[3] = {7, 8, 9};
int *const pointers[2] = {&counter, &zeros[3]};
size_t (*const measure)(const char *) = strlen;
int real_name = 11;
extern int other_name __attribute__((weak, alias("real_name")));

__thread int shared_thread = 21;
__thread long shared_thread_zero;
static __thread int own_thread = 3, own_thread_zero;
static __thread int *thread_pointer = &counter;

extern int of_program;
extern __thread int thread_of_program;
int callback(int);
void missing(void) __attribute__((weak));

int replaced(void) { return 1; }
__attribute__((visibility("protected"), noinline)) int kept(void) { return 1; }
__attribute__((visibility("hidden"), noinline)) int hidden(void) { return 1; }
int call_all(void) { return replaced() * 100 + kept() * 10 + hidden(); }

int count(void) { return ++counter; }
int read_real_name(void) { return real_name; }
void *address_of_count(void) { return count; }
void *address_of_puts(void) { return puts; }
int call_back(void) { return callback(of_program) + thread_of_program + !missing; }
int threads(void) { return ++shared_thread + ++own_thread + ++own_thread_zero + (thread_pointer++ == &counter); }

static int fast(void) { return 77; }
static int (*choose(void))(void) { return fast; }
int chosen(void) __attribute__((ifunc("choose")));
static int chosen_here(void) __attribute__((ifunc("choose")));
int call_chosen(void) { return chosen() + chosen_here(); }

__attribute__((constructor)) static void start(void) { puts("library starts"); }
__attribute__((destructor)) static void stop(void) { puts("library stops"); }
