/* The state of a multibyte conversion, which both wchar.h and uchar.h define. */
#ifndef _BITS_MBSTATE_H
#define _BITS_MBSTATE_H
typedef struct {
    unsigned char __missing, __length;
    unsigned __value;
} mbstate_t;
#endif
