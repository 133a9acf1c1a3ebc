// run: $CC -O0 -w $SRC -o a && ./a && $CC -O2 -w $SRC -o a && ./a
// The assembler's macros last from one `asm` to the next.
#include <stdio.h>

asm(".macro add_twice from, to\n add \\from, \\to\n add \\from, \\to\n.endm\n"
    ".macro clear_result; xor %eax, %eax; .endm");

int main(void) {
    int sum = 1, other;
    asm volatile("add_twice %1, %0" : "+&r"(sum) : "r"(10));
    asm volatile(".macro add_four_times from, to\n add_twice \\from, \\to\n add_twice \\from, \\to\n.endm");
    asm volatile("clear_result; add_four_times $3, %%eax" : "=a"(other));
    asm volatile(".purgem add_twice\n.macro add_twice from, to\n sub \\from, %%ecx\n.endm" :);
    asm volatile("add_twice $5, %0" : "+c"(sum));
    printf("%d %d\n", sum, other);
}
