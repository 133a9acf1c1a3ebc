/* Messages are never translated, as if no catalogue were installed. */
#ifndef _LIBINTL_H
#define _LIBINTL_H
char *gettext(const char *) __attribute__((__format_arg__(1)));
char *dgettext(const char *, const char *), *dcgettext(const char *, const char *, int);
char *ngettext(const char *, const char *, unsigned long),
    *dngettext(const char *, const char *, const char *, unsigned long);
char *textdomain(const char *), *bindtextdomain(const char *, const char *),
    *bind_textdomain_codeset(const char *, const char *);
char *dcngettext(const char *, const char *, const char *, unsigned long, int);
#endif
