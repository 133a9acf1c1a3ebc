//! Runs several iterations of a simple counted loop at once, in vector registers.
//!
//! ```text
//! for i in 0..n { c[i] += k * b[i] }
//! if c and b are apart { for i in (0..n & -4).step(4) { c[i..i + 4] += k * b[i..i + 4] } };  the old loop for the rest
//! ```
//!
//! Allen and Kennedy, "Automatic Translation of FORTRAN Programs to Vector Form" (1987), with the dependences that
//! alias analysis cannot settle tested when the loop is reached.

mod body;
mod plan;
mod reduction;

use index_vec::IndexVec;

use self::body::{Carried, VectorBody};
use self::plan::{Access, Plan};
use self::reduction::Reduction;
use super::Loops;
use super::emitter::Emitter;
use super::evolution::{Basis, Evolution};
use super::shape::{Shape, live_out};
use super::trip_count::TripCount;
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::edit::{Duplicator, new_block, write_block};

const MAX_QUADS: usize = 120;
/// A body up to this size is written twice, to halve the cost of going round.
const MAX_DOUBLED_QUADS: usize = 24;
/// The most tests that may stand before a vector loop.
const MAX_GUARDS: usize = 14;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes_to_grow(function);
    shapes.retain(|shape| is_small(function, shape));
    if shapes.is_empty() {
        return false;
    }
    let (aliases, is_live_out) =
        (Aliases::new(function, loops.flow, loops.facts), live_out(function, loops.forest, loops.defs));
    let mut duplicator = Duplicator::default();
    for shape in shapes {
        let mut evolution = Evolution::new(function, shape, Basis::Iteration);
        let Some(rounds) = evolution.trip_count(function) else { continue };
        if let Some(plan) = Plan::new(function, &mut evolution, loops.target) {
            Vectoriser { function, evolution, plan }.run(rounds, &aliases, &is_live_out, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

/// Whether the loop's operations can be done in vectors.
pub(super) fn is_suitable(function: &mut Function, shape: Shape, loops: &Loops) -> bool {
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    is_small(function, &shape) && Plan::new(function, &mut evolution, loops.target).is_some()
}

fn is_small(function: &Function, shape: &Shape) -> bool {
    shape.blocks().len() <= 3 && shape.is_small_leaf(function, MAX_QUADS)
}

struct Vectoriser<'a> {
    function: &'a mut Function,
    evolution: Evolution<'a>,
    plan: Plan,
}

impl Vectoriser<'_> {
    fn run(
        mut self,
        rounds: TripCount,
        aliases: &Aliases,
        is_live_out: &IndexVec<TempId, bool>,
        duplicator: &mut Duplicator,
    ) -> Option<()> {
        let shape = self.evolution.shape;
        // A store under a condition writes back the lanes that it skips, which another thread may own (C17 5.1.2.4).
        for access in self.plan.accesses.iter().filter(|access| access.only_if.is_some()) {
            if !aliases.is_unshared(&aliases.location(self.function, &access.quad)) {
                return None;
            }
        }
        // Only the next values of phis can be worked out afterwards. For any other, the old loop has the last turn.
        let nexts: Vec<Operand> =
            shape.phis(self.function).iter().map(|phi| self.function.phi_input(phi, shape.latch)).collect();
        let needs_last_turn = shape
            .quads(self.function)
            .filter_map(Quad::defined)
            .any(|temp| is_live_out[temp] && !nexts.contains(&temp.into()));
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        let rounds = rounds.required(setup)?;
        let available = setup.by(function, Op::Add, Type::I64, rounds, (!needs_last_turn).into());
        let lanes = i64::from(self.plan.lanes);
        let is_long = function
            .as_int(available)
            .is_none_or(|available| available % (2 * lanes) < lanes || available > 16 * lanes);
        let copies = if is_long && self.plan.body.len() <= MAX_DOUBLED_QUADS { 2 } else { 1 };
        let done = setup.by(function, Op::And, Type::I64, available, -lanes * i64::from(copies));
        let has_work = setup.compare(function, Op::Ne, Type::I64, done, Operand::ZERO);
        setup.require(has_work)?;
        self.require_dependences_kept(done, aliases)?;

        let [entry, vector_loop, after] = [(); 3].map(|()| new_block(self.function, shape.preheader));
        self.evolution.setup.guard(self.function, shape, [entry, shape.header], duplicator);
        let carried = self.write_vector_loop([entry, vector_loop, after], copies, done);
        self.define_next_values(&carried, done);
        let exit = shape.test(self.function).expect("the loop was counted").exit;
        let has_rest = self.evolution.setup.compare(self.function, Op::Ne, Type::I64, done, available);
        let rest = Quad::new(Op::Branch, Type::BOOL, has_rest, shape.header.into(), exit.into());
        self.end_block(after, if needs_last_turn { Quad::jump(shape.header) } else { rest });
        duplicator.stand_in(after, shape.latch);
        Some(())
    }

    /// Gives `block` the setup code so far.
    fn end_block(&mut self, block: BlockId, terminator: Quad) {
        self.evolution.setup.push(terminator);
        write_block(self.function, block, self.evolution.setup.take());
    }

    /// Requires that `done` iterations of the vector loop read and write memory as the old loop would have.
    fn require_dependences_kept(&mut self, done: Operand, aliases: &Aliases) -> Option<()> {
        let accesses = self.plan.accesses.clone();
        for (place, &later) in accesses.iter().enumerate() {
            for &earlier in &accesses[..place] {
                // A vector does `earlier` for all its iterations before it does `later` for any.
                if !super::may_overtake(self.function, aliases, &earlier.quad, &later.quad) {
                    let pace = |access: Access| access.sweep.stride * i64::from(access.quad.ty.size());
                    let is_safe = if pace(earlier) == pace(later) {
                        self.is_not_just_ahead(earlier, later)
                    } else {
                        self.are_disjoint([earlier, later], done)
                    };
                    self.evolution.setup.require(is_safe)?;
                }
            }
        }
        (self.evolution.setup.requirement_count() <= MAX_GUARDS).then_some(())
    }

    /// For two accesses that move together, the only danger is that the later leads by less than a vector.
    fn is_not_just_ahead(&mut self, earlier: Access, later: Access) -> Operand {
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        let has_one_base = earlier.quad.address() == later.quad.address();
        let in_order = if self.plan.direction > 0 { [earlier, later] } else { [later, earlier] };
        let [from, to] = in_order.map(|access| if has_one_base { access.quad.arg2 } else { access.sweep.start });
        let lead = setup.binary(function, Op::Sub, Type::I64, to, from);
        let lead = setup.by(function, Op::Add, Type::I64, lead, -1);
        let limit = function.int(Type::I64, i64::from(self.plan.lanes * later.quad.ty.size()) - 1);
        setup.compare(function, Op::GeUnsigned, Type::I64, lead, limit)
    }

    /// Whether two accesses touch no byte in common in `done` iterations.
    fn are_disjoint(&mut self, accesses: [Access; 2], done: Operand) -> Operand {
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        let [(a, a_bytes), (b, b_bytes)] = accesses.map(|Access { quad, sweep, .. }| {
            let size = i64::from(quad.ty.size());
            let bytes =
                setup.by(function, Op::Mul, Type::I64, if sweep.stride == 0 { Operand::ONE } else { done }, size);
            let end = setup.by(function, Op::Add, Type::I64, sweep.start, size);
            (if sweep.stride < 0 { setup.binary(function, Op::Sub, Type::I64, end, bytes) } else { sweep.start }, bytes)
        });
        // The end of `b` must be at or below `a`, or as far above it as both together reach.
        let end = setup.binary(function, Op::Add, Type::I64, b, b_bytes);
        let reach = setup.binary(function, Op::Sub, Type::I64, end, a);
        let both = setup.binary(function, Op::Add, Type::I64, a_bytes, b_bytes);
        let [reach, both] = [reach, both].map(|value| setup.by(function, Op::Add, Type::I64, value, -1));
        setup.compare(function, Op::GeUnsigned, Type::I64, reach, both)
    }

    fn write_vector_loop(
        &mut self,
        [entry, vector_loop, after]: [BlockId; 3],
        copies: u32,
        done: Operand,
    ) -> Vec<Carried> {
        let pos = self.function.positions[self.function.body_start(self.evolution.shape.header)];
        let end = self.evolution.setup.by(self.function, Op::Mul, Type::I64, done, self.plan.direction);
        let index = self.function.new_temp(Type::I64).into();
        let mut body = VectorBody::new(self.function, &self.plan, &mut self.evolution, Emitter::new(pos));
        (0..copies).for_each(|copy| body.write_copy(index, copy));
        let VectorBody { function, mut code, carried, .. } = body;
        let next =
            code.by(function, Op::Add, Type::I64, index, self.plan.direction * i64::from(copies * self.plan.lanes));
        let has_more = code.compare(function, Op::Ne, Type::I64, next, end);
        code.push(Quad::new(Op::Branch, Type::BOOL, has_more, vector_loop.into(), after.into()));

        let recurrences = carried.iter().map(|carried| (carried.ty, carried.first, carried.latest, carried.phi));
        let phi = |(ty, first, next, result)| {
            (
                Quad::new(
                    Op::Phi,
                    ty,
                    function.new_edges([(entry, first), (vector_loop, next)]),
                    Operand::NONE,
                    result,
                ),
                pos,
            )
        };
        let phis: Vec<_> = recurrences.chain([(Type::I64, Operand::ZERO, next, index)]).map(phi).collect();
        write_block(function, vector_loop, phis.into_iter().chain(code.take()));
        self.end_block(entry, Quad::jump(vector_loop));
        carried
    }

    /// Defines the next value of each phi as the old loop would have left it after `done` iterations.
    fn define_next_values(&mut self, carried: &[Carried], done: Operand) {
        let (function, evolution) = (&mut *self.function, &mut self.evolution);
        let mut values = Vec::new();
        for &(phi, linear) in &self.plan.counters {
            values.push((phi, evolution.at(function, phi.ty, linear, done)));
        }
        for (&reduction, vector) in self.plan.reductions.iter().zip(carried) {
            values.push((reduction.phi, gather(function, evolution, reduction, vector, self.plan.lanes)));
        }
        for (phi, value) in values {
            let next = function.phi_input(&phi, evolution.shape.latch);
            evolution.setup.push(Quad::new(Op::Copy, phi.ty, value, Operand::NONE, next));
        }
    }
}

/// Combines the lanes of a reduction with its first value.
fn gather(
    function: &mut Function,
    evolution: &mut Evolution,
    Reduction { phi, op }: Reduction,
    vector: &Carried,
    lanes: u32,
) -> Operand {
    let (setup, first) = (&mut evolution.setup, function.phi_input(&phi, evolution.shape.preheader));
    (0..lanes).fold(first, |so_far, number| {
        let number = function.int(Type::I64, number.into());
        let lane = setup.emit(function, Op::Extract, [vector.ty, phi.ty], vector.latest, number);
        if op.is_comparison() {
            let keeps = setup.compare(function, op, phi.ty, so_far, lane);
            setup.select(function, phi.ty, keeps, [so_far, lane])
        } else {
            setup.binary(function, op, phi.ty, so_far, lane)
        }
    })
}
