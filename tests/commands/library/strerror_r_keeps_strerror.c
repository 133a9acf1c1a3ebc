// run: $CC -w $SRC -o t && ./t
/* strerror_r must not overwrite the text that strerror returned. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>
int main(void) {
    char other[64];
    const char *kept = strerror(5000);
    (void)strerror_r(6000, other, sizeof other);
    puts(kept);
}
