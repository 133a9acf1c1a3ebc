/* The error and gamma functions. */
#pragma once
#include "logarithm.h"

INLINE double cubic(const double *terms, double x) {
    return (terms[0] + x * terms[1]) + x * x * (terms[2] + x * terms[3]);
}

/* terms[0] + terms[1] * x + ... + terms[11] * x^11, by Estrin's scheme. */
INLINE double twelve_terms(const double *terms, double x) {
    double fourth = (x * x) * (x * x);
    return cubic(terms, x) + fourth * (cubic(terms + 4, x) + fourth * cubic(terms + 8, x));
}

/* The function at `r` from the piece's centre. Both are short pairs. */
NOINLINE static pair piece_at(const struct wide_piece *piece, pair r) {
    const pair *terms = piece->first_terms;
    pair sum =
        reshortened((pair){terms[3].high, terms[3].low + rounded(r) * twelve_terms(piece->other_terms, rounded(r))});
    for (int i = 2; i >= 0; i--) {
        pair rest = product(sum, r);
        double high = shortened(terms[i].high + rest.high);
        sum = (pair){high, ((terms[i].high - high) + rest.high) + (terms[i].low + rest.low)};
    }
    return sum;
}

/* From pieces that are centred on the multiples of 1 / count. */
INLINE pair look_up(const struct wide_piece *pieces, int count, pair x) {
    struct steps index = nearest(x.high * count);
    return piece_at(&pieces[index.count], (pair){x.high - index.value * (1. / count), x.low});
}

/* erf |x|, for |x| < 1. */
NOINLINE static pair small_erf(real x) { return product(short_size(x), look_up(erf_pieces, 8, short_size(x))); }

/* erfc |x|, for |x| >= 1 and below 107. */
NOINLINE static struct scaled large_erfc(real x) {
    pair size = short_size(x), inverse = quotient(single(1), (pair){size.high + 3, size.low});
    pair factor = short_pair(product(inverse, look_up(erfc_pieces, 32, inverse)));
    int exponent;
    pair power = exp_value(negated(precise_product(full_size(x), full_size(x))), &exponent);
    return (struct scaled){product(short_pair(power), factor), exponent};
}

/* whole - erfc |x|, for |x| >= 1. */
NOINLINE static pair less_erfc(double whole, real x) {
    return raw_exponent(x) >= 3 ? single(whole) : ordered_add(single(whole), negated(as_pair(large_erfc(x))));
}

real erfl(real x) {
    if (has_exponent_within(x, SLIGHT, 0)) return joined_with_sign(small_erf(x), x);
    if (raw_exponent(x) >= 0) return isnan(x) ? x + x : joined_with_sign(less_erfc(1, x), x);
    if (x == 0) return x;
    struct size size = normal_size(x);
    pair value = product(cut(scaled_down(size, size.exponent), 26), erf_pieces[0].first_terms[0]);
    return inexact(scalbnl(joined_with_sign(value, x), size.exponent));
}

real erfcl(real x) {
    if (raw_exponent(x) < VANISHING) return 1 - x;
    if (raw_exponent(x) < 0) return joined(ordered_add(single(1), times_exactly(small_erf(x), -sign_of(x))));
    if (isnan(x)) return x + x;
    if (has_sign_bit(x)) return joined(less_erfc(2, x));
    if (x >= 107) return isinf(x) ? 0 : underflow(1);
    struct scaled result = large_erfc(x);
    return inexact(scalbnl(joined(result.value), result.exponent));
}

struct place {
    const struct wide_piece *piece;
    double centre;
};

/* For x in [1, 8). */
INLINE struct place log_gamma_place(double x) {
    uint64_t number = bits_of(x) >> 49;
    return (struct place){&log_gamma_pieces[number - (bits_of(1) >> 49)], from_bits(number << 49 | 1UL << 48)};
}

/* log(gamma(x)) for a short x in [1, 8). The factors of its two zeros are taken out of the pieces. */
NOINLINE static pair small_log_gamma(pair x) {
    struct place place = log_gamma_place(x.high);
    pair zeros = product(reshortened((pair){x.high - 1, x.low}), reshortened((pair){x.high - 2, x.low}));
    return product(short_pair(zeros), piece_at(place.piece, (pair){x.high - place.centre, x.low}));
}

/* log(gamma |x|) = (x - 1/2)(log x - 1) + (log(2 pi) - 1) / 2 + 1/12x - 1/360x^3 + ..., for |x| >= 8. */
NOINLINE static pair stirling(real x) {
    pair size = full_size(x), first = quotient(single(1), times_exactly(short_size(x), 12));
    double inverse = 1 / size.high, second = inverse * inverse;
    first.low += inverse * second * twelve_terms(stirling_terms, second);
    pair most = precise_product(ordered_add(size, single(-0.5)), ordered_add(precise_log(size_of(x)), single(-1)));
    return ordered_add(most, ordered_add(STIRLING_CONSTANT, first));
}

NOINLINE static pair multiply(pair a, pair b) { return normalised(precise_product(a, b)); }

/* log(gamma(2 + z)) for |z| <= 1/2, with every bit that the table has, since a logarithm may cancel most of it. */
NOINLINE static pair log_gamma_near_two(pair z) {
    struct place place = log_gamma_place(2 + z.high);
    pair r = add(single(2 - place.centre), z), sum = single(twelve_terms(place.piece->other_terms, rounded(r)));
    for (int i = 3; i >= 0; i--) sum = normalised(add(place.piece->first_terms[i], precise_product(sum, r)));
    return multiply(sum, multiply(z, add(single(1), z)));
}

NOINLINE static pair log_of_size(pair x) {
    /* The low part is kept out of the reduction, which would round it. */
    return add(precise_log(size_of(x.high)), single(x.low / x.high));
}

/* log|gamma(x)| has no zeros beyond this that a long double comes near. */
enum { REFLECTION_FROM = -24 };

/* For a negative x that is no pole. */
NOINLINE static pair negative_log_gamma(real x) {
    real whole = roundl(x);
    pair z = full_pair(x - whole), factors = z;
    if (x < REFLECTION_FROM) {
        /* The reflection formula, with pi z / sin(pi z) written as gamma(1 + z) gamma(1 - z). */
        factors = multiply(multiply(z, full_size(x)), normalised(add(single(1), negated(multiply(z, z)))));
        return add(add(log_gamma_near_two(z), log_gamma_near_two(negated(z))),
                   negated(add(log_of_size(factors), stirling(x))));
    }
    /* gamma(x + 1) = x gamma(x) leads from x to 2 + z. */
    for (int i = (int)whole; i < 2; i++) {
        if (i != 0) factors = multiply(factors, ordered_add(single(i), z));
    }
    return add(log_gamma_near_two(z), negated(log_of_size(factors)));
}

/* log|gamma(x)|, for x that is no pole and is short of overflow. */
INLINE pair log_gamma(real x) {
    if (UNLIKELY(raw_exponent(x) < VANISHING)) return negated(precise_log(normal_size(x)));
    if (has_sign_bit(x)) return negative_log_gamma(x);
    if (raw_exponent(x) >= 3) return stirling(x);
    if (raw_exponent(x) >= 0) return small_log_gamma(short_size(x));
    return ordered_add(negated(precise_log(size_of(x))),
                       small_log_gamma(short_pair(ordered_add(single(1), full_size(x)))));
}

real lgammal_r(real x, int *sign) {
    *sign = 1;
    if (!is_positive_normal(x)) {
        if (!isnan(x) && is_gamma_negative(x)) *sign = -1;
        if (!isfinite(x)) return x * x;
        if (is_gamma_pole(x)) return pole(1);
    }
    if (LIKELY(raw_exponent(x) < raw_exponent(HUGE_POWER))) return joined(log_gamma(x)) + 0;
    struct size size = size_of(x);
    pair value = multiply(cut(scaled_down(size, size.exponent), 53), ordered_add(precise_log(size), single(-1)));
    return scalbnl(joined(value), size.exponent);
}

real lgammal(real x) { return lgammal_r(x, &signgam); }

real tgammal(real x) {
    if (is_gamma_pole(x)) return x == 0 ? pole(x) : domain_error();
    if (!(x < EXP_RANGE)) return exp_out_of_range(x);
    real result = exp_of_pair(normalised(log_gamma(x)));
    return is_gamma_negative(x) ? -result : result;
}
