//! Reads `.so` files.
//!
//! A library may define tens of thousands of names, of which a program wants a few. So they are never listed: each is
//! sought in the library's own hash table, as the dynamic linker will seek it, and most of the file is never touched.

use std::ops::Range;
use std::sync::OnceLock;

use object::elf::{self, Sym64, SymbolType};
use object::read::elf::{
    FileHeader, GnuHashTable, HashTable, ProgramHeader, SectionHeader, SectionTable, Sym, SymbolTable, Version,
    VersionTable,
};
use object::{LittleEndian, SymbolIndex};

use crate::ReadError;
use crate::read::{Elf, LE, MAX_ALIGN, corrupt, file_header, unsupported};

pub struct SharedLibrary<'a> {
    /// What messages call it.
    pub path: String,
    /// The output depends on it only if it defines something that is wanted.
    pub is_as_needed: bool,
    /// How many of the [archives](crate::Inputs::archives) are searched before it.
    pub archives_before: usize,
    /// It is asked only for what the [built-in library](crate::Library) lacks.
    pub is_last_resort: bool,
    soname: Option<&'a str>,
    is_found_by_search: bool,
    /// The libraries that it depends on.
    pub needed: Vec<&'a str>,
    /// Where it has the dynamic linker seek them.
    pub run_path: Option<&'a str>,
    /// Those of them that are no inputs, but that the caller has read. The output cannot use their names, but they can use its.
    pub dependencies: Vec<SharedLibrary<'a>>,
    /// The names that it leaves undefined, in order of name.
    pub(crate) wanted: Vec<Wanted<'a>>,
    sections: SectionTable<'a, Elf>,
    symbols: SymbolTable<'a, Elf>,
    versions: VersionTable<'a, Elf>,
    index: Index<'a>,
    /// The addresses that are writable only while it is relocated.
    relro: Range<u64>,
    /// In order of address. They are listed only if one is copied.
    variables: OnceLock<Vec<(u64, SymbolIndex)>>,
}

enum Index<'a> {
    Gnu(GnuHashTable<'a, Elf>),
    SystemV(HashTable<'a, Elf>),
}

pub(crate) struct Wanted<'a> {
    pub name: &'a str,
    /// It is not weak, and has no version, which would show that one of the library's dependencies defines it.
    pub is_left_to_others: bool,
}

/// A definition in a shared library.
#[derive(Clone, Copy)]
pub(crate) struct SharedSymbol<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub kind: SymbolType,
    pub address: u64,
    pub size: u64,
    pub align: u32,
    pub is_weak: bool,
    pub is_protected: bool,
    pub is_code: bool,
    pub is_writable: bool,
}

/// Reads the headers of a shared library, which is at `path`.
pub fn read_shared_library<'a>(path: &str, bytes: &'a [u8]) -> Result<SharedLibrary<'a>, ReadError> {
    let header = file_header(bytes)?;
    if header.e_type(LE) != elf::ET_DYN {
        return unsupported("linking with an ELF file that is neither an object nor a shared library");
    }
    let sections = header.sections(LE, bytes)?;
    if sections.is_empty() {
        return unsupported("a shared library without section headers");
    }
    let index = match sections.gnu_hash(LE, bytes)? {
        Some((table, _)) => Index::Gnu(table),
        None => match sections.hash(LE, bytes)? {
            Some((table, _)) => Index::SystemV(table),
            None => return corrupt("it has no hash table"),
        },
    };
    let relro = header.program_headers(LE, bytes)?.iter().find(|segment| segment.p_type(LE) == elf::PT_GNU_RELRO);
    let mut library = SharedLibrary {
        path: path.to_owned(),
        is_as_needed: false,
        archives_before: 0,
        is_last_resort: false,
        soname: None,
        is_found_by_search: false,
        needed: Vec::new(),
        run_path: None,
        dependencies: Vec::new(),
        wanted: Vec::new(),
        sections,
        symbols: sections.symbols(LE, bytes, elf::SHT_DYNSYM)?,
        versions: sections.versions(LE, bytes)?.unwrap_or_default(),
        index,
        variables: OnceLock::new(),
        relro: relro.map_or(0..0, |it| it.p_vaddr(LE)..it.p_vaddr(LE).saturating_add(it.p_memsz(LE))),
    };
    library.read_dynamic_section(bytes)?;
    library.read_wanted_names()?;
    Ok(library)
}

fn text(bytes: &[u8]) -> Result<&str, ReadError> {
    str::from_utf8(bytes).or_else(|_| corrupt("a name is not UTF-8"))
}

impl<'a> SharedLibrary<'a> {
    fn read_dynamic_section(&mut self, bytes: &'a [u8]) -> Result<(), ReadError> {
        let table = self.sections.dynamic_table(LE, bytes)?;
        for entry in table.iter() {
            match entry.tag {
                elf::DT_SONAME => self.soname = Some(text(table.string(entry)?)?),
                elf::DT_RUNPATH | elf::DT_RPATH => self.run_path = text(table.string(entry)?).ok(),
                elf::DT_NEEDED => self.needed.push(text(table.string(entry)?)?),
                elf::DT_FLAGS_1 if entry.val & elf::DF_1_PIE.0 != 0 => {
                    return unsupported("linking with an executable");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_wanted_names(&mut self) -> Result<(), ReadError> {
        // GNU's table leaves out the undefined symbols, which come first.
        let end = match &self.index {
            Index::Gnu(table) if table.symbol_table_length(LE).is_some() => table.symbol_base() as usize,
            _ => self.symbols.len(),
        };
        for (index, symbol) in self.symbols.enumerate().take(end).skip(1) {
            if symbol.is_undefined(LE) {
                let has_version = !self.versions.version_index(LE, index).index().is_special();
                let name = text(self.symbols.symbol_name(LE, symbol)?)?;
                self.wanted.push(Wanted { name, is_left_to_others: !symbol.is_weak() && !has_version });
            }
        }
        self.wanted.sort_unstable_by_key(|wanted| wanted.name);
        Ok(())
    }

    /// Says that `-l` found it, so that the dynamic linker should search for it too.
    pub fn found_by_search(&mut self) {
        self.is_found_by_search = true;
    }

    /// What the dynamic linker is told to load.
    pub fn needed_name(&self) -> &str {
        match (self.soname, self.path.rsplit_once('/')) {
            (Some(soname), _) => soname,
            (None, Some((_, file))) if self.is_found_by_search => file,
            _ => &self.path,
        }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.position(name, None).is_some()
    }

    /// Whether it would use a program's definition of `name`: it wants one, or has one that can be replaced.
    pub fn mentions(&self, name: &str) -> bool {
        self.defines(name)
            || self.wanted.binary_search_by_key(&name, |wanted| wanted.name).is_ok()
            || self.dependencies.iter().any(|dependency| dependency.mentions(name))
    }

    /// The definition of `name` with this version, or else with its default one.
    pub(crate) fn find(&self, name: &str, version: Option<&str>) -> Option<SharedSymbol<'a>> {
        let version = match version {
            Some(version) => Some(self.version_named(version)?),
            None => None,
        };
        let (mut index, mut symbol) = self.position(name, version)?;
        let is_default = |index| !self.versions.version_index(LE, index).is_hidden();
        if version.is_none() && !is_default(index) {
            // That was `name@`, which is there for programs from before the library had versions.
            let mut versioned = self.all_versions().filter_map(|version| self.position(name, Some(version)));
            (index, symbol) = versioned.find(|&(index, _)| is_default(index))?;
        }
        self.describe(index, symbol)
    }

    fn all_versions(&self) -> impl Iterator<Item = &Version<'a>> {
        (2..=u16::MAX).map_while(|index| self.versions.version(elf::VersionIndex(index)).ok()?)
    }

    fn version_named(&self, name: &str) -> Option<&Version<'a>> {
        self.all_versions().find(|version| version.name() == name.as_bytes())
    }

    fn position(&self, name: &str, version: Option<&Version<'_>>) -> Option<(SymbolIndex, &'a Sym64<LittleEndian>)> {
        let (name, symbols, versions) = (name.as_bytes(), &self.symbols, &self.versions);
        let found = match &self.index {
            Index::Gnu(table) => table.find(LE, name, elf::gnu_hash(name), version, symbols, versions),
            Index::SystemV(table) => table.find(LE, name, elf::hash(name), version, symbols, versions),
        };
        found.filter(|(_, symbol)| !symbol.is_undefined(LE) && !symbol.is_local())
    }

    /// The names of the variable at an address, such as `environ` and `__environ`, in their default versions.
    pub(crate) fn variables_at(&self, address: u64) -> Vec<SharedSymbol<'a>> {
        let variables = self.variables.get_or_init(|| self.list_variables());
        let first = variables.partition_point(|variable| variable.0 < address);
        let here = variables[first..].iter().take_while(|variable| variable.0 == address);
        here.filter_map(|&(_, index)| self.describe(index, self.symbols.symbol(index).ok()?)).collect()
    }

    fn list_variables(&self) -> Vec<(u64, SymbolIndex)> {
        let mut variables = Vec::new();
        for (index, symbol) in self.symbols.enumerate() {
            if matches!(symbol.st_type(), elf::STT_OBJECT | elf::STT_NOTYPE)
                && !(symbol.is_undefined(LE) || symbol.is_local())
                && !self.versions.version_index(LE, index).is_hidden()
            {
                variables.push((symbol.st_value(LE), index));
            }
        }
        variables.sort_by_key(|variable| variable.0);
        variables
    }

    /// `None` if the entry is damaged.
    fn describe(&self, index: SymbolIndex, symbol: &Sym64<LittleEndian>) -> Option<SharedSymbol<'a>> {
        let version = match self.versions.version(self.versions.version_index(LE, index).index()).ok()? {
            Some(version) => Some(text(version.name()).ok()?),
            None => None,
        };
        let section = match self.symbols.symbol_section(LE, symbol, index).ok()? {
            Some(number) => Some(self.sections.section(number).ok()?),
            None => None,
        };
        let has = |flag| section.is_some_and(|section| section.sh_flags(LE).contains(flag));
        // A symbol does not say how it is aligned, but it can be no more so than its address and its section.
        let (address, section_align) = (symbol.st_value(LE), section.map_or(1, |section| section.sh_addralign(LE)));
        Some(SharedSymbol {
            name: text(self.symbols.symbol_name(LE, symbol).ok()?).ok()?,
            version,
            kind: symbol.st_type(),
            address,
            size: symbol.st_size(LE),
            align: 1 << (address | section_align.max(1) | MAX_ALIGN).trailing_zeros(),
            is_weak: symbol.is_weak(),
            is_protected: symbol.st_visibility() == elf::STV_PROTECTED,
            is_code: has(elf::SHF_EXECINSTR) && symbol.st_type() != elf::STT_OBJECT,
            is_writable: has(elf::SHF_WRITE) && !self.relro.contains(&address),
        })
    }
}
