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

/// How many bytes of a name its table entry holds. Most names fit, and are compared as two words.
const HEAD_BYTES: usize = 16;

/// The first bytes of a name, padded with zeros.
type Head = [u64; 2];

#[derive(Clone, Copy, Debug)]
struct Entry {
    head: Head,
    length: u32,
    name: Name,
}

#[derive(Clone, Debug, Default)]
pub struct Interner {
    table: HashTable<Entry>,
    ranges: IndexVec<Name, Range<u32>>,
    bytes: Vec<u8>,
}

impl Interner {
    pub fn with_capacity(names: usize) -> Interner {
        Interner {
            table: HashTable::with_capacity(names),
            ranges: IndexVec::with_capacity(names),
            bytes: Vec::with_capacity(names * HEAD_BYTES),
        }
    }

    pub fn intern(&mut self, text: &[u8]) -> Name {
        self.intern_prefix(text, text.len())
    }

    /// Interns `text[..length]`. A lexer passes the rest of its file, which lets whole words be loaded at once.
    #[inline(always)]
    pub fn intern_prefix(&mut self, text: &[u8], length: usize) -> Name {
        let head = head(text, length);
        if length > HEAD_BYTES {
            return self.intern_long(head, &text[..length]);
        }
        // One test of all three words: a branch for each would be slower.
        let is_same = move |entry: &Entry| {
            (entry.head[0] ^ head[0]) | (entry.head[1] ^ head[1]) | (u64::from(entry.length) ^ length as u64) == 0
        };
        match self.table.find(hash(head, &[]), is_same) {
            Some(entry) => entry.name,
            None => self.insert(head, &text[..length]),
        }
    }

    #[inline(never)]
    fn intern_long(&mut self, head: Head, text: &[u8]) -> Name {
        match self.table.find(hash(head, text), |entry| self.bytes(entry.name) == text) {
            Some(entry) => entry.name,
            None => self.insert(head, text),
        }
    }

    #[cold]
    fn insert(&mut self, head: Head, text: &[u8]) -> Name {
        let Interner { table, ranges, bytes } = self;
        let start = bytes.len() as u32;
        bytes.extend_from_slice(text);
        let name = ranges.push(start..bytes.len() as u32);
        let spelling = |name: Name| &bytes[ranges[name].start as usize..ranges[name].end as usize];
        let entry = Entry { head, length: text.len() as u32, name };
        table.insert_unique(hash(head, text), entry, |entry| hash(entry.head, spelling(entry.name)));
        name
    }

    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.bytes[self.ranges[name].start as usize..self.ranges[name].end as usize]
    }

    /// The text of a name that was interned from UTF-8.
    pub fn text(&self, name: Name) -> &str {
        str::from_utf8(self.bytes(name)).expect("identifiers are UTF-8")
    }
}

#[inline(always)]
fn head(text: &[u8], length: usize) -> Head {
    /// Sixteen bytes from here, at the right offset, are a mask for the first bytes of a name.
    static MASKS: [[u8; HEAD_BYTES]; 2] = [[0xff; HEAD_BYTES], [0; HEAD_BYTES]];
    let mask = padded(&MASKS.as_flattened()[HEAD_BYTES - length.min(HEAD_BYTES)..], 0);
    let bits = u128::from_le_bytes(padded(text, 0)) & u128::from_le_bytes(mask);
    [bits as u64, (bits >> 64) as u64]
}

/// The first sixteen bytes of `text`, with `padding` for those that it lacks.
#[inline(always)]
pub fn padded(text: &[u8], padding: u8) -> [u8; 16] {
    #[cold]
    fn pad(text: &[u8], padding: u8) -> [u8; 16] {
        let mut chunk = [padding; 16];
        chunk[..text.len()].copy_from_slice(text);
        chunk
    }
    text.first_chunk().copied().unwrap_or_else(|| pad(text, padding))
}

#[inline(always)]
fn hash(head: Head, text: &[u8]) -> u64 {
    // Folding a wide product mixes every bit into both ends of the hash. The constants are digits of pi.
    let product = u128::from(head[0] ^ 0x243f_6a88_85a3_08d3) * u128::from(head[1] ^ 0x1319_8a2e_0370_7344);
    let short = product as u64 ^ (product >> 64) as u64;
    if text.len() <= HEAD_BYTES { short } else { short ^ FxBuildHasher.hash_one(&text[HEAD_BYTES..]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_differ_exactly_when_their_bytes_do() {
        let text = b"a_name_that_is_longer_than_the_head\0\0";
        let mut names = Interner::default();
        for length in 0..=text.len() {
            assert_eq!(names.intern_prefix(text, length).index(), length);
        }
        for length in 0..=text.len() {
            assert_eq!(names.intern(&text[..length]).index(), length);
            assert_eq!(names.bytes(Name::new(length)), &text[..length]);
        }
    }
}
