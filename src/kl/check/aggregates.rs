//! Literals of tuples, arrays, lists, structs and enums, and `new`.

use super::arguments::Argument;
use super::paths::Meaning;
use super::*;
use crate::kl::pool::Run;
use crate::kl::program::{counted, listed};
use crate::kl::types::Tys;

impl Checker<'_, '_> {
    pub(super) fn construct(&mut self, ty: Ty, variant: u32, fields: &[NodeId], span: Span) -> NodeId {
        let fields = self.tree.fields.add((0..).zip(fields.iter().copied()));
        self.node(Kind::Construct(variant, fields), ty, span)
    }

    pub(super) fn tuple_of(&mut self, fields: &[NodeId], span: Span) -> NodeId {
        let types: Tys = fields.iter().map(|&field| self.ty(field)).collect();
        let ty = self.program.types.intern(Shape::Tuple, &types);
        self.construct(ty, 0, fields, span)
    }

    /// What `hint` says of its type argument `index`, if it has a shape that `fits`.
    fn part_of_hint(&self, hint: Ty, fits: bool, index: usize) -> Ty {
        match self.program.types.arguments(hint).get(index) {
            Some(&part) if fits => part,
            _ if hint == Ty::ERROR => Ty::ERROR,
            _ => Ty::UNKNOWN,
        }
    }

    /// Checks an expression, and converts it to `hint` if it can be.
    fn hinted(&mut self, id: ExprId, hint: Ty) -> NodeId {
        let node = self.open_expr(id, hint);
        self.try_coerce(node, hint);
        node
    }

    pub(super) fn tuple(&mut self, fields: Run<ExprId>, hint: Ty, span: Span) -> NodeId {
        let (ast, fits) = (self.ast, self.shape(hint) == Shape::Tuple);
        let field = |(index, &field)| self.hinted(field, self.part_of_hint(hint, fits, index));
        let fields: Nodes = ast[fields].iter().enumerate().map(field).collect();
        self.tuple_of(&fields, span)
    }

    pub(super) fn new_value(&mut self, value: ExprId, hint: Ty, span: Span) -> NodeId {
        let value = self.hinted(value, self.part_of_hint(hint, self.shape(hint) == Shape::Reference, 0));
        let ty = self.program.types.intern(Shape::Reference, &[self.ty(value)]);
        self.node(Kind::New(value), ty, span)
    }

    fn element_hint(&self, hint: Ty) -> Ty {
        self.part_of_hint(hint, matches!(self.shape(hint), Shape::List | Shape::Array(_)), 0)
    }

    /// `[a, b, c]`: a list, unless an array is expected.
    pub(super) fn elements(&mut self, elements: Run<ExprId>, hint: Ty, span: Span) -> NodeId {
        let (ast, wanted) = (self.ast, tamed(self.element_hint(hint)));
        let (mut nodes, mut next_hint) = (Vec::with_capacity(elements.len()), wanted);
        for &element in &ast[elements] {
            let node = self.open_expr(element, next_hint);
            next_hint = self.next_hint(wanted, next_hint, self.ty(node));
            nodes.push(node);
        }
        let element = if nodes.is_empty() { wanted } else { self.join(&nodes, wanted, "element") };
        let shape = if let Shape::Array(_) = self.shape(hint) { Shape::Array(nodes.len() as u64) } else { Shape::List };
        let (ty, nodes) = (self.program.types.intern(shape, &[element]), self.tree.node_lists.add(nodes));
        self.node(Kind::Elements(nodes), ty, span)
    }

    /// `[element; count]`
    pub(super) fn repeat(&mut self, element: ExprId, count: ExprId, hint: Ty, span: Span) -> NodeId {
        let element = self.hinted(element, self.element_hint(hint));
        let count = self.integer(count, "a length");
        let shape = match self.shape(hint) {
            Shape::Array(_) => match self.evaluate(count, false) {
                Value::Int(length @ 0..) => Shape::Array(length as u64),
                Value::Int(length) => {
                    return self.fail(Diagnostic::error(
                        self.tree[count].span,
                        format!("an array cannot have {length} elements"),
                    ));
                }
                _ => return self.error_node(span),
            },
            _ => Shape::List,
        };
        let ty = self.program.types.intern(shape, &[self.ty(element)]);
        self.node_at(Kind::Repeat(element, count), ty, span, self.tree[count].span.start)
    }

    /// `Point { x: 1.0, y }`
    pub(super) fn struct_literal(
        &mut self,
        path: ExprId,
        fields: Run<(Ident, ExprId)>,
        hint: Ty,
        span: Span,
    ) -> NodeId {
        let fields = &self.ast[fields];
        let values = fields.iter().map(|field| field.1);
        let Some((ty, variant)) = self.struct_named(path) else { return self.abandon(values, span) };
        let Some(numbers) = self.number_fields(ty, variant, fields, false, path) else {
            return self.abandon(values, span);
        };
        let arguments =
            fields.iter().zip(&numbers).map(|(&(ident, value), &number)| (number, value, Need::Field(ident)));
        self.fields_of(ty, variant, arguments, hint, span)
    }

    /// The struct, or the enum and its variant with named fields, that `path` names.
    pub(super) fn struct_named(&mut self, path: ExprId) -> Option<(Ty, u32)> {
        let span = self.ast[path].span;
        let error = Diagnostic::error(span, "this is not the name of a struct");
        let error = match self.meaning(path) {
            Meaning::Type(ty) if self.program.is_table(ty) && !self.is_library => {
                error.help(format!("write `{}.new()`", self.quote(span)))
            }
            Meaning::Type(ty) if self.program.types.definition(ty).is_some() && !self.program.is_enum(ty) => {
                return Some((ty, 0));
            }
            Meaning::Variant(ty, variant)
                if self.program.field_names(ty, variant).is_some() || self.field_count(ty, variant) == 0 =>
            {
                return Some((ty, variant));
            }
            Meaning::Value(node) if self.ty(node) == Ty::ERROR => return None,
            Meaning::Variant(..) => error.help("this variant's fields go in parentheses, without names"),
            _ => error,
        };
        self.report(error);
        None
    }

    /// The number of each field that a literal or a pattern names. All must be there, unless `allows_missing`.
    pub(super) fn number_fields<T>(
        &mut self,
        ty: Ty,
        variant: u32,
        fields: &[(Ident, T)],
        allows_missing: bool,
        path: ExprId,
    ) -> Option<SmallVec<[u32; 8]>> {
        let definition = self.program.types.definition(ty)?;
        let in_variant = self.program.is_enum(ty).then(|| self.program.field_names(ty, variant).unwrap_or_default());
        let count = in_variant.as_ref().map_or(self.program.members(definition).len(), Vec::len);
        let mut is_given: SmallVec<[bool; 16]> = smallvec::smallvec![false; count];
        let mut numbers = SmallVec::new();
        for &(ident, _) in fields {
            if self.program.is_at_cursor(ident) {
                let given = fields.iter().map(|field| field.0.name).collect();
                self.program.note_context(Context::Fields { ty, variant, given, from: self.scope.module });
            }
            let number = match &in_variant {
                Some(names) => names.iter().position(|&name| name == ident.name).map(|number| number as u32),
                None => self.field_number(ty, ident),
            };
            match number {
                Some(number) if std::mem::replace(&mut is_given[number as usize], true) => {
                    self.report(Diagnostic::error(
                        ident.span,
                        format!("the field `{}` is given twice", self.text(ident.name)),
                    ));
                }
                Some(number) => {
                    self.mention_field(ident, ty, variant, number);
                    numbers.push(number);
                }
                None if let Some(names) = &in_variant => {
                    let (name, owner) = (self.text(ident.name), self.program.variant_name(ty, variant));
                    let error = Diagnostic::error(ident.span, format!("`{owner}` has no field `{name}`"));
                    self.report(error.suggest(name, names.iter().map(|&name| self.text(name))));
                }
                None => _ = self.no_such_field(ty, ident),
            }
        }
        if numbers.len() < fields.len() || allows_missing || numbers.len() == is_given.len() {
            return (numbers.len() == fields.len()).then_some(numbers);
        }
        let members = self.program.field_names(ty, variant)?.into_iter().zip(is_given);
        let missing: Vec<&str> = members.filter(|member| !member.1).map(|member| self.text(member.0)).collect();
        let (span, plural) = (self.ast[path].span, if missing.len() == 1 { "" } else { "s" });
        self.report(Diagnostic::error(
            span,
            format!("this `{}` lacks the field{plural} {}", self.quote(span), listed(&missing)),
        ));
        None
    }

    /// A struct or a variant of `ty` from its fields, which also tell the type arguments.
    fn fields_of(
        &mut self,
        ty: Ty,
        variant: u32,
        fields: impl Iterator<Item = (u32, ExprId, Need)> + Clone,
        hint: Ty,
        span: Span,
    ) -> NodeId {
        let definition = self.program.types.definition(ty).expect("it is a struct or an enum");
        let variants = self.program.variants(definition);
        let argument = |(number, value, need)| Argument {
            value,
            ty: variants[variant as usize][number as usize],
            is_inout: false,
            need,
        };
        let arguments: SmallVec<[Argument; 8]> = fields.clone().map(argument).collect();
        let mut values = Tys::from(self.program.types.arguments(ty));
        let fits = self.shape(hint) == self.shape(ty);
        let wishes = (0..values.len()).map(|index| self.part_of_hint(hint, fits, index)).collect();
        let bounds = if values.is_empty() { Run::EMPTY } else { self.program.definition_bounds(definition) };
        let nodes = self.solve(&arguments, &mut values, wishes, bounds);
        let is_complete = values.iter().all(|&value| self.program.types.is_complete(value));
        if is_complete && !self.program.require_bounds(bounds, &values, span, self.scope.module) {
            return self.error_node(span);
        }
        let ty = self.program.types.intern(Shape::Defined(definition), &values);
        let fields = self.tree.fields.add(fields.map(|field| field.0).zip(nodes));
        self.node(Kind::Construct(variant, fields), ty, span)
    }

    /// `Shape.Rect(w, h)`
    pub(super) fn variant_call(&mut self, ty: Ty, variant: u32, arguments: &[ExprId], hint: Ty, span: Span) -> NodeId {
        if arguments.is_empty() || !self.has_field_count(ty, variant, arguments.len(), span) {
            let is_counted = !arguments.is_empty() || !self.has_field_count(ty, variant, 0, span);
            if !is_counted {
                let name = self.program.variant_name(ty, variant);
                self.report(Diagnostic::error(span, format!("`{name}` holds nothing")).help("remove the parentheses"));
            }
            return self.abandon(arguments.iter().copied(), span);
        }
        self.fields_of(
            ty,
            variant,
            (0..).zip(arguments).map(|(number, &value)| (number, value, Need::Declared)),
            hint,
            span,
        )
    }

    pub(super) fn field_count(&self, ty: Ty, variant: u32) -> usize {
        self.program
            .types
            .definition(ty)
            .map_or(0, |definition| self.program.members(definition)[variant as usize].types.len())
    }

    /// Whether a variant has `count` fields without names. Reports it if not.
    pub(super) fn has_field_count(&mut self, ty: Ty, variant: u32, count: usize, span: Span) -> bool {
        if let Some(fields) = self.program.field_names(ty, variant) {
            let name = self.program.variant_name(ty, variant);
            let fields: Vec<&str> = fields.iter().map(|&field| self.text(field)).collect();
            let error = Diagnostic::error(span, format!("the fields of `{name}` have names"));
            self.report(error.help(format!("write `{name} {{ {} }}`", fields.join(", "))));
            return false;
        }
        let expected = self.field_count(ty, variant);
        if expected != count {
            let name = self.program.variant_name(ty, variant);
            let error = Diagnostic::error(span, format!("`{name}` holds {}, not {count}", counted(expected, "value")));
            self.report(match (expected, count) {
                (1, 0) if name == "Ok" => error.help("write `Ok(())`"),
                (1, 2..) if self.program.is_library_type(ty, names::OPTION) => {
                    error.help("a tuple has its own parentheses: `Some((a, b))`")
                }
                _ => error,
            });
        }
        expected == count
    }

    /// `None`, or a variant that holds values as the function that makes it.
    pub(super) fn variant_value(&mut self, ty: Ty, variant: u32, hint: Ty, span: Span) -> NodeId {
        if self.field_count(ty, variant) == 0 {
            let ty = self.program.types.merge(ty, hint).unwrap_or(ty);
            return self.construct(ty, variant, &[], span);
        }
        if self.shape(hint) != Shape::Function && !self.program.types.is_complete(ty)
            || self.shape(hint) == self.shape(ty)
            || self.program.field_names(ty, variant).is_some()
        {
            self.has_field_count(ty, variant, 0, span);
            return self.error_node(span);
        }
        let definition = self.program.types.definition(ty).expect("it is an enum");
        let mut values = Tys::from(self.program.types.arguments(ty));
        if let Some((parameters, result)) = self.program.types.function_parts(hint) {
            values = self.program.types.merge(ty, result).map_or(values, |ty| self.program.types.arguments(ty).into());
            for (&field, parameter) in self.program.variants(definition)[variant as usize].iter().zip(parameters) {
                self.program.types.unify(field, parameter, &mut values);
            }
        }
        let ty = self.program.types.intern(Shape::Defined(definition), &values);
        if !self.program.types.is_complete(ty) {
            return self.fail(Diagnostic::error(
                span,
                format!("cannot infer the whole type of the `{}` that this makes", self.describe(ty)),
            ));
        }
        let parameters = self.program.field_types(ty, variant);
        self.forwarding_closure(&parameters, span, |checker, fields| checker.construct(ty, variant, fields, span))
    }
}
