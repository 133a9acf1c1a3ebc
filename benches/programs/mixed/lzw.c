/* LZW compression with 14-bit codes, and back. */
#include "input.h"

enum { BITS = 14, CODES = 1 << BITS, SLOTS = 2 * CODES, SIZE = 4 << 20 };

struct bits {
    unsigned char *next;
    uint32_t pending;
    int count;
};

static void put_code(struct bits *out, unsigned code) {
    out->pending |= code << out->count;
    for (out->count += BITS; out->count >= 8; out->count -= 8) {
        *out->next++ = (unsigned char)out->pending;
        out->pending >>= 8;
    }
}

static unsigned get_code(struct bits *in) {
    for (; in->count < BITS; in->count += 8) in->pending |= (uint32_t)*in->next++ << in->count;
    unsigned code = in->pending % CODES;
    in->pending >>= BITS;
    in->count -= BITS;
    return code;
}

static size_t compress(const unsigned char *text, size_t size, unsigned char *packed) {
    static int32_t keys[SLOTS];
    static uint16_t codes[SLOTS];
    for (int i = 0; i < SLOTS; i++) keys[i] = -1;
    struct bits out = {packed, 0, 0};
    unsigned used = 256, prefix = text[0];
    for (size_t i = 1; i < size; i++) {
        int32_t key = prefix << 8 | text[i];
        unsigned slot = key * 2654435761U >> (31 - BITS);
        while (keys[slot] >= 0 && keys[slot] != key) slot = (slot + 1) % SLOTS;
        if (keys[slot] == key) {
            prefix = codes[slot];
            continue;
        }
        put_code(&out, prefix);
        if (used < CODES) keys[slot] = key, codes[slot] = used++;
        prefix = text[i];
    }
    put_code(&out, prefix);
    put_code(&out, 0);
    return out.next - packed;
}

static void expand(unsigned char *packed, unsigned char *text, size_t size) {
    static uint16_t prefixes[CODES], lengths[CODES];
    static unsigned char lasts[CODES];
    for (int i = 0; i < 256; i++) lasts[i] = i, lengths[i] = 1;
    struct bits in = {packed, 0, 0};
    unsigned used = 256, unfinished = 0;
    for (size_t at = 0; at < size;) {
        unsigned code = get_code(&in), length = lengths[code];
        for (unsigned i = length, link = code; i--; link = prefixes[link]) text[at + i] = lasts[link];
        if (unfinished) lasts[unfinished] = text[at];
        if (code == unfinished && unfinished) text[at + length - 1] = text[at];
        unfinished = used < CODES ? used++ : 0;
        if (unfinished) prefixes[unfinished] = code, lengths[unfinished] = length + 1;
        at += length;
    }
}

int main(void) {
    unsigned char *text = random_prose(SIZE), *packed = malloc(2 * SIZE), *back = malloc(SIZE);
    for (int round = 0; round < 8; round++) {
        size_t size = SIZE - 1000 * round, packed_size = compress(text + 1000 * round, size, packed);
        expand(packed, back, size);
        printf("%zu %d\n", packed_size, memcmp(text + 1000 * round, back, size) == 0);
    }
}
