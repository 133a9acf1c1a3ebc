/* Every locale has the messages of "C", so each is its own translation. */
#include "../internal.h"
#include <libintl.h>
#include <nl_types.h>
#include <string.h>

char *gettext(const char *message) { return (char *)message; }
char *dgettext(const char *domain, const char *message) { return (void)domain, gettext(message); }
char *dcgettext(const char *domain, const char *message, int category) {
    return (void)category, dgettext(domain, message);
}
char *ngettext(const char *one, const char *many, unsigned long count) { return gettext(count == 1 ? one : many); }
char *dngettext(const char *domain, const char *one, const char *many, unsigned long count) {
    return (void)domain, ngettext(one, many, count);
}
char *dcngettext(const char *domain, const char *one, const char *many, unsigned long count, int category) {
    return (void)category, dngettext(domain, one, many, count);
}
char *bindtextdomain(const char *domain, const char *directory) { return (void)domain, (char *)directory; }
char *bind_textdomain_codeset(const char *domain, const char *encoding) { return (void)domain, (char *)encoding; }

char *textdomain(const char *domain) {
    static char current[NAME_MAX + 1];
    if (domain && domain != current) strlcpy(current, domain, sizeof current);
    return *current ? current : "messages";
}

/* Nor is there any catalogue of X/Open's kind. */
nl_catd catopen(const char *name, int flags) { return (void)name, (void)flags, errno = ENOENT, (nl_catd)-1; }
char *catgets(nl_catd catalogue, int set, int number, const char *text) {
    return (void)catalogue, (void)set, (void)number, errno = EBADF, (char *)text;
}
int catclose(nl_catd catalogue) { return (void)catalogue, fail(EBADF); }
