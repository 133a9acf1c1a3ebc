#!/bin/sh
# With `-g`, a debugger steps through the lines of the assembly itself.
set -e
cat > steps.s <<'END'
        .globl  _start
_start: mov     $60, %eax
        call    twice
        syscall
        .section .text.other
twice:  mov     $2, %edi
        ret
END
$CC -g steps.s
gdb -nx -batch -ex 'break steps.s:3' -ex run -ex step -ex step -ex step ./steps 2>&1 | grep -o '^[0-9]\b' > lines
test "$(tr -d '\n' < lines)" = 3674
