# Inline assembly survives objects, `-S` and saved quads, may be in Intel's syntax, and keeps to its own file's names.
set -e
cat >first.c <<'EOF'
__attribute__((used)) static int value = 1;
int shared = 20;
static inline int shifted(int x, int by) { asm("shl{l %1, %0| %0, %1}" : "+r"(x) : "I"(by)); return x; }
int first(int *p) {
    int own, other;
    _Bool is_odd;
    asm("{movl value(%%rip), %0|mov %0, [rip + value]}" : "=r"(own));
    asm("{movl shared(%%rip), %0|mov %0, [rip + shared]}" : "=r"(other));
    asm("{btsl $0, %0|bts %0, 0}" : "+m"(p[1]), "=@ccc"(is_odd));
    asm goto("jmp %l0" : : : : out);
    return 0;
out:
#ifdef __OPTIMIZE__
    return shifted(own, 8) + other + is_odd;
#else
    return own * 256 + other + is_odd;
#endif
}
asm(".globl from_file\nfrom_file: jmp helper\nhelper: jmp first");
EOF
cat >second.c <<'EOF'
#include <stdio.h>
__attribute__((used)) static int value = 2;
int from_file(int *), helper(void);
asm(".text\nhelper: mov value(%rip), %eax; ret");
int main(void) {
    int words[] = {0, 4}, before = from_file(words);
    printf("%d %d %d\n", before, from_file(words), helper());
}
EOF
check() { test "$(./main)" = "276 277 2"; }
for level in -O0 -O2; do
    "$CC" $level --verify first.c second.c -o main
    check
    for syntax in att intel; do
        "$CC" $level -masm=$syntax -g -c first.c -o first.o
        "$CC" $level -masm=$syntax -S first.c -o first.s
        "$CC" $level -masm=$syntax -c --emit opt first.c -o first.quads
        for input in first.o first.s first.quads; do
            "$CC" $level $input second.c -o main
            check
        done
        for input in first.o first.s; do
            gcc $input second.c -o main
            check
        done
    done
    # Words that only look like names are no references.
    test -z "$(nm -u first.o)"
done

# What only the assembler or the allocator can find is an error too, once for each statement.
refused() {
    echo "$2" >wrong.c
    for level in -O0 -O2; do
        if "$CC" $level -c wrong.c 2>errors; then exit 1; fi
        test "$(grep -c "error: .*$1" errors)" = 1
    done
}
refused 'movv' 'static void f(void) { asm("movv %eax, %ebx"); } void g(void) { f(); f(); }'
refused 'not a constant' 'void f(int x) { asm("int %0" : : "N"(x)); }'
refused 'no register' 'void f(int x) { asm("" : : "a"(x), "a"(x + 1)); }'
refused 'does not suit' 'void f(double x) { asm("inc %h0" : : "x"(x)); }'
