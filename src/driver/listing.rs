//! Observes as much of a build as each listing needs, and shows it.

use super::{Build, Failed, Input, Options, Scope, Warnings, output};
use crate::diagnostic::Diagnostic;
use crate::show::{self, ExploreOptions, Stage, Syntax};
use crate::source::Span;

impl Build<'_> {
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
        let options = Options { optimise: !optimised, warnings: Warnings::None, ..self.options.clone() };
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
}
