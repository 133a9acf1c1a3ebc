#!/bin/sh
# A large source file is mapped and not read, which must change nothing: not even for its line endings.
set -e
{ yes '// a line of comment' | head -n 60000; echo 'int main(void) { return __LINE__ != 60001; }'; } > unix.c
tr '\n' '\r' < unix.c > mac.c
for name in unix mac; do
    $CC $name.c -o $name
    ./$name
done
head -c 2000000 /dev/zero > zeros.c
$CC zeros.c 2>&1 | grep 'binary file'
