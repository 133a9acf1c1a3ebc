//! `f32` and `f64`, in the low lane of the vector registers.

use super::*;

impl Selector<'_> {
    /// A vector instruction in the function's encoding. AVX gives a two-address instruction a separate result.
    #[inline]
    pub fn sse(&self, form: Form, op: Sse, width: Width) -> Inst {
        let form = if form == Form::Binary && self.machine.has_avx { Form::ThreeOperand } else { form };
        Inst::new(form, op.at(width, self.machine.has_avx), width)
    }

    /// From an integer register of type `ty` to a vector register.
    pub fn move_to_vector(&self, ty: Type) -> Inst {
        let op = if ty == Type::I64 { MOVQ_IN } else { MOVD_IN };
        self.sse(Form::Load, op, Width::Xmm).with_right_width(Width::of(ty).full())
    }

    pub fn move_from_vector(&self, ty: Type) -> Inst {
        let op = if ty == Type::I64 { MOVQ_OUT } else { MOVD_OUT };
        self.sse(Form::Load, op, Width::of(ty).full()).with_right_width(Width::Xmm).register_only()
    }

    pub fn float_op(&mut self, quad: &Quad) {
        let (result, ty, to) = (self.result(quad), quad.ty, self.result_type(quad));
        let pick = |ty: Type, narrow: Sse, wide: Sse| if ty.size() == 4 { narrow } else { wide };
        let op = match quad.op {
            Op::Add => pick(ty, ADDSS, ADDSD),
            Op::Sub => pick(ty, SUBSS, SUBSD),
            Op::Mul => pick(ty, MULSS, MULSD),
            Op::FloatDiv => pick(ty, DIVSS, DIVSD),
            Op::Neg | Op::FloatAbs => return self.change_sign(quad, result),
            Op::Sqrt => {
                let value = self.value(quad.arg1, ty);
                return self.push(self.sse(Form::Binary, pick(ty, SQRTSS, SQRTSD), Width::Xmm), result, value, value);
            }
            Op::FloatToInt => {
                let op = pick(ty, pick(to, CVTTSS2SI_32, CVTTSS2SI_64), pick(to, CVTTSD2SI_32, CVTTSD2SI_64));
                let (inst, source) = (self.sse(Form::Load, op, Width::of(to)), self.right(quad.arg1, ty));
                return self.push(inst.with_right_width(Width::Xmm), result, Value::NONE, source);
            }
            // These write only the low lane, so starting from zero spares them from waiting for the old one.
            _ => {
                let from_integer = pick(to, pick(ty, CVTSI2SS_32, CVTSI2SS_64), pick(ty, CVTSI2SD_32, CVTSI2SD_64));
                let op = if quad.op == Op::IntToFloat { from_integer } else { pick(ty, CVTSS2SD, CVTSD2SS) };
                let (zero, source) = (self.new_value(Class::Float, Recipe::Zeros), self.right(quad.arg1, ty));
                return self.push(
                    self.sse(Form::Binary, op, Width::Xmm).with_right_width(Width::of(ty)),
                    result,
                    zero,
                    source,
                );
            }
        };
        let (left, right) = self.arguments(quad);
        let (left, right) = (self.value(left, ty), self.right(right, ty));
        self.push(self.sse(Form::Binary, op, Width::Xmm).commuting_if(quad.op.commutes()), result, left, right);
    }

    /// Flips or clears the sign bit of a float, or of each in a vector.
    pub fn change_sign(&mut self, quad: &Quad, result: Value) {
        let ty = quad.ty.lane().vector(quad.ty.size().max(16)).expect("floats have vectors");
        let sign = 1 << (ty.lane().bits() - 1);
        let (op, mask) = if quad.op == Op::Neg { (XORPS, sign) } else { (ANDPS, sign - 1) };
        let (value, mask) = (self.value(quad.arg1, quad.ty), self.repeated(ty, mask));
        self.push(self.sse(Form::Binary, op, Width::of(ty)), result, value, mask);
    }

    /// Whether a cast to a float is of logic on the bits of floats, as `copysign` is. Vector registers can do that
    /// logic themselves, which saves the trip to an integer register and back.
    pub fn masks_floats(&self, cast: &Quad) -> bool {
        cast.ty.is_integer()
            && self.result_type(cast).is_float()
            && self.is_logic_on_floats(cast.arg1, tuning::MAX_FLOAT_LOGIC_DEPTH)
    }

    fn is_logic_on_floats(&self, operand: Operand, depth: u32) -> bool {
        let Some(quad) = self.sole_definition(operand) else { return false };
        let is_in_vector = |input: Operand| {
            self.function.as_int(input).is_some()
                || self.cast_float(input).is_some()
                || depth > 1 && self.is_logic_on_floats(input, depth - 1)
        };
        matches!(quad.op, Op::And | Op::Or | Op::Xor) && is_in_vector(quad.arg1) && is_in_vector(quad.arg2)
    }

    /// The float whose bits an integer is.
    fn cast_float(&self, operand: Operand) -> Option<Operand> {
        let (quad, _) = self.definition(operand)?;
        if quad.op == Op::Bitcast && quad.ty.is_float() { Some(quad.arg1) } else { None }
    }

    pub fn mask_floats(&mut self, cast: &Quad) {
        let result = self.result(cast);
        self.logic_on_floats(cast.arg1, self.result_type(cast), result);
    }

    fn logic_on_floats(&mut self, operand: Operand, ty: Type, result: Value) {
        let quad = self.sole_definition(operand).expect("`is_logic_on_floats` has seen it");
        let op = match quad.op {
            Op::And => ANDPS,
            Op::Or => ORPS,
            _ => XORPS,
        };
        let [left, right] = [quad.arg1, quad.arg2].map(|input| {
            if let Some(bits) = self.function.as_int(input) {
                let lane = bits as u64 & u64::MAX >> (64 - ty.bits());
                return self.repeated(ty.vector(16).expect("floats have vectors"), lane.into());
            }
            if let Some(float) = self.cast_float(input) {
                return self.value(float, ty);
            }
            let inner = self.fresh(Class::Float);
            self.logic_on_floats(input, ty, inner);
            inner
        });
        // From memory these read 16 aligned bytes. A mask has those, but the spill slot of a float does not.
        let inst = self.sse(Form::Binary, op, Width::Xmm);
        let is_mask = self.function.as_int(quad.arg2).is_some();
        self.push(if is_mask { inst } else { inst.register_only() }, result, left, right);
    }

    /// `minsd a, b` is exactly `a < b ? a : b`, NaNs and zeros included. Tells whether a select is that or its twin.
    pub fn minimum_or_maximum(&mut self, select: &Quad, if_true: Operand, if_false: Operand, result: Value) -> bool {
        let Some((test, _)) = self.definition(select.arg1) else { return false };
        if test.ty != select.ty {
            return false;
        }
        let op = match (test.arg1, test.arg2) {
            pair if pair == (if_true, if_false) => test.op,
            pair if pair == (if_false, if_true) => test.op.swapped(),
            _ => return false,
        };
        let op = match (op, select.ty) {
            (Op::Lt, Type::F32) => MINSS,
            (Op::Lt, _) => MINSD,
            (Op::Gt, Type::F32) => MAXSS,
            (Op::Gt, _) => MAXSD,
            _ => return false,
        };
        let [left, right] = [if_true, if_false].map(|operand| self.value(operand, select.ty));
        self.push(self.sse(Form::Binary, op, Width::Xmm), result, left, right);
        true
    }

    /// `mask & a | ~mask & b`, for a choice by a comparison of floats. Tells whether a select is that.
    ///
    /// The mask is made from the flags. `cmpsd` would give one directly, but raises an exception for a quiet NaN.
    pub fn blend(&mut self, select: &Quad, if_true: Operand, if_false: Operand, result: Value) -> bool {
        if !self.definition(select.arg1).is_some_and(|(test, _)| test.op.is_comparison() && test.ty.is_float()) {
            return false;
        }
        let (truth, condition) = (self.fresh(Class::Integer), self.condition(select.arg1, Type::BOOL));
        self.set_if(condition, truth);
        let negate = Inst::new(Form::Unary, NEG.at(Width::Qword), Width::Qword);
        let bits = self.compute(negate, Class::Integer, truth, Value::NONE);
        let mask = self.compute(self.move_to_vector(Type::I64), Class::Float, Value::NONE, bits);
        let [if_true, if_false] = [if_true, if_false].map(|operand| self.value(operand, select.ty));
        let [and, and_not, or] = [ANDPS, ANDNPS, ORPS].map(|op| self.sse(Form::Binary, op, Width::Xmm).register_only());
        let chosen = self.compute(and, Class::Float, if_true, mask);
        let other = self.compute(and_not, Class::Float, mask, if_false);
        self.push(or, result, other, chosen);
        true
    }
}
