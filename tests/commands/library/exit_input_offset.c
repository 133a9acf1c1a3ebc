// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <fcntl.h>
#include <sys/wait.h>
int main(void) {
    FILE *f = fopen("d", "w"); fputs("one\ntwo\n", f); fclose(f);
    int fd = open("d", O_RDONLY); char b[9];
    if (!fork()) { fgets(b, 9, fdopen(fd, "r")); exit(0); }
    wait(0);
    printf("offset after the child read one line and exited: %ld\n", (long)lseek(fd, 0, SEEK_CUR));
}
