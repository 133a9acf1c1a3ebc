/* Finding a byte in memory or in a string. */
#include "vector.h"
#include <string.h>

/* Each search gives the distance to the first `byte`, or with `or_zero` the first of that and zero. If there is none
 * within `limit` bytes, it gives some distance at least that large. A limit may be far larger than the object. */
#define NO_LIMIT SIZE_MAX

NOINLINE static size_t find_sse2(const char *start, int byte, size_t limit, bool or_zero) {
    __klc_detect_avx2();
    bytes16 wanted = SPLAT(16, byte), other = SPLAT(16, or_zero ? 0 : byte);
    const char *p = align_down(start, 16);
    for (unsigned lanes = ~0U << (start - p);; lanes = ~0U) {
        unsigned found = MASK((BYTES(16, p) == wanted) | (BYTES(16, p) == other)) & lanes;
        if (found) return p + FIRST(found) - start;
        if ((size_t)((p += 16) - start) >= limit) return limit;
    }
}

#define MATCHES(p) (or_zero ? (BYTES(32, p) == wanted) | (BYTES(32, p) == SPLAT(32, 0)) : BYTES(32, p) == wanted)

AVX2 INLINE size_t find_avx2(const char *start, int byte, size_t limit, bool or_zero) {
    bytes32 wanted = SPLAT(32, byte);
    /* One unaligned load settles most strings, wherever they start. All later loads are aligned. */
    const char *p = align_down(start, 32);
    unsigned found = LIKELY(can_read(start, 32)) ? MASK(MATCHES(start)) : MASK(MATCHES(p)) >> (start - p);
    if (LIKELY(found)) return FIRST(found);
    for (int i = 0; i < 4; i++) {
        p += 32;
        if ((size_t)(p - start) >= limit) return limit;
        if ((found = MASK(MATCHES(p)))) return p - start + FIRST(found);
    }
    for (p = align_down(p + 32, 128); (size_t)(p - start) < limit; p += 128) {
        bytes32 a = MATCHES(p), b = MATCHES(p + 32), c = MATCHES(p + 64), d = MATCHES(p + 96);
        if (!MASK((a | b) | (c | d))) continue;
        uint64_t low = MASK(a) | (uint64_t)MASK(b) << 32, high = MASK(c) | (uint64_t)MASK(d) << 32;
        return p - start + (low ? __builtin_ctzl(low) : 64 + __builtin_ctzl(high));
    }
    return limit;
}

AVX2 NOINLINE static size_t strlen_avx2(const char *string) { return find_avx2(string, 0, NO_LIMIT, false); }

AVX2 NOINLINE static size_t distance_avx2(const char *start, int byte, size_t limit) {
    return find_avx2(start, byte, limit, false);
}

AVX2 NOINLINE static size_t strchrnul_avx2(const char *string, int byte) {
    return find_avx2(string, byte, NO_LIMIT, true);
}

static inline size_t distance(const char *start, int byte, size_t limit) {
    return !limit                   ? 0
           : LIKELY(__klc_has_avx2) ? distance_avx2(start, byte, limit)
                                    : find_sse2(start, byte, limit, false);
}

size_t strlen(const char *string) {
    return LIKELY(__klc_has_avx2) ? strlen_avx2(string) : find_sse2(string, 0, NO_LIMIT, false);
}

size_t strnlen(const char *string, size_t limit) {
    size_t length = distance(string, 0, limit);
    return MIN(length, limit);
}

void *memchr(const void *memory, int byte, size_t size) {
    size_t at = distance(memory, byte, size);
    return at < size ? (char *)memory + at : NULL;
}

void *rawmemchr(const void *memory, int byte) { return memchr(memory, byte, SIZE_MAX); }

void *memrchr(const void *memory, int byte, size_t size) {
    const char *start = memory;
    for (bytes16 v = SPLAT(16, byte); size >= 16; size -= 16) {
        unsigned found = MASK(BYTES(16, start + size - 16) == v);
        if (found) return (void *)(start + size - 16 + LAST(found));
    }
    while (size--)
        if (start[size] == (char)byte) return (void *)(start + size);
    return NULL;
}

char *strchrnul(const char *string, int byte) {
    return (char *)string +
           (LIKELY(__klc_has_avx2) ? strchrnul_avx2(string, byte) : find_sse2(string, byte, NO_LIMIT, true));
}

char *strchr(const char *string, int byte) {
    char *found = strchrnul(string, byte);
    return *found == (char)byte ? found : NULL;
}

char *strrchr(const char *string, int byte) { return memrchr(string, byte, strlen(string) + 1); }
char *index(const char *string, int byte) { return strchr(string, byte); }
char *rindex(const char *string, int byte) { return strrchr(string, byte); }

/* The length of the prefix whose bytes are all in `set` (or, if not `inside`, all outside it). */
static size_t span(const char *string, const char *set, bool inside) {
    bool in_set[UCHAR_MAX + 1] = {0};
    for (; *set; set++) in_set[(unsigned char)*set] = true;
    in_set[0] = !inside;
    const unsigned char *p = (const unsigned char *)string;
    while (in_set[*p] == inside) p++;
    return p - (const unsigned char *)string;
}

/* Compares each block with every byte of a set of one to four, which beats building a table. */
INLINE size_t span_of_few(const char *string, const char *set, bool inside) {
    const char *second = set + (set[1] != 0), *third = second + (second[1] != 0), *fourth = third + (third[1] != 0);
    if (fourth[1]) return span(string, set, inside);
    bytes16 a = SPLAT(16, *set), b = SPLAT(16, *second), c = SPLAT(16, *third), d = SPLAT(16, *fourth);
    const char *p = can_read(string, 16) ? string : align_down(string, 16);
    for (unsigned lanes = ~0U << (string - p);; p = align_down(p + 16, 16), lanes = ~0U) {
        bytes16 block = BYTES(16, p), members = ((block == a) | (block == b)) | ((block == c) | (block == d));
        unsigned stops = (inside ? MASK(members) ^ 0xffff : MASK(members | (block == SPLAT(16, 0)))) & lanes;
        if (stops) return p + FIRST(stops) - string;
    }
}

size_t strspn(const char *string, const char *set) { return *set ? span_of_few(string, set, true) : 0; }
size_t strcspn(const char *string, const char *set) { return *set ? span_of_few(string, set, false) : strlen(string); }

char *strpbrk(const char *string, const char *set) {
    string += strcspn(string, set);
    return *string ? (char *)string : NULL;
}
