        .file   "main.c"
        .file   1 "main.c"
        .file   2 "other.h"
        .globl  main
        .type   main, @function
main:   .loc    1 10 1 view -0
        .cfi_startproc
        .cfi_personality 0x9b, personality
        .cfi_lsda 0x1b, .Lhandlers
        push    %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbp, 0
        .loc    1 11 3 prologue_end view .LVU1
        .loc    2 300 3 is_stmt 0 discriminator 2 view .LVU2
        mov     %rsp, %rbp
        .cfi_def_cfa_register rbp
        jmp     1f
        .fill   300, 1, 0xcc
        .loc    1 9 0 is_stmt 1 view .LVU3
        .p2align 4
        .loc    1 12 0 view .LVU4
1:      .cfi_remember_state
        .cfi_offset 3, -24
        .cfi_register %r12, %rax
        pop     %rbp
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
        .cfi_same_value %rbx
        ret
        .cfi_restore_state
        .cfi_escape 0x2e, 0x10
        .cfi_undefined %rip
        ud2
        .cfi_endproc
        .size   main, . - main
        .section .gcc_except_table, "a", @progbits
.Lhandlers:
        .uleb128 .LVU1, .LVU2, .LVU3, .LVU4
        .section .debug_info, "", @progbits
        .long   7
        .value  4
        .long   0
        .byte   8
