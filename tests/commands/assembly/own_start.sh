#!/bin/sh
# A program with its own `_start` needs nothing of the library, however its file was saved.
set -e
cat > clean.s <<'END'
        .intel_syntax noprefix
        .globl  _start
        .data
text:   .ascii  "hi\n"
        length = . - text
        .text
_start: mov     eax, 1
        mov     edi, 1
        lea     rsi, [rip + text]
        mov     edx, length
        syscall
        mov     eax, 60
        xor     edi, edi
        syscall
END
{ printf '\357\273\277'; sed 's/$/\r/' clean.s | head -c -2; } > saved.s
test "$($CC run clean.s)" = hi
$CC clean.s && $CC saved.s && cmp clean saved
test "$(nm clean | wc -l)" = 2
$CC -x assembler - -c -o piped.o < clean.s && gcc -nostdlib -static piped.o -o linked && test "$(./linked)" = hi

printf '.globl main\nmain: push rbx\n' > bare.s
$CC bare.s 2> said || grep -F 'bare.s:2:7' said && grep -F 'write `%rbx`' said

sed /globl/d clean.s > local.s
$CC local.s 2>&1 | grep -F '.globl _start'
