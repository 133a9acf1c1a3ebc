#ifndef _SYS_SHM_H
#define _SYS_SHM_H
#include <sys/ipc.h>
#define SHM_RDONLY 010000
#define SHM_RND 020000
#define SHM_R 0x100
#define SHM_W 0x80
#define SHM_REMAP 0x4000
#define SHM_EXEC 0x8000
#define SHM_LOCK 0xb
#define SHM_UNLOCK 0xc
#define SHM_STAT 0xd
#define SHM_INFO 0xe
#define SHM_STAT_ANY 0xf
#define SHM_DEST 0x200
#define SHM_LOCKED 0x400
#define SHM_HUGETLB 0x800
#define SHM_NORESERVE 0x1000
struct shmid_ds {
    struct ipc_perm shm_perm;
    size_t shm_segsz;
    time_t shm_atime, shm_dtime, shm_ctime;
    pid_t shm_cpid, shm_lpid;
    unsigned long shm_nattch, __reserved[2];
};
int shmget(key_t, size_t, int), shmctl(int, int, struct shmid_ds *), shmdt(const void *);
void *shmat(int, const void *, int);
#define SHMLBA __getpagesize()
typedef unsigned long shmatt_t;
struct shminfo {
    unsigned long shmmax, shmmin, shmmni, shmseg, shmall, __reserved[4];
};
struct shm_info {
    int used_ids;
    unsigned long shm_tot, shm_rss, shm_swp, swap_attempts, swap_successes;
};
int __getpagesize(void);
#endif
