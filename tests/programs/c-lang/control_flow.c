/* Jumps of every kind, and the cleanups and statement expressions that they leave. */
#include <stdio.h>

static void note(int *value) { printf("[%d]", *value), *value = -1; }
#define NOTED __attribute__((cleanup(note))) int

struct large { long a, b, c; };
static void spoil(struct large *large) { large->b = 0; }
static struct large kept(void) { __attribute__((cleanup(spoil))) struct large large = {1, 2, 3}; return large; }

static struct large rotated(const struct large *from, int turns) {
    struct large next = {from->b, from->c, from->a};
    if (turns == 0) return *from;
    return rotated(&next, turns - 1);
}

static int leave(int way) {
    NOTED outer = 1;
    for (NOTED i = 10; i < 12; i++) {
        NOTED inner = 2;
        switch (way) {
        case 0: continue;
        case 1: { NOTED deepest = 3; break; }
        case 2: goto out;
        case 3: return inner + outer;
        default: way = 5 + ({ NOTED held = 4; if (way == 4) break; held; });
        }
        break;
    }
out:
    return way;
}

static const char *range(unsigned long n) {
    switch (n) {
    case 0 ... 9: case 11: return "few";
    case 1000 ... 1000000: return "many";
    default: if (n == 10) return "ten"; else case -5UL ... -1UL: return "other";
    case 1UL << 63: ;
    }
    return "top";
}

static int narrow(signed char c) {
    switch (c) { case -1: return 1; case 255: return 2; }
    switch (c) default: return 3;
}

#define FIND(limit) ({ __label__ found; int n = 0; for (;; n++) if (n * n > limit) goto found; found: n; })

static int into_loop(int n) {
    int steps = 0;
    if (n & 1) goto middle;
    while (0) { middle: steps += 100; }
    if (0) { late: return steps; }
    do { if (n == 2) continue; steps++; } while (0);
    for (;; steps++) if (({ if (steps > 105) goto late; 0; })) break;
}

static int by_distance(int way) {
    static const int distances[] = {&&first - &&first, &&second - &&first, (char *)&&third - (char *)&&first};
    goto *(&&first + distances[way]);
first: way += 10;
second: way += 100;
third: return way;
}

static int side;
static int effect(int n) { return side = side * 10 + n, n; }

int main(void) {
    for (int way = 0; way < 6; way++) printf(" %d\n", leave(way));
    printf("%ld %d %d %d\n", kept().b, by_distance(0), by_distance(1), by_distance(2));
    unsigned long samples[] = {3, 10, 11, 12, 1000, 1000001, -2, 1UL << 63};
    for (int i = 0; i < 8; i++) printf("%s ", range(samples[i]));
    printf("%d %d %d %d\n", narrow(-1), narrow(5), FIND(50), FIND(5) + into_loop(1) + into_loop(2));
    effect(1) && effect(0) && effect(2) || effect(3) || effect(4);
    effect(0) ? effect(5) : effect(6) ? (void)effect(7) : (void)effect(8);
    int chosen = effect(9) ?: effect(1);
    printf("%d %d %d %d\n", side, chosen, !(0.0 / side), !!(side && -0.0));
    struct large a = {1, 2, 3}, b = {4, 5, 6}, c;
    printf("%ld %ld %ld\n", (side ? a : b).c, (c = b).a, (side++, ({ a; })).b);
    a = rotated(&a, 2);
    printf("%ld %ld %ld\n", a.a, a.b, a.c);
}
