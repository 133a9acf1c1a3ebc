/* Hashes a text whole, in pieces too short for the widest code, and with a long output. */
#include <stdio.h>

#include "blake3.h"
#include "corpus.h"

enum { SIZE = 1 << 20, ROUNDS = 40 };

int main(void) {
    unsigned char *text = make_corpus(SIZE);
    if (!text) return 1;
    static const size_t pieces[] = {SIZE, 4096, 512};
    for (int i = 0; i < 3; i++) {
        blake3_hasher hasher;
        blake3_hasher_init(&hasher);
        for (int round = 0; round < ROUNDS << (2 - i); round++)
            for (size_t at = 0; at < SIZE; at += pieces[i]) blake3_hasher_update(&hasher, text + at, pieces[i]);
        unsigned char digest[200];
        blake3_hasher_finalize(&hasher, digest, sizeof digest);
        for (size_t at = 0; at < sizeof digest; at += 5) printf("%02x", digest[at]);
        puts("");
    }
}
