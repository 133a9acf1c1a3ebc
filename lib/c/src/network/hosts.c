/* Hosts by name and by address: from /etc/hosts, or else from the DNS. */
#include "names.h"
#include <arpa/inet.h>
#include <net/if.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

bool __klc_parse_address(const char *text, union address *address) {
    *address = (union address){.version_6 = {.sin6_family = AF_INET}};
    /* inet_aton would stop at a space. */
    if (!strpbrk(text, " \t\n\v\f\r") && inet_aton(text, &address->version_4.sin_addr)) return true;
    address->any.sa_family = AF_INET6;
    char numbers[INET6_ADDRSTRLEN], *end;
    const char *scope = strchrnul(text, '%');
    if (scope - text >= INET6_ADDRSTRLEN) return false;
    strlcpy(numbers, text, scope - text + 1);
    if (!inet_pton(AF_INET6, numbers, &address->version_6.sin6_addr)) return false;
    if (!*scope++) return true;
    unsigned long index = strtoul(scope, &end, 10);
    if (is_digit(*scope) && !*end && index <= UINT32_MAX) return address->version_6.sin6_scope_id = index, true;
    return (address->version_6.sin6_scope_id = if_nametoindex(scope));
}

static void add_address(struct host *host, const union address *address) {
    for (int i = 0; i < host->address_count; i++)
        if (memcmp(&host->addresses[i], address, size_of(address)) == 0) return;
    if (host->address_count < MOST_ADDRESSES) host->addresses[host->address_count++] = *address;
}

static void add_alias(struct host *host, const char *name) {
    size_t size = strlen(name) + 1;
    for (const char *old = host->aliases; old < host->aliases + host->aliases_size; old += strlen(old) + 1)
        if (strcasecmp(old, name) == 0) return;
    if (size <= sizeof host->aliases - host->aliases_size)
        memcpy(host->aliases + host->aliases_size, name, size), host->aliases_size += size;
}

static void add_line(struct host *host, const struct line *line, const union address *address) {
    if (!host->address_count) strlcpy(host->name, line->words[1], sizeof host->name);
    for (int i = 1; i < line->count; i++)
        if (strcasecmp(line->words[i], host->name) != 0) add_alias(host, line->words[i]);
    add_address(host, address);
}

static void clear(struct host *host) { host->aliases_size = host->address_count = *host->name = 0; }
static bool is_of_family(const union address *address, int family) {
    return family == AF_UNSPEC || address->any.sa_family == family;
}

static void find_in_file(const char *name, int family, struct host *host) {
    FILE *file = fopen(_PATH_HOSTS, "re");
    for (struct line line; __klc_read_line(file, &line);) {
        union address address;
        int i = 1;
        while (i < line.count && strcasecmp(line.words[i], name) != 0) i++;
        if (i < line.count && __klc_parse_address(line.words[0], &address) && is_of_family(&address, family))
            add_line(host, &line, &address);
    }
    if (file) fclose(file);
}

/* Only such names are asked about or believed. */
static bool is_host_name(const char *name) {
    for (const char *p = name; *p; p++)
        if (digit_value(*p) >= 36 && !strchr("-_.", *p)) return false;
    return *name && *name != '-' && strlen(name) < NAME_SIZE;
}

/* Takes the records of one type from an answer, following the aliases from the name that was asked about. */
static void read_answer(const struct query *query, int type, struct host *host) {
    ns_msg message;
    ns_rr record;
    if (query->answer_size > query->room || ns_initparse(query->answer, query->answer_size, &message) < 0 ||
        ns_parserr(&message, ns_s_qd, 0, &record) < 0)
        return;
    char wanted[NS_MAXDNAME], target[NS_MAXDNAME];
    strcpy(wanted, record.name);
    while (ns_parserr(&message, ns_s_an, -1, &record) == 0) {
        if (record.rr_class != ns_c_in || strcasecmp(record.name, wanted) != 0) continue;
        bool has_target = (record.type == ns_t_cname || record.type == ns_t_ptr) &&
                          dn_expand(message._msg, message._eom, record.rdata, target, sizeof target) >= 0;
        union address address = {.version_6 = {.sin6_family = type == ns_t_a ? AF_INET : AF_INET6}};
        if (has_target && record.type == ns_t_cname) {
            if (type != ns_t_ptr && is_host_name(wanted)) add_alias(host, wanted);
            strcpy(wanted, target);
        } else if (record.type == type && type == ns_t_ptr) {
            if (has_target && !*host->name && is_host_name(target)) strcpy(host->name, target);
        } else if (record.type == type && record.rdlength == byte_count(address.any.sa_family) &&
                   is_host_name(wanted)) {
            memcpy(bytes_of(&address), record.rdata, record.rdlength);
            add_address(host, &address);
            strcpy(host->name, wanted);
        }
    }
}

struct search {
    int types[2], type_count;
    struct host *host;
};

static int ask(const char *name, void *argument) {
    enum { ROOM = 8192 };
    const struct search *search = argument;
    unsigned char questions[2][NS_PACKETSZ], *answers = malloc(2 * ROOM);
    struct query queries[2];
    int verdict = answers ? 0 : NETDB_INTERNAL;
    for (int i = 0; !verdict && i < search->type_count; i++) {
        int size = res_mkquery(ns_o_query, name, ns_c_in, search->types[i], NULL, 0, NULL, questions[i], NS_PACKETSZ);
        queries[i] = (struct query){questions[i], answers + i * ROOM, size, ROOM, 0};
        if (size < 0) verdict = HOST_NOT_FOUND;
    }
    if (verdict) return free(answers), verdict;
    __klc_ask_servers(queries, search->type_count);
    for (int i = 0; i < search->type_count; i++) {
        int error = __klc_judge_answer(&queries[i]);
        if (!error) read_answer(&queries[i], search->types[i], search->host);
        if (verdict != TRY_AGAIN) verdict = error ? error : NO_DATA;
    }
    free(answers);
    return *search->host->name ? 0 : verdict;
}

int __klc_find_host(const char *name, int family, struct host *host) {
    clear(host);
    find_in_file(name, family, host);
    if (host->address_count) return 0;
    if (strcasecmp(name, "localhost") == 0) {
        /* No server is asked for this one (RFC 6761). */
        union address address;
        if (family != AF_INET6 && __klc_parse_address("127.0.0.1", &address)) add_address(host, &address);
        if (family != AF_INET && __klc_parse_address("::1", &address)) add_address(host, &address);
        return strcpy(host->name, "localhost"), 0;
    }
    struct search search = {{family == AF_INET6 ? ns_t_aaaa : ns_t_a, ns_t_aaaa}, family == AF_UNSPEC ? 2 : 1, host};
    return is_host_name(name) ? __klc_search_domains(name, ask, &search) : HOST_NOT_FOUND;
}

int __klc_find_host_by_address(const union address *given, struct host *host) {
    union address wanted = *given;
    if (!is_version_4(given) && IN6_IS_ADDR_V4MAPPED(&given->version_6.sin6_addr))
        wanted.version_4 = (struct sockaddr_in){AF_INET, .sin_addr = {given->version_6.sin6_addr.s6_addr32[3]}};
    int family = wanted.any.sa_family;
    const unsigned char *bytes = bytes_of(&wanted);
    clear(host);
    FILE *file = fopen(_PATH_HOSTS, "re");
    for (struct line line; !host->address_count && __klc_read_line(file, &line);) {
        union address address;
        if (__klc_parse_address(line.words[0], &address) && is_of_family(&address, family) &&
            memcmp(bytes_of(&address), bytes, byte_count(family)) == 0)
            add_line(host, &line, given);
    }
    if (file) fclose(file);
    if (host->address_count) return 0;

    add_address(host, given);
    if (family == AF_INET ? wanted.version_4.sin_addr.s_addr == htonl(INADDR_LOOPBACK) : IN6_IS_ADDR_LOOPBACK(bytes))
        return strcpy(host->name, "localhost"), 0;
    char name[80], *end = name;
    for (int i = byte_count(family) - 1; i >= 0; i--)
        end += family == AF_INET ? sprintf(end, "%d.", bytes[i]) : sprintf(end, "%x.%x.", bytes[i] % 16, bytes[i] / 16);
    strcpy(end, family == AF_INET ? "in-addr.arpa" : "ip6.arpa");
    return ask(name, &(struct search){{ns_t_ptr}, 1, host});
}

/* The older interface. */

int *__h_errno_location(void) {
    static _Thread_local int error;
    return &error;
}

const char *hstrerror(int error) {
    static const char *const messages[] = {"Resolver Error 0 (no error)", "Unknown host", "Host name lookup failure",
                                           "Unknown server error", "No address associated with name"};
    return error < 0                         ? "Resolver internal error"
           : error < (int)COUNT_OF(messages) ? messages[error]
                                             : "Unknown resolver error";
}

void herror(const char *subject) {
    bool has_subject = subject && *subject;
    fprintf(stderr, "%s%s%s\n", has_subject ? subject : "", has_subject ? ": " : "", hstrerror(h_errno));
}

/* Where the caller wants an answer. */
struct destination {
    struct hostent *entry;
    char *buffer;
    size_t size;
    struct hostent **result;
    int *error;
};

static int deliver(int verdict, const struct host *host, struct destination to) {
    *to.result = NULL;
    if (verdict) return *to.error = verdict, verdict == TRY_AGAIN ? EAGAIN : 0;
    size_t alias_count = 0, length = byte_count(host->addresses->any.sa_family);
    for (size_t i = 0; i < host->aliases_size; i++) alias_count += !host->aliases[i];
    char **aliases = (char **)round_up((uintptr_t)to.buffer, sizeof(char *)), **addresses = aliases + alias_count + 1;
    char *next = (char *)(addresses + host->address_count + 1);
    if (next - to.buffer + host->address_count * length + host->aliases_size + strlen(host->name) >= to.size)
        return *to.error = NETDB_INTERNAL, errno = ERANGE;

    *to.entry = (struct hostent){NULL, aliases, host->addresses->any.sa_family, length, addresses};
    for (int i = 0; i < host->address_count; i++)
        next = mempcpy(*addresses++ = next, bytes_of(&host->addresses[i]), length);
    memcpy(next, host->aliases, host->aliases_size);
    for (; alias_count--; next += strlen(next) + 1) *aliases++ = next;
    *aliases = *addresses = NULL;
    to.entry->h_name = strcpy(next, host->name);
    *to.result = to.entry;
    return 0;
}

static int by_name(const char *name, int family, struct destination to) {
    struct host host;
    union address address;
    if (family != AF_INET && family != AF_INET6)
        return errno = EAFNOSUPPORT, deliver(NETDB_INTERNAL, NULL, to), EAFNOSUPPORT;
    if (!__klc_parse_address(name, &address)) return deliver(__klc_find_host(name, family, &host), &host, to);
    clear(&host);
    add_address(&host, &address);
    strlcpy(host.name, name, sizeof host.name);
    return deliver(is_of_family(&address, family) ? 0 : HOST_NOT_FOUND, &host, to);
}

static int by_address(const void *bytes, socklen_t size, int family, struct destination to) {
    if ((family != AF_INET && family != AF_INET6) || size != byte_count(family))
        return errno = EINVAL, deliver(NETDB_INTERNAL, NULL, to), EINVAL;
    struct host host;
    union address address = {.version_6 = {.sin6_family = family}};
    memcpy(bytes_of(&address), bytes, size);
    return deliver(__klc_find_host_by_address(&address, &host), &host, to);
}

int gethostbyname2_r(const char *name, int family, struct hostent *entry, char *buffer, size_t size,
                     struct hostent **result, int *error) {
    return by_name(name, family, (struct destination){entry, buffer, size, result, error});
}
int gethostbyname_r(const char *name, struct hostent *entry, char *buffer, size_t size, struct hostent **result,
                    int *error) {
    return gethostbyname2_r(name, AF_INET, entry, buffer, size, result, error);
}
int gethostbyaddr_r(const void *bytes, socklen_t length, int family, struct hostent *entry, char *buffer, size_t size,
                    struct hostent **result, int *error) {
    return by_address(bytes, length, family, (struct destination){entry, buffer, size, result, error});
}

static struct destination shared_destination(struct hostent **result) {
    static struct hostent entry;
    static char buffer[8192];
    return (struct destination){&entry, buffer, sizeof buffer, result, &h_errno};
}

struct hostent *gethostbyname2(const char *name, int family) {
    struct hostent *result;
    return by_name(name, family, shared_destination(&result)), result;
}

struct hostent *gethostbyname(const char *name) {
    return gethostbyname2(name, AF_INET);
}

struct hostent *gethostbyaddr(const void *bytes, socklen_t size, int family) {
    struct hostent *result;
    return by_address(bytes, size, family, shared_destination(&result)), result;
}

static FILE *listing;

void sethostent(int stays_open) { (void)stays_open, endhostent(); }

void endhostent(void) {
    if (listing) fclose(listing);
    listing = NULL;
}

struct hostent *gethostent(void) {
    if (!listing) listing = fopen(_PATH_HOSTS, "re");
    struct hostent *result = NULL;
    for (struct line line; !result && __klc_read_line(listing, &line);) {
        struct host host;
        union address address;
        if (!__klc_parse_address(line.words[0], &address)) continue;
        clear(&host);
        add_line(&host, &line, &address);
        deliver(0, &host, shared_destination(&result));
    }
    return result;
}
