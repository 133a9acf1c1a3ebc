/* Stacks of objects (the GNU C Library's manual, "Obstacks"). They lie in a list of chunks, the latest first. */
#include "../internal.h"
#include <obstack.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct _obstack_chunk chunk;

WEAK int obstack_exit_failure = EXIT_FAILURE;

static void give_up(void) {
    fputs("memory exhausted\n", stderr);
    exit(obstack_exit_failure);
}

WEAK void (*obstack_alloc_failed_handler)(void) = give_up;

static char *first_object(const struct obstack *stack, chunk *in) {
    return (char *)round_up((uintptr_t)in->contents, stack->alignment_mask + 1);
}

static void release(struct obstack *stack, chunk *old) {
    if (stack->use_extra_arg)
        stack->freefun(stack->extra_arg, old);
    else
        ((void (*)(void *))stack->freefun)(old);
}

static void push_chunk(struct obstack *stack, long size) {
    chunk *new =
        stack->use_extra_arg ? stack->chunkfun(stack->extra_arg, size) : ((chunk * (*)(long)) stack->chunkfun)(size);
    if (!new) obstack_alloc_failed_handler();
    new->prev = stack->chunk;
    stack->chunk = new;
    stack->chunk_limit = new->limit = (char *)new + size;
    stack->next_free = stack->object_base = first_object(stack, new);
    stack->maybe_empty_object = false;
}

static int begin(struct obstack *stack, int size, int align) {
    stack->alignment_mask = (align ? align : _Alignof(max_align_t)) - 1;
    stack->chunk_size = MAX(size ? size : PAGE_SIZE - 32, (long)sizeof(chunk) + stack->alignment_mask);
    push_chunk(stack, stack->chunk_size);
    return 1;
}

int _obstack_begin(struct obstack *stack, int size, int align, void *(*allocate)(long), void (*free)(void *)) {
    *stack = (struct obstack){.chunkfun = (void *)allocate, .freefun = (void *)free};
    return begin(stack, size, align);
}

int _obstack_begin_1(struct obstack *stack, int size, int align, void *(*allocate)(void *, long),
                     void (*free)(void *, void *), void *argument) {
    *stack = (struct obstack){
        .chunkfun = (void *)allocate, .freefun = (void *)free, .extra_arg = argument, .use_extra_arg = true};
    return begin(stack, size, align);
}

/* Moves the growing object to a chunk with room for `more`. */
void _obstack_newchunk(struct obstack *stack, int more) {
    chunk *old = stack->chunk;
    char *object = stack->object_base;
    long size = stack->next_free - object;
    bool was_alone = !stack->maybe_empty_object && object == first_object(stack, old);
    push_chunk(stack, MAX(size + size / 2 + more + stack->alignment_mask + (long)sizeof(chunk), stack->chunk_size));
    stack->next_free = mempcpy(stack->object_base, object, size);
    if (!was_alone) return;
    stack->chunk->prev = old->prev;
    release(stack, old);
}

/* Frees an object and all that are later, or everything for NULL. */
void obstack_free(struct obstack *stack, void *object) {
    while (stack->chunk &&
           ((uintptr_t)object <= (uintptr_t)stack->chunk || (uintptr_t)object > (uintptr_t)stack->chunk->limit)) {
        chunk *old = stack->chunk;
        stack->chunk = old->prev;
        stack->maybe_empty_object = true;
        release(stack, old);
    }
    if (!stack->chunk && object) __klc_fatal("obstack_free(): the object is not in this stack\n");
    stack->next_free = stack->object_base = object;
    stack->chunk_limit = object ? stack->chunk->limit : NULL;
}

int _obstack_memory_used(struct obstack *stack) {
    long total = 0;
    for (chunk *each = stack->chunk; each; each = each->prev) total += each->limit - (char *)each;
    return total;
}

int obstack_vprintf(struct obstack *stack, const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length >= 0) obstack_grow(stack, text, length), free(text);
    return length;
}

int obstack_printf(struct obstack *stack, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, obstack_vprintf(stack, format, arguments));
}
