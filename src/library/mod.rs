//! The built-in library, ready to link.
//!
//! A two-line program cannot afford to parse a library, so the build script compiles `lib/` with this same compiler
//! (see `build/`) into a [`Library`]: one *member* for each function or data object, holding machine code for the
//! linker and quads for the optimiser and the interpreter. A build decodes only the members that it reaches.

mod carry;
mod import;

use std::ops::Range;

pub use carry::{carry_everything, carry_private_members};
pub use import::Importer;
use klc_elf::{Binding, Definition, MemberId, Object, Relocation, Section, SectionId, SectionKind};
use serde::{Deserialize, Serialize};

use crate::ir::{Attributes, Data, Function};

/// Tables of ranges of `bytes`. They hold no pointers, so starting `klc` does nothing for them.
#[derive(Debug)]
pub struct Library {
    pub bytes: &'static [u8],
    /// Each an encoded [`Member`].
    pub members: &'static [Range<u32>],
    /// The names that programs can use, sorted, each with its member's number.
    pub exports: &'static [(Range<u32>, u32)],
    /// The names that the library leaves for a program to define or replace, sorted.
    pub imports: &'static [(Range<u32>, ())],
    /// The paths under `lib/` that front ends read, sorted, each with its text.
    pub files: &'static [(Range<u32>, Range<u32>)],
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Member<'a> {
    /// Its own name, then its aliases.
    #[serde(borrow)]
    pub names: Vec<(&'a str, Binding)>,
    /// Whether saved quads and objects may rely on its name and meaning in every later release.
    pub is_entry_point: bool,
    /// What it refers to by name. Its relocations number these symbols after its `names`.
    pub wanted: Vec<(&'a str, Binding)>,
    pub sections: Vec<StoredSection<'a>>,
    /// Its call frame information; empty for data.
    pub frames: &'a [u8],
    /// For a function that has quads: how many, and its attributes.
    pub size: u32,
    pub attributes: Attributes,
    /// An encoded [`Quads`]; empty for a routine that was encoded by hand.
    pub quads: &'a [u8],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredSection<'a> {
    pub kind: SectionKind,
    pub align: u32,
    pub size: u64,
    pub bytes: &'a [u8],
    pub relocations: Vec<Relocation>,
    pub has_no_pointers: bool,
}

/// A member as the optimiser left it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Quads<'a> {
    /// What each symbol of `item` stands for.
    #[serde(borrow)]
    pub symbols: Vec<Reference<'a>>,
    pub item: Item,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Reference<'a> {
    /// This member, even if the program defines its name too.
    Member(MemberId),
    /// Whatever has this name in the program.
    Name(&'a str, Binding),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Item {
    Function(Box<Function>),
    Data(Data),
}

/// Separates a member's name from its number where the name alone would mean something else, or nothing.
const PRIVATE_MARK: char = '\0';

/// The member that a name made by [`Importer`] stands for.
pub fn private_member(name: &str) -> Option<MemberId> {
    Some(MemberId::new(name.strip_prefix(PRIVATE_MARK)?.split_once(PRIVATE_MARK)?.0.parse().ok()?))
}

impl Library {
    /// The text of a file, such as `c/include/stdio.h`.
    pub fn file(&self, path: &str) -> Option<&'static [u8]> {
        self.look_up(self.files, path).map(|text| self.slice(text))
    }

    /// Whether the library's code uses a program's own definition of `name`.
    pub fn imports(&self, name: &str) -> bool {
        self.look_up(self.imports, name).is_some()
    }

    /// The function that programs know as `name`, if it has quads, and how many names it has.
    pub fn function(&self, name: &str) -> Option<(Function, usize)> {
        let member = klc_elf::Library::find(self, name)?;
        match self.quads(member)?.item {
            Item::Function(function) => Some((*function, self.decode(member).names.len())),
            Item::Data(_) => None,
        }
    }

    /// The names that saved quads and objects may rely on.
    pub fn entry_points(&self) -> impl Iterator<Item = &'static str> {
        let stable = self.exports.iter().filter(|export| self.decode(MemberId::from_raw(export.1)).is_entry_point);
        stable.filter_map(|(name, _)| str::from_utf8(self.slice(name)).ok())
    }

    fn decode(&self, member: MemberId) -> Member<'static> {
        postcard::from_bytes(self.slice(&self.members[member.index()])).expect("the build script wrote the member")
    }

    fn look_up<'t, T>(&self, table: &'t [(Range<u32>, T)], name: &str) -> Option<&'t T> {
        table.binary_search_by_key(&name.as_bytes(), |row| self.slice(&row.0)).ok().map(|index| &table[index].1)
    }

    fn slice(&self, range: &Range<u32>) -> &'static [u8] {
        &self.bytes[range.start as usize..range.end as usize]
    }
}

impl klc_elf::Library for Library {
    fn find(&self, name: &str) -> Option<MemberId> {
        self.look_up(self.exports, name).map(|&number| MemberId::from_raw(number))
    }

    fn member(&self, member: MemberId, with_frames: bool) -> Object<'_> {
        let Member { names, wanted, sections, frames, .. } = self.decode(member);
        let start = Definition::InSection { section: SectionId::new(0), offset: 0, size: sections[0].size };
        let symbols = |names: Vec<(&'static str, Binding)>, definition| {
            names.into_iter().map(move |(name, binding)| klc_elf::Symbol::new(name, binding, definition))
        };
        let section = |StoredSection { kind, align, size, bytes, relocations, has_no_pointers }| Section {
            has_no_pointers,
            size,
            relocations,
            ..Section::new(kind, align, bytes)
        };
        let frames = (with_frames && !frames.is_empty()).then(|| klc_elf::dwarf::frames_of_first_section(frames));
        Object {
            name: "the library".into(),
            symbols: symbols(names, start).chain(symbols(wanted, Definition::Undefined)).collect(),
            sections: sections.into_iter().map(section).chain(frames).collect(),
            groups: Vec::new(),
        }
    }
}
