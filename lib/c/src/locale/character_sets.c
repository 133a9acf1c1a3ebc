#include "character_sets.h"
#include "utf8.h"
#include <stdlib.h>
#include <string.h>

enum { PLANE_SIZE = 0x10000, FIRST_IDEOGRAPH = 0x4e00, THREE_BYTE_PREFIX = 0x8f };

struct character_map {
    enum set set;
    /* Each is 0 where there is none. */
    uint16_t characters[PLANE_SIZE], codes[PLANE_SIZE];
    bool starts_pair[256];
    /* In GB18030: the characters below U+10000 that take four bytes, which are all those without a code, in order. */
    uint32_t rare_count;
    uint16_t rare[];
};

/* Unpacking. */

static unsigned read_pair(const unsigned char **p) { return *p += 2, (*p)[-2] << 8 | (*p)[-1]; }

/* Gives what follows the instructions. */
static const unsigned char *unpack_characters(enum set set, uint16_t *characters) {
    if (__klc_packed_sets[set].base) unpack_characters(__klc_packed_sets[set].base, characters);
    const unsigned char *p = __klc_packed_sets[set].bytes;
    for (unsigned code = 0, c = 0, instruction; (instruction = *p++) != PACKED_END;) {
        if (instruction == PACKED_SKIP)
            code = read_pair(&p);
        else if (instruction == PACKED_ANY)
            characters[code++] = c = read_pair(&p);
        else if (instruction < PACKED_STEP)
            for (unsigned i = PACKED_RUN; i <= instruction; i++) characters[code++] = ++c;
        else if (instruction < PACKED_IDEOGRAPH)
            characters[code++] = c += instruction - PACKED_STEP + 2;
        else
            characters[code++] = c = FIRST_IDEOGRAPH + ((instruction - PACKED_IDEOGRAPH) << 8 | *p++);
    }
    return p;
}

static struct character_map *unpack(enum set set) {
    struct character_map *map = calloc(1, sizeof *map + (set == GB18030 ? PLANE_SIZE * sizeof *map->rare : 0));
    if (!map) return NULL;
    map->set = set;
    const unsigned char *choices = unpack_characters(set, map->characters);
    for (unsigned code = PLANE_SIZE - 1; code > 0; code--) {
        if (!map->characters[code]) continue;
        map->codes[map->characters[code]] = code;
        map->starts_pair[code >> 8] = code > 0xff;
    }
    for (unsigned c; (c = read_pair(&choices));) map->codes[c] = read_pair(&choices);
    for (unsigned c = 1; set == GB18030 && c < PLANE_SIZE; c++)
        if (!map->codes[c] && !is_surrogate(c)) map->rare[map->rare_count++] = c;
    return map;
}

const struct character_map *__klc_character_map(enum set set) {
    static struct character_map *maps[SET_COUNT];
    struct character_map *kept = __atomic_load_n(&maps[set], __ATOMIC_ACQUIRE);
    if (kept) return kept;
    struct character_map *map = unpack(set);
    if (__atomic_compare_exchange_n(&maps[set], &kept, map, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return map;
    /* Another thread was quicker. */
    free(map);
    return kept;
}

/* GB18030's four bytes are the digits of a number, in bases 126, 10, 126 and 10. */

enum { FIRST_BEYOND_PLANE = 189000 };
static const struct { unsigned char zero, base; } places[4] = {{0x81, 126}, {'0', 10}, {0x81, 126}, {'0', 10}};

/* The map is that of 2000. In the editions of 2005 and 2022, each of these pairs has exchanged its bytes. */
static uint32_t revised(uint32_t c) {
    static const uint16_t pairs[][2] = {
        {0xe78d, 0xfe10}, {0xe78e, 0xfe12}, {0xe78f, 0xfe11}, {0xe790, 0xfe13}, {0xe791, 0xfe14},
        {0xe792, 0xfe15}, {0xe793, 0xfe16}, {0xe794, 0xfe17}, {0xe795, 0xfe18}, {0xe796, 0xfe19},
        {0xe7c7, 0x1e3f}, {0xe81e, 0x9fb4}, {0xe826, 0x9fb5}, {0xe82b, 0x9fb6}, {0xe82c, 0x9fb7},
        {0xe832, 0x9fb8}, {0xe843, 0x9fb9}, {0xe854, 0x9fba}, {0xe864, 0x9fbb},
    };
    if (c < 0x9fb4 && c != 0x1e3f) return c;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (c == pairs[i][0]) return pairs[i][1];
        if (c == pairs[i][1]) return pairs[i][0];
    }
    return c;
}

static int decode_four(const struct character_map *map, const unsigned char *from, size_t size, uint32_t *c) {
    uint32_t number = 0;
    for (size_t i = 0; i < 4; i++) {
        if (i == size) return fail(EINVAL);
        unsigned digit = from[i] - places[i].zero;
        if (digit >= places[i].base) return fail(EILSEQ);
        number = number * places[i].base + digit;
    }
    if (number < map->rare_count) return *c = map->rare[number], 4;
    *c = PLANE_SIZE + number - FIRST_BEYOND_PLANE;
    return number >= FIRST_BEYOND_PLANE && *c <= LAST_CHARACTER ? 4 : fail(EILSEQ);
}

static int compare_characters(const void *a, const void *b) { return *(const uint16_t *)a - *(const uint16_t *)b; }

static int encode_four(const struct character_map *map, char *to, uint32_t c) {
    uint32_t number = FIRST_BEYOND_PLANE + c - PLANE_SIZE;
    if (c < PLANE_SIZE)
        number = (uint16_t *)bsearch(&(uint16_t){c}, map->rare, map->rare_count, 2, compare_characters) - map->rare;
    for (int i = 3; i >= 0; number /= places[i--].base) to[i] = (char)(places[i].zero + number % places[i].base);
    return 4;
}

/* Encodings without a state. */

static int look_up(const struct character_map *map, unsigned code, int length, uint32_t *c) {
    return (*c = map->characters[code]) || !code ? length : fail(EILSEQ);
}

static int decode_euc_jp(const struct character_map *map, const unsigned char *from, size_t size, uint32_t *c) {
    if (from[1] < 0xa1) return fail(EILSEQ);
    if (from[0] != THREE_BYTE_PREFIX) return look_up(map, from[0] << 8 | from[1], 2, c);
    if (size < 3) return fail(EINVAL);
    return from[2] < 0xa1 ? fail(EILSEQ) : look_up(map, from[1] << 8 | (from[2] - 0x80), 3, c);
}

int __klc_decode_by_map(const struct character_map *map, const unsigned char *from, size_t size, uint32_t *c) {
    bool has_more = map->starts_pair[from[0]] || (map->set == EUC_JP && from[0] == THREE_BYTE_PREFIX);
    if (!has_more) return look_up(map, from[0], 1, c);
    if (size < 2) return fail(EINVAL);
    if (map->set == EUC_JP) return decode_euc_jp(map, from, size, c);
    if (map->set != GB18030) return look_up(map, from[0] << 8 | from[1], 2, c);
    int length = is_digit(from[1]) ? decode_four(map, from, size, c) : look_up(map, from[0] << 8 | from[1], 2, c);
    if (length > 0) *c = revised(*c);
    return length;
}

static unsigned code_of(const struct character_map *map, uint32_t c) { return c < PLANE_SIZE ? map->codes[c] : 0; }

int __klc_encode_by_map(const struct character_map *map, char *to, uint32_t c) {
    if (map->set == GB18030) c = revised(c);
    unsigned code = code_of(map, c);
    if (c && !code) return map->set == GB18030 ? encode_four(map, to, c) : fail(EILSEQ);
    int length = 0;
    if (map->set == EUC_JP && code > 0xff && !(code & 0x80)) to[length++] = (char)THREE_BYTE_PREFIX, code |= 0x80;
    if (code > 0xff) to[length++] = (char)(code >> 8);
    to[length++] = (char)code;
    return length;
}

/* ISO-2022-JP. Its Roman set is ASCII with two changes, and its kanji are EUC-JP's pairs without their top bits. */

enum { ESCAPE = 0x1b, ESCAPE_LENGTH = 3, YEN = 0xa5, OVERLINE = 0x203e, TOP_BITS = 0x8080 };
/* By `enum shift`. The last is for the kanji of 1978, which are read as today's. */
static const char escapes[][ESCAPE_LENGTH + 1] = {"\33(B", "\33(J", "\33$B", "\33$@"};

static bool is_graphic(uint32_t c) { return c > ' ' && c < 0x7f; }

int __klc_decode_shifted(const struct character_map *map, enum shift *shift, const unsigned char *from, size_t size,
                         uint32_t *c) {
    for (size_t i = 0; from[0] == ESCAPE && i < COUNT_OF(escapes); i++) {
        if (size < ESCAPE_LENGTH) return fail(EINVAL);
        if (memcmp(from, escapes[i], ESCAPE_LENGTH) != 0) continue;
        *shift = MIN(i, IN_KANJI), *c = NO_CHARACTER;
        return ESCAPE_LENGTH;
    }
    if (from[0] >= 0x80) return fail(EILSEQ);
    if (*shift == IN_KANJI && is_graphic(from[0])) {
        if (size < 2) return fail(EINVAL);
        return is_graphic(from[1]) ? look_up(map, from[0] << 8 | from[1] | TOP_BITS, 2, c) : fail(EILSEQ);
    }
    *c = from[0];
    if (*shift == IN_ROMAN && *c == '\\') *c = YEN;
    if (*shift == IN_ROMAN && *c == '~') *c = OVERLINE;
    return 1;
}

int __klc_shift_to(enum shift wanted, enum shift *shift, char *to) {
    if (*shift == wanted) return 0;
    memcpy(to, escapes[ *shift = wanted], ESCAPE_LENGTH);
    return ESCAPE_LENGTH;
}

int __klc_encode_shifted(const struct character_map *map, enum shift *shift, char *to, uint32_t c) {
    unsigned code = code_of(map, c);
    bool is_kanji = code >= 0xa1a1 && code & 0x80;
    if (c >= 0x80 && c != YEN && c != OVERLINE && !is_kanji) return fail(EILSEQ);
    bool stays_roman = *shift == IN_ROMAN && c > ' ' && c != '\\' && c != '~';
    int length = __klc_shift_to(is_kanji ? IN_KANJI : c >= 0x80 || stays_roman ? IN_ROMAN : IN_ASCII, shift, to);
    if (is_kanji) to[length++] = (char)(code >> 8 & 0x7f);
    to[length++] = (char)(code & 0x7f);
    return length;
}

static bool is_between(unsigned byte, unsigned low, unsigned high) { return low <= byte && byte <= high; }

int __klc_length_of_refused(const struct character_map *map, enum shift shift, const unsigned char *from, size_t size) {
    if (size < 2) return 1;
    if (shift == IN_KANJI) return is_graphic(from[0]) && is_graphic(from[1]) ? 2 : 1;
    bool is_shift_jis = map->set == SHIFT_JIS || map->set == CP932;
    bool is_euc = map->set == EUC_JP || map->set == GB2312 || map->set == EUC_KR;
    if (!is_between(from[0], 0x81, 0xfe) || (is_shift_jis && is_between(from[0], 0xa0, 0xdf))) return 1;
    if (map->set == GB18030 && size >= 4 && is_digit(from[1]) && from[2] > 0x80 && is_digit(from[3])) return 4;
    if (!is_between(from[1], is_euc ? 0xa1 : 0x40, 0xfe) || from[1] == 0x7f) return 1;
    return map->set == EUC_JP && from[0] == THREE_BYTE_PREFIX && size >= 3 && from[2] >= 0xa1 ? 3 : 2;
}
