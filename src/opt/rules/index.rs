//! Finds the few rules that a quad might match, without trying the others.
//!
//! A set of rules is a word with a bit for each. Three tables give the rules that allow the quad's op, those that
//! allow what made its first operand, and those that allow what made its second. For most quads the three sets have
//! nothing in common. The tables are filled when klc is compiled.

use super::{Code, Family, Pattern, Rewriter, Rule, Value};
use crate::ir::{Op, Operand, Quad, Type};

/// An operand's *origin* is the number of the op that made it, or this for one that is not a temporary.
const CONSTANT: usize = Op::ALL.len();

type RuleSet = u64;

pub struct Index {
    by_op: [RuleSet; Op::ALL.len()],
    by_left: [RuleSet; CONSTANT + 1],
    by_right: [RuleSet; CONSTANT + 1],
}

impl Index {
    // A `const fn` cannot have `for` loops.
    pub(super) const fn new(rules: &[Rule]) -> Index {
        assert!(rules.len() <= RuleSet::BITS as usize, "split this family in two");
        let mut index = Index { by_op: [0; _], by_left: [0; _], by_right: [0; _] };
        let mut number = 0;
        while number < rules.len() {
            let (pattern, rule) = (&rules[number].pattern, 1 << number);
            allow_ops(&mut index.by_op, pattern.ops, rule);
            allow_origins(&mut index.by_left, &pattern.operands[0], rule);
            // A select keeps its two arms in a list, which the index does not look into.
            let right = if let [_, right] = pattern.operands { right } else { &Pattern::Value("_") };
            allow_origins(&mut index.by_right, right, rule);
            number += 1;
        }
        index
    }
}

const fn allow_ops(table: &mut [RuleSet], ops: &[Op], rule: RuleSet) {
    let mut place = 0;
    while place < ops.len() {
        table[ops[place] as usize] |= rule;
        place += 1;
    }
}

const fn allow_origins(table: &mut [RuleSet], pattern: &Pattern, rule: RuleSet) {
    match pattern {
        Pattern::Quad(quad) => allow_ops(table, quad.ops, rule),
        Pattern::Integer(_) | Pattern::Float(_) | Pattern::Number(_) => table[CONSTANT] |= rule,
        Pattern::Value(_) | Pattern::View(_) => {
            allow_ops(table, Op::ALL, rule);
            table[CONSTANT] |= rule;
        }
    }
}

impl<C: Code> Rewriter<'_, C> {
    /// Applies the first rule of the family that matches, with the operands either way round if the op commutes.
    #[inline(always)]
    pub(super) fn apply<F: Family>(&mut self, quad: &Quad, to: Type) -> Option<Value> {
        if F::INDEX.by_op[quad.op as usize] == 0 || !F::works_on(quad.ty) {
            return None;
        }
        self.try_candidates::<F>(*quad, to)
    }

    #[inline(never)]
    fn try_candidates<F: Family>(&mut self, mut quad: Quad, to: Type) -> Option<Value> {
        let mut may_swap = quad.op.commutes() && quad.arg2.as_temp().is_some();
        loop {
            let mut candidates = self.candidates::<F>(&quad);
            while candidates != 0 {
                if let Some(value) = F::try_rule(candidates.trailing_zeros(), self, &quad, to) {
                    return Some(value);
                }
                candidates &= candidates - 1;
            }
            if !may_swap {
                return None;
            }
            (quad.arg1, quad.arg2, may_swap) = (quad.arg2, quad.arg1, false);
        }
    }

    #[inline(always)]
    pub(super) fn candidates<F: Family>(&self, quad: &Quad) -> RuleSet {
        let Index { by_op, by_left, by_right } = F::INDEX;
        by_op[quad.op as usize] & by_left[self.origin(quad.arg1)] & by_right[self.origin(quad.arg2)]
    }

    #[inline(always)]
    fn origin(&self, operand: Operand) -> usize {
        if operand.as_temp().is_some() { self.0.def(operand).op as usize } else { CONSTANT }
    }
}
