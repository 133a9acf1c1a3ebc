// run: $CC -w $SRC -o t && ./t
/* Numbers between SIGSYS and SIGRTMIN are not signals. make starts its children with 32 and 33 ignored,
   so programs that list ignored signals print two without names. */
#include <signal.h>
#include <stdio.h>
int main(void) {
    struct sigaction old;
    for (int number = 32; number < SIGRTMIN; number++) printf("%d: %d\n", number, sigaction(number, NULL, &old));
}
