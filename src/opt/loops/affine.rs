//! Addresses as sums of terms, which shows when two of them are a constant distance apart.
//!
//! ```text
//! p + ((4 * i + 1) << 3)       is  p + 32 * i + 8
//! (p + (i << 5)) + 24          is  p + 32 * i + 24, which is 16 bytes on
//! ```

use smallvec::SmallVec;

use crate::ir::*;
use crate::opt::analysis::Defs;
use crate::opt::tuning::evolution::MAX_AFFINE_STEPS;

/// `constant + factor * value + ...`, wrapping at 64 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    /// Sorted, each value once, and no factor 0.
    pub terms: SmallVec<[Term; 4]>,
    pub constant: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// A value narrower than 64 bits stands for its sign extension.
    pub value: Operand,
    pub factor: i64,
}

impl Affine {
    /// The address of a load or a store.
    pub fn of_access(function: &Function, defs: &Defs, access: &Quad) -> Affine {
        let mut sum = Affine { constant: access.arg2.as_small().unwrap_or(0).into(), ..Affine::default() };
        let mut pending: SmallVec<[Term; 8]> = SmallVec::new();
        pending.extend(access.address().map(|value| Term { value, factor: 1 }));
        let mut steps = 0;
        while let Some(Term { value, factor }) = pending.pop() {
            steps += 1;
            if let Some(number) = function.as_int(value) {
                sum.add_constant(number, factor);
            } else if let Some((symbol, offset)) = function.as_address(value) {
                sum.add_constant(offset.into(), factor);
                sum.add_term(symbol.into(), factor);
            } else if steps <= MAX_AFFINE_STEPS
                && let Some(quad) = defs.quad(function, value)
                && let Some(parts) = parts_of(function, &quad)
            {
                pending.extend(parts.iter().map(|part| Term { factor: part.factor.wrapping_mul(factor), ..*part }));
            } else {
                sum.add_term(value, factor);
            }
        }
        sum
    }

    /// `other - self`, if that is a constant.
    pub fn distance_to(&self, other: &Affine) -> Option<i64> {
        (self.terms == other.terms).then_some(other.constant.wrapping_sub(self.constant))
    }

    fn add_constant(&mut self, number: i64, factor: i64) {
        self.constant = self.constant.wrapping_add(number.wrapping_mul(factor));
    }

    fn add_term(&mut self, value: Operand, factor: i64) {
        match self.terms.binary_search_by_key(&value, |term| term.value) {
            Ok(place) => self.terms[place].factor = self.terms[place].factor.wrapping_add(factor),
            Err(place) => self.terms.insert(place, Term { value, factor }),
        }
        self.terms.retain(|term| term.factor != 0);
    }
}

/// The terms that the result of `quad` is the sum of, if it can be taken apart.
fn parts_of(function: &Function, quad: &Quad) -> Option<SmallVec<[Term; 2]>> {
    let term = |value, factor| Term { value, factor };
    // Narrow arithmetic agrees with that on its extensions only if it does not wrap.
    let is_exact = quad.ty == Type::I64 || quad.flags.contains(Flags::NO_SIGNED_WRAP);
    let parts: &[Term] = match (quad.op, function.as_int(quad.arg2)) {
        (Op::SignExtend, _) => &[term(quad.arg1, 1)],
        _ if !is_exact => return None,
        (Op::Add, _) => &[term(quad.arg1, 1), term(quad.arg2, 1)],
        (Op::Sub, _) => &[term(quad.arg1, 1), term(quad.arg2, -1)],
        (Op::Mul, Some(factor)) => &[term(quad.arg1, factor)],
        (Op::ShiftLeft, Some(count @ 0..31)) if quad.ty >= Type::I32 => &[term(quad.arg1, 1 << count)],
        _ => return None,
    };
    Some(SmallVec::from_slice(parts))
}
