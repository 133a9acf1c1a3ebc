/* The string functions at every size and alignment, against the edge of an unmapped page. */
#include "random.h"
#include <sys/mman.h>

enum { SIZE = 1 << 17 };

static char *guarded(void) {
    char *memory = mmap(NULL, SIZE + 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + 4096, SIZE, PROT_READ | PROT_WRITE);
    return memory + 4096;
}

static char *place(char *area, size_t size) {
    size_t gap = below(3) ? below(200) : 0;
    return below(2) ? area + gap : area + SIZE - size - gap;
}

static int sign(int n) { return (n > 0) - (n < 0); }
static long offset(const void *found, const char *base) { return found ? (const char *)found - base : -1; }

static unsigned digest(const char *bytes, size_t size) {
    unsigned sum = 0;
    while (size--) sum = sum * 31 + *bytes++;
    return sum;
}

static void compare_and_search(char *a, char *b, size_t length) {
    static const char *const alphabets[] = {"ab", "aaaaaaab", "abcdefghijklmnopqrstuvwxyzAB\xe9", "a", "0019."};
    const char *alphabet = PICK(alphabets);
    random_text(a, length, alphabet);
    memcpy(b, a, length + 1);
    if (length && below(4)) b[below(length)] = "z\xff"[below(3)];
    size_t limit = below(length + 1);
    printf("%zu: %zu %zu %d %d", length, strlen(b), strnlen(b, limit), sign(memcmp(a, b, length)), sign(strcmp(a, b)));
    printf(" %d %d", sign(strncmp(a, b, limit)), sign(strcasecmp(a, b)));
    printf(" %ld %ld", offset(memchr(b, 'z', limit), b), offset(memrchr(b, 0xff, length), b));
    printf(" %ld %ld", offset(strchr(b, 'z'), b), offset(strrchr(b, 'b'), b));
    printf(" %zu %zu", strspn(b, alphabet), strcspn(b, below(2) ? "z\xff" : "zABCDEFGHIJK"));

    char needle[64];
    random_text(needle, below(4) ? below(8) : below(60), alphabet);
    printf(" %ld %ld", offset(strstr(a, needle), a), offset(strcasestr(a, needle), a));
    printf(" %ld", offset(memmem(a, length, b + limit, length - limit), a));
    char other[8];
    random_text(needle, below(6), "0019."), random_text(other, below(6), "0019.");
    printf(" %d\n", sign(strverscmp(needle, other)));
}

static void move_and_fill(char *area, size_t length) {
    size_t span = 2 * length + 64;
    for (size_t i = 0; i < span; i++) area[i] = (char)(i * 7 + i / 256);
    size_t reach = below(2) ? 64 : length + 64, to = below(reach), from = below(reach);
    memmove(area + to, area + from, length);
    printf("%u", digest(area, span));
    memset(area + from, 200, length);
    printf(" %u\n", digest(area, span));
}

int main(void) {
    char *first = guarded(), *second = guarded();
    for (int i = 0; i < 10000 * ROUNDS; i++) {
        size_t length = i % 500 == 0 ? below(SIZE / 2 - 200) : below(2) ? below(40) : below(1000);
        char *a = place(first, length + 1), *b = place(second, length + 1);
        compare_and_search(a, b, length);
        move_and_fill(place(first, 2 * length + 64), length);
    }
}
