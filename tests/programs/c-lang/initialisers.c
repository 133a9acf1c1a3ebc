/* Brace elision, designators, ranges, strings and unions, each in a static and an automatic object. */
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static void dump(const char *name, const void *object, size_t size) {
    printf("%s %zu:", name, size);
    for (size_t i = 0; i < size; i++) printf(" %x", ((const unsigned char *)object)[i]);
    printf("\n");
}

static void dirty(void) {
    volatile char junk[4096];
    for (int i = 0; i < 4096; i++) junk[i] = 0x55;
}

#define BOTH(type, suffix, ...)                                                                       \
    do {                                                                                              \
        static type fixed suffix = __VA_ARGS__;                                                       \
        type automatic suffix = __VA_ARGS__;                                                          \
        dump(#type #suffix, &fixed, sizeof fixed);                                                    \
        if (sizeof fixed != sizeof automatic || memcmp(&fixed, &automatic, sizeof fixed))             \
            dump("differs", &automatic, sizeof automatic);                                            \
    } while (0)

struct pair { char a, b; };
struct nest { struct pair p[2]; char tail[3]; char last; };
struct anonymous { char a; union { char b; struct { char c, d; }; }; char e; };
struct bits { unsigned char a : 3, : 2, b : 3; signed char c : 4, d : 4; };
union choice { struct pair p; char text[4]; };
struct flexible { short count; short items[]; };

static void constants(void) {
    BOTH(char, [], "abc");
    BOTH(char, [3], "abc");
    BOTH(char, [6], {"abc"});
    BOTH(char, [][3], {"a", {"bc"}, 'd', 'e'});
    BOTH(wchar_t, [], L"aé");
    BOTH(unsigned short, [], u"a\U0001F600");
    BOTH(char, [2][3], {1, 2, 3, 4});
    BOTH(char, [][2], {{1}, 2, 3, [3][1] = 4, 5});
    BOTH(struct nest, , {1, 2, 3, 4, "xy", 5});
    BOTH(struct nest, , {{1}, .p[1].b = 2, 3, 4});
    BOTH(struct nest, [], {[1].last = 1, 2, [0] = {.tail[1] = 3}});
    BOTH(struct anonymous, , {.c = 1, 2, 3});
    BOTH(struct anonymous, , {1, 2, 3});
    BOTH(struct bits, , {5, 6, -1, 7});
    BOTH(struct bits, , {.d = -8, .a = 7, .a = 2});
    BOTH(union choice, , {.text = "abcd", .p.b = 1});
    BOTH(union choice, [], {1, 2, {.text = "z"}});
    BOTH(char, [], {[2 ... 5] = 9, [3] = 1, 2});
    BOTH(struct pair, [4], {[0 ... 2] = {1, 2}, [1 ... 3].b = 7});
    BOTH(char, [3][3], {[0 ... 1] = {[1 ... 2] = 4}, [1 ... 2][0 ... 1] = 5});
    BOTH(short, , {7});
    BOTH(short, [16], {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, -14});
    BOTH(struct pair, , {});
    BOTH(_Bool, [], {0.5, 256, -1, 0});
    BOTH(float, [], {1, 1.5 * 2, -0.0, 1e39 < 1 ? 1 : 16777217});
    BOTH(struct pair, [], {(struct pair){1, 2}, {b: 3}});
}

static int calls;
static char next(void) { return ++calls; }

static const int base = 40;
static int derived = base + 2, letter = "hello"[1];
static struct flexible table = {3, {7, 8, 9}}, after = {1};
extern int later[];
static int *into = later + 2;
int later[] = {1, 2, 3};
static const char *const names[] = {"zero", [2] = "two" + 1, [0] = "nil"};

int main(void) {
    dirty();
    constants();
    char once[5] = {[1 ... 3] = next()};
    dump("once", once, sizeof once);
    struct pair whole = {next(), 9};
    struct nest mixed = {whole, 1, 2, {next()}};
    dump("mixed", &mixed, sizeof mixed);
    for (int i = 0; i < 2; i++) {
        char *fresh = (char[3]){i};
        dump("fresh", fresh, 3);
        fresh[2] = 5;
    }
    whole = (struct pair){whole.b, whole.a};
    dump("swapped", &whole, sizeof whole);
    struct self { struct self *me; } self = {&self};
    printf("%d %d %d %d %d %d %s %s\n", derived, letter, table.items[2], after.count, *into, self.me == &self, names[0], names[2]);
}
