/* A seeded generator (SplitMix64), so that both builds of a program see the same cases. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* -DROUNDS=100 tries a hundred times as many cases. */
#ifndef ROUNDS
#define ROUNDS 1
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(array) (array)[below(COUNT_OF(array))]

static uint64_t next(void) {
    static uint64_t state;
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline unsigned below(unsigned bound) { return next() % bound; }

/* Small numbers as often as large ones. */
static inline uint64_t any_magnitude(void) {
    unsigned shift = below(64);
    return next() >> shift;
}

static inline void random_text(char *text, size_t length, const char *alphabet) {
    for (size_t i = 0, count = strlen(alphabet); i < length; i++) text[i] = alphabet[below(count)];
    text[length] = 0;
}
