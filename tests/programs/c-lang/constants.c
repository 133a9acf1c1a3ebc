/* What counts as a constant: the idioms that headers use to measure and to test types, and addresses. */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#define OFFSET(type, member) ((size_t)&((type *)0)->member)
#define IS_CONSTANT(x) _Generic(1 ? (void *)((long)(x) * 0) : (int *)8, int *: 1, void *: 0)
#define ZERO_UNLESS(failure) sizeof(struct { int : -!!(failure); })
#define LENGTH(a) (sizeof(a) / sizeof *(a) + ZERO_UNLESS(__builtin_types_compatible_p(typeof(a), typeof(&*(a)))))

struct record { char tag; double weight; int values[4]; struct { short x, y; } inner; };
static char sized[OFFSET(struct record, inner.y)];
enum { THIRD = OFFSET(struct record, values[2]), OVERFLOWS = __builtin_add_overflow_p(INT_MAX, 1, 0) };
enum large { LARGE = 0x80000000, LARGER };
enum mixed { NEGATIVE = -1, POSITIVE = 0x80000000 };

static int object;
static const intptr_t past = (intptr_t)&object + 4;
static int is_there = &object != NULL, is_absent = !&object;
static long apart = &"text"[3] - &"text"[0];
static const char *chosen = sizeof(int) == 4 ? "four" : "other";

int main(void) {
    int n = 3, array[7];
    static int counted = sizeof((int[]){n, n}) / sizeof(int);
    printf("%zu %d %d %d %d %zu %d\n", sizeof sized, THIRD, OVERFLOWS, IS_CONSTANT(5), IS_CONSTANT(n), LENGTH(array), counted);
    printf("%zu %zu %d %d\n", sizeof(enum large), sizeof(enum mixed), LARGER > 0, POSITIVE > 0);
    printf("%d %d %d %ld %s\n", (int)(past - (intptr_t)&object), is_there, is_absent, apart, chosen);
    printf("%d %s %d\n", __builtin_LINE(), __builtin_FUNCTION(), __builtin_mul_overflow_p(n, 100, (char)0));
}
