/* The Chinese, Japanese and Korean encodings, in which a character may take several bytes.
 *
 * A code is a character's one byte, or its two with the first above. In EUC-JP a code of two bytes whose second is
 * below 0x80 stands for three: 0x8f, the first, and the second plus 0x80. */
#pragma once
#include "../internal.h"

enum set { NO_SET, SHIFT_JIS, CP932, EUC_JP, GB2312, GBK, GB18030, BIG5, EUC_KR, CP949, SET_COUNT };

/* Packed, the tables take a third of the room. `bytes` says how a set differs from its base, with instructions that
 * give characters to consecutive codes. Numbers of two bytes have the high one first. */
struct packed_set {
    enum set base;
    const unsigned char *bytes;
};

enum packed_instruction {
    /* Pairs of a character and the code to write for it follow, up to character 0. Any other gets its lowest code. */
    PACKED_END = 0,
    /* Goes on at the code that follows. */
    PACKED_SKIP = 1,
    /* The character follows; 0 for none. */
    PACKED_ANY = 2,
    /* Plus n: the n + 1 characters after the previous one. */
    PACKED_RUN = 3,
    /* Plus n: the character n + 2 after the previous one. */
    PACKED_STEP = 32,
    /* Plus n, and then a byte b: the character U+4E00 + 256 n + b. */
    PACKED_IDEOGRAPH = 174,
};

extern const struct packed_set __klc_packed_sets[SET_COUNT];

struct character_map;

/* Unpacks a set the first time that it is asked for, and keeps it. Gives NULL if there is no memory. */
const struct character_map *__klc_character_map(enum set set);

/* These four give a length, or -1 and errno. */
int __klc_decode_by_map(const struct character_map *map, const unsigned char *from, size_t size, uint32_t *c);
int __klc_encode_by_map(const struct character_map *map, char *to, uint32_t c);

/* ISO-2022-JP (RFC 1468) has seven bits to a byte, and escape sequences that shift among these. It uses EUC-JP's map.
 */
enum shift { IN_ASCII, IN_ROMAN, IN_KANJI };
/* What an escape sequence decodes to. */
#define NO_CHARACTER UINT32_MAX

int __klc_decode_shifted(const struct character_map *map, enum shift *shift, const unsigned char *from, size_t size,
                         uint32_t *c);
int __klc_encode_shifted(const struct character_map *map, enum shift *shift, char *to, uint32_t c);
/* Writes the escape sequence, if one is needed, and gives its length. */
int __klc_shift_to(enum shift wanted, enum shift *shift, char *to);

/* How many bytes to skip where decoding has failed: all of a sequence that has the right form but no character. */
int __klc_length_of_refused(const struct character_map *map, enum shift shift, const unsigned char *from, size_t size);
