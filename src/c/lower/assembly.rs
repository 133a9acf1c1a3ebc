//! GNU's `asm` statement, which the checker has reduced to what quads have.

use super::place::Lvalue;
use super::*;
use crate::ir::assembly::{Constraint, Named, template};

impl Lowerer<'_> {
    /// The first argument is the statement's number in the tree, and the others are its operands.
    #[cold]
    pub(super) fn assembly(&mut self, arguments: &[ExprId], pos: Pos) {
        let tree = self.tree;
        let number = tree.as_int(arguments[0]).expect("the checker numbers each statement");
        let InlineAssembly { assembly, is_pure } = &tree.assemblies[number as usize];
        let operands = || assembly.operands.iter().zip(&arguments[1..]);

        let mut outputs: Vec<(ExprId, Lvalue)> = Vec::new();
        for (_, &value) in operands().filter(|(constraint, _)| constraint.is_output) {
            outputs.push((value, self.lvalue(value)));
        }
        let mut inputs = Vec::new();
        for (constraint, &value) in operands().filter(|(constraint, _)| !constraint.is_output) {
            // An operand with a `+` is there twice, but is evaluated once.
            let operand = match outputs.iter().find(|output| output.0 == value) {
                Some(&(_, lvalue)) => self.read(lvalue).low,
                None => self.operand(value),
            };
            self.inline_for_constant(constraint, operand);
            inputs.push((self.types.ir(tree[value].ty), operand));
        }

        self.at(pos);
        let mut assembly = assembly.clone();
        for name in template::names(&assembly.template) {
            assembly
                .names
                .push(Named { symbol: self.globals.assembly_symbol(name, self.builder.pos), name: name.into() });
        }
        let callee = self.builder.function.assemblies.push(assembly).into();
        for (ty, operand) in inputs {
            self.builder.arg(ty, operand);
        }
        let first_type = outputs.first().map_or(Type::Void, |output| self.types.ir(output.1.ty));
        let flags = if *is_pure { Flags::PURE } else { Flags::empty() };
        let mut results = vec![self.builder.call(first_type, callee, flags)];
        for (_, lvalue) in outputs.iter().skip(1) {
            results.push(self.builder.result(self.types.ir(lvalue.ty)));
        }
        for ((_, lvalue), result) in outputs.into_iter().zip(results) {
            self.write(lvalue, result.into());
        }
    }

    /// An inline function that puts a variable in an instruction can be compiled only where that is known.
    fn inline_for_constant(&mut self, constraint: &Constraint, operand: Operand) {
        let must_be_constant = constraint.registers.is_empty() && !constraint.immediates.is_empty();
        let attributes = &mut self.builder.function.attributes;
        if must_be_constant
            && operand.as_temp().is_some()
            && attributes.contains(Attributes::INLINE)
            && !attributes.contains(Attributes::NEVER_INLINE)
        {
            *attributes |= Attributes::ALWAYS_INLINE;
        }
    }
}
