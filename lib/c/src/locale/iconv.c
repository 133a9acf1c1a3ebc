/* Conversion among the forms of Unicode, the common encodings of one byte, and those of East Asia. */
#include "character_sets.h"
#include "code_pages.h"
#include "utf8.h"
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum order { LITTLE, BIG, MARKED };
enum { BYTE_ORDER_MARK = 0xfeff, LONGEST_OUTPUT = 8 };

struct encoding {
    /* The bytes in a unit; 0 for UTF-8. */
    int width;
    /* MARKED until the mark has been read or written. */
    enum order order;
    uint32_t highest;
    const struct code_page *page;
    const struct character_map *map;
    bool has_shifts;
    enum shift shift;
};

/* Names are in upper case, without punctuation. */
/* clang-format off */
static const struct { char name[12]; unsigned char width, order; uint32_t highest; } plain_encodings[] = {
    {"UTF8", 0, LITTLE, LAST_CHARACTER},  {"WCHART", 4, LITTLE, LAST_CHARACTER},
    {"UTF16", 2, MARKED, LAST_CHARACTER}, {"UTF16LE", 2, LITTLE, LAST_CHARACTER}, {"UTF16BE", 2, BIG, LAST_CHARACTER},
    {"UTF32", 4, MARKED, LAST_CHARACTER}, {"UTF32LE", 4, LITTLE, LAST_CHARACTER}, {"UTF32BE", 4, BIG, LAST_CHARACTER},
    {"UCS2", 2, LITTLE, 0xffff},          {"UCS2LE", 2, LITTLE, 0xffff},          {"UCS2BE", 2, BIG, 0xffff},
    {"UCS4", 4, BIG, LAST_CHARACTER},     {"UCS4LE", 4, LITTLE, LAST_CHARACTER},  {"UCS4BE", 4, BIG, LAST_CHARACTER},
    {"ISO88591", 1, LITTLE, 0xff},        {"LATIN1", 1, LITTLE, 0xff},            {"ASCII", 1, LITTLE, 0x7f},
    {"USASCII", 1, LITTLE, 0x7f},         {"ANSIX341968", 1, LITTLE, 0x7f},
};

static const struct { char name[10]; unsigned char set; bool has_shifts; } east_asian_encodings[] = {
    {"SHIFTJIS", SHIFT_JIS}, {"SJIS", SHIFT_JIS}, {"MSKANJI", SHIFT_JIS}, {"CP932", CP932}, {"SJISWIN", CP932},
    {"EUCJP", EUC_JP},       {"UJIS", EUC_JP},    {"ISO2022JP", EUC_JP, true},
    {"GB2312", GB2312},      {"EUCCN", GB2312},   {"GBK", GBK},           {"CP936", GBK},   {"GB18030", GB18030},
    {"BIG5", BIG5},          {"BIGFIVE", BIG5},   {"CP950", BIG5},
    {"EUCKR", EUC_KR},       {"CP949", CP949},    {"UHC", CP949},
};

/* Other ways to start the name of a code page. The last that fits counts. */
static const char other_names[][2][12] = {
    {"WINDOWS", "CP"}, {"IBM", "CP"}, {"LATIN2", "ISO88592"}, {"LATIN5", "ISO88599"}, {"LATIN9", "ISO885915"},
    {"MS9", "CP9"},    {"WINDOWS31J", "CP932"},
};
/* clang-format on */

struct converter {
    struct encoding to, from;
    enum order first_order_to, first_order_from;
    /* What becomes of a character that cannot be converted, as //TRANSLIT and //IGNORE ask. */
    bool replaces, skips;
};

/* Sets errno if it fails. */
static bool find_encoding(const char *given, struct encoding *encoding) {
    char name[24], respelt[32];
    size_t length = 0;
    for (const char *p = *given && *given != '/' ? given
                         : is_utf8()             ? "UTF-8"
                                                 : "ASCII";
         *p && *p != '/' && length < sizeof name - 1; p++)
        if (digit_value(*p) < 36) name[length++] = *p;
    name[length] = 0;
    for (size_t i = 0; i < COUNT_OF(plain_encodings); i++) {
        *encoding =
            (struct encoding){plain_encodings[i].width, plain_encodings[i].order, plain_encodings[i].highest, NULL};
        if (strcasecmp(plain_encodings[i].name, name) == 0) return true;
    }
    strcpy(respelt, name);
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        size_t start = strlen(other_names[i][0]);
        if (strncasecmp(other_names[i][0], name, start) == 0) strcpy(stpcpy(respelt, other_names[i][1]), name + start);
    }
    for (size_t i = 0; i < CODE_PAGE_COUNT; i++) {
        *encoding = (struct encoding){1, LITTLE, 0xff, &__klc_code_pages[i]};
        if (strcasecmp(encoding->page->name, respelt) == 0) return true;
    }
    for (size_t i = 0; i < COUNT_OF(east_asian_encodings); i++) {
        if (strcasecmp(east_asian_encodings[i].name, respelt) != 0) continue;
        *encoding = (struct encoding){.width = 1, .has_shifts = east_asian_encodings[i].has_shifts};
        return (encoding->map = __klc_character_map(east_asian_encodings[i].set));
    }
    return errno = EINVAL, false;
}

iconv_t iconv_open(const char *to, const char *from) {
    const char *options = strchrnul(to, '/');
    struct converter found = {.replaces = strcasestr(options, "TRANSLIT"), .skips = strcasestr(options, "IGNORE")};
    if (!find_encoding(to, &found.to) || !find_encoding(from, &found.from)) return (iconv_t)-1;
    found.first_order_to = found.to.order, found.first_order_from = found.from.order;
    struct converter *converter = malloc(sizeof found);
    return converter ? memcpy(converter, &found, sizeof found) : (iconv_t)-1;
}

int iconv_close(iconv_t converter) { return converter == (iconv_t)-1 ? fail(EBADF) : (free(converter), 0); }

static int shift_of_byte(const struct encoding *encoding, int i) {
    return 8 * (encoding->order == BIG ? encoding->width - 1 - i : i);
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

/* Settles the order by the first unit, and gives the length of the mark if that is one. */
static int read_mark(struct encoding *encoding, const char *from) {
    for (encoding->order = BIG;; encoding->order = LITTLE) {
        if (read_unit(encoding, from) == BYTE_ORDER_MARK) return encoding->width;
        if (encoding->order == LITTLE) return 0;
    }
}

/* Each of these gives a length, or -1 and errno. */
static int decode(struct encoding *encoding, const char *from, size_t size, uint32_t *c) {
    const unsigned char *bytes = (const unsigned char *)from;
    if (encoding->has_shifts) return __klc_decode_shifted(encoding->map, &encoding->shift, bytes, size, c);
    if (encoding->map) return __klc_decode_by_map(encoding->map, bytes, size, c);
    if (!encoding->width) {
        size_t length = __klc_decode_utf8((wchar_t *)c, from, size, &(mbstate_t){0});
        return length == (size_t)-2 ? fail(EINVAL) : length ? (int)length : 1;
    }
    if (size < (size_t)encoding->width) return fail(EINVAL);
    *c = read_unit(encoding, from);
    if (encoding->page && *c >= 0x80) return (*c = encoding->page->characters[*c - 0x80]) ? 1 : fail(EILSEQ);
    if (encoding->width != 2 || encoding->highest <= 0xffff || !is_high_surrogate(*c))
        return *c > encoding->highest || is_surrogate(*c) ? fail(EILSEQ) : encoding->width;
    if (size < 4) return fail(EINVAL);
    return (*c = join_surrogates(*c, read_unit(encoding, from + 2))) ? 4 : fail(EILSEQ);
}

static int encode(const struct encoding *encoding, enum shift *shift, char *to, uint32_t c) {
    if (c == NO_CHARACTER) return 0;
    if (encoding->has_shifts) return __klc_encode_shifted(encoding->map, shift, to, c);
    if (encoding->map) return __klc_encode_by_map(encoding->map, to, c);
    if (encoding->page && c >= 0x80) {
        for (int i = 0; i < 0x80; i++)
            if (encoding->page->characters[i] == c) return write_unit(encoding, to, 0x80 + i);
        return fail(EILSEQ);
    }
    if (c > encoding->highest) return fail(EILSEQ);
    if (!encoding->width) return __klc_encode_utf8(to, c);
    int mark = encoding->order == MARKED ? write_unit(encoding, to, BYTE_ORDER_MARK) : 0;
    if (encoding->width != 2 || c <= 0xffff) return mark + write_unit(encoding, to + mark, c);
    return mark + write_unit(encoding, to + mark, high_surrogate(c)) +
           write_unit(encoding, to + mark + 2, low_surrogate(c));
}

/* Goes back to the first state, and ends any output with the bytes that lead there. */
static int reset(struct converter *converter, char **to, size_t *room) {
    if (to && *to) {
        char bytes[LONGEST_OUTPUT];
        size_t made = __klc_shift_to(IN_ASCII, &(enum shift){converter->to.shift}, bytes);
        if (made > *room) return fail(E2BIG);
        *to = mempcpy(*to, bytes, made), *room -= made;
    }
    converter->to.order = converter->first_order_to, converter->from.order = converter->first_order_from;
    converter->to.shift = converter->from.shift = IN_ASCII;
    return 0;
}

size_t iconv(iconv_t handle, char **from, size_t *unread, char **to, size_t *room) {
    struct converter *converter = handle;
    if (!from || !*from) return reset(converter, to, room);
    if (converter->from.order == MARKED && *unread >= (size_t)converter->from.width) {
        int mark = read_mark(&converter->from, *from);
        *from += mark, *unread -= mark;
    }
    size_t replaced = 0;
    bool has_skipped = false;
    while (*unread) {
        uint32_t c;
        char bytes[LONGEST_OUTPUT];
        /* The output is not in this shift unless the bytes fit. */
        enum shift shift = converter->to.shift;
        int taken = decode(&converter->from, *from, *unread, &c),
            made = taken < 0 ? -1 : encode(&converter->to, &shift, bytes, c);
        if (made < 0 && taken > 0 && converter->replaces) made = encode(&converter->to, &shift, bytes, '?'), replaced++;
        if (made < 0 && (errno != EILSEQ || !converter->skips)) return -1;
        if (taken < 0 && converter->from.map)
            taken = __klc_length_of_refused(converter->from.map, converter->from.shift, (void *)*from, *unread);
        if (made < 0) made = 0, taken = MAX(taken, MAX(converter->from.width, 1)), has_skipped = true;
        if ((size_t)made > *room) return fail(E2BIG);
        converter->to.shift = shift;
        if (made && converter->to.order == MARKED) converter->to.order = LITTLE;
        *to = mempcpy(*to, bytes, made), *room -= made;
        *from += taken, *unread -= taken;
    }
    /* As in glibc, the whole text is converted and yet the call fails. */
    return has_skipped ? (size_t)fail(EILSEQ) : replaced;
}
