#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED
#include <stdlib.h>
static __inline__ void *_mm_malloc(size_t __size, size_t __align) { return aligned_alloc(__align, __size); }
static __inline__ void _mm_free(void *__block) { free(__block); }
#endif
