//! Every user-mode instruction form that iced knows, with several kinds of operands, as iced and as objdump would write it.

use std::collections::{BTreeMap, BTreeSet};

use iced_x86::{
    Code, Decoder, Encoder, Formatter, GasFormatter, Instruction, IntelFormatter, MemorySizeOptions, Mnemonic,
    OpCodeOperandKind as Kind, OpKind, Register,
};
use klc_encoder::text::{NoFiles, Options, Syntax, Text, assemble, register_named};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::gnu;

/// Register numbers by operand, whether an operand that may be in memory is, and the immediate.
const VARIANTS: [([u32; 5], bool, i64); 8] = [
    ([1, 2, 3, 6, 7], false, 5),
    ([0, 0, 0, 0, 0], false, 1),
    ([9, 3, 12, 13, 8], false, -2),
    ([6, 14, 5, 10, 1], false, 0x1234_5678_9abc_de71),
    ([1, 2, 3, 6, 7], true, 3),
    ([0, 15, 8, 4, 2], true, 0x1234_5678_9abc_de71),
    ([11, 0, 1, 2, 3], true, -128),
    ([2, 4, 7, 1, 5], true, 0x11),
];

/// For the variants in memory: base, index, scale and displacement.
const ADDRESSES: [(Register, Register, u32, i64); 4] = [
    (Register::RBX, Register::None, 1, 0),
    (Register::R13, Register::R9, 8, -0x1234),
    (Register::RSP, Register::None, 1, 8),
    (Register::EDI, Register::ECX, 2, 0x7f),
];

fn is_supported(code: Code) -> bool {
    let name = format!("{code:?} {:?}", code.cpuid_features());
    let is_refused =
        ["EVEX", "XOP", "D3NOW", "AVX512", "KNC", "AMX", "MPX", "PADLOCK"].iter().any(|part| name.contains(part));
    // Branches are written with labels, and have tests of their own.
    let is_branch = || format!("{:?}", code.op_code().op0_kind()).contains("br") || code.mnemonic() == Mnemonic::Xbegin;
    // GNU `as` follows AMD in giving this a source of 32 bits, and iced follows Intel in giving it 16.
    let is_disputed = code == Code::Movsxd_r16_rm16;
    let info = code.op_code();
    !is_refused && !is_disputed && info.is_instruction() && info.mode64() && !info.must_be_cpl0() && !is_branch()
}

fn sample(code: Code, variant: usize) -> Option<Vec<u8>> {
    let (numbers, in_memory, immediate) = VARIANTS[variant];
    let mut instruction = Instruction::default();
    instruction.set_code(code);
    for (operand, &kind) in (0..).zip(code.op_code().op_kinds()) {
        let (name, number) = (format!("{kind:?}"), numbers[operand as usize]);
        let register = match name.split('_').next().unwrap() {
            _ if name.starts_with("mem") || name.ends_with("or_mem") && in_memory => None,
            "r8" => Some(Register::AL + number + if number >= 6 { 4 } else { 0 }),
            "r16" => Some(Register::AX + number),
            "r32" => Some(Register::EAX + number),
            "r64" => Some(Register::RAX + number),
            "xmm" => Some(Register::XMM0 + number),
            "ymm" => Some(Register::YMM0 + number),
            "mm" => Some(Register::MM0 + number % 8),
            "sti" => Some(Register::ST0 + number % 8),
            "cr" => Some(Register::CR0 + number % 2 * 2),
            "dr" => Some(Register::DR0 + number % 8),
            _ if kind == Kind::seg_reg => Some(Register::DS + number % 3),
            "st0" => Some(Register::ST0),
            _ => register_named(name.as_bytes()),
        };
        let op_kind = match kind {
            _ if register.is_some() => OpKind::Register,
            Kind::imm8 if operand > 0 && instruction.try_immediate(operand - 1).is_ok() => OpKind::Immediate8_2nd,
            Kind::imm8 | Kind::imm8_const_1 | Kind::imm4_m2z => OpKind::Immediate8,
            Kind::imm8sex16 => OpKind::Immediate8to16,
            Kind::imm8sex32 => OpKind::Immediate8to32,
            Kind::imm8sex64 => OpKind::Immediate8to64,
            Kind::imm16 => OpKind::Immediate16,
            Kind::imm32 => OpKind::Immediate32,
            Kind::imm32sex64 => OpKind::Immediate32to64,
            Kind::imm64 => OpKind::Immediate64,
            Kind::seg_rSI => OpKind::MemorySegRSI,
            Kind::es_rDI => OpKind::MemoryESRDI,
            Kind::seg_rDI => OpKind::MemorySegRDI,
            _ => OpKind::Memory,
        };
        instruction.set_op_kind(operand, op_kind);
        match op_kind {
            OpKind::Register => instruction.set_op_register(operand, register.unwrap()),
            OpKind::Memory => set_address(&mut instruction, kind, variant),
            _ => _ = instruction.try_set_immediate_i64(operand, immediate),
        }
    }
    instruction.set_has_lock_prefix(variant == 7 && code.op_code().can_use_lock_prefix());
    instruction.set_has_rep_prefix(variant == 7 && code.is_string_instruction());
    let mut encoder = Encoder::new(64);
    encoder.encode(&instruction, 0).ok()?;
    Some(encoder.take_buffer())
}

fn set_address(instruction: &mut Instruction, kind: Kind, variant: usize) {
    let (mut base, mut index, mut scale, mut displacement) = ADDRESSES[variant % 4];
    match kind {
        Kind::mem_offs => (base, index, scale, displacement) = (Register::None, Register::None, 1, 0x11_2233_4455),
        Kind::seg_rBX_al => (base, index, scale, displacement) = (Register::RBX, Register::AL, 1, 0),
        Kind::mem_vsib32x | Kind::mem_vsib64x => index = Register::XMM10,
        Kind::mem_vsib32y | Kind::mem_vsib64y => index = Register::YMM4,
        _ => {}
    }
    instruction.set_memory_base(base);
    instruction.set_memory_index(index);
    instruction.set_memory_index_scale(scale);
    instruction.set_memory_displacement64(displacement as u64);
    instruction.set_memory_displ_size(if kind == Kind::mem_offs { 8 } else { (displacement != 0).into() });
    if variant == 7 {
        instruction.set_segment_prefix(Register::FS);
    }
}

/// Each way to write each sample, with the forms that it was made from.
fn lines(syntax: Syntax) -> BTreeMap<String, BTreeSet<Code>> {
    let mut formatters: Vec<Box<dyn Formatter>> = Vec::new();
    for is_full in [false, true] {
        let mut formatter: Box<dyn Formatter> =
            if syntax == Syntax::Att { Box::new(GasFormatter::new()) } else { Box::new(IntelFormatter::new()) };
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_gas_show_mnemonic_size_suffix(is_full);
        options.set_use_pseudo_ops(is_full);
        options.set_memory_size_options(if is_full { MemorySizeOptions::Always } else { MemorySizeOptions::Minimal });
        formatters.push(formatter);
    }
    let (mut lines, mut all, mut starts) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::new(), BTreeMap::new());
    for code in Code::values().filter(|&code| is_supported(code)) {
        let samples: BTreeSet<_> = (0..VARIANTS.len()).filter_map(|variant| sample(code, variant)).collect();
        assert!(!samples.is_empty(), "{code:?} has no sample");
        for bytes in samples {
            let mut decoder = Decoder::new(64, &bytes, 0);
            let mut instruction = decoder.decode();
            if code.op_code().fwait() {
                instruction = decoder.decode();
                instruction.set_code(code);
            }
            for formatter in &mut formatters {
                let mut line = String::new();
                formatter.format(&instruction, &mut line);
                lines.entry(line).or_default().insert(code);
            }
            starts.insert(all.len(), code);
            // The padding brings objdump back into step after an instruction that it does not know.
            all.extend(bytes.into_iter().chain([0xcc; 8]));
        }
    }
    let style = if syntax == Syntax::Att { "-Matt" } else { "-Mintel" };
    let listing = gnu::inspect("objdump", &["-D", "-bbinary", "-mi386:x86-64", "--no-show-raw-insn", style], &all);
    for (address, text) in listing.lines().filter_map(|line| line.split_once(":\t")) {
        if let Some(&code) = starts.get(&usize::from_str_radix(address.trim(), 16).unwrap()) {
            lines.entry(text.trim().to_owned()).or_default().insert(code);
        }
    }
    // objdump takes some reserved opcodes for MPX, and GNU `as` takes iced's `far` for a symbol. klc
    // refuses a prefix that changes the size of an immediate.
    lines.retain(|line, _| !["bad", "bnd", "ret far", "data16 push"].iter().any(|word| line.contains(word)));
    lines
}

/// The bytes of each line that GNU `as` takes without a word.
fn oracle(mut lines: Vec<&str>, syntax: Syntax) -> Vec<(&str, Vec<u8>)> {
    let first = if syntax == Syntax::Att { ".att_syntax" } else { ".intel_syntax noprefix" };
    let file = |lines: &[&str]| {
        let labelled: String = lines.iter().enumerate().map(|(n, line)| format!("L{n}: {line}\n")).collect();
        format!("{first}; {labelled}")
    };
    let complaints = gnu::assemble(&file(&lines)).1;
    let refused: BTreeSet<usize> = complaints.lines().filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();
    let mut numbers = 1..;
    lines.retain(|_| !refused.contains(&numbers.next().unwrap()));

    let bytes = gnu::assemble(&file(&lines)).0.unwrap();
    let object = object::File::parse(&*bytes).unwrap();
    let code = object.section_by_name(".text").unwrap().data().unwrap();
    let labels = object.symbols().filter(|symbol| symbol.name().unwrap().starts_with('L'));
    let starts: Vec<usize> = labels.map(|symbol| symbol.address() as usize).chain([code.len()]).collect();
    lines.into_iter().zip(starts.windows(2)).map(|(line, at)| (line, code[at[0]..at[1]].to_vec())).collect()
}

fn agrees_with_gnu(syntax: Syntax) {
    let lines = lines(syntax);
    let mut untested: BTreeSet<Code> = lines.values().flatten().copied().collect();
    let (mut differences, options) = (Vec::new(), Options { syntax, ..Options::default() });
    for (line, expected) in oracle(lines.keys().map(String::as_str).collect(), syntax) {
        let assembled = assemble(Text { bytes: line.as_bytes(), start: 0 }, &options, &NoFiles);
        // GNU `as` takes some names for instructions of AVX-512.
        let is_avx512 = Decoder::new(64, &expected, 0).decode().is_invalid() && expected.contains(&0x62);
        match assembled.object {
            Some(object) if object.sections[0].bytes == expected && assembled.messages.is_empty() => {}
            None if is_avx512 && assembled.messages[0].text.contains("AVX-512") => {}
            Some(object) => differences.push(format!("{line}: {:02x?}, not {expected:02x?}", object.sections[0].bytes)),
            None => differences.push(format!("{line}: {}, not {expected:02x?}", assembled.messages[0].text)),
        }
        lines[line].iter().for_each(|code| _ = untested.remove(code));
    }
    assert!(differences.is_empty(), "{} lines differ:\n{}", differences.len(), differences.join("\n"));

    // What is left are encodings that the oracle has no name for, and extensions that are newer than it.
    let is_usual = |code: &Code| {
        let name = format!("{code:?} {:?}", code.cpuid_features());
        let unknown = "Reservednop Fstpnce _sti_D Bswap_r16 r64_m1664 Retfd SM3 SM4 SHA512 INT16 UDBG PCOMMIT";
        !unknown.split(' ').any(|part| name.contains(part))
    };
    let untested: Vec<_> = untested.into_iter().filter(is_usual).map(|code| format!("{code:?}")).collect();
    assert_eq!(untested.join(" "), "");
}

#[test]
fn att_syntax() {
    agrees_with_gnu(Syntax::Att);
}

#[test]
fn intel_syntax() {
    agrees_with_gnu(Syntax::Intel);
}
