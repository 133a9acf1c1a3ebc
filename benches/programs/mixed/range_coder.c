/* Move-to-front, then an adaptive binary range coder with an order-1 model, and back. */
#include "input.h"

enum { SIZE = 1 << 20 };

typedef struct {
    uint32_t low, high, value;
    unsigned char *bytes;
    uint16_t chances[256][256];
} Coder;

static void start(Coder *coder, unsigned char *bytes) {
    coder->low = coder->value = 0;
    coder->high = UINT32_MAX;
    coder->bytes = bytes;
    for (int i = 0; i < 256; i++)
        for (int j = 0; j < 256; j++) coder->chances[i][j] = 2048;
}

static int code_bit(Coder *coder, uint16_t *chance, int bit, int decoding) {
    uint32_t middle = coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * *chance >> 12);
    if (decoding) bit = coder->value <= middle;
    if (bit) {
        coder->high = middle;
        *chance += (4096 - *chance) >> 5;
    } else {
        coder->low = middle + 1;
        *chance -= *chance >> 5;
    }
    while ((coder->low ^ coder->high) >> 24 == 0) {
        if (decoding)
            coder->value = coder->value << 8 | *coder->bytes++;
        else
            *coder->bytes++ = coder->high >> 24;
        coder->low <<= 8;
        coder->high = coder->high << 8 | 255;
    }
    return bit;
}

static void code_all(Coder *coder, unsigned char *text, int decoding) {
    for (int i = 0, previous = 0; i < SIZE; previous = text[i++]) {
        int node = 1;
        for (int shift = 7; shift >= 0; shift--)
            node += node + code_bit(coder, &coder->chances[previous][node], text[i] >> shift & 1, decoding);
        text[i] = (unsigned char)node;
    }
}

static void move_to_front(unsigned char *text) {
    unsigned char order[256];
    for (int i = 0; i < 256; i++) order[i] = i;
    for (int i = 0; i < SIZE; i++) {
        int rank = 0;
        while (order[rank] != text[i]) rank++;
        for (int j = rank; j > 0; j--) order[j] = order[j - 1];
        order[0] = text[i];
        text[i] = rank;
    }
}

int main(void) {
    static Coder coder;
    unsigned char *packed = malloc(2 * SIZE), *back = calloc(SIZE, 1);
    for (int round = 0; round < 4; round++) {
        unsigned char *text = random_prose(SIZE);
        move_to_front(text);
        start(&coder, packed);
        code_all(&coder, text, 0);
        for (int shift = 24; shift >= 0; shift -= 8) *coder.bytes++ = coder.low >> shift;
        long size = coder.bytes - packed;
        start(&coder, packed);
        for (int i = 0; i < 4; i++) coder.value = coder.value << 8 | *coder.bytes++;
        code_all(&coder, back, 1);
        printf("%ld %d\n", size, memcmp(text, back, SIZE) == 0);
        free(text);
    }
}
