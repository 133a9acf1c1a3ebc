#!/bin/sh
# An old configure calls a function without its header, and must learn whether the library has it.
set -e
echo 'int main(void) { gettimeofday(0, 0); exit(0); }' >present.c
echo 'int main(void) { no_such_function(); }' >absent.c
echo 'int main(void) { char *p = 1; return !p; }' >mixed.c
$CC -o probe present.c -lnsl 2>said
./probe
grep -q '^warning: `gettimeofday` is called without' said
grep -q '#include <stdlib.h>' said
for words in '-o probe absent.c' '-o probe mixed.c' '-std=c23 -o probe present.c' present.c 'run present.c' 'check present.c'; do
    if $CC $words 2>said; then exit 1; fi
    grep -q '^error: ' said
done
