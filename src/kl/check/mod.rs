//! The checker: from the syntax of one function, at one choice of type arguments, to its checked [`Tree`].
//!
//! Checking is bidirectional (Pierce and Turner, "Local type inference", 2000): each expression is given a *hint*, the
//! type that its context would like, and answers with the type that it has. A hint settles literals, `None`, `[]` and
//! generic calls; it is the context that then converts the value or complains.
//!
//! Invariants:
//! - Nothing is inferred from a later statement. Within one expression a type may be incomplete, as `None` is in
//!   `[None, Some(1)]`, until [`Checker::join`] or [`Checker::coerce`] settles it.
//! - What has been reported has the type [`Ty::ERROR`], and nothing is said about anything that has that type.

mod aggregates;
mod arguments;
mod builtins;
mod calls;
mod closures;
mod control;
mod conversions;
mod exhaustive;
mod foreign;
mod interfaces;
mod loops;
mod mismatch;
mod nested;
mod notes;
mod operators;
mod paths;
mod patterns;
mod places;
mod ranges;
mod sequences;
mod statements;
mod text;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::conversions::{Need, Sign};
pub use self::foreign::extern_static;
use super::constant::{Evaluator, Value};
use super::program::{Context, FunctionId, InstanceId, Program, Purpose, Scope, StandIns, Symbol};
use super::syntax::ast::{self, Ast, ExprId, ExprKind, Ident};
use super::tree::*;
use super::types::{Shape, Ty};
use super::writes::Writes;
use super::{limits, names};
use crate::diagnostic::Diagnostic;
use crate::intern::Name;
use crate::source::{Pos, Span};

/// Checks an instance into `tree`. An `extern` function has no body to give.
pub fn function(program: &mut Program, instance: InstanceId, tree: &mut Tree) -> Option<Routine> {
    let function = program.instances[instance].function;
    let _suspect = crate::bug::Suspect(program.functions[function].item.ident.span.start);
    program.instances[instance].is_checked = true;
    let outer = program.current.replace(instance);
    foreign::check_signature(program, instance);
    let routine = program.body(function).map(|(ast, body)| {
        let scope = program.instance_scope(instance);
        Checker::new(program, &ast, tree, scope).function(instance, body)
    });
    program.current = outer;
    routine
}

/// Checks a generic function for all its type arguments at once, with a stand-in for each.
pub fn definition(program: &mut Program, id: FunctionId, tree: &mut Tree) {
    if std::mem::replace(&mut program.functions[id].is_checked_abstractly, true) {
        return;
    }
    let (errors, stand_ins) = (program.error_count, program.stand_ins(id, StandIns::Wild));
    if let Some(instance) = program.instantiate(id, &stand_ins, program.functions[id].item.ident.span) {
        function(program, instance, tree);
    }
    program.functions[id].is_faulty = program.error_count > errors;
}

/// The code that calls `main` and makes an exit status of its result.
pub fn start(program: &mut Program, main: InstanceId, tree: &mut Tree) -> Routine {
    let function = program.function_of(main);
    let (module, span, ast) = (function.module, function.item.ident.span, Ast::default());
    let result = program.instances[main].signature.result;
    let mut checker = Checker::new(program, &ast, tree, Scope::of(module));
    let call = checker.direct_call(main, [], span, span.start);
    let body = checker.exit_status(call).unwrap_or_else(|| {
        let error = Diagnostic::error(span, format!("`main` cannot return `{}`", checker.describe(result)));
        checker.fail(error.note("it returns nothing, an integer, or `Result<(), E>`"))
    });
    Routine { parameters: SmallVec::new(), captures: Vec::new(), result: Ty::I64, body, span }
}

/// The value of a constant, or the first value of a static.
pub fn initialiser(program: &mut Program, ast: &Ast, value: ExprId, scope: &Scope, ty: Ty, is_constant: bool) -> Value {
    let mut tree = Tree::default();
    let mut checker = Checker::new(program, ast, &mut tree, scope.clone());
    checker.routine.is_constant = true;
    let node = checker.check(value, ty, Need::Declared);
    checker.evaluate(node, !is_constant)
}

/// The length in an array's type.
pub fn constant_integer(program: &mut Program, ast: &Ast, value: ExprId, scope: &Scope) -> Value {
    let mut tree = Tree::default();
    let mut checker = Checker::new(program, ast, &mut tree, scope.clone());
    checker.routine.is_constant = true;
    let node = checker.integer(value, "a length");
    checker.evaluate(node, false)
}

/// Nothing can be said about a value whose type is a parameter without bounds, just as after an error.
#[inline]
fn tamed(ty: Ty) -> Ty {
    if ty == Ty::WILD { Ty::ERROR } else { ty }
}

type Nodes = SmallVec<[NodeId; 8]>;

struct Checker<'a, 'p> {
    program: &'a mut Program<'p>,
    ast: &'a Ast,
    tree: &'a mut Tree,
    scope: Scope,
    variables: FxHashMap<Name, LocalId>,
    /// What each declaration in an open scope hid, to restore when its scope ends.
    hidden: Vec<(Name, Option<LocalId>)>,
    /// The innermost function or closure, and those around it.
    routine: OpenRoutine,
    enclosing: Vec<OpenRoutine>,
    loop_count: usize,
    /// The variables that can change although a closure has a copy of them.
    copies: FxHashMap<LocalId, closures::Capture>,
    /// The functions that the innermost block declares.
    nested_functions: Vec<FunctionId>,
    /// The variables that a pattern names after their fields, as in `Point { x, y }`.
    shorthands: FxHashSet<Span>,
    /// `self`, if this is the `to_str` that its type prints through.
    printed_self: Option<LocalId>,
    is_library: bool,
    is_unsafe: bool,
    /// The type arguments are stand-ins.
    is_abstract: bool,
}

struct OpenRoutine {
    /// Incomplete while a closure's is being inferred.
    result: Ty,
    /// Where the result's type is written, if it is.
    result_span: Option<Span>,
    /// The values returned, while the result is being inferred.
    returned: Nodes,
    loops: Vec<loops::OpenLoop>,
    captures: Vec<LocalId>,
    is_script: bool,
    is_test: bool,
    /// This is within a `defer`, which nothing may leave.
    is_deferring: bool,
    /// It is no function at all, but an expression to evaluate now.
    is_constant: bool,
}

impl OpenRoutine {
    fn returning(result: Ty, result_span: Option<Span>) -> OpenRoutine {
        let (returned, loops, captures) = Default::default();
        OpenRoutine {
            result: tamed(result),
            result_span,
            returned,
            loops,
            captures,
            is_script: false,
            is_test: false,
            is_deferring: false,
            is_constant: false,
        }
    }
}

impl<'a, 'p> Checker<'a, 'p> {
    fn new(program: &'a mut Program<'p>, ast: &'a Ast, tree: &'a mut Tree, scope: Scope) -> Checker<'a, 'p> {
        tree.clear();
        let is_library = program.is_library(scope.module);
        Checker {
            program,
            ast,
            tree,
            scope,
            variables: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            hidden: Vec::with_capacity(28),
            routine: OpenRoutine::returning(Ty::ERROR, None),
            enclosing: Vec::new(),
            loop_count: 0,
            copies: FxHashMap::default(),
            nested_functions: Vec::new(),
            shorthands: FxHashSet::default(),
            printed_self: None,
            is_library,
            is_unsafe: is_library,
            is_abstract: false,
        }
    }

    fn function(mut self, instance: InstanceId, body: ExprId) -> Routine {
        let (signature, function) = (self.program.instances[instance].signature, self.program.function_of(instance));
        let (span, is_script) = (function.item.span, matches!(function.purpose, Purpose::Script));
        let result_span = function.syntax.result.map(|result| self.program.modules[function.module].ast[result].span);
        let (is_test, is_printer) =
            (matches!(function.purpose, Purpose::Test), function.item.ident.name == names::TO_STR);
        self.routine = OpenRoutine { is_script, is_test, ..OpenRoutine::returning(signature.result, result_span) };
        self.is_abstract = self.program.is_abstract(instance);
        self.program.validate(signature.result, result_span.unwrap_or(span));
        let (parameters, body) = self.scoped(span.end, |checker| {
            let parameters = (0..signature.parameters.len()).map(|index| {
                let parameter = checker.program.parameters[signature.parameters][index];
                if checker.variables.contains_key(&parameter.ident.name) && checker.text(parameter.ident.name) != "_" {
                    let message =
                        format!("there is already a parameter called `{}`", checker.text(parameter.ident.name));
                    checker.report(Diagnostic::error(parameter.ident.span, message));
                }
                let role = if parameter.is_inout { Role::InoutParameter } else { Role::Parameter };
                let local = checker.new_local(parameter.ident, parameter.ty, role);
                checker.declare(local);
                local
            });
            let parameters: SmallVec<[LocalId; 4]> = parameters.collect();
            if is_printer && signature.has_self && parameters.len() == 1 {
                checker.printed_self = Some(parameters[0]);
            }
            (
                parameters,
                if is_script { checker.script(body) } else { checker.check(body, signature.result, Need::Result) },
            )
        });
        self.warn_of_unused_variables();
        Routine { parameters, captures: Vec::new(), result: signature.result, body, span }
    }

    /// Checks an expression whose type must be known by itself or from `hint`.
    #[inline]
    fn expr(&mut self, id: ExprId, hint: Ty) -> NodeId {
        let node = self.open_expr(id, hint);
        if self.program.types.is_complete(self.ty(node)) { node } else { self.cannot_infer(node, tamed(hint)) }
    }

    /// Checks an expression and converts it to `ty`.
    #[inline]
    fn check(&mut self, id: ExprId, ty: Ty, need: Need) -> NodeId {
        let node = self.open_expr(id, ty);
        self.coerce(node, ty, need);
        node
    }

    /// Checks an expression, whose type may be incomplete.
    fn open_expr(&mut self, id: ExprId, hint: Ty) -> NodeId {
        // The parser limits one expression, but checking a constant may begin in the middle of another.
        if self.program.expression_depth > 4 * limits::NESTING {
            return self
                .fail(Diagnostic::error(self.ast[id].span, "constants and their expressions nest too deeply here"));
        }
        self.program.expression_depth += 1;
        let node = self.dispatch(id, tamed(hint));
        self.program.expression_depth -= 1;
        node
    }

    #[inline]
    fn dispatch(&mut self, id: ExprId, hint: Ty) -> NodeId {
        let ast::Expr { kind, span, .. } = self.ast[id];
        match kind {
            ExprKind::Integer(value) => self.integer_literal(value.into(), hint, span),
            ExprKind::WideInteger(halves) => self.wide_literal(halves.bits(), Sign::Plus, hint, span),
            ExprKind::Float(double, single) => self.float_literal(double, single, hint, span),
            ExprKind::Bool(value) => self.node(Kind::Int(value.into()), Ty::BOOL, span),
            ExprKind::String(text) => self.node(Kind::Str(text), Ty::STR, span),
            ExprKind::Format(pieces) => self.format_string(pieces, span),
            ExprKind::Name(_) | ExprKind::Member(..) => self.path_value(id, hint),
            ExprKind::Parenthesised(inner) => self.open_expr(inner, hint),
            ExprKind::Tuple(fields) => self.tuple(fields, hint, span),
            ExprKind::Elements(elements) => self.elements(elements, hint, span),
            ExprKind::Repeat(element, count) => self.repeat(element, count, hint, span),
            ExprKind::Struct(path, fields) => self.struct_literal(path, fields, hint, span),
            ExprKind::TupleField(base, number, pos) => self.tuple_field(base, number, span, pos),
            ExprKind::Index(base, index, pos) => self.index(base, index, span, pos),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, hint, span),
            ExprKind::Inout(place) => {
                let error = Diagnostic::error(span, "this argument is not for an `inout` parameter");
                self.fail(error.help("remove `inout`").fix_at(Span { end: self.ast[place].span.start, ..span }, ""))
            }
            ExprKind::Try(operand) => self.try_operator(operand, hint, span),
            ExprKind::Unary(op, operand) => self.unary(op, operand, hint, span),
            ExprKind::Binary(..) => self.chain(id, hint),
            ExprKind::Cast(operand, ty) => self.cast(operand, ty, span),
            ExprKind::Range { .. } => self.misplaced_range(span),
            ExprKind::Closure { parameters, result, body } => self.closure(parameters, result, body, hint, span),
            ExprKind::Block(statements, value) => self.block(statements, value, hint, span),
            ExprKind::Unsafe(block) => {
                let was_unsafe = std::mem::replace(&mut self.is_unsafe, true);
                let node = self.open_expr(block, hint);
                self.is_unsafe = was_unsafe;
                node
            }
            ExprKind::If(branches, otherwise) => self.if_chain(branches, otherwise, hint, span),
            ExprKind::Matches(pattern, value) => self.matches(pattern, value, span),
            ExprKind::Match(subject, arms) => self.match_arms(subject, arms, hint, span),
            ExprKind::While(..) | ExprKind::For(..) => self.any_loop(id, None, hint),
            ExprKind::Labelled(label, body) => self.any_loop(body, Some(label), hint),
            ExprKind::Break(label) => self.break_loop(label, None, span),
            ExprKind::BreakWith(plain, value) => {
                let ExprKind::Break(label) = self.ast[plain].kind else { unreachable!("it is a `break`") };
                self.break_loop(label, Some(value), span)
            }
            ExprKind::Continue(label) => self.continue_loop(label, span),
            ExprKind::Defer(body) => self.defer(body, span),
            ExprKind::Function(item) => self.function_statement(self.ast[item][0], span),
            ExprKind::Return(value) => self.return_statement(value, span),
            ExprKind::Let { is_mutable, pattern, ty, value } => {
                self.let_statement(is_mutable, pattern, ty, value, span)
            }
            ExprKind::LetElse(..) => unreachable!("its `let` takes it apart"),
            ExprKind::Const(ident, ty, value) => self.local_constant(ident, ty, value, span),
            ExprKind::Assign(op, target, value, pos) => self.assignment(op, target, value, span, pos),
            ExprKind::Error => self.error_node(span),
        }
    }

    #[inline]
    fn node(&mut self, kind: Kind, ty: Ty, span: Span) -> NodeId {
        self.node_at(kind, ty, span, span.start)
    }

    fn node_at(&mut self, kind: Kind, ty: Ty, span: Span, pos: Pos) -> NodeId {
        let mut writes = Writes::NOTHING;
        self.tree.for_each_child(kind, |child| writes |= self.tree[child].writes);
        self.program.validate(ty, span);
        self.tree.nodes.push(Node { kind, ty: tamed(ty), span, pos, writes })
    }

    /// Notes that `node` itself, apart from its children, may change something.
    fn writing(&mut self, node: NodeId, writes: Writes) -> NodeId {
        self.tree.nodes[node].writes |= writes;
        node
    }

    fn unit(&mut self, span: Span) -> NodeId {
        self.node(Kind::Construct(0, super::pool::Run::EMPTY), Ty::UNIT, span)
    }

    fn error_node(&mut self, span: Span) -> NodeId {
        self.node(Kind::Error, Ty::ERROR, span)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() || !self.is_library && !self.is_abstract {
            self.program.report(diagnostic);
        }
    }

    /// Reports an error, and gives a node to stand for what was wrong.
    #[cold]
    fn fail(&mut self, error: Diagnostic) -> NodeId {
        let span = error.span;
        self.report(error);
        self.error_node(span)
    }

    /// [`Self::fail`] with an error about `ty`, unless that type is itself one.
    #[cold]
    fn fail_unless_error(&mut self, ty: Ty, error: Diagnostic) -> NodeId {
        if ty == Ty::ERROR { self.error_node(error.span) } else { self.fail(error) }
    }

    /// Checks expressions that have nowhere to go, for the errors in them.
    fn abandon(&mut self, expressions: impl IntoIterator<Item = ExprId>, span: Span) -> NodeId {
        for id in expressions {
            self.expr(if let ExprKind::Inout(place) = self.ast[id].kind { place } else { id }, Ty::ERROR);
        }
        self.error_node(span)
    }

    #[inline]
    fn ty(&self, node: NodeId) -> Ty {
        self.tree[node].ty
    }

    #[inline]
    fn shape(&self, ty: Ty) -> Shape {
        self.program.types.shape(ty)
    }

    fn describe(&self, ty: Ty) -> String {
        self.program.describe(ty)
    }

    fn text(&self, name: Name) -> &str {
        self.program.names.text(name)
    }

    /// The source of a short expression, to quote in advice.
    fn quote(&self, span: Span) -> String {
        let text = String::from_utf8_lossy(self.program.sources.text(span));
        if text.len() > 32 || text.contains('\n') { "…".to_owned() } else { text.into_owned() }
    }

    fn resolve_type(&mut self, ty: ast::TypeId) -> Ty {
        tamed(self.program.resolve_type(self.ast, ty, &self.scope))
    }

    fn require_unsafe(&mut self, span: Span, what: &str) {
        if !self.is_unsafe {
            self.report(Diagnostic::error(span, format!("{what} is unsafe")).help("put it in `unsafe { … }`"));
        }
    }

    fn evaluate(&mut self, node: NodeId, may_allocate: bool) -> Value {
        let value = Evaluator { program: self.program, tree: self.tree, may_allocate }.evaluate(node);
        value.unwrap_or_else(|refusal| {
            refusal.into_iter().for_each(|error| self.report(*error));
            Value::Error
        })
    }

    /// Runs `check` in a new scope, which ends at `end`.
    #[inline]
    fn scoped<T>(&mut self, end: Pos, check: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, constants) = (self.hidden.len(), self.scope.inner.len());
        let result = check(self);
        for (name, hidden) in self.hidden.drain(variables..).rev() {
            let ended = match hidden {
                Some(hidden) => self.variables.insert(name, hidden),
                None => self.variables.remove(&name),
            };
            ended.into_iter().for_each(|local| self.tree.locals[local].scope_end = end);
        }
        self.scope.inner.truncate(constants);
        result
    }

    fn new_local(&mut self, Ident { name, span }: Ident, ty: Ty, role: Role) -> LocalId {
        self.program.validate(ty, span);
        let (scope_end, depth) = (span.end, self.enclosing.len() as u32);
        let (is_read, is_address_taken, has_alternatives) = (false, false, false);
        let local = self.tree.locals.push(Local {
            name,
            ty: tamed(ty),
            role,
            span,
            scope_end,
            depth,
            is_read,
            is_address_taken,
            has_alternatives,
        });
        self.mention_local(local, span);
        local
    }

    /// Brings a variable into scope.
    fn declare(&mut self, local: LocalId) {
        let name = self.tree[local].name;
        self.hidden.push((name, self.variables.insert(name, local)));
    }

    /// A variable that the source cannot name, and the pattern that binds it.
    fn hidden_local(&mut self, ty: Ty, role: Role, span: Span) -> (NodeId, PatternId) {
        let local = self.new_local(Ident { name: names::EMPTY, span }, ty, role);
        (self.node(Kind::Local(local), ty, span), self.add_pattern(PatternKind::Bind(local), ty, span))
    }

    fn warn_of_unused_variables(&mut self) {
        for local in self.tree.locals.indices() {
            let Local { name, role, span, is_read, has_alternatives, .. } = self.tree[local];
            if !is_read && matches!(role, Role::Let | Role::Var | Role::Binding) && name != names::EMPTY {
                let name = self.text(name);
                if !name.starts_with('_') {
                    let warning = Diagnostic::warning(span, format!("the variable `{name}` is never used"));
                    let warning = warning.help(format!("if that is meant, call it `_{name}`"));
                    self.report(match role {
                        // The name stands in other places too.
                        Role::Var => warning,
                        _ if has_alternatives => warning,
                        _ if self.shorthands.contains(&span) => warning.fix(format!("{name}: _")),
                        _ => warning.fix(format!("_{name}")),
                    });
                }
            }
        }
    }
}
