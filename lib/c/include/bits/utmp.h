/* A login record, which utmp.h and utmpx.h have under two names. */
#ifndef _BITS_UTMP_H
#define _BITS_UTMP_H
#include <paths.h>
#include <sys/time.h>
#define __UTMP_FIELDS(exit_status) \
    short ut_type; \
    pid_t ut_pid; \
    char ut_line[32], ut_id[4], ut_user[32], ut_host[256]; \
    struct exit_status { \
        short e_termination, e_exit; \
    } ut_exit; \
    int ut_session; \
    struct { \
        int tv_sec, tv_usec; \
    } ut_tv; \
    int ut_addr_v6[4], __unused[5];
#define EMPTY 0
#define RUN_LVL 1
#define BOOT_TIME 2
#define NEW_TIME 3
#define OLD_TIME 4
#define INIT_PROCESS 5
#define LOGIN_PROCESS 6
#define USER_PROCESS 7
#define DEAD_PROCESS 8
#define ACCOUNTING 9
#endif
