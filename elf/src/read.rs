//! Reads `.o` files. Every index and offset is checked here, so the linker can trust an [`Object`].

use std::borrow::Cow;
use std::fmt;

use object::elf::{self, FileHeader64, Rela64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian, SectionIndex, SymbolIndex};

use crate::*;

pub(crate) type Elf = FileHeader64<LittleEndian>;
type Header = SectionHeader64<LittleEndian>;
pub(crate) const LE: LittleEndian = LittleEndian;

/// The largest alignment that gcc accepts.
pub(crate) const MAX_ALIGN: u64 = 1 << 28;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// What is wrong with the file.
    Corrupt(String),
    /// What the file is or uses, such as `a thin archive`.
    Unsupported(String),
    /// Where and how a script is wrong.
    Syntax(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Corrupt(why) => write!(f, "the file is damaged ({why})"),
            ReadError::Unsupported(what) => write!(f, "{what} is not supported"),
            ReadError::Syntax(fault) => f.write_str(fault),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<object::Error> for ReadError {
    fn from(error: object::Error) -> ReadError {
        ReadError::Corrupt(error.to_string())
    }
}

pub(crate) fn corrupt<T>(why: &str) -> Result<T, ReadError> {
    Err(ReadError::Corrupt(why.to_owned()))
}

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Result<T, ReadError> {
    Err(ReadError::Unsupported(what.into()))
}

/// Reads a relocatable object. Messages call it `name`.
pub fn read_object<'a>(name: &str, bytes: &'a [u8]) -> Result<Object<'a>, ReadError> {
    let header = file_header(bytes)?;
    match header.e_type(LE) {
        elf::ET_REL => {}
        elf::ET_DYN | elf::ET_EXEC => return unsupported("linking with a shared library or an executable"),
        _ => return corrupt("it is not a relocatable object"),
    }
    let headers = header.sections(LE, bytes)?;
    let symbols = headers.symbols(LE, bytes, elf::SHT_SYMTAB)?;
    let object = Object { name: name.to_owned().into(), ..Object::default() };
    let mut reader = Reader { bytes, headers, symbols, ids: Vec::new(), object };
    reader.read_sections()?;
    reader.read_symbols()?;
    for header in headers.iter() {
        reader.read_relocations(header)?;
        reader.read_group(header)?;
    }
    match headers.section_by_name(LE, format::VERSION_SECTION.as_bytes()) {
        // `ld -r` may have joined several.
        Some((_, version)) if version.data(LE, bytes)?.starts_with(format::VERSION) => {}
        Some(_) => return unsupported("an object from a later release of klc"),
        None if is_of_format_1(&headers) => migrate(&mut reader.object),
        None => {}
    }
    Ok(reader.object)
}

/// Format 1 has no mark of its own. But other compilers sign their objects in `.comment`, and assemblers always make a
/// plain `.text`, where klc has one section for each function. This holds after `strip` too.
fn is_of_format_1(headers: &SectionTable<'_, Elf>) -> bool {
    let has = |name: &str| headers.section_by_name(LE, name.as_bytes()).is_some();
    let Some((_, stack_note)) = headers.section_by_name(LE, b".note.GNU-stack") else { return false };
    !has(".comment") && (stack_note.sh_addralign(LE) == 0 || !has(".text"))
}

fn migrate(object: &mut Object<'_>) {
    for symbol in object.symbols.iter_mut().filter(|symbol| symbol.definition == Definition::Undefined) {
        if let Some(name) = format_1::migrated_name(&symbol.name) {
            symbol.name = name.into();
        }
    }
}

pub(crate) fn file_header(bytes: &[u8]) -> Result<&Elf, ReadError> {
    match bytes {
        [0x7f, b'E', b'L', b'F', 1, ..] => return unsupported("a 32-bit object"),
        [0x7f, b'E', b'L', b'F', _, 2, ..] => return unsupported("an object for another processor than x86-64"),
        [0x7f, b'E', b'L', b'F', ..] => {}
        [b'B', b'C', 0xc0, 0xde, ..] => return unsupported("an object made with `-flto`"),
        [] => return corrupt("it is empty"),
        _ => return unsupported("an object in another format than ELF"),
    }
    let header = Elf::parse(bytes)?;
    if header.e_machine(LE) != elf::EM_X86_64 {
        return unsupported("an object for another processor than x86-64");
    }
    Ok(header)
}

struct Reader<'a> {
    bytes: &'a [u8],
    headers: SectionTable<'a, Elf>,
    symbols: SymbolTable<'a, Elf>,
    /// What each section of the file became; `None` for tables, notes and comments.
    ids: Vec<Option<SectionId>>,
    object: Object<'a>,
}

impl<'a> Reader<'a> {
    fn read_sections(&mut self) -> Result<(), ReadError> {
        // Debug sections refer to each other, so one that cannot be read spoils them all.
        let is_compressed = self.headers.iter().any(|header| header.sh_flags(LE).contains(elf::SHF_COMPRESSED));
        for header in self.headers.iter() {
            let name = String::from_utf8_lossy(self.headers.section_name(LE, header)?);
            let kind =
                section_kind(&name, header)?.filter(|kind| !(is_compressed && matches!(kind, SectionKind::Debug(_))));
            let section = kind.map(|kind| self.section(kind, name, header)).transpose()?;
            self.ids.push(section.map(|section| self.object.sections.push(section)));
        }
        Ok(())
    }

    fn section(&self, kind: SectionKind, name: Cow<'a, str>, header: &Header) -> Result<Section<'a>, ReadError> {
        let align = alignment(header.sh_addralign(LE))?;
        let section = if kind.is_zeroed() {
            Section { kind, ..Section::zeroed(align, header.sh_size(LE)) }
        } else {
            Section::new(kind, align, header.data(LE, self.bytes)?)
        };
        // The system's names say no more than the kind does.
        let is_of_system = [".gcc_except_table", ".gnu.linkonce", ".lrodata", ".ldata", ".lbss", ".sframe"]
            .iter()
            .any(|stem| name.starts_with(stem));
        let is_own =
            !is_of_system && SectionKind::from_name(&name).is_none() && !kind.is_hook() && !kind.is_description();
        let name = if is_own { Some(name) } else { None };
        Ok(Section { name, keep: header.sh_flags(LE).contains(elf::SHF_GNU_RETAIN), ..section })
    }

    fn section_id(&self, index: SectionIndex) -> Result<Option<SectionId>, ReadError> {
        self.ids.get(index.0).map_or_else(|| corrupt("a section number is out of range"), |&id| Ok(id))
    }

    /// Symbols keep the numbers that they have in the file.
    fn read_symbols(&mut self) -> Result<(), ReadError> {
        self.object.symbols.reserve(self.symbols.len());
        for (index, entry) in self.symbols.enumerate() {
            let symbol = self.symbol(index, entry)?;
            self.object.symbols.push(symbol);
        }
        Ok(())
    }

    fn symbol(&self, index: SymbolIndex, entry: &Sym64<LittleEndian>) -> Result<Symbol<'a>, ReadError> {
        let nothing = Symbol::new("", Binding::Local, Definition::Absolute(0));
        let name = String::from_utf8_lossy(self.symbols.symbol_name(LE, entry)?);
        match entry.st_type() {
            _ if index.0 == 0 => return Ok(nothing),
            _ if name == "__gnu_lto_slim" => return unsupported("an object made with `-flto`"),
            elf::STT_FILE => return Ok(nothing),
            elf::STT_TLS if entry.st_shndx(LE) == elf::SHN_COMMON => {
                return unsupported(format!("a thread-local common symbol (`{name}`)"));
            }
            _ => {}
        }
        let (value, size) = (entry.st_value(LE), entry.st_size(LE));
        let definition = match (entry.st_shndx(LE), self.symbols.symbol_section(LE, entry, index)?) {
            (_, Some(index)) => match self.section_id(index)? {
                Some(section) => Definition::InSection { section, offset: value, size },
                None => return Ok(nothing),
            },
            (elf::SHN_UNDEF, _) => Definition::Undefined,
            (elf::SHN_ABS, _) => Definition::Absolute(value),
            // The only other special section on x86-64 holds the large common symbols of `-mcmodel=medium`.
            _ => Definition::Common { size, align: alignment(value)? },
        };
        let binding = match entry.st_bind() {
            elf::STB_LOCAL => Binding::Local,
            elf::STB_GLOBAL => Binding::Global,
            _ => Binding::Weak,
        };
        if binding == Binding::Local && matches!(definition, Definition::Undefined | Definition::Common { .. }) {
            return corrupt("a local symbol has no definition");
        }
        let visibility = Visibility::from_elf(entry.st_visibility());
        let is_assembler_label = binding == Binding::Local && name.starts_with(".L");
        let name = if is_assembler_label { nothing.name } else { name };
        let is_indirect = entry.st_type() == elf::STT_GNU_IFUNC && matches!(definition, Definition::InSection { .. });
        Ok(Symbol { name, binding, visibility, definition, is_indirect })
    }

    fn read_relocations(&mut self, header: &Header) -> Result<(), ReadError> {
        if matches!(header.sh_type(LE), elf::SHT_REL | elf::SHT_CREL) {
            return unsupported("a relocation table in another format than RELA");
        }
        let Some((entries, _)) = header.rela(LE, self.bytes)? else { return Ok(()) };
        let Some(id) = self.section_id(header.info_link(LE))? else { return Ok(()) };
        let mut relocations = Vec::with_capacity(entries.len());
        for entry in entries.iter().filter(|entry| entry.r_type(LE, false) != elf::R_X86_64_NONE) {
            relocations.push(self.relocation(entry, self.object.sections[id].bytes.len())?);
        }
        // The older `.ctors` and `.dtors` are run in the opposite order to the arrays that they join.
        let name = self.headers.section_name(LE, self.headers.section(header.info_link(LE))?)?;
        let section = &self.object.sections[id];
        if section.kind.is_hook() && (name.starts_with(b".ctors") || name.starts_with(b".dtors")) {
            for relocation in &mut relocations {
                relocation.offset = (section.bytes.len() - relocation.kind.width()) as u32 - relocation.offset;
            }
        }
        self.object.sections[id].relocations = relocations;
        Ok(())
    }

    fn relocation(&self, entry: &Rela64<LittleEndian>, section_size: usize) -> Result<Relocation, ReadError> {
        let number = entry.r_type(LE, false);
        let Some(kind) = RelocationKind::from_elf(number) else {
            return unsupported(format!("relocation type {}", number.0));
        };
        let offset = u32::try_from(entry.r_offset(LE)).ok();
        let Some(offset) = offset.filter(|&offset| offset as usize + kind.width() <= section_size) else {
            return corrupt("a relocation lies outside its section");
        };
        let symbol = entry.r_sym(LE, false) as usize;
        if symbol >= self.object.symbols.len() {
            return corrupt("a symbol number is out of range");
        }
        Ok(Relocation { offset, kind, target: Target::Symbol(SymbolId::new(symbol)), addend: entry.r_addend(LE) })
    }

    fn read_group(&mut self, header: &Header) -> Result<(), ReadError> {
        let Some((flags, members)) = header.group(LE, self.bytes)? else { return Ok(()) };
        if !flags.contains(elf::GRP_COMDAT) {
            return Ok(());
        }
        let index = SymbolIndex(header.sh_info(LE) as usize);
        let symbol = self.symbols.symbol(index)?;
        let signature = match self.symbols.symbol_section(LE, symbol, index)? {
            Some(section) if symbol.st_type() == elf::STT_SECTION => {
                self.headers.section_name(LE, self.headers.section(section)?)?
            }
            _ => self.symbols.symbol_name(LE, symbol)?,
        };
        let ids = members.iter().map(|member| self.section_id(SectionIndex(member.get(LE) as usize)));
        let sections = ids.filter_map(Result::transpose).collect::<Result<_, _>>()?;
        self.object.groups.push(Group { signature: String::from_utf8_lossy(signature), sections });
        Ok(())
    }
}

fn alignment(field: u64) -> Result<u32, ReadError> {
    match field.max(1) {
        align if align.is_power_of_two() && align <= MAX_ALIGN => Ok(align as u32),
        _ => corrupt("an alignment is impossible"),
    }
}

/// `None` for a section that has no part in an executable.
fn section_kind(name: &str, header: &Header) -> Result<Option<SectionKind>, ReadError> {
    let has = |flag| header.sh_flags(LE).contains(flag);
    let suffix = name.rsplit('.').next().and_then(|digits| digits.parse().ok());
    let priority = suffix.unwrap_or(DEFAULT_PRIORITY);
    // The older `.ctors` and `.dtors` count their priorities downwards.
    let old_priority = DEFAULT_PRIORITY - suffix.unwrap_or(0);
    let is_named = |stem| name.strip_prefix(stem).is_some_and(|rest: &str| rest.is_empty() || suffix.is_some());
    Ok(Some(match header.sh_type(LE) {
        elf::SHT_NOBITS if has(elf::SHF_TLS) => SectionKind::ThreadZeroed,
        _ if has(elf::SHF_TLS) => SectionKind::ThreadData,
        _ if name == ".note.GNU-stack" && has(elf::SHF_EXECINSTR) => {
            return unsupported("an executable stack, which pointers to nested functions need,");
        }
        _ if has(elf::SHF_WRITE | elf::SHF_EXECINSTR) => {
            return unsupported(format!("a section that is both writable and executable (`{name}`)"));
        }
        _ if !has(elf::SHF_ALLOC) => return Ok(DebugSection::from_name(name).map(SectionKind::Debug)),
        elf::SHT_NOTE => return Ok(None),
        elf::SHT_NOBITS => SectionKind::Zeroed,
        elf::SHT_PREINIT_ARRAY => SectionKind::Constructors { priority: 0 },
        elf::SHT_INIT_ARRAY => SectionKind::Constructors { priority },
        elf::SHT_FINI_ARRAY => SectionKind::Destructors { priority },
        _ if is_named(".ctors") => SectionKind::Constructors { priority: old_priority },
        _ if is_named(".dtors") => SectionKind::Destructors { priority: old_priority },
        _ if name == ".eh_frame" => SectionKind::Unwind,
        _ if has(elf::SHF_EXECINSTR) => SectionKind::Text,
        // The linker sees for itself which constants must be writable while they are relocated.
        _ if name.strip_prefix(RELOCATED_CONSTANTS).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')) => {
            SectionKind::ReadOnly
        }
        _ if has(elf::SHF_WRITE) => SectionKind::Data,
        _ => SectionKind::ReadOnly,
    }))
}
