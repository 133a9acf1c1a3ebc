//! Text to quads: the items of a file. Each line is parsed on its own, so one mistake hides no other.

use rustc_hash::FxHashMap;

use super::body::BodyParser;
use super::scan::{Parsed, Scanner};
use super::{ATTRIBUTES, LINKAGES, VERSION, VISIBILITIES, meaning};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use crate::source::{SourceFile, Sources, Span};

/// Parses and verifies a file of quads.
pub fn parse(file: &SourceFile) -> Result<Unit, Vec<Diagnostic>> {
    let text = str::from_utf8(file.text()).map_err(|error| {
        vec![Diagnostic::error(Span::new(file.pos(error.valid_up_to()), 1), "this byte is not valid UTF-8")]
    })?;
    let lines =
        text.split('\n').zip(file.line_starts()).map(|(line, &start)| Scanner::new(line, file.pos(start as usize)));
    let mut lines = lines.filter(|line| !line.is_at_end());
    let version = version(lines.next().unwrap_or(Scanner::new("", file.pos(0)))).map_err(|error| vec![error])?;

    let mut parser = Parser { symbols: Symbols::new(), item: Item::None, errors: Vec::new() };
    for mut line in lines {
        if let Err(error) = parser.line(&mut line).and_then(|()| line.expect_end()) {
            parser.errors.push(error);
        }
    }
    parser.finish_item();
    let Parser { symbols: Symbols { mut unit, .. }, mut errors, .. } = parser;
    if errors.is_empty() {
        errors.extend(
            verify_unit(&unit).into_iter().map(|fault| Diagnostic::error(Span::new(fault.pos, 1), fault.message)),
        );
    }
    if version == 1 {
        unit.migrate_from_format_1();
    }
    errors.sort_by_key(|error| error.span.start);
    if errors.is_empty() { Ok(unit) } else { Err(errors) }
}

/// Parses text that has no file. The error is a list of `line:column: message`.
pub fn parse_str(text: &str) -> Result<Unit, String> {
    let sources = Sources::default();
    let file = sources.add(String::new(), text.as_bytes().to_vec(), false).map_err(|error| error.to_string())?;
    let describe = |error: Diagnostic| {
        let (line, column) = sources.location(error.span.start).map_or((0, 0), |at| (at.line, at.column));
        format!("{line}:{column}: {}\n", error.message)
    };
    parse(file).map_err(|errors| errors.into_iter().map(describe).collect())
}

/// version = `quads` number
fn version(mut line: Scanner) -> Parsed<u64> {
    let span = line.span();
    match line.setting::<u64>("quads") {
        Ok(version @ 1..=VERSION) => line.expect_end().map(|()| version),
        Ok(other) => {
            Err(Diagnostic::error(span, format!("this klc reads versions 1 to {VERSION} of quads, not {other}")))
        }
        Err(error) => Err(error.help(format!("a file of quads starts with `quads {VERSION}`"))),
    }
}

/// The unit so far, and its symbols by the names that the text gives them.
pub(super) struct Symbols {
    unit: Unit,
    ids: FxHashMap<String, SymbolId>,
    declared: FxHashMap<SymbolId, Span>,
}

impl Symbols {
    fn new() -> Symbols {
        let unit = Unit::default();
        let ids = unit.symbols.iter_enumerated().map(|(id, symbol)| (symbol.name.to_string(), id)).collect();
        Symbols { unit, ids, declared: FxHashMap::default() }
    }

    /// A name that nothing in the file declares is a global one, for the linker to find.
    pub fn reference(&mut self, line: &mut Scanner) -> Parsed<SymbolId> {
        let pos = line.pos();
        let entry = self.ids.entry(line.name("@")?);
        Ok(*entry.or_insert_with_key(|name| self.unit.symbols.push(Symbol::new(name.as_str(), Linkage::Global, pos))))
    }

    /// address = symbol [`+` number]
    pub fn address<T: TryFrom<i128> + Default>(&mut self, line: &mut Scanner) -> Parsed<(SymbolId, T)> {
        Ok((self.reference(line)?, if line.eat("+") { line.number("an offset")? } else { T::default() }))
    }

    /// declaration = symbol [linkage]
    pub fn declare(&mut self, line: &mut Scanner, default: Linkage) -> Parsed<SymbolId> {
        let span = line.span();
        let id = self.reference(line)?;
        let symbol = &mut self.unit.symbols[id];
        if let Some(first) = self.declared.insert(id, span) {
            let error = Diagnostic::error(span, format!("`@{}` is declared twice", symbol.name));
            return Err(error.related(first, "first declared here"));
        }
        symbol.pos = span.start;
        symbol.linkage = line.word_as("", |word| meaning(&LINKAGES, word)).unwrap_or(default);
        if symbol.linkage == Linkage::Local && id.is_runtime() {
            return Err(Diagnostic::error(
                span,
                format!("generated code calls `@{}`, so it cannot be local", symbol.name),
            ));
        }
        if symbol.linkage == Linkage::Local && symbol.name.starts_with('.') {
            symbol.name = "".into();
        }
        Ok(id)
    }

    /// extras = [`thread-local`] [`no-pointers`] [visibility] [`section` string] [`keep`] [`symbol` string]
    ///
    /// Gives the name in the text, if the symbol has another.
    pub fn extras(&mut self, line: &mut Scanner, id: SymbolId) -> Parsed<Option<DebugName>> {
        let symbol = &mut self.unit.symbols[id];
        symbol.is_thread_local = line.eat_word("thread-local");
        symbol.has_no_pointers = line.eat_word("no-pointers");
        symbol.visibility = line.word_as("", |word| meaning(&VISIBILITIES, word)).unwrap_or_default();
        if line.eat_word("section") {
            symbol.section = Some(line.text()?.into());
        }
        symbol.keep = line.eat_word("keep");
        if id.is_runtime() || !line.eat_word("symbol") {
            return Ok(None);
        }
        Ok(Some(DebugName::new(std::mem::replace(&mut symbol.name, line.text()?.into()), None)))
    }
}

/// The item whose lines are being read.
enum Item {
    None,
    /// Its heading had an error, so its lines are skipped.
    Broken,
    Function(Box<BodyParser>),
    Data(Data),
    Assembly(assembly::FileAssembly),
}

struct Parser {
    symbols: Symbols,
    item: Item,
    errors: Vec<Diagnostic>,
}

impl Parser {
    fn line(&mut self, line: &mut Scanner) -> Parsed<()> {
        let word = line.peek_word();
        if ["function", "data", "extern", "alias", "constructor", "destructor", "assembly"].contains(&word) {
            self.finish_item();
            line.eat(word);
            self.item = self.heading(word, line)?;
            return Ok(());
        }
        match &mut self.item {
            Item::None => Err(line.expected("`function` or `data`")),
            Item::Broken => {
                *line = Scanner::new("", line.pos());
                Ok(())
            }
            Item::Function(body) => body.line(line, &mut self.symbols),
            Item::Data(data) => data_line(data, line, &mut self.symbols),
            Item::Assembly(assembly) => super::assembly::file_line(assembly, line, &mut self.symbols),
        }
    }

    fn finish_item(&mut self) {
        match std::mem::replace(&mut self.item, Item::Broken) {
            Item::Function(body) => self.symbols.unit.functions.push(body.finish(&mut self.errors)),
            Item::Data(data) => self.symbols.unit.data.push(data),
            Item::Assembly(assembly) => {
                self.symbols.unit.assemblies.push(super::assembly::finish_file(assembly, &mut self.errors));
            }
            Item::None | Item::Broken => {}
        }
    }

    /// heading = `function` declaration attribute* extras
    ///         | `data` declaration `size` number `align` number [`read-only`] extras
    ///         | `extern` declaration extras
    ///         | `alias` declaration `of` symbol extras
    ///         | (`constructor` | `destructor`) symbol number
    fn heading(&mut self, word: &str, line: &mut Scanner) -> Parsed<Item> {
        let symbols = &mut self.symbols;
        if let "constructor" | "destructor" = word {
            let hook = Hook { function: symbols.reference(line)?, priority: line.number("a priority")? };
            let Unit { constructors, destructors, .. } = &mut symbols.unit;
            if word == "constructor" { constructors } else { destructors }.push(hook);
            return Ok(Item::None);
        }
        if word == "assembly" {
            return Ok(Item::Assembly(super::assembly::start_file(line)));
        }
        let pos = line.pos();
        let symbol = symbols.declare(line, Linkage::Global)?;
        match word {
            "function" => {
                let mut function = Function::new(symbol, Attributes::empty(), pos);
                attributes(&mut function, line)?;
                function.debug = symbols.extras(line, symbol)?;
                return Ok(Item::Function(Box::new(BodyParser::new(function))));
            }
            "data" => {
                let (size, align) = (line.setting("size")?, line.setting("align")?);
                let (is_read_only, debug) = (line.eat_word("read-only"), symbols.extras(line, symbol)?);
                let (bytes, addresses) = (Vec::new(), Vec::new());
                return Ok(Item::Data(Data { symbol, size, align, is_read_only, bytes, addresses, debug }));
            }
            "alias" => {
                line.expect("of")?;
                let target = symbols.reference(line)?;
                symbols.unit.aliases.push((symbol, target));
            }
            _ => {}
        }
        symbols.extras(line, symbol)?;
        Ok(Item::None)
    }
}

/// attribute = word | `align` number | `target` string
fn attributes(function: &mut Function, line: &mut Scanner) -> Parsed<()> {
    loop {
        if let Ok(attribute) = line.word_as("", |word| meaning(&ATTRIBUTES, word)) {
            function.attributes |= attribute;
        } else if line.peek_word() == "align" {
            function.align = line.setting("align")?;
        } else if line.eat_word("avx2") {
            function.features |= Features::V3;
        } else if line.eat_word("target") {
            let span = line.span();
            for name in line.text()?.split(',') {
                let unknown = || Diagnostic::error(span, format!("`{name}` is not a feature that klc knows"));
                function.features |= Features::named(name).ok_or_else(unknown)?;
            }
        } else {
            return Ok(());
        }
    }
}

/// data-line = `bytes` string | `address` number address
fn data_line(data: &mut Data, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<()> {
    if line.eat_word("bytes") {
        data.bytes.extend(line.string()?);
    } else if line.peek_word() == "address" {
        let (span, offset) = (line.span(), line.setting::<u32>("address")?);
        let (symbol, addend) = symbols.address(line)?;
        let end = u64::from(offset) + 8;
        if end > data.size.min(MAX_OBJECT_BYTES) {
            return Err(Diagnostic::error(span, "this address lies outside the data"));
        }
        data.addresses.push(DataAddress { offset: offset.into(), symbol, addend });
        data.bytes.resize(data.bytes.len().max(end as usize), 0);
    } else {
        return Err(line.expected("`bytes` or `address`"));
    }
    Ok(())
}
