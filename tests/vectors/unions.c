// Vectors that share memory with their halves, lanes and copies, which the optimiser takes out of that memory.
#include <stdio.h>
#include <string.h>

typedef int narrow __attribute__((vector_size(16)));
typedef short wide __attribute__((vector_size(32)));
typedef union {
    wide whole[2];
    narrow halves[4];
    double doubles[8];
    unsigned char bytes[64];
    long words[8];
} cell;

__attribute__((noinline)) static void show(narrow v) { printf("%x %x %x %x\n", v[0], v[1], v[2], v[3]); }

__attribute__((noinline)) static void mix(int n, const cell *outside, cell *result) {
    cell a, b = *outside;
    narrow rows[3];
    memset(&a, 0x11, sizeof a);
    for (int i = 0; i < n; i++) {
        a.whole[1] += b.whole[0], a.halves[1] ^= a.halves[3] + i;
        a.bytes[37] = i, a.doubles[1] = n, b.words[3] += a.bytes[50];
        if (i % 3) b.halves[0] = a.halves[2];
    }
    memcpy(rows, &a.whole[1], 32);
    rows[2] = rows[0] - rows[1], rows[2][1] = a.words[3];
    show(rows[0]), show(rows[2]), show(a.halves[0]), show(a.halves[1]);
    *result = b;
}

int main(void) {
    static cell outside, result;
    for (int i = 0; i < 64; i++) outside.bytes[i] = 7 * i;
    mix(11, &outside, &result);
    for (int i = 0; i < 4; i++) show(result.halves[i]);
}
