//! Vector constants, and what each op on vectors means. What happens to one lane is mostly [`fold`]'s to say.

use serde::{Deserialize, Serialize};

use super::fold::{self, Bits};
use super::{Constant, Function, Op, Operand, Quad, Type};

/// A value of up to 32 bytes, as it would lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Vector(pub [u8; 32]);

impl Vector {
    pub const ZERO: Vector = Vector([0; 32]);

    pub fn from_halves(halves: [Bits; 2]) -> Vector {
        Vector(*halves.map(Bits::to_le_bytes).as_flattened().first_chunk().expect("two halves make a whole"))
    }

    /// These bits in both halves.
    pub fn twice(bits: Bits) -> Vector {
        Vector::from_halves([bits; 2])
    }

    pub fn halves(self) -> [Bits; 2] {
        let (halves, _) = self.0.as_chunks();
        [Bits::from_le_bytes(halves[0]), Bits::from_le_bytes(halves[1])]
    }

    pub fn lane(&self, lane: Type, index: u32) -> Bits {
        let (mut bytes, size) = ([0; 16], lane.size() as usize);
        bytes[..size].copy_from_slice(&self.0[index as usize * size..][..size]);
        Bits::from_le_bytes(bytes)
    }

    pub fn set_lane(&mut self, lane: Type, index: u32, bits: Bits) {
        let size = lane.size() as usize;
        self.0[index as usize * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
}

/// For each lane of a `shuffle`'s result, the lane that it copies. The second input's lanes follow the first's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lanes {
    count: u8,
    sources: [u8; Lanes::MAX],
}

impl Lanes {
    pub const MAX: usize = 32;

    pub fn new(sources: impl IntoIterator<Item = u32>) -> Lanes {
        let mut lanes = Lanes { count: 0, sources: [0; Lanes::MAX] };
        for source in sources {
            lanes.sources[usize::from(lanes.count)] = source as u8;
            lanes.count += 1;
        }
        lanes
    }

    pub fn sources(&self) -> &[u8] {
        &self.sources[..self.count.into()]
    }
}

/// The result, of type `to`, of a pure op of one or two values on the vector type `ty`. Scalars are in the first lane.
pub fn evaluate(op: Op, ty: Type, to: Type, a: Vector, b: Vector) -> Option<Vector> {
    let (lane, mut result) = (ty.lane(), Vector::ZERO);
    let signed = |vector: &Vector, index: u32| lane.wrap(vector.lane(lane, index) as i64);
    match op {
        Op::Copy | Op::Bitcast => return Some(a),
        Op::Extract => {
            let index = b.lane(Type::I32, 0) as u32;
            if index >= ty.lanes() {
                return None;
            }
            result.set_lane(lane, 0, a.lane(lane, index));
        }
        Op::ByteMask => {
            result.set_lane(to, 0, (0..ty.size()).map(|byte| a.lane(Type::I8, byte) >> 7 << byte).sum());
        }
        Op::SumDifferences => {
            for group in 0..to.lanes() {
                let difference = |index| a.lane(lane, index).abs_diff(b.lane(lane, index));
                result.set_lane(to.lane(), group, (8 * group..8 * group + 8).map(difference).sum());
            }
        }
        Op::MulAddPairs => {
            for pair in 0..to.lanes() {
                let product = |index| signed(&a, index) * signed(&b, index);
                result.set_lane(to.lane(), pair, (product(2 * pair) + product(2 * pair + 1)) as Bits);
            }
        }
        // A conversion takes as many of the first lanes as there is room for.
        _ => {
            let has_one_count = (Op::ShiftLeft..=Op::RotateRight).contains(&op);
            for index in 0..ty.lanes().min(to.lanes()) {
                let left = a.lane(lane, if op == Op::Splat { 0 } else { index });
                let right = b.lane(lane, if has_one_count { 0 } else { index });
                result.set_lane(to.lane(), index, evaluate_lane(op, lane, to.lane(), left, right)?);
            }
        }
    }
    Some(result)
}

fn evaluate_lane(op: Op, lane: Type, to: Type, a: Bits, b: Bits) -> Option<Bits> {
    let holds = |comparison| fold::evaluate(comparison, lane, Type::BOOL, a, b) == Some(1);
    let first_if = |comparison| if holds(comparison) { a } else { b };
    let signed = |bits: Bits| i128::from(lane.wrap(bits as i64));
    let ones = Bits::MAX >> (128 - lane.bits());
    let clamp = |exact: i128| exact.clamp(-1 << (lane.bits() - 1), (ones / 2) as i128) as Bits;
    Some(match op {
        Op::Splat => a,
        Op::Min | Op::FloatMin => first_if(Op::Lt),
        Op::Max | Op::FloatMax => first_if(Op::Gt),
        Op::MinUnsigned => a.min(b),
        Op::MaxUnsigned => a.max(b),
        Op::Abs => signed(a).unsigned_abs(),
        Op::Average => (a + b).div_ceil(2),
        Op::AddSaturating => clamp(signed(a) + signed(b)),
        Op::SubSaturating => clamp(signed(a) - signed(b)),
        Op::AddSaturatingUnsigned => (a + b).min(ones),
        Op::SubSaturatingUnsigned => a.saturating_sub(b),
        _ if op.is_comparison() => Bits::from(holds(op)) * ones,
        // These work on the bits of floats too.
        Op::And | Op::Or | Op::Xor | Op::Not => fold::evaluate(op, Type::I64, Type::I64, a, b)?,
        _ => fold::evaluate(op, lane, to, a, b)?,
    })
}

impl Function {
    /// The value of a constant used at type `ty`.
    pub fn vector_of(&self, ty: Type, operand: Operand) -> Option<Vector> {
        match operand.as_constant().map(|id| self.constants[id]) {
            Some(Constant::WideVector(vector)) => Some(vector),
            _ => self.bits_of(ty, operand).map(Vector::twice),
        }
    }

    /// The constant of type `ty` that has the first bytes of `vector`.
    pub fn with_vector(&mut self, ty: Type, vector: Vector) -> Operand {
        let [low, high] = vector.halves();
        if ty.size() == 32 && low != high {
            self.constant(Constant::WideVector(vector))
        } else {
            self.with_bits(ty, low)
        }
    }

    /// The pattern of a `shuffle`.
    pub fn lanes_of(&self, shuffle: &Quad) -> Option<Lanes> {
        match self.constants[shuffle.arg1.as_constant()?] {
            Constant::Lanes(lanes) => Some(lanes),
            _ => None,
        }
    }

    /// A `shuffle` of two vectors of type `ty`, which still lacks its result.
    pub fn shuffle(&mut self, ty: Type, inputs: [Operand; 2], lanes: Lanes) -> Quad {
        Quad::new(Op::Shuffle, ty, self.constant(Constant::Lanes(lanes)), self.new_list(inputs), Operand::NONE)
    }

    /// An `insert` of `scalar` as lane `index` of `vector`, which still lacks its result.
    pub fn insert(&mut self, ty: Type, vector: Operand, index: u32, scalar: Operand) -> Quad {
        let index = self.int(Type::I32, index.into());
        Quad::new(Op::Insert, ty, index, self.new_list([vector, scalar]), Operand::NONE)
    }

    /// The result of a `shuffle` or an `insert`, given the values in its list.
    pub fn rearrange(&self, quad: &Quad, inputs: [Vector; 2]) -> Vector {
        let (lane, count, mut result) = (quad.ty.lane(), quad.ty.lanes(), inputs[0]);
        if let Some(index) = quad.arg1.as_small() {
            result.set_lane(lane, index as u32, inputs[1].lane(lane, 0));
            return result;
        }
        let lanes = self.lanes_of(quad).expect("a shuffle has lanes");
        for (index, source) in (0..).zip(lanes.sources().iter().map(|&source| u32::from(source))) {
            result.set_lane(lane, index, inputs[(source / count) as usize].lane(lane, source % count));
        }
        result
    }

    /// The constant of type `to` that a pure quad on vectors gives, if its inputs are constants.
    pub fn fold_vector(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        let [first, second, _] = quad.op.info().fields.map(|field| field.value_type(quad.ty));
        let result = match (quad.op, self.list(quad.arg2)) {
            (Op::X86 | Op::Select, _) => return None,
            (_, &[a, b]) => self.rearrange(quad, [self.vector_of(quad.ty, a)?, self.vector_of(quad.ty, b)?]),
            _ => {
                let right = if quad.arg2.is_none() { Vector::ZERO } else { self.vector_of(second, quad.arg2)? };
                evaluate(quad.op, quad.ty, to, self.vector_of(first, quad.arg1)?, right)?
            }
        };
        Some(self.with_vector(to, result))
    }
}
