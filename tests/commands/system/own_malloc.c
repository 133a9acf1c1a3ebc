// run: $CC --system $SRC -o t && ./t
/* The C library's own calls reach the program's allocator, which nothing in the program names. */
#include <stdio.h>
#include <string.h>

static _Alignas(16) char heap[1 << 16];
static size_t used;
void *malloc(size_t size) { return used += (size + 15) & -16, heap + used - ((size + 15) & -16); }
void free(void *block) {}

int main(void) {
    size_t before = used;
    char *copy = strdup("seventeen letters");
    size_t taken = used - before;
    printf("%zu %d\n", taken, copy >= heap && copy < heap + sizeof heap);
}
