#!/bin/sh
# Assembly and C call each other, and `.include` and `.incbin` are dependencies.
set -e
mkdir inc
echo 'FACTOR = 3' > inc/factor.inc
printf 'blob\0' > inc/blob.bin
cat > scale.s <<'END'
        .include "factor.inc"
        .globl  scale, blob
scale:  imul    $FACTOR, %edi
        jmp     offset@PLT
        .section .rodata
blob:   .incbin "blob.bin", 1
END
cat > main.c <<'END'
#include <stdio.h>
int scale(int);
extern char blob[];
int offset(int x) { return x + 1; }
int main(void) { printf("%d %s\n", scale(5), blob); }
END
for level in -O0 -O2; do test "$($CC run $level -I inc main.c scale.s)" = "16 lob"; done
$CC -c -MMD -I inc scale.s && grep -q inc/factor.inc scale.d && grep -q inc/blob.bin scale.d
gcc main.c scale.o -o by_gcc 2> complaints && test ! -s complaints && test "$(./by_gcc)" = "16 lob"
