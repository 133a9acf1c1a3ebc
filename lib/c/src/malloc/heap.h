/* The heap has three tiers.
 *
 * small.c   up to 1 KB     blocks of one size packed in spans, with no headers; told apart by their address
 * large.c   above that     blocks with headers that merge with free neighbours
 *           very large     a mapping each, which realloc moves without copying */
#pragma once
#include "../internal.h"

enum { HEAP_ALIGNMENT = 16, HUGE_PAGE_SIZE = 2 << 20 };

/* `alignment` is a power of two. */
void *__klc_large_allocate(size_t size, size_t alignment);
void __klc_large_free(void *memory);
/* Gives the block's address after resizing it without a copy, or NULL if that cannot be done. */
void *__klc_large_resize(void *memory, size_t size);
size_t __klc_large_size(void *memory);

/* The last block that came straight from the kernel and is still allocated. calloc need not clear it. */
extern void *__klc_fresh_block;

/* Gives the kernel back the pages of empty spans, if there are more than `keep` bytes of them. */
bool __klc_release_spans(size_t keep);
