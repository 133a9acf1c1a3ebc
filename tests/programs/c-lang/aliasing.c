/* Punning that is in plain sight works, however hard the optimiser tries. */
#include <stdio.h>
#include <string.h>

union pun { float f; unsigned u; unsigned short halves[2]; };
typedef unsigned short __attribute__((may_alias)) any_short;
static float global;

__attribute__((noinline)) static unsigned through_union(union pun *a, union pun *b) { a->u = 1, b->f = 2; return a->u + a->halves[1]; }
__attribute__((noinline)) static float through_cast(float *f) { *f = 1; *(unsigned *)f += 1 << 23; return *f; }
__attribute__((noinline)) static int through_char(int *i, char *c) { *i = 1, *c = 2; return *i; }
__attribute__((noinline)) static int through_attribute(int *i, any_short *s) { *i = 1, s[1] = 2; return *i; }
__attribute__((noinline)) static int through_sign(int *i, unsigned *u) { *i = 1, *u = 2; return *i; }
struct tagged { char tag; };
__attribute__((noinline)) static int through_member(struct tagged *t, char *c) { t->tag = 1, *c = 2; return t->tag; }

int main(void) {
    union pun pun;
    struct tagged tagged;
    float f;
    int i;
    printf("%x %g %d", through_union(&pun, &pun), through_cast(&f), through_char(&i, (char *)&i));
    printf(" %d %d %d\n", through_attribute(&i, (any_short *)&i), through_sign(&i, (unsigned *)&i), through_member(&tagged, &tagged.tag));
    unsigned *volatile bits = (unsigned *)&global;
    global = 1;
    *bits += 1 << 23;
    f = global;
    memcpy(&i, &f, sizeof i);
    printf("%x\n", i);
}
