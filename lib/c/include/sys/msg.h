#ifndef _SYS_MSG_H
#define _SYS_MSG_H
#include <sys/ipc.h>
#define MSG_NOERROR 010000
#define MSG_STAT 0xb
#define MSG_INFO 0xc
#define MSG_STAT_ANY 0xd
typedef unsigned long msgqnum_t, msglen_t;
struct msqid_ds {
    struct ipc_perm msg_perm;
    time_t msg_stime, msg_rtime, msg_ctime;
    unsigned long __msg_cbytes, msg_qnum, msg_qbytes;
    pid_t msg_lspid, msg_lrpid;
    unsigned long __reserved[2];
};
#define msg_cbytes __msg_cbytes
int msgget(key_t, int), msgctl(int, int, struct msqid_ds *), msgsnd(int, const void *, size_t, int);
ssize_t msgrcv(int, void *, size_t, long, int);
struct msgbuf {
    long mtype;
    char mtext[1];
};
struct msginfo {
    int msgpool, msgmap, msgmax, msgmnb, msgmni, msgssz, msgtql;
    unsigned short msgseg;
};
#ifdef _GNU_SOURCE
#define MSG_EXCEPT 0x2000
#endif
#endif
