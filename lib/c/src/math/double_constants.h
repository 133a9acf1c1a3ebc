/* Each pair is a value rounded to the type, and what that left out. A polynomial interpolates its function at the
 * Chebyshev nodes of its interval, with the fewest terms that keep the relative error below 2^-62.
 * tools/tables.py computes the numbers. */
#pragma once
#include "pair.h"

#define PI ((pair){0x1.921fb54442d18p1, 0x1.1a62633145c07p-53})
#define LN_2 ((pair){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define LN_10 ((pair){0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53})
#define LOG2_E ((pair){0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56})
#define LOG10_E ((pair){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57})
/* (log(2 pi) - 1) / 2 */
#define STIRLING_CONSTANT ((pair){0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56})

/* ln 2, with a multiple of 2^-42 first. */
#define LN_2_HIGH 0x1.62e42fefa38p-1
#define LN_2_LOW (0x1.ef35793c7673p-45)
/* ln(2) / 128, with 34 bits first. */
#define EXP_STEP_HIGH 0x1.62e42fef8p-8
#define EXP_STEP_LOW (0x1.1cf79abc9e3b4p-43)
/* pi / 64, with 29 bits in each of the first two parts. */
#define SINE_STEP_HIGH 0x1.921fb54p-5
#define SINE_STEP_MIDDLE (0x1.10b4612p-35)
#define SINE_STEP_LOW (-0x1.676733ae8fe48p-65)

/* 1 / i! */
static const pair inverse_factorials[] = {
    {0x1p0, 0},
    {0x1p0, 0},
    {0x1p-1, 0},
    {0x1.5555555555555p-3, 0x1.5555555555555p-57},
    {0x1.5555555555555p-5, 0x1.5555555555555p-59},
    {0x1.1111111111111p-7, 0x1.1111111111111p-63},
    {0x1.6c16c16c16c17p-10, -0x1.f49f49f49f49fp-65},
    {0x1.a01a01a01a01ap-13, 0x1.a01a01a01a01ap-73},
    {0x1.a01a01a01a01ap-16, 0x1.a01a01a01a01ap-76},
    {0x1.71de3a556c734p-19, -0x1.c154f8ddc6cp-73},
    {0x1.27e4fb7789f5cp-22, 0x1.cbbc05b4fa99ap-76},
    {0x1.ae64567f544e4p-26, -0x1.c062e06d1f209p-80},
    {0x1.1eed8eff8d898p-29, -0x1.2aec959e14c06p-83},
    {0x1.6124613a86d09p-33, 0x1.f28e0cc748ebep-87},
};

/* 1 / (2i + 1) */
static const pair inverse_odd_numbers[] = {
    {0x1p0, 0},
    {0x1.5555555555555p-2, 0x1.5555555555555p-56},
    {0x1.999999999999ap-3, -0x1.999999999999ap-57},
    {0x1.2492492492492p-3, 0x1.2492492492492p-57},
    {0x1.c71c71c71c71cp-4, 0x1.c71c71c71c71cp-58},
};

/* atan(i / 32) */
static const pair arctangents[] = {
    {0, 0},
    {0x1.ffd55bba97625p-6, -0x1.5ec431444912cp-60},
    {0x1.ff55bb72cfdeap-5, -0x1.c934d86d23f1dp-60},
    {0x1.7ee182602f10fp-4, -0x1.cfb654c0c3d98p-58},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.3d6eee8c6626cp-3, 0x1.61a3b0ce9281bp-57},
    {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
    {0x1.b90d7529260a2p-3, 0x1.17b10d2e0e5abp-61},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.18bf5a30bf178p-2, 0x1.30ca4748b1bf9p-57},
    {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57},
    {0x1.530ad9951cd4ap-2, -0x1.2566480884082p-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.8b24d394a1b25p-2, 0x1.b6d0ba3748fa8p-56},
    {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56},
    {0x1.c0db4c94ec9fp-2, -0x1.cc1ce70934c34p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.f40dd0b541418p-2, -0x1.a3992dc382a23p-57},
    {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
    {0x1.1255d9bfbd2a9p-1, -0x1.2bdaee1c0ee35p-58},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.2958e59308e31p-1, -0x1.09e73b0c6c087p-56},
    {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},
    {0x1.3f13fb89e96f4p-1, 0x1.ecf8b492644fp-56},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.538f57b89061fp-1, -0x1.1bb74abda520cp-55},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
    {0x1.66d663923e087p-1, -0x1.6ea6febe8bbbap-56},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.78f6bbd5d315ep-1, 0x1.406a08980374p-55},
    {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56},
    {0x1.89ff5ff57f1f8p-1, -0x1.55b9a5e177a1bp-55},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

/* erf(x) / x as a function of x^2, for x in [0, 1]. */
static const pair erf_terms[] = {
    {0x1.20dd750429b6dp0, 0x1.187bfcbbd6b7p-56},     {-0x1.812746b0379e6p-2, 0x1.20a86a0366547p-59},
    {0x1.ce2f21a042b3p-4, -0x1.4bee5a1f84395p-58},   {-0x1.b82ce31284ep-6, -0x1.1475bbe4c614fp-60},
    {0x1.565bcd0dbaa38p-8, -0x1.41600694d47ccp-67},  {-0x1.c02db3dac435fp-11, 0x1.cbcd2c76d9168p-67},
    {0x1.f9a321d5b8e1ep-14, 0x1.635b64a79a228p-68},  {-0x1.f4d1e3183f7aep-17, 0x1.56af12fa44f76p-72},
    {0x1.b9df224ca4b97p-20, 0x1.85b5aeca365f8p-75},  {-0x1.5f1ecb6f0764cp-23, 0x1.57f8a5bd555c1p-79},
    {0x1.f7b4bf3b13964p-27, -0x1.45946bd641f7bp-81}, {-0x1.389d4f2641625p-30, -0x1.288ac3d011939p-90},
    {0x1.05ffd737fb32ep-34, 0x1.20f41bc0b2d7ap-90},
};

/* erfc(x) * e^(x^2) * (x + 3) as a function of 3/4 - 6 / (x + 3), for x in [1, 28]. */
static const pair erfc_terms[] = {
    {0x1.c57239e943d1ap-1, -0x1.0e79fd662c2ccp-56},  {-0x1.4772e9b332c77p-1, -0x1.898cfa2501809p-55},
    {0x1.978c41730107bp-2, -0x1.478a2d484673ap-56},  {-0x1.a961733557408p-3, 0x1.1773412d17ba7p-57},
    {0x1.61a44cf479595p-4, 0x1.b460f89809b3cp-59},   {-0x1.9db4f859bbcc5p-6, 0x1.f752f60fcfedep-60},
    {0x1.78716161c2a0bp-9, -0x1.dae8029ac741bp-63},  {0x1.93e33bf8bc6c9p-10, -0x1.cffcaa952dd22p-65},
    {-0x1.b1e6de2f1a9fdp-11, 0x1.d4d94c429a6d4p-66}, {0x1.f013636544066p-16, 0x1.b7d57134d36bap-71},
    {0x1.cfd116931eb39p-14, -0x1.110d89642da21p-68}, {-0x1.bb2204a75cffap-16, 0x1.6965af3980ad7p-70},
    {-0x1.d6e6ba93a358ep-17, 0x1.1f232c491d56dp-71}, {0x1.af9e6df10ab22p-18, 0x1.22a7219fd96c2p-73},
    {0x1.0f55ffee2e07ep-19, -0x1.e10706f41c447p-73}, {-0x1.7553e8862f00ap-20, 0x1.62c0bc64dca14p-74},
    {-0x1.9123d3adbcb9fp-22, 0x1.5c97cb28f9abp-80},  {0x1.413262d366247p-22, 0x1.e93364faf7dddp-76},
    {0x1.855d88fa3c366p-24, -0x1.309208962410cp-83}, {-0x1.06bc3d131d996p-24, 0x1.b9065bf5f2f9bp-79},
    {-0x1.a470f5b1e3321p-26, 0x1.b4d1d640759bbp-81}, {0x1.2f61b758bfbffp-27, 0x1.e1c83f19836ep-81},
    {0x1.44f8a7a0dbc22p-28, -0x1.53fb7d89cbff9p-82},
};

/* log(gamma(2 + z)) / z, for z in [-1/2, 1/2]. */
static const pair log_gamma_terms[] = {
    {0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58},    {0x1.4a34cc4a60fa6p-2, 0x1.1341e0c7213c1p-56},
    {-0x1.13e001a557606p-4, -0x1.faa43a14924a2p-58},  {0x1.51322ac7d849bp-6, 0x1.b6e14a682c149p-61},
    {-0x1.e404fc218f61fp-8, -0x1.78e14da3fa9dfp-64},  {0x1.7add6eadb2c11p-9, 0x1.80a6772acdda6p-64},
    {-0x1.38ac5c2bf50a2p-10, -0x1.e73fea8402626p-67}, {0x1.0b36af88b2884p-11, -0x1.8037680471c2cp-69},
    {-0x1.d3fd4c7b8f6a9p-13, -0x1.bd4a8c5605ad1p-67}, {0x1.a127af44aaf71p-14, 0x1.7216e31217e2ep-69},
    {-0x1.78de5a3d2d4d3p-15, 0x1.4305b972d8a91p-70},  {0x1.580e260121a51p-16, -0x1.748244029989ep-72},
    {-0x1.3cbce9a3c4ad1p-17, 0x1.68558823fac0fp-74},  {0x1.258c9651dbedcp-18, -0x1.ba46dfd24d408p-72},
    {-0x1.11a85684e8499p-19, -0x1.aef21197efd16p-75}, {0x1.01462b5944f7dp-20, -0x1.f8b63c2ba85fep-75},
    {-0x1.e40f95a8192dep-22, -0x1.b80a39efab581p-77}, {0x1.b1a8c8bf04f15p-23, -0x1.4d0013251a87p-79},
    {-0x1.9a854795e5fe9p-24, -0x1.50066c1d6be56p-78}, {0x1.15fea8732cd9fp-24, -0x1.766bb6855d20dp-78},
    {-0x1.091589d02d1a3p-25, 0x1.c865dc226ace6p-81},
};

/* Stirling's series: the Bernoulli number B(n) over n (n - 1), for n = 2, 4, ... */
static const pair stirling_terms[] = {
    {0x1.5555555555555p-4, 0x1.5555555555555p-58},  {-0x1.6c16c16c16c17p-9, 0x1.f49f49f49f49fp-64},
    {0x1.a01a01a01a01ap-11, 0x1.a01a01a01a01ap-71}, {-0x1.3813813813814p-11, 0x1.fb1fb1fb1fb2p-65},
    {0x1.b951e2b18ff23p-11, 0x1.5c3a9ce01b952p-65}, {-0x1.f6ab0d9993c7dp-10, 0x1.f82553c999b0ep-64},
    {0x1.a41a41a41a41ap-8, 0x1.069069069069p-62},   {-0x1.e4286cb0f5398p-6, 0x1.1efcdab896745p-61},
    {0x1.6fe96381e068p-3, -0x1.79e2405a71f88p-61},
};
