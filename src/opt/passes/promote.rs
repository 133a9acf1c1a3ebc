//! Promotes slots to temporaries. Front ends keep every variable in a slot; this pass builds SSA form for those that
//! are only ever loaded and stored whole.
//!
//! ```text
//! store 1, x          ->
//! t1 = load x
//! t2 = add t1, 2          t2 = add 1, 2
//! ```
//!
//! Assumes that no pointer reaches a slot whose address the function never takes.
//!
//! Cytron and others, "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph" (1991).

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::{SsaBuilder, Var};
use crate::opt::variables::Promotion;

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Unused,
    /// Only loaded and stored, from its first byte and always as this type.
    Whole(Type),
    Other,
}

#[derive(Clone, Copy)]
enum Fate {
    Dropped,
    Promoted(Var),
    /// It stays in memory, under this new number.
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
    let mut fates: IndexVec<SlotId, Fate> = IndexVec::with_capacity(old_slots.len());
    for (&slot, &usage) in old_slots.iter().zip(&usages) {
        fates.push(match usage {
            Usage::Unused => Fate::Dropped,
            Usage::Whole(ty) => Fate::Promoted(ssa.declare(Temp { ty, variable: slot.variable })),
            Usage::Other => Fate::Kept(function.slots.push(slot)),
        });
    }
    let kept = |slot: SlotId| if let Fate::Kept(slot) = fates[slot] { Some(slot) } else { None };
    let renumber = |value: Operand| value.as_slot().and_then(kept).map_or(value, Operand::from);
    let promoted =
        |(&slot, &usage): (&Slot, &Usage)| if let Usage::Whole(ty) = usage { Some((slot, ty)) } else { None };
    let mut promotion = Promotion::new(function, old_slots.iter().zip(&usages).filter_map(promoted), kept);

    let flow = context.flow(function);
    for &block in &flow.order {
        for index in function.blocks[block].range() {
            let quad = function.quads[index];
            if let Some(slot) = whole_access(&quad)
                && let Fate::Promoted(var) = fates[slot]
            {
                if let Some(result) = quad.defined() {
                    ssa.read_into(var, block, result);
                } else {
                    pass_name_on(function, old_slots[slot].variable, quad.arg1);
                    ssa.write(var, block, renumber(quad.arg1));
                    if let Some(promotion) = &mut promotion {
                        promotion.store(function, var, block, index, renumber(quad.arg1));
                    }
                }
                function.quads[index] = Quad::NOP;
            } else if !function.slots.is_empty() {
                function.map_inputs(index, renumber);
            }
        }
    }
    let phis = ssa.answer_reads(function, &flow);
    if let Some(promotion) = promotion {
        promotion.finish(function, &flow, &phis);
    }
    ssa.finish(function);
    // Dropping unused slots leaves nothing for other passes to do.
    usages.iter().any(|usage| matches!(usage, Usage::Whole(_)))
}

/// A value that is stored in a variable goes by its name in listings and in the debugger, unless it has one already.
fn pass_name_on(function: &mut Function, variable: Option<VariableId>, stored: Operand) {
    if let Some(temp) = stored.as_temp() {
        function.temps[temp].variable = function.temps[temp].variable.or(variable);
    }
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
        let mut escape = |value: Operand| {
            if let Some(slot) = value.as_slot() {
                usages[slot] = Usage::Other;
            }
        };
        match whole {
            None => function.for_each_input(quad, escape),
            Some(_) if quad.op == Op::Store => escape(quad.arg1),
            Some(_) => {}
        }
    }
    usages
}
