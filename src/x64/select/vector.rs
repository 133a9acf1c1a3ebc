//! Arithmetic on vectors. [`Target::vector_cost`] says which ops there are; where the processor lacks an instruction
//! for one, it is spelt out in others.

use super::lanes::by_lanes;
use super::*;
use crate::ir::x86::Instruction::{self, *};
use crate::target::shuffle::SECOND;

/// Immediates for `pshufd`, which names the source of each 32-bit lane in two bits.
const ODD_LANES_TWICE: u8 = 0b11_11_01_01;
const NEIGHBOURS_EXCHANGED: u8 = 0b10_11_00_01;

/// The member of a family for lanes of 8, 16, 32 and 64 bits, then `f32` and `f64`, if it has one.
fn member(ty: Type, family: &[Instruction]) -> Option<Instruction> {
    let lanes = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64];
    family.get(lanes.iter().position(|&lane| lane == ty.lane())?).copied()
}

/// The instruction that some processor has for an op.
fn instruction_for(op: Op, ty: Type) -> Option<Instruction> {
    use {Op::*, Type::*};
    let by_float = |single, double| Some(if ty.lane() == F32 { single } else { double });
    match (op, ty.lane()) {
        (Add, _) => member(ty, &[Paddb, Paddw, Paddd, Paddq, Addps, Addpd]),
        (Sub, _) => member(ty, &[Psubb, Psubw, Psubd, Psubq, Subps, Subpd]),
        (Mul, I16) => Some(Pmullw),
        (Mul, I32) => Some(Pmulld),
        (Mul, F32 | F64) => by_float(Mulps, Mulpd),
        (MulHigh, I16) => Some(Pmulhw),
        (MulHighUnsigned, I16) => Some(Pmulhuw),
        (MulAddPairs, _) => Some(Pmaddwd),
        (SumDifferences, _) => Some(Psadbw),
        (FloatDiv, _) => by_float(Divps, Divpd),
        (Sqrt, _) => by_float(Sqrtps, Sqrtpd),
        (FloatMin, _) => by_float(Minps, Minpd),
        (FloatMax, _) => by_float(Maxps, Maxpd),
        (Min, _) => member(ty, &[Pminsb, Pminsw, Pminsd]),
        (Max, _) => member(ty, &[Pmaxsb, Pmaxsw, Pmaxsd]),
        (MinUnsigned, _) => member(ty, &[Pminub, Pminuw, Pminud]),
        (MaxUnsigned, _) => member(ty, &[Pmaxub, Pmaxuw, Pmaxud]),
        (Abs, _) => member(ty, &[Pabsb, Pabsw, Pabsd]),
        (Average, _) => member(ty, &[Pavgb, Pavgw]),
        (AddSaturating, _) => member(ty, &[Paddsb, Paddsw]),
        (SubSaturating, _) => member(ty, &[Psubsb, Psubsw]),
        (AddSaturatingUnsigned, _) => member(ty, &[Paddusb, Paddusw]),
        (SubSaturatingUnsigned, _) => member(ty, &[Psubusb, Psubusw]),
        (Eq, _) => member(ty, &[Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq]),
        (Gt, _) => member(ty, &[Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq]),
        (ByteMask, _) => Some(Pmovmskb),
        _ => None,
    }
}

/// The count of a shift.
#[derive(Clone, Copy)]
enum Count {
    Constant(u8),
    /// In the low lane of a vector register.
    Variable(Value),
}

impl Selector<'_> {
    pub fn vector_op(&mut self, quad: &Quad) {
        use Op::*;
        let ty = quad.ty;
        assert!(self.target.supports(quad.op, ty), "the target has no `{}` for {}", quad.op.name(), ty.name());
        let value = match (quad.op, self.direct(quad.op, ty)) {
            (And, _) if let Some(inputs) = self.inverted_operand(quad) => {
                self.two_operands(if self.prefers_floats(ty) { Andnps } else { Pandn }, ty, inputs, 0)
            }
            (_, Some(instruction)) if quad.arg2.is_none() => {
                let input = self.last_input(instruction, quad.arg1, ty);
                self.one(instruction, ty, input)
            }
            (_, Some(instruction)) => self.two_operands(instruction, ty, [quad.arg1, quad.arg2], 0),
            (Neg | FloatAbs, _) if ty.lane().is_float() => {
                let result = self.result(quad);
                return self.change_sign(quad, result);
            }
            (Shuffle, _) => self.shuffle(quad),
            (Splat, _) => self.splat(quad),
            (Extract, _) => self.extract(quad),
            (Insert, _) => self.insert(quad),
            (Truncate, _) => self.truncate_lanes(quad),
            (SignExtend | ZeroExtend | IntToFloat | FloatToInt | FloatToFloat, _) => self.convert_lanes(quad),
            (ShiftLeft | ShiftRight | ShiftRightUnsigned, _) => self.shift_lanes(quad),
            (RotateLeft | RotateRight, _) => self.rotate_lanes(quad),
            _ => {
                let left = self.value(quad.arg1, ty);
                let right = if quad.arg2.is_none() { Value::NONE } else { self.value(quad.arg2, ty) };
                self.spell_out(quad.op, ty, left, right)
            }
        };
        self.conclude(quad, value);
    }

    /// Whether bits are better combined by the instructions for floats.
    fn prefers_floats(&self, ty: Type) -> bool {
        ty.lane().is_float() || ty.size() > self.target.vector_size()
    }

    /// The one instruction for an op, if the target has it.
    fn direct(&self, op: Op, ty: Type) -> Option<Instruction> {
        let [and, or, xor] = if self.prefers_floats(ty) { [Andps, Orps, Xorps] } else { [Pand, Por, Pxor] };
        match op {
            Op::And => Some(and),
            Op::Or => Some(or),
            Op::Xor => Some(xor),
            _ => instruction_for(op, ty).filter(|instruction| self.target.has(instruction.features(ty))),
        }
    }

    /// For `and (not x), y` either way round: `x` and `y`.
    fn inverted_operand(&self, quad: &Quad) -> Option<[Operand; 2]> {
        for (inverted, other) in [(quad.arg1, quad.arg2), (quad.arg2, quad.arg1)] {
            if let Some(not) = self.sole_definition(inverted).filter(|it| it.op == Op::Not) {
                return Some([not.arg1, other]);
            }
        }
        None
    }

    /// An op on two values, lane by lane.
    fn lanewise(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Value {
        match self.direct(op, ty) {
            Some(instruction) => self.two(instruction, ty, left, right),
            None => self.spell_out(op, ty, left, right),
        }
    }

    /// The same with one constant for all lanes.
    fn lanewise_with(&mut self, op: Op, ty: Type, left: Value, lane: u128) -> Value {
        let right = self.repeated(ty, lane);
        self.lanewise(op, ty, left, right)
    }

    fn spell_out(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Value {
        use Op::*;
        match op {
            Not => {
                let ones = self.bits(ty, u128::MAX);
                self.lanewise(Xor, ty, a, ones)
            }
            Neg => {
                let zero = self.bits(ty, 0);
                self.lanewise(Sub, ty, zero, a)
            }
            // |a| = (a ^ sign) - sign
            Abs => {
                let sign = self.signs(ty, a);
                let flipped = self.lanewise(Xor, ty, a, sign);
                self.lanewise(Sub, ty, flipped, sign)
            }
            SwapBytes => self.within_lanes(ty, a, |byte| ty.lane().size() as u8 - 1 - byte),
            Mul => self.multiply_lanes(ty, a, b),
            MulHigh | MulHighUnsigned => self.multiply_lanes_high(op, ty, a, b),
            Min | Max | MinUnsigned | MaxUnsigned => self.extreme(op, ty, a, b),
            _ if ty.lane().is_float() => self.compare_float_lanes(op, ty, a, b),
            _ => self.compare_lanes(op, ty, a, b),
        }
    }

    /// Each lane filled with its top bit.
    fn signs(&mut self, ty: Type, value: Value) -> Value {
        if self.direct(Op::Gt, ty).is_none() {
            let tops = self.one_with(Psradi, ty, value, 31);
            return self.one_with(Pshufd, ty, tops, ODD_LANES_TWICE);
        }
        let zero = self.bits(ty, 0);
        self.lanewise(Op::Gt, ty, zero, value)
    }

    fn extreme(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Value {
        let is_unsigned = matches!(op, Op::MinUnsigned | Op::MaxUnsigned);
        if is_unsigned && ty.lane() == Type::I16 {
            let excess = self.two(Psubusw, ty, a, b);
            return if op == Op::MinUnsigned { self.two(Psubw, ty, a, excess) } else { self.two(Paddw, ty, excess, b) };
        }
        let mask = self.lanewise(if is_unsigned { Op::GtUnsigned } else { Op::Gt }, ty, a, b);
        let (if_greater, otherwise) = if matches!(op, Op::Min | Op::MinUnsigned) { (b, a) } else { (a, b) };
        if self.machine.has_avx {
            return self.with_third(Pblendvb, ty, [otherwise, if_greater, mask]);
        }
        let difference = self.two(Pxor, ty, a, b);
        let change = self.two(Pand, ty, difference, mask);
        self.two(Pxor, ty, change, otherwise)
    }

    fn multiply_lanes(&mut self, ty: Type, a: Value, b: Value) -> Value {
        match ty.lane() {
            // The even and the odd bytes are multiplied apart, as words.
            Type::I8 => {
                let words = with_lane(ty, Type::I16);
                let even = self.two(Pmullw, ty, a, b);
                let even = self.lanewise_with(Op::And, words, even, 0x00ff);
                let (low, high) = (self.one_with(Psrlwi, ty, a, 8), self.lanewise_with(Op::And, words, b, 0xff00));
                let odd = self.two(Pmullw, ty, low, high);
                self.two(Por, ty, even, odd)
            }
            Type::I32 => self.half_of_products(Pmuludq, ty, [a, b], 0),
            // a * b = low(a) * low(b) + (high(a) * low(b) + low(a) * high(b) << 32)
            _ => {
                let [first, second] = [(a, b), (b, a)].map(|(x, y)| {
                    let high = self.one_with(Psrlqi, ty, x, 32);
                    self.two(Pmuludq, ty, high, y)
                });
                let middle = self.two(Paddq, ty, first, second);
                let (middle, low) = (self.one_with(Psllqi, ty, middle, 32), self.two(Pmuludq, ty, a, b));
                self.two(Paddq, ty, low, middle)
            }
        }
    }

    /// The four bytes at `offset` in each full product of 32-bit lanes. `multiply` takes only the even lanes.
    fn half_of_products(&mut self, multiply: Instruction, ty: Type, factors: [Value; 2], offset: u8) -> Value {
        let odd = factors.map(|factor| self.one_with(Pshufd, ty, factor, ODD_LANES_TWICE));
        let products = [factors, odd].map(|[a, b]| self.two(multiply, ty, a, b));
        self.rearrange(ty.size(), products, by_lanes(ty, |lane| lane % 2 * SECOND + lane / 2 * 8 + offset))
    }

    fn multiply_lanes_high(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Value {
        if op == Op::MulHigh && self.target.has(Features::SSE4_1) {
            return self.half_of_products(Pmuldq, ty, [a, b], 4);
        }
        let mut high = self.half_of_products(Pmuludq, ty, [a, b], 4);
        // Read as unsigned, a negative factor is 2^32 too large, which adds the other factor to the high half.
        if op == Op::MulHigh {
            for (factor, other) in [(a, b), (b, a)] {
                let sign = self.signs(ty, factor);
                let excess = self.two(Pand, ty, sign, other);
                high = self.two(Psubd, ty, high, excess);
            }
        }
        high
    }

    fn shift_lanes(&mut self, quad: &Quad) -> Value {
        let (ty, value) = (quad.ty, self.value(quad.arg1, quad.ty));
        let mask = if ty.lane() == Type::I64 { 63 } else { 31 };
        let count = match self.function.as_int(quad.arg2) {
            Some(count) => Count::Constant((count as i32 & mask) as u8),
            None => {
                let count = self.value(quad.arg2, ty.lane());
                Count::Variable(self.count_in_vector(count, mask))
            }
        };
        self.shift_by(quad.op, ty, value, count)
    }

    fn shift_by(&mut self, op: Op, ty: Type, value: Value, count: Count) -> Value {
        let (by_register, by_byte) = match (op, ty.lane()) {
            (_, Type::I8) => return self.shift_bytes(op, ty, value, count),
            (Op::ShiftLeft, Type::I16) => (Psllw, Psllwi),
            (Op::ShiftLeft, Type::I32) => (Pslld, Pslldi),
            (Op::ShiftLeft, _) => (Psllq, Psllqi),
            (Op::ShiftRight, Type::I16) => (Psraw, Psrawi),
            (Op::ShiftRight, Type::I32) => (Psrad, Psradi),
            // Inverting a negative lane before and after lets ones come in at the top.
            (Op::ShiftRight, _) => {
                let sign = self.signs(ty, value);
                let positive = self.two(Pxor, ty, value, sign);
                let shifted = self.shift_by(Op::ShiftRightUnsigned, ty, positive, count);
                return self.two(Pxor, ty, shifted, sign);
            }
            (_, Type::I16) => (Psrlw, Psrlwi),
            (_, Type::I32) => (Psrld, Psrldi),
            _ => (Psrlq, Psrlqi),
        };
        match count {
            Count::Constant(count) => self.one_with(by_byte, ty, value, count),
            Count::Variable(count) => self.two(by_register, ty, value, count),
        }
    }

    /// Bytes are shifted as words, and must not keep what comes in from their neighbours.
    fn shift_bytes(&mut self, op: Op, ty: Type, value: Value, count: Count) -> Value {
        let words = with_lane(ty, Type::I16);
        if let Count::Constant(by @ ..8) = count
            && op != Op::ShiftRight
        {
            let shifted = self.shift_by(op, words, value, count);
            return self.lanewise_with(
                Op::And,
                ty,
                shifted,
                if op == Op::ShiftLeft { 0xff << by & 0xff } else { 0xff >> by },
            );
        }
        // Each byte is shifted alone at the top of a word.
        let (even, odd) = (self.one_with(Psllwi, ty, value, 8), self.lanewise_with(Op::And, words, value, 0xff00));
        let [even, odd] = [even, odd].map(|bytes| self.shift_by(op, words, bytes, count));
        let (even, odd) = (self.one_with(Psrlwi, ty, even, 8), self.lanewise_with(Op::And, words, odd, 0xff00));
        self.two(Por, ty, even, odd)
    }

    fn rotate_lanes(&mut self, quad: &Quad) -> Value {
        let (ty, value, bits) = (quad.ty, self.value(quad.arg1, quad.ty), quad.ty.lane().bits() as u8);
        let mut counts = match self.function.as_int(quad.arg2) {
            Some(count) => [count as u8 % bits, (count as u8).wrapping_neg() % bits].map(Count::Constant),
            None => {
                let count = self.value(quad.arg2, ty.lane());
                let negate = Inst::new(Form::Unary, NEG.at(Width::Dword), Width::Dword);
                let opposite = self.compute(negate, Class::Integer, count, Value::NONE);
                [count, opposite].map(|count| Count::Variable(self.count_in_vector(count, i32::from(bits) - 1)))
            }
        };
        if quad.op == Op::RotateRight {
            counts.reverse();
        }
        let [left, right] = counts;
        let unit = if self.target.has(Features::SSSE3) { 8 } else { 16 };
        if let Count::Constant(count) = right
            && count % unit == 0
        {
            return self.within_lanes(ty, value, |byte| (byte + count / 8) % (bits / 8));
        }
        let high = self.shift_by(Op::ShiftLeft, ty, value, left);
        let low = self.shift_by(Op::ShiftRightUnsigned, ty, value, right);
        self.two(Por, ty, high, low)
    }

    /// Converts the first lanes. Where they get narrower, zeros follow them.
    fn convert_lanes(&mut self, quad: &Quad) -> Value {
        let (from, to) = (quad.ty, self.result_type(quad));
        let (instruction, ty) = match (quad.op, from.lane(), to.lane()) {
            (Op::SignExtend, ..) => (member(from, &[Pmovsxbw, Pmovsxwd, Pmovsxdq]).expect("it is supported"), to),
            (Op::ZeroExtend, ..) => (member(from, &[Pmovzxbw, Pmovzxwd, Pmovzxdq]).expect("it is supported"), to),
            (_, Type::I32, Type::F32) => (Cvtdq2ps, to),
            (_, Type::I32, _) => (Cvtdq2pd, to),
            (_, Type::F32, Type::I32) => (Cvttps2dq, to),
            (_, Type::F32, _) => (Cvtps2pd, to),
            (_, _, Type::F32) => (Cvtpd2ps, from),
            _ => (Cvttpd2dq, from),
        };
        if self.target.has(instruction.features(ty)) {
            let input = self.last_input(instruction, quad.arg1, from);
            return self.one(instruction, ty, input);
        }
        let value = self.value(quad.arg1, from);
        let above = if quad.op == Op::SignExtend { self.signs(from, value) } else { self.bits(from, 0) };
        let size = from.lane().size() as u8;
        let interleaved = by_lanes(with_lane(to, from.lane()), |lane| lane % 2 * SECOND + lane / 2 * size);
        self.rearrange(to.size(), [value, above], interleaved)
    }

    fn compare_float_lanes(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Value {
        let predicate = match op {
            Op::Gt | Op::Ge => return self.compare_float_lanes(op.swapped(), ty, right, left),
            Op::Eq => 0,
            Op::Lt => 1,
            Op::Le => 2,
            _ => 4,
        };
        self.apply(if ty.lane() == Type::F32 { Cmpps } else { Cmppd }, ty, left, right.into(), predicate)
    }

    /// There is only "equal" and signed "greater", and SSE2 has neither for 64 bits.
    fn compare_lanes(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Value {
        use Op::*;
        match op {
            Lt | LtUnsigned | GeUnsigned => self.lanewise(op.swapped(), ty, b, a),
            LeUnsigned if self.direct(MinUnsigned, ty).is_some() => {
                let least = self.lanewise(MinUnsigned, ty, a, b);
                self.lanewise(Eq, ty, least, a)
            }
            Ne | Le | Ge | LeUnsigned => {
                let opposite = self.lanewise(op.negated(), ty, a, b);
                self.spell_out(Not, ty, opposite, Value::NONE)
            }
            // Flipping the top bits turns the unsigned order into the signed one.
            GtUnsigned => {
                let [a, b] = [a, b].map(|value| self.lanewise_with(Xor, ty, value, 1 << (ty.lane().bits() - 1)));
                self.lanewise(Gt, ty, a, b)
            }
            Eq => {
                let halves = self.two(Pcmpeqd, ty, a, b);
                let others = self.one_with(Pshufd, ty, halves, NEIGHBOURS_EXCHANGED);
                self.two(Pand, ty, halves, others)
            }
            // The high halves decide, unless they are equal: then b - a borrows from them just when a is greater.
            _ => {
                let (is_equal, difference) = (self.two(Pcmpeqd, ty, a, b), self.two(Psubq, ty, b, a));
                let (by_low, by_high) = (self.two(Pand, ty, is_equal, difference), self.two(Pcmpgtd, ty, a, b));
                let answers = self.two(Por, ty, by_low, by_high);
                self.one_with(Pshufd, ty, answers, ODD_LANES_TWICE)
            }
        }
    }
}

/// The vector of the same size as `ty` with another lane.
fn with_lane(ty: Type, lane: Type) -> Type {
    lane.vector(ty.size()).expect("every lane has vectors of both sizes")
}
