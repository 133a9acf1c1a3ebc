//! Predictive commoning: what one iteration stores and the next loads is carried between them in a register.
//!
//! ```text
//! for i in 2..n { a[i] = a[i - 1] + a[i - 2] }
//! p = a[1]; q = a[0];  for i in 2..n { x = p + q;  a[i] = x;  q = p;  p = x }
//! ```
//!
//! Each iteration then waits for an addition only, and not for a trip through memory.
//! Callahan, Carr and Kennedy, "Improving Register Allocation for Subscripted Variables" (1990).

use super::Loops;
use super::affine::Affine;
use super::evolution::{Basis, Evolution};
use super::shape::Shape;
use crate::ir::*;
use crate::opt::analysis::{Aliases, Opening, Touched};
use crate::opt::edit::Insertions;
use crate::opt::tuning::carry_loads::*;

/// A load or a store that is part of a row: of one type, and a constant distance from the others.
#[derive(Clone, Copy)]
struct Access {
    index: usize,
    quad: Quad,
    /// In bytes, from the store that the row was found by.
    offset: i64,
}

impl Access {
    fn value(&self) -> Operand {
        if self.quad.op == Op::Store { self.quad.arg1 } else { self.quad.result }
    }
}

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes(function);
    shapes.retain(|shape| shape.is_small_leaf(function, MAX_QUADS) && has_store_and_load(function, shape));
    if shapes.is_empty() {
        return false;
    }
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let (mut insertions, mut replaced) = (Insertions::default(), Vec::new());
    for shape in shapes {
        let evolution = Evolution::new(function, shape, Basis::Iteration);
        let mut carrier = Carrier { function, loops, aliases: &aliases, evolution, carried: Vec::new() };
        carrier.find_all();
        let Carrier { mut evolution, carried, .. } = carrier;
        for Carried { load, first, next } in carried.iter().copied() {
            let (phi, pos) = (function.new_temp(load.quad.ty).into(), function.positions[load.index]);
            let edges = function.new_edges([(shape.preheader, first), (shape.latch, next)]);
            insertions.at_start(
                function,
                shape.header,
                Quad::new(Op::Phi, load.quad.ty, edges, Operand::NONE, phi),
                pos,
            );
            replaced.push((load.index, Quad::new(Op::Copy, load.quad.ty, phi, Operand::NONE, load.quad.result)));
        }
        if !carried.is_empty() {
            evolution.commit(function, &mut insertions);
        }
    }
    for &(index, copy) in &replaced {
        function.quads[index] = copy;
    }
    insertions.apply(function);
    !replaced.is_empty()
}

fn has_store_and_load(function: &Function, shape: &Shape) -> bool {
    [Op::Store, Op::Load].iter().all(|&op| shape.quads(function).any(|quad| quad.op == op))
}

/// A load that becomes a phi, with its values in the first iteration and in the next.
#[derive(Clone, Copy)]
struct Carried {
    load: Access,
    first: Operand,
    next: Operand,
}

struct Carrier<'a, 'f> {
    function: &'f mut Function,
    loops: &'a Loops<'a>,
    aliases: &'a Aliases<'a>,
    evolution: Evolution<'a>,
    carried: Vec<Carried>,
}

impl Carrier<'_, '_> {
    fn find_all(&mut self) {
        let shape = self.evolution.shape;
        let stores: Vec<Quad> = shape.quads(self.function).filter(|quad| quad.op == Op::Store).copied().collect();
        for store in stores.iter().take(MAX_STORES) {
            self.carry_from(store);
        }
    }

    /// Carries what `store` writes to the load one step behind it, then that load's value to the one behind that.
    fn carry_from(&mut self, store: &Quad) -> Option<()> {
        let stride = self.evolution.sweep(self.function, store)?.stride;
        let pace = stride * i64::from(store.ty.size());
        let row = self.row_of(store).filter(|_| pace != 0)?;
        let mut offset = 0;
        while self.carried.len() < MAX_CARRIED {
            // The last access of an iteration leaves what the first of the next one finds.
            let source = row.iter().rfind(|access| access.offset == offset)?;
            offset -= pace;
            let load = *row.iter().find(|access| access.offset == offset)?;
            let is_new = self.carried.iter().all(|carried| carried.load.index != load.index);
            if load.quad.op != Op::Load || !is_new || !self.can_load_before(load.index) {
                return None;
            }
            let start = self.evolution.sweep(self.function, &load.quad)?.start;
            let first_load = Quad { arg1: start, arg2: Operand::ZERO, ..load.quad };
            let first = self.evolution.setup.define(self.function, first_load, load.quad.ty);
            self.carried.push(Carried { load, first, next: source.value() });
        }
        Some(())
    }

    /// The accesses that every iteration makes a constant distance from `store`, in order. Fails if anything else may
    /// write the same memory.
    fn row_of(&self, store: &Quad) -> Option<Vec<Access>> {
        let (function, shape) = (&*self.function, self.evolution.shape);
        let origin = Affine::of_access(function, shape.defs, store);
        let mut row = Vec::new();
        for &block in shape.blocks() {
            let always_runs = self.loops.flow.dominates(block, shape.latch);
            for (index, quad) in function.without_nops(function.blocks[block].range()) {
                if quad.address().is_none() || !quad.is_plain() {
                    if !matches!(self.aliases.written(function, quad), Touched::Nothing) || !quad.is_plain() {
                        return None;
                    }
                    continue;
                }
                let distance = origin.distance_to(&Affine::of_access(function, shape.defs, quad));
                let is_in_step = |offset: &i64| quad.ty == store.ty && offset % i64::from(store.ty.size()) == 0;
                match distance.filter(is_in_step) {
                    Some(offset) if always_runs => row.push(Access { index, quad: *quad, offset }),
                    _ if quad.op == Op::Store && !super::are_apart(function, self.aliases, quad, store) => return None,
                    _ => {}
                }
            }
        }
        // What is apart from the store by its class need not be apart from an access of another class.
        row.iter().all(|access| access.quad.alias == store.alias).then_some(row)
    }

    /// The first iteration's load is now made before the loop, where it must add no fault.
    fn can_load_before(&self, index: usize) -> bool {
        let Loops { flow, forest, facts, .. } = *self.loops;
        Opening::new(self.function, flow, forest, self.evolution.shape.id, self.aliases, facts).is_sure(index)
    }
}
