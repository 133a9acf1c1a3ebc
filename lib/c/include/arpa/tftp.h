#ifndef _ARPA_TFTP_H
#define _ARPA_TFTP_H
#define SEGSIZE 0x200
#define RRQ 1
#define WRQ 2
#define DATA 3
#define ACK 4
#define ERROR 5
#define EUNDEF 0
#define ENOTFOUND 1
#define EACCESS 2
#define ENOSPACE 3
#define EBADOP 4
#define EBADID 5
#define EEXISTS 6
#define ENOUSER 7
struct __attribute__((__packed__)) tftphdr {
    short th_opcode;
    union {
        char __least[3];
        char th_stuff[0];
        struct __attribute__((__packed__)) {
            union {
                unsigned short th_block;
                short th_code;
            };
            union {
                char th_data[0], th_msg[0];
            };
        };
    };
};
#endif
