//! Promotes slots to temporaries. Front ends keep every variable in a slot; this pass builds SSA form for those that
//! are only ever loaded and stored whole.
//!
//! ```text
//! store 1, x          ->
//! t1 = load x
//! t2 = add t1, 2          t2 = add 1, 2
//! ```
//!
//! Cytron and others, "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph" (1991).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{SsaBuilder, Var};

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Unused,
    Whole(Type),
    Other,
}

#[derive(Clone, Copy)]
enum Fate {
    Dropped,
    Promoted(Var),
    Kept(SlotId),
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    // After a `longjmp`, a variable in memory has its latest value, as programs expect.
    if function.slots.is_empty() || function.attributes.contains(Attributes::CALLS_SETJMP) {
        return false;
    }
    let usages = find_usages(function);
    if usages.iter().all(|&usage| usage == Usage::Other) {
        return false;
    }
    let mut ssa = SsaBuilder::default();
    let old_slots = std::mem::take(&mut function.slots);
    let decide = |(&slot, &usage): (&Slot, &Usage)| match usage {
        Usage::Unused => Fate::Dropped,
        Usage::Whole(ty) => Fate::Promoted(ssa.declare(Temp { ty, variable: slot.variable })),
        Usage::Other => Fate::Kept(function.slots.push(slot)),
    };
    let fates: IndexVec<SlotId, Fate> = old_slots.iter().zip(&usages).map(decide).collect();
    let renumber = |value: Operand| match value.as_slot().map(|slot| fates[slot]) {
        Some(Fate::Kept(slot)) => slot.into(),
        _ => value,
    };

    let flow = context.flow(function);
    for &block in &flow.order {
        for index in function.blocks[block].range() {
            let quad = function.quads[index];
            let Some((slot, Fate::Promoted(var))) = whole_access(&quad).map(|slot| (slot, fates[slot])) else {
                if !function.slots.is_empty() {
                    function.map_inputs(index, renumber);
                }
                continue;
            };
            if let Some(result) = quad.defined() {
                ssa.read_into(var, block, result);
            } else {
                if let Some(stored) = quad.arg1.as_temp() {
                    let name = &mut function.temps[stored].variable;
                    *name = name.or(old_slots[slot].variable);
                }
                ssa.write(var, block, renumber(quad.arg1));
            }
            function.quads[index] = Quad::NOP;
        }
    }
    ssa.finish(function, &flow);
    // Dropping unused slots leaves nothing for other passes to do.
    usages.iter().any(|usage| matches!(usage, Usage::Whole(_)))
}

/// The slot that `quad` plainly loads or stores from its first byte.
fn whole_access(quad: &Quad) -> Option<SlotId> {
    let slot = quad.address()?.as_slot()?;
    (quad.arg2 == Operand::ZERO && quad.is_plain()).then_some(slot)
}

fn find_usages(function: &Function) -> IndexVec<SlotId, Usage> {
    let mut usages = index_vec![Usage::Unused; function.slots.len()];
    for quad in function.all_quads() {
        let whole = whole_access(quad);
        if let Some(slot) = whole {
            let agrees = usages[slot] == Usage::Unused || usages[slot] == Usage::Whole(quad.ty);
            usages[slot] = if agrees { Usage::Whole(quad.ty) } else { Usage::Other };
        }
        let mut escape = |value: Operand| value.as_slot().into_iter().for_each(|slot| usages[slot] = Usage::Other);
        match whole {
            None => function.for_each_input(quad, escape),
            Some(_) if quad.op == Op::Store => escape(quad.arg1),
            Some(_) => {}
        }
    }
    usages
}
