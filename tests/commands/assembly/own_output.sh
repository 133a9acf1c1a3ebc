#!/bin/sh
# klc reads what klc, gcc and clang write, in either syntax.
set -e
cat > unit.c <<'END'
#include <stdio.h>
static _Thread_local int calls;
static long double halve(long double x) { return ++calls, x / 2 - calls; }
int main(int count, char **words) {
    switch (count) { case 0: return 3; case 2: return 5; case 3: return puts(*words); case 4: return 9; case 5: return 8; }
    printf("%.2Lf %d\n", halve(count + 8), count);
}
END
for compile in "$CC --syntax intel" "$CC --syntax att -fPIC" "gcc -O2 -g -fPIC" "gcc -masm=intel -fno-pic" \
    "clang -O2 -g" "clang -masm=intel"; do
    $compile -S unit.c
    test "$($CC run unit.s)" = "3.50 1"
done
