//! Patterns, and the variables that they bind.

use super::paths::Meaning;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::{Item, counted};

/// Collects the variables of one pattern.
pub(super) struct Binder {
    role: Role,
    /// The pattern may fail, so the name of a constant in it is that constant.
    is_refutable: bool,
    bound: SmallVec<[LocalId; 4]>,
    /// What the first of the enclosing alternatives bound, which the others must bind too.
    shared: Vec<LocalId>,
}

impl Binder {
    pub(super) fn irrefutable(role: Role) -> Binder {
        Binder { role, is_refutable: false, bound: SmallVec::new(), shared: Vec::new() }
    }

    pub(super) fn refutable(role: Role) -> Binder {
        Binder { is_refutable: true, ..Binder::irrefutable(role) }
    }
}

impl Checker<'_, '_> {
    pub(super) fn add_pattern(&mut self, kind: PatternKind, ty: Ty, span: Span) -> PatternId {
        self.tree.patterns.push(Pattern { kind, ty, span })
    }

    /// Checks a pattern, and brings its variables into scope.
    pub(super) fn declared_pattern(&mut self, id: ast::PatternId, ty: Ty, mut binder: Binder) -> PatternId {
        let pattern = self.pattern(id, ty, &mut binder);
        self.declare_bindings(binder);
        pattern
    }

    pub(super) fn declare_bindings(&mut self, binder: Binder) {
        binder.bound.into_iter().for_each(|local| self.declare(local));
    }

    /// Checks a pattern against values of type `ty`.
    pub(super) fn pattern(&mut self, id: ast::PatternId, ty: Ty, binder: &mut Binder) -> PatternId {
        let (ast, ast::Pattern { kind, span }, ty) = (self.ast, self.ast[id], tamed(ty));
        let kind = match kind {
            ast::PatternKind::Wildcard => PatternKind::Any,
            ast::PatternKind::Name(name) => self.name_pattern(Ident { name, span }, ty, binder),
            ast::PatternKind::Value(value) => {
                let is_path = matches!(ast[value].kind, ExprKind::Member(..));
                let meaning = if is_path { self.meaning(value) } else { Meaning::Value(self.expr(value, ty)) };
                self.value_pattern(meaning, ty, span)
            }
            ast::PatternKind::Range { low, high, is_inclusive } => {
                self.range_pattern(low, high, is_inclusive, ty, span)
            }
            ast::PatternKind::Tuple(fields) => {
                let fits = self.shape(ty) == Shape::Tuple && self.program.types.arguments(ty).len() == fields.len();
                if !fits {
                    self.wrong_pattern(&format!("a tuple of {}", counted(fields.len(), "value")), ty, span);
                }
                self.field_patterns(fits.then_some(0), ty, &ast[fields], binder)
            }
            ast::PatternKind::Elements(elements, rest) => self.elements_pattern(&ast[elements], rest, ty, span, binder),
            ast::PatternKind::Variant(path, fields) => {
                let meaning = self.meaning(path);
                let variant = self.variant_of(meaning, ty, fields.len(), span);
                self.field_patterns(variant, ty, &ast[fields], binder)
            }
            ast::PatternKind::Struct(path, fields, has_rest) => {
                self.struct_pattern(path, &ast[fields], has_rest, ty, binder)
            }
            ast::PatternKind::Alternatives(alternatives) => self.alternatives(alternatives, ty, binder),
        };
        self.add_pattern(
            if ty == Ty::ERROR && !matches!(kind, PatternKind::Bind(_)) { PatternKind::Error } else { kind },
            ty,
            span,
        )
    }

    #[cold]
    fn wrong_pattern(&mut self, what: &str, ty: Ty, span: Span) -> PatternKind {
        let error =
            Diagnostic::error(span, format!("this pattern matches {what}, but the value is `{}`", self.describe(ty)));
        let is_reference = self.shape(ty) == Shape::Reference;
        self.fail_unless_error(
            ty,
            if is_reference { error.help("put `*` before the value, to match what it leads to") } else { error },
        );
        PatternKind::Error
    }

    fn name_pattern(&mut self, ident: Ident, ty: Ty, binder: &mut Binder) -> PatternKind {
        if binder.is_refutable && self.program.is_at_cursor(ident) {
            self.program.note_context(Context::Pattern(self.scope.clone(), ty));
        }
        if (binder.is_refutable && !self.variables.contains_key(&ident.name) || ident.name == names::NONE)
            && let Some(item) = self.constant_named(ident.name)
        {
            let meaning = self.item(item, ident, ident.span);
            return self.value_pattern(meaning, ty, ident.span);
        }
        let variant = self.program.types.definition(ty).filter(|_| binder.is_refutable && self.program.is_enum(ty));
        if let Some(&variant) =
            variant.and_then(|definition| self.program.definitions[definition].numbers.get(&ident.name))
        {
            let error = Diagnostic::error(
                ident.span,
                format!("`{}` here is a new variable, which matches anything", self.text(ident.name)),
            );
            let variant = self.program.variant_name(ty, variant);
            self.report(error.help(format!("for the variant, write `{variant}`")).fix(variant));
            return PatternKind::Error;
        }
        self.bind(ident, ty, binder)
    }

    /// The constant or the variant that `name` stands for in a pattern.
    fn constant_named(&mut self, name: Name) -> Option<Item> {
        let is_declared = self.scope.inner.iter().any(|entry| entry.0 == name)
            || self.program.modules[self.scope.module].scope.contains_key(&name);
        let is_variant = (names::SOME..=names::ERR).contains(&name);
        (is_declared || is_variant).then(|| self.program.lookup_in_scope(&self.scope, name))?.filter(|&item| match item
        {
            Item::Global(global) => self.program.globals[global].is_constant,
            _ => matches!(item, Item::Variant(..)),
        })
    }

    fn bind(&mut self, ident: Ident, ty: Ty, binder: &mut Binder) -> PatternKind {
        let has_name = |local: &&LocalId| self.tree[**local].name == ident.name;
        let (repeated, shared) =
            (binder.bound.iter().find(has_name).copied(), binder.shared.iter().rfind(has_name).copied());
        if let Some(first) = repeated {
            let error =
                Diagnostic::error(ident.span, format!("`{}` is bound twice in this pattern", self.text(ident.name)));
            self.report(error.related(self.tree[first].span, "first here"));
        }
        let local = shared.unwrap_or_else(|| self.new_local(ident, ty, binder.role));
        let Local { ty: first_type, span: first_span, .. } = self.tree[local];
        if first_type != ty && first_type != Ty::ERROR {
            let message = format!("`{}` is `{}` in this alternative", self.text(ident.name), self.describe(ty));
            let error = Diagnostic::error(ident.span, message)
                .related(first_span, format!("but `{}` here", self.describe(first_type)));
            self.fail_unless_error(ty, error);
        }
        if shared.is_some() {
            self.tree.locals[local].has_alternatives = true;
            self.mention_local(local, ident.span);
        }
        binder.bound.push(local);
        PatternKind::Bind(local)
    }

    /// A literal, a constant, or a variant that holds nothing.
    fn value_pattern(&mut self, meaning: Meaning, ty: Ty, span: Span) -> PatternKind {
        if let Meaning::Variant(..) = meaning {
            return self
                .variant_of(meaning, ty, 0, span)
                .map_or(PatternKind::Error, |variant| PatternKind::Fields(variant, Run::EMPTY));
        }
        let node = self.value_of(meaning, ty, span);
        let value = self.pattern_constant(node, ty);
        self.constant_pattern(&value, ty, span)
    }

    fn pattern_constant(&mut self, node: NodeId, ty: Ty) -> Value {
        if self.try_coerce(node, ty) {
            return self.evaluate(node, false);
        }
        self.wrong_pattern(&format!("`{}`", self.describe(self.ty(node))), ty, self.tree[node].span);
        Value::Error
    }

    fn constant_pattern(&mut self, value: &Value, ty: Ty, span: Span) -> PatternKind {
        match *value {
            Value::Error => PatternKind::Error,
            Value::Int(value) if ty <= Ty::U64 => PatternKind::Range(value as i64, value as i64),
            Value::Int(value) if ty.is_wide() => self.integers_pattern(value, value, ty, span),
            Value::Float(value) => PatternKind::Float(value),
            Value::Str(text) => PatternKind::Str(text),
            Value::Record(variant, ref fields) => {
                let types = self.program.field_types(ty, variant);
                let field = |(field, ty)| {
                    let kind = self.constant_pattern(field, ty, span);
                    self.add_pattern(kind, ty, span)
                };
                let fields: Vec<_> = fields.iter().zip(types).map(field).collect();
                PatternKind::Fields(variant, self.tree.pattern_lists.add(fields))
            }
            _ => {
                let error =
                    Diagnostic::error(span, format!("a constant of type `{}` cannot be a pattern", self.describe(ty)));
                self.report(error.help("compare with `==` in a guard"));
                PatternKind::Error
            }
        }
    }

    fn range_pattern(
        &mut self,
        low: Option<ExprId>,
        high: Option<ExprId>,
        is_inclusive: bool,
        ty: Ty,
        span: Span,
    ) -> PatternKind {
        if ty.is_float() {
            self.report(
                Diagnostic::error(span, "a range matches only integers").help("compare in a guard: `x if x < 1.0`"),
            );
            return PatternKind::Error;
        }
        if !ty.is_integer() {
            if self.program.notes.is_some() {
                self.abandon(low.into_iter().chain(high), span);
            }
            return self.wrong_pattern("integers", ty, span);
        }
        let mut bound = |id: Option<ExprId>, usual: i128| {
            let node = id.map(|id| self.expr(id, ty));
            node.map_or(Value::Int(usual), |node| self.pattern_constant(node, ty))
        };
        let (Value::Int(least), Value::Int(end)) = (bound(low, *ty.range().start()), bound(high, ty.greatest())) else {
            return PatternKind::Error;
        };
        let excludes_end = high.is_some() && !is_inclusive;
        if ty.order(least, end).is_gt() || least == end && excludes_end {
            self.report(Diagnostic::error(span, "this range is empty"));
            return PatternKind::Error;
        }
        self.integers_pattern(least, end.wrapping_sub(excludes_end.into()), ty, span)
    }

    fn integers_pattern(&mut self, least: i128, greatest: i128, ty: Ty, span: Span) -> PatternKind {
        if ty.is_wide() {
            return PatternKind::WideRange(self.integer_node(least, ty, span), self.integer_node(greatest, ty, span));
        }
        PatternKind::Range(least as i64, greatest as i64)
    }

    /// The variant of `ty` that `meaning` is, if it has `count` fields.
    fn variant_of(&mut self, meaning: Meaning, ty: Ty, count: usize, span: Span) -> Option<u32> {
        match meaning {
            Meaning::Variant(owner, variant) if self.program.types.merge(owner, ty).is_some() => {
                return self.has_field_count(ty, variant, count, span).then_some(variant);
            }
            Meaning::Variant(owner, _) => _ = self.wrong_pattern(&format!("`{}`", self.describe(owner)), ty, span),
            Meaning::Value(node) if self.ty(node) == Ty::ERROR => {}
            _ => self.report(Diagnostic::error(span, "this is not a variant of an enum")),
        }
        None
    }

    /// Without a variant, there was an error, and the patterns only declare their names.
    fn field_patterns(
        &mut self,
        variant: Option<u32>,
        ty: Ty,
        fields: &[ast::PatternId],
        binder: &mut Binder,
    ) -> PatternKind {
        let types = variant.map(|variant| self.program.field_types(ty, variant)).unwrap_or_default();
        let types = types.into_iter().chain(std::iter::repeat(Ty::ERROR));
        let fields: SmallVec<[_; 4]> =
            fields.iter().zip(types).map(|(&field, ty)| self.pattern(field, ty, binder)).collect();
        variant.map_or(PatternKind::Error, |variant| PatternKind::Fields(variant, self.tree.pattern_lists.add(fields)))
    }

    fn struct_pattern(
        &mut self,
        path: ExprId,
        fields: &[(Ident, ast::PatternId)],
        has_rest: bool,
        ty: Ty,
        binder: &mut Binder,
    ) -> PatternKind {
        let span = self.ast[path].span;
        let numbers = self.struct_named(path).and_then(|(named, variant)| match self.program.types.merge(named, ty) {
            // The fields are still `named`'s to an editor, where only an instance would tell the value's type.
            _ if ty == Ty::ERROR && self.program.notes.is_some() => {
                self.number_fields(named, variant, fields, true, path);
                None
            }
            Some(_) => Some((variant, self.number_fields(ty, variant, fields, has_rest, path)?)),
            None => {
                self.wrong_pattern(&format!("`{}`", self.describe(named)), ty, span);
                None
            }
        });
        let Some((variant, numbers)) = numbers else {
            return self.field_patterns(None, ty, &fields.iter().map(|field| field.1).collect::<Vec<_>>(), binder);
        };
        let types = self.program.field_types(ty, variant);
        let mut patterns: Vec<_> = types.iter().map(|&ty| self.add_pattern(PatternKind::Any, ty, span)).collect();
        for (&(ident, field), number) in fields.iter().zip(numbers) {
            if ident.span == self.ast[field].span {
                self.shorthands.insert(ident.span);
            }
            patterns[number as usize] = self.pattern(field, types[number as usize], binder);
        }
        PatternKind::Fields(variant, self.tree.pattern_lists.add(patterns))
    }

    /// `[first, ..others]`, where `rest` says which pattern stands for the other elements.
    fn elements_pattern(
        &mut self,
        elements: &[ast::PatternId],
        rest: Option<u32>,
        ty: Ty,
        span: Span,
        binder: &mut Binder,
    ) -> PatternKind {
        let named = (elements.len() - usize::from(rest.is_some())) as u64;
        let rest_shape = match self.shape(ty) {
            Shape::List => Shape::List,
            Shape::Array(length) if length == named || length > named && rest.is_some() => Shape::Array(length - named),
            shape => {
                let least = if rest.is_some() { "at least " } else { "" };
                let count = format!("{least}{}", counted(named as usize, "element"));
                self.wrong_pattern(
                    if matches!(shape, Shape::Array(_)) { &count } else { "a list or an array" },
                    ty,
                    span,
                );
                return self.field_patterns(None, ty, elements, binder);
            }
        };
        let (element, mut patterns) = (self.program.types.element(ty), Vec::new());
        for (index, &id) in (0..).zip(elements) {
            let ast::Pattern { kind, span } = self.ast[id];
            patterns.push(match kind {
                ast::PatternKind::Name(name) if rest == Some(index) => {
                    let rest_type = self.program.types.intern(rest_shape, &[element]);
                    let kind = self.bind(Ident { name, span }, rest_type, binder);
                    self.add_pattern(kind, rest_type, span)
                }
                _ => self.pattern(id, element, binder),
            });
        }
        self.tree.has_list_patterns = true;
        PatternKind::Elements(self.tree.pattern_lists.add(patterns), rest)
    }

    /// Every alternative binds the same names, to the same variables.
    fn alternatives(&mut self, alternatives: Run<ast::PatternId>, ty: Ty, binder: &mut Binder) -> PatternKind {
        let (ast, outside, shared_outside) = (self.ast, binder.bound.len(), binder.shared.len());
        let mut patterns = Vec::with_capacity(alternatives.len());
        for &alternative in &ast[alternatives] {
            patterns.push(self.pattern(alternative, ty, binder));
            let (own, all) =
                (binder.bound.drain(outside..).collect::<Vec<_>>(), binder.shared[shared_outside..].to_vec());
            let added: Vec<LocalId> = own.iter().copied().filter(|local| !all.contains(local)).collect();
            let lacking = all.iter().find(|local| !own.contains(local)).map(|&local| (local, alternative));
            let unmatched = added.first().filter(|_| patterns.len() > 1).map(|&local| (local, ast[alternatives][0]));
            if let Some((local, without)) = lacking.or(unmatched) {
                let Local { name, span, ty, .. } = self.tree[local];
                let error = Diagnostic::error(
                    ast[without].span,
                    format!("this alternative does not bind `{}`", self.text(name)),
                );
                self.fail_unless_error(ty, error.related(span, "but this one does"));
            }
            binder.shared.extend(added);
        }
        binder.bound.extend(binder.shared.drain(shared_outside..));
        PatternKind::Alternatives(self.tree.pattern_lists.add(patterns))
    }
}
