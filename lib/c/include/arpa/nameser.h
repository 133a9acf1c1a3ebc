/* The messages of the DNS (RFC 1035). */
#ifndef _ARPA_NAMESER_H
#define _ARPA_NAMESER_H
#include <stdint.h>
#include <sys/types.h>
#define NS_PACKETSZ 0x200
#define NS_MAXDNAME 0x401
#define NS_MAXMSG 0xffff
#define NS_MAXCDNAME 0xff
#define NS_MAXLABEL 0x3f
#define NS_HFIXEDSZ 0xc
#define NS_QFIXEDSZ 4
#define NS_RRFIXEDSZ 0xa
#define NS_INT32SZ 4
#define NS_INT16SZ 2
#define NS_INT8SZ 1
#define NS_INADDRSZ 4
#define NS_IN6ADDRSZ 0x10
#define NS_CMPRSFLGS 0xc0
#define NS_DEFAULTPORT 0x35
#define NS_TSIG_FUDGE 0x12c
#define NS_TSIG_TCP_COUNT 0x64
#define NS_TSIG_ERROR_NO_TSIG (-10)
#define NS_TSIG_ERROR_NO_SPACE (-11)
#define NS_TSIG_ERROR_FORMERR (-12)
#define NS_OPT_DNSSEC_OK 0x8000U
#define NS_OPT_NSID 3
#define NS_NOTIFY_OP 4
#define NS_UPDATE_OP 5
#define NS_TSIG_ALG_HMAC_MD5 "HMAC-MD5.SIG-ALG.REG.INT"
#define PACKETSZ 512
#define MAXDNAME 1025
#define MAXCDNAME 255
#define MAXLABEL 63
#define HFIXEDSZ 12
#define QFIXEDSZ 4
#define RRFIXEDSZ 10
#define INT32SZ 4
#define INT16SZ 2
#define INT8SZ 1
#define INADDRSZ 4
#define IN6ADDRSZ 16
#define QUERY 0
#define IQUERY 1
#define STATUS 2
#define NOERROR 0
#define FORMERR 1
#define SERVFAIL 2
#define NXDOMAIN 3
#define NOTIMP 4
#define REFUSED 5
#define YXDOMAIN 6
#define YXRRSET 7
#define NXRRSET 8
#define NOTAUTH 9
#define NOTZONE 10
#define DELETE 0
#define ADD 1
#define INDIR_MASK 192
#define NAMESERVER_PORT 53
#define S_ZONE 0
#define S_PREREQ 1
#define S_UPDATE 2
#define S_ADDT 3
#define T_A 1
#define T_NS 2
#define T_MD 3
#define T_MF 4
#define T_CNAME 5
#define T_SOA 6
#define T_MB 7
#define T_MG 8
#define T_MR 9
#define T_NULL 10
#define T_WKS 11
#define T_PTR 12
#define T_HINFO 13
#define T_MINFO 14
#define T_MX 15
#define T_TXT 16
#define T_RP 17
#define T_AFSDB 18
#define T_X25 19
#define T_ISDN 20
#define T_RT 21
#define T_NSAP 22
#define T_NSAP_PTR 23
#define T_SIG 24
#define T_KEY 25
#define T_PX 26
#define T_GPOS 27
#define T_AAAA 28
#define T_LOC 29
#define T_NXT 30
#define T_EID 31
#define T_NIMLOC 32
#define T_SRV 33
#define T_ATMA 34
#define T_NAPTR 35
#define T_A6 38
#define T_DNAME 39
#define T_TSIG 250
#define T_IXFR 251
#define T_AXFR 252
#define T_MAILB 253
#define T_MAILA 254
#define T_ANY 255
#define T_KX 36
#define T_CERT 37
#define T_SINK 40
#define T_OPT 41
#define T_APL 42
#define T_DS 43
#define T_SSHFP 44
#define T_IPSECKEY 45
#define T_RRSIG 46
#define T_NSEC 47
#define T_DNSKEY 48
#define T_DHCID 49
#define T_NSEC3 50
#define T_NSEC3PARAM 51
#define T_TLSA 52
#define T_SMIMEA 53
#define T_HIP 55
#define T_NINFO 56
#define T_RKEY 57
#define T_TALINK 58
#define T_CDS 59
#define T_CDNSKEY 60
#define T_OPENPGPKEY 61
#define T_CSYNC 62
#define T_SPF 99
#define T_UINFO 100
#define T_UID 101
#define T_GID 102
#define T_UNSPEC 103
#define T_NID 104
#define T_L32 105
#define T_L64 106
#define T_LP 107
#define T_EUI48 108
#define T_EUI64 109
#define T_TKEY 249
#define T_URI 256
#define T_CAA 257
#define T_AVC 258
#define T_TA 32768
#define T_DLV 32769
#define C_IN 1
#define C_CHAOS 3
#define C_HS 4
#define C_NONE 254
#define C_ANY 255
typedef enum { ns_s_qd, ns_s_an, ns_s_ns, ns_s_ar, ns_s_max, ns_s_zn = 0, ns_s_pr, ns_s_ud } ns_sect;
typedef enum {
    ns_f_qr,
    ns_f_opcode,
    ns_f_aa,
    ns_f_tc,
    ns_f_rd,
    ns_f_ra,
    ns_f_z,
    ns_f_ad,
    ns_f_cd,
    ns_f_rcode,
    ns_f_max
} ns_flag;
typedef enum { ns_o_query, ns_o_iquery, ns_o_status, ns_o_notify = 4, ns_o_update, ns_o_max } ns_opcode;
/* clang-format off */
typedef enum {
    ns_r_noerror, ns_r_formerr, ns_r_servfail, ns_r_nxdomain, ns_r_notimpl, ns_r_refused, ns_r_yxdomain, ns_r_yxrrset,
    ns_r_nxrrset, ns_r_notauth, ns_r_notzone, ns_r_max, ns_r_badvers = 16, ns_r_badsig = 16, ns_r_badkey, ns_r_badtime
} ns_rcode;
typedef enum {
    ns_t_invalid, ns_t_a, ns_t_ns, ns_t_md, ns_t_mf, ns_t_cname, ns_t_soa, ns_t_mb, ns_t_mg, ns_t_mr, ns_t_null,
    ns_t_wks, ns_t_ptr, ns_t_hinfo, ns_t_minfo, ns_t_mx, ns_t_txt, ns_t_rp, ns_t_afsdb, ns_t_x25, ns_t_isdn, ns_t_rt,
    ns_t_nsap, ns_t_nsap_ptr, ns_t_sig, ns_t_key, ns_t_px, ns_t_gpos, ns_t_aaaa, ns_t_loc, ns_t_nxt, ns_t_eid,
    ns_t_nimloc, ns_t_srv, ns_t_atma, ns_t_naptr, ns_t_kx, ns_t_cert, ns_t_a6, ns_t_dname, ns_t_sink, ns_t_opt,
    ns_t_apl, ns_t_ds, ns_t_sshfp, ns_t_ipseckey, ns_t_rrsig, ns_t_nsec, ns_t_dnskey, ns_t_tlsa = 52, ns_t_tkey = 249,
    ns_t_tsig, ns_t_ixfr, ns_t_axfr, ns_t_mailb, ns_t_maila, ns_t_any, ns_t_uri, ns_t_caa, ns_t_max = 65536
} ns_type;
/* clang-format on */
typedef enum {
    ns_c_invalid,
    ns_c_in,
    ns_c_2,
    ns_c_chaos,
    ns_c_hs,
    ns_c_none = 254,
    ns_c_any,
    ns_c_max = 65536
} ns_class;
typedef struct {
    unsigned id : 16, rd : 1, tc : 1, aa : 1, opcode : 4, qr : 1, rcode : 4, cd : 1, ad : 1, unused : 1, ra : 1;
    unsigned qdcount : 16, ancount : 16, nscount : 16, arcount : 16;
} HEADER;
typedef struct {
    const unsigned char *_msg, *_eom;
    uint16_t _id, _flags, _counts[4];
    const unsigned char *_sections[4];
    ns_sect _sect;
    int _rrnum;
    const unsigned char *_msg_ptr;
} ns_msg;
typedef struct {
    char name[1025];
    uint16_t type, rr_class;
    uint32_t ttl;
    uint16_t rdlength;
    const unsigned char *rdata;
} ns_rr;
#define ns_msg_id(message) ((message)._id)
#define ns_msg_base(message) ((message)._msg)
#define ns_msg_end(message) ((message)._eom)
#define ns_msg_size(message) ((message)._eom - (message)._msg)
#define ns_msg_count(message, section) ((message)._counts[section])
#define ns_rr_name(record) ((record).name[0] ? (record).name : ".")
#define ns_rr_type(record) ((ns_type)(record).type)
#define ns_rr_class(record) ((ns_class)(record).rr_class)
#define ns_rr_ttl(record) ((record).ttl)
#define ns_rr_rdlen(record) ((record).rdlength)
#define ns_rr_rdata(record) ((record).rdata)
#define NS_GET16(value, p) ((void)((value) = ns_get16((const unsigned char *)((p) += 2) - 2)))
#define NS_GET32(value, p) ((void)((value) = ns_get32((const unsigned char *)((p) += 4) - 4)))
#define NS_PUT16(value, p) ns_put16(value, (unsigned char *)((p) += 2) - 2)
#define NS_PUT32(value, p) ns_put32(value, (unsigned char *)((p) += 4) - 4)
#define GETSHORT NS_GET16
#define GETLONG NS_GET32
#define PUTSHORT NS_PUT16
#define PUTLONG NS_PUT32
unsigned ns_get16(const unsigned char *);
unsigned long ns_get32(const unsigned char *);
void ns_put16(unsigned, unsigned char *), ns_put32(unsigned long, unsigned char *);
int ns_initparse(const unsigned char *, int, ns_msg *), ns_parserr(ns_msg *, ns_sect, int, ns_rr *);
int ns_skiprr(const unsigned char *, const unsigned char *, ns_sect, int), ns_msg_getflag(ns_msg, int);
int ns_name_uncompress(const unsigned char *, const unsigned char *, const unsigned char *, char *, size_t);
#endif
