#ifndef _SYS_STATFS_H
#define _SYS_STATFS_H
#include <sys/types.h>
struct statfs {
    long f_type, f_bsize;
    fsblkcnt_t f_blocks, f_bfree, f_bavail;
    fsfilcnt_t f_files, f_ffree;
    fsid_t f_fsid;
    long f_namelen, f_frsize, f_flags, __reserved[4];
};
int statfs(const char *, struct statfs *), fstatfs(int, struct statfs *);
#ifdef __KLC_NAMES_WITH_64
#define statfs64 statfs
#define fstatfs64 fstatfs
#endif
#endif
