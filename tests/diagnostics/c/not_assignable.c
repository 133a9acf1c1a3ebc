struct fixed { const int id; unsigned flag : 1; };

int main(void) {
    const int limit = 3;
    char name[8];
    register int fast = 0;
    struct fixed a = {1}, b = {2};
    limit = 4;
    name = "text";
    fast + 1 = 2;
    a = b;
    main++;
    return &fast != &a.flag || &3;
}
