//! Writes the assembler's table of mnemonics, which `src/text/instruction/table.rs` describes and includes.
//!
//! All of it comes from what iced-x86 knows of each instruction. Asking iced when klc runs would take several times
//! as long as a small build does.

mod names;
mod shapes;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use iced_x86::{Code, CpuidFeature, OpCodeInfo, OpCodeOperandKind as Kind};
use shapes::Shape;

/// As in `table.rs`.
const NAME_BYTES: usize = 18;

fn main() {
    println!("cargo::rerun-if-changed=build");
    let mut codes: Vec<Code> = Code::values().collect();
    codes.retain(|&code| unsupported_extension(code).is_none() && is_written(code.op_code()));
    codes.sort_by_key(|&code| preference(code.op_code()));

    let mut forms: BTreeMap<String, Vec<Shape>> = BTreeMap::new();
    for code in codes {
        for (name, shape) in names::spellings(code) {
            forms.entry(name).or_default().push(shape);
        }
    }
    let mut extensions = BTreeMap::new();
    for code in Code::values() {
        let name = names::mnemonic(code);
        if let Some(extension) = unsupported_extension(code)
            && forms.entry(name.clone()).or_default().is_empty()
        {
            extensions.entry(name).or_insert(extension);
        }
    }

    let (mut mnemonic_rows, mut form_rows, mut first) = (String::new(), String::new(), 0);
    for (name, shapes) in &forms {
        let padded = name.clone() + &"\\0".repeat(NAME_BYTES - name.len());
        let (count, extension) = (shapes.len(), extensions.get(name).unwrap_or(&"Supported"));
        let is_branch = shapes.iter().any(Shape::is_branch);
        let fields =
            format!("first: {first}, count: {count}, is_branch: {is_branch}, extension: Extension::{extension}");
        writeln!(mnemonic_rows, "Mnemonic {{ name: *b\"{padded}\", {fields} }},").expect("memory takes any text");
        for shape in shapes {
            writeln!(form_rows, "{shape},").expect("memory takes any text");
        }
        first += count;
    }
    let table = format!(
        "static MNEMONICS: [Mnemonic; {}] = [\n{mnemonic_rows}];\nstatic FORMS: [Form; {first}] = [\n{form_rows}];\n",
        forms.len()
    );
    let directory = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(directory.join("table.rs"), table).expect("the table can be written");
}

/// The variant of `Extension` that the assembler refuses this instruction as.
fn unsupported_extension(code: Code) -> Option<&'static str> {
    let name = format!("{code:?}");
    let has_feature = |prefix: &str| code.cpuid_features().iter().any(|it| format!("{it:?}").starts_with(prefix));
    match name.split('_').next() {
        Some("EVEX" | "MVEX") => Some("Avx512"),
        Some("XOP") => Some("Xop"),
        Some("D3NOW") => Some("ThreeDNow"),
        _ if has_feature("AVX512") || has_feature("KNC") => Some("Avx512"),
        _ if has_feature("PADLOCK") => Some("PadLock"),
        _ if has_feature("AMX") => Some("Amx"),
        _ if code.cpuid_features().contains(&CpuidFeature::MPX) => Some("Mpx"),
        _ => None,
    }
}

/// Whether an assembler ever chooses this encoding.
fn is_written(info: &OpCodeInfo) -> bool {
    let is_16_bit_branch = matches!(info.op0_kind(), Kind::br16_1 | Kind::br16_2 | Kind::xbegin_2);
    let is_twin = matches!(info.code(), Code::Nopw | Code::Nopq | Code::Fstpnce_sti | Code::Zero_bytes);
    // `sal` is written as `shl`. The processor also knows it by a second, undocumented opcode.
    let is_undocumented = info.is_reserved_nop() && names::mnemonic(info.code()) == "reservednop"
        || info.mnemonic() == iced_x86::Mnemonic::Sal;
    info.is_instruction() && info.mode64() && !is_16_bit_branch && !is_twin && !is_undocumented
}

/// Of the forms that fit some operands, the one with the least key is taken. That is the shortest, and among equals
/// the one that GNU `as` takes.
fn preference(info: &OpCodeInfo) -> impl Ord + use<> {
    let kinds = info.op_kinds();
    let constant_bytes = |kind: &Kind| match kind {
        Kind::imm8 | Kind::imm8sex16 | Kind::imm8sex32 | Kind::imm8sex64 | Kind::br64_1 => 1,
        Kind::imm16 => 2,
        Kind::imm32 | Kind::imm32sex64 | Kind::br64_4 => 4,
        Kind::imm64 | Kind::mem_offs => 8,
        _ => 0,
    };
    let has_modrm = info.is_group() || info.op_code_string().contains("/r");
    let is_wide = info.w() == 1 || info.operand_size() == 64 && !info.default_op_size64();
    let is_unusual = info.address_size() == 32 || shapes::is_far(info.code());
    let is_narrow = info.operand_size() == 16;
    // FMA4 has a bit that says which of two operands may be in memory, and GNU `as` sets it if neither is.
    let is_wide = is_wide != (kinds.contains(&Kind::xmm_is4) || kinds.contains(&Kind::ymm_is4));
    let constants: u32 = kinds.iter().map(constant_bytes).sum();
    (is_unusual, is_narrow, constants, has_modrm, is_wide, info.table())
}
