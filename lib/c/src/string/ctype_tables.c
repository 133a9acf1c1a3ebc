#include "ctype_tables.h"

enum {
    BLANK = 1 << 0,
    CONTROL = 1 << 1,
    SPACE = 1 << 13,
    PRINTABLE = 1 << 14,
    GRAPHIC = 1 << 15 | PRINTABLE,
    PUNCTUATION = 1 << 2 | GRAPHIC,
    ALPHANUMERIC = 1 << 3 | GRAPHIC,
    LETTER = 1 << 10 | ALPHANUMERIC,
    UPPER = 1 << 8 | LETTER,
    LOWER = 1 << 9 | LETTER,
    HEXADECIMAL = 1 << 12,
    DIGIT = 1 << 11 | HEXADECIMAL | ALPHANUMERIC,
};

/* clang-format off */
#define FROM(first, last) [128 + (first) ... 128 + (last)]
const unsigned short __klc_class_table[384] = {
    FROM(0, 8) = CONTROL,                  FROM('\t', '\t') = CONTROL | SPACE | BLANK,
    FROM('\n', '\r') = CONTROL | SPACE,    FROM(14, 31) = CONTROL,
    FROM(' ', ' ') = PRINTABLE | SPACE | BLANK,
    FROM('!', '/') = PUNCTUATION,          FROM('0', '9') = DIGIT, FROM(':', '@') = PUNCTUATION,
    FROM('A', 'F') = UPPER | HEXADECIMAL,  FROM('G', 'Z') = UPPER, FROM('[', '`') = PUNCTUATION,
    FROM('a', 'f') = LOWER | HEXADECIMAL,  FROM('g', 'z') = LOWER, FROM('{', '~') = PUNCTUATION,
    FROM(127, 127) = CONTROL,
};

/* A negative char counts as its unsigned twin, but for EOF. */
#define TO_LOWER(c) (c) < -1 ? (c) + 256 : (c) >= 'A' && (c) <= 'Z' ? (c) + 32 : (c)
#define TO_UPPER(c) (c) < -1 ? (c) + 256 : (c) >= 'a' && (c) <= 'z' ? (c) - 32 : (c)
#define FOUR(f, c) f(c), f(c + 1), f(c + 2), f(c + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, c + 4), FOUR(f, c + 8), FOUR(f, c + 12)
#define SIXTY_FOUR(f, c) SIXTEEN(f, c), SIXTEEN(f, c + 16), SIXTEEN(f, c + 32), SIXTEEN(f, c + 48)
#define ALL(f) {SIXTY_FOUR(f, -128), SIXTY_FOUR(f, -64), SIXTY_FOUR(f, 0), SIXTY_FOUR(f, 64), SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)}
/* clang-format on */
const int __klc_lower_case_table[384] = ALL(TO_LOWER), __klc_upper_case_table[384] = ALL(TO_UPPER);

const unsigned short *const *__ctype_b_loc(void) {
    static const unsigned short *const origin = __klc_class_table + 128;
    return &origin;
}

const int *const *__ctype_tolower_loc(void) {
    static const int *const origin = __klc_lower_case_table + 128;
    return &origin;
}

const int *const *__ctype_toupper_loc(void) {
    static const int *const origin = __klc_upper_case_table + 128;
    return &origin;
}
