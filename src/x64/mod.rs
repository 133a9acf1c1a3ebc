//! The x86-64 back end.

mod code;
mod options;

pub use code::*;
pub use options::*;

use crate::ir::Function;

/// Compiles functions one after another, reusing its buffers.
pub struct Backend {
    options: Options,
}

impl Backend {
    pub fn new(options: Options) -> Backend {
        Backend { options }
    }

    pub fn compile(&mut self, function: &Function) -> MachineCode {
        todo!("compile {:?} with {:?}", function.symbol, self.options)
    }
}

/// The library routines that cannot be written in C.
pub fn routines() -> Vec<Routine> {
    Vec::new()
}
