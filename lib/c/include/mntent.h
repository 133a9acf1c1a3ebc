#ifndef _MNTENT_H
#define _MNTENT_H
#include <paths.h>
#include <stdio.h>
#define MOUNTED _PATH_MOUNTED
#define MNTTAB _PATH_MNTTAB
#define MNTTYPE_IGNORE "ignore"
#define MNTTYPE_NFS "nfs"
#define MNTTYPE_SWAP "swap"
#define MNTOPT_DEFAULTS "defaults"
#define MNTOPT_RO "ro"
#define MNTOPT_RW "rw"
#define MNTOPT_SUID "suid"
#define MNTOPT_NOSUID "nosuid"
#define MNTOPT_NOAUTO "noauto"
struct mntent {
    char *mnt_fsname, *mnt_dir, *mnt_type, *mnt_opts;
    int mnt_freq, mnt_passno;
};
FILE *setmntent(const char *, const char *);
struct mntent *getmntent(FILE *), *getmntent_r(FILE *, struct mntent *, char *, int);
int addmntent(FILE *, const struct mntent *), endmntent(FILE *);
char *hasmntopt(const struct mntent *, const char *);
#endif
