//! Format strings and printing.

use super::calls::Call;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::Ability;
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
        let value = self.printable(value);
        let mut count = |count: ExprId, what: &str| {
            let node = self.integer(count, what);
            self.converted(node, Ty::I64)
        };
        let width = spec.width.map(|width| count(width, "a width"));
        let precision = spec.precision.map(|precision| count(precision, "a precision"));
        let has_radix = matches!(spec.style, Style::Hexadecimal | Style::Binary);
        let is_float_style = precision.is_some() || spec.style == Style::Scientific;
        let Node { ty, span, .. } = self.tree[value];
        let refusal = match () {
            () if has_radix && precision.is_some() => Some("a precision does not go with `x` or `b`".to_owned()),
            () if has_radix && !ty.is_integer() => {
                Some(format!("`x` and `b` format integers, not `{}`", self.describe(ty)))
            }
            () if is_float_style && !ty.is_number() => {
                Some(format!("a precision and `e` format numbers, not `{}`", self.describe(ty)))
            }
            () => None,
        };
        if let Some(message) = refusal {
            self.fail_unless_error(ty, Diagnostic::error(span, message));
        } else if is_float_style && ty.is_integer() {
            self.converted(value, Ty::F64);
        }
        Piece::Hole(
            value,
            Spec { width, precision, alignment: spec.alignment, has_zeros: spec.has_zeros, style: spec.style },
        )
    }

    fn printable(&mut self, value: ExprId) -> NodeId {
        let node = self.expr(value, Ty::UNKNOWN);
        let node = self.see_through(node);
        self.program.require(self.ty(node), Ability::Printing, self.tree[node].span);
        node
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
        let value = self.printable(value);
        let pieces = match self.tree[value].kind {
            _ if matches!(sink, Sink::QuotingWriter(_)) => self.tree.pieces.add([Piece::Hole(value, Spec::PLAIN)]),
            Kind::Format(Sink::Text, pieces) => pieces,
            Kind::Str(text) => self.tree.pieces.add([Piece::Text(text)]),
            _ => self.tree.pieces.add([Piece::Hole(value, Spec::PLAIN)]),
        };
        self.written(sink, pieces, span)
    }

    fn written(&mut self, sink: Sink, pieces: Run<Piece>, span: Span) -> NodeId {
        self.node(Kind::Format(sink, pieces), if sink == Sink::Panic { Ty::NEVER } else { Ty::UNIT }, span)
    }

    /// Prints `error: {error}` to standard error, and gives the exit status for that.
    pub(super) fn failure_status(&mut self, error: NodeId) -> NodeId {
        let span = self.tree[error].span;
        self.program.require(self.ty(error), Ability::Printing, span);
        let prefix = self.program.names.intern(b"error: ");
        let pieces = self.tree.pieces.add([Piece::Text(prefix), Piece::Hole(error, Spec::PLAIN)]);
        let print = self.written(Sink::Print { is_for_errors: true, ends_line: true }, pieces, span);
        let status = self.node(Kind::Int(1), Ty::I64, span);
        self.sequence([print], status, span)
    }
}
