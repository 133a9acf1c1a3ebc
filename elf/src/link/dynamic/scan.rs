//! Decides how each relocation reaches a target whose address is not known until the file is loaded.
//!
//! Code is shared between processes, so the dynamic linker never changes it. It writes only to data:
//!
//! | the relocation is | and goes through |
//! |---|---|
//! | a call | a stub in the procedure linkage table (PLT) |
//! | a load from the global offset table (GOT) | a slot there, which is relocated |
//! | a pointer in data | nothing: it is relocated itself |
//! | an executable's direct use of a library's variable | a copy in the executable, which the library then uses too |
//! | an executable's direct use of a library function's address | its stub, which is then everyone's address for it |

use index_vec::index_vec;
use object::elf::{self, RelocationType};

use super::LoadRelocation;
use crate::RelocationKind::*;
use crate::link::names::Fault;
use crate::link::offset_table::Entry;
use crate::link::program::*;
use crate::link::resolve::Arena;
use crate::shared::SharedSymbol;
use crate::*;

/// Makes the stubs, slots and copies, and returns the relocations for the dynamic linker, but for those of the stubs.
pub fn scan<'a>(
    program: &mut Program<'a>,
    libraries: &'a [SharedLibrary<'a>],
    options: &LinkOptions,
    arena: &'a Arena<'_>,
) -> Result<Vec<LoadRelocation>, Vec<Fault<'static>>> {
    let mut scanner = Scanner { program, libraries, options, relocations: Vec::new(), copies: Vec::new() };
    let mut faults = Vec::new();
    for piece in scanner.program.pieces.indices() {
        let Piece { section, is_kept, .. } = scanner.program.pieces[piece];
        if !is_kept || matches!(section.kind, SectionKind::Debug(_) | SectionKind::Trace) {
            continue;
        }
        let file = *scanner.program.file_of(piece);
        for relocation in &section.relocations {
            let target = match section.kind {
                SectionKind::Unwind => scanner.program.unwinding_value(&file, relocation.target),
                _ => scanner.program.value(&file, relocation.target),
            };
            if let Some(target) = target
                && let Err(obstacle) = scanner.relocation(piece, relocation, target)
            {
                faults.push(Fault::Unloadable(piece, *relocation, obstacle));
            }
        }
    }
    for symbol in std::mem::take(&mut scanner.copies) {
        scanner.copy(symbol, arena);
    }
    if faults.is_empty() { Ok(scanner.relocations) } else { Err(faults) }
}

struct Scanner<'p, 'a> {
    program: &'p mut Program<'a>,
    libraries: &'a [SharedLibrary<'a>],
    options: &'p LinkOptions,
    relocations: Vec<LoadRelocation>,
    /// The libraries' variables that the executable must hold.
    copies: Vec<DynamicId>,
}

impl<'a> Scanner<'_, 'a> {
    fn relocation(&mut self, piece: PieceId, relocation: &Relocation, target: Value) -> Result<(), Obstacle> {
        let section = self.program.pieces[piece].section;
        if let Some(entry) = Entry::wanted_by(section, relocation, target) {
            self.add_entry(entry);
            return Ok(());
        }
        let kind = self.options.kind;
        let is_dynamic = matches!(target, Value::Dynamic(_));
        let needs_fixed_address = Err(Obstacle::NotPositionIndependent(kind));
        match relocation.kind {
            Call32 | CallFromGot64 if is_dynamic => _ = self.program.stub_for(target),
            Absolute64 if self.varies(target) && self.may_change(section.kind) => {
                self.program.has_text_relocations |= section.kind == SectionKind::Text;
                let place = Value::In { piece, offset: relocation.offset.into() };
                let kind = if is_dynamic { elf::R_X86_64_64 } else { elf::R_X86_64_RELATIVE };
                self.relocations.push(LoadRelocation { place, kind, target, addend: relocation.addend });
            }
            Absolute64 | Absolute32 | Absolute32Signed | Absolute16 | Absolute8 if self.varies(target) => {
                return if kind.is_position_independent() { needs_fixed_address } else { self.bring_here(target) };
            }
            Relative64 | Relative32 | Relative16 | Relative8 | FromGot64 => match target {
                Value::Dynamic(_) => return self.bring_here(target),
                Value::Absolute(_) if kind.is_position_independent() => return needs_fixed_address,
                _ => {}
            },
            ThreadOffset32 | ThreadOffset64 if kind == OutputKind::Shared => return needs_fixed_address,
            ThreadOffset32 | ThreadOffset64 | BlockOffset32 | BlockOffset64 if self.is_imported(target) => {
                return Err(Obstacle::ForeignThreadLocal);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether an address may differ from run to run.
    fn varies(&self, value: Value) -> bool {
        match value {
            Value::Dynamic(_) => true,
            Value::Absolute(_) => false,
            _ => self.options.kind.is_position_independent(),
        }
    }

    fn is_imported(&self, value: Value) -> bool {
        matches!(value, Value::Dynamic(id) if !matches!(self.program.dynamic_symbols[id].source, Source::Own))
    }

    /// Whether the dynamic linker may write a pointer there. Constants that hold pointers are moved to where it can.
    fn may_change(&self, kind: SectionKind) -> bool {
        match kind {
            SectionKind::Text => self.options.dynamic.allows_text_relocations,
            _ => kind != SectionKind::Unwind,
        }
    }

    fn add_entry(&mut self, entry: Entry) {
        let Some(slot) = self.program.offset_table.add(entry) else { return };
        match entry {
            Entry::Address(target @ Value::Dynamic(_)) => self.fill(slot, elf::R_X86_64_GLOB_DAT, target),
            Entry::Address(target) if self.varies(target) => self.fill(slot, elf::R_X86_64_RELATIVE, target),
            Entry::Address(_) => {}
            Entry::ThreadOffset(target) => self.fill(slot, elf::R_X86_64_TPOFF64, target),
            Entry::ModuleAndOffset(target) => {
                self.fill(slot, elf::R_X86_64_DTPMOD64, target);
                if let Value::Dynamic(_) = target {
                    self.fill(slot + 1, elf::R_X86_64_DTPOFF64, target);
                }
            }
            Entry::OwnModule => self.fill(slot, elf::R_X86_64_DTPMOD64, Value::Absolute(0)),
            Entry::Descriptor(target) => self.fill(slot, elf::R_X86_64_TLSDESC, target),
        }
    }

    fn fill(&mut self, slot: u32, kind: RelocationType, target: Value) {
        self.relocations.push(LoadRelocation { place: Value::Slot(slot), kind, target, addend: 0 });
    }

    /// Gives a dynamic symbol an address in this file. Only an executable can, since its symbols are sought first.
    fn bring_here(&mut self, target: Value) -> Result<(), Obstacle> {
        let Value::Dynamic(id) = target else { return Ok(()) };
        let kind = self.options.kind;
        match self.program.dynamic_symbols[id].source {
            Source::Library(_, found) if kind != OutputKind::Shared => {
                if found.is_protected {
                    return Err(Obstacle::Protected);
                } else if found.is_code {
                    self.program.dynamic_symbols[id].place = Some(self.program.stub_for(target));
                } else if self.copies.last() != Some(&id) {
                    self.copies.push(id);
                }
                Ok(())
            }
            // What is missing is null, as in a static executable.
            Source::Unknown if kind == OutputKind::Dynamic => Ok(()),
            _ => Err(Obstacle::NotPositionIndependent(kind)),
        }
    }

    /// Makes room for a library's variable, which the dynamic linker fills with its first value.
    fn copy(&mut self, id: DynamicId, arena: &'a Arena<'_>) {
        let DynamicSymbol { source: Source::Library(index, variable), place: None, .. } =
            self.program.dynamic_symbols[id]
        else {
            return;
        };
        let library = &self.libraries[index];
        let mut section = Section::zeroed(variable.align, variable.size);
        if !variable.is_writable {
            (section.kind, section.name) = (SectionKind::ReadOnly, Some(RELOCATED_CONSTANTS.into()));
        }
        let definition = Definition::InSection { section: SectionId::new(0), offset: 0, size: variable.size };
        let holder = arena.push(Object {
            name: library.path.clone().into(),
            sections: index_vec![section],
            symbols: index_vec![Symbol::new(variable.name.to_owned(), Binding::Global, definition)],
            groups: Vec::new(),
        });
        let file = self.program.add_file(&arena[holder], Origin::Library);
        let piece = self.program.files[file].first_piece;
        self.program.pieces[piece].is_kept = true;

        let place = Value::In { piece, offset: 0 };
        self.relocations.push(LoadRelocation {
            place,
            kind: elf::R_X86_64_COPY,
            target: Value::Dynamic(id),
            addend: 0,
        });
        self.move_here(id, variable, place);
        // The library may know it by another name, as glibc knows `environ` by `__environ`.
        for alias in library.variables_at(variable.address) {
            if alias.size != variable.size || self.program.globals.contains_key(alias.name) {
                continue;
            }
            let other = match self.program.dynamic_names.get(alias.name) {
                Some(&known) => known,
                None => self.program.dynamic_symbols.push(DynamicSymbol::imported(index, alias, Binding::Global)),
            };
            if matches!(self.program.dynamic_symbols[other].source, Source::Library(from, _) if from == index) {
                self.move_here(other, alias, place);
            }
        }
    }

    fn move_here(&mut self, id: DynamicId, variable: SharedSymbol<'a>, place: Value) {
        let symbol = &mut self.program.dynamic_symbols[id];
        (symbol.place, symbol.size) = (Some(place), variable.size);
        if variable.is_weak {
            symbol.binding = Binding::Weak;
        }
    }
}
