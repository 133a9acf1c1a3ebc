#ifndef _SETJMP_H
#define _SETJMP_H
typedef struct __jmp_buf_tag {
    long __registers[8];
    int __mask_saved;
    unsigned long __mask[16];
} jmp_buf[1], sigjmp_buf[1];
int setjmp(jmp_buf) __attribute__((__returns_twice__)), _setjmp(jmp_buf) __attribute__((__returns_twice__));
int __sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
#define setjmp(place) _setjmp(place)
#define sigsetjmp(place, saves_mask) __sigsetjmp(place, saves_mask)
_Noreturn void longjmp(jmp_buf, int), _longjmp(jmp_buf, int), siglongjmp(sigjmp_buf, int);
#endif
