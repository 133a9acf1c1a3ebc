//! Makes a shared library ask where its thread-local variables are: the *general dynamic* model.
//!
//! A library may be loaded after threads have started, so its variables lie at no fixed distance from the thread
//! pointer. The distance is worked out from what the dynamic loader answers:
//!
//! ```text
//!                                                   arg thread-offset(@x)
//!                                                   t2 = call @__tls_get_addr
//!                                                   t3 = sub t2, thread-pointer()
//! t1 = add thread-pointer(), thread-offset(@x)  ->  t1 = add thread-pointer(), t3
//! ```
//!
//! This is no optimisation. It runs at every level, after the passes, which know only the plain form.

use super::edit::{Insertions, compact};
use super::variables;
use crate::ir::*;

/// `resolver` is the symbol for `__tls_get_addr`, and `is_dynamic` picks the variables that need it.
pub fn look_up_thread_locals(function: &mut Function, resolver: SymbolId, is_dynamic: impl Fn(SymbolId) -> bool) {
    let mut offsets = Vec::new();
    for (id, constant) in function.constants.values().iter_enumerated() {
        if matches!(*constant, Constant::ThreadOffset(symbol) if is_dynamic(symbol)) {
            offsets.push(Operand::from(id));
        }
    }
    if offsets.is_empty() {
        return;
    }
    variables::resume(function);
    let mut insertions = Insertions::default();
    for offset in offsets {
        let (entry, uses) = (function.entry(), uses_of(function, offset));
        let is_seldom = |&(block, index): &(BlockId, usize)| {
            function.quads[index].op != Op::Phi && function.blocks[block].frequency < function.blocks[entry].frequency
        };
        // One call at the entry serves every use, but would be wasted on a variable that most runs never touch.
        let asks_in_each_block = uses.iter().all(is_seldom);
        for group in uses.chunk_by(|a, b| !asks_in_each_block || a.0 == b.0) {
            let block = if asks_in_each_block { group[0].0 } else { entry };
            let distance = ask(function, block, resolver, offset, &mut insertions);
            for &(_, index) in group {
                function.map_inputs(index, |input| if input == offset { distance } else { input });
            }
        }
    }
    insertions.apply(function);
    compact(function);
    variables::finish(function);
}

/// The quads that read `operand`, each with its block.
fn uses_of(function: &Function, operand: Operand) -> Vec<(BlockId, usize)> {
    let mut uses = Vec::new();
    for &block in &function.order {
        for index in function.blocks[block].range() {
            function.for_each_input(&function.quads[index], |input| {
                if input == operand {
                    uses.push((block, index));
                }
            });
        }
    }
    uses
}

/// Calls the resolver at the start of `block`, and gives the variable's distance from the thread pointer.
fn ask(
    function: &mut Function,
    block: BlockId,
    resolver: SymbolId,
    offset: Operand,
    insertions: &mut Insertions,
) -> Operand {
    let start = function.body_start(block);
    let quad = |op, first| Quad::new(op, Type::I64, first, Operand::NONE, Operand::NONE);
    insertions.before(start, quad(Op::Arg, offset), function.positions[start]);
    let address = insertions.define(function, start, quad(Op::Call, resolver.into()), Type::I64);
    let thread_pointer = function.constant(Constant::ThreadPointer);
    insertions.binary(function, start, Op::Sub, Type::I64, [address, thread_pointer])
}
