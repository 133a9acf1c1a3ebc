#ifndef _SYS_SEM_H
#define _SYS_SEM_H
#include <sys/ipc.h>
#define SEM_UNDO 0x1000
#define GETPID 11
#define GETVAL 12
#define GETALL 13
#define GETNCNT 14
#define GETZCNT 15
#define SETVAL 16
#define SETALL 17
#define SEM_STAT 0x12
#define SEM_INFO 0x13
#define SEM_STAT_ANY 0x14
struct semid_ds {
    struct ipc_perm sem_perm;
    time_t sem_otime, __reserved1, sem_ctime, __reserved2;
    unsigned long sem_nsems, __reserved3[2];
};
struct sembuf {
    unsigned short sem_num;
    short sem_op, sem_flg;
};
int semget(key_t, int, int), semctl(int, int, int, ...), semop(int, struct sembuf *, size_t);
struct seminfo {
    int semmap, semmni, semmns, semmnu, semmsl, semopm, semume, semusz, semvmx, semaem;
};
#define _SEM_SEMUN_UNDEFINED 1
int semtimedop(int, struct sembuf *, size_t, const struct timespec *);
#endif
