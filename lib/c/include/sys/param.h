#ifndef _SYS_PARAM_H
#define _SYS_PARAM_H
#include <endian.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>
#define MAXPATHLEN 4096
#define MAXHOSTNAMELEN 64
#define MAXSYMLINKS 20
#define NBBY 8
#undef MIN
#undef MAX
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#define howmany(x, unit) (((x) + ((unit)-1)) / (unit))
#define roundup(x, unit) (howmany(x, unit) * (unit))
#define powerof2(x) ((((x)-1) & (x)) == 0)
#define setbit(bytes, bit) ((bytes)[(bit) / 8] |= 1 << (bit) % 8)
#define clrbit(bytes, bit) ((bytes)[(bit) / 8] &= ~(1 << (bit) % 8))
#define isset(bytes, bit) ((bytes)[(bit) / 8] & 1 << (bit) % 8)
#define isclr(bytes, bit) (!isset(bytes, bit))
#define NGROUPS 0x10000
#define CANBSIZ 255
#define NOFILE 256
#define NCARGS 0x20000
#define NOGROUP (-1)
#define DEV_BSIZE 512
#define HZ 100
#define EXEC_PAGESIZE 4096
#define NODEV ((dev_t)-1)
#endif
