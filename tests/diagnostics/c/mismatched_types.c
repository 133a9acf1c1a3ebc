#include <string.h>

struct point { int x, y; };
void move(struct point *point, int by);

int main(void) {
    int x = "hello";
    char letter = "a";
    struct point p = 1, *q = &p;
    int *address = 4096;
    const char *text = "text";
    char *writable = text;
    long *wrong = &x;
    move(p, 1);
    move(q);
    x = move(q, 1);
    x = strlen(text, 2);
    x = q.x + p->y + p.z;
    x = 1.5 % 2 + (text + text) + (p == p) + *x + x[1] + text[0.5] + x();
    x = (int)p + (x ? p : 1);
    if (p) letter = 300;
    return q;
}
