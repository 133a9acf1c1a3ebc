// A number worked out from one object's address may be an index into another.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

char table[16], *volatile unknown = table;
volatile uintptr_t page;
int x;

static int take_sum(void) {
    int sum = 0;
    for (int i = 0; i < 16; i++) sum += table[i], table[i] = 0;
    return sum;
}

__attribute__((noinline)) int by_remainder(char *t) {
    table[0] = table[1] = table[2] = 0;
    t[(uintptr_t)&x % 3] = 1;
    return table[0] + table[1] + table[2];
}

__attribute__((noinline)) int by_allocation(char *t) {
    void *key = malloc(1);
    table[0] = table[1] = table[2] = 0;
    t[(uintptr_t)key % 3] = 2;
    int sum = table[0] + table[1] + table[2];
    free(key);
    return sum;
}

__attribute__((noinline)) int by_sum(char *t, uintptr_t minus_address) {
    table[0] = 0;
    t[(uintptr_t)&x + minus_address] = 3;
    return table[0];
}

__attribute__((noinline)) int by_page(char *t) {
    table[0] = table[4] = table[8] = table[12] = 0;
    t[(uintptr_t)&x - (page << 4)] = 4;
    return table[0] + table[4] + table[8] + table[12];
}

int main(void) {
    page = (uintptr_t)&x >> 4;
    printf("%d", by_remainder(unknown)), printf(" %d\n", take_sum());
    printf("%d", by_allocation(unknown)), printf(" %d\n", take_sum());
    printf("%d", by_sum(unknown, -(uintptr_t)&x)), printf(" %d\n", take_sum());
    printf("%d", by_page(unknown)), printf(" %d\n", take_sum());
}
