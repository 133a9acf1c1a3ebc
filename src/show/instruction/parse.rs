//! Reads one instruction in Intel or AT&T syntax. A `%` or `$` in it marks AT&T.

use std::sync::LazyLock;

use iced_x86::{Formatter, IntelFormatter, Register};
use rustc_hash::FxHashMap;

use super::AssembleError;

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub prefixes: Vec<String>,
    pub mnemonic: String,
    /// In Intel's order.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Register(Register),
    Number(i128),
    Memory(Memory),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// In bytes, if the text says.
    pub size: Option<usize>,
    pub segment: Register,
    pub base: Register,
    pub index: Register,
    pub scale: u32,
    pub displacement: i128,
}

const PREFIXES: [&str; 6] = ["lock", "rep", "repe", "repz", "repne", "repnz"];
const SIZES: [(&str, usize); 8] = [
    ("byte", 1),
    ("word", 2),
    ("dword", 4),
    ("qword", 8),
    ("tbyte", 10),
    ("oword", 16),
    ("xmmword", 16),
    ("ymmword", 32),
];

/// statement = prefix* mnemonic (operand ("," operand)*)?
pub fn statement(text: &str) -> Result<Statement, AssembleError> {
    let text = text.to_lowercase();
    let mut words = text.split_whitespace().peekable();
    let prefixes = std::iter::from_fn(|| words.next_if(|word| PREFIXES.contains(word))).map(str::to_owned).collect();
    let mnemonic = words.next().unwrap_or_default().to_owned();
    let rest: String = words.collect();

    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    let is_att = rest.contains(['%', '$']);
    let operand = |text: &str| {
        let parsed = if is_att { att_operand(text) } else { intel_operand(text) };
        parsed.ok_or_else(|| AssembleError::Operand(text.to_owned()))
    };
    let mut operands = rest.split_terminator(is_separator).map(operand).collect::<Result<Vec<_>, _>>()?;
    if is_att {
        operands.reverse();
    }
    Ok(Statement { prefixes, mnemonic, operands })
}

/// operand = register | number | (size "ptr"?)? (segment ":")? "[" term (("+" | "-") term)* "]"
///
/// term = register | register "*" number | number "*" register | number
fn intel_operand(text: &str) -> Option<Operand> {
    let Some((before, inside)) = text.split_once('[') else {
        let text = text.strip_prefix("short").unwrap_or(text);
        return register(text).map(Operand::Register).or_else(|| number(text).map(Operand::Number));
    };
    let size = SIZES.iter().find(|size| before.starts_with(size.0));
    let before = before[size.map_or(0, |size| size.0.len())..].trim_start_matches("ptr");
    let mut memory = Memory { size: size.map(|size| size.1), segment: segment(before)?, scale: 1, ..Memory::default() };
    for term in inside.strip_suffix(']')?.replace('-', "+-").split('+').filter(|term| !term.is_empty()) {
        let has_index = memory.index != Register::None;
        match (term.split_once('*'), register(term)) {
            (Some((left, right)), _) if !has_index => {
                memory.index = register(left).or(register(right))?;
                memory.scale = number(left).or(number(right))?.try_into().ok()?;
            }
            (_, Some(base)) if memory.base == Register::None => memory.base = base,
            (_, Some(index)) if !has_index => memory.index = index,
            _ => memory.displacement += number(term)?,
        }
    }
    Some(Operand::Memory(memory))
}

/// operand = "*"? ("%" register | "$" number | (segment ":")? number? ("(" base? ("," index ("," scale)?)? ")")?)
fn att_operand(text: &str) -> Option<Operand> {
    let text = text.trim_start_matches('*').replace('%', "");
    if let Some(digits) = text.strip_prefix('$') {
        return number(digits).map(Operand::Number);
    }
    if let Some(register) = register(&text) {
        return Some(Operand::Register(register));
    }
    let (before, text) = text.split_at(text.find(':').map_or(0, |colon| colon + 1));
    let (digits, inside) = text.split_once('(').unwrap_or((text, ")"));
    let mut parts = inside.strip_suffix(')')?.split(',');
    let mut next_register = || parts.next().filter(|part| !part.is_empty()).map_or(Some(Register::None), register);
    Some(Operand::Memory(Memory {
        size: None,
        segment: segment(before)?,
        base: next_register()?,
        index: next_register()?,
        scale: parts.next().map_or(Some(1), number)?.try_into().ok()?,
        displacement: if digits.is_empty() { 0 } else { number(digits)? },
    }))
}

/// Nothing, or as in `fs:`.
fn segment(text: &str) -> Option<Register> {
    if text.is_empty() {
        Some(Register::None)
    } else {
        register(text.strip_suffix(':')?).filter(|found| found.is_segment_register())
    }
}

/// The register with this name, in lower case.
pub fn register(name: &str) -> Option<Register> {
    static REGISTERS: LazyLock<FxHashMap<String, Register>> = LazyLock::new(|| {
        let mut formatter = IntelFormatter::new();
        let named =
            Register::values().skip(1).map(|register| (formatter.format_register(register).to_owned(), register));
        named.chain([("st".to_owned(), Register::ST0), ("st(0)".to_owned(), Register::ST0)]).collect()
    });
    REGISTERS.get(name).copied()
}

/// number = "-"? (digits | "0x" hex-digits | "0b" bits | hex-digits "h")
fn number(text: &str) -> Option<i128> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (digits, radix) = match (text.strip_prefix("0x").or(text.strip_suffix('h')), text.strip_prefix("0b")) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) => (digits, 2),
        _ => (text, 10),
    };
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    u64::from_str_radix(digits, radix).ok().filter(|_| is_number).map(|value| sign * i128::from(value))
}
