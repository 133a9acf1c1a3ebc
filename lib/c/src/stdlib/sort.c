/* qsort and bsearch.
 *
 * Calls of the comparison, and branches on what it says, are the whole cost of a sort. So this is a merge sort, which
 * compares least, and it merges without branches from both ends at once, so that two comparisons are always in flight.
 * It is also stable, as programs that were written against glibc have come to expect. */
#include "../internal.h"
#include <stdlib.h>
#include <string.h>

/* One of the two functions is set. The sort is inlined into each caller, so the choice costs nothing. */
#define ORDER_PARAMETERS \
    int (*compare)(const void *, const void *), int (*compare_with)(const void *, const void *, void *), void *context
#define ORDER compare, compare_with, context
/* Only ever asks whether the earlier element is greater, so a comparison that answers just 0 or 1 works too. */
#define IS_GREATER(a, b) ((compare ? compare(a, b) : compare_with(a, b, context)) > 0)

enum { STACK_SCRATCH = 2048, LARGEST_MOVED_ELEMENT = 128 };

/* Merges two adjacent runs into `to`. The right run has as many elements as the left, or one more or fewer. Each end of
 * the merge takes half of the elements, so neither can pass the far end of a run. Fails if the order is inconsistent.
 */
INLINE bool merge_from_both_ends(char *to, char *left, char *middle, char *end, size_t size, ORDER_PARAMETERS) {
    char *right = middle, *left_last = middle - size, *right_last = end - size, *to_last = to + (end - left) - size;
    for (; to < to_last; to += size, to_last -= size) {
        size_t from_right = -(size_t)IS_GREATER(left, right), from_left = -(size_t)IS_GREATER(left_last, right_last);
        __builtin_memcpy(to, left + ((right - left) & from_right), size);
        right += size & from_right;
        left += size & ~from_right;
        __builtin_memcpy(to_last, right_last + ((left_last - right_last) & from_left), size);
        left_last -= size & from_left;
        right_last -= size & ~from_left;
    }
    if (to == to_last) __builtin_memcpy(to, left <= left_last ? left : right, size);
    return left <= left_last + size && right <= right_last + size;
}

INLINE void merge(char *start, char *middle, char *end, char *scratch, size_t size, ORDER_PARAMETERS) {
    size_t bytes = end - start;
    if (bytes == 2 * size) {
        size_t swap = size & -(size_t)IS_GREATER(start, middle);
        __builtin_memcpy(scratch, middle - swap, size);
        __builtin_memmove(start, start + swap, size);
        __builtin_memcpy(middle, scratch, size);
    } else if (bytes < 16 * size || IS_GREATER(middle - size, middle)) {
        /* With no consistent order any result will do, as long as no element is lost. */
        if (merge_from_both_ends(scratch, start, middle, end, size, ORDER)) memcpy(start, scratch, bytes);
    }
}

/* Works depth first, like the recursive sort, but as a loop so that it can be inlined. */
INLINE void merge_sort(char *base, size_t count, size_t size, char *scratch, ORDER_PARAMETERS) {
    struct {
        char *start;
        size_t count;
    } pending[64];
    size_t depth = 0;
    for (char *done = base;;) {
        for (; count > 1; count /= 2) pending[depth].start = done, pending[depth++].count = count;
        done += size;
        for (;; depth--) {
            if (!depth) return;
            char *start = pending[depth - 1].start, *middle = start + pending[depth - 1].count / 2 * size;
            count = pending[depth - 1].count - pending[depth - 1].count / 2;
            if (done == middle) break;
            merge(start, middle, done, scratch, size, ORDER);
        }
    }
}

static void swap_bytes(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* For when there is no memory to merge in. */
COLD static void heap_sort(char *base, size_t count, size_t size, ORDER_PARAMETERS) {
    for (size_t unsifted = count / 2; count > 1;) {
        if (unsifted)
            unsifted--;
        else
            swap_bytes(base, base + --count * size, size);
        for (size_t parent = unsifted, child; (child = 2 * parent + 1) < count; parent = child) {
            if (child + 1 < count && IS_GREATER(base + (child + 1) * size, base + child * size)) child++;
            if (!IS_GREATER(base + child * size, base + parent * size)) break;
            swap_bytes(base + parent * size, base + child * size, size);
        }
    }
}

struct order {
    int (*compare)(const void *, const void *);
    int (*compare_with)(const void *, const void *, void *);
    void *context;
};

static int compare_pointed_to(const void *a, const void *b, void *context) {
    const struct order *order = context;
    a = *(char *const *)a, b = *(char *const *)b;
    return order->compare ? order->compare(a, b) : order->compare_with(a, b, order->context);
}

/* Sorts pointers to large elements, and then moves each element once, following the cycles of the permutation. */
NOINLINE static void sort_by_pointers(char *base, size_t count, size_t size, char *scratch, ORDER_PARAMETERS) {
    char **sources = (char **)scratch, *held = (char *)(sources + 2 * count);
    for (size_t i = 0; i < count; i++) sources[i] = base + i * size;
    struct order order = {ORDER};
    merge_sort(scratch, count, sizeof *sources, (char *)(sources + count), NULL, compare_pointed_to, &order);
    for (size_t i = 0; i < count; i++) {
        char *first = base + i * size, *place = first;
        if (sources[i] == first) continue;
        memcpy(held, first, size);
        for (size_t at = i; sources[at] != place; at = (size_t)(place - base) / size) {
            char *source = sources[at];
            memcpy(place, source == first ? held : source, size);
            sources[at] = place;
            place = source;
        }
    }
}

INLINE void sort(char *base, size_t count, size_t size, ORDER_PARAMETERS) {
    if (count < 2 || !size) return;
    _Alignas(16) char on_stack[STACK_SCRATCH];
    size_t needed = size > LARGEST_MOVED_ELEMENT ? 2 * count * sizeof(char *) + size : count * size;
    char *scratch = needed <= sizeof on_stack ? on_stack : malloc(needed);
    if (!scratch)
        heap_sort(base, count, size, ORDER);
    else if (size == 4)
        merge_sort(base, count, 4, scratch, ORDER);
    else if (size == 8)
        merge_sort(base, count, 8, scratch, ORDER);
    else if (size <= LARGEST_MOVED_ELEMENT)
        merge_sort(base, count, size, scratch, ORDER);
    else
        sort_by_pointers(base, count, size, scratch, ORDER);
    if (scratch != on_stack) free(scratch);
}

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (compare) sort(base, count, size, compare, NULL, NULL);
}

void qsort_r(void *base, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *context) {
    sort(base, count, size, NULL, compare, context);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const char *element = (const char *)base + middle * size;
        int order = compare(key, element);
        if (order == 0) return (void *)element;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
