//! Expressions that reach objects or ask about them: `[]`, `.`, `->`, `*`, `&` and `sizeof` (C17 6.5.2, 6.5.3).

use super::*;
use crate::c::globals::GlobalFlags;
use crate::c::types::RecordId;

impl Checker<'_> {
    /// Whether the expression stands for an object or a function, rather than for a value.
    #[inline]
    pub(super) fn is_lvalue(&self, mut id: ExprId) -> bool {
        use ExprKind::*;
        while let Member(record, _) = self.tree[id].kind {
            id = record;
        }
        matches!(self.tree[id].kind, Local(_) | Global(_) | String(_) | Literal(..) | Deref(_) | Index(..) | Arrow(..))
    }

    pub fn deref(&mut self, operator: Span, pointer: ExprId) -> ExprId {
        let pointer = self.value(pointer);
        match self.kind(pointer) {
            Kind::Pointer(target) => self.leaf(ExprKind::Deref(pointer), target, operator.to(self.span(pointer))),
            _ => self.wrong_type(pointer, "`*` needs a pointer"),
        }
    }

    pub fn address_of(&mut self, operator: Span, object: ExprId) -> ExprId {
        let (ty, span) = (self.ty(object), operator.to(self.span(object)));
        let is_register = |local: LocalId| self.tree.locals[local].flags.contains(LocalFlags::REGISTER);
        let refusal = match self.tree[self.whole_object(object)].kind {
            _ if ty.is_error() => return ExprId::ERROR,
            _ if !self.is_lvalue(object) => "a value that is not in memory",
            _ if self.bit_width(object).is_some() => "a bit-field",
            ExprKind::Local(local) if is_register(local) => "a `register` variable",
            _ => return self.address(object, span),
        };
        self.error(span, format!("cannot take the address of {refusal}"))
    }

    /// The address of an lvalue, or of a temporary copy of a value.
    pub(super) fn address(&mut self, object: ExprId, span: Span) -> ExprId {
        self.mark_object(object, LocalFlags::ADDRESSED, GlobalFlags::empty());
        let pointer = self.types.pointer_to(self.ty(object));
        self.leaf(ExprKind::AddressOf(object), pointer, span)
    }

    /// `base[index]`
    pub fn index(&mut self, brackets: Span, base: ExprId, index: ExprId) -> ExprId {
        let span = self.span(base).to(brackets);
        let (base, index) = (self.value(base), self.value(index));
        let (pointer, index) = match (self.kind(base), self.kind(index)) {
            (Kind::Pointer(_), _) => (base, index),
            (Kind::Arithmetic(_), Kind::Pointer(_)) => (index, base),
            (Kind::Vector(_), _) => (self.first_lane(base), index),
            (_, Kind::Error) => return ExprId::ERROR,
            _ => return self.wrong_type(base, "only an array or a pointer can be indexed"),
        };
        if self.types.integer(self.ty(index)).is_none() {
            return self.wrong_type(index, "an index is an integer");
        }
        let element = self.types.pointee(self.ty(pointer)).unwrap_or(Ty::ERROR);
        self.warn_if_out_of_bounds(pointer, index);
        let index = self.element_count(pointer, index);
        self.node(ExprKind::Index(pointer, index), element, brackets.start, span)
    }

    fn first_lane(&mut self, vector: ExprId) -> ExprId {
        let address = self.address(vector, self.span(vector));
        let pointer = self.types.pointer_to(self.types.element(self.ty(vector)));
        self.cast(pointer, address, self.span(vector))
    }

    /// `base.name` or `base->name`
    pub fn member(&mut self, is_arrow: bool, operator: Span, base: ExprId, name: Name, name_span: Span) -> ExprId {
        let mut base = if is_arrow { self.value(base) } else { base };
        let span = self.span(base).to(name_span);
        let mut outer = if is_arrow { self.types.pointee(self.ty(base)) } else { Some(self.ty(base)) };
        let mut is_arrow = is_arrow;
        // Each turn but the last steps into an anonymous member.
        loop {
            let Some((ty, record)) = outer.and_then(|ty| Some((ty, self.types.record(ty)?))) else {
                return self.refuse_member_access(is_arrow, operator, base);
            };
            let Some(id) = self.types.find_member(record, name) else {
                return self.no_such_member(ty, record, name, name_span);
            };
            let member = &self.types.members[id];
            let (is_found, ty) = (member.name.is_some(), member.ty.with(ty.qualifiers()));
            let kind = if is_arrow { ExprKind::Arrow(base, id) } else { ExprKind::Member(base, id) };
            base = self.node(kind, ty, operator.start, span);
            if is_found {
                return base;
            }
            (outer, is_arrow) = (Some(ty), false);
        }
    }

    #[cold]
    fn refuse_member_access(&mut self, is_arrow: bool, operator: Span, base: ExprId) -> ExprId {
        let ty = self.ty(base);
        let is_record = |ty: Ty| self.types.record(ty).is_some();
        let (what, fix) = match is_arrow {
            true if is_record(ty) => ("not a pointer", "."),
            false if self.types.pointee(ty).is_some_and(is_record) => ("a pointer", "->"),
            true => return self.wrong_type(base, "`->` needs a pointer to a struct or union"),
            false => return self.wrong_type(base, "`.` needs a struct or union"),
        };
        let message = format!("the left side is {}, which is {what}", self.show(ty));
        self.fail(Diagnostic::error(operator, message).help(format!("write `{fix}` to reach its members")))
    }

    #[cold]
    pub(super) fn no_such_member(&mut self, ty: Ty, record: RecordId, name: Name, span: Span) -> ExprId {
        if self.types.records[record].is_faulty || !self.require_complete(ty, span, "what holds this member") {
            return ExprId::ERROR;
        }
        let message = format!("{} has no member `{}`", self.show(ty.unqualified()), self.text(name));
        let members = self.types.named_members(record);
        let names = members.iter().filter_map(|&member| self.types.members[member].name).map(|name| self.text(name));
        let error = Diagnostic::error(span, message).suggest(self.text(name), names);
        self.fail(error)
    }

    /// Whether `ty` is complete; if not, says so about `subject`.
    #[inline]
    pub(super) fn require_complete(&mut self, ty: Ty, span: Span, subject: &str) -> bool {
        self.types.is_complete(ty) || {
            self.report_incomplete(ty, span, subject);
            false
        }
    }

    #[cold]
    pub(super) fn report_incomplete(&mut self, ty: Ty, span: Span, subject: &str) {
        let error = Diagnostic::error(span, format!("{subject} has the incomplete type {}", self.show(ty)));
        let error = match self.types.kind(ty) {
            Kind::Record(id) => {
                let record = &self.types.records[id];
                let tag = format!("{} {} {{", record.keyword(), record.tag.map_or("", |tag| self.text(tag)));
                match self.find_header(|line| line.contains(&tag)) {
                    _ if record.is_defined => {
                        error.help("a type cannot hold itself, but it can hold a pointer to itself")
                    }
                    Some(header) => error.help(format!("add `#include <{header}>`, which defines it")),
                    None => error.note("it has been declared, but its members have not"),
                }
            }
            Kind::Arithmetic(_) => error.note("its enumerators have not been declared"),
            Kind::Array => error.note("the length of the array is not given"),
            Kind::Function(_) => {
                Diagnostic::error(span, format!("{subject} cannot be a function")).help("use a pointer to one")
            }
            _ => Diagnostic::error(span, format!("{subject} cannot be `void`")),
        };
        self.report(error);
    }

    pub fn size_of_type(&mut self, ty: Ty, span: Span) -> ExprId {
        let has_gnu_size = self.types.is_void(ty) || self.types.is_function(ty);
        if ty.is_error() || !(has_gnu_size || self.require_complete(ty, span, "the operand of `sizeof`")) {
            return ExprId::ERROR;
        }
        let expr = Expr { kind: ExprKind::SizeOf(ty), ty: Ty::SIZE, pos: span.start, span };
        if self.types.is_variable_length(ty) {
            self.tree.exprs.push(expr)
        } else {
            self.folded(self.types.size(ty).into(), expr)
        }
    }

    pub fn size_of(&mut self, operand: ExprId, span: Span) -> ExprId {
        if self.is_lvalue(operand) && self.bit_width(operand).is_some() {
            return self.error(span, "cannot take the size of a bit-field");
        }
        self.warn_if_array_parameter(operand);
        let size = self.size_of_type(self.ty(operand), span);
        // Only a variable-length array is evaluated (C17 6.5.3.4).
        if self.types.is_variable_length(self.ty(operand)) { self.after(vec![operand], size) } else { size }
    }

    pub fn align_of_type(&mut self, ty: Ty, span: Span) -> ExprId {
        let is_known = self.types.record(ty).is_none() || self.require_complete(ty, span, "the operand of `_Alignof`");
        if is_known && !ty.is_error() { self.int(self.types.align(ty).into(), Ty::SIZE, span) } else { ExprId::ERROR }
    }

    /// GNU's `__alignof__` of an expression, which knows what the declaration asked for.
    pub fn align_of(&mut self, operand: ExprId, span: Span) -> ExprId {
        let align = match self.tree[operand].kind {
            ExprKind::Local(local) => self.tree.locals[local].align,
            ExprKind::Global(global) => self.globals[global].attributes.align,
            ExprKind::Member(_, member) | ExprKind::Arrow(_, member) => self.types.members[member].align,
            _ => 0,
        };
        if align == 0 { self.align_of_type(self.ty(operand), span) } else { self.int(align.into(), Ty::SIZE, span) }
    }

    /// An object of type `ty` at address 0, from which `offsetof` measures.
    pub fn object_at_zero(&mut self, ty: Ty, span: Span) -> ExprId {
        let pointer = self.types.pointer_to(ty);
        let zero = self.int(0, pointer, span);
        self.deref(span, zero)
    }

    /// The offset of a part of [`Self::object_at_zero`].
    pub fn offset_of(&mut self, part: ExprId, span: Span) -> ExprId {
        let address = self.address_of(span, part);
        let offset = self.convert(address, Ty::SIZE);
        self.as_literal(offset, false).unwrap_or(offset)
    }
}
