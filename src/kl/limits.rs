//! The limits past which a program gets an error rather than the compiler's stack, memory or patience running out.

/// How deeply expressions, blocks, patterns, types and format strings may nest.
pub const NESTING: u32 = 4096;

/// How many constants, aliases or types may each need the next before any is known.
pub const DEFINITION_DEPTH: u32 = 4096;

/// How often, along one chain of instantiations, the type arguments may grow.
pub const INSTANTIATION_GROWTH: u32 = 64;

/// How many names the type arguments of one instance may have when written out.
pub const TYPE_WEIGHT: u32 = 65_536;

/// The bytes of one value, which a 32-bit displacement must span.
pub const VALUE_SIZE: u64 = (1 << 31) - (1 << 24);

/// The bytes of the variables of one function.
pub const FRAME_SIZE: u64 = 1 << 30;

/// The bytes that a constant or a static's initialiser may put in the executable. Trailing zeros are free.
pub const INITIALISER_SIZE: u64 = 1 << 28;

/// The steps that deciding whether one `match` is exhaustive may take.
pub const MATCH_STEPS: usize = 20_000_000;

/// The bytes of a string that `+` makes at compile time.
pub const CONSTANT_STRING_SIZE: u64 = 1 << 20;
