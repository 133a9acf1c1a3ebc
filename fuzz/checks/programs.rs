//! Generated programs, whose right behaviour is known.

use std::collections::BTreeSet;
use std::ops::Range;

use klc::driver::{Input, Language};
use klc::ir::interpret::{self, Captured, Memory, Setup, Stop, System};
use klc::ir::{self, Unit};
use klc::opt;
use klc_generators::{Choices, Program, Runner, kl, quads};

use super::{build, level};

/// Output and exit status.
type Behaviour = (String, i32);

/// All that can be seen of a run.
#[derive(Default)]
struct Witness {
    streams: Captured,
    /// Where in its page each byte lies that was written. The variables of generated quads fit one page.
    written: BTreeSet<u64>,
}

impl System for Witness {
    fn call(&mut self, number: u64, arguments: [u64; 6], memory: &mut Memory) -> Result<i64, Stop> {
        self.streams.call(number, arguments, memory)
    }

    fn see_store(&mut self, bytes: Range<u64>) {
        self.written.extend(bytes.take(PAGE).map(|address| address % PAGE as u64));
    }
}

const PAGE: usize = 4096;

fn interpret(unit: &Unit) -> (Behaviour, BTreeSet<u64>) {
    let mut witness = Witness::default();
    match interpret::run(unit, &Setup { fuel: Some(1 << 28), ..Setup::default() }, &mut witness) {
        Stop::Exit(status) => {
            ((String::from_utf8_lossy(&witness.streams.output).into_owned(), status.into()), witness.written)
        }
        stop => panic!("the interpreter stopped with {stop:?}"),
    }
}

/// Builds and runs the program at both levels.
fn assert_executables_behave(program: &Program, language: Language, expected: &Behaviour) {
    for optimise in [false, true] {
        let input = Input::source("input", language, program.source.clone());
        let bytes =
            build(level(optimise), |build| build.executable(vec![input])).unwrap_or_else(|errors| panic!("{errors}"));
        let runner = Runner::without_compiler().unwrap();
        // Another process writes the executable. A thread that forked while we had it open would keep it from running.
        std::fs::write(runner.path("bytes"), bytes).unwrap();
        assert_eq!(runner.run(["install", "bytes", "program"]).unwrap().status, 0);
        let outcome = runner.run(["./program"]).unwrap();
        assert_eq!(&(outcome.output, outcome.status), expected, "optimised: {optimise}{program:?}");
    }
}

/// The evaluator, the interpreter and both executables agree.
pub fn kl_runs_as_evaluated(bytes: &[u8]) {
    let Some(program) = kl::generate(&mut Choices::from_bytes(bytes)) else { return };
    let expected = program.expected.clone().map(|outcome| (outcome.output, outcome.status)).unwrap();
    let input = Input::source("input", Language::Kl, program.source.clone());
    let unit =
        build(level(false), |build| build.whole_program(vec![input])).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(interpret(&unit).0, expected, "interpreted{program:?}");
    assert_executables_behave(&program, Language::Kl, &expected);
}

/// Both executables agree with the interpreter, and so do the quads after each pass.
pub fn quads_keep_their_meaning(bytes: &[u8]) {
    let Some(program) = quads::generate(&mut Choices::from_bytes(bytes)) else { return };
    assert_executables_behave(&program, Language::Quads, &assert_passes_keep_meaning(&program));
}

/// Runs the passes on a program of quads one at a time, in an order of its own, and gives what it does.
/// No pass may change that, or make the program write a byte that it did not write before.
pub fn assert_passes_keep_meaning(program: &Program) -> Behaviour {
    let mut unit = ir::text::parse_str(&program.source).unwrap();
    let (expected, mut written_before) = interpret(&unit);
    let (mut passes, mut order) = (opt::pass_names(), Choices::from_seed(program.source.len() as u64));
    while !passes.is_empty() {
        let pass = passes.remove(order.below(passes.len()));
        let variables_before = unit.data.len();
        opt::run_pass(pass, &mut unit, &opt::Options { verify: true, ..Default::default() }, &mut opt::NoLibrary);
        let (behaviour, written) = interpret(&unit);
        assert_eq!(behaviour, expected, "after {pass}{program:?}");
        let have_moved = unit.data.len() != variables_before;
        assert!(have_moved || written.is_subset(&written_before), "{pass} adds a store{program:?}");
        written_before = written;
    }
    expected
}
