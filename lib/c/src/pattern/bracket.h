/* What shell patterns and regular expressions share: characters, and bracket expressions such as [^a-z[:digit:]]. */
#pragma once
#include "../locale/utf8.h"
#include <wctype.h>

/* Takes one character. A byte that is not part of a valid one stands for itself. */
static inline wint_t next_character(const char **p, size_t available) {
    wchar_t c = (unsigned char)**p;
    size_t length = c >= 0x80 && is_utf8() ? __klc_decode_utf8(&c, *p, available, &(mbstate_t){0}) : 1;
    *p += length <= MB_LEN_MAX ? length : 1;
    return c;
}

/* In a shell pattern, ! negates as ^ does, and a backslash may escape. Perl's has escapes such as \d and \n. */
enum { BRACKET_SHELL = 1, BRACKET_ESCAPES = 2, BRACKET_FOLDS_CASE = 4, BRACKET_PERL = 8 };

struct bracket {
    /* Past the ]. */
    const char *end;
    bool is_negated, matches;
    /* A REG_ code, or 0. */
    int error;
};

/* Takes what follows the [. */
struct bracket __klc_match_bracket(const char *p, wint_t c, unsigned flags);

/* Takes what follows a backslash in Perl's dialect, if that stands for one character. Otherwise gives WEOF. */
wint_t __klc_parse_escaped_character(const char **p);

static inline bool is_word_character(wint_t c) { return c == '_' || iswalnum(c); }
