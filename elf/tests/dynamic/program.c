#include <assert.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int counter, zeros[100], other_name, *const pointers[2];
extern char aligned[3], **environ;
extern const int constants[3];
extern size_t (*const measure)(const char *);
extern __thread int shared_thread;
extern __thread long shared_thread_zero;
int call_all(void), count(void), read_real_name(void), call_back(void), threads(void), chosen(void), call_chosen(void);
void *address_of_count(void), *address_of_puts(void);
void absent(void) __attribute__((weak));

int of_program = 30;
__thread int thread_of_program = 4;
static __thread int own_thread = 6;
int callback(int x) { return x + 1; }
int replaced(void) { return 2; }
int kept(void) { return 2; }
int hidden(void) { return 2; }

static int slow(void) { return 66; }
static int (*choose(void))(void) { return slow; }
int picked(void) __attribute__((ifunc("choose")));
int (*const volatile table[])(void) = {count, picked, replaced};

static void *check_threads(void *unused) {
    assert(threads() == 22 + 4 + 1 + 1 && shared_thread == 22 && shared_thread_zero++ == 0 && own_thread++ == 6);
    return unused;
}

/* With `-fexceptions`, only the unwinder can call `clean`. */
static int cleaned;
static void clean(int *value) { cleaned = *value; }
static void *leave(void *unused) {
    __attribute__((cleanup(clean))) int value = 9;
    pthread_exit(unused);
}

static void run_thread(void *(*function)(void *)) {
    pthread_t thread;
    assert(!pthread_create(&thread, NULL, function, NULL) && !pthread_join(thread, NULL));
}

static int is_writable(const volatile void *address) {
    FILE *maps = fopen("/proc/self/maps", "r");
    uintptr_t start, end;
    char rights[5];
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3 && (uintptr_t)address >= end) {}
    fclose(maps);
    return rights[1] == 'w';
}

static const char *const names[] = {"a", "b"};
static void leaving(void) { puts("program exits"); }
__attribute__((constructor)) static void start(void) { puts("program starts"); }

int main(void) {
    assert(counter++ == 5 && count() == 7 && counter == 7);
    assert(pointers[0] == &counter && pointers[1] == zeros + 3 && !zeros[99] && constants[2] == 9);
    char *volatile place = aligned;
    assert((uintptr_t)place % 16384 == 0 && place[1] == 'b');
    other_name = 12;
    assert(read_real_name() == 12);
    assert(call_all() == 211 && call_back() == 36 && !absent);
    assert(address_of_count() == count && table[0] == count && address_of_puts() == puts && measure("abc") == 3);
    assert(chosen() == 77 && call_chosen() == 154 && picked() == 66 && table[1]() == 66);
#ifndef LINKED_BY_GNU_LD /* which gives an indirect function two addresses in a PIE */
    assert(table[1] == picked);
#endif
    assert(!is_writable(names) && !is_writable(pointers) && !is_writable(constants) && is_writable(&counter));

    clearenv();
    setenv("ONLY", "one", 1);
    assert(!strcmp(environ[0], "ONLY=one"));
    check_threads(NULL);
    run_thread(check_threads);
    run_thread(leave);
    assert(cleaned == 9);
    void *frames[9];
    assert(backtrace(frames, 9) >= 3);
    atexit(leaving);
    fputs("all is well\n", stdout);
}
