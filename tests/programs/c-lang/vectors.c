/* GNU's vectors of 16 bytes, lane by lane. */
#include <stdio.h>

typedef int ints __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
typedef long longs __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef bytes unaligned __attribute__((aligned(1), may_alias));

static void show(ints v) { printf("%d %d %d %d\n", v[0], v[1], v[2], v[3]); }
static floats scale(floats v, float by) { return v * by + 1; }
static ints fixed = {1, -2, 3};

int main(void) {
    ints a = fixed, b = {5, 6, -7, 8};
    a[3] = 40;
    show(a + b), show(a * b - 1), show(a / b), show(a << 2), show(-a >> 1), show(~a ^ b), show(a < b), show(a != 3);
    b %= 4;
    show(b);
    floats f = scale((floats){1, 2, 3, 4}, 0.5f);
    printf("%g %g\n", f[0], (f / f)[3]);
    show(f >= 2.5f);
    bytes text = *(const unaligned *)("?sixteen bytes ok" + 1);
    show((ints)(text == 'e')), show((ints)(text * 3)), show((ints)((longs)a > (longs)b));
}
