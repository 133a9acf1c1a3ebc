//! Tells debuggers about the code: turns the back end's records and the front ends' types into DWARF.
//!
//! Library code gets frames, so that backtraces pass through it, but no lines, so that stepping passes over it.

use std::cmp::Reverse;
use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use klc_elf::debug_types::DebugType;
use klc_elf::dwarf::{
    self, CompileUnit, FramePlace, GlobalVariable, Language, LocalVariable, Scope, SourceLine, Subprogram,
};
use klc_elf::{Object, SectionId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Attributes, Function, Linkage, Unit, Variable, VariableId};
use crate::source::{Pos, PrefixMap, SourceFile, Sources};
use crate::x64::{MachineCode, Records};

const PRODUCER: &str = concat!("klc ", env!("CARGO_PKG_VERSION"));

/// Adds the unwind tables of the functions to the object that was made of their `code`.
pub fn describe_frames(object: &mut Object<'_>, code: &[MachineCode]) {
    let frames = code
        .iter()
        .enumerate()
        .filter_map(|(index, code)| Some((SectionId::new(index), code.records.as_deref()?.frame.clone())));
    object.sections.push(dwarf::describe_frames(frames));
}

/// Adds the rest of the debug information to the object that was made of `unit` and `code`, which is that of `unit.functions`.
pub fn describe(object: &mut Object<'_>, sources: &Sources, paths: &PrefixMap, unit: &Unit, code: &[MachineCode]) {
    let recorded = || {
        let numbered = unit.functions.iter().zip(code).enumerate();
        numbered
            .filter_map(|(index, (function, code))| Some((SectionId::new(index), function, code.records.as_deref()?)))
    };
    let mut files =
        Files { sources, names: Vec::new(), numbers: FxHashMap::default(), last_number: 0, last_line: None };
    let (mut functions, mut extents) = (Vec::new(), Vec::new());
    for (section, function, records) in recorded().filter(|item| !item.1.attributes.contains(Attributes::LIBRARY)) {
        if let Some(subprogram) =
            subprogram(unit, function, records, section, code[section.index()].text.bytes.len() as u32, &mut files)
        {
            let end = records.lines.iter().map(|line| function.source_of(line.1)).max().unwrap_or(function.pos);
            extents.push((function.pos..end, functions.len()));
            functions.push(subprogram);
        }
    }
    extents.sort_by_key(|(extent, _)| extent.start);
    let globals = globals(unit, &extents, &mut files);

    object.name = paths.apply(&object.name).into();
    let mut names: Vec<String> = files.names.iter().map(|name| paths.apply(name)).collect();
    if names.is_empty() {
        names.push(object.name.to_string());
    }
    let directory = paths.apply(&std::env::current_dir().unwrap_or_default().to_string_lossy());
    let source = CompileUnit {
        producer: PRODUCER,
        language: language(unit, &files.names),
        directory: directory.as_bytes(),
        files: names.iter().map(String::as_str).collect(),
        types: &unit.debug_types,
        functions,
        globals,
    };
    dwarf::describe(object, &source);
}

/// Quads do not say which language they came from. A script need not end in `.kl`, but only KL has sequences.
fn language(unit: &Unit, files: &[&str]) -> Language {
    let has_sequences = unit.debug_types.iter().any(|ty| matches!(ty, DebugType::Sequence { .. }));
    if has_sequences || files.iter().all(|name| name.ends_with(".kl")) { Language::Kl } else { Language::C }
}

/// Numbers the user's files as they are met.
struct Files<'a> {
    sources: &'a Sources,
    names: Vec<&'a str>,
    numbers: FxHashMap<&'a str, usize>,
    last_number: usize,
    /// The last line that was found. The next place is nearly always on it, or a little below.
    last_line: Option<(&'a SourceFile, u32)>,
}

impl<'a> Files<'a> {
    /// The line as `#line` names it, so that a debugger shows the grammar that a parser was generated from.
    fn line(&mut self, pos: Pos) -> Option<SourceLine> {
        let (source, line) = self.true_line(pos)?;
        self.last_line = Some((source, line));
        let mark = source.line_mark(pos).filter(|mark| !mark.file.is_empty() && !mark.file.contains('\0'));
        let (name, line) = mark.map_or((&source.name, line), |mark| (&mark.file, line.wrapping_add(mark.line_shift)));
        if self.names.get(self.last_number) != Some(&&**name) {
            self.last_number = *self.numbers.entry(name).or_insert_with(|| {
                self.names.push(name);
                self.names.len() - 1
            });
        }
        Some(SourceLine { file: self.last_number, line })
    }

    fn true_line(&self, pos: Pos) -> Option<(&'a SourceFile, u32)> {
        const NEARBY_LINES: usize = 8;
        let nearby = self.last_line.and_then(|(source, last)| {
            let lines = source.line_starts()[last as usize - 1..].windows(2).take(NEARBY_LINES);
            let mut spans = lines.map(|ends| source.pos(ends[0] as usize)..source.pos(ends[1] as usize));
            Some((source, last + spans.position(|span| span.contains(&pos))? as u32))
        });
        nearby
            .or_else(|| self.sources.file_of(pos).filter(|file| !file.is_library).map(|file| (file, file.line_of(pos))))
    }
}

fn subprogram<'a>(
    unit: &'a Unit,
    function: &'a Function,
    records: &Records,
    section: SectionId,
    size: u32,
    files: &mut Files<'_>,
) -> Option<Subprogram<'a>> {
    let declared = files.line(function.pos)?;
    // Code without a place in the user's files goes with the code before it.
    let mut places = vec![(0, function.pos)];
    let mut lines = vec![(0, declared)];
    for &(offset, pos) in &records.lines {
        let pos = function.source_of(pos);
        let Some(line) = files.line(pos).filter(|_| offset < size) else { continue };
        places.push((offset, pos));
        lines.pop_if(|last| last.0 == offset);
        if lines.last().is_none_or(|last| last.1 != line) {
            lines.push((offset, line));
        }
    }
    let ends = places.iter().skip(1).map(|place| place.0).chain([size]);
    let stretches = places.iter().zip(ends).map(|(&(start, pos), end)| (pos, start..end)).collect();

    let symbol = &unit.symbols[function.symbol];
    Some(Subprogram {
        name: function.debug.as_ref().map_or(&symbol.name, |debug| &debug.name),
        is_external: symbol.linkage != Linkage::Local,
        section,
        declared,
        result: function.debug.as_ref().and_then(|debug| debug.ty),
        lines,
        body_start: records.body_start,
        scopes: scopes(function, records, stretches, files),
    })
}

/// Nests the variables as the source does. `stretches` says which code each place in the source became.
fn scopes<'a>(
    function: &'a Function,
    records: &Records,
    stretches: Vec<(Pos, Range<u32>)>,
    files: &mut Files<'_>,
) -> Vec<Scope<'a>> {
    let mut places: IndexVec<VariableId, Option<FramePlace>> = index_vec![None; function.variables.len()];
    for (slot, place) in function.slots.iter().zip(&records.slots) {
        if let (Some(variable), Some(place)) = (slot.variable, place) {
            places[variable] = Some(FramePlace { offset: place.from_cfa, align: place.round_down_to });
        }
    }
    let mut variables: Vec<(VariableId, &Variable)> = own_variables(function).collect();
    variables.sort_by_key(|(_, variable)| (!variable.is_parameter, variable.scope.start, Reverse(variable.scope.end)));

    let function_end = variables.iter().filter(|item| item.1.is_parameter).map(|item| item.1.scope.end).max();
    let mut scopes = vec![Scope::default()];
    let mut spans = vec![function.pos..function_end.unwrap_or(Pos(u32::MAX))];
    let mut names = FxHashSet::default();
    let mut current = 0;
    for (id, variable) in variables {
        while current != 0 && spans[current].end < variable.scope.end {
            current = scopes[current].parent;
        }
        // Variables that end together share a scope, unless one hides another.
        let joins = variable.is_parameter || spans[current].end == variable.scope.end;
        if !joins || names.contains(&(current, &variable.name)) {
            scopes.push(Scope { parent: current, ..Scope::default() });
            spans.push(variable.scope.start..variable.scope.end);
            current = scopes.len() - 1;
        }
        names.insert((current, &variable.name));
        scopes[current].variables.push(LocalVariable {
            name: &variable.name,
            ty: variable.ty,
            is_parameter: variable.is_parameter,
            declared: files.line(variable.scope.start),
            place: places[id],
        });
    }
    assign_code(&mut scopes, &spans, stretches);
    scopes
}

/// The function's named variables, without those that inlining brought in, which come after them.
fn own_variables(function: &Function) -> impl Iterator<Item = (VariableId, &Variable)> {
    let end = function.variables.first().map(|first| first.scope.end);
    let is_own = move |variable: &Variable| {
        variable.scope.start >= function.pos && (!variable.is_parameter || Some(variable.scope.end) == end)
    };
    function.variables.iter_enumerated().filter(move |(_, variable)| !variable.name.is_empty() && is_own(variable))
}

/// Gives each stretch of code to the scopes whose source it came from. `spans` ascend by their starts.
fn assign_code(scopes: &mut [Scope<'_>], spans: &[Range<Pos>], stretches: Vec<(Pos, Range<u32>)>) {
    for (pos, code) in stretches {
        let mut index = spans[1..].partition_point(|span| span.start <= pos);
        while index != 0 {
            let scope = &mut scopes[index];
            match scope.ranges.last_mut() {
                _ if pos >= spans[index].end => {}
                Some(last) if last.end == code.start => last.end = code.end,
                _ => scope.ranges.push(code.clone()),
            }
            index = scope.parent;
        }
    }
}

/// `extents` has the source of each function, in order, with the function's number.
fn globals<'a>(unit: &'a Unit, extents: &[(Range<Pos>, usize)], files: &mut Files<'_>) -> Vec<GlobalVariable<'a>> {
    let describe = |data: &'a crate::ir::Data| {
        let (debug, symbol) = (data.debug.as_ref()?, &unit.symbols[data.symbol]);
        let last_before = extents[..extents.partition_point(|(extent, _)| extent.start <= symbol.pos)].last();
        let is_external = symbol.linkage != Linkage::Local;
        Some(GlobalVariable {
            name: &debug.name,
            ty: Some(debug.ty?),
            is_external,
            declared: Some(files.line(symbol.pos)?),
            symbol: klc_elf::SymbolId::new(data.symbol.index()),
            function: last_before.filter(|(extent, _)| !is_external && symbol.pos < extent.end).map(|found| found.1),
        })
    };
    unit.data.iter().filter_map(describe).collect()
}
