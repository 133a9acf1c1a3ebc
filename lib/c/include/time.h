#ifndef _TIME_H
#define _TIME_H
#include <sys/types.h>
#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define TIMER_ABSTIME 1
struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};
struct itimerspec {
    struct timespec it_interval, it_value;
};
extern char *tzname[2];
extern long timezone;
extern int daylight;
clock_t clock(void);
time_t time(time_t *), mktime(struct tm *), timegm(struct tm *), timelocal(struct tm *);
double difftime(time_t, time_t);
struct tm *gmtime(const time_t *), *gmtime_r(const time_t *, struct tm *);
struct tm *localtime(const time_t *), *localtime_r(const time_t *, struct tm *);
char *asctime(const struct tm *), *asctime_r(const struct tm *, char *);
char *ctime(const time_t *), *ctime_r(const time_t *, char *), *strptime(const char *, const char *, struct tm *);
size_t strftime(char *, size_t, const char *, const struct tm *);
void tzset(void);
int timespec_get(struct timespec *, int), nanosleep(const struct timespec *, struct timespec *);
int clock_gettime(clockid_t, struct timespec *), clock_getres(clockid_t, struct timespec *);
int clock_nanosleep(clockid_t, int, const struct timespec *, struct timespec *);
struct sigevent;
int timer_create(clockid_t, struct sigevent *, timer_t *), timer_delete(timer_t), timer_getoverrun(timer_t);
int timer_settime(timer_t, int, const struct itimerspec *, struct itimerspec *),
    timer_gettime(timer_t, struct itimerspec *);
size_t strftime_l(char *, size_t, const char *, const struct tm *, locale_t);
int clock_settime(clockid_t, const struct timespec *), clock_getcpuclockid(pid_t, clockid_t *);
int timespec_getres(struct timespec *, int);
extern int getdate_err;
struct tm *getdate(const char *);
#ifdef __KLC_EXTENSIONS
#define CLOCK_REALTIME_ALARM 8
#define CLOCK_BOOTTIME_ALARM 9
#define CLOCK_TAI 11
#endif
#ifdef _GNU_SOURCE
char *strptime_l(const char *, const char *, struct tm *, locale_t);
#endif
#endif
