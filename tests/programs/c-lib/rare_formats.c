/* Arguments by position, %n, %m, pointers, scansets and allocating conversions. */
#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    printf("%3$s %1$*4$.*5$f %2$Lg %3$.2s %6$d\n", 3.14159, 2.5L, "text", 8, 2, 7);
    int before, after;
    printf("ab%ncdef%n %*d|%-*d|\n", &before, &after, -4, 1, 3, 2);
    errno = ENOENT;
    printf("%d %d %m %.2m %p %p %#o %#x %.0d|\n", before, after, (void *)0, (void *)0xbeef, 0, 0, 0);
    printf("%" PRId64 " %" PRIxPTR " %'d %c%5c\n", INT64_MIN, UINTPTR_MAX, 1234567, 'a', 'b');
    printf("%d %d\n", snprintf(NULL, 0, "%256d", 1), snprintf(NULL, 0, "%f", 1e308));

    char *text, *word, *rest;
    printf("%d ", asprintf(&text, "%300s,%s", "padded", "tail end"));
    printf("%d ", sscanf(text, " %m[a-z],%m[^\n]", &word, &rest));
    printf("%s|%s\n", word, rest);
    free(text), free(word), free(rest);

    double x, y;
    printf("%d ", sscanf("0x1.8p1 -Infinity", "%2$lf %1$lf", &x, &y));
    printf("%g %g %d %d\n", x, y, sscanf("  ", "%d", &before), sscanf("x", "%d", &before));
    fflush(stdout);
    dprintf(1, "%s\n", "straight to the descriptor");
}
