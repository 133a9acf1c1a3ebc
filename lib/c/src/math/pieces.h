/* Functions as tables of polynomials, one for each short piece of the range.
 *
 * A *key* made from the argument is rounded to five or six significant bits, and those choose the piece. So pieces are
 * narrow where the key is small, and a key is chosen to be small where its function bends most. For example, atan's key
 * is x + 1/2. With x = 0.7 that rounds to 19/16, so the piece is centred on x = 11/16. */
#pragma once
#include "double_tables.h"

/* At r from its centre, the function is leading[0] + leading[1] * r, plus a polynomial whose coefficients are in
 * pairs, the even power beside the odd. The leading numbers are so short that their part is exact if x has 26 bits. */
struct piece {
    two_doubles leading, terms[5];
};

/* A table, and the first key of its first piece. The key is origin + x, or origin - x if it is mirrored. */
struct pieces {
    const struct piece *table;
    int key_bits;
    double first_key, origin;
    bool is_mirrored;
};

extern const struct piece __klc_atan_pieces[], __klc_asin_pieces[], __klc_tanh_pieces[], __klc_asinh_pieces[],
    __klc_acosh_pieces[], __klc_cbrt_pieces[], __klc_erf_pieces[], __klc_erfc_pieces[], __klc_log_gamma_pieces[];

/* For x in [0, 63.5]. */
#define ATAN_PIECES ((struct pieces){__klc_atan_pieces, 5, 0.5, 0.5, false})
/* For x up to the limit, beyond which the slope grows without bound. */
#define ASIN_LIMIT (63. / 64)
#define ASIN_PIECES ((struct pieces){__klc_asin_pieces, 5, 0x1p-6, 1, true})
/* For x in [0, 19.5]. */
#define TANH_PIECES ((struct pieces){__klc_tanh_pieces, 5, 0.5, 0.5, false})
/* For x in [0, 16]. */
#define ASINH_PIECES ((struct pieces){__klc_asinh_pieces, 5, 0.5, 0.5, false})
/* For x from the limit, below which the slope grows without bound, to 16. */
#define ACOSH_LIMIT (65. / 64)
#define ACOSH_PIECES ((struct pieces){__klc_acosh_pieces, 5, 0x1p-6, -1, false})
/* For x in [1, 8]. */
#define CBRT_PIECES ((struct pieces){__klc_cbrt_pieces, 5, 1, 0, false})
/* For x in [0, 6]. */
#define ERF_PIECES ((struct pieces){__klc_erf_pieces, 6, 0.5, 0.5, false})
/* erfc(x) * e^(x^2), for x in [1/2, 28]. */
#define ERFC_PIECES ((struct pieces){__klc_erfc_pieces, 5, 0.5, 0, false})
/* For x in [1/2, 16]. */
#define LOG_GAMMA_PIECES ((struct pieces){__klc_log_gamma_pieces, 6, 0.5, 0, false})

typedef uint64_t two_words __attribute__((vector_size(16)));

struct place {
    const struct piece *piece;
    double centre;
};

INLINE struct place place_of(double x, struct pieces pieces) {
    int dropped_bits = 53 - pieces.key_bits;
    double key = pieces.is_mirrored ? pieces.origin - x : pieces.origin == 0 ? x : pieces.origin + x;
    /* Rounding in a vector spares the key a journey to an integer register and back. */
    two_words rounded = ((two_words)both(key) + (1UL << (dropped_bits - 1))) & -(1UL << dropped_bits);
    const struct piece *piece =
        pieces.table + ((rounded[0] >> dropped_bits) - (bits_of(pieces.first_key) >> dropped_bits));
    key = ((two_doubles)rounded)[0];
    return (struct place){piece, pieces.is_mirrored ? pieces.origin - key : key - pieces.origin};
}

/* Precise enough for a float. */
INLINE double rough_look_up(double x, struct pieces pieces) {
    struct place place = place_of(x, pieces);
    const two_doubles *terms = place.piece->terms;
    double r = x - place.centre;
    two_doubles second = both(r * r);
    two_doubles sums = (place.piece->leading + terms[0]) + second * (terms[1] + second * terms[2]);
    return sums[0] + r * sums[1];
}
