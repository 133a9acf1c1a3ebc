#ifndef _SYS_EVENTFD_H
#define _SYS_EVENTFD_H
#include <stdint.h>
#define EFD_SEMAPHORE 1
#define EFD_NONBLOCK 04000
#define EFD_CLOEXEC 02000000
typedef unsigned long eventfd_t;
int eventfd(unsigned, int), eventfd_read(int, eventfd_t *), eventfd_write(int, eventfd_t);
#endif
