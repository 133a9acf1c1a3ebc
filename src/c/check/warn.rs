//! Warnings about code that is valid but seldom meant.
//!
//! A macro is written for many uses, so what would be odd written out draws no warning when a macro says it.

use super::*;
use crate::c::attributes::Marks;

impl Checker<'_> {
    /// Whether the construct at `pos` is written in the source itself.
    #[inline]
    fn is_written(&self, pos: Pos) -> bool {
        !self.input.is_from_macro(pos)
    }

    /// Whether `id` has no parentheses around it, given that `first` is its first operand.
    fn is_bare(&self, id: ExprId, first: ExprId) -> bool {
        self.span(id).start == self.span(first).start
    }

    #[inline]
    pub(super) fn warn_of_operands(
        &mut self,
        op: BinaryOp,
        operator: Span,
        ty: Arithmetic,
        left: ExprId,
        right: ExprId,
    ) {
        if op >= BinaryOp::Div && self.is_written(operator.start) {
            self.warn_of_written_operands(op, operator, ty, left, right);
        }
    }

    fn warn_of_written_operands(&mut self, op: BinaryOp, operator: Span, ty: Arithmetic, left: ExprId, right: ExprId) {
        if op.is_comparison() && self.input.may_warn(Warning::SignCompare) {
            self.warn_of_signs(op, operator, ty, left, right);
        }
        let bare_comparison = |id: ExprId| match self.tree[self.tree.unfolded(id)].kind {
            ExprKind::Binary(op, first, _) if op.is_comparison() && self.is_bare(id, first) => Some(op),
            _ => None,
        };
        let literal = self.tree.as_int(right).filter(|_| self.is_written(self.tree[right].pos));
        let warning = match op {
            BinaryOp::Div | BinaryOp::Rem if ty.is_integer() && literal == Some(0) => {
                Warning::DivisionByZero.at(operator, "division by zero")
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight
                if let Some(count) = literal.filter(|&count| count as u64 >= ty.bits().into()) =>
            {
                let warning = if count < 0 { Warning::NegativeShiftCount } else { Warning::ShiftCount };
                warning.at(
                    operator,
                    format!("shifting `{}` by {count} is undefined: it has {} bits", ty.name(), ty.bits()),
                )
            }
            _ if op >= BinaryOp::Lt && bare_comparison(left) >= Some(BinaryOp::Lt) => Warning::Parentheses
                .at(operator, "this compares the result of the first comparison, which is 0 or 1")
                .help("write `a < b && b < c`"),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor if bare_comparison(right).is_some() => Warning::Precedence
                .at(operator, format!("the comparison is made before `{}`", op.symbol()))
                .help("add parentheses"),
            _ => return,
        };
        self.report(warning);
    }

    /// A comparison in the unsigned type `common`. Only a signed value that is plainly read from somewhere counts, since
    /// an expression may be known never to be negative.
    fn warn_of_signs(&mut self, op: BinaryOp, operator: Span, common: Arithmetic, left: ExprId, right: ExprId) {
        let is_read = |id: ExprId| {
            use ExprKind::*;
            let Expr { kind, ty, .. } = self.tree[id];
            let is_variable = matches!(kind, Local(_) | Global(_)) && !ty.has(Qualifiers::CONST);
            (is_variable || matches!(kind, Member(..) | Arrow(..) | Index(..) | Deref(_) | Call(..)))
                && self.types.enumeration(ty).is_none()
                && self.bit_width(id).is_none()
        };
        let is_signed = |id: ExprId| self.types.representation(self.ty(id)).is_signed();
        let (signed, unsigned) = if is_signed(left) { (left, right) } else { (right, left) };
        let is_bound = op >= BinaryOp::Lt && self.tree.as_int(unsigned).is_some_and(|bound| bound != 0);
        if !common.is_signed() && is_signed(signed) && is_read(signed) && (is_read(unsigned) || is_bound) {
            let [a, b] = [left, right].map(|id| self.show(self.ty(id).unqualified()));
            let warning =
                Warning::SignCompare.at(operator, format!("comparing integers of different signs: {a} and {b}"));
            self.report(warning.note("a negative value becomes a very large one first"));
        }
    }

    /// Looks among the statements of a `switch` for one that runs on into the next case with nothing to say that it is meant.
    pub(super) fn warn_of_fall_through(&mut self, body: Sequence) {
        let Some(StmtKind::Block(first)) = body.map(|id| self.tree.statements[id].kind) else { return };
        let statements: Vec<Stmt> = self.tree.sequence(first).map(|id| self.tree.statements[id]).collect();
        let is_label = |statement: &&Stmt| matches!(statement.kind, StmtKind::Label(_));
        let mut is_reached = false;
        for (index, statement) in statements.iter().enumerate() {
            match statement.kind {
                StmtKind::Label(_) => is_reached = true,
                StmtKind::Jump(_) | StmtKind::JumpTo(_) | StmtKind::Return(_) => is_reached = false,
                StmtKind::Expr(expr) if self.may_not_go_on(expr) => is_reached = false,
                StmtKind::Expr(expr) if is_reached && self.is_written(self.tree[expr].pos) => {
                    let rest = &statements[index + 1..];
                    let Some(&Stmt { kind: StmtKind::Label(label), span, .. }) = rest.first() else { continue };
                    let is_case = !matches!(self.tree.labels[label].kind, LabelKind::Named(_));
                    let does_work = rest.iter().find(|next| !is_label(next)).is_some_and(|next| {
                        matches!(next.kind, StmtKind::Expr(_) | StmtKind::If { .. } | StmtKind::Loop(_))
                    });
                    if is_case && does_work && !self.excuses_fall_through(statement.span.end, span.start) {
                        let warning = Warning::ImplicitFallthrough
                            .at(statement.span, "after this, control falls into the next case");
                        self.report(warning.help("add `break;`, or `[[fallthrough]];` if it is meant"));
                    }
                }
                _ => {}
            }
        }
    }

    fn may_not_go_on(&self, expr: ExprId) -> bool {
        match self.tree[expr].kind {
            ExprKind::Call(callee, _) if let ExprKind::Global(id) = self.tree[callee].kind => {
                self.globals[id].attributes.has(Marks::NO_RETURN)
            }
            ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::Update { .. } => false,
            // Such as `__builtin_unreachable()`, or an `assert`.
            _ => true,
        }
    }

    /// Whether the text between a statement and a label has an attribute, a macro, a directive or a comment that could say so.
    fn excuses_fall_through(&self, start: Pos, end: Pos) -> bool {
        let is_one_file =
            self.sources.file_of(start).zip(self.sources.file_of(end)).is_some_and(|(a, b)| std::ptr::eq(a, b));
        if !self.is_written(start) || !self.is_written(end) || !is_one_file || end < start {
            return true;
        }
        let gap = String::from_utf8_lossy(self.sources.text(Span { start, end })).to_lowercase();
        let gap = gap.trim();
        let is_only_comment = (gap.starts_with("//") && !gap.contains('\n'))
            || (gap.starts_with("/*") && gap.find("*/") == Some(gap.len() - 2));
        !gap.is_empty() && (!is_only_comment || ["fall", "thr", "break"].iter().any(|word| gap.contains(word)))
    }

    pub(super) fn warn_of_pointer_comparison(
        &mut self,
        operator: Span,
        (left, a): (ExprId, Ty),
        (right, b): (ExprId, Ty),
    ) {
        let is_string = |id: ExprId| {
            let Expr { kind, pos, .. } = self.tree[self.tree.as_written(id)];
            matches!(kind, ExprKind::String(_)) && self.is_written(pos)
        };
        if !self.pointees_agree(a, b) {
            let [a, b] = [left, right].map(|id| self.show(self.ty(id).unqualified()));
            self.warn_of(
                Warning::DistinctPointerTypes,
                operator,
                format!("comparing pointers to different types: {a} and {b}"),
            );
        } else if (is_string(left) || is_string(right)) && self.is_written(operator.start) {
            let warning =
                Warning::Address.at(operator, "this compares the addresses of the strings, not their contents");
            self.report(warning.help("use `strcmp` from `<string.h>`"));
        }
    }

    /// A constant that fits neither the signed nor the unsigned version of the type it is stored in.
    #[inline]
    pub(super) fn warn_if_constant_changes(&mut self, id: ExprId, to: Arithmetic) {
        let Some(value) = self.int_value(id).filter(|_| to != Arithmetic::Bool && to < Arithmetic::Long) else {
            return;
        };
        // `~0u` and its like set every bit, whatever the width.
        let as_signed =
            || if self.types.size(self.ty(id)) == 4 { Arithmetic::Int } else { Arithmetic::Long }.wrap(value);
        let fits = |value| (-(1 << to.bits())..1 << to.bits()).contains(&value);
        if !fits(value) && !fits(as_signed()) && self.is_written(self.tree[id].pos) {
            self.warn_of(
                Warning::Overflow,
                self.span(id),
                format!("{value} does not fit in `{}`, and becomes {}", to.name(), to.wrap(value)),
            );
        }
    }

    #[inline]
    pub(super) fn warn_if_out_of_bounds(&mut self, pointer: ExprId, index: ExprId) {
        // The element just past the end may have its address taken, and a member may be longer than it is declared.
        if let Some(position) = self.tree.as_int(index)
            && let ExprKind::Decay(array) = self.tree[pointer].kind
            && matches!(self.tree[array].kind, ExprKind::Local(_) | ExprKind::Global(_))
            && let Length::Fixed(length @ 1..) = self.types.length(self.ty(array))
            && position as u64 > length
            && !self.is_ruled_out
            && self.is_written(self.tree[index].pos)
            && self.is_written(self.tree[array].pos)
        {
            self.warn_of(
                Warning::ArrayBounds,
                self.span(index),
                format!("index {position} is outside the array, whose length is {length}"),
            );
        }
    }

    pub(super) fn warn_if_array_parameter(&mut self, operand: ExprId) {
        if let ExprKind::Local(local) = self.tree[operand].kind
            && self.tree.locals[local].flags.contains(LocalFlags::WAS_ARRAY)
            && self.is_written(self.tree[operand].pos)
        {
            let warning =
                Warning::SizeofArrayArgument.at(self.span(operand), "this is the size of a pointer, not of the array");
            self.report(
                warning.note("an array parameter is a pointer to the first element").help("pass the length too"),
            );
        }
    }

    /// The condition of an `if` or a loop.
    #[inline]
    pub fn controlling(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, pos, .. } = self.tree[id];
        if let ExprKind::Assign(target, _) = kind
            && self.is_bare(id, target)
            && self.is_written(pos)
        {
            let warning = Warning::Parentheses.at(Span::new(pos, 1), "this condition is an assignment");
            self.report(warning.help("write `==` to compare, or put parentheses around the assignment if it is meant"));
        }
        self.condition(id)
    }

    /// An expression that is a whole statement.
    #[inline]
    pub fn warn_if_pointless(&mut self, id: ExprId) {
        let Expr { kind, pos, span, ty } = self.tree[id];
        let must_use = |callee: ExprId| matches!(self.tree[callee].kind, ExprKind::Global(id) if self.globals[id].attributes.has(Marks::MUST_USE));
        let warning = match kind {
            ExprKind::Assign(..) | ExprKind::Update { .. } => return,
            ExprKind::Call(callee, _) if must_use(callee) => {
                Warning::UnusedResult.at(span, format!("the result of {} should be used", self.callee_name(callee)))
            }
            _ if !self.is_written(pos) || ty.has(Qualifiers::VOLATILE) => return,
            ExprKind::Binary(BinaryOp::Eq, ..) => {
                Warning::NoEffect.at(span, "the result of this comparison is not used").help("write `=` to assign")
            }
            ExprKind::Global(_) if self.types.is_function(ty) => {
                Warning::NoEffect.at(span, "this names the function without calling it").help("add `()`")
            }
            ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Local(_)
                if self.input.may_warn(Warning::UnusedValue) =>
            {
                Warning::UnusedValue.at(span, "this value is not used")
            }
            _ => return,
        };
        self.report(warning);
    }

    /// The value of a `return` that points into the frame.
    pub(super) fn warn_if_dangling(&mut self, value: ExprId) {
        if let ExprKind::AddressOf(object) | ExprKind::Decay(object) = self.tree[value].kind
            && let ExprKind::Local(local) = self.tree[self.whole_object(object)].kind
            && let Some(name) = self.tree.locals[local].name
        {
            let message = format!("this returns the address of `{}`, which ends with the function", self.text(name));
            self.report(
                Warning::ReturnLocalAddress
                    .at(self.span(value), message)
                    .help("make it `static`, or allocate it with `malloc`"),
            );
        }
    }

    /// With `-Wall`, at the end of a function.
    pub(super) fn warn_of_unused_names(&mut self) {
        let locals =
            self.tree.locals.iter().filter(|local| !local.flags.intersects(LocalFlags::USED | LocalFlags::PARAMETER));
        let variables = locals.filter_map(|local| Some((Warning::UnusedVariable, "variable", local.name?, local.span)));
        let labels = self.tree.labels.iter().filter_map(|label| match label.kind {
            LabelKind::Named(name) if !label.is_used => Some((Warning::UnusedLabel, "label", name, label.span)),
            _ => None,
        });
        let unused: Vec<_> = variables.chain(labels).filter(|(.., span)| self.is_written(span.start)).collect();
        for (warning, what, name, span) in unused {
            self.warn_of(warning, span, format!("the {what} `{}` is never used", self.text(name)));
        }
    }
}
