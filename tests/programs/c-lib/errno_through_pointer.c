// The library may set errno while the program holds a pointer to it.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

volatile double negative = -1, logarithm;
volatile size_t huge = -1;
void *volatile block;

__attribute__((noinline)) int after_log(int *error) {
    *error = 0;
    logarithm = log(negative);
    return *error;
}

__attribute__((noinline)) int after_malloc(int *error) {
    *error = 0;
    block = malloc(huge);
    return *error;
}

int main(void) { printf("%d %d\n", after_log(&errno) == EDOM, after_malloc(&errno) == ENOMEM); }
