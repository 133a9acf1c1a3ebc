//! How many bytes lie from a pointer to the end of what it points into, as far as its expression shows.

use super::globals::Globals;
use super::tree::{Expr, ExprId, ExprKind, Tree};
use super::types::Types;

/// The bytes to the end of the variable, and those to the end of the member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    whole: Option<u64>,
    member: Option<u64>,
}

impl Extent {
    pub fn of(pointer: ExprId, tree: &Tree, types: &Types, globals: &Globals) -> Extent {
        match tree[tree.unconverted(pointer)].kind {
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => Extent::from(object, tree, types, globals),
            _ => Extent::default(),
        }
    }

    fn from(object: ExprId, tree: &Tree, types: &Types, globals: &Globals) -> Extent {
        let Expr { kind, ty, .. } = tree[object];
        let size = Some(types.size(ty)).filter(|&size| size > 0 && types.is_complete(ty));
        let variable = |size| Extent { whole: size, member: size };
        let less = |extent: Option<u64>, before: Option<u64>| Some(extent?.saturating_sub(before?));
        match kind {
            ExprKind::Local(_) | ExprKind::String(_) => variable(size),
            // A definition may fill a flexible array past the size of the type.
            ExprKind::Global(id) => {
                let defined = globals[id].data.map(|data| globals.unit.data[data].size);
                variable(defined.or(size.filter(|_| types.record(ty).is_none())))
            }
            ExprKind::Member(record, member) => {
                let whole = less(Extent::from(record, tree, types, globals).whole, Some(types.members[member].offset));
                // An array that ends an inner struct may be meant to run on into the room that the outer one has.
                let is_last =
                    types.record(tree[record].ty).and_then(|id| types.records[id].members().last()) == Some(member);
                let may_run_on = is_last && types.is_array(ty) && matches!(tree[record].kind, ExprKind::Member(..));
                Extent { whole, member: if may_run_on { whole } else { whole.and(size) } }
            }
            ExprKind::Index(pointer, index) if let ExprKind::Decay(array) = tree[pointer].kind => {
                let count = tree.as_int(index).and_then(|index| u64::try_from(index).ok());
                let before = count.zip(size).and_then(|(count, size)| count.checked_mul(size));
                let array = Extent::from(array, tree, types, globals);
                Extent { whole: less(array.whole, before), member: less(array.member, before) }
            }
            _ => Extent::default(),
        }
    }

    /// What `__builtin_object_size` gives. The odd kinds ask about the member.
    pub fn answer(self, kind: i64) -> i64 {
        // "Unknown" is always a right answer: the greatest size for kinds 0 and 1, and the least for the others.
        let unknown = if kind >= 2 { 0 } else { -1 };
        (if kind % 2 == 1 { self.member } else { self.whole }).map_or(unknown, |size| size as i64)
    }
}
