/* Classes, case and width of wide characters. In the "C" locale only ASCII has any. */
#include "unicode.h"
#include "utf8.h"
#include <ctype.h>
#include <string.h>
#include <wctype.h>

static enum property property_of(wint_t c) {
    if (c < 0x80) return isalpha(c) ? LETTER : isprint(c) ? SYMBOL : UNPRINTABLE;
    if (!is_utf8() || c > 0x10ffff) return UNPRINTABLE;
    size_t low = 0;
    for (size_t high = __klc_property_run_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(__klc_property_runs[middle] / 8 <= c ? &low : &high) = middle;
    }
    return __klc_property_runs[low] & PROPERTY_MASK;
}

static wint_t change_case(wint_t c, const struct case_run *run) {
    for (; is_utf8() && c <= 0x10ffff && run->first <= c; run++)
        if (c - run->first < run->span && (c - run->first) % run->step == 0) return c + run->delta;
    return c;
}

wint_t towlower(wint_t c) { return c < 0x80 ? (wint_t)tolower(c) : change_case(c, __klc_to_lower_runs); }
wint_t towupper(wint_t c) { return c < 0x80 ? (wint_t)toupper(c) : change_case(c, __klc_to_upper_runs); }

int iswalpha(wint_t c) {
    enum property property = property_of(c);
    return property == LETTER || property == WIDE_LETTER || property == ZERO_WIDTH_LETTER;
}

static bool is_line_separator(wint_t c) { return is_utf8() && (c == 0x2028 || c == 0x2029); }

/* The no-break spaces are left out, since they must not separate words. */
int iswblank(wint_t c) {
    if (c < 0x80 || !is_utf8()) return isblank(c);
    return c == 0x1680 || (c >= 0x2000 && c <= 0x200a && c != 0x2007) || c == 0x205f || c == 0x3000;
}

int iswspace(wint_t c) { return is_space(c) || iswblank(c) || is_line_separator(c); }
int iswcntrl(wint_t c) { return iscntrl(c) || (is_utf8() && c - 0x80 < 0x20) || is_line_separator(c); }
int iswdigit(wint_t c) { return is_digit(c); }
int iswxdigit(wint_t c) { return c < 0x80 && isxdigit(c); }
int iswalnum(wint_t c) { return is_digit(c) || iswalpha(c); }
int iswprint(wint_t c) { return property_of(c) != UNPRINTABLE; }
int iswgraph(wint_t c) { return iswprint(c) && !iswspace(c); }
int iswpunct(wint_t c) { return iswgraph(c) && !iswalnum(c); }
int iswupper(wint_t c) { return towlower(c) != c; }
int iswlower(wint_t c) { return towupper(c) != c || (is_utf8() && c == L'ß'); }

static const struct {
    char name[8];
    int (*contains)(wint_t);
} classes[] = {
    {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
    {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
    {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
};

wctype_t wctype(const char *name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(classes[i].name, name) == 0) return i + 1;
    return 0;
}

int iswctype(wint_t c, wctype_t class) { return class - 1 < COUNT_OF(classes) && classes[class - 1].contains(c); }

/* A wctrans_t is the address of one of these. */
static const int lowering = 1, raising = 2;

wctrans_t wctrans(const char *name) {
    return strcmp(name, "tolower") == 0 ? &lowering : strcmp(name, "toupper") == 0 ? &raising : NULL;
}
wint_t towctrans(wint_t c, wctrans_t change) {
    return change == &lowering ? towlower(c) : change == &raising ? towupper(c) : c;
}

int wcwidth(wchar_t c) {
    static const signed char widths[] = {
        [UNPRINTABLE] = -1,      [LETTER] = 1,           [SYMBOL] = 1, [WIDE_LETTER] = 2, [WIDE_SYMBOL] = 2,
        [ZERO_WIDTH_LETTER] = 0, [ZERO_WIDTH_SYMBOL] = 0};
    return c ? widths[property_of(c)] : 0;
}

int wcswidth(const wchar_t *string, size_t limit) {
    int total = 0;
    for (size_t i = 0; i < limit && string[i]; i++) {
        int width = wcwidth(string[i]);
        if (width < 0) return -1;
        total += width;
    }
    return total;
}
