//! Vectors of 16 bytes in SSE2, and of 16 or 32 in AVX2. [`Target::supports`] says which ops there are.

use iced_x86::Code;

use super::integer::with_immediate;
use super::values::class_of;
use super::*;

/// The member of a family for lanes of 8, 16, 32 and 64 bits, then `f32` and `f64`.
fn for_lane(ty: Type, family: &[Sse]) -> Sse {
    let lanes = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64];
    family[lanes.iter().position(|&lane| lane == ty.lane()).expect("every vector has one of these lanes")]
}

/// Immediates for `pshufd` and `shufps`, which name the source of each 32-bit lane in two bits.
const ALL_FROM_FIRST: i32 = 0;
const BOTH_FROM_FIRST_HALF: i32 = 0b01_00_01_00;
const ODD_LANES_DOWN: i32 = 0b11_11_01_01;
const EVEN_LANES_OF_BOTH: i32 = 0b10_00_10_00;
const EVEN_LANES_FIRST: i32 = 0b00_00_10_00;

impl Selector<'_> {
    pub fn vector_op(&mut self, quad: &Quad) {
        use Op::*;
        let (result, ty) = (self.result(quad), quad.ty);
        assert!(self.target.supports(quad.op, ty), "the target has no `{}` for {}", quad.op.name(), ty.name());
        let op = match quad.op {
            Add => for_lane(ty, &[PADDB, PADDW, PADDD, PADDQ, ADDPS, ADDPD]),
            Sub => subtraction(ty),
            Mul if ty.lane() == Type::I32 && !self.target.has(Features::SSE4_1) => {
                return self.multiply_words(quad, result);
            }
            Mul => for_lane(ty, &[PMULLW, PMULLW, PMULLD, PMULLD, MULPS, MULPD]),
            FloatDiv if ty.lane() == Type::F32 => DIVPS,
            FloatDiv => DIVPD,
            And => PAND,
            Or => POR,
            Xor => PXOR,
            Neg | FloatAbs if ty.lane().is_float() => return self.change_sign(quad, result),
            Neg => {
                let (zero, value) = (self.bits(ty, 0), self.vector_right(quad.arg1, ty));
                return self.push(self.packed(subtraction(ty), ty), result, zero, value);
            }
            Not => {
                let value = self.value(quad.arg1, ty);
                return self.invert(ty, result, value);
            }
            Sqrt | IntToFloat | FloatToInt | ByteMask => return self.vector_unary(quad, result),
            ShiftLeft | ShiftRight | ShiftRightUnsigned => return self.shift_lanes(quad, result),
            SignExtend | ZeroExtend => return self.extend_lanes(quad, result),
            Truncate => return self.truncate_lanes(quad, result),
            Splat => return self.splat(quad, result),
            Extract => return self.extract(quad, result),
            _ => return self.compare_lanes(quad, result),
        };
        let (left, right) = self.arguments(quad);
        let (left, right) = (self.value(left, ty), self.vector_right(right, ty));
        self.push(self.packed(op, ty).commuting_if(quad.op.commutes()), result, left, right);
    }

    fn packed(&self, op: Sse, ty: Type) -> Inst {
        self.sse(Form::Binary, op, Width::of(ty))
    }

    /// Only AVX can take an operand from memory that may not be aligned.
    fn vector_right(&mut self, operand: Operand, ty: Type) -> Right {
        if self.machine.has_avx { self.right(operand, ty) } else { self.value(operand, ty).into() }
    }

    fn invert(&mut self, ty: Type, result: Value, value: Value) {
        let ones = self.bits(ty, u128::MAX);
        self.push(self.packed(PXOR, ty), result, value, ones);
    }

    fn vector_unary(&mut self, quad: &Quad, result: Value) {
        let width = Width::of(quad.ty);
        let inst = match quad.op {
            Op::Sqrt => self.sse(Form::Load, if quad.ty.lane() == Type::F32 { SQRTPS } else { SQRTPD }, width),
            Op::IntToFloat => self.sse(Form::Load, CVTDQ2PS, width),
            Op::FloatToInt => self.sse(Form::Load, CVTTPS2DQ, width),
            _ => Inst { widths: [Width::Dword, width, width], ..self.sse(Form::Load, PMOVMSKB, width).register_only() },
        };
        let value = self.value(quad.arg1, quad.ty);
        self.push(inst, result, Value::NONE, value);
    }

    fn shuffle(&self, op: Sse, order: i32) -> Inst {
        self.sse(Form::Load, op, Width::Xmm).with_byte(order).register_only()
    }

    /// SSE2 multiplies only the even 32-bit lanes, each into 64 bits.
    fn multiply_words(&mut self, quad: &Quad, result: Value) {
        let shuffled = |this: &mut Self, value: Value, order| {
            this.compute(this.shuffle(PSHUFD, order), Class::Vector16, Value::NONE, value)
        };
        let even = [quad.arg1, quad.arg2].map(|operand| self.value(operand, quad.ty));
        let odd = even.map(|value| shuffled(self, value, ODD_LANES_DOWN));
        let [even, odd] = [even, odd].map(|[left, right]| {
            let products = self.compute(self.packed(PMULUDQ, quad.ty).commuting(), Class::Vector16, left, right);
            shuffled(self, products, EVEN_LANES_FIRST)
        });
        self.push(self.packed(PUNPCKLDQ, quad.ty), result, even, odd);
    }

    fn shift_by_immediate(&mut self, op: Sse, width: Width, count: i32, result: Value, value: Value) {
        if self.machine.has_avx {
            self.push(self.sse(Form::Load, op, width).with_byte(count).register_only(), result, Value::NONE, value);
        } else {
            self.push(self.sse(Form::Unary, op, width).with_byte(count), result, value, Value::NONE);
        }
    }

    fn shift_lanes(&mut self, quad: &Quad, result: Value) {
        let (by_register, by_immediate) = match (quad.op, quad.ty.lane()) {
            (Op::ShiftLeft, Type::I16) => (PSLLW, PSLLW_BY),
            (Op::ShiftLeft, Type::I32) => (PSLLD, PSLLD_BY),
            (Op::ShiftLeft, _) => (PSLLQ, PSLLQ_BY),
            (Op::ShiftRight, Type::I16) => (PSRAW, PSRAW_BY),
            (Op::ShiftRight, _) => (PSRAD, PSRAD_BY),
            (_, Type::I16) => (PSRLW, PSRLW_BY),
            (_, Type::I32) => (PSRLD, PSRLD_BY),
            _ => (PSRLQ, PSRLQ_BY),
        };
        let (value, mask) = (self.value(quad.arg1, quad.ty), if quad.ty.lane() == Type::I64 { 63 } else { 31 });
        if let Some(count) = self.function.as_int(quad.arg2) {
            return self.shift_by_immediate(by_immediate, Width::of(quad.ty), count as i32 & mask, result, value);
        }
        let count = self.value(quad.arg2, quad.ty.lane());
        let count =
            self.compute(with_immediate(Form::Unary, &AND, Width::Dword, mask), Class::Integer, count, Value::NONE);
        let count = self.compute(self.move_to_vector(Type::I32), Class::Vector16, Value::NONE, count);
        self.push(self.packed(by_register, quad.ty).with_right_width(Width::Xmm), result, value, count);
    }

    fn splat(&mut self, quad: &Quad, result: Value) {
        let (lane, width) = (quad.ty.lane(), Width::of(quad.ty));
        let mut value = self.value(quad.arg1, lane);
        if lane.is_integer() {
            value = self.compute(self.move_to_vector(lane), Class::Vector16, Value::NONE, value);
        }
        if self.target.has(Features::AVX2) {
            let op = [PBROADCASTB, PBROADCASTW, PBROADCASTD, PBROADCASTQ][lane.size().ilog2() as usize];
            return self.push(self.sse(Form::Load, op, width).with_right_width(Width::Xmm), result, Value::NONE, value);
        }
        if lane == Type::I8 {
            value = self.compute(self.packed(PUNPCKLBW, quad.ty), Class::Vector16, value, value);
        }
        if lane.size() <= 2 {
            value = self.compute(self.shuffle(PSHUFLW, ALL_FROM_FIRST), Class::Vector16, Value::NONE, value);
        }
        let order = if lane.size() == 8 { BOTH_FROM_FIRST_HALF } else { ALL_FROM_FIRST };
        self.push(self.shuffle(PSHUFD, order), result, Value::NONE, value);
    }

    fn extract(&mut self, quad: &Quad, result: Value) {
        let lane = quad.ty.lane();
        let offset = quad.arg2.as_small().expect("a lane has a number") * lane.size() as i32;
        let mut value = self.value(quad.arg1, quad.ty);
        if offset >= 16 {
            value = self.upper_half(value);
        }
        if offset % 16 != 0 {
            let shifted = self.fresh(Class::Vector16);
            self.shift_by_immediate(PSRLDQ_BY, Width::Xmm, offset % 16, shifted, value);
            value = shifted;
        }
        let inst =
            if lane.is_integer() { self.move_from_vector(lane) } else { self.sse(Form::Load, MOVAPS, Width::Xmm) };
        self.push(inst, result, Value::NONE, value);
    }

    fn upper_half(&mut self, value: Value) -> Value {
        let inst = Inst::new(Form::Load, Code::VEX_Vextracti128_xmmm128_ymm_imm8, Width::Xmm).with_byte(1);
        self.compute(inst.with_right_width(Width::Ymm).register_only(), Class::Vector16, Value::NONE, value)
    }

    /// Doubles the width of the first lanes.
    fn extend_lanes(&mut self, quad: &Quad, result: Value) {
        let (ty, is_signed) = (quad.ty, quad.op == Op::SignExtend);
        if self.target.has(Features::SSE4_1) {
            let family = if is_signed { [PMOVSXBW, PMOVSXWD, PMOVSXDQ] } else { [PMOVZXBW, PMOVZXWD, PMOVZXDQ] };
            let inst = self.sse(Form::Load, for_lane(ty, &family), Width::of(self.result_type(quad)));
            let source = self.right(quad.arg1, ty);
            return self.push(inst.with_right_width(Width::Xmm), result, Value::NONE, source);
        }
        let (value, mut upper) = (self.value(quad.arg1, ty), self.bits(ty, 0));
        if is_signed {
            let is_negative = self.packed(for_lane(ty, &[PCMPGTB, PCMPGTW, PCMPGTD]), ty);
            upper = self.compute(is_negative, Class::Vector16, upper, value);
        }
        self.push(self.packed(for_lane(ty, &[PUNPCKLBW, PUNPCKLWD, PUNPCKLDQ]), ty), result, value, upper);
    }

    /// Halves the width of the lanes. Packing saturates, so each lane is first brought into the range that it keeps.
    fn truncate_lanes(&mut self, quad: &Quad, result: Value) {
        let (ty, mut value) = (quad.ty, self.value(quad.arg1, quad.ty));
        let pack = match ty.lane() {
            Type::I16 => {
                let low_bytes = self.repeated(ty, 0xff);
                value = self.compute(self.packed(PAND, ty), class_of(ty), value, low_bytes);
                self.sse(Form::Binary, PACKUSWB, Width::Xmm)
            }
            Type::I32 => {
                for op in [PSLLD_BY, PSRAD_BY] {
                    let shifted = self.fresh(class_of(ty));
                    self.shift_by_immediate(op, Width::of(ty), 16, shifted, value);
                    value = shifted;
                }
                self.sse(Form::Binary, PACKSSDW, Width::Xmm)
            }
            _ => self.sse(Form::Binary, SHUFPS, Width::Xmm).with_byte(EVEN_LANES_OF_BOTH),
        };
        let rest = if ty.size() == 32 { self.upper_half(value) } else { self.bits(ty, 0) };
        self.push(pack, result, value, rest);
    }

    fn compare_lanes(&mut self, quad: &Quad, result: Value) {
        use Op::*;
        let ty = quad.ty;
        let [mut left, mut right] = [quad.arg1, quad.arg2].map(|operand| self.value(operand, ty));
        if ty.lane().is_float() {
            let (op, left, right) =
                if matches!(quad.op, Gt | Ge) { (quad.op.swapped(), right, left) } else { (quad.op, left, right) };
            // The numbers by which `cmpps` knows "equal", "less", "less or equal" and "not equal".
            let predicate = match op {
                Eq => 0,
                Lt => 1,
                Le => 2,
                _ => 4,
            };
            let inst = self.packed(if ty.lane() == Type::F32 { CMPPS } else { CMPPD }, ty);
            return self.push(inst.with_byte(predicate), result, left, right);
        }
        // There is only "equal" and signed "greater". Flipping the top bits makes that unsigned.
        if matches!(quad.op, LtUnsigned | LeUnsigned | GtUnsigned | GeUnsigned) {
            let top = self.repeated(ty, 1 << (ty.lane().bits() - 1));
            [left, right] = [left, right].map(|value| self.compute(self.packed(PXOR, ty), class_of(ty), value, top));
        }
        if matches!(quad.op, Lt | Ge | LtUnsigned | GeUnsigned) {
            std::mem::swap(&mut left, &mut right);
        }
        let inst = match quad.op {
            Eq | Ne => self.packed(for_lane(ty, &[PCMPEQB, PCMPEQW, PCMPEQD, PCMPEQQ]), ty).commuting(),
            _ => self.packed(for_lane(ty, &[PCMPGTB, PCMPGTW, PCMPGTD, PCMPGTQ]), ty),
        };
        if matches!(quad.op, Ne | Le | Ge | LeUnsigned | GeUnsigned) {
            let opposite = self.compute(inst, class_of(ty), left, right);
            self.invert(ty, result, opposite);
        } else {
            self.push(inst, result, left, right);
        }
    }
}

fn subtraction(ty: Type) -> Sse {
    for_lane(ty, &[PSUBB, PSUBW, PSUBD, PSUBQ, SUBPS, SUBPD])
}
