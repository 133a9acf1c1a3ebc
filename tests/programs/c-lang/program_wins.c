/* A program may use, for its own ends, names that the built-in headers declare beyond ISO C. */
static int index = 3;
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef char uint;
enum { random = 8 };
double y1 = 0.5;

static int getline(char line[], int limit) { return snprintf(line, limit, "line"); }

static atoi(text) char *text; { return *text; }

int main(void) {
    char line[8];
    printf("%d %zu %d %g %d %d\n", index, sizeof(uint), random, y1, getline(line, sizeof line), atoi("1"));
}
