//! From source to quads: runs the front end that a file's language needs.

use super::load::Binaries;
use super::system::binding;
use super::{Build, Failed, Language, Options, Scope, library_file, link, prototypes};
use crate::c::preprocess::{self, Style};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Detail, FunctionSink, Unit};
use crate::outline::{Compiled, Passing};
use crate::source::{SourceFile, Sources, Span};
use crate::target::{Features, Target};
use crate::{c, kl, parallel};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a SourceFile,
    pub language: Language,
}

impl Source<'_> {
    pub fn is_c(&self) -> bool {
        matches!(self.language, Language::C | Language::CHeader | Language::PreprocessedC)
    }
}

impl<'a> Build<'a> {
    /// A unit of quads for each source.
    pub(super) fn lower(
        &mut self,
        sources: &[Source],
        scope: Scope,
        detail: Detail,
        binaries: &Binaries,
    ) -> Result<Vec<Unit>, Failed> {
        let units: Vec<Unit> = self.read(sources, scope, detail)?.into_iter().map(|compiled| compiled.unit).collect();
        link::check_parts(sources, &units.iter().collect::<Vec<_>>(), binaries).map_err(|error| self.fail(error))?;
        Ok(units)
    }

    pub(super) fn check_sources(&mut self, sources: &[Source]) -> Result<(), Failed> {
        let front_ends = FrontEnds { only_checks: true, ..self.front_ends(Scope::Program, Detail::Code) };
        let check = |(): &mut (), &source| front_ends.compile(source, &mut drop);
        let compiled = parallel::map_on_large_stacks(self.options.threads, sources.iter(), || (), check);
        self.timings.end_phase("front end");
        self.accept(compiled).map(drop)
    }

    pub(super) fn preprocess_source(&mut self, source: Source, style: Style) -> Result<Vec<u8>, Failed> {
        if !source.is_c() && source.language != Language::AssemblyWithMacros {
            let message = format!("cannot preprocess `{}`: it is not C", source.file.name);
            return Err(self.fail(Diagnostic::error(Span::NONE, message)));
        }
        let front_ends = self.front_ends(Scope::Unit, Detail::Code);
        let (text, compiled) = parallel::with_large_stack(|| front_ends.preprocess(source, style));
        self.timings.end_phase("preprocess");
        self.accept(vec![compiled]).map(|_| text)
    }

    /// Runs the front ends, and keeps each unit's functions in it.
    pub(super) fn read(&mut self, sources: &[Source], scope: Scope, detail: Detail) -> Result<Vec<Compiled>, Failed> {
        let front_ends = self.front_ends(scope, detail);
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

    pub(super) fn front_ends(&self, scope: Scope, detail: Detail) -> FrontEnds<'a> {
        let is_observed = detail > Detail::Code;
        let detail = match self.options.debug {
            true if self.options.optimise && !is_observed => Detail::Tracked,
            true => Detail::Debug,
            false => detail,
        };
        FrontEnds { sources: self.sources, options: self.options, scope, detail, is_observed, only_checks: false }
    }

    /// Takes what the front ends have to say, and fails if any of it is an error.
    pub(super) fn accept(&mut self, mut compiled: Vec<Compiled>) -> Result<Vec<Compiled>, Failed> {
        let first = self.diagnostics.len();
        for unit in &mut compiled {
            self.dependencies.append(&mut unit.dependencies);
            self.forbidden_calls.append(&mut unit.forbidden_calls);
            self.diagnostics.append(&mut unit.diagnostics);
        }
        if !self.diagnostics[first..].iter().any(Diagnostic::is_error) {
            self.diagnostics.extend(prototypes::contradictions(&compiled, self.has_all_definitions));
        }
        if self.diagnostics[first..].iter().any(Diagnostic::is_error) { Err(Failed) } else { Ok(compiled) }
    }
}

/// What every front end of one build is told.
#[derive(Clone, Copy)]
pub struct FrontEnds<'a> {
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub scope: Scope,
    pub detail: Detail,
    /// Whether people will read the result, so that it needs names and an outline.
    pub is_observed: bool,
    /// Whether the quads will be thrown away.
    pub only_checks: bool,
}

impl FrontEnds<'_> {
    pub fn compile(&self, source: Source, sink: FunctionSink) -> Compiled {
        let mut checked_sink = |function: ir::Function| {
            if self.options.verify {
                let _suspect = crate::bug::Suspect(function.pos);
                ir::verify(&function).unwrap_or_else(|fault| {
                    panic!("the front end made bad quads at {:?}: {fault}", self.sources.location(fault.pos))
                });
            }
            sink(function);
        };
        match source.language {
            Language::Kl => self.kl(source, &mut checked_sink),
            Language::C | Language::CHeader | Language::PreprocessedC => self.c(source, &mut checked_sink),
            Language::Quads => self.quads(source, &mut checked_sink),
            Language::Assembly | Language::AssemblyWithMacros => unreachable!("assembly is loaded as an object"),
        }
    }

    fn kl(&self, source: Source, sink: FunctionSink) -> Compiled {
        let goal = match (&self.options.tests, self.scope) {
            (Some(filter), _) => kl::Goal::Tests { filter: filter.clone() },
            (None, _) if self.only_checks => kl::Goal::Check,
            (None, Scope::Unit) => kl::Goal::Object,
            (None, Scope::Program) if self.is_observed => kl::Goal::Listing,
            (None, Scope::Program) => kl::Goal::Executable,
        };
        let directories = self.options.preprocessor.include_directories.clone();
        let platform = match self.options.system {
            None => kl::Platform::Static,
            Some(_) if binding::is_for_shared_library(self.options, self.scope) => kl::Platform::SharedLibrary,
            Some(_) => kl::Platform::System,
        };
        let options = kl::Options {
            library: library_file,
            detail: self.detail,
            outline: self.is_observed,
            goal,
            platform,
            directories,
        };
        let mut compiled = kl::compile(self.sources, source.file, &options, sink);
        let found = std::mem::take(&mut compiled.diagnostics);
        compiled.diagnostics.extend(found.into_iter().filter_map(|diagnostic| self.options.warnings.judge(diagnostic)));
        compiled
    }

    fn c(&self, source: Source, sink: FunctionSink) -> Compiled {
        let options = c::Options {
            library: library_file,
            detail: self.detail,
            outline: self.is_observed,
            can_inline_library: self.scope == Scope::Program && self.options.system.is_none(),
            preprocess: self.preprocessor_options(source.language),
        };
        let mut definitions = Vec::new();
        let compiled = c::compile(self.sources, source.file, &options, &mut |function| {
            definitions.push((function.symbol, Passing::of(&function)));
            sink(function);
        });
        Compiled { definitions, ..compiled }
    }

    fn preprocessor_options(&self, language: Language) -> preprocess::Options {
        let Options { optimise, features, dialect, warnings, ref preprocessor, .. } = *self.options;
        let preprocessed = preprocessor.preprocessed || language == Language::PreprocessedC;
        let is_assembly = language.is_assembly();
        preprocess::Options { optimise, features, dialect, warnings, preprocessed, is_assembly, ..preprocessor.clone() }
    }

    pub fn preprocess(&self, source: Source, style: Style) -> (Vec<u8>, Compiled) {
        let options = self.preprocessor_options(source.language);
        let host = c::host(library_file);
        let (text, finished) =
            preprocess::print(preprocess::Preprocessor::new(self.sources, source.file, &options, host), style);
        (
            text,
            Compiled { diagnostics: finished.diagnostics, dependencies: finished.dependencies, ..Compiled::default() },
        )
    }

    fn quads(&self, source: Source, sink: FunctionSink) -> Compiled {
        let parsed = ir::text::parse(source.file).and_then(|unit| {
            let errors: Vec<Diagnostic> =
                unit.functions.iter().filter_map(|function| self.unsupported_vectors(function)).collect();
            if errors.is_empty() { Ok(unit) } else { Err(errors) }
        });
        match parsed {
            Ok(mut unit) => {
                std::mem::take(&mut unit.functions).into_iter().for_each(sink);
                Compiled { unit, ..Compiled::default() }
            }
            Err(diagnostics) => Compiled { diagnostics, ..Compiled::default() },
        }
    }

    /// Quads that people write may ask more of vectors than the processor has.
    fn unsupported_vectors(&self, function: &ir::Function) -> Option<Diagnostic> {
        let target = Target { features: self.options.features }.within(function);
        let is_lacking = |quad: &ir::Quad| {
            let result = quad.defined().map(|temp| function.temps[temp].ty).filter(|ty| ty.is_vector());
            quad.instruction().is_some_and(|(instruction, _)| !target.has(instruction.features(quad.ty)))
                || quad.ty.is_vector() && !target.supports(quad.op, quad.ty)
                || result.is_some_and(|ty| !target.can_give(quad, ty))
        };
        let (quad, &pos) = function.quads.iter().zip(&function.positions).find(|(quad, _)| is_lacking(quad))?;
        if let Some((instruction, _)) = quad.instruction() {
            let feature = instruction.features(quad.ty).names().last().unwrap_or("avx");
            let error = Diagnostic::error(Span::new(pos, 1), format!("the target has no `{}`", instruction.name()));
            return Some(error.help(format!("add `-m{feature}`")));
        }
        let error = Diagnostic::error(
            Span::new(pos, 1),
            format!("the target has no `{}` for `{}`", quad.op.name(), quad.ty.name()),
        );
        Some(if (Target { features: Features::V3 }).supports(quad.op, quad.ty) {
            error.help("add `-march=x86-64-v3`")
        } else {
            error
        })
    }
}
