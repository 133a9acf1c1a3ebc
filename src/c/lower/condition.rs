//! Conditions, which become branches without ever being a 0 or a 1.

use super::*;

impl Lowerer<'_> {
    /// Goes on if the truth of `id` is `wanted`, and otherwise jumps to `other`.
    #[inline]
    pub(super) fn go_on_if(&mut self, id: ExprId, wanted: bool, other: &mut Target) {
        match self.tree.as_int(id) {
            Some(value) if (value != 0) == wanted => {}
            _ => {
                let mut next = Target::default();
                if wanted {
                    self.branch(id, &mut next, other)
                } else {
                    self.branch(id, other, &mut next)
                }
                self.enter(next);
            }
        }
    }

    /// Ends the block by going to one target or the other.
    pub(super) fn branch(&mut self, id: ExprId, if_true: &mut Target, if_false: &mut Target) {
        if !self.builder.is_open() {
            return;
        }
        let (id, is_same) = self.tested(id);
        let (if_true, if_false) = if is_same { (if_true, if_false) } else { (if_false, if_true) };
        match self.tree[id].kind {
            ExprKind::Int { value, .. } => self.jump(if value != 0 { if_true } else { if_false }),
            ExprKind::Logical { is_and, .. } => {
                let last = self.all_but_last(id, is_and, if is_and { if_false } else { if_true });
                self.branch(last, if_true, if_false);
            }
            ExprKind::Comma(..) => {
                let last = self.leading_effects(id);
                self.branch(last, if_true, if_false);
            }
            ExprKind::Intrinsic(Intrinsic::Expect, arguments) => {
                let &[value, likely] = arguments.of(&self.tree.arguments) else { unreachable!("it has two arguments") };
                self.expected_branch(value, self.tree.as_int(likely) != Some(0), if_true, if_false);
            }
            _ => {
                let (ty, value) = self.nonzero_if_true(id);
                if self.builder.is_open() {
                    let (if_true, if_false) = (self.block(if_true), self.block(if_false));
                    self.builder.branch(ty, value, if_true, if_false);
                }
            }
        }
    }

    /// Looks through what only passes on or inverts a truth: `!x`, `x != 0`, `(long) x`. Gives the `x`, and whether it
    /// is true when `id` is.
    #[inline]
    fn tested(&self, mut id: ExprId) -> (ExprId, bool) {
        let mut is_same = true;
        loop {
            let expr = &self.tree[id];
            (id, is_same) = match expr.kind {
                ExprKind::Unary(UnaryOp::Not, operand) => (operand, !is_same),
                ExprKind::Binary(op @ (BinaryOp::Eq | BinaryOp::Ne), left, right)
                    if self.tree.as_int(right) == Some(0) =>
                {
                    (left, is_same == (op == BinaryOp::Ne))
                }
                ExprKind::Convert { value, .. } if self.keeps_truth(self.tree[value].ty, expr.ty) => (value, is_same),
                _ => return (id, is_same),
            };
        }
    }

    fn keeps_truth(&self, from: Ty, to: Ty) -> bool {
        let (from, to) = (self.types.representation(from), self.types.representation(to));
        to == Arithmetic::Bool || (from.is_integer() && to.size() >= from.size())
    }

    /// Tests all but the last operand of a chain of `&&` or of `||`, jumping to `decided` if one settles it.
    fn all_but_last(&mut self, id: ExprId, is_and: bool, decided: &mut Target) -> ExprId {
        let (mut operand, base) = self.descend(id, |lowerer, id| match lowerer.tree[id].kind {
            ExprKind::Logical { is_and: same, left, .. } if same == is_and => Some(left),
            _ => None,
        });
        while let Some(link) = self.next_link(base) {
            self.go_on_if(operand, is_and, decided);
            let ExprKind::Logical { right, .. } = self.tree[link].kind else { unreachable!("the links are alike") };
            operand = right;
        }
        operand
    }

    /// The unlikely edge passes through a cold block, which is how the optimiser learns of it.
    fn expected_branch(&mut self, id: ExprId, is_likely: bool, if_true: &mut Target, if_false: &mut Target) {
        if !self.options.preprocess.optimise {
            return self.branch(id, if_true, if_false);
        }
        let mut cold = Target::default();
        if is_likely {
            self.branch(id, if_true, &mut cold)
        } else {
            self.branch(id, &mut cold, if_false)
        }
        self.enter(cold);
        self.builder.mark_cold();
        self.jump(if is_likely { if_false } else { if_true });
    }

    /// An integer that is zero just when `id` is false.
    #[inline]
    fn nonzero_if_true(&mut self, id: ExprId) -> (Type, Operand) {
        let expr = &self.tree[id];
        if let ExprKind::Binary(op, left, right) = expr.kind
            && op.is_comparison()
        {
            let (a, b) = (self.scalar(left), self.scalar(right));
            self.at(expr.pos);
            return (Type::BOOL, self.compare(op, self.types.representation(self.tree[left].ty), a, b));
        }
        let (ty, value) = (self.types.representation(expr.ty), self.scalar(id));
        if ty.ir().is_integer() {
            (ty.ir(), value.low)
        } else {
            (Type::BOOL, self.compare_with_zero(BinaryOp::Ne, ty, value))
        }
    }

    /// The value of `&&` or `||`.
    pub(super) fn logical_value(&mut self, id: ExprId, is_and: bool) -> Operand {
        let (place, mut done) = (self.temporary(Ty::INT), Target::default());
        self.builder.store(Type::I32, if is_and { Operand::ZERO } else { Operand::ONE }, place);
        let last = self.all_but_last(id, is_and, &mut done);
        let value = self.truth_value(last, true);
        self.builder.store(Type::I32, value, place);
        self.enter(done);
        self.builder.load(Type::I32, place)
    }

    /// The `int` 1 if the truth of `id` is `wanted`, else 0.
    pub(super) fn truth_value(&mut self, id: ExprId, wanted: bool) -> Operand {
        let (id, is_same) = self.tested(id);
        let Expr { kind, ty, .. } = self.tree[id];
        let value = self.scalar(id);
        if is_same == wanted
            && (matches!(kind, ExprKind::Logical { .. })
                || matches!(kind, ExprKind::Binary(op, ..) if op.is_comparison()))
        {
            return value.low;
        }
        let op = if is_same == wanted { BinaryOp::Ne } else { BinaryOp::Eq };
        let truth = self.compare_with_zero(op, self.types.representation(ty), value);
        self.builder.resize(Type::BOOL, truth, Type::I32, false)
    }

    /// `&&` or `||` as a statement.
    pub(super) fn logical_effect(&mut self, id: ExprId, is_and: bool) {
        let mut done = Target::default();
        let last = self.all_but_last(id, is_and, &mut done);
        self.effect(last);
        self.enter(done);
    }

    /// Evaluates a chain of `?:`, storing the arm that is chosen at `place` if there is one.
    pub(super) fn choose(&mut self, mut id: ExprId, place: Option<Place>) {
        let mut done = Target::default();
        let arm = |lowerer: &mut Self, id: ExprId| match place {
            _ if !lowerer.builder.is_open() => {}
            Some(place) => lowerer.store_into(id, place),
            None => lowerer.effect(id),
        };
        while let ExprKind::Conditional(condition, then, otherwise) = self.tree[id].kind {
            let mut other = Target::default();
            self.go_on_if(condition, true, &mut other);
            arm(self, then);
            self.jump(&mut done);
            self.enter(other);
            id = otherwise;
        }
        arm(self, id);
        self.enter(done);
    }
}
