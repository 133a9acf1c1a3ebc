//! Types as a debugger sees them.

use klc_elf::debug_types::{DebugField, DebugType, DebugTypeId, Qualifier, ScalarKind};

use super::*;
use crate::intern::Interner;

/// Numbers the types that variables have. They are described at the end of the unit, when all records are complete.
#[derive(Debug, Default)]
pub struct DebugTypes {
    ids: FxHashMap<Ty, DebugTypeId>,
    wanted: IndexVec<DebugTypeId, Ty>,
}

impl DebugTypes {
    /// The number for `ty`; `None` for plain `void`.
    pub fn id(&mut self, ty: Ty) -> Option<DebugTypeId> {
        (ty != Ty::VOID).then(|| self.object_id(ty))
    }

    fn object_id(&mut self, ty: Ty) -> DebugTypeId {
        *self.ids.entry(ty).or_insert_with(|| self.wanted.push(ty))
    }

    pub fn finish(mut self, types: &Types, names: &Interner) -> IndexVec<DebugTypeId, DebugType> {
        let mut described = IndexVec::new();
        while let Some(&ty) = self.wanted.get(described.next_idx()) {
            described.push(self.describe(ty, types, names));
        }
        described
    }

    fn describe(&mut self, ty: Ty, types: &Types, names: &Interner) -> DebugType {
        let text = |name: Option<Name>| name.map_or("", |name| names.text(name)).to_owned();
        let size = types.size(ty);
        // An array's qualifiers are those of its elements.
        for (bit, qualifier) in [
            (Qualifiers::CONST, Qualifier::Const),
            (Qualifiers::VOLATILE, Qualifier::Volatile),
            (Qualifiers::RESTRICT, Qualifier::Restrict),
        ] {
            if ty.qualifiers().contains(bit) && !types.is_array(ty) {
                let target = self.id(ty.unqualified().with(ty.qualifiers() - bit));
                return DebugType::Qualified { qualifier, target };
            }
        }
        if let Some((name, target)) = types.entry(ty).typedef {
            return DebugType::Alias { name: text(Some(name)), target: self.id(target) };
        }
        if let Some(id) = types.enumeration(ty) {
            let Enumeration { tag, values, .. } = &types.enumerations[id];
            let values = values.iter().map(|&(name, value)| (text(Some(name)), value)).collect();
            return DebugType::Enumeration { name: text(*tag), size, values };
        }
        match types.kind(ty) {
            Kind::Error | Kind::Void => DebugType::Alias { name: "void".to_owned(), target: None },
            Kind::Arithmetic(ty) => DebugType::Scalar { name: ty.name().to_owned(), size, kind: scalar_kind(ty) },
            Kind::Pointer(target) => DebugType::Pointer { target: self.id(target) },
            Kind::Array | Kind::Vector(_) => {
                let length = if let Length::Fixed(count) = types.length(ty) { Some(count) } else { None };
                DebugType::Array { element: self.object_id(types.element(ty)), length }
            }
            Kind::Function(id) => {
                let signature = types.signatures[id];
                let parameters = types.parameters(signature).iter().map(|&ty| self.object_id(ty)).collect();
                DebugType::Function { result: self.id(signature.result), parameters }
            }
            Kind::Record(_) if let Some(part) = types.complex_part(ty) => {
                let field = |(name, offset): (&str, u64)| DebugField {
                    name: name.to_owned(),
                    ty: self.object_id(Ty::of(part)),
                    bit_offset: 8 * offset,
                    bit_width: None,
                };
                let fields = [("real", 0), ("imaginary", part.size())].map(field).into();
                DebugType::Record { name: types.display(ty, names), is_union: false, size: Some(size), fields }
            }
            Kind::Record(id) => {
                let record = &types.records[id];
                let members = record.members().map(|member| &types.members[member]);
                let fields = members.filter(|member| !member.is_padding()).map(|member| DebugField {
                    name: text(member.name),
                    ty: self.object_id(member.ty),
                    bit_offset: 8 * member.offset + member.bits.map_or(0, |bits| bits.shift.into()),
                    bit_width: member.bits.map(|bits| bits.width.into()),
                });
                let size = record.is_complete.then_some(size);
                DebugType::Record { name: text(record.tag), is_union: record.is_union, size, fields: fields.collect() }
            }
        }
    }
}

fn scalar_kind(ty: Arithmetic) -> ScalarKind {
    match (ty.is_character(), ty.is_signed()) {
        _ if ty == Arithmetic::Bool => ScalarKind::Bool,
        _ if ty.is_float() => ScalarKind::Float,
        (true, true) => ScalarKind::SignedChar,
        (true, false) => ScalarKind::UnsignedChar,
        (false, true) => ScalarKind::Signed,
        (false, false) => ScalarKind::Unsigned,
    }
}
