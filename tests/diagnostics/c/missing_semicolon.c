struct point { int x, y; }

int square(int n) {
    int result = n * n
    return result
}

int main(void) {
    struct point p = {1, 2};
    do p.x++; while (p.x < 3)
    return square(p.x) + missing;
}
