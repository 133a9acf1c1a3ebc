//! x86-64 instructions and labels in, bytes and relocations out.
//!
//! Each instruction is encoded as it arrives, by iced-x86 or from a template that it made. Only jumps and padding wait
//! for [`Assembler::finish`], since their sizes depend on each other. The compiler uses that directly, and [`text`] is
//! the assembler for people.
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
mod template;
pub mod text;

use iced_x86::{Code, ConditionCode, Instruction};
use layout::{Gap, GapKind, Point};
pub use operand::{Memory, Operand};
use template::{Numbers, Shape, Templates};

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
    templates: Templates,
    /// The bytes so far, without the gaps.
    fixed: Vec<u8>,
    gaps: Vec<Gap>,
    labels: Vec<Point>,
    /// Each with the number of gaps before it.
    relocations: Vec<(Relocation<S>, u32)>,
}

impl<S> Default for Assembler<S> {
    fn default() -> Self {
        let templates = Templates::new();
        Assembler { templates, fixed: Vec::new(), gaps: Vec::new(), labels: Vec::new(), relocations: Vec::new() }
    }
}

impl<S: Copy> Assembler<S> {
    /// Forgets the last function and keeps its buffers.
    pub fn clear(&mut self) {
        self.fixed.clear();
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
        self.labels[label.index()] = Point { offset: self.length(), gaps: self.gaps.len() as u32 };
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
        let (mut shape, mut numbers, mut reference) = (Shape::of(code), Numbers::default(), None);
        for (place, &operand) in operands.iter().enumerate() {
            shape.add(place, operand, &mut numbers);
            reference = operand.reference().or(reference);
        }
        if let Some(last) = last {
            shape.add(operands.len(), last, &mut numbers);
            reference = last.reference().or(reference);
        }
        let field = self.length() + self.templates.encode(shape, numbers, &mut self.fixed);
        if let Some((symbol, addend, kind)) = reference {
            self.relocate(field, kind, symbol, addend);
        }
    }

    /// Appends an instruction that refers to no label or symbol.
    pub fn emit_instruction(&mut self, instruction: &Instruction) {
        self.templates.encode_once(instruction, &mut self.fixed);
    }

    /// Appends code that has been assembled already.
    pub fn emit_bytes(&mut self, bytes: &[u8]) {
        self.fixed.extend_from_slice(bytes);
    }

    /// Makes the next instruction atomic.
    pub fn lock(&mut self) {
        self.fixed.push(0xf0);
    }

    pub fn call(&mut self, symbol: S) {
        self.branch_to_symbol(0xe8, symbol);
    }

    pub fn jump_to_symbol(&mut self, symbol: S) {
        self.branch_to_symbol(0xe9, symbol);
    }

    #[inline]
    pub fn jump(&mut self, target: Label) {
        self.jump_if(ConditionCode::None, target);
    }

    /// A jump, in its two-byte form if that reaches.
    #[inline]
    pub fn jump_if(&mut self, condition: ConditionCode, target: Label) {
        self.gaps.push(Gap::new(self.length(), GapKind::Jump { condition, target, is_short: true }));
    }

    /// Pads to a multiple of `boundary`, a power of two, unless that takes more than `limit` bytes.
    pub fn align(&mut self, boundary: u8, limit: u8) {
        self.gaps
            .push(Gap::new(self.length(), GapKind::Padding { power: boundary.ilog2() as u8, limit: limit.into() }));
    }

    /// Pads to a multiple of `boundary`, a power of two, however many bytes that takes.
    pub fn align_exactly(&mut self, boundary: u32) {
        self.gaps.push(Gap::new(self.length(), GapKind::Padding { power: boundary.ilog2() as u8, limit: boundary }));
    }

    /// Settles the size of every jump and gives the bytes.
    ///
    /// # Panics
    /// If a jump's label was never bound.
    pub fn finish(&mut self) -> Vec<u8> {
        layout::relax(&mut self.gaps, &self.labels);
        layout::fill(&self.fixed, &self.gaps, &self.labels)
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

    #[inline]
    fn length(&self) -> u32 {
        self.fixed.len() as u32
    }

    fn branch_to_symbol(&mut self, opcode: u8, symbol: S) {
        self.fixed.extend_from_slice(&[opcode, 0, 0, 0, 0]);
        self.relocate(self.length() - 4, RelocationKind::Branch, symbol, 0);
    }

    /// Leaves the field at `offset`, in the last instruction, to the linker.
    fn relocate(&mut self, offset: u32, kind: RelocationKind, symbol: S, mut addend: i32) {
        if kind != RelocationKind::Absolute {
            addend = addend.wrapping_sub((self.length() - offset) as i32);
        }
        self.relocations.push((Relocation { offset, kind, symbol, addend }, self.gaps.len() as u32));
    }
}
