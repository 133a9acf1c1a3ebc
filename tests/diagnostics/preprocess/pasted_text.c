int puts(const char *);

int main(void) {
    puts(“hello”)；
    int n = 3 − 1;
    n = n @ 2;
    puts("unfinished);
    return n;
}
