/* Comparing memory and strings. The result is the difference of the first bytes that differ, as unsigned chars. */
#include "vector.h"
#include <string.h>

static inline int difference(const char *a, const char *b, size_t at) {
    return (unsigned char)a[at] - (unsigned char)b[at];
}
INLINE unsigned differing(const char *a, const char *b) { return MASK(BYTES(16, a) == BYTES(16, b)) ^ 0xffff; }

/* A length, at most `size`, up to which the two are equal. Either they differ soon after it, or little is left. */
AVX2 static size_t skip_equal_avx2(const char *a, const char *b, size_t size) {
    size_t i = 0;
    for (; i + 128 <= size; i += 128) {
        bytes32 low = (BYTES(32, a + i) == BYTES(32, b + i)) & (BYTES(32, a + i + 32) == BYTES(32, b + i + 32));
        bytes32 high =
            (BYTES(32, a + i + 64) == BYTES(32, b + i + 64)) & (BYTES(32, a + i + 96) == BYTES(32, b + i + 96));
        if (MASK(low & high) != 0xffffffff) break;
    }
    return i;
}

/* At least 16 bytes, of which those before `i` are equal. */
INLINE int compare_blocks(const char *a, const char *b, size_t i, size_t size) {
    for (; i < size - 16; i += 16) {
        unsigned found = differing(a + i, b + i);
        if (found) return difference(a, b, i + FIRST(found));
    }
    unsigned found = differing(a + size - 16, b + size - 16);
    return found ? difference(a, b, size - 16 + FIRST(found)) : 0;
}

NOINLINE static int compare_long(const char *a, const char *b, size_t size) {
    unsigned found = differing(a, b);
    if (found) return difference(a, b, FIRST(found));
    return compare_blocks(a, b, has_avx2() ? skip_equal_avx2(a, b, size) : 0, size);
}

NOINLINE int memcmp(const void *left, const void *right, size_t size) {
    const char *a = left, *b = right;
    if (size >= 16) return size >= LONG_RUN ? compare_long(a, b, size) : compare_blocks(a, b, 0, size);
    if (LIKELY(size && can_read_16(a) && can_read_16(b))) {
        unsigned found = differing(a, b) & ((1U << size) - 1);
        return found ? difference(a, b, FIRST(found)) : 0;
    }
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i]) return difference(a, b, i);
    return 0;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

INLINE int compare_strings(const char *a, const char *b, bool is_limited, size_t limit) {
    for (size_t i = 0; !is_limited || i < limit;) {
        if (LIKELY(can_read_16(a + i) && can_read_16(b + i))) {
            unsigned stops = differing(a + i, b + i) | MASK(BYTES(16, a + i) == SPLAT(16, 0));
            if (stops) return is_limited && i + FIRST(stops) >= limit ? 0 : difference(a, b, i + FIRST(stops));
            i += 16;
        } else {
            if (a[i] != b[i] || !a[i]) return difference(a, b, i);
            i++;
        }
    }
    return 0;
}

NOINLINE int strcmp(const char *a, const char *b) { return compare_strings(a, b, false, 0); }
NOINLINE int strncmp(const char *a, const char *b, size_t limit) { return compare_strings(a, b, true, limit); }

/* Every locale collates by code point, which for UTF-8 is the order of the bytes. */
int strcoll(const char *a, const char *b) { return strcmp(a, b); }
size_t strxfrm(char *to, const char *from, size_t size) { return strlcpy(to, from, size); }

int strncasecmp(const char *a, const char *b, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        int order = a[i] == b[i] ? 0 : to_lower((unsigned char)a[i]) - to_lower((unsigned char)b[i]);
        if (order || !a[i]) return order;
    }
    return 0;
}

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
