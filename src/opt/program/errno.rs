//! Lets the mathematical functions count as pure where nothing could see them set `errno`. A call can then leave a
//! loop, stand for a later one, or go if its result is unused.
//!
//! In a whole program that holds for all of them, if it neither names `errno` nor prints it. In a unit that is only a
//! part, another might read it, so it is assumed only of `sin`, `cos` and `tan`, as gcc assumes of them everywhere.

use super::Program;
use crate::ir::*;
use crate::opt::analysis::Builtin;

/// `used` has the undefined symbols that the unit refers to.
pub fn relax(program: &mut Program, used: &[SymbolId]) {
    let (facts, is_whole_program) = (&mut program.facts, program.runner.options.is_whole_program);
    let sets_errno = |&id: &SymbolId| facts.known[id].builtin.is_some_and(Builtin::sets_errno);
    let setters: Vec<SymbolId> = used.iter().copied().filter(sets_errno).collect();
    if setters.is_empty() || used.iter().any(|&id| observes(&facts.symbols[id].name)) {
        return;
    }
    // `printf` prints `errno` for a `%m`.
    let is_unseen =
        is_whole_program && !facts.data.iter().any(|data| memchr::memmem::find(&data.bytes, b"%m").is_some());
    for id in setters {
        let known = &mut facts.known[id];
        known.is_errno_unseen = is_unseen || known.builtin == Some(Builtin::Trigonometry);
    }
}

/// Whether a program that uses this name can tell when a function ran: by `errno`, or by the floating-point environment.
fn observes(name: &str) -> bool {
    const NAMES: &str = "__errno_location perror err verr warn vwarn fesetround fesetenv \
        feupdateenv feholdexcept fetestexcept fegetexceptflag fegetenv feenableexcept";
    NAMES.split_whitespace().any(|observer| observer == name)
}
