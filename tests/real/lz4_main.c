/* Compresses a text as a block and as checksummed frames, from fast to thorough, and checks that each comes back. */
#include <stdio.h>
#include <string.h>

#include "corpus.h"
#include "lz4.h"
#include "lz4frame.h"
#include "xxhash.h"

enum { SIZE = 6 << 20, ROOM = 2 * SIZE };

static char packed[ROOM], back[SIZE];

static int report(const char *kind, int level, const char *text, size_t size) {
    printf("%s %d: %zu bytes, hash %016llx\n", kind, level, size, (unsigned long long)XXH64(packed, size, 0));
    int differs = memcmp(text, back, SIZE) != 0;
    memset(back, 0, SIZE);
    return differs;
}

int main(void) {
    char *text = (char *)make_corpus(SIZE);
    LZ4F_dctx *context;
    if (!text || LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION))) return 1;
    for (int speed = 1; speed <= 8; speed *= 2) {
        int size = LZ4_compress_fast(text, packed, SIZE, ROOM, speed);
        if (LZ4_decompress_safe(packed, back, size, SIZE) != SIZE || report("block", speed, text, size)) return 1;
    }
    static const int levels[] = {0, 2, 4, 9, 10};
    for (int i = 0; i < 5; i++) {
        LZ4F_preferences_t preferences = {.frameInfo.contentChecksumFlag = 1, .compressionLevel = levels[i]};
        size_t size = LZ4F_compressFrame(packed, ROOM, text, SIZE, &preferences), read = size, written = SIZE;
        if (LZ4F_isError(size) || LZ4F_decompress(context, back, &written, packed, &read, NULL) != 0) return 1;
        if (report("frame", levels[i], text, size)) return 1;
    }
    return 0;
}
