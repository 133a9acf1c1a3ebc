#ifndef _SYS_IOCTL_H
#define _SYS_IOCTL_H
#define _IOC(direction, type, number, size) ((unsigned)(direction) << 30 | (size) << 16 | (type) << 8 | (number))
#define _IO(type, number) _IOC(0, type, number, 0)
#define _IOW(type, number, argument) _IOC(1, type, number, sizeof(argument))
#define _IOR(type, number, argument) _IOC(2, type, number, sizeof(argument))
#define _IOWR(type, number, argument) _IOC(3, type, number, sizeof(argument))
#define TCGETS 0x5401
#define TCSETS 0x5402
#define TCSETSW 0x5403
#define TCSETSF 0x5404
#define TCSBRK 0x5409
#define TCXONC 0x540a
#define TCFLSH 0x540b
#define TIOCEXCL 0x540c
#define TIOCSCTTY 0x540e
#define TIOCGPGRP 0x540f
#define TIOCSPGRP 0x5410
#define TIOCOUTQ 0x5411
#define TIOCGWINSZ 0x5413
#define TIOCSWINSZ 0x5414
#define TIOCMGET 0x5415
#define TIOCMBIS 0x5416
#define TIOCMBIC 0x5417
#define TIOCMSET 0x5418
#define TIOCM_DTR 2
#define TIOCM_RTS 4
#define TIOCM_CTS 32
#define FIONREAD 0x541b
#define FIONBIO 0x5421
#define TIOCNOTTY 0x5422
#define TIOCGSID 0x5429
#define FIONCLEX 0x5450
#define FIOCLEX 0x5451
#define TIOCGPTN 0x80045430
#define TIOCSPTLCK 0x40045431
struct winsize {
    unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};
int ioctl(int, unsigned long, ...);
#endif
