//! What a file tells the dynamic linker: its interpreter, its dynamic section and symbols, and its GOT and PLT.
//!
//! A part that is damaged is left out, so that the rest of the file can still be shown.

use object::elf::{self, DynamicTag};
use object::read::elf::{Dynamic, FileHeader, ProgramHeader, SectionHeader, Sym};
use rustc_hash::FxHashMap;

use super::disassembly::{self, Routine};
use super::elf::Region;
use super::elf_file::{ElfFile, LE, Relocation, Section, relocation_name, symbol_kind};
use super::instruction::{Syntax, TextWriter, hex};
use super::table::{Table, one_line};

const ENTRY_SIZE: u64 = 16;
const SLOT_SIZE: usize = 8;

/// The first slots of `.got.plt` (psABI, 5.2).
const RESERVED_SLOTS: [&str; 3] = [
    "the address of the dynamic section",
    "the dynamic linker's record of this file",
    "the dynamic linker's function that looks a name up",
];

#[rustfmt::skip]
const TAGS: [(DynamicTag, &str, &str); 37] = [
    (elf::DT_NEEDED,          "NEEDED",          "load this library"),
    (elf::DT_SONAME,          "SONAME",          "the name by which others ask for this library"),
    (elf::DT_RUNPATH,         "RUNPATH",         "look for libraries here, after LD_LIBRARY_PATH"),
    (elf::DT_RPATH,           "RPATH",           "look for libraries here first"),
    (elf::DT_INIT,            "INIT",            "call this function once it is loaded"),
    (elf::DT_FINI,            "FINI",            "call this function before it is unloaded"),
    (elf::DT_PREINIT_ARRAY,   "PREINIT_ARRAY",   "functions to call before any library's constructors"),
    (elf::DT_PREINIT_ARRAYSZ, "PREINIT_ARRAYSZ", "their size"),
    (elf::DT_INIT_ARRAY,      "INIT_ARRAY",      "the constructors"),
    (elf::DT_INIT_ARRAYSZ,    "INIT_ARRAYSZ",    "their size"),
    (elf::DT_FINI_ARRAY,      "FINI_ARRAY",      "the destructors"),
    (elf::DT_FINI_ARRAYSZ,    "FINI_ARRAYSZ",    "their size"),
    (elf::DT_HASH,            "HASH",            "the older hash table of the symbols"),
    (elf::DT_GNU_HASH,        "GNU_HASH",        "the hash table of the symbols"),
    (elf::DT_SYMTAB,          "SYMTAB",          "the symbols"),
    (elf::DT_SYMENT,          "SYMENT",          "the size of one symbol"),
    (elf::DT_STRTAB,          "STRTAB",          "the names"),
    (elf::DT_STRSZ,           "STRSZ",           "the size of the names"),
    (elf::DT_VERSYM,          "VERSYM",          "the version of each symbol"),
    (elf::DT_VERDEF,          "VERDEF",          "the versions that it defines"),
    (elf::DT_VERDEFNUM,       "VERDEFNUM",       "how many it defines"),
    (elf::DT_VERNEED,         "VERNEED",         "the versions that it needs"),
    (elf::DT_VERNEEDNUM,      "VERNEEDNUM",      "from how many libraries"),
    (elf::DT_RELA,            "RELA",            "the relocations to apply when it is loaded"),
    (elf::DT_RELASZ,          "RELASZ",          "the size of those"),
    (elf::DT_RELAENT,         "RELAENT",         "the size of one relocation"),
    (elf::DT_RELACOUNT,       "RELACOUNT",       "how many only add the file's own address"),
    (elf::DT_RELR,            "RELR",            "a packed list of words that get the file's own address added"),
    (elf::DT_PLTGOT,          "PLTGOT",          "the slots that the stubs jump through"),
    (elf::DT_JMPREL,          "JMPREL",          "the relocations of those slots, which may wait for a call"),
    (elf::DT_PLTRELSZ,        "PLTRELSZ",        "the size of those"),
    (elf::DT_PLTREL,          "PLTREL",          "their form: 7 is RELA"),
    (elf::DT_TEXTREL,         "TEXTREL",         "some relocations change code"),
    (elf::DT_FLAGS,           "FLAGS",           "flags"),
    (elf::DT_FLAGS_1,         "FLAGS_1",         "more flags"),
    (elf::DT_DEBUG,           "DEBUG",           "the dynamic linker writes here where its list of libraries is"),
    (elf::DT_NULL,            "NULL",            "the end"),
];

const FLAGS: [(DynamicTag, u64, &str); 6] = [
    (elf::DT_FLAGS, elf::DF_BIND_NOW.0, "look every function up at once"),
    (elf::DT_FLAGS, elf::DF_TEXTREL.0, "some relocations change code"),
    (elf::DT_FLAGS, elf::DF_STATIC_TLS.0, "its thread-local variables need fixed offsets"),
    (elf::DT_FLAGS_1, elf::DF_1_NOW.0, "look every function up at once"),
    (elf::DT_FLAGS_1, elf::DF_1_NODELETE.0, "never unload it"),
    (elf::DT_FLAGS_1, elf::DF_1_PIE.0, "it is a position-independent executable"),
];

/// An entry of the dynamic section.
struct Entry {
    offset: u64,
    tag: String,
    value: String,
    meaning: String,
    /// The value, if it is an address.
    address: Option<u64>,
}

/// A word of the global offset table.
struct Slot<'f> {
    section: &'f str,
    offset: u64,
    address: u64,
    in_file: u64,
    becomes: String,
}

/// Empty for a static executable or an object.
pub struct DynamicParts<'f> {
    file: &'f ElfFile<'f>,
    interpreter: Option<String>,
    entries: Vec<Entry>,
    slots: Vec<Slot<'f>>,
    stubs: Vec<Routine<'f>>,
}

impl<'f> DynamicParts<'f> {
    pub fn new(file: &'f ElfFile<'f>) -> DynamicParts<'f> {
        let interpreter = file.segments.iter().find_map(|segment| segment.interpreter(LE, file.bytes).ok()?);
        let entries = entries(file).unwrap_or_default();
        let (slots, stubs) =
            if entries.is_empty() { Default::default() } else { (slots(file), disassembly::linkage_stubs(file.bytes)) };
        DynamicParts { file, interpreter: interpreter.map(one_line), entries, slots, stubs }
    }

    /// The parts of the listing, with their titles.
    pub fn tables(&self, syntax: Syntax) -> [(&'static str, Table); 5] {
        let mut interpreter = Table::with_heading(&["path"]);
        self.interpreter.iter().for_each(|path| interpreter.row([path.clone()]));

        let mut entries = Table::with_heading(&["offset", "tag", "value", "meaning"]);
        for Entry { offset, tag, value, meaning, .. } in &self.entries {
            entries.row([format!("{offset:#x}"), tag.clone(), value.clone(), meaning.clone()]);
        }
        let mut slots = Table::with_heading(&["address", "section", "in the file", "in memory"]);
        for Slot { section, address, in_file, becomes, .. } in &self.slots {
            slots.row([format!("{address:#x}"), (*section).to_owned(), format!("{in_file:#x}"), becomes.clone()]);
        }
        [
            ("Interpreter: the dynamic linker, which the kernel starts first", interpreter),
            ("Dynamic section: what the dynamic linker must do", entries),
            ("Dynamic symbols: what it shares with other files", symbol_table(self.file).unwrap_or_default()),
            ("Global offset table (GOT): addresses that are not known until it is loaded", slots),
            ("Procedure linkage table (PLT): a stub for each function that is found at run time", self.code(syntax)),
        ]
    }

    fn code(&self, syntax: Syntax) -> Table {
        let mut table = Table::with_heading(&["stub", "address", "bytes", "instruction"]);
        let mut writer = TextWriter::new(syntax);
        for stub in &self.stubs {
            for (number, line) in stub.lines.iter().enumerate() {
                let (mnemonic, operands) = line.parts(&mut writer);
                let name = if number == 0 { stub.name.clone() } else { String::new() };
                table.row([name, format!("{:#x}", line.address), hex(line.bytes), format!("{mnemonic} {operands}")]);
            }
        }
        table
    }

    /// A region for each entry, slot and stub.
    pub fn regions(&self) -> Vec<Region> {
        let mut regions = Vec::new();
        for Entry { offset, tag, value, meaning, address } in &self.entries {
            regions.push(Region {
                offset: *offset,
                size: ENTRY_SIZE,
                part: ".dynamic".into(),
                name: tag.clone(),
                meaning: format!("{value}: {meaning}"),
                target: address.and_then(|address| self.file.offset_of(address)),
            });
        }
        for &Slot { section, offset, address, in_file, ref becomes } in &self.slots {
            regions.push(Region {
                offset,
                size: SLOT_SIZE as u64,
                part: section.to_owned(),
                name: format!("{address:#x}"),
                meaning: becomes.clone(),
                target: self.file.offset_of(in_file).filter(|_| in_file != 0),
            });
        }
        for Routine { name, lines, .. } in &self.stubs {
            let Some((first, offset)) = lines.first().and_then(|line| Some((line, line.file_offset?))) else {
                continue;
            };
            let section = self.file.sections.iter().rfind(|it| it.is_code() && it.address() <= first.address);
            regions.push(Region {
                offset,
                size: lines.iter().map(|line| line.bytes.len() as u64).sum(),
                part: section.map(|section| section.name.clone()).unwrap_or_default(),
                name: name.clone(),
                meaning: format!("a stub at address {:#x}", first.address),
                target: None,
            });
        }
        regions
    }
}

fn entries(file: &ElfFile<'_>) -> Option<Vec<Entry>> {
    let section = file.sections.iter().find(|section| section.header.sh_type(LE) == elf::SHT_DYNAMIC)?;
    let table = file.header.sections(LE, file.bytes).ok()?.dynamic_table(LE, file.bytes).ok()?;
    let mut entries = Vec::new();
    let end = Dynamic { tag: elf::DT_NULL, val: 0 };
    let listed = table.iter().take_while(|entry| entry.tag != elf::DT_NULL).chain([end]);
    for (number, entry) in (0..section.bytes.len() as u64 / ENTRY_SIZE).zip(listed) {
        let known = TAGS.iter().find(|known| known.0 == entry.tag);
        let flags: Vec<&str> =
            FLAGS.iter().filter(|flag| flag.0 == entry.tag && entry.val & flag.1 != 0).map(|flag| flag.2).collect();
        let value = match table.string(entry) {
            Ok(name) if entry.is_string() => one_line(name),
            _ if entry.is_address() || matches!(entry.tag, elf::DT_FLAGS | elf::DT_FLAGS_1) => {
                format!("{:#x}", entry.val)
            }
            _ => entry.val.to_string(),
        };
        entries.push(Entry {
            offset: section.header.sh_offset(LE) + ENTRY_SIZE * number,
            tag: known.map_or(format!("{:#x}", entry.tag.0), |known| known.1.to_owned()),
            value,
            meaning: if flags.is_empty() { known.map_or("", |known| known.2).to_owned() } else { flags.join("; ") },
            address: Some(entry.val).filter(|&address| entry.is_address() && address != 0),
        });
    }
    Some(entries)
}

fn symbol_table(file: &ElfFile<'_>) -> Option<Table> {
    let sections = file.header.sections(LE, file.bytes).ok()?;
    let symbols = sections.symbols(LE, file.bytes, elf::SHT_DYNSYM).ok()?;
    let versions = sections.versions(LE, file.bytes).ok()?.unwrap_or_default();
    let mut table = Table::with_heading(&["name", "version", "kind", "address", "is"]);
    for (index, symbol) in symbols.enumerate().filter(|(_, symbol)| !symbol.is_local()) {
        let version = versions.version(versions.version_index(LE, index).index()).ok()?;
        let role = match (symbol.is_undefined(LE), version.and_then(|version| version.file())) {
            (true, Some(library)) => format!("imported from {}", one_line(library)),
            (true, None) if symbol.is_weak() => "imported, if any file has it".to_owned(),
            (true, None) => "imported".to_owned(),
            (false, Some(library)) => format!("copied here from {}", one_line(library)),
            (false, None) => "exported".to_owned(),
        };
        table.row([
            one_line(symbols.symbol_name(LE, symbol).ok()?),
            version.map(|version| one_line(version.name())).unwrap_or_default(),
            symbol_kind(symbol.st_type()).to_owned(),
            if symbol.st_value(LE) == 0 { String::new() } else { format!("{:#x}", symbol.st_value(LE)) },
            role,
        ]);
    }
    Some(table)
}

fn slots<'f>(file: &'f ElfFile<'f>) -> Vec<Slot<'f>> {
    let relocations: FxHashMap<u64, &Relocation> = file.relocations.iter().map(|it| (it.offset, it)).collect();
    let mut slots = Vec::new();
    for section @ Section { name, .. } in file.sections.iter().filter(|section| section.name.starts_with(".got")) {
        for (number, &word) in section.bytes.as_chunks::<SLOT_SIZE>().0.iter().enumerate() {
            let distance = (SLOT_SIZE * number) as u64;
            let address = section.address().wrapping_add(distance);
            let becomes = match (relocations.get(&address), RESERVED_SLOTS.get(number)) {
                (Some(relocation), _) => effect(relocation),
                (None, Some(&reserved)) if name == ".got.plt" => reserved.to_owned(),
                (None, _) => "the same".to_owned(),
            };
            let offset = section.header.sh_offset(LE) + distance;
            slots.push(Slot { section: name, offset, address, in_file: u64::from_le_bytes(word), becomes });
        }
    }
    slots
}

/// What the dynamic linker writes for a relocation.
fn effect(Relocation { kind, target, addend, .. }: &Relocation) -> String {
    let name = target.as_ref().map_or("a variable of this file", |target| &target.name);
    match *kind {
        elf::R_X86_64_GLOB_DAT => format!("the address of {name}"),
        elf::R_X86_64_JUMP_SLOT => format!("the address of {name}, by its first call"),
        elf::R_X86_64_RELATIVE => format!("the file's own address + {addend:#x}"),
        elf::R_X86_64_IRELATIVE => format!("what the function at {addend:#x} returns"),
        elf::R_X86_64_TPOFF64 => format!("how far {name} is from the thread pointer"),
        elf::R_X86_64_DTPMOD64 => format!("the number of the module that holds {name}"),
        elf::R_X86_64_DTPOFF64 => format!("where {name} is in its module's block"),
        elf::R_X86_64_TLSDESC => format!("a function that finds {name}, and its argument"),
        other => relocation_name(other),
    }
}
