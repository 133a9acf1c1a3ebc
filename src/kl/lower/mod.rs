//! Lowering: from the checked tree to quadruples.
//!
//! Invariants:
//! - A value of up to four scalars is held, passed and returned as those scalars. Any other is held in memory and
//!   passed by address, and the callee may count on it not to change. A large result goes to an address that the caller
//!   passes first and that the callee cannot reach in any other way.
//! - A value in memory is used where it lies, and is copied only if something that runs meanwhile may write there.
//! - Every `var` is a slot, which the optimiser promotes. A `let` is just the temporaries of its value.
//! - A function value is its code and its captured values, whose address the code takes as a last argument.

mod arithmetic;
mod calls;
mod collections;
mod control;
mod data;
mod debug;
mod debug_types;
mod defer;
mod derive;
mod description;
mod emitter;
mod entry;
mod expressions;
mod foreign;
mod interfaces;
mod loops;
mod patterns;
mod places;
mod text;
mod threads;
mod values;
mod wide;

use std::rc::Rc;

use index_vec::IndexVec;
use smallvec::SmallVec;

pub use self::emitter::{Emitter, Work};
pub use self::entry::find_main;
use self::values::{Memory, Value};
use super::limits;
use super::program::{InstanceId, Layout, ModuleId, Program};
use super::tree::*;
use super::types::{Shape, Ty};
use super::writes::Writes;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Attributes, BlockId, Builder, Constant, Flags, Op, Operand, Quad, SlotId, SymbolId, Type};
use crate::source::Pos;

/// Lowers one function.
struct Lowerer<'a, 'p, 's> {
    program: &'a mut Program<'p>,
    emitter: &'a mut Emitter<'s>,
    tree: &'a Tree,
    builder: Builder,
    /// The tables that a function shares with its closures.
    family: &'a mut Family,
    site: Site,
    exit: Exit,
    loops: Vec<loops::Targets>,
    /// The `defer`s that have been passed in the open blocks, the latest last.
    deferred: Vec<defer::Deferred>,
    /// Where the result waits while they run, and its type.
    pending_result: Option<(Memory, Ty)>,
    /// The operands of places that were evaluated ahead of finding the place.
    held: Vec<(NodeId, Value)>,
    /// What the innermost block may write, and so what a variable declared in it must be safe from.
    block_writes: Writes,
    frame_size: u64,
    cursor: Cursor,
}

#[derive(Default)]
struct Family {
    /// The instance, unless the compiler made the function up.
    instance: Option<InstanceId>,
    locals: IndexVec<LocalId, Option<Value>>,
    closures: IndexVec<ClosureId, Option<SymbolId>>,
}

/// The position that this function's checks report.
#[derive(Clone, Copy)]
enum Site {
    /// Their own, in this module.
    Own(ModuleId),
    /// The one that its caller passed.
    Inherited(Operand),
    /// It is the library's, and has no checks.
    Unchecked,
}

/// How this function gives its result.
#[derive(Clone, Copy)]
enum Exit {
    Scalars,
    Memory(Memory),
    /// As C expects it, with the address that C passed for it if any.
    Foreign(Option<Operand>),
}

/// The last position whose line and column were worked out. The next is seldom far away.
#[derive(Clone, Copy, Default)]
struct Cursor {
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a, 'p, 's> Lowerer<'a, 'p, 's> {
    fn new(
        program: &'a mut Program<'p>,
        emitter: &'a mut Emitter<'s>,
        (tree, family): (&'a Tree, &'a mut Family),
        symbol: SymbolId,
        attributes: Attributes,
    ) -> Lowerer<'a, 'p, 's> {
        let pos = emitter.unit.symbols[symbol].pos;
        let mut builder = Builder::new(symbol, attributes | Attributes::COLLECTED, pos);
        let expected_quads = 8 + tree.nodes.len() * usize::from(tree.closures.is_empty());
        builder.function.quads.reserve(expected_quads);
        builder.function.positions.reserve(expected_quads);
        builder.function.temps.reserve(expected_quads);
        Lowerer {
            program,
            emitter,
            tree,
            builder,
            family,
            site: Site::Unchecked,
            exit: Exit::Scalars,
            loops: Vec::new(),
            deferred: Vec::new(),
            pending_result: None,
            held: Vec::new(),
            block_writes: Writes::all(),
            frame_size: 0,
            cursor: Cursor::default(),
        }
    }

    /// Hands the function to the back end.
    fn finish(self) {
        if self.frame_size > limits::FRAME_SIZE {
            let error =
                Diagnostic::error(self.program.blame, "the variables of this function are too large for any stack");
            let error = error.note(format!("they are limited to {} bytes", limits::FRAME_SIZE));
            self.program.report(error.help("use a list, a `static`, or `new`"));
        }
        if self.program.error_count == 0 {
            (self.emitter.sink)(self.builder.finish());
        }
    }

    #[inline]
    fn layout(&mut self, ty: Ty) -> Rc<Layout> {
        self.program.layout(ty)
    }

    #[inline]
    fn ty(&self, node: NodeId) -> Ty {
        self.tree[node].ty
    }

    #[inline]
    fn shape(&self, ty: Ty) -> Shape {
        self.program.types.shape(ty)
    }

    #[inline]
    fn element_of(&self, ty: Ty) -> Ty {
        self.program.types.element(ty)
    }

    #[inline]
    fn word(&mut self, value: u64) -> Operand {
        self.builder.int(Type::I64, value as i64)
    }

    fn slot(&mut self, size: u64, align: u32) -> SlotId {
        self.frame_size += size;
        self.builder.new_slot(size.max(1) as u32, align)
    }

    fn is_checked(&self) -> bool {
        !matches!(self.site, Site::Unchecked)
    }

    /// The site that a panic at the builder's position reports.
    fn site(&mut self) -> Operand {
        let module = match self.site {
            Site::Own(module) => module,
            Site::Inherited(site) => return site,
            Site::Unchecked => return Operand::ZERO,
        };
        let file = self.program.modules[module].file;
        self.cursor.move_to(file, self.builder.pos);
        let file = self.emitter.file_name(self.program, module);
        self.builder.function.constant(Constant::Site { file, line: self.cursor.line, column: self.cursor.column })
    }

    /// Emits a check of two values, if this function has checks.
    fn check(&mut self, op: Op, ty: Type, a: Operand, b: Operand) {
        if self.is_checked() {
            let site = self.site();
            self.builder.push(Quad::new(op, ty, a, b, site));
        }
    }

    /// Panics through the runtime's `handler` unless `a op b`.
    fn require(&mut self, op: Op, ty: Type, a: Operand, b: Operand, handler: &str) {
        let known = self.builder.function.bits_of(ty, a).zip(self.builder.function.bits_of(ty, b));
        if self.is_checked() && known.and_then(|(a, b)| ir::fold::evaluate(op, ty, Type::BOOL, a, b)) != Some(1) {
            let (holds, handler) =
                (self.builder.compare(op, ty, a, b), self.emitter.entry_point(self.program, handler));
            self.check(Op::Check, Type::Void, holds, handler.into());
        }
    }

    /// Calls an entry point of the runtime whose arguments are all words.
    fn runtime(&mut self, name: &str, arguments: &[Operand], result: Type) -> Operand {
        arguments.iter().for_each(|&argument| self.builder.arg(Type::I64, argument));
        self.call_runtime(name, result)
    }

    /// The same, once the arguments have been passed.
    fn call_runtime(&mut self, name: &str, result: Type) -> Operand {
        let callee = self.emitter.entry_point(self.program, name);
        self.builder.call(result, callee.into(), Flags::empty())
    }

    fn unreachable(&mut self) {
        self.builder.end_with(Op::Unreachable, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE);
    }

    /// Goes on in a new block if `condition` is true, and otherwise at `otherwise`.
    fn continue_if(&mut self, condition: Operand, otherwise: BlockId) {
        let next = self.builder.new_block();
        self.builder.branch(Type::BOOL, condition, next, otherwise);
        self.builder.start_block(next);
    }
}

impl Cursor {
    fn move_to(&mut self, file: &crate::source::SourceFile, pos: Pos) {
        let (offset, starts) = (file.offset(pos), file.line_starts());
        let is_on = |line: u32| {
            let start_of = |line: u32| starts.get(line as usize - 1).map_or(usize::MAX, |&start| start as usize);
            line > 0 && (start_of(line)..start_of(line + 1)).contains(&offset)
        };
        if !is_on(self.line) {
            let line = if is_on(self.line + 1) { self.line + 1 } else { file.line_of(pos) };
            *self = Cursor { offset: starts[line as usize - 1] as usize, line, column: 1 };
        }
        let between = &file.text()[self.offset.min(offset)..self.offset.max(offset)];
        let characters = between.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32;
        self.column = if offset >= self.offset { self.column + characters } else { self.column - characters };
        self.offset = offset;
    }
}
