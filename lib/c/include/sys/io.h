#ifndef _SYS_IO_H
#define _SYS_IO_H
int iopl(int), ioperm(unsigned long, unsigned long, int);
#endif
