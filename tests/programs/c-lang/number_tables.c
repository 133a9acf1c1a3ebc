// Runs of plain numbers in static arrays take a short cut, which must leave the cursor where the long way would.
#include <stdio.h>

#define SHOW(object) show(#object, &object, sizeof object)
static void show(const char *name, const void *bytes, size_t size) {
    printf("%s:", name);
    for (size_t i = 0; i < size; i++) printf(" %x", ((const unsigned char *)bytes)[i]);
    puts("");
}

static unsigned char bytes[] = {1, 2, 0xff, 010, 3, 4u, 5, 1 + 5, 7, 1e1, 0b11, 0, 0,};
static signed char wrapped[6] = {1, 127, 128, 255, 0};
static short rows[][3] = {1, 2, 3, 4, 65535, 6, 7, 8, };
static long wide[] = {1, 4294967295, 0xffffffff, 4294967296, 2, };
static int revisited[] = {[4] = 9, 10, 11, [0] = 1, 2, 3, 4, 5, 6, 7, 8, 9};
static char ranged[8] = {[1 ... 2] = 1, 2, 3, 4};
static _Bool truths[] = {0, 2, 3, 0};
static float floats[] = {1, 2, 3};
static struct {
    char first[3];
    char after;
    unsigned char low : 4, high : 4;
} records[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
static union {
    char pair[2];
    int whole;
} unions[] = {1, 2, 3, 4, 5, 6};

int main(void) {
    SHOW(bytes), SHOW(wrapped), SHOW(rows), SHOW(wide), SHOW(revisited), SHOW(ranged), SHOW(truths), SHOW(floats);
    SHOW(records), SHOW(unions);
}
