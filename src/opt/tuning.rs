//! Every threshold of the optimiser, by pass, with its reason. None of them bears on whether the code is right.
//!
//! There are two kinds. A *price* says what a gain is worth, in size or in registers, and was set by the benchmark.
//! A *limit* cuts a search short, so that no input makes a pass take more than linear time; ordinary code stays
//! well inside it. Sizes count quads, which is roughly instructions.

pub mod runner {
    /// Fewer quads than this are optimised before a second thread would have started.
    pub const OPTIMISED_QUADS_PER_THREAD: usize = 500;
    /// The same for work that only reads each quad.
    pub const SCANNED_QUADS_PER_THREAD: usize = 15_000;
    /// A level of the call graph with fewer quads takes less time than waking the thread that waits for it.
    pub const SLIGHT_LEVEL: usize = 150;
}

pub mod pipeline {
    /// A function deserves every pass if one in this many of its blocks is in an inner loop without calls.
    pub const BLOCKS_PER_LOOP_BLOCK: usize = 12;
    /// These passes undo one level of nesting in each round. A third level is rare, and each round costs a clean-up.
    pub const NESTED_OBJECTS: u32 = 2;
    pub const NESTED_LOOPS: u32 = 2;
    pub const NESTED_BRANCHES: u32 = 2;
    /// How many times a function is inlined into itself. Each time doubles the levels that one call covers.
    pub const UNFOLDINGS: u32 = 3;
}

pub mod heat {
    /// Most loops of a large program go round a few times, over the fields of a record or the letters of a name. If one
    /// were enough, Lua would take a tenth longer to build.
    pub const HOT_DEPTH: u32 = 2;
    /// This many quads, tripled by inlining, about fill the first-level instruction cache. With 10,000, none of the
    /// benchmark's small programs changes, and SQLite takes a sixth longer to build.
    pub const LARGEST_WORKING_SET: usize = 3000;
    /// A function counts as at least this many quads, which limits how many a search visits.
    pub const LEAST_SIZE: usize = 16;
}

pub mod simplify {
    /// How many shuffles and inserts a lane is followed back through.
    pub const MAX_LANE_SEARCH: u32 = 32;
    /// The tables for up to this many temporaries fit in a core's own cache. A larger function is compacted first.
    pub const CACHED_TEMPS: usize = 10_000;
    /// That pays only if less than this much of its storage is in use.
    pub const LEAST_PERCENT_IN_USE: usize = 75;
    /// How many levels of arithmetic a truncation moves through: enough for `(a + b) * c` on bytes.
    pub const MAX_NARROWING_DEPTH: u32 = 3;
    /// How far into an address constants are looked for: `p + (sext(i + 1) << 2)` takes three steps.
    pub const MAX_ADDRESS_DEPTH: u32 = 4;
    /// How far a condition is followed into `a && b`, and a bound into what the value was made from.
    pub const MAX_CONDITION_DEPTH: u32 = 4;
    /// How many expressions over one temporary are searched in turn. Beyond that, hashing is quicker.
    pub const LONGEST_LIST: usize = 4;
    /// How many facts about memory are kept. Each store looks at all of them.
    pub const MAX_MEMORY_ENTRIES: usize = 32;
    /// A join of more paths forgets what they disagree on, since a phi that wide costs more than a load.
    pub const MAX_MERGED_PATHS: usize = 8;
    /// How many levels of phis may stand in for one load.
    pub const MAX_MERGE_DEPTH: u8 = 4;
}

pub mod ssa {
    /// A frontier can run on far beyond a variable's life. From this many joins on, it pays to find where that ends.
    pub const MANY_JOINS: usize = 24;
    /// How many edges that search follows before it takes the variable to be live everywhere.
    pub const LONGEST_SEARCH: usize = 128;
}

pub mod split_slots {
    /// Beyond this many fields, a block copy is better than a load and a store for each.
    pub const MAX_COPIED_FIELDS: usize = 16;
    /// The largest slot of vectors to split: twice what the registers hold, as a block and the state of a hash need.
    pub const MAX_VECTOR_BYTES: u32 = 1024;
}

pub mod inline {
    /// What any callee may cost beyond the call that it replaces: about the registers that a call makes us save.
    pub const TINY_SIZE: u32 = 8;
    /// What a call takes besides an instruction for each argument: itself, the return and the move of the result.
    pub const CALL_SIZE: u32 = 3;
    /// What more it may cost if the source says `inline`.
    pub const ASKED_BONUS: u32 = 30;
    /// What more for each loop around the call, up to so many loops.
    pub const LOOP_BONUS: u32 = 20;
    pub const LOOPS_COUNTED: u32 = 2;
    /// What more for each constant argument, with which a part of the callee may fold away.
    pub const CONSTANT_BONUS: u32 = 2;
    /// What more for each address of a variable, which may then leave memory.
    pub const SLOT_BONUS: u32 = 6;
    /// For a hot call, all of that and [`FREE_GROWTH`] are multiplied by this.
    pub const HOT_BOLDNESS: u32 = 4;
    /// A function may grow to this many times its size, and by so much more.
    pub const GROWTH_FACTOR: u32 = 3;
    pub const FREE_GROWTH: u32 = 300;
    /// Even a huge one may grow by this fraction, since an interpreter's loop needs its helpers.
    pub const LEAST_GROWTH_DIVISOR: u32 = 4;
    /// A function up to this size is likely to be inlined into the loops that call it.
    pub const SHORT_SIZE: u32 = 3 * TINY_SIZE;
    /// A larger callee is not inlined even at its only call, which is nothing next to its body.
    pub const LARGEST_CALLEE: u32 = 1200;
    /// The same for a callee with loops whose only call is outside any. Only its constant arguments gain, and a chain of
    /// such calls has the same code optimised again at each link: without this, KL programs build a third slower.
    pub const LARGEST_WITH_LOOPS: u32 = 200;
    /// Beyond this size a function gains next to nothing more: the allocator does worse on huge functions.
    pub const LARGEST_CALLER: u32 = 4000;
    /// The most bytes of slots that a callee may have, since they stay in its caller's frame for as long as that runs.
    pub const LARGEST_FRAME: u64 = 320;
    /// So do the values that it has no registers for. With more than this many, it stays out of a recursive function.
    pub const MOST_LIVE_VALUES: u32 = 20;
    /// Keeps a long chain of functions that are each called once from being copied over and over.
    pub const DEEPEST_CHAIN: u32 = 8;
    /// The same for functions that ask always to be inlined.
    pub const DEEPEST_REQUIRED_CHAIN: u32 = 64;
    /// Only callees larger than this count as links of such a chain.
    pub const LARGE_SIZE: u32 = 4 * TINY_SIZE;
    /// The most that a recursive function may grow to by inlining itself. Of sixteen recursions (six `fib`s, Ackermann,
    /// `tak`, Hanoi, tree walks and searches), all but one gain up to this size, and none beyond it.
    pub const LARGEST_UNFOLDED: u32 = 200;
    /// The same, if it is not hot.
    pub const LARGEST_ORDINARY_UNFOLDED: u32 = 40;
    /// The most quads that the test for a base case, and that case itself, may each have to be copied to every call.
    pub const LARGEST_BASE_CASE: usize = 6;
}

pub mod frame {
    /// The bytes of slots that any function may have: no more than an unoptimised frame spends on its variables.
    pub const SLOTS_IN_ANY_FRAME: u64 = 32;
    /// Beyond that, the slots of a function that may recurse grow by at most this fraction.
    pub const RECURSIVE_GROWTH_DIVISOR: u64 = 8;
    /// What one pass may add to a frame that is on the stack only once.
    pub const GROWTH_WITHOUT_RECURSION: u64 = 1024;
}

pub mod heap_to_stack {
    /// The largest object that `split-slots` can take apart, which is where most of the gain lies.
    pub const LARGEST_OBJECT: i64 = 128;
}

pub mod dead_stores {
    /// How many later stores each quad is compared with.
    pub const MAX_REMEMBERED: usize = 16;
}

pub mod merge_bytes {
    /// How many quads a word is traced back through: eight bytes take a load, an extension, a shift and an `or` each.
    pub const MAX_TRACED_QUADS: u32 = 48;
    /// How many quads may lie between the first load of a word and the last.
    pub const MAX_DISTANCE: usize = 64;
    /// How many stores make a row. Each is compared with those before it.
    pub const MAX_STORES: usize = 32;
}

pub mod thread_jumps {
    /// The most quads that are copied to save one branch.
    pub const LARGEST_BLOCK: usize = 9;
    /// How many dominators of an edge are asked what they tested.
    pub const MAX_CLIMB: usize = 5;
    /// A block's phis are copied and searched for each path into it. This limits the product.
    pub const MAX_PHI_WORK: usize = 4096;
    /// A cold block is copied only if it is no more than a comparison and its branch.
    pub const LARGEST_COLD_BLOCK: usize = 2;
    /// How many quads a condition is traced back through.
    pub const MAX_DEPTH: u32 = 3;
}

pub mod thread_states {
    /// The most quads that the latch and the header may have together, since each case gets a copy of both.
    pub const LARGEST_TURN: usize = 24;
    /// The same for a block on the way to the latch.
    pub const LARGEST_JOIN: usize = 5;
    /// A machine with more states is an interpreter, whose next state comes from its input.
    pub const MAX_STATES: usize = 32;
    /// How far above a block the case that it belongs to is looked for.
    pub const MAX_CLIMB: usize = 16;
    /// How many edges may be redirected: a few for each state.
    pub const MAX_MOVES: usize = 4 * MAX_STATES;
}

pub mod tests_to_switch {
    /// Fewer tests are as quick one by one.
    pub const MIN_TESTS: usize = 4;
    /// The quads of a last test that gives the chain's value: a comparison, its extension and a jump.
    pub const LARGEST_LAST_TEST: usize = 4;
    /// A target's phis are searched for each test, so their size is limited.
    pub const MAX_JOINED_PATHS: usize = 64;
}

pub mod if_convert {
    /// The most simple instructions that both sides and the choices may add up to: half of a mispredicted branch.
    pub const BUDGET: u32 = 8;
    /// Outside loops, a branch seldom runs often enough to matter.
    pub const BUDGET_OUTSIDE_LOOPS: u32 = 5;
    /// Waiting this many cycles for a condition is as bad as mispredicting it half of the time.
    pub const SLOW_CONDITION: u32 = 10;
    /// How many quads are looked at to time one.
    pub const MAX_TIMED_QUADS: u32 = 32;
    /// A choice between floats takes a mask, and three operations on that.
    pub const BLEND_COST: u32 = 4;
    /// How many quads such a float is traced back through.
    pub const MAX_FLOAT_DEPTH: u32 = 3;
    /// The join's phis are rewritten for each branch, so their size is limited.
    pub const MAX_JOINED_PATHS: usize = 16;
    /// How many quads a condition is traced back through: enough for `a[best].key` with its index widened and scaled.
    pub const MAX_DEPTH: u32 = 7;
}

pub mod rotate {
    /// The most quads that are copied in front of a loop to save a jump on each turn.
    pub const LARGEST_TEST: usize = 14;
}

pub mod loops {
    /// In a function with more loops than this, only the most deeply nested are copied.
    pub const MAX_GROWN_LOOPS: usize = 200;
    /// How many places that a loop writes are told apart. Each load in the loop is compared with them all.
    pub const MAX_WRITTEN_LOCATIONS: usize = 48;
}

pub mod opening {
    /// How many of a loop's first quads are looked at.
    pub const MAX_SCANNED: usize = 400;
    /// How many of its accesses are remembered. Each load that might leave the loop is compared with them all.
    pub const MAX_SURE_ACCESSES: usize = 32;
}

pub mod hoist {
    use crate::target::Target;

    /// The most loops that a quad leaves in one step.
    pub const MAX_LEVELS: usize = 6;
    /// About as many values as can stay in registers beside a loop's own temporaries.
    pub const REGISTERS: u32 = Target::INTEGER_REGISTERS - 4;
    /// A call spoils about half of those.
    pub const REGISTERS_PER_CALL: u32 = REGISTERS / 2;
    /// A call counts if it is made on this share of the turns. On a rarer path, values are saved around it.
    pub const USUAL_SHARE: f32 = 0.25;
    /// A quad moves to a preheader that runs less than this share as often. One on a rare path is better left there.
    pub const RARER: f32 = 0.9;
}

pub mod cache_memory {
    /// Each loop is read again for each loop around it, so only this many levels are tried.
    pub const MAX_HEIGHT: u32 = 3;
    /// How many locations of one loop are looked at. Each is compared with all of its accesses.
    pub const MAX_CANDIDATES: usize = 16;
    /// Each location takes a register for the whole loop, and about half of them can be spared.
    pub const MAX_CACHED: usize = 6;
    /// Each exit gets a copy of each store.
    pub const MAX_EXITS: usize = 8;
    /// Each quad that may write the location is followed by a new load.
    pub const MAX_RELOADS: usize = 4;
    /// The same in a loop that is short of registers already.
    pub const MAX_CACHED_IF_CROWDED: usize = 2;
    /// Memory is worth a register if it is accessed on this share of the turns, as on one side of an even branch.
    pub const LEAST_SHARE: f32 = 0.4;
    /// A new load counts as this many of those that go, since the estimate of its rare path may be too low.
    pub const RELOAD_COST: f32 = 2.0;
}

pub mod ranges {
    /// How many `and`s and `or`s of a condition are looked through.
    pub const CONDITION_DEPTH: u32 = 3;
    /// How many definitions are followed from a phi's next value back to the phi.
    pub const DRIFT_BUDGET: u32 = 24;
    /// A proof tries this many upper bounds of each value, the newest first...
    pub const BOUNDS_TRIED: usize = 4;
    /// ...in chains of up to this length, as in `i < j < n <= length`.
    pub const CHAIN_LENGTH: u32 = 3;
    /// A wider join is not looked into: finding one edge among many, for each of them, would take quadratic time.
    pub const MAX_JOINED_PATHS: usize = 16;
}

pub mod tail_calls {
    /// Searching a wider phi for each of its sources would take quadratic time.
    pub const MAX_JOINED_PATHS: usize = 128;
}

pub mod sink {
    /// How far up the dominator tree the search for a common block goes.
    pub const MAX_CLIMB: usize = 12;
    /// A quad moves to a block that runs less than this share as often.
    pub const RARER: f32 = 0.9;
    /// Two operands would stay alive in place of one result, which only a much rarer path makes up for.
    pub const MUCH_RARER: f32 = 0.55;
}

pub mod estimate {
    /// How often a loop is taken to go round.
    pub const TRIPS: f32 = 8.0;
    /// The weight of an edge to a path that the source or an error call marks as rare, where other edges weigh 1.
    pub const RARE: f32 = 1.0 / 2048.0;
    /// A block is cold if it runs this much less often than the loop or function around it.
    pub const COLD: f32 = 1.0 / 100.0;
    /// Keeps the frequencies in deep nests, and the allocator's sums of them, far from infinity.
    pub const MAX_FREQUENCY: f32 = 1e12;
    /// The loops around this many levels of others are not analysed again, which keeps the work linear.
    pub const MAX_HEIGHT: u32 = 8;
    /// No loop is taken to go round more often, not even one with no exit.
    pub const MAX_TRIPS: f32 = 64.0;
    /// A loop with more exits than this is taken to end sooner.
    pub const EXITS_COUNTED: f32 = 4.0;
    /// The odds of a branch, after Ball and Larus. Values are seldom equal, and so pointers seldom null.
    pub const ODDS_OF_EQUAL: f32 = 0.5;
    /// Negative numbers mostly stand for errors.
    pub const ODDS_OF_POSITIVE: f32 = 2.5;
    /// A flag that is tested is clear somewhat more often than set.
    pub const ODDS_OF_FLAG: f32 = 0.8;
    /// Of n values in random order, only about ln n are greater than all before them.
    pub const ODDS_OF_RECORD: f32 = 0.1;
    /// A test in front of a loop mostly lets it run.
    pub const ODDS_OF_LOOP: f32 = 2.0;
    /// A path that calls or returns within so many quads mostly handles a special case.
    pub const ODDS_OF_CALL: f32 = 0.6;
    pub const QUADS_LOOKED_AT: usize = 16;
}

pub mod layout {
    /// The body of an `if` that runs less than this share as often as its test is moved out of the way.
    pub const ASIDE: f32 = 0.125;
}

pub mod switch_tables {
    /// With fewer cases, comparing is as quick as a load.
    pub const MIN_CASES: usize = 4;
    /// Each value that the switch picks costs a table and a load.
    pub const MAX_COLUMNS: usize = 3;
    /// A table may have this many rows for each case, and a few more.
    pub const MAX_SPARSENESS: u64 = 8;
}

pub mod merge_functions {
    /// Merging functions can make their callers identical in turn, but generic code is seldom deeper than this.
    pub const MAX_ROUNDS: usize = 4;
}

pub mod specialise {
    /// Enough for a sort. A larger function spends little of its time calling back.
    pub const LARGEST_COPY: u32 = 1500;
    /// The quads that may be copied for the sake of one function's calls, what those copies call included.
    pub const BUDGET: u32 = 6000;
    /// A function that is given more different callbacks than this is plumbing, such as a protected call.
    pub const MAX_COPIES: u32 = 24;
    /// How many calls a function pointer is followed through.
    pub const MAX_DEPTH: u32 = 6;
}

pub mod import {
    /// The most quads worth decoding for a library function that does not ask to be inlined.
    pub const LARGEST_IMPORT: u32 = 5 * super::inline::TINY_SIZE;
}

pub mod unroll {
    /// A longer loop spends little on going round, next to what its copies would take in the cache.
    pub const MAX_ITERATIONS: usize = 16;
    /// The most quads that the copies may have together.
    pub const MAX_QUADS: usize = 260;
    /// From this many iterations on, vector code is the better use of a loop.
    pub const VECTOR_ITERATIONS: usize = 8;
}

pub mod unroll_partly {
    /// In a longer loop, going round is a small part. One of half this size is written four times, and others twice.
    pub const MAX_QUADS: usize = 24;
    /// A shorter run is left to the old loop, since two loops have two ends to mispredict.
    pub const FEWEST_ITERATIONS: i64 = 16;
}

pub mod partial_redundancy {
    /// Each edge is searched for each quad of the join.
    pub const MAX_JOINED_PATHS: usize = 4;
    /// How many quads are looked at in the join, and on each path to it.
    pub const MAX_SCANNED: usize = 48;
    /// How many quads an operand is translated through: enough for `p + (sext(i) << 2)`.
    pub const MAX_DEPTH: u32 = 3;
    /// How many quads that compute the same expression are remembered.
    pub const MAX_OCCURRENCES: usize = 4;
    /// Each new phi of a join takes a register.
    pub const MAX_PHIS: usize = 4;
}

pub mod separate {
    /// The loop is written twice, and in a longer one there is enough else to do while a load waits for a store.
    pub const MAX_QUADS: usize = 48;
    /// Each sum takes a register.
    pub const MAX_SUMS: usize = 4;
    /// The most tests that may stand before the loop.
    pub const MAX_GUARDS: usize = 10;
}

pub mod widen {
    /// How many phis of one loop are tried.
    pub const MAX_COUNTERS: usize = 16;
}

pub mod hoist_checks {
    /// The loop is written twice, and in a longer one the checks are a small part.
    pub const MAX_QUADS: usize = 100;
}

pub mod closed_form {
    /// A loop that is all sums is short.
    pub const MAX_QUADS: usize = 64;
    /// Below this, a loop of known length is left to be unrolled, which is quicker than a call.
    pub const MIN_BULK_BYTES: i64 = 32;
}

pub mod strength {
    /// A longer loop has no registers to spare.
    pub const MAX_QUADS: usize = 120;
    /// The most values that one loop may gain, each of which takes a register.
    pub const BUDGET: usize = 6;
}

pub mod evolution {
    /// How many quads of an address are taken apart, to compare it with another.
    pub const MAX_AFFINE_STEPS: u32 = 24;
    /// How deep an expression is followed: enough for an index into three dimensions.
    pub const MAX_DEPTH: u32 = 12;
}

pub mod vectorise {
    /// Planning compares every access with every other, and a longer body has too few registers anyway.
    pub const MAX_QUADS: usize = 200;
    /// Every block runs in every round, so more branches than this leave little to gain.
    pub const MAX_BLOCKS: usize = 12;
    /// The most fields that a record may have. Taking apart more needs more registers than there are.
    pub const MAX_FIELDS: i64 = 8;
    /// How many nodes of a field are compared with those of the others.
    pub const MAX_REROLLED_NODES: usize = 64;
    /// The most tests that may stand before a vector loop.
    pub const MAX_GUARDS: usize = 24;
    /// How far an invariant is followed for its range: enough for `255 - alpha`, where `alpha` was a byte.
    pub const MAX_INVARIANT_DEPTH: u32 = 3;
    /// A round may cost this share of its iterations. The rest pays for the tests before it and the scalar loop after.
    pub const MOST_COST_PERCENT: u32 = 80;
    /// A division or a square root keeps its unit busy for as long as this many simple instructions take.
    pub const SLOW_FLOAT_COST: u32 = 14;
    /// So long does an addition of floats wait for the one before.
    pub const FLOAT_LATENCY_COST: u32 = 10;
    /// A branch, with a share of its mispredictions.
    pub const BRANCH_COST: u32 = 2;
    /// A round that costs up to this much is written twice, since going round would be a large part of it.
    pub const MAX_DOUBLED_COST: u32 = 14;
    /// But not with this many lanes already, which would leave too many iterations to the scalar loop.
    pub const MAX_DOUBLED_LANES: i64 = 16;
    /// After this many rounds, what is left to the scalar loop hardly counts.
    pub const LONG_LOOP: i64 = 16;
    /// A kernel is called only for this many rounds, which make up for the call and for the registers that it clobbers.
    pub const FEWEST_KERNEL_ROUNDS: i64 = 6;
    /// How many loops of one function get a kernel, the most deeply nested first.
    pub const MAX_KERNELS: usize = 24;
    /// A search is short, and tests one item at a time.
    pub const MAX_SEARCH_QUADS: usize = 32;
    /// Most searches end soon, so their first round must cost about as little as a mispredicted branch.
    pub const MAX_SEARCH_COST: u32 = 10;
    /// A search of fewer items is quicker one by one.
    pub const SHORTEST_SEARCH: i64 = 8;
}

pub mod unswitch {
    /// In a longer loop the test is a small part, and the copies are too complex for the other loop passes anyway.
    pub const MAX_QUADS: usize = 64;
    /// The most quads that the copies may have together, before each drops the paths that it does not take.
    pub const MAX_COPIED_QUADS: usize = 200;
}

pub mod carry_loads {
    /// In a longer loop there is enough else to do while a load waits for a store.
    pub const MAX_QUADS: usize = 64;
    /// How many stores of one loop are tried.
    pub const MAX_STORES: usize = 4;
    /// Each value that is carried takes a register.
    pub const MAX_CARRIED: usize = 4;
}

pub mod jam {
    /// The whole nest is written several times, and each copy needs registers.
    pub const MAX_QUADS: usize = 48;
    /// How many nests of one function are copied.
    pub const MAX_NESTS: usize = 16;
    /// Eight doubles fill a cache line, and eight floats two vectors.
    pub const COLUMN_COPIES: usize = 8;
    /// An addition of floats takes three or four cycles, so this many sums keep the adder busy.
    pub const CHAIN_COPIES: usize = 4;
    /// The most tests that may stand before the new nest.
    pub const MAX_GUARDS: usize = 16;
}

pub mod pack {
    /// How many quads a load or a store may move past.
    pub const MAX_DISTANCE: usize = 128;
    /// How many packs one row of stores may lead to.
    pub const MAX_PACKS: usize = 32;
    /// A phi with more edges would need a vector built on too many of them.
    pub const MAX_EDGES: usize = 3;
    /// The instructions that a row must save. A vector load of what was stored in pieces stalls, so a small gain is a risk.
    pub const LEAST_GAIN: f32 = 4.0;
}
