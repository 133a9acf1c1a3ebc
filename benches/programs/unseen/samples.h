/* Deterministic inputs, and a checksum for outputs. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../tests/real/corpus.h"

static inline uint32_t next(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

/* RGB: gradients, a few sharp edges and some noise. */
static inline uint8_t *make_picture(int width, int height) {
    uint8_t *pixels = malloc(3 * width * height), *at = pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            *at++ = (x * x + y * y) / 900 + next() % 6;
            *at++ = (x / 40 + y / 30) % 2 * 90 + x / 8 + next() % 4;
            *at++ = x * y / 700;
        }
    }
    return pixels;
}

static inline void report(const char *what, const void *bytes, size_t size) {
    uint32_t hash = 2166136261u;
    for (size_t at = 0; at < size; at++) hash = (hash ^ ((const uint8_t *)bytes)[at]) * 16777619;
    printf("%s: %zu bytes, hash %08x\n", what, size, hash);
}
