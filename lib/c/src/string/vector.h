/* Bytes taken 32 at a time with AVX2, or 16 at a time with SSE2, which every x86-64 has.
 *
 * A search may read past the end of its string, but never into another page, so it cannot fault. */
#pragma once
#include "../internal.h"

#define AVX2 __attribute__((target("arch=x86-64-v3")))

typedef signed char bytes16 __attribute__((vector_size(16)));
typedef signed char bytes32 __attribute__((vector_size(32)));
typedef bytes16 unaligned_bytes16 __attribute__((aligned(1), may_alias));
typedef bytes32 unaligned_bytes32 __attribute__((aligned(1), may_alias));
typedef uint64_t unaligned_bytes8 __attribute__((aligned(1), may_alias));
typedef uint32_t unaligned_bytes4 __attribute__((aligned(1), may_alias));

/* The `width` bytes at an address, to read or to assign. */
#define BYTES(width, address) (*(unaligned_bytes##width *)(address))
#define SPLAT(width, byte) __builtin_klc_splat(bytes##width, (signed char)(byte))
/* One bit for each lane of a comparison, the first lane lowest. */
#define MASK(lanes) __builtin_klc_byte_mask(lanes)
#define FIRST(mask) ((size_t)(unsigned)__builtin_ctz(mask))
#define LAST(mask) ((size_t)(31U - __builtin_clz(mask)))

static inline bool can_read(const void *address, unsigned size) {
    return (unsigned)(uintptr_t)address % PAGE_SIZE <= PAGE_SIZE - size;
}

static inline const char *align_down(const void *address, uintptr_t unit) {
    return (const char *)((uintptr_t)address & -unit);
}

/* False until the processor has been asked. Each fallback asks, so that later calls need test only this. */
extern bool __klc_has_avx2;
void __klc_detect_avx2(void);

/* Up to 64 bytes, as pieces that overlap in the middle, so that no size needs a loop. All are loaded before any is
 * stored. */
INLINE void *move_short(char *to, const char *from, size_t size) {
    if (size >= 16) {
        size_t inner = size > 32 ? 16 : 0;
        bytes16 a = BYTES(16, from), b = BYTES(16, from + inner);
        bytes16 y = BYTES(16, from + size - 16 - inner), z = BYTES(16, from + size - 16);
        BYTES(16, to) = a, BYTES(16, to + inner) = b, BYTES(16, to + size - 16 - inner) = y,
                  BYTES(16, to + size - 16) = z;
    } else if (size >= 4) {
        /* Four words cover 4 to 15 bytes with no branch to mispredict. */
        size_t inner = (size & 8) / 2;
        uint32_t a = BYTES(4, from), b = BYTES(4, from + inner);
        uint32_t y = BYTES(4, from + size - 4 - inner), z = BYTES(4, from + size - 4);
        BYTES(4, to) = a, BYTES(4, to + inner) = b, BYTES(4, to + size - 4 - inner) = y, BYTES(4, to + size - 4) = z;
    } else if (size) {
        char first = from[0], middle = from[size / 2], last = from[size - 1];
        to[0] = first, to[size / 2] = middle, to[size - 1] = last;
    }
    return to;
}
