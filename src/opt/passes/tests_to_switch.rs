//! Makes a switch of a chain of tests of one value against constants, as `c == 'a' || c == 'e' || ...` and `else if`
//! give. The back end can then pick the way with a bit mask, a table or a binary search.
//!
//! ```text
//! b1: branch eq c, 97, b8, b2     ->      b1: switch c, [b8: 97, b8: 101, ...], b9
//! b2: branch eq c, 101, b8, b3
//! ```
//!
//! Where the chain only gives a value, as in `n += c == 'a' || ...`, it becomes one test of a bit instead. `if-convert` can
//! then do away with the last branch.
//!
//! Uh and Whalley, "Coalescing Conditional Branches into Efficient Indirect Jumps" (1997).

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::{Defs, count_uses};
use crate::opt::edit::{Insertions, rename_predecessor, set_terminator};
use crate::opt::tuning::tests_to_switch::*;

/// A block that goes to `hit` if `value` is `constant`, and otherwise to `miss`.
#[derive(Clone, Copy)]
struct Test {
    block: BlockId,
    ty: Type,
    value: Operand,
    constant: Operand,
    hit: BlockId,
    miss: BlockId,
    /// What the block computes for this test alone.
    flag: Option<TempId>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    if function.order.len() <= MIN_TESTS {
        return false;
    }
    let (flow, defs) = (context.flow(function), context.defs(function));
    let mut uses = None;
    let mut is_taken = index_vec![false; function.blocks.len()];
    let (mut changed, mut insertions) = (false, Insertions::default());
    for &block in &flow.order {
        if is_taken[block] {
            continue;
        }
        let first = test_in(function, &defs, block);
        let chain = || std::iter::successors(first, |test| next_test(function, &flow, &defs, test));
        if chain().nth(MIN_TESTS - 1).is_none() {
            continue;
        }
        let tests = joinable(function, &flow, uses.get_or_insert_with(|| count_uses(function)), chain());
        if tests.len() >= MIN_TESTS {
            for test in &tests {
                is_taken[test.block] = true;
            }
            match mask_of(function, &tests) {
                Some(mask) => make_bit_test(function, &tests, mask, &mut insertions),
                None => make_switch(function, &tests),
            }
            changed = true;
        }
    }
    if changed {
        insertions.apply(function);
        context.mend_flow(function);
    }
    changed
}

fn test_in(function: &Function, defs: &Defs, block: BlockId) -> Option<Test> {
    let branch = function.terminator(block);
    if branch.op != Op::Branch {
        return None;
    }
    let (yes, no) = (branch.arg2.as_block()?, branch.result.as_block()?);
    let is_equality = |quad: &Quad| matches!(quad.op, Op::Eq | Op::Ne) && quad.ty.is_integer();
    // A branch on anything else tests it against zero.
    let against_zero = Quad::new(Op::Ne, branch.ty, branch.arg1, Operand::ZERO, Operand::NONE);
    let comparison = defs.quad(function, branch.arg1).filter(is_equality).unwrap_or(against_zero);
    function.as_int(comparison.arg2)?;
    let (hit, miss) = if comparison.op == Op::Eq { (yes, no) } else { (no, yes) };
    let flag = if defs.block(comparison.result) == Some(block) { comparison.result.as_temp() } else { None };
    Some(Test { block, ty: comparison.ty, value: comparison.arg1, constant: comparison.arg2, hit, miss, flag })
}

/// The test that follows a miss, if it is of the same value and is all that its block does.
fn next_test(function: &Function, flow: &Flow, defs: &Defs, test: &Test) -> Option<Test> {
    let next = test_in(function, defs, test.miss)?;
    if next.value != test.value || next.ty != test.ty {
        return None;
    }
    let is_part =
        |quad: &Quad| quad.op == Op::Nop || quad.op == Op::Branch || next.flag.is_some() && quad.defined() == next.flag;
    let is_alone = flow.predecessors(next.block).len() == 1 && function.block_quads(next.block).iter().all(is_part);
    let is_as_likely = function.blocks[next.block].is_cold == function.blocks[test.block].is_cold;
    (is_alone && is_as_likely && test.hit != test.miss).then_some(next)
}

/// The first tests of a chain, for as long as one switch can do what they do.
fn joinable(
    function: &Function,
    flow: &Flow,
    uses: &IndexVec<TempId, u32>,
    chain: impl Iterator<Item = Test>,
) -> Vec<Test> {
    let mut constants = FxHashSet::default();
    // A switch has one edge to each target, so the tests that share a target must give its phis the same values.
    let mut first_sources: FxHashMap<BlockId, BlockId> = FxHashMap::default();
    let mut can_share = |source: BlockId, target: BlockId| {
        let first = *first_sources.entry(target).or_insert(source);
        let agrees = |(_, phi): (usize, &Quad)| function.phi_input(phi, first) == function.phi_input(phi, source);
        !function.has_phis(target)
            || flow.predecessors(target).len() <= MAX_JOINED_PATHS && function.phis(target).all(agrees)
    };
    let mut tests = Vec::new();
    for test in chain {
        let is_new_case = constants.insert(function.as_int(test.constant));
        let is_flag_needed = test.flag.is_some_and(|flag| uses[flag] != 1);
        if !is_new_case || is_flag_needed || !can_share(test.block, test.hit) || !can_share(test.block, test.miss) {
            break;
        }
        tests.push(test);
    }
    tests
}

fn make_switch(function: &mut Function, tests: &[Test]) {
    let (first, last) = (tests[0], tests[tests.len() - 1]);
    let mut targets = FxHashSet::default();
    for (source, target) in tests.iter().map(|test| (test.block, test.hit)).chain([(last.block, last.miss)]) {
        if targets.insert(target) {
            rename_predecessor(function, target, source, first.block);
        }
    }
    let cases = function.new_edges(tests.iter().map(|test| (test.hit, test.constant)));
    set_terminator(function, first.block, Quad::new(Op::Switch, first.ty, first.value, cases, last.miss.into()));
}

/// A set of constants: bit `n` stands for `least + n`.
#[derive(Clone, Copy)]
struct Mask {
    least: i64,
    bits: i64,
}

/// The constants of a chain whose two ways meet again at once, if they fit in a word.
fn mask_of(function: &Function, tests: &[Test]) -> Option<Mask> {
    let Test { hit, miss, .. } = tests[tests.len() - 1];
    let gives_value = function.has_phis(hit) && function.jump_target(miss) == Some(hit);
    if !gives_value || function.body_size(miss) > LARGEST_LAST_TEST || tests.iter().any(|test| test.hit != hit) {
        return None;
    }
    let constants = || tests.iter().filter_map(|test| function.as_int(test.constant));
    let mut mask = Mask { least: constants().min()?, bits: 0 };
    for constant in constants() {
        mask.bits |= 1_i64.checked_shl(constant.abs_diff(mask.least).try_into().ok()?)?;
    }
    Some(mask)
}

fn make_bit_test(function: &mut Function, tests: &[Test], mask: Mask, insertions: &mut Insertions) {
    let (Test { block, ty, value, hit, .. }, last) = (tests[0], tests[tests.len() - 1]);
    let [least, width, bits] =
        [(ty, mask.least), (ty, 64), (Type::I64, mask.bits)].map(|(ty, it)| function.int(ty, it));
    let end = function.terminator_index(block);
    let mut make = |op, [from, to]: [Type; 2], left, right| {
        insertions.define(function, end, Quad::new(op, from, left, right, Operand::NONE), to)
    };
    let place = make(Op::Sub, [ty, ty], value, least);
    let is_in_range = make(Op::LtUnsigned, [ty, Type::BOOL], place, width);
    let count = if ty == Type::I64 { place } else { make(Op::ZeroExtend, [ty, Type::I64], place, Operand::NONE) };
    let shifted = make(Op::ShiftRightUnsigned, [Type::I64; 2], bits, count);
    let low_bits = make(Op::Truncate, [Type::I64, Type::BOOL], shifted, Operand::NONE);
    let is_hit = make(Op::And, [Type::BOOL; 2], low_bits, is_in_range);
    rename_predecessor(function, last.miss, last.block, block);
    set_terminator(function, block, Quad::new(Op::Branch, Type::BOOL, is_hit, hit.into(), last.miss.into()));
}
