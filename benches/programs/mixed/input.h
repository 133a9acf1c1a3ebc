/* Repeatable input for the programs here. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 12345;

static inline uint32_t random_below(uint32_t bound) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(seed >> 33) % bound;
}

/* Words from a skewed vocabulary, so that it compresses as prose does. */
static inline unsigned char *random_prose(size_t size) {
    unsigned char *text = malloc(size + 16);
    for (size_t at = 0; at < size;) {
        for (uint32_t word = random_below(1 + random_below(5000)) * 7 + 30; word; word /= 19)
            text[at++] = "etaoinshrdlucmfwypv"[word % 19];
        text[at++] = random_below(12) ? ' ' : '\n';
    }
    return text;
}
