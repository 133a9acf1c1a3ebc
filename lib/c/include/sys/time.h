#ifndef _SYS_TIME_H
#define _SYS_TIME_H
#include <sys/select.h>
#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2
struct timezone {
    int tz_minuteswest, tz_dsttime;
};
struct itimerval {
    struct timeval it_interval, it_value;
};
int gettimeofday(struct timeval *, void *);
typedef __KLC_CHOICE __itimer_which_t;
int getitimer(__itimer_which_t, struct itimerval *);
int setitimer(__itimer_which_t, const struct itimerval *, struct itimerval *);
int utimes(const char *, const struct timeval *), lutimes(const char *, const struct timeval *);
int futimes(int, const struct timeval *);
#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#define timercmp(a, b, op) ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec op(b)->tv_usec : (a)->tv_sec op(b)->tv_sec)
#define timeradd(a, b, sum) \
    ((sum)->tv_sec = (a)->tv_sec + (b)->tv_sec, (sum)->tv_usec = (a)->tv_usec + (b)->tv_usec, \
     (sum)->tv_usec >= 1000000 ? (void)((sum)->tv_sec++, (sum)->tv_usec -= 1000000) : (void)0)
#define timersub(a, b, rest) \
    ((rest)->tv_sec = (a)->tv_sec - (b)->tv_sec, (rest)->tv_usec = (a)->tv_usec - (b)->tv_usec, \
     (rest)->tv_usec < 0 ? (void)((rest)->tv_sec--, (rest)->tv_usec += 1000000) : (void)0)
int futimesat(int, const char *, const struct timeval *), adjtime(const struct timeval *, struct timeval *);
int settimeofday(const struct timeval *, const struct timezone *);
#define TIMEVAL_TO_TIMESPEC(from, to) ((void)((to)->tv_sec = (from)->tv_sec, (to)->tv_nsec = (from)->tv_usec * 1000))
#define TIMESPEC_TO_TIMEVAL(from, to) ((void)((to)->tv_sec = (from)->tv_sec, (to)->tv_usec = (from)->tv_nsec / 1000))
#endif
