/* Bytes taken 16 at a time (SSE2, which every x86-64 has) and 32 at a time (AVX2, for long runs where there is one).
 *
 * A search may read past the end of its string, but never into another page, so it cannot fault. */
#pragma once
#include "../internal.h"

#define AVX2 __attribute__((target("avx2"), noinline))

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

/* Below this many bytes, AVX2 does not repay the call. */
enum { LONG_RUN = 256 };

static inline bool can_read_16(const void *address) { return (uintptr_t)address % PAGE_SIZE <= PAGE_SIZE - 16; }

/* 1 or -1 once the processor has been asked, which is slow in a virtual machine and so waits for the first long run. */
extern signed char __klc_avx2;
bool __klc_detect_avx2(void);
static inline bool has_avx2(void) { return LIKELY(__klc_avx2 > 0) || (__klc_avx2 == 0 && __klc_detect_avx2()); }
