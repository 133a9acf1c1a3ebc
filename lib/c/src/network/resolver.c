/* A stub resolver: it asks the servers of resolv.conf(5) to do the searching. Each thread has its own settings. */
#include "names.h"
#include <poll.h>
#include <pthread.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

struct __res_state *__res_state(void) {
    static _Thread_local struct __res_state state;
    return &state;
}

static void add_server(res_state state, const char *text) {
    union address address;
    if (state->nscount == MAXNS || !__klc_parse_address(text, &address)) return;
    address.version_4.sin_port = htons(NS_DEFAULTPORT);
    if (is_version_4(&address))
        state->nsaddr_list[state->nscount++] = address.version_4;
    else
        state->__servers[state->nscount++] = address.version_6;
}

static void set_domains(res_state state, char *const *names) {
    char *next = state->defdname, **domain = state->dnsrch;
    for (; *names && domain < state->dnsrch + MAXDNSRCH && strlen(*names) < (size_t)((&state->defdname)[1] - next);
         names++)
        next = stpcpy(*domain++ = next, *names) + 1;
    *domain = NULL;
}

static void set_options(res_state state, char *const *options) {
    for (; *options; options++) {
        int value = strchr(*options, ':') ? atoi(strchr(*options, ':') + 1) : 0;
        if (strncmp(*options, "ndots:", 6) == 0) state->ndots = MIN(MAX(value, 0), RES_MAXNDOTS);
        if (strncmp(*options, "timeout:", 8) == 0) state->retrans = MIN(value, RES_MAXRETRANS);
        if (strncmp(*options, "attempts:", 9) == 0) state->retry = MIN(value, RES_MAXRETRY);
        if (strcmp(*options, "use-vc") == 0) state->options |= RES_USEVC;
    }
}

static void apply_variable(res_state state, const char *name, void (*apply)(res_state, char *const *)) {
    const char *value = secure_getenv(name);
    if (!value) return;
    struct line line = {0};
    strlcpy(line.text, value, sizeof line.text);
    for (char *rest = line.text; line.count < MOST_WORDS && (line.words[line.count] = strtok_r(NULL, " \t", &rest));)
        line.count++;
    apply(state, line.words);
}

int res_init(void) {
    res_state state = &_res;
    *state = (struct __res_state){RES_TIMEOUT, RES_DFLRETRY, RES_INIT | RES_DEFAULT, .ndots = 1};
    FILE *file = fopen(_PATH_RESCONF, "re");
    for (struct line line; __klc_read_line(file, &line);) {
        const char *keyword = line.words[0];
        if (strcmp(keyword, "nameserver") == 0) add_server(state, line.words[1]);
        if (strcmp(keyword, "search") == 0 || strcmp(keyword, "domain") == 0) set_domains(state, line.words + 1);
        if (strcmp(keyword, "options") == 0) set_options(state, line.words + 1);
    }
    if (file) fclose(file);
    if (!state->nscount) add_server(state, "127.0.0.1");
    apply_variable(state, "LOCALDOMAIN", set_domains);
    apply_variable(state, "RES_OPTIONS", set_options);
    return 0;
}

static res_state settings(void) {
    if (!(_res.options & RES_INIT)) res_init();
    return &_res;
}

enum { IS_RESPONSE = 0x80, IS_TRUNCATED = 2, CODE_MASK = 15 };

/* It must have the question's identifier, and repeat the question. */
static bool answers(const unsigned char *message, int size, const struct query *query) {
    const unsigned char *question = query->question;
    int length = ns_skiprr(question + NS_HFIXEDSZ, question + query->question_size, ns_s_qd, ns_get16(question + 4));
    if (length < 0 || size < NS_HFIXEDSZ + length || memcmp(message, question, 2) != 0 || !(message[2] & IS_RESPONSE))
        return false;
    for (int i = NS_HFIXEDSZ; i < NS_HFIXEDSZ + length; i++)
        if (to_lower(message[i]) != to_lower(question[i])) return false;
    return true;
}

static void take_answer(struct query *query, const unsigned char *message, int size) {
    memcpy(query->answer, message, MIN(size, query->room));
    query->answer_size = size;
}

/* After any other answer, another server may know better. */
static bool is_settled(const struct query *query) {
    int code = query->answer_size ? query->answer[3] & CODE_MASK : ns_r_servfail;
    return code != ns_r_servfail && code != ns_r_notimpl && code != ns_r_refused;
}

/* One server's turn. */
struct exchange {
    union address server;
    int seconds, datagrams, stream;
    unsigned char message[NS_MAXMSG];
};

static void hang_up(int *socket) {
    if (*socket >= 0) RAW_SYSCALL(close, *socket);
    *socket = -1;
}

static int dial(const struct exchange *exchange, int *socket_number, int type) {
    struct timeval limit = {exchange->seconds, 0};
    if ((*socket_number = socket(exchange->server.any.sa_family, type | SOCK_CLOEXEC, 0)) < 0) return -1;
    setsockopt(*socket_number, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(*socket_number, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    return connect(*socket_number, &exchange->server.any, size_of(&exchange->server));
}

static bool receive_all(int socket, unsigned char *to, int size) {
    for (ssize_t count; size > 0; to += count, size -= count)
        if ((count = TEMP_FAILURE_RETRY(recv(socket, to, size, 0))) <= 0) return false;
    return true;
}

/* Over TCP, each message follows its length. */
static void ask_by_stream(struct exchange *exchange, struct query *query) {
    unsigned char *message = exchange->message, length[2];
    ns_put16(query->question_size, length);
    query->answer_size = 0;
    if (dial(exchange, &exchange->stream, SOCK_STREAM) == 0 &&
        send(exchange->stream, length, 2, MSG_MORE | MSG_NOSIGNAL) == 2 &&
        send(exchange->stream, query->question, query->question_size, MSG_NOSIGNAL) == query->question_size &&
        receive_all(exchange->stream, length, 2) && receive_all(exchange->stream, message, ns_get16(length)) &&
        answers(message, ns_get16(length), query))
        take_answer(query, message, ns_get16(length));
    hang_up(&exchange->stream);
}

static long milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void ask_by_datagram(struct exchange *exchange, struct query *queries, int count) {
    if (dial(exchange, &exchange->datagrams, SOCK_DGRAM) < 0) return;
    unsigned awaited = 0;
    for (int i = 0; i < count; i++) {
        if (is_settled(&queries[i])) continue;
        if (send(exchange->datagrams, queries[i].question, queries[i].question_size, 0) < 0) return;
        awaited |= 1 << i;
    }
    for (long end = milliseconds() + 1000L * exchange->seconds, left; awaited && (left = end - milliseconds()) > 0;) {
        if (poll(&(struct pollfd){exchange->datagrams, POLLIN, 0}, 1, left) <= 0) continue;
        int size = recv(exchange->datagrams, exchange->message, NS_MAXMSG, MSG_DONTWAIT);
        /* As when nothing listens there. */
        if (size < 0 && errno != EAGAIN && errno != EINTR) return;
        for (int i = 0; i < count; i++) {
            if (!(awaited >> i & 1) || !answers(exchange->message, size, &queries[i])) continue;
            awaited &= ~(1 << i);
            if (exchange->message[2] & IS_TRUNCATED)
                ask_by_stream(exchange, &queries[i]);
            else
                take_answer(&queries[i], exchange->message, size);
            break;
        }
    }
}

static void end_exchange(void *argument) {
    struct exchange *exchange = argument;
    hang_up(&exchange->datagrams);
    hang_up(&exchange->stream);
    free(exchange);
}

static void take_turns(struct exchange *exchange, res_state state, struct query *queries, int count) {
    int servers = MIN(state->nscount, MAXNS);
    for (int turn = 0; turn < MAX(state->retry, 1) * servers; turn++) {
        bool is_done = true;
        for (int i = 0; i < count; i++) is_done = is_done && is_settled(&queries[i]);
        if (is_done) return;
        if (state->nsaddr_list[turn % servers].sin_family)
            exchange->server.version_4 = state->nsaddr_list[turn % servers];
        else
            exchange->server.version_6 = state->__servers[turn % servers];
        if (state->options & RES_USEVC || queries->question_size > NS_PACKETSZ) {
            for (int i = 0; i < count; i++)
                if (!is_settled(&queries[i])) ask_by_stream(exchange, &queries[i]);
        } else {
            ask_by_datagram(exchange, queries, count);
            hang_up(&exchange->datagrams);
        }
    }
}

void __klc_ask_servers(struct query *queries, int count) {
    res_state state = settings();
    struct exchange *exchange = malloc(sizeof *exchange);
    if (!exchange) return;
    exchange->seconds = MAX(state->retrans, 1);
    exchange->datagrams = exchange->stream = -1;
    pthread_cleanup_push(end_exchange, exchange);
    take_turns(exchange, state, queries, count);
    pthread_cleanup_pop(true);
}

int __klc_judge_answer(const struct query *query) {
    if (!is_settled(query)) return TRY_AGAIN;
    int code = query->answer[3] & CODE_MASK;
    return code == ns_r_nxdomain ? HOST_NOT_FOUND : code ? NO_RECOVERY : ns_get16(query->answer + 6) ? 0 : NO_DATA;
}

int __klc_search_domains(const char *name, int (*attempt)(const char *, void *), void *argument) {
    res_state state = settings();
    unsigned dots = 0;
    for (const char *p = name; *p; p++) dots += *p == '.';
    if (*name && name[strlen(name) - 1] == '.') return attempt(name, argument);
    /* A name with enough dots is tried as it is first, and any other last. */
    bool is_first = dots >= state->ndots;
    int verdict = is_first ? attempt(name, argument) : HOST_NOT_FOUND;
    char **domain = state->options & (RES_DEFNAMES | RES_DNSRCH) ? state->dnsrch : (char *[]){NULL};
    for (bool is_last = false; verdict && verdict != TRY_AGAIN && !is_last; domain++) {
        is_last = !*domain;
        if (is_last && is_first) break;
        char whole[NS_MAXDNAME];
        snprintf(whole, sizeof whole, "%s.%s", name, is_last || **domain == '.' ? "" : *domain);
        int error = attempt(whole, argument);
        if (error != HOST_NOT_FOUND) verdict = error;
    }
    return verdict;
}

int res_send(const unsigned char *question, int size, unsigned char *answer, int room) {
    if (size < NS_HFIXEDSZ || size > NS_MAXMSG || room < NS_HFIXEDSZ) return fail(EINVAL);
    struct query query = {question, answer, size, room, 0};
    __klc_ask_servers(&query, 1);
    return query.answer_size ? query.answer_size : fail(ETIMEDOUT);
}

struct lookup {
    int class, type;
    struct query query;
};

static int look_up(const char *name, void *argument) {
    struct lookup *lookup = argument;
    unsigned char question[NS_PACKETSZ];
    struct query *query = &lookup->query;
    query->question = question;
    query->question_size =
        res_mkquery(ns_o_query, name, lookup->class, lookup->type, NULL, 0, NULL, question, sizeof question);
    query->answer_size = 0;
    if (query->question_size < 0 || query->room < NS_HFIXEDSZ) return NO_RECOVERY;
    __klc_ask_servers(query, 1);
    return __klc_judge_answer(query);
}

static int conclude(int error, const struct lookup *lookup) {
    if (error) h_errno = _res.res_h_errno = error;
    return error ? -1 : lookup->query.answer_size;
}

int res_query(const char *name, int class, int type, unsigned char *answer, int room) {
    struct lookup lookup = {class, type, {.answer = answer, .room = room}};
    return conclude(look_up(name, &lookup), &lookup);
}

int res_search(const char *name, int class, int type, unsigned char *answer, int room) {
    struct lookup lookup = {class, type, {.answer = answer, .room = room}};
    return conclude(__klc_search_domains(name, look_up, &lookup), &lookup);
}

int res_querydomain(const char *name, const char *domain, int class, int type, unsigned char *answer, int room) {
    char whole[NS_MAXDNAME];
    snprintf(whole, sizeof whole, domain ? "%s.%s" : "%s", name, domain);
    return res_query(whole, class, type, answer, room);
}

ALIAS(__res_init, res_init);
