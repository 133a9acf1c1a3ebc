// A helper that runs once is inlined, so every frame of the recursion holds its buffer.
// not interpreted: it would take too long
#include <stdio.h>

static void report(int n) {
    char line[300];
    snprintf(line, sizeof line, "at %d", n);
    puts(line);
}

static long walk(int n) {
    if (!n) return 0;
    if (n == 5) report(n);
    return walk(n - 1) * 3 % 1000003 + n;
}

int main(int argc, char **argv) { printf("%ld\n", walk(50000 * argc)); }
