/* Logic on the bits of floats, which stays in vector registers, and vectors whose lanes are all one value. */
#include <stdint.h>
#include <stdio.h>

typedef union { double value; uint64_t bits; } wide;
typedef union { float value; uint32_t bits; } narrow;
typedef short shorts __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
#define APART __attribute__((noinline)) static

APART double with_sign(double x, double y) {
    return (wide){.bits = ((wide){x}.bits & ~(1UL << 63)) | ((wide){y}.bits & 1UL << 63)}.value;
}
APART double cut(double x) { return (wide){.bits = (wide){x}.bits & -(1UL << 50)}.value; }
APART float times_sign(float x, float y) { return (narrow){.bits = (narrow){x}.bits ^ ((narrow){y}.bits & 1U << 31)}.value; }
APART float negative(float x) { return (narrow){.bits = (narrow){x}.bits | 1U << 31}.value; }
APART shorts all(short x) { return (shorts){x, x, x, x, x, x, x, x}; }
APART floats all_but_one(float x, float y) { return (floats){x, y, x, x}; }

int main(void) {
    volatile double x = 1.9, y = -2;
    printf("%g %g %g %g %g\n", with_sign(x, y), with_sign(y, x), cut(x), times_sign(y, y), negative(x));
    shorts s = all(y);
    floats f = all_but_one(x, y);
    printf("%d %d %d %g %g %g\n", s[0], s[3], s[7], f[0], f[1], f[3]);
}
