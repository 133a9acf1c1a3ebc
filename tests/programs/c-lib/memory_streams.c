/* Streams over memory and over the program's own functions. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

static ssize_t shout(void *cookie, const char *bytes, size_t size) {
    printf("%s<%.*s>\n", (const char *)cookie, (int)size, bytes);
    return size;
}

int main(void) {
    char input[] = "12 34\nlast", line[16];
    FILE *file = fmemopen(input, sizeof input - 1, "r");
    int a, b;
    printf("%d ", fscanf(file, "%d %d ", &a, &b));
    printf("%d %d %ld ", a, b, ftell(file));
    printf("%s ", fgets(line, sizeof line, file));
    printf("%d\n", feof(file));
    fclose(file);

    char room[16] = "start";
    file = fmemopen(room, sizeof room, "a");
    fputs("+more", file);
    fclose(file);
    puts(room);

    char *grown;
    size_t size;
    file = open_memstream(&grown, &size);
    for (int i = 0; i < 100; i++) fprintf(file, "%d,", i);
    fflush(file);
    printf("%zu %.10s\n", size, grown);
    fseek(file, 2, SEEK_SET);
    fputs("X", file);
    fclose(file);
    printf("%zu %.3s\n", size, grown);
    free(grown);

    /* This one is never closed, and exit must leave it alone. */
    fputs("forgotten", open_memstream(&grown, &size));

    file = fopencookie("cookie", "w", (cookie_io_functions_t){.write = shout});
    fputs("held ", file);
    fputs("until exit", file);
    fflush(NULL);
}
