//! The order of the passes.

use super::loops;
use super::passes::*;
use super::program::*;
use super::runner::Stage::{CalleesFirst, Each, Whole};
use super::runner::Step::{All, IfLoops, Run, Then};
use super::runner::{Pass, Stage, Step};

pub const PIPELINE: &[Stage] = &[
    PRUNE,
    Whole("formats", formats::run),
    IMPORT,
    // Each function by itself, to make it small and plain enough to judge.
    Each(&[ISOLATE_LABELS, TO_SSA, CLEAN_UP, RENUMBER]),
    Whole("specialise", specialise::run),
    Whole("switch-tables", switch_tables::run),
    PRUNE,
    SURVEY,
    ARGUMENTS,
    // What makes a function smaller comes before its callers weigh it up.
    CalleesFirst(&[
        Then(&[INLINE], &[TIDY_FLOW, TO_SSA, MERGE_JOINS]),
        Then(&[TAIL_RECURSION], &[TIDY_FLOW]),
        Then(&[THREAD_JUMPS], &[TIDY_FLOW]),
        IfLoops(&[SHAPE_LOOPS, ROTATE]),
        CLEAN_UP,
        Then(&[INLINE_AGAIN, HEAP_TO_STACK, TO_SSA], &[CLEAN_UP, Then(&[HEAP_TO_STACK, TO_SSA], &[CLEAN_UP])]),
        Then(&[RANGES], &[CLEAN_UP]),
        IfLoops(&[SHAPE_LOOPS, Then(&[CLOSED_FORM], &[CLEAN_UP, SHAPE_LOOPS]), UNROLL_NESTS]),
        Then(&[INLINE_RECURSION], &[CLEAN_UP, THREAD_AND_CLEAN_UP, THREAD_AND_CLEAN_UP]),
        RENUMBER,
    ]),
    Whole("merge-functions", merge_functions::run),
    PRUNE,
    SURVEY,
    ARGUMENTS,
    // What makes it faster, and perhaps larger, comes once it is in its final place.
    Each(&[
        Then(&[THREAD_JUMPS], &[TIDY_FLOW]),
        DEAD_STORES,
        CLEAN_UP,
        Then(&[IF_CONVERT], &[TIDY_FLOW, Then(&[IF_CONVERT], &[TIDY_FLOW]), SIMPLIFY, DEAD_CODE]),
        IfLoops(LOOPS),
        Then(&[INLINE_ALLOCATIONS], &[CLEAN_UP]),
        Then(&[DIVIDE], &[DEAD_CODE]),
        TIDY_FLOW,
        IfLoops(&[MERGE_LATCHES]),
        TAIL_CALLS,
        ESTIMATE,
        SINK,
        LAYOUT,
        RENUMBER,
    ]),
    PRUNE,
];

const LOOPS: &[Step] = &[
    SHAPE_LOOPS,
    ESTIMATE,
    HOIST,
    Then(&[CACHE_MEMORY], &[PROMOTE, CLEAN_UP, SHAPE_LOOPS, ESTIMATE, HOIST]),
    Then(&[Run(loops::WIDEN)], &[SIMPLIFY, DEAD_CODE, HOIST]),
    Then(
        &[Run(loops::HOIST_CHECKS)],
        &[CLEAN_UP, Then(&[IF_CONVERT], &[CLEAN_UP]), SHAPE_LOOPS, ESTIMATE, HOIST, CLOSED_FORM, SHAPE_LOOPS],
    ),
    Then(&[Run(loops::VECTORISE)], &[CLEAN_UP, SHAPE_LOOPS]),
    Run(loops::STRENGTH),
    CLEAN_UP,
];

/// Gets variables out of memory.
const TO_SSA: Step = All(&[PROMOTE, Then(&[SPLIT_SLOTS], &[PROMOTE])]);
/// Follows any pass that leaves something to fold.
const CLEAN_UP: Step = All(&[SIMPLIFY, DEAD_CODE, TIDY_FLOW, Then(&[MERGE_JOINS], &[TIDY_FLOW])]);
const THREAD_AND_CLEAN_UP: Step = Then(&[THREAD_JUMPS], &[CLEAN_UP]);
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
const THREAD_JUMPS: Step = Run(Pass("thread-jumps", thread_jumps::run));
const TIDY_FLOW: Step = Run(Pass("tidy-flow", tidy_flow::run));
const CLOSED_FORM: Step = Run(loops::CLOSED_FORM);
const RANGES: Step = Run(loops::RANGES);
const UNROLL: Step = Run(loops::UNROLL);

/// Each pass of the pipeline as a stage of its own, with its name. Repeats are included.
fn single_passes(visit: &mut dyn FnMut(&'static str, Stage)) {
    fn each_pass(steps: &[Step], visit: &mut dyn FnMut(Pass)) {
        for step in steps {
            match *step {
                Run(pass) => visit(pass),
                Then(first, then) => [first, then].into_iter().for_each(|steps| each_pass(steps, visit)),
                All(steps) | IfLoops(steps) => each_pass(steps, visit),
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
