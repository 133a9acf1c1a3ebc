//! Describes each access of a nest as a grid of addresses, and tests that the outer loop's iterations are independent.

use super::nest::Nest;
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::loops::affine::{Affine, Term};
use crate::opt::loops::are_apart;
use crate::opt::loops::emitter::Emitter;
use crate::opt::loops::evolution::{Basis, Evolution, Extension, Linear};

/// With steps and counts below this, the extent of a grid cannot wrap.
const MODEST: i64 = 1 << 30;

/// In iteration `j` of the outer loop and `k` of the inner, the address is `start + j * outer_step + k * inner_step`.
struct Grid {
    quad: Quad,
    address: Affine,
    start: Operand,
    outer_step: Operand,
    inner_step: Operand,
}

pub struct Grids {
    grids: Vec<Grid>,
    /// The numbers of the last iterations.
    outer_last: Operand,
    inner_last: Operand,
}

impl Grids {
    pub fn new<'a>(
        function: &mut Function,
        nest: &Nest<'a>,
        outer: &mut Evolution<'a>,
        outer_last: Operand,
    ) -> Option<Grids> {
        let mut inner = Evolution::new(function, nest.inner, Basis::Iteration);
        // Only uniform values are asked about, so the inner loop's setup code can run before the outer loop.
        let inner_last = inner.trip_count(function)?.exact(function, &mut inner.setup)?;
        outer.setup.append(&mut inner.setup);
        let mut grids = Vec::new();
        for quad in [&nest.before, &nest.inside, &nest.after].into_iter().flatten() {
            if quad.address().is_some() {
                grids.push(Grid::new(function, nest, [outer, &mut inner], quad)?);
            }
        }
        Some(Grids { grids, outer_last, inner_last })
    }

    /// How far an access moves in each iteration of the outer loop, if that is a constant.
    pub fn outer_step(&self, access: &Quad) -> Option<i64> {
        Some(self.grids.iter().find(|grid| grid.quad == *access)?.outer_step.as_small()?.into())
    }

    /// Whether the outer loop goes along memory, while the inner one takes longer steps or gathers a float.
    pub fn has_columns(&self) -> bool {
        let is_along = |step: Operand, grid: &Grid| step.as_small() == Some(grid.quad.ty.size() as i32);
        let moving = || self.grids.iter().filter(|grid| grid.inner_step != Operand::ZERO);
        moving().any(|grid| is_along(grid.outer_step, grid))
            && moving().all(|grid| is_along(grid.outer_step, grid) || grid.outer_step == Operand::ZERO)
    }

    /// Has `setup` require that no store of one outer iteration meets an access of the next `copies - 1`.
    pub fn require_independence(
        &self,
        function: &mut Function,
        setup: &mut Emitter,
        aliases: &Aliases,
        copies: usize,
    ) -> Option<()> {
        let mut all_numbers = setup.binary(function, Op::Or, Type::I64, self.outer_last, self.inner_last);
        let mut conditions = Vec::new();
        for (place, store) in self.grids.iter().enumerate().filter(|(_, grid)| grid.quad.op == Op::Store) {
            conditions.push(store.has_separate_columns(function, setup, copies)?);
            for (other_place, other) in self.grids.iter().enumerate() {
                let is_same = other.address == store.address && other.quad.ty == store.quad.ty;
                let is_done = other.quad.op == Op::Store && other_place < place;
                if is_same || is_done || are_apart(function, aliases, &store.quad, &other.quad) {
                    continue;
                }
                for step in [store.outer_step, store.inner_step, other.outer_step, other.inner_step] {
                    all_numbers = setup.binary(function, Op::Or, Type::I64, all_numbers, step);
                }
                let extents = [store, other].map(|grid| self.extent(function, setup, grid));
                conditions.push(setup.are_disjoint(function, extents));
            }
        }
        conditions.push(setup.is_below(function, Type::I64, all_numbers, MODEST));
        conditions.into_iter().try_for_each(|condition| setup.require(condition))
    }

    /// The lowest address of a grid whose steps are not negative, and how many bytes it spans.
    fn extent(&self, function: &mut Function, setup: &mut Emitter, grid: &Grid) -> (Operand, Operand) {
        let across = setup.binary(function, Op::Mul, Type::I64, self.outer_last, grid.outer_step);
        let down = setup.binary(function, Op::Mul, Type::I64, self.inner_last, grid.inner_step);
        let last = setup.binary(function, Op::Add, Type::I64, across, down);
        (grid.start, setup.by(function, Op::Add, Type::I64, last, grid.quad.ty.size().into()))
    }
}

impl Grid {
    fn new(function: &mut Function, nest: &Nest, [outer, inner]: [&mut Evolution; 2], quad: &Quad) -> Option<Grid> {
        let address = Affine::of_access(function, nest.outer.defs, quad);
        let start = function.int(Type::I64, address.constant);
        let mut grid =
            Grid { quad: *quad, address: address.clone(), start, outer_step: Operand::ZERO, inner_step: Operand::ZERO };
        for Term { value, factor } in address.terms {
            let is_inner = !nest.inner.is_invariant(value);
            // After the inner loop, its counter stands still at its last value.
            if is_inner && !(nest.is_uniform(value) && nest.inside.contains(quad)) {
                return None;
            }
            let Linear { start, step } = as_word(function, if is_inner { inner } else { outer }, value)?;
            outer.setup.append(&mut inner.setup);
            let moving = if is_inner { &mut grid.inner_step } else { &mut grid.outer_step };
            for (sum, part) in [(&mut grid.start, start), (moving, step)] {
                let scaled = outer.setup.by(function, Op::Mul, Type::I64, part, factor);
                *sum = outer.setup.binary(function, Op::Add, Type::I64, *sum, scaled);
            }
        }
        Some(grid)
    }

    /// The condition that `copies` neighbouring outer iterations never store to the same bytes.
    fn has_separate_columns(&self, function: &mut Function, setup: &mut Emitter, copies: usize) -> Option<Operand> {
        let step = i64::from(self.outer_step.as_small()?);
        if step < self.quad.ty.size().into() {
            return None;
        }
        if self.inner_step == Operand::ZERO {
            return Some(Operand::ONE);
        }
        let width = function.int(Type::I64, step * copies as i64);
        Some(setup.compare(function, Op::Ge, Type::I64, self.inner_step, width))
    }
}

/// A term of an address, which stands for its sign extension if it is narrow.
fn as_word(function: &mut Function, evolution: &mut Evolution, value: Operand) -> Option<Linear> {
    match value.as_temp().map_or(Type::I64, |temp| function.temps[temp].ty) {
        Type::I64 => evolution.linear(function, Type::I64, value),
        narrow => evolution.extended(function, narrow, value, Extension { op: Op::SignExtend, to: Type::I64 }),
    }
}
