//! Format strings and printing.

use super::calls::Call;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::{Ability, Contents};
use crate::kl::syntax::ast::{Spec, Style};

impl Checker<'_, '_> {
    pub(super) fn format_string(&mut self, pieces: Run<ast::Piece>, span: Span) -> NodeId {
        let ast = self.ast;
        let piece = |piece: &ast::Piece| match *piece {
            ast::Piece::Text(text) => Piece::Text(text),
            ast::Piece::Hole(value, spec) => self.hole(value, spec),
        };
        let mut pieces: SmallVec<[Piece; 8]> = ast[pieces].iter().map(piece).collect();
        self.freeze_early_holes(&mut pieces);
        let pieces = self.tree.pieces.add(pieces);
        self.node(Kind::Format(Sink::Text, pieces), Ty::STR, span)
    }

    fn hole(&mut self, value: ExprId, spec: Spec<ExprId>) -> Piece {
        let value = self.expr(value, Ty::UNKNOWN);
        let mut value = self.printable(value);
        let mut count = |count: ExprId, what: &str| {
            let node = self.integer(count, what);
            self.converted(node, Ty::I64)
        };
        let width = spec.width.map(|width| count(width, "a width"));
        let precision = spec.precision.map(|precision| count(precision, "a precision"));
        let (Spec { alignment, has_sign, has_zeros, mut style, .. }, Node { ty, span, .. }) = (spec, self.tree[value]);
        if let Some(message) = self.misfit(&spec, ty) {
            value = self.fail_unless_error(ty, Diagnostic::error(span, message));
        } else if style == Style::Character {
            (value, style) = (self.character(value), Style::Plain);
        } else if (precision.is_some() || style == Style::Scientific) && ty.is_integer() {
            self.converted(value, Ty::F64);
        }
        Piece::Hole(self.without_code(value), Spec { alignment, has_sign, has_zeros, width, precision, style })
    }

    /// Why `spec` cannot format a value of type `ty`, if it cannot.
    fn misfit(&self, spec: &Spec<ExprId>, ty: Ty) -> Option<String> {
        let has_radix = matches!(spec.style, Style::Hexadecimal | Style::Binary);
        let is_float_style = spec.precision.is_some() || spec.style == Style::Scientific;
        let rule = match spec.style {
            _ if has_radix && spec.precision.is_some() => {
                return Some("a precision does not go with `x` or `b`".to_owned());
            }
            Style::Character if is_float_style || spec.has_sign => {
                return Some("a sign or a precision does not go with `c`".to_owned());
            }
            Style::Character if !ty.is_integer() => "`c` formats integers",
            _ if has_radix && !ty.is_integer() => "`x` and `b` format integers",
            _ if is_float_style && !ty.is_number() => "a precision and `e` format numbers",
            _ if spec.has_sign && !ty.is_number() => "`+` formats numbers",
            _ => return None,
        };
        Some(format!("{rule}, not `{}`", self.describe(ty)))
    }

    /// `str.from_char(code)`
    fn character(&mut self, code: NodeId) -> NodeId {
        let code = self.require_integer(code, "a character");
        let (span, code) = (self.tree[code].span, self.converted(code, Ty::I64));
        match self.program.library_method(Ty::STR, names::FROM_CHAR, span) {
            Some(instance) => self.direct_call(instance, [code], span, span.start),
            None => self.error_node(span),
        }
    }

    /// What to write for `node`: the value that it leads to, or the last reference if that value may lead back to it.
    fn printable(&mut self, node: NodeId) -> NodeId {
        let value = self.see_through(node);
        let Node { kind, ty, span, .. } = self.tree[value];
        if self.is_printed_self(value) {
            for variant in 0..self.program.variant_count(ty) {
                for field in self.program.field_types(ty, variant) {
                    self.program.require(field, Ability::Printing, span);
                }
            }
        } else if !self.program.require(ty, Ability::Printing, span) {
            return self.error_node(span);
        }
        match kind {
            Kind::Dereference(reference)
                if self.program.contents(self.ty(reference)).intersects(Contents::MAY_RECUR) =>
            {
                reference
            }
            _ => value,
        }
    }

    /// Whether `node` is `self` within the `to_str` that it would print through.
    fn is_printed_self(&mut self, node: NodeId) -> bool {
        matches!(self.tree[node].kind, Kind::Local(local) if Some(local) == self.printed_self)
            && self.program.printer(self.ty(node)).is_some()
    }

    /// The writers are shared, so a value whose printing runs the program's code becomes a string beforehand.
    fn without_code(&mut self, value: NodeId) -> NodeId {
        let Node { ty, span, .. } = self.tree[value];
        if ty <= Ty::UNIT || !self.program.contents(ty).intersects(Contents::PRINTS_THROUGH_CODE) {
            return value;
        }
        let instance = if self.is_printed_self(value) {
            self.program.library_function("format", names::TEXT_OF_PARTS, &[ty], span)
        } else if let Some(printer) = self.program.use_printer(ty) {
            Some(printer)
        } else {
            self.program.library_function("format", names::TEXT_OF, &[ty], span)
        };
        match instance {
            Some(instance) => self.direct_call(instance, [value], span, span.start),
            None => self.error_node(span),
        }
    }

    /// Nothing is written until every hole is evaluated. So a list that a later hole may change becomes text at once.
    fn freeze_early_holes(&mut self, pieces: &mut [Piece]) {
        let mut later = Writes::NOTHING;
        for piece in pieces.iter_mut().rev() {
            let Piece::Hole(value, spec) = *piece else { continue };
            later |= [spec.width, spec.precision].into_iter().flatten().map(|count| self.tree[count].writes).collect();
            if !Writes::LOCALS.contains(later) && self.program.is_shared(self.ty(value)) {
                let alone = self.tree.pieces.add([Piece::Hole(value, Spec::PLAIN)]);
                *piece = Piece::Hole(self.node(Kind::Format(Sink::Text, alone), Ty::STR, self.tree[value].span), spec);
            }
            later |= self.tree[value].writes;
        }
    }

    /// `print`, `println`, `eprint`, `eprintln` or `panic`.
    pub(super) fn print(&mut self, sink: Sink, call: Call) -> NodeId {
        match call.arguments {
            &[value] => return self.formatted(sink, value, call.span),
            [] if matches!(sink, Sink::Print { ends_line: true, .. }) => {
                return self.written(sink, Run::EMPTY, call.span);
            }
            [] => self.report(self.wrong_argument_count(1, call)),
            _ => {
                let help = format!("put the values in a format string: `{}(f\"{{a}} {{b}}\")`", self.quote(call.name));
                self.report(self.wrong_argument_count(1, call).help(help));
            }
        }
        self.abandon(call.arguments.iter().copied(), call.span)
    }

    /// Sends `value` to `sink`. A format string goes piece by piece, with no string made on the way.
    pub(super) fn formatted(&mut self, sink: Sink, value: ExprId, span: Span) -> NodeId {
        let value = self.expr(value, Ty::UNKNOWN);
        let value = self.printable(value);
        let pieces = match (self.tree[value].kind, sink) {
            (_, Sink::QuotingWriter(_)) => self.tree.pieces.add([Piece::Hole(value, Spec::PLAIN)]),
            (Kind::Format(Sink::Text, pieces), _) => pieces,
            (Kind::Str(text), _) => self.tree.pieces.add([Piece::Text(text)]),
            (_, Sink::Writer(_)) => self.tree.pieces.add([Piece::Hole(value, Spec::PLAIN)]),
            _ => {
                let value = self.without_code(value);
                self.tree.pieces.add([Piece::Hole(value, Spec::PLAIN)])
            }
        };
        self.written(sink, pieces, span)
    }

    fn written(&mut self, sink: Sink, pieces: Run<Piece>, span: Span) -> NodeId {
        let ty = match sink {
            Sink::Panic => Ty::NEVER,
            Sink::Text => Ty::STR,
            _ => Ty::UNIT,
        };
        self.node(Kind::Format(sink, pieces), ty, span)
    }

    /// Sends `prefix` to `sink`, and then `value` if there is one.
    pub(super) fn message(&mut self, sink: Sink, prefix: &str, value: Option<NodeId>, span: Span) -> NodeId {
        let mut pieces = SmallVec::<[Piece; 2]>::new();
        if !prefix.is_empty() {
            pieces.push(Piece::Text(self.program.names.intern(prefix.as_bytes())));
        }
        if let Some(value) = value {
            let value = self.printable(value);
            pieces.push(Piece::Hole(self.without_code(value), Spec::PLAIN));
        }
        let pieces = self.tree.pieces.add(pieces);
        self.written(sink, pieces, span)
    }

    /// `assert(condition, message)`, which evaluates its message only if it fails.
    pub(super) fn assertion(&mut self, condition: ExprId, message: ExprId, span: Span) -> NodeId {
        let (holds, message) = (self.condition(condition), self.expr(message, Ty::UNKNOWN));
        let condition = self.node(Kind::Not(holds), Ty::BOOL, span);
        let body = self.message(Sink::Panic, "assertion failed: ", Some(message), span);
        let branches = self.tree.branches.add([Branch { condition, body }]);
        self.node(Kind::If(branches, None), Ty::UNIT, span)
    }

    /// Prints `error: {error}` to standard error, and gives the exit status for that.
    pub(super) fn failure_status(&mut self, error: NodeId) -> NodeId {
        let span = self.tree[error].span;
        let print = self.message(Sink::Print { is_for_errors: true, ends_line: true }, "error: ", Some(error), span);
        let status = self.node(Kind::Int(1), Ty::I64, span);
        self.sequence([print], status, span)
    }
}
