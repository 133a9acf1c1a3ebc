#ifndef _UTMPX_H
#define _UTMPX_H
#include <bits/utmp.h>
#define _PATH_UTMPX _PATH_UTMP
#define _PATH_WTMPX _PATH_WTMP
#define UTMPX_FILE _PATH_UTMP
#define WTMPX_FILE _PATH_WTMP
struct utmpx {
    __UTMP_FIELDS(__exit_status)
};
struct utmpx *getutxent(void), *getutxid(const struct utmpx *), *getutxline(const struct utmpx *);
struct utmpx *pututxline(const struct utmpx *);
void setutxent(void), endutxent(void), updwtmpx(const char *, const struct utmpx *);
int utmpxname(const char *);
#endif
