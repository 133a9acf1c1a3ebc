// The vector loop is entered only if an unsigned index does not wrap on the way.
#include <stdio.h>

static int items[300], sums[300];

__attribute__((noinline)) static void add_pairs(unsigned first, unsigned count) {
    for (unsigned i = first; i != first + count; i++) sums[i - first] += items[i - first] + items[i + 1 - first];
}

int main(void) {
    static volatile unsigned firsts[] = {0, 7, -100u, 0x7fffffc0};
    for (int i = 0; i < 300; i++) items[i] = i;
    for (int round = 0; round < 4; round++) add_pairs(firsts[round], 256 + round);
    printf("%d %d %d %d %d\n", sums[0], sums[100], sums[255], sums[258], sums[259]);
}
