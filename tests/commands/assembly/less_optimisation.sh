#!/bin/sh
# `-Og`, `-fno-inline` and `--disable-pass` each leave what they say, in both languages.
set -e
cat > sum.c <<'END'
static int next(int i) { return i + 1; }
int main(int count, char **words) {
    int sum = 0;
    for (int i = 0; i < count * 10; i = next(i)) sum += i;
    return sum;
}
END
echo 'fn next(i: i64) -> i64 { return i + 1; } var sum = 0; for i in 0..9 { sum += next(i); } return sum;' > sum.kl
for source in sum.c sum.kl; do
    test "$($CC --emit asm $source | grep -c 'call  *next')" = 0
    for option in -Og -fno-inline; do
        $CC $option --emit asm $source | grep -q 'call  *next'
        $CC run $option $source || test $? = 45
    done
done
test "$($CC -Og --emit asm sum.c | grep -v nop | grep -c ptr)" = 0

$CC --emit opt --passes sum.kl | grep -q '====.*: promote'
test "$($CC --disable-pass promote --emit opt --passes sum.kl | grep -c '====.*: promote')" = 0
$CC run --disable-pass promote,simplify sum.kl || test $? = 45
$CC --disable-pass promot sum.kl 2>&1 | grep 'the passes are.*promote'
