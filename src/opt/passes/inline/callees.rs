//! The bodies that calls may be replaced with.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::size_of;
use crate::ir::*;
use crate::opt::analysis::{Facts, slot_bytes};
use crate::opt::tuning::inline::*;

/// The functions that may be inlined.
///
/// Threads add to it as they finish functions. What a caller finds here depends on levels alone, never on timing: it
/// waits for a callee of a lower level, and does not see one of its own level or above.
#[derive(Default)]
pub struct Callees {
    /// There from the start.
    ready: FxHashMap<SymbolId, Callee>,
    expected: FxHashMap<SymbolId, Expected>,
}

struct Expected {
    level: usize,
    /// `None` if a panic has ended the work.
    callee: OnceLock<Option<Box<Callee>>>,
}

pub(super) struct Callee {
    pub function: Function,
    pub can_inline: bool,
    pub size: u32,
    pub frame_bytes: u64,
    pub has_loops: bool,
    /// See [`Context::inlined_depth`](crate::opt::Context::inlined_depth).
    pub depth: u32,
}

impl Callee {
    /// The function's blocks are numbered in order.
    pub fn new(function: Function, depth: u32, facts: &Facts) -> Callee {
        let size = size_of(&function);
        let is_allowed = size <= LARGEST_CALLEE && !function.attributes.contains(Attributes::NEVER_INLINE);
        Callee {
            can_inline: is_allowed && can_copy(&function, facts),
            size,
            frame_bytes: slot_bytes(&function),
            has_loops: function.order.iter().any(|&block| function.successors(block).any(|target| target <= block)),
            function,
            depth,
        }
    }
}

/// Whether this body is the one that calls reach, and means the same in another frame.
pub fn can_copy(function: &Function, facts: &Facts) -> bool {
    let needs_frame = |quad: &Quad| matches!(quad.op, Op::Alloca | Op::StackSave | Op::EntryStack | Op::JumpTo);
    !facts.symbols[function.symbol].may_be_replaced()
        && !function.attributes.intersects(Attributes::VARIADIC | Attributes::CALLS_SETJMP | Attributes::ENTRY)
        && function.labels.is_empty()
        && !function.all_quads().any(needs_frame)
}

impl Callees {
    /// Offers a function to every caller that does not wait for a better version of it.
    pub fn add(&mut self, function: Function, facts: &Facts) {
        self.ready.insert(function.symbol, Callee::new(function, 0, facts));
    }

    /// Promises that [`Callees::deliver`] will get this function, and that work on it starts before any on a higher level.
    pub fn expect(&mut self, symbol: SymbolId, level: usize) {
        self.expected.insert(symbol, Expected { level, callee: OnceLock::new() });
    }

    pub fn deliver(&self, function: Function, depth: u32, facts: &Facts) {
        self.expected[&function.symbol].callee.get_or_init(|| Some(Box::new(Callee::new(function, depth, facts))));
    }

    /// Releases the threads that wait for functions which will now never come.
    pub fn abandon(&self) {
        for expected in self.expected.values() {
            expected.callee.get_or_init(|| None);
        }
    }

    /// The latest version of a function, once all are delivered.
    pub fn take(&mut self, symbol: SymbolId) -> Function {
        match self.expected.remove(&symbol) {
            Some(expected) => expected.callee.into_inner().flatten().expect("every function was delivered").function,
            None => self.ready.remove(&symbol).expect("every function was added").function,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ready.is_empty() && self.expected.is_empty()
    }

    /// What finds the callees that `caller` may inline.
    pub(super) fn seen_from<'a>(&'a self, caller: SymbolId) -> impl Fn(SymbolId) -> Option<&'a Callee> {
        let level = self.expected.get(&caller).map_or(0, |expected| expected.level);
        move |symbol| match self.expected.get(&symbol) {
            Some(expected) if expected.level < level => expected.callee.wait().as_deref(),
            _ if symbol == caller => None,
            _ => self.ready.get(&symbol),
        }
    }
}
