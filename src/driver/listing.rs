//! Observes as much of a build as each listing needs, and shows it.

use klc_elf::LinkOptions;

use super::front::Source;
use super::whole::Optimiser;
use super::{Build, Failed, Input, InputKind, Options, Scope, assembly};
use crate::diagnostic::{Diagnostic, Severity};
use crate::host::describe;
use crate::ir::{Detail, Unit};
use crate::outline::Compiled;
use crate::show::{self, ExploreOptions, Form, GivenFile, Observed, ObservedUnit, Omitted, Stage, Syntax};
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
        let is_machine_code = matches!(stage, Stage::Asm | Stage::Bytes | Stage::Elf);
        if !is_machine_code && !inputs.iter().any(has_front_end) {
            let error = Diagnostic::error(Span::NONE, "only KL and C go through that stage");
            return Err(self.fail(error.help("assembly and ELF files have the stages `asm`, `bytes` and `elf`")));
        }
        let observed = match stage {
            _ if is_lone_file(&inputs) => self.observe_file(inputs)?,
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
        self.explore_as(Form::Page, inputs, syntax, trace)
    }

    /// The JSON that the page's `show` takes, with enough in it for `panes`, a list such as `source,quads,bytes`.
    pub fn explore_data(&mut self, inputs: Vec<Input>, syntax: Syntax, panes: &str) -> Result<String, Failed> {
        self.explore_as(Form::Data(Omitted::all_but(panes)), inputs, syntax, false)
    }

    fn explore_as(&mut self, form: Form, inputs: Vec<Input>, syntax: Syntax, trace: bool) -> Result<String, Failed> {
        let title = &inputs.first().map(|input| input.name.clone()).unwrap_or_default();
        let options = ExploreOptions { form, title, syntax, optimised: self.options.optimise, trace };
        if !inputs.iter().any(has_front_end) {
            let is_object = |input: &Input| GivenFile::new(input.bytes.clone()).is_ok_and(|file| file.is_relocatable());
            // An object must be linked before it can run.
            let observed = match is_lone_file(&inputs) && !(trace && is_object(&inputs[0])) {
                true => self.observe_file(inputs)?,
                false => self.observe(inputs, Scope::Program, false)?,
            };
            return self.page(&observed, &observed, options);
        }
        let optimised = self.options.optimise;
        let chosen = self.observe(inputs.clone(), Scope::Program, true)?;
        // The first build has given the warnings.
        let mut other_level = Options { optimise: !optimised, ..self.options.clone() };
        other_level.warnings.are_silenced = true;
        let mut build = Build::new(self.sources, &other_level);
        let other = build
            .observe(inputs, Scope::Program, true)
            .inspect_err(|_| self.diagnostics.append(&mut build.diagnostics))?;
        let (plain, fast) = if optimised { (&other, &chosen) } else { (&chosen, &other) };
        self.page(plain, fast, options)
    }

    fn page(&mut self, plain: &Observed, fast: &Observed, options: ExploreOptions) -> Result<String, Failed> {
        let verb = if options.trace { "trace" } else { "show" };
        show::explore(plain, fast, options).map_err(|error| {
            self.fail(Diagnostic::error(Span::NONE, format!("cannot {verb} the program: {}", describe(&error))))
        })
    }

    /// An ELF file of any kind, as it is.
    fn observe_file(&mut self, mut inputs: Vec<Input>) -> Result<Observed<'a>, Failed> {
        let given = vec![self.given_file(inputs.remove(0))?];
        Ok(Observed { given, ..self.observe_sources(&[], Scope::Unit)? })
    }

    fn given_file(&mut self, input: Input) -> Result<GivenFile, Failed> {
        let cannot_show = |why| Diagnostic::error(Span::NONE, format!("cannot show `{}`: {why}", input.name));
        GivenFile::new(input.bytes).map_err(|why| self.fail(cannot_show(why)))
    }

    /// Puts an object in place of each assembly file, and gives all the objects for showing.
    fn observe_objects(&mut self, inputs: &mut [Input], scope: Scope) -> Result<Vec<GivenFile>, Failed> {
        let mut given = Vec::new();
        for input in inputs {
            let mut statements = Vec::new();
            if matches!(input.kind, InputKind::Source(language) if language.is_assembly()) {
                let source = self.load_source(input.clone())?;
                let object = self.assemble_in_detail(source, scope, Detail::Names)?;
                (input.kind, input.bytes) = (InputKind::Object, object.to_elf());
                statements = assembly::statements(&object);
            }
            if input.kind == InputKind::Object {
                given.push(self.given_file(input.clone())?.with_statements(statements));
            }
        }
        Ok(given)
    }

    /// Just what the front ends make, with their outlines.
    pub fn observe_front_ends(&mut self, inputs: Vec<Input>, scope: Scope) -> Result<Observed<'a>, Failed> {
        let (sources, _) = self.load(inputs)?;
        self.observe_sources(&sources, scope)
    }

    /// A build with everything recorded. Only a [`Scope::Program`] is linked. Passes take much memory to record.
    pub fn observe(&mut self, mut inputs: Vec<Input>, scope: Scope, with_passes: bool) -> Result<Observed<'a>, Failed> {
        // The objects that are shown come first among those that are linked.
        inputs.sort_by_key(|input| input.kind == InputKind::WholeArchive);
        let given = self.observe_objects(&mut inputs, scope)?;
        let (sources, binary_inputs) = self.load(inputs)?;
        let binaries = match scope {
            Scope::Program => self.read_all_binaries(&binary_inputs)?,
            Scope::Unit => self.read_binaries(&binary_inputs)?,
        };
        let mut observed = Observed { given, ..self.observe_sources(&sources, scope)? };
        let mut units: Vec<Unit> = observed.units.iter().map(|unit| unit.front.clone()).collect();
        if let Some(optimiser) = Optimiser::new(self.options, scope).filter(|_| !units.is_empty()) {
            units =
                vec![optimiser.run(units, &binaries, &mut self.timings, with_passes.then_some(&mut observed.passes))];
        }
        observed.built = self.generate(units, &sources, scope, Record::Listing)?;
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
        let units = self.read(sources, scope, Detail::Types)?.into_iter().map(observed).collect();
        Ok(Observed {
            sources: self.sources,
            units,
            built: Vec::new(),
            passes: Vec::new(),
            given: Vec::new(),
            executable: None,
        })
    }
}

fn has_front_end(input: &Input) -> bool {
    matches!(input.kind, InputKind::Source(language) if !language.is_assembly())
}

fn is_lone_file(inputs: &[Input]) -> bool {
    matches!(inputs, [Input { kind: InputKind::Object, .. }])
}
