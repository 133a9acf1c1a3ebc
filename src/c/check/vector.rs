//! GNU's vectors: their operators, and the built-in functions that rearrange them.

use super::*;
use crate::ir::Op;

impl Checker<'_> {
    /// A vector with `value` in every lane.
    pub fn splat(&mut self, vector: Ty, value: ExprId) -> ExprId {
        let Kind::Vector(lane) = self.types.kind(vector) else {
            return self.error(self.span(value), format!("{} is not a vector", self.show(vector)));
        };
        let value = self.cast(Ty::of(lane), value, self.span(value));
        self.quad(Op::Splat, &[value], vector.unqualified(), self.span(value))
    }

    /// The operators work lane by lane, with a scalar operand in every lane. Gives the operands and the result's type.
    pub(super) fn vector_operands(
        &mut self,
        op: BinaryOp,
        mut vector: Ty,
        left: ExprId,
        right: ExprId,
    ) -> Option<(BinaryOp, ExprId, ExprId, Ty)> {
        let (lane, size) = (self.types.representation(vector), self.types.size(vector));
        if op.is_comparison()
            && matches!(self.kind(right), Kind::Vector(it) if !it.is_signed() && it.size() == lane.size())
        {
            vector = self.ty(right).unqualified();
        }
        let mut widen = |operand: ExprId| match self.kind(operand) {
            Kind::Vector(other) if other.ir() == lane.ir() && self.types.size(self.ty(operand)) == size => {
                Some(self.convert(operand, vector))
            }
            Kind::Arithmetic(ty) if ty.is_integer() || lane.is_float() => Some(self.splat(vector, operand)),
            _ => None,
        };
        let (left, right) = (widen(left)?, widen(right)?);
        let mask = Arithmetic::integer(lane.size(), true)?;
        let ty = if op.is_comparison() { self.types.vector_of(mask, size as u32)? } else { vector };
        (lane.is_integer() || !op.needs_integers()).then_some((op, left, right, ty))
    }

    /// The lane and the number of lanes of an argument that must be a vector.
    fn vector_shape(&mut self, id: ExprId) -> Option<(Arithmetic, u64)> {
        let Kind::Vector(lane) = self.kind(id) else {
            self.wrong_type(id, "a vector is needed here");
            return None;
        };
        Some((lane, self.types.size(self.ty(id)) / lane.size()))
    }

    /// `__builtin_shuffle(a, mask)` or `__builtin_shuffle(a, b, mask)`
    pub(super) fn shuffle(&mut self, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let (mask, second) = (arguments[arguments.len() - 1], arguments[arguments.len() - 2]);
        let ((lane, count), (mask_lane, mask_count)) = (self.vector_shape(arguments[0])?, self.vector_shape(mask)?);
        let ty = self.ty(arguments[0]).unqualified();
        Some(if !self.types.compatible_unqualified(ty, self.ty(second)) {
            self.wrong_type(second, &format!("both vectors must be {}", self.show(ty)))
        } else if !mask_lane.is_integer() || (mask_lane.size(), mask_count) != (lane.size(), count) {
            self.wrong_type(mask, &format!("the mask must have {count} integers of {} bytes", lane.size()))
        } else {
            self.intrinsic(Intrinsic::ShuffleByMask, arguments, ty, span)
        })
    }

    /// `__builtin_shufflevector(a, b, lane...)`, where -1 is any lane.
    pub(super) fn shuffle_vector(&mut self, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let ((lane, first), (other, second)) = (self.vector_shape(arguments[0])?, self.vector_shape(arguments[1])?);
        if lane != other {
            return Some(self.wrong_type(arguments[1], &format!("both vectors must have lanes of `{}`", lane.name())));
        }
        let mut converted = arguments.to_vec();
        for argument in &mut converted[2..] {
            let (number, span) = (self.integer_constant(*argument, "the number of a lane")?, self.span(*argument));
            if !(-1..(first + second).into()).contains(&number) {
                return Some(self.error(span, format!("the two vectors have lanes 0 to {}", first + second - 1)));
            }
            *argument = self.int(number.max(0) as i64, Ty::INT, span);
        }
        Some(match self.types.vector_of(lane, (converted.len() as u32 - 2) * lane.size() as u32) {
            Some(ty) => self.intrinsic(Intrinsic::ShuffleByConstants, &converted, ty, span),
            None => self.error(span, "the number of lanes to take must be a power of two"),
        })
    }

    /// `__builtin_convertvector(vector, to)`
    pub fn convert_vector(&mut self, vector: ExprId, to: Ty, span: Span) -> ExprId {
        let Some((_, count)) = self.vector_shape(vector) else { return ExprId::ERROR };
        match self.types.kind(to) {
            Kind::Error => ExprId::ERROR,
            Kind::Vector(lane) if self.types.size(to) == count * lane.size() => {
                self.intrinsic(Intrinsic::ConvertLanes, &[vector], to.unqualified(), span)
            }
            _ => self.error(span, format!("{} is not a vector of {count} lanes", self.show(to))),
        }
    }
}
