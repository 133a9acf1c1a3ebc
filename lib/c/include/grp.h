#ifndef _GRP_H
#define _GRP_H
#include <sys/types.h>
typedef struct _IO_FILE FILE;
struct group {
    char *gr_name, *gr_passwd;
    gid_t gr_gid;
    char **gr_mem;
};
struct group *getgrnam(const char *), *getgrgid(gid_t), *getgrent(void);
int getgrnam_r(const char *, struct group *, char *, size_t, struct group **);
int getgrgid_r(gid_t, struct group *, char *, size_t, struct group **);
void setgrent(void), endgrent(void);
int setgroups(size_t, const gid_t *);
struct group *fgetgrent(FILE *);
int putgrent(const struct group *, FILE *), initgroups(const char *, gid_t),
    getgrouplist(const char *, gid_t, gid_t *, int *);
int getgrent_r(struct group *, char *, size_t, struct group **);
#define NSS_BUFLEN_GROUP 1024
#endif
