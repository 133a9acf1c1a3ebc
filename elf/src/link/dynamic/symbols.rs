//! The dynamic symbol table, and the hash table by which other files find its definitions.

use index_vec::{IndexVec, index_vec};
use object::elf;
use object::write::elf::GnuHashTable;

use crate::link::layout::Layout;
use crate::link::output::SectionNumbers;
use crate::link::program::*;
use crate::tables::{Base, SYMBOL_SIZE, Strings, SymbolEntry, encoder};

/// A name that is not there is nearly always ruled out by a Bloom filter, with this many bits for each that is.
const FILTER_BITS_PER_NAME: u32 = 16;
/// The filter's second bit comes from the hash shifted by this much.
const FILTER_SHIFT: u32 = 26;
const NAMES_PER_BUCKET: u32 = 2;

pub struct Symbols {
    /// After the null symbol: those with no address here, and then the others by their buckets in the hash table.
    pub order: Vec<DynamicId>,
    pub numbers: IndexVec<DynamicId, u32>,
    name_offsets: IndexVec<DynamicId, u32>,
    pub hash_table: Vec<u8>,
}

impl Symbols {
    pub fn new(program: &Program<'_>, names: &mut Strings) -> Symbols {
        let (mut order, mut hashed) = (Vec::new(), Vec::new());
        for (id, symbol) in program.dynamic_symbols.iter_enumerated() {
            match symbol.place {
                Some(_) => hashed.push((elf::gnu_hash(symbol.name.as_bytes()), id)),
                None => order.push(id),
            }
        }
        let symbol_count = hashed.len() as u32;
        let shape = GnuHashTable {
            bucket_count: symbol_count / NAMES_PER_BUCKET + 1,
            bloom_count: (symbol_count * FILTER_BITS_PER_NAME / u64::BITS).next_power_of_two(),
            bloom_shift: FILTER_SHIFT,
            symbol_base: 1 + order.len() as u32,
            symbol_count,
        };
        hashed.sort_by_key(|&(hash, _)| hash % shape.bucket_count);
        let mut hash_table = Vec::new();
        encoder().gnu_hash_table(&mut hash_table, &shape, |index| hashed[index as usize].0);

        order.extend(hashed.iter().map(|&(_, id)| id));
        let mut numbers = index_vec![0; order.len()];
        for (number, &id) in (1..).zip(&order) {
            numbers[id] = number;
        }
        let name_offsets = program.dynamic_symbols.iter().map(|symbol| names.add(symbol.name)).collect();
        Symbols { order, numbers, name_offsets, hash_table }
    }

    pub fn size(&self) -> u64 {
        SYMBOL_SIZE * (1 + self.order.len() as u64)
    }

    pub fn table(&self, program: &Program<'_>, layout: &Layout, sections: &SectionNumbers) -> Vec<u8> {
        let mut table = Vec::with_capacity(self.size() as usize);
        encoder().null_symbol(&mut table);
        for &id in &self.order {
            let DynamicSymbol { name, binding, visibility, kind, size, source, place, .. } =
                program.dynamic_symbols[id];
            let base = match (place, source) {
                // A stub that stands for a library's function has an address, but does not define it.
                (None, _) | (Some(Value::Stub(_)), Source::Library(..)) => Base::Special(elf::SHN_UNDEF),
                (Some(Value::Absolute(_)), _) => Base::Special(elf::SHN_ABS),
                (Some(place), _) => Base::Section(sections.around(place, layout)),
            };
            let value = match place {
                Some(place) if kind == elf::STT_TLS => layout.offset_in_block(place),
                Some(place) => layout.address(place),
                None => 0,
            };
            let entry = SymbolEntry { name, binding, visibility, kind, base, value, size };
            encoder().symbol(&mut table, &entry.to_elf(self.name_offsets[id]));
        }
        table
    }
}
