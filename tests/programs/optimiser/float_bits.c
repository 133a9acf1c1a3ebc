/* Logic on the bits of floats, which stays in vector registers, and vectors whose lanes are all one value. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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
/* Neighbours on the stack, so one of them is not aligned as a vector would be. */
APART double from_stack(double a, double b, double c, double d, double e, double f, double g, double h, double i, double j) {
    double first = (wide){.bits = (wide){a + b + c + d}.bits ^ (wide){i}.bits}.value;
    return first + (wide){.bits = (wide){e + f + g + h}.bits ^ (wide){j}.bits}.value;
}
/* A call leaves no float in a register. */
APART double after_call(double a, double b, double c, double d) {
    double x = strtod("1", NULL);
    x = (wide){.bits = (wide){x}.bits | (wide){a}.bits}.value * 1.25;
    x = (wide){.bits = (wide){x}.bits & (wide){b}.bits}.value * 1.25;
    x = (wide){.bits = (wide){x}.bits ^ (wide){c}.bits}.value * 1.25;
    return (wide){.bits = (wide){x}.bits | (wide){d}.bits}.value;
}
APART shorts all(short x) { return (shorts){x, x, x, x, x, x, x, x}; }
APART floats all_but_one(float x, float y) { return (floats){x, y, x, x}; }

int main(void) {
    volatile double x = 1.9, y = -2;
    printf("%g %g %g %g %g\n", with_sign(x, y), with_sign(y, x), cut(x), times_sign(y, y), negative(x));
    shorts s = all(y);
    floats f = all_but_one(x, y);
    printf("%d %d %d %g %g %g\n", s[0], s[3], s[7], f[0], f[1], f[3]);
    volatile double sign = -0.0;
    printf("%g %g\n", from_stack(x, x, x, x, y, y, y, y, sign, sign), after_call(x, x, sign, y));
}
