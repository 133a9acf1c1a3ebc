#include <stdio.h>
#include <stdlib.h>

struct point { int x, y; };
enum colour { RED, GREEN = 5 };
struct shape {
    const char *name;
    struct point corners[2];
    enum colour colour;
    unsigned filled : 1, layer : 3;
    struct shape *next;
};

double scale = 2.5;

__attribute__((noinline)) int area(const struct shape *shape) {
    static int calls;
    int width = shape->corners[1].x - shape->corners[0].x;
    int height = shape->corners[1].y - shape->corners[0].y;
    calls++;
    return width * height;
}

static int compare(const void *a, const void *b) {
    return area(a) - area(b);
}

int main(void) {
    struct shape shapes[2] = {{"door", {{1, 2}, {4, 8}}, GREEN, 1, 5, &shapes[1]}, {"tile", {{0, 0}, {2, 2}}}};
    int total = 0;
    for (int i = 0; i < 2; i++) {
        int total_before = total;
        total = total_before + area(&shapes[i]);
    }
    {
        long total = -7;
        printf("%ld\n", total);
    }
    qsort(shapes, 2, sizeof shapes[0], compare);
    printf("%d %s %g\n", total, shapes[0].name, scale);
    return 0;
}
