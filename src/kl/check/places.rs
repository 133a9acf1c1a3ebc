//! Fields, elements and assignment: what may be read, and what may be written.

use super::*;
use crate::kl::pool::Run;
use crate::kl::program::{Ability, Item, listed};
use crate::kl::syntax::ast::BinaryOp;

/// How a place is about to be changed.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Assign,
    Lend,
    /// By a method with `inout self`.
    Method(Name),
}

impl Checker<'_, '_> {
    pub(super) fn dereference(&mut self, node: NodeId, span: Span) -> NodeId {
        if self.shape(self.ty(node)) == Shape::Pointer {
            self.require_unsafe(span, "following a raw pointer");
        }
        self.node(Kind::Dereference(node), self.program.types.element(self.ty(node)), span)
    }

    /// What `node` leads to through any references.
    #[inline]
    pub(super) fn see_through(&mut self, mut node: NodeId) -> NodeId {
        while self.shape(self.ty(node)) == Shape::Reference {
            node = self.dereference(node, self.tree[node].span);
        }
        node
    }

    /// The same, and through a raw pointer.
    pub(super) fn see_through_pointer(&mut self, node: NodeId) -> NodeId {
        let node = self.see_through(node);
        match self.ty(node) {
            ty if !self.program.types.is_complete(ty) => self.cannot_infer(node, ty),
            ty if self.shape(ty) == Shape::Pointer => self.dereference(node, self.tree[node].span),
            _ => node,
        }
    }

    pub(super) fn field(&mut self, base: NodeId, ident: Ident, span: Span) -> NodeId {
        let base = self.see_through_pointer(base);
        let ty = self.ty(base);
        self.note_receiver(ident, ty);
        if let Some(number) = self.field_number(ty, ident) {
            self.mention_field(ident, ty, 0, number);
            let field = self.field_type(ty, number);
            return self.node_at(Kind::Field(base, number), field, span, ident.span.start);
        }
        let is_list = self.shape(ty) == Shape::List;
        let (header, field) = match ident.name {
            _ if !self.is_library || !is_list && ty != Ty::STR => return self.no_such_field(ty, ident),
            names::LENGTH => (Header::Length, Ty::I64),
            names::CAPACITY if is_list => (Header::Capacity, Ty::I64),
            names::DATA => {
                let element = if is_list { self.program.types.element(ty) } else { Ty::U8 };
                (Header::Data, self.program.types.intern(Shape::Pointer, &[element]))
            }
            _ => return self.no_such_field(ty, ident),
        };
        self.node(Kind::Header(base, header), field, span)
    }

    /// The number of a struct's field. Reports it if it is private.
    pub(super) fn field_number(&mut self, ty: Ty, ident: Ident) -> Option<u32> {
        let id = self.program.types.definition(ty)?;
        let definition = Some(&self.program.definitions[id]).filter(|definition| !definition.is_enum)?;
        let (number, module) = (*definition.numbers.get(&ident.name)?, definition.module);
        if !self.program.is_inside(self.scope.module, module) && !self.program.members(id)[number as usize].is_public {
            if self.program.is_library(module) {
                return None;
            }
            let message = format!("the field `{}` of `{}` is private", self.text(ident.name), self.describe(ty));
            let declaration = self.program.members(id)[number as usize].ident.span;
            let error = Diagnostic::error(ident.span, message).related(declaration, "declared here, without `pub`");
            self.report(error.fix_at(Span::new(declaration.start, 0), "pub "));
        }
        Some(number)
    }

    fn field_type(&mut self, ty: Ty, number: u32) -> Ty {
        let layout = self.program.layout(ty);
        layout.variants.first().map_or(Ty::ERROR, |fields| fields[number as usize].ty)
    }

    #[cold]
    pub(super) fn no_such_field(&mut self, ty: Ty, ident: Ident) -> NodeId {
        let is_method = matches!(self.program.method(ty, ident.name), Some(Item::Function(function)) if self.program.may_call(function, self.scope.module));
        let name = self.text(ident.name);
        let error = Diagnostic::error(ident.span, format!("`{}` has no field `{name}`", self.describe(ty)));
        let is_sequence =
            ty == Ty::STR || matches!(self.shape(ty), Shape::List | Shape::Array(_)) || self.program.is_table(ty);
        let error = match self.shape(ty) {
            _ if is_sequence && matches!(name, "len" | "length" | "size" | "count") => {
                error.help("write `.len()`").fix("len()")
            }
            _ if is_method => error.help(format!("it is a method, so call it: `.{name}(…)`")).fix(format!("{name}()")),
            Shape::Tuple => error.help("a tuple's fields are `.0`, `.1` and so on"),
            _ if self.program.is_library_type(ty, names::OPTION) || self.program.is_library_type(ty, names::RESULT) => {
                error.help("take the value out first, with `match`, `if let`, `?` or `.unwrap()`")
            }
            _ if self.program.is_enum(ty) => error.help("take an enum apart with `match`"),
            Shape::Interface(_) | Shape::Bounded(_) => error.note("an interface gives only methods"),
            Shape::Defined(definition) if !self.program.is_library(self.program.definitions[definition].module) => {
                let fields: Vec<&str> =
                    self.program.members(definition).iter().map(|field| self.text(field.ident.name)).collect();
                match crate::diagnostic::nearest(name, fields.iter().copied()) {
                    Some(near) => error.did_you_mean(near),
                    None if fields.is_empty() => error,
                    None => error.note(format!("it has {}", listed(&fields))),
                }
            }
            _ => error,
        };
        self.fail_unless_error(ty, error)
    }

    pub(super) fn tuple_field(&mut self, base: ExprId, number: u32, span: Span, pos: Pos) -> NodeId {
        let base = self.expr(base, Ty::UNKNOWN);
        let base = self.see_through_pointer(base);
        let ty = self.ty(base);
        if let Some(&field) =
            self.program.types.arguments(ty).get(number as usize).filter(|_| self.shape(ty) == Shape::Tuple)
        {
            return self.node_at(Kind::Field(base, number), field, span, pos);
        }
        let digits = Span { start: pos, ..span };
        let error = Diagnostic::error(digits, format!("`{}` has no field `{}`", self.describe(ty), self.quote(digits)));
        let error = match self.shape(ty) {
            Shape::Tuple => error.note("a tuple's fields are numbered from 0"),
            Shape::List | Shape::Array(_) => error.help(format!("write `[{number}]`")),
            _ => error,
        };
        self.fail_unless_error(ty, error)
    }

    /// `base[index]`
    pub(super) fn index(&mut self, base: ExprId, index: ExprId, span: Span, pos: Pos) -> NodeId {
        let base = self.expr(base, Ty::UNKNOWN);
        let base = self.see_through(base);
        let ty = self.ty(base);
        if let ExprKind::Range { start, end, is_inclusive } = self.ast[index].kind {
            return self.slice(base, start, end, is_inclusive, span, pos);
        }
        let element = match self.shape(ty) {
            _ if ty == Ty::STR => Ty::U8,
            Shape::List | Shape::Array(_) => self.program.types.element(ty),
            Shape::Pointer => {
                self.require_unsafe(span, "following a raw pointer");
                self.program.types.element(ty)
            }
            _ if self.program.is_library_type(ty, names::MAP) => {
                return self.entry(base, index, Ability::Hashing, span, pos);
            }
            _ if self.program.is_library_type(ty, names::SORTED_MAP) => {
                return self.entry(base, index, Ability::Order, span, pos);
            }
            _ => {
                self.abandon([index], span);
                let error =
                    Diagnostic::error(self.tree[base].span, format!("`{}` cannot be indexed", self.describe(ty)));
                let error = match self.shape(ty) {
                    Shape::Tuple => error.help("a tuple's fields are `.0`, `.1` and so on"),
                    _ if self.program.is_table(ty) => error.help("`.contains(x)` tests a set, and `.items()` lists it"),
                    _ => error,
                };
                return self.fail_unless_error(ty, error);
            }
        };
        let index = self.integer(index, "an index");
        self.node_at(Kind::Index(base, index), element, span, pos)
    }

    fn entry(&mut self, map: NodeId, key: ExprId, ability: Ability, span: Span, pos: Pos) -> NodeId {
        let &[key_type, value_type] = self.program.types.arguments(self.ty(map)) else { unreachable!("`Map<K, V>`") };
        let key = self.check(key, key_type, Need::Key);
        self.program.require(key_type, ability, self.tree[key].span);
        self.node_at(Kind::Entry(map, key), value_type, span, pos)
    }

    /// `base[start..end]`
    fn slice(
        &mut self,
        base: NodeId,
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
        span: Span,
        pos: Pos,
    ) -> NodeId {
        let ty = self.ty(base);
        let mut bound = |id: ExprId| {
            let node = self.integer(id, "an index");
            self.converted(node, Ty::I64)
        };
        let (start, end) = (start.map(&mut bound), end.map(&mut bound));
        if ty != Ty::STR && self.shape(ty) != Shape::List {
            let error = Diagnostic::error(self.tree[base].span, format!("`{}` cannot be sliced", self.describe(ty)));
            return self.fail_unless_error(ty, error.note("only strings and lists can"));
        }
        let (whole, pattern) = self.hidden_local(ty, Role::Let, span);
        let declaration = self.node(Kind::Let(pattern, base, None), Ty::UNIT, span);
        let start = start.unwrap_or_else(|| self.node(Kind::Int(0), Ty::I64, span));
        let mut end = end.unwrap_or_else(|| self.node(Kind::Header(whole, Header::Length), Ty::I64, span));
        if is_inclusive {
            let one = self.node(Kind::Int(1), Ty::I64, span);
            end = self.node_at(Kind::Binary(BinaryOp::Add, end, one), Ty::I64, span, pos);
        }
        let slice = match ty {
            Ty::STR => self.node_at(Kind::Slice(whole, start, end), ty, span, pos),
            _ => self.library_call(names::SLICE, [whole, start, end], span, pos),
        };
        self.sequence([declaration], slice, span)
    }

    /// `target = value` or `target op= value`
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
        pos: Pos,
    ) -> NodeId {
        let Some(op) = op else { return self.plain_assignment(target, value, span, pos) };
        let place = self.expr(target, Ty::UNKNOWN);
        let (writes, ty) = (self.require_mutable(place, Change::Assign), self.ty(place));
        let mut value = self.expr(value, if op.is_shift() { Ty::UNKNOWN } else { self.operand_hint(value, ty, ty) });
        value = self.promote_beside(value, ty);
        if op.is_shift() && ty.is_integer() {
            value = self.require_integer(value, "a shift count");
        } else if self.computes(op, ty) && (ty.is_number() || self.ty(value) == ty) {
            self.coerce(value, ty, Need::Target(self.tree[place].span));
        } else if ty != Ty::ERROR
            && self.ty(value) != Ty::ERROR
            && self.pointer_arithmetic(op, ty, value, span) != Some(ty)
        {
            self.bad_operands(op, place, value, Span::new(pos, op.spelling().len() as u32 + 1));
        }
        let node = self.node_at(Kind::Update(op, place, value), Ty::UNIT, span, pos);
        self.writing(node, writes)
    }

    fn plain_assignment(&mut self, target: ExprId, value: ExprId, span: Span, pos: Pos) -> NodeId {
        let mut writes = Writes::NOTHING;
        let target = self.target(target, &mut writes);
        let value = self.check(value, self.ty(target), Need::Target(self.tree[target].span));
        // Each `_` takes the type of what it ignores.
        match self.ty(value) {
            ty if !self.program.types.is_complete(ty) => _ = self.cannot_infer(value, ty),
            ty => self.settle_target(target, ty),
        }
        let node = self.node_at(Kind::Assign(target, value), Ty::UNIT, span, pos);
        self.writing(node, writes)
    }

    /// A place, `_`, or a tuple of targets.
    fn target(&mut self, id: ExprId, writes: &mut Writes) -> NodeId {
        let span = self.ast[id].span;
        let place = match self.ast[id].kind {
            ExprKind::Tuple(targets) => {
                let ast = self.ast;
                let targets: Nodes = ast[targets].iter().map(|&target| self.target(target, writes)).collect();
                return self.tuple_of(&targets, span);
            }
            // To be assigned is not to be used.
            ExprKind::Name(name) if let Some(&local) = self.variables.get(&name) => self.local(local, span),
            ExprKind::Name(name) if self.text(name) == "_" => return self.node(Kind::Ignored, Ty::UNKNOWN, span),
            ExprKind::Name(name) if self.is_undefined(name) => return self.undeclared_target(Ident { name, span }),
            _ => self.expr(id, Ty::UNKNOWN),
        };
        *writes |= self.require_mutable(place, Change::Assign);
        place
    }

    fn is_undefined(&mut self, name: Name) -> bool {
        !self.program.modules[self.scope.module].ast.may_have_lost(name)
            && self.program.lookup_in_scope(&self.scope, name).is_none()
    }

    /// `x = 1` may be meant to declare `x`, so later uses are no further error.
    #[cold]
    fn undeclared_target(&mut self, ident: Ident) -> NodeId {
        self.note_scope(ident);
        let mut error = self.undefined(ident);
        if error.remarks.is_empty() {
            error = error.help(format!("to declare it, write `var {} = …;`", self.text(ident.name)));
        }
        let local = self.new_local(ident, Ty::ERROR, Role::Var);
        self.declare(local);
        self.fail(error)
    }

    fn settle_target(&mut self, target: NodeId, ty: Ty) {
        if self.program.types.is_complete(self.ty(target)) || ty == Ty::ERROR {
            return;
        }
        self.tree.nodes[target].ty = ty;
        if let Kind::Construct(_, targets) = self.tree[target].kind {
            for (index, field) in self.program.field_types(ty, 0).into_iter().enumerate().take(targets.len()) {
                self.settle_target(self.tree[targets][index].1, field);
            }
        }
    }

    /// Reports unless `place` may be changed, and gives what changing it writes.
    pub(super) fn require_mutable(&mut self, place: NodeId, change: Change) -> Writes {
        let root = self.root(place);
        let is_pointer = |base: NodeId| self.shape(self.ty(base)) == Shape::Pointer;
        match self.tree[root].kind {
            _ if self.ty(root) == Ty::ERROR => return Writes::NOTHING,
            Kind::Dereference(base) | Kind::Index(base, _) if is_pointer(base) => return Writes::all(),
            Kind::Dereference(_) => return Writes::REFERENTS,
            Kind::Index(base, _) | Kind::Header(base, _) | Kind::Entry(base, _) if self.ty(base) != Ty::STR => {
                return Writes::ELEMENTS;
            }
            Kind::Global(global) if !self.program.globals[global].is_constant => return Writes::of_static(global),
            Kind::Local(local) if self.tree[local].depth as usize == self.enclosing.len() => {
                if !self.copies.is_empty() {
                    self.warn_of_stale_copy(local, self.tree[place].span);
                }
                match self.tree[local].role {
                    Role::Var => return Writes::of_local(local),
                    Role::InoutParameter => return Writes::INOUT,
                    _ => {}
                }
            }
            _ => {}
        }
        self.report(self.immutable(place, root, change));
        Writes::NOTHING
    }

    pub(super) fn root(&self, place: NodeId) -> NodeId {
        self.tree.root(place, &self.program.types)
    }

    #[cold]
    fn immutable(&self, place: NodeId, root: NodeId, change: Change) -> Diagnostic {
        let span = self.tree[place].span;
        let source = self.quote(span);
        let error = Diagnostic::error(
            span,
            match change {
                Change::Assign => format!("cannot assign to `{source}`"),
                Change::Lend => format!("cannot pass `{source}` as `inout`"),
                Change::Method(method) => {
                    format!("cannot call `{}` on `{source}`, which it would change", self.text(method))
                }
            },
        );
        match self.tree[root].kind {
            Kind::Local(local) => {
                let (Local { span, role, depth, .. }, name) = (self.tree[local], self.text(self.tree[local].name));
                match role {
                    _ if (depth as usize) < self.enclosing.len() => error
                        .label(format!("the closure has only a copy of `{name}`"))
                        .help(format!("to share it, keep it on the heap: `let {name} = new …;` and `*{name}`")),
                    Role::Parameter if depth == 0 => {
                        error.related(span, format!("`{name}` is a parameter")).help(match name {
                            "self" => "take `inout self`".to_owned(),
                            _ => format!(
                                "take `inout {name}` to change the caller's value, or copy it: `var {name} = {name};`"
                            ),
                        })
                    }
                    Role::Let => {
                        let error = error.related(span, format!("`{name}` is declared with `let`"));
                        self.with_var_for_let(error.help("declare it with `var`"), span)
                    }
                    _ => error.related(span, format!("`{name}` is bound here, to a copy")).help(format!(
                        "assign to the original, or make a copy that can change: `var {name} = {name};`"
                    )),
                }
            }
            Kind::Global(global) => error
                .related(self.program.globals[global].ident.span, "this is a constant")
                .help("a `static` can change"),
            Kind::Index(..) => error
                .label("a `str` never changes")
                .help("`.bytes()` copies it into a `[]u8`, and `.to_str()` goes back"),
            _ => error.label("this is a value, not a variable, field or element"),
        }
    }

    /// Offers to change the `let` whose pattern has the name at `declaration`.
    fn with_var_for_let(&self, error: Diagnostic, declaration: Span) -> Diagnostic {
        let file = self.program.modules[self.scope.module].file;
        let before = &file.text()[..file.offset(declaration.start)];
        let is_letter =
            |offset: usize| before.get(offset).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_word = |&start: &usize| (start == 0 || !is_letter(start - 1)) && !is_letter(start + "let".len());
        match memchr::memmem::rfind_iter(before, "let").find(is_word) {
            Some(start) => error.fix_at(Span { start: file.pos(start), end: file.pos(start + "let".len()) }, "var"),
            None => error,
        }
    }

    /// A block of `statements` and then `value`.
    pub(super) fn sequence(
        &mut self,
        statements: impl IntoIterator<Item = NodeId>,
        value: NodeId,
        span: Span,
    ) -> NodeId {
        let statements: Run<NodeId> = self.tree.node_lists.add(statements);
        self.node(Kind::Block(statements, Some(value)), self.ty(value), span)
    }
}
