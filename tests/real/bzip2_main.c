/* Compresses prose and a repetitive text, which takes the fallback sort, and checks that each comes back. */
#include <stdio.h>
#include <string.h>

#include "bzlib.h"
#include "corpus.h"

enum { SIZE = 2 << 20, ROOM = SIZE + SIZE / 50 };

static int round_trip(const char *title, char *text, unsigned size, int block_size, int small) {
    static char packed[ROOM], back[SIZE];
    unsigned packed_size = ROOM, back_size = SIZE, hash = 0;
    if (BZ2_bzBuffToBuffCompress(packed, &packed_size, text, size, block_size, 0, 0) != BZ_OK) return 1;
    if (BZ2_bzBuffToBuffDecompress(back, &back_size, packed, packed_size, small, 0) != BZ_OK) return 1;
    if (back_size != size || memcmp(text, back, size) != 0) return 1;
    for (unsigned i = 0; i < packed_size; i++) hash = hash * 31 + (unsigned char)packed[i];
    packed[packed_size / 2] ^= 4;
    int damaged = BZ2_bzBuffToBuffDecompress(back, &back_size, packed, packed_size, small, 0);
    printf("%s: %u bytes, hash %08x, damaged %d\n", title, packed_size, hash, damaged);
    return 0;
}

int main(void) {
    char *text = (char *)make_corpus(SIZE);
    if (!text || round_trip("large blocks", text, SIZE, 9, 0) || round_trip("small blocks", text, SIZE / 2, 1, 1)) return 1;
    for (int i = 1000; i < SIZE; i++) text[i] = text[i - 1000];
    return round_trip("repetitive", text, SIZE / 16, 9, 0);
}
