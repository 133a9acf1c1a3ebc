//! Recognises a phi that gathers a result in an order that makes no difference.

use rustc_hash::FxHashSet;

use crate::ir::*;
use crate::opt::loops::shape::Shape;

#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    pub phi: Quad,
    /// An arithmetic op or, for a minimum or maximum, the comparison under which the left value is kept.
    pub op: Op,
}

/// Floats are never reduced, since their sums depend on the order.
pub fn recognise(function: &Function, shape: Shape, phi: Quad) -> Option<Reduction> {
    let next = shape.definition(function, function.phi_input(&phi, shape.latch)).filter(|_| phi.ty.is_integer())?;
    let extremum = extremum(function, shape, phi.result, &next);
    // The partial results: nothing else in the loop may depend on them.
    let mut partial = FxHashSet::from_iter([phi.result]);
    let mut gathering = extremum;
    for quad in shape.quads(function).filter(|quad| quad.op != Op::Phi) {
        let mut uses = 0;
        function.for_each_input(quad, |input| uses += u32::from(partial.contains(&input)));
        let op = if quad.op == Op::Sub && partial.contains(&quad.arg1) { Op::Add } else { quad.op };
        let is_allowed = match op {
            _ if uses == 0 => continue,
            _ if extremum.is_some() => *quad == next || quad.result == next.arg1 && uses == 1,
            Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor => uses == 1 && *gathering.get_or_insert(op) == op,
            Op::Select => uses == 2 && !partial.contains(&quad.arg1),
            _ => false,
        };
        is_allowed.then(|| partial.insert(quad.result))?;
    }
    let feeds_another = |other: &Quad| *other != phi && partial.contains(&function.phi_input(other, shape.latch));
    let is_closed = partial.contains(&next.result) && !shape.phis(function).iter().any(feeds_another);
    is_closed.then_some(Reduction { phi, op: gathering? })
}

/// If `next` chooses between `best` and another value by comparing the two: the comparison that keeps `best`.
fn extremum(function: &Function, shape: Shape, best: Operand, next: &Quad) -> Option<Op> {
    let &[if_true, if_false] = function.list(next.arg2) else { return None };
    let comparison =
        shape.definition(function, next.arg1).filter(|quad| (Op::Lt..=Op::GeUnsigned).contains(&quad.op))?;
    let op = match (comparison.arg1, comparison.arg2) {
        pair if pair == (if_true, if_false) => comparison.op,
        pair if pair == (if_false, if_true) => comparison.op.swapped(),
        _ => return None,
    };
    // Which side `best` is on makes no difference to a minimum or a maximum.
    (next.op == Op::Select && (if_true == best) != (if_false == best)).then_some(op)
}
