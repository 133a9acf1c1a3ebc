/* malloc under a random load, qsort on every element size, rand's sequences and __int128's helpers. */
#include "random.h"
#include <assert.h>

static void exercise_heap(void) {
    static struct block {
        unsigned char *bytes, fill;
        size_t size;
    } blocks[20000];
    for (int i = 0; i < 200000 * ROUNDS; i++) {
        struct block *block = &PICK(blocks);
        for (size_t at = 0; at < block->size; at += 1 + at / 8) assert(block->bytes[at] == block->fill);
        assert(!block->size || block->bytes[block->size - 1] == block->fill);
        /* The sizes drift, so that spans empty and change hands. */
        size_t size = 1 + (below(20) ? below(64) + i / 30000 % 8 * 100 : below(below(200) ? 9000 : 900000));
        size_t alignment = 16 << below(9);
        unsigned kind = below(16);
        if (kind >= 4) free(block->bytes);
        block->bytes = kind < 4    ? realloc(block->bytes, size)
                       : kind == 4 ? aligned_alloc(alignment, size)
                       : kind < 8  ? calloc(size, 1)
                                   : malloc(size);
        assert((uintptr_t)block->bytes % (kind == 4 ? alignment : 16) == 0);
        for (size_t at = 0; at < size; at += 1 + at / 8) {
            if (kind < 4 && at < block->size) assert(block->bytes[at] == block->fill);
            if (kind > 4 && kind < 8) assert(block->bytes[at] == 0);
        }
        memset(block->bytes, block->fill = (unsigned char)i, block->size = size);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i].bytes);
}

static int by_first_byte(const void *a, const void *b) { return *(const unsigned char *)a - *(const unsigned char *)b; }
static int at_random(const void *a, const void *b) { return (void)a, (void)b, rand() % 3 - 1; }

static void sort_once(void) {
    static unsigned char bytes[600 * 200];
    static const size_t sizes[] = {1, 3, 4, 4, 8, 8, 12, 16, 48, 129, 200};
    size_t size = PICK(sizes), count = below(below(2) ? 12 : 600), sum = 0, digest = 0;
    for (size_t i = 0; i < count * size; i++) sum += bytes[i] = (unsigned char)next();
    qsort(bytes, count, size, by_first_byte);
    for (size_t i = 0; i < count * size; i++) digest = digest * 31 + bytes[i];
    printf("%zu of %zu: %zx\n", count, size, digest);
    qsort(bytes, count, size, at_random);
    for (size_t i = 0; i < count * size; i++) sum -= bytes[i];
    assert(sum == 0);
}

static __int128 any_wide(void) {
    unsigned __int128 n = (unsigned __int128)(below(4) ? next() : -1UL) << 64;
    n |= below(4) ? next() : 0;
    return n >> below(128);
}

static void divide_once(void) {
    __int128 a = any_wide(), b = any_wide() | 1,
             results[] = {(unsigned __int128)a / b, (unsigned __int128)a % b, -a / b, a % -b,
                          (__int128)((double)a / 3)};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        printf("%lx%016lx ", (uint64_t)(results[i] >> 64), (uint64_t)results[i]);
    printf("%a %a %La\n", (float)a, (double)(unsigned __int128)a, (long double)-a);
}

int main(void) {
    for (int i = 0; i < 100; i++) {
        unsigned seed = (unsigned)any_magnitude();
        printf("%d", rand());
        srand(seed), srand48(seed);
        printf(" %d %d %a", rand(), rand_r(&seed), drand48());
        printf(" %ld\n", mrand48());
    }
    exercise_heap();
    for (int i = 0; i < 1000 * ROUNDS; i++) sort_once();
    for (int i = 0; i < 10000 * ROUNDS; i++) divide_once();
}
