#ifndef _SYS_PROCFS_H
#define _SYS_PROCFS_H
#include <sys/time.h>
#include <sys/user.h>
#define ELF_PRARGSZ 80
typedef unsigned long long elf_greg_t, elf_gregset_t[27], prgregset_t[27];
typedef struct user_fpregs_struct elf_fpregset_t, prfpregset_t;
typedef void *psaddr_t;
typedef pid_t lwpid_t;
struct elf_siginfo {
    int si_signo, si_code, si_errno;
};
typedef struct elf_prstatus {
    struct elf_siginfo pr_info;
    short pr_cursig;
    unsigned long pr_sigpend, pr_sighold;
    pid_t pr_pid, pr_ppid, pr_pgrp, pr_sid;
    struct timeval pr_utime, pr_stime, pr_cutime, pr_cstime;
    elf_gregset_t pr_reg;
    int pr_fpvalid;
} prstatus_t;
typedef struct elf_prpsinfo {
    char pr_state, pr_sname, pr_zomb, pr_nice;
    unsigned long pr_flag;
    unsigned pr_uid, pr_gid;
    int pr_pid, pr_ppid, pr_pgrp, pr_sid;
    char pr_fname[16], pr_psargs[80];
} prpsinfo_t;
#endif
