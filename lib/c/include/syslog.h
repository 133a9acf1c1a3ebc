#ifndef _SYSLOG_H
#define _SYSLOG_H
#include <features.h>
#define LOG_EMERG 0
#define LOG_ALERT 1
#define LOG_CRIT 2
#define LOG_ERR 3
#define LOG_WARNING 4
#define LOG_NOTICE 5
#define LOG_INFO 6
#define LOG_DEBUG 7
#define LOG_KERN 0
#define LOG_USER 8
#define LOG_MAIL 16
#define LOG_DAEMON 24
#define LOG_AUTH 32
#define LOG_SYSLOG 40
#define LOG_CRON 72
#define LOG_AUTHPRIV 80
#define LOG_LOCAL0 128
#define LOG_LOCAL1 136
#define LOG_LOCAL2 144
#define LOG_LOCAL3 152
#define LOG_LOCAL4 160
#define LOG_LOCAL5 168
#define LOG_LOCAL6 176
#define LOG_LOCAL7 184
#define LOG_PID 1
#define LOG_CONS 2
#define LOG_ODELAY 4
#define LOG_NDELAY 8
#define LOG_NOWAIT 16
#define LOG_PERROR 32
#define LOG_PRI(priority) ((priority)&7)
#define LOG_MASK(priority) (1 << (priority))
#define LOG_UPTO(priority) ((2 << (priority)) - 1)
#define LOG_PRIMASK 7
#define LOG_LPR 0x30
#define LOG_NEWS 0x38
#define LOG_UUCP 0x40
#define LOG_FTP 0x58
#define LOG_NFACILITIES 0x18
#define LOG_FACMASK 0x3f8
#define _PATH_LOG "/dev/log"
void openlog(const char *, int, int), closelog(void);
void syslog(int, const char *, ...) __KLC_PRINTF(2, 3), vsyslog(int, const char *, __builtin_va_list);
int setlogmask(int);
#define LOG_FAC(priority) (((priority)&LOG_FACMASK) >> 3)
#define LOG_MAKEPRI(facility, priority) ((facility) | (priority))
#ifdef SYSLOG_NAMES
#define INTERNAL_NOPRI 16
#define INTERNAL_MARK 192
typedef struct _code {
    const char *c_name;
    int c_val;
} CODE;
static CODE prioritynames[] __attribute__((__unused__)) = {
    {"alert", 1}, {"crit", 2},   {"debug", 7}, {"emerg", 0}, {"err", 3},     {"error", 3}, {"info", 6},
    {"none", 16}, {"notice", 5}, {"panic", 0}, {"warn", 4},  {"warning", 4}, {0, -1}};
static CODE facilitynames[] __attribute__((__unused__)) = {
    {"auth", 32},    {"authpriv", 80}, {"cron", 72},    {"daemon", 24},  {"ftp", 88},      {"kern", 0},
    {"lpr", 48},     {"mail", 16},     {"mark", 192},   {"news", 56},    {"security", 32}, {"syslog", 40},
    {"user", 8},     {"uucp", 64},     {"local0", 128}, {"local1", 136}, {"local2", 144},  {"local3", 152},
    {"local4", 160}, {"local5", 168},  {"local6", 176}, {"local7", 184}, {0, -1}};
#endif
#endif
