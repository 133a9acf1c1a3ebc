#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define FIELD(name) point.##name

struct { int x; } point;

int main(void) {
    int most = MAX(1, 2, 3);
    most += FIELD(x);
    return MAX(most, 2;
}
