//! The names and types of variables, for listings and debuggers. None of this adds a quad or a slot.

use super::*;
use crate::ir::{Variable, VariableId};
use crate::source::Span;

impl Lowerer<'_> {
    /// Says that a variable is at `address`.
    pub(super) fn describe_home(&mut self, id: LocalId, address: Operand) {
        if self.tree.locals[id].name.is_none() {
            return;
        }
        if let Some(slot) = address.as_slot() {
            let variable = self.describe_variable(id, self.types.is_variable_length(self.tree.locals[id].ty));
            self.builder.function.slots[slot].variable = Some(variable);
        } else if self.builder.function.tracking.is_some() {
            let variable = self.describe_variable(id, true);
            self.builder.assign(variable, 0, Type::POINTER, address, 0);
        }
    }

    fn describe_variable(&mut self, id: LocalId, is_indirect: bool) -> VariableId {
        let Local { name, ty, span, scope_end, flags, .. } = self.tree.locals[id];
        let scope = match name {
            Some(_) => self.input.file_span(Span { start: span.start, end: scope_end }),
            None => Span { start: Pos::NONE, end: Pos(u32::MAX) },
        };
        self.builder.function.variables.push(Variable {
            name: name.map_or("", |name| self.input.names().text(name)).into(),
            scope,
            is_parameter: flags.contains(LocalFlags::PARAMETER),
            ty: if self.options.detail >= Detail::Types { self.globals.debug_types.id(ty) } else { None },
            is_indirect,
            size: if is_indirect { 8 } else { self.types.size(ty) as u32 },
            lengths: Vec::new(),
        })
    }

    /// Adds the variables that are never used, and the lengths of variable-length arrays.
    pub(super) fn finish_variables(&mut self) {
        for (id, local) in self.tree.locals.iter_enumerated().filter(|(_, local)| local.name.is_some()) {
            let home = self.buffers.homes[id];
            if home.is_none() && !local.flags.contains(LocalFlags::PARAMETER) {
                self.describe_variable(id, false);
            } else if let Some(variable) = home.as_slot().and_then(|slot| self.builder.function.slots[slot].variable) {
                self.builder.function.variables[variable].lengths = self.lengths_in(local.ty);
            }
        }
    }

    /// The hidden variables for the arrays that `ty` is or leads to, as far as the first whose length is unknown.
    fn lengths_in(&mut self, mut ty: Ty) -> Vec<VariableId> {
        let mut lengths = Vec::new();
        loop {
            ty = match self.types.kind(ty) {
                Kind::Pointer(target) => target,
                Kind::Array if matches!(self.types.length(ty), Length::Fixed(_)) => self.types.element(ty),
                Kind::Array
                    if let Length::Variable(local) = self.types.length(ty)
                        && let Some(slot) = self.buffers.homes.get(local).and_then(|home| home.as_slot()) =>
                {
                    let known = self.builder.function.slots[slot].variable;
                    let length = known.unwrap_or_else(|| self.describe_variable(local, false));
                    self.builder.function.slots[slot].variable = Some(length);
                    lengths.push(length);
                    self.types.element(ty)
                }
                _ => return lengths,
            };
        }
    }
}
