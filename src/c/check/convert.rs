//! Conversions: those that happen by themselves (C17 6.3), as if by assignment (6.5.16.1), and casts (6.5.4).

use super::*;
use crate::c::globals::GlobalFlags;

/// Why a value is converted as if by assignment, for messages.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Assign,
    Initialise,
    /// The argument at this position, from 0, of a call to this function.
    Argument(usize, ExprId),
    /// The same for the intrinsic of this name.
    IntrinsicArgument(usize, Name),
    Return,
}

impl Checker<'_> {
    /// An operand used for its value: an array or a function becomes a pointer (C17 6.3.2.1).
    #[inline]
    pub fn value(&mut self, id: ExprId) -> ExprId {
        if matches!(self.kind(id), Kind::Array | Kind::Function(_)) { self.decay(id) } else { id }
    }

    fn decay(&mut self, id: ExprId) -> ExprId {
        let ty = self.ty(id);
        let target = if self.types.is_array(ty) { self.types.element(ty) } else { ty };
        let pointer = self.types.pointer_to(target);
        self.mark_object(id, LocalFlags::ADDRESSED, GlobalFlags::empty());
        self.wrap(ExprKind::Decay(id), pointer, id)
    }

    /// Sets flags on the variable of which an lvalue is all or part.
    pub(super) fn mark_object(&mut self, id: ExprId, local_flags: LocalFlags, global_flags: GlobalFlags) {
        match self.tree[self.whole_object(id)].kind {
            ExprKind::Local(local) | ExprKind::Literal(local, _) => self.tree.locals[local].flags |= local_flags,
            ExprKind::Global(global) => self.globals[global].flags |= global_flags,
            _ => {}
        }
    }

    /// The object that `id` is a member or element of, as far as that can be seen without following a pointer.
    pub(super) fn whole_object(&self, mut id: ExprId) -> ExprId {
        loop {
            id = match self.tree[id].kind {
                ExprKind::Member(record, _) => record,
                ExprKind::Index(pointer, _) if let ExprKind::Decay(array) = self.tree[pointer].kind => array,
                _ => return id,
            };
        }
    }

    /// The width of the bit-field whose value `id` has.
    #[inline]
    pub(super) fn bit_width(&self, mut id: ExprId) -> Option<u8> {
        loop {
            id = match self.tree[id].kind {
                ExprKind::Member(_, member) | ExprKind::Arrow(_, member) => {
                    return self.types.members[member].bits.map(|bits| bits.width);
                }
                ExprKind::Assign(target, _) | ExprKind::Update { target, .. } | ExprKind::Comma(_, target) => target,
                _ => return None,
            };
        }
    }

    /// What the integer promotions make of an operand of type `ty` (C17 6.3.1.1).
    #[inline]
    pub(super) fn promoted_type(&self, id: ExprId, ty: Arithmetic) -> Arithmetic {
        if ty <= Arithmetic::Int {
            return Arithmetic::Int;
        }
        match self.bit_width(id) {
            Some(..32) => Arithmetic::Int,
            Some(32) if ty.is_signed() => Arithmetic::Int,
            Some(32) => Arithmetic::UnsignedInt,
            _ => ty,
        }
    }

    pub fn promote(&mut self, id: ExprId) -> ExprId {
        match self.kind(id) {
            Kind::Arithmetic(ty) if !self.is_bit_precise(self.ty(id)) => {
                self.convert(id, Ty::of(self.promoted_type(id, ty)))
            }
            _ => id,
        }
    }

    /// Converts a scalar value to a scalar type, without asking whether C allows that.
    #[inline(always)]
    pub fn convert(&mut self, id: ExprId, to: Ty) -> ExprId {
        let from = self.ty(id);
        if from.unqualified() == to { id } else { self.convert_other(id, from, to) }
    }

    fn convert_other(&mut self, id: ExprId, from: Ty, to: Ty) -> ExprId {
        match (self.types.kind(from), self.types.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => ExprId::ERROR,
            (Kind::Pointer(_), Kind::Pointer(_)) => id,
            (Kind::Record(_), _) | (_, Kind::Record(_)) if self.mixes_complex(from, to) => self.convert_complex(id, to),
            (Kind::Record(_), _) | (_, Kind::Record(_)) if self.mixes_float128(from, to) => {
                self.convert_float128(id, to)
            }
            (a, b)
                if a == b
                    && (!self.types.has_bit_precise || self.types.bit_precise(from) == self.types.bit_precise(to)) =>
            {
                id
            }
            _ => self.conversion(id, to, false, self.span(id)),
        }
    }

    /// A node that converts, even between equal types.
    pub(super) fn conversion(&mut self, mut value: ExprId, to: Ty, is_cast: bool, span: Span) -> ExprId {
        if self.types.has_bit_precise
            && let Some(precise) = self.types.bit_precise(to)
        {
            value = self.wrapped(value, precise);
        }
        let ty = to.unqualified();
        let expr = Expr { kind: ExprKind::Convert { value, is_cast }, ty, pos: self.tree[value].pos, span };
        match self.int_value(value) {
            Some(constant) if self.types.ir(ty).is_integer() => {
                self.folded(self.types.representation(ty).wrap(constant), expr)
            }
            _ => self.tree.exprs.push(expr),
        }
    }

    /// C17 6.3.2.3.
    pub(super) fn is_null_constant(&self, id: ExprId) -> bool {
        self.tree.as_int(id) == Some(0) && self.types.pointee(self.ty(id)).is_none_or(|target| target == Ty::VOID)
    }

    /// An operand that is compared with zero.
    #[inline]
    pub fn condition(&mut self, id: ExprId) -> ExprId {
        let id = self.value(id);
        if self.types.is_scalar(self.ty(id)) {
            id
        } else if self.is_number_in_halves(self.ty(id)) {
            self.convert(id, Ty::BOOL)
        } else {
            self.wrong_type(id, "a condition is a number or a pointer")
        }
    }

    /// Converts a value for storing in an object of type `to` (C17 6.5.16.1).
    #[inline(always)]
    pub fn assigned(&mut self, id: ExprId, to: Ty, purpose: Purpose) -> ExprId {
        if self.ty(id).unqualified() == to.unqualified() && self.types.is_scalar(to) {
            return id;
        }
        self.assigned_other(id, to.unqualified(), purpose)
    }

    fn assigned_other(&mut self, id: ExprId, to: Ty, purpose: Purpose) -> ExprId {
        let id = self.value(id);
        match (self.types.kind(to), self.kind(id)) {
            (Kind::Error, _) | (_, Kind::Error) => return ExprId::ERROR,
            (Kind::Arithmetic(target), Kind::Arithmetic(_)) => self.warn_if_constant_changes(id, target),
            (Kind::Arithmetic(Arithmetic::Bool), Kind::Pointer(_)) => {}
            (Kind::Pointer(target), Kind::Pointer(source)) => {
                if target != source {
                    self.check_pointees(id, to, target, source, purpose);
                }
                return id;
            }
            (Kind::Pointer(_), Kind::Arithmetic(_)) if self.is_null_constant(id) => {}
            (Kind::Pointer(_), Kind::Arithmetic(integer)) | (Kind::Arithmetic(integer), Kind::Pointer(_))
                if integer.is_integer() && self.input.is_permissive() =>
            {
                let message = self.mismatch(id, to, purpose);
                self.warn_of(Warning::IntConversion, self.span(id), message);
            }
            (Kind::Record(a), Kind::Record(b)) if a == b => return self.complete_value(id),
            _ if self.mixes_complex(self.ty(id), to) || self.mixes_float128(self.ty(id), to) => {}
            (Kind::Vector(_), Kind::Vector(_)) if self.types.size(to) == self.types.size(self.ty(id)) => {}
            _ => return self.refuse_assignment(id, to, purpose),
        }
        self.convert(id, to)
    }

    /// `id`, unless it is of an incomplete type and so has no value.
    pub(super) fn complete_value(&mut self, id: ExprId) -> ExprId {
        if self.require_complete(self.ty(id), self.span(id), "this value") { id } else { ExprId::ERROR }
    }

    fn check_pointees(&mut self, id: ExprId, to: Ty, target: Ty, source: Ty, purpose: Purpose) {
        let lost = (source.qualifiers() - target.qualifiers()) & (Qualifiers::CONST | Qualifiers::VOLATILE);
        let warning = if !self.pointees_agree(target, source) {
            self.mark_punned(id);
            Warning::IncompatiblePointers
                .at(self.span(id), self.mismatch(id, to, purpose))
                .note("the two point to different types; a cast says that this is meant")
        } else if !lost.is_empty() && !self.types.is_function(source) {
            let qualifier = if lost.contains(Qualifiers::CONST) { "const" } else { "volatile" };
            Warning::DiscardedQualifiers
                .at(self.span(id), self.mismatch(id, to, purpose))
                .note(format!("the conversion drops `{qualifier}` from what the pointer points to"))
        } else {
            return;
        };
        self.report(warning);
    }

    /// Whether pointers to these types mix without remark. Like gcc, klc lets a difference of sign pass.
    pub(super) fn pointees_agree(&self, a: Ty, b: Ty) -> bool {
        let differ_in_sign = |(a, b): (Arithmetic, Arithmetic)| {
            (a.is_character() && b.is_character()) || (a.size() == b.size() && a.is_signed() != b.is_signed())
        };
        self.types.is_void(a)
            || self.types.is_void(b)
            || self.types.compatible_unqualified(a, b)
            || self.types.integer(a).zip(self.types.integer(b)).is_some_and(differ_in_sign)
    }

    /// Notes that the variable which `pointer` plainly points into is about to be seen as another type.
    fn mark_punned(&mut self, pointer: ExprId) {
        if let ExprKind::AddressOf(object) | ExprKind::Decay(object) = self.tree[pointer].kind {
            self.mark_object(object, LocalFlags::PUNNED, GlobalFlags::PUNNED);
        }
    }

    #[cold]
    fn mismatch(&self, id: ExprId, to: Ty, purpose: Purpose) -> String {
        let (found, wanted) = (self.show(self.ty(id).unqualified()), self.show(to));
        match purpose {
            Purpose::Assign => format!("assigning {found} to {wanted}"),
            Purpose::Initialise => format!("initialising {wanted} with {found}"),
            Purpose::Argument(index, callee) => {
                format!(
                    "passing {found} as argument {} of {}, which takes {wanted}",
                    index + 1,
                    self.callee_name(callee)
                )
            }
            Purpose::IntrinsicArgument(index, name) => {
                format!("passing {found} as argument {} of `{}`, which takes {wanted}", index + 1, self.text(name))
            }
            Purpose::Return => format!("returning {found} from a function that returns {wanted}"),
        }
    }

    #[cold]
    fn refuse_assignment(&mut self, id: ExprId, to: Ty, purpose: Purpose) -> ExprId {
        let from = self.ty(id);
        if self.types.is_void(from) {
            return self.wrong_type(id, "a value is needed here");
        }
        let mut error =
            Diagnostic::error(self.span(id), format!("mismatched types: {}", self.mismatch(id, to, purpose)));
        let points_to = |pointer, target| {
            self.types.pointee(pointer).is_some_and(|ty| self.types.compatible_unqualified(ty, target))
        };
        let is_string = matches!(self.tree[self.tree.as_written(id)].kind, ExprKind::String(_));
        if is_string && self.types.integer(to).is_some_and(Arithmetic::is_character) {
            error = error.help("a single character is written in single quotes, and a string is held by a `char *`");
        } else if is_string {
            error = error.help("a string is held by a `char *` or a `char` array");
        } else if points_to(to, from) && self.is_lvalue(id) {
            error = error.help("take its address with `&`");
        } else if points_to(from, to) {
            error = error.help("get what it points to with `*`");
        } else if self.types.ir(to).is_integer() && self.types.ir(from).is_integer() {
            error = error.note("a pointer and an integer convert to each other only by a cast");
        }
        if let Purpose::Argument(_, callee) = purpose {
            error = self.with_declaration(error, callee);
        }
        self.fail(error)
    }

    /// `(to) operand`
    pub fn cast(&mut self, to: Ty, operand: ExprId, span: Span) -> ExprId {
        let operand = self.value(operand);
        let from = self.ty(operand);
        let same_size = || self.types.size(to) == self.types.size(from);
        let is_allowed = match (self.types.kind(to), self.types.kind(from)) {
            (Kind::Error, _) | (_, Kind::Error) => return ExprId::ERROR,
            (Kind::Void, _) | (Kind::Arithmetic(_), Kind::Arithmetic(_)) => true,
            (Kind::Pointer(target), Kind::Pointer(source)) => {
                if !self.types.compatible_unqualified(target, source) {
                    self.mark_punned(operand);
                }
                true
            }
            (Kind::Pointer(_), Kind::Arithmetic(ty)) | (Kind::Arithmetic(ty), Kind::Pointer(_)) => ty.is_integer(),
            (Kind::Vector(_), Kind::Vector(_)) => same_size(),
            (Kind::Vector(_), Kind::Arithmetic(ty)) | (Kind::Arithmetic(ty), Kind::Vector(_)) => {
                ty.is_integer() && ty != Arithmetic::Bool && same_size()
            }
            (Kind::Record(a), Kind::Record(b))
                if a == b && matches!(self.tree[operand].kind, ExprKind::Complex(..)) =>
            {
                return operand;
            }
            (Kind::Record(a), Kind::Record(b)) if a == b => self.types.is_complete(to),
            _ if self.mixes_complex(from, to) => {
                let converted = self.convert_complex(operand, to);
                self.tree.exprs[converted].span = span;
                return converted;
            }
            _ if self.mixes_float128(from, to) => return self.convert_float128(operand, to),
            (Kind::Record(_), _) => match self.as_union(to, operand, span) {
                Some(union) => return union,
                None => false,
            },
            _ => false,
        };
        if !is_allowed {
            return self.error(span, format!("cannot cast {} to {}", self.show(from.unqualified()), self.show(to)));
        }
        self.conversion(operand, to, true, span)
    }

    /// GNU's conversion of a value to a union that has a member of its type.
    pub(super) fn as_union(&mut self, union: Ty, value: ExprId, span: Span) -> Option<ExprId> {
        let record = self.types.record(union).map(|id| &self.types.records[id]).filter(|record| record.is_union)?;
        let from = self.ty(value);
        let accepts = |ty: Ty| match self.types.pointee(ty).filter(|_| record.is_transparent) {
            Some(target) => {
                self.is_null_constant(value)
                    || self.types.pointee(from).is_some_and(|source| self.pointees_agree(target, source))
            }
            None => self.types.compatible_unqualified(ty, from),
        };
        let member = record.members().find(|&member| accepts(self.types.members[member].ty))?;
        let mut initialisation = self.start_literal(union, span);
        self.initialise_member(&mut initialisation, member, value);
        let literal = self.finish_literal(initialisation, span);
        Some(self.conversion(literal, union, true, span))
    }
}
