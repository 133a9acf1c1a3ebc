// A helper with many live values runs once. Its spills must not join every frame of the recursion.
// not interpreted: it would take too long
#include <stdio.h>

#define EACH(do) do(a) do(b) do(c) do(d) do(e) do(f) do(g) do(h) do(i) do(j) do(k) do(l) do(m) do(n) do(o) do(p)
#define READ(name) long name##1 = source, name##2 = source, name##3 = source;
#define WRITE(name) source += name##1 ^ name##2 * name##3;
static volatile long source = 3;

static void mingle(void) {
    EACH(READ)
    puts("read");
    EACH(WRITE)
}

static long walk(int depth) {
    if (!depth) return 0;
    if (depth == 5) mingle();
    if (depth % 9973 == 0) source += depth * source % 7 + depth / 11;
    if (depth % 7919 == 0) source -= depth * source % 5 + depth / 13;
    return walk(depth - 1) * 3 % 1000003 + depth;
}

int main(int argc, char **argv) { printf("%ld\n", walk(50000 * argc) + source); }
