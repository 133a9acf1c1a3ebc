//! The global offset table (GOT): words from which code loads what was not known when it was compiled.

use rustc_hash::FxHashMap;

use super::program::Value;
use crate::RelocationKind::*;
use crate::*;

pub const SLOT_SIZE: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entry {
    Address(Value),
    /// How far a thread-local variable is from the thread pointer.
    ThreadOffset(Value),
    /// The argument of `__tls_get_addr`: the number of a variable's module, and its offset in that module's block.
    ModuleAndOffset(Value),
    /// The same for the start of this module's block.
    OwnModule,
    /// A function that returns [`Self::ThreadOffset`], and its argument.
    Descriptor(Value),
}

impl Entry {
    /// The entry that a relocation refers to, if it refers to one.
    #[inline]
    pub fn wanted_by(section: &Section<'_>, relocation: &Relocation, target: Value) -> Option<Entry> {
        match relocation.kind {
            GotRelative32 | GotEntry64 => Some(Entry::Address(target)),
            RelaxableGotRelative32 | RelaxableRexGotRelative32 => match direct_form(section, relocation, target) {
                Some(_) => None,
                None => Some(Entry::Address(target)),
            },
            GotThreadOffset32 => Some(Entry::ThreadOffset(target)),
            GeneralDynamic32 => Some(Entry::ModuleAndOffset(target)),
            LocalDynamic32 => Some(Entry::OwnModule),
            Descriptor32 => Some(Entry::Descriptor(target)),
            _ => None,
        }
    }

    fn slots(self) -> u32 {
        match self {
            Entry::Address(_) | Entry::ThreadOffset(_) => 1,
            Entry::ModuleAndOffset(_) | Entry::OwnModule | Entry::Descriptor(_) => 2,
        }
    }
}

#[derive(Default)]
pub struct OffsetTable {
    /// Each entry's first slot.
    pub slots: FxHashMap<Entry, u32>,
    length: u32,
}

impl OffsetTable {
    /// Returns the entry's first slot, unless the table has it already.
    pub fn add(&mut self, entry: Entry) -> Option<u32> {
        let next = self.length;
        if *self.slots.entry(entry).or_insert(next) != next {
            return None;
        }
        self.length += entry.slots();
        Some(next)
    }

    pub fn size(&self) -> u64 {
        SLOT_SIZE * u64::from(self.length)
    }
}

/// The two bytes before the field that make an instruction use an address instead of loading it (psABI, B.2).
pub fn direct_form(section: &Section<'_>, relocation: &Relocation, target: Value) -> Option<[u8; 2]> {
    let may_relax = matches!(relocation.kind, RelaxableGotRelative32 | RelaxableRexGotRelative32);
    if !may_relax || relocation.addend != -4 || matches!(target, Value::Absolute(_) | Value::Dynamic(_)) {
        return None;
    }
    match *section.bytes.get(..relocation.offset as usize)?.last_chunk()? {
        // `mov register, [entry]` becomes `lea register, [target]`.
        [0x8b, modrm] => Some([0x8d, modrm]),
        // `call [entry]` becomes `call target`, with a prefix that changes nothing.
        [0xff, 0x15] => Some([0x67, 0xe8]),
        // `jmp [entry]` becomes `nop` and `jmp target`.
        [0xff, 0x25] => Some([0x90, 0xe9]),
        _ => None,
    }
}
