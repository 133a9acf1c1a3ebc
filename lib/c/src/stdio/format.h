/* The engine behind printf and its family (C17 7.21.6.1). It writes straight into the destination's memory. */
#pragma once
#include "../internal.h"
#include <string.h>

struct output {
    char *start, *next, *end;
    /* What came before `start`. */
    size_t count;
    /* Takes start..next away, adds it to the count, and makes room. */
    void (*drain)(struct output *);
    void *destination;
    /* For wprintf: the text is UTF-8 whatever the locale, and widths count characters. */
    bool is_wide;
    bool failed;
};

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };

/* One conversion specification. */
struct conversion {
    unsigned flags;
    int width;
    /* Negative if there is none. */
    int precision;
    /* 'H' for hh, 'h', 0, 'l' for every 64-bit type, or 'L'. */
    char length;
    char letter;
};

/* These set `failed` on an error. The second is a third of the size, and takes only formats whose conversions are of
 * integers, chars, strings and pointers, with no argument picked by its position. */
typedef void formatter(struct output *out, const char *format, va_list arguments);
formatter __klc_format, __klc_format_plain;

/* Floats, wide text, %m and %n. */
void __klc_format_rare(struct output *out, struct conversion *conversion, va_list arguments);
void __klc_format_double(struct output *out, const struct conversion *conversion, double x);
void __klc_format_long_double(struct output *out, const struct conversion *conversion, long double x);

void __klc_put(struct output *out, const char *text, size_t length);
void __klc_put_repeated(struct output *out, char c, long count);

/* Writes what comes before the body of a field: spaces, the prefix (a sign, "0x") and zeros. Gives the count of spaces
 * that must follow the body. */
long __klc_open_field(struct output *out, const struct conversion *conversion, const char *prefix, size_t body_length);

static inline void put_char(struct output *out, char c) {
    if (UNLIKELY(out->next == out->end)) out->drain(out);
    *out->next++ = c;
}

static inline size_t output_length(const struct output *out) { return out->count + (out->next - out->start); }

static inline const char *sign_prefix(bool is_negative, unsigned flags) {
    return is_negative ? "-" : flags & PLUS ? "+" : flags & SPACE ? " " : "";
}

/* Reads hh, h, l, ll, j, z, t, q or L, for printf and scanf alike. */
static inline const char *parse_length(const char *p, char *length) {
    /* A `switch` would put a table of 47 addresses into every program. */
#define BIT(letter) (1UL << (letter) % 64)
    const uint64_t letters = BIT('h') | BIT('l') | BIT('j') | BIT('z') | BIT('t') | BIT('q') | BIT('L');
    if (*p < 64 || !(letters & BIT(*p))) return *length = 0, p;
#undef BIT
    bool is_doubled = p[1] == *p && (*p == 'h' || *p == 'l');
    *length = *p == 'h' ? (is_doubled ? 'H' : 'h') : *p == 'L' ? 'L' : 'l';
    return p + 1 + is_doubled;
}

static inline const char *parse_count(const char *p, int *count) {
    long value = 0;
    for (; is_digit(*p); p++) value = MIN(value * 10 + (*p - '0'), INT_MAX);
    *count = (int)value;
    return p;
}

/* Reads the "3$" that picks an argument by its position. Without one the position is 0. */
static inline const char *parse_position(const char *p, int *position) {
    const char *end = parse_count(p, position);
    if (*end == '$') return end + 1;
    *position = 0;
    return p;
}

static inline void store_integer(void *to, char length, unsigned long value) {
    switch (length) {
    case 'H': *(unsigned char *)to = (unsigned char)value; break;
    case 'h': *(unsigned short *)to = (unsigned short)value; break;
    case 0: *(unsigned *)to = (unsigned)value; break;
    default: __builtin_memcpy(to, &value, sizeof value);
    }
}
