/* Services, protocols, networks and Ethernet addresses. Each line of their files has a name, a value and aliases. */
#include "names.h"
#include <arpa/inet.h>
#include <netinet/ether.h>
#include <stdlib.h>
#include <string.h>

bool __klc_read_line(FILE *file, struct line *line) {
    while (file && fgets(line->text, sizeof line->text, file)) {
        /* What does not fit of a line is dropped. */
        if (!strchr(line->text, '\n'))
            for (int c = 0; c != '\n' && c != EOF;) c = getc(file);
        *strchrnul(line->text, '#') = 0;
        line->count = 0;
        for (char *rest = line->text, *word; line->count < MOST_WORDS && (word = strtok_r(NULL, " \t\r\n", &rest));)
            line->words[line->count++] = word;
        line->words[line->count] = NULL;
        if (line->count >= 2) return true;
    }
    return false;
}

struct table {
    const char *path;
    /* For a machine without the file. */
    const char *essentials;
    long (*value_of)(const char *word);
    FILE *listing;
};

static long decimal(const char *word) { return atol(word); }
static long network_number(const char *word) { return inet_network(word); }

static FILE *open_table(const struct table *table) {
    FILE *file = fopen(table->path, "re");
    return file || !table->essentials ? file : fmemopen((char *)table->essentials, strlen(table->essentials), "r");
}

/* Without a name it is the value that must match, and without a protocol any will do. */
struct key {
    const char *name;
    long value;
    const char *protocol;
};

static bool matches(const struct table *table, const struct line *line, struct key key) {
    const char *slash = strchr(line->words[1], '/');
    if (key.protocol && (!slash || strcmp(slash + 1, key.protocol) != 0)) return false;
    for (int i = 0; key.name && i < line->count; i++)
        if (i != 1 && strcmp(line->words[i], key.name) == 0) return true;
    return !key.name && table->value_of(line->words[1]) == key.value;
}

static struct line *find(const struct table *table, struct line *line, struct key key) {
    FILE *file = open_table(table);
    bool is_found = false;
    while (!is_found && __klc_read_line(file, line)) is_found = matches(table, line, key);
    if (file) fclose(file);
    return is_found ? line : NULL;
}

static struct line *next(struct table *table, struct line *line) {
    if (!table->listing) table->listing = open_table(table);
    return __klc_read_line(table->listing, line) ? line : NULL;
}

static void end_listing(struct table *table) {
    if (table->listing) fclose(table->listing);
    table->listing = NULL;
}

static struct table services = {
    _PATH_SERVICES,
    "ftp 21/tcp\nssh 22/tcp\nsmtp 25/tcp\ndomain 53/tcp\ndomain 53/udp\nhttp 80/tcp\nntp 123/udp\nhttps 443/tcp\n",
    decimal, NULL};
static struct table protocols = {_PATH_PROTOCOLS,
                                 "ip 0 IP\nicmp 1 ICMP\ntcp 6 TCP\nudp 17 UDP\nipv6 41 IPv6\nipv6-icmp 58 IPv6-ICMP\n",
                                 decimal, NULL};
static struct table networks = {_PATH_NETWORKS, NULL, network_number, NULL};

/* What the functions without _r point into. */
static struct line service_line, protocol_line, network_line;

int __klc_port_of_service(const char *name, const char *protocol) {
    struct line line;
    return find(&services, &line, (struct key){name, 0, protocol}) ? atoi(line.words[1]) : -1;
}

static struct servent *as_service(struct line *line, struct servent *entry) {
    if (!line) return NULL;
    char *slash = strchrnul(line->words[1], '/');
    *entry = (struct servent){line->words[0], line->words + 2, htons(atoi(line->words[1])), slash + !!*slash};
    return entry;
}

static struct servent last_service;

struct servent *getservbyname(const char *name, const char *protocol) {
    return as_service(find(&services, &service_line, (struct key){name, 0, protocol}), &last_service);
}
struct servent *getservbyport(int port, const char *protocol) {
    return as_service(find(&services, &service_line, (struct key){NULL, ntohs(port), protocol}), &last_service);
}
struct servent *getservent(void) {
    return as_service(next(&services, &service_line), &last_service);
}
void setservent(int stays_open) { (void)stays_open, end_listing(&services); }
void endservent(void) { end_listing(&services); }

/* Moves the words of a line to a program's buffer. Gives the list of them, or NULL if they do not fit. */
static char **copy_words(struct line *line, char *buffer, size_t size) {
    char **words = (char **)round_up((uintptr_t)buffer, sizeof(char *)), *text = (char *)(words + line->count + 1);
    for (int i = 0; i < line->count; i++) {
        if (text - buffer + strlen(line->words[i]) >= size) return NULL;
        line->words[i] = words[i] = strcpy(text, line->words[i]);
        text += strlen(text) + 1;
    }
    words[line->count] = NULL;
    return words;
}

static int copy_service(struct key key, struct servent *entry, char *buffer, size_t size, struct servent **result) {
    struct line line;
    *result = NULL;
    if (!find(&services, &line, key)) return 0;
    char **words = copy_words(&line, buffer, size);
    if (!words) return ERANGE;
    *result = as_service(&line, entry);
    entry->s_aliases = words + 2;
    return 0;
}

int getservbyname_r(const char *name, const char *protocol, struct servent *entry, char *buffer, size_t size,
                    struct servent **result) {
    return copy_service((struct key){name, 0, protocol}, entry, buffer, size, result);
}
int getservbyport_r(int port, const char *protocol, struct servent *entry, char *buffer, size_t size,
                    struct servent **result) {
    return copy_service((struct key){NULL, ntohs(port), protocol}, entry, buffer, size, result);
}

static struct protoent *as_protocol(struct line *line) {
    static struct protoent entry;
    if (line) entry = (struct protoent){line->words[0], line->words + 2, atoi(line->words[1])};
    return line ? &entry : NULL;
}

struct protoent *getprotobyname(const char *name) {
    return as_protocol(find(&protocols, &protocol_line, (struct key){.name = name}));
}
struct protoent *getprotobynumber(int number) {
    return as_protocol(find(&protocols, &protocol_line, (struct key){.value = number}));
}
struct protoent *getprotoent(void) {
    return as_protocol(next(&protocols, &protocol_line));
}
void setprotoent(int stays_open) { (void)stays_open, end_listing(&protocols); }
void endprotoent(void) { end_listing(&protocols); }

static int copy_protocol(struct key key, struct protoent *entry, char *buffer, size_t size, struct protoent **result) {
    struct line line;
    *result = NULL;
    if (!find(&protocols, &line, key)) return 0;
    char **words = copy_words(&line, buffer, size);
    if (!words) return ERANGE;
    *entry = (struct protoent){words[0], words + 2, atoi(words[1])};
    *result = entry;
    return 0;
}

int getprotobyname_r(const char *name, struct protoent *entry, char *buffer, size_t size, struct protoent **result) {
    return copy_protocol((struct key){.name = name}, entry, buffer, size, result);
}
int getprotobynumber_r(int number, struct protoent *entry, char *buffer, size_t size, struct protoent **result) {
    return copy_protocol((struct key){.value = number}, entry, buffer, size, result);
}

static struct netent *as_network(struct line *line) {
    static struct netent entry;
    if (line) entry = (struct netent){line->words[0], line->words + 2, AF_INET, inet_network(line->words[1])};
    return line ? &entry : NULL;
}

struct netent *getnetbyname(const char *name) {
    return as_network(find(&networks, &network_line, (struct key){.name = name}));
}
struct netent *getnetent(void) {
    return as_network(next(&networks, &network_line));
}
void setnetent(int stays_open) { (void)stays_open, end_listing(&networks); }
void endnetent(void) { end_listing(&networks); }
struct netent *getnetbyaddr(uint32_t number, int family) {
    return family == AF_INET || family == AF_UNSPEC
               ? as_network(find(&networks, &network_line, (struct key){.value = number}))
               : NULL;
}

struct ether_addr *ether_aton_r(const char *text, struct ether_addr *address) {
    for (int i = 0; i < ETH_ALEN; i++) {
        unsigned byte = digit_value(*text++);
        if (byte >= 16) return NULL;
        if (digit_value(*text) < 16) byte = byte * 16 + digit_value(*text++);
        if (i < ETH_ALEN - 1 ? *text++ != ':' : *text && !is_space(*text)) return NULL;
        address->ether_addr_octet[i] = byte;
    }
    return address;
}

char *ether_ntoa_r(const struct ether_addr *address, char *text) {
    const uint8_t *bytes = address->ether_addr_octet;
    sprintf(text, "%x:%x:%x:%x:%x:%x", bytes[0], bytes[1], bytes[2], bytes[3], bytes[4], bytes[5]);
    return text;
}

struct ether_addr *ether_aton(const char *text) {
    static struct ether_addr address;
    return ether_aton_r(text, &address);
}

char *ether_ntoa(const struct ether_addr *address) {
    static char text[3 * ETH_ALEN];
    return ether_ntoa_r(address, text);
}

int ether_line(const char *line, struct ether_addr *address, char *name) {
    return ether_aton_r(line + strspn(line, " \t"), address) && sscanf(line, "%*s %[^# \t\n]", name) == 1 ? 0 : -1;
}

/* Finds the line with the name or, without one, the address. */
static bool find_ether(struct line *line, const char *name, struct ether_addr *address) {
    FILE *file = fopen("/etc/ethers", "re");
    bool is_found = false;
    for (struct ether_addr found; !is_found && __klc_read_line(file, line);) {
        is_found = ether_aton_r(line->words[0], &found) &&
                   (name ? strcasecmp(line->words[1], name) : memcmp(&found, address, ETH_ALEN)) == 0;
        if (is_found) *address = found;
    }
    if (file) fclose(file);
    return is_found;
}

int ether_hostton(const char *name, struct ether_addr *address) {
    return find_ether(&(struct line){0}, name, address) ? 0 : -1;
}

int ether_ntohost(char *name, const struct ether_addr *address) {
    struct line line;
    return find_ether(&line, NULL, (struct ether_addr[]){*address}) ? (strcpy(name, line.words[1]), 0) : -1;
}
