//! Why a link fails.

use std::fmt;

use crate::{OutputKind, ReadError, RelocationKind, SectionId, SymbolId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// Code that the program can reach wants a name that nothing defines. Each section that wants it is listed
    /// once, and none is if the name is the entry point.
    Undefined {
        name: String,
        wanted_by: Vec<Place>,
    },
    Duplicate {
        name: String,
        first: Box<Place>,
        second: Box<Place>,
    },
    /// A relocated value does not fit its field.
    OutOfRange {
        name: String,
        place: Box<Place>,
    },
    /// In a program with threads, a variable is thread-local where it is defined or where it is used, but not both.
    ThreadLocalMismatch {
        name: String,
        place: Box<Place>,
    },
    /// Code uses a name in a way that cannot work once the dynamic linker has placed everything.
    Unloadable {
        name: String,
        place: Box<Place>,
        relocation: RelocationKind,
        obstacle: Obstacle,
    },
    /// A shared library wants a name that neither the program nor any library defines.
    WantedByLibrary {
        name: String,
        library: String,
    },
    /// The program's code and data do not fit below 2 GiB. `largest` is the section that takes the most.
    TooLarge {
        largest: Box<Place>,
        size: u64,
    },
    /// A member of an archive, or an object's call frame information, cannot be used.
    Unreadable {
        file: String,
        error: ReadError,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The code takes an address or a distance to be fixed, and in this kind of output it is not.
    NotPositionIndependent(OutputKind),
    /// The code needs the symbol to move into the executable, and its library would not follow it there.
    Protected,
    /// The code takes a library's thread-local variable for one of its own file's.
    ForeignThreadLocal,
}

/// Where a symbol is defined or wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub origin: Origin,
    /// The [name](crate::Object::name) of the object.
    pub file: String,
    /// The symbol in question, as that object numbers it.
    pub symbol: Option<SymbolId>,
    pub section: Option<SectionId>,
    /// The function or data object that the place lies in.
    pub within: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An index into [`Inputs::objects`](super::Inputs::objects).
    Object(usize),
    Archive,
    Library,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.within {
            Some(within) => write!(f, "`{within}` in {}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LinkError::Undefined { name, wanted_by } => {
                write!(f, "undefined symbol `{name}`")?;
                wanted_by.first().map_or(Ok(()), |place| write!(f, ", wanted by {place}"))
            }
            LinkError::Duplicate { name, first, second } => {
                write!(f, "`{name}` is defined twice: in {} and in {}", first.file, second.file)
            }
            LinkError::OutOfRange { name, place } => {
                write!(f, "the address of `{name}` does not fit where {place} uses it")
            }
            LinkError::ThreadLocalMismatch { name, place } => {
                write!(f, "{place} and the definition of `{name}` disagree on whether it is thread-local")
            }
            LinkError::Unloadable { name, place, relocation, obstacle } => {
                write!(f, "{place} reaches `{name}` with {}, ", relocation.name())?;
                f.write_str(match obstacle {
                    Obstacle::NotPositionIndependent(OutputKind::Pie) => {
                        "which a position-independent executable cannot do: compile it with `-fPIE`, or link with `-no-pie`"
                    }
                    Obstacle::NotPositionIndependent(_) => "which a shared library cannot do: compile it with `-fPIC`",
                    Obstacle::Protected => "but a shared library defines it as protected: compile it with `-fPIC`",
                    Obstacle::ForeignThreadLocal => {
                        "but it is a shared library's thread-local variable: compile it with `-fPIC`"
                    }
                })
            }
            LinkError::WantedByLibrary { name, library } => write!(f, "undefined symbol `{name}`, wanted by {library}"),
            LinkError::TooLarge { largest, size } => {
                write!(f, "a program's code and static data are limited to 2 GiB, and {largest} takes {size} bytes")
            }
            LinkError::Unreadable { file, error } => write!(f, "cannot link {file}: {error}"),
        }
    }
}

impl std::error::Error for LinkError {}
