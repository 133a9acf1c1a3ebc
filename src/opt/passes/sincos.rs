//! Computes the sine and the cosine of one angle in one call, which takes hardly longer than either.
//!
//! ```text
//! arg x;  t1 = call sin       ->      arg x;  arg s;  arg c;  call sincos;  t1 = load s;  t3 = load c
//! arg x;  t2 = call cos               t2 = copy t3
//! ```
//!
//! Assumes that `sincos` gives the same bits as the two, as that of klc's library does.

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Facts, room_in_frame};
use crate::opt::edit::Insertions;

/// The library's three functions for one type of float.
#[derive(Clone, Copy, Debug)]
pub struct Trio {
    pub ty: Type,
    /// `sin`, then `cos`.
    pub singles: [SymbolId; 2],
    pub both: SymbolId,
}

/// A call of `sin` or `cos`: the indices of its two quads, and which it is.
#[derive(Clone, Copy)]
struct Call {
    argument: usize,
    index: usize,
    single: usize,
}

pub fn is_wanted(_: &Function, context: &mut Context) -> bool {
    !context.facts.trios.is_empty()
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let mut insertions = Insertions::default();
    for trio in &context.facts.trios {
        let pairs = find_pairs(function, trio);
        if !pairs.is_empty() && has_room(function, context.facts, trio) {
            let slots = [(); 2].map(|()| function.slots.push(Slot::new(trio.ty.size(), trio.ty.size())).into());
            for pair in pairs {
                merge(function, trio, pair, slots, &mut insertions);
            }
        }
    }
    let changed = !insertions.is_empty();
    insertions.apply(function);
    changed
}

fn has_room(function: &Function, facts: &Facts, trio: &Trio) -> bool {
    room_in_frame(function, facts) >= 2 * u64::from(trio.ty.size())
}

/// A call of each, on the same angle and in one block, the earlier first.
fn find_pairs(function: &Function, trio: &Trio) -> Vec<[Call; 2]> {
    let (mut pairs, mut unpaired) = (Vec::new(), FxHashMap::default());
    for (block, index, callee) in function.direct_calls() {
        let Some(single) = trio.singles.iter().position(|&symbol| symbol == callee) else { continue };
        let mut arguments = function.arguments(block, index);
        let (Some((argument, angle)), None) = (arguments.next(), arguments.next()) else { continue };
        if angle.ty == trio.ty && function.quads[index].ty == trio.ty {
            let call = Call { argument, index, single };
            match unpaired.remove(&(block, angle.arg1, 1 - single)) {
                Some(earlier) => pairs.push([earlier, call]),
                None => _ = unpaired.insert((block, angle.arg1, single), call),
            }
        }
    }
    pairs
}

fn merge(function: &mut Function, trio: &Trio, pair: [Call; 2], slots: [Operand; 2], insertions: &mut Insertions) {
    let (start, ty) = (pair[0].argument, trio.ty);
    let pos = function.positions[start];
    insertions.before(start, function.quads[start], pos);
    for slot in slots {
        insertions.before(start, Quad::new(Op::Arg, Type::POINTER, slot, Operand::NONE, Operand::NONE), pos);
    }
    insertions.before(start, Quad::new(Op::Call, Type::Void, trio.both.into(), Operand::NONE, Operand::NONE), pos);
    for Call { argument, index, single } in pair {
        let value = insertions.binary(function, start, Op::Load, ty, [slots[single], Operand::ZERO]);
        function.quads[argument] = Quad::NOP;
        function.quads[index] = Quad::new(Op::Copy, ty, value, Operand::NONE, function.quads[index].result);
    }
}
