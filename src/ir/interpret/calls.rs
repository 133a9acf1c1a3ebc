//! Frames, and the passing of arguments and results between them (System V psABI 3.2.3).

use super::image::{Code, Prepared};
use super::{Machine, Stop};
use crate::ir::fold::Bits;
use crate::ir::{Attributes, BlockId, Type};

/// What a real frame takes besides its slots: a return address and a few saved registers.
const FRAME_OVERHEAD: u64 = 32;

/// The argument registers, and how many of each kind have been filled or read.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub integers: [u64; 6],
    /// An `f80` result comes back here too.
    floats: [Bits; 8],
    integers_used: usize,
    floats_used: usize,
}

impl Registers {
    pub fn of(integers: impl IntoIterator<Item = u64>) -> Registers {
        let mut registers = Registers::default();
        registers.integers.iter_mut().zip(integers).for_each(|(register, value)| *register = value);
        registers
    }

    /// Puts `value` in the next register of its kind, if one is left.
    pub fn put(&mut self, ty: Type, value: Bits) -> Option<()> {
        if ty.is_integer() {
            *self.integers.get_mut(self.integers_used)? = value as u64;
            self.integers_used += 1;
        } else {
            *self.floats.get_mut(self.floats_used)? = value;
            self.floats_used += 1;
        }
        Some(())
    }

    pub fn take(&mut self, ty: Type) -> Option<Bits> {
        let (value, used) = if ty.is_integer() {
            (Bits::from(*self.integers.get(self.integers_used)?), &mut self.integers_used)
        } else {
            (*self.floats.get(self.floats_used)?, &mut self.floats_used)
        };
        *used += 1;
        Some(value)
    }

    /// Makes the first register of each kind the next again.
    pub fn rewind(&mut self) {
        (self.integers_used, self.floats_used) = (0, 0);
    }
}

#[derive(Default)]
pub struct StackArguments {
    bytes: Vec<u8>,
    align: u64,
}

impl StackArguments {
    pub fn push(&mut self, bytes: &[u8], align: u64) {
        self.bytes.resize(self.bytes.len().next_multiple_of(align.max(8) as usize), 0);
        self.bytes.extend_from_slice(bytes);
        self.align = self.align.max(align);
    }
}

pub struct Frame<'a> {
    pub code: &'a Prepared<'a>,
    pub block: BlockId,
    /// The index of the next quad.
    pub next: usize,
    /// Where this frame's temporaries start.
    pub temps: usize,
    /// The address of its slots.
    pub slots: u64,
    pub entry_stack: u64,
    /// The stack pointer to go back to.
    pub caller_stack: u64,
    pub parameters: Registers,
    /// The address of the next parameter on the stack.
    stack_parameters: u64,
    /// The address of the argument registers of a variadic function.
    saved_registers: u64,
    /// For a signal handler, the signal mask to go back to.
    pub interrupted_mask: Option<u64>,
}

impl Frame<'_> {
    pub fn take_stack_parameter(&mut self, size: u64, align: u64) -> u64 {
        let address = self.stack_parameters.next_multiple_of(align.max(8));
        self.stack_parameters = address + size;
        address
    }

    /// A `va_list` for the parameters not yet read (System V psABI 3.5.7).
    pub fn va_list(&self) -> [u64; 3] {
        let (integers, floats) = (8 * self.parameters.integers_used, 48 + 16 * self.parameters.floats_used);
        let offsets = integers as u64 | (floats as u64) << 32;
        [offsets, self.stack_parameters.next_multiple_of(8), self.saved_registers]
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a function is running")
    }

    pub(super) fn pass(&mut self, ty: Type, value: Bits) {
        if ty == Type::F80 || self.registers.put(ty, value).is_none() {
            let size = ty.size().next_power_of_two().max(8);
            self.stack_arguments.push(&value.to_le_bytes()[..size as usize], size.into());
        }
    }

    pub(super) fn receive(&mut self, ty: Type) -> Result<Bits, Stop> {
        let frame = self.frame();
        if let Some(value) = (ty != Type::F80).then(|| frame.parameters.take(ty)).flatten() {
            return Ok(value);
        }
        let size = ty.size().next_power_of_two().max(8).into();
        let address = frame.take_stack_parameter(size, size);
        self.memory.load(address, ty.size())
    }

    /// Calls the code at `address` with the arguments passed so far.
    pub(super) fn enter(&mut self, address: u64) -> Result<(), Stop> {
        self.burn_fuel()?;
        self.registers.rewind();
        let code = match self.image.code_at(address) {
            Some(Code::Function(code)) if code.has_wide_vectors => {
                return Err(Stop::Unsupported("32-byte vectors".into()));
            }
            Some(Code::Function(code)) => code,
            Some(Code::Undefined(name)) => return self.routine(name),
            _ => return Err(self.memory.fault(address)),
        };
        let (function, caller_stack, parameters) = (code.function, self.stack_pointer, self.registers);
        let StackArguments { bytes, align } = std::mem::take(&mut self.stack_arguments);
        let stack_parameters = self.push(&bytes, align.max(16))?;
        let saved_registers = if function.attributes.contains(Attributes::VARIADIC) {
            let integers = parameters.integers.iter().flat_map(|value| value.to_le_bytes());
            let floats = parameters.floats.iter().flat_map(|value| value.to_le_bytes());
            self.push(&integers.chain(floats).collect::<Vec<u8>>(), 16)?
        } else {
            0
        };
        let slots = self.reserve(code.frame_size + FRAME_OVERHEAD, code.frame_align)?;
        let is_entry = function.attributes.contains(Attributes::ENTRY);
        self.frames.push(Frame {
            code,
            block: function.entry(),
            next: function.blocks[function.entry()].start as usize,
            temps: self.temps.len(),
            slots,
            entry_stack: if is_entry { stack_parameters } else { stack_parameters - 8 },
            caller_stack,
            parameters,
            stack_parameters,
            saved_registers,
            interrupted_mask: None,
        });
        self.temps.resize(self.temps.len() + function.temps.len(), 0);
        Ok(())
    }

    /// Returns from the innermost frame, with the results in the registers.
    pub(super) fn leave(&mut self) -> Result<(), Stop> {
        let frame = self.frames.pop().expect("a function is running");
        self.temps.truncate(frame.temps);
        self.stack_pointer = frame.caller_stack;
        self.registers.rewind();
        match frame.interrupted_mask {
            Some(mask) => self.set_signal_mask(mask),
            None => self.finish_call(),
        }
    }

    /// Lowers the stack pointer, and gives its new value.
    pub(super) fn reserve(&mut self, size: u64, align: u64) -> Result<u64, Stop> {
        let bottom = self.stack_pointer.saturating_sub(size) & !(align - 1);
        let limit = super::image::STACK.start;
        if self.stack_pointer >= limit && bottom < limit {
            // Real code touches each page on the way down, so it faults just past the end.
            self.stack_pointer = limit - 8;
            return Err(self.memory.fault(limit - 8));
        }
        self.stack_pointer = bottom;
        Ok(bottom)
    }

    pub(super) fn push(&mut self, bytes: &[u8], align: u64) -> Result<u64, Stop> {
        let address = self.reserve(bytes.len() as u64, align)?;
        self.memory.write(address, bytes).map(|()| address)
    }

    pub(super) fn push_words(&mut self, words: &[u64]) -> Result<u64, Stop> {
        self.push(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>(), 16)
    }

    #[inline]
    pub(super) fn burn_fuel(&mut self) -> Result<(), Stop> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        Ok(())
    }
}
