//! Runs several iterations of a simple counted loop at once, in vector registers.
//!
//! ```text
//! for i in 0..n { c[i] += k * b[i] }
//! if c and b are apart { for i in (0..n & -4).step(4) { c[i..i + 4] += k * b[i..i + 4] } };  the old loop for the rest
//! ```
//!
//! Allen and Kennedy, "Automatic Translation of FORTRAN Programs to Vector Form" (1987), with the dependences that
//! alias analysis cannot settle tested when the loop is reached. The loop is one block, and its lanes have one size.

mod body;
mod plan;

use index_vec::IndexVec;

use self::body::{Carried, VectorBody};
use self::plan::{Access, Plan, Reduction};
use super::Loops;
use super::emitter::Emitter;
use super::evolution::{Basis, Evolution, Rounds, Shape, live_out};
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::edit::{Duplicator, new_block, retarget, write_block};

const MAX_QUADS: usize = 120;
/// A body up to this size is written twice, to halve the cost of going round.
const MAX_DOUBLED_QUADS: usize = 24;
const MAX_OVERLAP_TESTS: usize = 12;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut shapes = loops.shapes(function);
    shapes.retain(|shape| is_one_small_block(function, shape));
    if shapes.is_empty() {
        return false;
    }
    let (aliases, is_live_out) =
        (Aliases::new(function, loops.flow, loops.facts), live_out(function, loops.forest, &loops.defs));
    let mut duplicator = Duplicator::default();
    for shape in shapes {
        let mut evolution = Evolution::new(function, shape, Basis::Iteration);
        let Some(rounds) = evolution.rounds(function) else { continue };
        if let Some(plan) = Plan::new(function, &mut evolution, loops.features) {
            Vectoriser { function, evolution, plan }.run(rounds, &aliases, &is_live_out, &mut duplicator);
        }
    }
    super::finish(function, duplicator)
}

/// Whether the loop's operations can be done in vectors.
pub(super) fn is_suitable(function: &mut Function, shape: Shape, loops: &Loops) -> bool {
    let mut evolution = Evolution::new(function, shape, Basis::Iteration);
    is_one_small_block(function, &shape) && Plan::new(function, &mut evolution, loops.features).is_some()
}

fn is_one_small_block(function: &Function, shape: &Shape) -> bool {
    shape.header == shape.latch && shape.is_small_leaf(function, MAX_QUADS)
}

struct Vectoriser<'a> {
    function: &'a mut Function,
    evolution: Evolution<'a>,
    plan: Plan,
}

impl Vectoriser<'_> {
    fn run(
        mut self,
        rounds: Rounds,
        aliases: &Aliases,
        is_live_out: &IndexVec<TempId, bool>,
        duplicator: &mut Duplicator,
    ) -> Option<()> {
        let shape = self.evolution.shape;
        // Only the next values of phis can be worked out afterwards. For any other, the old loop has the last turn.
        let nexts: Vec<Operand> =
            shape.phis(self.function).iter().map(|phi| self.function.phi_input(phi, shape.latch)).collect();
        let needs_last_turn = shape
            .quads(self.function)
            .filter_map(Quad::defined)
            .any(|temp| is_live_out[temp] && !nexts.contains(&temp.into()));
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        let available = setup.by(function, Op::Add, Type::I64, rounds.count, (!needs_last_turn).into());
        let lanes = i64::from(self.plan.lanes());
        let is_long = function
            .as_int(available)
            .is_none_or(|available| available % (2 * lanes) < lanes || available > 16 * lanes);
        let copies = if is_long && self.plan.body.len() <= MAX_DOUBLED_QUADS { 2 } else { 1 };
        let done = setup.by(function, Op::And, Type::I64, available, -lanes * i64::from(copies));
        let bytes = setup.by(function, Op::Mul, Type::I64, done, self.plan.lane_bytes.into());
        let has_work = setup.compare(function, Op::Ne, Type::I64, done, Operand::ZERO);
        let can_start = setup.both(function, rounds.is_valid, has_work);
        let can_start =
            self.test_overlaps(can_start, bytes, aliases).filter(|&can_start| can_start != Operand::ZERO)?;

        let [guard, entry, vector_loop, after] = [(); 4].map(|()| new_block(self.function, shape.preheader));
        self.end_block(guard, Quad::new(Op::Branch, Type::BOOL, can_start, entry.into(), shape.header.into()));
        let carried = self.write_vector_loop([entry, vector_loop, after], copies, bytes);
        self.define_next_values(&carried, done);
        let exit = shape.test(self.function).expect("the loop was counted").exit;
        let has_rest = self.evolution.setup.compare(self.function, Op::Ne, Type::I64, done, available);
        let rest = Quad::new(Op::Branch, Type::BOOL, has_rest, shape.header.into(), exit.into());
        self.end_block(after, if needs_last_turn { Quad::jump(shape.header) } else { rest });

        retarget(self.function, shape.preheader, shape.header, guard);
        duplicator.stand_in(guard, shape.preheader);
        duplicator.stand_in(after, shape.latch);
        Some(())
    }

    /// Gives `block` the setup code so far.
    fn end_block(&mut self, block: BlockId, terminator: Quad) {
        self.evolution.setup.push(terminator);
        write_block(self.function, block, self.evolution.setup.take());
    }

    /// Adds to `condition` that the vector loop, which sweeps `bytes` of each array, keeps every dependence.
    fn test_overlaps(&mut self, mut condition: Operand, bytes: Operand, aliases: &Aliases) -> Option<Operand> {
        let (accesses, mut tests) = (self.plan.accesses.clone(), 0);
        for (place, &later) in accesses.iter().enumerate() {
            for &earlier in &accesses[..place] {
                let has_store = earlier.quad.op == Op::Store || later.quad.op == Op::Store;
                if has_store && !super::are_apart(self.function, aliases, &earlier.quad, &later.quad) {
                    let is_safe = self.keeps_order(earlier, later, bytes);
                    tests += usize::from(is_safe != Operand::ONE);
                    condition = self.evolution.setup.both(self.function, condition, is_safe);
                }
            }
        }
        (tests <= MAX_OVERLAP_TESTS).then_some(condition)
    }

    fn keeps_order(&mut self, earlier: Access, later: Access, bytes: Operand) -> Operand {
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        let (from, to) = if earlier.is_uniform { (later, earlier) } else { (earlier, later) };
        let distance = match super::address_of(&from.quad) == super::address_of(&to.quad) {
            true => setup.binary(function, Op::Sub, Type::I64, to.quad.arg2, from.quad.arg2),
            false => setup.binary(function, Op::Sub, Type::I64, to.start, from.start),
        };
        // A value loaded again and again must lie outside all that is stored. Otherwise the only danger is that the
        // later access runs just ahead of the earlier one, by less than a vector.
        let (slack, width) = match to.is_uniform {
            true => (i64::from(self.plan.lane_bytes) - 1, bytes),
            false => (-1, function.int(Type::I64, self.plan.vector_bytes.into())),
        };
        let [distance, width] = [distance, width].map(|value| setup.by(function, Op::Add, Type::I64, value, slack));
        setup.compare(function, Op::GeUnsigned, Type::I64, distance, width)
    }

    fn write_vector_loop(
        &mut self,
        [entry, vector_loop, after]: [BlockId; 3],
        copies: u32,
        bytes: Operand,
    ) -> Vec<Carried> {
        let pos = self.function.positions[self.function.body_start(self.evolution.shape.header)];
        let offset = self.function.new_temp(Type::I64).into();
        let mut body = VectorBody::new(self.function, &self.plan, &mut self.evolution, Emitter::new(pos));
        (0..copies).for_each(|copy| body.write_copy(offset, copy * self.plan.vector_bytes));
        let VectorBody { function, mut code, carried, .. } = body;
        let next = code.by(function, Op::Add, Type::I64, offset, (copies * self.plan.vector_bytes).into());
        let has_more = code.compare(function, Op::Ne, Type::I64, next, bytes);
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
        let phis: Vec<_> = recurrences.chain([(Type::I64, Operand::ZERO, next, offset)]).map(phi).collect();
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
            values.push((reduction.phi, gather(function, evolution, reduction, vector)));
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
) -> Operand {
    let (setup, first) = (&mut evolution.setup, function.phi_input(&phi, evolution.shape.preheader));
    (0..vector.ty.size() / phi.ty.size()).fold(first, |so_far, number| {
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
