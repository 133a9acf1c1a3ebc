#ifndef _BITS_UCONTEXT_H
#define _BITS_UCONTEXT_H
/* What the kernel passes to an SA_SIGINFO handler as its third argument. */
typedef long long greg_t, gregset_t[23];
struct _libc_fpxreg {
    unsigned short significand[4], exponent, __unused[3];
};
struct _libc_xmmreg {
    unsigned element[4];
};
typedef struct _libc_fpstate {
    unsigned short cwd, swd, ftw, fop;
    unsigned long rip, rdp;
    unsigned mxcsr, mxcr_mask;
    struct _libc_fpxreg _st[8];
    struct _libc_xmmreg _xmm[16];
    unsigned __unused[24];
} * fpregset_t;
struct sigcontext {
    unsigned long r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp, rip, eflags;
    unsigned short cs, gs, fs, __unused;
    unsigned long err, trapno, oldmask, cr2;
    struct _fpstate *fpstate;
    unsigned long __reserved[8];
};
typedef struct {
    gregset_t gregs;
    fpregset_t fpregs;
    unsigned long long __reserved[8];
} mcontext_t;
typedef struct ucontext_t {
    unsigned long uc_flags;
    struct ucontext_t *uc_link;
    stack_t uc_stack;
    mcontext_t uc_mcontext;
    sigset_t uc_sigmask;
    struct _libc_fpstate __fpregs_mem;
    unsigned long __unused[4];
} ucontext_t;
#endif
