// run: $CC -O2 -g -w $SRC -o a && ./a
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <obstack.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <netdb.h>
#include <sys/queue.h>
#include <sys/stat.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

static void stacks(void) {
    struct obstack stack;
    obstack_begin(&stack, 64);
    printf("%d", obstack_empty_p(&stack));
    char *first = obstack_copy0(&stack, "first word", 5), *empty = obstack_finish(&stack);
    for (int i = 0; i < 1000; i++) obstack_printf(&stack, "%d,", i);
    obstack_1grow(&stack, 0);
    printf(" %u", obstack_object_size(&stack));
    char *list = obstack_finish(&stack);
    obstack_ptr_grow(&stack, first);
    obstack_int_grow(&stack, 7);
    char **pair = obstack_finish(&stack);
    printf(" %s %s %d %d", list + 3882, *pair, *(int *)(pair + 1), (int)((size_t)pair % 16));
    obstack_free(&stack, empty);
    printf(" %s %d %d\n", first, obstack_alloc(&stack, 1) == empty, obstack_empty_p(&stack));
    obstack_free(&stack, NULL);
}

static void generators(void) {
    struct random_data own = {0};
    struct drand48_data own48;
    int state[16], a, b;
    long c, d;
    double e;
    initstate_r(5, (char *)state, sizeof state, &own);
    random_r(&own, &a), srandom_r(6, &own), random_r(&own, &b);
    srand48_r(7, &own48), lrand48_r(&own48, &c), mrand48_r(&own48, &d), drand48_r(&own48, &e);
    printf("%d %d %ld %ld %a %ld\n", a, b, c, d, e, random());
}

__attribute__((noinline)) static int inner(void *outer_return) {
    void *calls[8];
    int count = backtrace(calls, 3);
    char **lines = backtrace_symbols(calls, count);
    return count == 3 && calls[1] == __builtin_return_address(0) && calls[2] == outer_return && strstr(lines[2], "[0x");
}

__attribute__((noinline)) static void outer(void) { printf("%d\n", inner(__builtin_return_address(0))); fflush(stdout); }

static void circles(void) {
    struct node { CIRCLEQ_ENTRY(node) links; } nodes[5], *node;
    CIRCLEQ_HEAD(, node) circle = CIRCLEQ_HEAD_INITIALIZER(circle);
    CIRCLEQ_INSERT_HEAD(&circle, &nodes[0], links);
    CIRCLEQ_INSERT_TAIL(&circle, &nodes[1], links);
    CIRCLEQ_INSERT_BEFORE(&circle, &nodes[0], &nodes[2], links);
    CIRCLEQ_INSERT_AFTER(&circle, &nodes[1], &nodes[3], links);
    CIRCLEQ_INSERT_AFTER(&circle, &nodes[0], &nodes[4], links);
    CIRCLEQ_REMOVE(&circle, &nodes[2], links);
    CIRCLEQ_FOREACH(node, &circle, links) printf("%td", node - nodes);
    CIRCLEQ_FOREACH_REVERSE(node, &circle, links) printf("%td", node - nodes);
    printf(" %td\n", CIRCLEQ_LOOP_NEXT(&circle, (nodes + 3), links) - nodes);
}

int main(void) {
    circles();
    printf("%d\n", !dlopen("./no-such.so", RTLD_NOW) && strstr(dlerror(), "./no-such.so: "));
    struct protoent protocol, *found;
    char room[1024];
    printf("%d ", getprotobyname_r("udp", &protocol, room, sizeof room, &found));
    printf("%d\n", found->p_proto);
    stacks(), generators(), outer();
    struct statx status;
    struct stat plain;
    stat("a", &plain), statx(AT_FDCWD, "a", 0, STATX_BASIC_STATS, &status);
    printf("%d\n", status.stx_size == plain.st_size && status.stx_mtime.tv_nsec == plain.st_mtim.tv_nsec);
    sigsetmask(0), sigblock(sigmask(SIGUSR1));
    printf("%x %s %s %d\n", siggetmask(), sigabbrev_np(SIGWINCH), sigdescr_np(SIGINT), !sigabbrev_np(32));
    char x[40], y[40];
    strfromd(x, sizeof x, "%.3e", 1234.5678), strfroml(y, sizeof y, "%.20g", 0.1L);
    printf("%s %s %lld\n", x, y, strtoq("-12", NULL, 10));
}
