#include "bracket.h"
#include <regex.h>
#include <string.h>
#include <wctype.h>

/* One character or, if `class` is set, a class. */
struct element {
    wint_t c;
    wctype_t class;
};

/* element: [: name :] | [= character =] | [. character .] | character */
static int parse_element(const char **p, unsigned flags, struct element *element) {
    *element = (struct element){0};
    char kind = **p == '[' ? (*p)[1] : 0;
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
        if (p[0] == '-' && p[1] != ']' && !low.class) {
            p++;
            if ((result.error = parse_element(&p, flags, &high))) return result;
            if ((high.class || high.c < low.c) && !(flags & BRACKET_SHELL))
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
