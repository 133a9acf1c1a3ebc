/* SHA-256's compression function, ChaCha's block function, CRC-32 and Adler-32 over one buffer. */
#include "input.h"
#include <math.h>

enum { SIZE = 1 << 20 };

#define ROTATE(x, n) ((x) >> (n) | (x) << (32 - (n)))

static uint32_t round_constants[64], crc_table[256];

static void prepare(void) {
    for (int n = 2, found = 0; found < 64; n++) {
        int divisor = 2;
        while (n % divisor) divisor++;
        if (divisor == n) round_constants[found++] = (uint32_t)(uint64_t)(cbrt(n) * 4294967296.0);
    }
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t crc = i;
        for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
        crc_table[i] = crc;
    }
}

static void sha_block(uint32_t state[8], const unsigned char *block) {
    uint32_t w[64];
    for (int i = 0; i < 16; i++)
        w[i] = (uint32_t)block[4 * i] << 24 | block[4 * i + 1] << 16 | block[4 * i + 2] << 8 | block[4 * i + 3];
    for (int i = 16; i < 64; i++) {
        uint32_t s0 = ROTATE(w[i - 15], 7) ^ ROTATE(w[i - 15], 18) ^ w[i - 15] >> 3;
        uint32_t s1 = ROTATE(w[i - 2], 17) ^ ROTATE(w[i - 2], 19) ^ w[i - 2] >> 10;
        w[i] = w[i - 16] + s0 + w[i - 7] + s1;
    }
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
             h = state[7];
    for (int i = 0; i < 64; i++) {
        uint32_t t1 =
            h + (ROTATE(e, 6) ^ ROTATE(e, 11) ^ ROTATE(e, 25)) + ((e & f) ^ (~e & g)) + round_constants[i] + w[i];
        uint32_t t2 = (ROTATE(a, 2) ^ ROTATE(a, 13) ^ ROTATE(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e, state[5] += f, state[6] += g,
        state[7] += h;
}

static inline void quarter_round(uint32_t *x, int a, int b, int c, int d) {
    x[a] += x[b], x[d] ^= x[a], x[d] = ROTATE(x[d], 16);
    x[c] += x[d], x[b] ^= x[c], x[b] = ROTATE(x[b], 20);
    x[a] += x[b], x[d] ^= x[a], x[d] = ROTATE(x[d], 24);
    x[c] += x[d], x[b] ^= x[c], x[b] = ROTATE(x[b], 25);
}

static void encipher(unsigned char *block, const uint32_t key[16]) {
    uint32_t x[16];
    memcpy(x, key, sizeof x);
    for (int i = 0; i < 10; i++) {
        quarter_round(x, 0, 4, 8, 12), quarter_round(x, 1, 5, 9, 13), quarter_round(x, 2, 6, 10, 14),
            quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15), quarter_round(x, 1, 6, 11, 12), quarter_round(x, 2, 7, 8, 13),
            quarter_round(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++) x[i] += key[i];
    for (int i = 0; i < 64; i++) block[i] ^= ((unsigned char *)x)[i];
}

int main(void) {
    prepare();
    unsigned char *data = random_prose(SIZE);
    uint32_t state[8] = {1, 2, 3, 4, 5, 6, 7, 8}, key[16] = {9, 8, 7}, crc = ~0U, low = 1, high = 0;
    for (int round = 0; round < 40; round++) {
        for (size_t at = 0; at < SIZE; at += 64, key[12]++) encipher(data + at, key);
        for (size_t at = 0; at < SIZE; at += 64) sha_block(state, data + at);
        for (size_t at = 0; at < SIZE; at++) crc = crc_table[(crc ^ data[at]) & 255] ^ crc >> 8;
        for (size_t at = 0; at < SIZE / 2; at++) low = (low + data[at]) % 65521, high = (high + low) % 65521;
    }
    printf("%08x %08x %08x %08x\n", state[0], state[7], ~crc, high << 16 | low);
}
