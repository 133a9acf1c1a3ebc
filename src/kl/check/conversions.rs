//! Number literals, implicit conversions and `as`.

use super::*;
use crate::kl::syntax::ast::{BinaryOp, Halves, UnaryOp};

/// Why a value must have some type, for the error if it does not.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The type is written beside the value.
    Declared,
    Parameter(Ident),
    Field(Ident),
    Result,
    Condition,
    /// It is assigned to the place at this span.
    Target(Span),
    Key,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
}

/// The literal for a value of the integer type `ty`.
pub(super) fn integer_kind(value: i128, ty: Ty) -> Kind {
    if ty.is_wide() { Kind::Wide(Halves::of(value.cast_unsigned())) } else { Kind::Int(value as i64) }
}

impl Checker<'_, '_> {
    pub(super) fn integer_literal(&mut self, value: i128, hint: Ty, span: Span) -> NodeId {
        let ty = if hint.is_number() { hint } else { Ty::I64 };
        if ty.is_float() {
            let value = if ty == Ty::F32 { (value as f32).into() } else { value as f64 };
            return self.node(Kind::Float(value), ty, span);
        }
        let range = ty.range();
        if range.contains(&value) {
            if ty == Ty::U8 && value >= 0x80 {
                self.warn_of_character_as_byte(span);
            }
            return self.integer_node(value, ty, span);
        }
        self.literal_too_large(ty, hint, (value > 0).then_some("u64"), span)
    }

    /// A literal whose magnitude needs more than 64 bits.
    pub(super) fn wide_literal(&mut self, magnitude: u128, sign: Sign, hint: Ty, span: Span) -> NodeId {
        let ty = if hint.is_number() { hint } else { Ty::I64 };
        let value = match (ty, sign) {
            (Ty::F32 | Ty::F64, _) => {
                let size = if ty == Ty::F32 { (magnitude as f32).into() } else { magnitude as f64 };
                let value = if sign == Sign::Minus { -size } else { size };
                return self.float_literal(value, value as f32, ty, span);
            }
            (Ty::U128, Sign::Plus) => Some(magnitude.cast_signed()),
            (Ty::I128, Sign::Plus) => i128::try_from(magnitude).ok(),
            (Ty::I128, Sign::Minus) => 0_i128.checked_sub_unsigned(magnitude),
            _ => None,
        };
        match value {
            Some(value) => self.integer_node(value, ty, span),
            None => self.literal_too_large(ty, hint, Some(if sign == Sign::Minus { "i128" } else { "u128" }), span),
        }
    }

    pub(super) fn integer_node(&mut self, value: i128, ty: Ty, span: Span) -> NodeId {
        self.node(integer_kind(value, ty), ty, span)
    }

    /// `meant` is the type that would hold it.
    #[cold]
    fn literal_too_large(&mut self, ty: Ty, hint: Ty, meant: Option<&str>, span: Span) -> NodeId {
        let (name, least, greatest) = (self.describe(ty), *ty.range().start(), ty.greatest().cast_unsigned());
        let digits = String::from_utf8_lossy(self.program.sources.text(span));
        let mut error = Diagnostic::error(
            span,
            format!("`{}` does not fit in `{name}`", if digits.len() > 60 { "…" } else { &digits }),
        )
        .note(format!("`{name}` holds {least} to {greatest}"));
        if let Some(meant) = meant.filter(|_| !hint.is_number()) {
            error = error.help(format!("name the type first: `let n: {meant} = …;`"));
        }
        self.fail_unless_error(hint, error)
    }

    /// `'é'` fits in a byte, but no byte of `"é"` is equal to it.
    fn warn_of_character_as_byte(&mut self, span: Span) {
        if !self.program.sources.text(span).is_ascii() {
            let message = format!("{} takes two bytes in a string, so no one byte stands for it", self.quote(span));
            self.report(Diagnostic::warning(span, message).help("go through the string's `chars()`"));
        }
    }

    pub(super) fn float_literal(&mut self, double: f64, single: f32, hint: Ty, span: Span) -> NodeId {
        let (value, ty) = if hint == Ty::F32 { (single.into(), Ty::F32) } else { (double, Ty::F64) };
        if value.is_finite() {
            return self.node(Kind::Float(value), ty, span);
        }
        self.fail(Diagnostic::error(span, format!("`{}` does not fit in `{}`", self.quote(span), self.describe(ty))))
    }

    /// Checks an expression that may be of any integer type. `what` says what it is for.
    pub(super) fn integer(&mut self, id: ExprId, what: &str) -> NodeId {
        let node = self.expr(id, Ty::UNKNOWN);
        self.require_integer(node, what)
    }

    /// The same for one that has been checked. It counts something, so a wide one is as good as the nearest `i64`.
    #[inline]
    pub(super) fn require_integer(&mut self, node: NodeId, what: &str) -> NodeId {
        let Node { ty, span, .. } = self.tree[node];
        if !ty.is_wide() {
            return self.require_any_integer(node, what);
        }
        if let Ok(Value::Int(value)) =
            (Evaluator { program: self.program, tree: self.tree, may_allocate: false }).evaluate(node)
            && let Ok(count @ 0..) = i64::try_from(value)
        {
            return self.node(Kind::Int(count), Ty::I64, span);
        }
        match self.program.library_function("runtime/wide", names::SATURATED, &[ty], span) {
            Some(instance) => self.direct_call(instance, [node], span, span.start),
            None => self.error_node(span),
        }
    }

    pub(super) fn require_any_integer(&mut self, node: NodeId, what: &str) -> NodeId {
        let Node { ty, span, .. } = self.tree[node];
        if ty.is_integer() {
            return node;
        }
        if ty == Ty::NEVER {
            return self.converted(node, Ty::I64);
        }
        let error = Diagnostic::error(span, format!("{what} must be an integer, but this is `{}`", self.describe(ty)));
        let error = self.with_advice(error, node, Ty::I64);
        self.fail_unless_error(ty, error)
    }

    /// Whether a value of type `from` may stand where `to` is wanted.
    pub(super) fn converts(&mut self, from: Ty, to: Ty) -> bool {
        from == to
            || from == Ty::NEVER
            || from.widens_to(to)
            || self.program.types.merge(from, to).is_some()
            || self.has_interface(from, to)
    }

    /// Converts `node`, in place, to the type `ty`.
    #[inline]
    pub(super) fn coerce(&mut self, node: NodeId, ty: Ty, need: Need) {
        if self.ty(node) != ty && !self.try_coerce(node, ty) {
            self.mismatch(node, ty, need);
        }
    }

    pub(super) fn try_coerce(&mut self, node: NodeId, to: Ty) -> bool {
        let from = self.ty(node);
        if from == to || from == Ty::ERROR {
        } else if tamed(to) == Ty::ERROR {
            self.tree.nodes[node].ty = Ty::ERROR;
        } else if from == Ty::NEVER && !self.program.types.is_complete(to) {
        } else if from == Ty::NEVER || from.widens_to(to) {
            self.warn_of_lost_fraction(node, to);
            self.converted(node, to);
        } else if let Some(merged) = self.program.types.merge(from, to) {
            self.settle(node, merged);
        } else if self.has_interface(from, to) {
            self.convert_to_interface(node, to);
        } else {
            return false;
        }
        true
    }

    /// Puts a conversion to `ty` in the place of `node`.
    pub(super) fn converted(&mut self, node: NodeId, ty: Ty) -> NodeId {
        if self.ty(node) != ty {
            let operand = self.tree.nodes.push(self.tree[node]);
            self.tree.nodes[node] = Node { kind: Kind::Convert(operand), ty, ..self.tree[node] };
        }
        node
    }

    /// In `4 / 3 * x`, the division is of integers.
    fn warn_of_lost_fraction(&mut self, node: NodeId, to: Ty) {
        if to.is_float()
            && let Kind::Binary(BinaryOp::Divide, left, right) = self.tree[node].kind
            && let (Kind::Int(a), Kind::Int(b)) = (self.tree[left].kind, self.tree[right].kind)
            && a.checked_rem(b).is_some_and(|rest| rest != 0)
        {
            let warning =
                Diagnostic::warning(self.tree[node].span, format!("this divides integers, so it is {}", a / b));
            self.report(warning.help(format!("write `{a}.0 / {b}.0` to keep the fraction")));
        }
    }

    /// Gives a node whose type was incomplete the fuller type `ty`, and likewise its parts.
    fn settle(&mut self, node: NodeId, ty: Ty) {
        if std::mem::replace(&mut self.tree.nodes[node].ty, ty) == ty || self.program.types.is_abstract(ty) {
            return;
        }
        let Node { kind, span, .. } = self.tree[node];
        self.program.validate(ty, span);
        let parts: Vec<(NodeId, Ty)> = match kind {
            Kind::Construct(variant, fields) => {
                let types = self.program.field_types(ty, variant);
                self.tree[fields].iter().map(|&(number, field)| (field, types[number as usize])).collect()
            }
            Kind::Elements(nodes) => {
                self.tree[nodes].iter().map(|&node| (node, self.program.types.element(ty))).collect()
            }
            Kind::Repeat(element, _) | Kind::New(element) => vec![(element, self.program.types.element(ty))],
            Kind::Block(_, Some(value)) => vec![(value, ty)],
            Kind::If(branches, otherwise) => {
                self.tree[branches].iter().map(|branch| branch.body).chain(otherwise).map(|body| (body, ty)).collect()
            }
            Kind::Match(_, arms) => self.tree[arms].iter().map(|arm| (arm.body, ty)).collect(),
            _ => unreachable!("only literals and branches have incomplete types"),
        };
        parts.into_iter().for_each(|(part, ty)| _ = self.try_coerce(part, ty));
    }

    /// The type that values of both types convert to.
    pub(super) fn common_type(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        match (a, b) {
            _ if a == b => Some(a),
            (Ty::ERROR, _) | (_, Ty::ERROR) => Some(Ty::ERROR),
            _ if b == Ty::NEVER || b.widens_to(a) || a != Ty::NEVER && self.has_interface(b, a) => Some(a),
            _ if a == Ty::NEVER || a.widens_to(b) || self.has_interface(a, b) => Some(b),
            _ => self.program.types.merge(a, b),
        }
    }

    /// The hint for the next of several values that must agree, after one of type `ty`.
    pub(super) fn next_hint(&mut self, hint: Ty, so_far: Ty, ty: Ty) -> Ty {
        if self.program.types.is_complete(hint) || hint == Ty::DISCARDED || ty == Ty::NEVER {
            return so_far;
        }
        self.common_type(so_far, ty).unwrap_or(so_far)
    }

    /// Converts the values of several branches or elements to one type, and gives it. `what` names one of them.
    pub(super) fn join(&mut self, nodes: &[NodeId], hint: Ty, what: &str) -> Ty {
        let ty = self.joined_type(nodes, hint, what);
        for &node in nodes {
            if !(ty.is_integer() && self.retype_literal(node, ty)) {
                self.try_coerce(node, ty);
            }
        }
        ty
    }

    fn joined_type(&mut self, nodes: &[NodeId], hint: Ty, what: &str) -> Ty {
        let fits = |checker: &mut Self, node: NodeId| checker.converts(checker.ty(node), hint);
        let mut types = nodes.iter().map(|&node| self.ty(node)).filter(|&ty| ty != Ty::NEVER);
        let Some(usual) = types.next() else { return Ty::NEVER };
        let are_all_alike = types.all(|ty| ty == usual);
        let is_known = self.program.types.is_complete(hint);
        if is_known && nodes.iter().all(|&node| fits(self, node)) {
            return hint;
        }
        if is_known && self.is_interface(hint) {
            nodes.iter().for_each(|&node| self.coerce(node, hint, Need::Declared));
            return Ty::ERROR;
        }
        if are_all_alike {
            return usual;
        }
        // Integer literals come last, since they take the others' type if they can.
        let (literals, others): (Vec<_>, Vec<_>) = nodes.iter().partition(|&&node| self.literal_value(node).is_some());
        let (mut ty, mut first) = (Ty::NEVER, nodes[0]);
        for node in others.into_iter().chain(literals) {
            if self.literal_value(node).is_some_and(|value| ty.is_integer() && ty.range().contains(&value)) {
                continue;
            }
            first = if ty == Ty::NEVER { node } else { first };
            let Some(common) = self.common_type(ty, self.ty(node)) else {
                let is_earlier = self.tree[node].span.start < self.tree[first].span.start;
                let is_first_wrong =
                    if is_known { !fits(self, first) && (fits(self, node) || is_earlier) } else { is_earlier };
                let (good, bad) = if is_first_wrong { (node, first) } else { (first, node) };
                return self.disagreement(good, bad, what);
            };
            ty = common;
        }
        ty
    }

    /// The node that gives a block its value, however deep.
    pub(super) fn last_value(&self, mut node: NodeId) -> NodeId {
        while let Kind::Block(_, Some(value)) = self.tree[node].kind {
            node = value;
        }
        node
    }

    /// The value of an integer literal that became `i64`, perhaps for want of a hint.
    pub(super) fn literal_value(&self, node: NodeId) -> Option<i128> {
        match self.tree[self.last_value(node)] {
            Node { kind: Kind::Int(value), ty: Ty::I64, .. } => Some(value.into()),
            _ => None,
        }
    }

    /// If `node` is such a literal and fits the integer type `ty`, gives it that type.
    pub(super) fn retype_literal(&mut self, mut node: NodeId, ty: Ty) -> bool {
        if !self.literal_value(node).is_some_and(|value| ty.range().contains(&value)) {
            return false;
        }
        loop {
            self.tree.nodes[node].ty = ty;
            let Kind::Block(_, Some(value)) = self.tree[node].kind else { return true };
            node = value;
        }
    }

    /// `operand as ty`
    pub(super) fn cast(&mut self, operand: ExprId, ty: ast::TypeId, span: Span) -> NodeId {
        let to = self.resolve_type(ty);
        let hint = if to.is_number() && self.is_literal_beyond_i64(operand) { to } else { Ty::UNKNOWN };
        let operand = self.expr(operand, hint);
        let from = self.ty(operand);
        if self.is_interface(to) {
            self.coerce(operand, to, Need::Declared);
            return operand;
        }
        let is_address = |ty: Ty| self.shape(ty) == Shape::Pointer || ty == Ty::I64 || ty == Ty::U64;
        let is_countable = from == Ty::BOOL || self.program.is_plain_enum(from);
        if from == Ty::ERROR || to == Ty::ERROR {
            return self.error_node(span);
        }
        if from == to || from == Ty::NEVER || from.is_number() && to.is_number() || is_countable && to.is_integer() {
            return self.node(Kind::Convert(operand), to, span);
        }
        let kind = match (self.tree[operand].kind, self.shape(from), self.shape(to)) {
            (Kind::Function(instance), _, Shape::Pointer)
                if !matches!(self.program.function_of(instance).purpose, Purpose::Requirement(..)) =>
            {
                Kind::Code(instance)
            }
            (_, Shape::Reference, Shape::Pointer) => Kind::Convert(operand),
            _ if is_address(from) && is_address(to) => Kind::Convert(operand),
            _ => return self.bad_cast(operand, to, span),
        };
        if !self.routine.is_constant {
            self.require_unsafe(span, "converting a pointer");
        }
        self.node(kind, to, span)
    }

    /// Such a literal cannot be an `i64` first, as others are before an `as`.
    fn is_literal_beyond_i64(&self, id: ExprId) -> bool {
        let (digits, largest) = match self.ast[id].kind {
            ExprKind::Unary(UnaryOp::Negate, operand) => (operand, i64::MIN.unsigned_abs()),
            _ => (id, i64::MAX.unsigned_abs()),
        };
        match self.ast[digits].kind {
            ExprKind::Integer(value) => value > largest,
            kind => matches!(kind, ExprKind::WideInteger(_)),
        }
    }
}
