//! The x86-64 back end: one function's quads in, its machine code out.
//!
//! `select` picks instructions, [`regalloc`] gives their values registers, `frame` lays out the stack, and `emit`
//! hands the result to the encoder. `-O0` and optimised builds take the same path. Every threshold is in `tuning`.
//!
//! Invariants:
//! - The code depends on nothing but the function, the [`Options`] and the [`Addressing`], and is the same whatever is recorded.
//! - Symbols lie in the low 2 GB, unless the code is position-independent.
//! - The stack is aligned to 16 at every call, and is touched at least once a page as it grows.
//! - An integer never lives in a vector register unless the quads put it there, so the collector sees every pointer.

mod code;
mod emit;
mod frame;
mod machine;
mod opcodes;
mod options;
mod registers;
mod routines;
mod select;
mod tuning;
mod x87_variables;

pub use code::*;
pub use options::*;
pub use registers::from_dwarf;
pub use routines::routines;

use crate::ir::{Attributes, Function, Op};
use crate::regalloc::{self, Allocator};

/// Compiles functions one after another, reusing its buffers.
pub struct Backend {
    options: Options,
    tables: select::Tables,
    machine: machine::Machine,
    allocator: Allocator,
    frame: frame::Frame,
    buffers: emit::Buffers,
}

impl Backend {
    pub fn new(options: Options) -> Backend {
        let (tables, machine, allocator, frame, buffers) = Default::default();
        Backend { options, tables, machine, allocator, frame, buffers }
    }

    /// # Panics
    /// If the function does not pass [`verify`](crate::ir::verify), or has a vector op that the target does not
    /// [support](crate::target::Target::supports).
    pub fn compile(&mut self, function: &Function) -> MachineCode {
        self.compile_with(function, &Addressing::default())
    }

    /// The same for a function that may refer to other modules.
    pub fn compile_with(&mut self, function: &Function, addressing: &Addressing) -> MachineCode {
        let Backend { options, tables, machine, allocator, frame, buffers } = self;
        select::select(function, options, addressing, tables, machine);
        if !machine.diagnostics.is_empty() {
            machine.constants = Piece::default();
            return MachineCode::refused(function.symbol, std::mem::take(&mut machine.diagnostics));
        }
        if options.optimise && !machine.x87_variables.is_empty() {
            x87_variables::allocate(machine);
        }
        let records_stays = options.record == Record::Listing;
        allocator.run(&mut machine.code, regalloc::Options { plans: options.optimise, records_stays });
        if options.verify
            && let Err(fault) = allocator.check(&machine.code)
        {
            panic!("the register allocation is wrong: {fault:?}");
        }
        frame.lay_out(machine, &allocator.allocation, function.attributes.contains(Attributes::ENTRY));
        let constants = std::mem::take(&mut machine.constants);
        emit::emit(&emit::Input { function, options, machine, tables, allocator, frame }, constants, buffers)
    }
}

/// Whether what a function does to the registers can be told from its own code. A failed check never returns.
pub fn calls_nothing(function: &Function) -> bool {
    function.all_quads().all(|quad| quad.op != Op::Call)
}
