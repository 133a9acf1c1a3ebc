// options: -std=gnu89 -fwrapv -funsigned-char -fcommon
/* The options that change the language. */
int printf();
int merged;

inline int exported(n) { return n + 1; }

main() {
    volatile int largest = 2147483647;
    int n = largest, restrict = 0;
    char c = -1;
    for (n -= 2; n > 0; n++) restrict++;
    printf("%d %d %d %d %d\n", restrict, c, '\xff', later(2) + merged, exported(strlen("four")));
    return 0;
}

later(n) { return n * 3; }
