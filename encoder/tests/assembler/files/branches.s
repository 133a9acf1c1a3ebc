# Jumps of each length, and the relocations of those that leave the section.
        .globl  shared, hidden_one
        .hidden hidden_one
        .weak   replaceable
start:  jmp     1f
        jne     far_ahead
1:      jz      1b
        loop    1b
        loopne  1b
        loopz   1f
        jrcxz   1f
        jecxz   1f
1:      jmp     .
        jmp     .+2
        jmp     start+1
        jae     outside
        jmp     outside@PLT
        call    outside
        call    outside+4
        call    start
        call    shared
        jmp     shared
        jmp     shared@PLT
        jmp     hidden_one@PLT
        jmp     replaceable
        jmp     cold
        call    cold
        call    *%rax
        call    *8(%rax)
        jmp     *table(,%rax,8)
        call    *table
        notrack jmp *%rax
        bnd jmp 1f
1:      xbegin  1b
        {disp32} jmp 1b
shared:
hidden_one:
replaceable:
        jmp     edge            # This one just reaches.
        .fill   127, 1, 0xcc
edge:   jmp     beyond          # This one does not, once the next has grown.
        jmp     far_ahead
        .fill   123, 1, 0xcc
beyond: .p2align 4
        .fill   200, 1, 0xcc
        .p2align 5,,7
far_ahead:
        .balign 64, 0xcc
        rep ret
        .section .text.unlikely
cold:   jmp     start
        .subsection 1
later:  jmp     sooner
        .previous
sooner: jmp     later
