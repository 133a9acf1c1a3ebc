//! The functions and static objects of a unit, and the symbols and data that stand for them.
//!
//! A global gets its symbol only when code or data that is kept refers to it, so a header's thousand declarations
//! cost the back end nothing. An `inline` function waits as a tree until then.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use index_vec::IndexVec;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attributes::Attributes;
use super::check::Builtin;
use super::extent::Extent;
use super::tree::{Expr, ExprId, ExprKind, Tree};
use super::types::{DebugTypes, Ty, Types};
use crate::intern::Name;
use crate::ir::{Data, Linkage, Symbol, SymbolId, Unit};
use crate::source::{Pos, Span};

index_vec::define_index_type! {
    pub struct GlobalId = u32;
}

/// A function, or an object with static storage duration.
#[derive(Clone, Debug)]
pub struct Global {
    /// `None` for a compound literal.
    pub name: Option<Name>,
    pub ty: Ty,
    /// Its definition or, until there is one, its first declaration.
    pub span: Span,
    pub state: State,
    pub flags: GlobalFlags,
    pub attributes: Attributes,
    /// What a call means, for the few functions of the library that the compiler expands itself.
    pub builtin: Option<Builtin>,
    /// The symbol that every unit already has for it.
    pub runtime_symbol: Option<SymbolId>,
    pub symbol: Option<SymbolId>,
    /// The local copy of an inline definition, which calls use (C17 6.7.4).
    pub inline_copy: Option<SymbolId>,
    /// The definition of an inline function that may yet be needed.
    pub waiting: Option<Box<Tree>>,
    /// Its place in [`Unit::data`].
    pub data: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Declared,
    /// `int x;` at file scope: zero, unless an initialiser follows (C17 6.9.2).
    Tentative,
    Defined,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct GlobalFlags: u8 {
        /// It has internal linkage, or none.
        const STATIC = 1;
        /// Some declaration says `inline`.
        const INLINE = 1 << 1;
        /// Some declaration asks for a definition that other units can use.
        const EXPORTED = 1 << 2;
        /// The source names it, if only in `sizeof`.
        const MENTIONED = 1 << 3;
        const CONSTEXPR = 1 << 4;
        /// Its address is cast to a pointer to another type.
        const PUNNED = 1 << 5;
        /// It is declared inside a function, and has no linkage.
        const IN_BLOCK = 1 << 6;
        const THREAD_LOCAL = 1 << 7;
    }
}

impl Global {
    pub fn new(name: Option<Name>, ty: Ty, span: Span, flags: GlobalFlags) -> Global {
        Global {
            name,
            ty,
            span,
            state: State::Declared,
            flags,
            attributes: Attributes::default(),
            builtin: None,
            runtime_symbol: None,
            symbol: None,
            inline_copy: None,
            waiting: None,
            data: None,
        }
    }

    #[inline]
    pub fn has(&self, flags: GlobalFlags) -> bool {
        self.flags.intersects(flags)
    }
}

#[derive(Debug, Default)]
pub struct Globals {
    pub all: IndexVec<GlobalId, Global>,
    /// Symbols get their names and linkage only at the end, when every declaration has been seen.
    pub unit: Unit,
    /// Waiting functions that have turned out to be needed, each with the symbol to define.
    pub needed: VecDeque<(GlobalId, SymbolId)>,
    /// The types of the further parameters that [each copy](Self::copy_for_call) has.
    pub argument_packs: FxHashMap<SymbolId, Vec<Ty>>,
    /// What such a copy knows of each of its arguments.
    pub argument_extents: FxHashMap<SymbolId, Vec<Extent>>,
    pub debug_types: DebugTypes,
    /// The hash and the place in [`Unit::data`] of each string literal, so that equal ones share their bytes.
    strings: HashTable<(u32, u32)>,
    library: FxHashMap<String, SymbolId>,
    /// The names that assembly uses, and those of their symbols that have yet to be matched with C's declarations.
    assembly_names: FxHashMap<String, SymbolId>,
    pub unbound_names: Vec<SymbolId>,
}

impl Globals {
    pub fn new_symbol(&mut self, pos: Pos) -> SymbolId {
        self.unit.symbols.push(Symbol::new("", Linkage::Local, pos))
    }

    /// The symbol of a global, for a use at `pos`.
    #[inline]
    pub fn symbol(&mut self, id: GlobalId, pos: Pos) -> SymbolId {
        self.all[id].symbol.unwrap_or_else(|| self.first_symbol(id, pos))
    }

    fn first_symbol(&mut self, id: GlobalId, pos: Pos) -> SymbolId {
        let global = &self.all[id];
        let is_needed_now = global.waiting.is_some() && global.has(GlobalFlags::STATIC);
        let runtime_symbol = global.runtime_symbol.filter(|_| global.attributes.symbol_name.is_none());
        let symbol = runtime_symbol.unwrap_or_else(|| self.new_symbol(pos));
        self.all[id].symbol = Some(symbol);
        if is_needed_now {
            self.needed.push_back((id, symbol));
        }
        symbol
    }

    /// The symbol that a direct call jumps to.
    #[inline]
    pub fn callee(&mut self, id: GlobalId, pos: Pos) -> SymbolId {
        let global = &self.all[id];
        if global.waiting.is_none() || global.has(GlobalFlags::STATIC | GlobalFlags::EXPORTED) {
            return self.symbol(id, pos);
        }
        global.inline_copy.unwrap_or_else(|| {
            let copy = self.new_symbol(pos);
            self.all[id].inline_copy = Some(copy);
            self.needed.push_back((id, copy));
            copy
        })
    }

    /// A copy of a waiting function, in which parameters of these types take the place of `...`.
    pub fn copy_for_call(&mut self, id: GlobalId, types: Vec<Ty>, extents: Vec<Extent>, pos: Pos) -> SymbolId {
        let copy = self.new_symbol(pos);
        self.argument_packs.insert(copy, types);
        self.argument_extents.insert(copy, extents);
        self.needed.push_back((id, copy));
        copy
    }

    /// The symbol of a library function that the source need not have declared.
    pub fn library_symbol(&mut self, name: String, pos: Pos) -> SymbolId {
        let symbols = &mut self.unit.symbols;
        *self
            .library
            .entry(name)
            .or_insert_with_key(|name| symbols.push(Symbol::new(name.as_str(), Linkage::Global, pos)))
    }

    /// The symbol for a name in assembly.
    pub fn assembly_symbol(&mut self, name: &str, pos: Pos) -> SymbolId {
        *self.assembly_names.entry(name.to_owned()).or_insert_with(|| {
            let symbol = self.unit.symbols.push(Symbol::new(name, Linkage::Global, pos));
            self.unbound_names.push(symbol);
            symbol
        })
    }

    /// The symbol of a string literal.
    pub fn string(&mut self, tree: &Tree, types: &Types, literal: ExprId) -> SymbolId {
        let Expr { kind: ExprKind::String(bytes), ty, .. } = tree[literal] else { unreachable!("this is a string") };
        let (bytes, size, align) = (bytes.of(&tree.bytes), types.size(ty), types.align(ty));
        // A string that initialises an array may have been cut short.
        let bytes = &bytes[..bytes.len().min(size as usize)];
        let Unit { data, symbols, .. } = &mut self.unit;
        let hash = FxBuildHasher.hash_one(bytes) as u32;
        let is_same = |&(other, index): &(u32, u32)| {
            let other_data = &data[index as usize];
            other == hash && other_data.bytes == bytes && (other_data.size, other_data.align) == (size, align)
        };
        let widen = |hash: u32| FxBuildHasher.hash_one(hash);
        if let Some(&(_, index)) = self.strings.find(widen(hash), is_same) {
            return data[index as usize].symbol;
        }
        self.strings.insert_unique(widen(hash), (hash, data.len() as u32), |entry| widen(entry.0));
        let symbol = symbols.push(Symbol::new("", Linkage::Local, Pos::NONE));
        let bytes = bytes.to_vec();
        data.push(Data { symbol, size, align, is_read_only: true, bytes, addresses: Vec::new(), debug: None });
        symbol
    }
}

impl std::ops::Index<GlobalId> for Globals {
    type Output = Global;

    #[inline]
    fn index(&self, id: GlobalId) -> &Global {
        &self.all[id]
    }
}

impl std::ops::IndexMut<GlobalId> for Globals {
    #[inline]
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.all[id]
    }
}
