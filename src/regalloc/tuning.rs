//! The allocator's thresholds. None of them bears on whether an allocation is right.
//!
//! Costs are in memory accesses for each run of the function.

// Liveness

/// Tracing live intervals may make this many segments, and [`SEGMENTS_PER_INSTRUCTION`] more. So the time is linear
/// even if thousands of values live through thousands of blocks, and no ordinary function comes near the limit.
pub const SEGMENT_BUDGET: usize = 300_000;
pub const SEGMENTS_PER_INSTRUCTION: usize = 2;
/// An interval of up to this many segments is traced even when the budget has run out.
pub const SHORT_INTERVAL: usize = 32;

// Edges

/// The edges to joins get at least one part in this many of their block's frequency. They get what the other edges
/// leave, and rough estimates could make that nothing.
pub const LEAST_SHARE_OF_JOINS: f32 = 16.0;
/// How many times as much a move costs on an edge that may need a block of its own, and so a jump.
pub const EDGE_MOVE_FACTOR: f32 = 1.5;

// Coalescing

/// A value that this many webs have turned down stays alone, which keeps the time linear.
pub const MAX_COALESCING_ATTEMPTS: u8 = 4;

// Planning

/// A loop around this many levels of others is left to the region outside it. Each block is planned once for each
/// region around it, so this keeps the time linear.
pub const MAX_REGION_HEIGHT: u32 = 5;
/// A backward jump makes a region only if some block runs this many times for each entry. Otherwise control
/// hardly goes round, and the moves at its edges would not pay.
pub const LEAST_TURNS_OF_A_LOOP: f32 = 1.25;
/// What one more callee-saved register costs, for its push and pop. It is just under 1, so that a gain of one access
/// in the entry block is enough.
pub const CALLEE_SAVED_COST: f32 = 0.9;
/// What it costs to lose a register and get it back: a load, and for a web that keeps changing often a store too.
pub const EVICTION_COST: f32 = 1.0;
pub const CHANGING_EVICTION_COST: f32 = 1.5;
/// After several calls in a row a value is loaded only once, so no more than these count in one block.
pub const MAX_CALLS_COUNTED: u32 = 2;
/// Calls are too rare to sway the choice of a register if they cost one access in this many entries to the region.
pub const ENTRIES_PER_RARE_CALL: f32 = 16.0;
/// Making this many constants costs as much as one access to memory.
pub const CONSTANTS_PER_ACCESS: f32 = 2.0;
/// A longer range of positions is taken to meet all that is reserved in its block, which keeps the time linear.
pub const MAX_EXACT_RANGE: usize = 256;

// The scan

/// A value that could stay in memory gets a register only if more than these are free. The next instruction may need
/// two, and would evict something for them.
pub const REGISTERS_KEPT_FREE: u32 = 2;
/// A phi counts as stored if its arguments arrive stored this many times as often as not. The others are then stored
/// too, on their edges, which is a loss unless the phi is evicted later.
pub const STORED_MAJORITY: f32 = 4.0;

// Spilling

/// One store at the definition replaces the scan's stores if those run at least this share as often. It is just under
/// 1, so that rounding cannot break a tie, in which one store is the smaller code.
pub const STORE_AT_DEFINITION_SHARE: f32 = 0.99;
