//! `-S`: a whole unit as text that GNU `as` turns into an object like the one that `-c` writes.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use klc_elf::{DEFAULT_PRIORITY, RELOCATED_CONSTANTS, SectionKind};
use rustc_hash::FxHashSet;

use super::Built;
use super::assembly::{SourceComments, instruction_line};
use super::code::{self, FunctionCode, Spelling};
use super::instruction::{Syntax, TextWriter};
use crate::emit;
use crate::ir::assembly::Dialect;
use crate::ir::{Data, Hook, Linkage, SymbolId, Unit, Visibility};
use crate::source::Sources;
use crate::x64::{ListedAssembly, Purpose, RelocationKind};

/// Words that mean something in an Intel operand, as registers do.
const INTEL_WORDS: [&str; 31] = [
    "and", "or", "xor", "not", "mod", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge", "offset", "ptr", "flat",
    "short", "near", "far", "byte", "word", "dword", "fword", "qword", "mmword", "tbyte", "oword", "xmmword",
    "ymmword", "zmmword", "axl",
];

pub fn assembly_file(built: &Built, sources: &Sources, syntax: Syntax) -> String {
    let unit = &built.unit;
    let symbols = Symbols::new(unit, syntax);
    let mut file = File { unit, symbols: &symbols, text: String::new(), writer: TextWriter::new(syntax), syntax };
    for assembly in &unit.assemblies {
        file.verbatim(&assembly.text, assembly.dialect, Syntax::Att);
    }
    file.preamble(syntax);
    let mut comments = SourceComments::new(sources);
    for (number, function) in code::functions(built, &[]).iter().enumerate() {
        file.function(function, &InFunction { symbols: &symbols, number }, &mut comments);
    }
    unit.data.iter().for_each(|data| file.data(data));
    for &(alias, original) in &unit.aliases {
        file.linkage(alias);
        file.directive(format!(".set {}, {}", symbols.names[alias], symbols.references[original]));
    }
    unit.constructors.iter().for_each(|hook| file.hook(".init_array", hook));
    unit.destructors.iter().for_each(|hook| file.hook(".fini_array", hook));
    file.text += "\n";
    file.directive(".section .note.GNU-stack, \"\", @progbits".into());
    file.text
}

struct Symbols {
    /// Unique, and in quotes where the assembler needs them.
    names: IndexVec<SymbolId, String>,
    /// The name or, where an operand cannot hold that, a label that stands for it.
    references: IndexVec<SymbolId, String>,
}

impl Symbols {
    fn new(unit: &Unit, syntax: Syntax) -> Symbols {
        let mut taken: FxHashSet<&str> =
            unit.symbols.iter().filter(|symbol| symbol.linkage != Linkage::Local).map(|symbol| &*symbol.name).collect();
        let mut symbols = Symbols { names: IndexVec::new(), references: IndexVec::new() };
        for (id, symbol) in unit.symbols.iter_enumerated() {
            let name = match &*symbol.name {
                name if name.is_empty() || name.contains('\0') => format!(".Ldata{}", id.index()),
                name if symbol.linkage == Linkage::Local && !taken.insert(name) => format!("{name}.L{}", id.index()),
                name => name.to_owned(),
            };
            let is_plain = !name.starts_with(|first: char| first.is_ascii_digit())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.'));
            let is_awkward = !is_plain || syntax == Syntax::Intel && is_intel_word(&name);
            symbols.references.push(if is_awkward { format!(".Lname{}", id.index()) } else { name.clone() });
            symbols.names.push(if is_plain {
                name
            } else {
                format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
            });
        }
        symbols
    }
}

fn is_intel_word(name: &str) -> bool {
    name.len() <= 7 && {
        let name = name.to_lowercase();
        // GNU `as` also knows the registers of extensions that klc does not.
        let is_foreign_register = ["k", "bnd", "tmm", "tr"]
            .contains(&name.trim_end_matches(|it: char| it.is_ascii_digit()))
            && name.ends_with(|it: char| it.is_ascii_digit());
        is_foreign_register
            || INTEL_WORDS.contains(&&*name)
            || klc_encoder::text::register_named(name.as_bytes()).is_some()
    }
}

/// Labels carry their function's number, since they share one file.
struct InFunction<'a> {
    symbols: &'a Symbols,
    number: usize,
}

impl Spelling for InFunction<'_> {
    fn symbol(&self, symbol: SymbolId) -> String {
        self.symbols.references[symbol].clone()
    }

    fn local(&self, name: &str) -> String {
        format!(".L{}_{name}", self.number)
    }
}

struct File<'a> {
    unit: &'a Unit,
    symbols: &'a Symbols,
    text: String,
    writer: TextWriter,
    syntax: Syntax,
}

impl File<'_> {
    fn directive(&mut self, directive: String) {
        self.text.extend(["    ", &directive, "\n"]);
    }

    fn label(&mut self, label: &str) {
        self.text.extend([label, ":\n"]);
    }

    /// Inline assembly as it was written, between the comments that gcc puts around it. `after` is the syntax to come.
    fn verbatim(&mut self, text: &str, dialect: Dialect, after: Syntax) {
        let (att, intel) = (".att_syntax", ".intel_syntax noprefix");
        let [own, after] =
            [dialect == Dialect::Att, after == Syntax::Att].map(|is_att| if is_att { att } else { intel });
        self.text += "#APP\n";
        for line in [own, text.trim_end(), after] {
            self.directive(line.into());
        }
        self.text += "#NO_APP\n";
    }

    fn statement(&mut self, statement: &ListedAssembly) {
        let mut text = statement.text.clone();
        for stand_in in &statement.stand_ins {
            text = text.replace(&*stand_in.name, &self.symbols.references[stand_in.symbol]);
        }
        self.verbatim(&text, statement.dialect, self.syntax);
    }

    fn preamble(&mut self, syntax: Syntax) {
        let (defined, used) = (self.unit.defined_symbols(), self.unit.used_symbols());
        for id in self.unit.symbols.indices().filter(|&id| used[id] || defined[id]) {
            let (name, reference) = (&self.symbols.names[id], &self.symbols.references[id]);
            if name != reference {
                self.directive(format!(".set {reference}, {name}"));
            }
            let symbol = &self.unit.symbols[id];
            if !defined[id] && (symbol.linkage == Linkage::Weak || symbol.visibility != Visibility::Default) {
                self.linkage(id);
            }
        }
        if syntax == Syntax::Intel {
            self.directive(".intel_syntax noprefix".into());
        }
    }

    fn linkage(&mut self, symbol: SymbolId) {
        match self.unit.symbols[symbol].linkage {
            Linkage::Global => self.directive(format!(".globl {}", self.symbols.names[symbol])),
            Linkage::Weak => self.directive(format!(".weak {}", self.symbols.names[symbol])),
            Linkage::Local | Linkage::Common => {}
        }
        let visibility = match self.unit.symbols[symbol].visibility {
            Visibility::Default => return,
            Visibility::Protected => ".protected",
            Visibility::Hidden => ".hidden",
            Visibility::Internal => ".internal",
        };
        self.directive(format!("{visibility} {}", self.symbols.names[symbol]));
    }

    fn section(&mut self, name: Option<&str>, kind: SectionKind, align: u32, holds_addresses: bool) {
        self.directive(match kind {
            _ if name.is_some() || kind.is_thread_local() => {
                let flags = match kind {
                    SectionKind::Text => "ax",
                    SectionKind::ReadOnly if !holds_addresses => "a",
                    SectionKind::ThreadData | SectionKind::ThreadZeroed => "awT",
                    _ => "aw",
                };
                format!(".section \"{}\", \"{flags}\"", name.unwrap_or(kind.name()).escape_default())
            }
            SectionKind::ReadOnly if holds_addresses => format!(".section {RELOCATED_CONSTANTS}, \"aw\""),
            SectionKind::ReadOnly => format!(".section {}", kind.name()),
            _ => kind.name().to_owned(),
        });
        if align > 1 {
            self.directive(format!(".balign {align}"));
        }
    }

    /// Starts a function or a data object.
    fn begin(&mut self, symbol: SymbolId, kind: SectionKind, align: u32, holds_addresses: bool) {
        let name = &self.symbols.names[symbol];
        self.text += "\n";
        self.section(self.unit.symbols[symbol].section.as_deref(), kind, align, holds_addresses);
        self.linkage(symbol);
        if !name.starts_with(".L") {
            self.directive(format!(".type {name}, @{}", if kind == SectionKind::Text { "function" } else { "object" }));
        }
        self.label(name);
    }

    fn end(&mut self, symbol: SymbolId) {
        let (name, reference) = (&self.symbols.names[symbol], &self.symbols.references[symbol]);
        if !name.starts_with(".L") {
            self.directive(format!(".size {name}, . - {reference}"));
        }
    }

    fn function(&mut self, function: &FunctionCode<'_>, spelling: &InFunction<'_>, comments: &mut SourceComments<'_>) {
        let text = &function.code.text;
        let labels = function.labels(spelling);
        self.begin(function.code.symbol, SectionKind::Text, text.align, false);
        let mut is_after_padding = false;
        let mut statements = function.records.assemblies.iter().peekable();
        let mut written_up_to = 0;
        for row in function.rows_spelt(spelling, &labels, &mut self.writer) {
            // Inline assembly is written as its text, which may make more than its instructions show.
            while let Some(statement) = statements.next_if(|statement| statement.offsets.start <= row.offset) {
                if let Some(label) = labels.get(&statement.offsets.start).filter(|_| !statement.offsets.is_empty()) {
                    self.label(label);
                }
                self.statement(statement);
                written_up_to = statement.offsets.end;
            }
            if row.offset < written_up_to {
                continue;
            }
            let is_padding = row.listed.purpose == Purpose::Padding;
            if is_after_padding && !is_padding {
                self.directive(format!(".p2align {}", (row.offset | text.align).trailing_zeros()));
            }
            is_after_padding = is_padding;
            row.label.iter().for_each(|label| self.label(label));
            if !is_padding {
                self.text.extend(comments.at(row.listed.pos).map(|comment| format!("  {comment}\n")));
                // An assembler would leave out the idle prefixes that the call of `__tls_get_addr` must have.
                match text.bytes[row.offset as usize..] {
                    [0x66, 0x48, 0x8d, 0x3d, ..] => self.directive(".byte 0x66".to_owned()),
                    [0x66, 0x66, 0x48, 0xe8, ..] => self.directive(".byte 0x66, 0x66, 0x48".to_owned()),
                    _ => {}
                }
                self.text += &instruction_line(&row, &mut self.writer);
            }
        }
        statements.for_each(|statement| self.statement(statement));
        labels.get(&(text.bytes.len() as u32)).into_iter().for_each(|label| self.label(label));
        self.end(function.code.symbol);
        for (symbol, offset) in &function.code.labels {
            self.directive(format!(".set {}, {}", self.symbols.names[*symbol], labels[offset]));
        }
        self.constants(function, spelling, &labels);
    }

    fn constants(&mut self, function: &FunctionCode<'_>, spelling: &InFunction<'_>, labels: &BTreeMap<u32, String>) {
        let piece = &function.code.constants;
        if piece.bytes.is_empty() {
            return;
        }
        let start = spelling.local("constants");
        self.section(None, SectionKind::ReadOnly, piece.align, !piece.relocations.is_empty());
        self.label(&start);
        let fields = function.table_entries().map(|(relocation, addend, table)| {
            let target = code::reference(relocation.target, addend, spelling, labels);
            let (size, directive) = match relocation.kind {
                RelocationKind::Absolute64 => (8, format!(".quad {target}")),
                RelocationKind::Absolute32 => (4, format!(".long {target}")),
                _ => (4, format!(".long {target} - ({start} + {table})")),
            };
            (relocation.offset as usize, size, directive)
        });
        self.contents(&piece.bytes, piece.bytes.len(), fields);
    }

    fn data(&mut self, data: &Data) {
        if self.unit.symbols[data.symbol].linkage == Linkage::Common {
            return self.directive(format!(".comm {}, {}, {}", self.symbols.names[data.symbol], data.size, data.align));
        }
        let section = emit::data_section(data, |_| klc_elf::Target::Section(klc_elf::SectionId::new(0)));
        let kind = emit::placed(section, &self.unit.symbols[data.symbol]).kind;
        self.begin(data.symbol, kind, data.align, !data.addresses.is_empty());
        let references = &self.symbols.references;
        let fields = data.addresses.iter().map(|address| {
            let addend = if address.addend == 0 { String::new() } else { format!("{:+}", address.addend) };
            (address.offset as usize, 8, format!(".quad {}{addend}", references[address.symbol]))
        });
        self.contents(&data.bytes, data.size as usize, fields);
        self.end(data.symbol);
    }

    /// `bytes` and then zeros up to `size`, but for some fields, each an offset, a size and a directive.
    fn contents(&mut self, bytes: &[u8], size: usize, fields: impl Iterator<Item = (usize, usize, String)>) {
        let part = |start: usize, end: usize| &bytes[start.min(bytes.len())..end.min(bytes.len())];
        let mut written = 0;
        for (offset, size, directive) in fields {
            self.bytes(part(written, offset), offset - written);
            self.directive(directive);
            written = offset + size;
        }
        self.bytes(part(written, size), size - written);
    }

    fn bytes(&mut self, bytes: &[u8], size: usize) {
        let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let is_text = bytes.len() > 1 && bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
        for line in bytes.chunks(if is_text { 72 } else { 16 }) {
            self.directive(match is_text {
                true => format!(".ascii \"{}\"", line.escape_ascii().to_string().replace("\\'", "'")),
                false => format!(".byte {}", line.iter().map(u8::to_string).collect::<Vec<_>>().join(", ")),
            });
        }
        if size > bytes.len() {
            self.directive(format!(".zero {}", size - bytes.len()));
        }
    }

    fn hook(&mut self, section: &str, hook: &Hook) {
        let suffix = if hook.priority == DEFAULT_PRIORITY { String::new() } else { format!(".{:05}", hook.priority) };
        self.text += "\n";
        self.directive(format!(".section {section}{suffix}, \"aw\""));
        self.directive(".balign 8".into());
        self.directive(format!(".quad {}", self.symbols.references[hook.function]));
    }
}
