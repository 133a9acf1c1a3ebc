//! The arithmetic, logical, conditional and assignment operators (C17 6.5.3.3, 6.5.5 to 6.5.17).

use super::constant::{fold_binary, fold_unary};
use super::convert::Purpose;
use super::*;

impl Checker<'_> {
    pub fn unary(&mut self, op: UnaryOp, operator: Span, operand: ExprId) -> ExprId {
        let span = operator.to(self.span(operand));
        let operand = self.value(operand);
        let (operand, ty) = match (op, self.kind(operand)) {
            _ if self.is_bit_precise(self.ty(operand)) => return self.precise_unary(op, operator, operand),
            (_, Kind::Record(_)) if let Some(part) = self.types.complex_part(self.ty(operand)) => {
                return self.complex_unary(op, operand, part, span);
            }
            (_, Kind::Record(_)) if self.types.is_float128(self.ty(operand)) => {
                return self.float128_unary(op, operand, span);
            }
            (UnaryOp::Not, Kind::Arithmetic(_) | Kind::Pointer(_)) => (operand, Ty::INT),
            (UnaryOp::Not, _) => return self.wrong_type(operand, "`!` needs a number or a pointer"),
            (_, Kind::Arithmetic(ty)) if ty.is_integer() || op != UnaryOp::Complement => {
                let promoted = Ty::of(self.promoted_type(operand, ty));
                (self.convert(operand, promoted), promoted)
            }
            (_, Kind::Vector(lane)) if lane.is_integer() || op != UnaryOp::Complement => {
                (operand, self.ty(operand).unqualified())
            }
            (UnaryOp::Complement, _) => return self.wrong_type(operand, "`~` needs an integer"),
            _ => return self.wrong_type(operand, &format!("`{}` needs a number", op.symbol())),
        };
        let expr = Expr { kind: ExprKind::Unary(op, operand), ty, pos: operator.start, span };
        match self.int_value(operand) {
            Some(value) => self.folded(fold_unary(op, self.types.representation(ty), value), expr),
            None => self.tree.exprs.push(expr),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, operator: Span, left: ExprId, right: ExprId) -> ExprId {
        let (left, right) = (self.value(left), self.value(right));
        let span = self.span(left).to(self.span(right));
        let (op, left, right, ty) = match (self.kind(left), self.kind(right)) {
            (Kind::Arithmetic(_), Kind::Arithmetic(_)) if self.has_precise_operand(left, right) => {
                return self.precise_binary(op, operator, left, right);
            }
            (Kind::Arithmetic(a), Kind::Arithmetic(b)) => {
                let Some(common) = self.operation_type(op, left, a, right, b) else {
                    return self.refuse_operands(op, operator, left, right);
                };
                self.warn_of_operands(op, operator, common, left, right);
                let ty = if op.is_comparison() { Ty::INT } else { Ty::of(common) };
                (op, self.convert(left, Ty::of(common)), self.convert(right, Ty::of(common)), ty)
            }
            _ => match self.other_operands(op, operator, left, right) {
                Some(operation) => operation,
                None if self.mixes_complex(self.ty(left), self.ty(right))
                    && let Some(result) = self.complex_binary(op, operator, left, right) =>
                {
                    return result;
                }
                None if self.mixes_float128(self.ty(left), self.ty(right))
                    && let Some(result) = self.float128_binary(op, left, right) =>
                {
                    return result;
                }
                None => return self.refuse_operands(op, operator, left, right),
            },
        };
        let expr = Expr { kind: ExprKind::Binary(op, left, right), ty, pos: operator.start, span };
        match (self.tree[left].kind, self.tree[right].kind) {
            (ExprKind::Int { .. }, ExprKind::Int { .. }) => self.fold_operation(op, left, right, expr),
            _ => self.tree.exprs.push(expr),
        }
    }

    #[inline]
    fn has_precise_operand(&self, left: ExprId, right: ExprId) -> bool {
        self.types.has_bit_precise && (self.is_bit_precise(self.ty(left)) || self.is_bit_precise(self.ty(right)))
    }

    /// The type in which an operator works on two numbers, if it takes them.
    #[inline]
    fn operation_type(
        &self,
        op: BinaryOp,
        left: ExprId,
        a: Arithmetic,
        right: ExprId,
        b: Arithmetic,
    ) -> Option<Arithmetic> {
        if op.needs_integers() && a.max(b).is_float() {
            return None;
        }
        let a = self.promoted_type(left, a);
        Some(if op.is_shift() { a } else { a.common(self.promoted_type(right, b)) })
    }

    /// Arithmetic that is written out keeps its operation beside its value, so that the quads show what the source
    /// says. That of macros is only clutter.
    fn fold_operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, expr: Expr) -> ExprId {
        let operands = self.int_value(left).zip(self.int_value(right));
        let ty = self.types.integer(self.ty(left));
        let Some(value) = operands.zip(ty).and_then(|((a, b), ty)| fold_binary(op, ty, a, b)) else {
            return self.tree.exprs.push(expr);
        };
        if self.input.is_from_macro(expr.pos) {
            return self.folded(value, expr);
        }
        let origin = self.tree.exprs.push(expr);
        self.wrap(ExprKind::Int { value: value as i64, origin }, expr.ty, origin)
    }

    /// The operation on pointers or vectors that `op` stands for: its converted operands and its type.
    fn other_operands(
        &mut self,
        op: BinaryOp,
        operator: Span,
        left: ExprId,
        right: ExprId,
    ) -> Option<(BinaryOp, ExprId, ExprId, Ty)> {
        let (left_type, right_type) = (self.ty(left).unqualified(), self.ty(right).unqualified());
        Some(match (self.types.kind(left_type), self.types.kind(right_type)) {
            (Kind::Pointer(_), Kind::Arithmetic(ty)) if ty.is_integer() && op <= BinaryOp::Sub => {
                (op, left, self.element_count(left, right), left_type)
            }
            (Kind::Arithmetic(ty), Kind::Pointer(_)) if ty.is_integer() && op == BinaryOp::Add => {
                (op, right, self.element_count(right, left), right_type)
            }
            (Kind::Pointer(a), Kind::Pointer(b)) if op == BinaryOp::Sub && self.types.compatible_unqualified(a, b) => {
                self.require_stride(left);
                (BinaryOp::Distance, left, right, Ty::LONG)
            }
            (Kind::Pointer(a), Kind::Pointer(b)) if op.is_comparison() => {
                self.warn_of_pointer_comparison(operator, (left, a), (right, b));
                (op, left, right, Ty::INT)
            }
            (Kind::Pointer(_), Kind::Arithmetic(ty)) if ty.is_integer() && op.is_comparison() => {
                (op, left, self.compared_with_pointer(right, left_type), Ty::INT)
            }
            (Kind::Arithmetic(ty), Kind::Pointer(_)) if ty.is_integer() && op.is_comparison() => {
                (op, self.compared_with_pointer(left, right_type), right, Ty::INT)
            }
            (Kind::Vector(_), _) => self.vector_operands(op, left_type, left, right)?,
            (_, Kind::Vector(_)) => self.vector_operands(op, right_type, left, right)?,
            _ => return None,
        })
    }

    /// The integer that is added to `pointer`.
    #[inline]
    pub(super) fn element_count(&mut self, pointer: ExprId, count: ExprId) -> ExprId {
        self.require_stride(pointer);
        self.convert(count, Ty::LONG)
    }

    #[inline]
    fn require_stride(&mut self, pointer: ExprId) {
        let target = self.types.pointee(self.ty(pointer)).unwrap_or(Ty::ERROR);
        if !self.types.is_complete(target) && !self.types.is_void(target) && !self.types.is_function(target) {
            self.require_complete(target, self.span(pointer), "what this points to");
        }
    }

    fn compared_with_pointer(&mut self, integer: ExprId, pointer: Ty) -> ExprId {
        if !self.is_null_constant(integer) {
            let message = format!("comparing a pointer, {}, with an integer", self.show(pointer));
            self.warn(self.span(integer), message);
        }
        self.convert(integer, pointer)
    }

    #[cold]
    fn refuse_operands(&mut self, op: BinaryOp, operator: Span, left: ExprId, right: ExprId) -> ExprId {
        let types = [left, right].map(|operand| self.ty(operand).unqualified());
        if types.contains(&Ty::ERROR) {
            return ExprId::ERROR;
        }
        let [a, b] = types.map(|ty| self.show(ty));
        let mut error = Diagnostic::error(operator, format!("`{}` does not work on {a} and {b}", op.symbol()));
        let is_text = |ty: &Ty| {
            self.types.pointee(*ty).and_then(|ty| self.types.integer(ty)).is_some_and(Arithmetic::is_character)
        };
        if types.iter().all(|&ty| self.types.arithmetic(ty).is_some()) {
            error = error.label("this operator needs integers");
            if op == BinaryOp::Rem {
                error = error.help("for the remainder of floating numbers, use `fmod` from `<math.h>`");
            }
        } else if op == BinaryOp::Add && types.iter().all(is_text) {
            error = error.help("to join strings, use `strcat` or `snprintf`");
        } else if op.is_comparison() && types.iter().all(|&ty| self.types.record(ty).is_some()) {
            error = error.help("compare the members one by one");
        }
        self.fail(error)
    }

    pub fn logical(&mut self, is_and: bool, operator: Span, left: ExprId, right: ExprId) -> ExprId {
        let span = self.span(left).to(self.span(right));
        let (left, right) = (self.condition(left), self.condition(right));
        let expr = Expr { kind: ExprKind::Logical { is_and, left, right }, ty: Ty::INT, pos: operator.start, span };
        match (self.tree.as_int(left), self.tree.as_int(right)) {
            _ if left == ExprId::ERROR || right == ExprId::ERROR => ExprId::ERROR,
            (Some(a), _) if (a != 0) != is_and => self.folded((a != 0).into(), expr),
            (Some(_), Some(b)) => self.folded((b != 0).into(), expr),
            _ => self.tree.exprs.push(expr),
        }
    }

    pub fn comma(&mut self, operator: Span, left: ExprId, right: ExprId) -> ExprId {
        let right = self.value(right);
        let span = self.span(left).to(self.span(right));
        self.node(ExprKind::Comma(left, right), self.ty(right).unqualified(), operator.start, span)
    }

    /// `condition ? then : otherwise`, or GNU's `condition ?: otherwise`.
    pub fn conditional(
        &mut self,
        operator: Span,
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
    ) -> ExprId {
        let span = self.span(condition).to(self.span(otherwise));
        let condition = self.condition(condition);
        let Some(then) = then else {
            let (mut steps, promoted) = (Vec::new(), self.promote(condition));
            let held = self.hold(promoted, &mut steps);
            let choice = self.conditional(operator, held, Some(held), otherwise);
            return self.after(steps, choice);
        };
        let (then, otherwise) = (self.value(then), self.value(otherwise));
        let ty = self.common_arm_type(operator, then, otherwise);
        if ty.is_error() || condition == ExprId::ERROR {
            return ExprId::ERROR;
        }
        let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
        let expr = Expr { kind: ExprKind::Conditional(condition, then, otherwise), ty, pos: operator.start, span };
        match self.tree.as_int(condition).and_then(|value| self.int_value(if value != 0 { then } else { otherwise })) {
            Some(value) => self.folded(value, expr),
            None => self.tree.exprs.push(expr),
        }
    }

    /// C17 6.5.15.
    fn common_arm_type(&mut self, operator: Span, then: ExprId, otherwise: ExprId) -> Ty {
        let (a, b) = (self.ty(then).unqualified(), self.ty(otherwise).unqualified());
        let differ = |checker: &Self| {
            format!("the arms of `?:` have different types: {} and {}", checker.show(a), checker.show(b))
        };
        match (self.types.kind(a), self.types.kind(b)) {
            (Kind::Error, _) | (_, Kind::Error) => Ty::ERROR,
            (Kind::Arithmetic(_), Kind::Arithmetic(_)) if self.has_precise_operand(then, otherwise) => {
                self.common_precise_type(then, otherwise)
            }
            (Kind::Arithmetic(x), Kind::Arithmetic(y)) => {
                Ty::of(self.promoted_type(then, x).common(self.promoted_type(otherwise, y)))
            }
            (Kind::Void, _) | (_, Kind::Void) => Ty::VOID,
            (Kind::Pointer(_), _) if self.is_null_constant(otherwise) => a,
            (_, Kind::Pointer(_)) if self.is_null_constant(then) => b,
            (Kind::Pointer(x), Kind::Pointer(y)) => {
                if !self.pointees_agree(x, y) {
                    self.warn(operator, differ(self));
                }
                let target =
                    if self.types.compatible_unqualified(x, y) { self.types.composite(x, y) } else { Ty::VOID };
                self.types.pointer_to(target.with(x.qualifiers() | y.qualifiers()))
            }
            (Kind::Pointer(_), Kind::Arithmetic(ty)) | (Kind::Arithmetic(ty), Kind::Pointer(_)) if ty.is_integer() => {
                self.warn(operator, differ(self));
                if self.types.pointee(a).is_some() { a } else { b }
            }
            _ if self.mixes_complex(a, b) => self.common_complex_type(a, b),
            _ if self.mixes_float128(a, b) => self.types.float128,
            _ if self.types.compatible(a, b) && self.types.is_complete(a) => a,
            _ => {
                self.error(operator, differ(self));
                Ty::ERROR
            }
        }
    }

    pub fn assign(&mut self, operator: Span, target: ExprId, value: ExprId) -> ExprId {
        let span = self.span(target).to(self.span(value));
        if !self.require_modifiable(target) {
            return ExprId::ERROR;
        }
        let ty = self.ty(target).unqualified();
        let value = self.assigned(value, ty, Purpose::Assign);
        self.node(ExprKind::Assign(target, value), ty, operator.start, span)
    }

    /// `target op= value`; with `gives_old`, the result is the value from before.
    pub fn update(&mut self, op: BinaryOp, gives_old: bool, operator: Span, target: ExprId, value: ExprId) -> ExprId {
        if !self.require_modifiable(target) {
            return ExprId::ERROR;
        }
        let span = self.span(target).to(self.span(value));
        let (ty, value) = (self.ty(target).unqualified(), self.value(value));
        let is_spelt_out = self.mixes_complex(ty, self.ty(value))
            || self.mixes_float128(ty, self.ty(value))
            || (self.has_precise_operand(target, value) && self.types.arithmetic(ty).is_some());
        if is_spelt_out {
            let (result, old) = self.update_by_assignment(op, operator, target, value);
            return if gives_old { self.comma(operator, result, old) } else { result };
        }
        let converted = match (self.types.kind(ty), self.kind(value)) {
            (Kind::Arithmetic(a), Kind::Arithmetic(b)) => self.operation_type(op, target, a, value, b).map(|common| {
                // The right side of `|=` needs no parentheses.
                if !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) {
                    self.warn_of_operands(op, operator, common, target, value);
                }
                self.convert(value, Ty::of(common))
            }),
            (Kind::Pointer(_), Kind::Arithmetic(b)) if b.is_integer() && op <= BinaryOp::Sub => {
                Some(self.element_count(target, value))
            }
            (Kind::Vector(_), _) => self.vector_operands(op, ty, target, value).map(|(_, _, value, _)| value),
            _ => None,
        };
        match converted {
            Some(value) => self.node(ExprKind::Update { op, gives_old, target, value }, ty, operator.start, span),
            None => self.refuse_operands(op, operator, target, value),
        }
    }

    /// `target = target op value`, with the place of `target` worked out once. Also gives what reads its old value.
    #[cold]
    fn update_by_assignment(
        &mut self,
        op: BinaryOp,
        operator: Span,
        target: ExprId,
        value: ExprId,
    ) -> (ExprId, ExprId) {
        let Expr { ty, span, .. } = self.tree[target];
        if ty.has(Qualifiers::ATOMIC) {
            let message = "an atomic object cannot be updated in place with a complex number or a `_BitInt`";
            return (
                self.fail(Diagnostic::error(operator, message).help("use `atomic_compare_exchange_weak` in a loop")),
                ExprId::ERROR,
            );
        }
        let mut steps = Vec::new();
        let value = self.hold(value, &mut steps);
        let target = self.pinned_lvalue(target, &mut steps);
        let old = self.hold_as(target, ty.unqualified(), &mut steps);
        let operand = if self.bit_width(target).is_some() && !self.is_bit_precise(ty) {
            self.convert(old, Ty::of(self.promoted_type(target, self.types.representation(ty))))
        } else {
            old
        };
        let new = self.binary(op, operator, operand, value);
        let assignment = self.assign(operator, target, new);
        self.tree.exprs[assignment].span = span.to(self.span(value));
        (self.after(steps, assignment), self.conversion(old, ty, false, span))
    }

    /// The same object as `lvalue`, by an expression that has no effects.
    fn pinned_lvalue(&mut self, lvalue: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let Expr { kind, ty, span, .. } = self.tree[lvalue];
        let kind = match kind {
            ExprKind::Local(_) | ExprKind::Global(_) => kind,
            ExprKind::Member(record, member) => ExprKind::Member(self.pinned_lvalue(record, steps), member),
            ExprKind::Arrow(pointer, member) => ExprKind::Arrow(self.hold(pointer, steps), member),
            _ => {
                let address = self.address(lvalue, span);
                ExprKind::Deref(self.hold(address, steps))
            }
        };
        self.wrap(kind, ty, lvalue)
    }

    /// `++` if `op` is addition, else `--`.
    pub fn step(&mut self, op: BinaryOp, is_postfix: bool, operator: Span, target: ExprId) -> ExprId {
        if matches!(self.kind(target), Kind::Record(_) | Kind::Void) && !self.is_number_in_halves(self.ty(target)) {
            return self.wrong_type(target, &format!("`{0}{0}` needs a number or a pointer", op.symbol()));
        }
        let one = self.int(1, Ty::INT, operator);
        let update = self.update(op, is_postfix, operator, target, one);
        if !is_postfix {
            self.tree.exprs[update].span = operator.to(self.span(target));
        }
        update
    }

    /// Whether `target` is a modifiable lvalue (C17 6.3.2.1); if not, says why.
    #[inline]
    pub(super) fn require_modifiable(&mut self, target: ExprId) -> bool {
        let ty = self.ty(target);
        let is_modifiable = self.is_lvalue(target)
            && !self.types.has_const_part(ty)
            && !self.types.is_array(ty)
            && self.types.is_complete(ty);
        if !is_modifiable && !ty.is_error() {
            self.refuse_modification(target);
        }
        is_modifiable
    }

    #[cold]
    fn refuse_modification(&mut self, target: ExprId) {
        let Expr { ty, span, .. } = self.tree[target];
        let subject = self.name_of(target).map_or("this".to_owned(), |name| format!("`{}`", self.text(name)));
        let refusal = |why: &str| Diagnostic::error(span, format!("cannot assign to {subject}: {why}"));
        let error = match self.types.kind(ty) {
            Kind::Array => refusal("it is an array").help("assign its elements, or copy it with `memcpy` or `strcpy`"),
            Kind::Function(_) => refusal("it is a function"),
            _ if !self.is_lvalue(target) => refusal("it is a value, not a variable or a place in memory"),
            _ if ty.has(Qualifiers::CONST) => self.with_declaration(refusal("it is `const`"), target),
            _ if self.types.has_const_part(ty) => refusal("it has a `const` member"),
            _ => refusal(&format!("its type, {}, is incomplete", self.show(ty))),
        };
        self.report(error);
    }
}
