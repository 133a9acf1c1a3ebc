/* Data, expressions
   and symbols. */
        .data
first:  .byte   1, -1, 255, ~0x80, 'a', '\n', 'z, 0b101, 017, 0X1f
        .short  1 + 2 * 3, (1 + 2) * 3, 1 + 2 & 4, 1 << 4 | 1, 7 % 4, -7 / 2, 6 ^ 3, 1 ! 2
        .long   1 == 1, 1 != 1, 1 < 2, 2 <= 1, 3 > 2, 3 >= 4, 1 && 2, 0 || 0, !5, !0, - - 1, 1 <> 2
        .quad   -1 >> 1, 0xffffffffffffffff, first, first + 8, outside - 4, last - first, outside - ., 10UL
        .long   (last - first) / 4, last - ., code - ., (last - first) * 2 + 1, later, outside - first
        .octa   0x000102030405060708090a0b0c0d0e0f, -2, 5
        .float  1.5, -0.1, 1e10, 0f2.5, inf, 3
        .double 3.141592653589793, -1e-310, 0d1.25, -inf, nan, .5
        .ascii  "a;b#c", "\t\"\\\101\x41\0"
        .asciz  "one", "two"
        .string16 "wide"
        .uleb128 0, 127, 128, last - first, code_end - code
        .sleb128 -1, 63, 64, -65, first - last
        .balign 8
        .fill   3, 2, 0x1234
        .fill   2, 8, -1
        .skip   3, 0xaa
        .zero   later
        .p2align 4, 0x55
        .org    . + 5, 1
        . = . + 2
message: .ascii "hello"
        length = . - message
        .byte   length
        .set    count, 1
        .byte   count
        .set    count, count + 1
        .byte   count
        .equiv  once, 3
last:
later = 7
        .globl  alias, number
        .type   first, @object
        .size   first, last - first
        .set    alias, first
        number = 42
        .quad   alias
        .weakref maybe, perhaps
        .quad   maybe
"a name": .quad "a name"
        .comm   shared, 24, 8
        .local  own
        .comm   own, 100, 32
        .bss
buffer: .zero   4096
        size = . - buffer
        .byte   0
        .section .rodata.str1.1, "aMS", @progbits, 1
.LC0:   .string "text"
        .section .init_array, "aw"
        .quad   code
        .pushsection .custom, "a", @progbits
        .long   size
        .popsection
        .quad   code_end
        .section .text.once, "axG", @progbits, inline_function, comdat
        .weak   inline_function
inline_function: ret
        .text
code:   mov     $length, %edx
        mov     $later, %edx
        add     $later, %rax
        lea     .LC0(%rip), %rdi
        mov     $.LC0 + 1, %edi
        jmp     outside
code_end:
