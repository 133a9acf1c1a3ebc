//! What the front ends saw: tokens, the syntax tree and the symbol table.

use rustc_hash::FxHashMap;

use super::code::{self, FunctionCode, Placements};
use super::instruction::{Syntax, TextWriter};
use super::table::{Table, one_line};
use super::{Observed, ObservedUnit};
use crate::ir::{SlotId, SymbolId, Variable};
use crate::outline::{Storage, SymbolRow, TreeRow};
use crate::source::{Pos, Sources};

/// Deeper nodes are drawn at this depth, with their own as a number, so that a long chain stays linear in size.
const DEEPEST_DRAWN: usize = 60;

/// Writes places as `line:column`, with the file's name in front if it is not the first.
struct Places<'a> {
    sources: &'a Sources,
    main_file: Option<&'a str>,
    /// The last place asked for and its column, from which a later one on that line is counted.
    last: (Pos, usize),
}

impl<'a> Places<'a> {
    fn new(observed: &Observed<'a>) -> Places<'a> {
        let last_token = observed.units.first().and_then(|unit| unit.outline.tokens.last());
        let main_file = last_token.and_then(|token| observed.sources.file_of(token.span.start));
        Places { sources: observed.sources, main_file: main_file.map(|file| &*file.name), last: (Pos::NONE, 0) }
    }

    fn text(&mut self, pos: Pos) -> String {
        let Some(file) = self.sources.file_of(pos) else { return String::new() };
        let line = file.line_of(pos);
        let line_start = file.pos(file.line_starts()[line as usize - 1] as usize);
        let (from, column) = if (line_start..=pos).contains(&self.last.0) { self.last } else { (line_start, 1) };
        let column =
            column + String::from_utf8_lossy(&file.text()[file.offset(from)..file.offset(pos)]).chars().count();
        self.last = (pos, column);
        match self.main_file == Some(&file.name) {
            true => format!("{line}:{column}"),
            false => format!("{}:{line}:{column}", one_line(file.name.as_bytes())),
        }
    }
}

pub fn tokens(observed: &Observed<'_>) -> String {
    let mut places = Places::new(observed);
    let mut table = Table::default();
    for token in observed.units.iter().flat_map(|unit| &unit.outline.tokens) {
        table.row([places.text(token.span.start), token.kind.to_owned(), token.text.replace(char::is_control, " ")]);
    }
    table.render("")
}

pub fn tree(observed: &Observed<'_>) -> String {
    let mut text = String::new();
    for rows in observed.units.iter().map(|unit| &unit.outline.tree) {
        for (row, branch) in rows.iter().zip(branches(rows)) {
            text.extend([&branch, &one_line(row.label.as_bytes()), "\n"]);
        }
    }
    text
}

/// The lines that join each node of a tree to its parent, such as `│  ├─ `.
pub fn branches(rows: &[TreeRow]) -> Vec<String> {
    // From the last row up: whether a later sibling has been seen at each depth.
    let mut continues: Vec<bool> = Vec::new();
    let branch = |row: &TreeRow| {
        let depth = row.depth as usize;
        continues.resize(depth + 1, false);
        let ancestors = continues[..depth.min(DEEPEST_DRAWN)].iter().skip(1);
        let mut text: String = ancestors.map(|&continues| if continues { "│  " } else { "   " }).collect();
        if depth > DEEPEST_DRAWN {
            text += &format!("({depth}) ");
        }
        if depth > 0 {
            text += if continues[depth] { "├─ " } else { "└─ " };
        }
        continues[depth] = true;
        text
    };
    let mut branches: Vec<String> = rows.iter().rev().map(branch).collect();
    branches.reverse();
    branches
}

pub fn symbols(observed: &Observed<'_>, syntax: Syntax) -> String {
    let mut places = Places::new(observed);
    let mut table = Table::with_heading(&["name", "kind", "type", "scope", "declared", "place"]);
    for (row, place) in placed_symbols(observed, &code::users_functions(observed), &mut TextWriter::new(syntax)) {
        let SymbolRow { name, kind, ty, scope, span, .. } = row.clone();
        table.row([name, kind.to_owned(), ty, scope, places.text(span.start), place]);
    }
    table.render("")
}

/// Each of the user's names, and where the build keeps what it names.
pub fn placed_symbols<'a>(
    observed: &'a Observed<'_>,
    functions: &[FunctionCode<'_>],
    writer: &mut TextWriter,
) -> Vec<(&'a SymbolRow, String)> {
    let homes = Homes::new(observed, functions, writer);
    let mut rows = Vec::new();
    for unit in &observed.units {
        let variables = slot_variables(unit);
        rows.extend(unit.outline.symbols.iter().map(|row| {
            let key = |symbol: SymbolId| (unit.front.symbols[symbol].pos, &*unit.front.symbols[symbol].name);
            let place = match row.storage {
                Storage::None => return (row, String::new()),
                Storage::Global(symbol) => homes.globals.get(&key(symbol)).or(homes.linked.get(key(symbol).1)),
                Storage::Slot { function, slot } => variables.get(&(function, slot)).and_then(|&variable| {
                    let declaration = (variable.scope.start, &*variable.name);
                    homes.locals.get(&(key(function), declaration)).or(homes.inlined.get(&declaration))
                }),
            };
            (row, place.map_or("optimised away", String::as_str).to_owned())
        }));
    }
    rows
}

pub fn slot_variables(unit: &ObservedUnit) -> FxHashMap<(SymbolId, SlotId), &Variable> {
    let slots = unit.front.functions.iter().flat_map(|function| {
        function
            .slots
            .iter_enumerated()
            .filter_map(|(id, slot)| Some(((function.symbol, id), &function.variables[slot.variable?])))
    });
    slots.collect()
}

/// A symbol's or variable's place in the source and its name, which last when units are merged and their symbols renumbered.
type SymbolKey<'a> = (Pos, &'a str);

#[derive(Default)]
struct Homes<'a> {
    globals: FxHashMap<SymbolKey<'a>, String>,
    /// What is only declared here, and was found by its name.
    linked: FxHashMap<&'a str, String>,
    /// By function and variable.
    locals: FxHashMap<(SymbolKey<'a>, SymbolKey<'a>), String>,
    /// By variable alone, for a function that is gone: its places in the first function that holds a copy.
    inlined: FxHashMap<SymbolKey<'a>, String>,
}

impl<'a> Homes<'a> {
    fn new(observed: &'a Observed<'_>, functions: &[FunctionCode<'a>], writer: &mut TextWriter) -> Homes<'a> {
        let mut homes = Homes::default();
        let placements = Placements::new(observed);
        for (index, built) in observed.built.iter().enumerate() {
            let object = built.object();
            for (symbol, linked) in built.unit.symbols.iter().zip(&object.symbols) {
                let klc_elf::Definition::InSection { section, .. } = linked.definition else { continue };
                let kind = object.sections[section].kind.name();
                let place = match placements.get(index, section) {
                    Some(placement) => format!("{:#x} in {kind}", placement.address),
                    None if observed.executable.is_none() => format!("in {kind}"),
                    None => continue,
                };
                homes.globals.insert((symbol.pos, &symbol.name), place);
            }
        }
        for placement in observed.executable.iter().flat_map(|executable| &executable.map.placements) {
            homes.linked.insert(&placement.name, format!("{:#x} in {}", placement.address, placement.kind.name()));
        }
        for function in functions {
            let symbol = &function.unit.symbols[function.quads.symbol];
            for (variable, places) in function.variable_homes(writer) {
                let (variable, places) = (&function.quads.variables[variable], places.join(", "));
                let declaration = (variable.scope.start, &*variable.name);
                homes.inlined.entry(declaration).or_insert_with(|| format!("{places} in {}", function.name()));
                homes.locals.entry(((symbol.pos, &symbol.name), declaration)).or_insert(places);
            }
        }
        homes
    }
}
