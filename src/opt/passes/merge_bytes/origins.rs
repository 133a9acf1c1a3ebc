//! Where each byte of an integer comes from, through shifts, masks and changes of width.

use crate::ir::*;
use crate::opt::analysis::Defs;
use crate::opt::tuning::merge_bytes::MAX_TRACED_QUADS;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Zero,
    /// A byte of a temporary, counted from the least significant.
    Byte(TempId, i32),
}

/// The least significant byte first. Those beyond the value's type are zero.
pub type Origins = [Origin; 8];

pub fn origins_of(function: &Function, defs: &Defs, temp: TempId) -> Origins {
    Tracer { function, defs, budget: MAX_TRACED_QUADS }.trace(temp)
}

/// Numbers that run up or down by one.
#[derive(Clone, Copy)]
pub struct Run {
    pub lowest: i32,
    pub is_reversed: bool,
}

impl Run {
    pub fn of(numbers: &[i32]) -> Option<Run> {
        let has_step = |step: i32| numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
        if has_step(1) {
            Some(Run { lowest: numbers[0], is_reversed: false })
        } else if has_step(-1) {
            Some(Run { lowest: numbers[numbers.len() - 1], is_reversed: true })
        } else {
            None
        }
    }
}

/// The one temporary of which these are neighbouring bytes, and which bytes they are.
pub fn run_in_temp(origins: &[Origin]) -> Option<(TempId, Run)> {
    let Origin::Byte(source, _) = origins[0] else { return None };
    let mut numbers = Vec::new();
    for &origin in origins {
        match origin {
            Origin::Byte(temp, number) if temp == source => numbers.push(number),
            _ => return None,
        }
    }
    Some((source, Run::of(&numbers)?))
}

struct Tracer<'a> {
    function: &'a Function,
    defs: &'a Defs,
    budget: u32,
}

impl Tracer<'_> {
    /// A temporary that is not made by moving whole bytes is the origin of its own.
    fn trace(&mut self, temp: TempId) -> Origins {
        let size = self.function.temps[temp].ty.size() as usize;
        let mut origins =
            self.through_definition(temp).unwrap_or(std::array::from_fn(|at| Origin::Byte(temp, at as i32)));
        origins[size..].fill(Origin::Zero);
        origins
    }

    fn through_definition(&mut self, temp: TempId) -> Option<Origins> {
        self.budget = self.budget.checked_sub(1)?;
        let quad = self.defs.quad(self.function, temp.into()).filter(|quad| quad.ty.is_integer())?;
        let (input, size) = (quad.arg1.as_temp()?, quad.ty.size() as usize);
        let mut origins;
        match quad.op {
            Op::Or | Op::Xor | Op::Add => return self.combine(input, quad.arg2.as_temp()?),
            Op::ZeroExtend | Op::Truncate => origins = self.trace(input),
            Op::SignExtend => {
                origins = self.trace(input);
                return (origins[size - 1] == Origin::Zero).then_some(origins);
            }
            Op::SwapBytes => {
                origins = self.trace(input);
                origins[..size].reverse();
            }
            Op::And => return self.mask(input, self.function.as_int(quad.arg2)?),
            Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned | Op::RotateLeft | Op::RotateRight => {
                return self.shift(temp, &quad, input);
            }
            _ => return None,
        }
        Some(origins)
    }

    /// At each place, one of the two must have a zero.
    fn combine(&mut self, left: TempId, right: TempId) -> Option<Origins> {
        let mut origins = self.trace(right);
        for (origin, other) in origins.iter_mut().zip(self.trace(left)) {
            match (*origin, other) {
                (_, Origin::Zero) => {}
                (Origin::Zero, _) => *origin = other,
                _ => return None,
            }
        }
        Some(origins)
    }

    fn mask(&mut self, input: TempId, mask: i64) -> Option<Origins> {
        let mut origins = self.trace(input);
        for (origin, byte) in origins.iter_mut().zip(mask.to_le_bytes()) {
            match byte {
                0 => *origin = Origin::Zero,
                0xff => {}
                _ => return None,
            }
        }
        Some(origins)
    }

    fn shift(&mut self, result: TempId, quad: &Quad, input: TempId) -> Option<Origins> {
        let (bits, size) = (usize::try_from(self.function.as_int(quad.arg2)?).ok()?, quad.ty.size() as usize);
        if bits % 8 != 0 || bits / 8 >= size {
            return None;
        }
        let (count, mut origins) = (bits / 8, self.trace(input));
        let bytes = &mut origins[..size];
        if matches!(quad.op, Op::ShiftLeft | Op::RotateLeft) {
            bytes.rotate_right(count);
        } else {
            bytes.rotate_left(count);
        }
        match quad.op {
            Op::ShiftLeft => bytes[..count].fill(Origin::Zero),
            Op::ShiftRightUnsigned => bytes[size - count..].fill(Origin::Zero),
            // The copies of the sign are new bytes, which a mask or a truncation may yet drop.
            Op::ShiftRight => {
                for (at, byte) in bytes.iter_mut().enumerate().skip(size - count) {
                    *byte = Origin::Byte(result, at as i32);
                }
            }
            _ => {}
        }
        Some(origins)
    }
}
