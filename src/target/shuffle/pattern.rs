//! Where each byte of a shuffle's result comes from.

use crate::ir::{Lanes, Type, Vector};

/// The numbers of the inputs' first bytes, whatever their size.
pub const FIRST: u8 = 0;
pub const SECOND: u8 = 32;
/// A byte that must be 0.
pub const ZERO: u8 = 0xfe;
/// A byte that may be anything.
pub const ANY: u8 = 0xff;

/// For each byte of the result: a byte of an input, [`ZERO`] or [`ANY`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern(pub [u8; 32]);

/// The byte at `offset` in the input that starts at `start`, which may also be `ZERO` or `ANY`.
pub fn byte_of(start: u8, offset: u8) -> u8 {
    if start >= ZERO { start } else { start + offset }
}

impl Pattern {
    /// The pattern whose first `size` bytes come from `source`.
    pub fn from_fn(size: u8, source: impl Fn(u8) -> u8) -> Pattern {
        Pattern(std::array::from_fn(|index| if index < usize::from(size) { source(index as u8) } else { ANY }))
    }

    /// The pattern of a `shuffle` of two vectors of type `ty`.
    pub fn of(ty: Type, lanes: &Lanes) -> Pattern {
        let (size, count) = (ty.lane().size() as u8, ty.lanes() as u8);
        let starts: Vec<u8> = lanes.sources().iter().map(|lane| lane / count * SECOND + lane % count * size).collect();
        Pattern::from_elements(size, &starts)
    }

    /// The pattern of elements of `size` bytes, given the first byte of each.
    pub fn from_elements(size: u8, starts: &[u8]) -> Pattern {
        Pattern::from_fn(size * starts.len() as u8, |index| byte_of(starts[usize::from(index / size)], index % size))
    }

    /// The inverse of that, if the pattern moves whole aligned elements.
    pub fn elements(&self, size: u8) -> Option<Vec<u8>> {
        let mut starts = Vec::new();
        for element in self.0.chunks(size.into()) {
            let known = element.iter().copied().find(|&byte| byte != ANY).unwrap_or(ANY);
            starts.push(if known >= ZERO { known } else { known - known % size });
        }
        self.accepts(|index| byte_of(starts[usize::from(index / size)], index % size)).then_some(starts)
    }

    pub fn at(&self, index: u8) -> u8 {
        self.0[usize::from(index)]
    }

    /// Whether a result whose bytes come from `source` will do.
    pub fn accepts(&self, source: impl Fn(u8) -> u8) -> bool {
        (0..32).all(|index| self.at(index) == ANY || self.at(index) == source(index))
    }

    /// The pattern with each byte that comes from an input replaced.
    pub fn map(&self, replace: impl Fn(u8) -> u8) -> Pattern {
        Pattern(self.0.map(|byte| if byte < ZERO { replace(byte) } else { byte }))
    }

    /// What the input at `start` supplies, as a pattern of a first input, with `rest` for the other input's bytes.
    pub fn part(&self, start: u8, rest: u8) -> Pattern {
        self.map(|byte| if byte & SECOND == start { byte - start } else { rest })
    }

    /// The pattern that picks each byte, without moving it, from the input that it comes from.
    pub fn choice(&self) -> Pattern {
        Pattern::from_fn(
            32,
            |index| if self.at(index) < ZERO { self.at(index) & SECOND | index } else { self.at(index) },
        )
    }

    /// The low (0) or high (1) half of the result, as a pattern of 16 bytes.
    pub fn half(&self, half: u8) -> Pattern {
        Pattern::from_fn(16, |index| self.at(16 * half + index))
    }

    /// The bytes of the inputs that are used.
    pub fn sources(&self) -> impl Iterator<Item = u8> {
        self.0.into_iter().filter(|&byte| byte < ZERO)
    }

    /// Where the only input that is used starts, unless both are.
    pub fn only_input(&self) -> Option<u8> {
        [FIRST, SECOND].into_iter().find(|&start| self.sources().all(|byte| byte & SECOND == start))
    }

    pub fn has_zeros(&self) -> bool {
        self.0.contains(&ZERO)
    }

    /// Whether no byte crosses between the low and the high half of a vector.
    pub fn stays_in_halves(&self) -> bool {
        (0..32).all(|index| self.at(index) >= ZERO || self.at(index) & 16 == index & 16)
    }

    /// The second operand of a `pshufb` that does this, whose top bits ask for zeros.
    pub fn control(&self) -> Vector {
        Vector(self.0.map(|byte| if byte < ZERO { byte % 16 } else { 0x80 }))
    }
}
