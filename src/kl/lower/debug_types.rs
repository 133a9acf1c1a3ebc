//! KL's types as a debugger sees them.

use klc_elf::debug_types::{DebugField, DebugType, DebugTypeId, Implementation, ScalarKind};

use super::*;
use crate::ir::{DebugName, Detail};
use crate::kl::names;
use crate::kl::program::{Item, Tag};

impl Emitter<'_> {
    pub(super) fn debug_name(&mut self, program: &mut Program, name: Box<str>, ty: Ty) -> Option<DebugName> {
        let has_type = self.detail >= Detail::Types && ty != Ty::UNIT && ty != Ty::NEVER;
        (self.detail > Detail::Code).then(|| DebugName::new(name, has_type.then(|| self.debug_type(program, ty, 0))))
    }

    /// `depth` counts the types being described that lead to this one. There may be no end to them.
    fn debug_type(&mut self, program: &mut Program, ty: Ty, depth: u32) -> DebugTypeId {
        if let Some(&id) = self.debug_types.get(&ty) {
            return id;
        }
        // It may lead back to itself, so it has a number before it is described.
        let name = program.describe(ty);
        let id = self.unit.debug_types.push(DebugType::Record {
            name: name.clone(),
            is_union: false,
            size: None,
            fields: Vec::new(),
        });
        self.debug_types.insert(ty, id);
        if depth < limits::DEFINITION_DEPTH && (depth == 0 || program.types.weight(ty) < MOST_DESCRIBED_WEIGHT) {
            self.unit.debug_types[id] = self.describe(program, ty, name, depth + 1);
        }
        id
    }

    fn describe(&mut self, program: &mut Program, ty: Ty, name: String, depth: u32) -> DebugType {
        let size = program.layout(ty).size;
        let element = program.types.arguments(ty).first().copied().unwrap_or(Ty::U8);
        match program.types.shape(ty) {
            _ if ty == Ty::BOOL => DebugType::Scalar { name, size, kind: ScalarKind::Bool },
            _ if ty.is_float() => DebugType::Scalar { name, size, kind: ScalarKind::Float },
            _ if ty.is_signed() => DebugType::Scalar { name, size, kind: ScalarKind::Signed },
            _ if ty.is_integer() => DebugType::Scalar { name, size, kind: ScalarKind::Unsigned },
            _ if ty == Ty::STR => {
                let element = self.unit.debug_types.push(DebugType::Scalar {
                    name: "char".to_owned(),
                    size: 1,
                    kind: ScalarKind::UnsignedChar,
                });
                DebugType::Sequence { name, element, size, data_offset: 0, length_offset: 8, first_offset: None }
            }
            Shape::List => {
                let header = DebugType::Sequence {
                    name,
                    element: self.debug_type(program, element, depth),
                    size: 24,
                    data_offset: 0,
                    length_offset: 8,
                    first_offset: None,
                };
                DebugType::Pointer { target: Some(self.unit.debug_types.push(header)) }
            }
            Shape::Reference | Shape::Pointer => {
                DebugType::Pointer { target: Some(self.debug_type(program, element, depth)) }
            }
            Shape::Array(length) => {
                DebugType::Array { element: self.debug_type(program, element, depth), length: Some(length) }
            }
            Shape::Function => {
                let code = self.unit.debug_types.push(DebugType::Function { result: None, parameters: Vec::new() });
                let [code, captured] =
                    [Some(code), None].map(|target| self.unit.debug_types.push(DebugType::Pointer { target }));
                record(name, size, vec![member("code", code, 0), member("captured", captured, 8)])
            }
            Shape::Interface(_) => DebugType::Interface { name, implementations: Vec::new() },
            Shape::Defined(_) if program.is_library_type(ty, names::MAP) => self.describe_map(program, ty, name, depth),
            Shape::Defined(_) if program.is_library_type(ty, names::SET) => {
                let map = program.layout(ty).variants[0][0].ty;
                self.describe_map(program, map, name, depth)
            }
            Shape::Defined(_) if program.is_enum(ty) => self.describe_enum(program, ty, name, depth),
            Shape::Tuple | Shape::Defined(_) => record(name, size, self.describe_fields(program, ty, 0, depth)),
            Shape::Primitive | Shape::Parameter(..) | Shape::Inout | Shape::Bounded(_) => {
                record(name, size, Vec::new())
            }
        }
    }

    /// A map is the entries of its table, in the order of their insertion. See `lib/kl/runtime/table.kl`.
    fn describe_map(&mut self, program: &mut Program, map: Ty, name: String, depth: u32) -> DebugType {
        let entry_name = program.names.intern(b"Entry");
        let Item::Definition(definition) = program.library_item("map", entry_name) else {
            unreachable!("the library defines the entries of a map")
        };
        let arguments = program.types.arguments(map).to_vec();
        let entry = program.types.intern(Shape::Defined(definition), &arguments);
        let hash = offset_of(program, entry, "hash");
        let mut fields =
            vec![member("__0", self.debug_type(program, arguments[0], depth), offset_of(program, entry, "key"))];
        if arguments[1] != Ty::UNIT {
            fields.push(member(
                "__1",
                self.debug_type(program, arguments[1], depth),
                offset_of(program, entry, "value"),
            ));
        }
        let element = self.unit.debug_types.push(DebugType::Niche {
            name: String::new(),
            size: program.layout(entry).size,
            tag_offset: hash,
            tag_size: 4,
            empty: "removed".to_owned(),
            full: if fields.len() == 1 { "Item" } else { "Entry" }.to_owned(),
            fields,
        });
        let core = program.layout(map).variants[0][0].ty;
        let table = program.types.element(core);
        let [data_offset, first, length_offset] =
            ["entries", "first", "end"].map(|field| offset_of(program, table, field));
        let size = program.layout(table).size;
        let header = DebugType::Sequence { name, element, size, data_offset, length_offset, first_offset: Some(first) };
        DebugType::Pointer { target: Some(self.unit.debug_types.push(header)) }
    }

    /// Tells each interface that has been described which types have a table for it, as far as that is known yet.
    pub(super) fn describe_implementations(&mut self, program: &mut Program, mut tables: Vec<(SymbolId, Ty, Ty)>) {
        // One type may lead to another interface.
        while let Some(place) = tables.iter().position(|(_, _, interface)| self.debug_types.contains_key(interface)) {
            let (table, reference, interface) = tables.remove(place);
            let (id, ty) = (self.debug_types[&interface], program.types.element(reference));
            let target = self.debug_type(program, ty, 0);
            let value = member("__0", self.unit.debug_types.push(DebugType::Reference { target }), 8);
            if let DebugType::Interface { implementations, .. } = &mut self.unit.debug_types[id]
                && implementations.iter().all(|known| known.table != table.index())
            {
                implementations.push(Implementation { name: program.describe(ty), table: table.index(), value });
            }
        }
    }

    /// gdb shows fields called `__0`, `__1` and so on as a tuple's.
    fn describe_fields(&mut self, program: &mut Program, ty: Ty, variant: usize, depth: u32) -> Vec<DebugField> {
        let (layout, names) = (program.layout(ty), program.field_names(ty, variant as u32));
        let mut fields = Vec::new();
        for (number, field) in layout.variants[variant].iter().enumerate() {
            let name = names.as_ref().map(|names| program.names.text(names[number]).to_owned());
            fields.push(member(
                &name.unwrap_or_else(|| format!("__{number}")),
                self.debug_type(program, field.ty, depth),
                field.offset,
            ));
        }
        fields
    }

    /// An enum with no tag is a union of its variants.
    fn describe_enum(&mut self, program: &mut Program, ty: Ty, name: String, depth: u32) -> DebugType {
        let (layout, definition) = (program.layout(ty), program.types.definition(ty).expect("it is an enum"));
        let variants: Vec<String> = program
            .members(definition)
            .iter()
            .map(|variant| program.names.text(variant.ident.name).to_owned())
            .collect();
        let mut members = Vec::new();
        match layout.tag {
            Tag::Number(tag) if program.is_plain_enum(ty) => {
                return DebugType::Enumeration {
                    name,
                    size: tag.size().into(),
                    values: variants.into_iter().zip(0..).collect(),
                };
            }
            Tag::Number(tag) => {
                let described = |(number, variant)| (variant, self.describe_fields(program, ty, number, depth));
                let variants = variants.into_iter().enumerate().map(described).collect();
                return DebugType::Variants { name, size: layout.size, tag_size: tag.size().into(), variants };
            }
            Tag::Niche { offset: tag_offset, full } => {
                let fields = self.describe_fields(program, ty, full as usize, depth);
                let [empty, full] = [1 - full, full].map(|number| variants[number as usize].clone());
                return DebugType::Niche { name, size: layout.size, tag_offset, tag_size: 8, empty, full, fields };
            }
            Tag::None => {}
        }
        for (number, variant) in variants.iter().enumerate().filter(|&(number, _)| !layout.variants[number].is_empty())
        {
            let fields =
                record(format!("{name}.{variant}"), layout.size, self.describe_fields(program, ty, number, depth));
            members.push(member(variant, self.unit.debug_types.push(fields), 0));
        }
        DebugType::Record { name, is_union: true, size: Some(layout.size), fields: members }
    }
}

/// A type that another leads to is left opaque if it has more names, as one that keeps growing soon has.
const MOST_DESCRIBED_WEIGHT: u32 = 16;

fn offset_of(program: &mut Program, ty: Ty, field: &str) -> u64 {
    let names = program.field_names(ty, 0).expect("it is a struct");
    let number = names.iter().position(|&name| program.names.text(name) == field).expect("it has this field");
    program.layout(ty).variants[0][number].offset
}

fn record(name: String, size: u64, fields: Vec<DebugField>) -> DebugType {
    DebugType::Record { name, is_union: false, size: Some(size), fields }
}

fn member(name: &str, ty: DebugTypeId, offset: u64) -> DebugField {
    DebugField { name: name.to_owned(), ty, bit_offset: 8 * offset, bit_width: None }
}
