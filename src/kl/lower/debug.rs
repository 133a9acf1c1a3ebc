//! The names and places of variables, for listings and debuggers.

use super::*;
use crate::ir::{DebugName, Detail, Variable, VariableId};
use crate::kl::names;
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
        match self.emitter.detail {
            // The call for a failed check would overwrite the variables of a function that makes no other.
            Detail::Debug if self.is_shown() => self.builder.function.attributes |= Attributes::NO_RED_ZONE,
            Detail::Tracked if self.is_shown() => self.builder.function.tracking = Some(Box::default()),
            _ => {}
        }
    }

    /// Records a variable that is used in `scope`. With `is_indirect`, what the function holds is its address.
    fn describe_variable(&mut self, local: LocalId, scope: Span, is_indirect: bool) -> Option<VariableId> {
        let Local { name, ty, role, .. } = self.tree[local];
        if self.emitter.detail == Detail::Code || name == names::EMPTY || !self.is_shown() {
            return None;
        }
        let size = if is_indirect { 8 } else { self.layout(ty).size as u32 };
        let DebugName { name, ty, .. } =
            self.emitter.debug_name(self.program, self.program.names.text(name).into(), ty)?;
        let is_parameter =
            matches!(role, Role::Parameter | Role::InoutParameter) && scope.start == self.tree[local].span.start;
        let variable = Variable { name, scope, is_parameter, ty, is_indirect, size, lengths: Vec::new() };
        Some(self.builder.function.variables.push(variable))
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
            _ if self.builder.function.tracking.is_some() => self.track(local, value, self.scope_of(local)),
            Value::Memory(memory) if self.shows_slots() => {
                let slot = self.slot_for_address(memory);
                self.describe_slot(local, slot, true);
            }
            Value::Memory(memory) if memory.offset == 0 => self.name_temporaries(local, &[memory.base]),
            Value::Memory(_) => {}
            Value::Scalars(scalars) => self.name_temporaries(local, &scalars),
        }
    }

    /// Tells the optimiser what a variable without a slot of its own is.
    fn track(&mut self, local: LocalId, value: Value, scope: Span) {
        let layout = self.layout(self.tree[local].ty);
        match value {
            Value::Scalars(scalars) => {
                let Some(variable) = self.describe_variable(local, scope, false) else { return };
                for (scalar, piece) in scalars.into_iter().zip(layout.pieces.iter().flatten()) {
                    self.builder.assign(variable, piece.offset as u32, piece.ty, scalar, 0);
                }
            }
            // The slot of a temporary becomes the variable's, so that the name outlasts its being split.
            Value::Memory(Memory { base, offset: 0, .. })
                if let Some(slot) = base.as_slot()
                    && self.builder.function.slots[slot].variable.is_none()
                    && u64::from(self.builder.function.slots[slot].size) == layout.size =>
            {
                self.builder.function.slots[slot].variable = self.describe_variable(local, scope, false);
            }
            Value::Memory(Memory { base, offset, .. }) => {
                let Some(variable) = self.describe_variable(local, scope, true) else { return };
                self.builder.assign(variable, 0, Type::POINTER, base, offset);
            }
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
        match value {
            _ if self.builder.function.tracking.is_some() => self.track(local, value, scope),
            Value::Scalars(scalars) if !self.shows_slots() => self.name_temporaries(local, &scalars),
            Value::Scalars(_) => {
                if let Some(slot) = self.copied(value, self.tree[local].ty).base.as_slot() {
                    self.builder.function.slots[slot].variable = self.describe_variable(local, scope, false);
                }
            }
            Value::Memory(memory) if self.shows_slots() => {
                let slot = self.slot_for_address(memory);
                self.builder.function.slots[slot].variable = self.describe_variable(local, scope, true);
            }
            Value::Memory(_) => {}
        }
    }

    fn slot_for_address(&mut self, memory: Memory) -> SlotId {
        let (address, slot) = (self.address(memory), self.slot(8, 8));
        self.builder.store(Type::POINTER, address, ir::Place::at(slot));
        slot
    }
}
