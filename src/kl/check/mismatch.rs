//! The errors for types that do not agree, and the advice that goes with them.

use super::*;
use crate::kl::syntax::ast::BinaryOp;

impl Checker<'_, '_> {
    #[cold]
    pub(super) fn disagreement(&mut self, good: NodeId, bad: NodeId, what: &str) -> Ty {
        let (good, bad) = (self.tree[self.last_value(good)], self.last_value(bad));
        let (wanted, found) = (self.describe(good.ty), self.describe(self.ty(bad)));
        let error =
            Diagnostic::error(self.tree[bad].span, format!("this {what} is `{found}`, but another is `{wanted}`"));
        let error = self.with_advice(error.related(good.span, format!("this is `{wanted}`")), bad, good.ty);
        self.report(error);
        Ty::ERROR
    }

    #[cold]
    pub(super) fn cannot_infer(&mut self, node: NodeId, hint: Ty) -> NodeId {
        let Node { ty, span, .. } = self.tree[self.last_value(node)];
        let example = self.example_of(ty);
        let error = Diagnostic::error(span, format!("cannot infer the whole type of this `{}`", self.describe(ty)))
            .note("types are never inferred from later statements")
            .help(format!("name the type, as in `let x: {example} = {};`", self.quote(span)));
        self.fail_unless_error(hint, error)
    }

    /// An incomplete type, written with `i64` for what is unknown.
    pub(super) fn example_of(&self, ty: Ty) -> String {
        let text = self.describe(ty);
        let words = text.split_inclusive(|character: char| !character.is_alphanumeric() && character != '_');
        words
            .map(
                |word| {
                    if word.trim_end_matches(['>', ',', ')']) == "_" {
                        word.replace('_', "i64")
                    } else {
                        word.to_owned()
                    }
                },
            )
            .collect()
    }

    #[cold]
    pub(super) fn mismatch(&mut self, whole: NodeId, ty: Ty, need: Need) {
        let node = self.last_value(whole);
        let (wanted, found) = (self.describe(ty), self.describe(self.ty(node)));
        let mut error = match need {
            Need::Condition => {
                Diagnostic::error(self.tree[node].span, format!("a condition must be `bool`, but this is `{found}`"))
            }
            _ => self.missing_value(node, ty).or_else(|| self.lacking_interface(node, ty)).unwrap_or_else(|| {
                Diagnostic::error(self.tree[node].span, format!("expected `{wanted}`, found `{found}`"))
            }),
        };
        error = match (need, self.routine.result_span) {
            (Need::Parameter(ident), _) => error.label(format!("for the parameter `{}`", self.text(ident.name))),
            (Need::Field(ident), _) => error.label(format!("for the field `{}`", self.text(ident.name))),
            (Need::Target(span), _) => error.related(span, format!("this is `{wanted}`")),
            (Need::Key, _) => error.label(format!("the map's keys are `{wanted}`")),
            (Need::Result, Some(span)) if !self.is_library => {
                error.related(span, format!("the result is declared as `{wanted}`"))
            }
            (Need::Result, None) if ty == Ty::UNIT => {
                error.help(format!("to return it, add `-> {found}` after the parameters; to discard it, add `;`"))
            }
            _ => error,
        };
        let error = self.with_advice(error, node, ty);
        self.report(error);
        self.tree.nodes[whole].ty = Ty::ERROR;
    }

    /// The error for a block or an `if` that ends without the value that is wanted.
    fn missing_value(&mut self, node: NodeId, wanted: Ty) -> Option<Diagnostic> {
        let (Node { kind, span, .. }, name) = (self.tree[node], self.describe(wanted));
        Some(match kind {
            Kind::If(_, None) => Diagnostic::error(
                Span::new(span.start, 2),
                format!("this `if` has no `else`, so it may give no `{name}`"),
            ),
            Kind::While(..) | Kind::Count(..) | Kind::Each { .. } => Diagnostic::error(
                Span::new(Pos(span.end.0 - 1), 1),
                format!("when this loop ends, there is no `{name}` to give"),
            ),
            Kind::Block(statements, None) => {
                let end = Span::new(Pos(span.end.0 - 1), 1);
                let error = Diagnostic::error(end, format!("this block ends without giving a value of type `{name}`"));
                match self.tree[statements].last().map(|&last| self.tree[last]) {
                    Some(last) if self.converts(last.ty, wanted) => {
                        let (error, next) =
                            (error.related(last.span, "remove the `;` after this"), Span::new(last.span.end, 1));
                        if self.program.sources.text(next) == b";" { error.fix_at(next, "") } else { error }
                    }
                    _ => error,
                }
            }
            _ => return None,
        })
    }

    /// Adds the way from what `node` is to `wanted`, if there is a usual one.
    pub(super) fn with_advice(&mut self, error: Diagnostic, node: NodeId, wanted: Ty) -> Diagnostic {
        let Node { kind, ty, span, .. } = self.tree[node];
        let (source, name) = (self.quote(span), self.describe(wanted));
        let operand = if matches!(kind, Kind::Binary(..)) { format!("({source})") } else { source.clone() };
        let inside = |ty: Ty| self.program.types.arguments(ty).first().copied().unwrap_or(Ty::ERROR);
        let (in_found, in_wanted) = (inside(ty), inside(wanted));
        let is = |ty: Ty, name: Name| self.program.is_library_type(ty, name);
        let is_optional = is(ty, names::OPTION) || is(ty, names::RESULT);
        let wrapper =
            [(names::OPTION, "Some"), (names::RESULT, "Ok")].into_iter().find(|wrapper| is(wanted, wrapper.0));
        // Advice that is a whole expression can be applied, unless the source was too long to quote.
        let rewrite = |error: Diagnostic, advice: &str, text: String| {
            let error = error.help(format!("{advice}: `{text}`"));
            if source == "…" { error } else { error.fix_at(span, text) }
        };
        let help = match (self.shape(ty), self.shape(wanted)) {
            _ if ty.is_number() && wanted.is_number() || ty == Ty::BOOL && wanted.is_integer() => {
                return rewrite(error, "convert it", format!("{operand} as {name}"));
            }
            _ if wanted == Ty::BOOL && matches!(kind, Kind::Binary(BinaryOp::Subtract, ..)) => {
                "compare the two: `<` says that the first comes before the second, and `!=` that they differ".to_owned()
            }
            _ if wanted == Ty::BOOL && ty.is_number() => format!("compare it: `{source} != 0`"),
            _ if wanted == Ty::BOOL && is(ty, names::OPTION) => "use `if let Some(x) = …`, or `.is_some()`".to_owned(),
            _ if wanted == Ty::BOOL && (ty == Ty::STR || self.shape(ty) == Shape::List) => {
                format!("test it: `!{operand}.is_empty()`")
            }
            _ if wanted == Ty::STR && matches!(kind, Kind::Int(_)) && source.starts_with('\'') => {
                "single quotes give a character's code; a string goes in double quotes".to_owned()
            }
            _ if wanted == Ty::STR && ty.is_number() => {
                return rewrite(error, "make text of it", format!("f\"{{{source}}}\""));
            }
            _ if wanted.is_integer() && matches!(kind, Kind::Str(_)) && source.chars().count() == 3 => {
                return rewrite(error, "a character goes in single quotes", source.replace('"', "'"));
            }
            _ if is_optional && self.converts(in_found, wanted) => {
                "take the value out with `match`, `?`, `.unwrap()` or `.unwrap_or(…)`".to_owned()
            }
            _ if let Some((_, variant)) = wrapper.filter(|_| self.converts(ty, in_wanted)) => match ty {
                Ty::UNIT => format!("end with `{variant}(())`"),
                _ => return rewrite(error, "wrap it", format!("{variant}({source})")),
            },
            (Shape::Reference, _) if in_found == wanted => {
                return rewrite(error, "take its value", format!("*{operand}"));
            }
            (_, Shape::Reference) if in_wanted == ty && (ty == Ty::STR || self.shape(ty) == Shape::List) => {
                format!("`{0}` is shared already, so the type can be just `{0}`", self.describe(ty))
            }
            (_, Shape::Reference) if in_wanted == ty => {
                return rewrite(error, "put a copy on the heap", format!("new {operand}"));
            }
            (Shape::Function, _) if self.program.types.arguments(ty).last() == Some(&wanted) => {
                format!("call it: `{source}(…)`")
            }
            (Shape::List, Shape::List) if self.has_interface(in_found, in_wanted) => {
                format!(
                    "a list does not convert; declare it as `{name}`, or take `[]T` with `<T: {}>`",
                    self.describe(in_wanted)
                )
            }
            (Shape::Interface(_), Shape::Defined(_)) => {
                "an interface's value cannot be turned back; add a method to it, or use an enum".to_owned()
            }
            (Shape::List, Shape::Array(_)) | (Shape::Array(_), Shape::List) => {
                "a list `[]T` and a fixed array `[N]T` are different types".to_owned()
            }
            _ => return error,
        };
        error.help(help)
    }

    #[cold]
    pub(super) fn bad_cast(&mut self, operand: NodeId, to: Ty, span: Span) -> NodeId {
        let from = self.ty(operand);
        let error =
            Diagnostic::error(span, format!("`as` cannot make `{}` of `{}`", self.describe(to), self.describe(from)));
        let error = match from {
            Ty::STR if to.is_number() => error.help("read the number in it with `.parse_i64()` or `.parse_f64()`"),
            Ty::BOOL if to.is_float() => error.help("go through an integer: `as i64 as f64`"),
            _ if from.is_integer() && self.program.is_enum(to) => error.help("choose the variant with `match`"),
            _ if self.program.is_enum(from) && to.is_integer() => {
                error.note("only an enum whose variants hold nothing is a number")
            }
            _ => self.with_advice(error, operand, to),
        };
        self.fail(error)
    }
}
