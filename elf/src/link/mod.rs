//! The static linker: resolve names, lay out what is reached, relocate it, and add the headers.
//!
//! Invariants: the output depends only on the inputs and their order; a name that only dropped code wants may stay
//! undefined; no segment is both writable and executable; every address is below 2 GiB.

mod describe;
mod error;
mod layout;
mod names;
mod options;
mod output;
mod partial;
mod program;
mod relocate;
mod resolve;
mod thread_local;

pub use error::{LinkError, Origin, Place};
use layout::Layout;
use names::Names;
pub use options::{Assignment, LinkOptions, Strip};
pub use partial::link_partly;

use crate::{Archive, MemberId, Object, RelocationKind, SectionId, SectionKind};

/// What is linked. A name is sought in the objects, then in the archives in order, then in the library.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub objects: &'a [Object<'a>],
    pub archives: &'a [Archive<'a>],
    pub library: Option<&'a dyn Library>,
}

/// The built-in library: one small object for each function or data object, loaded only if the program reaches it.
///
/// A member's first section is the thing itself, and its symbols define the names that [`Library::find`] knows it
/// by. It refers to other members by [`Target::Member`](crate::Target), so a program's own `read` does not capture
/// the library's calls, and by an undefined symbol to whatever a program may replace or must define.
pub trait Library {
    fn find(&self, name: &str) -> Option<MemberId>;

    /// `with_frames` asks for the member's [`SectionKind::Unwind`] section too, which only debuggers need.
    fn member(&self, member: MemberId, with_frames: bool) -> Object<'_>;
}

#[derive(Clone, Debug)]
pub struct Executable {
    pub bytes: Vec<u8>,
    pub map: Map,
}

/// What the linker did, for listings.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The loaded sections that were kept, in order of address.
    pub placements: Vec<Placement>,
}

/// The text of `-Map`.
impl std::fmt::Display for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{:<18} {:>10}  {:<12} {:<32} file", "address", "size", "section", "name")?;
        for Placement { address, size, kind, name, file, .. } in &self.placements {
            writeln!(f, "{address:#018x} {size:>#10x}  {:<12} {name:<32} {file}", kind.name())?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub origin: Origin,
    /// The name of its object.
    pub file: String,
    pub section: SectionId,
    pub kind: SectionKind,
    /// The symbol at its start; empty if there is none.
    pub name: String,
    pub address: u64,
    pub size: u64,
    /// Where its bytes are in the file, unless they are [`SectionKind::Zeroed`].
    pub file_offset: u64,
    pub relocations: Vec<AppliedRelocation>,
}

#[derive(Clone, Debug)]
pub struct AppliedRelocation {
    /// From the start of the section.
    pub offset: u32,
    pub kind: RelocationKind,
    pub target_name: String,
    pub target_address: u64,
    pub addend: i64,
}

/// Links a static executable that starts at `_start` and holds only what that can reach.
pub fn link(inputs: Inputs<'_>, options: &LinkOptions) -> Result<Executable, Vec<LinkError>> {
    let has_debug_info = |object: &Object<'_>| {
        object.sections.iter().rev().any(|section| matches!(section.kind, SectionKind::Debug(_) | SectionKind::Trace))
    };
    let with_frames = options.strip == Strip::Nothing && inputs.objects.iter().any(has_debug_info);
    let (objects, frames) = (boxcar::Vec::new(), boxcar::Vec::new());

    let (mut program, entry) = resolve::resolve(inputs, options, &objects, with_frames)?;
    let described = describe::keep_descriptions(&mut program, &frames, options.strip);
    let errors = |faults| Names::new(&program).errors(faults);
    let layout = described.and_then(|()| Layout::new(&program)).map_err(|fault| errors(vec![fault]))?;
    let image = relocate::image(&program, &layout).map_err(errors)?;
    Ok(Executable {
        bytes: output::executable(&program, &layout, image, entry, options.strip),
        map: if options.map { output::map(&program, &layout) } else { Map::default() },
    })
}
