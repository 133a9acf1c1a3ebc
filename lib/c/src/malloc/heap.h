/* Memory comes in three tiers.
 *
 * small.c   up to 1 KB     blocks of one size packed in spans, with no headers; told apart by their address
 * large.c   above that     blocks with headers that merge with free neighbours
 *           very large     a mapping each, which realloc moves without copying
 *
 * Each thread keeps a few small blocks of each size, which it takes and frees without a lock. For the rest it goes to a
 * heap, which it shares with as few other threads as may be. A block goes back to the heap that it came from. */
#pragma once
#include "../internal.h"
#include <malloc.h>

enum {
    HEAP_ALIGNMENT = 16,
    HUGE_PAGE_SIZE = 2 << 20,
    SMALL_LIMIT = 1024,
    /* Class n has blocks of 16n bytes. */
    CLASS_COUNT = SMALL_LIMIT / HEAP_ALIGNMENT + 1,
    /* Each power of two is divided among 8 bins. */
    BIN_BITS = 3,
    BIN_COUNT = 48 << BIN_BITS,
    HEAP_COUNT = 32,
};

struct size_class {
    /* Spans with enough free blocks to be worth coming back to. */
    struct span *partial;
    /* What has never been handed out of the newest span. It counts as in use. */
    char *uncut, *uncut_end;
};

struct heap {
    _Alignas(64) int lock;
    /* Under THREADS_LOCK, and without the first thread. */
    int thread_count;

    struct segment *newest_segment;
    struct span *empty_spans, *released_spans;
    size_t empty_span_count;
    struct size_class classes[CLASS_COUNT];

    size_t arena_bytes;
    /* The last arena to become empty, which is kept in case the program is about to need it again. */
    struct chunk *spare_arena;
    uint64_t filled_bins[BIN_COUNT / 64];
    struct chunk *bins[BIN_COUNT];
};

extern struct heap __klc_heaps[HEAP_COUNT];
extern _Thread_local unsigned __klc_heap_number;

static inline struct heap *own_heap(void) { return &__klc_heaps[__klc_heap_number]; }

/* `alignment` is a power of two. */
void *__klc_large_allocate(size_t size, size_t alignment);
void __klc_large_free(void *memory);
/* Gives the block's address after resizing it without a copy, or NULL if that cannot be done. */
void *__klc_large_resize(void *memory, size_t size);
size_t __klc_large_size(void *memory);

/* Add a locked heap's arenas, and the blocks that have a mapping each, to what mallinfo2 reports. */
void __klc_count_arenas(const struct heap *heap, struct mallinfo2 *totals);
void __klc_count_mappings(struct mallinfo2 *totals);

/* Set to a block that comes straight from the kernel, which calloc need not clear. */
extern _Thread_local void *__klc_fresh_block;

/* Gives the kernel back the pages of a locked heap's empty spans, if there are more than `keep` bytes of them. */
bool __klc_release_spans(struct heap *heap, size_t keep);

/* For threads. */
void __klc_join_heap(void), __klc_leave_heap(void);
void __klc_free_beyond_cache(void *block);
void __klc_for_each_heap_lock(void (*action)(int *lock));
