//! `--emit elf`: the output file, read back and explained.

use std::borrow::Cow;

use klc_elf::{Binding, Object, Origin, Placement, SectionKind, Target};
use object::LittleEndian;
use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::hex;
use super::table::{Table, one_line};
use super::{Observed, code};
use crate::library;

type Elf = FileHeader64<LittleEndian>;
const LE: LittleEndian = LittleEndian;
const WELL_FORMED: &str = "klc writes well-formed files";

/// A stretch of the file, and what it is for.
pub struct Region {
    pub offset: u64,
    pub size: u64,
    /// The table or section that it is part of.
    pub part: String,
    pub name: String,
    pub meaning: String,
}

pub struct OutputFile<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Empty for a relocatable object.
    placements: &'a [Placement],
    /// The addresses of the user's functions, and of the data of the user's objects.
    users: FxHashSet<u64>,
}

impl<'a> OutputFile<'a> {
    /// The executable or, if nothing was linked, the first object.
    pub fn new(observed: &'a Observed<'_>) -> OutputFile<'a> {
        let Some(executable) = &observed.executable else {
            let object = observed.built.first().map(|built| with_members_named(built.object())).unwrap_or_default();
            return OutputFile {
                bytes: klc_elf::write_object(&object).into(),
                placements: &[],
                users: FxHashSet::default(),
            };
        };
        let placements = &executable.map.placements;
        let mut users: FxHashSet<u64> =
            code::users_functions(observed).iter().map(|function| function.address()).collect();
        let is_users_data = |placement: &&Placement| {
            placement.origin != Origin::Library && placement.kind != SectionKind::Text && placement.size > 0
        };
        users.extend(placements.iter().filter(is_users_data).map(|placement| placement.address));
        OutputFile { bytes: Cow::Borrowed(&executable.bytes), placements, users }
    }

    fn header(&self) -> &Elf {
        Elf::parse(&*self.bytes).expect(WELL_FORMED)
    }

    fn segments(&self) -> &[ProgramHeader64<LittleEndian>] {
        self.header().program_headers(LE, &*self.bytes).expect(WELL_FORMED)
    }

    fn sections(&self) -> SectionTable<'_, Elf> {
        self.header().sections(LE, &*self.bytes).expect(WELL_FORMED)
    }

    fn section_name(&self, section: &SectionHeader64<LittleEndian>) -> String {
        one_line(self.sections().section_name(LE, section).unwrap_or_default())
    }

    fn header_fields(&self) -> Vec<Region> {
        let header = self.header();
        let kind = if header.e_type(LE) == elf::ET_EXEC {
            "an executable, at a fixed address"
        } else {
            "a relocatable object"
        };
        let table = |offset: u64| {
            if offset == 0 { "there are none".to_owned() } else { format!("they start at offset {offset:#x}") }
        };
        let fields = [
            (4, "magic", "0x7f and \"ELF\"".to_owned()),
            (4, "format", "64-bit, lowest byte first, version 1, System V".into()),
            (8, "padding", String::new()),
            (2, "type", kind.into()),
            (2, "machine", "x86-64".into()),
            (4, "version", "1".into()),
            (8, "entry", format!("the first instruction is at address {:#x}", header.e_entry(LE))),
            (8, "program headers", table(header.e_phoff(LE))),
            (8, "section headers", table(header.e_shoff(LE))),
            (4, "flags", "none".into()),
            (2, "header size", format!("{} bytes", header.e_ehsize(LE))),
            (4, "segments", format!("{} headers of {} bytes", header.e_phnum(LE), header.e_phentsize(LE))),
            (4, "sections", format!("{} headers of {} bytes", header.e_shnum(LE), header.e_shentsize(LE))),
            (2, "section names", format!("in section {}", header.e_shstrndx(LE).0)),
        ];
        consecutive(0, "ELF header", fields)
    }

    fn segment_fields(&self, number: usize, segment: &ProgramHeader64<LittleEndian>) -> Vec<Region> {
        let fields = [
            (4, "type", segment_kind(segment).1.to_owned()),
            (4, "rights", rights(segment)),
            (8, "offset", format!("{:#x} in the file", segment.p_offset(LE))),
            (8, "address", format!("{:#x} in memory", segment.p_vaddr(LE))),
            (8, "physical address", "unused".into()),
            (8, "file size", format!("{} bytes come from the file", segment.p_filesz(LE))),
            (8, "memory size", format!("{} bytes in all; the rest are zeros", segment.p_memsz(LE))),
            (8, "alignment", format!("{} bytes", segment.p_align(LE))),
        ];
        consecutive(
            self.header().e_phoff(LE) + size_of_val(segment) as u64 * number as u64,
            &format!("program header {number}"),
            fields,
        )
    }

    /// The whole file but for its padding, in order.
    pub fn regions(&self) -> Vec<Region> {
        let mut regions = self.header_fields();
        regions.extend(
            self.segments().iter().enumerate().flat_map(|(number, segment)| self.segment_fields(number, segment)),
        );
        for placement in self.placements.iter().filter(|placement| !placement.kind.is_zeroed()) {
            let whose = if self.users.contains(&placement.address) { "" } else { ", from the library" };
            regions.push(Region {
                offset: placement.file_offset,
                size: placement.size,
                part: placement.kind.name().to_owned(),
                name: if placement.name.is_empty() { "constants".into() } else { one_line(placement.name.as_bytes()) },
                meaning: format!("{} bytes at address {:#x}{whose}", placement.size, placement.address),
            });
        }
        let is_placed = |name: &str| self.placements.iter().any(|placement| placement.kind.name() == name);
        for (number, section) in self.sections().enumerate() {
            let name = self.section_name(section);
            if let Some((offset, size)) = section.file_range(LE).filter(|_| !is_placed(&name)) {
                regions.push(Region {
                    offset,
                    size,
                    part: name.clone(),
                    name: name.clone(),
                    meaning: purpose(&name).into(),
                });
            }
            let size = size_of_val(section) as u64;
            regions.push(Region {
                offset: self.header().e_shoff(LE) + size * number.0 as u64,
                size,
                part: "section headers".into(),
                name: if number.0 == 0 { "the null section".into() } else { name },
                meaning: format!("{} bytes at offset {:#x}", section.sh_size(LE), section.sh_offset(LE)),
            });
        }
        regions.retain(|region| region.size > 0);
        regions.sort_by_key(|region| region.offset);
        regions
    }

    fn header_table(&self) -> Table {
        let mut table = Table::with_heading(&["offset", "bytes", "field", "meaning"]);
        for Region { offset, size, name, meaning, .. } in self.header_fields() {
            table.row([format!("{offset:#04x}"), hex(&self.bytes[offset as usize..][..size as usize]), name, meaning]);
        }
        table
    }

    fn segment_table(&self) -> Table {
        let mut table = Table::with_heading(&["type", "offset", "address", "in file", "in memory", "rights"]);
        for segment in self.segments() {
            let places = [segment.p_offset(LE), segment.p_vaddr(LE)].map(|number| format!("{number:#x}"));
            let sizes = [segment.p_filesz(LE), segment.p_memsz(LE)].map(|size| size.to_string());
            table.row(
                [segment_kind(segment).0.to_owned()].into_iter().chain(places).chain(sizes).chain([rights(segment)]),
            );
        }
        table
    }

    fn section_table(&self) -> Table {
        let mut table = Table::with_heading(&["name", "offset", "address", "size", "holds"]);
        for section in self.sections().iter().skip(1) {
            let (name, address) = (self.section_name(section), section.sh_addr(LE));
            let address = if address == 0 { String::new() } else { format!("{address:#x}") };
            let holds = purpose(&name).to_owned();
            table.row([name, format!("{:#x}", section.sh_offset(LE)), address, section.sh_size(LE).to_string(), holds]);
        }
        table
    }

    fn symbol_table(&self) -> Table {
        let mut table = Table::with_heading(&["name", "offset", "address", "size", "kind", "binding", "section"]);
        let sections = self.sections();
        let symbols = sections.symbols(LE, &*self.bytes, elf::SHT_SYMTAB).expect(WELL_FORMED);
        let (mut hidden, mut hidden_size) = (0, 0);
        for (index, symbol) in symbols.enumerate().filter(|(_, symbol)| symbol.st_name(LE) != 0) {
            let (value, size) = (symbol.st_value(LE), symbol.st_size(LE));
            if !self.placements.is_empty() && !self.users.contains(&value) && value != self.header().e_entry(LE) {
                (hidden, hidden_size) = (hidden + 1, hidden_size + size);
                continue;
            }
            let section =
                symbols.symbol_section(LE, symbol, index).ok().flatten().and_then(|index| sections.section(index).ok());
            let offset = section.and_then(|section| Some(section.file_range(LE)?.0 + value - section.sh_addr(LE)));
            let kind = [(elf::STT_FUNC, "function"), (elf::STT_OBJECT, "data")]
                .into_iter()
                .find(|kind| kind.0 == symbol.st_type());
            table.row([
                one_line(symbols.symbol_name(LE, symbol).unwrap_or_default()),
                offset.map(|offset| format!("{offset:#x}")).unwrap_or_default(),
                format!("{value:#x}"),
                size.to_string(),
                kind.map_or("", |kind| kind.1).to_owned(),
                if symbol.is_local() {
                    "local"
                } else if symbol.is_weak() {
                    "weak"
                } else {
                    "global"
                }
                .to_owned(),
                section.map_or(if symbol.is_common(LE) { "common" } else { "undefined" }.into(), |section| {
                    self.section_name(section)
                }),
            ]);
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
                let within = if placement.name.is_empty() { placement.kind.name() } else { &placement.name };
                table.row([
                    format!("{offset:#x}"),
                    format!("{}+{}", one_line(within.as_bytes()), relocation.offset),
                    relocation.kind.name().to_owned(),
                    one_line(relocation.target_name.as_bytes()),
                    relocation.addend.to_string(),
                    format!("{:#x}", relocation.target_address),
                    hex(&self.bytes[offset..][..relocation.kind.width()]),
                ]);
            }
        }
        table
    }

    fn pending_relocations(&self) -> Table {
        let mut table = Table::with_heading(&["offset", "in", "type", "target", "addend"]);
        let object = klc_elf::read_object("", &self.bytes).expect(WELL_FORMED);
        let headers = self.sections();
        // An object's own sections come first in its file, after the null section.
        let header = |section: klc_elf::SectionId| &headers.iter().as_slice()[section.index() + 1];
        for (id, section) in object.sections.iter_enumerated() {
            for relocation in &section.relocations {
                let Target::Symbol(symbol) = relocation.target else { continue };
                let symbol = &object.symbols[symbol];
                let target = match symbol.definition {
                    klc_elf::Definition::InSection { section, .. } if symbol.name.is_empty() => {
                        self.section_name(header(section))
                    }
                    _ => one_line(symbol.name.as_bytes()),
                };
                table.row([
                    format!("{:#x}", header(id).sh_offset(LE) + u64::from(relocation.offset)),
                    format!("{}+{}", self.section_name(header(id)), relocation.offset),
                    relocation.kind.name().to_owned(),
                    target,
                    relocation.addend.to_string(),
                ]);
            }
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

pub fn listing(observed: &Observed<'_>) -> String {
    let file = OutputFile::new(observed);
    let relocations = match observed.executable {
        Some(_) => ("Relocations: the fields that the linker filled in", file.applied_relocations()),
        None => ("Relocations: the fields that a linker must fill in", file.pending_relocations()),
    };
    let parts = [
        (&*format!("ELF header, of a file of {} bytes", file.bytes.len()), file.header_table()),
        ("Segments: what the kernel loads", file.segment_table()),
        ("Sections: what linkers and debuggers read", file.section_table()),
        ("Symbols", file.symbol_table()),
        relocations,
    ];
    let shown = parts.iter().filter(|(_, table)| table.has_body());
    shown.map(|(title, table)| format!("{title}\n{}", table.render("  "))).collect::<Vec<_>>().join("\n")
}

/// Fields that follow each other from `start`, each a size, a name and a meaning.
fn consecutive(start: u64, part: &str, fields: impl IntoIterator<Item = (u64, &'static str, String)>) -> Vec<Region> {
    let mut end = start;
    let region = |(size, name, meaning): (u64, &str, String)| {
        end += size;
        Region { offset: end - size, size, part: part.to_owned(), name: name.to_owned(), meaning }
    };
    fields.into_iter().map(region).collect()
}

fn segment_kind(segment: &ProgramHeader64<LittleEndian>) -> (&'static str, &'static str) {
    match segment.p_type(LE) {
        elf::PT_LOAD => ("LOAD", "LOAD: map this part of the file into memory"),
        _ => ("GNU_STACK", "GNU_STACK: give the stack these rights"),
    }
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
    const PURPOSES: [(&str, &str); 14] = [
        (".text", "machine code"),
        (".rodata", "constants"),
        (".eh_frame", "how to unwind each function's frame"),
        (".init_array", "functions to run before main"),
        (".fini_array", "functions to run at exit"),
        (klc_elf::RELOCATED_CONSTANTS, "constants that hold addresses"),
        (".data", "variables with first values"),
        (".bss", "variables that start as zero, and take no room in the file"),
        (".debug", "information for debuggers"),
        (".rela", "relocations"),
        (".note.GNU-stack", "nothing: it says that the stack need not be executable"),
        (".symtab", "the symbols"),
        (".strtab", "the names of the symbols"),
        (".shstrtab", "the names of the sections"),
    ];
    PURPOSES.iter().find(|purpose| section.starts_with(purpose.0)).map_or("", |purpose| purpose.1)
}
