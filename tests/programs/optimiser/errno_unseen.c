// Nothing here can see `errno`, so the logarithm may leave the loop, beside a function that is inlined from the library.
#include <ctype.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    static volatile double eight = 8;
    double base = eight, sum = 0;
    for (int c = 0; c < 128; c++) sum += isdigit(c) ? log2(base) : 0;
    printf("%g\n", sum);
}
