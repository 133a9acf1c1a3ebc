/* Encodes and decodes a picture, with loss and without. */
#include "samples.h"
#include "src/webp/decode.h"
#include "src/webp/encode.h"

static void read_back(const char *kind, const uint8_t *file, size_t size) {
    int width, height;
    for (int round = 0; round < 8; round++) WebPFree(WebPDecodeRGBA(file, size, &width, &height));
    uint8_t *pixels = WebPDecodeRGB(file, size, &width, &height);
    report(kind, pixels, 3 * width * height);
}

int main(void) {
    uint8_t *file;
    size_t size = WebPEncodeRGB(make_picture(1200, 900), 1200, 900, 3 * 1200, 80, &file);
    read_back("lossy", file, size);
    size = WebPEncodeLosslessRGB(make_picture(600, 450), 600, 450, 3 * 600, &file);
    read_back("lossless", file, size);
}
