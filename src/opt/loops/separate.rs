//! Keeps in a register a sum that a loop builds up in memory, although its other stores might land there.
//!
//! ```text
//! for j in 0..n { q[i] += a[j];  s[j] += a[j] }
//!
//! if q[i] lies outside s[0..n] { t = q[i];  for j in 0..n { t += a[j];  q[i] = t;  s[j] += a[j] } }
//! else { the loop as it was }
//! ```
//!
//! The stores stay, so only the other *stores* have to be elsewhere. Each iteration no longer waits for the trip through
//! memory. Where nothing else can be the same memory, `cache-memory` has done this without a test.

use super::Loops;
use super::evolution::{Basis, Evolution, MAX_TESTED_ITERATIONS};
use super::shape::Shape;
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::edit::{Duplicator, Insertions};
use crate::opt::tuning::separate::*;

/// The indices of a load at a fixed address, and of the only store there, which comes later.
struct Sum {
    load: usize,
    store: usize,
}

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes_to_grow(function);
    shapes.retain(|shape| is_plain_block(function, shape) && !sums_in(function, shape).is_empty());
    if shapes.is_empty() {
        return false;
    }
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let (mut duplicator, mut insertions) = (Duplicator::default(), Insertions::default());
    for shape in shapes {
        separate(function, shape, &aliases, &mut duplicator, &mut insertions);
    }
    insertions.apply(function);
    super::finish(function, duplicator)
}

fn is_plain_block(function: &Function, shape: &Shape) -> bool {
    let is_plain = |quad: &Quad| quad.is_plain() && (!quad.has_effect() || matches!(quad.op, Op::Store | Op::Branch));
    shape.blocks().len() == 1 && shape.is_small_leaf(function, MAX_QUADS) && shape.quads(function).all(is_plain)
}

fn sums_in(function: &Function, shape: &Shape) -> Vec<Sum> {
    let quads = || function.without_nops(function.blocks[shape.header].range());
    let mut sums = Vec::new();
    for (store, stored) in quads().filter(|(_, quad)| quad.op == Op::Store && shape.is_invariant(quad.result)) {
        let is_there =
            |quad: &Quad| quad.address() == stored.address() && (quad.arg2, quad.ty) == (stored.arg2, stored.ty);
        let mut accesses = quads().filter(|(_, quad)| is_there(quad));
        if let (Some((load, loaded)), Some(_), None) = (accesses.next(), accesses.next(), accesses.next())
            && loaded.op == Op::Load
        {
            sums.push(Sum { load, store });
        }
    }
    sums.truncate(MAX_SUMS);
    sums
}

fn separate(
    function: &mut Function,
    shape: Shape,
    aliases: &Aliases,
    duplicator: &mut Duplicator,
    insertions: &mut Insertions,
) -> Option<()> {
    let sums = sums_in(function, &shape);
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    let last = evolution.trip_count(function)?.required(&mut evolution.setup)?;
    let is_short = evolution.setup.is_below(function, Type::I64, last, MAX_TESTED_ITERATIONS);
    evolution.setup.require(is_short)?;
    for sum in &sums {
        require_alone(function, &mut evolution, aliases, sum.store, last)?;
    }
    if evolution.setup.requirement_count() > MAX_GUARDS {
        return None;
    }
    let old = duplicator.copy_blocks(function, shape.blocks());
    for Sum { load, store } in sums {
        let quad = function.quads[load];
        let (first, phi) = (evolution.setup.define(function, quad, quad.ty), function.new_temp(quad.ty).into());
        // The blocks of the tests stand in for the preheader.
        let edges = function.new_edges([(shape.preheader, first), (shape.latch, function.quads[store].arg1)]);
        let pos = function.positions[function.body_start(shape.header)];
        insertions.at_start(function, shape.header, Quad::new(Op::Phi, quad.ty, edges, Operand::NONE, phi), pos);
        function.quads[load] = Quad::new(Op::Copy, quad.ty, phi, Operand::NONE, quad.result);
    }
    evolution.setup.guard(function, shape, [shape.header, old[0]], duplicator);
    Some(())
}

/// Requires that no other store of the iterations up to `last` touches what the store at `index` does.
fn require_alone(
    function: &mut Function,
    evolution: &mut Evolution,
    aliases: &Aliases,
    index: usize,
    last: Operand,
) -> Option<()> {
    let own = function.quads[index];
    let own_extent = extent(function, evolution, &own, last)?;
    for other_index in function.blocks[evolution.shape.header].range().filter(|&other| other != index) {
        let other = function.quads[other_index];
        if other.op == Op::Store && !super::are_apart(function, aliases, &own, &other) {
            let other_extent = extent(function, evolution, &other, last)?;
            let are_disjoint = evolution.setup.are_disjoint(function, [own_extent, other_extent]);
            evolution.setup.require(are_disjoint)?;
        }
    }
    Some(())
}

/// The lowest address that a store which does not go backward writes, and how many bytes it spans.
fn extent(
    function: &mut Function,
    evolution: &mut Evolution,
    store: &Quad,
    last: Operand,
) -> Option<(Operand, Operand)> {
    let (sweep, size) =
        (evolution.sweep(function, store).filter(|sweep| sweep.stride >= 0)?, i64::from(store.ty.size()));
    let travelled = evolution.setup.by(function, Op::Mul, Type::I64, last, sweep.stride * size);
    Some((sweep.start, evolution.setup.by(function, Op::Add, Type::I64, travelled, size)))
}
