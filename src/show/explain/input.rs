//! Makes machine code of whatever a reader pastes: bytes, instructions, or a disassembler's lines.

use klc_encoder::text::{self, Base, Message, NoFiles, Object, Target, Text};

use crate::diagnostic::{Diagnostic, ascii_lookalike};
use crate::source::Span;

/// More than anyone reads the explanation of.
const MAX_BYTES: u64 = 1 << 16;

#[derive(Default)]
pub struct Code {
    pub address: u64,
    pub bytes: Vec<u8>,
    /// The offset of each field that holds a name which the text does not define, and the name.
    pub unknown_names: Vec<(usize, String)>,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
}

pub fn error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::NONE, message)
}

/// The code is at `address`, unless the input says where it is.
pub fn read(input: &str, address: u64) -> Result<Code, Diagnostic> {
    let plain: String = input.chars().map(|it| ascii_lookalike(it).map_or(it, |(_, ascii)| ascii)).collect();
    let lines: Vec<Line> = plain.lines().map(Line::new).filter(|line| !line.is_empty()).collect();
    let address = lines.iter().find_map(|line| line.address).filter(|&given| given != 0).unwrap_or(address);
    let code = if lines.iter().any(|line| !line.bytes.is_empty()) {
        Code { address, bytes: lines.into_iter().flat_map(|line| line.bytes).collect(), ..Code::default() }
    } else {
        let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
        // Text comes first, since `fadd` is also two bytes.
        match (assemble(&text, address), numbers(&text)) {
            (Err(_), Some(bytes)) => Code { address, bytes: bytes?, ..Code::default() },
            (assembled, _) => assembled?,
        }
    };
    if code.bytes.is_empty() {
        return Err(error("give bytes, as in \"48 01 d8\", or an instruction, as in \"add rax, rbx\""));
    }
    Ok(code)
}

/// A line of the input. objdump and gdb put an address and bytes before the instruction.
#[derive(Default)]
struct Line {
    address: Option<u64>,
    bytes: Vec<u8>,
    text: String,
}

impl Line {
    fn new(line: &str) -> Line {
        let line = line.trim().trim_start_matches("=>").trim_start();
        let is_heading = line.ends_with(">:") || line.contains("file format") || line.ends_with("assembler dump.");
        if is_heading || ["Disassembly of", "Dump of", ".cfi_", ".loc"].iter().any(|start| line.starts_with(start)) {
            return Line::default();
        }
        let (address, rest) = split_address(line).map_or((None, line), |(address, rest)| (Some(address), rest));
        let is_byte = |word: &&str| word.len() == 2 && word.bytes().all(|digit| digit.is_ascii_hexdigit());
        let words: Vec<&str> = rest.split_whitespace().collect();
        let count = words.iter().copied().take_while(is_byte).count();
        let is_instruction = |word: &&str| word.starts_with(char::is_alphabetic) && hexadecimal(word).is_none();
        if count > 0
            && (address.is_some() || words.get(count).is_some_and(|word| is_instruction(word) || *word == "add"))
        {
            let bytes = words[..count].iter().filter_map(|word| u8::from_str_radix(word, 16).ok()).collect();
            return Line { address, bytes, text: String::new() };
        }
        Line { address, bytes: Vec::new(), text: without_target_name(rest) }
    }

    fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.text.is_empty()
    }
}

/// Takes off `401126:` or `0x401126 <main+4>:`. A label such as `1:` stays.
fn split_address(line: &str) -> Option<(u64, &str)> {
    let (head, rest) = line.split_once(">:").or(line.split_once(':'))?;
    let digits = head.split(" <").next()?;
    let starts_with_byte =
        rest.split_whitespace().next().is_some_and(|word| word.len() == 2 && hexadecimal(word).is_some());
    let is_address = digits.len() >= 4 && digits.starts_with(|first: char| first.is_ascii_digit());
    if !is_address && !starts_with_byte && !rest.starts_with('\t') {
        return None;
    }
    Some((hexadecimal(digits)?, rest.trim()))
}

fn hexadecimal(word: &str) -> Option<u64> {
    u64::from_str_radix(word.strip_prefix("0x").unwrap_or(word), 16).ok()
}

/// Makes `jmp 401130 <main+0xa>` into `jmp 0x401130`.
fn without_target_name(text: &str) -> String {
    if let Some((instruction, _)) = text.strip_suffix('>').and_then(|text| text.split_once(" <"))
        && let Some((mnemonic, target)) = instruction.rsplit_once([' ', '\t'])
        && let Some(target) = hexadecimal(target)
    {
        return format!("{mnemonic} {target:#x}");
    }
    text.to_owned()
}

/// Reads `48 01 d8`, `4801d8`, `0x48, 0x01, 0xd8`, `\x48\x01\xd8` or `01001000`; `None` if the text is something else.
fn numbers(text: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
    let lower = text.to_lowercase().replace([',', ';', '"', '{', '}'], " ");
    let bits: Vec<&str> = lower.split_whitespace().map(|word| word.strip_prefix("0b").unwrap_or(word)).collect();
    let is_binary = |word: &&str| word.len() >= 4 && word.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    if bits.iter().all(is_binary) && bits.concat().len().is_multiple_of(8) {
        let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | (bit - b'0'));
        return Some(Ok(bits.concat().as_bytes().chunks(8).map(byte).collect()));
    }
    let mut bytes = Vec::new();
    for word in lower.replace("\\x", " ").split_whitespace() {
        // `0x5` and `5h` are whole numbers, so they may leave out a zero.
        let digits = match word.strip_prefix("0x").or(word.strip_suffix('h')) {
            Some(digit) if digit.len() == 1 => format!("0{digit}"),
            Some(digits) if digits.len() == 3 && digits.starts_with('0') => digits[1..].to_owned(),
            digits => digits.unwrap_or(word).to_owned(),
        };
        let digits: Vec<u32> = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        if !digits.len().is_multiple_of(2) {
            let half = error("each byte needs two hexadecimal digits or eight binary ones, as in \"48 01 d8\"");
            return lower.trim_start().starts_with(|first: char| first.is_ascii_digit()).then_some(Err(half));
        }
        bytes.extend(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8));
    }
    Some(Ok(bytes))
}

/// A `%` before a register, a `$` before a number or a `*` before an operand marks AT&T syntax.
fn syntax_of(text: &str) -> text::Syntax {
    let has_mark = |line: &str| {
        let code = line.split(['#', '\'']).next().unwrap_or_default().split(" ;").next().unwrap_or_default();
        let is_register = |rest: &str| text::register_named(first_word(rest).as_bytes()).is_some();
        let is_number = |rest: &str| rest.starts_with(|first: char| first.is_alphanumeric() || "~(._".contains(first));
        let is_negative = |rest: &str| rest.starts_with('-') && !code.trim_start().starts_with(['j', 'J']);
        code.split('%').skip(1).any(is_register)
            || code.split('$').skip(1).any(|rest| is_number(rest) || is_negative(rest) || line.contains("$'"))
            || code.split_whitespace().nth(1).is_some_and(|operand| operand.starts_with('*'))
    };
    if text.lines().any(has_mark) { text::Syntax::Att } else { text::Syntax::Intel }
}

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default()
}

fn assemble(text: &str, address: u64) -> Result<Code, Diagnostic> {
    let syntax = syntax_of(text);
    let options = text::Options { syntax, origin: Some(address), budget: MAX_BYTES, ..text::Options::default() };
    let (mut text, mut notes) = (text.to_owned(), Vec::new());
    loop {
        let assembled = text::assemble(Text { bytes: text.as_bytes(), start: 0 }, &options, &NoFiles);
        let errors = assembled.messages.iter().filter(|message| message.is_error).map(|message| message.span.start);
        let relocations = assembled.object.iter().flat_map(|object| &object.sections[0].relocations);
        let doubts = errors.chain(relocations.map(|relocation| relocation.position));
        let mut comments: Vec<_> = doubts.filter_map(|position| comment_around(&text, position as usize)).collect();
        if comments.is_empty() {
            notes.extend(
                assembled.messages.iter().map(|warning| [&warning.text[..], ": "].concat() + &warning.notes.join("; ")),
            );
            let Some(object) = assembled.object else {
                return Err(diagnostic(assembled.messages.into_iter().find(|message| message.is_error), &text));
            };
            return Ok(Code { notes, ..code_of(object, address)? });
        }
        comments.sort_by_key(|comment| comment.start);
        for comment in comments {
            if text[comment.clone()].starts_with(';') {
                notes.push(format!("`{}` was taken for a comment", &text[comment.clone()]));
                text.replace_range(comment.clone(), &" ".repeat(comment.len()));
            }
        }
    }
}

/// In other assemblers `;` starts a comment. It does here too if a blank is before it and no instruction after it.
fn comment_around(text: &str, position: usize) -> Option<std::ops::Range<usize>> {
    let start = text.get(..position)?.rfind([';', '\n'])?;
    let is_after_blank = text[..start].chars().next_back().is_none_or(char::is_whitespace);
    let end = text[position..].find('\n').map_or(text.len(), |length| position + length);
    if is_after_blank && text[start..].starts_with(';') { Some(start..end) } else { None }
}

fn diagnostic(message: Option<Message>, text: &str) -> Diagnostic {
    let message = message.expect("there is an object or an error");
    let mut diagnostic = error(message.text);
    if text.contains([';', '\n']) {
        let (before, after) = text.split_at(text.floor_char_boundary(message.span.start as usize));
        let parts = [before.rsplit([';', '\n']).next(), after.split([';', '\n']).next()];
        diagnostic = diagnostic.note(format!("in `{}`", parts.map(Option::unwrap_or_default).concat().trim()));
    }
    let is_about_files = |remark: &String| remark.contains("`;` starts") || remark.contains("_syntax");
    diagnostic = message.notes.into_iter().filter(|note| !is_about_files(note)).fold(diagnostic, Diagnostic::note);
    if let Some(word) = message.unknown_mnemonic {
        diagnostic = diagnostic.suggest(&word, text::mnemonics());
    }
    message.help.into_iter().filter(|help| !is_about_files(help)).fold(diagnostic, Diagnostic::help)
}

fn code_of(mut object: Object, address: u64) -> Result<Code, Diagnostic> {
    if object.sections.iter().skip(1).any(|section| section.size > 0) {
        return Err(error("`klc explain` takes instructions, and no other sections")
            .help("put the program in a `.s` file, and use `klc run`, `klc --emit bytes` or `klc explore --trace`"));
    }
    let mut unknown_names = Vec::new();
    for relocation in &object.sections[0].relocations {
        let name = match relocation.target {
            Target::Symbol(symbol) if object.symbols[symbol].base == Base::Undefined => &object.symbols[symbol].name,
            _ => return Err(error("only a linker could fill in this address")),
        };
        unknown_names.push((relocation.offset as usize, name.clone()));
    }
    Ok(Code { address, bytes: std::mem::take(&mut object.sections[0].bytes), unknown_names, notes: Vec::new() })
}
