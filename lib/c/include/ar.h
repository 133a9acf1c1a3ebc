#ifndef _AR_H
#define _AR_H
#define SARMAG 8
#define ARMAG "!<arch>\n"
#define ARFMAG "`\n"
struct ar_hdr {
    char ar_name[16], ar_date[12], ar_uid[6], ar_gid[6], ar_mode[8], ar_size[10], ar_fmag[2];
};
#endif
