//! Machine code that klc did not compile: assembly files, objects, and whole programs.
//!
//! It is a linear sweep, which starts afresh at each symbol and at each statement of an assembly file, so that data
//! among the code spoils as little as possible. Names come from the symbols and the relocations.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use iced_x86::{OpKind, Register};
use klc_elf::{Origin, SectionKind};
use object::elf;
use object::read::elf::{ProgramHeader, SectionHeader};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Observed;
use super::elf_file::{ElfFile, Home, LE, Relocation, Symbol};
use super::instruction::{self, Decoded, Names};
use crate::source::Pos;

/// A function, or whatever else runs from one symbol to the next.
pub struct Routine<'a> {
    pub name: String,
    pub is_linked: bool,
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub address: u64,
    pub file_offset: Option<u64>,
    pub bytes: &'a [u8],
    /// `None` if the bytes are no instruction that klc knows.
    pub decoded: Option<Decoded<'a>>,
    pub label: Option<String>,
    pub names: Names,
    /// The address that it jumps to.
    pub jump: Option<u64>,
    pub remark: String,
    pub pos: Pos,
}

/// An address, with its section if the file is not linked yet.
type Place = (Option<usize>, u64);

/// A stretch of code in a file.
struct Stretch {
    name: String,
    start: Place,
    in_file: Range<usize>,
    /// The statements of an assembly file, by their offsets from the start.
    statements: BTreeMap<u64, Pos>,
}

/// The code of the inputs that had no front end: as it is in the program or, if nothing was linked, in their files.
pub fn routines<'a>(observed: &'a Observed<'_>) -> Vec<Routine<'a>> {
    let mut routines = Vec::new();
    let program = observed.executable.as_ref().filter(|_| !observed.given.is_empty());
    let linked = program.map(|program| Disassembler::new(&program.bytes));
    for (number, given) in observed.given.iter().enumerate() {
        let own = Disassembler::new(&given.bytes);
        let mut stretches = code_stretches(&own.file);
        for &(section, offset, pos) in &given.statements {
            stretches[section].statements.insert(offset.into(), pos);
        }
        if let Some(program) = program {
            stretches = as_linked(stretches, &given.bytes, Origin::Object(observed.built.len() + number), program);
        }
        for stretch in stretches {
            routines.extend(linked.as_ref().unwrap_or(&own).routines(&stretch));
        }
    }
    routines
}

/// The stubs that a program calls, and the code that it starts with, unless `is_known` says so of its address.
pub fn stubs_and_entry<'a>(observed: &'a Observed<'_>, is_known: impl Fn(u64) -> bool) -> Vec<Routine<'a>> {
    let Some(program) = &observed.executable else { return Vec::new() };
    let disassembler = Disassembler::new(&program.bytes);
    let address = disassembler.file.entry();
    let mut code = program.map.placements.iter().filter(|it| it.kind == SectionKind::Text && it.size > 0);
    let entry = code.find(|it| it.address == address && !is_known(address)).map(|placement| Stretch {
        name: placement.name.to_string(),
        start: (None, address),
        in_file: placement.file_offset as usize..(placement.file_offset + placement.size) as usize,
        statements: BTreeMap::new(),
    });
    linkage_tables(&disassembler.file).chain(entry).flat_map(|stretch| disassembler.routines(&stretch)).collect()
}

/// The procedure linkage table of a file that has been checked.
pub fn linkage_stubs(bytes: &[u8]) -> Vec<Routine<'_>> {
    let disassembler = Disassembler::new(bytes);
    linkage_tables(&disassembler.file).flat_map(|table| disassembler.routines(&table)).collect()
}

fn linkage_tables(file: &ElfFile<'_>) -> impl Iterator<Item = Stretch> + use<> {
    code_stretches(file).into_iter().filter(|stretch| stretch.name.starts_with(".plt"))
}

/// The sections of code or, in a file that lists no sections, the segments.
fn code_stretches(file: &ElfFile<'_>) -> Vec<Stretch> {
    let stretch = |name: &str, start, offset: u64, size: usize| {
        let in_file = if size == 0 { 0..0 } else { offset as usize..offset as usize + size };
        Stretch { name: name.to_owned(), start, in_file, statements: BTreeMap::new() }
    };
    let mut stretches = Vec::new();
    for (number, section) in file.sections.iter().enumerate().filter(|(_, section)| section.is_code()) {
        let start = if file.is_relocatable() { (Some(number), 0) } else { (None, section.address()) };
        stretches.push(stretch(&section.name, start, section.header.sh_offset(LE), section.bytes.len()));
    }
    let is_code = |flags: elf::ProgramFlags| file.sections.is_empty() && flags.contains(elf::PF_X);
    let segment = file.segments.iter().find(|it| it.p_type(LE) == elf::PT_LOAD && is_code(it.p_flags(LE)));
    if let Some(segment) = segment {
        // A segment that starts with the file's headers has its code after them.
        let headers = size_of_val(file.header) + size_of_val(file.segments);
        let skip = (headers as u64).saturating_sub(segment.p_offset(LE)).min(segment.p_filesz(LE));
        let (start, size) = (segment.p_vaddr(LE).wrapping_add(skip), (segment.p_filesz(LE) - skip) as usize);
        stretches.push(stretch("code", (None, start), segment.p_offset(LE) + skip, size));
    }
    stretches
}

/// Moves an object's stretches to where the linker put them, and leaves out those that it dropped.
fn as_linked(stretches: Vec<Stretch>, object: &[u8], origin: Origin, program: &klc_elf::Executable) -> Vec<Stretch> {
    let object = klc_elf::read_object("", object).expect("the linker has read it");
    let code = object.sections.iter_enumerated().filter(|(_, section)| section.kind == SectionKind::Text);
    let placements = program.map.placements.iter().filter(|placement| placement.origin == origin);
    let placements: FxHashMap<_, _> = placements.map(|placement| (placement.section, placement)).collect();
    let mut linked = Vec::new();
    for ((section, _), stretch) in code.zip(stretches) {
        if let Some(placement) = placements.get(&section) {
            let in_file = placement.file_offset as usize..(placement.file_offset + placement.size) as usize;
            linked.push(Stretch { start: (None, placement.address), in_file, ..stretch });
        }
    }
    linked
}

struct Disassembler<'a> {
    file: ElfFile<'a>,
    /// The best name for each place that has one.
    symbols: BTreeMap<Place, Symbol>,
    /// The index of each relocation, by the place of its field.
    relocations: BTreeMap<Place, usize>,
}

impl<'a> Disassembler<'a> {
    fn new(bytes: &'a [u8]) -> Disassembler<'a> {
        let file = ElfFile::read(bytes).expect("the file has been checked");
        let mut named: Vec<&Symbol> = file.named_symbols().filter(|symbol| symbol.kind != elf::STT_TLS).collect();
        named.sort_by_key(|it| (it.size > 0, it.binding != elf::STB_LOCAL, std::cmp::Reverse(it.name.len())));
        let mut symbols = BTreeMap::new();
        if !file.is_relocatable() && file.entry() != 0 {
            symbols.insert((None, file.entry()), function_named("_start".into(), file.entry()));
        }
        for symbol in named {
            if let Home::Section(section) = symbol.home {
                symbols.insert((file.is_relocatable().then_some(section), symbol.value), symbol.clone());
            }
        }
        let relocations = file.relocations.iter().map(|relocation| (relocation.section, relocation.offset)).zip(0..);
        let mut disassembler = Disassembler { relocations: relocations.collect(), symbols, file };
        disassembler.name_linkage_stubs();
        disassembler
    }

    /// A call of a shared library goes through a stub, which jumps through a slot that the dynamic linker fills.
    fn name_linkage_stubs(&mut self) {
        for stretch in linkage_tables(&self.file) {
            self.symbols.insert(stretch.start, function_named(stretch.name.clone(), stretch.start.1));
            let mut start = None;
            for line in self.sweep(&stretch) {
                let Some(Decoded { instruction, .. }) = line.decoded else { continue };
                if instruction.is_jmp_near_indirect()
                    && let Some(target) = self.slot_at(instruction.memory_displacement64())
                {
                    let (name, start) = (format!("{}@plt", target.name), start.unwrap_or(line.address));
                    self.symbols.insert((None, start), function_named(name, start));
                }
                start = (instruction.mnemonic() == iced_x86::Mnemonic::Endbr64).then_some(line.address);
            }
        }
    }

    /// The symbol whose address the dynamic linker puts at `address`.
    fn slot_at(&self, address: u64) -> Option<&Symbol> {
        let relocation = &self.file.relocations[*self.relocations.get(&(None, address))?];
        let is_slot = matches!(relocation.kind, elf::R_X86_64_GLOB_DAT | elf::R_X86_64_JUMP_SLOT);
        relocation.target.as_ref().filter(|_| is_slot)
    }

    fn sweep(&self, stretch: &Stretch) -> Vec<Line<'a>> {
        let (bytes, (section, start)) = (&self.file.bytes[stretch.in_file.clone()], stretch.start);
        let size = bytes.len() as u64;
        let symbols = self.symbols.range((section, start)..(section, start.saturating_add(size)));
        let mut restarts: BTreeSet<u64> = symbols.map(|((_, address), _)| address - start).collect();
        restarts.insert(size);
        let (mut lines, mut offset) = (Vec::new(), 0);
        while offset < size {
            let limit = *restarts.range(offset + 1..).next().expect("the end is among them");
            let (rest, address) = (&bytes[offset as usize..limit as usize], start.wrapping_add(offset));
            // Data must not swallow the start of an instruction, though one instruction may take several `.byte`s.
            let swallows = |length: usize| stretch.statements.range(offset + 1..offset + length as u64).next();
            let is_whole = |length: usize| {
                let end = offset + length as u64;
                swallows(length).is_none() || end == size || stretch.statements.contains_key(&end)
            };
            let decoded = instruction::decode(rest, address).ok().filter(|decoded| is_whole(decoded.bytes.len()));
            let (length, remark) = match (decoded, instruction::avx512_length(rest)) {
                (Some(decoded), _) => (decoded.bytes.len(), ""),
                (None, Some(length)) if is_whole(length) => (length, "an instruction of AVX-512"),
                _ => (1, ""),
            };
            lines.push(Line {
                address,
                file_offset: Some(stretch.in_file.start as u64 + offset),
                bytes: &rest[..length],
                decoded,
                label: None,
                names: Names::default(),
                jump: None,
                remark: remark.to_owned(),
                pos: stretch.statements.range(..=offset).next_back().map_or(Pos::NONE, |(_, &pos)| pos),
            });
            offset += length as u64;
        }
        lines
    }

    fn routines(&self, stretch: &Stretch) -> Vec<Routine<'a>> {
        let (section, mut lines) = (stretch.start.0, self.sweep(stretch));
        let (mut called, mut jumped_to) = (FxHashSet::default(), FxHashSet::default());
        let starts: FxHashSet<u64> = lines.iter().map(|line| line.address).collect();
        for line in &mut lines {
            let Some(decoded) = line.decoded else { continue };
            self.name_operands(line, &decoded, section);
            let instruction = &decoded.instruction;
            if instruction.op0_kind() == OpKind::NearBranch64 && line.names.immediate.is_none() {
                let target = instruction.near_branch64();
                let is_named = self.symbols.contains_key(&(section, target)) || !starts.contains(&target);
                line.names.immediate = if is_named { self.name_of((section, target)) } else { Some(label(target)) };
                if instruction.is_call_near() {
                    called.insert(target);
                } else {
                    jumped_to.insert(target);
                    line.jump = Some(target);
                }
            }
        }

        let mut routines: Vec<Routine> = Vec::new();
        for mut line in lines {
            let symbol = self.symbols.get(&(section, line.address));
            let is_called = called.contains(&line.address);
            let name = match symbol {
                Some(symbol) => Some(symbol.name.clone()),
                None => (is_called || jumped_to.contains(&line.address)).then(|| label(line.address)),
            };
            let is_function = symbol.is_some_and(|it| it.kind != elf::STT_NOTYPE || it.binding != elf::STB_LOCAL);
            if is_function || is_called || routines.is_empty() {
                let (name, is_linked) = (name.unwrap_or_else(|| stretch.name.clone()), section.is_none());
                routines.push(Routine { name, is_linked, lines: vec![line] });
            } else {
                line.label = name;
                routines.last_mut().expect("there is one").lines.push(line);
            }
        }
        routines
    }

    fn name_operands(&self, line: &mut Line<'_>, decoded: &Decoded<'_>, section: Option<usize>) {
        let instruction = &decoded.instruction;
        let end = line.address.saturating_add(line.bytes.len() as u64);
        let mut referred = None;
        if section.is_some() {
            for (&(_, field), &index) in self.relocations.range((section, line.address)..(section, end)) {
                let (name, place) = self.relocated(&self.file.relocations[index], end - field);
                *line.names.of_field(decoded, (field - line.address) as usize) = Some(name);
                referred = referred.or(place);
            }
        }
        let (displacement, is_relative) = (instruction.memory_displacement64(), instruction.is_ip_rel_memory_operand());
        // Only a program at a fixed address has addresses as plain numbers, and a small number is none.
        let is_address = |number: u64| section.is_none() && number >= 0x40_0000 && self.section_at(number).is_some();
        let is_plain = instruction.segment_prefix() == Register::None && is_address(displacement);
        if line.names.displacement.is_none() && (is_relative || is_plain) {
            let slot = self.slot_at(displacement).map(|symbol| format!("{}@GOTPCREL", symbol.name));
            line.names.displacement = slot.or_else(|| self.name_of((section, displacement)));
            referred = Some((section, displacement));
        }
        let is_move = matches!(instruction.mnemonic(), iced_x86::Mnemonic::Mov | iced_x86::Mnemonic::Push);
        if let Ok(number) = instruction.try_immediate(instruction.op_count().saturating_sub(1))
            && is_move
            && is_address(number)
        {
            line.names.immediate = self.symbols.get(&(None, number)).map(|symbol| symbol.name.clone());
            referred = Some((None, number));
        }
        let takes_address =
            is_move && instruction.memory_size().size() == 0 || instruction.mnemonic() == iced_x86::Mnemonic::Lea;
        if let Some(text) = referred.filter(|_| takes_address).and_then(|place| self.string_at(place)) {
            line.remark = text;
        }
    }

    /// What a field `to_end` bytes before the end of its instruction refers to, and where that is.
    fn relocated(&self, relocation: &Relocation, to_end: u64) -> (String, Option<Place>) {
        let (operator, is_relative) = match relocation.kind {
            elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 | elf::R_X86_64_PC8 | elf::R_X86_64_GOTPC32 => ("", true),
            elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => ("@GOTPCREL", true),
            elf::R_X86_64_GOTTPOFF => ("@GOTTPOFF", true),
            elf::R_X86_64_TLSGD => ("@TLSGD", true),
            elf::R_X86_64_TLSLD => ("@TLSLD", true),
            elf::R_X86_64_TPOFF32 => ("@TPOFF", false),
            elf::R_X86_64_DTPOFF32 => ("@DTPOFF", false),
            elf::R_X86_64_GOTOFF64 => ("@GOTOFF", false),
            elf::R_X86_64_GOT64 => ("@GOT", false),
            elf::R_X86_64_PLTOFF64 => ("@PLTOFF", false),
            _ => ("", false),
        };
        let addend = relocation.addend.wrapping_add(if is_relative { to_end as i64 } else { 0 });
        let Some(target) = &relocation.target else { return (format!("{addend:#x}"), None) };
        let place = match target.home {
            Home::Section(section) => Some((Some(section), target.value.wrapping_add_signed(addend))),
            _ => None,
        };
        let better = place.filter(|_| target.kind == elf::STT_SECTION).and_then(|place| self.name_of(place));
        (better.unwrap_or_else(|| with_offset(&format!("{}{operator}", target.name), addend)), place)
    }

    /// As in `table+8`, if the place is in or at something that has a name.
    fn name_of(&self, place: Place) -> Option<String> {
        let (&(section, start), symbol) = self.symbols.range(..=place).next_back()?;
        let offset = place.1.wrapping_sub(start);
        (section == place.0 && (offset == 0 || offset < symbol.size)).then(|| with_offset(&symbol.name, offset as i64))
    }

    fn section_at(&self, address: u64) -> Option<usize> {
        self.file.sections.iter().position(|section| {
            section.has(elf::SHF_ALLOC) && address.wrapping_sub(section.address()) < section.header.sh_size(LE)
        })
    }

    /// The text at a place, if it seems to be a string.
    fn string_at(&self, (section, address): Place) -> Option<String> {
        const LONGEST: usize = 40;
        let section = &self.file.sections[section.or_else(|| self.section_at(address))?];
        let rest = section.bytes.get(address.checked_sub(section.address())? as usize..)?;
        let length = rest.iter().take(LONGEST).take_while(|&&byte| byte != 0).count();
        let text = str::from_utf8(&rest[..length]).ok()?;
        let is_text = length >= 2 && text.chars().all(|it| !it.is_control() || it.is_ascii_whitespace());
        (is_text && !section.is_code()).then(|| format!("{text:?}{}", if length == LONGEST { "..." } else { "" }))
    }
}

fn function_named(name: String, value: u64) -> Symbol {
    Symbol { name, kind: elf::STT_FUNC, binding: elf::STB_GLOBAL, home: Home::Absolute, value, size: 0 }
}

fn label(address: u64) -> String {
    format!(".L{address:x}")
}

fn with_offset(name: &str, offset: i64) -> String {
    if offset == 0 { name.to_owned() } else { format!("{name}{offset:+}") }
}

impl Line<'_> {
    /// The mnemonic with its prefixes, and the operands.
    pub fn parts(&self, writer: &mut instruction::TextWriter) -> (String, String) {
        match &self.decoded {
            Some(decoded) => writer.parts(&decoded.instruction, &self.names),
            None => {
                (".byte".into(), self.bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn fields(&self, writer: &mut instruction::TextWriter) -> Vec<instruction::Field> {
        let unknown = || instruction::Field {
            kind: instruction::FieldKind::Opcode,
            bytes: self.bytes.to_vec(),
            bits: vec![(String::new(), "no instruction up to AVX2".into())],
        };
        self.decoded.as_ref().map_or_else(|| vec![unknown()], |decoded| instruction::fields(decoded, writer))
    }
}
