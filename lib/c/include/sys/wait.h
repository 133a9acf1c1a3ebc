#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H
#include <bits/wait.h>
#include <signal.h>
#define WAIT_ANY (-1)
#define WCOREDUMP(status) ((status)&0x80)
#define WAIT_MYPGRP 0
typedef enum { P_ALL, P_PID, P_PGID, P_PIDFD } idtype_t;
struct rusage;
pid_t wait(int *), waitpid(pid_t, int *, int);
pid_t wait3(int *, int, struct rusage *), wait4(pid_t, int *, int, struct rusage *);
int waitid(idtype_t, id_t, siginfo_t *, int);
#define W_EXITCODE(status, signal) ((status) << 8 | (signal))
#define W_STOPCODE(signal) W_EXITCODE(signal, 0x7f)
#define WCOREFLAG 0x80
#endif
