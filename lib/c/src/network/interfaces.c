/* The machine's network interfaces and their addresses, which the kernel lists over rtnetlink(7). */
#include "../internal.h"
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netpacket/packet.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int ask_about_interface(unsigned long request, struct ifreq *interface) {
    int probe = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0) return -1;
    int result = ioctl(probe, request, interface);
    RAW_SYSCALL(close, probe);
    return result;
}

unsigned if_nametoindex(const char *name) {
    struct ifreq interface = {0};
    if (strlcpy(interface.ifr_name, name, IF_NAMESIZE) >= IF_NAMESIZE) return errno = ENODEV, 0;
    return ask_about_interface(SIOCGIFINDEX, &interface) < 0 ? 0 : interface.ifr_ifindex;
}

char *if_indextoname(unsigned index, char *name) {
    struct ifreq interface = {.ifr_ifindex = index};
    if (ask_about_interface(SIOCGIFNAME, &interface) < 0) return errno == ENODEV ? fail_null(ENXIO) : NULL;
    return strncpy(name, interface.ifr_name, IF_NAMESIZE);
}

/* As much of the protocol as listing takes. A message is a header, a description and then attributes. */
enum { MESSAGE_ERROR = 2, MESSAGE_DONE = 3, NEW_LINK = 16, GET_LINKS = 18, NEW_ADDRESS = 20, GET_ADDRESSES = 22 };
enum { LINK_ADDRESS = 1, LINK_BROADCAST = 2, LINK_NAME = 3, LINK_STATISTICS = 7 };
enum { PEER_ADDRESS = 1, LOCAL_ADDRESS = 2, ADDRESS_LABEL = 3, BROADCAST_ADDRESS = 4 };
enum { DUMP_REQUEST = 0x301 };

struct message {
    uint32_t size;
    uint16_t type, flags;
    uint32_t sequence, sender;
    union {
        struct {
            uint16_t family, hardware;
            uint32_t index, flags, changes;
        } link;
        struct {
            uint8_t family, prefix_length, flags, scope;
            uint32_t index;
        } address;
    };
};

struct attribute {
    uint16_t size, type;
    char value[];
};

static size_t value_size(const struct attribute *attribute) { return attribute->size - sizeof *attribute; }

static const struct attribute *find_attribute(const struct message *message, int type) {
    size_t offset =
        offsetof(struct message, link) + (message->type == NEW_LINK ? sizeof message->link : sizeof message->address);
    while (offset + sizeof(struct attribute) <= message->size) {
        const struct attribute *attribute = (const void *)((const char *)message + offset);
        if (attribute->size < sizeof *attribute || offset + attribute->size > message->size) break;
        if (attribute->type == type) return attribute;
        offset += round_up(attribute->size, 4);
    }
    return NULL;
}

union any_address {
    struct sockaddr any;
    struct sockaddr_in version_4;
    struct sockaddr_in6 version_6;
    struct sockaddr_ll link;
    /* A hardware address may be longer than sll_addr. */
    char room[64];
};

struct entry {
    struct ifaddrs public;
    unsigned index;
    bool is_link;
    char name[IF_NAMESIZE];
    union any_address address, mask, other;
    uint32_t statistics[32];
};

static struct sockaddr *set_address(union any_address *to, const struct message *message,
                                    const struct attribute *from) {
    if (!from) return NULL;
    size_t size = value_size(from);
    if (message->type == NEW_LINK && size <= sizeof *to - offsetof(struct sockaddr_ll, sll_addr)) {
        to->link = (struct sockaddr_ll){AF_PACKET, .sll_ifindex = message->link.index, message->link.hardware,
                                        .sll_halen = size};
        memcpy(to->room + offsetof(struct sockaddr_ll, sll_addr), from->value, size);
    } else if (message->address.family == AF_INET && size == sizeof(struct in_addr)) {
        to->version_4.sin_family = AF_INET;
        memcpy(&to->version_4.sin_addr, from->value, size);
    } else if (message->address.family == AF_INET6 && size == sizeof(struct in6_addr)) {
        to->version_6.sin6_family = AF_INET6;
        memcpy(&to->version_6.sin6_addr, from->value, size);
        if (IN6_IS_ADDR_LINKLOCAL(from->value)) to->version_6.sin6_scope_id = message->address.index;
    }
    return to->any.sa_family ? &to->any : NULL;
}

static void set_name(struct entry *entry, const struct attribute *name) {
    if (name) strlcpy(entry->name, name->value, MIN(value_size(name), IF_NAMESIZE));
}

static void describe_link(struct entry *entry, const struct message *message) {
    entry->is_link = true;
    entry->index = message->link.index;
    entry->public.ifa_flags = message->link.flags;
    set_name(entry, find_attribute(message, LINK_NAME));
    entry->public.ifa_addr = set_address(&entry->address, message, find_attribute(message, LINK_ADDRESS));
    entry->public.ifa_broadaddr = set_address(&entry->other, message, find_attribute(message, LINK_BROADCAST));
    const struct attribute *statistics = find_attribute(message, LINK_STATISTICS);
    if (statistics)
        entry->public.ifa_data =
            memcpy(entry->statistics, statistics->value, MIN(value_size(statistics), sizeof entry->statistics));
}

/* The links come first in the list. */
static void describe_address(struct entry *entry, const struct message *message, const struct ifaddrs *list) {
    for (const struct entry *link; (link = (const struct entry *)list) && link->is_link; list = list->ifa_next) {
        if (link->index != message->address.index) continue;
        entry->public.ifa_flags = list->ifa_flags;
        strcpy(entry->name, link->name);
    }
    set_name(entry, find_attribute(message, ADDRESS_LABEL));
    const struct attribute *local = find_attribute(message, LOCAL_ADDRESS),
                           *peer = find_attribute(message, PEER_ADDRESS);
    const struct attribute *broadcast = find_attribute(message, BROADCAST_ADDRESS);
    entry->public.ifa_addr = set_address(&entry->address, message, local ? local : peer);
    entry->public.ifa_broadaddr = set_address(&entry->other, message, broadcast ? broadcast : local ? peer : NULL);
    if (!entry->public.ifa_addr) return;
    entry->public.ifa_netmask = &entry->mask.any;
    entry->mask.any.sa_family = message->address.family;
    uint8_t *mask = message->address.family == AF_INET ? (uint8_t *)&entry->mask.version_4.sin_addr
                                                       : entry->mask.version_6.sin6_addr.s6_addr;
    for (int bit = 0; bit < MIN(message->address.prefix_length, 128); bit++) mask[bit / 8] |= 0x80 >> bit % 8;
}

/* Adds what the kernel lists in answer to a request. */
static int list(int kernel, int request, struct ifaddrs **first) {
    struct message question = {sizeof question, request, DUMP_REQUEST, .sequence = request};
    if (SYSCALL(sendto, kernel, &question, sizeof question, 0, 0, 0) < 0) return -1;
    struct ifaddrs **link = first;
    while (*link) link = &(*link)->ifa_next;
    for (;;) {
        _Alignas(struct message) char answer[8192];
        long size = TEMP_FAILURE_RETRY(SYSCALL(recvfrom, kernel, answer, sizeof answer, 0, 0, 0));
        if (size <= 0) return -1;
        for (long offset = 0; offset + (long)offsetof(struct message, link) <= size;) {
            const struct message *message = (const void *)(answer + offset);
            if (message->type == MESSAGE_DONE) return 0;
            if (message->type == MESSAGE_ERROR || message->size < offsetof(struct message, link) ||
                offset + message->size > size)
                return fail(EIO);
            offset += round_up(message->size, 4);
            if (message->type != NEW_LINK && message->type != NEW_ADDRESS) continue;
            struct entry *entry = calloc(1, sizeof *entry);
            if (!entry) return -1;
            entry->public.ifa_name = entry->name;
            if (message->type == NEW_LINK)
                describe_link(entry, message);
            else
                describe_address(entry, message, *first);
            *link = &entry->public;
            link = &entry->public.ifa_next;
        }
    }
}

int getifaddrs(struct ifaddrs **result) {
    *result = NULL;
    int kernel = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, 0);
    if (kernel < 0) return -1;
    bool has_failed = list(kernel, GET_LINKS, result) < 0 || list(kernel, GET_ADDRESSES, result) < 0;
    RAW_SYSCALL(close, kernel);
    if (has_failed) freeifaddrs(*result), *result = NULL;
    return has_failed ? -1 : 0;
}

void freeifaddrs(struct ifaddrs *entry) {
    for (struct ifaddrs *next; entry; entry = next) {
        next = entry->ifa_next;
        free(entry);
    }
}

/* The names follow the array, in the same block. */
struct if_nameindex *if_nameindex(void) {
    struct ifaddrs *all;
    if (getifaddrs(&all) < 0) return NULL;
    size_t count = 0;
    for (struct ifaddrs *it = all; it && ((struct entry *)it)->is_link; it = it->ifa_next) count++;
    struct if_nameindex *names = calloc(count + 1, sizeof *names + IF_NAMESIZE);
    struct ifaddrs *it = all;
    for (size_t i = 0; names && i < count; i++, it = it->ifa_next)
        names[i] = (struct if_nameindex){((struct entry *)it)->index,
                                         strcpy((char *)(names + count + 1) + i * IF_NAMESIZE, it->ifa_name)};
    freeifaddrs(all);
    return names;
}

void if_freenameindex(struct if_nameindex *names) { free(names); }
