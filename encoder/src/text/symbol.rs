//! Symbols, and values that are made of them.
//!
//! Most of what an expression names is defined later, or has an address that depends on the layout. So an operation
//! that cannot be done at once becomes a symbol with no name, and all are [evaluated](super::evaluate) at the end.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;

use hashbrown::HashTable;
use iced_x86::Register;
use index_vec::IndexVec;
use object::elf::{self, SymbolBind, SymbolType, SymbolVisibility};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::message::{Result, fail, quoted};
use super::operator::{Binary, RelocationOperator};
use super::section::Place;

/// It counts from 1, so that a [`Value`] fits in two words. Debug information makes millions of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(NonZeroU32);

impl index_vec::Idx for SymbolId {
    #[inline]
    fn from_usize(index: usize) -> SymbolId {
        SymbolId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// `symbol + addend`, or just a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    pub symbol: Option<SymbolId>,
    pub addend: i64,
    pub operator: Option<RelocationOperator>,
}

impl Value {
    #[inline]
    pub fn number(addend: i64) -> Value {
        Value { symbol: None, addend, operator: None }
    }

    #[inline]
    pub fn of(symbol: SymbolId) -> Value {
        Value { symbol: Some(symbol), addend: 0, operator: None }
    }

    /// The number, if it is known already.
    #[inline]
    pub fn known(self) -> Option<i64> {
        if self.symbol.is_none() { Some(self.addend) } else { None }
    }

    #[inline]
    pub fn plus(self, number: i64) -> Value {
        Value { addend: self.addend.wrapping_add(number), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Definition {
    Undefined,
    Label(Place),
    /// By `=` or `.set`.
    Equated(Value),
    Operation(Binary, Value, Value),
    Common {
        size: u64,
        align: u64,
    },
    /// Another name for a register.
    Register(Register),
}

pub struct Symbol {
    /// Where its name is in [`Symbols::names`], unless it has none.
    name: Option<Range<u32>>,
    pub definition: Definition,
    /// `None` until a directive says: a label is then local, and an undefined name global.
    pub binding: Option<SymbolBind>,
    pub kind: SymbolType,
    pub visibility: SymbolVisibility,
    /// Whether an expression names it, and not only `.weakref`.
    pub is_used: bool,
}

impl Symbol {
    pub fn is_local(&self) -> bool {
        match self.binding {
            Some(binding) => binding == elf::STB_LOCAL,
            None => !matches!(self.definition, Definition::Undefined | Definition::Common { .. }),
        }
    }

    pub fn is_weak(&self) -> bool {
        self.binding == Some(elf::STB_WEAK)
    }
}

/// What `.symver` said.
pub struct Version {
    pub symbol: SymbolId,
    /// Such as `open@V1`; with `@@` for the default version; or with `@@@` for that only if the symbol is defined.
    pub name: String,
    /// A definition keeps only its new name.
    pub renames: bool,
    pub position: u32,
}

/// The symbols that `1b` and `1f` stand for.
#[derive(Default)]
struct NumberedLabel {
    last: Option<SymbolId>,
    /// With the position of its first use.
    next: Option<(SymbolId, u32)>,
}

#[derive(Default)]
pub struct Symbols {
    pub all: IndexVec<SymbolId, Symbol>,
    /// All the names, end to end.
    names: Vec<u8>,
    /// Each with the hash of its name, so that the table can grow without reading the names again.
    by_name: HashTable<(SymbolId, u32)>,
    numbered: FxHashMap<u64, NumberedLabel>,
    pub has_register_names: bool,
    /// What `.size` said, with its position.
    pub sizes: Vec<(SymbolId, Value, u32)>,
    /// The targets of `.weakref`.
    pub weakly_wanted: Vec<SymbolId>,
    pub versions: Vec<Version>,
}

#[inline]
fn hash(name: &[u8]) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// The table takes some bits from each end of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Symbols {
    pub fn unnamed(&mut self, definition: Definition) -> SymbolId {
        let (kind, visibility) = (elf::STT_NOTYPE, elf::STV_DEFAULT);
        self.all.push(Symbol { name: None, definition, binding: None, kind, visibility, is_used: false })
    }

    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        let hash = hash(name);
        self.by_name.find(widened(hash), |&(id, its)| its == hash && self.name(id) == Some(name)).map(|entry| entry.0)
    }

    #[inline]
    pub fn name(&self, id: SymbolId) -> Option<&[u8]> {
        self.all[id].name.as_ref().map(|name| &self.names[name.start as usize..name.end as usize])
    }

    pub fn quoted(&self, id: SymbolId) -> String {
        quoted(self.name(id).unwrap_or(b"."))
    }

    #[inline]
    pub fn named(&mut self, name: &[u8]) -> SymbolId {
        self.find(name).unwrap_or_else(|| {
            let (id, start, hash) = (self.unnamed(Definition::Undefined), self.names.len() as u32, hash(name));
            self.names.extend_from_slice(name);
            self.all[id].name = Some(start..self.names.len() as u32);
            self.by_name.insert_unique(widened(hash), (id, hash), |&(_, hash)| widened(hash));
            id
        })
    }

    /// What a name stands for in an expression.
    #[inline]
    pub fn value_of(&mut self, name: &[u8]) -> Value {
        let id = self.named(name);
        self.all[id].is_used = true;
        match self.all[id].definition {
            Definition::Equated(value) if value.symbol.is_none() => value,
            _ => Value::of(id),
        }
    }

    pub fn register_named(&self, name: &[u8]) -> Option<Register> {
        match self.all[self.find(name)?].definition {
            Definition::Register(register) => Some(register),
            _ => None,
        }
    }

    pub fn is_defined(&self, name: &[u8]) -> bool {
        self.find(name).is_some_and(|id| !matches!(self.all[id].definition, Definition::Undefined))
    }

    pub fn define(&mut self, name: &[u8], definition: Definition) -> Result<SymbolId> {
        let id = self.named(name);
        if !matches!(self.all[id].definition, Definition::Undefined) {
            return fail(format!("{} is defined twice", quoted(name)));
        }
        self.all[id].definition = definition;
        Ok(id)
    }

    /// Defines a name that may have had another value. Its earlier uses keep that one.
    pub fn redefine(&mut self, name: &[u8], definition: Definition) -> Result {
        self.has_register_names |= matches!(definition, Definition::Register(_));
        if let Some(old) = self.find(name)
            && matches!(self.all[old].definition, Definition::Equated(_) | Definition::Register(_))
        {
            let new = self.unnamed(Definition::Undefined);
            self.by_name.find_mut(widened(hash(name)), |entry| entry.0 == old).expect("it was found").0 = new;
            self.all[new].name = self.all[old].name.take();
            self.all[new].binding = self.all[old].binding.take();
        }
        self.define(name, definition).map(drop)
    }

    /// Gives a definition a second name, with the version in it. An undefined symbol has no use for its first.
    pub fn give_version(&mut self, version: &Version) -> Result {
        let Symbol { definition, binding, visibility, .. } = self.all[version.symbol];
        let is_defined = !matches!(definition, Definition::Undefined);
        let name = version.name.replace("@@@", if is_defined { "@@" } else { "@" });
        if is_defined && !version.renames {
            let alias = self.define(name.as_bytes(), Definition::Equated(Value::of(version.symbol)))?;
            (self.all[alias].binding, self.all[alias].visibility) = (binding, visibility);
        } else {
            let start = self.names.len() as u32;
            self.names.extend_from_slice(name.as_bytes());
            self.all[version.symbol].name = Some(start..self.names.len() as u32);
        }
        Ok(())
    }

    pub fn define_numbered(&mut self, number: u64, place: Place) {
        let wanted = self.numbered.entry(number).or_default().next.take();
        let id = wanted.map_or_else(|| self.unnamed(Definition::Undefined), |(id, _)| id);
        self.all[id].definition = Definition::Label(place);
        self.numbered.entry(number).or_default().last = Some(id);
    }

    pub fn last_numbered(&self, number: u64) -> Result<SymbolId> {
        match self.numbered.get(&number).and_then(|label| label.last) {
            Some(id) => Ok(id),
            None => fail(format!("`{number}b` means the label `{number}:` before it, and there is none")),
        }
    }

    pub fn next_numbered(&mut self, number: u64, position: u32) -> SymbolId {
        if let Some((id, _)) = self.numbered.entry(number).or_default().next {
            return id;
        }
        let id = self.unnamed(Definition::Undefined);
        self.numbered.entry(number).or_default().next = Some((id, position));
        id
    }

    /// The position of each `1f` that no `1:` followed, and its number.
    pub fn missing_numbered(&self) -> Vec<(u32, u64)> {
        let mut missing: Vec<_> = self.numbered.iter().filter_map(|(&n, label)| Some((label.next?.1, n))).collect();
        missing.sort_unstable();
        missing
    }

    /// The label that a value is a fixed distance from, and the distance.
    pub fn place_of(&self, mut value: Value) -> Option<(Place, i64)> {
        // Names for names are rare, and may go round in a circle.
        const MAX_STEPS: usize = 16;
        for _ in 0..MAX_STEPS {
            match self.all[value.symbol?].definition {
                Definition::Label(place) => return Some((place, value.addend)),
                Definition::Equated(inner) => value = inner.plus(value.addend),
                _ => break,
            }
        }
        None
    }

    /// Does an operation now if it can be done, and otherwise leaves it for later.
    pub fn apply(&mut self, operation: Binary, left: Value, right: Value) -> Result<Value> {
        let operator = left.operator.or(right.operator);
        let value = match (operation, left.known(), right.known()) {
            (_, Some(left), Some(right)) => Value::number(operation.apply(left, right)?),
            (Binary::Add, Some(number), _) => right.plus(number),
            (Binary::Add, _, Some(number)) => left.plus(number),
            (Binary::Subtract, _, Some(number)) => left.plus(number.wrapping_neg()),
            _ => match self.distance(left, right) {
                Some(distance) if operation == Binary::Subtract => Value::number(distance),
                Some(distance) if operation.is_comparison() => Value::number(operation.apply(distance, 0)?),
                _ => Value::of(self.unnamed(Definition::Operation(operation, left, right))),
            },
        };
        Ok(Value { operator, ..value })
    }

    /// `to - from`, if no jump or padding lies between them.
    fn distance(&self, to: Value, from: Value) -> Option<i64> {
        if to.operator.is_some() || from.operator.is_some() {
            return None;
        }
        if to.symbol == from.symbol {
            return Some(to.addend.wrapping_sub(from.addend));
        }
        let ((to, to_addend), (from, from_addend)) = (self.place_of(to)?, self.place_of(from)?);
        Some(to.fixed_distance_from(from)?.wrapping_add(to_addend).wrapping_sub(from_addend))
    }
}
