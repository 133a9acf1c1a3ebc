//! The passes that reason about how a loop's values change from one iteration to the next.
//!
//! They expect loops that are rotated, have preheaders and have had their invariants moved out, and they leave
//! copies, constants and dead code for the ordinary passes to tidy.

mod affine;
mod carry;
mod closed_form;
mod emitter;
mod evolution;
mod jam;
mod ranges;
mod separate;
mod shape;
mod strength;
mod trip_count;
mod unroll;
mod unroll_partly;
mod unswitch;
mod vectorise;
mod version;
mod widen;

use self::shape::Shape;
use super::Context;
use super::analysis::{Aliases, Defs, Facts, Forest};
use super::edit::Duplicator;
use crate::ir::{Flow, Function, Op, Quad, SymbolId};
use crate::opt::tuning::loops::*;
use crate::target::Target;

pub use self::ranges::run as ranges;

pub fn closed_form(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, closed_form::apply)
}

pub fn hoist_checks(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, version::apply)
}

pub fn reduce_strength(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, strength::apply)
}

pub fn separate_sums(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, separate::apply)
}

pub fn unroll(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, unroll::apply)
}

pub fn unroll_partly(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, unroll_partly::apply)
}

pub fn vectorise(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, vectorise::apply)
}

pub fn widen_counters(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, widen::apply)
}

pub fn carry_loads(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, carry::apply)
}

pub fn dispatch(function: &mut Function, context: &mut Context) -> bool {
    let mut kernels = std::mem::take(&mut context.kernels);
    let changed = run(function, context, |function, loops| vectorise::dispatch(function, loops, &mut kernels));
    context.kernels = kernels;
    changed
}

pub fn jam(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, jam::apply)
}

pub fn unswitch(function: &mut Function, context: &mut Context) -> bool {
    run(function, context, unswitch::apply)
}

fn run(function: &mut Function, context: &mut Context, pass: impl FnOnce(&mut Function, &Loops) -> bool) -> bool {
    let (flow, forest, facts) = (context.flow(function), context.forest(function), context.facts);
    if !forest.loops.iter().any(|found| !function.blocks[found.header].is_cold) {
        return false;
    }
    let defs = context.defs(function);
    let target = context.options.target.within(function);
    let may_call_library = [SymbolId::MEMCPY, SymbolId::MEMSET].iter().all(|&id| !facts.known[id].is_defined);
    let changed = pass(function, &Loops { flow: &flow, forest: &forest, defs: &defs, facts, target, may_call_library });
    if changed {
        context.flow_changed();
    }
    changed
}

/// What these passes are told about a function.
struct Loops<'a> {
    flow: &'a Flow,
    forest: &'a Forest,
    defs: &'a Defs,
    facts: &'a Facts,
    target: Target,
    /// Whether a loop may become a call of `memset` or `memcpy`, which it must not if it could be a part of one.
    may_call_library: bool,
}

impl Loops<'_> {
    fn shapes(&self, function: &Function) -> Vec<Shape<'_>> {
        Shape::all(function, self.flow, self.forest, self.defs)
    }

    /// The innermost loops that a pass may copy: in a function with very many, only the most deeply nested.
    fn shapes_to_grow(&self, function: &Function) -> Vec<Shape<'_>> {
        let mut shapes = self.shapes(function);
        shapes.retain(Shape::is_innermost);
        shapes.sort_by_key(|shape| std::cmp::Reverse(self.forest.loops[shape.id].depth));
        shapes.truncate(MAX_GROWN_LOOPS);
        shapes
    }
}

/// Ends a pass that copies blocks, and tells whether it did.
fn finish(function: &mut Function, duplicator: Duplicator) -> bool {
    let changed = !duplicator.is_empty();
    if changed {
        duplicator.finish(function);
    }
    changed
}

/// Whether two loads or stores touch different memory, even in different iterations.
fn are_apart(function: &Function, aliases: &Aliases, a: &Quad, b: &Quad) -> bool {
    let (a, b) = (aliases.location(function, a), aliases.location(function, b));
    a.base != b.base && !aliases.may_overlap(&a.untyped(), &b)
}

/// Whether `access` may run before what `other` does in earlier iterations. A load may pass a store of another type,
/// since it could not have read that. A store may pass nothing on those grounds: it may be reusing the memory.
fn may_overtake(function: &Function, aliases: &Aliases, access: &Quad, other: &Quad) -> bool {
    if access.op == Op::Store {
        return are_apart(function, aliases, access, other);
    }
    let (a, b) = (aliases.location(function, access), aliases.location(function, other));
    other.op == Op::Load || a.base != b.base && !aliases.may_overlap(&a, &b)
}
