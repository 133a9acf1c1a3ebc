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
        function.direct_calls().filter_map(|call| allocation(function, facts, call)).collect();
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
        let slot = function.slots.push(Slot { size: allocation.size as u32, align: 16, variable: None }).into();
        let (first, call) = (function.arguments_start(allocation.block, allocation.index), allocation.index);
        (first..call).chain(allocation.frees.iter().copied()).for_each(|index| function.quads[index] = Quad::NOP);
        if allocation.is_cleared {
            let size = function.int(Type::I64, allocation.size);
            function.quads[first] = Quad::new(Op::FillBytes, Type::Void, Operand::ZERO, size, slot);
        }
        function.quads[call] = Quad::new(Op::Copy, Type::POINTER, slot, Operand::NONE, function.quads[call].result);
    }
    total > 0
}

fn allocation(
    function: &Function,
    facts: &Facts,
    (block, index, callee): (BlockId, usize, SymbolId),
) -> Option<Allocation> {
    let builtin = facts.known[callee].builtin.filter(|_| function.quads[index].ty == Type::POINTER)?;
    let mut arguments = function.arguments(block, index).map(|(_, argument)| argument.arg1.as_small().map(i64::from));
    let size = match builtin {
        Builtin::Malloc => arguments.next()??,
        Builtin::Calloc => Some(arguments.next()??).filter(|&count| count > 0)? * arguments.next()??,
        _ => return None,
    };
    let is_cleared = builtin == Builtin::Calloc;
    (1..=LARGEST_OBJECT).contains(&size).then(|| Allocation {
        block,
        index,
        size,
        is_cleared,
        escapes: false,
        frees: Vec::new(),
    })
}

/// Follows each pointer through sums, and finds out whether it is used as anything but an address.
fn trace(function: &Function, flow: &Flow, facts: &Facts, allocations: &mut [Allocation]) {
    let mut owners: FxHashMap<Operand, usize> = allocations
        .iter()
        .enumerate()
        .map(|(place, allocation)| (function.quads[allocation.index].result, place))
        .collect();
    for index in function.indices_with_phis_last(flow) {
        let quad = &function.quads[index];
        let next = || function.without_nops(index + 1..function.quads.len()).next();
        let is_free = |(_, call): &(usize, &Quad)| {
            call.op == Op::Call
                && call.ty == Type::Void
                && facts.callee(call).is_some_and(|known| known.builtin == Some(Builtin::Free))
        };
        match (quad.op, owners.get(&quad.arg1).copied()) {
            (Op::Load | Op::CopyBytes | Op::FillBytes | Op::Branch | Op::KeepAlive, _) => {}
            (Op::Store, None) => {}
            (Op::Eq | Op::Ne, _) if quad.arg2 == Operand::ZERO => {}
            (Op::Add, Some(owner)) if !owners.contains_key(&quad.arg2) => drop(owners.insert(quad.result, owner)),
            (Op::Arg, Some(owner)) if let Some((call, _)) = next().filter(is_free) => {
                allocations[owner].frees.extend([index, call])
            }
            _ => function.for_each_input(quad, |input| {
                owners.get(&input).into_iter().for_each(|&owner| allocations[owner].escapes = true)
            }),
        }
    }
}
