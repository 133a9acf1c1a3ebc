/* getaddrinfo and getnameinfo (RFC 3493). */
#include "names.h"
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct service {
    int type, protocol, port;
};

enum { MOST_SERVICES = 3 };

/* Gives their count, or an EAI_ error. */
static int find_services(const char *name, const struct addrinfo *hints, struct service *found) {
    static const struct {
        int type, protocol;
        const char *protocol_name;
    } kinds[] = {{SOCK_STREAM, IPPROTO_TCP, "tcp"},        {SOCK_DGRAM, IPPROTO_UDP, "udp"},
                 {SOCK_DGRAM, IPPROTO_UDPLITE, "udplite"}, {SOCK_STREAM, IPPROTO_SCTP, "sctp"},
                 {SOCK_SEQPACKET, IPPROTO_SCTP, "sctp"},   {SOCK_RAW, 0, NULL}};
    char *end = "";
    unsigned long number = name && *name ? strtoul(name, &end, 10) : 0;
    if (*end && hints->ai_flags & AI_NUMERICSERV) return EAI_NONAME;
    if (!*end && number > UINT16_MAX) return EAI_SERVICE;
    bool wants_one = hints->ai_socktype || hints->ai_protocol;
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct service service = {kinds[i].type, kinds[i].type == SOCK_RAW ? hints->ai_protocol : kinds[i].protocol,
                                  number};
        if (!wants_one && service.protocol > IPPROTO_UDP) continue;
        if ((hints->ai_socktype && hints->ai_socktype != service.type) ||
            (hints->ai_protocol && hints->ai_protocol != service.protocol))
            continue;
        if (*end) service.port = kinds[i].protocol_name ? __klc_port_of_service(name, kinds[i].protocol_name) : -1;
        if (wants_one && service.type == SOCK_RAW && name && *name) return EAI_SERVICE;
        if (service.port >= 0) found[count++] = service;
        if (wants_one) return count ? count : EAI_SERVICE;
    }
    return count ? count : wants_one ? EAI_SOCKTYPE : EAI_SERVICE;
}

/* The one family in which the machine has an address besides its loopback, or AF_UNSPEC. */
static int only_configured_family(void) {
    struct ifaddrs *all;
    if (getifaddrs(&all) < 0) return AF_UNSPEC;
    bool has_4 = false, has_6 = false;
    for (struct ifaddrs *it = all; it; it = it->ifa_next) {
        int family = it->ifa_addr && !(it->ifa_flags & IFF_LOOPBACK) ? it->ifa_addr->sa_family : AF_UNSPEC;
        has_4 = has_4 || family == AF_INET;
        has_6 = has_6 || family == AF_INET6;
    }
    freeifaddrs(all);
    return has_4 == has_6 ? AF_UNSPEC : has_4 ? AF_INET : AF_INET6;
}

static int error_for(int verdict) {
    switch (verdict) {
    case 0: return 0;
    case TRY_AGAIN: return EAI_AGAIN;
    case NO_DATA: return EAI_NODATA;
    case NO_RECOVERY: return EAI_FAIL;
    case NETDB_INTERNAL: return EAI_MEMORY;
    default: return EAI_NONAME;
    }
}

/* Keeps the addresses of the family that was asked for, with those of version 4 mapped into version 6 if that was. */
static void keep_wanted(struct host *host, int family, int flags) {
    bool has_6 = false;
    for (int i = 0; i < host->address_count; i++) has_6 = has_6 || !is_version_4(&host->addresses[i]);
    bool maps = family == AF_INET6 && flags & AI_V4MAPPED && (flags & AI_ALL || !has_6);
    int count = 0;
    for (int i = 0; i < host->address_count; i++) {
        union address address = host->addresses[i];
        if (maps && is_version_4(&address))
            address.version_6 = (struct sockaddr_in6){
                AF_INET6, .sin6_addr.s6_addr32 = {0, 0, htonl(0xffff), host->addresses[i].version_4.sin_addr.s_addr}};
        if (family == AF_UNSPEC || address.any.sa_family == family) host->addresses[count++] = address;
    }
    host->address_count = count;
}

/* The heart of RFC 6724: an address with a route comes first, and then one of version 6 unless that is only local.
 * Connecting a datagram socket sends nothing. */
static int merit_of(union address address) {
    address.version_4.sin_port = htons(1);
    int probe = socket(address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool has_route = probe >= 0 && RAW_SYSCALL(connect, probe, &address, size_of(&address)) == 0;
    if (probe >= 0) RAW_SYSCALL(close, probe);
    const struct in6_addr *bytes = &address.version_6.sin6_addr;
    int precedence = is_version_4(&address) || IN6_IS_ADDR_V4MAPPED(bytes) ? 1
                     : (bytes->s6_addr[0] & 0xfe) == 0xfc                  ? 0
                                                                           : 2;
    return has_route ? 3 + precedence : 0;
}

static void sort_addresses(struct host *host) {
    int merits[MOST_ADDRESSES];
    for (int i = 0; host->address_count > 1 && i < host->address_count; i++) {
        union address address = host->addresses[i];
        int merit = merit_of(address), place = i;
        for (; place && merits[place - 1] < merit; place--)
            merits[place] = merits[place - 1], host->addresses[place] = host->addresses[place - 1];
        merits[place] = merit, host->addresses[place] = address;
    }
}

static int find_addresses(const char *name, const struct addrinfo *hints, struct host *host) {
    int flags = hints->ai_flags, family = hints->ai_family;
    if (!name) {
        __klc_parse_address(flags & AI_PASSIVE ? "0.0.0.0" : "127.0.0.1", &host->addresses[0]);
        __klc_parse_address(flags & AI_PASSIVE ? "::" : "::1", &host->addresses[1]);
        host->address_count = 2;
    } else if (__klc_parse_address(name, host->addresses)) {
        host->address_count = 1;
        strlcpy(host->name, name, sizeof host->name);
    } else if (flags & AI_NUMERICHOST) {
        return EAI_NONAME;
    } else {
        int sought = family == AF_INET6 && flags & AI_V4MAPPED ? AF_UNSPEC : family;
        if (family == AF_UNSPEC && flags & AI_ADDRCONFIG) sought = only_configured_family();
        int error = error_for(__klc_find_host(name, sought, host));
        if (error) return error;
    }
    keep_wanted(host, family, name ? flags : 0);
    if (name || !(flags & AI_PASSIVE)) sort_addresses(host);
    return host->address_count ? 0 : EAI_ADDRFAMILY;
}

static struct addrinfo *new_answer(const union address *address, struct service service, int flags, const char *name) {
    struct answer {
        struct addrinfo information;
        union address address;
        char name[];
    } *answer = malloc(sizeof *answer + (name ? strlen(name) + 1 : 0));
    if (!answer) return NULL;
    answer->address = *address;
    /* The port is at the same place in both versions. */
    answer->address.version_4.sin_port = htons(service.port);
    answer->information = (struct addrinfo){flags,
                                            address->any.sa_family,
                                            service.type,
                                            service.protocol,
                                            size_of(address),
                                            &answer->address.any,
                                            name ? strcpy(answer->name, name) : NULL,
                                            NULL};
    return &answer->information;
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *given, struct addrinfo **result) {
    enum { KNOWN_FLAGS = 0x7ff };
    struct addrinfo hints = given ? *given : (struct addrinfo){.ai_flags = AI_V4MAPPED | AI_ADDRCONFIG};
    if (name && strcmp(name, "*") == 0) name = NULL;
    if (!name && !service) return EAI_NONAME;
    if (hints.ai_flags & ~KNOWN_FLAGS || (hints.ai_flags & AI_CANONNAME && !name)) return EAI_BADFLAGS;
    if (hints.ai_family != AF_UNSPEC && hints.ai_family != AF_INET && hints.ai_family != AF_INET6) return EAI_FAMILY;
    struct service services[MOST_SERVICES];
    struct host host;
    int service_count = find_services(service, &hints, services);
    int error = service_count < 0 ? service_count : find_addresses(name, &hints, &host);
    if (error) return error;

    struct addrinfo *first = NULL, **link = &first;
    for (int i = 0; i < host.address_count * service_count; i++, link = &(*link)->ai_next) {
        const char *canonical = i == 0 && hints.ai_flags & AI_CANONNAME ? host.name : NULL;
        *link = new_answer(&host.addresses[i / service_count], services[i % service_count], hints.ai_flags, canonical);
        if (!*link) return freeaddrinfo(first), EAI_MEMORY;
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

static void write_numbers(const union address *address, char *text) {
    inet_ntop(address->any.sa_family, bytes_of(address), text, INET6_ADDRSTRLEN);
    unsigned scope = is_version_4(address) ? 0 : address->version_6.sin6_scope_id;
    if (!scope) return;
    text = stpcpy(text + strlen(text), "%");
    bool is_on_link =
        IN6_IS_ADDR_LINKLOCAL(&address->version_6.sin6_addr) || IN6_IS_ADDR_MC_LINKLOCAL(&address->version_6.sin6_addr);
    if (!is_on_link || !if_indextoname(scope, text)) sprintf(text, "%u", scope);
}

/* Leaves out the domain if it is this machine's own. */
static void shorten(char *name) {
    char own[NAME_SIZE], *dot = strchr(name, '.');
    if (dot && gethostname(own, sizeof own) == 0 && strcasecmp(strchrnul(own, '.'), dot) == 0) *dot = 0;
}

static int name_host(const union address *address, char *to, size_t size, int flags) {
    struct host host;
    int verdict = flags & NI_NUMERICHOST ? HOST_NOT_FOUND : __klc_find_host_by_address(address, &host);
    if (verdict && flags & NI_NAMEREQD) return verdict == TRY_AGAIN ? EAI_AGAIN : EAI_NONAME;
    if (verdict)
        write_numbers(address, host.name);
    else if (flags & NI_NOFQDN)
        shorten(host.name);
    return strlcpy(to, host.name, size) < size ? 0 : EAI_OVERFLOW;
}

static int name_service(in_port_t port, char *to, size_t size, int flags) {
    struct servent service, *found = NULL;
    char room[2048];
    if (!(flags & NI_NUMERICSERV))
        getservbyport_r(port, flags & NI_DGRAM ? "udp" : "tcp", &service, room, sizeof room, &found);
    return (found ? strlcpy(to, service.s_name, size) : (size_t)snprintf(to, size, "%d", ntohs(port))) < size
               ? 0
               : EAI_OVERFLOW;
}

int getnameinfo(const struct sockaddr *given, socklen_t size, char *host, socklen_t host_size, char *service,
                socklen_t service_size, int flags) {
    enum { KNOWN_FLAGS = 0xff };
    if (flags & ~KNOWN_FLAGS) return EAI_BADFLAGS;
    union address address = {0};
    if (given) memcpy(&address, given, MIN(size, sizeof address));
    if ((!is_version_4(&address) && address.any.sa_family != AF_INET6) || size < size_of(&address)) return EAI_FAMILY;
    int error = host && host_size ? name_host(&address, host, host_size, flags) : 0;
    return !error && service && service_size ? name_service(address.version_4.sin_port, service, service_size, flags)
                                             : error;
}

const char *gai_strerror(int error) {
    switch (error) {
    case EAI_BADFLAGS: return "Bad value for ai_flags";
    case EAI_NONAME: return "Name or service not known";
    case EAI_AGAIN: return "Temporary failure in name resolution";
    case EAI_FAIL: return "Non-recoverable failure in name resolution";
    case EAI_NODATA: return "No address associated with hostname";
    case EAI_FAMILY: return "ai_family not supported";
    case EAI_SOCKTYPE: return "ai_socktype not supported";
    case EAI_SERVICE: return "Servname not supported for ai_socktype";
    case EAI_ADDRFAMILY: return "Address family for hostname not supported";
    case EAI_MEMORY: return "Memory allocation failure";
    case EAI_SYSTEM: return "System error";
    case EAI_OVERFLOW: return "Buffer too small";
    default: return "Unknown error";
    }
}
