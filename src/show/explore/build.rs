//! The page's data about one build. Quads and instructions are numbered across all the user's functions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::source::{Offset, Positions};
use crate::ir::{self, Op};
use crate::show::code::FunctionCode;
use crate::show::disassembly::{Line, Routine};
use crate::show::elf::{self, OutputFile};
use crate::show::instruction::{self, Field, Syntax, TextWriter, hex};
use crate::show::lifetimes::{Lifetime, lifetimes};
use crate::show::passes::History;
use crate::show::{Observed, front};

/// The most of a region of the file that the page holds, unless it is the user's code.
const REGION_BYTES: u64 = 256;

#[derive(Default, Serialize)]
pub struct Build {
    symbols: Vec<Symbol>,
    functions: Vec<Function>,
    quads: Vec<QuadLine>,
    code: Vec<Instruction>,
    regions: Vec<Region>,
    /// For each source line that had quads but has no instruction: its start, and why.
    vanished: Vec<(Offset, String)>,
}

#[derive(Serialize)]
struct Symbol {
    start: Offset,
    end: Offset,
    name: String,
    kind: &'static str,
    r#type: String,
    scope: String,
    place: String,
}

#[derive(Serialize)]
struct Function {
    name: String,
    pos: Offset,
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
}

/// Instructions and their fields repeat a great deal, so the page explains each once.
#[derive(Serialize)]
pub struct Encodings {
    encodings: Vec<Encoding>,
    fields: Vec<Field>,
    #[serde(skip)]
    encoding_numbers: FxHashMap<(Vec<u8>, String), usize>,
    #[serde(skip)]
    field_numbers: FxHashMap<Field, usize>,
    #[serde(skip)]
    writer: TextWriter,
}

#[derive(Serialize)]
struct Encoding {
    mnemonic: String,
    operands: String,
    sentence: String,
    /// What it reads, what it writes, and its flags.
    effects: [String; 3],
    fields: Vec<usize>,
}

impl Encodings {
    pub fn new(syntax: Syntax) -> Encodings {
        let (encoding_numbers, field_numbers) = Default::default();
        Encodings {
            encodings: Vec::new(),
            fields: Vec::new(),
            encoding_numbers,
            field_numbers,
            writer: TextWriter::new(syntax),
        }
    }

    fn number(&mut self, line: &Line<'_>) -> usize {
        let Encodings { encodings, fields, encoding_numbers, field_numbers, writer } = self;
        let instruction = &line.decoded.map(|decoded| decoded.instruction).unwrap_or_default();
        let (mnemonic, operands) = line.parts(writer);
        // The explanation of a relative field names its target's address.
        let target = match instruction.is_ip_rel_memory_operand() {
            true => instruction.ip_rel_memory_address(),
            false => instruction.near_branch_target(),
        };
        *encoding_numbers.entry((line.bytes.to_vec(), format!("{operands} {target}"))).or_insert_with(|| {
            let number = |field| {
                *field_numbers.entry(field).or_insert_with_key(|field| {
                    fields.push(field.clone());
                    fields.len() - 1
                })
            };
            let fields = line.fields(writer).into_iter().map(number).collect();
            let (sentence, effects) = match line.decoded {
                Some(_) => (
                    instruction::sentence(instruction, &line.names, writer),
                    instruction::effects(instruction, writer).map(|(_, text)| text),
                ),
                None => {
                    ("This is data, or an instruction that klc does not know.".into(), ["unknown"; 3].map(Into::into))
                }
            };
            encodings.push(Encoding { mnemonic, operands, sentence, effects, fields });
            encodings.len() - 1
        })
    }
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
    pub fn new(
        observed: &Observed<'_>,
        functions: &[FunctionCode<'_>],
        routines: &[Routine<'_>],
        histories: &[History<'_>],
        positions: &Positions<'_>,
        encodings: &mut Encodings,
    ) -> Build {
        let symbols =
            front::placed_symbols(observed, functions, &mut encodings.writer).into_iter().map(|(row, place)| Symbol {
                start: positions.get(row.span.start),
                end: positions.get(row.span.end),
                name: row.name.clone(),
                kind: row.kind,
                r#type: row.ty.clone(),
                scope: row.scope.clone(),
                place,
            });
        let mut build = Build {
            symbols: symbols.collect(),
            regions: regions(observed, functions, routines),
            vanished: vanished(functions, histories, positions),
            ..Build::default()
        };
        functions.iter().for_each(|function| build.add_function(function, positions, encodings));
        routines.iter().for_each(|routine| build.add_routine(routine, positions, encodings));
        build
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
            pos: self.code[first].pos,
            quads: self.quads.len()..self.quads.len(),
            code: first..self.code.len(),
            blocks: Vec::new(),
            lifetimes: Vec::new(),
            slots: Vec::new(),
        });
    }

    fn add_function(&mut self, function: &FunctionCode<'_>, positions: &Positions<'_>, encodings: &mut Encodings) {
        let (first_quad, first_instruction) = (self.quads.len(), self.code.len());
        let (blocks, quad_lines) = self.add_quads(function, positions);
        for row in function.rows(&mut encodings.writer) {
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
            pos: positions.get(function.quads.pos),
            quads: first_quad..self.quads.len(),
            code: first_instruction..self.code.len(),
            blocks,
            lifetimes: lifetimes(function, &mut encodings.writer),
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
    line.rsplit_once(")  ").map_or_else(|| line.to_owned(), |(quad, types)| format!("{quad}) {}", types.trim_start()))
}

fn regions(observed: &Observed<'_>, functions: &[FunctionCode<'_>], routines: &[Routine<'_>]) -> Vec<Region> {
    let bytes = elf::output_bytes(observed);
    let compiled = functions.iter().filter_map(|function| Some(function.placement?.file_offset));
    let users: FxHashSet<u64> = compiled.chain(routines.iter().filter_map(|it| it.lines[0].file_offset)).collect();
    let region = |elf::Region { offset, size, part, name, meaning }| {
        let shown = if users.contains(&offset) { size } else { size.min(REGION_BYTES) };
        Region { offset, size, part, name, meaning, bytes: hex(&bytes[offset as usize..][..shown as usize]) }
    };
    OutputFile::new(observed, &bytes).regions().into_iter().map(region).collect()
}

/// Why each line that once had quads has no instruction.
fn vanished(
    functions: &[FunctionCode<'_>],
    histories: &[History<'_>],
    positions: &Positions<'_>,
) -> Vec<(Offset, String)> {
    let lines_of = |function: &ir::Function| -> BTreeSet<Offset> {
        let indices = function.order.iter().flat_map(|&block| function.blocks[block].range());
        let working =
            indices.filter(|&index| !matches!(function.quads[index].op, Op::Nop | Op::Jump | Op::Param | Op::Phi));
        working.filter_map(|index| positions.line(function.positions[index])).collect()
    };
    let survivors: FxHashSet<_> = functions.iter().map(|function| function.quads.symbol).collect();
    // What happened to a line in a function that is still there says more than the fate of one that is not.
    let (kept, dropped): (Vec<_>, Vec<_>) =
        histories.iter().partition(|history| survivors.contains(&history.steps[0].1.symbol));
    let mut reasons = BTreeMap::new();
    for history in dropped.into_iter().chain(kept) {
        let mut before = BTreeSet::new();
        for (pass, function) in &history.steps {
            let after = lines_of(function);
            reasons.extend(before.difference(&after).map(|&line| (line, format!("removed by {pass}"))));
            before = after;
        }
        for line in before {
            reasons.entry(line).or_insert_with(|| format!("{} is inlined or never called", history.name));
        }
    }
    for line in functions.iter().flat_map(|function| lines_of(function.quads)) {
        reasons.insert(line, "absorbed by instruction selection".into());
    }
    let instructions = functions.iter().flat_map(|function| &function.records.instructions);
    instructions.filter_map(|listed| positions.line(listed.pos)).for_each(|line| _ = reasons.remove(&line));
    reasons.into_iter().collect()
}
