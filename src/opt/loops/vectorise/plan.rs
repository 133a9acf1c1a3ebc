//! Decides whether a loop can run several iterations at once, and what each of its values then is.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::*;
use crate::opt::loops::closed_form::first_address;
use crate::opt::loops::evolution::{Evolution, Linear};
use crate::x64::{self, Features};

/// What stands for a scalar value in the vector loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The same in every lane.
    Uniform,
    /// Loaded from one address, the same in every lane.
    UniformLoad,
    /// A counter: each lane is a step ahead of the one before.
    Ramp(Linear),
    /// Its quad, done lane by lane.
    Lanes,
    /// A condition, as lanes of all ones or all zeros.
    Mask,
}

/// A phi that gathers a result in an order that makes no difference.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    pub phi: Quad,
    /// An arithmetic op or, for a minimum or maximum, the comparison under which the left value is kept.
    pub op: Op,
}

/// A load or store, and its address in the first iteration.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub quad: Quad,
    pub start: Operand,
    pub is_uniform: bool,
}

pub struct Plan {
    /// The size of every lane, and of every vector.
    pub lane_bytes: u32,
    pub vector_bytes: u32,
    /// The loop's quads, without its phis.
    pub body: Vec<Quad>,
    pub roles: FxHashMap<Operand, Role>,
    /// In the order of the body.
    pub accesses: Vec<Access>,
    pub counters: Vec<(Quad, Linear)>,
    pub reductions: Vec<Reduction>,
    features: Features,
}

impl Plan {
    pub fn new(function: &mut Function, evolution: &mut Evolution, features: Features) -> Option<Plan> {
        let shape = evolution.shape;
        let body: Vec<Quad> =
            shape.quads(function).copied().filter(|quad| quad.op != Op::Phi && !quad.op.is_terminator()).collect();
        let (mut counters, mut reductions) = (Vec::new(), Vec::new());
        for phi in shape.phis(function) {
            match evolution.linear(function, phi.ty, phi.result) {
                Some(linear) => counters.push((phi, linear)),
                None => reductions.push(reduction(function, evolution, &body, phi)?),
            }
        }
        let next = |reduction: &Reduction| (reduction.phi.ty, function.phi_input(&reduction.phi, shape.latch));
        let mut results: Vec<(Type, Operand)> = reductions.iter().map(next).collect();
        for effect in body.iter().filter(|quad| quad.has_effect()) {
            results.push((effect.op == Op::Store).then_some((effect.ty, effect.arg1))?);
        }
        let (lane_bytes, vector_bytes) =
            (results.first()?.0.size(), if features.contains(Features::V3) { 32 } else { 16 });
        let roles = reductions.iter().map(|reduction| (reduction.phi.result, Role::Lanes)).collect();
        let mut plan =
            Plan { lane_bytes, vector_bytes, body, roles, accesses: Vec::new(), counters, reductions, features };
        results.into_iter().try_for_each(|(ty, value)| plan.need_lanes(function, evolution, ty, value))?;
        plan.find_accesses(function, evolution)?;
        Some(plan)
    }

    pub fn lanes(&self) -> u32 {
        self.vector_bytes / self.lane_bytes
    }

    /// The vector of `lane`, if that has the size of every other lane.
    pub fn vector(&self, lane: Type) -> Option<Type> {
        lane.vector(self.vector_bytes).filter(|_| lane.size() == self.lane_bytes)
    }

    pub fn mask_type(&self) -> Type {
        Type::integer(self.lane_bytes).and_then(|lane| self.vector(lane)).expect("some vector has lanes of this size")
    }

    fn supports(&self, op: Op, lane: Type) -> Option<()> {
        x64::supports(op, self.vector(lane)?, self.features).then_some(())
    }

    fn need_lanes(
        &mut self,
        function: &mut Function,
        evolution: &mut Evolution,
        ty: Type,
        value: Operand,
    ) -> Option<()> {
        self.vector(ty)?;
        let Some(quad) = evolution.shape.definition(function, value) else {
            self.roles.insert(value, Role::Uniform);
            return Some(());
        };
        if let Some(&role) = self.roles.get(&value) {
            return (role != Role::Mask).then_some(());
        }
        let role = match (evolution.linear(function, ty, value), quad.op) {
            (Some(linear), _) => Role::Ramp(linear),
            (_, Op::Load) if evolution.shape.is_invariant(quad.arg1) => Role::UniformLoad,
            (_, Op::Load) => Role::Lanes,
            _ => self.need_arguments(function, evolution, quad).map(|()| Role::Lanes)?,
        };
        self.roles.insert(value, role);
        Some(())
    }

    fn need_arguments(&mut self, function: &mut Function, evolution: &mut Evolution, quad: Quad) -> Option<()> {
        let Quad { op, ty, arg1, arg2, .. } = quad;
        match op {
            Op::Select => {
                self.need_mask(function, evolution, arg1)?;
                function
                    .list(arg2)
                    .to_vec()
                    .into_iter()
                    .try_for_each(|arm| self.need_lanes(function, evolution, ty, arm))
            }
            Op::ZeroExtend if ty == Type::BOOL => self.need_mask(function, evolution, arg1),
            _ if op.is_comparison() || !op.is_pure() || op.may_fault() => None,
            _ => {
                self.supports(op, ty)?;
                self.need_lanes(function, evolution, ty, arg1)?;
                match op.info().fields[1] {
                    Field::Empty => Some(()),
                    // A shift has one count for all its lanes.
                    Field::Lane => arg2.as_small().filter(|&count| (count as u32) < ty.bits()).map(drop),
                    _ => self.need_lanes(function, evolution, ty, arg2),
                }
            }
        }
    }

    fn need_mask(&mut self, function: &mut Function, evolution: &mut Evolution, condition: Operand) -> Option<()> {
        if let Some(&role) = self.roles.get(&condition) {
            return (role == Role::Mask).then_some(());
        }
        let Quad { op, ty, arg1, arg2, .. } = evolution.shape.definition(function, condition)?;
        for argument in [arg1, arg2] {
            match op {
                Op::And | Op::Or | Op::Xor => self.need_mask(function, evolution, argument)?,
                _ if op.is_comparison() => {
                    self.supports(op, ty).and_then(|()| self.need_lanes(function, evolution, ty, argument))?
                }
                _ => return None,
            }
        }
        self.roles.insert(condition, Role::Mask);
        Some(())
    }

    fn find_accesses(&mut self, function: &mut Function, evolution: &mut Evolution) -> Option<()> {
        for &quad in &self.body {
            let role = if quad.op == Op::Store {
                Some(&Role::Lanes)
            } else {
                self.roles.get(&quad.result).filter(|_| quad.op == Op::Load)
            };
            let start = match role {
                Some(Role::UniformLoad) => {
                    evolution.setup.binary(function, Op::Add, Type::POINTER, quad.arg1, quad.arg2)
                }
                Some(_) => first_address(function, evolution, &quad)?,
                None => continue,
            };
            self.accesses.push(Access { quad, start, is_uniform: role == Some(&Role::UniformLoad) });
        }
        Some(())
    }
}

/// Floats are never reduced, since their sums depend on the order.
fn reduction(function: &Function, evolution: &Evolution, body: &[Quad], phi: Quad) -> Option<Reduction> {
    let shape = evolution.shape;
    let next = shape.definition(function, function.phi_input(&phi, shape.latch)).filter(|_| phi.ty.is_integer())?;
    let extremum = extremum(function, evolution, phi.result, &next);
    // The partial results: nothing else in the loop may depend on them.
    let mut partial = FxHashSet::from_iter([phi.result]);
    let mut gathering = extremum;
    for quad in body.iter().chain([function.terminator(shape.latch)]) {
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
fn extremum(function: &Function, evolution: &Evolution, best: Operand, next: &Quad) -> Option<Op> {
    let &[if_true, if_false] = function.list(next.arg2) else { return None };
    let comparison =
        evolution.shape.definition(function, next.arg1).filter(|quad| (Op::Lt..=Op::GeUnsigned).contains(&quad.op))?;
    let op = match (comparison.arg1, comparison.arg2) {
        pair if pair == (if_true, if_false) => comparison.op,
        pair if pair == (if_false, if_true) => comparison.op.swapped(),
        _ => return None,
    };
    // Which side `best` is on makes no difference to a minimum or a maximum.
    (next.op == Op::Select && (if_true == best) != (if_false == best)).then_some(op)
}
