//! What types promise about which accesses can touch the same memory.

use super::*;
use crate::ir::AliasClass;

impl Lowerer<'_> {
    /// The class of memory that an access can touch (C17 6.5). A character can be any memory, unless it is a member.
    pub(super) fn alias_class(&self, id: ExprId) -> AliasClass {
        let Expr { kind, ty, .. } = self.tree[id];
        let member = match kind {
            ExprKind::Member(_, member) | ExprKind::Arrow(_, member) => Some(&self.types.members[member]),
            _ => None,
        };
        let class = match self.types.kind(ty) {
            _ if self.is_punned(id) => return AliasClass::ANY,
            Kind::Pointer(_) => AliasClass::C_POINTER,
            Kind::Arithmetic(number) if !number.is_wide() && (member.is_some() || !number.is_character()) => {
                AliasClass::of_c_number(number.ir())
            }
            _ => return AliasClass::ANY,
        };
        match member {
            Some(member) if member.bits.is_none() => class.of_member(member.offset / self.types.size(ty)),
            _ => class,
        }
    }

    /// Whether the way to an object shows that it may have been written as another type: it leads through a union, a
    /// cast or a `may_alias` type, or to a variable whose address is cast.
    fn is_punned(&self, mut id: ExprId) -> bool {
        let mut is_in_record = false;
        while !self.types.may_alias(self.tree[id].ty) {
            id = match self.tree[id].kind {
                ExprKind::Member(_, member) | ExprKind::Arrow(_, member) if self.types.members[member].is_in_union => {
                    return true;
                }
                ExprKind::Member(record, _) => {
                    is_in_record = true;
                    record
                }
                ExprKind::Arrow(pointer, _) | ExprKind::Deref(pointer) | ExprKind::Index(pointer, _) => {
                    is_in_record |= matches!(self.tree[id].kind, ExprKind::Arrow(..));
                    match self.pointer_origin(pointer) {
                        ExprKind::AddressOf(object) | ExprKind::Decay(object) => object,
                        // Programs cast `void *` to their structs all the time, and mean nothing by it.
                        ExprKind::Convert { value, .. }
                            if !(is_in_record
                                && self
                                    .types
                                    .pointee(self.tree[value].ty)
                                    .is_some_and(|ty| self.types.is_void(ty))) =>
                        {
                            return true;
                        }
                        _ => {
                            return self
                                .types
                                .pointee(self.tree[pointer].ty)
                                .is_some_and(|ty| self.types.may_alias(ty));
                        }
                    }
                }
                ExprKind::Local(local) | ExprKind::Literal(local, _) => {
                    return self.tree.locals[local].flags.contains(LocalFlags::PUNNED);
                }
                ExprKind::Global(global) => return self.globals[global].has(GlobalFlags::PUNNED),
                _ => return true,
            };
        }
        true
    }

    /// A pointer expression without what is added to it.
    fn pointer_origin(&self, mut pointer: ExprId) -> ExprKind {
        while let ExprKind::Binary(_, left, _) = self.tree[pointer].kind {
            pointer = left;
        }
        self.tree[pointer].kind
    }
}
