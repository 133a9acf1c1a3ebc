# The listing and the explorer show what a file tells the dynamic linker, whether klc has linked it or gcc.
set -eu
cat > main.c <<'END'
#include <stdio.h>
extern _Thread_local int each;
int main(void) { return fputs("hello\n", stdout) < 0 || each != 3 ? 1 : 7; }
END
echo '_Thread_local int each = 3; int next(void) { return each++; }' > each.c
has() { grep -Eq -- "$1" shown || { echo "no $1 in"; cat shown; exit 1; }; }
$CC --system -shared each.c -o libeach.so
gcc -fno-builtin main.c ./libeach.so -o by_gcc
for input in "--system -O0 main.c ./libeach.so" by_gcc; do
    # shellcheck disable=SC2086
    $CC --emit elf $input > shown
    has '^  /lib64/ld-linux-x86-64.so.2$'
    has 'NEEDED +./libeach.so +load this library'
    has 'stdout +GLIBC_2.2.5 +data +0x[0-9a-f]+ +copied here from libc.so.6'
    has '\.got +0x0 +how far each is from the thread pointer'
    has '\.got\.plt +0x[0-9a-f]+ +the address of fputs, by its first call'
    has 'fputs@plt +0x[0-9a-f]+ +ff 25 .* jmp .*fputs@GOTPCREL'
    has 'R_X86_64_COPY +stdout'
done
# The slot is where readelf finds it.
slot=$(readelf -rW by_gcc | sed -n 's/^0*\([0-9a-f]*\) .*JUMP_SLOT.* fputs@.*/\1/p')
has "^  0x$slot .* the address of fputs"
$CC --emit elf --system -shared each.c > shown
has 'the number of the module that holds each'; has 'next +function +0x[0-9a-f]+ +exported'

$CC explore --system -O0 --trace main.c ./libeach.so -o shown
has NEEDED; has 'the address of fputs'; has fputs@plt; has 'exited with status 7'
