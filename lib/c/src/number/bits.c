/* <stdbit.h> (C23 7.18). */
#include <stdbit.h>

#define BITS (8 * (int)sizeof x)
#define DEFINE(type, s) \
    unsigned stdc_leading_zeros_##s(type x) { return x ? __builtin_clzll(x) - (64 - BITS) : BITS; } \
    unsigned stdc_leading_ones_##s(type x) { return stdc_leading_zeros_##s(~x); } \
    unsigned stdc_trailing_zeros_##s(type x) { return x ? __builtin_ctzll(x) : BITS; } \
    unsigned stdc_trailing_ones_##s(type x) { return stdc_trailing_zeros_##s(~x); } \
    unsigned stdc_first_leading_one_##s(type x) { return x ? stdc_leading_zeros_##s(x) + 1 : 0; } \
    unsigned stdc_first_leading_zero_##s(type x) { return stdc_first_leading_one_##s(~x); } \
    unsigned stdc_first_trailing_one_##s(type x) { return x ? stdc_trailing_zeros_##s(x) + 1 : 0; } \
    unsigned stdc_first_trailing_zero_##s(type x) { return stdc_first_trailing_one_##s(~x); } \
    unsigned stdc_count_ones_##s(type x) { return __builtin_popcountll(x); } \
    unsigned stdc_count_zeros_##s(type x) { return stdc_count_ones_##s(~x); } \
    _Bool stdc_has_single_bit_##s(type x) { return x && !(x & (x - 1)); } \
    unsigned stdc_bit_width_##s(type x) { return BITS - stdc_leading_zeros_##s(x); } \
    type stdc_bit_floor_##s(type x) { return x ? (type)1 << (stdc_bit_width_##s(x) - 1) : 0; } \
    type stdc_bit_ceil_##s(type x) { return x > 1 ? (type)2 << (stdc_bit_width_##s(x - 1) - 1) : 1; }

DEFINE(unsigned char, uc)
DEFINE(unsigned short, us)
DEFINE(unsigned, ui)
DEFINE(unsigned long, ul)
DEFINE(unsigned long long, ull)
