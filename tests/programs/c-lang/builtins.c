/* GNU's built-in functions, on constants and on values that the compiler cannot see. */
#include <limits.h>
#include <stdio.h>

#define SCALE(type) (type)(sizeof(type) == 16 ? (__int128)1 << 64 : 1)
#define EDGES(type, op, a_type, b_type)                                                       \
    do {                                                                                      \
        unsigned long hash = 0;                                                               \
        for (int i = 0; i < COUNT; i++)                                                       \
            for (int j = 0; j < COUNT; j++) {                                                 \
                type result;                                                                  \
                hash = hash * 3 + __builtin_##op##_overflow((a_type)edges[i] * SCALE(a_type), (b_type)edges[j] * SCALE(b_type), &result); \
                hash = hash * 7 + result;                                                     \
            }                                                                                 \
        printf(" %lx", hash);                                                                 \
    } while (0)
#define ALL(...) EDGES(__VA_ARGS__)
#define THREE(type, a, b) ALL(type, add, a, b); ALL(type, sub, a, b); ALL(type, mul, a, b); printf("\n")

static volatile long edges[] = {0, 1, -1, 2, 127, 128, INT_MAX, INT_MIN, UINT_MAX, 1L << 32, LONG_MAX, LONG_MIN};
enum { COUNT = sizeof edges / sizeof *edges };

#define CLASSIFY(x) printf(" %d%d%d%d%d%d", __builtin_fpclassify(0, 1, 2, 3, 4, x), __builtin_isnan(x) != 0, __builtin_isinf_sign(x), __builtin_isfinite(x), __builtin_isnormal(x), __builtin_signbit(x) != 0)

static char sized[__builtin_popcount(0xff) + __builtin_clzl(1) + __builtin_bswap16(0x100) + __builtin_ffs(8) + __builtin_strlen("four\0more")];

int main(void) {
    THREE(int, int, int); THREE(unsigned, unsigned, unsigned); THREE(long, long, long); THREE(signed char, int, unsigned);
    THREE(unsigned long, unsigned long, unsigned long); THREE(long, unsigned long, int); THREE(unsigned long, long, long);
    THREE(long, unsigned, unsigned);
    THREE(__int128, __int128, long); THREE(unsigned __int128, unsigned __int128, unsigned __int128);
    THREE(__int128, __int128, __int128);
    for (int i = 1; i < COUNT; i++) {
        long x = edges[i];
        printf("%d %d %d %d %d %d %x %lx\n", __builtin_clzl(x), __builtin_ctzll(x), __builtin_popcountl(x), __builtin_parity(x), __builtin_ffs(x), __builtin_clrsbl(x), __builtin_bswap32(x), __builtin_bswap64(x));
    }
    volatile double floats[] = {0, -0.0, 1, 1e-310, -1e-40, __builtin_inf(), -__builtin_huge_val(), __builtin_nan("")};
    for (int i = 0; i < 8; i++) {
        CLASSIFY(floats[i]); CLASSIFY((float)floats[i]); CLASSIFY((long double)floats[i]);
        printf(" %d%d%d\n", __builtin_isless(floats[i], 1), __builtin_islessgreater(floats[i], 0), __builtin_isunordered(1.0f, floats[i]));
    }
    int variable = edges[3];
    unsigned long typed;
    printf("%zu %d %d %d\n", sizeof sized, __builtin_constant_p(3 * 4), __builtin_constant_p(variable), __builtin_umull_overflow(1L << 40, 1L << 30, &typed));
    printf("%zu %d %d\n", sizeof __builtin_choose_expr(0, 1, 1.0), __builtin_types_compatible_p(const int[], int[3]), __builtin_types_compatible_p(char, signed char));
    char text[8];
    __builtin_memset(text, 'x', 7), __builtin_memcpy(text + 1, "ab", 2), text[7] = 0;
    __builtin_printf("%s %zu %d %g %g\n", text, __builtin_strlen(text), __builtin_abs(-variable), __builtin_sqrt(variable * 8), __builtin_floorf(2.5f));
    if (__builtin_expect(variable == 2 && text[0], 0) || !__builtin_expect(variable, 1)) printf("%ld\n", __builtin_expect(variable + 1, 0));
    __asm__ volatile("" : "+r"(variable) : "r"(text) : "memory");
    __asm__("" : "=r"(typed) : "0"(variable + 5L));
    printf("%d %lu\n", variable, typed);
}
