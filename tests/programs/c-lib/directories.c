// not interpreted: it maps a file
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int removed;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    removed++;
    return remove(path);
}

static void list(const char *pattern, int flags) {
    glob_t found;
    printf("%s: %d", pattern, glob(pattern, flags, NULL, &found));
    for (size_t i = 0; i < found.gl_pathc; i++) printf(" %s", found.gl_pathv[i]);
    putchar('\n');
    globfree(&found);
}

int main(void) {
    char root[] = "treeXXXXXX";
    if (!mkdtemp(root) || chdir(root) || mkdir("sub", 0700) || symlink("sub/../sub", "link") || symlink("loop", "loop"))
        return 1;
    const char *names[] = {"a.c", "b10.c", "b9.c", ".hidden.c", "sub/c.h"};
    for (int i = 0; i < 5; i++) {
        FILE *file = fopen(names[i], "w");
        fputs(names[i], file);
        fclose(file);
    }
    list("*.c", 0), list("*/*.[ch]", 0), list("s*", GLOB_MARK), list("*/", 0);
    list("{b9,a}.c", GLOB_BRACE), list("none*", 0), list("none*", GLOB_NOCHECK);

    struct dirent **entries;
    int count = scandir(".", &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) printf("%s%c", entries[i]->d_name, i + 1 < count ? ' ' : '\n');

    char *here = getcwd(NULL, 0);
    printf("%s ", realpath("./link//c.h", NULL) + strlen(here));
    printf("%s, ", realpath("loop", NULL) ? "found" : strerror(errno));
    printf("%s\n", realpath("a.c/..", NULL) ? "found" : strerror(errno));
    printf("%s %s %s\n", dirname((char[]){"/usr/lib/"}), basename((char[]){"/usr/lib/"}), getpwuid(0)->pw_name);

    printf("%.5s\n", (char *)mmap(NULL, 5, PROT_READ, MAP_PRIVATE, open("b10.c", O_RDONLY), 0));
    char line[16];
    printf("%s\n", fgets(line, sizeof line, freopen("b9.c", "r", stdin)));
    printf("%d\n", fileno(stdin));

    printf("%d ", chdir("..") || nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
    printf("%d\n", removed);
}
