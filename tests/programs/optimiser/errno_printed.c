// `%m` reads `errno` without naming it.
#include <math.h>
#include <stdio.h>

static volatile double minus_one = -1;

int main(void) {
    log(minus_one);
    printf("%-10m\n");
}
