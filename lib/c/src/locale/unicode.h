/* Properties of code points past ASCII. */
#pragma once
#include "../internal.h"

enum property {
    UNPRINTABLE,
    LETTER,
    SYMBOL,
    WIDE_LETTER,
    WIDE_SYMBOL,
    ZERO_WIDTH_LETTER,
    ZERO_WIDTH_SYMBOL,
    PROPERTY_MASK
};

/* Where each run of code points with one property starts: the code point times 8, plus the property. */
extern const uint32_t __klc_property_runs[];
extern const size_t __klc_property_run_count;

/* Every `step`th code point of the `span` from `first` changes case by adding `delta`. */
struct case_run {
    uint32_t first;
    uint8_t span, step;
    int delta;
};

/* Each is in order, and ends with a run that starts past all code points. */
extern const struct case_run __klc_to_lower_runs[], __klc_to_upper_runs[];
