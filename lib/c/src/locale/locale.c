/* Locales. All have the conventions of "C". They differ only in whether multibyte text is UTF-8. */
#include "../string/ctype_tables.h"
#include "utf8.h"
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* glibc's inline isalpha_l and its fellows read these tables. */
struct __locale_struct {
    void *unused[13];
    const unsigned short *classes;
    const int *lower_case, *upper_case;
};

#define TABLES .classes = __klc_class_table + 128, __klc_lower_case_table + 128, __klc_upper_case_table + 128
static const struct __locale_struct ascii_locale = {TABLES}, utf8_locale = {TABLES};

static locale_t locale_with(bool has_utf8) { return (locale_t)(has_utf8 ? &utf8_locale : &ascii_locale); }

/* LC_ALL has a number among them, but is none. */
enum { CATEGORIES = LC_IDENTIFICATION + 1, NAME_SIZE = 48 };
static const char category_names[CATEGORIES][20] = {
    "LC_CTYPE", "LC_NUMERIC", "LC_TIME",    "LC_COLLATE",   "LC_MONETARY",    "LC_MESSAGES",      "",
    "LC_PAPER", "LC_NAME",    "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION"};
/* Empty for "C". */
static char chosen[CATEGORIES][NAME_SIZE];

static const char *from_environment(int category) {
    const char *variables[] = {"LC_ALL", category_names[category], "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value) return value;
    }
    return "C";
}

/* Finds what a name means for one category, or gives false if there is no such locale. */
static bool resolve(int category, const char *name, char *result) {
    if (!*name) name = from_environment(category);
    /* What setlocale gives for a mixture: "LC_CTYPE=C.UTF-8;LC_NUMERIC=C;...". */
    const char *part = strstr(name, category_names[category]);
    if (part && strchr(part, '=')) name = strchr(part, '=') + 1;
    size_t length = strcspn(name, ";");
    if (length >= NAME_SIZE) return false;
    strlcpy(result, name, length + 1);
    if (strcmp(result, "C") == 0 || strcmp(result, "POSIX") == 0) *result = 0;
    return !*result || strcasestr(result, ".UTF-8") || strcasestr(result, ".utf8");
}

static char *name_of(int category) { return *chosen[category] ? chosen[category] : "C"; }

/* The name of all the categories if they differ, and otherwise empty. A query writes nothing, so threads may make it.
 */
static char mixture[CATEGORIES * (sizeof *category_names + NAME_SIZE + 1)];

static void name_mixture(void) {
    bool is_mixed = false;
    char *end = mixture;
    for (int i = 0; i < CATEGORIES; i++) {
        if (i == LC_ALL) continue;
        is_mixed |= strcmp(chosen[i], chosen[0]) != 0;
        end = stpcpy(stpcpy(stpcpy(stpcpy(end, i ? ";" : ""), category_names[i]), "="), name_of(i));
    }
    if (!is_mixed) *mixture = 0;
}

char *setlocale(int category, const char *name) {
    if ((unsigned)category >= CATEGORIES) return fail_null(EINVAL);
    if (name) {
        char wanted[CATEGORIES][NAME_SIZE];
        memcpy(wanted, chosen, sizeof chosen);
        for (int i = 0; i < CATEGORIES; i++)
            if (i != LC_ALL && (category == LC_ALL || category == i) && !resolve(i, name, wanted[i]))
                return fail_null(ENOENT);
        memcpy(chosen, wanted, sizeof chosen);
        __klc_global_locale_is_utf8 = *chosen[LC_CTYPE];
        name_mixture();
    }
    return category != LC_ALL ? name_of(category) : *mixture ? mixture : name_of(0);
}

locale_t newlocale(int mask, const char *name, locale_t base) {
    if (!name || (mask & ~LC_ALL_MASK && mask != 1 << LC_ALL)) return fail_null(EINVAL);
    if (mask == 1 << LC_ALL) mask = LC_ALL_MASK;
    locale_t locale = base ? base : (locale_t)&ascii_locale;
    for (int i = 0; i < CATEGORIES; i++) {
        char resolved[NAME_SIZE];
        if (!(mask >> i & 1)) continue;
        if (!resolve(i, name, resolved)) return fail_null(ENOENT);
        if (i == LC_CTYPE) locale = locale_with(*resolved);
    }
    return locale;
}

locale_t duplocale(locale_t locale) {
    return locale == LC_GLOBAL_LOCALE ? locale_with(__klc_global_locale_is_utf8) : locale;
}
void freelocale(locale_t locale) { (void)locale; }

locale_t uselocale(locale_t locale) {
    enum multibyte old = __klc_thread_multibyte;
    if (locale)
        __klc_thread_multibyte = locale == LC_GLOBAL_LOCALE ? AS_GLOBAL_LOCALE
                                 : locale == &utf8_locale   ? UTF8_TEXT
                                                            : ASCII_TEXT;
    return old == AS_GLOBAL_LOCALE ? LC_GLOBAL_LOCALE : locale_with(old == UTF8_TEXT);
}

struct lconv *localeconv(void) {
    /* CHAR_MAX stands for "not available". */
    static struct lconv conventions = {".",      "",       "",       "",       "",       "",       "",       "",
                                       "",       "",       CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                                       CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
    return &conventions;
}

char *nl_langinfo(nl_item item) {
    static const char names[][10] = {
        "Sun",    "Mon",     "Tue",       "Wed",      "Thu",      "Fri",      "Sat", "Sunday",
        "Monday", "Tuesday", "Wednesday", "Thursday", "Friday",   "Saturday", "Jan", "Feb",
        "Mar",    "Apr",     "May",       "Jun",      "Jul",      "Aug",      "Sep", "Oct",
        "Nov",    "Dec",     "January",   "February", "March",    "April",    "May", "June",
        "July",   "August",  "September", "October",  "November", "December", "AM",  "PM",
    };
    if (item >= ALTMON_1 && item <= ALTMON_12) item += MON_1 - ALTMON_1;
    int category = item >> 16;
    if (item == NL_LOCALE_NAME(category) && (unsigned)category < CATEGORIES && category != LC_ALL) {
        if (__klc_thread_multibyte == AS_GLOBAL_LOCALE) return name_of(category);
        return category == LC_CTYPE && is_utf8() ? "C.UTF-8" : "C";
    }
    switch (item) {
    case CODESET: return is_utf8() ? "UTF-8" : "ANSI_X3.4-1968";
    case RADIXCHAR: return ".";
    case D_T_FMT: return "%a %b %e %H:%M:%S %Y";
    case D_FMT: return "%m/%d/%y";
    case T_FMT: return "%H:%M:%S";
    case T_FMT_AMPM: return "%I:%M:%S %p";
    case CRNCYSTR: return "-";
    case YESEXPR: return "^[yY]";
    case NOEXPR: return "^[nN]";
    default: return item >= ABDAY_1 && item <= PM_STR ? (char *)names[item - ABDAY_1] : "";
    }
}

int rpmatch(const char *answer) { return to_lower(*answer) == 'y' ? 1 : to_lower(*answer) == 'n' ? 0 : -1; }
