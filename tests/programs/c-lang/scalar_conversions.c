// Every scalar type to every other that it can be cast to, from values that the compiler cannot see.
#include <stdio.h>

enum colour { RED = -3 };
#define INTEGERS(X, a) X(a, _Bool) X(a, char) X(a, signed char) X(a, unsigned char) X(a, short) X(a, unsigned short) X(a, int) \
    X(a, unsigned) X(a, enum colour) X(a, long) X(a, unsigned long) X(a, __int128) X(a, unsigned __int128)
#define FLOATS(X, a) X(a, float) X(a, double) X(a, long double)
#define POINTERS(X, a) X(a, void *) X(a, function)
typedef int (*function)(void);

static unsigned long hash;
static void mix(unsigned __int128 value) { hash = (hash * 31 + (unsigned long)value) * 31 + (unsigned long)(value >> 64); }

#define TO_INTEGER(source, to) mix((to)source);
#define TO_FLOAT(source, to) mix((__int128)((to)source / 4));
#define TO_POINTER(source, to) mix((unsigned long)(to)source);
#define SHOW(from) printf("%s %lx\n", #from, hash), hash = 0;

static void from_integers(long value) {
#define FROM(from) { from volatile source = value; INTEGERS(TO_INTEGER, source) FLOATS(TO_FLOAT, source) POINTERS(TO_POINTER, source) } SHOW(from)
    FROM(_Bool) FROM(signed char) FROM(unsigned char) FROM(short) FROM(unsigned short) FROM(int) FROM(unsigned)
    FROM(enum colour) FROM(long) FROM(unsigned long) FROM(__int128) FROM(unsigned __int128)
}

static void from_others(void) {
#define FROM_FLOAT(from) { from volatile source = 100.75; INTEGERS(TO_INTEGER, source) FLOATS(TO_FLOAT, source) } SHOW(from)
    FROM_FLOAT(float) FROM_FLOAT(double) FROM_FLOAT(long double)
    void *volatile pointer = (void *)0x123456789abcdef0;
    INTEGERS(TO_INTEGER, pointer) POINTERS(TO_POINTER, pointer) SHOW(void *)
    volatile struct { int narrow : 5; } fields = {-3};
    POINTERS(TO_POINTER, fields.narrow) SHOW(bit-field)
}

int main(void) {
    from_integers(-3);
    from_integers(0x17654321c0);
    from_others();
}
