//! Writes quads on vectors: single ops, and the shuffles that change a node's lanes or take records apart.

use smallvec::SmallVec;

use super::graph::mask_lane;
use crate::ir::*;
use crate::opt::loops::emitter::Emitter;

/// The vectors of one node. The first has the first iterations.
pub type Parts = SmallVec<[Operand; 4]>;

/// Writes to `code`, on vectors of `size` bytes.
pub struct Vectors<'a> {
    pub function: &'a mut Function,
    pub code: &'a mut Emitter,
    pub size: u32,
}

impl Vectors<'_> {
    pub fn of(&self, lane: Type) -> Type {
        lane.vector(self.size).expect("the lane fits a vector")
    }

    /// The lanes in one vector.
    pub fn count(&self, lane: Type) -> u32 {
        self.size / lane.size()
    }

    pub fn unary(&mut self, op: Op, lane: Type, a: Operand) -> Operand {
        self.convert(op, [self.of(lane); 2], a)
    }

    pub fn binary(&mut self, op: Op, lane: Type, a: Operand, b: Operand) -> Operand {
        let quad = Quad::new(op, self.of(lane), a, b, Operand::NONE);
        let to = quad.usual_result_type().expect("it is no conversion");
        self.code.emit(self.function, op, [quad.ty, to], a, b)
    }

    fn convert(&mut self, op: Op, types: [Type; 2], a: Operand) -> Operand {
        self.code.emit(self.function, op, types, a, Operand::NONE)
    }

    pub fn cast(&mut self, [from, to]: [Type; 2], a: Operand) -> Operand {
        if from == to { a } else { self.convert(Op::Bitcast, [self.of(from), self.of(to)], a) }
    }

    pub fn extract(&mut self, ty: Type, vector: Operand, index: u32) -> Operand {
        let index = self.function.int(Type::I64, index.into());
        self.code.emit(self.function, Op::Extract, [ty, ty.lane()], vector, index)
    }

    /// The vector with these lanes of two others, which have the type `ty`.
    pub fn shuffle(&mut self, ty: Type, inputs: [Operand; 2], lanes: impl IntoIterator<Item = u32>) -> Operand {
        let lanes = Lanes::new(lanes);
        let to = ty.lane().vector(lanes.sources().len() as u32 * ty.lane().size()).expect("the lanes fill a vector");
        self.code.shuffle(self.function, [ty, to], inputs, lanes)
    }

    /// `if_false ^ ((if_true ^ if_false) & mask)`
    pub fn blend(&mut self, lane: Type, mask: Operand, [if_true, if_false]: [Operand; 2]) -> Operand {
        let bits = mask_lane(lane);
        let (if_true, if_false) = (self.cast([lane, bits], if_true), self.cast([lane, bits], if_false));
        let difference = self.binary(Op::Xor, bits, if_true, if_false);
        let chosen = self.binary(Op::And, bits, difference, mask);
        let blended = self.binary(Op::Xor, bits, if_false, chosen);
        self.cast([bits, lane], blended)
    }

    /// Converts lanes by `op`. Lanes of twice the size need twice the vectors.
    pub fn resize(&mut self, op: Op, [from, to]: [Type; 2], parts: &Parts) -> Parts {
        let mut result = Parts::new();
        if to.size() > from.size() {
            for &part in parts {
                result.extend(self.widen(op, [from, to], part));
            }
        } else if to.size() < from.size() {
            for pair in parts.chunks(2) {
                result.push(self.narrow(op, [from, to], [pair[0], pair[1]]));
            }
        } else {
            for &part in parts {
                result.push(self.convert(op, [self.of(from), self.of(to)], part));
            }
        }
        result
    }

    fn widen(&mut self, op: Op, [from, to]: [Type; 2], part: Operand) -> [Operand; 2] {
        let (ty, count) = (self.of(from), self.count(from));
        if self.size == 16 && to.is_integer() {
            // Interleaving with zeros, or with copies of the sign, gives each lane its upper half.
            let zero = self.function.zero(ty);
            let upper = if op == Op::SignExtend { self.binary(Op::Lt, from, part, zero) } else { zero };
            return self.interleave_two(from, [part, upper]).map(|half| self.cast([from, to], half));
        }
        // A conversion takes the first lanes.
        let half = from.vector(16).expect("the lane fits a vector");
        let upper = self.shuffle(ty, [part; 2], (0..half.lanes()).map(|lane| count / 2 + lane % (count / 2)));
        [self.convert(op, [ty, self.of(to)], part), self.convert(op, [half, self.of(to)], upper)]
    }

    fn narrow(&mut self, op: Op, [from, to]: [Type; 2], pair: [Operand; 2]) -> Operand {
        if op == Op::Truncate {
            let pair = pair.map(|part| self.cast([from, to], part));
            return self.every_other(to, pair, 0);
        }
        // A conversion fills the first lanes of a 16-byte vector.
        let (half, count) = (to.vector(16).expect("the lane fits a vector"), self.count(from));
        let pair = pair.map(|part| self.convert(op, [self.of(from), half], part));
        self.shuffle(half, pair, (0..count).chain(half.lanes()..half.lanes() + count))
    }

    fn every_other(&mut self, lane: Type, pair: [Operand; 2], first: u32) -> Operand {
        self.shuffle(self.of(lane), pair, (0..self.count(lane)).map(|index| first + 2 * index))
    }

    /// `a0 b0 a1 b1 ...`
    fn interleave_two(&mut self, lane: Type, pair: [Operand; 2]) -> [Operand; 2] {
        let count = self.count(lane);
        [0, count / 2].map(|first| {
            self.shuffle(self.of(lane), pair, (0..count).map(|index| first + index / 2 + index % 2 * count))
        })
    }

    /// The same iterations in the opposite order.
    pub fn reverse(&mut self, lane: Type, parts: &Parts) -> Parts {
        parts.iter().rev().map(|&part| self.shuffle(self.of(lane), [part; 2], (0..self.count(lane)).rev())).collect()
    }

    /// One field of each record in `records`, which hold `fields` lanes each.
    pub fn field(&mut self, lane: Type, records: &Parts, fields: u32, field: u32) -> Parts {
        if fields == 1 {
            return records.clone();
        }
        // The even lanes are themselves records, of the even fields.
        if fields.is_multiple_of(2) {
            let half = records.chunks(2).map(|pair| self.every_other(lane, [pair[0], pair[1]], field % 2)).collect();
            return self.field(lane, &half, fields / 2, field / 2);
        }
        let sources: Vec<u32> = (0..self.count(lane)).map(|index| field + index * fields).collect();
        records.chunks(fields as usize).map(|group| self.gather(lane, group, &sources)).collect()
    }

    /// The records that have these fields.
    pub fn records(&mut self, lane: Type, fields: &[Parts]) -> Parts {
        let mut records = Parts::new();
        if let [only] = fields {
            records.clone_from(only);
        } else if fields.len().is_multiple_of(2) {
            let [even, odd] = [0, 1].map(|first| {
                let every_other: Vec<Parts> = fields.iter().skip(first).step_by(2).cloned().collect();
                self.records(lane, &every_other)
            });
            for (&a, &b) in even.iter().zip(&odd) {
                records.extend(self.interleave_two(lane, [a, b]));
            }
        } else {
            let (count, size) = (self.count(lane), fields.len() as u32);
            let sources: Vec<u32> = (0..count * size).map(|place| place % size * count + place / size).collect();
            for part in 0..fields[0].len() {
                let group: Parts = fields.iter().map(|field| field[part]).collect();
                records.extend(sources.chunks(count as usize).map(|sources| self.gather(lane, &group, sources)));
            }
        }
        records
    }

    /// The vector with these lanes of several others, numbered throughout. Each shuffle brings in those of one more.
    fn gather(&mut self, lane: Type, vectors: &[Operand], sources: &[u32]) -> Operand {
        let count = self.count(lane);
        let mut result = vectors[0];
        for (number, &vector) in (1..).zip(&vectors[1..]) {
            let lanes = (0..).zip(sources).map(|(place, &source)| match source / count {
                from if from == number => count + source % count,
                0 if number == 1 => source,
                _ => place,
            });
            result = self.shuffle(self.of(lane), [result, vector], lanes);
        }
        result
    }

    /// Combines the lanes of a vector by `op`, halving their number at each step.
    pub fn reduce(&mut self, op: Op, lane: Type, mut vector: Operand) -> Operand {
        let (mut ty, mut count) = (self.of(lane), self.count(lane));
        while count > 1 {
            count /= 2;
            let half = lane.vector(16).expect("the lane fits a vector");
            let zero = self.function.zero(ty);
            let upper = self.shuffle(ty, [vector, zero], count..count + half.lanes());
            let lower = if ty == half { vector } else { self.shuffle(ty, [vector; 2], 0..count) };
            (ty, vector) = (half, self.code.emit(self.function, op, [half; 2], lower, upper));
        }
        self.extract(ty, vector, 0)
    }
}
