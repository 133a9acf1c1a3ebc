#include <stdio.h>

int main(void) {
    int number = 1;
    long big = 2;
    double real = 3;
    char word[8];
    printf("%d %s %f\n", real, number, number);
    printf("%d %d\n", big, sizeof word);
    printf("%d %d\n", number);
    printf("done\n", number);
    printf("100%\n");
    scanf("%d %f %s", number, &real, &word);
    printf("%5.*f %lld %zu %c %p %% %hhx %u\n", number, 1.0f, big, sizeof word, word[0], word, 'a', number);
    scanf("%*d %7[^]\n] %lf", word, &real);
}
