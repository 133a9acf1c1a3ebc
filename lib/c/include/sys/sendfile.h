#ifndef _SYS_SENDFILE_H
#define _SYS_SENDFILE_H
#include <sys/types.h>
ssize_t sendfile(int, int, off_t *, size_t);
#ifdef __KLC_NAMES_WITH_64
ssize_t sendfile64(int, int, off_t *, size_t);
#endif
#endif
