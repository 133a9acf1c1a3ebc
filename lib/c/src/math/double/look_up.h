/* A function from its pieces, to some bits more than a double has. */
#pragma once
#include "../pieces.h"
#include "short_pair.h"

/* The function at `r` from the piece's centre. `offset` is the same distance as a short pair. */
INLINE pair piece_at(const struct piece *piece, double r, pair offset) {
    /* The even and the odd terms are summed side by side, in the two lanes of a vector. */
    const two_doubles *terms = piece->terms;
    two_doubles second = both(r * r), fourth = second * second;
    two_doubles sums = (terms[0] + second * terms[1]) + fourth * ((terms[2] + second * terms[3]) + fourth * terms[4]);
    double value = piece->leading[0], slope = piece->leading[1];
    return (pair){value + slope * offset.high, (slope * offset.low + sums[0]) + r * sums[1]};
}

/* `parts` is x as a short pair, and may be the more precise. */
INLINE pair look_up_parts(double x, pair parts, struct pieces pieces) {
    struct place place = place_of(x, pieces);
    return piece_at(place.piece, x - place.centre, (pair){parts.high - place.centre, parts.low});
}

INLINE pair look_up(double x, struct pieces pieces) { return look_up_parts(x, halves(x), pieces); }

/* acos x or acosh x, whichever there is, within 1/64 of 1, where no polynomial fits them. With t = 1 - x, that is
 * sqrt(2|t|) * (1 + t / 12 + 3t^2 / 160 + ...). */
NOINLINE static pair arc_near_one(double x) {
    if (x == 1) return single(0);
    double t = 1 - x;
    pair side = root(single(2 * magnitude(t)));
    double second = t * t, first_half = (1. / 12 + t * (3. / 160)) + second * (5. / 896 + t * (35. / 18432));
    double last_half = (63. / 90112 + t * (231. / 851968)) + second * (143. / 1310720);
    return (pair){side.high, side.low + rounded(side) * t * (first_half + second * second * last_half)};
}
