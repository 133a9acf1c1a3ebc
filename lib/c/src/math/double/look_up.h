/* A function from its pieces, to some bits more than a double has. */
#pragma once
#include "../pieces.h"
#include "short_pair.h"

/* The function at `r` from the piece's centre. `offset` is the same distance as a short pair. */
INLINE pair piece_at(const struct piece *piece, double r, pair offset) {
    /* The even and the odd terms are summed side by side, in the two lanes of a vector. */
    const two_doubles *terms = (const two_doubles *)piece->terms;
    two_doubles second = {r * r, r * r}, fourth = second * second;
    two_doubles sums = (terms[0] + second * terms[1]) + fourth * (terms[2] + second * terms[3]);
    pair sum = ordered_sum(piece->value.high, piece->slope.high * offset.high);
    double low = sum.low + ((piece->value.low + piece->slope.high * offset.low) + r * piece->slope.low);
    return (pair){sum.high, (low + r * r * sums[0]) + r * r * r * sums[1]};
}

/* `parts` is x as a short pair, and may be the more precise. */
INLINE pair look_up_parts(double x, pair parts, struct pieces pieces) {
    struct place place = place_of(x, pieces);
    return piece_at(place.piece, x - place.centre, (pair){parts.high - place.centre, parts.low});
}

INLINE pair look_up(double x, struct pieces pieces) { return look_up_parts(x, halves(x), pieces); }
