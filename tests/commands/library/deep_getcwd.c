// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
int main(void) { char n[201]; memset(n, 'd', 200); n[200] = 0; for (int i = 0; i < 25; i++) mkdir(n, 0700), chdir(n); printf("%d\n", getcwd(0, 0) != 0); for (int i = 0; i < 25; i++) chdir(".."), rmdir(n); }
