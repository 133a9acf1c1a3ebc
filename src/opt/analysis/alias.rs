//! Which memory accesses may touch the same bytes.
//!
//! Each pointer is traced to its root: the slot, global, allocation or `restrict` parameter that it comes from. Different roots never
//! overlap, and a pointer of unknown origin reaches only the roots whose address escaped. Alias classes settle the
//! rest, except where the addresses themselves show that C code is punning types.
//!
//! In C, a store gives allocated memory a new type (C17 6.5p6), so classes prove less than addresses do. They prove
//! only that a load does not read what a store of another class wrote. They do not let two stores change places or
//! make one redundant, nor let a store pass a load that came before it. Those questions are asked of
//! [`Location::untyped`]. KL's memory keeps its type.
//!
//! Assumes that a sum stays in the object of the pointer that it starts from. To reach another object, a program goes
//! through `int-to-pointer`, whose result has no root, or adds the distance between the two in plain sight. Passes
//! must do neither. An address that serves as an index has been through `pointer-to-int`, and has no root either.

use index_vec::{IndexVec, index_vec};

use super::{Builtin, Facts, Footprint};
use crate::ir::*;

/// The size of an access that may reach any distance from its address.
pub const UNKNOWN_SIZE: u32 = u32::MAX;

/// The bytes that one access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub base: Operand,
    pub offset: i32,
    pub size: u32,
    /// A slot, a symbol or the result of an allocating call; nothing if unknown.
    pub root: Operand,
    pub class: AliasClass,
    /// See [`Flags::HEADER`].
    pub is_header: bool,
}

impl Location {
    fn end(&self) -> i64 {
        i64::from(self.offset) + i64::from(self.size)
    }

    /// The same bytes, whatever type they may have been given since.
    #[inline]
    pub fn untyped(&self) -> Location {
        Location { class: if self.class.is_kl() { self.class } else { AliasClass::ANY }, ..*self }
    }

    /// Whether every byte of `other` is surely one of these.
    #[inline]
    pub fn covers(&self, other: &Location) -> bool {
        self.base == other.base && self.size != UNKNOWN_SIZE && self.offset <= other.offset && other.end() <= self.end()
    }
}

/// The memory that a quad reads or writes.
#[derive(Clone, Copy, Debug)]
pub enum Touched<'a> {
    Nothing,
    At(Location),
    Within(&'a Footprint),
}

/// How an access bears on a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Never,
    /// They may be the same bytes, used as different types at different times.
    AsOtherType,
    Possible,
}

/// Who else can get at a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Private,
    /// Callees see it, but keep no pointer to it.
    Lent,
    Escaped,
}

#[derive(Clone, Copy)]
struct Value {
    root: Operand,
    /// A scaled or widened integer, so not a pointer.
    is_index: bool,
    /// For a distance from one object to what may be another: the root of the first.
    measured_from: Operand,
    /// A `restrict` parameter, which is a root although its memory is the caller's.
    is_restricted: bool,
    /// For a root.
    exposure: Exposure,
}

const UNTRACED: Value = Value {
    root: Operand::NONE,
    is_index: false,
    measured_from: Operand::NONE,
    is_restricted: false,
    exposure: Exposure::Private,
};

pub struct Aliases<'a> {
    facts: &'a Facts,
    values: IndexVec<TempId, Value>,
    slots: IndexVec<SlotId, Exposure>,
    /// The globals that this function has lost track of.
    escaped_globals: u128,
    /// Every symbol whose address has escaped here.
    pub escaped_symbols: Vec<SymbolId>,
}

impl<'a> Aliases<'a> {
    pub fn new(function: &Function, flow: &Flow, facts: &'a Facts) -> Aliases<'a> {
        // After a `longjmp`, slots are read on a path that the flow graph does not show.
        let exposure =
            if function.attributes.contains(Attributes::CALLS_SETJMP) { Exposure::Escaped } else { Exposure::Private };
        let trace = |through_cycles| {
            let (values, slots) =
                (index_vec![UNTRACED; function.temps.len()], index_vec![exposure; function.slots.len()]);
            let mut aliases = Aliases { facts, values, slots, escaped_globals: 0, escaped_symbols: Vec::new() };
            aliases.trace(function, flow, through_cycles).then_some(aliases)
        };
        trace(true).or_else(|| trace(false)).expect("nothing was assumed")
    }

    /// Assumes, if `through_cycles`, that a pointer keeps its root around a cycle, and tells whether that held.
    fn trace(&mut self, function: &Function, flow: &Flow, through_cycles: bool) -> bool {
        let mut phis = Vec::new();
        for &block in &flow.order {
            let quads = function.block_quads(block);
            for (index, quad) in quads.iter().enumerate() {
                match quad.op {
                    Op::Phi if quad.ty == Type::POINTER => {
                        let edges = function.edges(quad.arg1);
                        let known = edges.filter(|&(from, _)| !(through_cycles && flow.closes_cycle(from, block)));
                        self.set_root(quad, self.common_root(function, known.map(|edge| edge.1)));
                        phis.push(quad);
                    }
                    Op::Arg if !self.root(function, quad.arg1).is_none() => {
                        let call = quads[index..].iter().find(|quad| matches!(quad.op, Op::Call | Op::Syscall));
                        let callee = call.filter(|call| call.op == Op::Call).and_then(|call| self.facts.callee(call));
                        let only_borrows = callee.is_some_and(|known| known.builtin.is_some_and(Builtin::only_borrows));
                        self.expose(function, quad.arg1, if only_borrows { Exposure::Lent } else { Exposure::Escaped });
                    }
                    Op::Arg | Op::Nop | Op::Jump => {}
                    _ => self.note(function, quad),
                }
            }
        }
        phis.into_iter().all(|phi| {
            let (root, mut inputs) = (self.root(function, phi.result), function.edges(phi.arg1).map(|edge| edge.1));
            if root.is_none() {
                for input in inputs {
                    self.expose(function, input, Exposure::Escaped);
                }
                return true;
            }
            inputs.all(|input| self.root(function, input) == root)
        })
    }

    /// Traces pointers through `quad`. A pass that goes on asking calls this for each quad that it makes.
    #[inline]
    pub fn note(&mut self, function: &Function, quad: &Quad) {
        let Quad { op, ty, arg1, arg2, result, .. } = *quad;
        match op {
            Op::Load | Op::CopyBytes | Op::FillBytes | Op::ArgBytes | Op::Prefetch | Op::Branch => {}
            Op::Call if self.facts.callee_is(quad, Attributes::ALLOCATOR) => self.set_root(quad, result),
            Op::Param if quad.flags.contains(Flags::RESTRICT) => {
                // No other pointer reaches its memory. A callee might, and need not be doubted for the little it gains.
                *self.value_mut(quad) =
                    Value { root: result, is_restricted: true, exposure: Exposure::Lent, ..UNTRACED };
            }
            Op::Call if arg1.as_symbol().is_some() => {}
            Op::Store => self.expose(function, arg1, Exposure::Escaped),
            _ if op.is_comparison() => {}
            Op::Add if ty == Type::POINTER => self.note_sum(function, quad),
            Op::Sub if ty == Type::POINTER => self.note_difference(function, quad),
            Op::Copy => self.set_root(quad, self.root(function, arg1)),
            Op::Select => match self.common_root(function, function.list(arg2).iter().copied()) {
                Operand::NONE => self.escape_inputs(function, quad),
                root => self.set_root(quad, root),
            },
            Op::Mul | Op::ShiftLeft | Op::SignExtend | Op::ZeroExtend => {
                self.value_mut(quad).is_index = true;
                self.note_scaling(function, quad);
            }
            Op::ShiftRight | Op::Div | Op::And | Op::Truncate => self.note_scaling(function, quad),
            _ => self.escape_inputs(function, quad),
        }
    }

    fn note_sum(&mut self, function: &Function, quad: &Quad) {
        let (left, right) = (self.root(function, quad.arg1), self.root(function, quad.arg2));
        if left.is_none() && right.is_none() {
            return;
        }
        let (root, offset) = if right.is_none() { (left, quad.arg2) } else { (right, quad.arg1) };
        // Programs move a pointer to a copy of its buffer with `p += copy - buffer`, though C does not allow it.
        let leaves_object = self.measured_from(offset) == root;
        if leaves_object || !left.is_none() && !right.is_none() {
            self.escape_inputs(function, quad);
        } else {
            self.set_root(quad, root);
        }
    }

    fn note_difference(&mut self, function: &Function, quad: &Quad) {
        let (left, right) = (self.root(function, quad.arg1), self.root(function, quad.arg2));
        if left == right {
            return;
        }
        if right.is_none() && self.is_index(function, quad.arg2) {
            self.set_root(quad, left);
        } else {
            self.value_mut(quad).measured_from = right;
            self.escape_inputs(function, quad);
        }
    }

    /// A distance is still one when it is counted in elements or in bytes again, or kept in an `int`.
    fn note_scaling(&mut self, function: &Function, quad: &Quad) {
        self.value_mut(quad).measured_from = self.measured_from(quad.arg1);
        self.escape_inputs(function, quad);
    }

    fn measured_from(&self, value: Operand) -> Operand {
        let traced = value.as_temp().and_then(|temp| self.values.get(temp));
        traced.map_or(Operand::NONE, |value| value.measured_from)
    }

    fn value_mut(&mut self, quad: &Quad) -> &mut Value {
        let temp = quad.defined().expect("the quad defines a value");
        if temp.index() >= self.values.len() {
            self.values.resize(temp.index() + 1, UNTRACED);
        }
        &mut self.values[temp]
    }

    fn set_root(&mut self, quad: &Quad, root: Operand) {
        if !root.is_none() {
            self.value_mut(quad).root = root;
        }
    }

    fn is_index(&self, function: &Function, value: Operand) -> bool {
        let traced = value.as_temp().and_then(|temp| self.values.get(temp));
        traced.is_some_and(|value| value.is_index) || function.as_int(value).is_some()
    }

    fn common_root(&self, function: &Function, values: impl Iterator<Item = Operand>) -> Operand {
        let mut roots = values.map(|value| self.root(function, value));
        roots.next().filter(|&first| !first.is_none() && roots.all(|root| root == first)).unwrap_or(Operand::NONE)
    }

    fn escape_inputs(&mut self, function: &Function, quad: &Quad) {
        function.for_each_input(quad, |input| self.expose(function, input, Exposure::Escaped));
    }

    #[inline]
    fn expose(&mut self, function: &Function, pointer: Operand, exposure: Exposure) {
        match self.root(function, pointer).kind() {
            OperandKind::Slot(slot) => self.slots[slot] = self.slots[slot].max(exposure),
            OperandKind::Temp(temp) => self.values[temp].exposure = self.values[temp].exposure.max(exposure),
            OperandKind::Symbol(symbol) => {
                self.escaped_globals |= self.global_mask(symbol.into());
                self.escaped_symbols.push(symbol);
            }
            _ => {}
        }
    }

    /// The slot, symbol or allocation that `pointer` points into; nothing if that is unknown.
    #[inline]
    pub fn root(&self, function: &Function, pointer: Operand) -> Operand {
        match pointer.kind() {
            OperandKind::Temp(temp) => self.values.get(temp).map_or(Operand::NONE, |value| value.root),
            OperandKind::Slot(_) => pointer,
            OperandKind::Symbol(_) | OperandKind::Constant(_) => match function.as_address(pointer) {
                Some((symbol, _)) if !self.facts.known[symbol].has_alias => symbol.into(),
                _ => Operand::NONE,
            },
            _ => Operand::NONE,
        }
    }

    #[inline]
    pub fn exposure(&self, root: Operand) -> Exposure {
        match root.kind() {
            OperandKind::Slot(slot) => self.slots[slot],
            OperandKind::Temp(temp) => self.values[temp].exposure,
            OperandKind::Symbol(symbol)
                if self.facts.known[symbol].is_private && self.global_mask(root) & self.escaped_globals == 0 =>
            {
                Exposure::Private
            }
            _ => Exposure::Escaped,
        }
    }

    /// What stands for `root` among the globals of a footprint, if anything does.
    #[inline]
    fn global_mask(&self, root: Operand) -> u128 {
        root.as_symbol().map_or(0, |symbol| self.facts.known[symbol].global_mask())
    }

    /// The location of a load or a store.
    #[inline]
    pub fn location(&self, function: &Function, access: &Quad) -> Location {
        let offset = access.arg2.as_small().expect("an access has an offset");
        let address = if access.op == Op::Store { access.result } else { access.arg1 };
        Location {
            class: access.alias,
            is_header: access.accesses_header(),
            ..self.locate(function, address, offset, access.ty.size())
        }
    }

    /// The location of `size` bytes at `address`, as `copy-bytes` gives them.
    pub fn bytes(&self, function: &Function, address: Operand, size: Operand) -> Location {
        let size = size.as_small().and_then(|size| u32::try_from(size).ok());
        self.locate(function, address, 0, size.unwrap_or(UNKNOWN_SIZE))
    }

    #[inline]
    fn locate(&self, function: &Function, address: Operand, offset: i32, size: u32) -> Location {
        let named =
            function.as_address(address).and_then(|(symbol, more)| Some((symbol.into(), more.checked_add(offset)?)));
        let (base, offset) = named.unwrap_or((address, offset));
        Location { base, offset, size, root: self.root(function, base), class: AliasClass::ANY, is_header: false }
    }

    /// What `quad` may have changed when control goes on to the next.
    #[inline]
    pub fn written(&self, function: &Function, quad: &Quad) -> Touched<'a> {
        match quad.op {
            _ if quad.flags.contains(Flags::ATOMIC) => Touched::Within(&Footprint::EVERYTHING),
            op if !op.writes_memory() => Touched::Nothing,
            Op::Store => Touched::At(self.location(function, quad)),
            Op::CopyBytes | Op::FillBytes => {
                Touched::At(Location { class: quad.alias, ..self.bytes(function, quad.result, quad.arg2) })
            }
            Op::Call => Touched::Within(&self.facts.call_effects(quad).writes),
            _ => Touched::Within(&Footprint::EVERYTHING),
        }
    }

    /// What `quad` may read, not counting what the program goes on to read if the quad stops it.
    #[inline]
    pub fn read(&self, function: &Function, quad: &Quad) -> Touched<'a> {
        match quad.op {
            _ if quad.flags.contains(Flags::ATOMIC) => Touched::Within(&Footprint::EVERYTHING),
            op if !op.reads_memory() => Touched::Nothing,
            Op::Load => Touched::At(self.location(function, quad)),
            Op::CopyBytes | Op::ArgBytes => {
                Touched::At(Location { class: quad.alias, ..self.bytes(function, quad.arg1, quad.arg2) })
            }
            Op::Call => Touched::Within(&self.facts.call_effects(quad).reads),
            _ => Touched::Within(&Footprint::EVERYTHING),
        }
    }

    /// Whether `quad` may panic, exit or `longjmp`, and so lead to code that reads `location`.
    pub fn is_read_on_stopping(&self, quad: &Quad, location: &Location) -> bool {
        // KL's panic handler reads none of the program's own KL values.
        let is_kl_panic = quad.op.is_check() && location.class.is_kl();
        let reads = if is_kl_panic { &self.facts.read_by_callbacks } else { &self.facts.unknown_code().reads };
        self.facts.may_stop(quad) && self.is_within(location, reads)
    }

    /// Whether no other thread can get at `location`, so that writing back what it holds does no harm.
    /// KL's threads share no memory. A C global may be shared even if it is private.
    pub fn is_unshared(&self, location: &Location) -> bool {
        location.class.is_kl() || self.is_local(location.root) && self.exposure(location.root) != Exposure::Escaped
    }

    /// Whether `root` is a slot or an allocation, and so did not exist before the function was called.
    pub fn is_local(&self, root: Operand) -> bool {
        root.as_slot().is_some() || root.as_temp().is_some_and(|temp| !self.values[temp].is_restricted)
    }

    /// Tells an overlap that only types rule out from one that cannot happen.
    #[inline]
    pub fn overlap(&self, touched: &Touched, location: &Location) -> Overlap {
        if !self.touches(touched, &location.untyped()) {
            Overlap::Never
        } else if self.touches(touched, location) {
            Overlap::Possible
        } else {
            Overlap::AsOtherType
        }
    }

    #[inline]
    pub fn touches(&self, touched: &Touched, location: &Location) -> bool {
        match touched {
            Touched::Nothing => false,
            Touched::At(other) => self.may_overlap(other, location),
            Touched::Within(footprint) => self.is_within(location, footprint),
        }
    }

    #[inline]
    pub fn may_overlap(&self, a: &Location, b: &Location) -> bool {
        if a.base == b.base {
            return i64::from(a.offset) < b.end() && i64::from(b.offset) < a.end();
        }
        match (a.root, b.root) {
            (Operand::NONE, root) | (root, Operand::NONE) => {
                a.class.may_overlap(b.class) && self.exposure(root) == Exposure::Escaped
            }
            _ => a.root == b.root && (!a.class.is_kl() || a.class.may_overlap(b.class)),
        }
    }

    #[inline]
    pub fn is_within(&self, location: &Location, footprint: &Footprint) -> bool {
        match location.root.kind() {
            OperandKind::None => {
                footprint.overlaps_class(location.class)
                    || footprint.globals & self.reachable_globals(location.class) != 0
            }
            OperandKind::Symbol(_) => {
                footprint.globals & self.global_mask(location.root) != 0
                    || footprint.overlaps_class(location.class) && self.exposure(location.root) != Exposure::Private
            }
            _ => footprint.overlaps_class(location.class) && self.exposure(location.root) != Exposure::Private,
        }
    }

    /// The globals that an access through an unknown pointer may touch. An `int` may be `errno`.
    #[inline]
    fn reachable_globals(&self, class: AliasClass) -> u128 {
        let may_be_errno = class == AliasClass::ANY || class == AliasClass::of_c_number(Type::I32);
        self.escaped_globals | if may_be_errno { Footprint::FOREIGN.globals } else { 0 }
    }

    /// Adds a location to a footprint. A private slot or allocation has no place there, and gives `false`.
    pub fn include(&self, footprint: &mut Footprint, location: &Location) -> bool {
        let is_private = self.exposure(location.root) == Exposure::Private;
        footprint.globals |= if location.root.is_none() {
            self.reachable_globals(location.class)
        } else {
            self.global_mask(location.root)
        };
        if !is_private {
            footprint.add_class(location.class);
        }
        !is_private || location.root.as_symbol().is_some()
    }

    /// Whether `load` reads memory that never changes. Memory of this function's own may still be being filled in.
    pub fn is_unchanging(&self, load: &Quad, location: &Location) -> bool {
        let is_constant = location.root.as_symbol().is_some_and(|symbol| self.facts.known[symbol].is_constant);
        is_constant || load.flags.contains(Flags::INVARIANT) && location.root.is_none()
    }

    /// Whether `location` lies inside a slot or a global, so that a load cannot fault.
    pub fn is_always_readable(&self, function: &Function, location: &Location) -> bool {
        let size = match location.base.kind() {
            OperandKind::Slot(slot) => Some(function.slots[slot].size.into()),
            OperandKind::Symbol(symbol) => self.facts.data_of(symbol).map(|data| data.size),
            _ => None,
        };
        location.offset >= 0 && size.is_some_and(|size| location.end() as u64 <= size)
    }
}
