// Allocated memory has the type of its latest store (C17 6.5p6), and its bytes may be read whatever that is.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))

static void *hidden(void *pointer) { void *volatile copy = pointer; return copy; }

NOINLINE long read_as_bytes(long *whole, double *real) {
    long bits;
    *whole = 1;
    *real = 2.0;
    memcpy(&bits, whole, sizeof bits);
    return bits;
}

static inline void set_whole(long *p) { *p = 7; }
static inline void set_real(double *p) { *p = 1.0; }

NOINLINE long overwritten_as_other_type(void *cell, long *same) {
    set_whole(cell);
    long seen = *same;
    set_real(cell);
    return seen;
}

NOINLINE void restored(long *whole, double *real, int n) {
    long old = *whole;
    for (int i = 0; i < n; i++) real[i] = 2.5;
    *whole = old;
}

NOINLINE long laundered(long *whole, double *real) {
    *whole = 1;
    *real = 2.0;
    long bits;
    memcpy(&bits, whole, sizeof bits);
    memcpy(whole, &bits, sizeof bits);
    return *whole;
}

NOINLINE void interleaved(int *whole, float *real, int n) {
    for (int i = 0; i < n; i++) whole[i] = 1, real[i + 1] = 2.0f;
}

NOINLINE void read_ahead(float *real, int *whole, int *out, int n) {
    for (int i = 0; i < n; i++) real[i] = 2.0f, out[i] = whole[i + 1];
}

int main(void) {
    void *block = calloc(80, sizeof(long));
    printf("%lx\n", read_as_bytes(hidden(block), hidden(block)));
    printf("%ld\n", overwritten_as_other_type(hidden(block), hidden(block)));
    *(long *)block = 5;
    restored(hidden(block), hidden(block), (int)(long)hidden((void *)3));
    printf("%ld\n", *(long *)hidden(block));
    printf("%lx\n", laundered(hidden(block), hidden(block)));
    int n = (int)(long)hidden((void *)32), out[32];
    interleaved(hidden(block), hidden(block), n);
    printf("%d %d\n", ((int *)hidden(block))[1], ((int *)hidden(block))[31]);
    for (int i = 0; i <= 32; i++) ((int *)block)[i] = i;
    read_ahead(hidden(block), hidden(block), hidden(out), n);
    printf("%d %d %d\n", out[0], out[1], out[30]);
    free(block);
}
