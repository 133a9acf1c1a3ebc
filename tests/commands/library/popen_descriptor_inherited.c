// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <fcntl.h>
int main(void) {
    FILE *p = popen("echo hello", "r");
    printf("close-on-exec %d\n", fcntl(fileno(p), F_GETFD)); fflush(stdout);
    char command[40]; sprintf(command, "cat <&%d", fileno(p));
    system(command);
    pclose(p);
}
