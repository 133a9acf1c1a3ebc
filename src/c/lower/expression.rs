//! Expressions, for their values or their effects.

use super::*;
use crate::ir::AliasClass;

impl Lowerer<'_> {
    /// The value of an expression that fits one operand.
    #[inline]
    pub(super) fn operand(&mut self, id: ExprId) -> Operand {
        self.scalar(id).low
    }

    /// The value of an expression that is no aggregate; nothing if it is `void`.
    pub(super) fn scalar(&mut self, id: ExprId) -> Scalar {
        let Expr { kind, ty, .. } = self.tree[id];
        match kind {
            ExprKind::Int { value, .. } if self.inner_operand(id).is_none() => {
                self.builder.int(self.types.ir(ty), value).into()
            }
            ExprKind::Local(_) | ExprKind::Arrow(..) => self.read_object(id),
            ExprKind::Int { .. } | ExprKind::Binary(..) | ExprKind::Convert { .. } => self.chain(id),
            _ => self.other_scalar(id),
        }
    }

    #[inline(never)]
    fn read_object(&mut self, id: ExprId) -> Scalar {
        let Expr { kind, ty, pos, .. } = self.tree[id];
        let ir = self.types.ir(ty);
        // Three reads in four are of a plain local, and take much longer by way of an `Lvalue`.
        if let ExprKind::Local(local) = kind
            && ir.is_integer()
            && !ty.has(Qualifiers::VOLATILE | Qualifiers::ATOMIC)
        {
            let alias = if self.tracks_aliases { self.alias_class(id) } else { AliasClass::ANY };
            let place = Place { alias, ..Place::at(self.home(local)) };
            self.at(pos);
            return self.builder.load(ir, place).into();
        }
        let lvalue = self.lvalue(id);
        self.at(pos);
        self.read(lvalue)
    }

    #[inline(never)]
    fn other_scalar(&mut self, id: ExprId) -> Scalar {
        let Expr { kind, ty, pos, .. } = self.tree[id];
        match kind {
            ExprKind::Float { low, high } => {
                self.builder.function.with_bits(self.types.ir(ty), u128::from(high) << 64 | u128::from(low)).into()
            }

            ExprKind::AddressOf(object) | ExprKind::Decay(object) => {
                let place = self.place(object);
                self.at(pos);
                self.builder.address_of(place).into()
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.truth_value(operand, false).into(),
            ExprKind::Unary(op, operand) => {
                let value = self.scalar(operand);
                self.at(pos);
                self.unary(op, ty, value)
            }
            ExprKind::Logical { is_and, .. } => self.logical_value(id, is_and).into(),
            ExprKind::Comma(..) => {
                let last = self.leading_effects(id);
                self.scalar(last)
            }
            ExprKind::Conditional(..) => {
                let place = self.place(id);
                self.load(ty, place)
            }
            ExprKind::Assign(target, value) => self.assign(target, value, pos, true),
            ExprKind::Update { .. } => self.update(id, true),
            ExprKind::Call(..) => self.call_for_scalar(id),
            ExprKind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(intrinsic, arguments.of(&self.tree.arguments), ty, pos)
            }
            ExprKind::Statements(first, value) => self.statements(first, |lowerer| lowerer.scalar(value)),
            ExprKind::LabelAddress(label) => {
                Operand::from(self.tree.labels[label].symbol.expect("its address is taken")).into()
            }
            ExprKind::Literal(_, items) if let Some(vector) = self.vector_from_items(ty, items) => vector,
            ExprKind::SizeOf(ty) => self.size_of(ty).into(),
            _ => self.read_object(id),
        }
    }

    /// The operand that is evaluated first, if `id` is a link in a chain of operators and conversions.
    #[inline]
    fn inner_operand(&self, id: ExprId) -> Option<ExprId> {
        match self.tree[id].kind {
            ExprKind::Binary(_, left, _) | ExprKind::Convert { value: left, .. } => Some(left),
            ExprKind::Int { origin, .. } if origin != ExprId::ERROR => {
                let Expr { kind, pos, .. } = self.tree[origin];
                (matches!(kind, ExprKind::Binary(..)) && !self.input.is_from_macro(pos)).then_some(origin)
            }
            _ => None,
        }
    }

    /// `a + b + ...`, from its leftmost operand on.
    #[inline(never)]
    fn chain(&mut self, id: ExprId) -> Scalar {
        let (first, base) = self.descend(id, Self::inner_operand);
        let mut value = self.scalar(first);
        while let Some(link) = self.next_link(base) {
            let Expr { kind, ty, pos, .. } = self.tree[link];
            value = match kind {
                ExprKind::Binary(op, left, right) => {
                    let right = self.scalar(right);
                    self.at(pos);
                    self.binary(op, self.tree[left].ty.unqualified(), value, right)
                }
                ExprKind::Convert { value: inner, .. } => self.convert(value, self.tree[inner].ty, ty),
                _ => value,
            };
        }
        value
    }

    /// Evaluates an expression whose value is not wanted.
    pub(super) fn effect(&mut self, id: ExprId) {
        let Expr { kind, ty, pos, .. } = self.tree[id];
        match kind {
            ExprKind::Assign(target, value) if !self.is_aggregate(ty) => _ = self.assign(target, value, pos, false),
            ExprKind::Update { .. } => _ = self.update(id, false),
            ExprKind::Call(..) if !self.travels_in_parts(ty) => _ = self.call(id, None),
            ExprKind::Convert { value, .. } if self.types.is_void(ty) => self.effect(value),
            ExprKind::Logical { is_and, .. } => self.logical_effect(id, is_and),
            ExprKind::Conditional(..) => self.choose(id, None),
            ExprKind::Comma(..) => {
                let last = self.leading_effects(id);
                self.effect(last);
            }
            ExprKind::Statements(first, value) => self.statements(first, |lowerer| lowerer.effect(value)),
            ExprKind::Int { .. } | ExprKind::Float { .. } | ExprKind::String(_) => {}
            ExprKind::Local(_) | ExprKind::Global(_) if !ty.has(Qualifiers::VOLATILE) => {}
            ExprKind::Deref(pointer) if !ty.has(Qualifiers::VOLATILE) || !self.types.is_scalar(ty) => {
                self.effect(pointer)
            }
            _ if self.is_aggregate(ty) => _ = self.place(id),
            _ => _ = self.scalar(id),
        }
    }

    /// Evaluates all but the last operand of a chain of commas, and gives that.
    pub(super) fn leading_effects(&mut self, id: ExprId) -> ExprId {
        let (mut operand, base) = self.descend(id, |lowerer, id| match lowerer.tree[id].kind {
            ExprKind::Comma(left, _) => Some(left),
            _ => None,
        });
        while let Some(link) = self.next_link(base) {
            self.effect(operand);
            let ExprKind::Comma(_, right) = self.tree[link].kind else { unreachable!("the links are alike") };
            operand = right;
        }
        operand
    }

    /// A statement expression, whose value `last` takes while the variables are still in scope.
    pub(super) fn statements<T>(&mut self, first: Sequence, last: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guard;
        self.sequence(first);
        let value = last(self);
        self.leave_scope(outer);
        value
    }

    /// The value comes first, so that the target's address need not outlive a call in it.
    #[inline]
    fn assign(&mut self, target: ExprId, value: ExprId, pos: Pos, is_used: bool) -> Scalar {
        let value = self.scalar(value);
        let lvalue = self.lvalue(target);
        self.at(pos);
        self.write(lvalue, value);
        if is_used { self.as_stored(lvalue, value) } else { Scalar::NONE }
    }

    fn update(&mut self, id: ExprId, is_used: bool) -> Scalar {
        let Expr { kind: ExprKind::Update { op, gives_old, target, value }, ty, pos, .. } = self.tree[id] else {
            unreachable!("this is an update")
        };
        let within = if self.types.pointee(ty).is_some() { ty } else { self.tree[value].ty.unqualified() };
        let value = self.scalar(value);
        let lvalue = self.lvalue(target);
        self.at(pos);
        let apply = |lowerer: &mut Self, old: Scalar| {
            let left = lowerer.convert(old, ty, within);
            let result = lowerer.binary(op, within, left, value);
            lowerer.convert(result, within, ty)
        };
        let (old, new) = if lvalue.ty.has(Qualifiers::ATOMIC) && lvalue.bits.is_none() {
            // Atomic arithmetic wraps (C17 7.17.7.5).
            let flags = std::mem::take(&mut self.signed_flags);
            let old = match self.addend(op, ty, within, value) {
                Some(addend) => self.add_atomically(lvalue, addend),
                None => self.update_atomically(lvalue, apply),
            };
            let new = if is_used && !gives_old { apply(self, old) } else { old };
            self.signed_flags = flags;
            (old, new)
        } else {
            let old = self.read(lvalue);
            let new = apply(self, old);
            self.write(lvalue, new);
            (old, new)
        };
        if gives_old || !is_used { old } else { self.as_stored(lvalue, new) }
    }

    /// The bits of a scalar of up to 8 bytes.
    pub(super) fn as_integer(&mut self, ty: Type, value: Operand) -> Operand {
        match Type::integer(ty.size()) {
            Some(integer) if integer != ty => self.builder.convert(Op::Bitcast, ty, value, integer),
            _ => value,
        }
    }

    /// The size of a type, which may be variable.
    pub(super) fn size_of(&mut self, mut ty: Ty) -> Operand {
        let mut size = Operand::ONE;
        while self.types.is_variable_length(ty) {
            let count = match self.types.length(ty) {
                Length::Variable(local) => {
                    let home = Place::at(self.home(local));
                    self.builder.load(Type::I64, home)
                }
                Length::Fixed(count) => self.builder.int(Type::I64, count as i64),
                Length::Unknown => Operand::ZERO,
            };
            size = self.scaled(size, count);
            ty = self.types.element(ty);
        }
        let element = self.builder.int(Type::I64, self.types.size(ty) as i64);
        self.scaled(size, element)
    }

    /// The product of two sizes or counts.
    #[inline]
    pub(super) fn scaled(&mut self, a: Operand, b: Operand) -> Operand {
        match (self.builder.function.as_int(a), self.builder.function.as_int(b)) {
            (Some(a), Some(b)) => self.builder.int(Type::I64, a.wrapping_mul(b)),
            (Some(1), _) => b,
            (_, Some(1)) => a,
            _ => self
                .builder
                .define(Quad::new(Op::Mul, Type::I64, a, b, Operand::NONE).with_flags(self.signed_flags), Type::I64),
        }
    }
}
