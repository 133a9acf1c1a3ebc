//! Stands in for the library routines that are machine code rather than quads.

use super::calls::Registers;
use super::{ARITHMETIC_FAULT, Machine, SEGMENTATION_FAULT, Stop};
use crate::ir::BlockId;

/// Where a `jmp_buf` says whether it holds a signal mask, which is the next word. The words before it are ours.
const MASK_SAVED_OFFSET: u64 = 64;

impl Machine<'_> {
    /// Does what the routine `name` would with the arguments in the registers.
    pub(super) fn routine(&mut self, name: &str) -> Result<(), Stop> {
        let [a, b, c, ..] = self.registers.integers;
        let result = match name {
            // The C names are here so that a unit can run without the library.
            "memcpy" | "memmove" | "__klc_rep_movsb" => self.memory.copy(b, c, a).map(|()| a)?,
            "memset" | "__klc_rep_stosb" => self.memory.fill(b as u8, c, a).map(|()| a)?,
            // The simulated processor has no extensions.
            "__klc_cpuid" => self.memory.fill(0, 16, c).map(|()| 0)?,
            "setjmp" | "_setjmp" => self.save_place(a, 0).map(|()| 0)?,
            "sigsetjmp" | "__sigsetjmp" => self.save_place(a, b as u32).map(|()| 0)?,
            "__klc_divide_wide" if b >= c => return Err(ARITHMETIC_FAULT),
            "__klc_divide_wide" => {
                let (dividend, divisor) = (u128::from(b) << 64 | u128::from(a), u128::from(c));
                self.registers = Registers::of([(dividend / divisor) as u64, (dividend % divisor) as u64]);
                return self.finish_call();
            }
            "__klc_resume" => self.resume(a).map(|()| b)?,
            "__klc_call_with_registers" => return self.call_with_temps_on_stack(a),
            "__klc_clone" | "__klc_vfork" => return Err(Stop::Unsupported("threads or spawned processes".into())),
            "getcontext" | "setcontext" | "swapcontext" => return Err(Stop::Unsupported(format!("`{name}`"))),
            _ if name.ends_with("_mxcsr") || name.contains("_x87_") => {
                return Err(Stop::Unsupported("the floating-point environment".into()));
            }
            _ => return Err(Stop::Undefined(name.into())),
        };
        self.registers = Registers::of([result]);
        self.finish_call()
    }

    fn save_place(&mut self, buffer: u64, saves_mask: u32) -> Result<(), Stop> {
        let (depth, stack_pointer, frame) = (self.frames.len() as u64, self.stack_pointer, self.frame());
        let words = [depth, frame.slots, frame.block.index() as u64, frame.next as u64, stack_pointer];
        self.memory.write(buffer, words.map(u64::to_le_bytes).as_flattened())?;
        self.memory.store(buffer + MASK_SAVED_OFFSET, 4, saves_mask.into())?;
        self.memory.store(buffer + MASK_SAVED_OFFSET + 8, 8, self.signals.blocked.into())
    }

    fn resume(&mut self, buffer: u64) -> Result<(), Stop> {
        let [depth, slots, block, next, stack_pointer] = [0, 8, 16, 24, 32].map(|at| self.memory.word(buffer + at));
        let (depth, block, next) = (depth? as usize, block? as usize, next? as usize);
        let frame = self.frames.get_mut(depth.wrapping_sub(1)).ok_or(SEGMENTATION_FAULT)?;
        let function = frame.code.function;
        let holds_the_call = function.blocks.raw.get(block).is_some_and(|block| block.range().contains(&next));
        if frame.slots != slots? || !holds_the_call {
            return Err(SEGMENTATION_FAULT);
        }
        (frame.block, frame.next) = (BlockId::new(block), next);
        self.temps.truncate(frame.temps + function.temps.len());
        self.frames.truncate(depth);
        self.stack_pointer = stack_pointer?;
        Ok(())
    }

    /// Lets the collector find the pointers that temporaries hold.
    fn call_with_temps_on_stack(&mut self, collect: u64) -> Result<(), Stop> {
        let caller_stack = self.stack_pointer;
        // The collected heap lies above 4 GiB.
        let mut words: Vec<u64> = self.temps.iter().map(|&temp| temp as u64).filter(|&word| word >> 32 != 0).collect();
        words.sort_unstable();
        words.dedup();
        self.registers = Registers::of([self.push_words(&words)?]);
        self.enter(collect)?;
        self.frame().caller_stack = caller_stack;
        Ok(())
    }
}
