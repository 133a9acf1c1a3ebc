#include <stdio.h>

int main(void) {
    int n;
    printf("A number: ");
    if (scanf("%d", &n) != 1)
        return 1;
    for (int d = 2; d <= n; d++) {
        while (n % d == 0) {
            printf("%d\n", d);
            n /= d;
        }
    }
}
