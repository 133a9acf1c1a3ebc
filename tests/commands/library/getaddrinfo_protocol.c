// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
int main(void) {
    struct addrinfo hints = {.ai_family = AF_INET, .ai_protocol = IPPROTO_UDP, .ai_flags = AI_NUMERICHOST}, *list;
    if (getaddrinfo("127.0.0.1", "5000", &hints, &list)) return 1;
    for (struct addrinfo *a = list; a; a = a->ai_next)
        printf("type %d protocol %d: socket %s\n", a->ai_socktype, a->ai_protocol, socket(a->ai_family, a->ai_socktype, a->ai_protocol) < 0 ? "fails" : "works");
}
