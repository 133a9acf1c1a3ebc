//! The back end's thresholds, beside those of the register allocator. None bears on whether the code is right.

// Selection

/// How many levels of additions an address takes in. It has only two registers, so a deeper search seldom finds more.
pub const MAX_ADDRESS_DEPTH: u8 = 3;
/// How many quads back the search for zero upper bits goes, and how many inputs of a phi it follows. It is repeated
/// for each use, so it must be short.
pub const MAX_EXTENSION_DEPTH: u32 = 3;
pub const MAX_EXTENSION_PHI_INPUTS: usize = 4;
/// Up to this many bytes, moves in line are faster than a call of `memcpy` or `memset`.
pub const MAX_INLINE_BYTES: u32 = 128;

/// The frequency of a cold block in a function that the optimiser has not estimated.
pub const COLD_FREQUENCY: f32 = 0.01;
/// Frequencies are kept between these, so that their sums and ratios are neither zero nor infinite.
pub const MIN_FREQUENCY: f32 = 1e-6;
pub const MAX_FREQUENCY: f32 = 1e12;

// Frames

/// Slots up to this size go nearest the base register, since many of them fit in reach of a one-byte offset.
pub const MAX_SMALL_SLOT: u32 = 16;
/// The most copies of a prologue that shrink-wrapping may make. More would cost more in size than they save.
pub const MAX_PROLOGUES: usize = 4;

// Jumps

/// The processor fetches code in pieces of this size, so functions and hot loops start one.
pub const CODE_ALIGN: u8 = 16;
/// A loop is aligned only if one `nop` does it, since control runs through the padding on the way in.
pub const MAX_LOOP_PADDING: u8 = 10;
/// The processor runs one line of this size in a cycle, so a short loop that lies across two can take twice as long.
pub const CACHE_LINE: u8 = 64;
/// A loop is aligned before it is encoded, so its size is a guess. This one is a little above the average.
pub const BYTES_PER_INSTRUCTION: u32 = 5;
/// A block is worth more bytes if it runs this often for each run of the function.
pub const HOT_FREQUENCY: f32 = 3.0;
/// A block is aligned as a loop's head if this share of its runs come by one backward jump.
pub const LEAST_SHARE_OF_BACK_EDGE: f32 = 0.4;
/// How far a jump looks past blocks that only jump. There must be a limit, since those may form a cycle.
pub const MAX_FORWARDING_HOPS: usize = 8;

/// The most instructions in a block that is copied in place of a jump to it. For a way out, that is about the size
/// of the jump, or twice as many if the copy also saves making a frame.
pub const MAX_COPIED_RETURN: usize = 3;
pub const MAX_FRAMELESS_RETURN: usize = 2 * MAX_COPIED_RETURN;
/// For an interpreter's dispatch, it is enough to fetch and decode an instruction, and before it to step a counter.
pub const MAX_COPIED_DISPATCH: usize = 12;
pub const MAX_COPIED_STEP: usize = 4;
/// A switch with fewer targets than this is predicted well enough without copies.
pub const MIN_DISPATCH_TARGETS: usize = 6;

// Switches

/// Fewer cases than this are tried one by one, which is faster than an indirect jump.
pub const MIN_TABLE_CASES: usize = 5;
/// A table may have this many entries for each case, so that its size keeps in step with the source.
pub const MAX_ENTRIES_PER_CASE: u64 = 10;
/// A table starts at 0, which saves a subtraction, if that adds no more than this many entries or a quarter of it.
pub const FREE_TABLE_ENTRIES: i64 = 3;
/// Testing a mask takes three instructions. It pays if it stands for several comparisons, and a table is better than
/// many masks.
pub const MIN_CASES_PER_MASK: usize = 3;
pub const MAX_MASKS: usize = 2;

/// How many levels of logic on the bits of floats stay in vector registers: `copysign` has two.
pub const MAX_FLOAT_LOGIC_DEPTH: u32 = 2;
