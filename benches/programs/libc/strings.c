/* The string functions, on sizes spread evenly up to a limit and at every alignment. */
#include "../cases.h"
#include <ctype.h>

enum { PIECES = 64 };

static struct piece {
    char *a, *b;
    size_t size;
} pieces[PIECES];

/* Gives a number of rounds that takes about as long for any limit. */
static long prepare(long limit) {
    for (struct piece *piece = pieces; piece < pieces + PIECES; piece++) {
        piece->size = 1 + next() % limit;
        piece->a = (char *)malloc(piece->size + 65) + next() % 64;
        piece->b = (char *)malloc(piece->size + 65) + next() % 64;
        for (size_t i = 0; i < piece->size; i++) piece->a[i] = piece->b[i] = 'a' + next() % 26;
        piece->a[piece->size] = piece->b[piece->size] = 0;
    }
    return 200000000 / (limit + 400);
}

#define CASE(name, slowness, work) \
    static uint64_t name(long limit) { \
        uint64_t sum = 0; \
        for (long rounds = prepare(limit) / slowness; rounds; rounds--) { \
            for (struct piece *volatile first = pieces, *p = first; p < pieces + PIECES; p++) sum += (work); \
        } \
        return sum; \
    }

CASE(copy, 1, *(char *)memcpy(p->b, p->a, p->size))
CASE(move, 1, *(char *)memmove(p->a + 1, p->a, p->size))
CASE(fill, 1, *(char *)memset(p->a, (int)rounds, p->size))
CASE(length, 1, strlen(p->a))
CASE(find, 1, !memchr(p->a, '!', p->size))
CASE(find_in_string, 1, !strchr(p->a, '!'))
CASE(compare, 1, !memcmp(p->a, p->b, p->size))
CASE(compare_strings, 1, !strcmp(p->a, p->b))
CASE(copy_string, 1, *strcpy(p->b, p->a))
CASE(search, 3, !strstr(p->a, "needle"))
CASE(span, 3, strcspn(p->a, " \t\n"))
CASE(compare_folded, 3, !strcasecmp(p->a, p->b))
CASE(classify, 1, !isalpha(p->a[0]) + !isspace(p->b[0]) + toupper(p->a[1]))

CASES({"memcpy 16", copy, 16}, {"memcpy 200", copy, 200}, {"memcpy 4k", copy, 4000}, {"memcpy 1M", copy, 1000000},
      {"memmove 1k", move, 1000}, {"memset 64", fill, 64}, {"memset 4k", fill, 4000}, {"strlen 16", length, 16},
      {"strlen 200", length, 200}, {"strlen 4k", length, 4000}, {"memchr 64", find, 64}, {"memchr 4k", find, 4000},
      {"strchr 64", find_in_string, 64}, {"memcmp 32", compare, 32}, {"memcmp 4k", compare, 4000},
      {"strcmp 16", compare_strings, 16}, {"strcmp 200", compare_strings, 200}, {"strcpy 32", copy_string, 32},
      {"strstr 1k", search, 1000}, {"strcspn 32", span, 32}, {"strcasecmp 16", compare_folded, 16},
      {"ctype", classify, 16})
