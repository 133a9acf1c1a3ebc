        .intel_syntax noprefix
        .globl  _start
_start: xor     edi, edi
        mov     ecx, 10
again:  add     edi, ecx
        dec     ecx
        jnz     again
        mov     eax, 60     # exit(55)
        syscall
