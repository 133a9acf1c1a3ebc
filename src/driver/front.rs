//! Runs the front end that a file's language needs.

use super::{Language, Options, Scope, Warnings, library_file};
use crate::c::preprocess::{self, Style};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Detail, FunctionSink};
use crate::outline::Compiled;
use crate::source::{SourceFile, Sources, Span};
use crate::target::{Features, Target};
use crate::{c, kl};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a SourceFile,
    pub language: Language,
}

impl Source<'_> {
    pub fn is_c(&self) -> bool {
        matches!(self.language, Language::C | Language::PreprocessedC)
    }
}

/// What every front end of one build is told.
#[derive(Clone, Copy)]
pub struct FrontEnds<'a> {
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub scope: Scope,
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
            Language::C | Language::PreprocessedC => self.c(source, &mut checked_sink),
            Language::Quads => self.quads(source, &mut checked_sink),
            Language::Assembly | Language::AssemblyWithMacros => unreachable!("assembly is loaded as an object"),
        }
    }

    fn detail(&self) -> Detail {
        match (self.options.debug, self.is_observed) {
            (true, _) => Detail::Debug,
            (_, true) => Detail::Names,
            _ => Detail::Code,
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
        let options =
            kl::Options { library: library_file, detail: self.detail(), outline: self.is_observed, goal, directories };
        kl::compile(self.sources, source.file, &options, sink)
    }

    fn c(&self, source: Source, sink: FunctionSink) -> Compiled {
        let dialect = self.options.dialect;
        let options = c::Options {
            library: library_file,
            detail: self.detail(),
            outline: self.is_observed,
            preprocess: self.preprocessor_options(source.language),
            wrap_signed: dialect.signed_arithmetic_wraps,
            strict_aliasing: !dialect.any_types_alias,
            common: dialect.common_symbols,
            gnu89_inline: dialect.gnu_inline,
            rounding_math: dialect.rounding_math,
            permissive: dialect.permissive,
            all_warnings: self.options.warnings == Warnings::All,
        };
        c::compile(self.sources, source.file, &options, sink)
    }

    fn preprocessor_options(&self, language: Language) -> preprocess::Options {
        let preprocessed = language == Language::PreprocessedC;
        preprocess::Options { optimise: self.options.optimise, preprocessed, ..self.options.preprocessor.clone() }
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
