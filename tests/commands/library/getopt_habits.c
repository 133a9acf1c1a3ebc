// run: $CC -w $SRC -o t && ./t
// Reordering, POSIXLY_CORRECT, restarts with optind = 0, prefixes of long options.
#define _GNU_SOURCE
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void scan(int only, const char *spec, const char *line) {
    static const struct option o[] = {{"verbose", 0, 0, 'v'}, {"version", 0, 0, 'V'}, {"level", 2, 0, 'l'}, {"out", 1, 0, 'o'}, {"output", 1, 0, 'o'}, {0}};
    char *v[20], *copy = strdup(line); int n = 0, c;
    for (char *w = strtok(copy, " "); w; w = strtok(0, " ")) v[n++] = w;
    v[n] = 0; optind = 0; opterr = 0;
    while ((c = (only ? getopt_long_only : getopt_long)(n, v, spec, o, 0)) != -1) printf("%c(%s) ", c == 1 ? '1' : c, c == '?' || c == ':' ? (char[]){optopt ? optopt : '0', 0} : optarg ? optarg : "");
    for (int i = optind; i < n; i++) printf("[%s]", v[i]);
    puts("");
}
int main(void) {
    scan(0, "vo:l::", "p a -v b -o c d -- -v e"); scan(0, "+vo:", "p -v a -v"); scan(0, "-vo:", "p a -v b -- c"); scan(0, ":vo:", "p a -x -o");
    scan(0, "v", "p --ver --verb --ou=3 --level 4 --level=5 --verbose=1 --out"); scan(1, "vo:l::", "p -verb -v -ofile -level=2 - -l3");
    scan(0, "W;v", "p -W level=2 -Wverbose");
    setenv("POSIXLY_CORRECT", "1", 1); scan(0, "v", "p -v a -v");
}
