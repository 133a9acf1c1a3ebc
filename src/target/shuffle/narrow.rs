//! Shuffles of 16 bytes. A planner for 32 bytes does the same to both halves.

use super::pattern::byte_of;
use super::*;
use crate::ir::x86::Instruction::*;

/// The starts of the two operands of an instruction.
const PAIRS: [(u8, u8); 8] = [
    (FIRST, FIRST),
    (SECOND, SECOND),
    (FIRST, SECOND),
    (SECOND, FIRST),
    (FIRST, ZERO),
    (SECOND, ZERO),
    (ZERO, FIRST),
    (ZERO, SECOND),
];
/// For each size of element, the instructions that interleave the low and the high halves of two vectors.
const UNPACKS: [(u8, Instruction, Instruction); 4] =
    [(8, Punpcklqdq, Punpckhqdq), (4, Punpckldq, Punpckhdq), (2, Punpcklwd, Punpckhwd), (1, Punpcklbw, Punpckhbw)];
/// For each size of element, its left and right shifts, and what they count for each byte.
const SHIFTS: [(u8, Instruction, Instruction, u8); 4] =
    [(2, Psllwi, Psrlwi, 8), (4, Pslldi, Psrldi, 8), (8, Psllqi, Psrlqi, 8), (16, Pslldq, Psrldq, 1)];
pub const BROADCASTS: [(u8, Instruction); 4] = [(8, Pbroadcastq), (4, Pbroadcastd), (2, Pbroadcastw), (1, Pbroadcastb)];

/// The immediate byte that picks four elements of `size` bytes for the result's bytes from `first` on, if one does.
/// Each is one of the four elements from its entry in `starts` on.
pub fn order(pattern: Pattern, size: u8, first: u8, starts: [u8; 4]) -> Option<u8> {
    let mut order = 0;
    for (place, start) in (0..).zip(starts) {
        let fits = |&choice: &u8| {
            let wanted = |offset| pattern.at(first + place * size + offset);
            (0..size).all(|offset| [ANY, byte_of(start, choice * size + offset)].contains(&wanted(offset)))
        };
        order |= [place, 0, 1, 2, 3].into_iter().find(fits)? << (2 * place);
    }
    Some(order)
}

/// The immediate byte that blends eight or fewer elements of `size` bytes from two operands, if one does.
pub fn blend_mask(pattern: Pattern, size: u8, left: u8, right: u8) -> Option<u8> {
    let mut mask = 0;
    for index in 0..(8 * size).min(32) {
        if pattern.at(index) == byte_of(right, index) {
            mask |= 1 << (index / size);
        }
    }
    let source = |index| byte_of(if mask >> (index / size % 8) & 1 == 1 { right } else { left }, index);
    pattern.accepts(source).then_some(mask)
}

impl Planner {
    pub(super) fn narrow(self, inputs: &[Plan; 2], pattern: Pattern) -> Plan {
        if let Some(plan) = self.at_once(inputs, pattern) {
            return plan;
        }
        let Some(start) = pattern.only_input() else { return self.combine(inputs, pattern) };
        let (input, alone) = (input_at(inputs, start), pattern.part(start, ANY));
        if self.has(Features::SSSE3) {
            return self.step(Pshufb, [input, Plan::Constant(Vector::twice(alone.control().halves()[0]))], 0);
        }
        match alone.elements(2) {
            Some(_) if alone.has_zeros() => {
                let moved = self.permute(input, Pattern(alone.0.map(|byte| if byte == ZERO { ANY } else { byte })));
                self.clear(moved, alone)
            }
            Some(words) => self.permute_words(input, &words[..8]),
            None => cheapest([
                self.pack(inputs, pattern),
                self.double_bytes(&input, alone),
                Some(self.permute_bytes(&input, alone)),
            ]),
        }
    }

    /// A shuffle of one input.
    fn permute(self, input: Plan, pattern: Pattern) -> Plan {
        self.narrow(&[input.clone(), input], pattern)
    }

    /// Makes the zeros that a pattern asks for.
    fn clear(self, input: Plan, pattern: Pattern) -> Plan {
        let mask = Vector(std::array::from_fn(|index| if pattern.0[index % 16] == ZERO { 0 } else { 0xff }));
        self.step(Pand, [input, Plan::Constant(mask)], 0)
    }

    /// A plan of one instruction or none.
    fn at_once(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        for start in [FIRST, SECOND, ZERO] {
            if pattern.accepts(|index| byte_of(start, index)) {
                return Some(input_at(inputs, start));
            }
        }
        if let Some(start) = pattern.only_input()
            && let Some(plan) = self.unary(input_at(inputs, start), pattern.part(start, ANY))
        {
            return Some(plan);
        }
        for (left, right) in PAIRS {
            if let Some((instruction, byte)) = self.binary(pattern, left, right) {
                return Some(self.step(instruction, [input_at(inputs, left), input_at(inputs, right)], byte));
            }
        }
        None
    }

    fn unary(self, input: Plan, pattern: Pattern) -> Option<Plan> {
        if let Some(byte) = order(pattern, 4, 0, [FIRST; 4]) {
            return Some(self.step(Pshufd, [input], byte));
        }
        for (instruction, first) in [(Pshuflw, 0), (Pshufhw, 8)] {
            if pattern.accepts(|index| if index & 8 == first { pattern.at(index) } else { index })
                && let Some(byte) = order(pattern, 2, first, [first; 4])
            {
                return Some(self.step(instruction, [input], byte));
            }
        }
        for (size, left, right, unit) in SHIFTS {
            for count in 1..size {
                if pattern.accepts(|index| if index % size >= count { index - count } else { ZERO }) {
                    return Some(self.step(left, [input], count * unit));
                }
                if pattern.accepts(|index| if index % size + count < size { index + count } else { ZERO }) {
                    return Some(self.step(right, [input], count * unit));
                }
            }
        }
        for (size, instruction) in BROADCASTS {
            if self.size == 16 && self.has(Features::AVX2) && pattern.accepts(|index| index % size) {
                return Some(self.step(instruction, [input], 0));
            }
        }
        if pattern.accepts(|index| if pattern.at(index) == ZERO { ZERO } else { index }) {
            return Some(self.clear(input, pattern));
        }
        None
    }

    /// An instruction that does it all with these operands, and its immediate byte.
    fn binary(self, pattern: Pattern, left: u8, right: u8) -> Option<(Instruction, u8)> {
        if self.has(Features::SSE4_1) {
            if let Some(mask) = blend_mask(pattern, 4, left, right) {
                return Some((Blendps, if self.size == 32 { mask << 4 | mask } else { mask }));
            }
            if let Some(mask) = blend_mask(pattern, 2, left, right) {
                return Some((Pblendw, mask));
            }
        } else if pattern.accepts(|index| byte_of(if index < 4 { right } else { left }, index)) {
            return Some((Movss, 0));
        }
        for (size, low, high) in UNPACKS {
            for (instruction, first) in [(low, 0), (high, 8)] {
                let side = |index: u8| if (index / size).is_multiple_of(2) { left } else { right };
                if pattern.accepts(|index| byte_of(side(index), first + index / (2 * size) * size + index % size)) {
                    return Some((instruction, 0));
                }
            }
        }
        if self.has(Features::SSSE3) {
            for count in 1..16 {
                let source = |at: u8| byte_of(if at < 16 { right } else { left }, at % 16);
                if pattern.accepts(|index| source(index + count)) {
                    return Some((Palignr, count));
                }
            }
        }
        Some((Shufps, order(pattern, 4, 0, [left, left, right, right])?))
    }

    /// A shuffle that needs both inputs.
    fn combine(self, inputs: &[Plan; 2], pattern: Pattern) -> Plan {
        let parts =
            |rest| [FIRST, SECOND].map(|start| self.permute(input_at(inputs, start), pattern.part(start, rest)));
        let [first, second] = parts(ZERO);
        cheapest([
            self.pack(inputs, pattern),
            self.at_once(&parts(ANY), pattern.choice()),
            self.gather_dwords(inputs, pattern),
            self.interleave(inputs, pattern),
            Some(self.either(first, second)),
        ])
    }

    /// Takes two doublewords from each input with `shufps`, and then puts them in order.
    fn gather_dwords(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        let (mut taken, mut rest) = ([ANY; 4], pattern);
        for byte in rest.0.iter_mut().filter(|byte| **byte < ZERO) {
            let first = *byte / SECOND * 2;
            let slot = slot_for(&mut taken[first.into()..][..2], *byte & !3)?;
            *byte = 4 * (first + slot) + *byte % 4;
        }
        Some(self.permute(self.at_once(inputs, Pattern::from_elements(4, &taken))?, rest))
    }

    /// If the inputs take turns, brings each one's elements to its low half and unpacks them.
    fn interleave(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        for (size, unpack, _) in UNPACKS {
            let sides =
                [0, size].map(|turn| Pattern::from_fn(8, |at| pattern.at(at / size * 2 * size + turn + at % size)));
            if sides.iter().all(|side| side.only_input().is_some()) {
                return Some(self.step(unpack, sides.map(|side| self.narrow(inputs, side)), 0));
            }
        }
        None
    }

    /// The even or odd bytes or words of two operands. Packing saturates, so each is first extended over its pair.
    fn pack(self, inputs: &[Plan; 2], pattern: Pattern) -> Option<Plan> {
        for (left, right) in PAIRS {
            for (size, first) in [(1, 0), (1, 1), (2, 0), (2, 2)] {
                let side = |index| if index < 8 { left } else { right };
                if !pattern.accepts(|index| byte_of(side(index), index % 8 / size * 2 * size + first + index % size)) {
                    continue;
                }
                let extended = [left, right].map(|start| match (input_at(inputs, start), size, first) {
                    (input, ..) if start == ZERO => input,
                    (input, 1, 0) => self.clear(input, Pattern::from_elements(1, &[FIRST, ZERO].repeat(8))),
                    (input, 1, _) => self.step(Psrlwi, [input], 8),
                    (input, _, 0) => self.step(Psradi, [self.step(Pslldi, [input], 16)], 16),
                    (input, ..) => self.step(Psradi, [input], 16),
                });
                return Some(self.step(if size == 1 { Packuswb } else { Packssdw }, extended, 0));
            }
        }
        None
    }

    // The rest makes up for the lack of `pshufb`.

    /// SSE2 can move doublewords anywhere, but words only within their eight bytes.
    fn permute_words(self, input: Plan, words: &[u8]) -> Plan {
        let plans = [self.dwords_then_words(&input, words), self.words_then_dwords(&input, words)];
        if plans.iter().any(Option::is_some) {
            return cheapest(plans);
        }
        let pattern = Pattern::from_elements(2, words);
        let from = |first| self.permute(input.clone(), pattern.map(|byte| if byte & 8 == first { byte } else { ZERO }));
        self.either(from(0), from(8))
    }

    fn dwords_then_words(self, input: &Plan, words: &[u8]) -> Option<Plan> {
        let (mut dwords, mut moved) = ([ANY; 4], [ANY; 8]);
        for (place, &word) in words.iter().enumerate().filter(|(_, word)| **word != ANY) {
            let first = place / 4 * 2;
            moved[place] = 4 * (first as u8 + slot_for(&mut dwords[first..][..2], word & !3)?) + word % 4;
        }
        Some(self.words_in_place(self.permute(input.clone(), Pattern::from_elements(4, &dwords)), moved))
    }

    fn words_then_dwords(self, input: &Plan, words: &[u8]) -> Option<Plan> {
        let (mut pairs, mut moved, mut dwords) = ([ANY; 4], [ANY; 8], [ANY; 4]);
        for (place, pair) in words.chunks(2).enumerate().filter(|(_, pair)| *pair != [ANY; 2]) {
            let [low, high] = [0, 1].map(|which| if pair[which] == ANY { pair[1 - which] } else { pair[which] });
            if low / 8 != high / 8 {
                return None;
            }
            let first = usize::from(low / 8 * 2);
            let slot = first + usize::from(slot_for(&mut pairs[first..][..2], low << 4 | high)?);
            (moved[2 * slot], moved[2 * slot + 1], dwords[place]) = (low, high, 4 * slot as u8);
        }
        Some(self.permute(self.words_in_place(input.clone(), moved), Pattern::from_elements(4, &dwords)))
    }

    /// Moves words within each eight bytes.
    fn words_in_place(self, mut input: Plan, words: [u8; 8]) -> Plan {
        let pattern = Pattern::from_elements(2, &words);
        for first in [0, 8] {
            input = self.permute(input, Pattern::from_fn(16, |at| if at & 8 == first { pattern.at(at) } else { at }));
        }
        input
    }

    /// If each word of the result is one of the first eight bytes twice, makes those words and then moves them.
    fn double_bytes(self, input: &Plan, pattern: Pattern) -> Option<Plan> {
        let source = |index: u8| pattern.at(index).min(pattern.at(index ^ 1));
        if pattern.has_zeros() || !pattern.accepts(source) || pattern.sources().any(|byte| byte >= 8) {
            return None;
        }
        let words =
            Pattern::from_fn(16, |index| if source(index) == ANY { ANY } else { 2 * source(index) + index % 2 });
        Some(self.permute(self.step(Punpcklbw, [input.clone(), input.clone()], 0), words))
    }

    /// Moves bytes with the words that they are in: once for each way from one byte of a word to one of another.
    fn permute_bytes(self, input: &Plan, pattern: Pattern) -> Plan {
        let mut result = None;
        for (from, to) in [(0, 0), (1, 1), (0, 1), (1, 0)] {
            let is_ours = |index: u8| index % 2 == to && pattern.at(index) < ZERO && pattern.at(index) % 2 == from;
            if !(0..16).any(is_ours) {
                continue;
            }
            let word = |index: u8| if is_ours(index & !1 | to) { pattern.at(index & !1 | to) - from } else { ANY };
            let mut part = self.permute(input.clone(), Pattern::from_fn(16, |index| byte_of(word(index), index % 2)));
            if from != to {
                part = self.step(if to == 1 { Psllwi } else { Psrlwi }, [part], 8);
            }
            let is_clean = |index: u8| is_ours(index) || pattern.at(index) == ANY || from != to && index % 2 == from;
            if !(0..16).all(is_clean) {
                part = self.clear(part, Pattern::from_fn(16, |index| if is_ours(index) { index } else { ZERO }));
            }
            result = Some(match result {
                Some(others) => self.either(others, part),
                None => part,
            });
        }
        result.expect("a pattern of zeros needs no instruction")
    }
}
