#ifndef _NETINET_IP6_H
#define _NETINET_IP6_H
#include <netinet/in.h>
#define IP6F_OFF_MASK 0xf8ff
#define IP6F_RESERVED_MASK 0x600
#define IP6F_MORE_FRAG 0x100
#define IP6OPT_TYPE_SKIP 0
#define IP6OPT_TYPE_DISCARD 0x40
#define IP6OPT_TYPE_FORCEICMP 0x80
#define IP6OPT_TYPE_ICMP 0xc0
#define IP6OPT_TYPE_MUTABLE 0x20
#define IP6OPT_PAD1 0
#define IP6OPT_PADN 1
#define IP6OPT_JUMBO 0xc2
#define IP6OPT_NSAP_ADDR 0xc3
#define IP6OPT_TUNNEL_LIMIT 4
#define IP6OPT_ROUTER_ALERT 5
#define IP6OPT_JUMBO_LEN 6
#define IP6_ALERT_MLD 0
#define IP6_ALERT_RSVP 0x100
#define IP6_ALERT_AN 0x200
struct ip6_hdr {
    union {
        struct {
            uint32_t ip6_flow;
            uint16_t ip6_plen;
            uint8_t ip6_nxt, ip6_hlim;
        };
        uint8_t ip6_vfc;
        union {
            struct ip6_hdrctl {
                uint32_t ip6_un1_flow;
                uint16_t ip6_un1_plen;
                uint8_t ip6_un1_nxt, ip6_un1_hlim;
            } ip6_un1;
            uint8_t ip6_un2_vfc;
        } ip6_ctlun;
    };
    struct in6_addr ip6_src, ip6_dst;
};
#define ip6_hops ip6_hlim
struct ip6_ext {
    uint8_t ip6e_nxt, ip6e_len;
};
struct ip6_hbh {
    uint8_t ip6h_nxt, ip6h_len;
};
struct ip6_dest {
    uint8_t ip6d_nxt, ip6d_len;
};
struct ip6_rthdr {
    uint8_t ip6r_nxt, ip6r_len, ip6r_type, ip6r_segleft;
};
struct ip6_frag {
    uint8_t ip6f_nxt, ip6f_reserved;
    uint16_t ip6f_offlg;
    uint32_t ip6f_ident;
};
struct ip6_opt {
    uint8_t ip6o_type, ip6o_len;
};
struct ip6_rthdr0 {
    uint8_t ip6r0_nxt, ip6r0_len, ip6r0_type, ip6r0_segleft, ip6r0_reserved, ip6r0_slmap[3];
    struct in6_addr ip6r0_addr[];
};
struct ip6_opt_jumbo {
    uint8_t ip6oj_type, ip6oj_len, ip6oj_jumbo_len[4];
};
struct ip6_opt_router {
    uint8_t ip6or_type, ip6or_len, ip6or_value[2];
};
#define IP6OPT_TYPE(option) ((option)&0xc0)
#endif
