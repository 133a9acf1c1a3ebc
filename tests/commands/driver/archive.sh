#!/bin/sh
# An archive is found by -L and -l.
set -e
echo 'int tally(int n) { return n * 3; }' > tally.c
echo 'int tally(int); int main(void) { return tally(4) != 12; }' > app.c
$CC -c tally.c
ar rcs libtally.a tally.o
$CC app.c -L. -ltally -o app
./app
