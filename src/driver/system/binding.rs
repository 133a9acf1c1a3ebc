//! What the dynamic loader may do with a unit's names, and what the optimiser and the back end must allow for.
//!
//! The loader binds each use of an exported name to the first module that defines it. In an executable that is always
//! its own definition. In a shared library it may be another's, which is called *interposition*.

use index_vec::IndexVec;
use klc_elf::OutputKind;

use crate::driver::{Options, Scope};
use crate::ir::{Attributes, Linkage, Symbol, SymbolId, Unit, Visibility};
use crate::opt;
use crate::source::Pos;
use crate::x64::{Addressing, MachineCode};

/// Whether the code must be fit for a shared library. `-fPIC` asks nothing of code that goes straight into a program.
pub fn is_for_shared_library(options: &Options, scope: Scope) -> bool {
    match scope {
        Scope::Program => options.link.kind == OutputKind::Shared,
        Scope::Unit => options.dialect.pic_level > 0 && !options.dialect.is_pie,
    }
}

/// Marks the functions and aliased symbols of a shared library that the optimiser may not see into. As in gcc, a
/// function that is declared `inline` is taken to do the same whoever defines it.
pub fn mark_interposable(unit: &mut Unit, options: &Options, scope: Scope) {
    let is_allowed = options.dialect.allows_interposition.unwrap_or(options.system.is_some());
    if !is_allowed || !is_for_shared_library(options, scope) {
        return;
    }
    let functions = unit
        .functions
        .iter()
        .filter(|function| !function.attributes.intersects(Attributes::INLINE | Attributes::ALWAYS_INLINE));
    // If either of two names for one thing is interposed, they part, even if that thing is a variable.
    let aliased = unit.aliases.iter().flat_map(|&(alias, target)| [alias, target]);
    for id in functions.map(|function| function.symbol).chain(aliased) {
        let symbol = &mut unit.symbols[id];
        symbol.is_interposable = symbol.linkage != Linkage::Local
            && symbol.visibility == Visibility::Default
            && (scope == Scope::Unit || options.link.is_interposable(&symbol.name, true));
    }
}

/// Whether a unit's code refers to a weak symbol that nothing may define. `unit` need not hold its functions.
pub fn has_weak_references(unit: &Unit, code: &[MachineCode]) -> bool {
    let mut is_defined = unit.defined_symbols();
    for function in code {
        is_defined[function.symbol] = true;
    }
    unit.symbols.iter().zip(is_defined).any(|(symbol, is_defined)| symbol.linkage == Linkage::Weak && !is_defined)
}

/// Makes a unit ready for the back end, and says how its code is to reach each symbol.
pub fn address(unit: &mut Unit, options: &Options, scope: Scope) -> Addressing {
    let is_shared = is_for_shared_library(options, scope);
    if !is_shared && options.system.is_none() {
        return Addressing::default();
    }
    let is_far = |(symbol, is_defined): (&Symbol, bool)| match symbol.linkage {
        Linkage::Local => false,
        // Its address may be null, which is no distance from code that can be loaded anywhere.
        Linkage::Weak if !is_defined => true,
        // An executable has its own copy of each library variable that it names.
        _ => is_shared && symbol.visibility <= Visibility::Protected,
    };
    let is_far: IndexVec<SymbolId, bool> = unit.symbols.iter().zip(unit.defined_symbols()).map(is_far).collect();
    let thread_resolver =
        if is_shared && !options.dialect.has_fixed_thread_offsets { resolve_thread_locals(unit) } else { None };
    Addressing { is_far, thread_resolver, ..Addressing::default() }
}

/// Gives the symbol for `__tls_get_addr`, if the unit needs it.
fn resolve_thread_locals(unit: &mut Unit) -> Option<SymbolId> {
    let is_dynamic = |symbol: &Symbol| symbol.is_thread_local && !symbol.has_fixed_offset;
    if !unit.symbols.iter().any(is_dynamic) {
        return None;
    }
    let resolver = unit.symbols.push(Symbol::new("__tls_get_addr", Linkage::Global, Pos::NONE));
    for function in &mut unit.functions {
        opt::look_up_thread_locals(function, resolver, |id| is_dynamic(&unit.symbols[id]));
    }
    Some(resolver)
}
