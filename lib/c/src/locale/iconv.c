/* Conversion among ASCII, Latin-1 and the forms of Unicode that need no byte-order mark. */
#include "utf8.h"
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static const struct encoding {
    /* In upper case, without punctuation. */
    char name[12];
    /* The bytes in a unit; 0 for UTF-8. */
    int width;
    bool is_big_endian;
    uint32_t highest;
} encodings[] = {
    {"UTF8", 0, false, 0x10ffff},    {"UTF16LE", 2, false, 0x10ffff}, {"UTF16BE", 2, true, 0x10ffff},
    {"UTF32LE", 4, false, 0x10ffff}, {"UTF32BE", 4, true, 0x10ffff},  {"WCHART", 4, false, 0x10ffff},
    {"ISO88591", 1, false, 0xff},    {"LATIN1", 1, false, 0xff},      {"ASCII", 1, false, 0x7f},
    {"USASCII", 1, false, 0x7f},     {"ANSIX341968", 1, false, 0x7f},
};

struct converter {
    const struct encoding *to, *from;
};

static const struct encoding *find_encoding(const char *given) {
    char name[sizeof encodings->name + 1];
    size_t length = 0;
    for (const char *p = *given ? given : is_utf8() ? "UTF-8" : "ASCII"; *p && length < sizeof name - 1; p++)
        if (digit_value(*p) < 36) name[length++] = *p;
    name[length] = 0;
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (strcasecmp(encodings[i].name, name) == 0) return &encodings[i];
    return NULL;
}

iconv_t iconv_open(const char *to, const char *from) {
    struct converter found = {find_encoding(to), find_encoding(from)};
    struct converter *converter = found.to && found.from ? malloc(sizeof found) : fail_null(EINVAL);
    return converter ? memcpy(converter, &found, sizeof found) : (iconv_t)-1;
}

int iconv_close(iconv_t converter) { return free(converter), 0; }

static int shift_of_byte(const struct encoding *encoding, int i) {
    return 8 * (encoding->is_big_endian ? encoding->width - 1 - i : i);
}

static uint32_t read_unit(const struct encoding *encoding, const char *from) {
    uint32_t unit = 0;
    for (int i = 0; i < encoding->width; i++) unit |= (uint32_t)(unsigned char)from[i] << shift_of_byte(encoding, i);
    return unit;
}

static int write_unit(const struct encoding *encoding, char *to, uint32_t unit) {
    for (int i = 0; i < encoding->width; i++) to[i] = (char)(unit >> shift_of_byte(encoding, i));
    return encoding->width;
}

/* Each of these gives a length, or -1 and errno. */
static int decode(const struct encoding *encoding, const char *from, size_t size, uint32_t *c) {
    if (!encoding->width) {
        size_t length = __klc_decode_utf8((wchar_t *)c, from, size, &(mbstate_t){0});
        return length == (size_t)-2 ? fail(EINVAL) : length ? (int)length : 1;
    }
    if (size < (size_t)encoding->width) return fail(EINVAL);
    *c = read_unit(encoding, from);
    if (encoding->width != 2 || !is_high_surrogate(*c))
        return *c > encoding->highest || is_surrogate(*c) ? fail(EILSEQ) : encoding->width;
    if (size < 4) return fail(EINVAL);
    return (*c = join_surrogates(*c, read_unit(encoding, from + 2))) ? 4 : fail(EILSEQ);
}

static int encode(const struct encoding *encoding, char *to, uint32_t c) {
    if (c > encoding->highest) return fail(EILSEQ);
    if (!encoding->width) return __klc_encode_utf8(to, c);
    if (encoding->width != 2 || c <= 0xffff) return write_unit(encoding, to, c);
    return write_unit(encoding, to, high_surrogate(c)) + write_unit(encoding, to + 2, low_surrogate(c));
}

size_t iconv(iconv_t handle, char **from, size_t *unread, char **to, size_t *room) {
    const struct converter *converter = handle;
    while (from && *from && *unread) {
        uint32_t c;
        char bytes[4];
        int taken = decode(converter->from, *from, *unread, &c),
            made = taken < 0 ? -1 : encode(converter->to, bytes, c);
        if (made < 0) return -1;
        if ((size_t)made > *room) return fail(E2BIG);
        *to = mempcpy(*to, bytes, made), *room -= made;
        *from += taken, *unread -= taken;
    }
    return 0;
}
