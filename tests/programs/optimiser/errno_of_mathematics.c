// A program that looks at `errno` sees each call set it.
#include <errno.h>
#include <math.h>
#include <stdio.h>

static volatile double infinity = INFINITY, minus_one = -1;

int main(void) {
    double angle = infinity, negative = minus_one;
    for (int i = 0; i < 3; i++) {
        errno = 0;
        if (i == 1) sin(angle);
        if (i == 2) log(negative);
        printf("%d\n", errno == EDOM);
    }
}
