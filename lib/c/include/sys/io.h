#ifndef _SYS_IO_H
#define _SYS_IO_H
int iopl(int), ioperm(unsigned long, unsigned long, int);
#define __KLC_PORT_FUNCTIONS(size, type) \
    static __inline__ type in##size(unsigned short port) { \
        type value; \
        __asm__ volatile("in" #size " %1, %0" : "=a"(value) : "d"(port)); \
        return value; \
    } \
    static __inline__ void out##size(type value, unsigned short port) { \
        __asm__ volatile("out" #size " %0, %1" : : "a"(value), "d"(port)); \
    } \
    static __inline__ void ins##size(unsigned short port, void *to, unsigned long count) { \
        __asm__ volatile("rep ins" #size : "+D"(to), "+c"(count) : "d"(port) : "memory"); \
    } \
    static __inline__ void outs##size(unsigned short port, const void *from, unsigned long count) { \
        __asm__ volatile("rep outs" #size : "+S"(from), "+c"(count) : "d"(port) : "memory"); \
    }
__KLC_PORT_FUNCTIONS(b, unsigned char)
__KLC_PORT_FUNCTIONS(w, unsigned short)
__KLC_PORT_FUNCTIONS(l, unsigned)
#endif
