//! An error names the rule that was broken, and marks the text that broke it.

use klc_encoder::text::{Message, NoFiles, Options, Text, assemble};

fn messages(text: &str) -> Vec<Message> {
    let assembled = assemble(Text { bytes: text.as_bytes(), start: 0 }, &Options::default(), &NoFiles);
    assert_eq!(assembled.object.is_none(), assembled.messages.iter().any(|message| message.is_error), "{text}");
    assembled.messages
}

/// Each line is a text, and after `=>` the start of the one message that it gets.
fn check(prefix: &str, cases: &str) {
    for (text, wanted) in cases.trim().lines().map(|line| line.trim().split_once(" => ").unwrap()) {
        let found = messages(&format!("{prefix}{text}"));
        assert!(found.len() == 1 && found[0].text.starts_with(wanted), "{text}: {found:?}");
    }
}

#[test]
fn of_instructions() {
    check(
        ".intel_syntax noprefix\n",
        "
        mov eax, [rax + rbx*3] => the scale is 1, 2, 4 or 8
        mov eax, [rax + rsp*2] => the stack pointer can be the base of an address, but not its index
        mov eax, [rax + ebx] => the base `rax` and the index `ebx` differ in size
        mov eax, [ax] => the registers of an address have 64 or 32 bits
        mov eax, [rip + rax] => an address that is relative to `rip` has no other register
        mov eax, [rax - rbx] => an address cannot subtract a register
        mov eax, [rax + rbx + rcx] => an address has at most two registers
        mov eax, [rax*2 + rbx*2] => only one register of an address can be multiplied
        mov eax, [rax + 0x80000000] => a displacement has 32 bits and a sign
        mov rax, rbx + 1 => registers can be added only in an address
        mov [rax], [rbx] => at most one operand is in memory
        mov [rax], 1 => the size of the memory operand is unclear
        mov rax, ebx => the operands differ in size: `rax` has 64 bits, and `ebx` has 32
        mov eax, byte ptr [rax] => the operands differ in size
        mov 1, eax => the first operand cannot be a number
        mov al, 256 => 256 does not fit in the 8 bits
        mov ah, sil => `ah` cannot be in an instruction that has a REX prefix
        mov rax, rip => `rip` is no operand
        add rax, 0x80000000 => the immediate has 32 bits and a sign
        add rax => `add` takes 2 operands, not 1
        shl eax, ebx => the count of a shift is a number or `cl`
        div 10 => `div` takes a register or memory, not a number
        push eax => `push` moves 64 or 16 bits
        lea rax, rbx => the source of `lea` is an address
        movzx rax, eax => `movzx` extends 8 or 16 bits
        lock mov [rax], eax => `lock` needs an instruction that reads and then writes memory
        lock add eax, [rax] => `lock` needs a destination in memory
        rep add eax, eax => `rep` repeats only a string instruction
        addps xmm0, eax => no form of `addps` takes these operands
        loop far; .zero 200; far: => this kind of jump reaches from -128 to 127 bytes
        mov eax, size; size = 4 => this uses the memory at address 4
        vaddps zmm0, zmm1, zmm2 => `zmm0` is part of AVX-512
        vaddps xmm16, xmm1, xmm2 => `xmm16` is part of AVX-512
        vaddps xmm0{k1}, xmm1, xmm2 => a mask, broadcast or rounding in braces is part of AVX-512
        vpternlogd xmm0, xmm1, xmm2, 1 => `vpternlogd` is part of AVX-512
        vpcmpltud k2, ymm2, ymm0 => `vpcmpltud` is part of AVX-512
        kmovw k1, eax => `kmovw` is part of AVX-512
        ",
    );
    check(
        "",
        "
        movl %rax, %rbx => `movl` works on 32 bits, and `rbx` has 64
        mov %eax, $1 => the last operand cannot be a number
        mov %eex, %ebx => no register is called `eex`
        mov (%rax,%rbx,3), %eax => the scale is 1, 2, 4 or 8
        jmp $there => the target of `jmp` is written without `$`
        inc (%rax) => the size of the memory operand is unclear
        vmovaps %xmm0, %k1 => `k1` is part of AVX-512
        mvo %eax, %ebx => no instruction is called `mvo`
        ",
    );
}

#[test]
fn of_directives() {
    check(
        "",
        r#"
        a: a: => `a` is defined twice
        jmp 1f => `1f` means the label `1:` after it
        jmp 1b => `1b` means the label `1:` before it
        .byte 256 => 256 does not fit in 8 bits
        .byte late; late = 256 => 256 does not fit in 8 bits
        .long 09 => `09` is not a number
        .quad 0x10000000000000000 => `0x10000000000000000` does not fit in 64 bits
        .long 1 / 0 => division by zero
        .long a * 2 => only `+` and `-` work on addresses
        .long a + b => two addresses cannot be added
        .long a - b => a distance is between two labels of one section
        a = b; b = a; .long a => a name here is defined by itself
        .ascii "open => this string has no closing
        nop /* open => this comment has no closing
        .balign 3 => an alignment is a power of two
        .bss; nop => `.bss` holds only zeros
        .zero 0x80000000 => macros, repetitions and fills may make at most
        .bss; .zero 0x7fffffff; .zero 1 => a section holds less than 2 GiB
        .zero 8; .org 4 => this would move backwards
        a: .zero b - a + 1; b: => the size of this depends on itself
        .if later; .endif; later = 1 => this value must be known at this point
        .if 1 => this condition has no `.endif`
        .endif => `.endif` has no `.if` before it
        .macro m => this has no `.endm`
        .macro m; m; .endm; m => macros, repetitions and included files nest at most 100 deep
        .macro m a; .endm; m 1, 2 => too many arguments
        .rept 1 << 40; nop; .endr => macros, repetitions and fills may make at most
        .cfi_startproc => `.cfi_startproc` has no `.cfi_endproc`
        .loc 1 1 => no `.file` has given file 1 a name
        .code32 => klc assembles only 64-bit code
        .altmacro => the directive `.altmacro` is not supported
        .error "mine" => mine
        global _start => this file is written for NASM
        message: db "hi", 10 => this file is written for NASM
        "#,
    );
}

#[test]
fn marks_and_hints() {
    let text = "nop\n  mov (%rax,%rbx,3), %eax # why\n";
    let span = &messages(text)[0].span;
    assert_eq!(&text[span.start as usize..span.end as usize], "(%rax,%rbx,3)");
    assert!(messages("mov eax, ebx")[0].help.as_ref().unwrap().contains(".intel_syntax noprefix"));
    assert!(messages("nop ; does nothing")[0].notes[0].contains("a comment starts with `#`"));
    assert!(messages(".macro m x; add \\x; .endm; m %rax")[0].notes.concat().contains("this expands to `add %rax`"));
    assert_eq!(messages(&"mvo\n".repeat(500)).len(), 100);
}
