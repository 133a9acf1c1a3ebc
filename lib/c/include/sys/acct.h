#ifndef _SYS_ACCT_H
#define _SYS_ACCT_H
#include <stdint.h>
#include <sys/types.h>
#define ACCT_COMM 16
#define ACCT_BYTEORDER 0
#define AHZ 100
#define AFORK 1
#define ASU 2
#define ACORE 8
#define AXSIG 16
typedef uint16_t comp_t;
struct acct_v3 {
    char ac_flag, ac_version;
    uint16_t ac_tty;
    uint32_t ac_exitcode, ac_uid, ac_gid, ac_pid, ac_ppid, ac_btime;
    float ac_etime;
    comp_t ac_utime, ac_stime, ac_mem, ac_io, ac_rw, ac_minflt, ac_majflt, ac_swaps;
    char ac_comm[16];
};
int acct(const char *);
#endif
