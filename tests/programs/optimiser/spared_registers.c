// Values stay in the registers that a callee is known to leave alone, and in no others.
#include <stdio.h>
#include <string.h>

static volatile int one = 1;
static char from[400], to[400];

__attribute__((noinline)) static long divides(long x, long y) { return x / y << y; }
__attribute__((noinline)) static double halves(double x) { return x / 2; }
// This has no call in its source, but the copy is one.
__attribute__((noinline)) static void copies(void) {
    struct block { char bytes[400]; };
    *(struct block *)to = *(struct block *)from;
}

int main(void) {
    long a = one, b = 2 * one, c = 3 * one, d = 4 * one, e = 5 * one, f = 6 * one, g = 7 * one, h = 8 * one;
    double x = one, y = 2 * one;
    for (int i = 0; i < 4 * one; i++) {
        a += divides(h, 2 * one), b += a, c += b, d += c, e += d, f += e, g += f, h += i;
        x += halves(y), y += x;
        from[i] = 'a' + i;
        if (i & 1) copies();
    }
    printf("%ld %ld %ld %ld %ld %ld %ld %ld %g %g %s\n", a, b, c, d, e, f, g, h, x, y, to);
}
