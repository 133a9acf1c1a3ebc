// not interpreted: the interpreter has no pages that cannot be read
// A search may be given a limit beyond its array, so long as it finds what it looks for.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

__attribute__((noinline)) long find(const short *items, long limit, short wanted) {
    for (long i = 0; i < limit; i++)
        if (items[i] == wanted) return i;
    return -1;
}

__attribute__((noinline)) long word_length(const char *text) {
    long n = 0;
    while (text[n] != ' ' && text[n] != 0) n++;
    return n;
}

int main(void) {
    char *pages = mmap(0, 3 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *page = pages + 4096;
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
    memset(page, 'x', 4094);
    long total = 0;
    for (int back = 2; back <= 80; back++) total += word_length(page + 4096 - back);
    for (int back = 1; back <= 40; back++) total += find((short *)(page + 4096) - back, 1000, 0);
    printf("%ld %ld %ld %ld\n", total, word_length(page), find((short *)page, 2047, 0), find((short *)page, 2048, 0));
}
