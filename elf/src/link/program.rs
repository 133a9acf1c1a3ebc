//! The linker's picture of the program: every object that was loaded, and what each symbol means.

use index_vec::IndexVec;
use object::elf::{self, SymbolType};
use rustc_hash::FxHashMap;

use super::Origin;
use super::offset_table::OffsetTable;
use super::part::Part;
use crate::shared::SharedSymbol;
use crate::*;

index_vec::define_index_type! {
    /// A loaded object.
    pub struct FileId = u32;
}

index_vec::define_index_type! {
    /// A section of any loaded object.
    pub struct PieceId = u32;
}

index_vec::define_index_type! {
    /// A [`DynamicSymbol`].
    pub struct DynamicId = u32;
}

index_vec::define_index_type! {
    /// An entry of the procedure linkage table.
    pub struct StubId = u32;
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub object: &'a Object<'a>,
    pub origin: Origin,
    pub first_piece: PieceId,
    /// Where its symbols start in [`Program::values`].
    pub first_value: usize,
}

impl File<'_> {
    #[inline]
    pub fn piece(&self, section: SectionId) -> PieceId {
        self.first_piece + section.index()
    }

    /// What the file itself defines a symbol as, whatever other files say.
    #[inline]
    pub fn own_value(&self, symbol: SymbolId) -> Option<Value> {
        match self.object.symbols[symbol].definition {
            Definition::InSection { section, offset, .. } => Some(Value::In { piece: self.piece(section), offset }),
            Definition::Absolute(value) => Some(Value::Absolute(value)),
            Definition::Undefined | Definition::Common { .. } => None,
        }
    }
}

pub struct Piece<'a> {
    pub section: &'a Section<'a>,
    pub file: FileId,
    pub is_kept: bool,
    /// Its code for thread-local variables has been rewritten.
    pub is_relaxed: bool,
}

/// What a symbol stands for, before anything has an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    In {
        piece: PieceId,
        offset: u64,
    },
    Absolute(u64),
    Boundary(Boundary),
    /// Whatever the dynamic linker finds: a library's definition, or one here that another may replace.
    Dynamic(DynamicId),
    Stub(StubId),
    /// A word of the global offset table.
    Slot(u32),
    /// A word of the table that the stubs jump through.
    StubSlot(u32),
}

/// A name that the output shares with other files when it is loaded.
#[derive(Clone, Copy)]
pub struct DynamicSymbol<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    /// If not, it is only for programs that were linked with an earlier release of the library.
    pub is_default_version: bool,
    pub binding: Binding,
    pub visibility: Visibility,
    pub kind: SymbolType,
    pub size: u64,
    pub source: Source<'a>,
    /// Where the output has it: as its own definition, as a copy of a variable, or as a stub for a function.
    pub place: Option<Value>,
}

/// Who defines a dynamic symbol, as far as the linker can see.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Own,
    /// With an index into [`Inputs::shared`].
    Library(usize, SharedSymbol<'a>),
    Unknown,
}

impl<'a> DynamicSymbol<'a> {
    pub fn new(name: &'a str, binding: Binding, source: Source<'a>) -> DynamicSymbol<'a> {
        DynamicSymbol {
            name,
            version: None,
            is_default_version: true,
            binding,
            visibility: Visibility::Default,
            kind: elf::STT_NOTYPE,
            size: 0,
            source,
            place: None,
        }
    }

    pub fn imported(library: usize, found: SharedSymbol<'a>, reference: Binding) -> DynamicSymbol<'a> {
        // How the library chooses a function is its own affair.
        let kind = if found.kind == elf::STT_GNU_IFUNC { elf::STT_FUNC } else { found.kind };
        let plain = DynamicSymbol::new(found.name, reference, Source::Library(library, found));
        DynamicSymbol { version: found.version, kind, ..plain }
    }
}

/// A place in the executable that the linker itself gives a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boundary {
    FileStart,
    OffsetTable,
    Start(Part),
    End(Part),
    /// Where the sections that hold no pointers start.
    PointersEnd(Part),
    /// Of all the sections that have the same name as this one.
    NamedStart(PieceId),
    NamedEnd(PieceId),
    /// Where the first thread's variables start.
    MainThreadBlock,
    /// Where they end, which is that thread's thread pointer.
    MainThreadPointer,
    /// What the offsets of the local-dynamic model count from.
    ModuleBase,
    /// No place but a number: how another thread's block must be aligned.
    ThreadAlignment,
}

impl Boundary {
    pub fn named(name: &str) -> Option<Boundary> {
        Some(match name {
            "__executable_start" | "__ehdr_start" | "__dso_handle" => Boundary::FileStart,
            "_GLOBAL_OFFSET_TABLE_" => Boundary::OffsetTable,
            "_DYNAMIC" => Boundary::Start(Part::Dynamic),
            "_etext" | "etext" => Boundary::End(Part::Text),
            "__init_array_start" => Boundary::Start(Part::Constructors),
            "__init_array_end" => Boundary::End(Part::Constructors),
            "__fini_array_start" => Boundary::Start(Part::Destructors),
            "__fini_array_end" => Boundary::End(Part::Destructors),
            "__data_start" | "data_start" | "__klc_data_start" => Boundary::Start(Part::Data),
            "_edata" | "edata" => Boundary::End(Part::Data),
            "__bss_start" => Boundary::Start(Part::Zeroed),
            "_end" | "end" => Boundary::End(Part::Zeroed),
            "__klc_data_pointers_end" => Boundary::PointersEnd(Part::Data),
            "__klc_bss_pointers_end" => Boundary::PointersEnd(Part::Zeroed),
            "__klc_main_thread_pointers_end" => Boundary::PointersEnd(Part::ThreadZeroed),
            "__klc_frames_start" => Boundary::Start(Part::Unwind),
            "__klc_frames_end" => Boundary::End(Part::Unwind),
            "__klc_trace_start" => Boundary::Start(Part::Trace),
            "__klc_trace_end" => Boundary::End(Part::Trace),
            "__klc_thread_image" => Boundary::Start(Part::ThreadData),
            "__klc_thread_image_end" => Boundary::End(Part::ThreadData),
            "__klc_main_thread_block" => Boundary::MainThreadBlock,
            "__klc_main_thread_pointer" => Boundary::MainThreadPointer,
            "_TLS_MODULE_BASE_" => Boundary::ModuleBase,
            "__klc_thread_alignment" => Boundary::ThreadAlignment,
            _ => return None,
        })
    }
}

/// The definition that a name has so far.
#[derive(Clone, Copy)]
pub struct Global {
    pub file: FileId,
    pub symbol: SymbolId,
    pub strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Weak,
    /// The largest size and alignment that any file asks for.
    Common {
        size: u64,
        align: u32,
    },
    Strong,
    /// Something is bound to it already, so an archive member that is loaded later cannot take its place.
    Settled,
}

#[derive(Default)]
pub struct Program<'a> {
    pub files: IndexVec<FileId, File<'a>>,
    pub pieces: IndexVec<PieceId, Piece<'a>>,
    /// One for each symbol of each file, known at least for the symbols that kept code and data refer to.
    pub values: Vec<Option<Value>>,
    pub globals: FxHashMap<&'a str, Global>,
    /// The first section of each library member that is loaded.
    pub members: FxHashMap<MemberId, PieceId>,
    pub offset_table: OffsetTable,
    /// Whether kept code reads memory through `fs`.
    pub uses_thread_pointer: bool,
    /// For each kept entry of `.eh_frame`, the relocation that gives its function.
    pub frames: Vec<(PieceId, Relocation)>,

    // The rest stay empty in a static link.
    pub dynamic_symbols: IndexVec<DynamicId, DynamicSymbol<'a>>,
    /// Those of them that the output's own references go through.
    pub dynamic_names: FxHashMap<&'a str, DynamicId>,
    /// The narrowest visibility that any file gives a name, unless that is the default.
    pub visibilities: FxHashMap<&'a str, Visibility>,
    /// What each stub leads to: a dynamic symbol, or the resolver of an indirect function.
    pub stubs: IndexVec<StubId, Value>,
    pub stub_of: FxHashMap<Value, StubId>,
    /// The names of the libraries that the dynamic linker must load.
    pub needed: Vec<&'a str>,
    /// The functions to call before the constructors and after the destructors.
    pub initialiser: Option<Value>,
    pub finaliser: Option<Value>,
    pub has_text_relocations: bool,
}

impl<'a> Program<'a> {
    /// Makes pieces of an object's sections. None is kept yet, and no symbol has a value.
    pub fn add_file(&mut self, object: &'a Object<'a>, origin: Origin) -> FileId {
        let first_value = self.values.len();
        let file = self.files.push(File { object, origin, first_piece: self.pieces.next_idx(), first_value });
        self.pieces.extend(object.sections.iter().map(|section| Piece {
            section,
            file,
            is_kept: false,
            is_relaxed: false,
        }));
        self.values.resize(first_value + object.symbols.len(), None);
        file
    }

    /// Leaves it to the dynamic linker to say what `name` means.
    pub fn bind_at_load(&mut self, name: &'a str, symbol: DynamicSymbol<'a>) -> Value {
        let id = *self.dynamic_names.entry(name).or_insert(self.dynamic_symbols.next_idx());
        match self.dynamic_symbols.get_mut(id) {
            Some(known) => *known = symbol,
            None => _ = self.dynamic_symbols.push(symbol),
        }
        Value::Dynamic(id)
    }

    pub fn stub_for(&mut self, target: Value) -> Value {
        Value::Stub(*self.stub_of.entry(target).or_insert_with(|| self.stubs.push(target)))
    }

    /// What `.eh_frame` means by `target`: a function that it describes, or else what handles exceptions there.
    pub fn unwinding_value(&self, file: &File<'_>, target: Target) -> Option<Value> {
        self.described_value(file, target).or_else(|| self.value(file, target).filter(|&value| self.is_kept(value)))
    }

    fn is_kept(&self, value: Value) -> bool {
        !matches!(value, Value::In { piece, .. } if !self.pieces[piece].is_kept)
    }

    /// What a relocation of `file` refers to, if that is known.
    #[inline]
    pub fn value(&self, file: &File<'_>, target: Target) -> Option<Value> {
        match target {
            Target::Symbol(symbol) => self.values[file.first_value + symbol.index()],
            Target::Section(section) => Some(Value::In { piece: file.piece(section), offset: 0 }),
            Target::Member(member) => self.members.get(&member).map(|&piece| Value::In { piece, offset: 0 }),
        }
    }

    /// What debug or unwind information means by `target`; `None` if that was dropped.
    ///
    /// It describes its own file's definition, even a weak one that another has replaced.
    pub fn described_value(&self, file: &File<'_>, target: Target) -> Option<Value> {
        let value = match target {
            Target::Symbol(symbol) => file.own_value(symbol).or_else(|| {
                let global = self.globals.get(&*file.object.symbols[symbol].name)?;
                self.files[global.file].own_value(global.symbol)
            }),
            _ => self.value(file, target),
        };
        value.filter(|&value| self.is_kept(value))
    }

    pub fn file_of(&self, piece: PieceId) -> &File<'a> {
        &self.files[self.pieces[piece].file]
    }
}
