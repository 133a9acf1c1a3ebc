#ifndef _SYS_TTYDEFAULTS_H
#define _SYS_TTYDEFAULTS_H
#define CTRL(letter) ((letter)&31)
#define TTYDEF_IFLAG (BRKINT | ISTRIP | ICRNL | IMAXBEL | IXON | IXANY)
#define TTYDEF_OFLAG (OPOST | ONLCR | XTABS)
#define TTYDEF_LFLAG (ECHO | ICANON | ISIG | IEXTEN | ECHOE | ECHOKE | ECHOCTL)
#define TTYDEF_CFLAG (CREAD | CS7 | PARENB | HUPCL)
#define TTYDEF_SPEED B9600
#define CEOF 4
#define CEOL 0
#define CSTATUS 0
#define CERASE 0x7f
#define CINTR 3
#define CKILL 0x15
#define CMIN 1
#define CQUIT 0x1c
#define CSUSP 0x1a
#define CTIME 0
#define CDSUSP 0x19
#define CSTART 0x11
#define CSTOP 0x13
#define CLNEXT 0x16
#define CDISCARD 0xf
#define CWERASE 0x17
#define CREPRINT 0x12
#define CEOT 4
#define CBRK 0
#define CRPRNT 0x12
#define CFLUSH 0xf
#endif
