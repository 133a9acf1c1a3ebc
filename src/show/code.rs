//! A function's machine code, with the labels, names and remarks that every view of it shows.

use std::collections::BTreeMap;
use std::rc::Rc;

use iced_x86::{Instruction, OpKind, Register};
use klc_elf::{Origin, Placement, SectionId};
use rustc_hash::FxHashMap;

use super::disassembly::{Line, Routine};
use super::instruction::{self, Decoded, Names, TextWriter};
use super::table::one_line;
use super::{Built, Observed, PassRecord};
use crate::ir::text::{Numbering, Printer};
use crate::ir::{Attributes, Data, Function, SymbolId, TempId, Unit, VariableId};
use crate::x64::{Home, ListedInstruction, MachineCode, Purpose, Records, Relocation, RelocationKind, Target};

/// Where the linker put each section of the compiler's objects.
pub struct Placements<'a>(FxHashMap<(usize, SectionId), &'a Placement>);

impl<'a> Placements<'a> {
    pub fn new(observed: &'a Observed<'_>) -> Placements<'a> {
        let placements = observed.executable.iter().flat_map(|executable| &executable.map.placements);
        let keyed = placements.filter_map(|placement| match placement.origin {
            Origin::Object(object) => Some(((object, placement.section), placement)),
            _ => None,
        });
        Placements(keyed.collect())
    }

    pub fn get(&self, object: usize, section: SectionId) -> Option<&'a Placement> {
        self.0.get(&(object, section)).copied()
    }
}

/// What the functions of one unit share.
pub struct UnitNames<'a> {
    pub printer: Printer<'a>,
    literals: FxHashMap<SymbolId, &'a Data>,
}

pub struct FunctionCode<'a> {
    pub unit: &'a Unit,
    pub names: Rc<UnitNames<'a>>,
    pub quads: &'a Function,
    pub code: &'a MachineCode,
    pub records: &'a Records,
    /// `None` if nothing was linked, or the linker dropped the function.
    pub placement: Option<&'a Placement>,
    /// As in the executable, or else with zeros for the linker to fill in.
    pub bytes: &'a [u8],
}

/// How a view spells what instructions refer to.
pub trait Spelling {
    fn symbol(&self, symbol: SymbolId) -> String;
    /// A name that is private to the function, such as `3` for block L3.
    fn local(&self, name: &str) -> String;
}

/// The spelling for people: source names, and labels that repeat from function to function.
impl Spelling for UnitNames<'_> {
    fn symbol(&self, symbol: SymbolId) -> String {
        let name = self.printer.name(symbol);
        name.strip_prefix('.').map_or_else(|| name.to_owned(), |number| format!(".Ldata{number}"))
    }

    fn local(&self, name: &str) -> String {
        format!(".L{name}")
    }
}

/// One instruction of a listing.
pub struct Row<'a> {
    pub listed: &'a ListedInstruction,
    pub offset: u32,
    pub decoded: Decoded<'a>,
    pub label: Option<String>,
    pub names: Names,
    /// The offset that it jumps to within the function.
    pub jump: Option<u32>,
    /// The variables and literals that its operands stand for.
    pub remark: String,
    /// The variables among those.
    pub variables: Vec<VariableId>,
}

/// Every function of a unit, none of them placed.
pub fn functions<'a>(built: &'a Built, passes: &[PassRecord]) -> Vec<FunctionCode<'a>> {
    let unit = &built.unit;
    let literals = unit.data.iter().filter(|data| data.is_read_only && unit.symbols[data.symbol].name.is_empty());
    let literals = literals.map(|data| (data.symbol, data)).collect();
    let names = Rc::new(UnitNames { printer: built.printer(Numbering::InOrder, passes), literals });
    let function = |(quads, code): (_, &'a MachineCode)| {
        let MachineCode { records, text, .. } = code;
        let records = records.as_deref().expect("an observed build has records");
        FunctionCode { unit, names: Rc::clone(&names), quads, code, records, placement: None, bytes: &text.bytes }
    };
    unit.functions.iter().zip(&built.code).map(function).collect()
}

pub fn users_functions<'a>(observed: &'a Observed<'_>) -> Vec<FunctionCode<'a>> {
    let placements = Placements::new(observed);
    let mut users = Vec::new();
    for (object, built) in observed.built.iter().enumerate() {
        for (section, mut function) in functions(built, &observed.passes).into_iter().enumerate() {
            function.placement = placements.get(object, SectionId::new(section));
            if let Some((placement, executable)) = function.placement.zip(observed.executable.as_ref()) {
                function.bytes = &executable.bytes[placement.file_offset as usize..][..function.bytes.len()];
            }
            if !function.quads.attributes.contains(Attributes::LIBRARY) {
                users.push(function);
            }
        }
    }
    users
}

impl<'a> FunctionCode<'a> {
    pub fn name(&self) -> &str {
        self.names.printer.name(self.quads.symbol)
    }

    pub fn address(&self) -> u64 {
        self.placement.map_or(0, |placement| placement.address)
    }

    /// The number of the instruction at `offset`, or of the first after it.
    pub fn row_at(&self, offset: u32) -> usize {
        self.records.instructions.partition_point(|listed| listed.instruction.ip() < offset.into())
    }

    pub fn rows(&self, writer: &mut TextWriter) -> Vec<Row<'a>> {
        self.rows_spelt(&*self.names, &self.labels(&*self.names), writer)
    }

    /// The function in the form that code from any origin has.
    pub fn routine(&self, writer: &mut TextWriter) -> Routine<'a> {
        let lines = self.rows(writer).into_iter().map(|row| self.line(row)).collect();
        Routine { name: self.name().to_owned(), is_linked: self.placement.is_some(), lines }
    }

    pub fn line(&self, row: Row<'a>) -> Line<'a> {
        Line {
            address: row.decoded.instruction.ip(),
            file_offset: self.placement.map(|placement| placement.file_offset + u64::from(row.offset)),
            bytes: row.decoded.bytes,
            decoded: Some(row.decoded),
            label: row.label,
            names: row.names,
            jump: row.jump.map(|target| self.address() + u64::from(target)),
            remark: row.remark,
            pos: row.listed.pos,
        }
    }

    pub fn rows_spelt(
        &self,
        spelling: &dyn Spelling,
        labels: &BTreeMap<u32, String>,
        writer: &mut TextWriter,
    ) -> Vec<Row<'a>> {
        let row = |(listed, remarks): (&'a ListedInstruction, Vec<(VariableId, String)>)| {
            let (variables, mut remarks): (Vec<_>, Vec<_>) = remarks.into_iter().unzip();
            let offset = listed.instruction.ip() as u32;
            let decoded = instruction::decode(&self.bytes[offset as usize..], self.address() + u64::from(offset))
                .expect("the back end's code decodes");
            let jump = self.jump_target(&listed.instruction);
            let mut names = Names { displacement: None, immediate: jump.map(|target| labels[&target].clone()) };
            for relocation in self.relocations_in(&listed.instruction) {
                let addend = addend_from_target(relocation, listed.instruction.next_ip());
                let field = names.of_field(&decoded, (relocation.offset - offset) as usize);
                let suffix = match relocation.kind {
                    RelocationKind::GotRelative32 => "@GOTPCREL",
                    RelocationKind::ThreadOffset32 => "@TPOFF",
                    RelocationKind::GotThreadOffset32 => "@GOTTPOFF",
                    RelocationKind::GeneralDynamic32 => "@TLSGD",
                    _ => "",
                };
                *field = Some(reference(relocation.target, addend, spelling, labels) + suffix);
                remarks.extend(self.content(relocation.target, addend, &listed.instruction));
            }
            remarks.extend(purpose_remark(listed.purpose).map(str::to_owned));
            Row {
                listed,
                offset,
                decoded,
                label: labels.get(&offset).cloned(),
                names,
                jump,
                remark: remarks.join(", "),
                variables,
            }
        };
        self.records.instructions.iter().zip(self.variable_remarks(writer)).map(row).collect()
    }

    fn relocations_in(&self, instruction: &Instruction) -> &'a [Relocation] {
        let all = &self.code.text.relocations;
        let before = |end: u64| all.partition_point(|relocation| u64::from(relocation.offset) < end);
        &all[before(instruction.ip())..before(instruction.next_ip())]
    }

    fn jump_target(&self, instruction: &Instruction) -> Option<u32> {
        let is_local = instruction.op0_kind() == OpKind::NearBranch64 && self.relocations_in(instruction).is_empty();
        is_local.then(|| instruction.near_branch64() as u32)
    }

    /// The offset in the text that each relocation of the function's constants stands for, and its table's offset.
    ///
    /// A position-independent jump table holds distances from its own start, which the code refers to.
    pub fn table_entries(&self) -> impl Iterator<Item = (&'a Relocation, i64, i64)> {
        let references = self.records.instructions.iter().flat_map(|listed| {
            let to_constants =
                self.relocations_in(&listed.instruction).iter().filter(|at| at.target == Target::Constants);
            to_constants.map(|relocation| addend_from_target(relocation, listed.instruction.next_ip()))
        });
        let mut starts: Vec<i64> = references.collect();
        starts.sort_unstable();
        self.code.constants.relocations.iter().map(move |relocation| {
            let (offset, addend) = (i64::from(relocation.offset), i64::from(relocation.addend));
            if relocation.kind != RelocationKind::Relative32 {
                return (relocation, addend, 0);
            }
            let table = starts[..starts.partition_point(|&start| start <= offset)].last().copied().unwrap_or(0);
            (relocation, addend - (offset - table), table)
        })
    }

    /// A label for each offset that something refers to: the number that the quads give its block, or a letter more.
    pub fn labels(&self, spelling: &dyn Spelling) -> BTreeMap<u32, String> {
        let mut targets: Vec<u32> = Vec::new();
        for ListedInstruction { instruction, .. } in &self.records.instructions {
            targets.extend(self.jump_target(instruction));
            let to_text =
                self.relocations_in(instruction).iter().filter(|relocation| relocation.target == Target::Text);
            targets.extend(to_text.map(|relocation| addend_from_target(relocation, instruction.next_ip()) as u32));
        }
        targets.extend(self.table_entries().filter(|entry| entry.0.target == Target::Text).map(|entry| entry.1 as u32));
        targets.extend(self.code.labels.iter().map(|label| label.1));
        targets.sort_unstable();
        targets.dedup();

        let numbers: FxHashMap<_, usize> = self.quads.order.iter().zip(0..).collect();
        let mut blocks: FxHashMap<u32, usize> = FxHashMap::default();
        let mut is_named = vec![false; numbers.len()];
        for (offset, block) in &self.records.blocks {
            if let Some(&number) = numbers.get(block).filter(|&&number| !std::mem::replace(&mut is_named[number], true))
            {
                blocks.insert(*offset, number);
            }
        }
        let (mut panics, mut others) = (1.., 1..);
        let label = |offset: u32| {
            let purpose = self.records.instructions.get(self.row_at(offset)).map(|listed| listed.purpose);
            let name = match blocks.get(&offset) {
                Some(number) => number.to_string(),
                None if purpose == Some(Purpose::Panic) => format!("panic{}", panics.next().unwrap_or(0)),
                None => format!("x{}", others.next().unwrap_or(0)),
            };
            (offset, spelling.local(&name))
        };
        targets.into_iter().map(label).collect()
    }

    /// The string or float that an instruction refers to.
    fn content(&self, target: Target, addend: i64, instruction: &Instruction) -> Option<String> {
        use iced_x86::MemorySize::{Float32, Float64};
        const LONGEST: usize = 40;
        let addend = usize::try_from(addend).ok()?;
        match (target, instruction.memory_size()) {
            (Target::Symbol(symbol), _) => {
                let data = self.names.literals.get(&symbol).filter(|data| data.addresses.is_empty())?;
                let bytes = data.bytes.get(addend..)?;
                let text = str::from_utf8(bytes.strip_suffix(b"\0").unwrap_or(bytes))
                    .ok()
                    .filter(|text| !text.contains('\0'))?;
                let shown: String = text.chars().take(LONGEST).collect();
                Some(format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" }))
            }
            (Target::Constants, Float32) => {
                Some(format!("{:?}", f32::from_le_bytes(*self.code.constants.bytes.get(addend..)?.first_chunk()?)))
            }
            (Target::Constants, Float64) => {
                Some(format!("{:?}", f64::from_le_bytes(*self.code.constants.bytes.get(addend..)?.first_chunk()?)))
            }
            _ => None,
        }
    }

    pub fn variable_of(&self, temp: Option<TempId>) -> Option<VariableId> {
        self.quads.temps.get(temp?)?.variable
    }

    pub fn variable_name(&self, variable: Option<VariableId>) -> Option<String> {
        Some(one_line(self.quads.variables[variable?].name.as_bytes())).filter(|name| !name.is_empty())
    }

    /// For each instruction, the variables in its registers and stack slots, as in `eax = sum`.
    fn variable_remarks(&self, writer: &mut TextWriter) -> Vec<Vec<(VariableId, String)>> {
        let instructions = &self.records.instructions;
        let mut remarks: Vec<Vec<(VariableId, String)>> = vec![Vec::new(); instructions.len()];
        for interval in &self.records.intervals {
            let variable = self.variable_of(interval.temp);
            let Some((variable, name)) = variable.zip(self.variable_name(variable)) else { continue };
            for &offset in &interval.uses {
                let row = self.row_at(offset);
                let Some(ListedInstruction { instruction, .. }) = instructions.get(row) else { continue };
                let near = &interval.ranges[interval.ranges.partition_point(|(range, _)| range.end < offset)..];
                let near = near.iter().take_while(|(range, _)| u64::from(range.start) <= instruction.next_ip());
                for place in near.filter_map(|&(_, home)| mention(instruction, home, writer)) {
                    let remark = format!("{place} = {name}");
                    if remarks[row].iter().all(|(_, other)| *other != remark) {
                        remarks[row].push((variable, remark));
                    }
                }
            }
        }
        let slots = self.quads.slots.iter().zip(&self.records.slots).filter_map(|(slot, place)| {
            Some((
                (place.as_ref()?.base, i64::from(place.as_ref()?.offset)),
                (slot.variable?, self.variable_name(slot.variable)?, slot.size),
            ))
        });
        let slots: BTreeMap<(Register, i64), (VariableId, String, u32)> = slots.collect();
        for (ListedInstruction { instruction, .. }, remarks) in instructions.iter().zip(&mut remarks) {
            let (base, offset) = (instruction.memory_base(), instruction.memory_displacement64() as i64);
            if let Some((&(_, start), (variable, name, size))) =
                slots.range((base, i64::MIN)..=(base, offset)).next_back()
            {
                match offset - start {
                    0 => remarks.push((*variable, name.clone())),
                    inside if inside < i64::from(*size) => remarks.push((*variable, format!("{name}+{inside}"))),
                    _ => {}
                }
            }
        }
        remarks
    }

    /// The places of each variable that has any, in order of first use.
    pub fn variable_homes(&self, writer: &mut TextWriter) -> BTreeMap<VariableId, Vec<String>> {
        let in_slots = self.quads.slots.iter().zip(&self.records.slots).filter_map(|(slot, place)| {
            Some((slot.variable?, place.map(|place| Home::Stack { base: place.base, offset: place.offset })?))
        });
        let in_temps = self.records.intervals.iter().flat_map(|interval| {
            interval.ranges.iter().filter_map(|&(_, home)| Some((self.variable_of(interval.temp)?, home)))
        });
        let mut homes: BTreeMap<VariableId, Vec<String>> = BTreeMap::new();
        for (variable, home) in in_slots.chain(in_temps) {
            let (text, known) = (home_text(home, writer), homes.entry(variable).or_default());
            if known.len() < 8 && !known.contains(&text) {
                known.push(text);
            }
        }
        homes
    }
}

/// How far past its target a relocation points, for an instruction that ends at `end`.
fn addend_from_target(relocation: &Relocation, end: u64) -> i64 {
    let is_absolute = matches!(
        relocation.kind,
        RelocationKind::Absolute32 | RelocationKind::Absolute64 | RelocationKind::ThreadOffset32
    );
    i64::from(relocation.addend) + if is_absolute { 0 } else { end as i64 - i64::from(relocation.offset) }
}

/// A place as assembly names it, as in `table+8`.
pub fn reference(target: Target, addend: i64, spelling: &dyn Spelling, labels: &BTreeMap<u32, String>) -> String {
    let base = match target {
        Target::Symbol(symbol) => spelling.symbol(symbol),
        Target::Constants => spelling.local("constants"),
        Target::Text => return labels[&(addend as u32)].clone(),
    };
    if addend == 0 { base } else { format!("{base}{addend:+}") }
}

fn purpose_remark(purpose: Purpose) -> Option<&'static str> {
    match purpose {
        Purpose::Spill => Some("spill"),
        Purpose::Reload => Some("reload"),
        Purpose::Padding => Some("padding"),
        _ => None,
    }
}

pub fn home_text(home: Home, writer: &mut TextWriter) -> String {
    match home {
        Home::Register(register) => writer.register(register),
        Home::Stack { base, offset } => writer.stack_place(base, offset),
        Home::Rematerialised => "constant".into(),
    }
}

/// A home as the instruction writes it, if it does.
fn mention(instruction: &Instruction, home: Home, writer: &mut TextWriter) -> Option<String> {
    match home {
        Home::Register(register) => {
            let operands = (0..instruction.op_count()).map(|operand| instruction.op_register(operand));
            let mut named = operands.chain([instruction.memory_base(), instruction.memory_index()]);
            named.find(|named| named.full_register() == register.full_register()).map(|named| writer.register(named))
        }
        Home::Stack { base, offset } => {
            let place = (instruction.memory_base(), instruction.memory_displacement64() as i64);
            (place == (base, offset.into())).then(|| writer.stack_place(base, offset))
        }
        Home::Rematerialised => None,
    }
}
