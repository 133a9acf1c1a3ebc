/* Reading and writing the messages of the DNS (RFC 1035, 4.1). */
#include "../internal.h"
#include <ctype.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

/* The two top bits of a label's length make it, with the next byte, a pointer to an earlier name. */
enum { POINTER = 0xc0, FARTHEST = 0x3fff };

unsigned ns_get16(const unsigned char *p) { return p[0] << 8 | p[1]; }
unsigned long ns_get32(const unsigned char *p) { return (unsigned long)ns_get16(p) << 16 | ns_get16(p + 2); }
void ns_put16(unsigned value, unsigned char *p) { p[0] = (unsigned char)(value >> 8), p[1] = (unsigned char)value; }
void ns_put32(unsigned long value, unsigned char *p) { ns_put16(value >> 16, p), ns_put16(value, p + 2); }

int dn_skipname(const unsigned char *name, const unsigned char *end) {
    for (const unsigned char *p = name; p < end && (*p <= NS_MAXLABEL || *p >= POINTER); p += *p + 1) {
        if (!*p) return p + 1 - name;
        if (*p >= POINTER && p + 1 < end) return p + 2 - name;
    }
    return fail(EMSGSIZE);
}

/* Copies a name without its pointers, and gives its length or -1. */
static int unpack(const unsigned char *message, const unsigned char *end, const unsigned char *p, unsigned char *to) {
    int length = 0;
    /* A name that takes more jumps than it can have labels goes round in a circle. */
    for (int jumps = 0; p >= message && p < end && jumps < NS_MAXCDNAME;) {
        if (*p >= POINTER && p + 1 < end) {
            p = message + (ns_get16(p) & FARTHEST), jumps++;
            continue;
        }
        if (*p > NS_MAXLABEL || *p >= end - p || length + *p + 1 > NS_MAXCDNAME) break;
        memcpy(to + length, p, *p + 1);
        length += *p + 1;
        if (!*p) return length;
        p += *p + 1;
    }
    return -1;
}

int dn_expand(const unsigned char *message, const unsigned char *end, const unsigned char *name, char *to, int room) {
    unsigned char labels[NS_MAXCDNAME];
    char text[NS_MAXDNAME], *out = text;
    if (room <= 0 || unpack(message, end, name, labels) < 0) return fail(EMSGSIZE);
    for (const unsigned char *label = labels; *label; label += *label + 1) {
        if (label > labels) *out++ = '.';
        for (int i = 1; i <= *label; i++)
            out += sprintf(out,
                           !isgraph(label[i])               ? "\\%03d"
                           : strchr(".\\\"();@$", label[i]) ? "\\%c"
                                                            : "%c",
                           label[i]);
    }
    *out = 0;
    return strlcpy(to, text, room) < (size_t)room ? dn_skipname(name, end) : fail(EMSGSIZE);
}

int ns_name_uncompress(const unsigned char *message, const unsigned char *end, const unsigned char *name, char *to,
                       size_t room) {
    int size = dn_expand(message, end, name, to, (int)MIN(room, INT_MAX));
    if (size >= 0 && !*to) strlcpy(to, ".", room);
    return size;
}

/* Turns text into labels, and gives their length or -1. */
static int to_labels(const char *p, unsigned char *labels) {
    int length = 0;
    if (strcmp(p, ".") == 0) p++;
    for (; *p; p += *p == '.') {
        int start = length++;
        while (*p && *p != '.' && length < NS_MAXCDNAME) {
            bool is_number = *p == '\\' && strspn(p + 1, "0123456789") >= 3;
            if (*p == '\\' && !*++p) return -1;
            labels[length++] = is_number ? (p[0] - '0') * 100 + (p[1] - '0') * 10 + (p[2] - '0') : *p;
            p += is_number ? 3 : 1;
        }
        if (length == start + 1 || length - start - 1 > NS_MAXLABEL || length >= NS_MAXCDNAME) return -1;
        labels[start] = length - start - 1;
    }
    labels[length] = 0;
    return length + 1;
}

/* Where in the message one of the known names, or the tail of one, is these labels; or 0. */
static int find_earlier(unsigned char *const *known, const unsigned char *end, const unsigned char *labels,
                        int length) {
    for (unsigned char *const *name = known + 1; *name; name++) {
        for (const unsigned char *p = *name; *p && *p < POINTER && p - *known <= FARTHEST; p += *p + 1) {
            unsigned char other[NS_MAXCDNAME];
            if (unpack(*known, end, p, other) == length && strncasecmp((char *)other, (char *)labels, length) == 0)
                return p - *known;
        }
    }
    return 0;
}

/* `known` lists the start of the message and then the names in it so far. */
int dn_comp(const char *text, unsigned char *to, int room, unsigned char **known, unsigned char **known_end) {
    unsigned char labels[NS_MAXCDNAME];
    int length = to_labels(text, labels), own = 0, earlier = 0;
    if (length < 0) return fail(EMSGSIZE);
    if (known && !*known) known = NULL;
    while (labels[own] && !(known && (earlier = find_earlier(known, to, labels + own, length - own))))
        own += labels[own] + 1;
    int size = earlier ? own + 2 : length;
    if (size > room) return fail(EMSGSIZE);
    memcpy(to, labels, size);
    if (earlier) ns_put16(POINTER << 8 | earlier, to + own);
    while (known && *known) known++;
    if (own && known && known_end && known + 1 < known_end) known[0] = to, known[1] = NULL;
    return size;
}

int res_mkquery(int operation, const char *name, int class, int type, const unsigned char *data, int data_size,
                const unsigned char *record, unsigned char *to, int room) {
    enum { RECURSION_DESIRED = 0x100, OPERATION_SHIFT = 11 };
    (void)data, (void)data_size, (void)record;
    int size = room < NS_HFIXEDSZ + NS_QFIXEDSZ
                   ? -1
                   : dn_comp(name, to + NS_HFIXEDSZ, room - NS_HFIXEDSZ - NS_QFIXEDSZ, NULL, NULL);
    if (size < 0 || (operation != ns_o_query && operation != ns_o_notify) || (unsigned)(class | type) > UINT16_MAX)
        return -1;
    memset(to, 0, NS_HFIXEDSZ);
    /* An identifier that cannot be guessed is a defence against forged answers. */
    arc4random_buf(to, 2);
    ns_put16(operation << OPERATION_SHIFT | RECURSION_DESIRED, to + 2);
    ns_put16(1, to + 4);
    ns_put16(type, to + NS_HFIXEDSZ + size);
    ns_put16(class, to + NS_HFIXEDSZ + size + 2);
    return NS_HFIXEDSZ + size + NS_QFIXEDSZ;
}

int ns_skiprr(const unsigned char *start, const unsigned char *end, ns_sect section, int count) {
    const unsigned char *p = start;
    while (count-- > 0) {
        int name_size = dn_skipname(p, end), fixed_size = section == ns_s_qd ? NS_QFIXEDSZ : NS_RRFIXEDSZ;
        if (name_size < 0 || end - p < name_size + fixed_size) return fail(EMSGSIZE);
        p += name_size + fixed_size;
        int data_size = section == ns_s_qd ? 0 : ns_get16(p - 2);
        if (end - p < data_size) return fail(EMSGSIZE);
        p += data_size;
    }
    return p - start;
}

int ns_initparse(const unsigned char *bytes, int size, ns_msg *message) {
    if (size < NS_HFIXEDSZ) return fail(EMSGSIZE);
    *message = (ns_msg){bytes, bytes + size, ns_get16(bytes), ns_get16(bytes + 2), ._sect = ns_s_max};
    const unsigned char *p = bytes + NS_HFIXEDSZ;
    for (int section = 0; section < ns_s_max; section++) {
        message->_counts[section] = ns_get16(bytes + 4 + 2 * section);
        message->_sections[section] = message->_counts[section] ? p : NULL;
        int length = ns_skiprr(p, message->_eom, section, message->_counts[section]);
        if (length < 0) return -1;
        p += length;
    }
    return p == message->_eom ? 0 : fail(EMSGSIZE);
}

/* Record -1 is the one after the last that was read. */
int ns_parserr(ns_msg *message, ns_sect section, int number, ns_rr *record) {
    if (section >= ns_s_max) return fail(ENODEV);
    if (section != message->_sect || (number >= 0 && number < message->_rrnum))
        message->_sect = section, message->_rrnum = 0, message->_msg_ptr = message->_sections[section];
    if (number == -1) number = message->_rrnum;
    if (number < 0 || number >= message->_counts[section]) return fail(ENODEV);
    /* ns_initparse has checked every length. */
    const unsigned char *p =
        message->_msg_ptr + ns_skiprr(message->_msg_ptr, message->_eom, section, number - message->_rrnum);
    int name_size = dn_expand(message->_msg, message->_eom, p, record->name, sizeof record->name);
    if (name_size < 0) return -1;
    message->_msg_ptr = p + ns_skiprr(p, message->_eom, section, 1);
    message->_rrnum = number + 1;
    p += name_size;
    bool has_data = section != ns_s_qd;
    record->type = ns_get16(p);
    record->rr_class = ns_get16(p + 2);
    record->ttl = has_data ? ns_get32(p + 4) : 0;
    record->rdlength = has_data ? ns_get16(p + 8) : 0;
    record->rdata = has_data ? p + NS_RRFIXEDSZ : NULL;
    return 0;
}

int ns_msg_getflag(ns_msg message, int flag) {
    static const unsigned short masks[] = {0x8000, 0x7800, 0x400, 0x200, 0x100, 0x80, 0x40, 0x20, 0x10, 0xf};
    return (unsigned)flag < COUNT_OF(masks) ? (message._flags & masks[flag]) >> __builtin_ctz(masks[flag]) : 0;
}
