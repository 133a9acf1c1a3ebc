/* Compresses a text at several levels, and checks that it comes back. */
#include "libdeflate.h"
#include "samples.h"

enum { SIZE = 2 << 20 };

int main(void) {
    static uint8_t packed[2 * SIZE], back[SIZE];
    uint8_t *text = make_corpus(SIZE);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    for (int level = 1; level <= 10; level += 3) {
        size_t size = libdeflate_gzip_compress(libdeflate_alloc_compressor(level), text, SIZE, packed, sizeof packed);
        for (int round = 0; round < 5; round++) {
            if (libdeflate_gzip_decompress(decompressor, packed, size, back, SIZE, NULL) || memcmp(text, back, SIZE)) return 1;
        }
        report("gzip", packed, size);
    }
}
