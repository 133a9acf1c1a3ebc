// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
static void t(const char *host, const char *service, int family, int type, int flags) {
    struct addrinfo hints = {.ai_family = family, .ai_socktype = type, .ai_flags = flags | AI_NUMERICHOST}, *list;
    printf("%s %s: %d\n", host, service, getaddrinfo(host, service, &hints, &list));
}
int main(void) {
    t("127.0.0.1", "80", AF_INET6, SOCK_STREAM, AI_V4MAPPED);
    t("127.0.0.1 junk", "80", AF_INET, SOCK_STREAM, 0);
    t("::1%1", "80", AF_INET6, SOCK_STREAM, 0);
    t("127.0.0.1", "ssh", AF_INET, SOCK_DGRAM, 0);
    t("127.0.0.1", "80", AF_INET, 99, 0);
}
