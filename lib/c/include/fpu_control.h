/* The control word of the x87. */
#ifndef _FPU_CONTROL_H
#define _FPU_CONTROL_H
#define _FPU_MASK_IM 1
#define _FPU_MASK_DM 2
#define _FPU_MASK_ZM 4
#define _FPU_MASK_OM 8
#define _FPU_MASK_UM 0x10
#define _FPU_MASK_PM 0x20
#define _FPU_SINGLE 0
#define _FPU_DOUBLE 0x200
#define _FPU_EXTENDED 0x300
#define _FPU_RC_NEAREST 0
#define _FPU_RC_DOWN 0x400
#define _FPU_RC_UP 0x800
#define _FPU_RC_ZERO 0xc00
#define _FPU_RESERVED 0xf0c0
#define _FPU_DEFAULT 0x37f
#define _FPU_IEEE 0x37f
typedef unsigned short fpu_control_t;
#define _FPU_GETCW(word) __asm__ __volatile__("fnstcw %0" : "=m"(word))
#define _FPU_SETCW(word) __asm__ __volatile__("fldcw %0" : : "m"(word))
#endif
