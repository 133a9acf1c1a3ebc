//! Gives a slot to a small allocation that never outlives the call, where its fields may then become temporaries.
//!
//! ```text
//! arg 16; t1 = call malloc    ->      (t1 is the address of a slot)
//! store a, t1                         store a, t1
//! arg t1; call free
//! ```
//!
//! The pointer must not be stored, passed on or carried round a loop, so one slot serves every turn. Assumes that the
//! program does not count on the allocation failing.
//!
//! Choi, Gupta, Serrano, Sreedhar and Midkiff, "Escape Analysis for Java" (1999).

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Builtin, Facts, room_in_frame};
use crate::opt::tuning::heap_to_stack::*;

struct Allocation {
    block: BlockId,
    index: usize,
    size: i64,
    is_cleared: bool,
    escapes: bool,
    /// The argument and the call of each `free`.
    frees: Vec<usize>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let facts = context.facts;
    let mut allocations: Vec<Allocation> =
        function.direct_calls().filter_map(|(block, index, _)| allocation(function, facts, block, index)).collect();
    if allocations.is_empty() || function.attributes.contains(Attributes::CALLS_SETJMP) {
        return false;
    }
    trace(function, &context.flow(function), facts, &mut allocations);
    let (room, mut total) = (room_in_frame(function, facts) as i64, 0);
    for allocation in allocations.iter().filter(|allocation| !allocation.escapes) {
        if total + allocation.size > room {
            continue;
        }
        total += allocation.size;
        let slot = function.slots.push(Slot::new(allocation.size as u32, 16)).into();
        let (first, call) = (function.arguments_start(allocation.block, allocation.index), allocation.index);
        function.quads[first..call].fill(Quad::NOP);
        for &index in &allocation.frees {
            function.quads[index] = Quad::NOP;
        }
        if allocation.is_cleared {
            let size = function.int(Type::I64, allocation.size);
            function.quads[first] = Quad::new(Op::FillBytes, Type::Void, Operand::ZERO, size, slot);
        }
        function.quads[call] = Quad::new(Op::Copy, Type::POINTER, slot, Operand::NONE, function.quads[call].result);
    }
    total > 0
}

/// The call at `index`, if it allocates a small object of a constant size.
fn allocation(function: &Function, facts: &Facts, block: BlockId, index: usize) -> Option<Allocation> {
    let call = &function.quads[index];
    let builtin = facts.callee(call)?.builtin?;
    let argument = |place: usize| {
        let (_, argument) = function.arguments(block, index).nth(place)?;
        argument.arg1.as_small().map(i64::from)
    };
    let size = match builtin {
        Builtin::Malloc => argument(0)?,
        Builtin::Calloc if argument(0)? > 0 => argument(0)? * argument(1)?,
        _ => return None,
    };
    if call.ty != Type::POINTER || !(1..=LARGEST_OBJECT).contains(&size) {
        return None;
    }
    Some(Allocation { block, index, size, is_cleared: builtin == Builtin::Calloc, escapes: false, frees: Vec::new() })
}

/// Follows each pointer through sums, and finds out whether it is used as anything but an address.
fn trace(function: &Function, flow: &Flow, facts: &Facts, allocations: &mut [Allocation]) {
    // The place in `allocations` of the one that each pointer points into.
    let mut owners: FxHashMap<Operand, usize> = FxHashMap::default();
    for (place, allocation) in allocations.iter().enumerate() {
        owners.insert(function.quads[allocation.index].result, place);
    }
    for index in function.indices_with_phis_last(flow) {
        let quad = &function.quads[index];
        match (quad.op, owners.get(&quad.arg1).copied()) {
            (Op::Load | Op::CopyBytes | Op::FillBytes | Op::Branch | Op::KeepAlive, _) => {}
            // A store through the pointer, not of it.
            (Op::Store, None) => {}
            (Op::Eq | Op::Ne, _) if quad.arg2 == Operand::ZERO => {}
            (Op::Add, Some(owner)) if !owners.contains_key(&quad.arg2) => {
                owners.insert(quad.result, owner);
            }
            (Op::Arg, Some(owner)) if let Some(call) = free_after(function, facts, index) => {
                allocations[owner].frees.extend([index, call]);
            }
            _ => function.for_each_input(quad, |input| {
                if let Some(&owner) = owners.get(&input) {
                    allocations[owner].escapes = true;
                }
            }),
        }
    }
}

/// The index of the quad after the argument at `index`, if it calls `free`.
fn free_after(function: &Function, facts: &Facts, index: usize) -> Option<usize> {
    let (index, call) = function.without_nops(index + 1..function.quads.len()).next()?;
    let is_free = call.op == Op::Call && call.ty == Type::Void && facts.callee(call)?.builtin == Some(Builtin::Free);
    is_free.then_some(index)
}
