// Words that are read, written and reversed one byte at a time, and near misses that must stay as they are.
#include <stdint.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
NOINLINE uint32_t big(const uint8_t *p) { return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
NOINLINE uint64_t little(const uint8_t *p) {
    uint64_t word = 0;
    for (int i = 7; i >= 0; i--) word = word << 8 | p[i];
    return word;
}
NOINLINE uint32_t reversed(uint32_t x) { return x >> 24 | (x >> 8 & 0xff00) | (x << 8 & 0xff0000) | x << 24; }
NOINLINE int signed_low(const int8_t *p) { return (uint8_t)p[1] << 8 | p[0]; }
NOINLINE int signed_high(const int8_t *p) { return p[1] * 256 | (uint8_t)p[0]; }
NOINLINE int with_carry(const uint8_t *p) { return (p[0] << 8) + (p[1] << 8) + p[2]; }
NOINLINE int changed_between(uint8_t *p, uint8_t *q) {
    int low = p[0];
    *q = 1;
    return low | p[1] << 8;
}
NOINLINE void put_big(uint8_t *p, int32_t x) { p[0] = x >> 24, p[1] = x >> 16, p[2] = x >> 8, p[3] = x; }
NOINLINE void put_sign(uint8_t *p, int16_t x) { p[0] = x, p[1] = x >> 8, p[2] = x >> 16, p[3] = x >> 24; }
NOINLINE int put_and_read(uint8_t *p, uint8_t *q) {
    p[0] = 9;
    int seen = *q;
    p[1] = 8;
    return seen;
}

int main(void) {
    static uint8_t storage[9] = {0x81, 0x92, 0xa3, 0xb4, 0xc5, 0xd6, 0xe7, 0xf8, 0x09};
    uint8_t *volatile b = storage;
    printf("%x %lx %x\n", big(b + 1), little(b + 1), reversed(big(b)));
    printf("%d %d %d\n", signed_low((int8_t *)b), signed_high((int8_t *)b), with_carry(b));
    printf("%x\n", changed_between(b, b));
    printf("%x\n", changed_between(b, b + 1));
    put_big(b + 1, -big(b + 4));
    put_sign(b + 5, -b[3]);
    printf("%lx %d\n", little(b + 1), b[0]);
    printf("%d\n", put_and_read(b, b));
}
