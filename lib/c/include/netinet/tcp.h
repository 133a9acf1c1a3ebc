#ifndef _NETINET_TCP_H
#define _NETINET_TCP_H
#include <stdint.h>
#include <sys/socket.h>
#define TCP_NODELAY 1
#define TCP_MAXSEG 2
#define TCP_CORK 3
#define TCP_KEEPIDLE 4
#define TCP_KEEPINTVL 5
#define TCP_KEEPCNT 6
#define TCP_SYNCNT 7
#define TCP_LINGER2 8
#define TCP_DEFER_ACCEPT 9
#define TCP_WINDOW_CLAMP 0xa
#define TCP_INFO 0xb
#define TCP_QUICKACK 0xc
#define TCP_CONGESTION 0xd
#define TCP_MD5SIG 0xe
#define TCP_THIN_LINEAR_TIMEOUTS 0x10
#define TCP_THIN_DUPACK 0x11
#define TCP_USER_TIMEOUT 0x12
#define TCP_REPAIR 0x13
#define TCP_REPAIR_QUEUE 0x14
#define TCP_QUEUE_SEQ 0x15
#define TCP_REPAIR_OPTIONS 0x16
#define TCP_FASTOPEN 0x17
#define TCP_TIMESTAMP 0x18
#define TCP_NOTSENT_LOWAT 0x19
#define TCP_CC_INFO 0x1a
#define TCP_SAVE_SYN 0x1b
#define TCP_SAVED_SYN 0x1c
#define TCP_REPAIR_WINDOW 0x1d
#define TCP_FASTOPEN_CONNECT 0x1e
#define TCP_ULP 0x1f
#define TCP_MD5SIG_EXT 0x20
#define TCP_FASTOPEN_KEY 0x21
#define TCP_FASTOPEN_NO_COOKIE 0x22
#define TCP_ZEROCOPY_RECEIVE 0x23
#define TCP_INQ 0x24
#define TCP_TX_DELAY 0x25
#define TCP_CM_INQ 0x24
#define TCP_MD5SIG_MAXKEYLEN 0x50
#define TCP_MD5SIG_FLAG_PREFIX 1
#define TCP_REPAIR_ON 1
#define TCP_REPAIR_OFF 0
#define TCP_REPAIR_OFF_NO_WP (-1)
#define TCP_COOKIE_TRANSACTIONS 0xf
#define TCP_MSS 0x200
#define TCP_MAXWIN 0xffff
#define TCP_MAX_WINSHIFT 0xe
#define TCP_COOKIE_MIN 8
#define TCP_COOKIE_MAX 0x10
#define TCP_COOKIE_PAIR_SIZE 0x20
#define TCP_COOKIE_IN_ALWAYS 1
#define TCP_COOKIE_OUT_NEVER 2
#define TCP_S_DATA_IN 4
#define TCP_S_DATA_OUT 8
#define TCP_MSS_DEFAULT 0x218U
#define TCP_MSS_DESIRED 0x4c4U
#define TCPOPT_EOL 0
#define TCPOPT_NOP 1
#define TCPOPT_MAXSEG 2
#define TCPOPT_WINDOW 3
#define TCPOPT_SACK_PERMITTED 4
#define TCPOPT_SACK 5
#define TCPOPT_TIMESTAMP 8
#define TCPOLEN_SACK_PERMITTED 2
#define TCPOLEN_WINDOW 3
#define TCPOLEN_MAXSEG 4
#define TCPOLEN_TIMESTAMP 10
#define SOL_TCP 6
#define TH_FIN 1
#define TH_SYN 2
#define TH_RST 4
#define TH_PUSH 8
#define TH_ACK 0x10
#define TH_URG 0x20
#define TCPI_OPT_TIMESTAMPS 1
#define TCPI_OPT_SACK 2
#define TCPI_OPT_WSCALE 4
#define TCPI_OPT_ECN 8
#define TCP_ESTABLISHED 1
#define TCP_SYN_SENT 2
#define TCP_SYN_RECV 3
#define TCP_FIN_WAIT1 4
#define TCP_FIN_WAIT2 5
#define TCP_TIME_WAIT 6
#define TCP_CLOSE 7
#define TCP_CLOSE_WAIT 8
#define TCP_LAST_ACK 9
#define TCP_LISTEN 10
#define TCP_CLOSING 11
#define TCP_CA_Open 0
#define TCP_CA_Disorder 1
#define TCP_CA_CWR 2
#define TCP_CA_Recovery 3
#define TCP_CA_Loss 4
typedef uint32_t tcp_seq;
/* BSD's names, and Linux's. */
struct tcphdr {
    union {
        struct {
            uint16_t th_sport, th_dport;
            tcp_seq th_seq, th_ack;
            uint8_t th_x2 : 4, th_off : 4, th_flags;
            uint16_t th_win, th_sum, th_urp;
        };
        struct {
            uint16_t source, dest;
            uint32_t seq, ack_seq;
            uint16_t res1 : 4, doff : 4, fin : 1, syn : 1, rst : 1, psh : 1, ack : 1, urg : 1, res2 : 2;
            uint16_t window, check, urg_ptr;
        };
    };
};
struct tcp_info {
    uint8_t tcpi_state, tcpi_ca_state, tcpi_retransmits, tcpi_probes, tcpi_backoff, tcpi_options;
    uint8_t tcpi_snd_wscale : 4, tcpi_rcv_wscale : 4;
    uint32_t tcpi_rto, tcpi_ato, tcpi_snd_mss, tcpi_rcv_mss, tcpi_unacked, tcpi_sacked, tcpi_lost, tcpi_retrans;
    uint32_t tcpi_fackets, tcpi_last_data_sent, tcpi_last_ack_sent, tcpi_last_data_recv, tcpi_last_ack_recv;
    uint32_t tcpi_pmtu, tcpi_rcv_ssthresh, tcpi_rtt, tcpi_rttvar, tcpi_snd_ssthresh, tcpi_snd_cwnd, tcpi_advmss;
    uint32_t tcpi_reordering, tcpi_rcv_rtt, tcpi_rcv_space, tcpi_total_retrans;
};
struct tcp_md5sig {
    struct sockaddr_storage tcpm_addr;
    uint8_t tcpm_flags, tcpm_prefixlen;
    uint16_t tcpm_keylen;
    uint32_t __unused;
    uint8_t tcpm_key[80];
};
#define TCPI_OPT_ECN_SEEN 16
#define TCPI_OPT_SYN_DATA 32
#endif
