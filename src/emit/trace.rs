//! The tables from which a dying program lists its calls. `lib/c/src/trace` reads them, and declares their records.
//!
//! Nearly no run needs them, so a build does little more than copy what it has: positions stay positions, and the
//! program turns the few that it prints into files and lines.

use klc_elf::{
    Binding, Definition, Object, Relocation, RelocationKind, Section, SectionId, SectionKind, Symbol, Target,
};
use rustc_hash::FxHashMap;

use crate::ir::{Inlined, SymbolId, Unit};
use crate::source::{Pos, Sources};
use crate::x64::MachineCode;

/// Which deaths a program explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracing {
    /// KL's panics and faults.
    Panics,
    /// Those, and the signals that end C code.
    PanicsAndSignals,
}

const WORD: usize = 4;
/// After KL's own handler is in place, and before any constructor of the program's.
const CATCHER_PRIORITY: u16 = 100;

#[derive(Default)]
struct Table(Vec<u8>);

impl Table {
    fn put(&mut self, word: usize) {
        self.0.extend((word as u32).to_le_bytes());
    }

    /// Leaves room for some words, and gives their place.
    fn reserve(&mut self, words: usize) -> usize {
        self.0.resize(self.0.len() + WORD * words, 0);
        self.0.len() - WORD * words
    }

    fn set(&mut self, place: usize, words: &[usize]) {
        for (index, &word) in words.iter().enumerate() {
            self.0[place + WORD * index..][..WORD].copy_from_slice(&(word as u32).to_le_bytes());
        }
    }

    /// Adds a C string, and gives its place.
    fn put_text(&mut self, text: &str) -> usize {
        let place = self.0.len();
        self.0.extend(text.as_bytes());
        self.0.resize((self.0.len() + 1).next_multiple_of(WORD), 0);
        place
    }
}

/// Adds a record for each function to the object that was made of `unit` and `code`.
pub fn describe_functions(object: &mut Object<'_>, unit: &Unit, code: &[MachineCode]) {
    let (mut table, mut relocations) = (Table::default(), Vec::new());
    for (index, function) in code.iter().enumerate() {
        let (offset, target) = ((table.0.len() + WORD) as u32, Target::Section(SectionId::new(index)));
        relocations.push(Relocation { offset, kind: RelocationKind::Absolute32, target, addend: 0 });
        // Functions that were compiled as they were read are not kept, but nor has anything been inlined in them.
        let inlined = unit.functions.get(index).and_then(|function| function.inlined.as_deref());
        put_function(&mut table, unit, function, inlined.unwrap_or_default());
    }
    object.sections.push(Section { relocations, ..Section::new(SectionKind::Trace, WORD as u32, table.0) });
}

/// `struct function`
fn put_function(table: &mut Table, unit: &Unit, code: &MachineCode, inlined: &[Inlined]) {
    let lines = code.records.as_ref().map_or(&[][..], |records| &records.lines);
    let start = table.reserve(6);
    for &(offset, pos) in lines {
        table.put(offset as usize);
        table.put(pos.0 as usize);
    }
    let first_inlined = table.reserve(3 * inlined.len());
    let mut names: FxHashMap<SymbolId, usize> = FxHashMap::default();
    let mut name = |table: &mut Table, symbol: SymbolId| {
        *names
            .entry(symbol)
            .or_insert_with(|| table.put_text(&readable_name(unit.symbols[symbol].plain_name())) - start)
    };
    for (index, record) in inlined.iter().enumerate() {
        let words = [record.pos.0 as usize, name(table, record.function), record.call.0 as usize];
        table.set(first_inlined + 3 * WORD * index, &words);
    }
    // What the compiler made up, such as the caller of `main`, gets no name and is not listed.
    let own_name = if unit.symbols[code.symbol].pos == Pos::NONE { 0 } else { name(table, code.symbol) };
    table.set(start, &[table.0.len() - start, 0, code.text.bytes.len(), own_name, lines.len(), inlined.len()]);
}

/// The object that defines `__klc_tracer`, and so brings in the code that prints backtraces.
pub fn tracer(sources: &Sources, tracing: Tracing) -> Object<'static> {
    let mut table = Table::default();
    let files: Vec<_> = sources.files().filter(|file| !file.is_library).collect();
    table.reserve(4);
    table.put(files.len());
    let first_file = table.reserve(5 * files.len());
    for (index, file) in files.iter().enumerate() {
        let (name, lines) = (table.put_text(&file.name), file.line_starts());
        let words = [file.pos(0).0 as usize, file.text().len(), name, table.0.len(), lines.len()];
        table.set(first_file + 5 * WORD * index, &words);
        for &start in lines {
            table.put(start as usize);
        }
    }

    let mut object = Object { name: "the backtrace tables".into(), ..Object::default() };
    let mut library = |name: &'static str| {
        Target::Symbol(object.symbols.push(Symbol::new(name, Binding::Global, Definition::Undefined)))
    };
    let address = |offset, target| Relocation { offset, kind: RelocationKind::Absolute64, target, addend: 0 };
    let mut relocations = vec![address(0, library("__klc_print_backtrace"))];
    if tracing == Tracing::PanicsAndSignals {
        relocations.push(address(8, library("__klc_on_fatal_signal")));
        let kind = SectionKind::Constructors { priority: CATCHER_PRIORITY };
        object.sections.push(Section::hook(kind, library("__klc_catch_fatal_signals")));
    }
    let size = table.0.len() as u64;
    let section = object.sections.push(Section { relocations, ..Section::new(SectionKind::ReadOnly, 8, table.0) });
    object.symbols.push(Symbol::new(
        "__klc_tracer",
        Binding::Global,
        Definition::InSection { section, offset: 0, size },
    ));
    object
}

/// A symbol of KL's as the source would spell it: `_ZN5StackI3i64E4pushE` is `Stack<i64>.push`.
pub fn readable_name(symbol: &str) -> String {
    let Some(mut rest) = symbol.strip_prefix("_ZN") else { return symbol.to_owned() };
    let (mut name, mut depth, mut is_first) = (String::new(), 0, true);
    while let Some(letter) = rest.chars().next() {
        if !is_first && !matches!(letter, 'I' | 'E') {
            name += if depth == 0 { "." } else { ", " };
        }
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let length = if digits > 0 { digits + rest[..digits].parse().unwrap_or(0) } else { letter.len_utf8() };
        let (word, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        (rest, is_first) = (after, matches!(letter, 'I' | 'P' | 'A'));
        match letter {
            'I' => (name, depth) = (name + "<", depth + 1),
            'E' if depth == 0 => break,
            'E' => (name, depth) = (name + ">", depth - 1),
            'P' => name += "*",
            'A' => {
                let (count, element) = rest.split_once('_').unwrap_or((rest, ""));
                (name, rest) = (format!("{name}[{count}]"), element);
            }
            _ if digits == 0 => name += "...",
            _ => name += &word[digits..],
        }
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_read_as_in_the_source() {
        let cases = [
            ("plain", "plain"),
            ("_ZN4util5StackI3i64E4pushE", "util.Stack<i64>.push"),
            ("_ZN1fI4ListI2u8EA3_P3strzE8closure1E", "f<List<u8>, [3]*str, ...>.closure1"),
        ];
        for (symbol, name) in cases {
            assert_eq!(super::readable_name(symbol), name);
        }
    }
}
