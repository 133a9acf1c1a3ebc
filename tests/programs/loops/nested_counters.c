// The inner loop's limit is the outer loop's counter, and both counters are widened.
#include <stdio.h>

int table[80], seen;

__attribute__((noinline)) void scan(int n) {
    for (int i = 1; i < n; i++) {
        for (unsigned j = 0; j <= (unsigned)i; j++) seen = table[j];
        table[0] += table[i + 3] + seen;
    }
}

int main(void) {
    for (int i = 0; i < 80; i++) table[i] = i;
    scan(31);
    printf("%d %d\n", table[0], seen);
}
