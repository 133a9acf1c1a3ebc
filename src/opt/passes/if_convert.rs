//! Replaces a short branch with a choice between two values, which the processor cannot mispredict.
//!
//! ```text
//! b1: branch t1, b2, b3       ->      b1: t2 = neg a
//! b2: t2 = neg a; jump b3                 t4 = select t1, t2, a; jump b3
//! b3: t3 = phi b1: a, b2: t2          b3: t3 = phi b1: t4
//! ```
//!
//! Both sides then always run, so they may hold only what cannot fault and has no effect, or an overflow check, which is
//! made to pass when its side is not chosen.
//!
//! It also joins two tests of one value, as in `'0' <= c && c <= '9'`, so that they can become one.
//! Allen, Kennedy, Porterfield and Warren, "Conversion of Control Dependence to Data Dependence" (1983).

use std::ops::Range;

use index_vec::index_vec;

use crate::ir::*;
use crate::opt::analysis::{Defs, is_harmless, only};
use crate::opt::edit::{Insertions, rename_predecessor, set_terminator};
use crate::opt::tuning::if_convert::*;
use crate::opt::{Context, variables};
use crate::target::Target;

/// Where a branch goes if its condition is true, and where if it is false, are sides 0 and 1 of each pair here.
type Side = usize;

/// A phi of the join, and what it takes from each side.
struct Choice {
    index: usize,
    values: [Operand; 2],
}

/// A branch whose sides meet again at once.
struct Diamond {
    /// The last block of each side before the join. For a side that is empty, it is the block of the branch.
    sides: [BlockId; 2],
    join: BlockId,
    choices: Vec<Choice>,
}

/// A block that does nothing but the second half of a test for a range.
struct SecondTest {
    /// The side of the first branch that leads to it.
    side: Side,
    /// The index of its comparison.
    index: usize,
    targets: [BlockId; 2],
}

/// What must lie on the way from one value to another.
#[derive(Clone, Copy, PartialEq)]
enum Through {
    Anything,
    Load,
}

struct Converter<'a> {
    function: &'a mut Function,
    flow: &'a Flow,
    defs: &'a Defs,
    insertions: Insertions,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, forest, defs) = (context.flow(function), context.forest(function), context.defs(function));
    let mut converter = Converter { defs: &defs, function, flow: &flow, insertions: Insertions::default() };
    // A block that gains quads is judged again only in the next run.
    let mut is_changed = index_vec![false; converter.function.blocks.len()];
    for &block in flow.order.iter().rev() {
        let function = &*converter.function;
        if function.terminator(block).op != Op::Branch
            || function.successors(block).any(|to| is_changed[to] && flow.predecessors(to).len() == 1)
        {
            continue;
        }
        let budget = if forest.depth(block) > 0 { BUDGET } else { BUDGET_OUTSIDE_LOOPS };
        if let Some(diamond) = converter.diamond(block)
            && converter.cost(block, &diamond).is_some_and(|cost| cost <= budget)
            && !converter.is_search(block, &diamond)
            && !converter.delays_next_turn(block, &diamond)
        {
            converter.flatten(block, diamond);
            is_changed[block] = true;
        } else if let Some(second) = converter.second_test(block) {
            converter.join_tests(block, second);
            is_changed[block] = true;
        }
    }
    let changed = is_changed.iter().any(|&is_changed| is_changed);
    converter.insertions.apply(function);
    if changed {
        context.mend_flow(function);
    }
    changed
}

impl Converter<'_> {
    /// Where `block` branches to, if it has two different ways to go.
    fn targets(&self, block: BlockId) -> Option<[BlockId; 2]> {
        let branch = self.function.terminator(block);
        if branch.op != Op::Branch || branch.arg2 == branch.result {
            return None;
        }
        Some([branch.arg2.as_block()?, branch.result.as_block()?])
    }

    /// The indices of the quads that one side of the branch in `block` has to itself.
    fn own_quads(&self, block: BlockId, side: BlockId) -> Range<usize> {
        if side == block {
            0..0
        } else {
            self.function.blocks[side].start as usize..self.function.terminator_index(side)
        }
    }

    fn diamond(&self, block: BlockId) -> Option<Diamond> {
        let (function, targets) = (&*self.function, self.targets(block)?);
        let [(yes, join), (no, other_join)] = targets.map(|target| match function.jump_target(target) {
            Some(join) if self.flow.predecessors(target).len() == 1 => (target, join),
            _ => (block, target),
        });
        // A branch with one cold side is easy to predict.
        let is_lopsided =
            targets.iter().any(|&target| function.blocks[target].is_cold != function.blocks[block].is_cold);
        if join != other_join || is_lopsided || self.flow.predecessors(join).len() > MAX_JOINED_PATHS {
            return None;
        }
        let sides = [yes, no];
        let choice = |(index, phi)| Choice { index, values: sides.map(|side| function.phi_input(phi, side)) };
        Some(Diamond { sides, join, choices: function.phis(join).map(choice).collect() })
    }

    /// What it costs to run both sides and choose; nothing if that cannot be done.
    fn cost(&self, block: BlockId, diamond: &Diamond) -> Option<u32> {
        let function = &*self.function;
        let mut total = 0;
        for side in diamond.sides {
            for quad in &function.quads[self.own_quads(block, side)] {
                total += speculation_cost(function, quad)?;
            }
        }
        let condition = self.defs.quad(function, function.terminator(block).arg1);
        for choice in &diamond.choices {
            total += self.choice_cost(function.quads[choice.index].ty, choice.values, condition)?;
        }
        Some(total)
    }

    /// A choice between floats pays only if it is by a comparison of floats, which is seldom easy to predict.
    fn choice_cost(&self, ty: Type, values: [Operand; 2], condition: Option<Quad>) -> Option<u32> {
        if values[0] == values[1] {
            return Some(0);
        }
        if !matches!(ty, Type::F32 | Type::F64) {
            return ty.is_integer().then_some(2);
        }
        let test = condition.filter(|test| test.op.is_comparison() && test.ty == ty)?;
        if matches!(test.op, Op::Lt | Op::Gt) && (values == [test.arg1, test.arg2] || values == [test.arg2, test.arg1])
        {
            return Some(1);
        }
        // A mask takes several cycles, which the next turn of a loop should not have to wait for.
        let is_awaited = values.iter().any(|&value| self.is_carried_float(value, MAX_FLOAT_DEPTH));
        (!is_awaited).then_some(BLEND_COST)
    }

    /// Whether `value` is computed, within `depth` steps, from a float that goes round a loop.
    fn is_carried_float(&self, value: Operand, depth: u32) -> bool {
        let Some(def) = self.defs.quad(self.function, value).filter(|def| def.ty.is_float()) else { return false };
        if def.op == Op::Phi {
            return self.defs.block(value).is_some_and(|home| self.flow.starts_cycle(home));
        }
        let mut is_carried = false;
        if depth > 0 {
            self.function.for_each_input(&def, |input| is_carried |= self.is_carried_float(input, depth - 1));
        }
        is_carried
    }

    fn flatten(&mut self, block: BlockId, Diamond { sides, join, choices }: Diamond) {
        let (end, flag) = (self.function.terminator_index(block), self.flag(block));
        for side in [0, 1] {
            for index in self.own_quads(block, sides[side]) {
                self.speculate(index, end, flag, side);
            }
        }
        for Choice { index, values } in choices {
            let phi = self.function.quads[index];
            let value = if values[0] == values[1] { values[0] } else { self.select(end, phi.ty, flag, values) };
            let mut edges: Vec<_> = self.function.edges(phi.arg1).filter(|(from, _)| !sides.contains(from)).collect();
            edges.push((block, value));
            self.function.quads[index].arg1 = self.function.new_edges(edges);
        }
        set_terminator(self.function, block, Quad::jump(join));
    }

    /// Whether the branch looks like `if a[i] < a[best] { best = i }`. That is seldom taken, and without it each turn
    /// would have to wait for the load of the turn before.
    fn is_search(&self, block: BlockId, diamond: &Diamond) -> bool {
        let condition = self.function.terminator(block).arg1;
        let is_carried = |value| {
            self.defs.made_by(self.function, Op::Phi, value).is_some()
                && self.defs.block(value).is_some_and(|home| self.flow.starts_cycle(home))
        };
        let differing = || diamond.choices.iter().map(|choice| choice.values).filter(|[yes, no]| yes != no);
        // `keeping` is the side on which nothing better has been found, and the loop's variables stay as they are.
        [0, 1].into_iter().any(|keeping: Side| {
            let is_best = |values: [Operand; 2]| {
                let (kept, found) = (values[keeping], values[1 - keeping]);
                self.depends(condition, kept, Through::Load, MAX_DEPTH)
                    && !self.depends(found, kept, Through::Anything, MAX_DEPTH)
            };
            differing().all(|values| is_carried(values[keeping])) && differing().any(is_best)
        })
    }

    /// Whether the condition takes long to compute from what the turn before has chosen. With a branch, the processor
    /// would guess and go on.
    fn delays_next_turn(&self, block: BlockId, diamond: &Diamond) -> bool {
        let (function, condition) = (&*self.function, self.function.terminator(block).arg1);
        diamond.choices.iter().filter(|choice| choice.values[0] != choice.values[1]).any(|choice| {
            let (chosen, mut budget) = (function.quads[choice.index].result, MAX_TIMED_QUADS);
            self.cycles_from(chosen, condition, &mut budget).is_some_and(|cycles| cycles >= SLOW_CONDITION)
        })
    }

    /// The cycles of arithmetic from a phi that takes `chosen` round a loop to `value`, if one leads to the other.
    fn cycles_from(&self, chosen: Operand, value: Operand, budget: &mut u32) -> Option<u32> {
        let def = self.defs.quad(self.function, value)?;
        *budget = budget.checked_sub(1)?;
        if def.op == Op::Phi {
            let is_header = self.defs.block(value).is_some_and(|home| self.flow.starts_cycle(home));
            let mut inputs = self.function.edges(def.arg1).take(MAX_JOINED_PATHS);
            return (is_header && inputs.any(|(_, input)| input == chosen)).then_some(0);
        }
        if !def.op.is_pure() {
            return None;
        }
        let before = self.cycles_from(chosen, def.arg1, budget).max(self.cycles_from(chosen, def.arg2, budget))?;
        Some(before + Target::latency(&def))
    }

    /// Whether `value` is computed from `source` within `depth` steps.
    fn depends(&self, value: Operand, source: Operand, through: Through, depth: u32) -> bool {
        if value == source && through == Through::Anything {
            return true;
        }
        let Some(def) = self.defs.quad(self.function, value) else { return false };
        if depth == 0 || !def.op.is_pure() && def.op != Op::Load {
            return false;
        }
        let through = if def.op == Op::Load { Through::Anything } else { through };
        self.depends(def.arg1, source, through, depth - 1) || self.depends(def.arg2, source, through, depth - 1)
    }

    /// The condition of the branch that ends `block`, as 0 or 1.
    fn flag(&mut self, block: BlockId) -> Operand {
        let (index, branch) = (self.function.terminator_index(block), *self.function.terminator(block));
        self.insertions.define(
            self.function,
            index,
            Quad::new(Op::Ne, branch.ty, branch.arg1, Operand::ZERO, Operand::NONE),
            Type::BOOL,
        )
    }

    fn select(&mut self, index: usize, ty: Type, flag: Operand, values: [Operand; 2]) -> Operand {
        let values = self.function.new_list(values);
        self.insertions.binary(self.function, index, Op::Select, ty, [flag, values])
    }

    /// Moves a quad from one side of the branch at `end` to before it.
    fn speculate(&mut self, index: usize, end: usize, flag: Operand, side: Side) {
        let mut quad = std::mem::replace(&mut self.function.quads[index], Quad::NOP);
        if let Some((op, _)) = quad.op.guarded() {
            // When its side is not taken, the check gets a 0 with which nothing overflows.
            let (ty, operand) = (quad.ty, if op == Op::Sub { &mut quad.arg2 } else { &mut quad.arg1 });
            let mut values = [Operand::ZERO; 2];
            values[side] = *operand;
            *operand = self.select(end, ty, flag, values);
        }
        self.insertions.before(end, quad, variables::moved(self.function, index, end));
    }

    /// Has `block` make both tests, and branch once on whether both lead away from the target that they share.
    fn join_tests(&mut self, block: BlockId, SecondTest { side, index, targets: second_targets }: SecondTest) {
        let (targets, end) = (self.targets(block).expect("it branches"), self.function.terminator_index(block));
        let (first, next, shared) = (self.function.terminator(block).arg1, targets[side], targets[1 - side]);
        let second_side = Side::from(second_targets[0] == shared);
        let second = std::mem::replace(&mut self.function.quads[index], Quad::NOP);
        self.insertions.before(end, second, variables::moved(self.function, index, end));
        let flags = [(first, side), (second.result, second_side)].map(|(flag, side)| {
            let flip = if side == 0 { Operand::ZERO } else { Operand::ONE };
            self.insertions.binary(self.function, end, Op::Xor, Type::BOOL, [flag, flip])
        });
        let both = self.insertions.binary(self.function, end, Op::And, Type::BOOL, flags);
        let onward = second_targets[second_side];
        set_terminator(self.function, block, Quad::new(Op::Branch, Type::BOOL, both, onward.into(), shared.into()));
        rename_predecessor(self.function, onward, next, block);
    }

    /// The comparison with a constant that `block` branches on.
    fn constant_test(&self, block: BlockId) -> Option<Quad> {
        let test = self.defs.quad(self.function, self.function.terminator(block).arg1)?;
        (test.op.is_comparison() && self.function.as_int(test.arg2).is_some()).then_some(test)
    }

    /// A successor of `block` that only compares the same value with another constant, and shares a target with it.
    fn second_test(&self, block: BlockId) -> Option<SecondTest> {
        let (targets, first) = (self.targets(block)?, self.constant_test(block)?);
        [0, 1].into_iter().find_map(|side| self.second_test_on(side, block, &first, targets))
    }

    fn second_test_on(&self, side: Side, block: BlockId, first: &Quad, targets: [BlockId; 2]) -> Option<SecondTest> {
        let (function, next, shared) = (&*self.function, targets[side], targets[1 - side]);
        let (index, second) = only(function.without_nops(self.own_quads(block, next)))?;
        let targets = self.targets(next)?;
        let is_alone = self.flow.predecessors(next).len() == 1 && self.constant_test(next) == Some(*second);
        if !is_alone || second.arg1 != first.arg1 || !targets.contains(&shared) {
            return None;
        }
        // Two tests for equality make a range only if their constants are neighbours.
        let is_range = match [first, second].map(|test| matches!(test.op, Op::Eq | Op::Ne)) {
            [true, true] => function.as_int(first.arg2)?.abs_diff(function.as_int(second.arg2)?) == 1,
            [first_is_equality, second_is_equality] => first_is_equality == second_is_equality,
        };
        let is_small = targets.iter().all(|&target| self.flow.predecessors(target).len() <= MAX_JOINED_PATHS);
        let agrees = |(_, phi): (usize, &Quad)| function.phi_input(phi, block) == function.phi_input(phi, next);
        (is_range && is_small && function.phis(shared).all(agrees)).then_some(SecondTest { side, index, targets })
    }
}

/// What it costs to run `quad` whichever way the branch goes; nothing if that cannot be done.
fn speculation_cost(function: &Function, quad: &Quad) -> Option<u32> {
    let is_float = matches!(quad.ty, Type::F32 | Type::F64);
    match quad.op {
        Op::Nop | Op::Truncate | Op::IntToPointer | Op::PointerToInt => Some(0),
        op if op.guarded().is_some() => Some(1),
        Op::Select | Op::Neg | Op::FloatAbs if is_float => Some(Target::cost(quad)),
        // A `select` has counted its own test.
        op if op.is_comparison() && is_float => Some(0),
        _ if !is_harmless(function, quad) || !quad.ty.is_integer() => None,
        _ => Some(Target::cost(quad)),
    }
}
