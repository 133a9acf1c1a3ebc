//! The sections of a linked file.

use object::elf;
use object::write::elf::SectionHeader;

use crate::tables::encoder;
use crate::{RELOCATED_CONSTANTS, SectionKind};

/// In the order of the file. One that is empty is left out, as the dynamic linker's are from a static executable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Interpreter,
    BuildId,
    Hash,
    Symbols,
    Names,
    /// The version of each of [`Self::Symbols`].
    Versions,
    DefinedVersions,
    NeededVersions,
    Relocations,
    /// Those of [`Self::StubSlots`], which may wait for the first call.
    StubRelocations,
    /// The procedure linkage table (PLT).
    Stubs,
    Text,
    ReadOnly,
    FrameIndex,
    Unwind,
    Trace,
    ThreadData,
    ThreadZeroed,
    Constructors,
    Destructors,
    RelocatedConstants,
    Dynamic,
    OffsetTable,
    /// The addresses that the stubs jump to.
    StubSlots,
    Data,
    Zeroed,
    /// Any number of these follow the loaded ones.
    Debug,
}

/// Each loaded part, with the kind of section that has its rights, and its name if that is not the kind's.
#[rustfmt::skip]
pub const LOADED_PARTS: [(Part, SectionKind, Option<&str>); Part::Debug as usize] = {
    use SectionKind::*;
    [
        (Part::Interpreter,        ReadOnly,     Some(".interp")),
        (Part::BuildId,            ReadOnly,     Some(".note.gnu.build-id")),
        (Part::Hash,               ReadOnly,     Some(".gnu.hash")),
        (Part::Symbols,            ReadOnly,     Some(".dynsym")),
        (Part::Names,              ReadOnly,     Some(".dynstr")),
        (Part::Versions,           ReadOnly,     Some(".gnu.version")),
        (Part::DefinedVersions,    ReadOnly,     Some(".gnu.version_d")),
        (Part::NeededVersions,     ReadOnly,     Some(".gnu.version_r")),
        (Part::Relocations,        ReadOnly,     Some(".rela.dyn")),
        (Part::StubRelocations,    ReadOnly,     Some(".rela.plt")),
        (Part::Stubs,              Text,         Some(".plt")),
        (Part::Text,               Text,         None),
        (Part::ReadOnly,           ReadOnly,     None),
        (Part::FrameIndex,         ReadOnly,     Some(".eh_frame_hdr")),
        (Part::Unwind,             Unwind,       None),
        (Part::Trace,              Trace,        None),
        (Part::ThreadData,         ThreadData,   None),
        (Part::ThreadZeroed,       ThreadZeroed, None),
        (Part::Constructors,       Constructors { priority: 0 }, None),
        (Part::Destructors,        Destructors { priority: 0 },  None),
        (Part::RelocatedConstants, Data,         Some(RELOCATED_CONSTANTS)),
        (Part::Dynamic,            Data,         Some(".dynamic")),
        (Part::OffsetTable,        Data,         Some(".got")),
        (Part::StubSlots,          Data,         Some(".got.plt")),
        (Part::Data,               Data,         None),
        (Part::Zeroed,             Zeroed,       None),
    ]
};

impl Part {
    /// The part that gathers a kind of section.
    #[inline]
    pub fn of(kind: SectionKind) -> Part {
        match kind {
            SectionKind::Text => Part::Text,
            SectionKind::ReadOnly => Part::ReadOnly,
            SectionKind::Unwind => Part::Unwind,
            SectionKind::Trace => Part::Trace,
            SectionKind::Constructors { .. } => Part::Constructors,
            SectionKind::Destructors { .. } => Part::Destructors,
            SectionKind::ThreadData => Part::ThreadData,
            SectionKind::ThreadZeroed => Part::ThreadZeroed,
            SectionKind::Data => Part::Data,
            SectionKind::Zeroed => Part::Zeroed,
            SectionKind::Debug(_) => Part::Debug,
        }
    }

    pub fn own_name(self) -> Option<&'static str> {
        LOADED_PARTS.get(self as usize)?.2
    }

    /// The header of a part that the linker makes. `number_of` gives the number of a section that it refers to.
    pub fn table_header(self, number_of: impl Fn(Part) -> u32, versions: VersionCounts) -> Option<SectionHeader> {
        let (symbols, names) = (|| number_of(Part::Symbols), || number_of(Part::Names));
        let relocations = |sh_flags, sh_info| SectionHeader {
            sh_flags,
            sh_link: symbols(),
            sh_info,
            ..encoder().relocation_section_header(true)
        };
        Some(match self {
            Part::BuildId => SectionHeader { sh_type: elf::SHT_NOTE, ..SectionKind::ReadOnly.header() },
            Part::Hash => encoder().gnu_hash_section_header(symbols()),
            Part::Symbols => encoder().dynsym_section_header(names(), 1),
            Part::Names => encoder().dynstr_section_header(),
            Part::Versions => encoder().gnu_versym_section_header(symbols()),
            Part::DefinedVersions => encoder().gnu_verdef_section_header(names(), versions.defined),
            Part::NeededVersions => encoder().gnu_verneed_section_header(names(), versions.libraries),
            Part::Relocations => relocations(elf::SHF_ALLOC, 0),
            Part::StubRelocations => relocations(elf::SHF_ALLOC | elf::SHF_INFO_LINK, number_of(Part::StubSlots)),
            Part::Dynamic => encoder().dynamic_section_header(names()),
            Part::Stubs => SectionHeader { sh_entsize: 16, ..SectionKind::Text.header() },
            Part::OffsetTable | Part::StubSlots => SectionHeader { sh_entsize: 8, ..SectionKind::Data.header() },
            _ => return None,
        })
    }
}

/// How many entries [`Part::DefinedVersions`] and [`Part::NeededVersions`] have.
#[derive(Clone, Copy, Default)]
pub struct VersionCounts {
    pub defined: u16,
    pub libraries: u16,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_its_enum() {
        assert!(LOADED_PARTS.iter().enumerate().all(|(index, row)| row.0 as usize == index));
    }
}
