/* Finding a byte in memory or in a string. Every load is aligned, and so stays within one page. */
#include "vector.h"
#include <string.h>

static inline const char *align_down(const void *address, uintptr_t unit) {
    return (const char *)((uintptr_t)address & -unit);
}

/* Each AVX2 loop skips whole blocks of 128 bytes that hold no match, and leaves the last block to its caller. It steps
 * back to align itself, over bytes that the caller has seen to hold no match. */
AVX2 static const char *skip_to_byte_avx2(const char *p, int byte, uintptr_t end) {
    bytes32 v = SPLAT(32, byte);
    for (p = align_down(p, 128); (uintptr_t)p < end; p += 128) {
        bytes32 a = BYTES(32, p) == v, b = BYTES(32, p + 32) == v, c = BYTES(32, p + 64) == v,
                d = BYTES(32, p + 96) == v;
        if (!MASK((a | b) | (c | d))) continue;
        uint64_t low = MASK(a) | (uint64_t)MASK(b) << 32, high = MASK(c) | (uint64_t)MASK(d) << 32;
        return low ? p + __builtin_ctzl(low) : p + 64 + __builtin_ctzl(high);
    }
    return p;
}

/* The first `byte` from the aligned address `p` on, or some address at or past `end`. */
NOINLINE static const char *find_byte_from(const char *p, int byte, uintptr_t end) {
    bytes16 v = SPLAT(16, byte);
    for (const char *long_run = p + 128; (uintptr_t)p < end; p += 16) {
        if (p == long_run && has_avx2()) return skip_to_byte_avx2(p, byte, end);
        unsigned found = MASK(BYTES(16, p) == v);
        if (found) return p + FIRST(found);
    }
    return p;
}

INLINE const char *find_byte(const char *start, int byte, uintptr_t end) {
    const char *p = align_down(start, 16);
    unsigned found = MASK(BYTES(16, p) == SPLAT(16, byte)) >> (uintptr_t)start % 16;
    return found ? start + FIRST(found) : find_byte_from(p + 16, byte, end);
}

/* The size may be far larger than the object, as long as the byte is there. */
static inline uintptr_t end_of(const void *start, size_t size) { return (uintptr_t)start + MIN(size, PTRDIFF_MAX); }

NOINLINE size_t strlen(const char *string) {
    /* One unaligned load settles most strings, wherever they start. */
    if (LIKELY((uintptr_t)string % PAGE_SIZE <= PAGE_SIZE - 32)) {
        bytes16 zero = SPLAT(16, 0);
        unsigned found = MASK(BYTES(16, string) == zero) | MASK(BYTES(16, string + 16) == zero) << 16;
        if (found) return FIRST(found);
        return find_byte_from(align_down(string, 16) + 32, 0, UINTPTR_MAX) - string;
    }
    return find_byte(string, 0, UINTPTR_MAX) - string;
}

NOINLINE size_t strnlen(const char *string, size_t limit) {
    if (!limit) return 0;
    size_t length = find_byte(string, 0, end_of(string, limit)) - string;
    return MIN(length, limit);
}

NOINLINE void *memchr(const void *memory, int byte, size_t size) {
    if (!size) return NULL;
    uintptr_t end = end_of(memory, size);
    const char *found = find_byte(memory, byte, end);
    return (uintptr_t)found < end ? (void *)found : NULL;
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

AVX2 static const char *skip_to_byte_or_zero_avx2(const char *p, int byte) {
    bytes32 v = SPLAT(32, byte), zero = SPLAT(32, 0);
    for (p = align_down(p, 64);; p += 64) {
        bytes32 a = BYTES(32, p), b = BYTES(32, p + 32);
        a = (a == v) | (a == zero), b = (b == v) | (b == zero);
        if (MASK(a | b)) return p + __builtin_ctzl(MASK(a) | (uint64_t)MASK(b) << 32);
    }
}

INLINE unsigned match_byte_or_zero(const char *p, int byte) {
    bytes16 block = BYTES(16, p);
    return MASK((block == SPLAT(16, byte)) | (block == SPLAT(16, 0)));
}

NOINLINE static const char *find_byte_or_zero_from(const char *p, int byte) {
    for (const char *long_run = p + 128;; p += 16) {
        if (p == long_run && has_avx2()) return skip_to_byte_or_zero_avx2(p, byte);
        unsigned found = match_byte_or_zero(p, byte);
        if (found) return p + FIRST(found);
    }
}

NOINLINE char *strchrnul(const char *string, int byte) {
    const char *p = align_down(string, 16);
    unsigned found = match_byte_or_zero(p, byte) >> (uintptr_t)string % 16;
    return (char *)(found ? string + FIRST(found) : find_byte_or_zero_from(p + 16, byte));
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

/* Compares each block with every byte of the set, which for a small set beats building a table. */
INLINE size_t span_of_few(const char *string, const char *set, bool inside) {
    const char *p = align_down(string, 16);
    for (unsigned wanted = 0xffffU << (uintptr_t)string % 16;; p += 16, wanted = 0xffff) {
        bytes16 block = BYTES(16, p), members = inside ? SPLAT(16, 0) : block == SPLAT(16, 0);
        for (const char *member = set; *member; member++) members |= block == SPLAT(16, *member);
        unsigned stops = (inside ? MASK(members) ^ 0xffff : MASK(members)) & wanted;
        if (stops) return p + FIRST(stops) - string;
    }
}

enum { FEW = 8 };

size_t strspn(const char *string, const char *set) {
    return strlen(set) <= FEW ? span_of_few(string, set, true) : span(string, set, true);
}

size_t strcspn(const char *string, const char *set) {
    return strlen(set) <= FEW ? span_of_few(string, set, false) : span(string, set, false);
}

char *strpbrk(const char *string, const char *set) {
    string += strcspn(string, set);
    return *string ? (char *)string : NULL;
}
