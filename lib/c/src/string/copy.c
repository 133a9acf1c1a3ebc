/* Copying and filling memory.
 */
#include "vector.h"
#include <string.h>

void *__klc_rep_movsb(void *to, const void *from, size_t size);
void *__klc_rep_stosb(void *to, int byte, size_t size);

/* From this size the processor's own string instructions, which skip reading the destination, beat a vector loop. */
enum { HUGE_RUN = 32 << 10 };

/* Each of these takes more than 64 bytes. It loads all that it leaves for last before it stores anything, and so is
 * right when the runs overlap. "Up" goes from low addresses to high. */
AVX2 NOINLINE static void *move_up_avx2(char *to, const char *from, size_t size) {
    bytes32 head = BYTES(32, from), y = BYTES(32, from + size - 64), z = BYTES(32, from + size - 32);
    if (size <= 128) {
        BYTES(32, to + 32) = BYTES(32, from + 32);
    } else {
        if (UNLIKELY(size >= HUGE_RUN) && (size_t)(from - to) >= size) return __klc_rep_movsb(to, from, size);
        bytes32 w = BYTES(32, from + size - 128), x = BYTES(32, from + size - 96);
        for (size_t i = 32 - (uintptr_t)to % 32; i < size - 128; i += 128) {
            bytes32 a = BYTES(32, from + i), b = BYTES(32, from + i + 32);
            bytes32 c = BYTES(32, from + i + 64), d = BYTES(32, from + i + 96);
            BYTES(32, to + i) = a, BYTES(32, to + i + 32) = b, BYTES(32, to + i + 64) = c, BYTES(32, to + i + 96) = d;
        }
        BYTES(32, to + size - 128) = w, BYTES(32, to + size - 96) = x;
    }
    BYTES(32, to + size - 64) = y, BYTES(32, to + size - 32) = z, BYTES(32, to) = head;
    return to;
}

AVX2 NOINLINE static void *move_down_avx2(char *to, const char *from, size_t size) {
    if (size <= 128) return move_up_avx2(to, from, size);
    bytes32 tail = BYTES(32, from + size - 32);
    bytes32 w = BYTES(32, from), x = BYTES(32, from + 32), y = BYTES(32, from + 64), z = BYTES(32, from + 96);
    for (size_t i = size - (uintptr_t)(to + size) % 32; i > 128; i -= 128) {
        bytes32 a = BYTES(32, from + i - 32), b = BYTES(32, from + i - 64);
        bytes32 c = BYTES(32, from + i - 96), d = BYTES(32, from + i - 128);
        BYTES(32, to + i - 32) = a, BYTES(32, to + i - 64) = b, BYTES(32, to + i - 96) = c, BYTES(32, to + i - 128) = d;
    }
    BYTES(32, to) = w, BYTES(32, to + 32) = x, BYTES(32, to + 64) = y, BYTES(32, to + 96) = z;
    BYTES(32, to + size - 32) = tail;
    return to;
}

NOINLINE static void *move_up_sse2(char *to, const char *from, size_t size) {
    __klc_detect_avx2();
    bytes16 tail = BYTES(16, from + size - 16);
    for (size_t i = 0; i < size - 16; i += 16) BYTES(16, to + i) = BYTES(16, from + i);
    BYTES(16, to + size - 16) = tail;
    return to;
}

NOINLINE static void *move_down_sse2(char *to, const char *from, size_t size) {
    __klc_detect_avx2();
    bytes16 head = BYTES(16, from);
    for (size_t i = size; i > 16; i -= 16) BYTES(16, to + i - 16) = BYTES(16, from + i - 16);
    BYTES(16, to) = head;
    return to;
}

NOINLINE void *memcpy(void *to, const void *from, size_t size) {
    if (size <= 64) return move_short(to, from, size);
    return LIKELY(__klc_has_avx2) ? move_up_avx2(to, from, size) : move_up_sse2(to, from, size);
}

NOINLINE void *memmove(void *to, const void *from, size_t size) {
    if (size <= 64) return move_short(to, from, size);
    bool goes_up = (uintptr_t)to - (uintptr_t)from >= size;
    if (LIKELY(__klc_has_avx2)) return goes_up ? move_up_avx2(to, from, size) : move_down_avx2(to, from, size);
    return goes_up ? move_up_sse2(to, from, size) : move_down_sse2(to, from, size);
}

/* More than 128 bytes. */
AVX2 NOINLINE static void *fill_avx2(char *to, int byte, size_t size) {
    bytes32 v = SPLAT(32, byte);
    char *last = to + size - 128;
    BYTES(32, to) = v;
    for (char *p = to + 32 - (uintptr_t)to % 32; p < last; p += 128)
        BYTES(32, p) = v, BYTES(32, p + 32) = v, BYTES(32, p + 64) = v, BYTES(32, p + 96) = v;
    BYTES(32, last) = v, BYTES(32, last + 32) = v, BYTES(32, last + 64) = v, BYTES(32, last + 96) = v;
    return to;
}

NOINLINE static void *fill_by_processor(char *to, int byte, size_t size) {
    __klc_detect_avx2();
    return __klc_rep_stosb(to, byte, size);
}

NOINLINE void *memset(void *memory, int byte, size_t size) {
    char *to = memory;
    if (size >= 16) {
        if (size > 128)
            return LIKELY(size < HUGE_RUN && __klc_has_avx2) ? fill_avx2(to, byte, size)
                                                             : fill_by_processor(to, byte, size);
        bytes16 v = SPLAT(16, byte);
        char *end = to + size;
        BYTES(16, to) = v, BYTES(16, end - 16) = v;
        if (size > 32) BYTES(16, to + 16) = v, BYTES(16, end - 32) = v;
        if (size > 64) BYTES(16, to + 32) = v, BYTES(16, to + 48) = v, BYTES(16, end - 64) = v, BYTES(16, end - 48) = v;
    } else if (size >= 4) {
        uint32_t v = (unsigned char)byte * 0x01010101U;
        size_t inner = (size & 8) / 2;
        BYTES(4, to) = v, BYTES(4, to + inner) = v, BYTES(4, to + size - 4 - inner) = v, BYTES(4, to + size - 4) = v;
    } else if (size) {
        to[0] = to[size / 2] = to[size - 1] = (char)byte;
    }
    return to;
}

void *mempcpy(void *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }

void *memccpy(void *to, const void *from, int stop, size_t size) {
    const char *found = memchr(from, stop, size);
    if (found) return mempcpy(to, from, found + 1 - (const char *)from);
    memcpy(to, from, size);
    return NULL;
}

void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
void bzero(void *memory, size_t size) { memset(memory, 0, size); }

void explicit_bzero(void *memory, size_t size) {
    /* The optimiser cannot see through a volatile pointer, so it keeps the call even if the memory is dead. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    fill(memory, 0, size);
}
