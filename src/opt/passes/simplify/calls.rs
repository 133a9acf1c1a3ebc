//! Calls that need not be made: repeats of one that only computes, and library functions whose meaning is known.
//!
//! ```text
//! arg "hello"             ->
//! t1 = call strlen            (t1 is 5)
//! ```
//!
//! Assumes that the library's functions do as C says. A program's own function of such a name is not taken for one.

use super::{Key, Simplifier};
use crate::ir::*;
use crate::opt::analysis::Builtin;
use crate::source::Pos;

impl Simplifier<'_> {
    /// Tells whether the call may return. `rest` is what follows it in its block.
    pub(super) fn visit_call(&mut self, call: Quad, rest: &[Quad]) -> bool {
        let mut arguments = std::mem::take(&mut self.arguments);
        let has_one_result = rest.iter().find(|quad| quad.op != Op::Nop).is_some_and(|quad| quad.op != Op::Result);
        let is_simple =
            call.op == Op::Call && has_one_result && arguments.iter().all(|argument| argument.0.op == Op::Arg);
        let known = if is_simple {
            self.call_builtin(&call, &arguments).or_else(|| self.repeat(&call, &arguments))
        } else {
            None
        };
        if let Some(value) = known {
            if let Some(result) = call.defined() {
                self.settle(result, value);
            }
            self.changed = true;
        } else {
            let pos = self.pos;
            for &(argument, pos) in &arguments {
                self.pos = pos;
                self.emit(argument);
            }
            self.pos = pos;
            self.emit_effect(call);
        }
        // The vector is given back for its room.
        arguments.clear();
        self.arguments = arguments;
        if call.op == Op::Call && self.facts.callee_is(&call, Attributes::COLD) && self.block != self.function.entry() {
            self.function.blocks[self.block].is_cold = true;
        }
        call.op == Op::Syscall || !self.facts.callee_is(&call, Attributes::NO_RETURN)
    }

    /// The result of an earlier call of the same function of its arguments alone.
    fn repeat(&mut self, call: &Quad, arguments: &[(Quad, Pos)]) -> Option<Operand> {
        if call.ty == Type::Void || arguments.len() > 2 || !self.facts.call_effects(call).is_repeatable() {
            return None;
        }
        let argument = |place: usize| arguments.get(place).map_or(Quad::NOP, |argument| argument.0);
        let key = Key::new(Op::Call, call.ty, argument(0).ty, [call.arg1, argument(0).arg1, argument(1).arg1]);
        // The place that was noted is that of the first argument.
        let earlier = self.number(key)? + arguments.len();
        Some(self.current(self.function.quads[earlier].result))
    }

    fn call_builtin(&mut self, call: &Quad, arguments: &[(Quad, Pos)]) -> Option<Operand> {
        use Type::*;
        let builtin = self.facts.callee(call)?.builtin?;
        let arguments: Vec<(Type, Operand)> =
            arguments.iter().map(|argument| (argument.0.ty, argument.0.arg1)).collect();
        let bytes = |op, source, size, target| Quad::new(op, Void, source, size, target);
        Some(match (builtin, call.ty, &arguments[..]) {
            (Builtin::Memcpy, I64 | Void, &[(I64, target), (I64, source), (I64, size)]) => {
                self.write_bytes(bytes(Op::CopyBytes, source, size, target));
                target
            }
            (Builtin::Memmove, I64 | Void, &[(I64, target), (I64, source), (I64, size)]) => {
                // The bytes of one integer are all loaded before any is stored, so they may overlap.
                Type::integer(size.as_small()? as u32)?;
                self.write_bytes(bytes(Op::CopyBytes, source, size, target));
                target
            }
            (Builtin::Memset, I64 | Void, &[(I64, target), (I32, value), (I64, size)]) => {
                let byte = self.convert(Op::Truncate, I32, value, I8);
                self.write_bytes(bytes(Op::FillBytes, byte, size, target));
                target
            }
            (Builtin::Strlen, I64, &[(I64, text)]) => {
                let length = self.facts.constant_text(self.function, text)?.len();
                self.function.int(I64, length as i64)
            }
            (Builtin::Strcmp, I32, &[(I64, left), (I64, right)]) => {
                let order =
                    self.facts.constant_text(self.function, left)?.cmp(self.facts.constant_text(self.function, right)?);
                self.function.int(I32, order as i64)
            }
            (Builtin::Memcmp, I32, &[(I64, left), (I64, right), (I64, size)]) => {
                self.compare_bytes(Type::integer(size.as_small()? as u32)?, left, right)
            }
            (Builtin::Power, F32 | F64, &[(ty, base), (other, exponent)]) if ty == call.ty && other == ty => {
                self.power(ty, base, exponent)?
            }
            (Builtin::Free, Void, &[(I64, Operand::ZERO)]) => Operand::NONE,
            _ => return None,
        })
    }

    /// The powers that one operation gives, rounded correctly. As with gcc, an overflow then sets no `errno`.
    fn power(&mut self, ty: Type, base: Operand, exponent: Operand) -> Option<Operand> {
        let bits = self.function.bits_of(ty, exponent)?;
        let exponent = if ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) };
        match exponent {
            1.0 => Some(base),
            2.0 => Some(self.make(Op::Mul, ty, base, base)),
            _ => None,
        }
    }

    /// What `memcmp` gives for the bytes of one integer: their order with the first byte the most significant.
    fn compare_bytes(&mut self, ty: Type, left: Operand, right: Operand) -> Operand {
        let [left, right] = [left, right].map(|address| {
            let value = self.load(Quad::new(Op::Load, ty, address, Operand::ZERO, Operand::NONE));
            if ty == Type::I8 { value } else { self.make_unary(Op::SwapBytes, ty, value) }
        });
        let [left, right] = if ty < Type::I32 {
            [left, right].map(|value| self.convert(Op::ZeroExtend, ty, value, Type::I32))
        } else {
            [Op::GtUnsigned, Op::LtUnsigned].map(|op| {
                let flag = self.make(op, ty, left, right);
                self.convert(Op::ZeroExtend, Type::BOOL, flag, Type::I32)
            })
        };
        self.make(Op::Sub, Type::I32, left, right)
    }
}
