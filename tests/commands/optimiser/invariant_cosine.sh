# Where nothing reads errno, an invariant call leaves its loop, and a square is a product.
cat >t.c <<'END'
#include <math.h>
void turn(double *a, int n, double angle) {
    for (int i = 0; i < n; i++) a[i] = pow(a[i], 2) * cos(angle) + cos(angle);
}
END
$CC -c t.c -o t.o || exit 1
test "$(objdump -r t.o | grep -c ' cos')" = 1 && ! nm t.o | grep pow
