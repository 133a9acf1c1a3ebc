//! The pipeline: each way through it is a method of [`Build`], and reads as the list of its phases.
//!
//! | phase | from, to | where |
//! |---|---|---|
//! | load | inputs to source files, objects and archives | `load.rs` |
//! | lower | source to quads | `front.rs` |
//! | optimise | quads to better quads | `whole.rs` |
//! | generate | quads to machine code | `back.rs` |
//! | link | machine code to an executable | `link.rs` |

use klc_elf::Executable;

use super::front::Source;
use super::load::Binaries;
use super::system::binding;
use super::timings::Timings;
use super::whole::Optimiser;
use super::{Input, LIBRARY, Options};
use crate::c::preprocess::Style;
use crate::diagnostic::Diagnostic;
use crate::emit::trace::Tracing;
use crate::ir::{self, Detail, Unit};
use crate::library;
use crate::outline::{Dependency, ForbiddenCall};
use crate::show::Built;
use crate::source::Sources;

/// The build stopped, and its [`Build::diagnostics`] say why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// What the inputs amount to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A whole program, so what it cannot reach is dropped.
    Program,
    /// A part of one, as with `-c`, so what others could use is kept.
    Unit,
}

/// Compiles inputs, and gathers what there is to say about them.
///
/// ```
/// use klc::driver::{Build, Input, Language, Options};
///
/// let (sources, options) = (klc::source::Sources::default(), Options::default());
/// let mut build = Build::new(&sources, &options);
/// let executable = build.executable(vec![Input::source("answer.kl", Language::Kl, "return 42;")]);
/// assert!(executable.unwrap().starts_with(b"\x7fELF"));
///
/// assert!(build.check(vec![Input::source("typo.kl", Language::Kl, "prnit(1);")]).is_err());
/// let place = sources.location(build.diagnostics[0].span.start).unwrap();
/// assert_eq!((place.file, place.line, place.column), ("typo.kl", 1, 1));
/// ```
pub struct Build<'a> {
    pub sources: &'a Sources,
    pub options: &'a Options,
    /// Errors and warnings, in the order of the inputs.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the inputs included or imported.
    pub dependencies: Vec<Dependency>,
    pub timings: Timings,
    pub(super) forbidden_calls: Vec<ForbiddenCall>,
    /// Set while an executable is built that is to print backtraces.
    pub(super) tracing: Option<Tracing>,
    /// The inputs are a whole program in source, so what they leave undefined is the library's.
    pub(super) has_all_definitions: bool,
    /// The names that assembly files use and do not define, and where.
    pub(super) assembly_uses: Vec<(String, crate::source::Pos)>,
}

impl<'a> Build<'a> {
    pub fn new(sources: &'a Sources, options: &'a Options) -> Build<'a> {
        let timings = Timings::new(options.timings);
        Build {
            sources,
            options,
            diagnostics: Vec::new(),
            dependencies: Vec::new(),
            timings,
            forbidden_calls: Vec::new(),
            tracing: None,
            has_all_definitions: false,
            assembly_uses: Vec::new(),
        }
    }

    /// An ELF executable, or a shared library if the options ask for one.
    pub fn executable(&mut self, inputs: Vec<Input>) -> Result<Vec<u8>, Failed> {
        Ok(self.executable_with_map(inputs)?.bytes)
    }

    /// The same, with the linker's map if the options ask for one.
    pub fn executable_with_map(&mut self, inputs: Vec<Input>) -> Result<Executable, Failed> {
        let (sources, compiled_inputs) = self.load(inputs)?;
        let binaries = self.read_all_binaries(&compiled_inputs)?;
        self.tracing = self.tracing_for(&sources);
        let built = self.compile(&sources, Scope::Program, &binaries);
        let linked = built.and_then(|built| self.link(&sources, &built, binaries, &self.options.link));
        self.tracing = None;
        linked
    }

    /// From source to machine code.
    fn compile(&mut self, sources: &[Source], scope: Scope, binaries: &Binaries) -> Result<Vec<Built>, Failed> {
        if self.can_stream(sources, scope) {
            // The same phases, but each function goes through them while its front end reads on.
            let before = (self.diagnostics.len(), self.dependencies.len());
            let built = self.compile_streaming(sources, scope, binaries)?;
            // The back end has taken every symbol to be near, which a later declaration can belie.
            if self.options.system.is_none()
                || !built.iter().any(|built| binding::has_weak_references(&built.unit, &built.code))
            {
                return Ok(built);
            }
            self.diagnostics.truncate(before.0);
            self.dependencies.truncate(before.1);
        }
        let units = self.lower(sources, scope, Detail::Code, binaries)?;
        let units = self.optimise(units, Optimiser::new(self.options, scope), binaries)?;
        self.generate(units, sources, scope, self.record())
    }

    /// A relocatable ELF object.
    pub fn object(&mut self, input: Input) -> Result<Vec<u8>, Failed> {
        let source = self.load_source(input)?;
        if source.language.is_assembly() {
            return self.assemble(source, Scope::Unit);
        }
        let built = self.compile(&[source], Scope::Unit, &Binaries::default())?;
        let bytes = klc_elf::write_object(&self.pack(&[source], &built[0]));
        self.timings.end_phase("make object");
        Ok(bytes)
    }

    /// One relocatable object of all the inputs, as with `-r`.
    pub fn combined_object(&mut self, inputs: Vec<Input>) -> Result<Vec<u8>, Failed> {
        let (sources, compiled_inputs) = self.load(inputs)?;
        let binaries = self.read_binaries(&compiled_inputs)?;
        let built = self.compile(&sources, Scope::Unit, &binaries)?;
        self.combine(&sources, &built, binaries)
    }

    /// Finds the errors and warnings.
    pub fn check(&mut self, inputs: Vec<Input>) -> Result<(), Failed> {
        let (sources, _) = self.load(inputs)?;
        self.check_sources(&sources)
    }

    /// C after preprocessing.
    pub fn preprocess(&mut self, input: Input, style: Style) -> Result<Vec<u8>, Failed> {
        let source = self.load_source(input)?;
        self.preprocess_source(source, style)
    }

    /// The program and all that it needs of the library, as one unit for the [interpreter](ir::interpret).
    pub fn whole_program(&mut self, inputs: Vec<Input>) -> Result<Unit, Failed> {
        let mut unit =
            self.quads(inputs, Scope::Program, Detail::Code, Optimiser::new(self.options, Scope::Program))?;
        library::carry_everything(&LIBRARY, &mut unit);
        Ok(unit)
    }

    /// The text of the quads, before or after optimisation, in the form that users may keep.
    pub fn saved_quads(&mut self, inputs: Vec<Input>, scope: Scope, optimised: bool) -> Result<String, Failed> {
        // Code inlined from the library would tie the file to the library's insides.
        let optimiser = Optimiser::new(self.options, scope).filter(|_| optimised).map(Optimiser::without_library);
        let mut unit = self.quads(inputs, scope, Detail::Names, optimiser)?;
        library::carry_private_members(self.options.built_in_library(), &mut unit);
        Ok(ir::text::print(&unit, Some(self.sources)))
    }

    /// From source to one unit of quads.
    fn quads(
        &mut self,
        inputs: Vec<Input>,
        scope: Scope,
        detail: Detail,
        optimiser: Option<Optimiser>,
    ) -> Result<Unit, Failed> {
        let sources = self.load_only_sources(inputs)?;
        let units = self.lower(&sources, scope, detail, &Binaries::default())?;
        let mut units = self.optimise(units, optimiser, &Binaries::default())?;
        Ok(if units.len() == 1 { units.remove(0) } else { ir::merge(units) })
    }

    /// Records an error that ends the build.
    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.diagnostics.push(error);
        Failed
    }
}
