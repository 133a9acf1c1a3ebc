//! `klc explain`: an instruction, given as bytes or as text, field by field.

use std::fmt;

use iced_x86::DecoderError;

use super::instruction::{self, AssembleError, Decoded, Names, Syntax, TextWriter, hex};
use super::table::Table;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExplainError {
    Empty,
    HalfAByte,
    CutShort(Vec<u8>),
    Invalid(Vec<u8>),
    Text(AssembleError),
}

impl fmt::Display for ExplainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ExplainError::Empty => {
                f.write_str("give bytes, as in \"48 01 d8\", or an instruction, as in \"add rax, rbx\"")
            }
            ExplainError::HalfAByte => f.write_str("each byte needs two hexadecimal digits, as in \"48 01 d8\""),
            ExplainError::CutShort(bytes) => write!(f, "`{}` is only the start of an instruction", hex(bytes)),
            ExplainError::Invalid(bytes) => write!(f, "`{}` starts no x86-64 instruction up to AVX2", hex(bytes)),
            ExplainError::Text(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ExplainError {}

/// Explains bytes in hexadecimal, or instructions separated by `;`. The first is taken to be at address 0.
pub fn explain(input: &str, syntax: Syntax) -> Result<String, ExplainError> {
    // Text comes first, since `fadd` is also two bytes.
    let bytes = assemble_all(input).or_else(|error| hexadecimal(input).unwrap_or(Err(ExplainError::Text(error))))?;
    if bytes.is_empty() {
        return Err(ExplainError::Empty);
    }
    let mut writer = TextWriter::new(syntax);
    let mut explanations = Vec::new();
    let mut offset = 0;
    while offset < bytes.len() {
        let rest = &bytes[offset..];
        let decoded = instruction::decode(rest, offset as u64).map_err(|_| undecodable(rest))?;
        explanations.push(explanation(&decoded, &mut writer));
        offset += decoded.bytes.len();
    }
    Ok(explanations.join("\n\n"))
}

fn undecodable(bytes: &[u8]) -> ExplainError {
    // The decoder reads one byte past an invalid opcode, so it takes more bytes to tell the two faults apart.
    let completed = [bytes, &[0; 15]].concat();
    match (instruction::decode(bytes, 0), instruction::decode(&completed, 0)) {
        (Err(DecoderError::NoMoreBytes), Ok(_)) => ExplainError::CutShort(bytes.to_vec()),
        _ => ExplainError::Invalid(bytes[..bytes.len().min(15)].to_vec()),
    }
}

fn assemble_all(input: &str) -> Result<Vec<u8>, AssembleError> {
    let mut bytes = Vec::new();
    for statement in input.split([';', '\n']).filter(|statement| !statement.trim().is_empty()) {
        bytes.extend(instruction::assemble(statement, bytes.len() as u64)?);
    }
    Ok(bytes)
}

/// Reads `48 01 d8`, `4801d8`, `0x48, 0x01, 0xd8` or `\x48\x01\xd8`; `None` if the input is something else.
fn hexadecimal(input: &str) -> Option<Result<Vec<u8>, ExplainError>> {
    let spaced = input.to_lowercase().replace("0x", " ").replace("\\x", " ").replace(',', " ");
    let digits: Vec<u32> =
        spaced.split_whitespace().flat_map(str::chars).map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    if spaced.split_whitespace().any(|word| word.len() % 2 != 0) {
        return spaced
            .trim_start()
            .starts_with(|first: char| first.is_ascii_digit())
            .then_some(Err(ExplainError::HalfAByte));
    }
    Some(Ok(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect()))
}

fn explanation(decoded: &Decoded<'_>, writer: &mut TextWriter) -> String {
    let Decoded { instruction, bytes, .. } = decoded;
    let mut fields = Table::default();
    for field in instruction::fields(decoded, writer) {
        let mut heading = Some([hex(&field.bytes), field.kind.name().to_owned()]);
        for (bits, meaning) in field.bits {
            fields.row(heading.take().unwrap_or_default().into_iter().chain([bits, meaning]));
        }
    }
    let mut effects = Table::default();
    for (heading, what) in instruction::effects(instruction, writer) {
        effects.row([heading.to_owned(), what]);
    }
    let text = writer.text(instruction, &Names::default());
    let sentence = instruction::sentence(instruction, &Names::default(), writer);
    format!("{}    {text}\n\n{sentence}\n\n{}\n{}", hex(bytes), fields.render("  "), effects.render("  "))
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;
    use proptest::prelude::*;

    use super::*;

    fn first_line(input: &str, syntax: Syntax) -> String {
        explain(input, syntax).map_or_else(|error| error.to_string(), |text| text.lines().next().unwrap().to_owned())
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
            ("48 1", "each byte needs two hexadecimal digits, as in \"48 01 d8\""),
            ("mvo rax, 1", "no instruction is called `mvo`"),
            ("add rax, ebx", "no form of `add` takes these operands"),
            ("add al, 256", "no form of `add` takes these operands"),
            ("mov rax, count", "`count` is not a register, a number or a memory operand"),
        ] {
            assert_eq!(first_line(input, Syntax::Intel), message);
        }
        assert_eq!(explain("inc [rax]", Syntax::Intel), Err(ExplainError::Text(AssembleError::UnknownSize)));
        assert_eq!(explain(" ", Syntax::Intel), Err(ExplainError::Empty));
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
                let text = explanation(&decoded, &mut writer);
                prop_assert!(!text.contains('{'), "{}", text);
            }
        }
    }
}
