//! Decides whether a loop can run several iterations at once, and what each of its values then is.

use rustc_hash::FxHashMap;

use super::reduction::{self, Reduction};
use crate::ir::*;
use crate::opt::loops::evolution::{Evolution, Linear, Sweep};
use crate::opt::loops::shape::Shape;
use crate::target::Target;

/// With fewer lanes than this, changing their size costs all that vectors gain.
const MIN_MIXED_LANES: u32 = 4;

/// What stands for a scalar of the loop in the vector loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A counter: each lane is a step ahead of the one before.
    Ramp(Linear),
    /// Its quad, done lane by lane.
    Lanes,
    /// A condition, as lanes of this integer type that are all ones or all zeros.
    Mask(Type),
}

/// A load or store.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub quad: Quad,
    pub sweep: Sweep,
    /// For a store that some iterations skip: the condition, and whether it stores when that is true.
    pub only_if: Option<(Operand, bool)>,
}

pub struct Plan {
    /// How many iterations run at once. Narrower values than the widest fill only the start of their vectors.
    pub lanes: u32,
    /// 1 if the loop goes up through memory, -1 if it goes down.
    pub direction: i64,
    /// The loop's quads, without phis and terminators.
    pub body: Vec<Quad>,
    pub roles: FxHashMap<Operand, Role>,
    /// In the order of the body.
    pub accesses: Vec<Access>,
    pub counters: Vec<(Quad, Linear)>,
    pub reductions: Vec<Reduction>,
}

impl Plan {
    pub fn new(function: &mut Function, evolution: &mut Evolution, target: Target) -> Option<Plan> {
        let shape = evolution.shape;
        let only_if = condition(function, shape)?;
        let (mut counters, mut reductions) = (Vec::new(), Vec::new());
        for phi in shape.phis(function) {
            match evolution.linear(function, phi.ty, phi.result) {
                Some(linear) => counters.push((phi, linear)),
                None => reductions.push(reduction::recognise(function, shape, phi)?),
            }
        }
        let is_work = |quad: &Quad| quad.op != Op::Phi && !quad.op.is_terminator();
        let body: Vec<Quad> = shape.quads(function).copied().filter(is_work).collect();
        let roles = reductions.iter().map(|reduction| (reduction.phi.result, Role::Lanes)).collect();
        let mut needs = Needs { function, evolution, roles, operations: Vec::new() };
        for Reduction { phi, .. } in &reductions {
            needs.lanes(phi.ty, needs.function.phi_input(phi, shape.latch))?;
        }
        for effect in body.iter().filter(|quad| quad.has_effect()) {
            (effect.op == Op::Store).then(|| needs.lanes(effect.ty, effect.arg1))??;
        }
        let accesses = needs.accesses(only_if)?;
        let mut directions = accesses.iter().map(|access| access.sweep.stride).filter(|&direction| direction != 0);
        let direction = directions.next().unwrap_or(1);
        let Needs { roles, operations, .. } = needs;
        let lanes = lane_count(&operations, target).filter(|_| directions.all(|other| other == direction))?;
        let plan = Plan { lanes, direction, body, roles, accesses, counters, reductions };
        let pays =
            |&(op, lane): &(Op, Type)| target.vector_cost(op, plan.vector(lane)).is_some_and(|it| it <= lanes + 2);
        operations.iter().all(pays).then_some(plan)
    }

    /// The vector that holds a value of type `lane` for each iteration.
    pub fn vector(&self, lane: Type) -> Type {
        lane.vector((self.lanes * lane.size()).max(16)).expect("the lane was found to fit a vector")
    }
}

/// The loop must be one block, or have one `if` with no `else` and no results. Gives the condition of that `if`.
fn condition(function: &Function, shape: Shape) -> Option<Option<(Operand, bool)>> {
    let &[header, arm, latch] = shape.blocks() else { return (shape.blocks().len() == 1).then_some(None) };
    let branch = function.terminator(header);
    let is_triangle = (branch.op, branch.ty) == (Op::Branch, Type::BOOL)
        && [branch.arg2, branch.result].contains(&latch.into())
        && *function.terminator(arm) == Quad::jump(latch)
        && latch == shape.latch;
    let can_always_run = |quad: &Quad| !quad.op.may_fault() && quad.op != Op::Phi;
    let has_result = function.block_quads(latch).iter().any(|quad| quad.op == Op::Phi);
    (is_triangle && function.block_quads(arm).iter().all(can_always_run) && !has_result)
        .then_some(Some((branch.arg1, branch.arg2 == arm.into())))
}

fn lane_count(operations: &[(Op, Type)], target: Target) -> Option<u32> {
    let sizes = || operations.iter().map(|(_, lane)| lane.size());
    let (narrowest, widest) = (sizes().min()?, sizes().max()?);
    let lanes = target.vector_size() / widest;
    (narrowest == widest || lanes >= MIN_MIXED_LANES).then_some(lanes)
}

/// The steps from one integer type to another, each of which doubles or halves the size.
pub fn resizing_steps(from: Type, to: Type) -> impl Iterator<Item = [Type; 2]> {
    let toward =
        move |ty: Type| Type::integer(if ty < to { ty.size() * 2 } else { ty.size() / 2 }).map(|next| [ty, next]);
    std::iter::successors((from != to).then(|| toward(from)).flatten(), move |&[_, ty]| {
        (ty != to).then(|| toward(ty))?
    })
}

/// The integer type of the same size.
pub fn mask_lane(lane: Type) -> Type {
    Type::integer(lane.size()).expect("the lane was found to fit a vector")
}

/// Works back from the loop's results to the values that must become vectors.
struct Needs<'a, 'b> {
    function: &'a mut Function,
    evolution: &'a mut Evolution<'b>,
    roles: FxHashMap<Operand, Role>,
    /// What the target must be able to do, and on which lanes.
    operations: Vec<(Op, Type)>,
}

impl Needs<'_, '_> {
    fn lanes(&mut self, ty: Type, value: Operand) -> Option<()> {
        ty.vector(16)?;
        self.operations.push((Op::Splat, ty));
        let Some(quad) = self.evolution.shape.definition(self.function, value) else { return Some(()) };
        if let Some(&role) = self.roles.get(&value) {
            return (!matches!(role, Role::Mask(_))).then_some(());
        }
        let role = match self.evolution.linear(self.function, ty, value) {
            Some(linear) => Role::Ramp(linear),
            None => self.arguments(quad, ty).map(|()| Role::Lanes)?,
        };
        self.roles.insert(value, role);
        Some(())
    }

    fn arguments(&mut self, quad: Quad, to: Type) -> Option<()> {
        let Quad { op, ty, arg1, arg2, .. } = quad;
        match op {
            Op::Load => Some(()),
            Op::Select => {
                self.function.list(arg2).to_vec().into_iter().try_for_each(|arm| self.lanes(ty, arm))?;
                self.mask_for(ty, arg1)
            }
            Op::ZeroExtend if ty == Type::BOOL && self.mask_for(to, arg1).is_some() => Some(()),
            Op::SignExtend | Op::ZeroExtend | Op::Truncate => {
                self.operations.extend(resizing_steps(ty, to).map(|[from, _]| (op, from)));
                self.lanes(ty, arg1)
            }
            Op::FloatToInt if to == Type::I64 => None,
            Op::X86 | Op::Extract | Op::ByteMask => None,
            _ if op.is_comparison() || !op.is_pure() || op.may_fault() || ty.size() != to.size() => None,
            _ => {
                self.lanes(ty, arg1)?;
                self.operations.push((op, ty));
                match op.info().fields[1] {
                    Field::Empty => Some(()),
                    // A shift has one count for all its lanes.
                    Field::Lane => arg2.as_small().filter(|&count| (count as u32) < ty.bits()).map(drop),
                    _ => self.lanes(ty, arg2),
                }
            }
        }
    }

    /// A mask that is to choose between lanes of type `ty`.
    fn mask_for(&mut self, ty: Type, condition: Operand) -> Option<()> {
        let (from, to) = (self.mask(condition)?, mask_lane(ty));
        let op = if from < to { Op::SignExtend } else { Op::Truncate };
        self.operations.extend(resizing_steps(from, to).map(|[from, _]| (op, from)));
        Some(())
    }

    fn mask(&mut self, condition: Operand) -> Option<Type> {
        if let Some(&role) = self.roles.get(&condition) {
            return if let Role::Mask(lane) = role { Some(lane) } else { None };
        }
        let Quad { op, ty, arg1, arg2, .. } = self.evolution.shape.definition(self.function, condition)?;
        let lane = match op {
            Op::And | Op::Or | Op::Xor => self.mask(arg1).filter(|&lane| self.mask_for(lane, arg2).is_some())?,
            _ if op.is_comparison() => {
                [arg1, arg2].into_iter().try_for_each(|argument| self.lanes(ty, argument))?;
                self.operations.push((op, ty));
                mask_lane(ty)
            }
            _ => return None,
        };
        self.roles.insert(condition, Role::Mask(lane));
        Some(lane)
    }

    fn accesses(&mut self, condition: Option<(Operand, bool)>) -> Option<Vec<Access>> {
        let blocks = self.evolution.shape.blocks();
        let is_access = |quad: &&Quad| matches!(quad.op, Op::Load | Op::Store);
        let in_block = |place: usize| {
            self.function
                .block_quads(blocks[place])
                .iter()
                .filter(is_access)
                .map(move |&quad| (quad, condition.filter(|_| place == 1)))
        };
        let all: Vec<_> = (0..blocks.len()).flat_map(in_block).collect();
        for (store, (condition, _)) in all.iter().filter_map(|&(quad, only_if)| Some((quad, only_if?))) {
            // The lanes that are skipped are read and written back, so they must be ones that the loop touches anyway.
            let place = |quad: &Quad| (quad.address(), quad.arg2, quad.ty);
            all.iter().find(|(quad, only_if)| only_if.is_none() && place(quad) == place(&store))?;
            self.mask_for(store.ty, condition)?;
        }
        let needed = all.into_iter().filter(|(quad, _)| quad.op == Op::Store || self.roles.contains_key(&quad.result));
        let describe = |(quad, only_if): (Quad, _)| {
            let sweep = self
                .evolution
                .sweep(self.function, &quad)
                .filter(|sweep| sweep.stride.abs() == 1 || sweep.stride == 0 && quad.op == Op::Load)?;
            Some(Access { quad, sweep, only_if })
        };
        needed.map(describe).collect()
    }
}
