//! The page's data about one build. Quads and instructions are numbered across all the user's functions.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Level;
use super::encodings::Encodings;
use super::fates::{Fate, fates};
use super::source::{Offset, Positions};
use super::symbols::{Symbol, Uses};
use super::titles::Titles;
use crate::emit::trace::readable_name;
use crate::show::code::{FunctionCode, Row};
use crate::show::disassembly::{self, Line, Routine};
use crate::show::elf::{self, OutputFile};
use crate::show::instruction::hex;
use crate::show::lifetimes::{Lifetime, lifetimes};

/// The most of a region of the file that the page holds, unless it is the user's code.
const REGION_BYTES: u64 = 256;

#[derive(Default, Serialize)]
pub struct Build {
    symbols: Vec<Symbol>,
    functions: Vec<Function>,
    quads: Vec<QuadLine>,
    code: Vec<Instruction>,
    regions: Vec<Region>,
    fates: Vec<Fate>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    title: String,
    quads: Range<usize>,
    code: Range<usize>,
    blocks: Vec<Block>,
    lifetimes: Vec<Lifetime>,
    slots: Vec<Slot>,
}

#[derive(Serialize)]
struct Block {
    /// Its label and its quads.
    quads: Range<usize>,
    /// Indices into the function's blocks.
    successors: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Slot {
    name: String,
    from_frame: i32,
    size: u32,
}

#[derive(Serialize)]
struct QuadLine {
    text: String,
    pos: Offset,
}

#[derive(Serialize)]
struct Instruction {
    address: u64,
    /// In the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    pos: Offset,
    encoding: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    quad: Option<usize>,
    /// The instruction that it jumps to.
    #[serde(skip_serializing_if = "Option::is_none")]
    jump: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    remark: String,
}

#[derive(Serialize)]
struct Region {
    offset: u64,
    size: u64,
    part: String,
    name: String,
    meaning: String,
    /// Its first bytes, in hexadecimal.
    bytes: String,
    target: Option<u64>,
}

impl Instruction {
    fn new(line: &Line<'_>, positions: &Positions<'_>, encodings: &mut Encodings) -> Instruction {
        Instruction {
            address: line.address,
            offset: line.file_offset,
            pos: positions.get(line.pos),
            encoding: encodings.number(line),
            quad: None,
            jump: None,
            label: line.label.clone(),
            remark: line.remark.clone(),
        }
    }
}

impl Build {
    pub fn new(level: &Level<'_>, titles: &Titles<'_>, encodings: &mut Encodings) -> Build {
        let mut build = Build { fates: fates(level), ..Build::default() };
        let mut uses = Uses::new(level.observed);
        for (function, title) in level.functions.iter().zip(titles.of_functions(level)) {
            let rows = function.rows(&mut encodings.writer);
            uses.add(function, &rows, build.functions.len(), build.code.len());
            build.add_function(function, title, rows, level, encodings);
        }
        for routine in &level.routines {
            build.add_routine(routine, &level.positions, encodings);
        }
        // The stubs and the library's entry point come last, because a trace counts instructions without them.
        let is_listed = |address| build.code.iter().any(|instruction| instruction.address == address);
        for routine in disassembly::stubs_and_entry(level.observed, is_listed) {
            build.add_routine(&routine, &level.positions, encodings);
        }
        build.symbols = uses.symbols(level, &mut encodings.writer);
        if !level.omitted.elf {
            build.regions = build.regions(level);
        }
        build
    }

    fn regions(&self, level: &Level<'_>) -> Vec<Region> {
        let bytes = elf::output_bytes(level.observed);
        let listed: FxHashSet<u64> = self.code.iter().filter_map(|instruction| instruction.offset).collect();
        let region = |elf::Region { offset, size, part, name, meaning, target }| {
            let shown = if listed.contains(&offset) { size } else { size.min(REGION_BYTES) };
            let bytes = hex(&bytes[offset as usize..][..shown as usize]);
            Region { offset, size, part, name: readable_name(&name), meaning, bytes, target }
        };
        OutputFile::new(level.observed, &bytes).regions().into_iter().map(region).collect()
    }

    /// Code that has no quads.
    fn add_routine(&mut self, routine: &Routine<'_>, positions: &Positions<'_>, encodings: &mut Encodings) {
        let first = self.code.len();
        let index_of = |address| routine.lines.binary_search_by_key(&address, |line| line.address).ok();
        for line in &routine.lines {
            let jump = line.jump.and_then(index_of).map(|index| first + index);
            self.code.push(Instruction { jump, ..Instruction::new(line, positions, encodings) });
        }
        self.functions.push(Function {
            name: routine.name.clone(),
            title: routine.name.clone(),
            quads: self.quads.len()..self.quads.len(),
            code: first..self.code.len(),
            blocks: Vec::new(),
            lifetimes: Vec::new(),
            slots: Vec::new(),
        });
    }

    fn add_function<'a>(
        &mut self,
        function: &FunctionCode<'a>,
        title: String,
        rows: Vec<Row<'a>>,
        Level { positions, omitted, .. }: &Level<'_>,
        encodings: &mut Encodings,
    ) {
        let (first_quad, first_instruction) = (self.quads.len(), self.code.len());
        let (blocks, quad_lines) = self.add_quads(function, positions);
        for row in rows {
            let quad = row.listed.quad.and_then(|quad| quad_lines.get(&(quad as usize)).copied());
            let jump = row.jump.map(|target| first_instruction + function.row_at(target));
            self.code.push(Instruction { quad, jump, ..Instruction::new(&function.line(row), positions, encodings) });
        }
        let slots = function.quads.slots.iter().zip(&function.records.slots).filter_map(|(slot, place)| {
            Some(Slot {
                name: function.variable_name(slot.variable)?,
                from_frame: place.as_ref()?.from_cfa,
                size: slot.size,
            })
        });
        self.functions.push(Function {
            name: function.name().to_owned(),
            title,
            quads: first_quad..self.quads.len(),
            code: first_instruction..self.code.len(),
            blocks,
            lifetimes: if omitted.intervals { Vec::new() } else { lifetimes(function, &mut encodings.writer) },
            slots: slots.collect(),
        });
    }

    /// Returns the function's blocks, and the line of each quad.
    fn add_quads(
        &mut self,
        function: &FunctionCode<'_>,
        positions: &Positions<'_>,
    ) -> (Vec<Block>, FxHashMap<usize, usize>) {
        let numbers: FxHashMap<_, usize> = function.quads.order.iter().copied().zip(0..).collect();
        let (mut blocks, mut quad_lines) = (Vec::<Block>::new(), FxHashMap::default());
        for line in function.names.printer.function_lines(function.quads) {
            let number = self.quads.len();
            match (line.block, line.quad) {
                (Some(block), None) => {
                    let mut seen = FxHashSet::default();
                    let successors = function.quads.successors(block).filter(|&next| seen.insert(next));
                    blocks.push(Block {
                        quads: number..number + 1,
                        successors: successors.map(|next| numbers[&next]).collect(),
                    });
                }
                (_, Some(quad)) => {
                    quad_lines.insert(quad, number);
                    blocks.last_mut().expect("a quad follows its block's label").quads.end += 1;
                }
                (None, None) => {}
            }
            self.quads.push(QuadLine { text: unaligned(&line.text), pos: positions.get(line.pos) });
        }
        (blocks, quad_lines)
    }
}

/// A line of quads without the spaces that put its types in a column.
pub fn unaligned(line: &str) -> String {
    match line.rsplit_once(')') {
        Some((quad, types)) if types.starts_with("  ") => [quad, ") ", types.trim_start()].concat(),
        _ => line.to_owned(),
    }
}
