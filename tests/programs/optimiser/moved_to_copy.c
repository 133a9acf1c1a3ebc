// C does not allow the distance between two objects, but programs move their pointers to a copy like this.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    int *old = calloc(64, sizeof *old), *cursor = old + argc;
    int *copy = malloc(64 * sizeof *copy);
    memcpy(copy, old, 64 * sizeof *old);
    cursor += copy - old;
    copy[1] = 1;
    *cursor = 2;
    printf("%d\n", copy[1]);
}
