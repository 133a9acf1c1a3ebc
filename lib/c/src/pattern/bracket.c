#include "bracket.h"
#include "regex.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

/* One character or, if `class` or `shorthand` is set, a class. */
struct element {
    wint_t c;
    wctype_t class;
    /* The letter of \d, \s, \w or their opposites. */
    char shorthand;
};

static bool is_class(struct element element) { return element.class || element.shorthand; }

/* hexadecimal: digit digit | { digit {digit} } */
static wint_t parse_hexadecimal(const char **p) {
    bool is_braced = **p == '{';
    const char *digits = *p + is_braced;
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (is_braced ? count < 1 || count > 6 || digits[count] != '}' : count < 2) return WEOF;
    char copy[8] = "";
    memcpy(copy, digits, is_braced ? count : 2);
    *p = digits + strlen(copy) + is_braced;
    unsigned long c = strtoul(copy, NULL, 16);
    return c > 0x10ffff || is_surrogate(c) ? WEOF : c;
}

wint_t __klc_parse_escaped_character(const char **p) {
    static const char letters[] = "afnrtv", controls[] = "\a\f\n\r\t\v";
    unsigned char letter = **p;
    if (!letter || letter >= 0x80) return WEOF;
    ++*p;
    if (letter == 'x' || (letter == 'u' && **p == '{')) return parse_hexadecimal(p);
    if (strchr(letters, letter)) return controls[strchr(letters, letter) - letters];
    return isalnum(letter) ? WEOF : letter;
}

static int parse_perl_escape(const char **p, struct element *element) {
    if (**p && strchr("dDsSwW", **p)) return element->shorthand = *(*p)++, 0;
    return (element->c = __klc_parse_escaped_character(p)) == WEOF ? BAD_ESCAPE : 0;
}

/* element: [: name :] | [= character =] | [. character .] | character */
static int parse_element(const char **p, unsigned flags, struct element *element) {
    *element = (struct element){0};
    char kind = **p == '[' ? (*p)[1] : 0;
    if (flags & BRACKET_PERL) {
        if (**p == '\\') return ++*p, parse_perl_escape(p, element);
        /* Some dialects give these a meaning, and some do not. */
        if (**p && strchr("&~", **p) && (*p)[1] == **p) return SET_OPERATION;
        if (kind != ':') kind = 0;
    }
    if (kind != ':' && kind != '=' && kind != '.') {
        if (**p == '\\' && flags & BRACKET_ESCAPES) ++*p;
        if (!**p) return REG_EBRACK;
        element->c = next_character(p, MB_LEN_MAX);
        return 0;
    }
    const char *name = *p + 2, *end = strstr(name, (char[]){kind, ']', 0});
    if (!end) return REG_EBRACK;
    *p = end + 2;
    if (kind != ':') {
        element->c = next_character(&name, MB_LEN_MAX);
        return name == end ? 0 : REG_ECOLLATE;
    }
    char word[8];
    strlcpy(word, name, MIN((size_t)(end - name) + 1, sizeof word));
    return (element->class = wctype(word)) ? 0 : REG_ECTYPE;
}

static bool covers(struct element low, struct element high, wint_t c) {
    switch (low.shorthand) {
    case 'd': return is_digit(c);
    case 'D': return !is_digit(c);
    case 's': return iswspace(c);
    case 'S': return !iswspace(c);
    case 'w': return is_word_character(c);
    case 'W': return !is_word_character(c);
    }
    return low.class ? iswctype(c, low.class) : low.c <= c && c <= high.c;
}

/* bracket: [ [^] {element [- element]} ]
 * A ] that comes first is an element. */
struct bracket __klc_match_bracket(const char *p, wint_t c, unsigned flags) {
    struct bracket result = {.is_negated = *p == '^' || (*p == '!' && flags & BRACKET_SHELL)};
    p += result.is_negated;
    do {
        struct element low, high;
        if ((result.error = parse_element(&p, flags, &low))) return result;
        high = low;
        if (p[0] == '-' && p[1] != ']' && !is_class(low)) {
            p++;
            if ((result.error = parse_element(&p, flags, &high))) return result;
            if ((is_class(high) || high.c < low.c) && !(flags & BRACKET_SHELL))
                return (struct bracket){.error = REG_ERANGE};
        }
        result.matches |= covers(low, high, c);
        if (flags & BRACKET_FOLDS_CASE)
            result.matches |= covers(low, high, towlower(c)) || covers(low, high, towupper(c));
    } while (*p != ']');
    result.end = p + 1;
    result.matches ^= result.is_negated;
    return result;
}
