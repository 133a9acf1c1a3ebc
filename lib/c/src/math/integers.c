#include "integers.h"
#include <math.h>

/* Two words of zeros, and then the bits of 1 / (2 pi) after the point, from tools/tables.py. */
static const uint64_t inverse_turn[] = {
    0x0000000000000000, 0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410,
    0x7f9458eaf7aef158, 0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
    0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603, 0xfbcbc462d6829b47,
    0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742,
    0x1580cc11bf1edaea, 0xfc33ef0826bd0d87, 0x6a78e45857b986c2, 0x19666157c5281a10, 0x237ff620135cc9cc,
    0x41818555b29cea32, 0x58389ef0231ad1f1, 0x0670d9f3773a024a, 0xa0d6711da2e58729, 0xb76bd13455c6414f,
    0xa97fc1c14fdf8cfa, 0x0cb0b793e60c9f6e, 0xf0cf49bbdac797be, 0x27ce87cd72bc9fc7, 0x61fc48641f1f091a,
    0xbe9bb55dcb4c10ce, 0xc571852d674670f0, 0xb12b50534b174003, 0x119f618b5c78e6b1, 0xa6c0188cdf34ad25,
    0xe9ed35554dfd8fb5, 0xc60428ff1d934aa7, 0x592af5dc3e1f18d5, 0xec1eb9c545d59270, 0x36758ece2129f2c8,
    0xc91de2b588d516ae, 0x47c006c2bc77f386, 0x7fcc67da87999855, 0xe651feeb361fdfad, 0xd948a27a0c982ff9,
    0xb3713bc24d9b350f, 0xd775f785b78ed624, 0xa6f78a08b4ba218a, 0x1356388cb2b185b8, 0xc232df78143005e9,
    0xc77cd6f8060d04cb, 0x9884a0c05220d6e3, 0xbd5fec2b7cba4790, 0xd29234d9c436376a, 0x9097ebb3985aa90a,
    0x02ad2674fca9819f, 0xddd720f0a8e20f18, 0x5e1ce296a32bef75, 0xdbd8e98b72effd3b, 0xe06359f049917295,
    0x4db672b4aa0a2358, 0x709df24485098126, 0xd184b11671113172, 0x246c937cc5c02b50, 0xf539524a44357f7f,
    0x2f80332507bbb39c, 0x3d4f84e03c7b30f9, 0xecca3e31e50164cf, 0x9c706cc24bbcd142, 0xe704a21ec82ae7ed,
    0x4bb0a491cbcc9edb, 0x55432429dc87f9da, 0xe5b2cc52859e789e, 0x506277fd25e53a21, 0x39b8a5cc665afb62,
    0x0d97d7c3bf6eed26, 0x921b2919d09c9c4c, 0x97636e0567c2796f, 0x094c634e5d3dc701, 0x4c0043035a0212d6,
    0x3b8b242a91c0b9dd, 0x0935af699f7ddc92, 0x1bbbc5a7e9a523bd, 0xa46d1454f47c82b3, 0xcce6081f92fd5a18,
    0xec97cfb740d7501f, 0xe2614a549570190d, 0xc4361b4c920c9d53, 0x16f51c539b951170, 0x4242da7d4ab55985,
    0x2741c9d4011776ce, 0xed315dba85fe61df, 0x5ad26e89c74a5a65, 0xab333195052b5ab8, 0xa4227662141c8b2f,
    0xa9012501dddc0c3c, 0xc9ff002a1c7a9270, 0x998f781920f765e5, 0xcfe8ff6510e32183, 0x77904c674e64a31c,
    0x3779edc5cef7c20a, 0xcdc568201724e016, 0xa48444363a03ebe0, 0x1b12fff6c3e40e1d, 0x8616456958aef2d8,
    0x6e6271ef5004013c, 0xb489dd527dadbaee, 0xc8b6ea85028bc9a2, 0x5da0d90ccec246a5, 0x03aa8e9470a8c76b,
    0xbb6bc4899713709b, 0x671e8b65d5b020cf, 0xc0fdbc0263100ae6, 0x4c5b41ed0e454803, 0x16f0f63124bd52eb,
    0x71a97293b34de9cd, 0xaa79a524aada10b7, 0x7798c67be31d94a2, 0xda0df6ff2ae86b8c, 0x4577e86b8036bec3,
    0x1993592dc17b4c19, 0x4a6fd595cebfd1ee, 0x7e5abcef9d77e4ca, 0x0c202afda3198572, 0xc10188be87793669,
    0x2ccf63c6d5c2734d, 0xba5093a92f84ed48, 0xccc6aabc2a1953e9, 0x707483cfc2f35e16, 0xddbe48c122dedc85,
    0xe254e9b1b89b9bc0, 0x3afbd612a6edf6b1, 0x2e99aab3f3dd8740, 0xb44b7c6c7066631d, 0xeb70f69221a8177d,
    0xfd20318bfc2b26bb, 0x376f170fdb77b407, 0xf1e42db6ca8e8968, 0xe6abc024d4eb4115, 0xedad0b4a5fa012e9,
    0xc1f683aa9da8565e, 0xca84858b6df73f79, 0x7ebfb6e27f6fa25b, 0x1db93f2a419c200f, 0x855ba17fe1ff41cf,
    0x8a0cd9d861860aba, 0xaf536bf9ecdb9b63, 0xce59e556efcc5235, 0xe105b7cc10cb71cd, 0x5849739c326e32cc,
    0x3f5b2fe88029391b, 0x0168375691dbc874, 0x8498a1172e52585c, 0x38159ac054a64dd5, 0x542df547b13c4cd7,
    0xdb84f90c176a4ba1, 0x70ec874d8ca8692d, 0xc2352c7a887dc5b9, 0x1a63ddffc9e000c3, 0x0b5023683353e669,
    0x4834e8acc2974bd0, 0xbe6d32f684742f9f, 0x7076e6ef45eae068, 0xb2971a8205d54b95, 0x4009fc051fe181f8,
    0x5902c5235065b7af, 0xa1cabf76ad895acd, 0x225effbcc167afee, 0x53da9a2a0a9296b1, 0x13ef3e0b6616b5e5,
    0x71fd235343698e88, 0x17d5e92c4fc5254e, 0x2000483321b75c6d, 0xb7b27d582fc45953, 0x5ac1c06b2c233430,
    0x2c92155443bec7b0, 0xdca54ec1a8cd5030, 0x1ef701b311783e8a, 0x53b232b5907cfa37, 0x991f361926cc6fb6,
    0x70e5e935161df178, 0xda44f6bc0f0eae91, 0x861197dd557d6f74, 0xb1a49b974bab3b51, 0x03908f8721f1187a,
    0x7f4a7cf5b9f29f08, 0x8d645bf178022375, 0xfff89a9bb1bf6c30, 0x4224dd175f2cab5a, 0xe75bb35edc8f9a84,
    0x71aa73fdf7dcca6e, 0xb26d54402dc36cb8, 0x892e9d181f7962b6, 0x1d0b054343062065, 0x199f858a405d9ea7,
    0xefbf7f7bd1558d9f, 0xb644f67b2e6ea2ff, 0x25f109ea0c70dbbc, 0x4db16515aa362d6a, 0x2d03b333cb62448d,
    0x15dbe2558b38f3a6, 0x6e4835aa979ae70a, 0x8fb317c45282ff7e, 0xfd385b4ee38b21b8, 0xa1353a6a6d3f347b,
    0xbbf24d4b984e4bd1, 0x084e323646c2bf20, 0x5a92bef6070be12d, 0x14e32653b3089537, 0x154ab5b1b0258642,
    0xee1c0699255a5816, 0x89bb948fc3c45fc4, 0x6d7d3d72ff0b6f0d, 0x3baf0d33177a1817, 0xb766e399fbcce4ae,
    0x05f266d6186f15f8, 0x71a0d4440fb6121c, 0x7777470b68462bd1, 0x8b0875fcd6661eb6, 0x701527bea193ff01,
    0x95ab9e794d88a248, 0xab4e3724d9eaba15, 0x4e09a0a6f9f2a903, 0x546c4ce643b5ea52, 0x015a7c2c9969e21f,
    0xe5d3220db47e6ce4, 0x8852a09ec873e637, 0x27d01551f70e9d38, 0x50bad9f7e77f97f5, 0x17a919dedeab2ea8,
    0xbd9548e20ad56e90, 0x421b96618a8860d1, 0xce79b8e27527b950, 0x3ed27a55bff283c7, 0x2296714afea53170,
    0x74f3f143eb96b6e1, 0xb151d890e14ee188, 0x651e4b21d8441ed3, 0x0a868b2004afd0e4, 0x09a2224f1e39312a,
    0x1ef6f9708eb13abd, 0x09a299fdefe4834a, 0xe8d96c64cf42df2f, 0x77146918f749f778, 0x5a466526a54a6a0a,
    0x339a2d3b424827d1, 0x32a61398e09c08df, 0x1f8cae43e3bd69f9, 0xd585023c484aa76d, 0x535f9bd446696afe,
    0x6d75b7e098776580, 0x8d85a7ceb12868a0, 0xdb7b5c9ea34e6a6e, 0x20970c9ad6c9d1bb, 0x4d001dc034957d3f,
    0x135640601c78384f, 0xe26ca57cd92a3c6b,
};

static uint64_t bits_of_inverse_turn(int from) {
    unsigned place = from + 128, shift = place % 64;
    const uint64_t *word = &inverse_turn[place / 64];
    return word[0] << shift | word[1] >> 1 >> (63 - shift);
}

/* Payne and Hanek, "Radian reduction for trigonometric functions" (1983). The early bits of 1 / (2 pi) would give only
 * whole turns and the late ones next to nothing, so four words of it, chosen by the exponent, are enough. */
struct turns __klc_to_turns(struct binary x, bool is_negative, int step_bits) {
    uint64_t fraction[4];
    uint128 carry = 0;
    for (int i = 3; i >= 0; i--, carry >>= 64) {
        carry += (uint128)x.significand * bits_of_inverse_turn(x.exponent + 64 * i);
        fraction[i] = (uint64_t)carry;
    }

    uint64_t step = 1UL << (64 - step_bits);
    unsigned steps = (unsigned)((fraction[0] + step / 2) / step);
    fraction[0] -= steps * step;
    bool falls_short = fraction[0] >> 63;
    for (int i = 0; i < 4; i++) fraction[i] ^= -(uint64_t)falls_short;

    /* No long double is so near a step that the first two words are zero. */
    uint128 top = (uint128)fraction[0] << 64 | fraction[1];
    int zeros = leading_zeros_128(top);
    top = top << zeros | ((uint128)fraction[2] << 64 | fraction[3]) >> (128 - zeros);
    return (struct turns){top, -128 - zeros, falls_short != is_negative, is_negative ? -steps : steps};
}

/* (high * 2^128 + low) * 2^exponent. */
struct term {
    uint128 high, low;
    long exponent;
    bool is_negative;
};

/* Moves the leading bit to the place below the top, which is left for a carry. */
static struct term term_of(uint128 bits, long exponent, bool is_negative) {
    int zeros = leading_zeros_128(bits);
    bits <<= zeros;
    return (struct term){bits >> 1, bits << 127, exponent - zeros - 127, is_negative};
}

/* Bits that fall off the end leave a 1 there, so that they still break ties. */
static void shift_right(struct term *term, long count) {
    for (count = MIN(count, 256); count > 0; count -= 64) {
        int shift = (int)MIN(count, 64);
        term->low = term->low >> shift | term->high << (128 - shift) | (term->low << (128 - shift) != 0);
        term->high >>= shift;
    }
}

long double __klc_multiply_add(struct binary x, struct binary y, bool is_product_negative, struct binary z,
                               bool is_z_negative, enum float_type type) {
    struct term product = term_of((uint128)x.significand * y.significand, x.exponent + y.exponent, is_product_negative);
    struct term addend = term_of(z.significand, z.exponent, is_z_negative);
    bool is_product_larger =
        product.exponent != addend.exponent ? product.exponent > addend.exponent : product.high >= addend.high;
    struct term sum = is_product_larger ? product : addend, other = is_product_larger ? addend : product;
    shift_right(&other, sum.exponent - other.exponent);
    if (sum.is_negative == other.is_negative) {
        sum.low += other.low;
        sum.high += other.high + (sum.low < other.low);
    } else {
        sum.high -= other.high + (sum.low < other.low);
        sum.low -= other.low;
    }
    if (!sum.high && !sum.low) return 0;
    if (!sum.high) sum.high = sum.low, sum.low = 0, sum.exponent -= 128;
    int zeros = leading_zeros_128(sum.high);
    struct unrounded exact = {sum.high << zeros | sum.low >> 1 >> (127 - zeros), sum.exponent + 128 - zeros,
                              sum.low << zeros != 0};
    if (type != LONG_DOUBLE) {
        bool is_inexact = exact.is_inexact || (uint64_t)exact.bits != 0;
        exact = (struct unrounded){exact.bits >> 64 | is_inexact, exact.exponent + 64, false};
    }
    int saved = errno;
    errno = 0;
    long double result = __klc_round_to_type(exact, LONG_DOUBLE);
    if (errno) feraiseexcept(FE_INEXACT | (isinf(result) ? FE_OVERFLOW : FE_UNDERFLOW));
    errno = saved;
    return sum.is_negative ? -result : result;
}
