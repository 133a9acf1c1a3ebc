// `switch` on 128 bits: cases that differ only in their upper half, and ranges across the halves and across zero.
#include <stdio.h>

#define HIGH(n) ((__int128)(n) << 64)

static int of_signed(__int128 value) {
    int result = 0;
    switch (value) {
    case -2 ... 2: return 1;
    case HIGH(1) + 5: result = 10;
    case HIGH(2) + 5: result += 2; break;
    default: result = -1; break;
    case HIGH(3) - 1 ... HIGH(3) + 1: return 3;
    case -HIGH(1): return 4;
    }
    return result;
}

static int of_unsigned(unsigned __int128 value) {
    switch (value) {
    case 7 ... (unsigned __int128)1 << 127: return 1;
    case -1: return 2;
    }
    return 0;
}

int main(void) {
    __int128 values[] = {-3, -2, -1, 2, 5, HIGH(1) + 5, HIGH(2) + 5, HIGH(3) - 2, HIGH(3) - 1, HIGH(3) + 1, -HIGH(1)};
    for (int i = 0; i < 11; i++) printf("%d %d\n", of_signed(values[i]), of_unsigned(values[i]));
}
