//! An object file in memory. The compiler builds these straight from machine code, and `.o` files are read into them.

use std::borrow::Cow;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

index_vec::define_index_type! {
    /// A [`Section`] of one object.
    pub struct SectionId = u32;
}

index_vec::define_index_type! {
    /// A [`Symbol`] of one object.
    pub struct SymbolId = u32;
}

index_vec::define_index_type! {
    /// A member of the built-in [`Library`](crate::Library).
    pub struct MemberId = u32;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Object<'a> {
    /// What messages call it: `main.c`, `util.o` or `libz.a(crc32.o)`.
    pub name: Cow<'a, str>,
    pub sections: IndexVec<SectionId, Section<'a>>,
    pub symbols: IndexVec<SymbolId, Symbol<'a>>,
    pub groups: Vec<Group<'a>>,
}

/// Bytes that the linker keeps or drops, and places, as one: usually a function or a data object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section<'a> {
    pub kind: SectionKind,
    /// The name that the program chose, if it chose one. Otherwise the section is named after its kind.
    pub name: Option<Cow<'a, str>>,
    /// A power of two.
    pub align: u32,
    pub size: u64,
    /// The first bytes; the rest are zero.
    pub bytes: Cow<'a, [u8]>,
    /// What lies under a relocation is ignored, and need not be within `bytes`.
    pub relocations: Vec<Relocation>,
    /// Kept even if nothing refers to it.
    pub keep: bool,
    /// Writable, but of no interest to a garbage collector. It is placed after the other sections of its kind.
    pub has_no_pointers: bool,
}

impl<'a> Section<'a> {
    /// A section that holds just `bytes`.
    pub fn new(kind: SectionKind, align: u32, bytes: impl Into<Cow<'a, [u8]>>) -> Section<'a> {
        let bytes = bytes.into();
        Section {
            kind,
            name: None,
            align,
            size: bytes.len() as u64,
            bytes,
            relocations: Vec::new(),
            keep: false,
            has_no_pointers: false,
        }
    }

    pub fn zeroed(align: u32, size: u64) -> Section<'a> {
        Section { size, ..Section::new(SectionKind::Zeroed, align, &[][..]) }
    }

    /// The name under which an executable has it, if that is not the name of its kind.
    #[inline]
    pub fn own_name(&self) -> Option<&str> {
        let is_plain =
            matches!(self.kind, SectionKind::Text | SectionKind::ReadOnly | SectionKind::Data | SectionKind::Zeroed);
        self.name.as_deref().filter(|&name| is_plain && SectionKind::from_name(name).is_none())
    }

    /// Whether it is constant but holds addresses, which a dynamic loader would have to write.
    pub fn is_relocated_constant(&self) -> bool {
        self.kind == SectionKind::ReadOnly
            && self.relocations.iter().any(|relocation| relocation.kind == RelocationKind::Absolute64)
    }

    /// One entry of the table of constructors or destructors, as `kind` says.
    pub fn hook(kind: SectionKind, function: Target) -> Section<'a> {
        let address = Relocation { offset: 0, kind: RelocationKind::Absolute64, target: function, addend: 0 };
        Section { size: 8, relocations: vec![address], ..Section::new(kind, 8, &[][..]) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SectionKind {
    Text,
    ReadOnly,
    /// Call frame information, in the format of `.eh_frame`. It keeps no code alive.
    Unwind,
    /// What backtraces say of each function. It too keeps no code alive, and has the address 0 for what is dropped.
    Trace,
    /// Addresses of functions to run before `main`, in ascending order of priority.
    Constructors {
        priority: u16,
    },
    /// Addresses of functions to run at exit, in the same order; the library runs them from the last.
    Destructors {
        priority: u16,
    },
    /// The values that each thread's variables start with.
    ThreadData,
    /// Each thread's variables that start as zero.
    ThreadZeroed,
    Data,
    /// Writable zeros, which take no room in a file.
    Zeroed,
    /// Not loaded, and keeps nothing alive.
    Debug(DebugSection),
}

/// The name of a section that is [constant but relocated](Section::is_relocated_constant).
pub const RELOCATED_CONSTANTS: &str = ".data.rel.ro";

/// The priority of a constructor or destructor that names none.
pub const DEFAULT_PRIORITY: u16 = u16::MAX;

/// The sections of DWARF 2 to 5 that debuggers read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DebugSection {
    Abbrev,
    Addr,
    Aranges,
    Frame,
    Info,
    Line,
    LineStr,
    Loc,
    LocLists,
    Macro,
    Ranges,
    RngLists,
    Str,
    StrOffsets,
    Types,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    /// Local names need not be unique. One that is empty stays out of symbol tables.
    pub name: Cow<'a, str>,
    pub binding: Binding,
    pub visibility: Visibility,
    pub definition: Definition,
    /// The definition is a *resolver*, which the dynamic linker calls to choose the function: `STT_GNU_IFUNC`.
    pub is_indirect: bool,
}

impl<'a> Symbol<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, binding: Binding, definition: Definition) -> Symbol<'a> {
        Symbol { name: name.into(), binding, visibility: Visibility::Default, definition, is_indirect: false }
    }
}

/// A symbol's name taken apart: `name`, `name@VERSION`, or `name@@VERSION` for the version that plain `name` means.
pub(crate) struct VersionedName<'a> {
    pub base: &'a str,
    pub version: Option<&'a str>,
    pub is_default: bool,
}

impl VersionedName<'_> {
    pub fn of(name: &str) -> VersionedName<'_> {
        let Some((base, rest)) = name.split_once('@') else {
            return VersionedName { base: name, version: None, is_default: true };
        };
        let version = Some(rest.trim_start_matches('@')).filter(|version| !version.is_empty());
        VersionedName { base, version, is_default: rest.starts_with('@') }
    }
}

/// The name that a symbol answers to: `name` for `name@@VERSION`.
#[inline]
pub(crate) fn without_default_version(name: &str) -> &str {
    match name.split_once('@') {
        Some((base, rest)) if rest.starts_with('@') => base,
        _ => name,
    }
}

/// Who sees a symbol outside the executable or shared library that it is linked into. The narrowest comes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Visibility {
    /// Everyone, and another module's definition may take its place.
    #[default]
    Default,
    /// Everyone, but its own module keeps to this definition.
    Protected,
    Hidden,
    /// Hidden, and never called from another module, even through a pointer.
    Internal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    Local,
    Global,
    /// A definition that gives way to another, or a reference that is null if nothing defines it.
    Weak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It costs nothing unless a relocation that is kept refers to it.
    Undefined,
    /// A function if the section is text, and otherwise data; a mere label if `size` is 0.
    InSection { section: SectionId, offset: u64, size: u64 },
    /// Zeroed data that merges with others of its name and gives way to a definition.
    Common { size: u64, align: u32 },
    /// A number that is no place in the program.
    Absolute(u64),
}

/// A field that the linker fills in once it knows where `target` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u32,
    pub kind: RelocationKind,
    pub target: Target,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Symbol(SymbolId),
    /// The start of a section of the same object.
    Section(SectionId),
    /// The start of a library member's first section, whatever else has its name. It cannot be written to a file.
    Member(MemberId),
}

/// In the formulas of the x86-64 psABI (table 4.9), S is the target, A the addend, P the address of the field,
/// GOT the global offset table and G the offset of the target's entry in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RelocationKind {
    /// `R_X86_64_64`: S + A.
    Absolute64,
    /// `R_X86_64_32`: S + A, which the processor extends with zeros.
    Absolute32,
    /// `R_X86_64_32S`: S + A, which the processor extends with its sign.
    Absolute32Signed,
    Absolute16,
    Absolute8,
    /// `R_X86_64_PC64`: S + A - P.
    Relative64,
    /// `R_X86_64_PC32`: S + A - P.
    Relative32,
    Relative16,
    Relative8,
    /// `R_X86_64_PLT32`: [`Self::Relative32`], but to a stub if the function is found at run time.
    Call32,
    /// `R_X86_64_GOTPCREL`: GOT + G + A - P.
    GotRelative32,
    /// `R_X86_64_GOTPCRELX`: the same, on an instruction that the linker may rewrite to need no table.
    RelaxableGotRelative32,
    /// `R_X86_64_REX_GOTPCRELX`: the same, on an instruction with a REX prefix.
    RelaxableRexGotRelative32,
    /// `R_X86_64_GOTPC32`: GOT + A - P. This kind and the next four come from the medium and large code models.
    GotBase32,
    /// `R_X86_64_GOTPC64`: GOT + A - P.
    GotBase64,
    /// `R_X86_64_GOTOFF64`: S + A - GOT.
    FromGot64,
    /// `R_X86_64_PLTOFF64`: [`Self::FromGot64`], but to a stub in the same way.
    CallFromGot64,
    /// `R_X86_64_GOT64`: G + A.
    GotEntry64,
    /// `R_X86_64_TPOFF32`: how far a thread-local variable is from the thread pointer.
    ThreadOffset32,
    ThreadOffset64,
    /// `R_X86_64_DTPOFF32`: how far it is from the start of its module's thread-local block.
    BlockOffset32,
    BlockOffset64,
    /// `R_X86_64_GOTTPOFF`: an entry of the GOT that holds [`Self::ThreadOffset64`]. The initial-exec model.
    GotThreadOffset32,
    /// `R_X86_64_TLSGD`: the argument with which `__tls_get_addr` finds a variable. The general-dynamic model.
    GeneralDynamic32,
    /// `R_X86_64_TLSLD`: the argument with which it finds the module's block. The local-dynamic model.
    LocalDynamic32,
    /// `R_X86_64_GOTPC32_TLSDESC`: a descriptor, which is called to get [`Self::ThreadOffset64`].
    Descriptor32,
    /// `R_X86_64_TLSDESC_CALL`: marks the two bytes of that call.
    DescriptorCall,
}

impl RelocationKind {
    /// Whether its target is a thread-local variable.
    #[inline]
    pub fn is_thread_local(self) -> bool {
        use RelocationKind::*;
        matches!(
            self,
            ThreadOffset32
                | ThreadOffset64
                | BlockOffset32
                | BlockOffset64
                | GotThreadOffset32
                | GeneralDynamic32
                | LocalDynamic32
                | Descriptor32
                | DescriptorCall
        )
    }
}

/// A COMDAT group: of all the groups with one signature, the linker keeps the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group<'a> {
    pub signature: Cow<'a, str>,
    pub sections: Vec<SectionId>,
}
