#include <limits.h>
#include <stdarg.h>
#include <stdbit.h>
#include <stdckdint.h>
#include <stdio.h>

typedef unsigned _BitInt(5) u5;
typedef _BitInt(5) s5;
typedef unsigned _BitInt(100) u100;
#define IS(value, type) _Static_assert(_Generic(value, type: 1, default: 0), #value)
IS((u5)1 + (u5)1, u5);
IS((u5)1 + (s5)1, u5);
IS((u5)1 + 1, int);
IS(-(s5)1, s5);
IS((u5)1 << 40L, u5);
IS((unsigned _BitInt(32))1 + 1, unsigned);
IS((_BitInt(33))1 + 1u, _BitInt(33));
IS((unsigned _BitInt(20))1 + 1, int);
IS((u100)1 + 1.0f, float);
IS(3wb, _BitInt(3));
IS(0uwb, unsigned _BitInt(1));
IS(1 ? 3wb : 100wb, _BitInt(8));
_Static_assert(sizeof(_BitInt(9)) == 2 && sizeof(u100) == 16 && _Alignof(u100) == 8 && BITINT_MAXWIDTH >= 64);
_Static_assert((u5)33 == 1 && (s5)17 == -15);

static u100 top = 0x8000000000000000000000001uwb;
static struct { u5 field : 3; int plain : 6; } bits = {9, -4};

static int next(int count, ...) {
    va_list list;
    va_start(list, count);
    return va_arg(list, s5);
}

int main(void) {
    u5 a = 30, b = 3, list[2] = {31, 0}, *p = list;
    printf("%d %d %d %d %d\n", (int)(a + b), a + 3, (int)(b - a), (int)~a, (int)(a << 1));
    int old = (*p++)++, new = --*p;
    printf("%d %d %d %d\n", old, (int)list[0], new, (int)(a *= 2.5));
    top *= 2;
    printf("%d %d\n", (int)top, (int)(-top >> 96));
    bits.field += b;
    bits.plain /= (unsigned _BitInt(20))2;
    s5 small;
    int overflows = ckd_add(&small, 10, 6);
    printf("%d %d %d %d %d\n", (int)bits.field, bits.plain, next(1, (s5)-3), overflows, (int)small);
    switch (small) {
    case -16: puts("least");
    }
    printf("%u %u %u %u\n", stdc_leading_zeros((unsigned char)5), stdc_trailing_ones(7u), stdc_first_leading_zero((unsigned short)0xf000), stdc_count_zeros(1ul));
    printf("%u %llu %d %u %u\n", stdc_bit_ceil(5u), stdc_bit_floor(~0ull), stdc_has_single_bit(64u), stdc_bit_width(0u), stdc_first_trailing_one(8u));
}
