/* Hashes a text with XXH3, whose long inputs go through SSE2: whole, with a seed, and as a stream. */
#include <stdio.h>

#include "corpus.h"
#include "xxhash.h"

enum { SIZE = 1 << 18, ROUNDS = 2000, PIECE = 4000 };

int main(void) {
    unsigned char *text = make_corpus(SIZE);
    XXH3_state_t *state = XXH3_createState();
    if (!text || !state || XXH3_128bits_reset(state) != XXH_OK) return 1;
    unsigned long long whole = 0, seeded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        whole += XXH3_64bits(text + round, SIZE - round);
        seeded = XXH3_64bits_withSeed(text, SIZE - round, seeded) + XXH3_64bits(text, round);
        for (size_t at = 0; at + PIECE <= SIZE; at += PIECE) XXH3_128bits_update(state, text + at, PIECE);
    }
    XXH128_hash_t streamed = XXH3_128bits_digest(state);
    printf("%016llx %016llx %016llx\n", whole, seeded, (unsigned long long)(streamed.high64 ^ streamed.low64));
}
