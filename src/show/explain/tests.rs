use iced_x86::{Instruction, InstructionInfoFactory, Mnemonic, OpAccess, RflagsBits, UsedRegister};
use pretty_assertions::assert_eq;
use proptest::prelude::*;

use super::*;

fn first_line(input: &str, syntax: Syntax) -> String {
    explain(input, syntax).map_or_else(|error| error.message, |text| text.lines().next().unwrap().to_owned())
}

/// The bytes are those that GNU `as` gives.
#[test]
fn both_syntaxes_go_both_ways() {
    for (bytes, intel, att) in [
        ("48 01 d8", "add rax, rbx", "addq %rbx, %rax"),
        ("b8 2a 00 00 00", "mov eax, 42", "movl $42, %eax"),
        ("48 83 ec 10", "sub rsp, 16", "subq $16, %rsp"),
        ("48 b8 00 00 00 00 01 00 00 00", "mov rax, 0x100000000", "movabsq $0x100000000, %rax"),
        ("42 8b 44 a5 f8", "mov eax, dword ptr [rbp+r12*4-8]", "movl -8(%rbp,%r12,4), %eax"),
        ("48 8d 05 10 00 00 00", "lea rax, [rip+16]", "leaq 16(%rip), %rax"),
        ("41 0f b6 c0", "movzx eax, r8b", "movzbl %r8b, %eax"),
        ("c6 00 ff", "mov byte ptr [rax], -1", "movb $-1, (%rax)"),
        ("ff 24 c5 00 10 40 00", "jmp qword ptr [rax*8+0x401000]", "jmpq *0x401000(,%rax,8)"),
        ("75 0e", "jne 0x10", "jne 0x10"),
        ("68 e8 03 00 00", "push 1000", "pushq $1000"),
        ("d1 e0", "shl eax, 1", "shll $1, %eax"),
        ("48 99", "cqo", "cqto"),
        ("c3", "ret", "retq"),
        ("f0 0f c1 07", "lock xadd dword ptr [rdi], eax", "lock xaddl %eax, (%rdi)"),
        ("f2 48 0f 2a c7", "cvtsi2sd xmm0, rdi", "cvtsi2sdq %rdi, %xmm0"),
        ("c5 f5 fe c2", "vpaddd ymm0, ymm1, ymm2", "vpaddd %ymm2, %ymm1, %ymm0"),
        ("db 2c 24", "fld tbyte ptr [rsp]", "fldt (%rsp)"),
    ] {
        for input in [bytes, intel, att] {
            assert_eq!(first_line(input, Syntax::Intel), format!("{bytes}    {intel}"), "{input}");
        }
        assert_eq!(first_line(bytes, Syntax::Att), format!("{bytes}    {att}"));
    }
}

#[test]
fn other_spellings_are_understood() {
    for (input, bytes) in [
        ("4801D8", "48 01 d8"),
        ("0x48, 0x01, 0xd8", "48 01 d8"),
        ("\\x48\\x01\\xd8", "48 01 d8"),
        ("JZ 2", "74 00"),
        ("mov eax, 0FFh", "b8 ff 00 00 00"),
        ("add eax, 0xffffffff", "83 c0 ff"),
        ("mov [rbx + 4 * rcx], eax", "89 04 8b"),
        ("add %rbx, %rax", "48 01 d8"),
        ("rep movsb", "f3 a4"),
        ("rep stosq", "f3 48 ab"),
        ("faddp", "de c1"),
        ("fld st(1)", "d9 c1"),
        ("call [rax]", "ff 10"),
    ] {
        assert_eq!(first_line(input, Syntax::Intel).split("    ").next(), Some(bytes), "{input}");
    }
}

#[test]
fn mistakes_are_named() {
    for (input, message) in [
        ("48 01", "`48 01` is only the start of an instruction"),
        ("06", "`06` starts no x86-64 instruction up to AVX2"),
        ("48 1", "each byte needs two hexadecimal digits or eight binary ones, as in \"48 01 d8\""),
        ("62 f1 7c 48 58 c1", "`62 f1 7c 48 58 c1` starts with AVX-512, which klc does not know"),
        ("mvo rax, 1", "no instruction is called `mvo`"),
        ("nop; mvo rax, 1", "no instruction is called `mvo`"),
        ("add rax, ebx", "the operands differ in size: `rax` has 64 bits, and `ebx` has 32"),
        ("add al, 256", "256 does not fit in the 8 bits of this operand"),
        ("mov eax, [rax+rbx*3]", "the scale is 1, 2, 4 or 8"),
        ("inc [rax]", "the size of the memory operand is unclear"),
        (" ", "give bytes, as in \"48 01 d8\", or an instruction, as in \"add rax, rbx\""),
    ] {
        assert_eq!(first_line(input, Syntax::Intel), message);
    }
}

#[test]
fn pasted_lines_are_understood() {
    for (input, line) in [
        ("  401126:\t48 89 e5             \tmov    %rsp,%rbp", "48 89 e5    mov rbp, rsp"),
        ("0000000000401126 <main>:\n  401126:\teb 08\tjmp    401130 <main+0xa>", "eb 08    jmp 0x401130"),
        (
            "   4:\t48 b8 01 00 00 00 02 \tmovabs $0x200000001,%rax\n   b:\t00 00 00 ",
            "48 b8 01 00 00 00 02 00 00 00    mov rax, 0x200000001",
        ),
        ("  401126:\tjmp    401130 <main+0xa>", "eb 08    jmp 0x401130"),
        ("=> 0x0000000000401126 <+0>:\tpush   %rbp", "55    push rbp"),
        ("0x401126 <main+4>: call 0x401030 <puts@plt>", "e8 05 ff ff ff    call 0x401030"),
        ("lea    0xe9b(%rip),%rax        # 402004 <text+0x4>", "48 8d 05 9b 0e 00 00    lea rax, [rip+3739]"),
        ("48 01 d8    add rax, rbx", "48 01 d8    add rax, rbx"),
        ("mov rax,QWORD PTR fs:0x28", "64 48 8b 04 25 28 00 00 00    mov rax, qword ptr fs:[40]"),
        ("mov eax, DWORD PTR -4[rbp]", "8b 45 fc    mov eax, dword ptr [rbp-4]"),
        ("mov al, 'A'  # 100% a letter", "b0 41    mov al, 65"),
        ("movb $'A', %al", "b0 41    mov al, 65"),
        ("inc eax ; add one to it", "ff c0    inc eax"),
        ("inc eax // one more", "ff c0    inc eax"),
        ("mov\u{a0}eax, \u{2212}1", "b8 ff ff ff ff    mov eax, -1"),
        ("01001000 00000001 11011000", "48 01 d8    add rax, rbx"),
        ("1001 0000", "90    nop"),
        ("{0xf, 0x5}", "0f 05    syscall"),
        ("top: jmp top", "eb fe    jmp 0"),
        ("call printf", "e8 00 00 00 00    call printf"),
        ("int 0x80", "cd 80    int 0x80"),
        ("pushf", "9c    pushfq"),
        ("66 9c", "66 9c    pushfw"),
        ("xchg eax, eax", "87 c0    xchg eax, eax"),
    ] {
        assert_eq!(first_line(input, Syntax::Intel), line, "{input}");
    }
}

#[test]
fn implied_registers_are_named() {
    for (input, phrase) in [
        ("idiv cl", "Divides ax by cl, signed: the quotient goes to al and the remainder to ah."),
        ("div ecx", "Divides edx:eax by ecx, unsigned: the quotient goes to eax and the remainder to edx."),
        ("mul bl", "Multiplies al by bl, unsigned, and puts the product in ax."),
        ("syscall", "reads   rax, and as many of rdi, rsi, rdx, r10, r8 and r9 as the call needs"),
        ("cmpsd", "Compares the value at the address in rsi"),
        ("fld1", "writes  st(0)"),
        ("f3 c3", "a prefix that changes nothing here"),
        ("48 50", "W: changes nothing here"),
    ] {
        let text = explain(input, Syntax::Intel).unwrap();
        assert!(text.contains(phrase), "{text}");
    }
}

/// One instruction of each form that one of a few prefixes, any opcode and one of a few ModRM bytes make.
fn every_form() -> Vec<Vec<u8>> {
    let mut starts: Vec<Vec<u8>> = Vec::new();
    for prefix in [&b""[..], b"\x66", b"\xf2", b"\xf3"] {
        for rex in [&b""[..], b"\x48"] {
            starts.extend([&b""[..], b"\x0f", b"\x0f\x38", b"\x0f\x3a"].map(|escape| [prefix, rex, escape].concat()));
        }
    }
    for map in 1..=3 {
        starts.extend((0..8).chain(0x80..0x88).map(|bits| vec![0xc4, 0xe0 | map, 0x78 | bits]));
    }
    let mut forms = std::collections::BTreeMap::new();
    for start in &starts {
        for opcode in 0..=255 {
            // Where the opcode goes on into the ModRM byte, all of that counts.
            let is_extended = start.len() < 3 && matches!(opcode, 0x01 | 0x1e | 0xd9..=0xdf);
            let modrm = |byte: &u8| byte & 0xc7 == 0x04 || *byte >= 0xc0 && (byte & 7 == 3 || is_extended);
            for modrm in (0..=255).rev().filter(modrm) {
                let bytes =
                    [start, &[opcode, modrm, 0x8b, 0x85, 0x86, 0x87, 0x88, 0x89, 0x8a, 0x8c, 0x8d][..]].concat();
                if let Ok(Decoded { instruction, bytes, .. }) = instruction::decode(&bytes, 0) {
                    let shortest = forms.entry((instruction.code(), modrm >= 0xc0)).or_insert(bytes.to_vec());
                    if bytes.len() < shortest.len() {
                        *shortest = bytes.to_vec();
                    }
                }
            }
        }
    }
    assert!(forms.len() > 3000, "{}", forms.len());
    forms.into_values().collect()
}

/// What the text of an instruction must keep of it.
fn essence(instruction: &Instruction) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(instruction);
    let mut registers: Vec<_> = info.used_registers().iter().map(|used| used.register().full_register()).collect();
    registers.sort();
    registers.dedup();
    let memory: Vec<_> = info.used_memory().iter().map(|used| (used.access(), used.memory_size().size())).collect();
    let operation = match instruction.mnemonic() {
        Mnemonic::Sal => Mnemonic::Shl,
        Mnemonic::Fstpnce => Mnemonic::Fstp,
        other => other,
    };
    let numbers = (0..instruction.op_count()).filter_map(|operand| instruction.try_immediate(operand).ok());
    (operation, registers, memory, numbers.collect::<Vec<_>>(), instruction.near_branch_target())
}

/// The text means the instruction, and the sentence agrees with what iced says that it reads and writes.
#[test]
fn every_form_is_told_truly() {
    let mut faults = Vec::new();
    let mut writers = [Syntax::Intel, Syntax::Att].map(TextWriter::new);
    for bytes in every_form() {
        let instruction = instruction::decode(&bytes, 0).unwrap().instruction;
        let extension = format!("{:?}", instruction.cpuid_features());
        let is_foreign = ["AVX512", "AMX", "PADLOCK"].iter().any(|name| extension.contains(name));
        let is_reserved = format!("{:?}", instruction.code()).to_lowercase().contains("reserved");
        if is_foreign || instruction.is_privileged() || is_reserved {
            continue;
        }
        for (writer, directive) in writers.iter_mut().zip([".intel_syntax", ".att_syntax"]) {
            let text = writer.text(&instruction, &Names::default());
            match input::read(&format!("{directive}; {{vex}} {text}"), 0) {
                Ok(code)
                    if essence(&instruction::decode(&code.bytes, 0).unwrap().instruction) == essence(&instruction) => {}
                Ok(code) => faults.push(format!("{} is `{text}`, which is {}", hex(&bytes), hex(&code.bytes))),
                Err(error) => faults.push(format!("{} is `{text}`: {}", hex(&bytes), error.message)),
            }
        }
        let sentence = instruction::sentence(&instruction, &Names::default(), &mut writers[0]);
        if let Some(fault) = contradiction(&instruction, &sentence, &mut writers[0]) {
            faults.push(format!("{}: \"{sentence}\" {fault}", hex(&bytes)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn contradiction(instruction: &Instruction, sentence: &str, writer: &mut TextWriter) -> Option<String> {
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(instruction);
    if sentence.contains("manual") || matches!(instruction.mnemonic(), Mnemonic::Syscall | Mnemonic::Int) {
        return None;
    }
    let operands: Vec<String> =
        (0..instruction.op_count()).map(|operand| writer.operand(instruction, operand, &Names::default())).collect();
    for word in sentence.split(|it: char| !it.is_alphanumeric()) {
        let Some(register) = klc_encoder::text::register_named(word.as_bytes()) else { continue };
        let covers = |used: &UsedRegister| {
            used.register().full_register() == register.full_register() && used.register().size() >= register.size()
        };
        // `cbw` writes only the upper half of `ax`.
        if instruction.code() != iced_x86::Code::Cbw
            && !info.used_registers().iter().any(covers)
            && !operands.iter().any(|operand| operand.contains(word))
        {
            return Some(format!("names {word}, which it does not use"));
        }
    }
    let is_written =
        |access| !matches!(access, OpAccess::Read | OpAccess::CondRead | OpAccess::NoMemAccess | OpAccess::None);
    let writes_first = operands.first().is_some_and(|first| {
        ["Puts in # ", "into #.", " to #.", "Sets # to"]
            .iter()
            .any(|phrase| sentence.contains(&phrase.replace('#', first)))
    });
    let is_float = instruction.cpuid_features().iter().any(|it| format!("{it:?}").contains("FPU"))
        || format!("{:?}", instruction.memory_size()).contains("Float")
        || info.used_registers().iter().any(|used| used.register().is_vector_register());
    match () {
        () if sentence.contains('{') => Some("has a blank that was not filled".into()),
        () if writes_first && !is_written(info.op0_access()) => Some("says that it writes its operand".into()),
        () if sentence.contains("changes neither") && is_written(info.op0_access()) => Some("hides a write".into()),
        () if sentence.contains("float") && !is_float => Some("speaks of floats".into()),
        () if sentence.contains("carry flag")
            && (instruction.rflags_read() | instruction.rflags_modified()) & RflagsBits::CF == 0 =>
        {
            Some("speaks of the carry flag".into())
        }
        () => None,
    }
}

fn changes(input: &str) -> Vec<String> {
    let text = explain_run(input, Syntax::Intel).unwrap();
    let rows = text.lines().skip(3).filter(|line| !line.is_empty());
    rows.map(|row| row.rsplit("  ").next().unwrap().to_owned()).collect()
}

#[test]
fn a_run_shows_what_changed() {
    const END: &str = "The run ends after the last instruction.";
    assert_eq!(changes("mov eax, 5; add eax, eax"), ["rax = 5", "rax = 0xa (10), PF = 1", END]);
    assert_eq!(changes("48 ff c8"), ["rax = 0xffffffffffffffff (-1), SF = 1, AF = 1, PF = 1", END]);
    assert_eq!(
        changes("push 7; pop rbx"),
        ["rsp = 0x7ffefff8, 8 bytes at 0x7ffefff8 = 7", "rbx = 7, rsp = 0x7fff0000", END]
    );
    assert_eq!(changes("pushf")[0], "rsp = 0x7ffefff8, 8 bytes at 0x7ffefff8 = 0x202 (514)");
    assert_eq!(changes("mov al, 3; cvtsi2sd xmm1, eax; fld1")[1..3], ["xmm1 = [3.0, 0.0]", "the x87 stack = [1.0]"]);
    assert_eq!(changes("jmp over; nop; over: nop"), ["rip = 0x401003", "nothing", END]);
    let hello = "inc eax; inc edi; lea rsi, [rip+text]; mov dl, 2; syscall; ret; text: .ascii \"hi\"";
    assert!(changes(hello)[4].ends_with("r11 = 0x202 (514), prints \"hi\""), "{:?}", changes(hello));
}

#[test]
fn a_run_always_ends_and_does_no_harm() {
    for (input, ending) in [
        ("jmp $", "The run stops here, at its limit of 1000 steps."),
        ("div ecx", "The kernel stopped the program with SIGFPE: the divisor was zero, or the quotient too large."),
        ("mov eax, 60; mov edi, 3; syscall", "The program exited with status 3."),
        ("mov eax, 39; syscall", "The run stops before system call 39: only those that print or exit are made."),
        ("mov eax, 20; int 0x80", "The run stops before system call 20: only those that print or exit are made."),
        ("mov eax, ss; mov ss, eax; nop", "The run stops here: it cannot follow this instruction."),
        ("ret", "The run ends at address 0, which is where `ret` goes when nothing has been pushed."),
    ] {
        assert!(changes(input).iter().any(|line| line == ending), "{input}: {:?}", changes(input).last());
    }
    assert!(explain_run("call puts", Syntax::Intel).unwrap_err().message.starts_with("`puts` is neither"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_fields_of_any_instruction_are_its_bytes(
        start in prop::sample::select(vec![&b""[..], b"\x0f", b"\x66\x0f", b"\xc5", b"\xc4\xe3", b"\x48"]),
        rest in any::<[u8; 15]>(),
    ) {
        let bytes = [start, &rest].concat();
        if let Ok(decoded) = instruction::decode(&bytes, 0) {
            let mut writer = TextWriter::new(Syntax::Intel);
            let fields = instruction::fields(&decoded, &mut writer);
            prop_assert_eq!(fields.into_iter().flat_map(|field| field.bytes).collect::<Vec<_>>(), decoded.bytes);
            let text = explanation(&decoded, &Names::default(), &mut writer);
            prop_assert!(!text.contains('{'), "{}", text);
        }
    }
}
