// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <stdlib.h>
#include <glob.h>
int main(void) {
    system("mkdir -p w/a/sub w/b && touch w/a/sub/x");
    glob_t g = {0};
    int r = glob("w/*/sub/*", GLOB_ERR, 0, &g);
    printf("result %d, %zu paths\n", r, g.gl_pathc);
}
