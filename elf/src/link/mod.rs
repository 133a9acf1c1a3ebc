//! The linker: resolve names, lay out what is reached, relocate it, and add the headers. A dynamic executable or a
//! shared library also gets the tables from which the dynamic linker finishes the job.
//!
//! Invariants: the output depends only on the inputs and their order; a name that only dropped code wants may stay
//! undefined; no segment is both writable and executable; every address is below 2 GiB.

mod build_id;
mod describe;
mod dynamic;
mod error;
mod layout;
mod names;
mod offset_table;
mod options;
mod output;
mod part;
mod partial;
mod program;
mod relocate;
mod resolve;
mod thread_local;

pub use build_id::BuildId;
pub use error::{LinkError, Obstacle, Origin, Place};
use layout::Layout;
use names::Names;
pub use options::{Assignment, DynamicOptions, LinkOptions, OutputKind, Strip, Symbolic};
pub use partial::link_partly;

use crate::{Archive, MemberId, Object, RelocationKind, SectionId, SectionKind, SharedLibrary};

/// What is linked. A name is sought in the objects, then in the archives and shared libraries in order, then in the
/// built-in library.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub objects: &'a [Object<'a>],
    pub archives: &'a [Archive<'a>],
    /// There are none in a static link.
    pub shared: &'a [SharedLibrary<'a>],
    pub library: Option<&'a dyn Library>,
}

/// The built-in library: one small object for each function or data object, loaded only if the program reaches it.
///
/// A member's first section is the thing itself, and its symbols define the names that [`Library::find`] knows it
/// by. It refers to other members by [`Target::Member`](crate::Target), so a program's own `read` does not capture
/// the library's calls, and by an undefined symbol to whatever a program may replace or must define.
pub trait Library {
    fn find(&self, name: &str) -> Option<MemberId>;

    /// `with_frames` asks for the member's [`SectionKind::Unwind`] section too, which a static executable needs only for debuggers.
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
        for Placement { address, size, output_section, name, file, .. } in &self.placements {
            writeln!(f, "{address:#018x} {size:>#10x}  {output_section:<12} {name:<32} {file}")?;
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
    /// The section of the output that holds it.
    pub output_section: &'static str,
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

/// Links an executable or a shared library, which holds only what its entry point and its exports can reach.
pub fn link(inputs: Inputs<'_>, options: &LinkOptions) -> Result<Executable, Vec<LinkError>> {
    let has_debug_info = |object: &Object<'_>| {
        object.sections.iter().rev().any(|section| matches!(section.kind, SectionKind::Debug(_) | SectionKind::Trace))
    };
    let with_frames =
        options.kind.is_dynamic() || options.strip == Strip::Nothing && inputs.objects.iter().any(has_debug_info);
    let (objects, frames) = (boxcar::Vec::new(), boxcar::Vec::new());

    let (mut program, entry) = resolve::resolve(inputs, options, &objects, with_frames)?;
    let tables = add_tables(&mut program, inputs, options, &objects, &frames);
    let errors = |faults| Names::new(&program).errors(faults);
    let tables = tables.map_err(errors)?;
    let layout = Layout::new(&program, tables.as_ref(), options).map_err(|fault| errors(vec![fault]))?;
    let image = relocate::image(&program, &layout).map_err(errors)?;
    Ok(Executable {
        bytes: output::file(&program, &layout, tables.as_ref(), image, entry, options),
        map: if options.map { output::map(&program, &layout) } else { Map::default() },
    })
}

/// Adds what describes the kept code to debuggers, to unwinders and to the dynamic linker, and returns the last.
fn add_tables<'a>(
    program: &mut program::Program<'a>,
    inputs: Inputs<'a>,
    options: &LinkOptions,
    objects: &'a resolve::Arena<'_>,
    frames: &'a boxcar::Vec<crate::Section<'static>>,
) -> Result<Option<dynamic::Tables>, Vec<names::Fault<'static>>> {
    describe::keep_descriptions(program, frames, options).map_err(|fault| vec![fault])?;
    if !options.kind.is_dynamic() {
        return Ok(None);
    }
    let relocations = dynamic::scan(program, inputs.shared, options, objects)?;
    Ok(Some(dynamic::Tables::new(program, inputs.shared, options, relocations)))
}
