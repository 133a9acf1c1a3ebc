#ifndef _UTMP_H
#define _UTMP_H
#include <bits/utmp.h>
#define UTMP_FILE _PATH_UTMP
#define UTMP_FILENAME _PATH_UTMP
#define WTMP_FILE _PATH_WTMP
#define WTMP_FILENAME _PATH_WTMP
#define UT_NAMESIZE 32
#define UT_HOSTSIZE 256
#define UT_LINESIZE 32
struct utmp {
    __UTMP_FIELDS(exit_status)
};
#define ut_name ut_user
#define ut_time ut_tv.tv_sec
#define ut_addr ut_addr_v6[0]
struct lastlog {
    int ll_time;
    char ll_line[32], ll_host[256];
};
struct utmp *getutent(void), *getutid(const struct utmp *), *getutline(const struct utmp *);
struct utmp *pututline(const struct utmp *);
void setutent(void), endutent(void), updwtmp(const char *, const struct utmp *);
void logwtmp(const char *, const char *, const char *);
int logout(const char *), utmpname(const char *), login_tty(int);
#define UT_UNKNOWN 0
#define ut_xtime ut_tv.tv_sec
#endif
