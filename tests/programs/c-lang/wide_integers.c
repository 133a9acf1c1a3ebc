/* Every operator and conversion of `__int128`, on values around each boundary. */
#include <stdarg.h>
#include <stdio.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

static unsigned long hash;
static void mix(u128 value) { hash = (hash * 31 + (unsigned long)value) * 1000003 + (unsigned long)(value >> 64); }
static void flush(const char *title) { printf("%s %lx\n", title, hash), hash = 0; }

static const i128 values[] = {0, 1, -1, 7, -9, 1L << 62, -1UL, (i128)1 << 64, -((i128)1 << 64), (i128)123456789123456789 * 987654321987654321, (u128)-1 >> 1, -(i128)((u128)-1 / 3)};
enum { COUNT = sizeof values / sizeof *values };

static i128 crowded(int a, int b, int c, int d, int e, i128 split, long last, i128 more) { return a + b + c + d + e + split * last - more; }

static i128 sum(int count, ...) {
    va_list list;
    i128 total = 0;
    va_start(list, count);
    while (count--) total += va_arg(list, i128) * va_arg(list, int);
    va_end(list);
    return total;
}

#define PAIRS(title, expression) \
    for (int i = 0; i < COUNT; i++) \
        for (int j = 0; j < COUNT; j++) { i128 a = values[i], b = values[j]; u128 x = a, y = b; mix(expression); } \
    flush(title)

int main(void) {
    PAIRS("add", x + y); PAIRS("sub", x - y); PAIRS("mul", x * y); PAIRS("bits", (x & y) + (x | ~y) * 3 + (x ^ y) * 5 + -x);
    PAIRS("div", b ? (u128)(a / b) + 3 * (u128)(a % b) : 0); PAIRS("udiv", y ? x / y + 3 * (x % y) : 0);
    PAIRS("compare", (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (x > y) + 16 * (x >= y) + 32 * (x != y) + 64 * !a + 128 * (a && b));
    PAIRS("widen", (u128)((i128)(long)a * (long)b) + (u128)(unsigned long)a * (unsigned long)b + (u128)(int)a * (unsigned char)b);
    PAIRS("update", (x += 3, x *= y, x >>= 5, x--, ++x, x));
    for (int i = 0; i < COUNT; i++) {
        u128 x = values[i];
        for (int count = 0; count < 128; count++) mix(x << count), mix(x >> count), mix(values[i] >> count);
        mix(x << 1), mix(x << 64), mix(x << 100), mix(x >> 63), mix(x >> 64), mix(values[i] >> 3), mix(values[i] >> 127), mix(x << 0);
        mix((_Bool)x), mix((short)x), mix((i128)(double)(values[i] / 2)), mix((u128)(float)(x / 2)), mix((i128)(long double)(values[i] / 2));
    }
    flush("shift and convert");
    int narrow = 100;
    narrow /= values[3];
    mix(crowded(1, 2, 3, 4, 5, values[9], 3, values[7])), mix(sum(3, values[9], 2, values[8], -1, values[6], 4)), mix(narrow);
    flush("calls");
    static double folded = (u128)1 << 100;
    static u128 back = 1e30;
    printf("%g %lu\n", folded, (unsigned long)(back >> 64));
}
