//! The rules of C: the parser calls these methods on each construct, and gets a typed node or an error's stand-in.
//!
//! Invariants:
//! - A method that is given something of type [`Ty::ERROR`] reports nothing about it.
//! - Methods that take an expression apply [`Checker::value`] themselves, where C does.
//! - Reporting is the cold path: a correct program formats no text and compares no strings.

mod access;
mod assembly;
mod atomic;
mod bit_precise;
mod builtin;
mod call;
mod complex;
mod constant;
mod convert;
mod data;
mod declare;
mod derive;
mod elementary;
mod finish;
mod float128;
mod fold_call;
mod format;
mod fortify;
mod function;
mod initialise;
mod inline_library;
mod library;
mod names;
mod numeric;
mod operators;
mod overflow;
mod rare_builtin;
mod tags;
mod unknown;
mod vector;
mod warn;
mod x86;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub use assembly::{AssemblyOperand, AssemblyStatement};
pub use builtin::{Builtin, is_builtin};
pub use complex::Component;
pub use declare::{Declarator, Specifiers, StorageClass};
pub use derive::Derivation;
pub use initialise::Initialisation;
pub use tags::{TagKind, TagUse};

use super::Options;
use super::globals::{GlobalId, Globals};
use super::lower;
use super::outline::Outliner;
use super::preprocess::Preprocessor;
use super::scope::{Declared, DeclaredId, Scopes};
use super::tree::*;
use super::types::{Arithmetic, Kind, Length, Qualifiers, Ty, Types};
use crate::diagnostic::{Diagnostic, Warning};
use crate::intern::Name;
use crate::ir::FunctionSink;
use crate::source::{Pos, Sources, Span};

pub struct Checker<'a> {
    pub sources: &'a Sources,
    pub input: Preprocessor<'a>,
    pub options: &'a Options,
    pub types: Types,
    pub scopes: Scopes,
    pub tree: Tree,
    pub globals: Globals,
    pub declared: IndexVec<DeclaredId, Declared>,
    /// The one global with linkage that each name can mean, in whatever scope it was declared.
    linked: FxHashMap<Name, GlobalId>,
    /// Library functions that the program has declared otherwise. That is an error unless it goes on to define them.
    disputed: Vec<(Name, Diagnostic)>,
    /// Calls to functions with the attribute `error` or `warning`, which the optimiser may yet remove.
    forbidden_calls: Vec<(Pos, GlobalId, Diagnostic)>,
    pub function: function::State,
    /// Assignments to the lengths of variable-length arrays, which the construct being parsed has yet to place.
    pub lengths: Vec<ExprId>,
    /// Whether compound literals are static objects here.
    pub is_in_static_initialiser: bool,
    /// Whether this is the arm of an `if` that a constant rules out, which may be meant for another machine.
    pub is_ruled_out: bool,
    /// Set while the parser abandons a construct, whose pieces then mean nothing.
    pub is_muted: bool,
    /// Whether this statement has an undeclared name, which may be a type and so the cause of a syntax error.
    pub saw_unknown_name: bool,
    /// What lowering has warned of. It is kept back until the unit is known to have no errors, which could be the cause.
    late_warnings: Vec<Diagnostic>,
    /// How many diagnostics the checker has made.
    reports: usize,
    /// The type of `__builtin_va_list`.
    va_list: Ty,
    file_assembly: assembly::FileText,
    pub outliner: Option<Outliner>,
    buffers: lower::Buffers,
    sink: FunctionSink<'a>,
}

impl<'a> Checker<'a> {
    pub fn new(sources: &'a Sources, input: Preprocessor<'a>, options: &'a Options, sink: FunctionSink<'a>) -> Self {
        let mut checker = Checker {
            sources,
            input,
            options,
            types: Types::new(options.dialect().unsigned_char),
            scopes: Scopes::default(),
            tree: Tree::default(),
            globals: Globals::default(),
            declared: IndexVec::new(),
            linked: FxHashMap::default(),
            disputed: Vec::new(),
            forbidden_calls: Vec::new(),
            function: function::State::default(),
            lengths: Vec::new(),
            is_in_static_initialiser: false,
            is_ruled_out: false,
            is_muted: false,
            saw_unknown_name: false,
            late_warnings: Vec::new(),
            reports: 0,
            va_list: Ty::ERROR,
            file_assembly: assembly::FileText::default(),
            outliner: options.outline.then(Outliner::default),
            buffers: lower::Buffers::default(),
            sink,
        };
        checker.declare_builtin_types();
        checker
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.is_muted {
            self.reports += 1;
            self.input.report(diagnostic);
        }
    }

    /// Reports an error, and gives the expression to use in place of the faulty one.
    #[cold]
    pub fn fail(&mut self, error: Diagnostic) -> ExprId {
        self.report(error);
        ExprId::ERROR
    }

    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.fail(Diagnostic::error(span, message))
    }

    #[cold]
    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(span, message));
    }

    #[cold]
    pub fn warn_of(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        self.report(warning.at(span, message));
    }

    /// Reports that `id` has a type that does not suit, unless it has been reported already.
    #[cold]
    fn wrong_type(&mut self, id: ExprId, requirement: &str) -> ExprId {
        let Expr { ty, span, .. } = self.tree[self.tree.as_written(id)];
        if ty.is_error() {
            ExprId::ERROR
        } else {
            self.error(span, format!("{requirement}, but this is {}", self.show(ty)))
        }
    }

    pub fn text(&self, name: Name) -> &str {
        self.input.names().text(name)
    }

    /// A type as a message names it, with the meaning of a typedef beside it.
    pub fn show(&self, ty: Ty) -> String {
        let [written, plain] =
            [ty, self.types.without_typedefs(ty)].map(|ty| self.types.display(ty, self.input.names()));
        if written == plain || plain.contains('{') {
            format!("`{written}`")
        } else {
            format!("`{written}` (`{plain}`)")
        }
    }

    #[inline]
    pub fn ty(&self, id: ExprId) -> Ty {
        self.tree[id].ty
    }

    #[inline]
    pub fn span(&self, id: ExprId) -> Span {
        self.tree[id].span
    }

    #[inline]
    fn kind(&self, id: ExprId) -> Kind {
        self.types.kind(self.ty(id))
    }

    #[inline]
    pub fn node(&mut self, kind: ExprKind, ty: Ty, pos: Pos, span: Span) -> ExprId {
        self.tree.exprs.push(Expr { kind, ty, pos, span })
    }

    #[inline]
    pub fn leaf(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.node(kind, ty, span.start, span)
    }

    /// A node that stands where `inner` does.
    #[inline]
    fn wrap(&mut self, kind: ExprKind, ty: Ty, inner: ExprId) -> ExprId {
        self.tree.exprs.push(Expr { kind, ty, ..self.tree[inner] })
    }

    #[inline]
    pub fn int(&mut self, value: i64, ty: Ty, span: Span) -> ExprId {
        self.leaf(ExprKind::Int { value, origin: ExprId::ERROR }, ty, span)
    }

    pub fn float(&mut self, bits: u128, ty: Ty, span: Span) -> ExprId {
        self.leaf(ExprKind::Float { low: bits as u64, high: (bits >> 64) as u16 }, ty, span)
    }

    /// The constant that `expr` folds to. Only the outline needs to remember how it was written.
    #[inline]
    fn folded(&mut self, value: i128, expr: Expr) -> ExprId {
        let origin = if self.outliner.is_some() { self.tree.exprs.push(expr) } else { ExprId::ERROR };
        self.tree.exprs.push(Expr { kind: ExprKind::Int { value: value as i64, origin }, ..expr })
    }

    /// The value of an integer constant expression.
    #[inline]
    fn int_value(&self, id: ExprId) -> Option<i128> {
        let is_unsigned = || !self.types.representation(self.ty(id)).is_signed();
        self.tree.as_int(id).map(|value| if value < 0 && is_unsigned() { (value as u64).into() } else { value.into() })
    }

    pub fn new_local(&mut self, name: Option<Name>, ty: Ty, span: Span, flags: LocalFlags) -> LocalId {
        let (scope_end, align) = (Pos::NONE, 0);
        let local = Local { name, ty, span, scope_end, align, flags, cleanup: None, outer_guard: None, constant: None };
        self.tree.locals.push(local)
    }

    /// Lets a value be used more than once: gives what reads it back, and adds what saves it to `steps`.
    pub fn hold(&mut self, value: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let value = self.value(value);
        if self.evaluate(value, false).is_ok() {
            return value;
        }
        self.hold_as(value, self.ty(value).unqualified(), steps)
    }

    /// Like [`Self::hold`], in a new variable of type `ty`.
    pub fn hold_as(&mut self, value: ExprId, ty: Ty, steps: &mut Vec<ExprId>) -> ExprId {
        let local = self.new_local(None, ty, self.span(value), LocalFlags::USED);
        let variable = self.wrap(ExprKind::Local(local), ty, value);
        steps.push(self.wrap(ExprKind::Assign(variable, value), ty.unqualified(), value));
        variable
    }

    /// `steps` for their effects, and then `value`.
    pub fn after(&mut self, steps: Vec<ExprId>, value: ExprId) -> ExprId {
        let comma = |checker: &mut Self, left, right| {
            checker.wrap(ExprKind::Comma(left, right), checker.ty(right).unqualified(), right)
        };
        steps.into_iter().chain([value]).reduce(|left, right| comma(self, left, right)).unwrap_or(value)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[ExprId], ty: Ty, span: Span) -> ExprId {
        let arguments = List::append(&mut self.tree.arguments, arguments.iter().copied());
        self.leaf(ExprKind::Intrinsic(intrinsic, arguments), ty, span)
    }

    /// Whether `span` is in the built-in library, or is the compiler's own.
    fn is_builtin_place(&self, span: Span) -> bool {
        self.sources.file_of(self.input.file_pos(span.start)).is_none_or(|file| file.is_library)
    }
}
