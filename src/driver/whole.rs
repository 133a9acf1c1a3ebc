//! Shows the optimiser the whole program: every unit at once, and the library beside them.

use std::sync::Mutex;

use klc_elf::OutputKind;
use rustc_hash::FxHashSet;

use super::load::Binaries;
use super::system::binding;
use super::timings::Timings;
use super::{Build, Failed, LibraryParts, Options, Scope};
use crate::ir::{self, Attributes, Linkage, Unit, Visibility};
use crate::library::Importer;
use crate::opt::{self, Snapshot};
use crate::show::PassRecord;
use crate::target::Target;

impl Build<'_> {
    /// The units as one that is optimised, or as they are if there is no optimiser.
    pub(super) fn optimise(
        &mut self,
        mut units: Vec<Unit>,
        optimiser: Option<Optimiser>,
        binaries: &Binaries,
    ) -> Result<Vec<Unit>, Failed> {
        if self.tracing.is_some() {
            for function in units.iter_mut().flat_map(|unit| &mut unit.functions) {
                function.inlined = Some(Vec::new());
            }
        }
        let units = match optimiser {
            None => return Ok(units),
            // Only the linker knows what a name means then, so no unit may see into another or into the library.
            Some(optimiser) if self.options.link.redirects_names() => {
                let optimiser = Optimiser { scope: Scope::Unit, uses_library: false, ..optimiser };
                units.into_iter().map(|unit| optimiser.run(vec![unit], binaries, &mut self.timings, None)).collect()
            }
            Some(optimiser) => vec![optimiser.run(units, binaries, &mut self.timings, None)],
        };
        self.report_forbidden_calls(&units)?;
        Ok(units)
    }

    fn report_forbidden_calls(&mut self, units: &[Unit]) -> Result<(), Failed> {
        if self.forbidden_calls.is_empty() {
            return Ok(());
        }
        let mut calls = FxHashSet::default();
        for unit in units {
            let made = unit.functions.iter().flat_map(ir::Function::calls);
            calls.extend(made.map(|(pos, callee)| (pos, unit.symbols[callee].name.to_string())));
        }
        let mut result = Ok(());
        for call in std::mem::take(&mut self.forbidden_calls) {
            if calls.remove(&(call.pos, call.callee)) {
                if call.complaint.is_error() {
                    result = Err(Failed);
                }
                self.diagnostics.push(call.complaint);
            }
        }
        result
    }
}

#[derive(Clone, Copy)]
pub struct Optimiser<'a> {
    options: &'a Options,
    scope: Scope,
    uses_library: bool,
}

impl<'a> Optimiser<'a> {
    /// `None` at `-O0`.
    pub fn new(options: &'a Options, scope: Scope) -> Option<Optimiser<'a>> {
        let uses_library = !options.dialect.no_builtins && options.library == LibraryParts::ALL;
        options.optimise.then_some(Optimiser { options, scope, uses_library })
    }

    pub fn without_library(self) -> Optimiser<'a> {
        Optimiser { uses_library: false, ..self }
    }

    /// With `passes`, it records each of the user's functions before the first pass, and after each that changes it.
    pub fn run(
        self,
        units: Vec<Unit>,
        binaries: &Binaries,
        timings: &mut Timings,
        passes: Option<&mut Vec<PassRecord>>,
    ) -> Unit {
        let mut unit = self.merge(units, binaries);
        let records = Mutex::new(Vec::new());
        let record = |name, function: &ir::Function| {
            if !function.attributes.contains(Attributes::LIBRARY) {
                records.lock().expect("recording does not panic").push(PassRecord { name, function: function.clone() });
            }
        };
        let observer = |snapshot: Snapshot| record(snapshot.pass, snapshot.function);
        unit.functions.iter().filter(|_| passes.is_some()).for_each(|function| record("front end", function));
        let options = opt::Options {
            threads: if passes.is_some() { 1 } else { self.options.threads },
            is_whole_program: self.scope == Scope::Program
                && binaries.objects.is_empty()
                && !binaries.has_archives()
                && !self.options.link.exports("main")
                && self.options.link.roots().next().is_none(),
            target: Target { features: self.options.features },
            // A kernel or a boot loader may not have saved the wider registers.
            dispatches: !self.options.dialect.is_freestanding,
            verify: self.options.verify,
            time: self.options.timings,
            observer: passes.is_some().then_some(&observer),
            goal: self.options.goal,
            inlines: !self.options.dialect.no_inlining,
            disabled_passes: &self.options.disabled_passes,
        };
        let defined = binaries.names(true);
        let is_defined_outside =
            |name: &str| defined.contains(name) || binaries.archives.iter().any(|archive| archive.defines(name));
        let importer = || Importer::new(self.options.built_in_library(), &unit, &is_defined_outside);
        let built_in: &mut dyn opt::Host = match (self.uses_library, self.scope) {
            (false, _) => &mut opt::NoLibrary,
            (true, Scope::Program) => &mut importer(),
            // An object may be linked with another C library, or with a later release of this one.
            (true, Scope::Unit) => &mut opt::PortableLibrary(importer()),
        };
        let knows_standard = !self.options.dialect.no_builtins && !self.options.link.redirects_names();
        let is_object = self.uses_library && self.scope == Scope::Unit;
        let times = if (self.options.system.is_some() || is_object) && knows_standard {
            opt::optimise(
                &mut unit,
                &options,
                &mut opt::ForeignLibrary { helpers: built_in, is_own: &is_defined_outside },
            )
        } else {
            opt::optimise(&mut unit, &options, built_in)
        };
        timings.end_phase("optimise");
        times.into_iter().for_each(|(pass, time)| timings.add_part(pass, time));
        passes.into_iter().zip(records.into_inner()).for_each(|(passes, records)| *passes = records);
        unit
    }

    fn merge(self, units: Vec<Unit>, binaries: &Binaries) -> Unit {
        let mut unit = ir::merge(units);
        let mut named = binaries.names(false);
        named.extend(self.options.link.roots());
        // Without an entry there is no program, but someone may still want to see the functions' listings.
        let has_entry =
            ["main", "_start"].iter().any(|&name| named.contains(name) || unit.find_definition(name).is_some());
        // What an archive's members refer to is unknown until they are chosen.
        let is_shared = self.options.link.kind == OutputKind::Shared;
        if self.scope == Scope::Program && (has_entry || is_shared) && !binaries.has_archives() {
            let (library, exported) = (self.options.built_in_library(), self.exported_names(&unit, binaries));
            unit.hide_unless(|name| {
                name == "_start"
                    || library.imports(name)
                    || named.contains(name)
                    || exported.contains(name)
                    || self.options.link.is_implicit_root(name)
            });
        }
        binding::mark_interposable(&mut unit, self.options, self.scope);
        unit.resolve_aliases();
        unit
    }

    /// The unit's definitions that other modules can reach at run time.
    fn exported_names(self, unit: &Unit, binaries: &Binaries) -> FxHashSet<Box<str>> {
        let mut names = FxHashSet::default();
        if self.options.link.kind.is_dynamic() {
            for symbol in unit.definitions().map(|id| &unit.symbols[id]) {
                let is_visible = symbol.linkage != Linkage::Local && symbol.visibility <= Visibility::Protected;
                let is_wanted = || binaries.shared.iter().any(|library| library.mentions(&symbol.name));
                if is_visible && (self.options.link.exports(&symbol.name) || is_wanted()) {
                    names.insert(symbol.name.clone());
                }
            }
        }
        names
    }
}
