//! From quads to machine code, and from that to objects in memory.

use klc_elf::{OutputKind, Strip, dwarf};
use rustc_hash::FxHashSet;

use super::front::Source;
use super::load::Binaries;
use super::system::binding;
use super::{Build, Failed, Language, LibraryParts, Options, Scope, link, stream};
use crate::diagnostic::Diagnostic;
use crate::emit::debug::Origin;
use crate::emit::trace::Tracing;
use crate::ir::{self, Detail, Function, Linkage, Unit};
use crate::outline::Compiled;
use crate::show::Built;
use crate::target::Target;
use crate::x64::{self, Addressing, Backend, MachineCode, Record};
use crate::{bug, emit, library, parallel};

/// Fewer quads than this are compiled before another thread would have started.
const QUADS_PER_THREAD: usize = 1500;

impl Build<'_> {
    /// Runs the back end on whole units.
    pub(super) fn generate(
        &mut self,
        units: Vec<Unit>,
        sources: &[Source],
        scope: Scope,
        record: Record,
    ) -> Result<Vec<Built>, Failed> {
        let (backend, mut built) = (self.backend(scope, record), Vec::new());
        for mut unit in units {
            if carries_library(sources, scope) || scope == Scope::Unit && has_inlined_table(&unit) {
                library::carry_private_members(self.options.built_in_library(), &mut unit);
            }
            let addressing = binding::address(&mut unit, self.options, scope);
            let code = compile_unit(&unit, addressing, backend, self.options.threads);
            built.push(Built { unit, code });
        }
        self.timings.end_phase("back end");
        self.accept_code(&mut built)?;
        Ok(built)
    }

    /// Takes what the back end has to say of inline assembly, and fails if any of it is an error.
    fn accept_code(&mut self, built: &mut [Built]) -> Result<(), Failed> {
        let (first, mut seen) = (self.diagnostics.len(), FxHashSet::default());
        for code in built.iter_mut().flat_map(|built| &mut built.code) {
            for diagnostic in code.diagnostics.drain(..) {
                // Inlining makes many copies of one statement.
                let is_new = seen.insert((diagnostic.span.start, diagnostic.message.clone()));
                if is_new && (diagnostic.is_error() || !self.options.warnings.are_silenced) {
                    self.diagnostics.push(diagnostic);
                }
            }
        }
        if self.diagnostics[first..].iter().any(Diagnostic::is_error) { Err(Failed) } else { Ok(()) }
    }

    /// Whether no phase needs to see a whole unit.
    pub(super) fn can_stream(&self, sources: &[Source], scope: Scope) -> bool {
        // How code reaches a symbol then depends on the symbol's last declaration.
        let is_shared = binding::is_for_shared_library(self.options, scope);
        sources.is_empty() || !(self.options.optimise || is_shared || carries_library(sources, scope))
    }

    pub(super) fn compile_streaming(
        &mut self,
        sources: &[Source],
        scope: Scope,
        binaries: &Binaries,
    ) -> Result<Vec<Built>, Failed> {
        let (record, keeps_quads) = (self.record(), self.options.debug);
        let (front_ends, backend, threads) =
            (self.front_ends(scope, Detail::Code), self.backend(scope, record), self.options.threads);
        let compile = |backend: &mut Backend, function: &Function| {
            // Only a debugger needs the quads afterwards.
            (
                compile_function(backend, function, &Addressing::default()),
                keeps_quads.then(|| Box::new(function.clone())),
            )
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
        let mut built: Vec<Built> = self.accept(compiled)?.into_iter().zip(functions).map(assemble).collect();
        self.accept_code(&mut built)?;
        let units: Vec<&Unit> = built.iter().map(|built| &built.unit).collect();
        link::check_parts(sources, &units, binaries).map_err(|error| self.fail(error))?;
        Ok(built)
    }

    pub(super) fn record(&self) -> Record {
        if self.describes_frames() { Record::Debug } else { Record::Nothing }
    }

    fn describes_frames(&self) -> bool {
        self.options.debug || self.options.unwind_tables || self.tracing.is_some()
    }

    /// A program that klc runs has backtraces, and so has KL with `-g`. C with `-g` must do just what it does without.
    pub(super) fn tracing_for(&self, sources: &[Source]) -> Option<Tracing> {
        let has_kl = sources.iter().any(|source| source.language == Language::Kl);
        if self.options.link.strip != Strip::Nothing
            || self.options.link.kind == OutputKind::Shared
            || self.options.library != LibraryParts::ALL
        {
            None
        } else if self.options.backtraces && !sources.iter().all(|source| source.language == Language::Kl) {
            Some(Tracing::PanicsAndSignals)
        } else if has_kl && (self.options.backtraces || self.options.debug) {
            Some(Tracing::Panics)
        } else {
            None
        }
    }

    fn backend(&self, scope: Scope, record: Record) -> x64::Options {
        let Options { optimise, features, verify, .. } = *self.options;
        x64::Options {
            optimise,
            target: Target { features },
            position_independent: scope == Scope::Unit || self.options.system.is_some(),
            verify,
            record,
        }
    }

    /// An object for each unit. There is a unit for each source, unless the optimiser has merged them all.
    pub(super) fn pack_all<'b>(&self, sources: &[Source<'b>], built: &'b [Built]) -> Vec<klc_elf::Object<'b>> {
        match built {
            [merged] => vec![self.pack(sources, merged)],
            _ => sources.iter().zip(built).map(|(&source, built)| self.pack(&[source], built)).collect(),
        }
    }

    pub(super) fn pack<'b>(&self, sources: &[Source<'b>], built: &'b Built) -> klc_elf::Object<'b> {
        let mut object = emit::object(&sources[0].file.name, &built.unit, &built.code);
        if self.describes_frames() {
            emit::debug::describe_frames(&mut object, &built.code);
        }
        if self.tracing.is_some() {
            emit::trace::describe_functions(&mut object, &built.unit, &built.code);
        }
        if self.options.debug {
            let origins: Vec<Origin> = sources.iter().map(origin).collect();
            let paths = &self.options.debug_paths;
            emit::debug::describe(&mut object, self.sources, paths, &origins, &built.unit, &built.code);
        }
        object
    }
}

fn origin<'a>(source: &Source<'a>) -> Origin<'a> {
    let language = if source.language == Language::Kl { dwarf::Language::Kl } else { dwarf::Language::C };
    Origin { name: &source.file.name, language }
}

/// An object of KL or quads has to carry the private parts of the library that it uses.
fn carries_library(sources: &[Source], scope: Scope) -> bool {
    scope == Scope::Unit && !sources.iter().all(Source::is_c)
}

/// So does one of C into which a function such as `isspace` has been inlined.
fn has_inlined_table(unit: &Unit) -> bool {
    unit.symbols.iter().any(|symbol| library::private_member(&symbol.name).is_some())
}

/// The leaves of the call graph go first, so that their callers know which registers they spare.
fn compile_unit(unit: &Unit, mut addressing: Addressing, options: x64::Options, threads: usize) -> Vec<MachineCode> {
    let compile_all = |functions: Vec<&Function>, addressing: &Addressing| {
        let quads: usize = functions.iter().map(|function| function.quads.len()).sum();
        let compile = |backend: &mut Backend, function| compile_function(backend, function, addressing);
        parallel::map(
            threads.min(1 + quads / QUADS_PER_THREAD),
            functions.into_iter(),
            || Backend::new(options),
            compile,
        )
    };
    let is_leaf = |function: &&Function| {
        options.optimise && unit.symbols[function.symbol].linkage == Linkage::Local && x64::calls_nothing(function)
    };
    let (leaves, others) = unit.functions.iter().partition(is_leaf);
    let leaves = compile_all(leaves, &addressing);
    addressing.clobbers = leaves.iter().map(|code| (code.symbol, code.clobbers)).collect();
    let (mut leaves, mut others) = (leaves.into_iter(), compile_all(others, &addressing).into_iter());
    let next = |function: &Function| {
        if addressing.clobbers.contains_key(&function.symbol) { leaves.next() } else { others.next() }
    };
    unit.functions.iter().filter_map(next).collect()
}

fn compile_function(backend: &mut Backend, function: &Function, addressing: &Addressing) -> MachineCode {
    let _suspect = bug::Suspect(function.pos);
    backend.compile_with(function, addressing)
}
