#ifndef _NETINET_IP_ICMP_H
#define _NETINET_IP_ICMP_H
#include <netinet/ip.h>
#define ICMP_ECHOREPLY 0
#define ICMP_DEST_UNREACH 3
#define ICMP_SOURCE_QUENCH 4
#define ICMP_REDIRECT 5
#define ICMP_ECHO 8
#define ICMP_TIME_EXCEEDED 11
#define ICMP_PARAMETERPROB 12
#define ICMP_TIMESTAMP 13
#define ICMP_TIMESTAMPREPLY 14
#define ICMP_INFO_REQUEST 15
#define ICMP_INFO_REPLY 16
#define ICMP_ADDRESS 17
#define ICMP_ADDRESSREPLY 18
#define ICMP_NET_UNREACH 0
#define ICMP_HOST_UNREACH 1
#define ICMP_PROT_UNREACH 2
#define ICMP_PORT_UNREACH 3
#define ICMP_FRAG_NEEDED 4
#define ICMP_SR_FAILED 5
#define ICMP_NET_UNKNOWN 6
#define ICMP_HOST_UNKNOWN 7
#define ICMP_HOST_ISOLATED 8
#define ICMP_NET_ANO 9
#define ICMP_HOST_ANO 10
#define ICMP_NET_UNR_TOS 11
#define ICMP_HOST_UNR_TOS 12
#define ICMP_PKT_FILTERED 13
#define ICMP_PREC_VIOLATION 14
#define ICMP_PREC_CUTOFF 15
#define ICMP_REDIR_NET 0
#define ICMP_REDIR_HOST 1
#define ICMP_REDIR_NETTOS 2
#define ICMP_REDIR_HOSTTOS 3
#define ICMP_EXC_TTL 0
#define ICMP_EXC_FRAGTIME 1
#define ICMP_MINLEN 8
#define ICMP_MASKLEN 12
#define ICMP_ADVLENMIN 36UL
#define ICMP_UNREACH 3
#define ICMP_SOURCEQUENCH 4
#define ICMP_ROUTERADVERT 9
#define ICMP_ROUTERSOLICIT 10
#define ICMP_TIMXCEED 11
#define ICMP_PARAMPROB 12
#define ICMP_TSTAMP 13
#define ICMP_TSTAMPREPLY 14
#define ICMP_IREQ 15
#define ICMP_IREQREPLY 16
#define ICMP_MASKREQ 17
#define ICMP_MASKREPLY 18
#define ICMP_MAXTYPE 18
#define ICMP_UNREACH_NET 0
#define ICMP_UNREACH_HOST 1
#define ICMP_UNREACH_PROTOCOL 2
#define ICMP_UNREACH_PORT 3
#define ICMP_UNREACH_NEEDFRAG 4
#define ICMP_UNREACH_SRCFAIL 5
#define ICMP_UNREACH_NET_UNKNOWN 6
#define ICMP_UNREACH_HOST_UNKNOWN 7
#define ICMP_UNREACH_ISOLATED 8
#define ICMP_UNREACH_NET_PROHIB 9
#define ICMP_UNREACH_HOST_PROHIB 10
#define ICMP_UNREACH_TOSNET 11
#define ICMP_UNREACH_TOSHOST 12
#define ICMP_UNREACH_FILTER_PROHIB 13
#define ICMP_UNREACH_HOST_PRECEDENCE 14
#define ICMP_UNREACH_PRECEDENCE_CUTOFF 15
#define ICMP_REDIRECT_NET 0
#define ICMP_REDIRECT_HOST 1
#define ICMP_REDIRECT_TOSNET 2
#define ICMP_REDIRECT_TOSHOST 3
#define ICMP_TIMXCEED_INTRANS 0
#define ICMP_TIMXCEED_REASS 1
#define ICMP_PARAMPROB_OPTABSENT 1
#define NR_ICMP_TYPES 18
#define NR_ICMP_UNREACH 15
struct icmphdr {
    uint8_t type, code;
    uint16_t checksum;
    union {
        struct {
            uint16_t id, sequence;
        } echo;
        uint32_t gateway;
        struct {
            uint16_t __unused, mtu;
        } frag;
    } un;
};
struct icmp {
    uint8_t icmp_type, icmp_code;
    uint16_t icmp_cksum;
    union {
        uint8_t icmp_pptr;
        struct in_addr icmp_gwaddr;
        uint32_t icmp_void;
        struct {
            uint16_t icmp_id, icmp_seq;
        };
        struct {
            uint16_t icmp_pmvoid, icmp_nextmtu;
        };
        struct {
            uint8_t icmp_num_addrs, icmp_wpa;
            uint16_t icmp_lifetime;
        };
        union {
            uint8_t ih_pptr;
            struct in_addr ih_gwaddr;
            struct ih_idseq {
                uint16_t icd_id, icd_seq;
            } ih_idseq;
            uint32_t ih_void;
            struct ih_pmtu {
                uint16_t ipm_void, ipm_nextmtu;
            } ih_pmtu;
        } icmp_hun;
    };
    union {
        struct {
            uint32_t icmp_otime, icmp_rtime, icmp_ttime;
        };
        struct ip icmp_ip;
        uint32_t icmp_mask;
        uint8_t icmp_data[1];
        struct icmp_ra_addr {
            uint32_t ira_addr, ira_preference;
        } icmp_radv;
        union {
            struct {
                uint32_t its_otime, its_rtime, its_ttime;
            } id_ts;
            struct {
                struct ip idi_ip;
            } id_ip;
            uint32_t id_mask;
            uint8_t id_data[1];
        } icmp_dun;
    };
};
#define ICMP_TSLEN 20UL
#define ICMP_ADVLEN(message) (16 + 4 * (message)->icmp_ip.ip_hl)
#define ICMP_INFOTYPE(type) \
    ((type) == ICMP_ECHOREPLY || ((type) >= ICMP_ECHO && (type) <= ICMP_ROUTERSOLICIT) || \
     ((type) >= ICMP_TSTAMP && (type) <= ICMP_MASKREPLY))
#endif
