//! Observes as much of a build as each listing needs, and shows it.

use klc_elf::LinkOptions;

use super::front::Source;
use super::whole::Optimiser;
use super::{Build, Failed, Input, Options, Scope, output};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Detail, Unit};
use crate::outline::Compiled;
use crate::show::{self, ExploreOptions, Observed, ObservedUnit, Stage, Syntax};
use crate::source::Span;
use crate::x64::Record;

impl<'a> Build<'a> {
    /// `--emit`
    pub fn listing(
        &mut self,
        inputs: Vec<Input>,
        scope: Scope,
        stage: Stage,
        style: show::Options,
    ) -> Result<String, Failed> {
        let observed = match stage {
            Stage::Quads => return self.saved_quads(inputs, scope, false),
            Stage::Opt if !style.passes => return self.saved_quads(inputs, scope, true),
            Stage::Tokens | Stage::Ast => self.observe_front_ends(inputs, scope)?,
            _ => self.observe(inputs, scope, stage == Stage::Opt)?,
        };
        Ok(show::listing(stage, &observed, style))
    }

    /// `-S`
    pub fn assembly(&mut self, input: Input, syntax: Syntax) -> Result<String, Failed> {
        let name = input.name.clone();
        let observed = self.observe(vec![input], Scope::Unit, false)?;
        if observed.units.is_empty() {
            return Err(self.fail(Diagnostic::error(Span::NONE, format!("`{name}` needs no compiling to assembly"))));
        }
        Ok(show::assembly_file(&observed.built[0], self.sources, syntax))
    }

    /// `klc explore`
    pub fn explore(&mut self, inputs: Vec<Input>, syntax: Syntax, trace: bool) -> Result<String, Failed> {
        let optimised = self.options.optimise;
        let chosen = self.observe(inputs.clone(), Scope::Program, true)?;
        // The first build has given the warnings.
        let mut options = Options { optimise: !optimised, ..self.options.clone() };
        options.warnings.are_silenced = true;
        let mut build = Build::new(self.sources, &options);
        let other = build
            .observe(inputs, Scope::Program, true)
            .inspect_err(|_| self.diagnostics.append(&mut build.diagnostics))?;
        let (plain, fast) = if optimised { (&other, &chosen) } else { (&chosen, &other) };
        let cannot_trace =
            |error| Diagnostic::error(Span::NONE, format!("cannot trace the program: {}", output::describe(&error)));
        show::explore(plain, fast, ExploreOptions { syntax, optimised, trace })
            .map_err(|error| self.fail(cannot_trace(error)))
    }

    /// Just what the front ends make, with their outlines.
    pub fn observe_front_ends(&mut self, inputs: Vec<Input>, scope: Scope) -> Result<Observed<'a>, Failed> {
        let (sources, _) = self.load(inputs)?;
        self.observe_sources(&sources, scope)
    }

    /// A build with everything recorded. Only a [`Scope::Program`] is linked. Passes take much memory to record.
    pub fn observe(&mut self, inputs: Vec<Input>, scope: Scope, with_passes: bool) -> Result<Observed<'a>, Failed> {
        let (sources, binary_inputs) = self.load(inputs)?;
        let binaries = self.read_binaries(&binary_inputs)?;
        let mut observed = self.observe_sources(&sources, scope)?;
        let mut units: Vec<Unit> = observed.units.iter().map(|unit| unit.front.clone()).collect();
        if let Some(optimiser) = Optimiser::new(self.options, scope) {
            units =
                vec![optimiser.run(units, &binaries, &mut self.timings, with_passes.then_some(&mut observed.passes))];
        }
        observed.built = self.generate(units, &sources, scope, Record::Listing);
        if scope == Scope::Program {
            // A part of a program is worth showing too, so what stops the link is only a warning.
            let first = self.diagnostics.len();
            observed.executable = self
                .link(&sources, &observed.built, binaries, &LinkOptions { map: true, ..self.options.link.clone() })
                .ok();
            self.diagnostics[first..].iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        }
        Ok(observed)
    }

    fn observe_sources(&mut self, sources: &[Source], scope: Scope) -> Result<Observed<'a>, Failed> {
        let observed =
            |Compiled { unit, outline, .. }| ObservedUnit { outline: outline.unwrap_or_default(), front: unit };
        let units = self.read(sources, scope, Detail::Names)?.into_iter().map(observed).collect();
        Ok(Observed { sources: self.sources, units, built: Vec::new(), passes: Vec::new(), executable: None })
    }
}
