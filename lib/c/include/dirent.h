#ifndef _DIRENT_H
#define _DIRENT_H
#include <sys/types.h>
#include <limits.h>
typedef struct __klc_directory DIR;
struct dirent {
    ino_t d_ino;
    off_t d_off;
    unsigned short d_reclen;
    unsigned char d_type;
    char d_name[256];
};
#define d_fileno d_ino
#define _DIRENT_HAVE_D_TYPE
#define MAXNAMLEN 255
#define DT_UNKNOWN 0
#define DT_FIFO 1
#define DT_CHR 2
#define DT_DIR 4
#define DT_BLK 6
#define DT_REG 8
#define DT_LNK 10
#define DT_SOCK 12
#define DT_WHT 14
#define IFTODT(mode) ((mode) >> 12 & 15)
#define DTTOIF(type) ((type) << 12)
DIR *opendir(const char *), *fdopendir(int);
int closedir(DIR *), dirfd(DIR *);
struct dirent *readdir(DIR *);
int readdir_r(DIR *, struct dirent *, struct dirent **);
void rewinddir(DIR *), seekdir(DIR *, long);
long telldir(DIR *);
int alphasort(const struct dirent **, const struct dirent **);
int versionsort(const struct dirent **, const struct dirent **);
int scandirat(int, const char *, struct dirent ***, int (*)(const struct dirent *),
              int (*)(const struct dirent **, const struct dirent **));
int scandir(const char *, struct dirent ***, int (*)(const struct dirent *),
            int (*)(const struct dirent **, const struct dirent **));
#define _DIRENT_HAVE_D_RECLEN
#define _DIRENT_HAVE_D_OFF
#define _D_EXACT_NAMLEN(entry) __builtin_strlen((entry)->d_name)
#define _D_ALLOC_NAMLEN(entry) (_D_EXACT_NAMLEN(entry) + 1)
ssize_t getdents64(int, void *, size_t);
#ifdef __KLC_NAMES_WITH_64
#define dirent64 dirent
#define readdir64 readdir
#define readdir64_r readdir_r
#define alphasort64 alphasort
#define versionsort64 versionsort
#define scandir64 scandir
#define scandirat64 scandirat
#endif
#endif
