/* The shortest decimal that reads back as a given float, for KL. Giulietti, "The Schubfach way to render doubles"
 * (2020).
 *
 * The values that round to the float form an interval. Scaled by the right power of ten it is between 1 and 10 wide, so
 * it holds at most one multiple of 10, which is the answer if it is there; otherwise the nearest integer is. */
#include "number.h"

/* The top word of power * n, with its lowest bit set if the product is not a whole number. */
static inline uint64_t scale_to_odd(uint128 power, uint64_t n) {
    uint128 product = (power >> 64) * n + ((uint128)(uint64_t)power * n >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

static int strip_zeros(uint64_t n, int exponent, uint64_t *digits) {
    if (n % 100000000 == 0) n /= 100000000, exponent += 8;
    while (n % 100 == 0) n /= 100, exponent += 2;
    if (n % 10 == 0) n /= 10, exponent++;
    *digits = n;
    return exponent;
}

/* At a power of two, the float below is half as far away as the float above. */
static int shortest(struct binary x, bool is_lopsided, uint64_t *digits) {
    /* floor(log10(width of the interval)): the constants are log10(2) and log10(4/3), times 2^22. */
    int exponent = (x.exponent * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
    const uint64_t *words = __klc_power_significands[-exponent - SMALLEST_POWER];
    uint128 power = ((uint128)words[0] << 64 | words[1]) + (exponent > 0 || -exponent > LARGEST_EXACT_POWER);
    int shift = x.exponent + log2_of_power_of_ten(-exponent) + 1;

    /* In quarters. The ends belong to the interval only if ties round to this float. */
    uint64_t quarters = 4 * x.significand, is_odd = x.significand & 1;
    uint64_t low = scale_to_odd(power, (quarters - 2 + is_lopsided) << shift) + is_odd;
    uint64_t middle = scale_to_odd(power, quarters << shift);
    uint64_t high = scale_to_odd(power, (quarters + 2) << shift) - is_odd;

    uint64_t tens = high / 40;
    if (40 * tens >= low) return strip_zeros(tens, exponent + 1, digits);
    uint64_t below = middle / 4;
    bool is_nearer_above = middle % 4 + below % 2 > 2;
    *digits = below + (4 * below < low || (is_nearer_above && 4 * below + 4 <= high));
    return exponent;
}

/* `x` is finite and above zero. It is about *digits * 10^result. */
int __klc_shortest_f64(double x, uint64_t *digits) {
    struct binary number = unpack_double(x);
    return shortest(number, number.significand == 1UL << 52 && number.exponent > -1074, digits);
}

int __klc_shortest_f32(float x, uint64_t *digits) {
    uint32_t biased = bits_of_float(x) >> 23, fraction = bits_of_float(x) & ((1 << 23) - 1);
    struct binary number = {biased ? fraction | 1 << 23 : fraction, (int)MAX(biased, 1) - 150};
    return shortest(number, !fraction && biased > 1, digits);
}
