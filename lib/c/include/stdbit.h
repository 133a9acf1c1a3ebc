#ifndef _STDBIT_H
#define _STDBIT_H
#include <stddef.h>
#include <stdint.h>
#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__
#define __KLC_BITS(type, s) \
    unsigned stdc_leading_zeros_##s(type); \
    unsigned stdc_leading_ones_##s(type); \
    unsigned stdc_trailing_zeros_##s(type); \
    unsigned stdc_trailing_ones_##s(type); \
    unsigned stdc_first_leading_one_##s(type); \
    unsigned stdc_first_leading_zero_##s(type); \
    unsigned stdc_first_trailing_one_##s(type); \
    unsigned stdc_first_trailing_zero_##s(type); \
    unsigned stdc_count_ones_##s(type); \
    unsigned stdc_count_zeros_##s(type); \
    _Bool stdc_has_single_bit_##s(type); \
    unsigned stdc_bit_width_##s(type); \
    type stdc_bit_floor_##s(type); \
    type stdc_bit_ceil_##s(type);
__KLC_BITS(unsigned char, uc)
__KLC_BITS(unsigned short, us)
__KLC_BITS(unsigned, ui)
__KLC_BITS(unsigned long, ul)
__KLC_BITS(unsigned long long, ull)
#define __KLC_BY_WIDTH(name, x) \
    _Generic((x), unsigned char \
             : name##_uc, unsigned short \
             : name##_us, unsigned \
             : name##_ui, unsigned long \
             : name##_ul, unsigned long long \
             : name##_ull)(x)
#define stdc_leading_zeros(x) __KLC_BY_WIDTH(stdc_leading_zeros, x)
#define stdc_leading_ones(x) __KLC_BY_WIDTH(stdc_leading_ones, x)
#define stdc_trailing_zeros(x) __KLC_BY_WIDTH(stdc_trailing_zeros, x)
#define stdc_trailing_ones(x) __KLC_BY_WIDTH(stdc_trailing_ones, x)
#define stdc_first_leading_one(x) __KLC_BY_WIDTH(stdc_first_leading_one, x)
#define stdc_first_leading_zero(x) __KLC_BY_WIDTH(stdc_first_leading_zero, x)
#define stdc_first_trailing_one(x) __KLC_BY_WIDTH(stdc_first_trailing_one, x)
#define stdc_first_trailing_zero(x) __KLC_BY_WIDTH(stdc_first_trailing_zero, x)
#define stdc_count_ones(x) __KLC_BY_WIDTH(stdc_count_ones, x)
#define stdc_count_zeros(x) __KLC_BY_WIDTH(stdc_count_zeros, x)
#define stdc_has_single_bit(x) __KLC_BY_WIDTH(stdc_has_single_bit, x)
#define stdc_bit_width(x) __KLC_BY_WIDTH(stdc_bit_width, x)
#define stdc_bit_floor(x) __KLC_BY_WIDTH(stdc_bit_floor, x)
#define stdc_bit_ceil(x) __KLC_BY_WIDTH(stdc_bit_ceil, x)
#endif
