// A test for a multiple gives what a real division does, near 0 and at both ends of each type.
#include <stdio.h>

static int wrong, multiples;

#define TEST(type, x, c) \
    do { \
        volatile type divisor = c; \
        int is_multiple = (type)(x) % c == 0; \
        wrong += is_multiple != ((type)(x) % divisor == 0), multiples += is_multiple; \
    } while (0)
#define TESTS(type, x) TEST(type, x, 3); TEST(type, x, 7); TEST(type, x, 12); TEST(type, x, 100); TEST(type, x, 0x7ffffffe)

int main(void) {
    static const unsigned long centres[] = {0, 1ul << 31, 1ul << 32, 1ul << 63};
    for (int centre = 0; centre < 4; centre++) {
        for (int distance = -300; distance <= 300; distance++) {
            unsigned long x = centres[centre] + distance;
            TESTS(int, x);
            TESTS(unsigned, x);
            TESTS(long, x);
            TESTS(unsigned long, x);
        }
    }
    printf("%d wrong, %d multiples\n", wrong, multiples);
}
