// run: $CC -w $SRC -o t && ./t
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <ftw.h>
static int files;
static int v(const char *p, const struct stat *s, int k, struct FTW *f) { files += k == FTW_F; return 0; }
int main(void) { system("mkdir -p w/a; touch w/a/x; ln -s a w/b"); nftw("w", v, 8, 0); printf("%d\n", files); }
