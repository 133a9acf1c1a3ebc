/* Sizes, alignments and bit-fields, with and without packing. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define SHOW(type) printf("%s: %zu %zu\n", #type, sizeof(type), _Alignof(type))
#define SET(type, member, value)                                                        \
    do {                                                                                \
        type object;                                                                    \
        volatile long long given = value;                                               \
        memset(&object, 0, sizeof object);                                              \
        long long stored = object.member = given;                                       \
        printf("%s.%s: %lld %lld,", #type, #member, stored, (long long)object.member);  \
        for (size_t i = 0; i < sizeof object; i++) printf(" %x", ((unsigned char *)&object)[i]); \
        memset(&object, 0xff, sizeof object);                                           \
        object.member = 0;                                                              \
        printf(",");                                                                    \
        for (size_t i = 0; i < sizeof object; i++) printf(" %x", ((unsigned char *)&object)[i]); \
        printf("\n");                                                                   \
    } while (0)

typedef struct { char a; int b : 4; int c : 29; char d; } straddle;
typedef struct { char a; int : 0; char b; long : 3; } unnamed;
typedef struct { char a; int b : 20; } three_bytes;
typedef struct __attribute__((packed)) { char a : 3; long b : 63; unsigned c : 17; _Bool d : 1; } tight;
typedef struct { long a : 40; unsigned long b : 24, c : 64; short d : 9, e : 9; } longs;
typedef union { int a : 3; char b; long : 40; } overlay;
#pragma pack(push, 2)
typedef struct { char a; long b; int c : 20, d : 20; } paired;
#pragma pack(pop)
typedef struct { char a; int b __attribute__((packed)); _Alignas(32) char c; } mixed;
typedef struct { char a; } __attribute__((aligned)) greatest;
typedef int loose __attribute__((aligned(1)));
typedef struct { char a; loose b; } holds_loose;
typedef struct { char a; long double b[]; } flexible;
typedef struct { } empty;
typedef enum __attribute__((packed)) { SMALL = 200 } tiny;
typedef enum { HUGE_VALUE = 1L << 40, NEXT } huge;
typedef enum late late;
enum late { BELOW = -1 };
typedef struct { enum { OFF, ON, BOTH = 3 } state : 2; } holds_enum;
typedef unsigned half __attribute__((mode(HI)));

int main(void) {
    SHOW(straddle); SHOW(unnamed); SHOW(three_bytes); SHOW(tight); SHOW(longs); SHOW(overlay); SHOW(paired); SHOW(mixed);
    SHOW(greatest); SHOW(holds_loose); SHOW(flexible); SHOW(empty); SHOW(tiny); SHOW(huge); SHOW(half); SHOW(__int128);
    SET(straddle, b, 9); SET(straddle, c, -2); SET(three_bytes, b, 0x12345678);
    SET(tight, b, 0x5123456789abcdef); SET(tight, c, -1); SET(tight, d, 4);
    SET(longs, a, -5); SET(longs, b, 0x1234567); SET(longs, c, -2); SET(longs, e, 300);
    SET(overlay, a, 5); SET(paired, d, 0xabcde); SET(holds_enum, state, 3);
    printf("%zu %zu %zu %ld %d\n", offsetof(mixed, c), offsetof(unnamed, b), offsetof(flexible, b[2]), NEXT, (late)-1 < 0);
    straddle s = {.b = 7};
    int before = s.b++, after = --s.b, product = s.b *= 1.9;
    printf("%d %d %d\n", before, after, product);
    _Alignas(64) char local[3];
    static _Alignas(256) char fixed;
    printf("%d %d\n", (int)((size_t)local % 64), (int)((size_t)&fixed % 256));
}
