//! x86-64 instructions and labels in, bytes and relocations out.
//!
//! iced-x86 encodes each instruction as it arrives. Only jumps and padding wait for [`Assembler::finish`], since
//! their sizes depend on each other. The compiler uses that directly, and [`text`] is the assembler for people.
//!
//! ```
//! use iced_x86::{Code, ConditionCode, Register};
//! use klc_encoder::Assembler;
//!
//! let mut assembler = Assembler::<()>::default();
//! let again = assembler.here();
//! assembler.emit(Code::Dec_rm32, &[Register::ECX.into()]);
//! assembler.jump_if(ConditionCode::ne, again);
//! assert_eq!(assembler.finish(), [0xff, 0xc9, 0x75, 0xfc]);
//! ```

mod layout;
mod operand;
pub mod text;

use iced_x86::{Code, ConditionCode, Encoder, Instruction, OpKind, Register};
use layout::{Gap, GapKind, Point};
pub use operand::{Memory, Operand};

/// A place in the code. Labels compare in the order in which they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(u32);

impl Label {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A four-byte field, left zero, that the linker fills in from the address of `symbol`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation<S> {
    pub offset: u32,
    pub kind: RelocationKind,
    pub symbol: S,
    /// As in ELF, that of a relative field allows for the distance to the end of the instruction.
    pub addend: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    Absolute,
    Relative,
    /// The relative target of a call or jump.
    Branch,
}

/// Assembles one function at a time. `S` is whatever the caller names symbols by.
pub struct Assembler<S> {
    /// Holds the bytes so far, without the gaps.
    encoder: Encoder,
    length: u32,
    gaps: Vec<Gap>,
    labels: Vec<Point>,
    /// Each with the number of gaps before it.
    relocations: Vec<(Relocation<S>, u32)>,
}

impl<S> Default for Assembler<S> {
    fn default() -> Self {
        let encoder = Encoder::new(64);
        Assembler { encoder, length: 0, gaps: Vec::new(), labels: Vec::new(), relocations: Vec::new() }
    }
}

impl<S: Copy> Assembler<S> {
    /// Forgets the last function and keeps its buffers.
    pub fn clear(&mut self) {
        let mut bytes = self.encoder.take_buffer();
        bytes.clear();
        self.encoder.set_buffer(bytes);
        self.length = 0;
        self.gaps.clear();
        self.labels.clear();
        self.relocations.clear();
    }

    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.labels.push(Point::UNBOUND);
        Label(self.labels.len() as u32 - 1)
    }

    /// Makes `label` stand for the next instruction.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.labels[label.index()] = Point { offset: self.length, gaps: self.gaps.len() as u32 };
    }

    /// A new label for the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.new_label();
        self.bind(label);
        label
    }

    /// Appends an instruction.
    ///
    /// # Panics
    /// If the operands are not those that `code` takes.
    #[inline(always)]
    pub fn emit(&mut self, code: Code, operands: &[Operand<S>]) {
        self.emit_with(code, operands, None);
    }

    /// The same for an instruction that may have one more operand.
    #[inline(always)]
    pub fn emit_with(&mut self, code: Code, operands: &[Operand<S>], last: Option<Operand<S>>) {
        let mut instruction = Instruction::default();
        instruction.set_code(code);
        let mut reference = None;
        for (number, operand) in operands.iter().enumerate() {
            reference = operand.apply(&mut instruction, number as u32).or(reference);
        }
        if let Some(last) = last {
            reference = last.apply(&mut instruction, operands.len() as u32).or(reference);
        }
        let start = self.length;
        self.emit_instruction(&instruction);
        if let Some((symbol, addend)) = reference {
            self.relocate_operand(&instruction, start, symbol, addend);
        }
    }

    /// Appends an instruction that refers to no label or symbol.
    #[inline]
    pub fn emit_instruction(&mut self, instruction: &Instruction) {
        match self.encoder.encode(instruction, 0) {
            Ok(length) => self.length += length as u32,
            Err(error) => panic!("cannot encode {:?}: {error}", instruction.code()),
        }
    }

    /// Appends code that has been assembled already.
    pub fn emit_bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.encoder.write_u8(byte);
        }
        self.length += bytes.len() as u32;
    }

    /// Makes the next instruction atomic.
    pub fn lock(&mut self) {
        self.encoder.write_u8(0xf0);
        self.length += 1;
    }

    pub fn call(&mut self, symbol: S) {
        self.branch_to_symbol(Code::Call_rel32_64, symbol);
    }

    pub fn jump_to_symbol(&mut self, symbol: S) {
        self.branch_to_symbol(Code::Jmp_rel32_64, symbol);
    }

    #[inline]
    pub fn jump(&mut self, target: Label) {
        self.jump_if(ConditionCode::None, target);
    }

    /// A jump, in its two-byte form if that reaches.
    #[inline]
    pub fn jump_if(&mut self, condition: ConditionCode, target: Label) {
        self.gaps.push(Gap::new(self.length, GapKind::Jump { condition, target, is_short: true }));
    }

    /// Pads to a multiple of `boundary`, a power of two, unless that takes more than `limit` bytes.
    pub fn align(&mut self, boundary: u8, limit: u8) {
        self.gaps.push(Gap::new(self.length, GapKind::Padding { power: boundary.ilog2() as u8, limit: limit.into() }));
    }

    /// Pads to a multiple of `boundary`, a power of two, however many bytes that takes.
    pub fn align_exactly(&mut self, boundary: u32) {
        self.gaps.push(Gap::new(self.length, GapKind::Padding { power: boundary.ilog2() as u8, limit: boundary }));
    }

    /// Settles the size of every jump and gives the bytes.
    ///
    /// # Panics
    /// If a jump's label was never bound.
    pub fn finish(&mut self) -> Vec<u8> {
        layout::relax(&mut self.gaps, &self.labels);
        let mut fixed = self.encoder.take_buffer();
        for (relocation, _) in &self.relocations {
            fixed[relocation.offset as usize..][..4].fill(0);
        }
        let bytes = layout::fill(&fixed, &self.gaps, &self.labels);
        self.encoder.set_buffer(fixed);
        bytes
    }

    /// Where a label ended up, after [`finish`](Self::finish).
    pub fn offset(&self, label: Label) -> u32 {
        self.labels[label.index()].resolve(&self.gaps)
    }

    /// The relocations in ascending order of offset, after [`finish`](Self::finish).
    pub fn relocations(&self) -> impl Iterator<Item = Relocation<S>> + '_ {
        self.relocations.iter().map(|&(relocation, gaps)| {
            let offset = Point { offset: relocation.offset, gaps }.resolve(&self.gaps);
            Relocation { offset, ..relocation }
        })
    }

    fn branch_to_symbol(&mut self, code: Code, symbol: S) {
        let mut instruction = Instruction::default();
        instruction.set_code(code);
        instruction.set_op0_kind(OpKind::NearBranch64);
        self.emit_instruction(&instruction);
        self.relocate(self.length - 4, RelocationKind::Branch, symbol, -4);
    }

    fn relocate_operand(&mut self, instruction: &Instruction, start: u32, symbol: S, addend: i32) {
        let fields = self.encoder.get_constant_offsets();
        let within = if fields.has_displacement() { fields.displacement_offset() } else { fields.immediate_offset() };
        let offset = start + within as u32;
        if instruction.memory_base() == Register::RIP {
            self.relocate(offset, RelocationKind::Relative, symbol, addend.wrapping_sub((self.length - offset) as i32));
        } else {
            self.relocate(offset, RelocationKind::Absolute, symbol, addend);
        }
    }

    fn relocate(&mut self, offset: u32, kind: RelocationKind, symbol: S, addend: i32) {
        self.relocations.push((Relocation { offset, kind, symbol, addend }, self.gaps.len() as u32));
    }
}
