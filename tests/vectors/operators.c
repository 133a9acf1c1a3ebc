// Every operator and built-in function on GNU vectors, with lanes of each kind and at each size.
#include <stdio.h>

static unsigned long hash, state = 1;

static unsigned long random_bits(void) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

__attribute__((noinline)) static void mix(const void *bytes, unsigned size) {
    for (unsigned i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

#define KEEP(value) ({ __auto_type result = value; mix(&result, sizeof result); })
#define VECTOR(lane, count) lane __attribute__((vector_size(count * sizeof(lane))))
#define CONVERT(vector, lane, count) KEEP(__builtin_convertvector(vector, VECTOR(lane, count)))

#define TEST(name, lane, index, count, more) \
    static void name(void) { \
        VECTOR(lane, count) a, b, small; \
        VECTOR(index, count) mask; \
        for (int i = 0; i < count; i++) { \
            a[i] = (long)random_bits(), b[i] = random_bits() % 4 ? (lane)(long)(random_bits() & ~1 | 2) : a[i] ? a[i] : 3; \
            small[i] = random_bits() % 8, mask[i] = random_bits(); \
        } \
        lane scalar = small[0]; \
        KEEP(a + b), KEEP(a - b), KEEP(a * b), KEEP(a / (small + 1)), KEEP(-a), KEEP(scalar - a), KEEP(a * 3); \
        KEEP(a == b), KEEP(a != b), KEEP(a < b), KEEP(a <= b), KEEP(a > b), KEEP(a >= scalar); \
        KEEP(__builtin_shuffle(a, mask)), KEEP(__builtin_shuffle(a, b, mask)); \
        KEEP(__builtin_shuffle(a, b, (VECTOR(index, count)){count + 1})); \
        KEEP(__builtin_shufflevector(a, b, count, 0)), KEEP(__builtin_shufflevector(a, b, 0, count, count - 1, 2 * count - 1, 1, 1, 0, 0)); \
        KEEP(((VECTOR(lane, count)){scalar})), KEEP((VECTOR(index, count))a), KEEP((a + b)[count - 1]); \
        CONVERT(small, char, count), CONVERT(small, unsigned short, count), CONVERT(small, int, count); \
        CONVERT(small, long, count), CONVERT(a, float, count), CONVERT(a, double, count); \
        a += b, a *= scalar, a[count / 2] = 7, KEEP(scalar ? a : b); \
        more; \
    }
#define BITS(count) \
    KEEP(a & b), KEEP(a | 5), KEEP(a ^ b), KEEP(~a), KEEP(a % (small + 1)), KEEP(a << small), KEEP(a >> small); \
    KEEP(a << 3), KEEP(a >> 3), KEEP(a << scalar), KEEP(a >> scalar), KEEP(a >>= 1), KEEP(a++), KEEP(--a); \
    CONVERT(a, short, count), CONVERT(a, int, count), CONVERT(a, unsigned long, count)

#define ALL(X) \
    X(i8x2, signed char, char, 2, BITS(2)) X(u8x8, unsigned char, char, 8, BITS(8); KEEP((long)a); KEEP((__typeof__(a))state)) \
    X(i8x16, signed char, char, 16, BITS(16)) X(u8x32, unsigned char, char, 32, BITS(32)) \
    X(i16x2, short, short, 2, BITS(2); KEEP((int)a)) X(u16x8, unsigned short, short, 8, BITS(8)) X(i16x16, short, short, 16, BITS(16)) \
    X(i32x1, int, int, 1, BITS(1)) X(u32x4, unsigned, int, 4, BITS(4); KEEP((__int128)a)) X(i32x8, int, int, 8, BITS(8)) \
    X(u32x16, unsigned, int, 16, BITS(16)) X(i64x2, long, long, 2, BITS(2)) X(u64x4, unsigned long, long, 4, BITS(4)) \
    X(f32x2, float, int, 2, ) X(f32x4, float, int, 4, ) X(f32x8, float, int, 8, ) X(f64x2, double, long, 2, ) \
    X(f64x4, double, long, 4, ) X(f64x16, double, long, 16, )
ALL(TEST)

int main(void) {
#define RUN(name, ...) \
    for (int round = 0; round < 20; round++) name(); \
    printf(#name " %016lx\n", hash), hash = 0;
    ALL(RUN)
}
