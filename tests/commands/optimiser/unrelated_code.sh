#!/bin/sh
# A function is compiled the same way whether or not a large, unrelated file is linked with it.
set -eu

cat >kernel.c <<'END'
#include <stdio.h>
typedef struct { double x, y, z; } Vector;
static Vector bounce(Vector v, Vector n) {
    double dot = v.x * n.x + v.y * n.y + v.z * n.z, length = n.x * n.x + n.y * n.y + n.z * n.z;
    if (length == 0) return v;
    double scale = dot < 0 ? 2 * dot / length : dot / (length + 1);
    Vector out = {v.x - scale * n.x, v.y - scale * n.y, v.z - scale * n.z};
    if (out.x > 1) out.x = 1 / out.x;
    if (out.y > 1) out.y = 1 / out.y;
    if (out.z > 1) out.z = 1 / out.z;
    return out;
}
static long paths(int a, int b) { return a == 0 || b == 0 ? 1 : paths(a - 1, b) + paths(a, b - 1); }
__attribute__((noinline)) static Vector trace(Vector v, Vector n) { return bounce(bounce(v, n), v); }
int main(int argc, char **argv) {
    Vector v = {argc, 2, 3};
    for (int i = 0; i < 1000 * argc; i++) v = trace(v, (Vector){i, 1, argc});
    printf("%f %ld\n", v.x, paths(argc + 8, argc + 9));
}
END

{
    echo 'volatile int sink;'
    for i in $(seq 600); do
        echo "static int other$i(int n) { for (int i = 0; i < n; i++) sink = sink * $i + (sink >> 3) - (n ^ i); return sink; }"
    done
    echo '__attribute__((constructor)) static void others(void) {'
    for i in $(seq 600); do echo "if (sink) sink = other$i(sink);"; done
    echo '}'
} >other.c

# The quads of the kernel's functions, each of which ends at an empty line.
kernel_quads() {
    "$CC" --emit opt "$@" | awk '/^function/ { shown = $2 ~ /^@(main|trace|bounce|paths)$/ } /^$/ { shown = 0 } shown' |
        grep -v '@\.' # Strings are numbered across the whole program.
}
kernel_quads kernel.c >alone
kernel_quads kernel.c other.c >together
grep -q '@trace' alone
diff alone together
# It is treated as hot both times.
if grep -q '@bounce' alone; then exit 1; fi
