register long global asm("r12");
asm("nop");
asm("mov %eax, (%rax,%rbx,3)");

static inline void never_used(int x) { asm("" : : "y"(x)); }

void f(int x, const int fixed, long double extended) {
    struct { int bit : 1; } bits;
    register long stack asm("rsp"), odd asm("r99");
    asm("" : "r"(x));
    asm("" : : "=r"(x));
    asm("" : "=r"(x + 1));
    asm("" : "=r"(fixed));
    asm("" : "=m"(bits.bit));
    asm("" : : "r"(extended));
    asm("" : : "w"(x));
    asm("" : "=r"(x) : "1"(x));
    asm("" : "=r,m"(x) : "r"(x));
    asm("" : "=a"(x) : : "eax");
    asm("" : : : "eaxx");
    asm("" : "=@ccq"(x));
    asm("" : "=u"(extended));
    asm("mov %eax, %0" : "=r"(x));
    asm("inc %1" : "+r"(x));
    asm("inc %[y]" : [x] "+r"(x));
    asm goto("" : : : : nowhere);
}
