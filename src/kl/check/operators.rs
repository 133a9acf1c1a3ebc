//! Unary and binary operators.

use super::*;
use crate::kl::program::{Ability, Item};
use crate::kl::syntax::ast::{BinaryOp, Literal, UnaryOp};

/// One operator of a chain, with its right operand.
#[derive(Clone, Copy)]
struct Link {
    op: BinaryOp,
    right: ExprId,
    span: Span,
    pos: Pos,
    hint: Ty,
}

impl Checker<'_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, hint: Ty, span: Span) -> NodeId {
        let ast::Expr { kind, literal, .. } = self.ast[operand];
        let operand = match (op, kind) {
            // `-128` fits in an `i8`, though `128` does not.
            (UnaryOp::Negate, ExprKind::Integer(value)) if !hint.is_float() => {
                return self.integer_literal(-i128::from(value), hint, span);
            }
            (UnaryOp::Negate, ExprKind::WideInteger(halves)) => {
                return self.wide_literal(halves.bits(), Sign::Minus, hint, span);
            }
            (UnaryOp::New, _) => return self.new_value(operand, hint, span),
            (UnaryOp::Complement, _) if hint.is_float() => self.expr(operand, Ty::UNKNOWN),
            _ => self.expr(operand, if literal == Literal::No { Ty::UNKNOWN } else { hint }),
        };
        let ty = self.ty(operand);
        match (op, self.tree[operand].kind) {
            _ if ty == Ty::NEVER => operand,
            (UnaryOp::Negate, Kind::Float(value)) => self.node(Kind::Float(-value), ty, span),
            (UnaryOp::Negate, _) if ty.is_signed() || ty.is_float() => self.node(Kind::Negate(operand), ty, span),
            (UnaryOp::Negate, _) if self.program.is_big_integer(ty) => {
                self.library_call(names::NEG, [operand], span, span.start)
            }
            (UnaryOp::Not, _) if ty == Ty::BOOL => self.node(Kind::Not(operand), ty, span),
            (UnaryOp::Complement, _) if ty.is_integer() => self.node(Kind::Complement(operand), ty, span),
            (UnaryOp::Dereference, _) if matches!(self.shape(ty), Shape::Reference | Shape::Pointer) => {
                self.dereference(operand, span)
            }
            _ => self.bad_operand(op, ty, span),
        }
    }

    #[cold]
    fn bad_operand(&mut self, op: UnaryOp, ty: Ty, span: Span) -> NodeId {
        let error = Diagnostic::error(span, format!("`{}` does not apply to `{}`", op.spelling(), self.describe(ty)));
        let stars = Span::new(Pos(span.start.0 - 1), 2);
        let error = match op {
            UnaryOp::Negate if ty.is_integer() => {
                error.note("it is unsigned").help("convert it with `as`, or wrap with `0 -% x`")
            }
            UnaryOp::Not if ty.is_integer() => error.help("`~x` flips the bits, and `x == 0` tests for zero"),
            UnaryOp::Complement if ty == Ty::BOOL => error.help("write `!`"),
            UnaryOp::Dereference if self.program.sources.text(stars) == b"**" && ty.is_number() => {
                Diagnostic::error(stars, "KL has no `**`").help("write `x.pow(n)`")
            }
            UnaryOp::Dereference => error.note("it takes the value that a reference, `&T`, leads to"),
            _ => error,
        };
        self.fail_unless_error(ty, error)
    }

    /// Checks `a + b - c …` from the left, in a loop, since a chain may be any length.
    ///
    /// A literal takes the type of the other operand. If there are only literals, they take the type of the hint.
    pub(super) fn chain(&mut self, mut id: ExprId, mut hint: Ty) -> NodeId {
        let ast = self.ast;
        let is_literal = |id: ExprId| ast[id].literal != Literal::No;
        let (is_all_literal, mut links) = (is_literal(id), SmallVec::<[Link; 8]>::new());
        while let ExprKind::Binary(op, left, right, pos) = self.ast[id].kind
            && is_literal(id) == is_all_literal
        {
            hint = if hint.is_float() && !op.takes_floats() { Ty::UNKNOWN } else { hint };
            links.push(Link { op, right, span: self.ast[id].span, pos, hint });
            id = left;
        }
        let mut left = match (!is_all_literal && is_literal(id)).then(|| links.pop()).flatten() {
            Some(first) => {
                let right = self.expr(first.right, Ty::UNKNOWN);
                let left = self.expr(id, self.operand_hint(id, self.ty(right), first.hint));
                self.binary(first.op, left, right, first.span, first.pos)
            }
            None => self.open_expr(id, if is_all_literal { hint } else { Ty::UNKNOWN }),
        };
        for Link { op, right, span, pos, hint } in links.into_iter().rev() {
            let hint = match op {
                _ if op.is_shift() || op.is_logical() => Ty::UNKNOWN,
                _ if is_all_literal => hint,
                _ if op.is_equality() => self.ty(left),
                _ => self.operand_hint(right, self.ty(left), hint),
            };
            let right = self.open_expr(right, hint);
            left = self.binary(op, left, right, span, pos);
        }
        left
    }

    /// The hint for `operand` when the other one has the type `other` and the result should have the type `outer`.
    pub(super) fn operand_hint(&self, operand: ExprId, other: Ty, outer: Ty) -> Ty {
        match self.ast[operand] {
            ast::Expr { literal: Literal::Float, .. } if other.is_integer() => {
                if outer.is_float() {
                    outer
                } else {
                    Ty::F64
                }
            }
            ast::Expr { kind: ExprKind::Integer(_) | ExprKind::WideInteger(_), .. } => other,
            // An operator computes in its own operands' type, so `x * (7 / 2)` divides integers.
            ast::Expr { literal: Literal::Integer, .. } if other.is_float() => Ty::UNKNOWN,
            _ => other,
        }
    }

    fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId, span: Span, pos: Pos) -> NodeId {
        let (left, mut right) = (self.promote_beside(left, self.ty(right)), self.promote_beside(right, self.ty(left)));
        let (a, b) = (self.ty(left), self.ty(right));
        let ty = if op.is_logical() {
            self.coerce(left, Ty::BOOL, Need::Condition);
            self.coerce(right, Ty::BOOL, Need::Condition);
            if self.ty(left) == Ty::ERROR || self.ty(right) == Ty::ERROR { Ty::ERROR } else { Ty::BOOL }
        } else if op.is_shift() && a.is_integer() {
            right = self.require_integer(right, "a shift count");
            if self.ty(right) == Ty::ERROR { Ty::ERROR } else { a }
        } else if a == b && a.is_number() && (op.is_comparison() || self.computes(op, a)) {
            if op.is_comparison() { Ty::BOOL } else { a }
        } else if let Some(ty) = self.pointer_arithmetic(op, a, right, span) {
            ty
        } else {
            self.convert_operands(op, left, right, Span::new(pos, op.spelling().len() as u32))
        };
        self.node_at(Kind::Binary(op, left, right), ty, span, pos)
    }

    /// Makes a `big.Int` of an integer, if that is the type of the `other` operand.
    #[inline]
    pub(super) fn promote_beside(&mut self, operand: NodeId, other: Ty) -> NodeId {
        let Node { ty, span, .. } = self.tree[operand];
        if other <= Ty::UNIT || !ty.is_integer() || !self.program.is_big_integer(other) {
            return operand;
        }
        let Some(Item::Function(from)) = self.program.method(other, names::FROM) else { unreachable!("`Int.from`") };
        match self.program.instantiate(from, &[ty], span) {
            Some(instance) => self.direct_call(instance, [operand], span, span.start),
            None => self.error_node(span),
        }
    }

    /// Whether `op`, which is not a comparison, takes two values of type `ty`.
    #[inline]
    pub(super) fn computes(&self, op: BinaryOp, ty: Ty) -> bool {
        ty.is_integer()
            || ty.is_float() && op.takes_floats()
            || ty == Ty::STR && op == BinaryOp::Add
            || ty == Ty::BOOL && op.is_bitwise()
            || self.program.operator_method(op, ty).is_some()
    }

    /// The type of `p + n`, `p - n` or `p - q`, if this is one of them.
    pub(super) fn pointer_arithmetic(&mut self, op: BinaryOp, left: Ty, right: NodeId, span: Span) -> Option<Ty> {
        let ty = match op {
            _ if self.shape(left) != Shape::Pointer => return None,
            BinaryOp::Add | BinaryOp::Subtract if self.ty(right).is_integer() => left,
            BinaryOp::Subtract if self.program.types.merge(self.ty(right), left).is_some() => Ty::I64,
            _ => return None,
        };
        self.require_unsafe(span, "arithmetic on a pointer");
        Some(ty)
    }

    /// Brings both operands to one type that `op` takes, and gives the type of the result.
    fn convert_operands(&mut self, op: BinaryOp, left: NodeId, right: NodeId, operator: Span) -> Ty {
        let common =
            self.common_type(self.ty(left), self.ty(right)).map(|ty| if ty == Ty::NEVER { Ty::I64 } else { ty });
        let Some(ty) = common.filter(|&ty| ty == Ty::ERROR || op.is_comparison() || self.computes(op, ty)) else {
            self.bad_operands(op, left, right, operator);
            return Ty::ERROR;
        };
        if !self.program.types.is_complete(ty) {
            self.cannot_infer(left, ty);
            return Ty::ERROR;
        }
        self.try_coerce(left, ty);
        self.try_coerce(right, ty);
        if ty == Ty::ERROR || !op.is_comparison() {
            return ty;
        }
        let ability = if op.is_equality() { Ability::Equality } else { Ability::Order };
        if self.program.require(ty, ability, operator) { Ty::BOOL } else { Ty::ERROR }
    }

    #[cold]
    pub(super) fn bad_operands(&mut self, op: BinaryOp, left: NodeId, right: NodeId, operator: Span) {
        let (a, b, sign) = (self.ty(left), self.ty(right), op.spelling());
        let (a_name, b_name) = (self.describe(a), self.describe(b));
        let error = |message: String| Diagnostic::error(operator, message);
        let error = if a.is_integer() && b.is_integer() {
            error(format!("`{sign}` cannot mix `{a_name}` and `{b_name}`"))
                .note("neither type holds all the values of the other")
                .help("convert one of them with `as`")
        } else if a.is_number() && b.is_number() {
            let error =
                error(format!("`{sign}` is for integers, not `{}`", if a.is_float() { a_name } else { b_name }));
            match op {
                BinaryOp::Remainder => error.help("for floats, `import std.math;` and call `math.fmod(a, b)`"),
                BinaryOp::BitXor => error.help("for a power, write `x.pow(y)`"),
                _ => error,
            }
        } else {
            let error = match op.is_comparison() {
                true => error(format!("cannot compare `{a_name}` with `{b_name}`")),
                false if a == b => error(format!("`{sign}` does not apply to `{a_name}`")),
                false => error(format!("`{sign}` does not apply to `{a_name}` and `{b_name}`")),
            };
            match op {
                BinaryOp::Add if a == Ty::STR || b == Ty::STR => {
                    error.help("put values in a string with `f\"text {value}\"`")
                }
                BinaryOp::Remainder if a == Ty::STR => error.help("put values in a string with `f\"text {value}\"`"),
                BinaryOp::Multiply if a == Ty::STR => error.help("write `text.repeat(n)`"),
                BinaryOp::Multiply if self.shape(a) == Shape::List => error.help("write `[value; n]`"),
                BinaryOp::Add if self.shape(a) == Shape::List => error.help("`xs.extend(ys)` adds to a list"),
                _ if a == b => error,
                _ if b.is_number() && a != Ty::STR => self.with_advice(error, left, b),
                _ => self.with_advice(error, right, a),
            }
        };
        self.report(error);
    }
}
