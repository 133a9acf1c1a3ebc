//! The second library, for `--system`: what a program still needs from klc when its C library is the machine's.
//!
//! That is KL's runtime, the helpers that gcc keeps in libgcc, and the glue in `lib/system`. It is compiled apart from
//! the first library, whose KL has klc's C library inlined into it, and its code is position-independent.

use std::collections::BTreeSet;

use crate::ir::{self, Unit};
use crate::tables::Tables;
use crate::{generate, library_file, members, optimised, paths, read_c, read_kl, x64};

/// Every name that these files define is a helper.
const HELPER_FILES: [&str; 4] =
    ["c/src/support/arithmetic.c", "c/src/support/atomic.c", "c/src/support/cpu.c", "c/src/support/int128.c"];
const OTHER_HELPERS: &str = "__mulsc3 __muldc3 __mulxc3 __divsc3 __divdc3 __divxc3 \
    __klc_print_backtrace __klc_on_fatal_signal __klc_catch_fatal_signals";

/// The helpers keep private copies of what they call in klc's C library, except for these. A process has one heap,
/// and `lib/system` supplies the locks.
const SUPPLIED_ELSEWHERE: &str =
    "malloc calloc realloc free aligned_alloc memcpy memmove memset abort __stack_chk_fail __klc_threading";

/// Backtraces read a `jmp_buf`, which the machine's C library would scramble.
const OWN_SETJMP: &str = "__klc_setjmp";

/// `c_units` are those of klc's C library.
pub fn build(c_units: Vec<Unit>, is_entry_point: &dyn Fn(&str) -> bool) {
    let mut kl_paths = paths("kl/", ".kl");
    let own_paths = paths("system/kl/", ".kl").into_iter().map(|path| path.trim_start_matches("system/"));
    kl_paths.extend(own_paths.filter(|path| library_file(path).is_none()));
    let kl_units = read_kl(|path| library_file(&format!("system/{path}")).or(library_file(path)), &kl_paths);

    let helpers = helpers(c_units, &kl_units);
    let unit = optimised([helpers].into_iter().chain(read_c("system/src/")).chain(kl_units).collect());
    let is_far = unit.defined_symbols().into_iter().map(|is_defined| !is_defined).collect();
    let code = generate(&unit, Some(x64::Addressing { is_far, ..x64::Addressing::default() }));

    let mut routines = x64::routines();
    for routine in routines.iter_mut().filter(|routine| routine.name == "_setjmp") {
        routine.name = OWN_SETJMP;
    }
    routines.retain(|routine| routine.name.starts_with("__klc_"));
    let mut tables = Tables::default();
    members::Splitter::new(&unit, &routines, is_entry_point).split(&code, &routines, &mut tables);
    tables.write("library.system").expect("the library can be written");
}

/// klc's C library as one unit, in which all is local but the helpers and the private functions that KL calls.
fn helpers(c_units: Vec<Unit>, kl_units: &[Unit]) -> Unit {
    let mut kept: BTreeSet<Box<str>> = OTHER_HELPERS.split(' ').map(Box::from).collect();
    for (path, unit) in paths("c/src/", ".c").into_iter().zip(&c_units) {
        if HELPER_FILES.contains(&path) {
            kept.extend(unit.definitions().map(|id| unit.symbols[id].name.clone()));
        }
    }
    let named_by_kl = kl_units.iter().flat_map(|unit| &unit.symbols).map(|symbol| &symbol.name);
    kept.extend(named_by_kl.filter(|name| name.starts_with("__klc_")).cloned());

    let mut unit = ir::merge(c_units);
    let Unit { symbols, functions, data, aliases, .. } = &mut unit;
    let is_ours = |id: ir::SymbolId| !SUPPLIED_ELSEWHERE.split(' ').any(|name| *name == *symbols[id].name);
    functions.retain(|function| is_ours(function.symbol));
    data.retain(|data| is_ours(data.symbol));
    aliases.retain(|&(alias, original)| is_ours(alias) && is_ours(original));
    for symbol in symbols {
        if SUPPLIED_ELSEWHERE.split(' ').any(|name| *name == *symbol.name) {
            symbol.linkage = ir::Linkage::Global;
        } else if *symbol.name == *"_setjmp" {
            symbol.name = OWN_SETJMP.into();
        }
    }
    unit.hide_unless(|name| kept.contains(name));
    unit
}
