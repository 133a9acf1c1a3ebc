//! The allocator's live intervals, fitted to the instructions that a reader sees.
//!
//! The allocator counts positions, and one position may become several instructions: the moves that bring its
//! arguments into place, and then its work. So each stay is made to start at the instruction that really writes it.

use std::ops::Range;

use iced_x86::{FlowControl, InstructionInfoFactory, Mnemonic, OpAccess, Register};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::code::{FunctionCode, home_text};
use super::instruction::TextWriter;
use crate::ir::{Op, Quad, TempId};
use crate::x64::{Home, ListedInstruction, Purpose};

/// How far back the move that begins a stay is sought.
const FARTHEST_MOVE: usize = 64;

/// A live interval in terms of instructions, which count from 0 in each function.
#[derive(Serialize)]
pub struct Lifetime {
    pub name: String,
    pub stays: Vec<Stay>,
    /// The instructions that write or read it, ascending.
    pub uses: Vec<usize>,
    #[serde(skip)]
    pub temp: Option<TempId>,
}

/// A stretch of a value's life in one register or stack place.
#[derive(Serialize)]
pub struct Stay {
    pub rows: Range<usize>,
    pub place: String,
    pub spilled: bool,
    #[serde(skip)]
    pub home: Home,
}

/// In order of birth. A value that the quads do not have, because instruction selection made it, is `v1`, `v2`...
pub fn lifetimes(function: &FunctionCode<'_>, writer: &mut TextWriter) -> Vec<Lifetime> {
    let temps = function.names.printer.temp_names(function.quads);
    let code = Code::new(function);
    let quads = function.quads.order.iter().flat_map(|&block| function.quads.block_quads(block));
    let arriving: FxHashSet<TempId> =
        quads.filter(|quad| matches!(quad.op, Op::Param | Op::Phi)).filter_map(Quad::defined).collect();

    let mut unnamed = 0;
    let mut lifetimes = Vec::new();
    for interval in &function.records.intervals {
        let mut stays = Vec::new();
        for (number, &(ref offsets, home)) in interval.ranges.iter().enumerate() {
            let is_definition = number == 0 && interval.temp.is_none_or(|temp| !arriving.contains(&temp));
            let rows = code.fit(function.row_at(offsets.start)..function.row_at(offsets.end), home, is_definition);
            for (rows, home) in code.split_at_calls(rows, home) {
                if home != Home::Rematerialised && !rows.is_empty() {
                    let (place, spilled) = (home_text(home, writer), matches!(home, Home::Stack { .. }));
                    stays.push(Stay { rows, place, spilled, home });
                }
            }
        }
        if stays.is_empty() {
            continue;
        }
        let name = interval.temp.and_then(|temp| temps.get(temp).cloned()).unwrap_or_else(|| {
            unnamed += 1;
            format!("v{unnamed}")
        });
        let mut uses: Vec<usize> = stays.iter().flat_map(|stay| code.uses(stay)).collect();
        uses.sort_unstable();
        uses.dedup();
        lifetimes.push(Lifetime { name, stays, uses, temp: interval.temp });
    }
    lifetimes.sort_by_key(|lifetime| lifetime.stays[0].rows.start);
    lifetimes
}

/// What each instruction of a function touches.
struct Code<'a> {
    listed: &'a [ListedInstruction],
    /// The registers that each reads and writes, as sets of [`bit`]s.
    registers: Vec<(u32, u32)>,
    block_starts: FxHashSet<usize>,
}

fn bit(register: Register) -> u32 {
    match register {
        _ if register.is_gpr() => 1 << register.full_register().number(),
        _ if register.is_vector_register() => 1 << (16 + register.number()),
        _ => 0,
    }
}

impl<'a> Code<'a> {
    fn new(function: &FunctionCode<'a>) -> Code<'a> {
        let listed = &function.records.instructions;
        let mut factory = InstructionInfoFactory::new();
        let touched = |ListedInstruction { instruction, .. }: &ListedInstruction| {
            factory.info(instruction).used_registers().iter().fold((0, 0), |(read, written), used| {
                match used.access() {
                    OpAccess::Read | OpAccess::CondRead => (read | bit(used.register()), written),
                    OpAccess::Write | OpAccess::CondWrite => (read, written | bit(used.register())),
                    _ => (read | bit(used.register()), written | bit(used.register())),
                }
            })
        };
        let block_starts =
            function.records.blocks.iter().map(|&(offset, _)| function.row_at(offset)).chain([0]).collect();
        Code { listed, registers: listed.iter().map(touched).collect(), block_starts }
    }

    /// Whether an instruction reads a home, and whether it writes it.
    fn touches(&self, row: usize, home: Home) -> (bool, bool) {
        let ListedInstruction { instruction, purpose, .. } = &self.listed[row];
        match home {
            _ if *purpose == Purpose::Padding
                || matches!(instruction.mnemonic(), Mnemonic::Push | Mnemonic::Pop) && *purpose != Purpose::Quad =>
            {
                (false, false)
            }
            Home::Register(register) => {
                (self.registers[row].0 & bit(register) != 0, self.registers[row].1 & bit(register) != 0)
            }
            Home::Stack { base, offset }
                if (instruction.memory_base(), instruction.memory_displacement32() as i32) == (base, offset) =>
            {
                let is_target = instruction.op0_kind() == iced_x86::OpKind::Memory;
                (!is_target, is_target)
            }
            _ => (false, false),
        }
    }

    /// Calls and returns take and give values in registers that they do not name.
    fn passes_values(&self, row: usize) -> bool {
        let instruction = &self.listed[row].instruction;
        matches!(instruction.flow_control(), FlowControl::Call | FlowControl::IndirectCall | FlowControl::Return)
            || instruction.mnemonic() == Mnemonic::Syscall
    }

    /// Whether an instruction only puts a value or a constant in its place, or is padding among such.
    fn is_move(&self, row: usize) -> bool {
        let ListedInstruction { instruction, purpose, .. } = &self.listed[row];
        let is_constant = self.registers[row].0 == 0
            && matches!(instruction.mnemonic(), Mnemonic::Mov | Mnemonic::Xor | Mnemonic::Xorps);
        is_constant || matches!(purpose, Purpose::Move | Purpose::Spill | Purpose::Reload | Purpose::Padding)
    }

    fn fit(&self, rows: Range<usize>, home: Home, is_definition: bool) -> Range<usize> {
        let writes = |row: usize| self.touches(row, home).1;
        let start = if is_definition {
            let mut work = rows.clone().take_while(|&row| self.listed[row].quad == self.listed[rows.start].quad);
            work.clone().find(|&row| self.passes_values(row)).or_else(|| work.find(|&row| writes(row)))
        } else if self.block_starts.contains(&rows.start) {
            (0..rows.start).rev().take_while(|&row| self.is_move(row)).find(|&row| writes(row))
        } else {
            let found =
                (0..rows.start).rev().take(FARTHEST_MOVE).find(|&row| writes(row) || self.block_starts.contains(&row));
            found.filter(|&row| self.is_move(row) || !writes(row))
        };
        let start = start.unwrap_or(rows.start);
        let is_idle = |&row: &usize| self.is_move(row) && !self.touches(row, home).0;
        start..rows.end - (start + 1..rows.end).rev().take_while(is_idle).count()
    }

    /// The allocator may leave a value in a register that a call destroys, and save it around the call. While the
    /// call runs, it is on the stack.
    fn split_at_calls(&self, rows: Range<usize>, home: Home) -> Vec<(Range<usize>, Home)> {
        let (mut stays, mut start) = (Vec::new(), rows.start);
        for row in rows.clone() {
            let ListedInstruction { instruction, purpose, .. } = &self.listed[row];
            if *purpose != Purpose::Reload || !matches!(home, Home::Register(_)) || !self.touches(row, home).1 {
                continue;
            }
            let Some(call) = (start + 1..row).rev().find(|&earlier| self.passes_values(earlier)) else { continue };
            let slot =
                Home::Stack { base: instruction.memory_base(), offset: instruction.memory_displacement32() as i32 };
            let spill = (start..call).rev().find(|&earlier| self.touches(earlier, slot).1);
            stays
                .extend([(start..spill.map_or(call, |spill| spill + 1), home), (spill.unwrap_or(call)..row + 1, slot)]);
            start = row;
        }
        stays.push((start..rows.end, home));
        stays
    }

    fn uses(&self, stay: &Stay) -> impl Iterator<Item = usize> {
        let is_at_an_end = |row| !stay.spilled && (row == stay.rows.start || row + 1 == stay.rows.end);
        stay.rows.clone().filter(move |&row| {
            self.touches(row, stay.home) != (false, false) || is_at_an_end(row) && self.passes_values(row)
        })
    }
}
