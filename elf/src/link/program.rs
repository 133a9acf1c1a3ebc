//! The linker's picture of the program: every object that was loaded, and what each symbol means.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Origin;
use crate::*;

index_vec::define_index_type! {
    /// A loaded object.
    pub struct FileId = u32;
}

index_vec::define_index_type! {
    /// A section of any loaded object.
    pub struct PieceId = u32;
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
}

/// What a symbol stands for, before anything has an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    In { piece: PieceId, offset: u64 },
    Absolute(u64),
    Boundary(Boundary),
}

/// A place in the executable that the linker itself gives a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boundary {
    FileStart,
    OffsetTable,
    Start(SectionKind),
    End(SectionKind),
    /// Where the sections that hold no pointers start.
    PointersEnd(SectionKind),
    /// Of all the sections that have the same name as this one.
    NamedStart(PieceId),
    NamedEnd(PieceId),
    /// Where the first thread's variables start.
    MainThreadBlock,
    /// Where they end, which is that thread's thread pointer.
    MainThreadPointer,
    /// No place but a number: how another thread's block must be aligned.
    ThreadAlignment,
}

impl Boundary {
    pub fn named(name: &str) -> Option<Boundary> {
        let constructors = SectionKind::Constructors { priority: 0 };
        let destructors = SectionKind::Destructors { priority: 0 };
        Some(match name {
            "__executable_start" | "__ehdr_start" | "__dso_handle" => Boundary::FileStart,
            "_GLOBAL_OFFSET_TABLE_" => Boundary::OffsetTable,
            "_etext" | "etext" => Boundary::End(SectionKind::Text),
            "__init_array_start" => Boundary::Start(constructors),
            "__init_array_end" => Boundary::End(constructors),
            "__fini_array_start" => Boundary::Start(destructors),
            "__fini_array_end" => Boundary::End(destructors),
            "__data_start" => Boundary::Start(SectionKind::Data),
            "_edata" | "edata" => Boundary::End(SectionKind::Data),
            "__bss_start" => Boundary::Start(SectionKind::Zeroed),
            "_end" | "end" => Boundary::End(SectionKind::Zeroed),
            "__klc_data_pointers_end" => Boundary::PointersEnd(SectionKind::Data),
            "__klc_bss_pointers_end" => Boundary::PointersEnd(SectionKind::Zeroed),
            "__klc_main_thread_pointers_end" => Boundary::PointersEnd(SectionKind::ThreadZeroed),
            "__klc_frames_start" => Boundary::Start(SectionKind::Unwind),
            "__klc_frames_end" => Boundary::End(SectionKind::Unwind),
            "__klc_trace_start" => Boundary::Start(SectionKind::Trace),
            "__klc_trace_end" => Boundary::End(SectionKind::Trace),
            "__klc_thread_image" => Boundary::Start(SectionKind::ThreadData),
            "__klc_thread_image_end" => Boundary::End(SectionKind::ThreadData),
            "__klc_main_thread_block" => Boundary::MainThreadBlock,
            "__klc_main_thread_pointer" | "_TLS_MODULE_BASE_" => Boundary::MainThreadPointer,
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
    /// The position of each value in the global offset table.
    pub offset_table: FxHashMap<Value, usize>,
    /// Whether kept code reads memory through `fs`.
    pub uses_thread_pointer: bool,
}

impl<'a> Program<'a> {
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
        value.filter(|value| !matches!(value, &Value::In { piece, .. } if !self.pieces[piece].is_kept))
    }

    pub fn file_of(&self, piece: PieceId) -> &File<'a> {
        &self.files[self.pieces[piece].file]
    }
}
