//! The order of the passes.

use super::passes::*;
use super::program::*;
use super::runner::Stage::{CalleesFirst, Each, Whole};
use super::runner::Step::{All, If, Run, Then};
use super::runner::{Pass, Stage, Step};
use super::{Context, loops};
use crate::ir::*;

pub const PIPELINE: &[Stage] = &[
    PRUNE,
    Whole("formats", formats::run),
    IMPORT,
    // Each function by itself, to make it small and plain enough to judge.
    Each(&[ISOLATE_LABELS, TO_SSA, CLEAN_UP, Then(&[TESTS_TO_SWITCH], &[DEAD_CODE]), RENUMBER]),
    Whole("specialise", specialise::run),
    Whole("switch-tables", switch_tables::run),
    PRUNE,
    SURVEY,
    ARGUMENTS,
    // What makes a function smaller comes before its callers weigh it up.
    CalleesFirst(&[
        Then(&[INLINE], &[TIDY_FLOW, TO_SSA]),
        TAIL_RECURSION,
        If(has_loops, &[SHAPE_LOOPS, ROTATE]),
        CLEAN_UP,
        Then(&[INLINE_AGAIN, HEAP_TO_STACK, TO_SSA], &[CLEAN_UP, Then(&[HEAP_TO_STACK, TO_SSA], &[CLEAN_UP])]),
        Then(&[THREAD_JUMPS], &[If(is_worth_effort, &[CLEAN_UP]), DEAD_CODE, TIDY_FLOW]),
        If(
            is_worth_effort,
            &[
                Then(&[RANGES], &[If(has_new_values, &[CLEAN_UP]), DEAD_CODE]),
                If(has_loops, &[SHAPE_LOOPS, Then(&[CLOSED_FORM], &[CLEAN_UP, SHAPE_LOOPS]), UNROLL_NESTS]),
            ],
        ),
        Then(&[UNFOLD_RECURSION], &[UNFOLD_RECURSION]),
        Then(&[INLINE_BASE_CASE], &[CLEAN_UP]),
        RENUMBER,
    ]),
    Whole("merge-functions", merge_functions::run),
    PRUNE,
    SURVEY,
    ARGUMENTS,
    // What makes it faster, and perhaps larger, comes once it is in its final place.
    Each(&[
        Then(&[THREAD_JUMPS], &[DEAD_CODE, TIDY_FLOW]),
        DEAD_STORES,
        If(thread_states::is_wanted, &[SHAPE_LOOPS, ESTIMATE, HOIST, THREAD_STATES]),
        Then(&[IF_CONVERT], &[If(is_worth_effort, &[TIDY_FLOW, IF_CONVERT])]),
        CLEAN_UP,
        If(
            has_loops,
            &[
                SHAPE_LOOPS,
                ESTIMATE,
                HOIST,
                Then(&[CACHE_MEMORY], &[PROMOTE, If(is_worth_effort, &[SIMPLIFY, DEAD_CODE, SHAPE_LOOPS])]),
                If(is_worth_effort, COUNTED_LOOPS),
            ],
        ),
        // `divide` is `simplify` with one more rule, so one run serves for both.
        Then(&[INLINE_ALLOCATIONS], &[DIVIDE, DEAD_CODE, MERGE_JOINS, TIDY_FLOW]),
        If(simplify::has_constant_divisors, &[DIVIDE, DEAD_CODE]),
        If(has_loops, &[MERGE_LATCHES]),
        TIDY_FLOW,
        TAIL_CALLS,
        ESTIMATE,
        SINK,
        LAYOUT,
        RENUMBER,
    ]),
    PRUNE,
];

const COUNTED_LOOPS: &[Step] = &[
    // A check that has left a loop lets the load that it guarded follow.
    If(has_checks, &[Then(&[HOIST], &[SIMPLIFY, DEAD_CODE, SHAPE_LOOPS, HOIST])]),
    // An outer counter is seen to be extended only once the inner one has been widened.
    Then(&[WIDEN], &[SIMPLIFY, DEAD_CODE, HOIST, Then(&[WIDEN], &[SIMPLIFY, DEAD_CODE, HOIST])]),
    Then(
        &[HOIST_CHECKS],
        &[
            CLEAN_UP,
            Then(&[IF_CONVERT], &[CLEAN_UP]),
            SHAPE_LOOPS,
            ESTIMATE,
            HOIST,
            Then(&[CLOSED_FORM], &[CLEAN_UP, SHAPE_LOOPS]),
        ],
    ),
    Then(&[Then(&[VECTORISE], &[CLEAN_UP, SHAPE_LOOPS]), REDUCE_STRENGTH], &[CLEAN_UP]),
];

fn has_loops(function: &Function, context: &mut Context) -> bool {
    context.flow(function).has_cycles()
}

fn has_new_values(_: &Function, context: &mut Context) -> bool {
    context.has_new_values
}

fn has_checks(function: &Function, _: &mut Context) -> bool {
    function.all_quads().any(|quad| quad.op.is_check())
}

/// Most of a large C program is long functions whose loops make calls, where the costlier passes find next to nothing.
fn is_worth_effort(function: &Function, context: &mut Context) -> bool {
    let computes = |function: &Function, blocks: &[BlockId]| {
        let is_call = |quad: &Quad| quad.op == Op::Call;
        blocks.iter().all(|&block| function.blocks[block].is_cold || !function.block_quads(block).iter().any(is_call))
    };
    context.facts.is_small_program
        || function.attributes.contains(Attributes::COLLECTED)
        || has_loops(function, context) && {
            let forest = context.forest(function);
            let busy = forest.loops.indices().filter(|&id| forest.loops[id].is_innermost).map(|id| forest.blocks(id));
            let blocks: usize = busy.filter(|blocks| computes(function, blocks)).map(<[_]>::len).sum();
            BLOCKS_PER_LOOP_BLOCK * blocks >= function.order.len()
        }
}

/// A function deserves every pass if one in this many of its blocks is in an inner loop without calls.
const BLOCKS_PER_LOOP_BLOCK: usize = 12;

/// Gets variables out of memory.
const TO_SSA: Step = All(&[PROMOTE, Then(&[SPLIT_SLOTS], &[PROMOTE])]);
/// Follows any pass that leaves something to fold.
const CLEAN_UP: Step = All(&[SIMPLIFY, DEAD_CODE, MERGE_JOINS, TIDY_FLOW]);
const THREAD_AND_CLEAN_UP: Step = Then(&[THREAD_JUMPS], &[CLEAN_UP]);
/// Threading makes one unfolded call dominate another with the same arguments, which then goes.
const UNFOLD_RECURSION: Step = Then(&[INLINE_RECURSION], &[CLEAN_UP, THREAD_AND_CLEAN_UP, THREAD_AND_CLEAN_UP]);
/// Unrolling makes indices constant, so that small arrays can leave memory and the loop around may unroll too.
const UNROLL_NESTS: Step =
    Then(&[UNROLL], &[CLEAN_UP, SHAPE_LOOPS, Then(&[UNROLL], &[CLEAN_UP]), Then(&[TO_SSA], &[CLEAN_UP])]);

const PRUNE: Stage = Whole("prune", prune::run);
const IMPORT: Stage = Whole("import", import::run);
const SURVEY: Stage = Whole("survey", survey::run);
const ARGUMENTS: Stage = Whole("arguments", arguments::run);

const CACHE_MEMORY: Step = Run(Pass("cache-memory", cache_memory::run));
const DEAD_CODE: Step = Run(Pass("dead-code", dead_code::run));
const DEAD_STORES: Step = Run(Pass("dead-stores", dead_stores::run));
const DIVIDE: Step = Run(Pass("divide", simplify::run_with_division));
const ESTIMATE: Step = Run(Pass("estimate", estimate::run));
const HEAP_TO_STACK: Step = Run(Pass("heap-to-stack", heap_to_stack::run));
const HOIST: Step = Run(Pass("hoist", hoist::run));
const IF_CONVERT: Step = Run(Pass("if-convert", if_convert::run));
const INLINE: Step = Run(Pass("inline", inline::run));
const INLINE_AGAIN: Step = Run(Pass("inline-again", inline::run_again));
const INLINE_ALLOCATIONS: Step = Run(Pass("inline-allocations", inline::run_on_allocations));
const INLINE_BASE_CASE: Step = Run(Pass("inline-base-case", inline::run_on_base_case));
const INLINE_RECURSION: Step = Run(Pass("inline-recursion", inline::run_on_recursion));
const ISOLATE_LABELS: Step = Run(Pass("isolate-labels", isolate_labels::run));
const LAYOUT: Step = Run(Pass("layout", layout::run));
const MERGE_JOINS: Step = Run(Pass("merge-joins", merge_joins::run));
const MERGE_LATCHES: Step = Run(Pass("merge-latches", merge_joins::run_into_loops));
const PROMOTE: Step = Run(Pass("promote", promote::run));
const RENUMBER: Step = Run(Pass("renumber", renumber::run));
const ROTATE: Step = Run(Pass("rotate", rotate::run));
const SHAPE_LOOPS: Step = Run(Pass("shape-loops", shape_loops::run));
const SIMPLIFY: Step = Run(Pass("simplify", simplify::run));
const SINK: Step = Run(Pass("sink", sink::run));
const SPLIT_SLOTS: Step = Run(Pass("split-slots", split_slots::run));
const TAIL_CALLS: Step = Run(Pass("tail-calls", tail_calls::run));
const TAIL_RECURSION: Step = Run(Pass("tail-recursion", tail_calls::run_on_recursion));
const TESTS_TO_SWITCH: Step = Run(Pass("tests-to-switch", tests_to_switch::run));
const THREAD_JUMPS: Step = Run(Pass("thread-jumps", thread_jumps::run));
const THREAD_STATES: Step = Run(Pass("thread-states", thread_states::run));
const TIDY_FLOW: Step = Run(Pass("tidy-flow", tidy_flow::run));
const CLOSED_FORM: Step = Run(loops::CLOSED_FORM);
const HOIST_CHECKS: Step = Run(loops::HOIST_CHECKS);
const REDUCE_STRENGTH: Step = Run(loops::STRENGTH);
const VECTORISE: Step = Run(loops::VECTORISE);
const WIDEN: Step = Run(loops::WIDEN);
const RANGES: Step = Run(loops::RANGES);
const UNROLL: Step = Run(loops::UNROLL);

/// Each pass of the pipeline as a stage of its own, with its name. Repeats are included.
fn single_passes(visit: &mut dyn FnMut(&'static str, Stage)) {
    fn each_pass(steps: &[Step], visit: &mut dyn FnMut(Pass)) {
        for step in steps {
            match *step {
                Run(pass) => visit(pass),
                Then(first, then) => [first, then].into_iter().for_each(|steps| each_pass(steps, visit)),
                All(steps) | If(_, steps) => each_pass(steps, visit),
            }
        }
    }
    for &stage in PIPELINE {
        match stage {
            Whole(name, _) => visit(name, stage),
            Each(steps) => each_pass(steps, &mut |pass| visit(pass.0, Each(&[Run(pass)]))),
            CalleesFirst(steps) => each_pass(steps, &mut |pass| visit(pass.0, CalleesFirst(&[Run(pass)]))),
        }
    }
}

pub fn names() -> Vec<&'static str> {
    let mut names = Vec::new();
    single_passes(&mut |name, _| names.extend(Some(name).filter(|name| !names.contains(name))));
    names
}

/// Runs the pass called `name`, after only those that gather facts or that every other pass relies on.
pub fn run_alone(name: &str, program: &mut Program) -> bool {
    [IMPORT, Each(&[ISOLATE_LABELS, ESTIMATE]), SURVEY].iter().for_each(|stage| stage.run(program));
    let mut has_run = false;
    single_passes(&mut |candidate, stage| {
        if candidate == name && !std::mem::replace(&mut has_run, true) {
            stage.run(program);
        }
    });
    has_run
}
