//! Every pass: its name, its code, the functions that it is for, and what it needs done first.

use super::effort::*;
use super::step::Stage::Whole;
use super::step::{Action, Pass, Stage, Step};
use crate::opt::loops;
use crate::opt::passes::*;
use crate::opt::program::*;

pub const ARGUMENTS: Stage = Whole("arguments", arguments::run);
pub const FORMATS: Stage = Whole("formats", formats::run);
pub const HEAT: Stage = Whole("heat", heat::run);
pub const IMPORT: Stage = Whole("import", import::run);
pub const MERGE_FUNCTIONS: Stage = Whole("merge-functions", merge_functions::run);
pub const PRUNE: Stage = Whole("prune", prune::run);
pub const SPECIALISE: Stage = Whole("specialise", specialise::run);
pub const SURVEY: Stage = Whole("survey", survey::run);
pub const SWITCH_TABLES: Stage = Whole("switch-tables", switch_tables::run);

macro_rules! passes {
    ($($step:ident $name:literal $run:path, if $is_wanted:path $(, after $($needed:ident),+)?;)*) => {$(
        pub const $step: Step = {
            static PASS: Pass = Pass { name: $name, run: $run, is_wanted: $is_wanted, needs: &[$($($needed),+)?] };
            Step::new(Action::Run(&PASS))
        };
    )*};
}

passes! {
    CACHE_MEMORY       "cache-memory"       cache_memory::run,           if has_loops, after FREQUENCIES;
    CARRY_LOADS        "carry-loads"        loops::carry_loads,          if has_hot_loops, after SHAPE_LOOPS;
    CLOSED_FORM        "closed-form"        loops::closed_form,          if has_hot_loops, after SHAPE_LOOPS;
    DEAD_CODE          "dead-code"          dead_code::run,              if always;
    DEAD_STORES        "dead-stores"        dead_stores::run,            if always;
    DISPATCH           "dispatch"           loops::dispatch,             if has_hot_loops, after SHAPE_LOOPS;
    DIVIDE             "divide"             simplify::run_with_division, if always;
    DROP_PROMISES      "drop-promises"      drop_promises::run,          if always;
    ESTIMATE           "estimate"           estimate::run,               if always;
    HEAP_TO_STACK      "heap-to-stack"      heap_to_stack::run,          if always;
    HOIST              "hoist"              hoist::run,                  if has_loops, after FREQUENCIES;
    HOIST_CHECKS       "hoist-checks"       loops::hoist_checks,         if has_hot_loops, after SHAPE_LOOPS;
    IF_CONVERT         "if-convert"         if_convert::run,             if always;
    INLINE             "inline"             inline::run,                 if always;
    INLINE_AGAIN       "inline-again"       inline::run_again,           if always;
    INLINE_ALLOCATIONS "inline-allocations" inline::run_on_allocations,  if may_inline;
    INLINE_BASE_CASE   "inline-base-case"   inline::run_on_base_case,    if may_inline;
    INLINE_RECURSION   "inline-recursion"   inline::run_on_recursion,    if may_inline;
    ISOLATE_LABELS     "isolate-labels"     isolate_labels::run,         if always;
    JAM                "jam"                loops::jam,                  if has_hot_loops, after SHAPE_LOOPS;
    LAYOUT             "layout"             layout::run,                 if always;
    MERGE_BYTES        "merge-bytes"        merge_bytes::words::run,     if always;
    MERGE_JOINS        "merge-joins"        merge_joins::run,            if always;
    MERGE_LATCHES      "merge-latches"      merge_joins::run_into_loops, if has_loops;
    MERGE_STORES       "merge-stores"       merge_bytes::stores::run,    if always;
    PACK               "pack"               pack::run,                   if may_be_hot;
    PARTIAL_REDUNDANCY "partial-redundancy" partial_redundancy::run,     if may_be_hot;
    PROMOTE            "promote"            promote::run,                if always;
    RANGES             "ranges"             loops::ranges,               if is_worth_effort;
    REDUCE_STRENGTH    "reduce-strength"    loops::reduce_strength,      if has_hot_loops, after SHAPE_LOOPS;
    RENUMBER           "renumber"           renumber::run,               if always;
    ROTATE             "rotate"             rotate::run,                 if has_loops, after SHAPE_LOOPS;
    SEPARATE_SUMS      "separate-sums"      loops::separate_sums,        if has_hot_loops, after SHAPE_LOOPS;
    SHAPE_LOOPS        "shape-loops"        shape_loops::run,            if always;
    SIMPLIFY           "simplify"           simplify::run,               if always;
    SINCOS             "sincos"             sincos::run,                 if sincos::is_wanted;
    SINK               "sink"               sink::run,                   if always;
    SPLIT_SLOTS        "split-slots"        split_slots::run,            if always;
    SPLIT_VECTORS      "split-vectors"      split_vectors::run,          if always;
    TAIL_CALLS         "tail-calls"         tail_calls::run,             if always;
    TAIL_RECURSION     "tail-recursion"     tail_calls::run_on_recursion, if always;
    TESTS_TO_SWITCH    "tests-to-switch"    tests_to_switch::run,        if always;
    THREAD_JUMPS       "thread-jumps"       thread_jumps::run,           if always;
    THREAD_STATES      "thread-states"      thread_states::run,          if thread_states::is_wanted, after HOIST;
    TIDY_FLOW          "tidy-flow"          tidy_flow::run,              if always;
    UNROLL             "unroll"             loops::unroll,               if has_hot_loops, after SHAPE_LOOPS;
    UNROLL_PARTLY      "unroll-partly"      loops::unroll_partly,        if has_hot_loops, after SHAPE_LOOPS;
    UNSWITCH           "unswitch"           loops::unswitch,             if has_hot_loops, after SHAPE_LOOPS;
    VECTORISE          "vectorise"          loops::vectorise,            if has_hot_loops, after SHAPE_LOOPS;
    WIDEN_COUNTERS     "widen-counters"     loops::widen_counters,       if has_hot_loops, after SHAPE_LOOPS;
}

/// Each loop has a preheader, and each block an estimate of how often it runs.
const FREQUENCIES: Step = Step::group(&[SHAPE_LOOPS, ESTIMATE.only_if(lacks_frequencies)]);
