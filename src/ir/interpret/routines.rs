//! Stands in for the library routines that are machine code rather than quads.

use super::calls::Registers;
use super::{Machine, Stop};

impl Machine<'_> {
    /// Does what the routine `name` would with the arguments in the registers.
    pub(super) fn routine(&mut self, name: &str) -> Result<(), Stop> {
        let [a, b, c, ..] = self.registers.integers;
        let result = match name {
            // These three let a unit run without the library.
            "memcpy" | "memmove" => self.memory.copy(b, c, a).map(|()| a)?,
            "memset" => self.memory.fill(b as u8, c, a).map(|()| a)?,
            "__klc_call_with_registers" => return self.call_with_temps_on_stack(a),
            _ => return Err(Stop::Undefined(name.into())),
        };
        self.registers = Registers::of([result]);
        self.finish_call()
    }

    /// Lets the collector find the pointers that temporaries hold.
    fn call_with_temps_on_stack(&mut self, collect: u64) -> Result<(), Stop> {
        let caller_stack = self.stack_pointer;
        let mut words: Vec<u64> = self.temps.iter().map(|&temp| temp as u64).filter(|&word| word >> 32 != 0).collect();
        words.sort_unstable();
        words.dedup();
        self.registers = Registers::of([self.push_words(&words)?]);
        self.enter(collect)?;
        self.frame().caller_stack = caller_stack;
        Ok(())
    }
}
