//! Turns the tree of a function into quads.
//!
//! An expression is lowered for what its context wants of it, so that no quad is made only to be undone:
//!
//! | wanted | function | `a[2] < b && c` or `p->next` becomes |
//! |---|---|---|
//! | its value | [`Lowerer::scalar`] | a temporary or a constant |
//! | where it is | [`Lowerer::place`] | a base and an offset, which a load or store takes as they are |
//! | whether it is true | [`Lowerer::branch`] | comparisons and branches, with no 0 or 1 |
//! | its effects | [`Lowerer::effect`] | perhaps nothing |
//!
//! Invariants:
//! - Every variable has a slot, and so has every value that two paths compute. The optimiser makes the phis.
//! - Structs, unions and arrays are always places. Any other value is a [`Scalar`].
//! - Recursion follows nesting, never a chain.

mod alias;
mod assembly;
mod atomic;
mod bit_field;
mod call;
mod condition;
mod expression;
mod intrinsic;
mod misuse;
mod operator;
mod place;
mod protection;
mod shuffle;
mod statement;
mod variables;
mod vector;
mod wide;
mod x86;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

pub use operator::arithmetic_op;

use super::Options;
use super::attributes::Marks;
use super::dialect::Protection;
use super::globals::{GlobalFlags, GlobalId, Globals};
use super::preprocess::Preprocessor;
use super::tree::*;
use super::types::{Arithmetic, Kind, Length, Qualifiers, Ty, Types};
use crate::diagnostic::{Diagnostic, Warning};
use crate::ir::{
    Attributes, BlockId, Builder, DebugName, Detail, Features, Field, Flags, Function, MAX_OBJECT_BYTES, MemoryOrder,
    Op, Operand, Place, Quad, SlotId, SymbolId, Type,
};
use crate::source::Pos;

/// What lowering reads.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub input: &'a Preprocessor<'a>,
    pub options: &'a Options,
    pub types: &'a Types,
    pub tree: &'a Tree,
    /// Whether the function comes from the built-in library.
    pub is_library: bool,
}

/// Memory that each function leaves for the next.
#[derive(Debug, Default)]
pub struct Buffers {
    /// The address of each local, or nothing until it is needed. For a variable-length array, the address of two
    /// words: where its elements are, and the stack pointer from before them.
    homes: IndexVec<LocalId, Operand>,
    labels: IndexVec<LabelId, Target>,
    /// The links of the chains being lowered.
    links: Vec<ExprId>,
    /// The 128-bit values whose upper half only repeats the sign of the lower.
    sign_extended: FxHashSet<Scalar>,
    /// The variables that were declared with no initialiser.
    uninitialised: Vec<LocalId>,
    /// The library's `free`, if the function calls it.
    free: Option<Operand>,
    vectors: vector::Vectors,
    /// Calls to functions with the attribute `error` or `warning`.
    pub forbidden_calls: Vec<(Pos, GlobalId)>,
}

impl Buffers {
    fn reset(&mut self, tree: &Tree) {
        self.homes.clear();
        self.homes.resize(tree.locals.len(), Operand::NONE);
        self.labels.clear();
        self.labels.resize(tree.labels.len(), Target::default());
        self.sign_extended.clear();
        self.uninitialised.clear();
        self.free = None;
        self.vectors.clear();
    }

    /// The slot that a local had in the function last lowered.
    pub fn slot_of(&self, local: LocalId) -> Option<SlotId> {
        self.homes[local].as_slot()
    }
}

/// A number, pointer or vector. Only a 128-bit integer has an upper half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Scalar {
    low: Operand,
    high: Operand,
}

impl Scalar {
    const NONE: Scalar = Scalar { low: Operand::NONE, high: Operand::NONE };
}

impl From<Operand> for Scalar {
    #[inline]
    fn from(low: Operand) -> Scalar {
        Scalar { low, high: Operand::NONE }
    }
}

/// Somewhere to jump, which becomes a block only if something does.
#[derive(Clone, Copy, Debug, Default)]
struct Target(Option<BlockId>);

struct Lowerer<'a> {
    input: &'a Preprocessor<'a>,
    options: &'a Options,
    types: &'a Types,
    tree: &'a Tree,
    globals: &'a mut Globals,
    buffers: &'a mut Buffers,
    builder: Builder,
    /// What the function may use.
    processor: crate::target::Target,
    result: Ty,
    /// Where the caller wants a result that is returned in memory.
    result_address: Option<Operand>,
    /// The arguments that `__builtin_va_arg_pack` stands for.
    argument_pack: Vec<(Ty, Place)>,
    /// The innermost guard: see [`Local`].
    guard: Option<LocalId>,
    /// Whether any guard so far has a cleanup function.
    has_cleanups: bool,
    /// The one block that makes computed jumps, and the slot through which it is told where.
    dispatch: Option<(BlockId, Place)>,
    /// The blocks that switch on every value of an enumeration, whose default the programmer does not expect.
    exhaustive_switches: FxHashSet<BlockId>,
    /// The flag for signed arithmetic.
    signed_flags: Flags,
    /// Whether float arithmetic must happen where it stands, and never at compile time: see [`Lowerer::pinned`].
    pins_floats: bool,
    /// Whether accesses carry alias classes.
    tracks_aliases: bool,
}

/// Lowers the function `id` as the definition of `symbol`.
pub fn function(
    context: Context,
    globals: &mut Globals,
    buffers: &mut Buffers,
    id: GlobalId,
    symbol: SymbolId,
) -> (Function, Vec<Diagnostic>) {
    let Context { input, options, types, tree, .. } = context;
    let name = globals[id].name.map_or("", |name| input.names().text(name));
    let signature = types.signature(globals[id].ty).expect("only functions have bodies");
    // `void main()` still has an exit status.
    let is_main = name == "main" && !globals[id].has(GlobalFlags::STATIC);
    let result = if is_main && types.is_void(signature.result) { Ty::INT } else { signature.result };
    let mut builder = Builder::new(symbol, attributes(context, globals, id), input.file_pos(globals[id].span.start));
    builder.reserve(tree.exprs.len() + tree.statements.len(), tree.statements.len());
    if options.detail >= Detail::Names {
        let ty = (options.detail >= Detail::Debug).then(|| globals.debug_types.id(signature.result));
        builder.function.debug = Some(DebugName::new(name.into(), ty.flatten()));
        builder.function.tracking = (options.detail == Detail::Tracked && !context.is_library).then(Box::default);
    }
    buffers.reset(tree);
    let (span, marks, dialect) = (globals[id].span, globals[id].attributes.marks, options.dialect());
    let processor = crate::target::Target { features: globals[id].attributes.features_under(options) };
    let mut lowerer = Lowerer {
        input,
        options,
        types,
        tree,
        globals,
        buffers,
        builder,
        processor,
        result,
        result_address: None,
        argument_pack: Vec::new(),
        guard: None,
        has_cleanups: false,
        dispatch: None,
        exhaustive_switches: FxHashSet::default(),
        signed_flags: if dialect.signed_arithmetic_wraps || marks.contains(Marks::WRAPS) {
            Flags::empty()
        } else {
            Flags::NO_SIGNED_WRAP
        },
        pins_floats: dialect.rounding_math
            || marks.contains(Marks::ROUNDING_MATH)
            || input.uses_float_environment()
            || tree.uses_float_environment && !context.is_library,
        tracks_aliases: options.preprocess.optimise
            && !dialect.any_types_alias
            && !marks.contains(Marks::ANY_TYPES_ALIAS),
    };
    let last_block = lowerer.body();
    if options.detail >= Detail::Debug {
        lowerer.finish_variables();
    }
    let mut function = lowerer.builder.finish();
    let asked = &lowerer.globals[id].attributes;
    function.features = processor.features;
    function.align = function.align.max(asked.align).max(dialect.function_align);
    if dialect.protection != Protection::None && !context.is_library && protection::is_needed(context, marks, &function)
    {
        function.attributes |= Attributes::PROTECT_STACK;
    }
    let mut diagnostics = tree.refusals.clone();
    diagnostics.extend(exceeded_limit(&function).map(|message| Diagnostic::error(span, message)));
    if !is_main
        && !types.is_void(result)
        && last_block.is_some_and(|block| can_reach(&function, block, &lowerer.exhaustive_switches))
    {
        let warning = Warning::ReturnType.at(tree.end, format!("`{name}` can reach its end without returning a value"));
        diagnostics.push(warning.help("add a `return`"));
    }
    if input.may_warn(Warning::Uninitialised) || input.may_warn(Warning::UseAfterFree) {
        diagnostics.extend(misuse::find(context, lowerer.buffers, &function));
    }
    (function, diagnostics)
}

fn attributes(context: Context, globals: &Globals, id: GlobalId) -> Attributes {
    let (global, types) = (&globals[id], context.types);
    let signature = types.signature(global.ty).expect("only functions have bodies");
    let mut attributes = Attributes::empty();
    for (mark, attribute) in [
        (Marks::NO_RETURN, Attributes::NO_RETURN),
        (Marks::ALWAYS_INLINE, Attributes::ALWAYS_INLINE),
        (Marks::NEVER_INLINE, Attributes::NEVER_INLINE),
        (Marks::COLD, Attributes::COLD),
        (Marks::ENTRY, Attributes::ENTRY),
        (Marks::REALIGN_STACK, Attributes::REALIGN_STACK),
        (Marks::FRAME_POINTER, Attributes::FRAME_POINTER),
    ] {
        attributes.set(attribute, global.attributes.has(mark));
    }
    let dialect = context.options.dialect();
    for (is_asked, attribute) in [
        (dialect.no_inlining && !global.attributes.has(Marks::ALWAYS_INLINE), Attributes::NEVER_INLINE),
        (dialect.realigns_stack, Attributes::REALIGN_STACK),
        (dialect.keeps_frame_pointer, Attributes::FRAME_POINTER),
        (dialect.has_no_red_zone, Attributes::NO_RED_ZONE),
        (!global.attributes.added_to(Features::AVX2).contains(Features::AVX2), Attributes::NO_DISPATCH),
    ] {
        if is_asked {
            attributes |= attribute;
        }
    }
    attributes.set(Attributes::VARIADIC, signature.is_variadic && !context.tree.uses_argument_pack);
    attributes.set(Attributes::INLINE, global.has(GlobalFlags::INLINE));
    attributes.set(Attributes::LIBRARY, context.is_library);
    // A program's own allocator may count, print or exit, and one that is given a pointer does more than allocate.
    let only_allocates =
        || context.is_library && types.parameters(signature).iter().all(|&ty| types.integer(ty).is_some());
    attributes.set(Attributes::ALLOCATOR, global.attributes.has(Marks::MALLOC) && only_allocates());
    attributes
}

fn exceeded_limit(function: &Function) -> Option<String> {
    let frame: u64 = function.slots.iter().map(|slot| u64::from(slot.size) + u64::from(slot.align)).sum();
    if frame > MAX_OBJECT_BYTES {
        return Some(format!(
            "the variables of this function are too large: a frame is limited to {MAX_OBJECT_BYTES} bytes"
        ));
    }
    None
}

/// Whether control can get to `goal` without taking the default of an exhaustive switch.
fn can_reach(function: &Function, goal: BlockId, exhaustive_switches: &FxHashSet<BlockId>) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![function.entry()];
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            pending.extend(function.successors(block));
            if exhaustive_switches.contains(&block) {
                pending.pop();
            }
        }
    }
    seen.contains(&goal)
}

impl Lowerer<'_> {
    /// Gives the quads that follow this place in the source.
    #[inline]
    fn at(&mut self, pos: Pos) {
        self.builder.pos = self.input.file_pos(pos);
    }

    #[inline]
    fn block(&mut self, target: &mut Target) -> BlockId {
        *target.0.get_or_insert_with(|| self.builder.new_block())
    }

    #[inline]
    fn jump(&mut self, target: &mut Target) {
        if self.builder.is_open() {
            let block = self.block(target);
            self.builder.jump(block);
        }
    }

    /// Goes on at `target`. If nothing has jumped there, the open block goes on, or the code stays unreachable.
    #[inline]
    fn enter(&mut self, target: Target) {
        if let Some(block) = target.0 {
            self.builder.start_block(block);
        }
    }

    /// Walks down a chain from `id` for as long as `inner` gives a further operand, and gives the last one. The links
    /// passed are left for [`Self::next_link`], with the number that it needs.
    #[inline]
    fn descend(&mut self, mut id: ExprId, inner: impl Fn(&Self, ExprId) -> Option<ExprId>) -> (ExprId, usize) {
        let base = self.buffers.links.len();
        while let Some(next) = inner(self, id) {
            self.buffers.links.push(id);
            id = next;
        }
        (id, base)
    }

    /// The links that [`Self::descend`] passed, the innermost first.
    #[inline]
    fn next_link(&mut self, base: usize) -> Option<ExprId> {
        if self.buffers.links.len() > base { self.buffers.links.pop() } else { None }
    }

    /// Whether values of this type are places rather than scalars.
    #[inline]
    fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.types.kind(ty), Kind::Record(_) | Kind::Array)
    }

    /// A slot for a value of this type.
    fn temporary(&mut self, ty: Ty) -> Place {
        let size = self.types.size(ty).clamp(1, u32::MAX.into()) as u32;
        Place::at(self.builder.new_slot(size, self.types.align(ty)))
    }

    fn emit(&mut self, op: Op, arg1: Operand) {
        self.builder.push(Quad::new(op, Type::Void, arg1, Operand::NONE, Operand::NONE));
    }

    /// An op with no type of its own that gives an address.
    fn address_from(&mut self, op: Op, arg1: Operand) -> Operand {
        self.builder.define(Quad::new(op, Type::Void, arg1, Operand::NONE, Operand::NONE), Type::POINTER)
    }

    fn stop(&mut self, op: Op) {
        self.builder.end_with(op, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE);
    }
}
