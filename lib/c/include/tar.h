#ifndef _TAR_H
#define _TAR_H
#define TSUID 0x800
#define TSGID 0x400
#define TUREAD 0x100
#define TUWRITE 0x80
#define TUEXEC 0x40
#define TGREAD 0x20
#define TGWRITE 0x10
#define TGEXEC 8
#define TOREAD 4
#define TOWRITE 2
#define TOEXEC 1
#define REGTYPE 0x30
#define AREGTYPE 0
#define LNKTYPE 0x31
#define SYMTYPE 0x32
#define CHRTYPE 0x33
#define BLKTYPE 0x34
#define DIRTYPE 0x35
#define FIFOTYPE 0x36
#define CONTTYPE 0x37
#define TMAGLEN 6
#define TVERSLEN 2
#define TMAGIC "ustar"
#define TVERSION "00"
#ifdef _GNU_SOURCE
#define TSVTX 0x200
#endif
#endif
