#ifndef _RESOLV_H
#define _RESOLV_H
#include <arpa/nameser.h>
#include <netinet/in.h>
#include <stdio.h>
#define MAXNS 3
#define MAXDFLSRCH 3
#define MAXDNSRCH 6
#define LOCALDOMAINPARTS 2
#define MAXRESOLVSORT 10
#define RES_TIMEOUT 5
#define RES_MAXNDOTS 0xf
#define RES_MAXRETRANS 0x1e
#define RES_MAXRETRY 5
#define RES_DFLRETRY 2
#define RES_MAXTIME 0xffff
#define RES_INIT 1
#define RES_DEBUG 2
#define RES_AAONLY 4
#define RES_USEVC 8
#define RES_PRIMARY 0x10
#define RES_IGNTC 0x20
#define RES_RECURSE 0x40
#define RES_DEFNAMES 0x80
#define RES_STAYOPEN 0x100
#define RES_DNSRCH 0x200
#define RES_NOALIASES 0x1000
#define RES_ROTATE 0x4000
#define RES_NOCHECKNAME 0x8000
#define RES_KEEPTSIG 0x10000
#define RES_BLAST 0x20000
#define RES_USE_EDNS0 0x100000
#define RES_SNGLKUP 0x200000
#define RES_SNGLKUPREOP 0x400000
#define RES_USE_DNSSEC 0x800000
#define RES_DEFAULT 0x2c0
#define RES_PRF_STATS 1
#define RES_PRF_UPDATE 2
#define RES_PRF_CLASS 4
#define RES_PRF_CMD 8
#define RES_PRF_QUES 0x10
#define RES_PRF_ANS 0x20
#define RES_PRF_AUTH 0x40
#define RES_PRF_ADD 0x80
#define RES_PRF_HEAD1 0x100
#define RES_PRF_HEAD2 0x200
#define RES_PRF_TTLID 0x400
#define RES_PRF_HEADX 0x800
#define RES_PRF_QUERY 0x1000
#define RES_PRF_REPLY 0x2000
#define RES_PRF_INIT 0x4000
#define RES_NOTLDQUERY 0x1000000
#define RES_NORELOAD 0x2000000
#define RES_TRUSTAD 0x4000000
#define RES_NOAAAA 0x8000000
#define _PATH_RESCONF "/etc/resolv.conf"
typedef struct __res_state {
    int retrans, retry;
    unsigned long options;
    int nscount;
    struct sockaddr_in nsaddr_list[3];
    unsigned short id;
    char *dnsrch[7], defdname[256];
    unsigned long pfcode;
    unsigned ndots : 4, nsort : 4;
    /* The servers whose entry in nsaddr_list has no family. */
    struct sockaddr_in6 __servers[3];
    long __unused[2];
    int res_h_errno, __reserved[17];
} * res_state;
struct __res_state *__res_state(void);
#define _res (*__res_state())
int res_init(void) __KLC_SYMBOL(__res_init), res_send(const unsigned char *, int, unsigned char *, int);
int res_query(const char *, int, int, unsigned char *, int), res_search(const char *, int, int, unsigned char *, int);
int res_querydomain(const char *, const char *, int, int, unsigned char *, int);
int res_mkquery(int, const char *, int, int, const unsigned char *, int, const unsigned char *, unsigned char *, int);
int dn_comp(const char *, unsigned char *, int, unsigned char **, unsigned char **);
int dn_expand(const unsigned char *, const unsigned char *, const unsigned char *, char *, int);
int dn_skipname(const unsigned char *, const unsigned char *);
#endif
