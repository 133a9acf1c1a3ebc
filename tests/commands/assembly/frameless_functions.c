// run: $CC -O0 -w $SRC -o a && ./a && $CC -O2 -w $SRC -o a && ./a
// Functions with no frame: `naked` ones, and those that a resolver chooses before any constructor runs.
#include <stdio.h>

__attribute__((naked)) static long add(long a, long b) {
    asm("lea (%rdi, %rsi), %rax");
    asm volatile("ret");
}

long twice(long) __attribute__((naked));
long twice(long a) { asm("mov %rdi, %rsi; jmp add"); }

static int choices;
static double scale(int by, double value) { return by * value; }
static void *choose(void) { return choices++, scale; }
double chosen(int, double) __attribute__((ifunc("choose")));
static double hidden(int, double) __attribute__((ifunc("choose")));
static double (*pointer)(int, double) = chosen;

__attribute__((constructor(101))) static void early(void) { printf("%g\n", hidden(2, 0.25)); }

int main(void) {
    printf("%ld %ld %g %g", add(1, 2), twice(21), chosen(3, 1.5), pointer(4, 2));
    printf(" %d\n", choices > 0 && choices <= 3);
}
