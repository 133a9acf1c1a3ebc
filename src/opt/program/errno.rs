//! Lets the mathematical functions count as pure where nothing could see them set `errno`. A call can then leave a
//! loop, stand for a later one, or go if its result is unused.
//!
//! That holds for all of them in a program that has only klc's library beside it, and neither names `errno` nor prints
//! it. Otherwise another part might read it, so it is assumed only of `sin`, `cos` and `tan`. Those set it just for an
//! infinite angle, which gcc ignores everywhere.

use super::Program;
use crate::format::{self, Family};
use crate::ir::*;
use crate::opt::analysis::{Builtin, Facts};

/// `used` has the undefined symbols that the unit refers to.
pub fn relax(program: &mut Program, used: &[SymbolId]) {
    let facts = &program.facts;
    let sets_errno = |&id: &SymbolId| facts.known[id].builtin.is_some_and(Builtin::sets_errno);
    let setters: Vec<SymbolId> = used.iter().copied().filter(sets_errno).collect();
    if setters.is_empty() || used.iter().any(|&id| observes(&facts.symbols[id].name)) {
        return;
    }
    let is_unseen = program.is_self_contained() && !used.iter().any(|&id| may_format_errno(program, id));
    for id in setters {
        let known = &mut program.facts.known[id];
        known.is_pure_mathematics = is_unseen || known.builtin == Some(Builtin::Trigonometry);
    }
}

/// Whether a program that uses this name can tell when a function ran: by `errno`, or by the floating-point environment.
fn observes(name: &str) -> bool {
    const NAMES: &str = "__errno_location perror err verr warn vwarn fesetround fesetenv feupdateenv feholdexcept \
        fetestexcept fegetexceptflag fegetenv feenableexcept";
    NAMES.split_whitespace().any(|observer| observer == name)
}

/// Whether `symbol` takes a format, and may be given one with `%m`, which prints `errno`.
fn may_format_errno(program: &Program, symbol: SymbolId) -> bool {
    let place = match &*program.facts.symbols[symbol].name {
        "printf" => 0,
        "fprintf" | "sprintf" => 1,
        "snprintf" => 2,
        "syslog" | "vsyslog" | "errx" | "verrx" | "warnx" | "vwarnx" | "error" | "error_at_line" => return true,
        name => return name.ends_with("printf") || name.ends_with("printf_chk"),
    };
    let is_in_table = |data: &Data| data.addresses.iter().any(|address| address.symbol == symbol);
    let is_user = |function: &&Function| {
        !program.facts.known[function.symbol].is_library && program.references(function.symbol).contains(&symbol)
    };
    let mut users = program.functions.iter().filter(is_user);
    program.facts.data.iter().any(is_in_table)
        || users.any(|function| !has_harmless_formats(function, &program.facts, symbol, place))
}

/// Whether a function only calls `callee`, and always with a constant format without `%m` as argument number `place`.
fn has_harmless_formats(function: &Function, facts: &Facts, callee: SymbolId, place: usize) -> bool {
    let mut mentions = 0;
    function.for_each_symbol(|symbol| mentions += usize::from(symbol == callee));
    for (block, index, _) in function.direct_calls().filter(|call| call.2 == callee) {
        let argument = function.arguments(block, index).nth(place);
        let Some(text) = argument.and_then(|(_, quad)| facts.constant_text(function, quad.arg1)) else { return false };
        if format::conversions(text, Family::Printf).any(|conversion| conversion.letter == Some(b'm')) {
            return false;
        }
        mentions -= 1;
    }
    mentions == 0
}
