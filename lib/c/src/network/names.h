/* Looking names up: in the tables under /etc, and in the DNS. */
#pragma once
#include "../internal.h"
#include <netdb.h>
#include <stdio.h>

enum { MOST_WORDS = 36, MOST_ADDRESSES = 48, NAME_SIZE = 256 };

/* The words of one line of a table, without its comment. */
struct line {
    char text[1024], *words[MOST_WORDS + 1];
    int count;
};

/* Reads on to a line of two words or more. `file` may be NULL. */
bool __klc_read_line(FILE *file, struct line *line);

/* The port of a service, or -1. `protocol` may be NULL. */
int __klc_port_of_service(const char *name, const char *protocol);

union address {
    struct sockaddr any;
    struct sockaddr_in version_4;
    struct sockaddr_in6 version_6;
};

static inline bool is_version_4(const union address *address) { return address->any.sa_family == AF_INET; }
static inline socklen_t size_of(const union address *address) {
    return is_version_4(address) ? sizeof address->version_4 : sizeof address->version_6;
}
static inline size_t byte_count(int family) { return family == AF_INET ? 4 : 16; }
static inline void *bytes_of(const union address *address) {
    return is_version_4(address) ? (void *)&address->version_4.sin_addr : (void *)&address->version_6.sin6_addr;
}

/* Reads an address in numbers, of any family. One of version 6 may end with %interface. */
bool __klc_parse_address(const char *text, union address *address);

struct host {
    char name[NAME_SIZE];
    /* Each ends with a zero. */
    char aliases[1024];
    size_t aliases_size;
    union address addresses[MOST_ADDRESSES];
    int address_count;
};

/* These give 0 or a value of h_errno. `family` may be AF_UNSPEC. */
int __klc_find_host(const char *name, int family, struct host *host);
int __klc_find_host_by_address(const union address *address, struct host *host);

/* A question to the DNS, and room for its answer. */
struct query {
    const unsigned char *question;
    unsigned char *answer;
    /* `answer_size` is 0 until there is one. It may exceed the room, if the answer was cut. */
    int question_size, room, answer_size;
};

/* Puts the questions to the name servers, all at once. */
void __klc_ask_servers(struct query *queries, int count);

/* 0 if a message has answers, and otherwise a value of h_errno. */
int __klc_judge_answer(const struct query *query);

/* Calls `attempt` on the name within each search domain in turn, until it gives 0. Gives a value of h_errno. */
int __klc_search_domains(const char *name, int (*attempt)(const char *name, void *), void *argument);
