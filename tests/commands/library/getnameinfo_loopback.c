// run: $CC -w $SRC -o t && ./t
#include <stdio.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
int main(void) { struct sockaddr_in a = {AF_INET, htons(22), {htonl(INADDR_LOOPBACK)}}; char h[99] = "", s[99] = "";
    int r = getnameinfo((void *)&a, sizeof a, h, 99, s, 99, NI_NAMEREQD); printf("%d %s %s\n", r, h, s); }
