// run: $CC -DCALLEE -c $SRC -o callee.o && $CC -c $SRC -o caller.o && $CC caller.o callee.o -o t && ./t
// A call of a `pure` or `const` function may go or move, but not past a write that it reads, or out of its condition.
#include <stdio.h>

extern int table[4];
__attribute__((pure)) int look_up(int index);
__attribute__((const)) int share(int parts);

#ifdef CALLEE
int table[4] = {1, 2, 3, 4};
int look_up(int index) { return table[index]; }
int share(int parts) { return 120 / parts; }
#else
int main(int argc, char **argv) {
    int sum = look_up(argc) + look_up(argc), none = argc - 1;
    table[1] = 10;
    sum += look_up(argc);
    table[1] = 100;
    for (int i = 0; i < 20 * argc; i++) {
        sum += look_up(1) + share(argc);
        table[i & 3]++;
        if (table[i & 3] > 1000) sum += share(none);
    }
    printf("%d\n", sum);
}
#endif
