/* malloc, free and the small blocks that most calls are for. The design follows Leijen, Zorn and de Moura, "Mimalloc:
 * free list sharding in action" (2019), with a short list of just-freed blocks in front, since those are in the cache.
 *
 * Small blocks live in one region of the address space, which grows by segments. A segment is divided into spans, and
 * starts with their descriptions. A span holds blocks of one size, until all are free and any size may have it. */
#include "heap.h"
#include <string.h>
#include <sys/mman.h>

enum {
    SPAN_SIZE = 64 << 10,
    SEGMENT_SIZE = HUGE_PAGE_SIZE,
    SPANS_IN_SEGMENT = SEGMENT_SIZE / SPAN_SIZE,
    /* How many more blocks a class may be given back than it hands out, before they go to their spans. */
    READY_LIMIT = 64,
};

/* The region is far from where the kernel and KL's collector put things. */
#define REGION_BITS 40
#define REGION_START (4UL << REGION_BITS)

struct block {
    struct block *next;
};

/* A thread's own blocks of one class. */
struct cache {
    /* What malloc hands out next. */
    struct block *ready;
    long room;
};

struct span {
    struct heap *heap;
    struct block *free;
    /* How many more frees until the span becomes partial, or from partial, empty. */
    unsigned countdown;
    unsigned block_size;
    struct span *next;
    /* What points to this span in its class's partial list; NULL if it is not there. */
    struct span **link;
};

struct segment {
    _Alignas(HEAP_ALIGNMENT) struct span spans[SPANS_IN_SEGMENT];
    /* Of the same heap. */
    struct segment *older;
};

struct heap __klc_heaps[HEAP_COUNT];
_Thread_local unsigned __klc_heap_number;
/* Cache 0, for malloc(0), draws on class 1. */
static _Thread_local struct cache caches[CLASS_COUNT];

/* A cache is as large as the step between two classes, so a block's size is the offset of its cache. */
static inline struct cache *cache_for(size_t block_size) { return (struct cache *)((char *)caches + block_size); }
_Static_assert(sizeof(struct cache) == HEAP_ALIGNMENT, "see cache_for");

static inline bool is_small(const void *memory) {
    return (uintptr_t)memory >> REGION_BITS == REGION_START >> REGION_BITS;
}
static inline struct span *spans_beside(const void *address) {
    return (struct span *)((uintptr_t)address & -SEGMENT_SIZE);
}
static inline struct span *span_of(const void *memory) {
    return spans_beside(memory) + (uintptr_t)memory / SPAN_SIZE % SPANS_IN_SEGMENT;
}
static char *span_end(struct span *span) {
    return (char *)spans_beside(span) + (span - spans_beside(span) + 1) * SPAN_SIZE;
}

static char *span_start(struct span *span) {
    bool is_first = span == spans_beside(span);
    return is_first ? (char *)span + sizeof(struct segment) : span_end(span) - SPAN_SIZE;
}

static unsigned capacity(struct span *span) { return (unsigned)(span_end(span) - span_start(span)) / span->block_size; }

/* A full span waits for an eighth of its blocks, so that it does not come and go with every free. */
static unsigned partial_threshold(struct span *span) { return capacity(span) / 8; }

static bool add_segment(struct heap *heap) {
    static uintptr_t next_segment = REGION_START;
    uintptr_t address = __atomic_fetch_add(&next_segment, SEGMENT_SIZE, __ATOMIC_RELAXED);
    if (!is_small((void *)address)) return false;
    long mapped = RAW_SYSCALL(mmap, address, SEGMENT_SIZE, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped != (long)address) {
        /* The address is taken, so the region ends here and the large heap serves from now on. */
        if (mapped > 0) RAW_SYSCALL(munmap, mapped, SEGMENT_SIZE);
        if (mapped != -ENOMEM) __atomic_store_n(&next_segment, 2 * REGION_START, __ATOMIC_RELAXED);
        return false;
    }
    /* A heap that has filled one segment is likely to fill the next. */
    if (heap->newest_segment) RAW_SYSCALL(madvise, mapped, SEGMENT_SIZE, MADV_HUGEPAGE);
    struct segment *segment = (struct segment *)mapped;
    segment->older = heap->newest_segment;
    heap->newest_segment = segment;
    struct span *spans = segment->spans;
    for (int i = 1; i < SPANS_IN_SEGMENT; i++) spans[i - 1].next = &spans[i];
    heap->released_spans = spans;
    return true;
}

static struct span *pop(struct span **list) {
    struct span *span = *list;
    *list = span->next;
    return span;
}

static void push(struct span **list, struct span *span) {
    span->next = *list;
    *list = span;
}

static void unlink_partial(struct span *span) {
    *span->link = span->next;
    if (span->next) span->next->link = span->link;
    span->link = NULL;
}

static void mark_full(struct span *span) {
    span->free = NULL;
    span->countdown = partial_threshold(span);
}

static bool start_span(struct heap *heap, struct size_class *class, unsigned block_size) {
    if (!heap->empty_spans && !heap->released_spans && !add_segment(heap)) return false;
    if (heap->empty_spans) heap->empty_span_count--;
    struct span *span = pop(heap->empty_spans ? &heap->empty_spans : &heap->released_spans);
    span->heap = heap;
    span->block_size = block_size;
    mark_full(span);
    class->uncut = span_start(span);
    class->uncut_end = class->uncut + capacity(span) * block_size;
    return true;
}

/* Links a page's worth of new blocks, so that memory is touched only as it is needed. */
static struct block *cut_blocks(struct size_class *class, unsigned block_size) {
    char *first = class->uncut, *last = first, *stop = MIN(first + PAGE_SIZE, class->uncut_end) - block_size;
    for (; last + block_size <= stop; last += block_size)
        ((struct block *)last)->next = (struct block *)(last + block_size);
    ((struct block *)last)->next = NULL;
    class->uncut = last + block_size;
    return (struct block *)first;
}

/* A list of free blocks, or NULL. */
static struct block *take_blocks(unsigned block_size) {
    struct heap *heap = own_heap();
    HOLD(&heap->lock);
    struct size_class *class = &heap->classes[block_size / HEAP_ALIGNMENT];
    struct span *span = class->partial;
    if (!span) {
        bool has_uncut = class->uncut != class->uncut_end || start_span(heap, class, block_size);
        return has_uncut ? cut_blocks(class, block_size) : NULL;
    }
    struct block *blocks = span->free;
    unlink_partial(span);
    mark_full(span);
    return blocks;
}

NOINLINE static void *refill_and_allocate(size_t rounded_size) {
    unsigned block_size = (unsigned)MAX(rounded_size, HEAP_ALIGNMENT);
    struct block *blocks = take_blocks(block_size);
    if (!blocks) return __klc_large_allocate(block_size, HEAP_ALIGNMENT);
    *cache_for(rounded_size) = (struct cache){blocks->next, READY_LIMIT};
    return blocks;
}

NOINLINE static void span_reached_count(struct span *span) {
    struct heap *heap = span->heap;
    if (span->link) {
        unlink_partial(span);
        push(&heap->empty_spans, span);
        heap->empty_span_count++;
        return;
    }
    span->countdown = capacity(span) - partial_threshold(span);
    span->link = &heap->classes[span->block_size / HEAP_ALIGNMENT].partial;
    push(span->link, span);
    if (span->next) span->next->link = &span->next;
}

/* The span's heap is locked. */
INLINE void give_to_span(struct span *span, struct block *block) {
    block->next = span->free;
    span->free = block;
    if (UNLIKELY(--span->countdown == 0)) span_reached_count(span);
}

bool __klc_release_spans(struct heap *heap, size_t keep) {
    if (heap->empty_span_count * SPAN_SIZE <= keep) return false;
    for (; heap->empty_spans; heap->empty_span_count--) {
        struct span *span = pop(&heap->empty_spans);
        uintptr_t start = round_up((uintptr_t)span_start(span), PAGE_SIZE);
        RAW_SYSCALL(madvise, start, (uintptr_t)span_end(span) - start, MADV_DONTNEED);
        push(&heap->released_spans, span);
    }
    return true;
}

WEAK void *malloc(size_t size) {
    if (UNLIKELY(size > SMALL_LIMIT)) return __klc_large_allocate(size, HEAP_ALIGNMENT);
    size = round_up(size, HEAP_ALIGNMENT);
    struct cache *cache = cache_for(size);
    struct block *block = cache->ready;
    if (UNLIKELY(!block)) return refill_and_allocate(size);
    cache->ready = block->next;
    cache->room++;
    return block;
}

INLINE void put_in_cache(struct cache *cache, struct block *block) {
    if (UNLIKELY(block == cache->ready)) __klc_fatal("free(): double free detected\n");
    block->next = cache->ready;
    cache->ready = block;
    cache->room--;
}

WEAK void free(void *memory) {
    if (UNLIKELY(!is_small(memory))) {
        if (memory) __klc_large_free(memory);
        return;
    }
    struct span *span = span_of(memory);
    struct cache *cache = cache_for(span->block_size);
    if (cache->room > 0)
        put_in_cache(cache, memory);
    else if (LIKELY(!__klc_threading))
        give_to_span(span, memory);
    else
        __klc_threading->free_beyond_cache(memory);
}

/* Gives up to `count` blocks of a cache back to their spans, with one locking for each run from the same heap. */
static void flush(struct cache *cache, long count) {
    struct block *block = cache->ready;
    while (block && count) {
        struct heap *heap = span_of(block)->heap;
        HOLD(&heap->lock);
        for (struct block *next; block && count && span_of(block)->heap == heap; block = next, count--) {
            next = block->next;
            give_to_span(span_of(block), block);
        }
    }
    cache->ready = block;
}

void __klc_free_beyond_cache(void *block) {
    struct cache *cache = cache_for(span_of(block)->block_size);
    put_in_cache(cache, block);
    flush(cache, READY_LIMIT);
    cache->room = READY_LIMIT;
}

/* The heaps that have ever had a thread. */
static unsigned heaps_used = 1;

void __klc_join_heap(void) {
    HOLD_GLOBAL(THREADS_LOCK);
    /* Heap 0 is left to the first thread. */
    unsigned best = 1;
    for (unsigned i = 2; i < HEAP_COUNT && __klc_heaps[best].thread_count; i++)
        if (__klc_heaps[i].thread_count < __klc_heaps[best].thread_count) best = i;
    __klc_heaps[best].thread_count++;
    __klc_heap_number = best;
    heaps_used = MAX(heaps_used, best + 1);
}

void __klc_leave_heap(void) {
    for (int i = 0; i < CLASS_COUNT; i++) flush(&caches[i], LONG_MAX);
    HOLD_GLOBAL(THREADS_LOCK);
    if (__klc_heap_number) own_heap()->thread_count--;
}

void __klc_for_each_heap_lock(void (*action)(int *lock)) {
    for (unsigned i = 0; i < heaps_used; i++) action(&__klc_heaps[i].lock);
}

WEAK void *calloc(size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size)) return fail_null(ENOMEM);
    /* As volatile, since an optimiser may take it that malloc changes no variable. */
    void *volatile *fresh = &__klc_fresh_block;
    *fresh = NULL;
    void *memory = malloc(size);
    return !memory || memory == *fresh ? memory : memset(memory, 0, size);
}

static size_t usable_size(void *memory) {
    return is_small(memory) ? span_of(memory)->block_size : __klc_large_size(memory);
}

NOINLINE static void *resize(void *memory, size_t old_size, size_t size) {
    /* What grows a little at a time gets room to spare, so that it need not move each time. */
    size_t roomy = size > old_size ? MAX(size, old_size + old_size / 4) : size;
    void *resized = is_small(memory) ? NULL : __klc_large_resize(memory, roomy);
    if (resized) return resized;
    if (!(resized = malloc(roomy))) return roomy > size ? resize(memory, size, size) : NULL;
    memcpy(resized, memory, MIN(size, usable_size(memory)));
    free(memory);
    return resized;
}

WEAK void *realloc(void *memory, size_t size) {
    if (!memory) return malloc(size);
    if (!size) {
        free(memory);
        return NULL;
    }
    size_t old_size = usable_size(memory);
    bool is_snug = size <= old_size && size + HEAP_ALIGNMENT >= old_size - old_size / 4;
    return is_snug ? memory : resize(memory, old_size, size);
}

WEAK void *reallocarray(void *memory, size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? fail_null(ENOMEM) : realloc(memory, size);
}

WEAK void *aligned_alloc(size_t alignment, size_t size) {
    if (!alignment || alignment & (alignment - 1)) return fail_null(EINVAL);
    return alignment <= HEAP_ALIGNMENT ? malloc(size) : __klc_large_allocate(size, alignment);
}

WEAK int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *)) return EINVAL;
    void *memory = aligned_alloc(alignment, size);
    if (!memory) return errno;
    *result = memory;
    return 0;
}

/* It takes any alignment, and rounds that up to a power of two. */
WEAK void *memalign(size_t alignment, size_t size) {
    size_t power = 1;
    while (power && power < alignment) power *= 2;
    return aligned_alloc(power, size);
}

WEAK void *valloc(size_t size) { return aligned_alloc(PAGE_SIZE, size); }
WEAK void *pvalloc(size_t size) { return valloc(size > PTRDIFF_MAX ? size : round_up(size, PAGE_SIZE)); }
WEAK size_t malloc_usable_size(void *memory) { return memory ? usable_size(memory) : 0; }

WEAK int malloc_trim(size_t keep) {
    bool has_released = false;
    for (unsigned i = 0; i < __atomic_load_n(&heaps_used, __ATOMIC_RELAXED); i++) {
        HOLD(&__klc_heaps[i].lock);
        has_released |= __klc_release_spans(&__klc_heaps[i], keep);
    }
    return has_released;
}

static size_t bytes_in_use(struct span *span) {
    if (!span->countdown) return 0;
    unsigned beyond_countdown = span->link ? 0 : capacity(span) - partial_threshold(span);
    return (size_t)(span->countdown + beyond_countdown) * span->block_size;
}

static void count_segments(struct heap *heap, struct mallinfo2 *totals) {
    for (struct segment *segment = heap->newest_segment; segment; segment = segment->older) {
        totals->arena += SEGMENT_SIZE;
        for (int i = 0; i < SPANS_IN_SEGMENT; i++) totals->uordblks += bytes_in_use(&segment->spans[i]);
    }
    for (int i = 0; i < CLASS_COUNT; i++) totals->uordblks -= heap->classes[i].uncut_end - heap->classes[i].uncut;
}

/* It looks through the heaps, so that malloc and free need count nothing. Other threads' caches count as in use. */
WEAK struct mallinfo2 mallinfo2(void) {
    struct mallinfo2 totals = {0};
    for (unsigned i = 0; i < __atomic_load_n(&heaps_used, __ATOMIC_RELAXED); i++) {
        HOLD(&__klc_heaps[i].lock);
        count_segments(&__klc_heaps[i], &totals);
        __klc_count_arenas(&__klc_heaps[i], &totals);
    }
    for (int i = 0; i < CLASS_COUNT; i++)
        for (struct block *block = caches[i].ready; block; block = block->next)
            totals.uordblks -= span_of(block)->block_size;
    totals.fordblks = totals.arena - totals.uordblks;
    __klc_count_mappings(&totals);
    return totals;
}

WEAK struct mallinfo mallinfo(void) {
    struct mallinfo2 wide = mallinfo2();
    return (struct mallinfo){.arena = wide.arena,
                             .ordblks = wide.ordblks,
                             .hblks = wide.hblks,
                             .hblkhd = wide.hblkhd,
                             .uordblks = wide.uordblks,
                             .fordblks = wide.fordblks};
}

/* This heap has none of the settings, and 0 says that the request has failed. */
WEAK int mallopt(int setting, int value) { return (void)setting, (void)value, 0; }
