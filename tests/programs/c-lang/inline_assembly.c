// not interpreted: it runs instructions
// Each kind of operand and modifier. The expected output is that of gcc at -O0.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int v4si __attribute__((vector_size(16)));
typedef unsigned __int128 u128;
static volatile long one = 1;
__attribute__((used)) static volatile int counter;
static int table[4] = {10, 20, 30, 40};
static _Thread_local int own = 5;

static inline uint32_t rotate(uint32_t x, int by) {
    __asm__("roll %b1, %0" : "+r"(x) : "cI"(by) : "cc");
    return x;
}

static void registers(void) {
    uint64_t low, high, quotient, rest;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "%0"(-one), "rm"(one + 6) : "cc");
    __asm__("divq %[by]" : "=a"(quotient), "=d"(rest) : "a"(low), "d"(high), [by] "r"(one + 8));
    printf("%lx %lx %lx %lx\n", low, high, quotient, rest);
    printf("%x %x\n", rotate(0x80000001, 4), rotate(0x80000001, one + 7));

    // Without the `&`, `sum` could be in the register of the second input.
    long sum, same = one + 2;
    __asm__("mov %1, %0\n\tadd %0, %0\n\tadd %2, %0" : "=&r"(sum) : "r"(same), "r"(same));
    long copy;
    __asm__("neg %[out]" : [out] "=r"(copy) : "[out]"(same));
    printf("%ld %ld %ld\n", sum, copy, same);

    uint16_t half = 0x1234 * one;
    __asm__("xchg %b0, %h0" : "+Q"(half));
    uint64_t wide = -one;
    __asm__("movw $0, %w0; mov %k0, %k0; inc%z0 %q0" : "+r"(wide));
    printf("%x %lx\n", half, wide);

    unsigned a = 0, b, c = 0, d;
    __asm__("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
    printf("%d\n", a > 0 && b != 0 && d != 0);

    char to[8] = "", *target = to;
    const char *source = "string";
    size_t count = 7;
    __asm__ volatile("rep movsb" : "+D"(target), "+S"(source), "+c"(count) : : "memory");
    printf("%s %zu %td\n", to, count, target - to);

    u128 product;
    __asm__("mulq %2" : "=A"(product) : "a"(-one), "r"(16 * one));
    __asm__("add $1, %%rax; adc $2, %%rdx" : "+A"(product));
    printf("%lx %lx\n", (uint64_t)(product >> 64), (uint64_t)product);
}

static void memory(void) {
    int *cursor = table, old = 3;
    __asm__ volatile("lock xaddl %0, %1" : "+r"(old), "+m"(*cursor++));
    __asm__("incl %0" : "+m"(table[one + 1]));
    __asm__("addl %1, %0" : "+m"(own) : "ir"(7));
    __asm__("decl %0" : "+rm"(*cursor++));
    printf("%d %d %d %d %d %td\n", old, table[0], table[1], table[2], own, cursor - table);

    long pair[2];
    __asm__("movq $1, %0; movq $2, %H0" : "=o"(pair));
    long loaded, address;
    __asm__("mov %1, %0" : "=r"(loaded) : "m"(pair[one]));
    __asm__("lea %a1, %0" : "=r"(address) : "p"(pair + 1));
    printf("%ld %ld %ld\n", pair[0], loaded, address - (long)pair);

    struct { unsigned low : 3, high : 5; } bits = {1, 2};
    __asm__("add $3, %0" : "+r"(bits.high));
    struct { short a, b; } small = {1, 2};
    __asm__("roll $16, %0" : "+r"(small));
    struct { long words[5]; } large = {{1, 2, 3, 4, 5}};
    __asm__ volatile("" : "+r,m"(large) : : "memory");
    printf("%d %d %d %d %ld\n", bits.low, bits.high, small.a, small.b, large.words[4]);
}

static void constants(void) {
    enum { SIX = 6 };
    long a, b, c;
    __asm__("mov %3, %0; lea %c4(%0), %1; mov $%n3, %2" : "=r"(a), "=r"(b), "=r"(c) : "i"(SIX * 7), "n"(sizeof table));
    printf("%ld %ld %ld\n", a, b, c);
    __asm__("movabs %1, %0" : "=r"(a) : "i"(0x123456789abcdef));
    __asm__("lea %c1(%%rip), %0" : "=r"(b) : "i"(&table[2]));
    __asm__("{movq $5, %0|mov %0, 5}; jmp skip%=; ud2; skip%=:" : "=r"(c));
    printf("%lx %d %ld\n", a, (int *)b == table + 2, c);
}

static void floats(void) {
    double root, x = 6.25 * one;
    __asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(x));
    uint64_t bits;
    __asm__("" : "=r"(bits) : "0"(root));
    int whole;
    __asm__("paddd %0, %0" : "=x"(whole) : "0"(21));
    v4si lanes = {1, 2, 3, 4};
    __asm__("pshufd %1, %0, %0" : "+x"(lanes) : "i"(0x1b));
    printf("%g %lx %d %d %d\n", root, bits, whole, lanes[0], lanes[3]);

    long double extended = 16 * one, logarithm, sine, cosine;
    __asm__("fsqrt" : "+t"(extended));
    short rounded;
    double difference;
    // More rounds than the stack has places, in case something is left on it.
    for (int round = 0; round < 10; round++) {
        __asm__("fyl2x" : "=t"(logarithm) : "0"(extended), "u"(x) : "st(1)");
        __asm__("fsincos" : "=t"(cosine), "=u"(sine) : "0"(0.0L));
        __asm__("fistps %0" : "=m"(rounded) : "t"(x) : "st");
        __asm__("fsub %2, %0" : "=&t"(difference) : "0"(x), "f"(extended));
    }
    printf("%Lg %Lg %Lg %Lg %d %g\n", extended, logarithm, sine, cosine, rounded, difference);
}

static int classify(int x) {
    int doubled;
    __asm__ volatile goto("lea (%q1,%q1), %0; test %1, %1; js %l[negative]; jz %l3"
                          : "=&r"(doubled) : "r"(x) : "cc" : negative, zero);
    return doubled;
negative:
    return doubled - 1000;
zero:
    return 999;
}

static void flags_and_labels(void) {
    unsigned long sum = -one;
    _Bool carry;
    long is_zero, signs[2] = {7, 7};
    __asm__("add %4, %0" : "+r"(sum), "=@ccc"(carry), "=@ccz"(is_zero), "=@ccs"(signs[one]) : "r"(one));
    printf("%lu %d %ld %ld\n", sum, carry, is_zero, signs[1]);
    printf("%d %d %d\n", classify(4 * one), classify(-one), classify(one - 1));
    int rounds = 0, left = 5;
again:
    rounds++;
    __asm__ volatile goto("dec %0; jnz %l2" : "+r"(left) : : "cc" : again);
    printf("%d %d\n", rounds, left);
}

static long write_out(const char *text) {
    size_t length = strlen(text);
    register long number __asm__("rax") = 1;
    register long unused __asm__("r10") = 77;
    register long seen __asm__("r8");
    __asm__ volatile("mov %%r10, %%r8; syscall"
                     : "+r"(number), "=r"(seen)
                     : "D"(1L), "S"(text), "d"(length), "r"(unused)
                     : "rcx", "r11", "memory");
    return number * 100 + seen;
}

// Values must outlive a statement that overwrites nearly every register, and the caller's must too.
__attribute__((noinline)) static long pressure(long a, long b, long c, double d) {
    long total = 0;
    for (int round = 0; round < 3; round++) {
        __asm__ volatile("xor %%eax, %%eax; xor %%ebx, %%ebx; xor %%ecx, %%ecx; xor %%edx, %%edx; xor %%esi, %%esi\n"
                         "xor %%edi, %%edi; xor %%r8d, %%r8d; xor %%r9d, %%r9d; xor %%r10d, %%r10d; xor %%r12d, %%r12d\n"
                         "xor %%r13d, %%r13d; xor %%r14d, %%r14d; pxor %%xmm0, %%xmm0; add %1, %0"
                         : "+r"(total)
                         : "r"(a + round)
                         : "rax", "ebx", "cx", "%rdx", "rsi", "rdi", "r8", "r9", "r10", "r12", "r13", "r14", "xmm0");
        total += b * c + d;
    }
#define ADD(n) "add %" #n ", %0\n"
    __asm__(ADD(1) ADD(2) ADD(3) ADD(4) ADD(5) ADD(6) ADD(7) ADD(8) ADD(9) ADD(10) ADD(11) ADD(12) ADD(13) ADD(14)
            ADD(15) ADD(16) ADD(17)
            : "+&r"(total)
            : "rm"(a + 1), "rm"(a + 2), "rm"(a + 3), "rm"(a + 4), "rm"(a + 5), "rm"(a + 6), "rm"(a + 7), "rm"(a + 8),
              "g"(b + 1), "g"(b + 2), "g"(b + 3), "g"(b + 4), "g"(b + 5), "g"(b + 6), "g"(b + 7), "g"(b + 8), "g"(9));
    long out[7];
    __asm__("movq $1, %0; movq $2, %1; movq $3, %2; movq $4, %3; movq $5, %4; movq $6, %5; movq $7, %6"
            : "=g"(out[0]), "=g"(out[1]), "=g"(out[2]), "=g"(out[3]), "=g"(out[4]), "=g"(out[5]), "=g"(out[6])
            :
            : "0", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14");
    return total + 1000 * out[0] + 10000 * out[6];
}

int triple(int x);
static int local_in_assembly(void);
extern const char greeting[];
__asm__(".text\n"
        ".globl triple\n"
        ".type triple, @function\n"
        "triple: lea (%rdi,%rdi,2), %edi\n"
        "    jmp plus_counter\n");
__asm__("local_in_assembly: mov $14, %edi\n"
        "    jmp triple\n"
        "only_for_statements: mov $8, %eax; ret\n"
        ".section .rodata\n"
        "greeting: .asciz \"from assembly\"\n"
        ".text");

__attribute__((used)) static int plus_counter(int x) { return x + counter; }

static void names(void) {
    __asm__("incl counter(%rip)");
    __asm__ volatile("addl $2, counter(%%rip)" : : : "memory");
    int eight;
    const char *text;
    __asm__("sub $128, %%rsp; call only_for_statements; add $128, %%rsp" : "=a"(eight));
    __asm__(".pushsection .rodata; 1: .asciz \"aside\"; .popsection; lea 1b(%%rip), %0" : "=r"(text));
    printf("%d %d %d %s %s\n", triple(5), local_in_assembly(), eight, greeting, text);
}

int main(void) {
    long written = write_out("first\n");
    printf("%ld\n", written);
    registers();
    memory();
    constants();
    floats();
    flags_and_labels();
    printf("%ld\n", pressure(one, one + 1, one + 2, one * 4.0));
    names();
}
