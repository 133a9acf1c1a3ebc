// run: $CC -w $SRC -o t && ./t
/* Every question goes to this program's own server, on loopback. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int datagrams, listener;

static unsigned char *record(unsigned char *message, unsigned char *p, const char *name, int type, const void *data, int size) {
    p += name ? dn_comp(name, p, 256, 0, 0) : (ns_put16(0xc00c, p), 2);
    NS_PUT16(type, p), NS_PUT16(C_IN, p), NS_PUT32(60, p);
    size = size ? (memcpy(p + 2, data, size), size) : dn_comp(data, p + 2, 256, 0, 0);
    NS_PUT16(size, p);
    ns_put16(ns_get16(message + 6) + 1, message + 6);
    return p + size;
}

/* Turns a question into its answer. */
static int answer(unsigned char *message, int size, int is_stream) {
    char name[256];
    int type = ns_get16(message + 12 + dn_expand(message, message + size, message + 12, name, sizeof name));
    unsigned char *p = message + size;
    message[2] |= 0x80;
    if (!strcmp(name, "www.example.test")) {
        p = record(message, p, 0, T_CNAME, "web.example.test", 0);
        p = record(message, p, "stranger.test", T_A, "\x7f\0\0\x63", 4);
        if (type == T_A) p = record(message, p, "WEB.example.test", T_A, "\x7f\0\0\2", 4);
    } else if (!strcmp(name, "six.example.test")) {
        if (type == T_AAAA) p = record(message, p, 0, T_AAAA, &in6addr_loopback, 16);
    } else if (!strcmp(name, "many.test")) {
        if (!is_stream) message[2] |= 2;
        for (int i = 0; is_stream && type == T_A && i < 40; i++) p = record(message, p, 0, T_A, (char[]){127, 0, 1, i}, 4);
    } else if (!strcmp(name, "loop.test")) {
        p = record(message, p, 0, T_CNAME, (unsigned char[]){0xc0, size + 12}, 2);
    } else if (!strcmp(name, "short.test")) {
        p = record(message, p, 0, type, "\x7f\0\0\2", 4) - 2;
    } else if (!strcmp(name, "9.9.9.127.in-addr.arpa")) {
        p = record(message, p, 0, T_PTR, "nine.example.test", 0);
    } else if (!strcmp(name, "mail.example.test")) {
        p = record(message, p, 0, T_MX, "\0\x0a\2mx\xc0\x11", 7);
    } else {
        message[3] |= strcmp(name, "broken.test") ? NXDOMAIN : SERVFAIL;
    }
    return p - message;
}

static void *serve(void *unused) {
    for (unsigned char message[2048];;) {
        struct pollfd waiting[] = {{datagrams, POLLIN}, {listener, POLLIN}};
        poll(waiting, 2, -1);
        if (waiting[0].revents) {
            struct sockaddr peer;
            socklen_t peer_size = sizeof peer;
            int asked = recvfrom(datagrams, message, 512, 0, &peer, &peer_size);
            /* First a forgery, with another identifier. */
            unsigned char forged[512];
            memcpy(forged, message, asked), forged[0]++, forged[2] |= 0x80, forged[3] = NXDOMAIN;
            sendto(datagrams, forged, asked, 0, &peer, peer_size);
            sendto(datagrams, message, answer(message, asked, 0), 0, &peer, peer_size);
        } else {
            int stream = accept(listener, 0, 0);
            recv(stream, message, 2, MSG_WAITALL);
            int size = answer(message + 2, recv(stream, message + 2, ns_get16(message), MSG_WAITALL), 1);
            ns_put16(size, message), write(stream, message, size + 2), close(stream);
        }
    }
}

static void look_up(const char *name, int family, int flags) {
    struct addrinfo hints = {flags | AI_CANONNAME, family, SOCK_STREAM}, *list;
    int error = getaddrinfo(name, "80", &hints, &list), count = 0;
    if (error) return (void)printf("%s: %s\n", name, gai_strerror(error));
    char host[64], port[8];
    for (struct addrinfo *it = list; it; it = it->ai_next) count++;
    getnameinfo(list->ai_addr, list->ai_addrlen, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    printf("%s: %d for %s, first %s port %s\n", name, count, list->ai_canonname, host, port);
    freeaddrinfo(list);
}

static struct sockaddr_in bound(int socket, in_port_t port) {
    struct sockaddr_in address = {AF_INET, port, {htonl(INADDR_LOOPBACK)}};
    if (bind(socket, (void *)&address, sizeof address)) address.sin_port = 0;
    else getsockname(socket, (void *)&address, &(socklen_t){sizeof address});
    return address;
}

int main(void) {
    struct sockaddr_in server;
    do server = bound(datagrams = socket(AF_INET, SOCK_DGRAM, 0), 0);
    while (!bound(listener = socket(AF_INET, SOCK_STREAM, 0), server.sin_port).sin_port);
    listen(listener, 4);
    pthread_create(&(pthread_t){0}, 0, serve, 0);
    setenv("LOCALDOMAIN", "other.test example.test", 1), setenv("RES_OPTIONS", "ndots:1 timeout:1 attempts:1", 1);
    res_init();
    _res.nscount = 1, _res.nsaddr_list[0] = server;

    const char *names[] = {"www.example.test", "www", "www.", "six", "many.test", "loop.test", "short.test", "broken.test", "no.test", "a..b"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) look_up(names[i], AF_UNSPEC, 0);
    look_up("six", AF_INET, 0), look_up("www", AF_INET6, AI_V4MAPPED);

    struct hostent *host = gethostbyname("www"), entry;
    printf("%s %s %s\n", host->h_name, host->h_aliases[0], inet_ntoa(*(struct in_addr *)host->h_addr));
    printf("%d\n", gethostbyname_r("www", &entry, (char[16]){0}, 16, &host, &(int){0}));
    host = gethostbyname("no.test"), puts(host ? "found" : hstrerror(h_errno));
    puts(gethostbyaddr("\x7f\x09\x09\x09", 4, AF_INET)->h_name);
    char name[64];
    struct sockaddr_in nameless = {AF_INET, 0, {inet_addr("127.9.9.8")}};
    printf("%d ", getnameinfo((void *)&nameless, sizeof nameless, name, sizeof name, 0, 0, NI_NAMEREQD));
    getnameinfo((void *)&nameless, sizeof nameless, name, sizeof name, 0, 0, 0), puts(name);

    unsigned char bytes[512];
    ns_msg message;
    ns_rr mail;
    ns_initparse(bytes, res_search("mail", C_IN, T_MX, bytes, sizeof bytes), &message), ns_parserr(&message, ns_s_an, 0, &mail);
    dn_expand(ns_msg_base(message), ns_msg_end(message), ns_rr_rdata(mail) + 2, name, sizeof name);
    printf("%s %d %u %s\n", ns_rr_name(mail), ns_rr_ttl(mail), ns_get16(ns_rr_rdata(mail)), name);

    /* The first server never answers. */
    _res.nscount = 2, _res.nsaddr_list[0] = bound(socket(AF_INET, SOCK_DGRAM, 0), 0), _res.nsaddr_list[1] = server;
    look_up("www.example.test", AF_INET, 0);
}
