#ifndef _SYS_SYSMACROS_H
#define _SYS_SYSMACROS_H
unsigned gnu_dev_major(unsigned long), gnu_dev_minor(unsigned long);
unsigned long gnu_dev_makedev(unsigned, unsigned);
#define major(device) gnu_dev_major(device)
#define minor(device) gnu_dev_minor(device)
#define makedev(high, low) gnu_dev_makedev(high, low)
#endif
