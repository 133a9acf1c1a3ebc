//! The table of the expressions that have been computed.
//!
//! Most temporaries are used once. So the first expression over each is kept in an array beside its neighbours', and
//! only the rest are hashed, which in a huge function would miss the cache every time.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::*;

/// An expression: an op, the types that it takes and gives, and its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u32, [Operand; 3]);

impl Key {
    const UNUSED: Key = Key(u32::MAX, [Operand::NONE; 3]);

    #[inline]
    pub fn new(op: Op, ty: Type, to: Type, mut operands: [Operand; 3]) -> Key {
        if op.commutes() && operands[0] > operands[1] {
            operands.swap(0, 1);
        }
        Key(u32::from_le_bytes([op as u8, ty as u8, to as u8, 0]), operands)
    }

    /// The temporary that it is filed under: its newest, or the very first if it has none.
    #[inline]
    fn owner(&self) -> TempId {
        let [a, b, c] = self.1.map(|operand| operand.temp_index_or(0));
        TempId::new(a.max(b).max(c))
    }
}

/// The block and index of a quad.
pub type Place = (BlockId, u32);

pub struct Numbering {
    firsts: IndexVec<TempId, (Key, Option<Place>)>,
    others: FxHashMap<Key, Option<Place>>,
}

impl Numbering {
    pub fn new(temps: usize) -> Numbering {
        let others = FxHashMap::with_capacity_and_hasher(24, Default::default());
        Numbering { firsts: index_vec![(Key::UNUSED, None); temps], others }
    }

    /// Where `key` was last computed.
    pub fn get(&self, key: Key) -> Option<Place> {
        match self.firsts.get(key.owner()) {
            Some(&(first, place)) if first == key => place,
            _ => self.others.get(&key).copied().flatten(),
        }
    }

    #[inline(always)]
    pub fn entry(&mut self, key: Key) -> &mut Option<Place> {
        match self.firsts.get_mut(key.owner()) {
            Some((first, place)) if first.0 == Key::UNUSED.0 || *first == key => {
                *first = key;
                place
            }
            _ => self.others.entry(key).or_default(),
        }
    }
}
