//! Loads of what is already known, and stores of what is already there.
//!
//! ```text
//! store a, p          ->      store a, p
//! store b, q                  store b, q
//! t1 = load p                 (t1 is a, if p and q cannot overlap)
//! ```
//!
//! The walk carries a short list of what memory holds. Where paths meet, the list keeps what all of them know, and
//! where they know different values a phi is made if a load asks for it. A loop forgets only what it may write.
//!
//! A store of another type may have landed on an entry's bytes (C17 6.5p6). The entry then still serves a load of its
//! own type, which would otherwise be undefined, but nothing else.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::Simplifier;
use crate::ir::*;
use crate::opt::analysis::*;
use crate::opt::tuning::simplify::*;

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Value(Operand),
    /// This byte, over and over.
    Filled(u8),
    /// An index into [`Memory::merges`].
    Merged(u32),
}

#[derive(Clone, Copy)]
struct Entry {
    location: Location,
    ty: Type,
    is_invariant: bool,
    /// A store of another type may have overwritten it.
    may_be_retyped: bool,
    contents: Contents,
}

impl Entry {
    fn new(location: Location, ty: Type, contents: Contents) -> Entry {
        Entry { location, ty, is_invariant: false, may_be_retyped: false, contents }
    }

    /// Takes a write into account, and tells whether the entry is still of any use.
    #[inline]
    fn survives(&mut self, overlap: Overlap) -> bool {
        self.may_be_retyped |= overlap == Overlap::AsOtherType;
        overlap != Overlap::Possible
    }

    /// Whether a load of `location` reads these contents.
    fn serves(&self, location: &Location) -> bool {
        self.location.covers(location) && (!self.may_be_retyped || self.location.class == location.class)
    }

    /// Whether a store of `value` to `location` would change nothing.
    fn already_holds(&self, location: &Location, value: Operand) -> bool {
        if self.may_be_retyped {
            return false;
        }
        match self.contents {
            Contents::Filled(0) => value == Operand::ZERO && self.location.covers(location),
            // Bytes that are copied back onto themselves may have been given another type on the way.
            _ if location.class == AliasClass::ANY && location.root.as_slot().is_none() => false,
            contents => self.location == *location && contents == Contents::Value(value),
        }
    }
}

/// A phi that may never be needed.
#[derive(Clone)]
struct Merge {
    block: BlockId,
    inputs: Range<usize>,
    depth: u8,
    phi: Option<Operand>,
}

pub struct Memory<'a> {
    entries: Vec<Entry>,
    /// The entries at the end of each block, as ranges of `saved`.
    at_end: IndexVec<BlockId, Range<u32>>,
    saved: Vec<Entry>,
    merges: Vec<Merge>,
    merge_inputs: Vec<(BlockId, Contents)>,
    loops: Option<(&'a Forest, IndexVec<LoopId, Region>)>,
}

impl<'a> Memory<'a> {
    pub fn new(function: &Function, forest: Option<&'a Forest>, aliases: &Aliases<'a>) -> Memory<'a> {
        let writes = |forest| (forest, loop_writes(function, forest, aliases));
        Memory {
            entries: Vec::new(),
            at_end: index_vec![0..0; function.blocks.len()],
            saved: Vec::new(),
            merges: Vec::new(),
            merge_inputs: Vec::new(),
            loops: forest.map(writes),
        }
    }

    fn at_end_of(&self, block: BlockId) -> &[Entry] {
        &self.saved[self.at_end[block].start as usize..self.at_end[block].end as usize]
    }

    fn remember(&mut self, entry: Entry) {
        if self.entries.len() == MAX_MEMORY_ENTRIES {
            self.entries.remove(0);
        }
        self.entries.push(entry);
    }

    /// What is known of the memory of `entry` on all the edges from `sources` to `block`.
    fn merged(&mut self, mut entry: Entry, sources: &[BlockId], block: BlockId, may_differ: bool) -> Option<Entry> {
        let start = self.merge_inputs.len();
        let (mut differs, mut depth) = (false, 0);
        for &source in sources {
            let is_twin = |other: &&Entry| other.location == entry.location && other.ty == entry.ty;
            let Some(&other) = self.at_end_of(source).iter().find(is_twin) else { break };
            differs |= other.contents != entry.contents;
            entry.is_invariant &= other.is_invariant;
            entry.may_be_retyped |= other.may_be_retyped;
            if let Contents::Merged(merge) = other.contents {
                depth = depth.max(self.merges[merge as usize].depth);
            }
            self.merge_inputs.push((source, other.contents));
        }
        let inputs = start..self.merge_inputs.len();
        let is_everywhere = inputs.len() == sources.len();
        if is_everywhere && differs && may_differ && entry.ty != Type::Void && depth < MAX_MERGE_DEPTH {
            self.merges.push(Merge { block, inputs, depth: depth + 1, phi: None });
            return Some(Entry { contents: Contents::Merged(self.merges.len() as u32 - 1), ..entry });
        }
        self.merge_inputs.truncate(start);
        (is_everywhere && !differs).then_some(entry)
    }
}

impl Simplifier<'_> {
    pub(super) fn enter_memory(&mut self, sources: &[BlockId], has_later_sources: bool) {
        let memory = &mut self.memory;
        memory.entries.clear();
        let Some(&first) = sources.first() else { return };
        let range = memory.at_end[first].start as usize..memory.at_end[first].end as usize;
        if sources.len() == 1 {
            memory.entries.extend_from_slice(&memory.saved[range]);
        } else {
            let may_differ = !has_later_sources && sources.len() <= MAX_MERGED_PATHS;
            for index in range {
                let merged = memory.merged(memory.saved[index], sources, self.block, may_differ);
                memory.entries.extend(merged);
            }
        }
        if has_later_sources {
            let is_forward_or_back =
                |&from: &BlockId| !self.flow.closes_cycle(from, self.block) || self.flow.dominates(self.block, from);
            // Of a cycle with several entries, we do not know what it writes.
            let is_loop = self.flow.predecessors(self.block).iter().all(is_forward_or_back);
            let (forest, writes) = memory.loops.as_ref().expect("a function with cycles has a forest");
            let written = match forest.headed_by(self.block) {
                Some(id) if is_loop => &writes[id],
                _ => return memory.entries.clear(),
            };
            memory.entries.retain_mut(|entry| {
                entry.is_invariant || entry.survives(written.overlap(&self.aliases, &entry.location))
            });
        }
    }

    pub(super) fn leave_memory(&mut self) {
        let Memory { entries, at_end, saved, .. } = &mut self.memory;
        at_end[self.block] = saved.len() as u32..(saved.len() + entries.len()) as u32;
        saved.extend_from_slice(entries);
    }

    /// Emits a quad that stays as it is, and forgets what it may overwrite.
    pub(super) fn emit_effect(&mut self, quad: Quad) {
        if !self.memory.entries.is_empty() {
            let written = self.aliases.written(self.function, &quad);
            if !matches!(written, Touched::Nothing) {
                // Memory that is invariant once loaded may still be being filled in through the same pointer.
                let is_fixed = |entry: &Entry| {
                    entry.is_invariant && !matches!(written, Touched::At(at) if at.base == entry.location.base)
                };
                self.memory.entries.retain_mut(|entry| {
                    is_fixed(entry) || entry.survives(self.aliases.overlap(&written, &entry.location))
                });
            }
        }
        self.emit(quad);
    }

    pub(super) fn load(&mut self, mut quad: Quad) -> Operand {
        (quad.arg1, quad.arg2) = self.split_address(quad.arg1, quad.arg2);
        if !quad.is_plain() {
            self.emit_effect(quad);
            return quad.result;
        }
        let (ty, location) = (quad.ty, self.aliases.location(self.function, &quad));
        if let Some(value) = self.load_constant(ty, &location).or_else(|| self.recall(ty, &location)) {
            return value;
        }
        let value = self.define(quad, ty, Bounds::of_type(ty));
        let is_invariant = self.aliases.is_unchanging(&quad, &location);
        self.memory.remember(Entry { is_invariant, ..Entry::new(location, ty, Contents::Value(value)) });
        value
    }

    fn load_constant(&mut self, ty: Type, location: &Location) -> Option<Operand> {
        let data = self.facts.constant_data(location.base.as_symbol()?)?;
        data.read(self.function, location.offset.try_into().ok()?, ty)
    }

    fn recall(&mut self, ty: Type, location: &Location) -> Option<Operand> {
        let entry = *self.memory.entries.iter().rev().find(|entry| entry.serves(location))?;
        let is_scalar = ty.size() <= 8 && entry.ty.size() <= 8;
        let mut value = match entry.contents {
            Contents::Filled(byte) => return Some(self.function.repeated_byte(ty, byte)),
            _ if entry.ty != ty && !is_scalar => return None,
            contents => self.value_of(contents, entry.ty),
        };
        let mut from = entry.ty;
        if location.offset > entry.location.offset {
            let (word, count) =
                (self.reinterpret(from, value, Type::I64), 8 * (location.offset - entry.location.offset));
            (from, value) = (Type::I64, self.make_with(Op::ShiftRightUnsigned, Type::I64, word, count.into()));
        }
        Some(self.reinterpret(from, self.current(value), ty))
    }

    fn reinterpret(&mut self, from: Type, mut value: Operand, to: Type) -> Operand {
        for (op, from, to) in from.bit_conversions(to) {
            value = self.convert(op, from, value, to);
        }
        value
    }

    fn value_of(&mut self, contents: Contents, ty: Type) -> Operand {
        let merge = match contents {
            Contents::Value(value) => return value,
            Contents::Filled(byte) => return self.function.repeated_byte(ty, byte),
            Contents::Merged(merge) => merge as usize,
        };
        let Merge { block, inputs, phi, .. } = self.memory.merges[merge].clone();
        if let Some(phi) = phi {
            return phi;
        }
        let input = |index: usize| {
            let (source, contents) = self.memory.merge_inputs[index];
            (source, self.value_of(contents, ty))
        };
        let edges: Vec<_> = inputs.map(input).collect();
        let (list, result) = (self.function.new_edges(edges), self.new_temp(ty).into());
        self.late_quads.at_start(self.function, block, Quad::new(Op::Phi, ty, list, Operand::NONE, result), self.pos);
        *self.memory.merges[merge].phi.insert(result)
    }

    pub(super) fn store(&mut self, mut quad: Quad) {
        (quad.result, quad.arg2) = self.split_address(quad.result, quad.arg2);
        if !quad.is_plain() {
            return self.emit_effect(quad);
        }
        let def = self.def(quad.arg1);
        if def.op == Op::Bitcast && !def.ty.is_vector() && self.is_used_once(quad.arg1) {
            (quad.ty, quad.arg1, self.changed) = (def.ty, def.arg1, true);
        }
        let location = self.aliases.location(self.function, &quad);
        if self.memory.entries.iter().any(|entry| entry.already_holds(&location, quad.arg1)) {
            self.changed = true;
            return;
        }
        self.emit_effect(quad);
        self.memory.remember(Entry::new(location, quad.ty, Contents::Value(quad.arg1)));
    }

    /// A `copy-bytes` or a `fill-bytes`.
    pub(super) fn write_bytes(&mut self, quad: Quad) {
        if !quad.is_plain() {
            return self.emit_effect(quad);
        }
        let byte = if quad.op == Op::FillBytes { quad.arg1.as_small().map(|byte| byte as u8) } else { None };
        let scalar = quad.arg2.as_small().and_then(|size| Type::integer(size as u32));
        match scalar {
            _ if quad.arg2 == Operand::ZERO || quad.op == Op::CopyBytes && quad.arg1 == quad.result => {
                self.changed = true
            }
            Some(ty) if quad.op == Op::CopyBytes || byte.is_some() => {
                let access =
                    |op, value, result| Quad { alias: quad.alias, ..Quad::new(op, ty, value, Operand::ZERO, result) };
                let value = match byte {
                    Some(byte) => self.function.repeated_byte(ty, byte),
                    None => self.load(access(Op::Load, quad.arg1, Operand::NONE)),
                };
                self.store(access(Op::Store, value, quad.result));
                self.changed = true;
            }
            _ => {
                self.emit_effect(quad);
                let (base, offset) = self.base_and_offset(quad.result);
                let location = self.aliases.bytes(self.function, base, quad.arg2);
                if let (Some(byte), Some(offset)) = (byte, Operand::small(offset).and_then(Operand::as_small)) {
                    let location = Location { offset, ..location };
                    self.memory.remember(Entry::new(location, Type::Void, Contents::Filled(byte)));
                }
            }
        }
    }
}

impl Data {
    /// The value of type `ty` at `offset`, as a constant of `function`.
    fn read(&self, function: &mut Function, offset: u64, ty: Type) -> Option<Operand> {
        let end = offset + u64::from(ty.size());
        if end > self.size || ty.size() > 16 {
            return None;
        }
        // The bytes of an address are not known until the program is linked, so it can be read only whole.
        let first = self.addresses.partition_point(|address| address.offset + 8 <= offset);
        if let Some(address) = self.addresses.get(first).filter(|address| address.offset < end) {
            let addend = Operand::small(address.addend)?.as_small()?;
            return (address.offset == offset && ty == Type::POINTER).then(|| function.address(address.symbol, addend));
        }
        let byte = |at: u64| self.bytes.get(at as usize).copied().unwrap_or(0);
        Some(function.with_bits(ty, (offset..end).rev().fold(0, |bits, at| bits << 8 | u128::from(byte(at)))))
    }
}
