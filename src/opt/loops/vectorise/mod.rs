//! Runs several iterations of a counted loop at once, in vector registers.
//!
//! ```text
//! for i in 0..n { c[i] += k * b[i] }
//!
//! done = n & -4
//! if done != 0 and c is not just ahead of b {
//!     for i in (0..done).step(4) { c[i..i + 4] += k * b[i..i + 4] }
//! }
//! the old loop, for the rest
//! ```
//!
//! One iteration of the vector loop is a *round*. Read [`plan`] first, which says what a round computes, then
//! [`dependences`], which says when that is safe, and [`write`], which makes the quads.
//!
//! Assumes that computing a value which the scalar loop would have skipped does no harm, and that a byte may be read
//! if it lies between two that the loop reads.
//! Allen and Kennedy, "Automatic Translation of FORTRAN Programs to Vector Form" (1987).

mod cost;
mod dependences;
mod flatten;
mod graph;
mod idioms;
mod kernel;
mod plan;
mod reduction;
mod reroll;
mod search;
mod streams;
mod translate;
mod vectors;
mod widths;
mod write;

use self::dependences::Dependences;
use self::plan::{Carried, Plan};
use self::write::{Recurrence, Writer};
use super::Loops;
use super::emitter::Emitter;
use super::evolution::{Basis, Evolution};
use super::shape::{Results, Shape, live_out};
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::edit::{Duplicator, new_block, write_block};
use crate::opt::tuning::vectorise::*;
use crate::source::Pos;
use crate::target::Target;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes_to_grow(function);
    shapes.retain(|shape| is_candidate(function, shape) || search::is_candidate(function, shape));
    if shapes.is_empty() {
        return false;
    }
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let is_live_out = live_out(function, loops.forest, loops.defs);
    let mut duplicator = Duplicator::default();
    for shape in shapes {
        let results = shape.results(function, &is_live_out);
        let is_counted = is_candidate(function, &shape);
        let mut vectoriser = Vectoriser::new(function, shape, loops, &aliases);
        if is_counted && let Some(vector_loop) = vectoriser.design(results) {
            vectoriser.install(vector_loop, &mut duplicator);
        } else if search::is_candidate(function, &shape) {
            Vectoriser::new(function, shape, loops, &aliases).search(&mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

/// Gives each long loop that can be vectorised an AVX2 kernel, and adds those to `kernels`.
pub(super) fn dispatch(function: &mut Function, loops: &Loops, kernels: &mut Vec<Function>) -> bool {
    let Some(dispatch) = loops.facts.dispatch.filter(|_| !loops.target.has(Features::AVX2)) else { return false };
    if function.attributes.contains(Attributes::NO_DISPATCH) {
        return false;
    }
    let mut shapes = loops.shapes_to_grow(function);
    shapes.retain(|shape| is_candidate(function, shape));
    if shapes.is_empty() {
        return false;
    }
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    let is_live_out = live_out(function, loops.forest, loops.defs);
    let mut duplicator = Duplicator::default();
    for shape in shapes.into_iter().take(MAX_KERNELS) {
        let results = shape.results(function, &is_live_out);
        let target = Target { features: loops.target.features | Features::AVX2 };
        let mut vectoriser = Vectoriser {
            target,
            fewest_rounds: FEWEST_KERNEL_ROUNDS,
            ..Vectoriser::new(function, shape, loops, &aliases)
        };
        if let Some(vector_loop) = vectoriser.design(results)
            && vector_loop.results.len() <= kernel::MAX_RESULTS
        {
            vectoriser.install_call(vector_loop, dispatch, kernels, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

/// Whether the loop could be made a vector loop.
pub(super) fn is_suitable(function: &mut Function, shape: Shape, loops: &Loops) -> bool {
    if !is_candidate(function, &shape) {
        return false;
    }
    let aliases = Aliases::new(function, loops.flow, loops.facts);
    Vectoriser::new(function, shape, loops, &aliases).design(Results::OnlyPhis).is_some()
}

/// A quick test, which most loops fail.
fn is_candidate(function: &Function, shape: &Shape) -> bool {
    let only_stores = |quad: &Quad| !quad.has_effect() || matches!(quad.op, Op::Store | Op::Jump | Op::Branch);
    shape.blocks().len() <= MAX_BLOCKS
        && shape.is_small_leaf(function, MAX_QUADS)
        && shape.has_one_exit(function)
        && shape.quads(function).all(only_stores)
}

/// A vector loop that has been written, but is not yet part of the function.
struct VectorLoop {
    before: Emitter,
    recurrences: Vec<Recurrence>,
    body: Emitter,
    goes_round: Operand,
    after: Emitter,
    /// A `copy` for each reduction or earlier value: from what `after` gives, to the next value of its phi.
    results: Vec<Quad>,
    /// Defines the next values of the counters, and `has_rest`.
    hand_over: Emitter,
    /// Whether the scalar loop has iterations left.
    has_rest: Operand,
}

impl VectorLoop {
    /// Finishes the loop whose body `writer` has written, so that it does `iterations`.
    fn new(mut writer: Writer, plan: &Plan, shape: Shape, iterations: Operand) -> VectorLoop {
        let goes_round = writer.write_test(iterations);
        let (mut results, mut hand_over) = (Vec::new(), Emitter::new(writer.body.pos()));
        for (phi, carried) in &plan.phis {
            let next = shape.next_value(writer.function(), phi);
            let copy = |value| Quad::new(Op::Copy, phi.ty, value, Operand::NONE, next);
            match carried {
                _ if shape.is_invariant(next) => {}
                Carried::Counter(linear) => {
                    let value = linear.at(writer.function_mut(), &mut hand_over, phi.ty, iterations);
                    hand_over.push(copy(value));
                }
                _ => results.push(copy(writer.result(phi, carried))),
            }
        }
        let Writer { before, recurrences, body, after, .. } = writer;
        VectorLoop { before, recurrences, body, goes_round, after, results, hand_over, has_rest: Operand::ONE }
    }
}

/// A second copy of the body halves the cost of going round, but may leave a whole vector's worth to the scalar loop.
fn is_worth_doubling(lanes: i64, fewest: i64, known_iterations: Option<i64>) -> bool {
    match known_iterations {
        Some(count) => count % (2 * lanes) < lanes || count > LONG_LOOP * lanes,
        // What a kernel leaves is for the 16-byte vectors.
        None => lanes < MAX_DOUBLED_LANES || fewest > lanes,
    }
}

struct Vectoriser<'a> {
    function: &'a mut Function,
    /// Its setup code holds the tests that stand before the vector loop.
    evolution: Evolution<'a>,
    flow: &'a Flow,
    aliases: &'a Aliases<'a>,
    target: Target,
    /// The vector loop is entered only for this many rounds.
    fewest_rounds: i64,
}

impl<'a> Vectoriser<'a> {
    fn new(function: &'a mut Function, shape: Shape<'a>, loops: &Loops<'a>, aliases: &'a Aliases<'a>) -> Self {
        let evolution = Evolution::new(function, shape, Basis::Iteration);
        Vectoriser { function, evolution, flow: loops.flow, aliases, target: loops.target, fewest_rounds: 1 }
    }

    fn design(&mut self, results: Results) -> Option<VectorLoop> {
        let Vectoriser { function, evolution, .. } = self;
        let shape = evolution.shape;
        let back_edges = evolution.trip_count(function)?.required(&mut evolution.setup)?;
        evolution.test_indices_up_to(back_edges);
        let plan = Plan::new(function, evolution, self.flow, self.aliases, self.target.vector_size())?;
        let leaves_last = results == Results::Others || plan.reads_ahead();
        let available = evolution.setup.by(function, Op::Add, Type::I64, back_edges, (!leaves_last).into());
        let known = function.as_int(available);
        if known.is_some_and(|available| available < self.fewest_rounds * i64::from(plan.lanes)) {
            return None;
        }

        let pos = function.positions[function.body_start(shape.header)];
        let mut writer = Writer::new(function, &plan, shape, pos);
        writer.write_copy();
        let cost = cost::of_vector_code(writer.function(), writer.body.quads(), self.target)?;
        if !cost::pays(writer.function(), shape, &plan, cost) {
            return None;
        }
        let mut step = i64::from(plan.lanes);
        let fewest = self.fewest_rounds * step;
        if cost <= MAX_DOUBLED_COST && is_worth_doubling(step, fewest, known) {
            writer.write_copy();
            step *= 2;
        }
        let setup = &mut evolution.setup;
        let iterations = setup.by(writer.function_mut(), Op::And, Type::I64, available, -step);
        let mut vector_loop = VectorLoop::new(writer, &plan, shape, iterations);
        if !leaves_last {
            vector_loop.has_rest = vector_loop.hand_over.compare(function, Op::Ne, Type::I64, iterations, available);
        }

        let fewest = function.int(Type::I64, fewest.max(step));
        let has_work = setup.compare(function, Op::GeUnsigned, Type::I64, available, fewest);
        setup.require(has_work)?;
        Dependences { function, setup, aliases: self.aliases, plan: &plan, iterations }.require_kept()?;
        for code in [&vector_loop.before, &vector_loop.after] {
            cost::of_vector_code(function, code.quads(), self.target)?;
        }
        (setup.requirement_count() <= MAX_GUARDS).then_some(vector_loop)
    }

    fn install(mut self, vector_loop: VectorLoop, duplicator: &mut Duplicator) {
        let VectorLoop { mut before, recurrences, mut body, goes_round, mut after, results, mut hand_over, has_rest } =
            vector_loop;
        let (function, shape) = (self.function, self.evolution.shape);
        let [entry, round, end] = [(); 3].map(|()| new_block(function, shape.preheader));
        self.evolution.setup.guard(function, shape, [entry, shape.header], duplicator);

        before.push(Quad::jump(round));
        write_block(function, entry, before.take());

        body.push(Quad::new(Op::Branch, Type::BOOL, goes_round, round.into(), end.into()));
        let mut phis = phis_of(function, &recurrences, [entry, round], body.pos());
        write_block(function, round, phis.take().chain(body.take()));

        for copy in results {
            after.push(copy);
        }
        after.append(&mut hand_over);
        after.hand_over(function, shape, end, has_rest, duplicator);
    }
}

fn phis_of(function: &mut Function, recurrences: &[Recurrence], [entry, latch]: [BlockId; 2], pos: Pos) -> Emitter {
    let mut phis = Emitter::new(pos);
    for &Recurrence { ty, first, phi, latest } in recurrences {
        let edges = function.new_edges([(entry, first), (latch, latest)]);
        phis.push(Quad::new(Op::Phi, ty, edges, Operand::NONE, phi));
    }
    phis
}
