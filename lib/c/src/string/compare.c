/* Comparing memory and strings. The result is the difference of the first bytes that differ, as unsigned chars. */
#include "vector.h"
#include <string.h>

static inline int difference(const char *a, const char *b, size_t at) {
    return (unsigned char)a[at] - (unsigned char)b[at];
}

/* The lanes that differ, as a mask. */
#define DIFFERING_16(a, b) (MASK(BYTES(16, a) == BYTES(16, b)) ^ 0xffff)
#define DIFFERING_32(a, b) (~MASK(BYTES(32, a) == BYTES(32, b)))

NOINLINE static int compare_slowly(const char *a, const char *b, size_t size) {
    __klc_detect_avx2();
    size_t i = 0;
    while (i + 16 <= size && !DIFFERING_16(a + i, b + i)) i += 16;
    while (i < size && a[i] == b[i]) i++;
    return i < size ? difference(a, b, i) : 0;
}

/* More than 32 bytes. */
AVX2 NOINLINE static int compare_avx2(const char *a, const char *b, size_t size) {
    size_t i = 0;
    for (; i + 128 < size; i += 128) {
        bytes32 low = (BYTES(32, a + i) == BYTES(32, b + i)) & (BYTES(32, a + i + 32) == BYTES(32, b + i + 32));
        bytes32 high =
            (BYTES(32, a + i + 64) == BYTES(32, b + i + 64)) & (BYTES(32, a + i + 96) == BYTES(32, b + i + 96));
        if (~MASK(low & high)) break;
    }
    for (; i + 32 < size; i += 32) {
        unsigned found = DIFFERING_32(a + i, b + i);
        if (found) return difference(a, b, i + FIRST(found));
    }
    unsigned found = DIFFERING_32(a + size - 32, b + size - 32);
    return found ? difference(a, b, size - 32 + FIRST(found)) : 0;
}

NOINLINE int memcmp(const void *left, const void *right, size_t size) {
    const char *a = left, *b = right;
    if (size > 32) return LIKELY(__klc_has_avx2) ? compare_avx2(a, b, size) : compare_slowly(a, b, size);
    if (UNLIKELY(!size || !can_read(a, 32) || !can_read(b, 32))) return compare_slowly(a, b, size);
    size_t same = __builtin_ctzl(
        ~(uint64_t)(MASK(BYTES(16, a) == BYTES(16, b)) | MASK(BYTES(16, a + 16) == BYTES(16, b + 16)) << 16));
    return same < size ? difference(a, b, same) : 0;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

/* How far both strings can be read from here without leaving their pages. */
static inline size_t readable(const char *a, const char *b) {
    return PAGE_SIZE - MAX((uintptr_t)a % PAGE_SIZE, (uintptr_t)b % PAGE_SIZE);
}

#define LOWER_CASE(v) ((v) | (((v) > SPLAT(16, 'A' - 1)) & (SPLAT(16, 'Z' + 1) > (v)) & SPLAT(16, 'a' - 'A')))

INLINE int order_at(const char *a, const char *b, size_t at, bool fold_case) {
    return fold_case ? to_lower((unsigned char)a[at]) - to_lower((unsigned char)b[at]) : difference(a, b, at);
}

/* The lanes in which two strings differ or end. */
INLINE unsigned stops_16(const char *a, const char *b, bool fold_case) {
    bytes16 x = BYTES(16, a), y = BYTES(16, b), same = fold_case ? LOWER_CASE(x) == LOWER_CASE(y) : x == y;
    return MASK((x & same) == SPLAT(16, 0));
}

INLINE int compare_strings(const char *a, const char *b, size_t limit, bool fold_case) {
    for (size_t i = 0; i < limit;) {
        if (LIKELY(can_read(a + i, 16) && can_read(b + i, 16))) {
            unsigned stops = stops_16(a + i, b + i, fold_case);
            if (stops) return i + FIRST(stops) < limit ? order_at(a, b, i + FIRST(stops), fold_case) : 0;
            i += 16;
        } else {
            int order = order_at(a, b, i, fold_case);
            if (order || !a[i++]) return order;
        }
    }
    return 0;
}

NOINLINE int strncmp(const char *a, const char *b, size_t limit) { return compare_strings(a, b, limit, false); }

NOINLINE static int strcmp_sse2(const char *a, const char *b) {
    __klc_detect_avx2();
    return strncmp(a, b, SIZE_MAX);
}

AVX2 NOINLINE static int strcmp_avx2(const char *a, const char *b) {
    for (size_t i = 0;;) {
        size_t end = i + readable(a + i, b + i);
        for (; i + 32 <= end; i += 32) {
            unsigned stops = MASK((BYTES(32, a + i) & (BYTES(32, a + i) == BYTES(32, b + i))) == SPLAT(32, 0));
            if (stops) return difference(a, b, i + FIRST(stops));
        }
        for (; i < end; i++)
            if (a[i] != b[i] || !a[i]) return difference(a, b, i);
    }
}

NOINLINE int strcmp(const char *a, const char *b) {
    if (LIKELY(can_read(a, 16) && can_read(b, 16))) {
        unsigned stops = stops_16(a, b, false);
        if (LIKELY(stops)) return difference(a, b, FIRST(stops));
        a += 16, b += 16;
    }
    return LIKELY(__klc_has_avx2) ? strcmp_avx2(a, b) : strcmp_sse2(a, b);
}

/* Every locale collates by code point, which for UTF-8 is the order of the bytes. */
int strcoll(const char *a, const char *b) { return strcmp(a, b); }
size_t strxfrm(char *to, const char *from, size_t size) { return strlcpy(to, from, size); }

NOINLINE int strncasecmp(const char *a, const char *b, size_t limit) { return compare_strings(a, b, limit, true); }
int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, SIZE_MAX); }

/* Runs of digits compare as numbers, and those with a leading zero as fractions: 000 00 01 010 09 0 1 9 10. */
int strverscmp(const char *a, const char *b) {
    size_t at = 0, number = 0;
    for (; a[at] == b[at]; at++) {
        if (!a[at]) return 0;
        if (!is_digit(a[at])) number = at + 1;
    }
    if (is_digit(a[number]) && is_digit(b[number]) && a[number] != '0' && b[number] != '0') {
        size_t end = at;
        while (is_digit(a[end]) && is_digit(b[end])) end++;
        int longer = is_digit(a[end]) - is_digit(b[end]);
        if (longer) return longer;
    } else if (at > number && strspn(a + number, "0") >= at - number && is_digit(a[at]) != is_digit(b[at])) {
        return is_digit(a[at]) ? -1 : 1;
    }
    return difference(a, b, at);
}
