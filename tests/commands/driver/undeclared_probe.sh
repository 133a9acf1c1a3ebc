#!/bin/sh
# An old configure calls a function without its header, and must learn whether the library has it.
set -e
refuses() {
    if $CC "$@" 2>said; then exit 1; fi
    grep -q '^error: ' said
}
echo 'int main(void) { gettimeofday(0, 0); exit(0); }' | tee conftest.c >program.c
$CC -o conftest conftest.c -lnsl 2>said
./conftest
grep -q '^warning: `gettimeofday` is called without' said
grep -q '#include <stdlib.h>' said
refuses -std=c23 -o conftest conftest.c
refuses -o program program.c
echo 'int main(void) { no_such_function(); }' >conftest.c
refuses -o conftest conftest.c
# Even where the call is excused, its result must not be misread.
echo 'int main(void) { return half(5.0) != 2.5; } double half(double x) { return x / 2; }' >late.c
refuses -c late.c
echo 'int main(void) { greet(); } void greet(void) {}' >harmless.c
$CC -w -c harmless.c
