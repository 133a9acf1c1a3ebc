/* Each pair is a value rounded to the type, and what that left out. A polynomial interpolates its function at the
 * Chebyshev nodes of its interval, with the fewest terms that keep the relative error below 2^-73.
 * tools/tables.py computes the numbers. */
#pragma once
#include "../pair.h"

#define PI ((pair){0x1.921fb54442d1846ap1L, -0x1.d9cceba3f91f1976p-65L})
#define LN_2 ((pair){0x1.62e42fefa39ef358p-1L, -0x1.b0e2633fe0684a86p-67L})
#define LN_10 ((pair){0x1.26bb1bbb5551582ep1L, -0x1.5a929d47d2cf5d72p-66L})
#define LOG2_E ((pair){0x1.71547652b82fe178p0L, -0x1.05e004be5b8b05dcp-65L})
#define LOG10_E ((pair){0x1.bcb7b1526e50e32ap-2L, 0x1.aadd557d699ee192p-68L})
/* (log(2 pi) - 1) / 2 */
#define STIRLING_CONSTANT ((pair){0x1.acfe390c97d694d2p-2L, 0x1.4bc900144192023cp-68L})

/* ln 2, split as in the table of logarithms. */
#define LN_2_HIGH 0x1.62e42fefa38p-1L
#define LN_2_LOW (0x1.ef35793c7673p-45L)
/* ln(2) / 128, with 42 bits first. */
#define EXP_STEP_HIGH 0x1.62e42fefa38p-8L
#define EXP_STEP_LOW (0x1.ef35793c7673007ep-52L)

/* 1 / i! */
static const pair inverse_factorials[] = {
    {0x1p0L, 0},
    {0x1p0L, 0},
    {0x1p-1L, 0},
    {0x1.5555555555555556p-3L, -0x1.5555555555555556p-68L},
    {0x1.5555555555555556p-5L, -0x1.5555555555555556p-70L},
    {0x1.1111111111111112p-7L, -0x1.dddddddddddddddep-72L},
    {0x1.6c16c16c16c16c16p-10L, 0x1.82d82d82d82d82d8p-75L},
    {0x1.a01a01a01a01a01ap-13L, 0x1.a01a01a01a01a01ap-85L},
    {0x1.a01a01a01a01a01ap-16L, 0x1.a01a01a01a01a01ap-88L},
    {0x1.71de3a556c7338fap-19L, 0x1.583911ca002e3bc8p-84L},
    {0x1.27e4fb7789f5c72ep-22L, 0x1.e02da7d4ccf1c96cp-87L},
    {0x1.ae64567f544e38fep-26L, 0x1.d1f92e0df71c788p-92L},
    {0x1.1eed8eff8d897b54p-29L, 0x1.36a61eb3fa12fbp-95L},
    {0x1.6124613a86d097cap-33L, 0x1.c198e91d7b4269dap-100L},
    {0x1.93974a8c07c9d20cp-37L, -0x1.483ae881706c55ccp-103L},
    {0x1.ae7f3e733b81f11ep-41L, -0x1.e6a53c45cd405b86p-107L},
};

/* 1 / (2i + 1) */
static const pair inverse_odd_numbers[] = {
    {0x1p0L, 0},
    {0x1.5555555555555556p-2L, -0x1.5555555555555556p-67L},
    {0x1.999999999999999ap-3L, -0x1.999999999999999ap-69L},
    {0x1.2492492492492492p-3L, 0x1.2492492492492492p-69L},
    {0x1.c71c71c71c71c71cp-4L, 0x1.c71c71c71c71c71cp-70L},
    {0x1.745d1745d1745d18p-4L, -0x1.745d1745d1745d18p-69L},
};

/* atan(i / 32) */
static const pair arctangents[] = {
    {0, 0},
    {0x1.ffd55bba97624a84p-6L, 0x1.de75ddb76a31884ep-71L},
    {0x1.ff55bb72cfde9c6ep-5L, -0x1.a6c3691f8e8f9576p-71L},
    {0x1.7ee182602f10e8c2p-4L, -0x1.b2a6061ecc1f2626p-69L},
    {0x1.fd5ba9aac2f6dc66p-4L, -0x1.bb433b060bbb8844p-70L},
    {0x1.3d6eee8c6626c586p-3L, 0x1.1d8674940d83fa16p-68L},
    {0x1.7b97b4bce5b02268p-3L, 0x1.ec2d3e207271d21ep-68L},
    {0x1.b90d7529260a2046p-3L, -0x1.3bcb47c6955a1fbp-71L},
    {0x1.f5b75f92c80dd62ap-3L, 0x1.b71e7bd7de885f96p-68L},
    {0x1.18bf5a30bf178262p-2L, -0x1.adc5ba7203beb398p-68L},
    {0x1.362773707ebcbcd4p-2L, -0x1.d2a25b396c2866cp-68L},
    {0x1.530ad9951cd49db6p-2L, -0x1.9920221020985cfcp-67L},
    {0x1.6f61941e4def08e8p-2L, -0x1.d5737b748c06edf4p-67L},
    {0x1.8b24d394a1b256dcp-2L, -0x1.7a2e45b82bd75c88p-67L},
    {0x1.a64eec3cc23fcb6cp-2L, 0x1.09f257a40079c4dap-67L},
    {0x1.c0db4c94ec9ef8dp-2L, -0x1.ce70934c339a3fe2p-68L},
    {0x1.dac670561bb4f68ap-2L, 0x1.bf9117b2f0ea340ep-67L},
    {0x1.f40dd0b541417cb8p-2L, 0x1.9b48f1f57723b308p-67L},
    {0x1.0657e94db30cfc54p-1L, 0x1.2da8272d86945704p-66L},
    {0x1.1255d9bfbd2a8f6ap-1L, 0x1.288f1f88e5695f72p-69L},
    {0x1.1e00babdefeb3f36p-1L, 0x1.720d78599710dd1ep-66L},
    {0x1.2958e59308e30decp-1L, 0x1.8c4f393f78a32f9p-68L},
    {0x1.345f01cce37bb44p-1L, 0x1.089be388813fcef4p-66L},
    {0x1.3f13fb89e96f43dap-1L, -0x1.d2db66ec3e3f8818p-70L},
    {0x1.4978fa3269ee1248p-1L, 0x1.9a87f2a457dac9eep-68L},
    {0x1.538f57b89061eb92p-1L, -0x1.ba55ed29061b3028p-66L},
    {0x1.5d58987169b181p-1L, 0x1.4725e2f3e52070ap-68L},
    {0x1.66d663923e086d22p-1L, 0x1.640505d1118be4e8p-66L},
    {0x1.700a7c5784633ce8p-1L, -0x1.a692d56f7addde16p-67L},
    {0x1.78f6bbd5d315e502p-1L, -0x1.5f767fc8bf826b8p-67L},
    {0x1.819d0b7158a4cc82p-1L, -0x1.d88a74ee45b4176cp-66L},
    {0x1.89ff5ff57f1f7aaap-1L, -0x1.cd2f0bbd0d87f77ap-66L},
    {0x1.921fb54442d1846ap-1L, -0x1.d9cceba3f91f1976p-67L},
};

/* erf(x) / x as a function of x^2, for x in [0, 1]. */
static const pair erf_terms[] = {
    {0x1.20dd750429b6d11ap0L, 0x1.c701267cabb78a7cp-65L},     {-0x1.812746b0379e6c22p-2L, -0x1.7ab96c0898ce108p-67L},
    {0x1.ce2f21a042be1a12p-4L, -0x1.4f693a4176cc330ap-70L},   {-0x1.b82ce31288b47492p-6L, -0x1.87eab6be2ca7fe3cp-71L},
    {0x1.565bcd0e6a2ee7e4p-8L, -0x1.0bd9af5bbca4abaap-74L},   {-0x1.c02db40035f1da6cp-11L, 0x1.71e8bb7fa18819fap-77L},
    {0x1.f9a326f7ac5b15e2p-14L, 0x1.f3ca4338ffa6c78ep-79L},   {-0x1.f4d25bf9af03a7aep-17L, -0x1.2380034a2908dabp-84L},
    {0x1.b9e6c38e5cf3d432p-20L, -0x1.3bc300bdf7059a7ap-86L},  {-0x1.5f73c3bf14b91748p-23L, -0x1.809895dbbf1386fap-88L},
    {0x1.fcbb312b4844303ap-27L, 0x1.e3df56ad7b558cdp-92L},    {-0x1.517ce02f1265ede2p-30L, 0x1.9c38a3173bb606bcp-96L},
    {0x1.9a0fcb5e22c5a9ccp-34L, -0x1.6b9a945c67a07234p-100L}, {-0x1.b40e7abf9f00062cp-38L, 0x1.0bb3c6b8348ba66p-105L},
    {0x1.3c01fd3a74541b46p-42L, -0x1.3027a4681bf233dep-107L},
};

/* erfc(x) * e^(x^2) * (x + 3) as a function of 3/4 - 6 / (x + 3), for x in [1, 108]. */
static const pair erfc_terms[] = {
    {0x1.c57239e943d19de4p-1L, -0x1.a05e4819c737598ep-66L},   {-0x1.4772e9b332c77614p-1L, -0x1.ec2e505cc6461806p-66L},
    {0x1.978c41730107aa1p-2L, 0x1.33feb708ba90289cp-67L},     {-0x1.a96173355740b3f6p-3L, 0x1.04a1f5f51e758fa6p-68L},
    {0x1.61a44cf4795ac60ep-4L, -0x1.679ebba1d4ac7e5p-69L},    {-0x1.9db4f859bb5e19fep-6L, -0x1.0c0b244c5cf65f08p-72L},
    {0x1.78716161bb1f85a6p-9L, 0x1.55d366c9e312809ep-74L},    {0x1.93e33bf7f27e2b54p-10L, 0x1.770f03ed8b7c067ep-77L},
    {-0x1.b1e6de2cc2cbaa46p-11L, -0x1.580c8c3227231ecep-78L}, {0x1.f01366a823d20adcp-16L, -0x1.0b9ed9f775e2fbaap-88L},
    {0x1.cfd115c9b2badd6ep-14L, 0x1.c43c741656be2266p-79L},   {-0x1.bb22261033856d32p-16L, -0x1.900e96b8a5527a58p-81L},
    {-0x1.d6e6963ba8721644p-17L, 0x1.3d606af88ffc7904p-82L},  {0x1.afa1e782f95ff11p-18L, 0x1.d962e3d3cefbc5bap-83L},
    {0x1.0f54a974db163612p-19L, -0x1.1a8c175e0043c436p-84L},  {-0x1.75911bf145688294p-20L, 0x1.b646ec611a4ffaeep-85L},
    {-0x1.913d3803a94ef2fap-22L, 0x1.594a39a21b63ae08p-87L},  {0x1.43f5e3259acd688ep-22L, 0x1.3c2ef8054d37d7b4p-92L},
    {0x1.89499db495dc02b4p-24L, -0x1.090b925ba399a4c6p-89L},  {-0x1.1aee1f30b0c8cea6p-24L, 0x1.4bb91dbba3f73904p-89L},
    {-0x1.d294c619487b0b2cp-26L, 0x1.b1e3d236c42f522p-93L},   {0x1.da760a4a0e608f9p-27L, 0x1.b699fd78f963053cp-92L},
    {0x1.26499e484b68f4b2p-27L, 0x1.b619d3322ee5f9dap-93L},   {-0x1.581bb409d3fe108ap-29L, -0x1.74e31a9c3dffe6a6p-99L},
    {-0x1.5b92d871d38b5cfcp-29L, -0x1.17cf00b54f1f8e54p-95L}, {0x1.5babd8b4fd29814ap-32L, -0x1.8a176488595a4bbap-97L},
    {0x1.42f42f2229f7eef2p-31L, -0x1.7a914848a745d852p-96L},  {-0x1.09901b53b9da5f3ep-36L, 0x1.b39b41a2f265729ap-101L},
    {-0x1.4bc466fe4e18b79p-34L, -0x1.2ef9dc9ec0dd5164p-99L},
};

/* log(gamma(2 + z)) / z, for z in [-1/2, 1/2]. */
static const pair log_gamma_terms[] = {
    {0x1.b0ee6072093ce16cp-2L, 0x1.7282e66ded06f0e6p-67L},    {0x1.4a34cc4a60fa6462p-2L, -0x1.85cedc8c7835ce4ap-69L},
    {-0x1.13e001a557606816p-4L, -0x1.e31cbefa84d8f0dap-70L},  {0x1.51322ac7d84836c8p-6L, -0x1.ea3ea6f03f41a3c8p-71L},
    {-0x1.e404fc218f5ee784p-8L, -0x1.8cbd0eb7985de6cp-73L},   {0x1.7add6eadb6c2ce36p-9L, -0x1.1671a8a35683ce92p-79L},
    {-0x1.38ac5c2bf91970bcp-10L, 0x1.ff8c2f7b39d69936p-77L},  {0x1.0b36af8639a55cdep-11L, -0x1.cb115254215eab38p-76L},
    {-0x1.d3fd4c768e899514p-13L, 0x1.4baf26d953fb1bdp-79L},   {0x1.a127b0f13b841a06p-14L, 0x1.474c405e3aeb7p-79L},
    {-0x1.78de5bf0048f0fd6p-15L, -0x1.8ce73c3f72afb8acp-84L}, {0x1.580dcefdc24cc942p-16L, -0x1.3108d2d8299b7ae8p-84L},
    {-0x1.3cbc90ceb4d2893ap-17L, 0x1.6aa27319d184e026p-86L},  {0x1.25979e6537ad6b66p-18L, -0x1.af44f4e2634a525cp-83L},
    {-0x1.11b3b7feecd0e74p-19L, 0x1.1f2e4263b17f22dcp-85L},   {0x1.006592c4c81f262ap-20L, 0x1.308d91a900cb729ep-85L},
    {-0x1.e2380eca7eebaf6p-22L, -0x1.369f6ba3a65ecf1p-91L},   {0x1.c7453d6156e88a44p-23L, -0x1.5298068803547e64p-88L},
    {-0x1.b1eb546f8e975b6cp-24L, 0x1.673fb708b82cb4dap-93L},  {0x1.9c316988b82d8b54p-25L, -0x1.2991000e2917a872p-90L},
    {-0x1.6bc9f7cfed9fd436p-26L, 0x1.532f82047011f932p-91L},  {0x1.5b062f10bd4e970ep-27L, -0x1.35c92877178ece9cp-92L},
    {-0x1.fb10eb4db3350c96p-28L, -0x1.acb15180d7f075e4p-93L}, {0x1.e67f5639f800fc1p-29L, 0x1.cb058cf58a965c4ap-94L},
};

/* Stirling's series: the Bernoulli number B(n) over n (n - 1), for n = 2, 4, ... */
static const pair stirling_terms[] = {
    {0x1.5555555555555556p-4L, -0x1.5555555555555556p-69L}, {-0x1.6c16c16c16c16c16p-9L, -0x1.82d82d82d82d82d8p-74L},
    {0x1.a01a01a01a01a01ap-11L, 0x1.a01a01a01a01a01ap-83L}, {-0x1.3813813813813814p-11L, 0x1.fb1fb1fb1fb1fb2p-77L},
    {0x1.b951e2b18ff2357p-11L, 0x1.d4e700dca8f158c8p-76L},  {-0x1.f6ab0d9993c7c82p-10L, 0x1.2a9e4ccd8706fc12p-75L},
    {0x1.a41a41a41a41a41ap-8L, 0x1.069069069069069p-74L},   {-0x1.e4286cb0f5397dc2p-6L, -0x1.92a3b4c5d6e7f90ap-76L},
    {0x1.6fe96381e067ffa2p-3L, -0x1.e2405a71f87e6002p-69L}, {-0x1.6476701181f39edcp0L, 0x1.2318ced33c159f8cp-67L},
    {0x1.ace44322ce005a74p3L, 0x1.ea72219167002d3ap-62L},   {-0x1.39b2525cccc1aab6p7L, -0x1.fb8975cf03e51ceep-59L},
};
