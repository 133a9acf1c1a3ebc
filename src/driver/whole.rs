//! Shows the optimiser the whole program: every unit at once, and the library beside them.

use super::link::Binaries;
use super::timings::Timings;
use super::{LIBRARY, Options, Scope};
use crate::ir::{self, Unit};
use crate::show::PassRecord;

#[derive(Clone, Copy)]
pub struct Optimiser<'a> {
    options: &'a Options,
    scope: Scope,
    uses_library: bool,
}

impl<'a> Optimiser<'a> {
    /// `None` at `-O0`.
    pub fn new(options: &'a Options, scope: Scope) -> Option<Optimiser<'a>> {
        // An object may be linked with another C library, or with a later release of this one.
        options.optimise.then_some(Optimiser { options, scope, uses_library: scope == Scope::Program })
    }

    pub fn without_library(self) -> Optimiser<'a> {
        Optimiser { uses_library: false, ..self }
    }

    pub fn run(
        self,
        units: Vec<Unit>,
        binaries: &Binaries,
        timings: &mut Timings,
        _passes: Option<&mut Vec<PassRecord>>,
    ) -> Unit {
        let mut unit = ir::merge(units);
        // What an archive's members refer to is unknown until they are chosen.
        if self.scope == Scope::Program && binaries.archives.is_empty() {
            let named = binaries.names(false);
            unit.hide_unless(|name| name == "_start" || LIBRARY.imports(name) || named.contains(name));
        }
        unit.resolve_aliases();
        let _ = (self.options, self.uses_library);
        timings.end_phase("optimise");
        unit
    }
}
