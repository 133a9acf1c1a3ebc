#ifndef _SYS_MTIO_H
#define _SYS_MTIO_H
#include <sys/ioctl.h>
#include <sys/types.h>
#define MTRESET 0
#define MTFSF 1
#define MTBSF 2
#define MTFSR 3
#define MTBSR 4
#define MTWEOF 5
#define MTREW 6
#define MTOFFL 7
#define MTNOP 8
#define MTRETEN 9
#define MTBSFM 10
#define MTFSFM 11
#define MTEOM 12
#define MTERASE 13
#define MTRAS1 14
#define MTRAS2 15
#define MTRAS3 16
#define MTSETBLK 20
#define MTSETDENSITY 21
#define MTSEEK 22
#define MTTELL 23
#define MTSETDRVBUFFER 24
#define MTFSS 25
#define MTBSS 26
#define MTWSM 27
#define MTLOCK 28
#define MTUNLOCK 29
#define MTLOAD 30
#define MTUNLOAD 31
#define MTCOMPRESSION 32
#define MTSETPART 33
#define MTMKPART 34
#define MTIOCTOP 0x40086d01UL
#define MTIOCGET 0x80306d02UL
#define MTIOCPOS 0x80086d03UL
#define MTIOCGETCONFIG 0x80306d04UL
#define MTIOCSETCONFIG 0x40306d05UL
#define DEFTAPE "/dev/tape"
#define MT_ISUNKNOWN 1
#define MT_ISQIC02 2
#define MT_ISWT5150 3
#define MT_ISARCHIVE_5945L2 4
#define MT_ISCMSJ500 5
#define MT_ISTDC3610 6
#define MT_ISARCHIVE_VP60I 7
#define MT_ISARCHIVE_2150L 8
#define MT_ISARCHIVE_2060L 9
#define MT_ISARCHIVESC499 0xa
#define MT_ISQIC02_ALL_FEATURES 0xf
#define MT_ISWT5099EEN24 0x11
#define MT_ISTEAC_MT2ST 0x12
#define MT_ISEVEREX_FT40A 0x32
#define MT_ISDDS1 0x51
#define MT_ISDDS2 0x52
#define MT_ISSCSI1 0x71
#define MT_ISSCSI2 0x72
#define MT_ISFTAPE_UNKNOWN 0x800000
#define MT_ISFTAPE_FLAG 0x800000
#define MT_ST_BLKSIZE_SHIFT 0
#define MT_ST_BLKSIZE_MASK 0xffffff
#define MT_ST_DENSITY_SHIFT 0x18
#define MT_ST_DENSITY_MASK 0xff000000U
#define MT_ST_SOFTERR_SHIFT 0
#define MT_ST_SOFTERR_MASK 0xffff
#define MT_ST_OPTIONS 0xf0000000U
#define MT_ST_BOOLEANS 0x10000000
#define MT_ST_SETBOOLEANS 0x30000000
#define MT_ST_CLEARBOOLEANS 0x40000000
#define MT_ST_WRITE_THRESHOLD 0x20000000
#define MT_ST_DEF_BLKSIZE 0x50000000
#define MT_ST_DEF_OPTIONS 0x60000000
#define MT_ST_BUFFER_WRITES 1
#define MT_ST_ASYNC_WRITES 2
#define MT_ST_READ_AHEAD 4
#define MT_ST_DEBUGGING 8
#define MT_ST_TWO_FM 0x10
#define MT_ST_FAST_MTEOM 0x20
#define MT_ST_AUTO_LOCK 0x40
#define MT_ST_DEF_WRITES 0x80
#define MT_ST_CAN_BSR 0x100
#define MT_ST_NO_BLKLIMS 0x200
#define MT_ST_CAN_PARTITIONS 0x400
#define MT_ST_SCSI2LOGICAL 0x800
#define MT_ST_CLEAR_DEFAULT 0xfffff
#define MT_ST_DEF_DENSITY 0x60100000
#define MT_ST_DEF_COMPRESSION 0x60200000
#define MT_ST_DEF_DRVBUFFER 0x60300000
#define MT_ST_HPLOADER_OFFSET 0x2710
struct mtop {
    short mt_op;
    int mt_count;
};
struct mtget {
    long mt_type, mt_resid, mt_dsreg, mt_gstat, mt_erreg;
    int mt_fileno, mt_blkno;
};
struct mtpos {
    long mt_blkno;
};
#endif
