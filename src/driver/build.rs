//! The pipeline: each way through it is a method of [`Build`], and reads as the list of its phases.

use klc_elf::{Executable, Inputs, LinkOptions};

use super::front::{FrontEnds, Source};
use super::link::{self, Binaries};
use super::timings::Timings;
use super::whole::Optimiser;
use super::{Input, InputKind, LIBRARY, Language, Options, Warnings, stream};
use crate::c::preprocess::Style;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{self, Function, Unit};
use crate::outline::{Compiled, Dependency};
use crate::show::{Built, Observed, ObservedUnit};
use crate::source::{Sources, Span};
use crate::target::Target;
use crate::x64::{self, Backend, MachineCode, Record};
use crate::{bug, emit, library, parallel};

/// Fewer quads than this are compiled before another thread would have started.
const QUADS_PER_THREAD: usize = 1500;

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
}

impl<'a> Build<'a> {
    pub fn new(sources: &'a Sources, options: &'a Options) -> Build<'a> {
        let timings = Timings::new(options.timings);
        Build { sources, options, diagnostics: Vec::new(), dependencies: Vec::new(), timings }
    }

    /// Finds the errors and warnings.
    pub fn check(&mut self, inputs: Vec<Input>) -> Result<(), Failed> {
        let (sources, _) = self.load(inputs)?;
        let front_ends = FrontEnds { only_checks: true, ..self.front_ends(Scope::Program, false) };
        let check = |(): &mut (), &source| front_ends.compile(source, &mut drop);
        let compiled = parallel::map_on_large_stacks(self.options.threads, sources.iter(), || (), check);
        self.timings.end_phase("front end");
        self.accept(compiled).map(drop)
    }

    /// A static ELF executable.
    pub fn executable(&mut self, inputs: Vec<Input>) -> Result<Vec<u8>, Failed> {
        let (sources, binary_inputs) = self.load(inputs)?;
        if self.options.tests.is_some() && !sources.iter().any(|source| source.language == Language::Kl) {
            return Err(self.fail(Diagnostic::error(Span::NONE, "only KL has `test` blocks, and no input is KL")));
        }
        let binaries = self.binaries(&binary_inputs)?;
        let built = self.compile(&sources, Scope::Program, &binaries)?;
        Ok(self.link(&sources, &built, binaries, false)?.bytes)
    }

    /// A relocatable ELF object.
    pub fn object(&mut self, input: Input) -> Result<Vec<u8>, Failed> {
        let source = self.load_source(input)?;
        if source.language.is_assembly() {
            return self.assemble(source, Scope::Unit);
        }
        let built = self.compile(&[source], Scope::Unit, &Binaries::default())?;
        let bytes = klc_elf::write_object(&self.pack(source, &built[0]));
        self.timings.end_phase("make object");
        Ok(bytes)
    }

    /// C after preprocessing.
    pub fn preprocess(&mut self, input: Input, style: Style) -> Result<Vec<u8>, Failed> {
        let source = self.load_source(input)?;
        if !source.is_c() && source.language != Language::AssemblyWithMacros {
            return Err(self.fail(Diagnostic::error(
                Span::NONE,
                format!("cannot preprocess `{}`: it is not C", source.file.name),
            )));
        }
        let front_ends = self.front_ends(Scope::Unit, false);
        let (text, compiled) = parallel::with_large_stack(|| front_ends.preprocess(source, style));
        self.timings.end_phase("preprocess");
        self.accept(vec![compiled]).map(|_| text)
    }

    /// The program and all that it needs of the library, as one unit for the [interpreter](ir::interpret).
    pub fn whole_program(&mut self, inputs: Vec<Input>) -> Result<Unit, Failed> {
        let mut unit = self.quads(inputs, Scope::Program, Optimiser::new(self.options, Scope::Program), false)?;
        library::carry_everything(&LIBRARY, &mut unit);
        Ok(unit)
    }

    /// The text of the quads, before or after optimisation, in the form that users may keep.
    pub fn saved_quads(&mut self, inputs: Vec<Input>, scope: Scope, optimised: bool) -> Result<String, Failed> {
        // Code inlined from the library would tie the file to the library's insides.
        let optimiser = Optimiser::new(self.options, scope).filter(|_| optimised).map(Optimiser::without_library);
        let mut unit = self.quads(inputs, scope, optimiser, true)?;
        library::carry_private_members(&LIBRARY, &mut unit);
        Ok(ir::text::print(&unit, Some(self.sources)))
    }

    /// Just what the front ends make, with their outlines.
    pub fn observe_front_ends(&mut self, inputs: Vec<Input>, scope: Scope) -> Result<Observed<'a>, Failed> {
        let (sources, _) = self.load(inputs)?;
        self.observe_sources(&sources, scope)
    }

    /// A build with everything recorded. Only a [`Scope::Program`] is linked. Passes take much memory to record.
    pub fn observe(&mut self, inputs: Vec<Input>, scope: Scope, with_passes: bool) -> Result<Observed<'a>, Failed> {
        let (sources, binary_inputs) = self.load(inputs)?;
        let binaries = self.binaries(&binary_inputs)?;
        let mut observed = self.observe_sources(&sources, scope)?;
        let mut units: Vec<Unit> = observed.units.iter().map(|unit| unit.front.clone()).collect();
        if let Some(optimiser) = Optimiser::new(self.options, scope) {
            units =
                vec![optimiser.run(units, &binaries, &mut self.timings, with_passes.then_some(&mut observed.passes))];
        }
        observed.built = units.into_iter().map(|unit| self.generate(unit, &sources, scope, Record::Listing)).collect();
        if scope == Scope::Program {
            // A part of a program is worth showing too, so what stops the link is only a warning.
            let first = self.diagnostics.len();
            observed.executable = self.link(&sources, &observed.built, binaries, true).ok();
            self.diagnostics[first..].iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        }
        Ok(observed)
    }

    /// Records an error that ends the build.
    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.diagnostics.push(error);
        Failed
    }

    /// The sources that have a front end, and the other inputs, with an object in place of each assembly file.
    fn load(&mut self, inputs: Vec<Input>) -> Result<(Vec<Source<'a>>, Vec<Input>), Failed> {
        let (mut sources, mut binaries, mut result) = (Vec::new(), Vec::new(), Ok(()));
        for input in inputs {
            if !matches!(input.kind, InputKind::Source(_)) {
                binaries.push(input);
                continue;
            }
            match self.load_source(input) {
                Ok(source) if source.language.is_assembly() => match self.assemble(source, Scope::Program) {
                    Ok(bytes) => {
                        binaries.push(Input { name: source.file.name.clone(), kind: InputKind::Object, bytes })
                    }
                    Err(failed) => result = Err(failed),
                },
                Ok(source) => sources.push(source),
                Err(failed) => result = Err(failed),
            }
        }
        result.map(|()| (sources, binaries))
    }

    /// Adds a source file to [`Self::sources`].
    fn load_source(&mut self, input: Input) -> Result<Source<'a>, Failed> {
        let InputKind::Source(language) = input.kind else {
            let message = format!("`{}` is compiled already, so it can only be linked", input.name);
            return Err(self.fail(Diagnostic::error(Span::NONE, message)));
        };
        match self.sources.add(input.name.clone(), input.bytes, false) {
            Ok(file) => Ok(Source { file, language }),
            Err(why) => Err(self.fail(Diagnostic::error(Span::NONE, format!("cannot read `{}`: {why}", input.name)))),
        }
    }

    /// Refuses an input that has no quads.
    fn load_only_sources(&mut self, inputs: Vec<Input>) -> Result<Vec<Source<'a>>, Failed> {
        let sources = inputs.into_iter().map(|input| self.load_source(input)).collect::<Result<Vec<_>, _>>()?;
        if let Some(assembly) = sources.iter().find(|source| source.language.is_assembly()) {
            let message = format!("`{}` is assembly, so it has no quads", assembly.file.name);
            return Err(self.fail(Diagnostic::error(Span::NONE, message)));
        }
        Ok(sources)
    }

    /// The bytes of an object file.
    fn assemble(&mut self, source: Source, scope: Scope) -> Result<Vec<u8>, Failed> {
        let front_ends = self.front_ends(scope, false);
        let (object, compiled) = parallel::with_large_stack(|| front_ends.assemble(source));
        self.accept(vec![compiled])?;
        let bytes = object.ok_or(Failed)?.to_elf();
        self.timings.end_phase("assemble");
        Ok(bytes)
    }

    fn binaries<'b>(&mut self, inputs: &'b [Input]) -> Result<Binaries<'b>, Failed> {
        let mut binaries = Binaries::default();
        inputs.iter().try_for_each(|input| binaries.add(input)).map_err(|error| self.fail(error))?;
        Ok(binaries)
    }

    /// From source to machine code: one result for each source or, when optimising, one for them all.
    fn compile(&mut self, sources: &[Source], scope: Scope, binaries: &Binaries) -> Result<Vec<Built>, Failed> {
        let record = if self.options.debug { Record::Debug } else { Record::Nothing };
        let optimiser = Optimiser::new(self.options, scope).filter(|_| !sources.is_empty());
        // A KL or quads object may have to carry parts of the library, which only its whole unit shows.
        if optimiser.is_none() && (scope == Scope::Program || sources.iter().all(Source::is_c)) {
            let built = self.compile_streaming(sources, scope, record)?;
            self.check_parts(sources, built.iter().map(|built| &built.unit), binaries)?;
            return Ok(built);
        }
        let units: Vec<Unit> = self.read(sources, scope, false)?.into_iter().map(|compiled| compiled.unit).collect();
        self.check_parts(sources, units.iter(), binaries)?;
        let unit = match optimiser {
            Some(optimiser) => optimiser.run(units, binaries, &mut self.timings, None),
            None => ir::merge(units),
        };
        Ok(vec![self.generate(unit, sources, scope, record)])
    }

    fn check_parts<'u>(
        &mut self,
        sources: &[Source],
        units: impl Iterator<Item = &'u Unit>,
        binaries: &Binaries,
    ) -> Result<(), Failed> {
        let parts: Vec<(Source, &Unit)> = sources.iter().copied().zip(units).collect();
        link::check_parts(&parts, binaries).map_err(|error| self.fail(error))
    }

    fn compile_streaming(&mut self, sources: &[Source], scope: Scope, record: Record) -> Result<Vec<Built>, Failed> {
        let (front_ends, backend, threads) =
            (self.front_ends(scope, false), self.backend(scope, record), self.options.threads);
        let compile = |backend: &mut Backend, function: &Function| {
            // Only a debugger needs the quads afterwards.
            (compile_function(backend, function), (record > Record::Nothing).then(|| Box::new(function.clone())))
        };
        let read = |&source: &Source, sink: ir::FunctionSink| front_ends.compile(source, sink);
        let results =
            parallel::with_large_stack(|| stream::run(threads, sources, read, || Backend::new(backend), compile));
        self.timings.end_phase("front end and back end");
        let (compiled, functions): (Vec<Compiled>, Vec<_>) = results.into_iter().unzip();
        let assemble = |(Compiled { mut unit, .. }, functions): (Compiled, Vec<_>)| {
            let (code, kept): (Vec<MachineCode>, Vec<Option<Box<Function>>>) = functions.into_iter().unzip();
            unit.functions = kept.into_iter().flatten().map(|function| *function).collect();
            Built { unit, code }
        };
        Ok(self.accept(compiled)?.into_iter().zip(functions).map(assemble).collect())
    }

    /// From source to one unit of quads.
    fn quads(
        &mut self,
        inputs: Vec<Input>,
        scope: Scope,
        optimiser: Option<Optimiser>,
        with_names: bool,
    ) -> Result<Unit, Failed> {
        let sources = self.load_only_sources(inputs)?;
        let units: Vec<Unit> =
            self.read(&sources, scope, with_names)?.into_iter().map(|compiled| compiled.unit).collect();
        self.check_parts(&sources, units.iter(), &Binaries::default())?;
        Ok(match optimiser {
            Some(optimiser) => optimiser.run(units, &Binaries::default(), &mut self.timings, None),
            None => ir::merge(units),
        })
    }

    fn observe_sources(&mut self, sources: &[Source], scope: Scope) -> Result<Observed<'a>, Failed> {
        let observed =
            |Compiled { unit, outline, .. }| ObservedUnit { outline: outline.unwrap_or_default(), front: unit };
        let units = self.read(sources, scope, true)?.into_iter().map(observed).collect();
        Ok(Observed { sources: self.sources, units, built: Vec::new(), passes: Vec::new(), executable: None })
    }

    /// Runs the front ends, and keeps each unit's functions in it.
    fn read(&mut self, sources: &[Source], scope: Scope, is_observed: bool) -> Result<Vec<Compiled>, Failed> {
        let front_ends = self.front_ends(scope, is_observed);
        let read = |(): &mut (), &source| {
            let mut functions = Vec::new();
            let mut compiled = front_ends.compile(source, &mut |function| functions.push(function));
            compiled.unit.functions = functions;
            compiled
        };
        let compiled = parallel::map_on_large_stacks(self.options.threads, sources.iter(), || (), read);
        self.timings.end_phase("front end");
        self.accept(compiled)
    }

    fn front_ends(&self, scope: Scope, is_observed: bool) -> FrontEnds<'a> {
        FrontEnds { sources: self.sources, options: self.options, scope, is_observed, only_checks: false }
    }

    /// Takes what the front ends have to say, and fails if any of it is an error.
    fn accept(&mut self, mut compiled: Vec<Compiled>) -> Result<Vec<Compiled>, Failed> {
        let first = self.diagnostics.len();
        for unit in &mut compiled {
            self.dependencies.append(&mut unit.dependencies);
            for mut diagnostic in unit.diagnostics.drain(..) {
                if !diagnostic.is_error() && self.options.warnings == Warnings::None {
                    continue;
                }
                if !diagnostic.is_error() && self.options.warnings_are_errors {
                    diagnostic = Diagnostic { severity: Severity::Error, ..diagnostic }
                        .note("`-Werror` makes this warning an error");
                }
                self.diagnostics.push(diagnostic);
            }
        }
        if self.diagnostics[first..].iter().any(Diagnostic::is_error) { Err(Failed) } else { Ok(compiled) }
    }

    fn backend(&self, scope: Scope, record: Record) -> x64::Options {
        let Options { optimise, features, verify, .. } = *self.options;
        x64::Options {
            optimise,
            target: Target { features },
            position_independent: scope == Scope::Unit,
            verify,
            record,
        }
    }

    /// Runs the back end on a whole unit.
    fn generate(&mut self, mut unit: Unit, sources: &[Source], scope: Scope, record: Record) -> Built {
        if scope == Scope::Unit && !sources.iter().all(Source::is_c) {
            library::carry_private_members(&LIBRARY, &mut unit);
        }
        let quads: usize = unit.functions.iter().map(|function| function.quads.len()).sum();
        let (threads, backend) = (self.options.threads.min(1 + quads / QUADS_PER_THREAD), self.backend(scope, record));
        let code = parallel::map(threads, unit.functions.iter(), || Backend::new(backend), compile_function);
        self.timings.end_phase("back end");
        Built { unit, code }
    }

    fn pack<'b>(&self, source: Source<'b>, built: &'b Built) -> klc_elf::Object<'b> {
        let mut object = emit::object(&source.file.name, &built.unit, &built.code);
        if self.options.debug {
            emit::debug::describe(&mut object, self.sources, &built.unit, &built.code);
        }
        object
    }

    fn link(
        &mut self,
        sources: &[Source],
        built: &[Built],
        binaries: Binaries,
        map: bool,
    ) -> Result<Executable, Failed> {
        let own = sources.iter().zip(built).map(|(&source, built)| self.pack(source, built));
        let objects: Vec<_> = own.chain(binaries.objects).collect();
        let inputs = Inputs { objects: &objects, archives: &binaries.archives, library: Some(&LIBRARY) };
        let linked = klc_elf::link(inputs, LinkOptions { strip: self.options.strip, map });
        self.timings.end_phase("link");
        linked.map_err(|errors| {
            let units: Vec<&Unit> = built.iter().map(|built| &built.unit).collect();
            self.diagnostics.extend(errors.iter().map(|error| link::explain(error, &units, self.sources)));
            Failed
        })
    }
}

fn compile_function(backend: &mut Backend, function: &Function) -> MachineCode {
    let _suspect = bug::Suspect(function.pos);
    backend.compile(function)
}
