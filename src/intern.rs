//! Names as small numbers, so that front ends compare them at once and index tables by them.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use index_vec::IndexVec;
use rustc_hash::FxBuildHasher;

index_vec::define_index_type! {
    /// An interned string. Names count up from 0 in order of first appearance.
    pub struct Name = u32;
}

#[derive(Clone, Debug, Default)]
pub struct Interner {
    table: HashTable<Name>,
    ranges: IndexVec<Name, Range<u32>>,
    bytes: Vec<u8>,
}

impl Interner {
    pub fn intern(&mut self, text: &[u8]) -> Name {
        let Interner { table, ranges, bytes } = self;
        let spelling = |name: Name| &bytes[ranges[name].start as usize..ranges[name].end as usize];
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&name) = table.find(hash, |&name| spelling(name) == text) {
            return name;
        }
        table.insert_unique(hash, ranges.next_idx(), |&name| FxBuildHasher.hash_one(spelling(name)));
        let start = bytes.len() as u32;
        bytes.extend_from_slice(text);
        ranges.push(start..bytes.len() as u32)
    }

    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.bytes[self.ranges[name].start as usize..self.ranges[name].end as usize]
    }

    /// The text of a name that was interned from UTF-8.
    pub fn text(&self, name: Name) -> &str {
        str::from_utf8(self.bytes(name)).expect("identifiers are UTF-8")
    }
}
