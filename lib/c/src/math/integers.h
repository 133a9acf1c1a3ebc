/* The mathematics that is done in long integers, and so is the same for every floating type. */
#pragma once
#include "../number/number.h"
#include <fenv.h>

/* A whole number of steps, and a rest of at most half a step either way: rest * 2^exponent turns. The top bit of
 * `rest` is set. */
struct turns {
    uint128 rest;
    int exponent;
    bool is_negative;
    unsigned steps;
};

/* Divides an angle of at least 1/256 radian into steps, of which a turn has 2^step_bits. */
struct turns __klc_to_turns(struct binary angle, bool is_negative, int step_bits);

/* x * y + z, where none of them is zero. For a long double it is rounded to the nearest. For a narrower type its last
 * bit is set if any were lost, so that converting it rounds as the exact value would, in any direction. */
long double __klc_multiply_add(struct binary x, struct binary y, bool is_product_negative, struct binary z,
                               bool is_z_negative, enum float_type type);
