// What `alloca` gives lasts until the function returns, even when a variable-length array ends before that.
#include <alloca.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    char *kept[3];
    for (int i = 0; i < 3; i++) {
        char outer[argc + 20];
        {
            char inner[argc + 40];
            sprintf(inner, "word %d", i);
            kept[i] = strcpy(alloca(16), strcpy(outer, inner));
        }
    }
    char *later = memset(alloca(400), 'x', 400);
    printf("%s, %s, %s, %c\n", kept[0], kept[1], kept[2], later[argc]);
}
