//! Emission: allocated machine instructions in, bytes out.
//!
//! What needs to know the registers or the frame is decided here: which two-address instructions need a move,
//! where the moves on edges go, which jumps fall through, how switches search, and where the prologue stands.

mod assembly;
mod flow;
mod inst;
mod intervals;
mod operands;
mod prologue;
mod record;
mod switch;
mod template;
mod variables;

use iced_x86::{Code, Register};
use klc_encoder::Label;
use rustc_hash::FxHashMap;

use self::variables::Step;
use super::frame::Frame;
use super::machine::*;
use super::opcodes::*;
use super::registers::*;
use super::*;
use crate::diagnostic::Diagnostic;
use crate::ir::SymbolId;
use crate::regalloc::{
    Allocation, Allocator, BlockNumber, Class, EdgeNumber, Location, Move, Position, Reg, RegSet, span,
};

/// What an instruction refers to.
#[derive(Clone, Copy)]
enum Reference {
    Direct(Target),
    /// The entry of the global offset table that holds its address.
    Indirect(Target),
    /// The distance from the thread pointer to a thread-local symbol.
    ThreadOffset(SymbolId),
    /// The entry of the global offset table that holds that distance.
    IndirectThreadOffset(SymbolId),
    /// The two entries that say which module has a thread-local symbol, and where in that module's block.
    ThreadIndex(SymbolId),
}

type Assembler = klc_encoder::Assembler<Reference>;
type Operand = klc_encoder::Operand<Reference>;
type Memory = klc_encoder::Memory<Reference>;

/// The buffers of emission, kept from function to function for their memory.
#[derive(Default)]
pub struct Buffers {
    assembler: Assembler,
    blocks: Vec<flow::BlockInfo>,
    /// For each edge, the label of its code if that stands apart.
    detours: Vec<Option<Label>>,
    /// The code that is still to come after the last block.
    out_of_line: Vec<OutOfLine>,
    /// The offset of each jump table among the constants, by its first case.
    tables: FxHashMap<Case, i32>,
    table_entries: Vec<TableEntry>,
    pending: Vec<BlockNumber>,
    notes: record::Notes,
    statements: Vec<assembly::Spliced>,
}

/// An address in a jump table.
struct TableEntry {
    /// Among the constants.
    offset: u32,
    target: Label,
}

#[derive(Clone, Copy)]
enum OutOfLine {
    /// The moves of an edge, and a jump to its target.
    Detour { edge: EdgeNumber, label: Label },
    /// The call for a failed check.
    Panic { inst: Position, label: Label, is_framed: bool },
}

struct Emitter<'a> {
    function: &'a Function,
    options: &'a Options,
    machine: &'a Machine,
    allocation: &'a Allocation,
    frame: &'a Frame,
    buffers: &'a mut Buffers,
    constants: Piece,
    diagnostics: Vec<Diagnostic>,
    align: u32,
    /// Whether the prologue has run on the way here.
    is_framed: bool,
    /// Whether an instruction to come needs the flags as they are.
    flags_are_live: bool,
}

/// Everything that is known about a function when it is emitted.
pub struct Input<'a> {
    pub function: &'a Function,
    pub options: &'a Options,
    pub machine: &'a Machine,
    pub tables: &'a select::Tables,
    pub allocator: &'a Allocator,
    pub frame: &'a Frame,
}

/// Emits a function. Its jump tables are added to `constants`.
pub fn emit(input: &Input, constants: Piece, buffers: &mut Buffers) -> MachineCode {
    let &Input { function, options, machine, allocator, frame, .. } = input;
    buffers.assembler.clear();
    buffers.tables.clear();
    buffers.table_entries.clear();
    buffers.notes.clear();
    let is_hot = options.optimise && !function.attributes.contains(Attributes::COLD);
    let mut emitter = Emitter {
        function,
        options,
        machine,
        allocation: &allocator.allocation,
        frame,
        buffers,
        constants,
        diagnostics: Vec::new(),
        align: function.align.max(if is_hot { tuning::CODE_ALIGN.into() } else { 1 }),
        is_framed: false,
        flags_are_live: false,
    };
    emitter.label_blocks();
    emitter.place_frame();
    emitter.emit_blocks();
    let labels = emitter.address_labels();
    emitter.emit_out_of_line();
    emitter.finish(input, labels)
}

impl Emitter<'_> {
    fn emit_out_of_line(&mut self) {
        // The list may grow meanwhile: a detour can end in a copy of a block with detours of its own.
        let mut next = 0;
        while let Some(&item) = self.buffers.out_of_line.get(next) {
            match item {
                OutOfLine::Detour { edge, label } => self.detour(edge, label, flow::NOTHING),
                OutOfLine::Panic { inst, label, is_framed } => self.panic(inst, label, is_framed),
            }
            next += 1;
        }
        self.buffers.out_of_line.clear();
    }

    fn finish(mut self, input: &Input, labels: Vec<Label>) -> MachineCode {
        let bytes = self.buffers.assembler.finish();
        let assembler = &self.buffers.assembler;
        let mut text =
            Piece { bytes, align: self.align, relocations: assembler.relocations().map(relocation).collect() };
        for &TableEntry { offset, target } in &self.buffers.table_entries {
            let (kind, addend) = (RelocationKind::Absolute64, assembler.offset(target) as i32);
            self.constants.relocations.push(Relocation { offset, kind, target: Target::Text, addend });
        }
        self.constants.relocations.sort_by_key(|relocation| relocation.offset);
        let labels = self.function.labels.iter().zip(labels);
        let labels = labels.map(|(&(symbol, _), label)| (symbol, assembler.offset(label))).collect();
        let records = if self.is_recording() { Some(Box::new(self.records(input, &text.bytes))) } else { None };
        let attachments = self.link_assembly(&mut text);
        let (clobbers, Emitter { function, constants, diagnostics, .. }) = (self.clobbers(), self);
        MachineCode { symbol: function.symbol, text, constants, labels, attachments, diagnostics, clobbers, records }
    }

    /// The registers that the function may change and does not restore.
    fn clobbers(&self) -> RegSet {
        let code = &self.machine.code;
        if !self.options.optimise || !super::calls_nothing(self.function) {
            return !CALLEE_SAVED;
        }
        // The prologue probes the stack through r11, and `vzeroupper` changes every vector register.
        let vectors = if code.widest == Class::Vector32 { RegSet::VECTOR } else { RegSet::EMPTY };
        (self.allocation.written(code) | R11.into() | vectors) - CALLEE_SAVED
    }

    #[inline(always)]
    fn put(&mut self, code: Code, operands: &[Operand]) {
        self.buffers.assembler.emit(code, operands);
    }

    /// `alu operand, value`
    fn put_with_immediate(&mut self, alu: &Alu, width: Width, operand: impl Into<Operand>, value: i32) {
        let (code, kind) = alu.with_immediate(width, value);
        self.put(code, &[operand.into(), Operand::Immediate(kind, value.into())]);
    }
}

fn relocation(relocation: klc_encoder::Relocation<Reference>) -> Relocation {
    use klc_encoder::RelocationKind::*;
    let (kind, target) = match (relocation.kind, relocation.symbol) {
        (_, Reference::Indirect(target)) => (RelocationKind::GotRelative32, target),
        (_, Reference::ThreadOffset(symbol)) => (RelocationKind::ThreadOffset32, Target::Symbol(symbol)),
        (_, Reference::IndirectThreadOffset(symbol)) => (RelocationKind::GotThreadOffset32, Target::Symbol(symbol)),
        (_, Reference::ThreadIndex(symbol)) => (RelocationKind::GeneralDynamic32, Target::Symbol(symbol)),
        (Absolute, Reference::Direct(target)) => (RelocationKind::Absolute32, target),
        (Relative, Reference::Direct(target)) => (RelocationKind::Relative32, target),
        (Branch, Reference::Direct(target)) => (RelocationKind::Call32, target),
    };
    Relocation { offset: relocation.offset, kind, target, addend: relocation.addend }
}
