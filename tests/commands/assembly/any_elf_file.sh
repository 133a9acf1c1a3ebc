#!/bin/sh
# Objects, programs and shared libraries are shown as they are, and a damaged one is refused.
set -e
cat > unit.c <<'END'
#include <stdio.h>
int table[9];
int main(int count, char **words) { while (count--) puts("hello"); return table[2]; }
END
gcc -O1 -c unit.c && gcc -O1 unit.c -o program && gcc -O1 -shared -fPIC unit.c -o libunit.so.1
$CC --emit asm unit.o > object && grep -q 'call  *puts$' object && grep -q 'rip+table+8' object && grep -q '"hello"' object
$CC --emit asm program > linked && grep -q 'call  *puts@plt$' linked && grep -q '^main:' linked
$CC --emit asm --syntax att libunit.so.1 | grep -q 'table@GOTPCREL(%rip)'
$CC --emit elf program > headers && grep -q INTERP headers && grep -q 'R_X86_64_JUMP_SLOT  *puts' headers
$CC --emit elf unit.o | grep -q 'R_X86_64_PLT32  *puts  *-4'

# Each instruction is where objdump finds it.
$CC --emit bytes program | sed -n 's/^  0*\([0-9a-f][0-9a-f]*\)  .*/\1/p' > ours
objdump -d --no-show-raw-insn program | sed -n 's/^ *\([0-9a-f][0-9a-f]*\):.*/\1/p' | cmp - ours

echo 'return 42;' > answer.kl && $CC -s answer.kl && $CC --emit asm answer | grep -A1 '^_start:' | grep -q 'edi, 42'
printf 'vaddps 64(%%rax,%%rbx), %%zmm1, %%zmm2\nret\n' | as -o wide.o && $CC --emit asm wide.o | grep -A1 AVX-512 | grep -q ret

head -c 5000 program > cut
for stage in asm bytes elf; do $CC --emit $stage cut 2>&1 | grep 'the file is damaged'; done
$CC explore cut 2>&1 | grep 'the file is damaged'
$CC --emit quads unit.o 2>&1 | grep 'only KL and C'
