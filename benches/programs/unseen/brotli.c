/* Compresses a text at several qualities, and checks that it comes back. */
#include "brotli/decode.h"
#include "brotli/encode.h"
#include "samples.h"

enum { SIZE = 2 << 20 };

int main(void) {
    static uint8_t packed[2 * SIZE], back[SIZE];
    uint8_t *text = make_corpus(SIZE);
    for (int quality = 0; quality < 11; quality += 2) {
        size_t size = quality < 10 ? SIZE : SIZE / 16, packed_size = sizeof packed, back_size = SIZE;
        if (!BrotliEncoderCompress(quality, 20, BROTLI_MODE_GENERIC, size, text, &packed_size, packed)) return 1;
        if (BrotliDecoderDecompress(packed_size, packed, &back_size, back) != BROTLI_DECODER_RESULT_SUCCESS) return 1;
        printf("%zu kB, ", packed_size / 1000);
        report("restored", back, back_size);
    }
}
