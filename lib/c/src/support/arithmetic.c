/* More of what gcc leaves to libgcc. klc does these inline. */
#include "../internal.h"
#include <stdlib.h>

int __clrsbdi2(long n) { return (n ^= n >> 63) ? __builtin_clzl(n) - 1 : 63; }
int __clzdi2(uint64_t n) { return __builtin_clzl(n); }
int __ctzdi2(uint64_t n) { return __builtin_ctzl(n); }
int __ffsdi2(uint64_t n) { return n ? __builtin_ctzl(n) + 1 : 0; }
int __paritydi2(uint64_t n) { return __builtin_popcountl(n) & 1; }
int __popcountti2(uint128 n) { return __builtin_popcountl(n) + __builtin_popcountl(n >> 64); }
uint32_t __bswapsi2(uint32_t n) { return __builtin_bswap32(n); }
uint64_t __bswapdi2(uint64_t n) { return __builtin_bswap64(n); }

/* By squaring. */
#define DEFINE_POWER(name, type) \
    type name(type x, int exponent) { \
        type result = exponent % 2 ? x : 1; \
        for (unsigned bits = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; bits >>= 1;) { \
            x *= x; \
            if (bits % 2) result *= x; \
        } \
        return exponent < 0 ? 1 / result : result; \
    }

DEFINE_POWER(__powisf2, float)
DEFINE_POWER(__powidf2, double)
DEFINE_POWER(__powixf2, long double)

/* For -ftrapv. */
#define DEFINE_TRAPPING(mode, type) \
    type __addv##mode##3(type a, type b) { return __builtin_add_overflow(a, b, &a) ? (abort(), 0) : a; } \
    type __subv##mode##3(type a, type b) { return __builtin_sub_overflow(a, b, &a) ? (abort(), 0) : a; } \
    type __mulv##mode##3(type a, type b) { return __builtin_mul_overflow(a, b, &a) ? (abort(), 0) : a; } \
    type __negv##mode##2(type a) { return __subv##mode##3(0, a); } \
    type __absv##mode##2(type a) { return a < 0 ? __negv##mode##2(a) : a; }

DEFINE_TRAPPING(si, int)
DEFINE_TRAPPING(di, long)
