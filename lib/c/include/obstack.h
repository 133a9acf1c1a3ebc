/* GNU's stacks of objects, of which the latest can grow. The program defines obstack_chunk_alloc and
 * obstack_chunk_free. */
#ifndef _OBSTACK_H
#define _OBSTACK_H
#include <string.h>
struct _obstack_chunk {
    char *limit;
    struct _obstack_chunk *prev;
    char contents[4];
};
struct obstack {
    long chunk_size;
    struct _obstack_chunk *chunk;
    char *object_base, *next_free, *chunk_limit;
    long __unused;
    int alignment_mask;
    struct _obstack_chunk *(*chunkfun)(void *, long);
    void (*freefun)(void *, struct _obstack_chunk *);
    void *extra_arg;
    unsigned use_extra_arg : 1, maybe_empty_object : 1, alloc_failed : 1;
};
extern void (*obstack_alloc_failed_handler)(void);
extern int obstack_exit_failure;
int _obstack_begin(struct obstack *, int, int, void *(*)(long), void (*)(void *));
int _obstack_begin_1(struct obstack *, int, int, void *(*)(void *, long), void (*)(void *, void *), void *);
void _obstack_newchunk(struct obstack *, int), obstack_free(struct obstack *, void *);
int _obstack_memory_used(struct obstack *);
#define obstack_specify_allocation(stack, size, align, allocate, release) \
    _obstack_begin(stack, size, align, (void *(*)(long))(allocate), (void (*)(void *))(release))
#define obstack_specify_allocation_with_arg(stack, size, align, allocate, release, argument) \
    _obstack_begin_1(stack, size, align, (void *(*)(void *, long))(allocate), (void (*)(void *, void *))(release), \
                     argument)
#define obstack_begin(stack, size) obstack_specify_allocation(stack, size, 0, obstack_chunk_alloc, obstack_chunk_free)
#define obstack_init(stack) obstack_begin(stack, 0)
#define obstack_chunk_size(stack) ((stack)->chunk_size)
#define obstack_alignment_mask(stack) ((stack)->alignment_mask)
#define obstack_base(stack) ((void *)(stack)->object_base)
#define obstack_next_free(stack) ((stack)->next_free)
#define obstack_memory_used(stack) _obstack_memory_used(stack)
#define obstack_blank_fast(stack, size) ((stack)->next_free += (size))
#define obstack_1grow_fast(stack, byte) (*(stack)->next_free++ = (byte))
#define obstack_ptr_grow_fast(stack, pointer) obstack_ptr_grow(stack, pointer)
#define obstack_int_grow_fast(stack, number) obstack_int_grow(stack, number)
#define obstack_ptr_grow(stack, pointer) obstack_grow(stack, &(const void *){pointer}, sizeof(void *))
#define obstack_int_grow(stack, number) obstack_grow(stack, &(int){number}, sizeof(int))
static __inline unsigned obstack_object_size(const struct obstack *__stack) {
    return __stack->next_free - __stack->object_base;
}
static __inline unsigned obstack_room(const struct obstack *__stack) {
    return __stack->chunk_limit - __stack->next_free;
}
static __inline void obstack_make_room(struct obstack *__stack, int __size) {
    if (__stack->chunk_limit - __stack->next_free < __size) _obstack_newchunk(__stack, __size);
}
static __inline void obstack_blank(struct obstack *__stack, int __size) {
    obstack_make_room(__stack, __size);
    __stack->next_free += __size;
}
static __inline void obstack_grow(struct obstack *__stack, const void *__from, int __size) {
    obstack_blank(__stack, __size);
    __builtin_memcpy(__stack->next_free - __size, __from, __size);
}
static __inline void obstack_1grow(struct obstack *__stack, char __byte) { obstack_grow(__stack, &__byte, 1); }
static __inline void obstack_grow0(struct obstack *__stack, const void *__from, int __size) {
    obstack_grow(__stack, __from, __size);
    obstack_1grow(__stack, 0);
}
static __inline void *obstack_finish(struct obstack *__stack) {
    char *__object = __stack->object_base;
    unsigned __padding = -(size_t)__stack->next_free & __stack->alignment_mask, __room = obstack_room(__stack);
    if (__object == __stack->next_free) __stack->maybe_empty_object = 1;
    __stack->object_base = __stack->next_free += __padding < __room ? __padding : __room;
    return __object;
}
static __inline void *obstack_alloc(struct obstack *__stack, int __size) {
    return obstack_blank(__stack, __size), obstack_finish(__stack);
}
static __inline void *obstack_copy(struct obstack *__stack, const void *__from, int __size) {
    return obstack_grow(__stack, __from, __size), obstack_finish(__stack);
}
static __inline void *obstack_copy0(struct obstack *__stack, const void *__from, int __size) {
    return obstack_grow0(__stack, __from, __size), obstack_finish(__stack);
}
static __inline int obstack_empty_p(const struct obstack *__stack) {
    return !__stack->chunk->prev && __stack->next_free - __stack->chunk->contents <= __stack->alignment_mask &&
           !obstack_object_size(__stack);
}
#endif
