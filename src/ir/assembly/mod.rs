//! Inline assembly, as far as quads know it.
//!
//! A statement is a `call` whose callee is an [`Assembly`], so the optimiser takes it for unknown code and needs no
//! rule for it. Its inputs are the call's arguments, and its outputs the call's results:
//!
//! ```text
//! asm("add %1, %0" : "+r"(a) : "ri"(b))      (arg, b, , )                                  i32
//!                                            (arg, a, , )                                  i32
//!                                            (call, asm("add %1, %0", "=r,ri,0", ""), , t1) i32 pure
//! ```
//!
//! The front end spells out whatever more GNU C has (labels, flags, the x87 stack) in the template's own text.

mod assemble;
mod constraint;
pub mod template;

use std::sync::Arc;

pub use assemble::{Assembled, assemble};
pub use constraint::{Constraint, Immediates, Registers};
use serde::{Deserialize, Serialize};

use super::SymbolId;
use crate::source::Pos;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    #[default]
    Att,
    Intel,
}

/// One statement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assembly {
    /// It names operands by number, and has no alternatives for dialects.
    pub template: String,
    pub dialect: Dialect,
    pub operands: Vec<Constraint>,
    /// What it overwrites besides its outputs.
    pub clobbers: Registers,
    /// What the template may refer to by name.
    pub names: Vec<Named>,
}

/// A symbol, with what some assembly calls it. Two files may each have a `static` of one name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Named {
    pub name: Box<str>,
    pub symbol: SymbolId,
}

/// All the assembly of one file that stands outside its functions.
#[derive(Clone, Debug)]
pub struct FileAssembly {
    pub text: String,
    pub dialect: Dialect,
    pub pos: Pos,
    /// What the text assembles to.
    pub object: Arc<klc_elf::Object<'static>>,
    /// The symbols that it defines for the rest of the program, and those that it wants from there.
    pub definitions: Vec<Named>,
    pub references: Vec<Named>,
}

impl Assembly {
    pub fn inputs(&self) -> impl Iterator<Item = &Constraint> {
        self.operands.iter().filter(|operand| !operand.is_output)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Constraint> {
        self.operands.iter().filter(|operand| operand.is_output)
    }

    /// Whether its instructions only wait or order memory, so that all it does is to hide values from the optimiser.
    pub fn is_idle(&self) -> bool {
        let mut words = self.template.split([' ', '\t', '\n', ';']);
        words.all(|word| ["", "nop", "pause", "lfence", "sfence", "mfence"].contains(&word))
    }

    /// The place among the inputs of the one that starts in the register of operand number `output`.
    pub fn input_under(&self, output: usize) -> Option<usize> {
        let registers = self.operands[output].registers;
        let is_in_it = |input: &Constraint| match input.tied {
            Some(tied) => usize::from(tied) == output,
            None => registers.is_single() && input.registers == registers,
        };
        self.inputs().position(is_in_it)
    }
}
