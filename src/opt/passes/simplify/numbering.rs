//! Value numbering: the table of the expressions that have been computed.
//!
//! Most temporaries have few uses. So the first few expressions over each are a short list, made of entries that lie
//! in the order of the code. Only the rest are hashed, which in a huge function would miss the cache every time.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::tuning::simplify::*;

/// An expression: an op, the types that it takes and gives, and its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// A byte each, so that they are compared and hashed in one step.
    op_and_types: u32,
    operands: [Operand; 3],
}

impl Key {
    #[inline]
    pub fn new(op: Op, ty: Type, to: Type, mut operands: [Operand; 3]) -> Key {
        if op.commutes() && operands[0] > operands[1] {
            operands.swap(0, 1);
        }
        Key { op_and_types: u32::from_le_bytes([op as u8, ty as u8, to as u8, 0]), operands }
    }

    /// The temporary that it is filed under: its newest, or the very first if it has none.
    #[inline]
    fn owner(&self) -> TempId {
        let [a, b, c] = self.operands.map(|operand| operand.temp_index_or(0));
        TempId::new(a.max(b).max(c))
    }
}

/// Where a quad stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub block: BlockId,
    pub index: u32,
}

index_vec::define_index_type! {
    struct EntryId = u32;
}

/// Ends each list.
const END: EntryId = EntryId::from_raw_unchecked(0);

struct Entry {
    key: Key,
    place: Option<Place>,
    next: EntryId,
}

pub struct Numbering {
    heads: IndexVec<TempId, EntryId>,
    entries: IndexVec<EntryId, Entry>,
    others: FxHashMap<Key, Option<Place>>,
}

/// Where a key is, or belongs.
enum Home {
    Listed(EntryId),
    NewInList,
    Hashed,
}

impl Numbering {
    pub fn new(temps: usize) -> Numbering {
        let mut entries = IndexVec::with_capacity(temps / 2 + 1);
        entries.push(Entry { key: Key { op_and_types: 0, operands: [Operand::NONE; 3] }, place: None, next: END });
        Numbering { heads: index_vec![END; temps], entries, others: FxHashMap::default() }
    }

    #[inline(always)]
    fn home(&self, key: Key) -> Home {
        let Some(&(mut id)) = self.heads.get(key.owner()) else { return Home::Hashed };
        for _ in 0..LONGEST_LIST {
            match &self.entries[id] {
                _ if id == END => return Home::NewInList,
                entry if entry.key == key => return Home::Listed(id),
                entry => id = entry.next,
            }
        }
        Home::Hashed
    }

    /// Where `key` was last computed.
    pub fn get(&self, key: Key) -> Option<Place> {
        match self.home(key) {
            Home::Listed(id) => self.entries[id].place,
            Home::NewInList => None,
            Home::Hashed => self.others.get(&key).copied().flatten(),
        }
    }

    #[inline(always)]
    pub fn entry(&mut self, key: Key) -> &mut Option<Place> {
        match self.home(key) {
            Home::Listed(id) => &mut self.entries[id].place,
            Home::NewInList => {
                let head = &mut self.heads[key.owner()];
                *head = self.entries.push(Entry { key, place: None, next: *head });
                &mut self.entries[*head].place
            }
            Home::Hashed => self.others.entry(key).or_default(),
        }
    }
}
