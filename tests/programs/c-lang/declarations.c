/* Declarators, scopes, linkage, old-style definitions, inline functions and attributes on declarations. */
#include <stdio.h>

static int twice(int n) { return 2 * n; }
static int (*choose(char which, int (*fallback)(int)))(int) { return which ? twice : fallback; }
static int (*(*table(void))[2])(int) { static int (*functions[2])(int) = {0, twice}; return &functions; }
typedef int unary(int);
unary negate;
int negate(int n) { return -n; }

int tentative, tentative, unsized[];
extern int tentative;
int unsized[3];
static int hidden = 5;

static double old(c, f, p, implied) char c; float f; int *p; { return c + f + *p + implied; }
static int prototyped(short);
static int prototyped(s) short s; { return s; }
static implicit() { register n = 4; return n; }
static int from_list(enum { FIRST = 7 } e) { return e + FIRST; }

inline int shared(int n) { return n + 1; }
extern int shared(int);
static inline int never_used(void) { extern int nowhere(void); return nowhere(); }
static inline void in_assembly(void) { __asm__("cpuid"); }
static inline int counter(void) { static int count; return ++count; }
static inline int used_late(void) { return counter() + counter(); }
extern inline __attribute__((gnu_inline)) int replaced(void) { return 1; }
int replaced(void) { return 1; }

int target(void) { return 11; }
int other_name(void) __attribute__((alias("target")));
extern int renamed(void) __asm__("target");
extern int absent(void) __attribute__((weak));
static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
__attribute__((destructor)) static void last(void) { puts(__func__); }

typedef union { int *number; const char *text; } __attribute__((transparent_union)) either;
static int first_byte(either e) { return e.text ? *e.text : -1; }

struct node { int value; };
typedef int bool;
enum { false, true };

int main(void) {
    printf("%d %d %d\n", choose(1, 0)(4), (*choose(0, negate))(4), (*table())[1](5));
    int hidden = 6, number = 65;
    { extern int tentative; tentative = hidden; }
    { struct node; struct list { struct node *head; }; struct node { char text[9]; }; printf("%zu\n", sizeof *(struct list){0}.head); }
    printf("%d %zu %g %d %d %d\n", tentative, sizeof unsized, old(300, 0.1, &number, 2), prototyped(-2), implicit(), from_list(1));
    int (*pointer)(int) = shared;
    printf("%d %d %d %d\n", shared(1), pointer(2), used_late(), replaced());
    printf("%d %d %d %d\n", other_name(), renamed(), absent ? absent() : -1, order);
    printf("%d %d %d\n", first_byte(&number), first_byte("B"), first_byte(0));
    bool yes = true;
    __auto_type inferred = 1.5f;
    printf("%zu %zu %d\n", sizeof yes, sizeof inferred, ((union u { int i; float f; })inferred).i);
}
