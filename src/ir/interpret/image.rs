//! Gives every symbol, slot and site of a unit its address: the interpreter's linker and loader.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Stop;
use super::memory::{Memory, PAGE};
use crate::ir::fold::Bits;
use crate::ir::*;

/// As large as Linux's usual limit.
pub const STACK: Range<u64> = 0x7fff_ff00_0000 - (8 << 20)..0x7fff_ff00_0000;
const READ_ONLY_START: u64 = 0x40_0000;
/// Code has addresses but no bytes: symbol `n` is at `CODE_START + 16 * n`.
const CODE_START: u64 = 0x10_0000_0000;

/// What a code address stands for.
pub enum Code<'a> {
    Function(Prepared<'a>),
    Label(BlockId),
    Undefined(&'a str),
}

/// A function with what running it needs worked out.
pub struct Prepared<'a> {
    pub function: &'a Function,
    pub constants: IndexVec<ConstantId, Bits>,
    pub slot_offsets: IndexVec<SlotId, u64>,
    pub frame_size: u64,
    pub frame_align: u64,
    pub has_wide_vectors: bool,
}

pub struct Image<'a> {
    unit: &'a Unit,
    pub addresses: IndexVec<SymbolId, u64>,
    code: IndexVec<SymbolId, Code<'a>>,
    /// What memory starts with, beyond the unit's data.
    words: Vec<(u64, u64)>,
    /// There is one thread, so its variables lie among the others.
    thread_pointer: u64,
    read_only_end: u64,
    end: u64,
}

/// Hands out ascending addresses.
struct Cursor(u64);

impl Cursor {
    fn take(&mut self, size: u64, align: u64) -> u64 {
        let address = self.0.next_multiple_of(align);
        self.0 = address + size;
        address
    }
}

impl<'a> Image<'a> {
    pub fn new(unit: &'a Unit) -> Image<'a> {
        let mut image = Image {
            unit,
            addresses: unit.symbols.indices().map(|id| CODE_START + 16 * id.index() as u64).collect(),
            code: unit.symbols.iter().map(|symbol| Code::Undefined(&symbol.name)).collect(),
            words: Vec::new(),
            thread_pointer: 0,
            read_only_end: 0,
            end: 0,
        };
        let mut cursor = Cursor(READ_ONLY_START);
        let mut named: FxHashMap<&str, u64> = FxHashMap::default();
        image.place_data(&mut cursor, true);
        image.read_only_end = cursor.take(0, PAGE);
        let hook_tables = [
            ("__init_array_start", "__init_array_end", &unit.constructors),
            ("__fini_array_start", "__fini_array_end", &unit.destructors),
        ];
        for (start, end, hooks) in hook_tables {
            let mut hooks = hooks.clone();
            hooks.sort_by_key(|hook| hook.priority);
            named.insert(start, cursor.0);
            image.words.extend(hooks.iter().map(|hook| (cursor.take(8, 8), image.addresses[hook.function])));
            named.insert(end, cursor.0);
        }
        named.insert("__data_start", cursor.0);
        image.place_data(&mut cursor, false);
        named.extend(
            ["__bss_start", "_end", "__klc_data_pointers_end", "__klc_bss_pointers_end"]
                .map(|name| (name, cursor.take(0, 8))),
        );
        image.resolve_names(named);
        // A thread's control block starts with its own address.
        image.thread_pointer = cursor.take(PAGE, PAGE);
        image.words.push((image.thread_pointer, image.thread_pointer));
        for function in &unit.functions {
            image.code[function.symbol] = Code::Function(image.prepare(function, &mut cursor));
            function.labels.iter().for_each(|&(symbol, block)| image.code[symbol] = Code::Label(block));
        }
        image.end = cursor.take(0, PAGE);
        image
    }

    fn place_data(&mut self, cursor: &mut Cursor, read_only: bool) {
        for data in self.unit.data.iter().filter(|data| data.is_read_only == read_only) {
            self.addresses[data.symbol] = cursor.take(data.size, data.align.into());
        }
    }

    fn resolve_names(&mut self, mut named: FxHashMap<&'a str, u64>) {
        let unit = self.unit;
        unit.aliases.iter().for_each(|&(alias, target)| self.addresses[alias] = self.addresses[target]);
        let visible = unit.definitions().filter(|&id| unit.symbols[id].linkage != Linkage::Local);
        named.extend(visible.map(|id| (&*unit.symbols[id].name, self.addresses[id])));
        for (id, symbol) in unit.symbols.iter_enumerated().filter(|(_, symbol)| symbol.linkage != Linkage::Local) {
            let missing = if symbol.linkage == Linkage::Weak { 0 } else { self.addresses[id] };
            self.addresses[id] = named.get(&*symbol.name).copied().unwrap_or(missing);
        }
    }

    fn prepare(&mut self, function: &'a Function, cursor: &mut Cursor) -> Prepared<'a> {
        let mut constants = index_vec![0; function.constants.values().len()];
        for (id, &constant) in function.constants.values().iter_enumerated() {
            constants[id] = match constant {
                Constant::Address { symbol, offset } => self.addresses[symbol].wrapping_add(offset as u64).into(),
                Constant::Site { file, line, column } => {
                    let site = cursor.take(16, 8);
                    self.words.push((site, self.addresses[file]));
                    self.words.push((site + 8, u64::from(column) << 32 | u64::from(line)));
                    site.into()
                }
                Constant::ThreadPointer => self.thread_pointer.into(),
                Constant::ThreadOffset(symbol) => self.addresses[symbol].wrapping_sub(self.thread_pointer).into(),
                // A shuffle reads its lanes itself, and code with wide vectors is never run.
                Constant::Lanes(_) | Constant::WideVector(_) => 0,
                _ => function.bits_of(Type::I64, id.into()).expect("the other constants are numbers"),
            };
        }
        let mut frame = Cursor(0);
        Prepared {
            function,
            constants,
            slot_offsets: function.slots.iter().map(|slot| frame.take(slot.size.into(), slot.align.into())).collect(),
            frame_size: frame.0,
            frame_align: function.slots.iter().map(|slot| slot.align.into()).fold(16, u64::max),
            has_wide_vectors: function.temps.iter().any(|temp| temp.ty.size() > 16)
                || function.quads.iter().any(|quad| quad.ty.size() > 16),
        }
    }

    /// The address of what the unit defines by this name.
    pub fn address_of(&self, name: &str) -> Result<u64, Stop> {
        let symbol = self.unit.definitions().find(|&symbol| *self.unit.symbols[symbol].name == *name);
        symbol.map(|symbol| self.addresses[symbol]).ok_or_else(|| Stop::Undefined(name.into()))
    }

    pub fn code_at(&self, address: u64) -> Option<&Code<'a>> {
        let offset = address.checked_sub(CODE_START).filter(|offset| offset % 16 == 0)?;
        self.code.raw.get(usize::try_from(offset / 16).ok()?)
    }

    /// The address space as the program finds it.
    pub fn load(&self) -> Memory {
        let mut memory = Memory::default();
        memory.map(READ_ONLY_START..self.end + PAGE);
        memory.map(STACK);
        let mut write = |address, bytes: &[u8]| memory.write(address, bytes).expect("the image is mapped");
        for data in &self.unit.data {
            let start = self.addresses[data.symbol];
            write(start, &data.bytes);
            for DataAddress { offset, symbol, addend } in &data.addresses {
                write(start + offset, &self.addresses[*symbol].wrapping_add_signed(*addend).to_le_bytes());
            }
        }
        self.words.iter().for_each(|&(address, word)| write(address, &word.to_le_bytes()));
        memory.read_only = READ_ONLY_START..self.read_only_end;
        memory
    }
}
