// run: $CC -O0 $SRC -o t && ./t
// mallinfo follows every block, in each of the heap's tiers and whichever thread frees it.
#include <assert.h>
#include <malloc.h>
#include <pthread.h>
enum { COUNT = 100000 };
static void *blocks[COUNT];
static size_t used(void) { return mallinfo2().uordblks; }
static void *free_odd(void *unused) {
    for (int i = 1; i < COUNT; i += 2) free(blocks[i]);
    return unused;
}
static void *nothing(void *unused) { return unused; }
static void in_thread(void *(*work)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL), pthread_join(thread, NULL);
}
int main(void) {
    in_thread(nothing), free(malloc(5000));
    size_t before = used();
    for (int i = 0; i < COUNT; i++) blocks[i] = malloc(48);
    size_t all = used() - before;
    for (int i = 0; i < COUNT; i += 20) free(blocks[i]), blocks[i] = NULL;
    size_t most = used() - before;
    in_thread(free_odd);
    size_t some = used() - before;
    for (int i = 0; i < COUNT; i += 2) free(blocks[i]);
    malloc_trim(0);
    size_t none = used() - before;

    void *medium = malloc(8000), *vast = realloc(malloc(1 << 20), 40 << 20);
    struct mallinfo info = mallinfo();
    assert(info.arena == info.uordblks + info.fordblks && info.hblkhd >= 40 << 20 && info.hblkhd < 41 << 20);
    free(medium), free(vast);
    size_t left = used() - before + mallinfo2().hblkhd;
    printf("%zu %zu %zu %zu\n%zu %d %zu\n", all / 48, most / 48, some / 48, none, info.uordblks - before, info.hblks, left);
}
