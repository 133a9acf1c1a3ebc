// run: $CC -w $SRC -o t && ./t
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <glob.h>
int main(void) { system("mkdir w && touch w/a w/b"); glob_t g = {0}; int r = glob("w/\\{a,b}", GLOB_BRACE, 0, &g); printf("result %d, %zu paths\n", r, g.gl_pathc); }
