//! The order of the passes.

use super::passes::*;
use super::program::*;
use super::runner::Stage::{CalleesFirst, Each, Whole};
use super::runner::Step::{Run, Then};
use super::runner::{Pass, Stage, Step};

const ISOLATE_LABELS: Step = Run(Pass("isolate-labels", isolate_labels::run));
const PROMOTE: Step = Run(Pass("promote", promote::run));
const SPLIT_SLOTS: Step = Run(Pass("split-slots", split_slots::run));
const SIMPLIFY: Step = Run(Pass("simplify", simplify::run));
const DEAD_CODE: Step = Run(Pass("dead-code", dead_code::run));
const TIDY_FLOW: Step = Run(Pass("tidy-flow", tidy_flow::run));
const MERGE_JOINS: Step = Run(Pass("merge-joins", merge_joins::run));
const INLINE: Step = Run(Pass("inline", inline::run));
const INLINE_RECURSION: Step = Run(Pass("inline-recursion", inline::run_on_recursion));
const INLINE_ALLOCATIONS: Step = Run(Pass("inline-allocations", inline::run_on_allocations));
const DIVIDE: Step = Run(Pass("divide", simplify::run_with_division));
const ESTIMATE: Step = Run(Pass("estimate", estimate::run));
const LAYOUT: Step = Run(Pass("layout", layout::run));
const RENUMBER: Step = Run(Pass("renumber", renumber::run));

const PRUNE: Stage = Whole("prune", prune::run);
const SURVEY: Stage = Whole("survey", survey::run);
const ARGUMENTS: Stage = Whole("arguments", arguments::run);

/// Gets variables out of memory.
const TO_SSA: Step = Then(&[PROMOTE, Then(&[SPLIT_SLOTS], &[PROMOTE])], &[]);
/// Follows any pass that leaves something to fold.
const CLEAN_UP: Step = Then(&[SIMPLIFY, DEAD_CODE, TIDY_FLOW, Then(&[MERGE_JOINS], &[TIDY_FLOW])], &[]);

pub const PIPELINE: &[Stage] = &[
    PRUNE,
    Whole("import", import::run),
    // Each function by itself, to make it small and plain enough to judge.
    Each(&[ISOLATE_LABELS, TO_SSA, CLEAN_UP, RENUMBER]),
    Whole("specialise", specialise::run),
    PRUNE,
    SURVEY,
    ARGUMENTS,
    CalleesFirst(&[Then(&[INLINE], &[TIDY_FLOW, SIMPLIFY, DEAD_CODE]), TO_SSA, CLEAN_UP, INLINE_RECURSION, RENUMBER]),
    PRUNE,
    SURVEY,
    ARGUMENTS,
    Each(&[INLINE_ALLOCATIONS, CLEAN_UP, Then(&[DIVIDE], &[DEAD_CODE]), ESTIMATE, LAYOUT, RENUMBER]),
    PRUNE,
];

/// Each pass of the pipeline as a stage of its own, with its name. Repeats are included.
fn single_passes(visit: &mut dyn FnMut(&'static str, Stage)) {
    fn each_pass(steps: &[Step], visit: &mut dyn FnMut(Pass)) {
        for step in steps {
            match *step {
                Run(pass) => visit(pass),
                Then(first, then) => [first, then].into_iter().for_each(|steps| each_pass(steps, visit)),
                Step::IfLoops(steps) => each_pass(steps, visit),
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
    [Whole("import", import::run), Each(&[ISOLATE_LABELS]), SURVEY].iter().for_each(|stage| stage.run(program));
    let mut has_run = false;
    single_passes(&mut |candidate, stage| {
        if candidate == name && !std::mem::replace(&mut has_run, true) {
            stage.run(program);
        }
    });
    has_run
}
