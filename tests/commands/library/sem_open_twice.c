// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <unistd.h>
#include <fcntl.h>
#include <semaphore.h>
int main(void) { char n[40]; sprintf(n, "/spec-case-%d", getpid()); sem_t *a = sem_open(n, O_CREAT, 0600, 1), *b = sem_open(n, 0); sem_unlink(n); printf("same address %d\n", a == b); close(9); }
