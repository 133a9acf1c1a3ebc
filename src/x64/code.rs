//! What the back end makes of a function.

use std::ops::Range;

use iced_x86::{Instruction, Register};
use index_vec::IndexVec;
use klc_elf::dwarf::{Frame, FramePlace, Located};
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::ir::assembly::{Dialect, Named};
use crate::ir::{BlockId, SlotId, SymbolId, TempId, VariableId};
use crate::regalloc::RegSet;
use crate::source::Pos;

#[derive(Clone, Debug)]
pub struct MachineCode {
    pub symbol: SymbolId,
    pub text: Piece,
    /// The function's own read-only data: float and vector constants, jump tables and sites. Often empty.
    pub constants: Piece,
    /// The offset in `text` of each of the function's [labels](crate::ir::Function::labels).
    pub labels: Vec<(SymbolId, u32)>,
    /// What its inline assembly makes besides code for `text`. Nearly always empty.
    pub attachments: Vec<Attachment>,
    /// What is wrong with its inline assembly. After an error the code is of no use.
    pub diagnostics: Vec<Diagnostic>,
    /// The registers that a call of it may change.
    pub clobbers: RegSet,
    /// Present from [`Record::Debug`](super::Record) on.
    pub records: Option<Box<Records>>,
}

impl MachineCode {
    pub(super) fn refused(symbol: SymbolId, diagnostics: Vec<Diagnostic>) -> MachineCode {
        let (text, constants, labels, attachments) = Default::default();
        MachineCode { symbol, text, constants, labels, attachments, diagnostics, clobbers: RegSet::ALL, records: None }
    }
}

/// The sections, symbols and unusual relocations of one statement of inline assembly.
#[derive(Clone, Debug)]
pub struct Attachment {
    /// Its first section stands for the statement's code, which starts at `offset` in the function's text.
    pub object: klc_elf::Object<'static>,
    pub offset: u32,
    /// What the object's names stand for.
    pub names: Vec<Named>,
}

/// A statement of inline assembly, as the assembler was given it.
#[derive(Clone, Debug)]
pub struct ListedAssembly {
    pub offsets: Range<u32>,
    pub text: String,
    pub dialect: Dialect,
    /// The made-up names by which it refers to its operands' symbols.
    pub stand_ins: Vec<Named>,
}

/// Bytes that the linker places as one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub bytes: Vec<u8>,
    pub align: u32,
    /// In ascending order of offset, each over zeros.
    pub relocations: Vec<Relocation>,
}

impl Piece {
    /// Adds bytes at the next multiple of `align`, and gives their offset.
    pub(super) fn append(&mut self, bytes: &[u8], align: u32) -> u32 {
        let offset = self.bytes.len().next_multiple_of(align as usize);
        self.bytes.resize(offset, 0);
        self.bytes.extend_from_slice(bytes);
        self.align = self.align.max(align);
        offset as u32
    }
}

/// As in ELF: the addend of a relative kind already allows for the distance to the end of the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u32,
    pub kind: RelocationKind,
    pub target: Target,
    pub addend: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RelocationKind {
    /// `R_X86_64_64`, only in constants.
    Absolute64,
    /// `R_X86_64_32S`: the address is below 2 GB, so it makes no difference how the processor extends it.
    Absolute32,
    /// `R_X86_64_PC32`.
    Relative32,
    /// `R_X86_64_PLT32`: the target of a call or jump.
    Call32,
    /// `R_X86_64_REX_GOTPCRELX`, on a `mov` that a linker may turn into `lea`. Only in position-independent code.
    GotRelative32,
    /// `R_X86_64_TPOFF32`: the distance from the thread pointer to a thread-local symbol.
    ThreadOffset32,
    /// `R_X86_64_GOTTPOFF`: the entry of the global offset table that holds it. Only in position-independent code.
    GotThreadOffset32,
    /// `R_X86_64_TLSGD`: the argument of `__tls_get_addr`. Only in code for a shared library.
    GeneralDynamic32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Symbol(SymbolId),
    /// The start of this function's `text`.
    Text,
    /// The start of this function's `constants`.
    Constants,
}

/// What debuggers and listings need to know. All offsets are into `text`, and ascend.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// The offsets at which the source position changes.
    pub lines: Vec<(u32, Pos)>,
    /// Where a debugger should stop on entry: the frame is made and the parameters are in their slots.
    pub body_start: u32,
    /// How to unwind the frame from any instruction. The first row is at offset 0.
    pub frame: Frame,
    /// `None` for a slot that the code never uses.
    pub slots: IndexVec<SlotId, Option<SlotPlace>>,
    /// If the function's variables are tracked: the offsets at which the code of a quad starts, with its index.
    pub quads: Vec<(u32, u32)>,
    /// Likewise: where each variable is. For one that has a slot, a place with no parts says that that is out of date.
    pub variables: IndexVec<VariableId, Vec<Located>>,
    /// The rest is empty below [`Record::Listing`](super::Record). Padding is listed too, so there are no gaps.
    pub instructions: Vec<ListedInstruction>,
    /// Where each block that has code starts.
    pub blocks: Vec<(u32, BlockId)>,
    pub intervals: Vec<LiveInterval>,
    pub assemblies: Vec<ListedAssembly>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotPlace {
    /// The slot as instructions name it: `[base + offset]`.
    pub base: Register,
    pub offset: i32,
    pub from_cfa: i32,
    /// 1, except that a slot aligned to more than 16 starts at the address above rounded down to a multiple of this.
    pub round_down_to: u32,
}

impl SlotPlace {
    pub fn in_frame(self) -> FramePlace {
        FramePlace { offset: self.from_cfa, align: self.round_down_to }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ListedInstruction {
    /// As decoded from `text` placed at address 0: `ip` is its offset, and a relocated field reads as zero.
    pub instruction: Instruction,
    /// The index of the quad that it was made for.
    pub quad: Option<u32>,
    pub pos: Pos,
    pub purpose: Purpose,
}

/// Why an instruction is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It does the work of its quad.
    Quad,
    Prologue,
    Epilogue,
    /// The allocator stores a value in the frame.
    Spill,
    /// The allocator loads a value from the frame.
    Reload,
    /// The allocator moves a value between registers.
    Move,
    /// The out-of-line path of a failed check.
    Panic,
    Padding,
}

/// The life of one value.
#[derive(Clone, Debug)]
pub struct LiveInterval {
    /// `None` for a value that instruction selection made up.
    pub temp: Option<TempId>,
    /// The offsets over which it is live. A gap is a lifetime hole, and a change of home is a split.
    pub ranges: Vec<(Range<u32>, Home)>,
    /// The offsets of the instructions that write or read it.
    pub uses: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Register(Register),
    /// Spilled to `[base + offset]`.
    Stack {
        base: Register,
        offset: i32,
    },
    /// Nowhere: it is a constant, made again when needed.
    Rematerialised,
}

/// A library routine that cannot be written in C. It refers to no symbol.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}
