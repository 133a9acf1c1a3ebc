//! What is different in a program that imports `std.thread`. docs/kl-runtime.md has the reasons.

use super::*;
use crate::ir::Hook;
use crate::kl::names;
use crate::kl::program::GlobalId;

/// After the runtime has started, and before any constructor of the program's own.
const STATICS_PRIORITY: u16 = 100;

/// A static whose first value leads to other objects, which threads cannot share.
pub(super) struct DeepStatic {
    pub variable: SymbolId,
    pub first_value: SymbolId,
    pub ty: Ty,
}

impl Emitter<'_> {
    /// Defines the function that gives each thread its copies of those values. It is a constructor for the first thread.
    pub(super) fn define_start_of_statics(&mut self, program: &mut Program) {
        let statics = std::mem::take(&mut self.deep_statics);
        if statics.is_empty() {
            return;
        }
        let symbol = self.local("_ZN3klc13start_staticsE", Pos::NONE);
        self.unit.constructors.push(Hook { function: symbol, priority: STATICS_PRIORITY });
        let (tree, mut family) = (Tree::default(), Family::default());
        let mut lowerer = Lowerer::new(program, self, (&tree, &mut family), symbol, Attributes::LIBRARY);
        lowerer.call_library("runtime/threads/life", names::REMEMBER_STATICS, &[], &[Value::one(symbol.into())]);
        for DeepStatic { variable, first_value, ty } in statics {
            let description = lowerer.description_for_copy(ty);
            let arguments = [lowerer.builder.thread_local_address(variable), first_value.into(), description];
            lowerer.call_library("runtime/threads/life", names::START_STATIC, &[], &arguments.map(Value::one));
        }
        lowerer.builder.ret(&[]);
        lowerer.finish();
        self.drain(program);
    }
}

impl Lowerer<'_, '_, '_> {
    pub(super) fn description_for_copy(&mut self, ty: Ty) -> Operand {
        self.emitter.symbol(self.program, Work::Description(Walk::Copy, ty)).into()
    }

    pub(super) fn address_of_global(&mut self, global: GlobalId) -> Operand {
        let symbol = self.emitter.symbol(self.program, Work::Global(global));
        if self.program.is_thread_local(global) { self.builder.thread_local_address(symbol) } else { symbol.into() }
    }
}
