/* Internet addresses as text (RFC 4291, RFC 5952). */
#include "../internal.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct in6_addr in6addr_any = IN6ADDR_ANY_INIT, in6addr_loopback = IN6ADDR_LOOPBACK_INIT;

static bool parse_version_4(const char *p, unsigned char *bytes) {
    for (int i = 0; i < 4; i++) {
        char *end;
        unsigned long n = strtoul(p, &end, 10);
        if (!is_digit(*p) || (*p == '0' && end > p + 1) || n > 255 || *end != (i < 3 ? '.' : 0)) return false;
        bytes[i] = (unsigned char)n;
        p = end + 1;
    }
    return true;
}

static bool parse_version_6(const char *p, unsigned char *bytes) {
    int size = 0, gap = -1;
    if (p[0] == ':' && p[1] == ':') gap = 0, p += 2;
    while (*p) {
        unsigned group = 0, digits = 0;
        for (; digit_value(p[digits]) < 16; digits++) group = group * 16 + digit_value(p[digits]);
        if (p[digits] == '.') {
            if (size > 12 || !parse_version_4(p, bytes + size)) return false;
            size += 4;
            break;
        }
        if (!digits || digits > 4 || size == 16) return false;
        bytes[size++] = (unsigned char)(group >> 8);
        bytes[size++] = (unsigned char)group;
        if (!*(p += digits)) break;
        if (*p++ != ':' || !*p) return false;
        if (*p == ':' && gap < 0) gap = size, p++;
    }
    if (gap < 0 || size == 16) return gap < 0 && size == 16;
    memmove(bytes + gap + 16 - size, bytes + gap, size - gap);
    memset(bytes + gap, 0, 16 - size);
    return true;
}

int inet_pton(int family, const char *text, void *address) {
    if (family != AF_INET && family != AF_INET6) return fail(EAFNOSUPPORT);
    unsigned char bytes[16];
    if (!(family == AF_INET ? parse_version_4 : parse_version_6)(text, bytes)) return 0;
    memcpy(address, bytes, family == AF_INET ? 4 : 16);
    return 1;
}

static void write_version_4(char *to, const unsigned char *bytes) {
    sprintf(to, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
}

static void write_version_6(char *to, const unsigned char *bytes) {
    /* The first of the longest runs of zero groups is left out, if it has at least two. */
    int groups[8], gap = -1, gap_length = 1;
    for (int i = 0, run = 0; i < 8; i++) {
        groups[i] = bytes[2 * i] << 8 | bytes[2 * i + 1];
        run = groups[i] ? 0 : run + 1;
        if (run > gap_length) gap = i + 1 - run, gap_length = run;
    }
    if (gap == 0 && (gap_length == 6 || (gap_length == 5 && groups[5] == 0xffff))) {
        write_version_4(stpcpy(to, groups[5] ? "::ffff:" : "::"), bytes + 12);
        return;
    }
    for (int i = 0; i < 8; i++) {
        if (i == gap)
            to = stpcpy(to, i ? ":" : "::"), i += gap_length - 1;
        else
            to += sprintf(to, i < 7 ? "%x:" : "%x", groups[i]);
    }
}

const char *inet_ntop(int family, const void *address, char *result, socklen_t size) {
    if (family != AF_INET && family != AF_INET6) return fail_null(EAFNOSUPPORT);
    char text[INET6_ADDRSTRLEN];
    (family == AF_INET ? write_version_4 : write_version_6)(text, address);
    return strlen(text) < size ? strcpy(result, text) : fail_null(ENOSPC);
}

/* The old form: up to four numbers in any base, of which the last fills the bytes that are left. */
int inet_aton(const char *text, struct in_addr *result) {
    unsigned long address = 0;
    for (int bits_left = 32; is_digit(*text); bits_left -= 8) {
        char *end;
        unsigned long n = strtoul(text, &end, 0);
        if (!*end || is_space(*end)) {
            if (n >> bits_left) return 0;
            if (result) result->s_addr = htonl((uint32_t)(address | n));
            return 1;
        }
        if (*end != '.' || n > 255 || bits_left == 8) return 0;
        address |= n << (bits_left - 8);
        text = end + 1;
    }
    return 0;
}

in_addr_t inet_addr(const char *text) {
    struct in_addr address;
    return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

char *inet_ntoa(struct in_addr address) {
    static char text[INET_ADDRSTRLEN];
    write_version_4(text, (const unsigned char *)&address);
    return text;
}

/* The networks of classes A, B and C have 24, 16 and 8 bits for the host. */
static int host_bits(in_addr_t address) { return IN_CLASSA(address) ? 24 : IN_CLASSB(address) ? 16 : 8; }

in_addr_t inet_netof(struct in_addr address) { return ntohl(address.s_addr) >> host_bits(ntohl(address.s_addr)); }
in_addr_t inet_lnaof(struct in_addr address) {
    return ntohl(address.s_addr) & ~(~0U << host_bits(ntohl(address.s_addr)));
}

struct in_addr inet_makeaddr(in_addr_t network, in_addr_t host) {
    int bits = network < 1 << 7 ? 24 : network < 1 << 16 ? 16 : network < 1 << 24 ? 8 : 0;
    return (struct in_addr){htonl(network << bits | (bits ? host & ~(~0U << bits) : host))};
}

/* Up to four bytes, of which the last is the lowest. */
in_addr_t inet_network(const char *text) {
    in_addr_t network = 0;
    for (int i = 0; i < 4 && is_digit(*text); i++) {
        char *end;
        unsigned long byte = strtoul(text, &end, 0);
        if (byte > 255 || (*end && *end != '.' && !is_space(*end))) break;
        network = network << 8 | byte;
        if (*end != '.') return network;
        text = end + 1;
    }
    return INADDR_NONE;
}
