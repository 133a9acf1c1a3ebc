//! The headers and tables that objects and executables both have.

use object::LittleEndian;
use object::elf::{self, FileType, SymbolSection, SymbolType};
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader, Rel, SectionHeader, Sym};

use crate::{Binding, SectionKind, Visibility};

pub const FILE_HEADER_SIZE: u64 = 64;
pub const PROGRAM_HEADER_SIZE: u64 = 56;
pub const RELOCATION_SIZE: u64 = 24;
pub const SYMBOL_SIZE: u64 = 24;

pub fn encoder() -> Encoder<LittleEndian> {
    Encoder::new(LittleEndian, true, elf::EM_X86_64)
}

pub fn push_relocation(table: &mut Vec<u8>, relocation: &Rel) {
    encoder().relocation(table, true, relocation);
}

/// Names, each ended by a zero byte, after the empty one.
pub struct Strings(Vec<u8>);

impl Strings {
    pub fn new() -> Strings {
        Strings(vec![0])
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn add(&mut self, name: &str) -> u32 {
        if name.is_empty() {
            return 0;
        }
        let offset = self.0.len() as u32;
        self.0.extend_from_slice(name.as_bytes());
        self.0.push(0);
        offset
    }
}

/// What a symbol's value counts from.
#[derive(Clone, Copy)]
pub enum Base {
    Section(u32),
    /// Undefined, common or absolute.
    Special(SymbolSection),
}

pub struct SymbolEntry<'a> {
    pub name: &'a str,
    pub binding: Binding,
    pub visibility: Visibility,
    pub kind: SymbolType,
    pub base: Base,
    pub value: u64,
    pub size: u64,
}

impl SymbolEntry<'_> {
    /// `st_name` is where its name is among the strings.
    #[inline]
    pub fn to_elf(&self, st_name: u32) -> Sym {
        let binding = match self.binding {
            Binding::Local => elf::STB_LOCAL,
            Binding::Global => elf::STB_GLOBAL,
            Binding::Weak => elf::STB_WEAK,
        };
        let (section, st_shndx) = match self.base {
            Base::Section(number) => (Some(number), elf::SHN_UNDEF),
            Base::Special(special) => (None, special),
        };
        Sym {
            section,
            st_name,
            st_info: binding | self.kind,
            st_other: self.visibility.to_elf().into(),
            st_shndx,
            st_value: self.value,
            st_size: self.size,
        }
    }
}

/// What a symbol of `size` bytes in a section of this kind stands for.
pub fn symbol_type(section: SectionKind, size: u64) -> SymbolType {
    match section {
        SectionKind::Text if size == 0 => elf::STT_NOTYPE,
        SectionKind::Text => elf::STT_FUNC,
        SectionKind::ThreadData | SectionKind::ThreadZeroed => elf::STT_TLS,
        _ => elf::STT_OBJECT,
    }
}

/// A symbol table in the making. ELF wants every local symbol before the others.
pub struct SymbolTable {
    entries: Vec<u8>,
    names: Strings,
    /// The section numbers that are too large for an entry, with the numbers of their symbols.
    large_sections: Vec<(u32, u32)>,
    count: u32,
    local_count: u32,
    has_indirect_functions: bool,
}

impl SymbolTable {
    pub fn new() -> SymbolTable {
        let mut entries = Vec::new();
        encoder().null_symbol(&mut entries);
        SymbolTable {
            entries,
            names: Strings::new(),
            large_sections: Vec::new(),
            count: 1,
            local_count: 1,
            has_indirect_functions: false,
        }
    }

    /// Returns the symbol's number.
    pub fn add(&mut self, entry: &SymbolEntry<'_>) -> u32 {
        let symbol = entry.to_elf(self.names.add(entry.name));
        encoder().symbol(&mut self.entries, &symbol);
        self.has_indirect_functions |= entry.kind == elf::STT_GNU_IFUNC;
        if let Some(section) = symbol.section.filter(|&number| number >= elf::SHN_LORESERVE.into()) {
            self.large_sections.push((self.count, section));
        }
        self.local_count += u32::from(entry.binding == Binding::Local);
        self.count += 1;
        self.count - 1
    }
}

/// An ELF file in the making. It starts with room for the file header and any program headers.
pub struct ElfFile {
    pub bytes: Vec<u8>,
    /// They are GNU's addition to ELF, which the header must declare.
    pub has_indirect_functions: bool,
    sections: Vec<SectionHeader>,
    section_names: Strings,
}

impl ElfFile {
    pub fn new(bytes: Vec<u8>) -> ElfFile {
        ElfFile { bytes, has_indirect_functions: false, sections: Vec::new(), section_names: Strings::new() }
    }

    /// Adds the header of a section whose bytes are in place, and returns its number.
    pub fn describe(&mut self, name: &str, header: SectionHeader) -> u32 {
        self.sections.push(SectionHeader { sh_name: self.section_names.add(name), ..header });
        self.sections.len() as u32
    }

    /// Adds a section that holds `bytes` and then zeros up to its `sh_size`, and returns its number.
    pub fn append(&mut self, name: &str, header: SectionHeader, bytes: &[u8]) -> u32 {
        // Sections are copied out of an object, never mapped, so only tables need alignment within the file.
        let start = self.align(header.sh_addralign.clamp(1, 8));
        let size = header.sh_size.max(bytes.len() as u64);
        if header.sh_type != elf::SHT_NOBITS {
            self.bytes.extend_from_slice(bytes);
            self.bytes.resize((start + size) as usize, 0);
        }
        self.describe(name, SectionHeader { sh_offset: start, sh_size: size, ..header })
    }

    /// Adds `.symtab` as the next section, and the tables that go with it.
    pub fn append_symbols(&mut self, symbols: &SymbolTable) {
        let number = self.sections.len() as u32 + 1;
        self.has_indirect_functions |= symbols.has_indirect_functions;
        self.append(".symtab", encoder().symtab_section_header(number + 1, symbols.local_count), &symbols.entries);
        self.append(".strtab", encoder().strtab_section_header(), &symbols.names.0);
        if !symbols.large_sections.is_empty() {
            let mut table = vec![[0; 4]; symbols.count as usize];
            for &(symbol, section) in &symbols.large_sections {
                table[symbol as usize] = section.to_le_bytes();
            }
            self.append(".symtab_shndx", encoder().symtab_shndx_section_header(number), table.as_flattened());
        }
    }

    pub fn finish(mut self, e_type: FileType, e_entry: u64, segments: &[ProgramHeader]) -> Vec<u8> {
        let mut layout = FileHeaderLayout {
            e_phoff: if segments.is_empty() { 0 } else { FILE_HEADER_SIZE },
            segment_num: segments.len() as u32,
            ..FileHeaderLayout::default()
        };
        if !self.sections.is_empty() {
            self.append_section_headers(&mut layout);
        }
        let os_abi = if self.has_indirect_functions { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE };
        let header = FileHeader { os_abi, e_type, e_machine: elf::EM_X86_64, e_entry, ..FileHeader::default() };
        let mut front = Vec::new();
        encoder().file_header(&mut front, &header, &layout).expect("there are only a few segments");
        segments.iter().for_each(|segment| encoder().program_header(&mut front, segment));
        self.bytes[..front.len()].copy_from_slice(&front);
        self.bytes
    }

    fn append_section_headers(&mut self, layout: &mut FileHeaderLayout) {
        // The table of section names holds its own name.
        let sh_name = self.section_names.add(".shstrtab");
        let names = std::mem::take(&mut self.section_names.0);
        layout.shstrtab_index = self.append("", encoder().strtab_section_header(), &names);
        self.sections[layout.shstrtab_index as usize - 1].sh_name = sh_name;
        layout.section_num = layout.shstrtab_index + 1;
        layout.e_shoff = self.align(8);
        encoder().null_section_header(&mut self.bytes, layout);
        self.sections.iter().for_each(|section| encoder().section_header(&mut self.bytes, section));
    }

    fn align(&mut self, align: u64) -> u64 {
        self.bytes.resize(self.bytes.len().next_multiple_of(align as usize), 0);
        self.bytes.len() as u64
    }
}
