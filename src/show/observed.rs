//! What the driver saw of one real build. Every listing is a view of this, and computes nothing anew.

use klc_elf::{Executable, Object};
use rustc_hash::FxHashMap;

use super::elf_file::ElfFile;
use crate::emit::trace::readable_name;
use crate::ir::text::{Numbering, Printer};
use crate::ir::{Function, Unit};
use crate::outline::Outline;
use crate::source::{Pos, Sources};
use crate::x64::MachineCode;

#[derive(Clone, Debug)]
pub struct Observed<'a> {
    pub sources: &'a Sources,
    /// One for each source file on the command line.
    pub units: Vec<ObservedUnit>,
    /// One for each of `units` or, when optimising, one for them all. Number `n` is the linker's object `n`.
    pub built: Vec<Built>,
    /// In order, for the user's functions in `built[0]`. Each function's first record shows it before any pass.
    pub passes: Vec<PassRecord>,
    /// The objects and assembly files, which follow `built` among the linker's objects; or one file of any kind.
    pub given: Vec<GivenFile>,
    /// With its map; `None` if nothing was linked.
    pub executable: Option<Executable>,
}

/// An ELF file that no front end made.
#[derive(Clone, Debug)]
pub struct GivenFile {
    pub(super) bytes: Vec<u8>,
    /// Where the statements of an assembly file went: to which of the sections of code, and to what offset there.
    pub(super) statements: Vec<(usize, u32, Pos)>,
}

impl GivenFile {
    /// The error says what the file is, or what is wrong with it.
    pub fn new(bytes: Vec<u8>) -> Result<GivenFile, String> {
        ElfFile::read(&bytes)?;
        Ok(GivenFile { bytes, statements: Vec::new() })
    }

    pub fn with_statements(self, statements: Vec<(usize, u32, Pos)>) -> GivenFile {
        GivenFile { statements, ..self }
    }

    /// Whether it is an object, and not a program or a shared library.
    pub fn is_relocatable(&self) -> bool {
        ElfFile::read(&self.bytes).is_ok_and(|file| file.is_relocatable())
    }
}

#[derive(Clone, Debug)]
pub struct ObservedUnit {
    pub outline: Outline,
    /// As the front end made it, with its functions and the names of their variables.
    pub front: Unit,
}

#[derive(Clone, Debug)]
pub struct Built {
    /// As the back end got it. It has every symbol that a [`PassRecord`] refers to.
    pub unit: Unit,
    /// The code of each of the unit's functions, with the records for listings.
    pub code: Vec<MachineCode>,
}

impl Built {
    /// Prints quads with the names that the source has, even for functions that are the library's or are gone.
    pub fn printer(&self, numbering: Numbering, passes: &[PassRecord]) -> Printer<'_> {
        let mut known = FxHashMap::default();
        for (id, symbol) in self.unit.symbols.iter_enumerated() {
            let name = readable_name(symbol.plain_name());
            if name != symbol.plain_name() {
                known.insert(id, name);
            }
        }
        for PassRecord { function, .. } in passes {
            known.extend(function.debug.as_ref().map(|debug| (function.symbol, debug.name.to_string())));
        }
        Printer::for_people(&self.unit, numbering, &known)
    }

    /// The object that the linker was given, but for its name and debug information.
    pub fn object(&self) -> Object<'_> {
        crate::emit::object("", &self.unit, &self.code)
    }
}

/// A function after a pass that changed it.
#[derive(Clone, Debug)]
pub struct PassRecord {
    pub name: &'static str,
    pub function: Function,
}
