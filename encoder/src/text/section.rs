//! Sections while they are being filled.
//!
//! Text goes to a *stream*, which is one subsection of one section. A stream is the bytes that are known, the *gaps*
//! between them whose size depends on the layout, and the *fixups*: fields whose value is not known yet.

use std::collections::BTreeMap;

use iced_x86::ConditionCode;
use index_vec::IndexVec;
use object::elf::{self, SectionFlags, SectionType};
use rustc_hash::FxHashMap;

use super::message::{Result, fail, quoted};
use super::symbol::Value;
use crate::layout::Point;

index_vec::define_index_type! {
    /// A [`Section`](super::Section) of an assembled object.
    pub struct SectionId = u32;
}

index_vec::define_index_type! {
    pub struct StreamId = u32;
}

/// The most that a section may hold. No address of a static executable is higher.
pub const MAX_SECTION_BYTES: u64 = (1 << 31) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub stream: StreamId,
    pub point: Point,
}

impl Place {
    /// `self - from`, unless it depends on the layout.
    pub fn fixed_distance_from(self, from: Place) -> Option<i64> {
        let is_fixed = self.stream == from.stream && self.point.gaps == from.point.gaps;
        if is_fixed { Some(i64::from(self.point.offset) - i64::from(from.point.offset)) } else { None }
    }

    #[inline]
    pub fn plus(self, bytes: u32) -> Place {
        Place { point: Point { offset: self.point.offset.wrapping_add(bytes), ..self.point }, ..self }
    }
}

/// What a section is, as its `.section` directive says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub name: Vec<u8>,
    pub kind: SectionType,
    pub flags: SectionFlags,
    /// The signature of its COMDAT group.
    pub group: Option<Vec<u8>>,
    pub align: u64,
}

impl Header {
    /// The type and flags that a name implies (System V ABI, "Special Sections").
    pub fn usual(name: &[u8]) -> Header {
        let writable = elf::SHF_ALLOC | elf::SHF_WRITE;
        let stem_length = name.iter().skip(1).position(|&byte| byte == b'.').map_or(name.len(), |length| length + 1);
        let (kind, flags) = match &name[..stem_length] {
            b".text" | b".init" | b".fini" => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR),
            b".rodata" | b".rodata1" | b".eh_frame" => (elf::SHT_PROGBITS, elf::SHF_ALLOC),
            b".data" | b".data1" | b".ctors" | b".dtors" => (elf::SHT_PROGBITS, writable),
            b".bss" | b".lbss" => (elf::SHT_NOBITS, writable),
            b".tdata" => (elf::SHT_PROGBITS, writable | elf::SHF_TLS),
            b".tbss" => (elf::SHT_NOBITS, writable | elf::SHF_TLS),
            b".init_array" => (elf::SHT_INIT_ARRAY, writable),
            b".fini_array" => (elf::SHT_FINI_ARRAY, writable),
            b".preinit_array" => (elf::SHT_PREINIT_ARRAY, writable),
            b".note" if name != b".note.GNU-stack" => (elf::SHT_NOTE, SectionFlags::default()),
            _ => (elf::SHT_PROGBITS, SectionFlags::default()),
        };
        Header { name: name.to_vec(), kind, flags, group: None, align: 1 }
    }

    pub fn is_code(&self) -> bool {
        self.flags.contains(elf::SHF_EXECINSTR)
    }
}

/// What stands in a gap.
#[derive(Clone, Copy)]
pub enum Filling {
    Jump {
        condition: ConditionCode,
        target: Value,
    },
    /// Without a `fill`, code is padded with instructions that do nothing, and data with zeros.
    Padding {
        boundary: u32,
        limit: u32,
        fill: Option<u8>,
    },
    Space {
        count: Value,
        fill: u8,
    },
    /// `.org`
    SpaceUpTo {
        end: Value,
        fill: u8,
    },
    Leb128 {
        value: Value,
        signedness: Signedness,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signedness {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy)]
pub struct PendingGap {
    pub offset: u32,
    pub filling: Filling,
    pub position: u32,
}

#[derive(Clone, Copy)]
pub struct Fixup {
    pub point: Point,
    pub width: u8,
    pub field: Field,
    pub value: Value,
    pub position: u32,
}

/// How the processor, or whoever reads the data, takes a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Plain,
    /// Extended with its sign to 64 bits.
    Signed,
    /// The displacement of an Intel operand that is just a name, which may have been meant as a number.
    BareName,
    /// Added to the address of the next instruction, which is `to_end` bytes after the field's start.
    RipRelative {
        to_end: u8,
        rewrite: Rewrite,
    },
    /// The distance from its own end to the target of a jump or call.
    Branch,
}

/// Whether the linker may turn a load from the global offset table into a direct use (psABI, B.2).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewrite {
    Never,
    WithoutRex,
    WithRex,
}

pub struct Stream {
    pub section: SectionId,
    /// Whether it holds only zeros, which are counted and not stored.
    is_zeroed: bool,
    pub length: u32,
    pub bytes: Vec<u8>,
    pub gaps: Vec<PendingGap>,
    pub fixups: Vec<Fixup>,
}

/// What tells two sections apart: the name, the group, and the number after `unique`.
type Identity = (Vec<u8>, Option<Vec<u8>>, Option<u64>);

pub struct Sections {
    pub headers: IndexVec<SectionId, Header>,
    pub streams: IndexVec<StreamId, Stream>,
    by_identity: FxHashMap<Identity, SectionId>,
    /// Each stream by its section and subsection, which is the order that they are joined in.
    pub in_order: BTreeMap<(SectionId, i64), StreamId>,
    pub current: StreamId,
    pub previous: StreamId,
    /// The current and previous streams at each `.pushsection`.
    pub stack: Vec<(StreamId, StreamId)>,
}

impl Sections {
    /// Starts in `.text`.
    pub fn new() -> Sections {
        let mut sections = Sections {
            headers: IndexVec::new(),
            streams: IndexVec::new(),
            by_identity: FxHashMap::default(),
            in_order: BTreeMap::new(),
            current: StreamId::new(0),
            previous: StreamId::new(0),
            stack: Vec::new(),
        };
        sections.enter(b".text");
        sections
    }

    /// The section with this identity. If there is none yet, it gets `header`.
    pub fn declare(&mut self, header: Header, unique: Option<u64>) -> SectionId {
        let identity = (header.name.clone(), header.group.clone(), unique);
        *self.by_identity.entry(identity).or_insert_with(|| self.headers.push(header))
    }

    pub fn switch_to(&mut self, section: SectionId, subsection: i64) {
        let is_zeroed = self.headers[section].kind == elf::SHT_NOBITS;
        let new = || Stream { section, is_zeroed, length: 0, bytes: Vec::new(), gaps: Vec::new(), fixups: Vec::new() };
        self.previous = self.current;
        self.current = *self.in_order.entry((section, subsection)).or_insert_with(|| self.streams.push(new()));
    }

    pub fn enter(&mut self, name: &[u8]) {
        let section = self.declare(Header::usual(name), None);
        self.switch_to(section, 0);
    }

    pub fn section(&self) -> SectionId {
        self.streams[self.current].section
    }

    pub fn header(&self) -> &Header {
        &self.headers[self.section()]
    }

    pub fn is_zeroed(&self) -> bool {
        self.streams[self.current].is_zeroed
    }

    #[inline]
    pub fn place(&self) -> Place {
        let stream = &self.streams[self.current];
        Place { stream: self.current, point: Point { offset: stream.length, gaps: stream.gaps.len() as u32 } }
    }

    #[inline]
    pub fn append(&mut self, bytes: &[u8]) -> Result {
        if self.is_zeroed() && bytes.iter().any(|&byte| byte != 0) {
            return self.refuse_content();
        }
        let stream = self.grow(bytes.len() as u64)?;
        if !stream.is_zeroed {
            stream.bytes.extend_from_slice(bytes);
        }
        Ok(())
    }

    pub fn repeat(&mut self, byte: u8, count: u64) -> Result {
        if self.is_zeroed() && byte != 0 {
            return self.refuse_content();
        }
        let stream = self.grow(count)?;
        if !stream.is_zeroed {
            stream.bytes.resize(stream.length as usize, byte);
        }
        Ok(())
    }

    #[inline]
    fn grow(&mut self, count: u64) -> Result<&mut Stream> {
        let stream = &mut self.streams[self.current];
        if count > MAX_SECTION_BYTES - u64::from(stream.length) {
            return fail("a section holds less than 2 GiB");
        }
        stream.length += count as u32;
        Ok(stream)
    }

    /// Notes a fixup for bytes that have been appended.
    #[inline]
    pub fn fix_later(&mut self, fixup: Fixup) -> Result {
        if self.is_zeroed() {
            return self.refuse_content();
        }
        self.streams[self.current].fixups.push(fixup);
        Ok(())
    }

    pub fn leave_gap(&mut self, filling: Filling, position: u32) -> Result {
        let is_zeros = matches!(
            filling,
            Filling::Padding { fill: None | Some(0), .. }
                | Filling::Space { fill: 0, .. }
                | Filling::SpaceUpTo { fill: 0, .. }
        );
        if self.is_zeroed() && !is_zeros {
            return self.refuse_content();
        }
        let stream = &mut self.streams[self.current];
        if let Filling::Padding { boundary, .. } = filling {
            let header = &mut self.headers[stream.section];
            header.align = header.align.max(boundary.into());
        }
        stream.gaps.push(PendingGap { offset: stream.length, filling, position });
        Ok(())
    }

    #[cold]
    fn refuse_content(&self) -> Result {
        let message = format!("{} holds only zeros", quoted(&self.header().name));
        Err(super::message::fault(message).help("put values in `.data`, and instructions in `.text`"))
    }
}

pub fn push_uleb128(bytes: &mut Vec<u8>, value: u64) {
    push_leb128(bytes, value as i64, Signedness::Unsigned);
}

pub fn push_sleb128(bytes: &mut Vec<u8>, value: i64) {
    push_leb128(bytes, value, Signedness::Signed);
}

fn push_leb128(bytes: &mut Vec<u8>, value: i64, signedness: Signedness) {
    let start = bytes.len();
    bytes.resize(start + leb128_size(value, signedness), 0);
    write_leb128(&mut bytes[start..], value, signedness);
}

/// The fewest bytes that hold a number, seven bits in each.
pub fn leb128_size(value: i64, signedness: Signedness) -> usize {
    let bits = if signedness == Signedness::Signed {
        65 - (value ^ value >> 63).leading_zeros()
    } else {
        64 - value.leading_zeros()
    };
    bits.max(1).div_ceil(7) as usize
}

/// Fills all of `room`, which may be more than the number needs.
pub fn write_leb128(room: &mut [u8], mut number: i64, signedness: Signedness) {
    for byte in room.iter_mut() {
        *byte = number as u8 | 0x80;
        number = if signedness == Signedness::Signed { number >> 7 } else { (number as u64 >> 7) as i64 };
    }
    if let Some(last) = room.last_mut() {
        *last &= 0x7f;
    }
}

/// Whether a field of `width` bytes takes a number. As in GNU `as`, either it or its negation must fit, so that
/// `~0x80` is a byte.
#[inline]
pub fn fits(number: i64, width: u8) -> bool {
    width >= 8 || number.unsigned_abs() >> (8 * width) == 0
}
