//! The order of the passes.
//!
//! Each line is a pass from `catalogue.rs`, which says what functions it is for and what must be done before it.
//! `A.then(&[B])` runs `B` only if `A` changed something. `.repeated(n)` does all that again, until `A` changes
//! nothing or has had `n` rounds.

mod catalogue;
mod effort;
mod step;

use catalogue::*;
pub use effort::is_worth_effort;
use step::Stage::{CalleesFirst, Each, Kernels};
pub use step::{Action, Pass, Stage, Step};

use super::tuning::pipeline::*;

pub const FULL: &[Stage] = &[
    PRUNE,
    FORMATS,
    IMPORT,
    Each(PREPARE),
    SPECIALISE,
    SWITCH_TABLES,
    PRUNE,
    SURVEY,
    HEAT,
    ARGUMENTS,
    CalleesFirst(SHRINK),
    MERGE_FUNCTIONS,
    PRUNE,
    SURVEY,
    ARGUMENTS,
    Each(FINISH),
    Kernels(FINISH_KERNEL),
    PRUNE,
];

/// Makes each function small and plain enough to be judged.
const PREPARE: &[Step] = &[
    // Every other pass relies on this one.
    ISOLATE_LABELS,
    TO_SSA,
    CLEAN_UP,
    TESTS_TO_SWITCH.then(&[DEAD_CODE]),
    RENUMBER,
];

/// Inlines, and then does whatever makes a function smaller, before its callers weigh it up.
const SHRINK: &[Step] = &[
    INLINE.then(&[TIDY_FLOW, TO_SSA]),
    TAIL_RECURSION,
    ROTATE,
    CLEAN_UP,
    // An object that has left memory may have held the only pointer to another.
    LEAVE_MEMORY.then(&[CLEAN_UP]).repeated(NESTED_OBJECTS),
    THREAD_JUMPS.then(&[CLEAN_UP.if_worth_effort(), DEAD_CODE, TIDY_FLOW]),
    RANGES.then(&[CLEAN_UP.only_if(effort::has_new_values), DEAD_CODE]),
    CLOSED_FORM.then(&[CLEAN_UP]),
    // Unrolling makes indices constant, so that small arrays can leave memory and the loop around may unroll too.
    UNROLL.then(&[CLEAN_UP, TO_SSA.then(&[CLEAN_UP])]).repeated(NESTED_LOOPS),
    MERGE_BYTES.then(&[FOLD]),
    // Threading makes one unfolded call dominate another with the same arguments, which then goes.
    INLINE_RECURSION.then(&[CLEAN_UP, THREAD_JUMPS.then(&[CLEAN_UP]).repeated(NESTED_BRANCHES)]).repeated(UNFOLDINGS),
    INLINE_BASE_CASE.then(&[CLEAN_UP]),
    RENUMBER,
];

/// Does what makes a function faster, and perhaps larger, once all its code is in its final place.
const FINISH: &[Step] = &[
    DROP_PROMISES.then(&[DEAD_CODE, TIDY_FLOW]),
    THREAD_JUMPS.then(&[DEAD_CODE, TIDY_FLOW]),
    DEAD_STORES,
    THREAD_STATES,
    IF_CONVERT.then(&[TIDY_FLOW.if_worth_effort()]).repeated(NESTED_BRANCHES),
    CLEAN_UP,
    HOIST,
    CACHE_MEMORY.then(&[PROMOTE, FOLD.if_worth_effort()]),
    // A check that has left a loop lets the load that it guarded follow.
    HOIST.only_if(effort::has_checks).then(&[FOLD]).repeated(NESTED_LOOPS),
    // An outer counter is seen to be extended only once the inner one has been widened.
    WIDEN_COUNTERS.then(&[FOLD, HOIST]).repeated(NESTED_LOOPS),
    // The copy of a loop that has no checks is a new loop, and gets its own chance at the passes above.
    HOIST_CHECKS.then(&[CLEAN_UP, IF_CONVERT.then(&[CLEAN_UP]), HOIST, CLOSED_FORM.then(&[CLEAN_UP])]),
    UNSWITCH.then(&[CLEAN_UP, HOIST, CLOSED_FORM.then(&[CLEAN_UP])]).repeated(NESTED_BRANCHES),
    // Each of these three leaves the old loop for the iterations that remain.
    DISPATCH,
    VECTORISE.then(&[CLEAN_UP]),
    JAM.then(&[CLEAN_UP, HOIST]),
    PACK.then(&[FOLD, HOIST]),
    SEPARATE_SUMS.then(&[CLEAN_UP]),
    CARRY_LOADS.then(&[FOLD]),
    REDUCE_STRENGTH.then(&[CLEAN_UP]),
    PARTIAL_REDUNDANCY.then(&[FOLD]),
    UNROLL_PARTLY.then(&[CLEAN_UP]),
    // `divide` is `simplify` with a few more rules, so one run serves for both.
    INLINE_ALLOCATIONS.then(&[DIVIDE, DEAD_CODE, MERGE_JOINS, TIDY_FLOW]),
    DIVIDE.only_if(effort::has_constant_divisors).then(&[DEAD_CODE]),
    // This comes late, because a wide store hides the types and the lanes of the narrow ones.
    MERGE_STORES.then(&[DEAD_CODE]),
    // So does this, since `sincos` is unknown code to the other passes.
    SINCOS,
    MERGE_LATCHES,
    TIDY_FLOW,
    TAIL_CALLS,
    ESTIMATE,
    SINK,
    LAYOUT,
    RENUMBER,
];

/// A kernel is one loop, just as the vectoriser wrote it.
const FINISH_KERNEL: &[Step] = &[FOLD, REDUCE_STRENGTH.then(&[FOLD]), ESTIMATE, LAYOUT, RENUMBER];

/// For `-Og`. Variables get registers, but every call, loop and aggregate stays as it was written.
pub const DEBUGGABLE: &[Stage] = &[
    PRUNE,
    Each(&[ISOLATE_LABELS, PROMOTE, FOLD, TIDY_FLOW, ESTIMATE, LAYOUT, RENUMBER]),
    // What the source has only in dead code need not be linked.
    PRUNE,
];

/// Gets variables out of memory.
const TO_SSA: Step = Step::group(&[PROMOTE, SPLIT_VECTORS.then(&[PROMOTE]), SPLIT_SLOTS.then(&[PROMOTE])]);
/// Gets more out of memory, now that inlining has shown where pointers lead.
const LEAVE_MEMORY: Step = Step::group(&[INLINE_AGAIN, HEAP_TO_STACK, TO_SSA]);
/// Follows a pass that leaves something to fold, and keeps the blocks as they are.
const FOLD: Step = Step::group(&[SIMPLIFY, DEAD_CODE]);
/// The same, and tidies the blocks too.
const CLEAN_UP: Step = Step::group(&[SIMPLIFY, DEAD_CODE, MERGE_JOINS, TIDY_FLOW]);

/// What a pass that is run alone finds done: the facts gathered, and what every pass relies on.
pub const GROUNDWORK: &[Stage] = &[IMPORT, Each(&[ISOLATE_LABELS, ESTIMATE]), SURVEY, HEAT];

/// Calls `visit` with each pass of [`FULL`], as a stage of its own that has no conditions. Repeats are included.
pub fn for_each_pass(visit: &mut dyn FnMut(&'static str, Stage)) {
    for &stage in FULL {
        match stage {
            Stage::Whole(name, _) => visit(name, stage),
            Kernels(_) => {}
            Each(steps) => step::for_each_pass(steps, &mut |pass| visit(pass.name, Each(&[Step::bare(pass)]))),
            CalleesFirst(steps) => {
                step::for_each_pass(steps, &mut |pass| visit(pass.name, CalleesFirst(&[Step::bare(pass)])));
            }
        }
    }
}
