/* Bytes taken 32 at a time with AVX2, or 16 at a time with SSE2, which every x86-64 has.
 *
 * A search may read past the end of its string, but never into another page, so it cannot fault. */
#pragma once
#include "../internal.h"

#define AVX2 __attribute__((target("avx2")))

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
