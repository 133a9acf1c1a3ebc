//! `--emit elf`: the output file, or any other, read and explained.

use std::borrow::Cow;
use std::ops::Range;

use klc_elf::{Binding, Object, Origin, Placement, SectionKind, Target};
use object::LittleEndian;
use object::elf::{self, ProgramHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dynamic::DynamicParts;
use super::elf_file::{ElfFile, Home, LE, Symbol, relocation_name, symbol_kind};
use super::instruction::{Syntax, hex};
use super::table::{Table, one_line};
use super::{Observed, code};
use crate::library;

/// A stretch of the file, and what it is for.
pub struct Region {
    pub offset: u64,
    pub size: u64,
    /// The table or section that it is part of.
    pub part: String,
    pub name: String,
    pub meaning: String,
    /// The offset in the file that it points to, if it is a field that holds an address or an offset.
    pub target: Option<u64>,
}

/// The executable or, if nothing was linked, the first object.
pub fn output_bytes<'a>(observed: &'a Observed<'_>) -> Cow<'a, [u8]> {
    match (&observed.executable, observed.built.first(), observed.given.first()) {
        (Some(executable), ..) => Cow::Borrowed(&executable.bytes),
        (None, None, Some(given)) => Cow::Borrowed(&given.bytes),
        (None, built, _) => {
            klc_elf::write_object(&built.map(|built| with_members_named(built.object())).unwrap_or_default()).into()
        }
    }
}

pub struct OutputFile<'a> {
    file: ElfFile<'a>,
    /// Empty unless klc has just linked it.
    placements: &'a [Placement],
    /// The addresses of the user's functions, and of the data of the user's objects.
    users: FxHashSet<u64>,
    /// The addresses that the given objects take up, which hold any number of symbols.
    given: Vec<Range<u64>>,
}

impl<'a> OutputFile<'a> {
    /// `bytes` are the [`output_bytes`].
    pub fn new(observed: &'a Observed<'_>, bytes: &'a [u8]) -> OutputFile<'a> {
        let file = ElfFile::read(bytes).expect("klc writes well-formed files, and checks the others");
        let Some(executable) = &observed.executable else {
            return OutputFile { file, placements: &[], users: FxHashSet::default(), given: Vec::new() };
        };
        let placements = &executable.map.placements;
        let mut users: FxHashSet<u64> =
            code::users_functions(observed).iter().map(|function| function.address()).collect();
        let is_users_data = |placement: &&Placement| {
            placement.origin != Origin::Library && placement.kind != SectionKind::Text && placement.size > 0
        };
        users.extend(placements.iter().filter(is_users_data).map(|placement| placement.address));
        let is_given = |it: &&Placement| matches!(it.origin, Origin::Object(number) if number >= observed.built.len());
        let given: Vec<_> = placements.iter().filter(is_given).map(|it| it.address..it.address + it.size).collect();
        users.extend(given.iter().filter(|range| !range.is_empty()).map(|range| range.start));
        OutputFile { file, placements, users, given }
    }

    fn is_users(&self, address: u64) -> bool {
        let given = self.given.get(self.given.partition_point(|range| range.end <= address));
        self.users.contains(&address) || given.is_some_and(|range| range.contains(&address))
    }

    fn header_fields(&self) -> Vec<Region> {
        let header = self.file.header;
        let kind = match header.e_type(LE) {
            elf::ET_EXEC => "an executable, at a fixed address",
            elf::ET_DYN => "a shared library, or an executable that runs at any address",
            elf::ET_REL => "a relocatable object",
            elf::ET_CORE => "the memory of a program that has crashed",
            _ => "unknown",
        };
        let system = match header.e_ident.os_abi {
            elf::ELFOSABI_NONE => "System V",
            elf::ELFOSABI_GNU => "with GNU's additions",
            _ => "for another system than Linux",
        };
        let entry = match self.file.entry() {
            0 => "none".to_owned(),
            address => format!("the first instruction is at address {address:#x}"),
        };
        let table = |offset: u64| {
            if offset == 0 { "there are none".to_owned() } else { format!("they start at offset {offset:#x}") }
        };
        let fields = [
            (4, "magic", "0x7f and \"ELF\"".to_owned()),
            (4, "format", format!("64-bit, lowest byte first, version 1, {system}")),
            (8, "padding", String::new()),
            (2, "type", kind.into()),
            (2, "machine", "x86-64".into()),
            (4, "version", "1".into()),
            (8, "entry", entry),
            (8, "program headers", table(header.e_phoff(LE))),
            (8, "section headers", table(header.e_shoff(LE))),
            (4, "flags", "none".into()),
            (2, "header size", format!("{} bytes", header.e_ehsize(LE))),
            (4, "segments", format!("{} headers of {} bytes", header.e_phnum(LE), header.e_phentsize(LE))),
            (4, "sections", format!("{} headers of {} bytes", header.e_shnum(LE), header.e_shentsize(LE))),
            (2, "section names", format!("in section {}", header.e_shstrndx(LE).0)),
        ];
        let mut regions = consecutive(0, "ELF header", fields);
        for region in &mut regions {
            let target = match &*region.name {
                "entry" => self.file.offset_of(self.file.entry()),
                "program headers" => Some(header.e_phoff(LE)),
                "section headers" => Some(header.e_shoff(LE)),
                _ => None,
            };
            // Zero stands for none.
            region.target = target.filter(|&offset| offset != 0);
        }
        regions
    }

    fn segment_fields(&self, number: usize, segment: &ProgramHeader64<LittleEndian>) -> Vec<Region> {
        let fields = [
            (4, "type", segment_meaning(segment)),
            (4, "rights", rights(segment)),
            (8, "offset", format!("{:#x} in the file", segment.p_offset(LE))),
            (8, "address", format!("{:#x} in memory", segment.p_vaddr(LE))),
            (8, "physical address", "unused".into()),
            (8, "file size", format!("{} from the file", in_bytes(segment.p_filesz(LE)))),
            (8, "memory size", format!("{} in all; the rest are zeros", in_bytes(segment.p_memsz(LE)))),
            (8, "alignment", in_bytes(segment.p_align(LE))),
        ];
        consecutive(
            self.file.header.e_phoff(LE) + size_of_val(segment) as u64 * number as u64,
            &format!("program header {number}"),
            fields,
        )
    }

    /// The whole file but for its padding, in order.
    pub fn regions(&self) -> Vec<Region> {
        let mut regions = self.header_fields();
        regions.extend(
            self.file.segments.iter().enumerate().flat_map(|(number, segment)| self.segment_fields(number, segment)),
        );
        for placement in self.placements.iter().filter(|placement| !placement.kind.is_zeroed()) {
            let whose = if self.users.contains(&placement.address) { "" } else { ", from the library" };
            regions.push(Region {
                offset: placement.file_offset,
                size: placement.size,
                part: placement.output_section.to_owned(),
                name: if placement.name.is_empty() { "constants".into() } else { one_line(placement.name.as_bytes()) },
                meaning: format!("{} at address {:#x}{whose}", in_bytes(placement.size), placement.address),
                target: None,
            });
        }
        regions.extend(DynamicParts::new(&self.file).regions());
        let divided: FxHashSet<String> = regions.iter().map(|region| region.part.clone()).collect();
        for (number, section) in self.file.sections.iter().enumerate() {
            let (name, is_empty, section) = (section.name.clone(), section.bytes.is_empty(), section.header);
            if let Some((offset, size)) = section.file_range(LE).filter(|_| !is_empty && !divided.contains(&name)) {
                regions.push(Region {
                    offset,
                    size,
                    part: name.clone(),
                    name: name.clone(),
                    meaning: purpose(&name).into(),
                    target: None,
                });
            }
            let size = size_of_val(section) as u64;
            regions.push(Region {
                offset: self.file.header.e_shoff(LE) + size * number as u64,
                size,
                part: "section headers".into(),
                name: if number == 0 { "the null section".into() } else { name },
                meaning: format!("{} at offset {:#x}", in_bytes(section.sh_size(LE)), section.sh_offset(LE)),
                target: (!is_empty).then(|| section.sh_offset(LE)),
            });
        }
        regions.retain(|region| region.size > 0);
        regions.sort_by_key(|region| region.offset);
        regions
    }

    fn header_table(&self) -> Table {
        let mut table = Table::with_heading(&["offset", "bytes", "field", "meaning"]);
        for Region { offset, size, name, meaning, .. } in self.header_fields() {
            table.row([
                format!("{offset:#04x}"),
                hex(&self.file.bytes[offset as usize..][..size as usize]),
                name,
                meaning,
            ]);
        }
        table
    }

    fn segment_table(&self) -> Table {
        let mut table = Table::with_heading(&["type", "offset", "address", "in file", "in memory", "rights"]);
        for segment in self.file.segments {
            let places = [segment.p_offset(LE), segment.p_vaddr(LE)].map(|number| format!("{number:#x}"));
            let sizes = [segment.p_filesz(LE), segment.p_memsz(LE)].map(|size| size.to_string());
            table.row([segment_kind(segment).0].into_iter().chain(places).chain(sizes).chain([rights(segment)]));
        }
        table
    }

    fn section_table(&self) -> Table {
        let mut table = Table::with_heading(&["name", "offset", "address", "size", "holds"]);
        for section in self.file.sections.iter().skip(1) {
            let (name, address, section) = (section.name.clone(), section.address(), section.header);
            let address = if address == 0 { String::new() } else { format!("{address:#x}") };
            let holds = purpose(&name).to_owned();
            table.row([name, format!("{:#x}", section.sh_offset(LE)), address, section.sh_size(LE).to_string(), holds]);
        }
        table
    }

    fn symbol_table(&self) -> Table {
        let mut table = Table::with_heading(&["name", "offset", "address", "size", "kind", "binding", "section"]);
        let (mut hidden, mut hidden_size) = (0, 0);
        for &Symbol { ref name, kind, binding, home, value, size } in self.file.named_symbols() {
            let is_users = home == Home::Undefined || self.is_users(value) || value == self.file.entry();
            if !self.placements.is_empty() && !is_users {
                (hidden, hidden_size) = (hidden + 1, hidden_size + size);
                continue;
            }
            let (offset, place) = match home {
                Home::Section(number) => {
                    let section = &self.file.sections[number];
                    let offset = section.header.sh_offset(LE).wrapping_add(value).wrapping_sub(section.address());
                    let has_offset = !section.bytes.is_empty() && kind != elf::STT_TLS;
                    (if has_offset { format!("{offset:#x}") } else { String::new() }, &*section.name)
                }
                Home::Undefined => (String::new(), "undefined"),
                Home::Absolute => (String::new(), "none: it is a number"),
                Home::Common => (String::new(), "common"),
            };
            let kind = symbol_kind(kind);
            let binding = match binding {
                elf::STB_LOCAL => "local",
                elf::STB_WEAK => "weak",
                _ => "global",
            };
            table.row(
                [name, &*offset, &format!("{value:#x}"), &size.to_string(), kind, binding, place].map(str::to_owned),
            );
        }
        if hidden > 0 {
            table.across(format!("  and {hidden} from the library, of {hidden_size} bytes in all"));
        }
        table
    }

    /// The relocations of an executable are gone from it, so they come from the linker's map.
    fn applied_relocations(&self) -> Table {
        let mut table = Table::with_heading(&["offset", "in", "type", "target", "addend", "at address", "became"]);
        for placement in self.placements.iter().filter(|placement| self.users.contains(&placement.address)) {
            for relocation in &placement.relocations {
                let offset = placement.file_offset as usize + relocation.offset as usize;
                let within = if placement.name.is_empty() { placement.output_section } else { &placement.name };
                table.row([
                    format!("{offset:#x}"),
                    format!("{}+{}", one_line(within.as_bytes()), relocation.offset),
                    relocation.kind.name().to_owned(),
                    one_line(relocation.target_name.as_bytes()),
                    relocation.addend.to_string(),
                    format!("{:#x}", relocation.target_address),
                    hex(&self.file.bytes[offset..][..relocation.kind.width()]),
                ]);
            }
        }
        table
    }

    fn pending_relocations(&self) -> Table {
        let mut table = Table::with_heading(&["offset", "in", "type", "target", "addend"]);
        for relocation in &self.file.relocations {
            let (offset, within) = match relocation.section.map(|number| &self.file.sections[number]) {
                Some(section) if !section.has(elf::SHF_ALLOC) => continue,
                Some(section) => {
                    let offset = section.header.sh_offset(LE).wrapping_add(relocation.offset);
                    (format!("{offset:#x}"), format!("{}+{}", section.name, relocation.offset))
                }
                None => (String::new(), format!("address {:#x}", relocation.offset)),
            };
            let target = relocation.target.as_ref().map_or("", |target| match target.home {
                Home::Section(section) if target.name.is_empty() => &self.file.sections[section].name,
                _ => &target.name,
            });
            table.row([offset, within, relocation_name(relocation.kind), target.into(), relocation.addend.to_string()]);
        }
        table
    }
}

/// A program that did not link may refer to the library's private members, which a file can do only by name.
fn with_members_named(mut object: Object<'_>) -> Object<'_> {
    let mut symbols = FxHashMap::default();
    for (id, symbol) in object.symbols.iter_mut_enumerated() {
        if let Some(member) = library::private_member(&symbol.name) {
            symbols.insert(member, id);
            symbol.name = symbol.name.rsplit('\0').next().unwrap_or_default().to_owned().into();
            symbol.binding = Binding::Global;
        }
    }
    for relocation in object.sections.iter_mut().flat_map(|section| &mut section.relocations) {
        if let Target::Member(member) = relocation.target {
            relocation.target = Target::Symbol(symbols[&member]);
        }
    }
    object
}

pub fn listing(observed: &Observed<'_>, syntax: Syntax) -> String {
    let bytes = output_bytes(observed);
    let file = OutputFile::new(observed, &bytes);
    let header = format!("ELF header, of a file of {} bytes", bytes.len());
    let mut parts = vec![
        (&*header, file.header_table()),
        ("Segments: what the kernel loads", file.segment_table()),
        ("Sections: what linkers and debuggers read", file.section_table()),
        ("Symbols", file.symbol_table()),
        ("Relocations: the fields that the linker filled in", file.applied_relocations()),
    ];
    parts.extend(DynamicParts::new(&file.file).tables(syntax));
    parts.push(match file.file.is_relocatable() {
        true => ("Relocations: the fields that a linker must fill in", file.pending_relocations()),
        false => ("Relocations: the fields that are filled in when it is loaded", file.pending_relocations()),
    });
    let shown = parts.iter().filter(|(_, table)| table.has_body());
    shown.map(|(title, table)| format!("{title}\n{}", table.render("  "))).collect::<Vec<_>>().join("\n")
}

/// Fields that follow each other from `start`, each a size, a name and a meaning.
fn consecutive(start: u64, part: &str, fields: impl IntoIterator<Item = (u64, &'static str, String)>) -> Vec<Region> {
    let mut end = start;
    let region = |(size, name, meaning): (u64, &str, String)| {
        end += size;
        Region { offset: end - size, size, part: part.to_owned(), name: name.to_owned(), meaning, target: None }
    };
    fields.into_iter().map(region).collect()
}

fn segment_kind(segment: &ProgramHeader64<LittleEndian>) -> (String, &'static str) {
    let (name, meaning) = match segment.p_type(LE) {
        elf::PT_LOAD => ("LOAD", "map this part of the file into memory"),
        elf::PT_GNU_STACK => ("GNU_STACK", "give the stack these rights"),
        elf::PT_TLS => ("TLS", "the first values of each thread's own variables"),
        elf::PT_INTERP => ("INTERP", "start the dynamic linker that is named here"),
        elf::PT_DYNAMIC => ("DYNAMIC", "what the dynamic linker must do"),
        elf::PT_PHDR => ("PHDR", "where these headers are"),
        elf::PT_NOTE => ("NOTE", "remarks for the system and for tools"),
        elf::PT_GNU_EH_FRAME => ("GNU_EH_FRAME", "an index of the information for unwinding"),
        elf::PT_GNU_RELRO => ("GNU_RELRO", "make this read-only once it is relocated"),
        elf::PT_GNU_PROPERTY => ("GNU_PROPERTY", "the features of the processor that it uses"),
        other => return (format!("{:#x}", other.0), "unknown"),
    };
    (name.to_owned(), meaning)
}

fn segment_meaning(segment: &ProgramHeader64<LittleEndian>) -> String {
    let (name, meaning) = segment_kind(segment);
    format!("{name}: {meaning}")
}

fn rights(segment: &ProgramHeader64<LittleEndian>) -> String {
    let rights = [(elf::PF_R, "read"), (elf::PF_W, "write"), (elf::PF_X, "execute")];
    rights
        .iter()
        .filter(|right| segment.p_flags(LE).contains(right.0))
        .map(|right| right.1)
        .collect::<Vec<_>>()
        .join(", ")
}

fn purpose(section: &str) -> &'static str {
    const PURPOSES: [(&str, &str); 34] = [
        (".text", "machine code"),
        (".rodata", "constants"),
        (".eh_frame_hdr", "an index of .eh_frame, by address"),
        (".eh_frame", "how to unwind each function's frame"),
        (".init_array", "functions to run before main"),
        (".fini_array", "functions to run at exit"),
        (klc_elf::RELOCATED_CONSTANTS, "constants that hold addresses"),
        (".data", "variables with first values"),
        (".bss", "variables that start as zero, and take no room in the file"),
        (".debug", "information for debuggers"),
        (".rela.plt", "the relocations of the slots in .got.plt"),
        (".rela", "relocations"),
        (".note.GNU-stack", "nothing: it says that the stack need not be executable"),
        (".note.gnu.build-id", "a number that identifies this build"),
        (".note", "remarks for the system and for tools"),
        (".comment", "the names of the tools that made it"),
        (".tdata", "each thread's own variables with first values"),
        (".tbss", "each thread's own variables that start as zero"),
        (".init", "machine code to run before main"),
        (".fini", "machine code to run at exit"),
        (".interp", "the name of the dynamic linker"),
        (".dynamic", "what the dynamic linker must do"),
        (".dynsym", "the symbols for the dynamic linker"),
        (".dynstr", "the names of those"),
        (".gnu.hash", "a hash table of the symbols for the dynamic linker"),
        (".gnu.version_d", "the versions that it defines"),
        (".gnu.version_r", "the versions that it needs of its libraries"),
        (".gnu.version", "the versions of the symbols for the dynamic linker"),
        (".plt", "stubs that call the functions of shared libraries"),
        (".got.plt", "the addresses that the stubs jump to"),
        (".got", "addresses that the linker or the dynamic linker fills in"),
        (".symtab", "the symbols"),
        (".strtab", "the names of the symbols"),
        (".shstrtab", "the names of the sections"),
    ];
    PURPOSES.iter().find(|purpose| section.starts_with(purpose.0)).map_or("", |purpose| purpose.1)
}

fn in_bytes(size: u64) -> String {
    if size == 1 { "1 byte".into() } else { format!("{size} bytes") }
}
