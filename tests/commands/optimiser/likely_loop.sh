# A loop whose test is marked as likely is optimised like any other, and so is what follows it.
cat >t.c <<'END'
void twice(int *a, int *b, int n) {
    for (int i = 0; __builtin_expect(i < n, 1); i++) a[i] += 3;
    for (int i = 0; i < n; i++) b[i] ^= 5;
}
END
$CC --emit asm t.c >t.s && grep -q paddd t.s && grep -q pxor t.s
