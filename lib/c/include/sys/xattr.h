#ifndef _SYS_XATTR_H
#define _SYS_XATTR_H
#include <sys/types.h>
/* This tells the kernel's header what is defined already. */
#define __UAPI_DEF_XATTR 0
#define XATTR_CREATE 1
#define XATTR_REPLACE 2
ssize_t getxattr(const char *, const char *, void *, size_t), listxattr(const char *, char *, size_t);
int setxattr(const char *, const char *, const void *, size_t, int), removexattr(const char *, const char *);
ssize_t lgetxattr(const char *, const char *, void *, size_t), llistxattr(const char *, char *, size_t);
int lsetxattr(const char *, const char *, const void *, size_t, int), lremovexattr(const char *, const char *);
ssize_t fgetxattr(int, const char *, void *, size_t), flistxattr(int, char *, size_t);
int fsetxattr(int, const char *, const void *, size_t, int), fremovexattr(int, const char *);
#endif
