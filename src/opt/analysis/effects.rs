//! Mod/ref summaries of what a call or a loop may do, and what is known of each symbol.

use index_vec::IndexVec;

use super::{Builtin, Heat};
use crate::ir::*;
use crate::opt::passes::sincos::Trio;
use crate::opt::program::kernels::Dispatch;
use crate::source::Pos;

/// A set of memory, never too small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// Memory that pointers may reach: a bit for each alias class that overlaps it, C's and then KL's.
    classes: [u128; 2],
    /// Globals, by [`Known::global_bit`].
    pub globals: u128,
}

impl Footprint {
    pub const NOTHING: Footprint = Footprint { classes: [0; 2], globals: 0 };
    /// All but the private globals.
    pub const SHARED: Footprint = Footprint { classes: [u128::MAX; 2], ..Footprint::FOREIGN };
    pub const EVERYTHING: Footprint = Footprint { globals: u128::MAX, ..Footprint::SHARED };

    /// Stands for all the data that is defined elsewhere, such as `errno` and the allocator's state.
    pub const FOREIGN_BIT: u8 = 127;
    pub const FOREIGN: Footprint = Footprint { globals: 1 << Footprint::FOREIGN_BIT, ..Footprint::NOTHING };

    pub fn add_class(&mut self, class: AliasClass) {
        let (language, bit) = Footprint::place_of(class);
        self.classes[language] |= if class == AliasClass::ANY { u128::MAX } else { bit };
        for related in class.members().chain([class.scalar()]) {
            self.classes[language] |= Footprint::place_of(related).1;
        }
        self.classes[1 - language] = u128::MAX;
        self.classes[0] |= Footprint::place_of(AliasClass::ANY).1;
    }

    #[inline]
    pub fn overlaps_class(&self, class: AliasClass) -> bool {
        let (language, bit) = Footprint::place_of(class);
        self.classes[language] & bit != 0
    }

    pub fn add(&mut self, other: &Footprint) {
        self.classes = [self.classes[0] | other.classes[0], self.classes[1] | other.classes[1]];
        self.globals |= other.globals;
    }

    /// Errs toward yes, since a set of classes does not say which of them were accessed.
    pub fn overlaps(&self, other: &Footprint) -> bool {
        self.globals & other.globals != 0 || self.classes != [0; 2] && other.classes != [0; 2]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Footprint::NOTHING
    }

    #[inline]
    fn place_of(class: AliasClass) -> (usize, u128) {
        (usize::from(class.0 / AliasClass::FIRST_KL.0), 1 << (class.0 % AliasClass::FIRST_KL.0))
    }
}

/// What a call may do that its caller can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Footprint,
    /// What has changed if the call returns.
    pub writes: Footprint,
    /// It may panic, exit or run for ever.
    pub may_stop: bool,
    /// It does more than compute: input and output, volatile accesses, allocation.
    pub is_observable: bool,
}

impl Effects {
    pub const NONE: Effects =
        Effects { reads: Footprint::NOTHING, writes: Footprint::NOTHING, may_stop: false, is_observable: false };
    pub const ALL: Effects =
        Effects { reads: Footprint::EVERYTHING, writes: Footprint::EVERYTHING, may_stop: true, is_observable: true };

    /// Those of code outside the unit, as long as it calls nothing inside.
    pub const OF_FOREIGN_CODE: Effects =
        Effects { reads: Footprint::SHARED, writes: Footprint::SHARED, ..Effects::ALL };
    pub const OF_READER: Effects = Effects { reads: Footprint::EVERYTHING, ..Effects::NONE };
    pub const OF_ALLOCATOR: Effects = Effects { writes: Footprint::FOREIGN, ..Effects::OF_FOREIGN_CODE };

    pub fn add(&mut self, other: &Effects) {
        self.reads.add(&other.reads);
        self.writes.add(&other.writes);
        self.may_stop |= other.may_stop;
        self.is_observable |= other.is_observable;
    }

    /// Whether a call can go if nothing uses its results.
    pub fn is_removable(&self) -> bool {
        self.writes.is_empty() && !self.may_stop && !self.is_observable
    }

    /// Whether a second call with the same arguments only gives the same results again.
    pub fn is_repeatable(&self) -> bool {
        self.writes.is_empty() && self.reads.is_empty() && !self.is_observable
    }
}

/// What is known of one symbol.
#[derive(Clone, Copy, Debug, Default)]
pub struct Known {
    /// Those of a function, declared or inferred.
    pub attributes: Attributes,
    /// Its place in [`Facts::effects`]; 0 if it may do whatever unknown code may.
    pub effects: u32,
    pub is_defined: bool,
    /// A function of the built-in library.
    pub is_library: bool,
    pub builtin: Option<Builtin>,
    /// A mathematical function, in a unit that looks neither at `errno` nor at the floating-point environment. It only
    /// computes, and cannot fault.
    pub is_pure_mathematics: bool,
    /// A function that is never called through a pointer or from outside.
    pub is_called_directly: bool,
    /// A function on a cycle of calls, perhaps through unknown code, so that the stack may hold any number of its frames.
    pub may_recurse: bool,
    pub heat: Heat,
    /// How many calls name it.
    pub calls: u32,
    /// The function that holds the only call of it.
    pub only_caller: Option<SymbolId>,
    /// Its place in [`Facts::data`], if the definition there is the one that the program will have.
    pub data: Option<u32>,
    /// Data that nothing writes.
    pub is_constant: bool,
    /// Data that no pointer reaches: it is only ever accessed by name.
    pub is_private: bool,
    /// Private data that nothing reads.
    pub is_unread: bool,
    /// The same memory goes by another symbol too.
    pub has_alias: bool,
    /// Its bit in [`Footprint::globals`], if it is private and changes. Globals share bits when there are many.
    pub global_bit: Option<u8>,
}

impl Known {
    /// What stands for it in [`Footprint::globals`], if anything does.
    #[inline]
    pub fn global_mask(&self) -> u128 {
        let foreign = (!self.is_defined && !self.is_library).then_some(Footprint::FOREIGN_BIT);
        self.global_bit.or(foreign).map_or(0, |bit| 1 << bit)
    }

    /// The effects that the library vouches for.
    pub fn promised_effects(&self) -> Option<Effects> {
        if self.is_pure_mathematics {
            return Some(Effects::NONE);
        }
        let allocates = self.is_library && self.attributes.contains(Attributes::ALLOCATOR);
        self.builtin.map(Builtin::effects).or(allocates.then_some(Effects::OF_ALLOCATOR))
    }
}

/// What passes know of the program around the function that they work on.
#[derive(Debug)]
pub struct Facts {
    pub symbols: IndexVec<SymbolId, Symbol>,
    pub data: Vec<Data>,
    pub known: IndexVec<SymbolId, Known>,
    /// First what unknown code may do, then the effects of known functions.
    pub effects: Vec<Effects>,
    /// What the functions that unknown code can call may read.
    pub read_by_callbacks: Footprint,
    /// The library's `strlen`, if a loop may become a call of it.
    pub strlen: Option<SymbolId>,
    /// The calls of `sin` and `cos` that may be made as one.
    pub trios: Vec<Trio>,
    /// Nothing if loops are to get no versions for AVX2.
    pub dispatch: Option<Dispatch>,
}

impl Facts {
    /// Takes the unit's symbols and data, and knows what is plain from the definitions alone.
    pub fn new(unit: &mut Unit) -> Facts {
        let known = unit.defined_symbols().into_iter().map(|is_defined| Known { is_defined, ..Known::default() });
        let mut facts = Facts {
            known: known.collect(),
            symbols: std::mem::take(&mut unit.symbols),
            data: Vec::with_capacity(unit.data.len()),
            effects: vec![Effects::ALL],
            read_by_callbacks: Footprint::EVERYTHING,
            strlen: None,
            trios: Vec::new(),
            dispatch: None,
        };
        for data in std::mem::take(&mut unit.data) {
            facts.add_data(data);
        }
        for function in unit.functions.iter().filter(|function| !facts.symbols[function.symbol].may_be_replaced()) {
            facts.known[function.symbol].attributes = function.attributes;
        }
        // The names for the bounds of a section lead to everything in it.
        for (id, symbol) in facts.symbols.iter_enumerated() {
            facts.known[id].has_alias = symbol.section.is_some();
        }
        for &(alias, target) in &unit.aliases {
            (facts.known[alias].has_alias, facts.known[target].has_alias) = (true, true);
        }
        facts
    }

    /// A new symbol, for the caller to define.
    pub fn add_local_symbol(&mut self, name: Box<str>, pos: Pos) -> SymbolId {
        self.known.push(Known { is_defined: true, ..Known::default() });
        self.symbols.push(Symbol::new(name, Linkage::Local, pos))
    }

    pub fn add_data(&mut self, data: Data) {
        if matches!(self.symbols[data.symbol].linkage, Linkage::Local | Linkage::Global) {
            self.known[data.symbol].data = Some(self.data.len() as u32);
            self.known[data.symbol].is_constant |= data.is_read_only;
        }
        self.data.push(data);
    }

    pub fn retain_data(&mut self, is_kept: impl Fn(&Data) -> bool) {
        for known in &mut self.known {
            known.data = None;
        }
        for data in std::mem::take(&mut self.data).into_iter().filter(is_kept) {
            self.add_data(data);
        }
    }

    #[inline]
    pub fn unknown_code(&self) -> &Effects {
        &self.effects[0]
    }

    /// What is known of the function that `call` names.
    #[inline]
    pub fn callee(&self, call: &Quad) -> Option<&Known> {
        call.arg1.as_symbol().map(|symbol| &self.known[symbol])
    }

    #[inline]
    pub fn callee_is(&self, call: &Quad, attributes: Attributes) -> bool {
        self.callee(call).is_some_and(|known| known.attributes.intersects(attributes))
    }

    /// Whether `call` asks the library for memory, and so can go if nothing uses that.
    pub fn is_library_allocation(&self, call: &Quad) -> bool {
        self.callee(call).is_some_and(|known| known.is_library && known.attributes.contains(Attributes::ALLOCATOR))
    }

    #[inline]
    pub fn call_effects(&self, call: &Quad) -> &Effects {
        if call.flags.contains(Flags::RETURNS_TWICE) {
            return &Effects::ALL;
        }
        // The source's promise counts only for code that we cannot see for ourselves.
        match self.callee(call).map_or(0, |known| known.effects as usize) {
            0 if call.flags.contains(Flags::PURE) => &Effects::NONE,
            0 if call.flags.contains(Flags::ONLY_READS) => &Effects::OF_READER,
            place => &self.effects[place],
        }
    }

    /// Whether control may fail to get past `quad`, faults aside.
    #[inline]
    pub fn may_stop(&self, quad: &Quad) -> bool {
        quad.op.is_check() || quad.op == Op::Syscall || quad.op == Op::Call && self.call_effects(quad).may_stop
    }

    /// The bytes before the first zero at a constant address.
    pub fn constant_text(&self, function: &Function, address: Operand) -> Option<&[u8]> {
        let (symbol, offset) = function.as_address(address)?;
        let data = self.constant_data(symbol).filter(|data| data.addresses.is_empty())?;
        let bytes = data.bytes.get(usize::try_from(offset).ok()?..)?;
        let implied_end = (data.size > data.bytes.len() as u64).then_some(bytes.len());
        Some(&bytes[..memchr::memchr(0, bytes).or(implied_end)?])
    }

    pub fn data_of(&self, symbol: SymbolId) -> Option<&Data> {
        self.known[symbol].data.map(|index| &self.data[index as usize])
    }

    /// The definition of `symbol`, if it holds the same bytes for the whole run.
    #[inline]
    pub fn constant_data(&self, symbol: SymbolId) -> Option<&Data> {
        if self.known[symbol].is_constant { self.data_of(symbol) } else { None }
    }
}
