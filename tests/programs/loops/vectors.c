// Loops that become vector code, at every short length and with their arrays overlapping in every way.
#include <stdio.h>
#include <string.h>

#define KERNEL(name, type, body)                                             \
    __attribute__((noinline)) static long name(void *to, void *from, int n) { \
        type *a = to, *b = from;                                             \
        long result = 0;                                                     \
        body;                                                                \
        return result + (a == b);                                            \
    }

typedef unsigned char u8;
typedef unsigned short u16;

KERNEL(add, unsigned, for (int i = 0; i < n; i++) a[i] += 3 * b[i])
KERNEL(bytes, u8, while (n--) *a++ ^= *b++ + 1)
KERNEL(down, unsigned, for (int i = n; i >= 1; i--) a[i] = b[i - 1] + i)
KERNEL(relax, int, for (int i = 0; i < n; i++) if (b[i] / 2 < a[i]) a[i] = b[i] / 2)
KERNEL(lower, int, for (int i = n; i > 0; i--) if (b[i] < a[i]) a[i] = b[i])
KERNEL(scale, unsigned, for (int i = 0; i < n; i++) a[i] += b[2] * b[i])
KERNEL(slide, u16, a += n + 1; n++; do { unsigned m = *--a; *a = m >= 999 ? m - 999 : 0; } while (--n))
KERNEL(narrow, u8, for (int i = 0; i < n; i++) a[i] = (b[i] * 77 + b[i + 1] * 150) >> 8)
KERNEL(widen, u8, for (int i = 0; i < n; i++) ((unsigned *)a)[i] = b[i])
KERNEL(count, u8, int c = 0; for (int i = 0; i < n; i++) c += a[i] > b[i]; result = c)
KERNEL(most, int, int m = -5; for (unsigned i = 0; i < (unsigned)n; i++) if (a[i] > m) m = a[i]; result = m)
KERNEL(last, unsigned, unsigned x = 0; for (int i = 0; i < n; i++) a[i] = x = b[i] >> 1; result = x)
KERNEL(clear, long, for (long *end = a + n; a != end; a++) *a = 0)
KERNEL(series, u8, for (int i = 3; i <= 5 * n; i += 2) result += 7L * i + n)

static const struct {
    const char *name;
    long (*run)(void *, void *, int);
} KERNELS[] = {
#define ROW(name) {#name, name}
    ROW(add),    ROW(bytes), ROW(down),  ROW(relax), ROW(lower), ROW(scale), ROW(slide),
    ROW(narrow), ROW(widen), ROW(count), ROW(most),  ROW(last),  ROW(clear), ROW(series),
};

// Nothing is stored here, so the loop must not write the old values back.
static const int READ_ONLY[16] = {0};

int main(void) {
    static unsigned long pattern[64], memory[64];
    for (int i = 0; i < 64; i++) pattern[i] = (i + 1) * 0x9e3779b97f4a7c15;
    for (size_t k = 0; k < sizeof KERNELS / sizeof *KERNELS; k++) {
        unsigned long hash = 0;
        for (int n = 0; n < 40; n += n < 9 ? 1 : 8) {
            for (int apart = -24; apart <= 24; apart += 4) {
                memcpy(memory, pattern, sizeof memory);
                hash += KERNELS[k].run(memory + 8, (char *)(memory + 8) + apart, n);
                for (int i = 0; i < 64; i++) hash = hash * 31 + (memory[i] ^ memory[i] >> 29);
            }
        }
        printf("%s %016lx\n", KERNELS[k].name, hash);
    }
    int larger[16] = {1, 2, 3};
    return lower((void *)READ_ONLY, larger, 15);
}
