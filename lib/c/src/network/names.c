/* Hosts and services by name, from /etc/hosts and /etc/services. */
#include "../internal.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int h_errno;

enum { MOST_ADDRESSES = 16, MOST_WORDS = 32 };

union address {
    struct sockaddr any;
    struct sockaddr_in version_4;
    struct sockaddr_in6 version_6;
};

/* The words of one line, without its comment. */
struct line {
    char text[512], *words[MOST_WORDS];
    int count;
};

/* Reads on to a line that has `name` in any column but `value_column`. */
static bool find_line(FILE *file, struct line *line, const char *name, int value_column) {
    while (file && fgets(line->text, sizeof line->text, file)) {
        *strchrnul(line->text, '#') = 0;
        bool found = false;
        line->count = 0;
        for (char *rest = line->text, *word; line->count < MOST_WORDS && (word = strtok_r(NULL, " \t\r\n", &rest));) {
            found |= line->count != value_column && strcasecmp(word, name) == 0;
            line->words[line->count++] = word;
        }
        if (found && line->count >= 2) return true;
    }
    return false;
}

static bool parse_address(const char *text, int family, union address *address) {
    *address = (union address){.version_6 = {.sin6_family = AF_INET6}};
    if (family != AF_INET && inet_pton(AF_INET6, text, &address->version_6.sin6_addr)) return true;
    address->any.sa_family = AF_INET;
    return family != AF_INET6 && inet_aton(text, &address->version_4.sin_addr);
}

static int find_addresses(const char *host, int family, int flags, union address *found) {
    int count = 0;
    if (!host) {
        count += parse_address(flags & AI_PASSIVE ? "0.0.0.0" : "127.0.0.1", family, found + count);
        return count + parse_address(flags & AI_PASSIVE ? "::" : "::1", family, found + count);
    }
    if (parse_address(host, family, found)) return 1;
    if (flags & AI_NUMERICHOST) return 0;
    FILE *file = fopen("/etc/hosts", "re");
    for (struct line line; count < MOST_ADDRESSES && find_line(file, &line, host, 0);)
        count += parse_address(line.words[0], family, found + count);
    if (file) fclose(file);
    return !count && strcasecmp(host, "localhost") == 0 ? find_addresses(NULL, family, 0, found) : count;
}

/* Gives a port, or an EAI_ error. */
static int find_port(const char *service, int flags) {
    if (!service) return 0;
    char *end;
    unsigned long port = strtoul(service, &end, 10);
    if (!*end) return port <= UINT16_MAX ? (int)port : EAI_SERVICE;
    if (flags & AI_NUMERICSERV) return EAI_NONAME;
    struct line line;
    FILE *file = fopen("/etc/services", "re");
    int found = find_line(file, &line, service, 1) ? atoi(line.words[1]) : EAI_SERVICE;
    if (file) fclose(file);
    return found;
}

static struct addrinfo *new_answer(const union address *address, int port, int type, int protocol, const char *name) {
    struct answer {
        struct addrinfo information;
        union address address;
        char name[];
    } *answer = malloc(sizeof *answer + (name ? strlen(name) + 1 : 0));
    if (!answer) return NULL;
    answer->address = *address;
    /* The port is at the same place in both versions. */
    answer->address.version_4.sin_port = htons((uint16_t)port);
    answer->information = (struct addrinfo){
        .ai_family = address->any.sa_family,
        .ai_socktype = type,
        .ai_protocol = protocol              ? protocol
                       : type == SOCK_STREAM ? IPPROTO_TCP
                       : type == SOCK_DGRAM  ? IPPROTO_UDP
                                             : 0,
        .ai_addrlen = address->any.sa_family == AF_INET ? sizeof address->version_4 : sizeof address->version_6,
        .ai_addr = &answer->address.any,
        .ai_canonname = name ? strcpy(answer->name, name) : NULL,
    };
    return &answer->information;
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *given, struct addrinfo **result) {
    struct addrinfo hints = given ? *given : (struct addrinfo){0}, *first = NULL, **link = &first;
    if (hints.ai_family != AF_UNSPEC && hints.ai_family != AF_INET && hints.ai_family != AF_INET6) return EAI_FAMILY;
    union address addresses[MOST_ADDRESSES];
    int port = find_port(service, hints.ai_flags),
        count = find_addresses(host, hints.ai_family, hints.ai_flags, addresses);
    if (port < 0) return port;
    if (!count || (!host && !service)) return EAI_NONAME;
    int first_type = hints.ai_socktype ? hints.ai_socktype : SOCK_STREAM,
        last_type = hints.ai_socktype ? first_type : SOCK_DGRAM;
    for (int i = 0; i < count; i++) {
        for (int type = first_type; type <= last_type; type++, link = &(*link)->ai_next) {
            *link = new_answer(&addresses[i], port, type, hints.ai_protocol,
                               !first && hints.ai_flags & AI_CANONNAME ? host : NULL);
            if (*link) continue;
            freeaddrinfo(first);
            return EAI_MEMORY;
        }
    }
    *result = first;
    return 0;
}

void freeaddrinfo(struct addrinfo *answers) {
    while (answers) {
        struct addrinfo *next = answers->ai_next;
        free(answers);
        answers = next;
    }
}

/* Always gives numbers, as POSIX allows when no name is found. */
int getnameinfo(const struct sockaddr *given, socklen_t size, char *host, socklen_t host_size, char *service,
                socklen_t service_size, int flags) {
    union address address = {0};
    memcpy(&address, given, MIN(size, sizeof address));
    int family = address.any.sa_family;
    if (family != AF_INET && family != AF_INET6) return EAI_FAMILY;
    if (host && flags & NI_NAMEREQD) return EAI_NONAME;
    const void *bytes = family == AF_INET ? (void *)&address.version_4.sin_addr : &address.version_6.sin6_addr;
    if (host && host_size && !inet_ntop(family, bytes, host, host_size)) return EAI_OVERFLOW;
    if (!service || !service_size) return 0;
    return (unsigned)snprintf(service, service_size, "%d", ntohs(address.version_4.sin_port)) < service_size
               ? 0
               : EAI_OVERFLOW;
}

const char *gai_strerror(int error) {
    switch (error) {
    case EAI_NONAME: return "Name or service not known";
    case EAI_FAMILY: return "Address family not supported";
    case EAI_SERVICE: return "Service not known";
    case EAI_MEMORY: return "Out of memory";
    case EAI_OVERFLOW: return "Buffer too small";
    default: return "Unknown error";
    }
}

struct hostent *gethostbyname(const char *name) {
    static union address addresses[MOST_ADDRESSES];
    static char own_name[NI_MAXHOST], *list[MOST_ADDRESSES + 1], *no_aliases;
    static struct hostent host = {own_name, &no_aliases, AF_INET, sizeof(struct in_addr), list};
    int count = find_addresses(name, AF_INET, 0, addresses);
    for (int i = 0; i < count; i++) list[i] = (char *)&addresses[i].version_4.sin_addr;
    list[count] = NULL;
    strlcpy(own_name, name, sizeof own_name);
    if (!count) h_errno = HOST_NOT_FOUND;
    return count ? &host : NULL;
}
