//! Runs one pass of the optimiser on each `tests/passes/PASS/NAME.quads`. The pass must change something, the result must
//! match the snapshot beside it, and the function `f` must compute what it did before. On a file named `not-NAME.quads`
//! the pass must change nothing.

use std::path::Path;

use index_vec::IndexVec;
use klc::ir::interpret::{self, Stop};
use klc::ir::{Function, Linkage, Symbol, SymbolId, Unit, text};
use klc::opt::{self, Goal, Host, LibraryFunction, Options};
use klc::source::Pos;

use crate::support::{cases, check_all, entries, repository};

/// Passes whose work the text of quads does not show, or that do nothing alone.
const UNSEEN_PASSES: [&str; 6] = ["dispatch", "heat", "import", "inline-again", "renumber", "survey"];
/// Passes that run before any other that is tested.
const PREPARING_PASSES: [&str; 2] = ["estimate", "isolate-labels"];
const ARGUMENTS: [i64; 8] = [0, 1, -1, 3, 9, 50, i32::MAX as i64, i64::MIN];

/// A library of a few functions, in `tests/passes/library.quads`.
struct Library(Unit);

impl Library {
    fn function(&self, name: &str) -> Option<&Function> {
        self.0.functions.iter().find(|function| *self.0.symbols[function.symbol].name == *name)
    }
}

impl Host for Library {
    fn describe(&self, name: &str) -> Option<LibraryFunction> {
        self.function(name)
            .map(|function| LibraryFunction { attributes: function.attributes, size: function.quads.len() as u32 })
    }

    fn import(&mut self, symbol: SymbolId, symbols: &mut IndexVec<SymbolId, Symbol>) -> Option<Function> {
        let mut function = Function { symbol, ..self.function(&symbols[symbol].name)?.clone() };
        function.map_symbols(|wanted| {
            let name = &self.0.symbols[wanted].name;
            let known = symbols.position(|symbol| symbol.name == *name);
            known.unwrap_or_else(|| symbols.push(Symbol::new(name.clone(), Linkage::Global, Pos::NONE)))
        });
        Some(function)
    }
}

fn parse(path: &Path) -> Unit {
    text::parse_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn name_of(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

fn after_pass(pass: &str, unit: &Unit) -> Unit {
    let (mut unit, mut library) = (unit.clone(), Library(parse(&repository("tests/passes/library.quads"))));
    assert!(opt::run_pass(pass, &mut unit, &Options { verify: true, ..Options::default() }, &mut library));
    unit
}

#[test]
fn each_pass_rewrites_its_examples_and_keeps_their_meaning() {
    check_all(&cases("tests/passes"), |case| {
        let (before, directory) = (parse(case), case.parent().unwrap());
        let (pass, is_left_alone) = (name_of(directory), name_of(case).starts_with("not-"));
        // Every pass runs after a few that gather facts, and `survey` is the last of those.
        let [untouched, after] = ["survey", pass].map(|pass| after_pass(pass, &before));
        if is_left_alone {
            return pretty_assertions::assert_eq!(text::print(&untouched, None), text::print(&after, None));
        }
        let has_fired = text::print(&untouched, None) != text::print(&after, None);
        assert!(has_fired || PREPARING_PASSES.contains(&pass), "the pass changed nothing");
        for arguments in ARGUMENTS.iter().flat_map(|&first| ARGUMENTS.map(|second| [first, second])) {
            let [expected, found] = [&before, &after].map(|unit| interpret::call(unit, "f", &arguments, 10_000));
            if !matches!(expected, Err(Stop::Undefined(_))) {
                assert_eq!(found, expected, "f{arguments:?}");
            }
        }
        insta::with_settings!({snapshot_path => directory, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name_of(case), text::print(&after, None));
        });
    });
}

#[test]
fn every_pass_has_an_example_that_it_changes_and_one_that_it_leaves_alone() {
    let mut missing = Vec::new();
    for pass in opt::pass_names().into_iter().filter(|pass| !UNSEEN_PASSES.contains(pass)) {
        let examples = entries(&repository(&format!("tests/passes/{pass}")));
        let left_alone = examples.iter().filter(|path| name_of(path).starts_with("not-")).count();
        if left_alone == examples.len() || left_alone == 0 && !PREPARING_PASSES.contains(&pass) {
            missing.push(pass);
        }
    }
    assert_eq!(missing, [""; 0]);
}

/// With any one pass left out, with `-fno-inline` and with `-Og`, every example still computes what it did.
#[test]
fn no_pass_relies_on_an_optional_one() {
    let units: Vec<Unit> = cases("tests/passes").iter().map(|case| parse(case)).collect();
    let check = |options: Options| {
        for before in &units {
            let mut after = before.clone();
            opt::optimise(&mut after, &Options { verify: true, ..options }, &mut opt::NoLibrary);
            let [expected, found] = [before, &after].map(|unit| interpret::call(unit, "f", &[9, 3], 10_000));
            if !matches!(expected, Err(Stop::Undefined(_))) {
                assert_eq!(found, expected, "without {:?}:\n{}", options.disabled_passes, text::print(before, None));
            }
        }
    };
    for pass in opt::optional_passes() {
        check(Options { disabled_passes: &[pass.to_owned()], ..Options::default() });
    }
    check(Options { inlines: false, ..Options::default() });
    check(Options { goal: Goal::Debugging, ..Options::default() });
}

#[test]
fn calls_stay_when_inlining_is_off() {
    let unit = parse(&repository("tests/passes/inline/small.quads"));
    let has_call = |options: Options| {
        let mut unit = unit.clone();
        opt::optimise(&mut unit, &options, &mut opt::NoLibrary);
        text::print(&unit, None).contains("(call, @least")
    };
    assert!(!has_call(Options::default()));
    assert!(has_call(Options { inlines: false, ..Options::default() }));
    assert!(has_call(Options { goal: Goal::Debugging, ..Options::default() }));
    assert!(has_call(Options { disabled_passes: &["inline".to_owned()], ..Options::default() }));
}
