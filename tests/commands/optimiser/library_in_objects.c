// run: $CC -c $SRC -o t.o && $CC t.o -o t && ./t && nm -u t.o | grep -E 'is|to(upp|low)er|hton|floor|memcmp|rint$' || echo no calls
// An object has the library's short functions inlined, and knows what the others do.
#include <arpa/inet.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

extern uint32_t htonl(uint32_t);

int main(int argc, char **argv) {
    char text[] = "a1 B-";
    text[4] += argc - 1;
    for (size_t i = 0; i < strlen(text); i++) {
        int c = text[i];
        printf("%d%d%d%d %c ", !!isalpha(c), !!isdigit(c), !!isspace(c), !!ispunct(c), toupper(c));
    }
    printf("%x %d\n", htonl(argc), memcmp(text + argc, "1 B-", 4));
    for (int i = 0; i < 300 * argc; i += 100) printf("%g\n", floor(i / -80.0));
}
