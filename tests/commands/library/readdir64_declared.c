// run: $CC -w $SRC -o t && ./t
/* open64 links and is declared, so configure concludes that the rest of the family is there. */
#define _GNU_SOURCE
#include <dirent.h>
#include <stdio.h>
int main(void) {
    struct dirent64 *entry = readdir64(opendir("/"));
    puts(entry ? "ok" : "empty");
}
