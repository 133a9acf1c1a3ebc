/* Blocks too large for a span. They carry Knuth's boundary tags, so that a freed block merges with its free neighbours,
 * and wait in the size bins of Masmano, Ripoll, Crespo and Real, "TLSF" (2004), so that every step takes constant time.
 *
 * An arena is one mapping: a run of chunks and then an empty chunk, always in use, that marks its end. */
#include "heap.h"
#include <sys/mman.h>

struct chunk {
    /* Of the chunk before; 0 at the start of an arena. */
    size_t previous_size;
    /* With the header. The low bits hold the state and, while it is in use, the top byte the number of its heap. */
    size_t size_and_state;
    /* Only while it is free; otherwise the program's bytes start here. */
    struct chunk *next_free, **link;
};

/* The values are unlikely ones, to catch pointers that malloc never gave. */
enum state { FREE = 6, IN_USE = 9, OWN_MAPPING = 13, STATE_MASK = 15 };

enum {
    HEADER_SIZE = offsetof(struct chunk, next_free),
    HEAP_SHIFT = 56,
    SMALLEST_ARENA = 1 << 20,
    /* Idle memory below this much is kept, since the kernel must clear a page to give it back. */
    IDLE_LIMIT = 32 << 20,
};

#define LARGEST_REQUEST (1UL << 47)

/* Requests of this size get a mapping of their own. It rises when the program shows that it reuses larger blocks. */
static size_t mapping_threshold = 256 << 10;
static size_t mapping_count, mapping_bytes;
_Thread_local void *__klc_fresh_block;

static inline size_t size_of(struct chunk *chunk) {
    return chunk->size_and_state & ((1UL << HEAP_SHIFT) - 1 - STATE_MASK);
}
static inline struct heap *heap_of(struct chunk *chunk) { return &__klc_heaps[chunk->size_and_state >> HEAP_SHIFT]; }
static inline enum state state_of(struct chunk *chunk) { return chunk->size_and_state & STATE_MASK; }
static inline struct chunk *chunk_at(void *base, ptrdiff_t offset) { return (struct chunk *)((char *)base + offset); }
static inline struct chunk *following(struct chunk *chunk) { return chunk_at(chunk, size_of(chunk)); }
static inline void *memory_of(struct chunk *chunk) { return (char *)chunk + HEADER_SIZE; }
static inline size_t chunk_size_for(size_t size) {
    return MAX(round_up(size, HEAP_ALIGNMENT) + HEADER_SIZE, sizeof(struct chunk));
}
static inline bool is_whole_arena(struct chunk *chunk) { return !chunk->previous_size && !size_of(following(chunk)); }

static struct chunk *chunk_of(void *memory) {
    struct chunk *chunk = chunk_at(memory, -HEADER_SIZE);
    if ((uintptr_t)memory % HEAP_ALIGNMENT || (state_of(chunk) != IN_USE && state_of(chunk) != OWN_MAPPING))
        __klc_fatal("free(): invalid pointer or double free\n");
    return chunk;
}

static inline void set_chunk(struct chunk *chunk, size_t size, enum state state) {
    chunk->size_and_state = size | state;
    chunk_at(chunk, size)->previous_size = size;
}

static inline unsigned bin_of(size_t size) {
    unsigned shift = 63 - __builtin_clzl(size) - BIN_BITS;
    return (shift << BIN_BITS) + (unsigned)(size >> shift);
}

static void add_to_bin(struct heap *heap, struct chunk *chunk, size_t size) {
    set_chunk(chunk, size, FREE);
    unsigned bin = bin_of(size);
    chunk->next_free = heap->bins[bin];
    chunk->link = &heap->bins[bin];
    if (chunk->next_free) chunk->next_free->link = &chunk->next_free;
    heap->bins[bin] = chunk;
    heap->filled_bins[bin / 64] |= 1UL << bin % 64;
}

static void take_from_bin(struct heap *heap, struct chunk *chunk) {
    *chunk->link = chunk->next_free;
    if (chunk->next_free) {
        chunk->next_free->link = chunk->link;
        return;
    }
    unsigned bin = bin_of(size_of(chunk));
    if (!heap->bins[bin]) heap->filled_bins[bin / 64] &= ~(1UL << bin % 64);
}

static struct chunk *find_free(struct heap *heap, size_t size) {
    unsigned bin = bin_of(size);
    if (heap->bins[bin] && size_of(heap->bins[bin]) >= size) return heap->bins[bin];
    /* Anything in a later bin is large enough. */
    bin++;
    uint64_t wanted = ~0UL << bin % 64;
    for (unsigned word = bin / 64; word < COUNT_OF(heap->filled_bins); word++, wanted = ~0UL)
        if (heap->filled_bins[word] & wanted)
            return heap->bins[word * 64 + __builtin_ctzl(heap->filled_bins[word] & wanted)];
    return NULL;
}

/* Huge pages spare a large block most of its page faults. A vast one is more likely to be used sparsely. */
static void advise(long address, size_t size) {
    if (size >= 2 * HUGE_PAGE_SIZE && size <= 1 << 30) RAW_SYSCALL(madvise, address, size, MADV_HUGEPAGE);
}

static struct chunk *map(size_t size) {
    long address = RAW_SYSCALL(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address < 0) return NULL;
    advise(address, size);
    return (struct chunk *)address;
}

/* A new arena, as one chunk that is in no bin. */
static struct chunk *add_arena(struct heap *heap, size_t chunk_size) {
    size_t size = round_up(MAX(2 * chunk_size, MIN(heap->arena_bytes, 2 * IDLE_LIMIT)) + HEADER_SIZE, SMALLEST_ARENA);
    __klc_release_spans(heap, IDLE_LIMIT);
    struct chunk *arena = map(size);
    if (!arena) arena = map(size = round_up(chunk_size + HEADER_SIZE, PAGE_SIZE));
    if (!arena) return NULL;
    heap->arena_bytes += size;
    set_chunk(arena, size - HEADER_SIZE, IN_USE);
    following(arena)->size_and_state = IN_USE;
    return arena;
}

static void keep_as_spare(struct heap *heap, struct chunk *arena) {
    struct chunk *old = heap->spare_arena;
    heap->spare_arena = arena;
    if (!old || old == arena || heap->arena_bytes <= IDLE_LIMIT || state_of(old) != FREE || !is_whole_arena(old))
        return;
    take_from_bin(heap, old);
    heap->arena_bytes -= size_of(old) + HEADER_SIZE;
    RAW_SYSCALL(munmap, old, size_of(old) + HEADER_SIZE);
}

static void release(struct heap *heap, struct chunk *chunk) {
    size_t size = size_of(chunk);
    struct chunk *after = following(chunk), *before = chunk_at(chunk, -chunk->previous_size);
    if (state_of(after) == FREE) {
        take_from_bin(heap, after);
        size += size_of(after);
    }
    if (state_of(before) == FREE) {
        /* The header stays behind in the merged chunk, where a second free will find it. */
        chunk->size_and_state = FREE;
        take_from_bin(heap, before);
        size += size_of(before);
        chunk = before;
    }
    add_to_bin(heap, chunk, size);
    if (is_whole_arena(chunk)) keep_as_spare(heap, chunk);
}

/* Marks the first `size` of the `available` bytes at `chunk` as in use, and frees the rest. No free chunk follows. */
static void *trim(struct heap *heap, struct chunk *chunk, size_t available, size_t size) {
    if (available - size < sizeof(struct chunk)) size = available;
    set_chunk(chunk, size, IN_USE);
    chunk->size_and_state |= (size_t)(heap - __klc_heaps) << HEAP_SHIFT;
    if (size < available) add_to_bin(heap, chunk_at(chunk, size), available - size);
    return memory_of(chunk);
}

/* Frees the front of a chunk, so that the memory of what is left is aligned. */
static struct chunk *skip_to_alignment(struct heap *heap, struct chunk *chunk, size_t alignment) {
    uintptr_t memory = (uintptr_t)memory_of(chunk);
    if (memory % alignment == 0) return chunk;
    size_t skipped = round_up(memory + sizeof(struct chunk), alignment) - memory;
    struct chunk *aligned = chunk_at(chunk, skipped);
    set_chunk(aligned, size_of(chunk) - skipped, IN_USE);
    add_to_bin(heap, chunk, skipped);
    return aligned;
}

static void note_mappings(int count, ptrdiff_t bytes) {
    __atomic_fetch_add(&mapping_count, count, __ATOMIC_RELAXED);
    __atomic_fetch_add(&mapping_bytes, bytes, __ATOMIC_RELAXED);
}

static void *allocate_mapping(size_t chunk_size) {
    size_t size = round_up(chunk_size, PAGE_SIZE);
    struct chunk *chunk = map(size);
    if (!chunk) return fail_null(ENOMEM);
    note_mappings(1, size);
    chunk->size_and_state = size | OWN_MAPPING;
    return __klc_fresh_block = memory_of(chunk);
}

NOINLINE void *__klc_large_allocate(size_t size, size_t alignment) {
    if (size > LARGEST_REQUEST || alignment > LARGEST_REQUEST) return fail_null(ENOMEM);
    size = chunk_size_for(size);
    bool needs_aligning = alignment > HEAP_ALIGNMENT;
    struct heap *heap = own_heap();
    HOLD(&heap->lock);
    if (size >= __atomic_load_n(&mapping_threshold, __ATOMIC_RELAXED) && !needs_aligning) {
        __klc_release_spans(heap, IDLE_LIMIT);
        return allocate_mapping(size);
    }
    size_t padded = needs_aligning ? size + alignment + sizeof(struct chunk) : size;
    struct chunk *chunk = find_free(heap, padded);
    if (chunk)
        take_from_bin(heap, chunk);
    else if (!(chunk = add_arena(heap, padded)))
        return fail_null(ENOMEM);
    if (needs_aligning) chunk = skip_to_alignment(heap, chunk, alignment);
    return trim(heap, chunk, size_of(chunk), size);
}

NOINLINE void __klc_large_free(void *memory) {
    struct chunk *chunk = chunk_of(memory);
    if (state_of(chunk) == IN_USE) {
        struct heap *heap = heap_of(chunk);
        HOLD(&heap->lock);
        release(heap, chunk);
        return;
    }
    size_t size = size_of(chunk);
    if (size <= IDLE_LIMIT && size >= __atomic_load_n(&mapping_threshold, __ATOMIC_RELAXED))
        __atomic_store_n(&mapping_threshold, size + 1, __ATOMIC_RELAXED);
    note_mappings(-1, -size);
    RAW_SYSCALL(munmap, chunk, size);
}

static void *resize_mapping(struct chunk *chunk, size_t size) {
    size = round_up(size, PAGE_SIZE);
    long address = RAW_SYSCALL(mremap, chunk, size_of(chunk), size, MREMAP_MAYMOVE);
    if (address < 0) return NULL;
    advise(address, size);
    chunk = (struct chunk *)address;
    note_mappings(0, size - size_of(chunk));
    chunk->size_and_state = size | OWN_MAPPING;
    return memory_of(chunk);
}

void *__klc_large_resize(void *memory, size_t size) {
    if (size > LARGEST_REQUEST) return NULL;
    struct chunk *chunk = chunk_of(memory);
    size = chunk_size_for(size);
    if (state_of(chunk) == OWN_MAPPING) return resize_mapping(chunk, size);
    struct heap *heap = heap_of(chunk);
    HOLD(&heap->lock);
    struct chunk *after = following(chunk);
    size_t available = size_of(chunk) + (state_of(after) == FREE ? size_of(after) : 0);
    if (size > available) return NULL;
    if (state_of(after) == FREE) take_from_bin(heap, after);
    return trim(heap, chunk, available, size);
}

size_t __klc_large_size(void *memory) { return size_of(chunk_of(memory)) - HEADER_SIZE; }

void __klc_count_arenas(const struct heap *heap, struct mallinfo2 *totals) {
    totals->arena += heap->arena_bytes;
    totals->uordblks += heap->arena_bytes;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (struct chunk *chunk = heap->bins[bin]; chunk; chunk = chunk->next_free)
            totals->ordblks++, totals->uordblks -= size_of(chunk);
}

void __klc_count_mappings(struct mallinfo2 *totals) {
    totals->hblks += __atomic_load_n(&mapping_count, __ATOMIC_RELAXED);
    totals->hblkhd += __atomic_load_n(&mapping_bytes, __ATOMIC_RELAXED);
}
