//! Tells debuggers about the code: turns the back end's records and the front ends' types into DWARF.
//!
//! Library code gets frames, so that backtraces pass through it, but no lines, so that stepping passes over it.

mod files;
mod scopes;

use std::ops::Range;

use klc_elf::dwarf::{self, CompileUnit, GlobalVariable, Language, LineRow, Subprogram};
use klc_elf::{Definition, Object, SectionId};

use self::files::Files;
use crate::ir::{Attributes, CallId, Data, Function, Linkage, Unit};
use crate::source::{Pos, PrefixMap, Sources};
use crate::x64::{MachineCode, Records};

const PRODUCER: &str = concat!("klc ", env!("CARGO_PKG_VERSION"));

/// A file that was compiled, with all that it included or imported.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub name: &'a str,
    pub language: Language,
}

/// Adds the unwind tables of the functions to the object that was made of their `code`.
pub fn describe_frames(object: &mut Object<'_>, code: &[MachineCode]) {
    let frames = code
        .iter()
        .enumerate()
        .filter_map(|(index, code)| Some((SectionId::new(index), code.records.as_deref()?.frame.clone())));
    object.sections.push(dwarf::describe_frames(frames));
}

/// Adds the rest of the debug information to the object that was made of `unit` and `code`, which is that of
/// `unit.functions`. Each of the `origins` that were merged in the unit has its own names and its own language.
pub fn describe(
    object: &mut Object<'_>,
    sources: &Sources,
    paths: &PrefixMap,
    origins: &[Origin],
    unit: &Unit,
    code: &[MachineCode],
) {
    let (mut functions, mut data) = (vec![Vec::new(); origins.len()], vec![Vec::new(); origins.len()]);
    for (index, function) in unit.functions.iter().enumerate() {
        functions[function.debug.as_ref().map_or(0, |debug| debug.unit as usize)].push(index);
    }
    for object in &unit.data {
        data[object.debug.as_ref().map_or(0, |debug| debug.unit as usize)].push(object);
    }
    let is_defined: Vec<bool> =
        object.symbols.iter().map(|symbol| symbol.definition != Definition::Undefined).collect();
    let directory = paths.apply(&std::env::current_dir().unwrap_or_default().to_string_lossy());
    object.name = paths.apply(&object.name).into();

    for ((origin, indices), data) in origins.iter().zip(functions).zip(data) {
        let mut files = Files::new(sources, origin.name);
        let (mut functions, mut extents) = (Vec::new(), Vec::new());
        for index in indices {
            let Some(described) = Described::new(unit, code, index, &is_defined) else { continue };
            let Some(subprogram) = described.subprogram(&mut files) else { continue };
            extents.push((described.extent(), functions.len()));
            functions.push(subprogram);
        }
        extents.sort_by_key(|(extent, _)| extent.start);
        let globals = data.into_iter().filter_map(|data| global(unit, data, &extents, &mut files)).collect();
        let names: Vec<String> = files.names.iter().map(|name| paths.apply(name)).collect();
        let source = CompileUnit {
            producer: PRODUCER,
            language: origin.language,
            directory: directory.as_bytes(),
            files: names.iter().map(String::as_str).collect(),
            types: &unit.debug_types,
            is_defined: &is_defined,
            functions,
            globals,
        };
        dwarf::describe(object, &source);
    }
}

/// A function and its code.
struct Described<'a> {
    unit: &'a Unit,
    function: &'a Function,
    records: &'a Records,
    section: SectionId,
    size: u32,
    /// For each symbol, whether the object defines it.
    is_defined: &'a [bool],
}

/// Code that came from one place in the source.
struct Stretch {
    code: Range<u32>,
    source: Pos,
    /// The inlined call that it is a part of.
    call: Option<CallId>,
    line: Option<dwarf::SourceLine>,
    is_statement: bool,
}

impl<'a> Described<'a> {
    /// A function of the library's is described only if some of the program's code has been inlined in it.
    fn new(unit: &'a Unit, code: &'a [MachineCode], index: usize, is_defined: &'a [bool]) -> Option<Described<'a>> {
        let (function, code) = (&unit.functions[index], &code[index]);
        if function.attributes.contains(Attributes::LIBRARY) && function.tracking.is_none() {
            return None;
        }
        let (records, size) = (code.records.as_deref()?, code.text.bytes.len() as u32);
        Some(Described { unit, function, records, section: SectionId::new(index), size, is_defined })
    }

    fn is_library(&self) -> bool {
        self.function.attributes.contains(Attributes::LIBRARY)
    }

    /// The function's source, as far as it shows in what has been recorded.
    fn extent(&self) -> Range<Pos> {
        let function = self.function;
        let end = match &function.tracking {
            _ if self.is_library() => None,
            Some(tracking) => {
                let own = tracking.moments.iter().filter(|moment| moment.call.is_none()).map(|moment| moment.source);
                own.chain(tracking.calls.iter().filter(|call| call.parent.is_none()).map(|call| call.source)).max()
            }
            None => self.records.lines.iter().map(|line| function.source_of(line.1)).max(),
        };
        function.pos..end.unwrap_or(function.pos)
    }

    fn subprogram(&self, files: &mut Files<'_>) -> Option<Subprogram<'a>> {
        let declared = if self.is_library() { None } else { Some(files.line(self.function.pos)?) };
        let stretches = self.stretches(declared, files);
        let mut lines: Vec<LineRow> = Vec::new();
        for &Stretch { ref code, line, is_statement, .. } in &stretches {
            if lines.last().is_none_or(|last| (last.line, last.is_statement) != (line, is_statement)) {
                lines.push(LineRow { offset: code.start, line, is_statement });
            }
        }
        let (symbol, debug) = (&self.unit.symbols[self.function.symbol], self.function.debug.as_ref());
        Some(Subprogram {
            name: debug.map_or(symbol.plain_name(), |debug| &debug.name),
            is_external: symbol.linkage != Linkage::Local,
            section: self.section,
            declared,
            result: debug.and_then(|debug| debug.ty),
            lines,
            body_start: self.records.body_start,
            scopes: scopes::nest(self, &stretches, files),
        })
    }

    /// Cuts up all the code. What has no place in the user's files goes with the code before it.
    fn stretches(&self, declared: Option<dwarf::SourceLine>, files: &mut Files<'_>) -> Vec<Stretch> {
        let function = self.function;
        let first =
            Stretch { code: 0..self.size, source: function.pos, call: None, line: declared, is_statement: true };
        let mut stretches = vec![first];
        let mut add = |offset: u32, source: Pos, call: Option<CallId>, is_statement: bool| {
            let is_hidden = self.is_library() && call.is_none();
            let line = if is_hidden { None } else { files.line(source) };
            if line.is_some() || is_hidden {
                stretches.pop_if(|last| last.code.start == offset);
                if let Some(last) = stretches.last_mut() {
                    last.code.end = offset;
                }
                stretches.push(Stretch { code: offset..self.size, source, call, line, is_statement });
            }
        };
        if let Some(tracking) = &function.tracking {
            for &(offset, quad) in &self.records.quads {
                let mut moment = &tracking.moments[quad as usize];
                // A breakpoint on the function stops here, so it takes the line that moved code has come to be before.
                if offset == self.records.body_start {
                    moment = tracking.moments[quad as usize..].iter().find(|later| !later.is_moved).unwrap_or(moment);
                }
                add(offset, moment.source, moment.call, !moment.is_moved);
            }
        } else {
            for &(offset, pos) in &self.records.lines {
                add(offset, function.source_of(pos), None, true);
            }
        }
        stretches
    }
}

/// `extents` has the source of each function, in order, with the function's number.
fn global<'a>(
    unit: &Unit,
    data: &'a Data,
    extents: &[(Range<Pos>, usize)],
    files: &mut Files<'_>,
) -> Option<GlobalVariable<'a>> {
    let (debug, symbol) = (data.debug.as_ref()?, &unit.symbols[data.symbol]);
    let last_before = extents[..extents.partition_point(|(extent, _)| extent.start <= symbol.pos)].last();
    let is_external = symbol.linkage != Linkage::Local;
    Some(GlobalVariable {
        name: &debug.name,
        ty: Some(debug.ty?),
        is_external,
        declared: Some(files.line(symbol.pos)?),
        symbol: klc_elf::SymbolId::new(data.symbol.index()),
        is_thread_local: symbol.is_thread_local,
        function: last_before.filter(|(extent, _)| !is_external && symbol.pos < extent.end).map(|found| found.1),
    })
}
