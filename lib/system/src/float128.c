/* Arithmetic on _Float128 (IEEE 754's binary128), under libgcc's names. It rounds to nearest, and raises no flags. */
#include <stdbool.h>
#include <stdint.h>

typedef __int128 int128;
typedef unsigned __int128 uint128;
/* It is passed as a _Float128 is. */
typedef uint64_t quad __attribute__((vector_size(16)));

struct format {
    int fraction_bits, exponent_bits;
};

static const struct format SINGLE = {23, 8}, DOUBLE = {52, 11}, EXTENDED = {63, 15}, QUAD = {112, 15};

/* A finite number is significand * 2^exponent. Bits that have been shifted out leave the lowest one set, which is
 * enough to round rightly. A NaN's significand is its payload, from the top bit down. */
struct number {
    enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
    bool is_negative;
    int exponent;
    uint128 significand;
};

static const struct number INVALID = {NOT_A_NUMBER, true, 0, 0};

static uint128 bit(int position) { return (uint128)1 << position; }
static bool is_zero(struct number x) { return x.kind == FINITE && !x.significand; }

static uint128 shifted_right(uint128 bits, int count) {
    return count >= 128 ? bits != 0 : bits >> count | ((bits & (bit(count) - 1)) != 0);
}

/* The same value, with its highest bit at `top`. */
static struct number normalised(struct number x, int top) {
    if (x.kind != FINITE || !x.significand) return x;
    uint64_t high = x.significand >> 64;
    int shift = top - (high ? 127 - __builtin_clzl(high) : 63 - __builtin_clzl(x.significand));
    x.significand = shift >= 0 ? x.significand << shift : shifted_right(x.significand, -shift);
    x.exponent -= shift;
    return x;
}

static struct number unpack(uint128 bits, struct format format) {
    int all_ones = (1 << format.exponent_bits) - 1, biased = bits >> format.fraction_bits & all_ones;
    bool is_negative = bits >> (format.fraction_bits + format.exponent_bits) & 1;
    uint128 fraction = bits & (bit(format.fraction_bits) - 1);
    if (biased == all_ones)
        return (struct number){fraction ? NOT_A_NUMBER : INFINITE, is_negative, 0,
                               fraction << (128 - format.fraction_bits)};
    int exponent = (biased ? biased : 1) - all_ones / 2 - format.fraction_bits;
    return (struct number){FINITE, is_negative, exponent, biased ? fraction | bit(format.fraction_bits) : fraction};
}

static uint128 pack(struct number x, struct format format) {
    int width = format.fraction_bits, all_ones = (1 << format.exponent_bits) - 1;
    uint128 sign = (uint128)x.is_negative << (width + format.exponent_bits), infinity = (uint128)all_ones << width;
    if (x.kind == NOT_A_NUMBER) return sign | infinity | bit(width - 1) | x.significand >> (128 - width);
    if (is_zero(x)) return sign;
    /* Two more bits than are kept: the half, and whether there is anything below that. */
    x = normalised(x, width + 2);
    int biased = x.exponent + width + 2 + all_ones / 2;
    if (x.kind == INFINITE || biased >= all_ones) return sign | infinity;
    if (biased < 1) x.significand = shifted_right(x.significand, 1 - biased), biased = 1;
    uint128 rounded = (x.significand + 1 + (x.significand >> 2 & 1)) >> 2;
    /* The leading bit adds one to the exponent, and so does a carry out of the rounding. */
    return sign | (((uint128)(biased - 1) << width) + rounded);
}

static struct number from_quad(quad x) { return unpack((uint128)x[1] << 64 | x[0], QUAD); }

static quad to_quad(struct number x) {
    uint128 bits = pack(x, QUAD);
    return (quad){(uint64_t)bits, (uint64_t)(bits >> 64)};
}

static struct number add(struct number a, struct number b) {
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return a.kind == NOT_A_NUMBER ? a : b;
    if (a.kind == INFINITE) return b.kind == INFINITE && a.is_negative != b.is_negative ? INVALID : a;
    if (is_zero(a) && is_zero(b)) return a.is_negative ? b : a;
    if (b.kind == INFINITE || is_zero(a)) return b;
    if (is_zero(b)) return a;
    a = normalised(a, 125), b = normalised(b, 125);
    if (a.exponent < b.exponent || (a.exponent == b.exponent && a.significand < b.significand)) {
        struct number lesser = a;
        a = b, b = lesser;
    }
    uint128 aligned = shifted_right(b.significand, a.exponent - b.exponent);
    a.significand = a.is_negative == b.is_negative ? a.significand + aligned : a.significand - aligned;
    a.is_negative &= a.significand != 0;
    return a;
}

static struct number multiply(struct number a, struct number b) {
    bool is_negative = a.is_negative != b.is_negative;
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return a.kind == NOT_A_NUMBER ? a : b;
    if (a.kind == INFINITE || b.kind == INFINITE)
        return is_zero(a) || is_zero(b) ? INVALID : (struct number){INFINITE, is_negative, 0, 0};
    /* With the top bit clear, the middle products can be added without a carry. */
    a = normalised(a, 126), b = normalised(b, 126);
    uint128 a_high = a.significand >> 64, a_low = (uint64_t)a.significand;
    uint128 b_high = b.significand >> 64, b_low = (uint64_t)b.significand;
    uint128 low = a_low * b_low, middle = a_high * b_low + a_low * b_high + (low >> 64);
    uint128 high = a_high * b_high + (middle >> 64);
    return (struct number){FINITE, is_negative, a.exponent + b.exponent + 128, high | ((uint64_t)(middle | low) != 0)};
}

static struct number divide(struct number a, struct number b) {
    bool is_negative = a.is_negative != b.is_negative;
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return a.kind == NOT_A_NUMBER ? a : b;
    if ((a.kind == INFINITE && b.kind == INFINITE) || (is_zero(a) && is_zero(b))) return INVALID;
    if (a.kind == INFINITE || is_zero(b)) return (struct number){INFINITE, is_negative, 0, 0};
    if (b.kind == INFINITE) return (struct number){FINITE, is_negative, 0, 0};
    /* Long division, by digits that leave the remainder room. */
    enum { DIGIT_BITS = 15, DIGITS = 8 };
    a = normalised(a, 112), b = normalised(b, 112);
    uint128 quotient = 0, rest = a.significand;
    for (int i = 0; i < DIGITS; i++) {
        rest <<= DIGIT_BITS;
        uint128 digit = rest / b.significand;
        quotient = (quotient << DIGIT_BITS) + digit;
        rest -= digit * b.significand;
    }
    return (struct number){FINITE, is_negative, a.exponent - b.exponent - DIGITS * DIGIT_BITS, quotient | (rest != 0)};
}

quad __negtf2(quad x) { return (quad){x[0], x[1] ^ 1UL << 63}; }
quad __addtf3(quad a, quad b) { return to_quad(add(from_quad(a), from_quad(b))); }
quad __subtf3(quad a, quad b) { return __addtf3(a, __negtf2(b)); }
quad __multf3(quad a, quad b) { return to_quad(multiply(from_quad(a), from_quad(b))); }
quad __divtf3(quad a, quad b) { return to_quad(divide(from_quad(a), from_quad(b))); }

long __unordtf2(quad a, quad b) { return from_quad(a).kind == NOT_A_NUMBER || from_quad(b).kind == NOT_A_NUMBER; }

/* An integer that is ordered as the number is. */
static int128 rank(quad x) {
    int128 magnitude = (uint128)(x[1] & INT64_MAX) << 64 | x[0];
    return x[1] >> 63 ? -magnitude : magnitude;
}

#define DEFINE_COMPARISON(name, if_unordered) \
    long name(quad a, quad b) { return __unordtf2(a, b) ? if_unordered : (rank(a) > rank(b)) - (rank(a) < rank(b)); }

DEFINE_COMPARISON(__eqtf2, 1)
DEFINE_COMPARISON(__netf2, 1)
DEFINE_COMPARISON(__lttf2, 1)
DEFINE_COMPARISON(__letf2, 1)
DEFINE_COMPARISON(__gttf2, -1)
DEFINE_COMPARISON(__getf2, -1)

union floats {
    uint128 bits;
    float single;
    double twice;
    long double extended;
};

quad __extendsftf2(float x) { return to_quad(unpack((union floats){.single = x}.bits, SINGLE)); }
quad __extenddftf2(double x) { return to_quad(unpack((union floats){.twice = x}.bits, DOUBLE)); }
float __trunctfsf2(quad x) { return (union floats){pack(from_quad(x), SINGLE)}.single; }
double __trunctfdf2(quad x) { return (union floats){pack(from_quad(x), DOUBLE)}.twice; }

/* A long double stores its leading bit, which the other formats imply. */
quad __extendxftf2(long double x) {
    uint128 bits = (union floats){.extended = x}.bits;
    return to_quad(unpack(bits >> 64 << 63 | (bits & INT64_MAX), EXTENDED));
}

long double __trunctfxf2(quad x) {
    uint128 bits = pack(from_quad(x), EXTENDED), sign_and_exponent = bits >> 63;
    uint128 leading = (sign_and_exponent & 0x7fff) ? bit(63) : 0;
    return (union floats){sign_and_exponent << 64 | leading | (bits & INT64_MAX)}.extended;
}

quad __floatuntitf(uint128 n) { return to_quad((struct number){FINITE, false, 0, n}); }
quad __floattitf(int128 n) { return to_quad((struct number){FINITE, n < 0, 0, n < 0 ? -(uint128)n : (uint128)n}); }
quad __floatsitf(int n) { return __floattitf(n); }
quad __floatditf(long n) { return __floattitf(n); }
quad __floatunsitf(unsigned n) { return __floattitf(n); }
quad __floatunditf(unsigned long n) { return __floattitf(n); }

/* C leaves undefined what does not fit. */
uint128 __fixunstfti(quad value) {
    struct number x = from_quad(value);
    if (x.kind != FINITE || x.exponent <= -128 || x.exponent >= 128) return 0;
    uint128 magnitude = x.exponent < 0 ? x.significand >> -x.exponent : x.significand << x.exponent;
    return x.is_negative ? -magnitude : magnitude;
}

int128 __fixtfti(quad x) { return __fixunstfti(x); }
int __fixtfsi(quad x) { return __fixunstfti(x); }
long __fixtfdi(quad x) { return __fixunstfti(x); }
unsigned __fixunstfsi(quad x) { return __fixunstfti(x); }
unsigned long __fixunstfdi(quad x) { return __fixunstfti(x); }
