#!/bin/sh
# A `.S` file goes through the preprocessor, which leaves the assembler's own marks alone.
set -e
cat > program.S <<'END'
#include <sys/syscall.h>
#ifndef __ASSEMBLER__
#error this is assembly
#endif
#define LOAD(value, register) mov $value, %register
#define L(name) .L ## name
#define ENTRY(name) .globl name; name:
#define STEP(by) add $by, \register # not a parameter
# A comment, isn't it?
.macro  step register
        STEP(2)
.endm
ENTRY(_start)
        LOAD(FIRST, edi)
        step    %edi
        add     $1 + \
                2, %edi
        jmp     L(end)
        ud2
L(end): mov     $SYS_exit, %eax
        syscall
END
$CC -DFIRST=7 program.S
./program || test $? = 12
sed 's/ud2/udd2/' program.S > wrong.S
$CC -DFIRST=7 wrong.S 2>&1 | grep -F 'wrong.S:19:9'
