/* Finding one string in another, in linear time and constant space. */
#include "vector.h"
#include <string.h>

typedef const unsigned char *text;

static inline int byte_at(text bytes, size_t at, bool fold_case) { return fold_case ? to_lower(bytes[at]) : bytes[at]; }

struct suffix {
    size_t start, period;
};

/* The suffix that sorts last when bytes are ordered by `direction`, 1 or -1. */
static struct suffix maximal_suffix(text needle, size_t length, int direction, bool fold_case) {
    struct suffix best = {0, 1};
    for (size_t rival = 1, matched = 0; rival + matched < length;) {
        int order = direction *
                    (byte_at(needle, rival + matched, fold_case) - byte_at(needle, best.start + matched, fold_case));
        if (order > 0) {
            best = (struct suffix){rival++, 1};
            matched = 0;
        } else if (order < 0) {
            rival += matched + 1;
            matched = 0;
            best.period = rival - best.start;
        } else if (++matched == best.period) {
            rival += matched;
            matched = 0;
        }
    }
    return best;
}

/* Crochemore and Perrin, "Two-way string-matching" (1991): split the needle at a critical point, match the right part
 * forwards and then the left part backwards. */
static void *two_way(text haystack, size_t size, text needle, size_t length, bool fold_case) {
    struct suffix up = maximal_suffix(needle, length, 1, fold_case),
                  down = maximal_suffix(needle, length, -1, fold_case);
    struct suffix critical = up.start > down.start ? up : down;
    size_t split = critical.start, period = critical.period;
    bool is_periodic = true;
    for (size_t i = 0; i < split && is_periodic; i++)
        is_periodic = byte_at(needle, i, fold_case) == byte_at(needle, i + period, fold_case);
    if (!is_periodic) period = MAX(split, length - split) + 1;

    /* The first `known` bytes of the needle are known to match at `at`. */
    for (size_t at = 0, known = 0; at + length <= size;) {
        size_t i = MAX(split, known);
        while (i < length && byte_at(needle, i, fold_case) == byte_at(haystack, at + i, fold_case)) i++;
        if (i < length) {
            at += i - split + 1;
            known = 0;
            continue;
        }
        i = split;
        while (i > known && byte_at(needle, i - 1, fold_case) == byte_at(haystack, at + i - 1, fold_case)) i--;
        if (i <= known) return (void *)(haystack + at);
        at += period;
        known = is_periodic ? length - period : 0;
    }
    return NULL;
}

/* Tries only the places where the needle's first and last bytes both match, until too many turn out to be false.
 * There are at least 32 places. */
AVX2 NOINLINE static void *search_avx2(text haystack, size_t size, text needle, size_t length) {
    bytes32 first = SPLAT(32, needle[0]), last = SPLAT(32, needle[length - 1]);
    for (size_t at = 0, final = size - length - 31, wasted = 0;; at = MIN(at + 32, final)) {
        unsigned found;
        while (!(found = MASK((BYTES(32, haystack + at) == first) & (BYTES(32, haystack + length - 1 + at) == last))) &&
               at + 32 <= final)
            at += 32;
        for (; UNLIKELY(found); found &= found - 1) {
            text place = haystack + at + FIRST(found);
            size_t same = 1;
            while (same < length && place[same] == needle[same]) same++;
            if (same == length) return (void *)place;
            if ((wasted += same) > at + 256) return two_way(place, haystack + size - place, needle, length, false);
        }
        if (at == final) return NULL;
    }
}

void *memmem(const void *haystack_bytes, size_t size, const void *needle_bytes, size_t length) {
    text haystack = haystack_bytes, needle = needle_bytes;
    if (length <= 1) return length ? memchr(haystack, *needle, size) : (void *)haystack;
    if (length > size) return NULL;
    if (size - length >= 31) {
        if (LIKELY(__klc_has_avx2)) return search_avx2(haystack, size, needle, length);
        __klc_detect_avx2();
        return two_way(haystack, size, needle, length, false);
    }
    for (text place = haystack, last = haystack + size - length; (place = memchr(place, *needle, last + 1 - place));
         place++)
        if (memcmp(place, needle, length) == 0) return (void *)place;
    return NULL;
}

/* Measures the haystack in windows that double, so that an early match in a long string is found early. */
INLINE char *search_string(const char *haystack, const char *needle, bool fold_case) {
    size_t length = strlen(needle);
    if (!length) return (char *)haystack;
    for (size_t window = 2 * length + 512;; window *= 2) {
        size_t size = strnlen(haystack, window);
        char *found = fold_case ? two_way((text)haystack, size, (text)needle, length, true)
                                : memmem(haystack, size, needle, length);
        if (found || size < window) return found;
        haystack += size - length + 1;
    }
}

char *strstr(const char *haystack, const char *needle) { return search_string(haystack, needle, false); }
char *strcasestr(const char *haystack, const char *needle) { return search_string(haystack, needle, true); }
