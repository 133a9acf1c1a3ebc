#ifndef _LIBGEN_H
#define _LIBGEN_H
/* POSIX's, and not the GNU function of <string.h>. */
#define basename __xpg_basename
char *basename(char *), *dirname(char *);
#endif
