// run: $CC --system --verify -w -D_FORTIFY_SOURCE=2 -fvisibility=hidden $SRC -o t && for n in 0 1 2 3 4 5; do ./t $n 2>&1; done
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct { char name[8]; int after; } record = {0};
    char small[8] = "";
    const char *volatile text = "longer than eight";
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    size_t size = 7 + argc;
    switch (atoi(argv[1])) {
    case 1: strcpy(small, text); break;
    case 2: memcpy(small, text, size); break;
    case 3: sprintf(small, "%s", text); break;
    case 4: read(open("/dev/zero", O_RDONLY), small, size); break;
    case 5: strncpy(record.name, text, size); break;
    default:
        memcpy(record.name, text, size);
        copy(small, "fits", 5);
        snprintf(small + 4, 4, "%d", record.after);
    }
    printf("%s\n", small);
}
