//! The less common of GNU's built-in functions, each spelt out as ordinary expressions.

use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::GlobalFlags;
use crate::ir::Op;

impl Checker<'_> {
    /// Lowering makes a copy of such a function for each call, with parameters for that call's arguments.
    pub(super) fn argument_pack(&mut self, builtin: Builtin, span: Span) -> ExprId {
        let function = self.function.global.map(|id| &self.globals[id]);
        let is_variadic =
            function.and_then(|function| self.types.signature(function.ty)).is_some_and(|it| it.is_variadic);
        if !is_variadic || !function.is_some_and(|function| function.has(GlobalFlags::INLINE)) {
            return self.error(span, "this is only for an inline function whose parameters end with `...`");
        }
        self.tree.uses_argument_pack = true;
        let intrinsic =
            if builtin == Builtin::ArgumentPack { Intrinsic::ArgumentPack } else { Intrinsic::ArgumentCount };
        self.intrinsic(intrinsic, &[], Ty::INT, span)
    }

    /// The alignment is in bits.
    pub(super) fn aligned_alloca(&mut self, size: ExprId, bits: ExprId, span: Span) -> ExprId {
        let bytes = self.with_constant(BinaryOp::Div, bits, 8);
        let spare = i64::from(self.alignment(bytes).max(1)) - 1;
        let size = self.operand(size, Ty::SIZE);
        let padded = self.with_constant(BinaryOp::Add, size, spare);
        let start = self.quad(Op::Alloca, &[padded], Ty::SIZE, span);
        let inside = self.with_constant(BinaryOp::Add, start, spare);
        let aligned = self.with_constant(BinaryOp::And, inside, !spare);
        self.cast(Ty::VOID_POINTER, aligned, span)
    }

    pub(super) fn call_library(&mut self, function: &str, arguments: &mut [ExprId], span: Span) -> ExprId {
        let name = self.input.intern(&format!("__builtin_{function}"));
        let meaning = self.resolve(name);
        let callee = self.value_named(meaning, span).unwrap_or(ExprId::ERROR);
        self.call(callee, arguments, span)
    }

    /// Their buffer has only five words, so the first of those points to a whole `jmp_buf` in the frame.
    pub(super) fn jump_builtin(&mut self, builtin: Builtin, buffer: ExprId, span: Span) -> ExprId {
        const WORDS_IN_JMP_BUF: u64 = 25;
        let words = self.types.pointer_to(Ty::VOID_POINTER);
        let buffer = self.cast(words, buffer, span);
        let link = self.deref(span, buffer);
        if builtin == Builtin::LongJump {
            let one = self.int(1, Ty::INT, span);
            return self.call_library("_longjmp", &mut [link, one], span);
        }
        let ty = self.types.array_of(Ty::LONG, Length::Fixed(WORDS_IN_JMP_BUF));
        let whole = self.new_local(None, ty, span, LocalFlags::USED);
        let whole = self.leaf(ExprKind::Local(whole), ty, span);
        let linked = self.assign(span, link, whole);
        self.call_library("_setjmp", &mut [linked], span)
    }

    pub(super) fn integer_power(&mut self, ty: Arithmetic, base: ExprId, exponent: ExprId, span: Span) -> ExprId {
        let mut arguments = [self.operand(base, Ty::of(ty)), self.operand(exponent, Ty::INT)];
        let power = self.call_library(if ty == Arithmetic::LongDouble { "powl" } else { "pow" }, &mut arguments, span);
        self.convert(power, Ty::of(ty))
    }

    pub(super) fn swap_wide_bytes(&mut self, value: ExprId, span: Span) -> ExprId {
        let (wide, mut steps) = (Ty::of(Arithmetic::UnsignedInt128), Vec::new());
        let value = self.operand(value, wide);
        let low = self.hold(value, &mut steps);
        let high = self.with_constant(BinaryOp::ShiftRight, low, 64);
        let [new_high, new_low] = [low, high].map(|half| {
            let half = self.convert(half, Ty::SIZE);
            let swapped = self.quad(Op::SwapBytes, &[half], Ty::SIZE, span);
            self.convert(swapped, wide)
        });
        let new_high = self.with_constant(BinaryOp::ShiftLeft, new_high, 64);
        let swapped = self.binary(BinaryOp::Or, span, new_high, new_low);
        self.after(steps, swapped)
    }

    /// A frame starts just below its return address, with the frame of its caller if that keeps a frame pointer.
    pub(super) fn frame_builtin(&mut self, builtin: Builtin, level: ExprId, span: Span) -> ExprId {
        const MAX_LEVEL: i128 = 255;
        let Some(levels @ 0..=MAX_LEVEL) = self.integer_constant(level, "the level of a frame") else {
            return self.error(self.span(level), format!("the level of a frame is from 0 to {MAX_LEVEL}"));
        };
        if let Some(id) = self.function.global
            && (levels > 0 || builtin == Builtin::FrameAddress)
        {
            self.globals[id].attributes.marks |= Marks::FRAME_POINTER;
        }
        let pointer = self.types.pointer_to(Ty::VOID_POINTER);
        let entry = self.quad(Op::EntryStack, &[], pointer, span);
        let mut frame = self.with_constant(BinaryOp::Sub, entry, 1);
        for _ in 0..levels {
            let caller = self.deref(span, frame);
            frame = self.cast(pointer, caller, span);
        }
        if builtin == Builtin::FrameAddress {
            return self.cast(Ty::VOID_POINTER, frame, span);
        }
        let slot = if levels == 0 { entry } else { self.with_constant(BinaryOp::Add, frame, 1) };
        let address = self.deref(span, slot);
        self.cast(Ty::VOID_POINTER, address, span)
    }
}
