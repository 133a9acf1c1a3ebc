/* The short polynomials that finish what a table starts, the constant term first. Each is fitted to the range that its
 * table leaves, which does as well as one more term of Taylor's series. tools/tables.py computes them. */
#pragma once

/* (e^r - 1 - r) / r^2 */
static const double exp_terms[] = {
    0x1.fffffffffff0ap-2,
    0x1.555555555550fp-3,
    0x1.55555bf2a1fd8p-5,
    0x1.111114d8aa93dp-7,
};

/* (log(1 + r) - r) / r^2, for a double and for a float. */
static const double log_terms[] = {
    -0x1p-1, 0x1.555555555279ep-2, -0x1.fffffffffbp-3, 0x1.9999f507623c2p-3, -0x1.5555a55565556p-3,
};
static const double rough_log_terms[] = {
    -0x1p-1,
    0x1.55557bbbc0e05p-2,
    -0x1.00002000048p-2,
};

/* (asin x - x) / x^3, in powers of x^2. */
static const double asin_terms[] = {
    0x1.5555555555555p-3, 0x1.333333333329bp-4, 0x1.6db6db6e02b18p-5, 0x1.f1c71b8e95048p-6,
    0x1.6e8c44cc91205p-6, 0x1.1c13ab4cc777p-6,  0x1.dee51db6c6935p-7,
};

/* (cos r - 1) / r^2 and (sin r - r) / r^3, for a float. */
#define ROUGH_COSINE_TERM (-0x1.ffffaaba0951p-2)
#define ROUGH_SINE_TERM (-0x1.5555333958692p-3)
