// not interpreted: the interpreter has no read-only pages
// No store may be invented (C17 5.1.2.4). A read-only page shows one as surely as another thread would.
#include <stdio.h>
#include <sys/mman.h>

static _Alignas(4096) struct { int items[1024], hits, rest[1023]; } pages = {.hits = 1};

__attribute__((noinline)) void count(const short *values, int n) {
    for (int i = 0; i < n; i++)
        if (values[i] < 0) pages.hits++;
}

__attribute__((noinline)) void clamp(int *values, int n) {
    for (int i = 0; i < n; i++)
        if (values[i] > 5) values[i] = 5;
}

int main(int argc, char **argv) {
    short values[64];
    for (int i = 0; i < 64; i++) values[i] = i * argc;
    pages.items[1023] = 9;
    mprotect(&pages.hits, 4096, PROT_READ);
    count(values, 64 * argc);
    clamp((int *)((char *)&pages + 4092 * argc), 64 * argc);
    printf("%d %d\n", pages.hits, pages.items[1023]);
}
