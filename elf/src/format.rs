//! How the model is spelt in ELF, for the reader, the writer and the linker alike.

use object::elf::{self, RelocationType, SectionFlags, SymbolVisibility};
use object::write::elf::SectionHeader;

use crate::{DEFAULT_PRIORITY, DebugSection, RelocationKind, SectionKind, Visibility};

/// The section in which klc's objects name their format, from format 2 on, and what it holds.
pub(crate) const VERSION_SECTION: &str = ".klc.version";
pub(crate) const VERSION: &[u8] = b"objects 2";

/// Each kind with its number, its name and the bytes in its field, in the order of the enum.
#[rustfmt::skip]
const RELOCATIONS: [(RelocationKind, RelocationType, &str, u8); 27] = {
    use RelocationKind::*;
    [
        (Absolute64,                elf::R_X86_64_64,            "R_X86_64_64",            8),
        (Absolute32,                elf::R_X86_64_32,            "R_X86_64_32",            4),
        (Absolute32Signed,          elf::R_X86_64_32S,           "R_X86_64_32S",           4),
        (Absolute16,                elf::R_X86_64_16,            "R_X86_64_16",            2),
        (Absolute8,                 elf::R_X86_64_8,             "R_X86_64_8",             1),
        (Relative64,                elf::R_X86_64_PC64,          "R_X86_64_PC64",          8),
        (Relative32,                elf::R_X86_64_PC32,          "R_X86_64_PC32",          4),
        (Relative16,                elf::R_X86_64_PC16,          "R_X86_64_PC16",          2),
        (Relative8,                 elf::R_X86_64_PC8,           "R_X86_64_PC8",           1),
        (Call32,                    elf::R_X86_64_PLT32,         "R_X86_64_PLT32",         4),
        (GotRelative32,             elf::R_X86_64_GOTPCREL,      "R_X86_64_GOTPCREL",      4),
        (RelaxableGotRelative32,    elf::R_X86_64_GOTPCRELX,     "R_X86_64_GOTPCRELX",     4),
        (RelaxableRexGotRelative32, elf::R_X86_64_REX_GOTPCRELX, "R_X86_64_REX_GOTPCRELX", 4),
        (GotBase32,                 elf::R_X86_64_GOTPC32,       "R_X86_64_GOTPC32",       4),
        (GotBase64,                 elf::R_X86_64_GOTPC64,       "R_X86_64_GOTPC64",       8),
        (FromGot64,                 elf::R_X86_64_GOTOFF64,      "R_X86_64_GOTOFF64",      8),
        (CallFromGot64,             elf::R_X86_64_PLTOFF64,      "R_X86_64_PLTOFF64",      8),
        (GotEntry64,                elf::R_X86_64_GOT64,         "R_X86_64_GOT64",         8),
        (ThreadOffset32,            elf::R_X86_64_TPOFF32,       "R_X86_64_TPOFF32",       4),
        (ThreadOffset64,            elf::R_X86_64_TPOFF64,       "R_X86_64_TPOFF64",       8),
        (BlockOffset32,             elf::R_X86_64_DTPOFF32,      "R_X86_64_DTPOFF32",      4),
        (BlockOffset64,             elf::R_X86_64_DTPOFF64,      "R_X86_64_DTPOFF64",      8),
        (GotThreadOffset32,         elf::R_X86_64_GOTTPOFF,      "R_X86_64_GOTTPOFF",      4),
        (GeneralDynamic32,          elf::R_X86_64_TLSGD,         "R_X86_64_TLSGD",         4),
        (LocalDynamic32,            elf::R_X86_64_TLSLD,         "R_X86_64_TLSLD",         4),
        (Descriptor32,              elf::R_X86_64_GOTPC32_TLSDESC, "R_X86_64_GOTPC32_TLSDESC", 4),
        (DescriptorCall,            elf::R_X86_64_TLSDESC_CALL,  "R_X86_64_TLSDESC_CALL",  2),
    ]
};

impl RelocationKind {
    /// The name in the psABI, such as `R_X86_64_PC32`.
    pub fn name(self) -> &'static str {
        RELOCATIONS[self as usize].2
    }

    /// The number of bytes in the field.
    #[inline]
    pub fn width(self) -> usize {
        RELOCATIONS[self as usize].3.into()
    }

    pub(crate) fn to_elf(self) -> RelocationType {
        RELOCATIONS[self as usize].1
    }

    pub fn from_elf(number: RelocationType) -> Option<RelocationKind> {
        RELOCATIONS.iter().find(|row| row.1 == number).map(|row| row.0)
    }
}

/// In the order of the enum.
const DEBUG_SECTIONS: [(DebugSection, &str); 15] = [
    (DebugSection::Abbrev, ".debug_abbrev"),
    (DebugSection::Addr, ".debug_addr"),
    (DebugSection::Aranges, ".debug_aranges"),
    (DebugSection::Frame, ".debug_frame"),
    (DebugSection::Info, ".debug_info"),
    (DebugSection::Line, ".debug_line"),
    (DebugSection::LineStr, ".debug_line_str"),
    (DebugSection::Loc, ".debug_loc"),
    (DebugSection::LocLists, ".debug_loclists"),
    (DebugSection::Macro, ".debug_macro"),
    (DebugSection::Ranges, ".debug_ranges"),
    (DebugSection::RngLists, ".debug_rnglists"),
    (DebugSection::Str, ".debug_str"),
    (DebugSection::StrOffsets, ".debug_str_offsets"),
    (DebugSection::Types, ".debug_types"),
];

impl DebugSection {
    pub(crate) fn from_name(name: &str) -> Option<DebugSection> {
        DEBUG_SECTIONS.iter().find(|row| row.1 == name).map(|row| row.0)
    }
}

impl SectionKind {
    /// The section of an executable that gathers this kind.
    pub fn name(self) -> &'static str {
        match self {
            SectionKind::Text => ".text",
            SectionKind::ReadOnly => ".rodata",
            SectionKind::Unwind => ".eh_frame",
            SectionKind::Trace => ".klc_trace",
            SectionKind::Constructors { .. } => ".init_array",
            SectionKind::Destructors { .. } => ".fini_array",
            SectionKind::ThreadData => ".tdata",
            SectionKind::ThreadZeroed => ".tbss",
            SectionKind::Data => ".data",
            SectionKind::Zeroed => ".bss",
            SectionKind::Debug(section) => DEBUG_SECTIONS[section as usize].1,
        }
    }

    /// The kind that a name such as `.bss.buffer` or `.init_array.00101` stands for by convention.
    pub fn from_name(name: &str) -> Option<SectionKind> {
        let name = name.strip_prefix('.')?;
        let (stem, suffix) = name.split_once('.').unwrap_or((name, ""));
        let priority = suffix.parse().unwrap_or(DEFAULT_PRIORITY);
        Some(match stem {
            "text" => SectionKind::Text,
            "rodata" => SectionKind::ReadOnly,
            "preinit_array" => SectionKind::Constructors { priority: 0 },
            "init_array" => SectionKind::Constructors { priority },
            "fini_array" => SectionKind::Destructors { priority },
            "data" => SectionKind::Data,
            "bss" => SectionKind::Zeroed,
            "tdata" => SectionKind::ThreadData,
            "tbss" => SectionKind::ThreadZeroed,
            _ => return None,
        })
    }

    /// Whether it only describes the program, and so keeps nothing alive.
    pub(crate) fn is_description(self) -> bool {
        matches!(self, SectionKind::Unwind | SectionKind::Trace | SectionKind::Debug(_))
    }

    pub fn is_thread_local(self) -> bool {
        matches!(self, SectionKind::ThreadData | SectionKind::ThreadZeroed)
    }

    /// Whether it holds only zeros, which take no room in a file.
    pub fn is_zeroed(self) -> bool {
        matches!(self, SectionKind::Zeroed | SectionKind::ThreadZeroed)
    }

    pub(crate) fn is_hook(self) -> bool {
        matches!(self, SectionKind::Constructors { .. } | SectionKind::Destructors { .. })
    }

    /// The fields of a section header that the kind decides.
    pub(crate) fn header(self) -> SectionHeader {
        let writable = elf::SHF_ALLOC | elf::SHF_WRITE;
        let (sh_type, sh_flags) = match self {
            SectionKind::Text => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR),
            SectionKind::ReadOnly | SectionKind::Unwind | SectionKind::Trace => (elf::SHT_PROGBITS, elf::SHF_ALLOC),
            SectionKind::Constructors { .. } => (elf::SHT_INIT_ARRAY, writable),
            SectionKind::Destructors { .. } => (elf::SHT_FINI_ARRAY, writable),
            SectionKind::ThreadData => (elf::SHT_PROGBITS, writable | elf::SHF_TLS),
            SectionKind::ThreadZeroed => (elf::SHT_NOBITS, writable | elf::SHF_TLS),
            SectionKind::Data => (elf::SHT_PROGBITS, writable),
            SectionKind::Zeroed => (elf::SHT_NOBITS, writable),
            SectionKind::Debug(DebugSection::Str | DebugSection::LineStr) => {
                (elf::SHT_PROGBITS, elf::SHF_MERGE | elf::SHF_STRINGS)
            }
            SectionKind::Debug(_) => (elf::SHT_PROGBITS, SectionFlags::default()),
        };
        SectionHeader {
            sh_type,
            sh_flags,
            sh_entsize: sh_flags.contains(elf::SHF_STRINGS).into(),
            ..SectionHeader::default()
        }
    }
}

impl Visibility {
    pub(crate) fn to_elf(self) -> SymbolVisibility {
        match self {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Protected => elf::STV_PROTECTED,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Internal => elf::STV_INTERNAL,
        }
    }

    pub(crate) fn from_elf(number: SymbolVisibility) -> Visibility {
        match number {
            elf::STV_PROTECTED => Visibility::Protected,
            elf::STV_HIDDEN => Visibility::Hidden,
            elf::STV_INTERNAL => Visibility::Internal,
            _ => Visibility::Default,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_follow_their_enums() {
        assert!(RELOCATIONS.iter().enumerate().all(|(index, row)| row.0 as usize == index));
        assert!(DEBUG_SECTIONS.iter().enumerate().all(|(index, row)| row.0 as usize == index));
    }
}
