.macro  add3 a, b=2, c:req
        .byte \a + \b + \c
.endm
.macro  each first, rest:vararg
        .byte \first
  .ifnb \rest
        each \rest
  .endif
.endm
.macro  counted name
\name\()_\@: .byte \@
.endm
.macro  sum from, to
  .if \from > \to
        .exitm
  .endif
        .byte \from
        sum "(\from + 1)", \to
.endm
.macro  outer name
  .macro \name value
        .byte \value * 2
  .endm
.endm
.macro  move from to; mov \from, \to; .endm
        .data
        add3    1, 1, 1
        add3    1,, 1
        ADD3    c=5, a=1
        add3    1 2 3
        add3    1+1, (2 + 3), 3
        each    1, 2, 3, 4
        counted one
        counted two
        sum     1, 5
        outer   twice
        twice   21
        .purgem twice
        i = 0
.rept 3
  .rept 2
        .byte i
        i = i + 1
  .endr
.endr
.rept 0
        .error "never"
.endr
.irpc digit, 123
        .byte \digit
.endr
.ifdef i
        .byte 1
.elseif 1
        .byte 2
.else
        .byte 3
.endif
.ifndef nothing
  .if 0
        nonsense that is never read
        .if 1
        .endif
  .elseif i == 6
        .byte 4
  .endif
.endif
.ifc %rax, %rax
        .byte 5
.endif
.ifnc a,b; .byte 6; .else; .byte 7; .endif
.ifeqs "a", "a"; .byte 8; .endif
.ifge -1; .byte 9; .endif
        .text
.irp register, rax, rbx, r12
        push    %\register
.endr
        move    %rax %rbx
        move    %eax, -8(%rbp)  # a comment
        pointer = %rsi
        mov     8(pointer), pointer
.end
this is not read
