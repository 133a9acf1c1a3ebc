// The program uses malloc to keep its frames small. The block is moved into the frame, and the stack overflows.
// not interpreted: it would take too long
#include <stdio.h>
#include <stdlib.h>

static long walk(int n) {
    if (!n) return 0;
    unsigned char *bytes = malloc(128);
    if (!bytes) abort();
    for (int i = 0; i < 128; i++) bytes[i] = n + i;
    long rest = walk(n - 1);
    rest += bytes[rest & 127];
    free(bytes);
    return rest;
}

int main(int argc, char **argv) { printf("%ld\n", walk(100000 * argc)); }
