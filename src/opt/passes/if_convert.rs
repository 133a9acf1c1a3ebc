//! Replaces a short branch with a choice between two values, which the processor cannot mispredict.
//!
//! ```text
//! b1: branch t1, b2, b3       ->      b1: t2 = neg a
//! b2: t2 = neg a; jump b3                 t4 = select t1, t2, a; jump b3
//! b3: t3 = phi b1: a, b2: t2          b3: t3 = phi b1: t4
//! ```
//!
//! It also joins two tests of one value, as in `'0' <= c && c <= '9'`, so that they can become one.
//! Allen, Kennedy, Porterfield and Warren, "Conversion of Control Dependence to Data Dependence" (1983).

use index_vec::index_vec;

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Defs, is_harmless, only};
use crate::opt::edit::{Insertions, rename_predecessor, set_terminator};
use crate::opt::tuning::if_convert::*;
use crate::target::Target;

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
        if function.terminator(block).op == Op::Branch
            && function.successors(block).all(|to| !is_changed[to] || flow.predecessors(to).len() > 1)
        {
            let budget = if forest.depth(block) > 0 { BUDGET } else { BUDGET_OUTSIDE_LOOPS };
            is_changed[block] = converter.flatten(block, budget).or_else(|| converter.join_tests(block)).is_some();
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
    fn targets(&self, block: BlockId) -> Option<[BlockId; 2]> {
        let branch = self.function.terminator(block);
        Some([branch.arg2.as_block()?, branch.result.as_block()?])
            .filter(|[yes, no]| yes != no && branch.op == Op::Branch)
    }

    fn body(&self, block: BlockId) -> std::ops::Range<usize> {
        self.function.blocks[block].start as usize..self.function.terminator_index(block)
    }

    fn flatten(&mut self, block: BlockId, budget: u32) -> Option<()> {
        let (function, targets) = (&*self.function, self.targets(block)?);
        // For each side, the last block before the join and the join itself.
        let [yes, no] = targets.map(|target| match function.jump_target(target) {
            Some(join) if self.flow.predecessors(target).len() == 1 => (target, join),
            _ => (block, target),
        });
        let (sides, join) = ([yes.0, no.0], yes.1);
        let is_lopsided =
            targets.iter().any(|&target| function.blocks[target].is_cold != function.blocks[block].is_cold);
        if no.1 != join || is_lopsided || self.flow.predecessors(join).len() > MAX_JOINED_PATHS {
            return None;
        }
        let moved: Vec<(usize, usize)> = (0..2)
            .filter(|&side| sides[side] != block)
            .flat_map(|side| self.body(sides[side]).map(move |index| (side, index)))
            .collect();
        let choices: Vec<_> =
            function.phis(join).map(|(index, phi)| (index, sides.map(|side| function.phi_input(phi, side)))).collect();
        let condition = self.defs.quad(function, function.terminator(block).arg1);
        let work = moved.iter().map(|&(_, index)| cost(function, &function.quads[index]));
        let selects = choices.iter().map(|&(index, values)| choice_cost(function.quads[index].ty, values, condition));
        let chosen: Vec<[Operand; 2]> = choices.iter().map(|choice| choice.1).filter(|[yes, no]| yes != no).collect();
        if work.chain(selects).sum::<Option<u32>>()? > budget || self.is_search(block, &chosen) {
            return None;
        }

        let (end, flag) = (function.terminator_index(block), self.flag(block));
        moved.into_iter().for_each(|(side, index)| self.speculate(index, end, flag, side));
        for (index, values) in choices {
            let phi = self.function.quads[index];
            let value = if values[0] == values[1] { values[0] } else { self.select(end, phi.ty, flag, values) };
            let others = self.function.edges(phi.arg1).filter(|edge| !sides.contains(&edge.0));
            let edges: Vec<_> = others.chain([(block, value)]).collect();
            self.function.quads[index].arg1 = self.function.new_edges(edges);
        }
        set_terminator(self.function, block, Quad::jump(join));
        Some(())
    }

    /// Whether the branch looks like `if a[i] < a[best] { best = i }`. That is seldom taken, and without it each turn
    /// would have to wait for the load of the turn before.
    fn is_search(&self, block: BlockId, chosen: &[[Operand; 2]]) -> bool {
        let condition = self.function.terminator(block).arg1;
        let is_carried = |value| {
            self.defs.made_by(self.function, Op::Phi, value).is_some()
                && self.defs.block(value).is_some_and(|home| self.flow.starts_cycle(home))
        };
        (0..2).any(|side| {
            let is_best = |values: &[Operand; 2]| {
                let (kept, found) = (values[side], values[1 - side]);
                self.depends(condition, kept, true, MAX_DEPTH) && !self.depends(found, kept, false, MAX_DEPTH)
            };
            chosen.iter().all(|values| is_carried(values[side])) && chosen.iter().any(is_best)
        })
    }

    /// Whether `value` is computed from `source` within `depth` steps, one of them a load if `needs_load`.
    fn depends(&self, value: Operand, source: Operand, needs_load: bool, depth: u32) -> bool {
        let def =
            self.defs.quad(self.function, value).filter(|def| depth > 0 && (def.op.is_pure() || def.op == Op::Load));
        let through = |def: Quad| {
            [def.arg1, def.arg2]
                .iter()
                .any(|&input| self.depends(input, source, needs_load && def.op != Op::Load, depth - 1))
        };
        value == source && !needs_load || def.is_some_and(through)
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
    fn speculate(&mut self, index: usize, end: usize, flag: Operand, side: usize) {
        let mut quad = std::mem::replace(&mut self.function.quads[index], Quad::NOP);
        if let Some((op, _)) = quad.op.guarded() {
            // When its side is not taken, the check gets a 0 with which nothing overflows.
            let (ty, operand) = (quad.ty, if op == Op::Sub { &mut quad.arg2 } else { &mut quad.arg1 });
            let mut values = [Operand::ZERO; 2];
            values[side] = *operand;
            *operand = self.select(end, ty, flag, values);
        }
        self.insertions.before(end, quad, self.function.positions[index]);
    }

    /// Merges into `block` a successor that only compares the same value with another constant and shares a target.
    fn join_tests(&mut self, block: BlockId) -> Option<()> {
        let (targets, first) = (self.targets(block)?, self.constant_test(block)?);
        let (side, (index, second_targets)) =
            (0..2).find_map(|side| Some((side, self.second_test(block, &first, targets[side], targets[1 - side])?)))?;
        let (next, shared, end) = (targets[side], targets[1 - side], self.function.terminator_index(block));
        let second_side = usize::from(second_targets[0] == shared);
        let second = std::mem::replace(&mut self.function.quads[index], Quad::NOP);
        self.insertions.before(end, second, self.function.positions[index]);
        let flags = [(first.result, side), (second.result, second_side)].map(|(flag, side)| {
            let flip = if side == 0 { Operand::ZERO } else { Operand::ONE };
            self.insertions.binary(self.function, end, Op::Xor, Type::BOOL, [flag, flip])
        });
        let both = self.insertions.binary(self.function, end, Op::And, Type::BOOL, flags);
        let onward = second_targets[second_side];
        set_terminator(self.function, block, Quad::new(Op::Branch, Type::BOOL, both, onward.into(), shared.into()));
        rename_predecessor(self.function, onward, next, block);
        Some(())
    }

    /// The comparison with a constant that `block` branches on.
    fn constant_test(&self, block: BlockId) -> Option<Quad> {
        let test = self.defs.quad(self.function, self.function.terminator(block).arg1)?;
        (test.op.is_comparison() && self.function.as_int(test.arg2).is_some()).then_some(test)
    }

    /// The index of the test in `next`, and its targets, if it and `first` together test for one range.
    fn second_test(
        &self,
        block: BlockId,
        first: &Quad,
        next: BlockId,
        shared: BlockId,
    ) -> Option<(usize, [BlockId; 2])> {
        let function = &*self.function;
        let (index, second) =
            only(function.without_nops(self.body(next))).filter(|_| self.flow.predecessors(next).len() == 1)?;
        let targets = self
            .targets(next)
            .filter(|targets| targets.contains(&shared) && self.constant_test(next) == Some(*second))?;
        let is_range = match (first.op.commutes(), second.op.commutes()) {
            (true, true) => function.as_int(first.arg2)?.abs_diff(function.as_int(second.arg2)?) == 1,
            (is_equality, other) => is_equality == other,
        };
        let is_small = targets.iter().all(|&target| self.flow.predecessors(target).len() <= MAX_JOINED_PATHS);
        let agrees = |(_, phi): (usize, &Quad)| function.phi_input(phi, block) == function.phi_input(phi, next);
        (second.arg1 == first.arg1 && is_range && is_small && function.phis(shared).all(agrees))
            .then_some((index, targets))
    }
}

/// What it costs to run `quad` whichever way the branch goes; nothing if that cannot be done.
fn cost(function: &Function, quad: &Quad) -> Option<u32> {
    match quad.op {
        Op::Nop | Op::Truncate | Op::IntToPointer => Some(0),
        op if op.guarded().is_some() => Some(1),
        _ if !is_harmless(function, quad) || !quad.ty.is_integer() => None,
        _ => Some(Target::cost(quad)),
    }
}

/// The processor chooses between floats without a branch only for a minimum or a maximum.
fn choice_cost(ty: Type, values: [Operand; 2], condition: Option<Quad>) -> Option<u32> {
    let picks_extreme = |test: Quad| {
        matches!(test.op, Op::Lt | Op::Gt) && (values == [test.arg1, test.arg2] || values == [test.arg2, test.arg1])
    };
    match ty {
        _ if values[0] == values[1] => Some(0),
        Type::F32 | Type::F64 => condition.is_some_and(picks_extreme).then_some(1),
        _ => ty.is_integer().then_some(2),
    }
}
