/* Compresses a text at several levels, and checks that each comes back. Literals are decoded by zstd's assembly. */
#include <stdio.h>
#include <string.h>

#include "corpus.h"
#include "zstd.h"

enum { SIZE = 2 << 20, ROOM = 2 * SIZE };

static char packed[ROOM], back[SIZE];

int main(void) {
    unsigned char *text = make_corpus(SIZE);
    static const int levels[] = {1, 3, 5, 9, 13};
    for (int i = 0; text && i < 5; i++) {
        size_t size = ZSTD_compress(packed, ROOM, text, SIZE, levels[i]);
        memset(back, 0, SIZE);
        if (ZSTD_isError(size) || ZSTD_decompress(back, SIZE, packed, size) != SIZE) return 1;
        printf("level %d: %zu bytes, %s\n", levels[i], size, memcmp(text, back, SIZE) ? "changed" : "the same");
    }
}
