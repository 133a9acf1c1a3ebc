//! Any x86-64 ELF file, read for showing. Every offset and index is checked here, so the views can trust them.

use object::elf::{self, FileHeader64, ProgramHeader64, RelocationType, SectionHeader64, SymbolBind, SymbolType};
use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader, SectionTable, Sym};
use object::{LittleEndian, SectionIndex};
use rustc_hash::FxHashMap;

use super::table::one_line;

type Elf = FileHeader64<LittleEndian>;
pub const LE: LittleEndian = LittleEndian;

pub struct ElfFile<'a> {
    pub bytes: &'a [u8],
    pub header: &'a Elf,
    pub segments: &'a [ProgramHeader64<LittleEndian>],
    /// By their numbers in the file, so the first is the null section.
    pub sections: Vec<Section<'a>>,
    /// The full table or, in a stripped file, the one for the dynamic linker.
    pub symbols: Vec<Symbol>,
    pub relocations: Vec<Relocation>,
}

pub struct Section<'a> {
    pub name: String,
    pub header: &'a SectionHeader64<LittleEndian>,
    /// Empty if it takes no room in the file.
    pub bytes: &'a [u8],
}

#[derive(Clone)]
pub struct Symbol {
    /// For the symbol of a section, the section's name.
    pub name: String,
    pub kind: SymbolType,
    pub binding: SymbolBind,
    pub home: Home,
    pub value: u64,
    pub size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Section(usize),
    Undefined,
    Absolute,
    Common,
}

pub struct Relocation {
    /// The section that it changes. In a linked file there is none, and `offset` is an address.
    pub section: Option<usize>,
    pub offset: u64,
    pub kind: RelocationType,
    pub target: Option<Symbol>,
    pub addend: i64,
}

impl Section<'_> {
    pub fn address(&self) -> u64 {
        self.header.sh_addr(LE)
    }

    pub fn has(&self, flag: elf::SectionFlags) -> bool {
        self.header.sh_flags(LE).contains(flag)
    }

    pub fn is_code(&self) -> bool {
        self.has(elf::SHF_EXECINSTR | elf::SHF_ALLOC)
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the file is damaged ({cause})")
}

impl<'a> ElfFile<'a> {
    /// The error says what the file is, or what is wrong with it.
    pub fn read(bytes: &'a [u8]) -> Result<ElfFile<'a>, String> {
        match bytes {
            [0x7f, b'E', b'L', b'F', 1, ..] => return Err("it is a 32-bit file, and klc reads only x86-64".into()),
            [0x7f, b'E', b'L', b'F', ..] => {}
            _ => return Err("it is not an ELF file".into()),
        }
        let header = Elf::parse(bytes).map_err(damaged)?;
        if !header.is_little_endian() || header.e_machine(LE) != elf::EM_X86_64 {
            return Err("it is for another processor than x86-64".into());
        }
        let segments = header.program_headers(LE, bytes).map_err(damaged)?;
        for segment in segments {
            segment.data(LE, bytes).map_err(|_| damaged("a segment lies outside it"))?;
        }
        let mut file =
            ElfFile { bytes, header, segments, sections: Vec::new(), symbols: Vec::new(), relocations: Vec::new() };
        let table = header.sections(LE, bytes).map_err(damaged)?;
        for header in table.iter() {
            let name = one_line(table.section_name(LE, header).map_err(damaged)?);
            let is_null = header.sh_type(LE) == elf::SHT_NULL;
            let bytes = if is_null { &[] } else { header.data(LE, bytes).map_err(damaged)? };
            file.sections.push(Section { name, header, bytes });
        }
        // Sections that share their bytes would let a small file take any time to show.
        if file.sections.iter().map(|section| section.bytes.len()).sum::<usize>() > bytes.len() {
            return Err(damaged("its sections overlap"));
        }
        file.read_tables(&table)?;
        Ok(file)
    }

    fn read_tables(&mut self, table: &SectionTable<'a, Elf>) -> Result<(), String> {
        let mut symbol_tables = FxHashMap::default();
        for kind in [elf::SHT_DYNSYM, elf::SHT_SYMTAB] {
            if let Some((index, _)) = table.enumerate().find(|(_, header)| header.sh_type(LE) == kind) {
                self.symbols = self.read_symbols(table, index)?;
                symbol_tables.insert(index, self.symbols.clone());
            }
        }
        for header in table.iter() {
            let Some((entries, symbols)) = header.rela(LE, self.bytes).map_err(damaged)? else { continue };
            let section = if self.is_relocatable() { Some(header.sh_info(LE) as usize) } else { None };
            if section.is_some_and(|section| section >= self.sections.len()) {
                return Err(damaged("a section number is out of range"));
            }
            for entry in entries {
                let target = match entry.r_sym(LE, false) as usize {
                    0 => None,
                    number => {
                        let symbol = symbol_tables.get(&symbols).and_then(|symbols| symbols.get(number));
                        Some(symbol.ok_or_else(|| damaged("a symbol number is out of range"))?.clone())
                    }
                };
                let (offset, kind, addend) = (entry.r_offset(LE), entry.r_type(LE, false), entry.r_addend(LE));
                self.relocations.push(Relocation { section, offset, kind, target, addend });
            }
        }
        Ok(())
    }

    fn read_symbols(&self, table: &SectionTable<'a, Elf>, index: SectionIndex) -> Result<Vec<Symbol>, String> {
        let entries = table.symbol_table_by_index(LE, self.bytes, index).map_err(damaged)?;
        let mut symbols = Vec::new();
        for (number, entry) in entries.enumerate() {
            let mut name = one_line(entries.symbol_name(LE, entry).map_err(damaged)?);
            let home = match (entries.symbol_section(LE, entry, number).map_err(damaged)?, entry.st_shndx(LE)) {
                (Some(SectionIndex(section)), _) if section < self.sections.len() => Home::Section(section),
                (Some(_), _) => return Err(damaged("a section number is out of range")),
                (None, elf::SHN_UNDEF) => Home::Undefined,
                (None, elf::SHN_ABS) => Home::Absolute,
                (None, _) => Home::Common,
            };
            if let (elf::STT_SECTION, Home::Section(section)) = (entry.st_type(), home) {
                name.clone_from(&self.sections[section].name);
            }
            let (value, size) = (entry.st_value(LE), entry.st_size(LE));
            symbols.push(Symbol { name, kind: entry.st_type(), binding: entry.st_bind(), home, value, size });
        }
        Ok(symbols)
    }

    /// Whether it is an object, in which each section counts its addresses from 0.
    pub fn is_relocatable(&self) -> bool {
        self.header.e_type(LE) == elf::ET_REL
    }

    pub fn entry(&self) -> u64 {
        self.header.e_entry(LE)
    }

    /// Where the file has the byte that is loaded at `address`.
    pub fn offset_of(&self, address: u64) -> Option<u64> {
        let mut loaded = self.segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD);
        loaded.find_map(|segment| {
            let inside = address.checked_sub(segment.p_vaddr(LE)).filter(|&inside| inside < segment.p_filesz(LE))?;
            segment.p_offset(LE).checked_add(inside)
        })
    }

    /// The symbols that name a place, and not a file or a whole section.
    pub fn named_symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|it| !it.name.is_empty() && !matches!(it.kind, elf::STT_FILE | elf::STT_SECTION))
    }
}

pub fn symbol_kind(kind: SymbolType) -> &'static str {
    match kind {
        elf::STT_FUNC | elf::STT_GNU_IFUNC => "function",
        elf::STT_OBJECT => "data",
        elf::STT_TLS => "thread-local",
        _ => "",
    }
}

/// The name in the psABI.
pub fn relocation_name(kind: RelocationType) -> String {
    let dynamic = match kind {
        elf::R_X86_64_COPY => "COPY",
        elf::R_X86_64_GLOB_DAT => "GLOB_DAT",
        elf::R_X86_64_JUMP_SLOT => "JUMP_SLOT",
        elf::R_X86_64_RELATIVE => "RELATIVE",
        elf::R_X86_64_IRELATIVE => "IRELATIVE",
        elf::R_X86_64_DTPMOD64 => "DTPMOD64",
        elf::R_X86_64_TLSDESC => "TLSDESC",
        elf::R_X86_64_TPOFF64 => "TPOFF64",
        _ => return klc_elf::RelocationKind::from_elf(kind).map_or(format!("type {}", kind.0), |it| it.name().into()),
    };
    format!("R_X86_64_{dynamic}")
}
