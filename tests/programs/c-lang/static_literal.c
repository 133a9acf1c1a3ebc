#include <stdio.h>
static int next(void) { return ++(static int[]){5, 10}[1]; }
int main(void) {
    next();
    printf("%d %d\n", next(), (constexpr struct { int a; }){7}.a);
}
