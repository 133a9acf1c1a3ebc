//! Shuffles of 32 bytes, where few instructions can move anything from one half to the other.

use super::narrow::{BROADCASTS, blend_mask, order};
use super::pattern::byte_of;
use super::*;
use crate::ir::x86::Instruction::*;

/// The immediate byte of the `vpermq` that exchanges the middle two quadwords.
const MIDDLE_EXCHANGED: u8 = 0b11_01_10_00;
/// The immediate of `vperm2f128` names each half by its number among the inputs' four, or asks for zeros with this.
const ZERO_HALF: u8 = 8;

impl Planner {
    pub(super) fn wide(self, inputs: &[Plan; 2], pattern: Pattern) -> Plan {
        let plain = [self.within_halves(inputs, pattern), Some(self.by_halves(inputs, pattern))];
        let whole = self.whole_halves(inputs, pattern);
        if whole.is_some() || !self.has(Features::AVX2) {
            return cheapest(plain.into_iter().chain([whole]));
        }
        cheapest([self.across(inputs, pattern)].into_iter().chain(plain).chain([
            self.exchange_after(inputs, pattern),
            self.fetch_halves_first(inputs, pattern),
            self.join_halves_after(inputs, pattern),
            self.blend_after(inputs, pattern),
        ]))
    }

    /// A shuffle in which no byte leaves its half.
    fn within_halves(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        if !pattern.stays_in_halves() {
            return None;
        }
        for start in [FIRST, SECOND, ZERO] {
            if pattern.accepts(|index| byte_of(start, index)) {
                return Some(input_at(inputs, start));
            }
        }
        if let Some(mask) = blend_mask(pattern, 4, FIRST, SECOND) {
            return Some(self.step(Blendps, inputs.clone(), mask));
        }
        if !self.has(Features::AVX2) {
            return None;
        }
        let lowered = pattern.map(|byte| byte & !16);
        let common = Pattern::from_fn(16, |index| lowered.at(index).min(lowered.at(index + 16)));
        if lowered.accepts(|index| common.at(index % 16)) {
            return Some(self.narrow(inputs, common));
        }
        let part = |start| {
            self.step(Pshufb, [input_at(inputs, start), Plan::Constant(pattern.part(start, ZERO).control())], 0)
        };
        Some(match pattern.only_input() {
            Some(start) => part(start),
            None => self.either(part(FIRST), part(SECOND)),
        })
    }

    /// Makes each half by itself, and joins them. It always works, and needs only AVX.
    fn by_halves(self, inputs: &[Plan; 2], pattern: Pattern) -> Plan {
        let (low, high) = (self.one_half(inputs, pattern.half(0)), pattern.half(1));
        // An instruction on 16 bytes clears the rest of its register.
        let is_cleared = matches!(&low, Plan::Step(step) if step.size == 16);
        match high.sources().next() {
            None if is_cleared || !high.has_zeros() => low,
            None => Planner { size: 16, ..self }.step(Movaps, [low], 0),
            Some(_) => self.step(Insertf128, [low, self.one_half(inputs, high)], 1),
        }
    }

    /// Sixteen bytes from any of the four halves of the inputs.
    fn one_half(self, inputs: &[Plan; 2], pattern: Pattern) -> Plan {
        let narrow = Planner { size: 16, ..self };
        let Some((halves, rest)) = two_halves(pattern) else {
            let part = |start| self.one_half(inputs, pattern.part(start, ZERO).map(|byte| byte + start));
            return narrow.either(part(FIRST), part(SECOND));
        };
        let fetched = halves.map(|start| match start {
            ANY => Plan::Constant(Vector::ZERO),
            _ if start & 16 == 0 => input_at(inputs, start),
            _ => self.step(Extractf128, [input_at(inputs, start)], 1),
        });
        narrow.narrow(&fetched, rest)
    }

    fn whole_halves(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        let halves = pattern.elements(16)?;
        let number = |start: u8| if start >= ZERO { ZERO_HALF } else { start / 16 };
        let inputs = match pattern.only_input() {
            Some(start) => [input_at(inputs, start), input_at(inputs, start)],
            None => inputs.clone(),
        };
        Some(self.step(Perm2f128, inputs, number(halves[1]) << 4 | number(halves[0])))
    }

    /// One instruction that moves the elements of one input anywhere.
    fn across(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        let start = pattern.only_input().filter(|_| !pattern.has_zeros())?;
        let (input, pattern) = (input_at(inputs, start), pattern.part(start, ANY));
        for (size, instruction) in BROADCASTS {
            if pattern.accepts(|index| index % size) {
                return Some(self.step(instruction, [input], 0));
            }
        }
        if let Some(byte) = order(pattern, 8, 0, [FIRST; 4]) {
            return Some(self.step(Permq, [input], byte));
        }
        let dwords = pattern.elements(4)?;
        let indices = Vector(std::array::from_fn(|at| if at % 4 == 0 { dwords[at / 4] / 4 % 8 } else { 0 }));
        Some(self.step(Permd, [Plan::Constant(indices), input], 0))
    }

    /// What packs two vectors within halves leaves their quadwords alternating, and a `vpermq` sorts them.
    fn exchange_after(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        let before = Pattern::from_fn(32, |index| pattern.at([0, 16, 8, 24][usize::from(index / 8)] + index % 8));
        Some(self.step(Permq, [self.within_halves(inputs, before)?], MIDDLE_EXCHANGED))
    }

    /// Brings the two halves that each half of the result needs to its side.
    fn fetch_halves_first(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        let ((low_halves, low), (high_halves, high)) = (two_halves(pattern.half(0))?, two_halves(pattern.half(1))?);
        let fetched =
            [0, 1].map(|which| self.wide(inputs, Pattern::from_elements(16, &[low_halves[which], high_halves[which]])));
        let high = high.map(|byte| byte + 16);
        self.within_halves(&fetched, Pattern::from_fn(32, |at| if at < 16 { low.at(at) } else { high.at(at - 16) }))
    }

    /// Makes each half of the result on the side where its bytes are, and then joins the two.
    fn join_halves_after(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        let make = |half: Pattern| {
            let side = half.sources().next()? & 16;
            let placed = Pattern::from_fn(32, |index| if index & 16 == side { half.at(index % 16) } else { ANY });
            Some((self.within_halves(inputs, placed)?, side))
        };
        let ((low, low_side), (high, high_side)) = (make(pattern.half(0))?, make(pattern.half(1))?);
        self.whole_halves(&[low, high], Pattern::from_elements(16, &[FIRST + low_side, SECOND + high_side]))
    }

    /// Moves the elements of each input by themselves, and blends them.
    fn blend_after(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        if pattern.only_input().is_some() {
            return None;
        }
        let mask = blend_mask(pattern.choice(), 4, FIRST, SECOND)?;
        let parts = [FIRST, SECOND].map(|start| self.wide(inputs, pattern.part(start, ANY).map(|byte| byte + start)));
        Some(self.step(Blendps, parts, mask))
    }
}

/// If 16 bytes come from only two of the inputs' halves: their starts, and the pattern with those as its inputs.
fn two_halves(mut pattern: Pattern) -> Option<([u8; 2], Pattern)> {
    let mut halves = [ANY; 2];
    for byte in pattern.0.iter_mut().filter(|byte| **byte < ZERO) {
        *byte = slot_for(&mut halves, *byte & !15)? * SECOND + *byte % 16;
    }
    Some((halves, pattern))
}
