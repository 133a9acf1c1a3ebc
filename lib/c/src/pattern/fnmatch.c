/* Shell patterns. Only the last * ever needs to take more than it first did, so matching takes no more than the product
 * of the two lengths. */
#include "bracket.h"
#include <fnmatch.h>
#include <wctype.h>

/* Whether only the same character in the pattern can match the one at `p`. */
static bool is_protected(const char *string, const char *p, int flags) {
    if (*p == '/') return flags & FNM_PATHNAME;
    return *p == '.' && flags & FNM_PERIOD && (p == string || (p[-1] == '/' && flags & FNM_PATHNAME));
}

/* Takes one element of the pattern, other than *. */
static bool match_one(const char **pattern, wint_t c, bool needs_literal, int flags) {
    if (**pattern == '?') return ++*pattern, !needs_literal;
    if (**pattern == '[') {
        unsigned style = BRACKET_SHELL | (flags & FNM_NOESCAPE ? 0 : BRACKET_ESCAPES) |
                         (flags & FNM_CASEFOLD ? BRACKET_FOLDS_CASE : 0);
        struct bracket bracket = __klc_match_bracket(*pattern + 1, c, style);
        if (!bracket.error) return *pattern = bracket.end, bracket.matches && !needs_literal;
    }
    if (**pattern == '\\' && !(flags & FNM_NOESCAPE)) ++*pattern;
    if (!**pattern) return false;
    wint_t wanted = next_character(pattern, MB_LEN_MAX);
    return wanted == c || (flags & FNM_CASEFOLD && towlower(wanted) == towlower(c));
}

int fnmatch(const char *pattern, const char *string, int flags) {
    const char *after_star = NULL, *star_end = NULL;
    for (const char *p = string;;) {
        bool needs_literal = is_protected(string, p, flags);
        if (*pattern == '*' && !(needs_literal && *p == '.')) {
            after_star = ++pattern;
            star_end = p;
        } else if (!*pattern && (!*p || (*p == '/' && flags & FNM_LEADING_DIR))) {
            return 0;
        } else if (!*p || !match_one(&pattern, next_character(&p, MB_LEN_MAX), needs_literal, flags)) {
            if (!after_star || !*star_end || is_protected(string, star_end, flags)) return FNM_NOMATCH;
            next_character(&star_end, MB_LEN_MAX);
            pattern = after_star;
            p = star_end;
        }
    }
}
