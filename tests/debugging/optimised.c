/* Something for most passes to do. Every variable has a value from the line that declares it. */
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))

struct point { int x, y; };
struct wide { long a, b, c; };
volatile int seed = 3;
int table[40];

APART void use(long value) { seed += value == 12345; }
APART void look(int *cells) { use(cells[0]); }

static int square(int n) {
    int product = n * n;
    use(product);
    return product;
}

static int distance(struct point from, struct point to) {
    int across = to.x - from.x;
    int down = to.y - from.y;
    return square(across) + square(down);
}

APART long reassigned(long a, long b) {
    long kept = a;
    a = 7;
    use(kept);
    a = b + 1;
    use(b);
    if (b > 4)
        kept = 9;
    use(a);
    b = 0;
    use(1);
    return a;
}

APART int swapped(int turns) {
    int low = 1, high = 2;
    for (int i = 0; i < turns; i++) {
        int before = low;
        low = high;
        high = before + low;
        use(before);
    }
    return low;
}

APART int unrolled(int start) {
    int total = start;
    for (int i = 0; i < 3; i++) {
        int unread = total * 5;
        total = total * 3 + seed;
        table[i] = total;
    }
    return total;
}

APART int vectorised(int count, int scale) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        int term = table[i] * (scale + 1);
        sum += term;
    }
    return sum;
}

APART int chosen(int value, int mode) {
    int sign = 1;
    if (value < 0) {
        sign = -1;
        value = -value;
    }
    switch (mode) {
    case 0: value += 10; break;
    case 1: use(value); break;
    case 2: sign = 0; break;
    default: value *= 2;
    }
    if (sign > 0)
        use(value);
    return value;
}

APART double crowded(int a, int b, int c, int d, int e, int f, char g, double h) {
    int i = a * b, j = c * d, k = e * f;
    float half = h / 2;
    use(i);
    use(j + k);
    return a + b + c + d + e + f + g + h + i + j + k + half;
}

APART long in_memory(struct wide whole, int turns) {
    int cells[4] = {1, 2, 3, 4};
    look(cells);
    cells[1] = 50;
    table[0] = seed;
    cells[1] = 60;
    for (int i = 0; i < turns; i++) {
        cells[2] += i * seed;
        table[i] = i;
    }
    look(cells);
    return whole.a + whole.c;
}

APART int overwritten(int mode) {
    char marks[4] = "abc";
    use(marks[mode]);
    marks[0] = 'x';
    table[1] = seed;
    if (mode) {
        table[2] = seed;
        marks[0] = 'y';
    } else {
        marks[0] = 'z';
    }
    table[3] = seed;
    marks[1] = mode;
    int high = mode * 7;
    marks[2] = mode >> 8;
    return marks[seed - 1] + high;
}

static int greatest_divisor(int a, int b) {
    if (b == 0)
        return a;
    return greatest_divisor(b, a % b);
}

int main(void) {
    struct point corner = {seed, 4};
    struct point middle = {1, seed + 6};
    struct wide whole = {seed, 20, 30};
    long total = distance(corner, middle);
    total += reassigned(seed, seed + 2) + reassigned(seed + 1, seed);
    total += swapped(seed + 1);
    total += unrolled(seed);
    total += vectorised(seed + 8, seed);
    for (int mode = 0; mode <= seed; mode++)
        total += chosen(3 - 2 * mode, mode);
    total += crowded(seed, seed + 1, seed + 2, seed + 3, seed + 4, seed + 5, seed + 'a', seed / 2.0);
    total += in_memory(whole, seed);
    total += overwritten(seed - 3) + overwritten(seed - 2);
    total += greatest_divisor(seed * 14, seed * 4);
    printf("%ld\n", total);
}
