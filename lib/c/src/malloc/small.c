/* malloc, free and the small blocks that most calls are for. The design follows Leijen, Zorn and de Moura, "Mimalloc:
 * free list sharding in action" (2019), with a short list of just-freed blocks in front, since those are in the cache.
 *
 * Small blocks live in one region of the address space, which grows by segments. A segment is divided into spans, and
 * starts with their descriptions. A span holds blocks of one size, until all are free and any size may have it. */
#include "heap.h"
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    SMALL_LIMIT = 1024,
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

struct size_class {
    /* What malloc hands out next. */
    struct block *ready;
    long room;
    /* Spans with enough free blocks to be worth coming back to. */
    struct span *partial;
    /* What has never been handed out of the newest span. It counts as in use. */
    char *uncut, *uncut_end;
};

struct span {
    struct size_class *class;
    struct block *free;
    /* How many more frees until the span becomes partial, or from partial, empty. */
    unsigned countdown;
    unsigned block_size;
    struct span *next;
    /* What points to this span in its class's partial list; NULL if it is not there. */
    struct span **link;
};

/* Class n has blocks of 16n bytes. Class 0, for malloc(0), has 16 too. */
static struct size_class classes[SMALL_LIMIT / HEAP_ALIGNMENT + 1];
static struct span *empty_spans, *released_spans;
static size_t empty_span_count;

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
    return is_first ? (char *)(span + SPANS_IN_SEGMENT) : span_end(span) - SPAN_SIZE;
}

static unsigned capacity(struct span *span) { return (unsigned)(span_end(span) - span_start(span)) / span->block_size; }

/* A full span waits for an eighth of its blocks, so that it does not come and go with every free. */
static unsigned partial_threshold(struct span *span) { return capacity(span) / 8; }

static bool add_segment(void) {
    static uintptr_t next_segment = REGION_START;
    if (!is_small((void *)next_segment)) return false;
    long mapped = RAW_SYSCALL(mmap, next_segment, SEGMENT_SIZE, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped != (long)next_segment) {
        /* The address is taken, so the region ends here and the large heap serves from now on. */
        if (mapped > 0) RAW_SYSCALL(munmap, mapped, SEGMENT_SIZE);
        if (mapped != -ENOMEM) next_segment = 0;
        return false;
    }
    /* A program that has filled one segment is likely to fill the next. */
    if (next_segment != REGION_START) RAW_SYSCALL(madvise, mapped, SEGMENT_SIZE, MADV_HUGEPAGE);
    next_segment += SEGMENT_SIZE;
    struct span *spans = (struct span *)mapped;
    for (int i = 1; i < SPANS_IN_SEGMENT; i++) spans[i - 1].next = &spans[i];
    released_spans = spans;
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

static bool start_span(struct size_class *class, unsigned block_size) {
    if (!empty_spans && !released_spans && !add_segment()) return false;
    if (empty_spans) empty_span_count--;
    struct span *span = pop(empty_spans ? &empty_spans : &released_spans);
    span->class = class;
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

NOINLINE static void *refill_and_allocate(struct size_class *class) {
    unsigned block_size = (unsigned)MAX(class - classes, 1) * HEAP_ALIGNMENT;
    struct block *blocks;
    struct span *span = class->partial;
    if (span) {
        blocks = span->free;
        unlink_partial(span);
        mark_full(span);
    } else if (class->uncut != class->uncut_end || start_span(class, block_size)) {
        blocks = cut_blocks(class, block_size);
    } else {
        return __klc_large_allocate(block_size, HEAP_ALIGNMENT);
    }
    class->ready = blocks->next;
    class->room = READY_LIMIT;
    return blocks;
}

NOINLINE static void span_reached_count(struct span *span) {
    if (span->link) {
        unlink_partial(span);
        push(&empty_spans, span);
        empty_span_count++;
        return;
    }
    span->countdown = capacity(span) - partial_threshold(span);
    span->link = &span->class->partial;
    push(span->link, span);
    if (span->next) span->next->link = &span->next;
}

bool __klc_release_spans(size_t keep) {
    if (empty_span_count * SPAN_SIZE <= keep) return false;
    for (; empty_spans; empty_span_count--) {
        struct span *span = pop(&empty_spans);
        uintptr_t start = round_up((uintptr_t)span_start(span), PAGE_SIZE);
        RAW_SYSCALL(madvise, start, (uintptr_t)span_end(span) - start, MADV_DONTNEED);
        push(&released_spans, span);
    }
    return true;
}

WEAK void *malloc(size_t size) {
    if (UNLIKELY(size > SMALL_LIMIT)) return __klc_large_allocate(size, HEAP_ALIGNMENT);
    struct size_class *class = &classes[(size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT];
    struct block *block = class->ready;
    if (UNLIKELY(!block)) return refill_and_allocate(class);
    class->ready = block->next;
    class->room++;
    return block;
}

WEAK void free(void *memory) {
    if (UNLIKELY(!is_small(memory))) {
        if (memory) __klc_large_free(memory);
        return;
    }
    struct block *block = memory;
    struct span *span = span_of(block);
    struct size_class *class = span->class;
    if (class->room > 0) {
        if (UNLIKELY(block == class->ready)) __klc_fatal("free(): double free detected\n");
        block->next = class->ready;
        class->ready = block;
        class->room--;
    } else {
        block->next = span->free;
        span->free = block;
        if (UNLIKELY(--span->countdown == 0)) span_reached_count(span);
    }
}

WEAK void *calloc(size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size)) return fail_null(ENOMEM);
    void *memory = malloc(size);
    return !memory || memory == __klc_fresh_block ? memory : memset(memory, 0, size);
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

WEAK void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
WEAK void *valloc(size_t size) { return aligned_alloc(PAGE_SIZE, size); }
WEAK size_t malloc_usable_size(void *memory) { return memory ? usable_size(memory) : 0; }
WEAK int malloc_trim(size_t keep) { return __klc_release_spans(keep); }
