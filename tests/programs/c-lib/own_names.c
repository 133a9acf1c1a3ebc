/* A textbook's own getline, index, read and malloc replace the library's, and the library goes on working. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int index, y1 = 4, time;
static char pool[1 << 16];
static size_t used;

void *malloc(size_t size) { return pool + (used += (size + 15) & ~15UL) - ((size + 15) & ~15UL); }
void free(void *memory) { (void)memory; }
static int read(void) { return getchar(); }

int getline(char line[], int limit) {
    int c, length = 0;
    while (length < limit - 1 && (c = read()) != EOF && c != '\n') line[length++] = (char)c;
    line[length] = 0;
    return length;
}

int main(void) {
    char line[20];
    while (getline(line, sizeof line) > 0) printf("%d %s\n", ++index * y1 + time, strdup(line));
    printf("%zu\n", used);
}
