//! The names and types of variables, for listings and debuggers.

use klc_elf::debug_types::{DebugField, DebugType, DebugTypeId, ScalarKind};

use super::*;
use crate::ir::{DebugName, Detail, Variable, VariableId};
use crate::kl::names;
use crate::kl::program::Tag;
use crate::outline::{Storage, SymbolRow};
use crate::source::Span;

impl Lowerer<'_, '_, '_> {
    /// Whether every variable should have a slot, so that it can be looked at.
    pub(super) fn shows_slots(&self) -> bool {
        (self.emitter.detail == Detail::Debug || self.emitter.variables.is_some()) && self.is_shown()
    }

    fn is_shown(&self) -> bool {
        !self.builder.function.attributes.contains(Attributes::LIBRARY)
    }

    pub(super) fn describe_function(&mut self, result: Ty, closure: Option<ClosureId>) {
        let Some(instance) = self.family.instance.filter(|_| self.emitter.detail > Detail::Code) else { return };
        let mut name = self.program.instance_name(instance);
        name.extend(closure.map(|closure| format!(".closure{}", closure.index() + 1)));
        self.builder.function.debug = self.emitter.debug_name(self.program, name.into(), result);
    }

    /// Records a variable that is used in `scope`. With `is_indirect`, what is recorded is its address.
    fn describe_variable(&mut self, local: LocalId, scope: Span, is_indirect: bool) -> Option<VariableId> {
        let Local { name, ty, role, .. } = self.tree[local];
        if self.emitter.detail == Detail::Code || name == names::EMPTY || !self.is_shown() {
            return None;
        }
        let ty = if is_indirect { self.program.types.intern(Shape::Pointer, &[ty]) } else { ty };
        let DebugName { name, ty } = self.emitter.debug_name(self.program, self.program.names.text(name).into(), ty)?;
        let is_parameter =
            matches!(role, Role::Parameter | Role::InoutParameter) && scope.start == self.tree[local].span.start;
        Some(self.builder.function.variables.push(Variable { name, scope, is_parameter, ty }))
    }

    fn scope_of(&self, local: LocalId) -> Span {
        Span { start: self.tree[local].span.start, end: self.tree[local].scope_end }
    }

    pub(super) fn describe_slot(&mut self, local: LocalId, slot: SlotId, is_indirect: bool) {
        self.builder.function.slots[slot].variable = self.describe_variable(local, self.scope_of(local), is_indirect);
        let Local { name, ty, role, span, .. } = self.tree[local];
        if let Some(instance) = self.family.instance.filter(|_| name != names::EMPTY && self.is_shown())
            && let Some(rows) = &mut self.emitter.variables
        {
            rows.push(SymbolRow {
                span,
                name: self.program.names.text(name).to_owned(),
                kind: if matches!(role, Role::Parameter | Role::InoutParameter) { "parameter" } else { "variable" },
                ty: format!(
                    "{}{}",
                    if role == Role::InoutParameter { "inout " } else { "" },
                    self.program.describe(ty)
                ),
                scope: self.program.instance_name(instance),
                storage: Storage::Slot { function: self.builder.function.symbol, slot },
            });
        }
    }

    /// Makes a variable stand for `value` itself, with no copy.
    #[inline]
    pub(super) fn name_value(&mut self, local: LocalId, value: Value) {
        self.family.locals[local] = Some(value);
        match value {
            _ if self.emitter.detail == Detail::Code && self.emitter.variables.is_none() => {}
            Value::Memory(memory) if self.shows_slots() => {
                let (address, slot) = (self.address(memory), self.slot(8, 8));
                self.builder.store(Type::POINTER, address, ir::Place::at(slot));
                self.describe_slot(local, slot, true);
            }
            Value::Memory(memory) if memory.offset == 0 => self.name_temporaries(local, &[memory.base]),
            Value::Memory(_) => {}
            Value::Scalars(scalars) => self.name_temporaries(local, &scalars),
        }
    }

    fn name_temporaries(&mut self, local: LocalId, operands: &[Operand]) {
        let variable = self.describe_variable(local, self.scope_of(local), false);
        for temp in operands.iter().filter_map(|operand| operand.as_temp()) {
            let name = &mut self.builder.function.temps[temp].variable;
            *name = name.or(variable);
        }
    }

    /// Makes a variable of an enclosing function stand for the copy that the closure at `scope` has.
    pub(super) fn name_capture(&mut self, local: LocalId, value: Value, scope: Span) {
        self.family.locals[local] = Some(value);
        if let Value::Scalars(scalars) = value {
            if !self.shows_slots() {
                return self.name_temporaries(local, &scalars);
            }
            if let Some(slot) = self.copied(value, self.tree[local].ty).base.as_slot() {
                self.builder.function.slots[slot].variable = self.describe_variable(local, scope, false);
            }
        }
    }
}

impl Emitter<'_> {
    pub(super) fn debug_name(&mut self, program: &mut Program, name: Box<str>, ty: Ty) -> Option<DebugName> {
        let has_type = self.detail >= Detail::Types && ty != Ty::UNIT && ty != Ty::NEVER;
        (self.detail > Detail::Code).then(|| DebugName { name, ty: has_type.then(|| self.debug_type(program, ty, 0)) })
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
                DebugType::Sequence { name, element, size, data_offset: 0, length_offset: 8 }
            }
            Shape::List => {
                let header = DebugType::Sequence {
                    name,
                    element: self.debug_type(program, element, depth),
                    size: 24,
                    data_offset: 0,
                    length_offset: 8,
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
            Shape::Interface(_) => {
                let address = self.unit.debug_types.push(DebugType::Pointer { target: None });
                record(name, size, vec![member("table", address, 0), member("value", address, 8)])
            }
            Shape::Defined(_) if program.is_enum(ty) => self.describe_enum(program, ty, name, depth),
            Shape::Tuple | Shape::Defined(_) => record(name, size, self.describe_fields(program, ty, 0, depth)),
            Shape::Primitive | Shape::Parameter(..) | Shape::Inout | Shape::Bounded(_) => {
                record(name, size, Vec::new())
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

    /// An enum with a niche looks like what it holds, and one with no tag is a union of its variants.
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
            Tag::Niche { full, .. } if let [only] = layout.variants[full as usize][..] => {
                return DebugType::Alias { name, target: Some(self.debug_type(program, only.ty, depth)) };
            }
            _ => {}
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

fn record(name: String, size: u64, fields: Vec<DebugField>) -> DebugType {
    DebugType::Record { name, is_union: false, size: Some(size), fields }
}

fn member(name: &str, ty: DebugTypeId, offset: u64) -> DebugField {
    DebugField { name: name.to_owned(), ty, bit_offset: 8 * offset, bit_width: None }
}
