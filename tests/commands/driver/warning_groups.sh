#!/bin/sh
# A narrower request outweighs a wider one wherever the two stand, and old definitions do not fail -Werror unasked.
set -e
echo 'int f(n) int n; { int unused, unset; return n ? unset : 0; }' > a.c
$CC -Wno-unused -Wno-maybe-uninitialized -Wall -Werror -c a.c
if $CC -Wunused-variable -Wno-unused -Werror -c a.c 2>said; then exit 1; fi
grep -q 'error.*unused-variable' said
if $CC -Wold-style-definition -Werror -c a.c; then exit 1; fi
# With inputs, the linker's -v does not stop the link.
echo 'int main(void) { return 0; }' > main.c
$CC -Wl,-v main.c -o t
./t
