//! Expressions.

use smallvec::SmallVec;

use super::Formatter;
use super::comments::Line;
use super::layout::Rule;
use super::lists::{List, ListEnd, Opening};
use crate::kl::syntax::ast::{BinaryOp, ExprId, ExprKind, Ident, Parameter, TypeId, UnaryOp};

/// A longer literal is not put in a table.
const SHORT_LITERAL_BYTES: u32 = 24;

impl Formatter<'_> {
    pub(super) fn expression(&mut self, id: ExprId) -> Opening {
        use ExprKind::*;
        let ast = self.ast;
        match ast[id].kind {
            Name(_) | Bool(_) => self.word(),
            Integer(_) | WideInteger(_) | Float(..) | String(_) | Format(_) => self.literal(ast[id].span),
            Member(..) | TupleField(..) | Index(..) | Call(..) | Try(_) => return self.chain(id),
            Block(..) | Unsafe(_) | If(..) | Match(..) | While(..) | For(..) | Labelled(..) => {
                return self.block_like(id);
            }
            Binary(op, ..) => self.operators(id, op),
            Unary(op, operand) => return self.unary(op, operand),
            Parenthesised(inner) => {
                self.put("(");
                self.expression(inner);
                self.put(")");
            }
            Tuple(parts) => return self.expressions("(", List::Tuple, &ast[parts]).own,
            Elements(elements) => {
                let are_short = ast[elements].iter().all(|&element| self.is_short(element));
                return self.expressions("[", if are_short { List::Table } else { List::Rows }, &ast[elements]).own;
            }
            Repeat(value, count) => {
                self.put("[");
                self.expression(value);
                self.put_before(";");
                self.expression(count);
                self.put("]");
            }
            Struct(path, fields) => return self.struct_literal(path, &ast[fields]),
            Cast(value, ty) => {
                self.expression(value);
                self.put_between("as");
                self.ty(ty);
            }
            Range { start, end, is_inclusive } => self.range(start, end, is_inclusive),
            Closure { parameters, result, body } => return self.closure(&ast[parameters], result, body),
            Assign(op, target, value, _) => {
                self.expression(target);
                self.layout.space();
                if let Some(op) = op {
                    self.put(op.spelling());
                }
                self.put("=");
                return self.value(value);
            }
            Matches(pattern, value) => {
                self.put_before("let");
                self.pattern(pattern);
                self.put_between("=");
                self.expression(value);
            }
            Inout(value) | Return(Some(value)) => {
                self.word();
                self.layout.space();
                self.expression(value);
            }
            Return(None) => self.word(),
            Break(label) | Continue(label) => {
                self.jump(label);
                self.keep_line_end();
            }
            BreakWith(plain, value) => {
                let Break(label) = ast[plain].kind else { unreachable!("it is a `break`") };
                self.jump(label);
                self.layout.space();
                self.expression(value);
            }
            Let { .. } | LetElse(..) | Const(..) | Function(_) | Defer(_) | Error => {
                unreachable!("it is a statement, or a syntax error")
            }
        }
        Opening::None
    }

    fn expressions(&mut self, open: &'static str, list: List, elements: &[ExprId]) -> ListEnd {
        self.list(open, list, |this, index| this.expression(elements[index]))
    }

    /// Whether it is a literal or a name, or a tuple of those.
    fn is_short(&self, id: ExprId) -> bool {
        let span = self.ast[id].span;
        match self.ast[id].kind {
            ExprKind::Integer(_)
            | ExprKind::Float(..)
            | ExprKind::String(_)
            | ExprKind::Bool(_)
            | ExprKind::Name(_) => span.end.0 - span.start.0 <= SHORT_LITERAL_BYTES,
            ExprKind::Unary(UnaryOp::Negate, inner) | ExprKind::Member(inner, _) => self.is_short(inner),
            ExprKind::Tuple(parts) => self.ast[parts].iter().all(|&part| self.is_short(part)),
            _ => false,
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Opening {
        self.put(op.spelling());
        // `--x` is refused, as a habit from C.
        if op == UnaryOp::New || op == UnaryOp::Negate && self.next() == b'-' {
            self.layout.space();
        }
        self.expression(operand)
    }

    /// A run of operators that bind alike. If it is broken, each starts a line.
    fn operators(&mut self, id: ExprId, last: BinaryOp) {
        // A run may be longer than the stack is deep.
        let (mut first, mut rest) = (id, SmallVec::<[(BinaryOp, ExprId); 8]>::new());
        while let ExprKind::Binary(op, left, right, _) = self.ast[first].kind
            && family(op) == family(last)
        {
            rest.push((op, right));
            first = left;
        }
        // Conditions read best as a list. Elsewhere, the operator may follow a first operand that is broken.
        if last.is_logical() {
            self.begin();
        }
        self.expression(first);
        if !last.is_logical() {
            self.layout.begin(Rule::IfTooLong);
        }
        let mut opening = Opening::None;
        for &(op, operand) in rest.iter().rev() {
            self.line(Line::SPACE);
            self.put_before(op.spelling());
            opening = self.expression(operand);
        }
        self.layout.end_hugging(opening.body());
    }

    pub(super) fn range(&mut self, start: Option<ExprId>, end: Option<ExprId>, is_inclusive: bool) {
        if let Some(start) = start {
            self.expression(start);
        }
        self.put(if is_inclusive { "..=" } else { ".." });
        if let Some(end) = end {
            self.expression(end);
        }
    }

    fn struct_literal(&mut self, path: ExprId, fields: &[(Ident, ExprId)]) -> Opening {
        self.expression(path);
        self.layout.space();
        let end = self.list("{", List::Fields, |this, index| {
            this.word();
            if this.next() == b':' {
                this.put_before(":");
                this.expression(fields[index].1);
            }
            Opening::None
        });
        end.own
    }

    fn closure(&mut self, parameters: &[Parameter], result: Option<TypeId>, body: ExprId) -> Opening {
        self.put("|");
        self.plain_list(parameters, Self::parameter);
        self.close_plain_list("|");
        self.result(result);
        self.layout.space();
        self.expression(body).body().map_or(Opening::None, Opening::Body)
    }

    /// `break` or `continue`.
    fn jump(&mut self, label: Option<Ident>) {
        self.word();
        if label.is_some() {
            self.layout.space();
            self.word();
        }
    }

    /// On the line of a `break`, whatever goes on with the expression would be taken for its value.
    fn keep_line_end(&mut self) {
        let mut blanks = self.source[self.at..].iter().take_while(|byte| byte.is_ascii_whitespace());
        if blanks.any(|&byte| byte == b'\n') && !matches!(self.next(), b';' | b',' | b')' | b']' | b'}') {
            self.layout.newline(1);
        }
    }

    /// An operand and what follows it: fields, indices, calls and `?`. If it is broken, each method that is called on
    /// the result of a call starts a line.
    fn chain(&mut self, id: ExprId) -> Opening {
        let ast = self.ast;
        let (mut operand, mut links) = (id, SmallVec::<[ExprKind; 4]>::new());
        while let Some(inner) = link_target(ast[operand].kind) {
            links.push(ast[operand].kind);
            operand = inner;
        }
        self.expression(operand);
        // `1 .0` is no float.
        if matches!((ast[operand].kind, links.last()), (ExprKind::Integer(_), Some(ExprKind::TupleField(..)))) {
            self.layout.space();
        }
        let (mut last_call, mut has_call, mut has_group) = (ListEnd::NONE, false, false);
        while let Some(link) = links.pop() {
            match link {
                ExprKind::Call(_, arguments) => {
                    (last_call, has_call) = (self.arguments(&ast[arguments]), true);
                    continue;
                }
                ExprKind::Try(_) => {
                    self.put("?");
                    continue;
                }
                ExprKind::Index(_, index, _) => {
                    self.put("[");
                    self.expression(index);
                    self.put("]");
                }
                _ => {
                    if has_call && matches!(links.last(), Some(ExprKind::Call(..))) {
                        self.line_before_method(&mut has_group);
                    }
                    self.put(".");
                    self.word();
                }
            }
            last_call = ListEnd::NONE;
        }
        if !has_group {
            return last_call.own;
        }
        self.layout.end_hugging(last_call.hugged.body());
        Opening::None
    }

    /// The group begins at the first, so that a method may follow a first call that is broken.
    fn line_before_method(&mut self, has_group: &mut bool) {
        if !std::mem::replace(has_group, true) {
            self.layout.begin(Rule::IfTooLong);
        }
        if self.is_at_line_end() {
            self.layout.force();
        }
        self.line(Line::SEAM);
    }

    fn arguments(&mut self, arguments: &[ExprId]) -> ListEnd {
        let is_text = |id: ExprId| matches!(self.ast[id].kind, ExprKind::String(_) | ExprKind::Format(_));
        if let [only] = *arguments
            && is_text(only)
        {
            self.expressions("(", List::Message, arguments);
            return ListEnd::NONE;
        }
        self.expressions("(", List::Arguments, arguments)
    }
}

/// The expression that a link of a chain follows.
fn link_target(kind: ExprKind) -> Option<ExprId> {
    match kind {
        ExprKind::Member(target, _)
        | ExprKind::TupleField(target, ..)
        | ExprKind::Index(target, ..)
        | ExprKind::Call(target, _)
        | ExprKind::Try(target) => Some(target),
        _ => None,
    }
}

/// One operator to stand for all that bind as `op` does.
fn family(op: BinaryOp) -> BinaryOp {
    use BinaryOp::*;
    match op {
        Subtract | WrappingAdd | WrappingSubtract => Add,
        Divide | Remainder | WrappingMultiply => Multiply,
        ShiftRight => ShiftLeft,
        _ => op,
    }
}
