# Operands and prefixes that no disassembler writes.
        mov     (%rbp), %eax
        mov     (%r12), %eax
        mov     (,%rax,8), %eax
        mov     (%rax,%rbx,), %eax
        mov     (1+2)*4(%rax), %eax
        mov     ( %rax , %rbx , 2 ), %eax
        mov     0x1234, %eax
        mov     16(%rip), %eax
        mov     %fs:0x28, %rax
        mov     %ds:(%rax), %eax
        mov     %ss:(%rax), %eax
        mov     %ds:(%rbp), %eax
        MOVL    $1, %EAX
        movw    $1, value(%rip)
        cmpb    $1, value+2(%rip)
        mov     value(%rax), %ah
        mov     value(%eax), %eax
        lea     value(%rax), %eax
        lea     0xd76aa478(%rax,%r10), %eax
        mov     $value, %eax
        mov     $value, %rax
        movq    $value, value(%rip)
        movabs  $value, %rax
        movabs  value, %eax
        push    $value
        mov     $0xffffffff, %rax
        and     $~0x80000000, %eax
        add     $0xffffffff, %eax
        add     $0xffff, %ax
        imul    $10, %eax
        shl     %eax
        sal     $1, %eax
        shld    %eax, %ebx
        test    (%rax), %ebx
        xchg    %eax, %eax
        xchg    %rax, %rax
        xchg    %ax, %ax
        xchg    %eax, %ecx
        xchg    %ecx, %eax
        int     $3
        movsx   %al, %ecx
        movzb   (%rax), %ecx
        movzx   %ax, %ecx
        movsxd  %eax, %rcx
        movd    %rax, %xmm0
        movd    %xmm0, %rax
        cvtsi2sd (%rax), %xmm0
        blendvps %xmm1, %xmm2
        sha256rnds2 %xmm0, %xmm1, %xmm2
        cmpltsd %xmm1, %xmm2
        pclmulhqlqdq %xmm1, %xmm2
        fadd    %st(1)
        faddp
        fsubp
        fsubrp  %st(2)
        fdiv    %st, %st(3)
        fxch
        fcomip
        fildq   (%rax)
        fnstsw
        lock; incl (%rax)
        lock addw $1, %fs:(%eax)
        rep; nop
        rep bsf %eax, %eax
        rep movsw
        repne scasb
        stosb   %al, (%rdi)
        xacquire lock incl (%rax)
        rex64 call *%rax
        {vex3} vaddps %xmm0, %xmm1, %xmm2
        {vex} vpdpbusd %xmm0, %xmm1, %xmm2
        {disp32} mov (%rax), %eax
        {disp8} mov (%rax), %eax
        {load} mov %eax, %ebx
        mov     value@GOTPCREL(%rip), %rax
        mov     value@GOTPCREL(%rip), %eax
        add     value@GOTPCREL(%rip), %rax
        call    *value@GOTPCREL(%rip)
        push    value@GOTPCREL(%rip)
        movq    value@GOTPCREL(%rip), %xmm0
        lea     _GLOBAL_OFFSET_TABLE_(%rip), %rbx
1:      movabs  $_GLOBAL_OFFSET_TABLE_-1b, %r11
        movabs  $value@GOTOFF, %rax
        movabs  $value@GOT, %rax
        movabs  $value@PLTOFF, %rax
        mov     %fs:4+local@tpoff, %eax
        mov     local@gottpoff(%rip), %rax
        data16 lea local@tlsgd(%rip), %rdi
        lea     local@tlsld(%rip), %rdi
        lea     local@dtpoff(%rax), %rax
        lea     local@tlsdesc(%rip), %rax
        call    *local@tlscall(%rax)

        .intel_syntax noprefix
        size = 16
        mov     eax, size
        mov     eax, [size]
        mov     eax, value
        mov     eax, offset value
        mov     eax, OFFSET FLAT:value+4
        mov     eax, DWORD PTR value[rip+4]
        mov     eax, dword ptr [rip + value]
        mov     eax, -4[rbp]
        mov     eax, [rax][rbx*2][8]
        mov     eax, [4*rbx + rax - 8]
        mov     eax, [rax + rsp]
        mov     eax, [rax + (rbx*4) + size*2]
        mov     eax, [rbx*1]
        mov     rax, QWORD PTR fs:0x28
        mov     rax, fs:[rax]
        mov     rax, [fs:0x28]
        mov     al, 'A'
        mov     eax, 1 shl 4 or 1
        mov     eax, 2f - 1f
1:      mov     qword ptr [rax], offset value
2:      movsx   rax, dword ptr [rax]
        movsx   rax, eax
        push    [rax]
        call    [QWORD PTR [rax+8]]
        jmp     [QWORD PTR value[0+rax*8]]
        call    qword ptr value
        jmp     short 1b
        jmp     $
        call    value@PLT
        fsubp
        fsub    st(1), st
        fld     tbyte ptr [rax]
        rep stosd
        movsd
        movsd   xmm0, [rax]
        enter   16, 0
        .att_syntax
        enter   $16, $0

        .section .tbss, "awT", @nobits
local:  .zero   8
