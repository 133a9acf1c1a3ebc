//! What the assembler makes: the parts of a relocatable ELF file, in ELF's own terms.

use index_vec::IndexVec;
use object::elf::{self, RelocationType, SymbolBind, SymbolType, SymbolVisibility};
use object::write::{self, SymbolSection};
use object::{Architecture, BinaryFormat, ComdatKind, Endianness, SectionKind, SymbolKind, SymbolScope};
use rustc_hash::FxHashMap;

use super::section::{Header, SectionId};

index_vec::define_index_type! {
    /// A [`Symbol`] of an assembled object.
    pub struct SymbolIndex = u32;
}

#[derive(Clone, Debug)]
pub struct Object {
    /// The first is `.text`, where the text starts.
    pub sections: IndexVec<SectionId, Section>,
    pub symbols: IndexVec<SymbolIndex, Symbol>,
    /// What `.file` said.
    pub source_name: Option<Vec<u8>>,
    /// In the order of the text, if [`Options::list_instructions`](super::Options) asked for them.
    pub instructions: Vec<InstructionPlace>,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub header: Header,
    pub size: u64,
    /// Empty in a section of zeros. What lies under a relocation is zero.
    pub bytes: Vec<u8>,
    /// In ascending order of offset.
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub binding: SymbolBind,
    pub kind: SymbolType,
    pub visibility: SymbolVisibility,
    pub base: Base,
    /// An offset, a number, or the alignment of a common symbol.
    pub value: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Undefined,
    Absolute,
    Common,
    Section(SectionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u32,
    pub kind: RelocationType,
    pub target: Target,
    pub addend: i64,
    /// The position of the statement that needs it.
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Symbol(SymbolIndex),
    /// The start of a section. A local label is reached this way.
    Section(SectionId),
    /// Address 0.
    Absolute,
}

/// Where the instruction at a position of the text went.
#[derive(Clone, Copy, Debug)]
pub struct InstructionPlace {
    pub section: SectionId,
    pub offset: u32,
    pub position: u32,
}

impl Object {
    /// The bytes of a `.o` file. Its sections are in the order of [`Self::sections`].
    pub fn to_elf(&self) -> Vec<u8> {
        let mut file = write::Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
        // GNU linkers heed GNU's additions to ELF only in a file that says it has some.
        if self.sections.iter().any(|section| section.header.flags.contains(elf::SHF_GNU_RETAIN))
            || self.symbols.iter().any(|symbol| symbol.kind == elf::STT_GNU_IFUNC)
        {
            file.flags =
                object::FileFlags::Elf { os_abi: elf::ELFOSABI_GNU, abi_version: 0, e_flags: elf::FileFlags(0) };
        }
        let sections: IndexVec<SectionId, _> = self.sections.iter().map(|section| section.add_to(&mut file)).collect();
        // This empty section tells linkers that the code needs no executable stack.
        if !self.sections.iter().any(|section| section.header.name == b".note.GNU-stack") {
            add_section(&mut file, &Header::usual(b".note.GNU-stack"));
        }
        if let Some(name) = &self.source_name {
            file.add_file_symbol(name.iter().copied().filter(|&byte| byte != 0).collect());
        }
        let symbols: IndexVec<SymbolIndex, _> =
            self.symbols.iter().map(|symbol| file.add_symbol(symbol.to_elf(&sections))).collect();

        let mut zero = None;
        for (section, &id) in self.sections.iter().zip(&sections) {
            for &Relocation { offset, kind, target, addend, .. } in &section.relocations {
                let symbol = match target {
                    Target::Symbol(index) => symbols[index],
                    Target::Section(section) => file.section_symbol(sections[section]),
                    Target::Absolute => {
                        *zero.get_or_insert_with(|| file.add_symbol(local_symbol(b"", SymbolSection::Absolute)))
                    }
                };
                let flags = object::RelocationFlags::Elf { r_type: kind };
                let relocation = write::Relocation { offset: offset.into(), symbol, addend, flags };
                file.add_relocation(id, relocation).expect("ELF takes any relocation");
            }
        }
        self.add_groups(&mut file, &sections, &symbols);
        file.write().expect("ELF takes any object")
    }

    fn add_groups(
        &self,
        file: &mut write::Object,
        sections: &IndexVec<SectionId, write::SectionId>,
        symbols: &IndexVec<SymbolIndex, write::SymbolId>,
    ) {
        let mut groups = std::collections::BTreeMap::<&[u8], Vec<_>>::new();
        for (section, &id) in self.sections.iter().zip(sections) {
            if let Some(signature) = &section.header.group {
                groups.entry(signature).or_default().push(id);
            }
        }
        if groups.is_empty() {
            return;
        }
        let by_name: FxHashMap<_, _> = self.symbols.iter().map(|symbol| symbol.name.as_bytes()).zip(symbols).collect();
        for (signature, sections) in groups {
            let symbol = match by_name.get(signature) {
                Some(&&symbol) => symbol,
                None => file.add_symbol(local_symbol(signature, SymbolSection::Section(sections[0]))),
            };
            file.add_comdat(write::Comdat { kind: ComdatKind::Any, symbol, sections });
        }
    }
}

impl Section {
    fn add_to<'a>(&'a self, file: &mut write::Object<'a>) -> write::SectionId {
        let id = add_section(file, &self.header);
        if self.header.kind == elf::SHT_NOBITS {
            file.append_section_bss(id, self.size, self.header.align);
        } else {
            file.set_section_data(id, &self.bytes[..], self.header.align);
        }
        id
    }
}

fn add_section(file: &mut write::Object, header: &Header) -> write::SectionId {
    let kind = match header.kind {
        elf::SHT_NOBITS => SectionKind::UninitializedData,
        _ if header.flags.contains(elf::SHF_STRINGS) => SectionKind::OtherString,
        _ => SectionKind::Other,
    };
    let id = file.add_section(Vec::new(), header.name.clone(), kind);
    let sh_flags = if header.group.is_some() { header.flags | elf::SHF_GROUP } else { header.flags };
    file.section_mut(id).flags = object::SectionFlags::Elf { sh_type: header.kind, sh_flags };
    id
}

fn local_symbol(name: &[u8], section: SymbolSection) -> write::Symbol {
    let st_info = elf::SymbolInfo::new(elf::STB_LOCAL, elf::STT_NOTYPE);
    let flags = object::SymbolFlags::Elf { st_info, st_other: elf::SymbolOther::default() };
    let (kind, scope) = (SymbolKind::Label, SymbolScope::Compilation);
    write::Symbol { name: name.to_vec(), value: 0, size: 0, kind, scope, weak: false, section, flags }
}

impl Symbol {
    fn to_elf(&self, sections: &IndexVec<SectionId, write::SectionId>) -> write::Symbol {
        let section = match self.base {
            Base::Undefined => SymbolSection::Undefined,
            Base::Absolute => SymbolSection::Absolute,
            Base::Common => SymbolSection::Common,
            Base::Section(id) => SymbolSection::Section(sections[id]),
        };
        let st_other = elf::SymbolOther::default().with_visibility(self.visibility);
        write::Symbol {
            value: self.value,
            size: self.size,
            scope: if self.binding == elf::STB_LOCAL { SymbolScope::Compilation } else { SymbolScope::Dynamic },
            flags: object::SymbolFlags::Elf { st_info: elf::SymbolInfo::new(self.binding, self.kind), st_other },
            ..local_symbol(self.name.as_bytes(), section)
        }
    }
}
