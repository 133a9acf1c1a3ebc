//! Runs passes: spreads functions over threads, and times, verifies and shows the result of each pass.

use std::sync::Mutex;
use std::time::Instant;

use super::analysis::Facts;
use super::passes::inline::Callees;
use super::{Context, Options, Program, Snapshot, Timings};
use crate::bug::Suspect;
use crate::ir::*;
use crate::parallel;

/// Fewer quads than this are optimised before a second thread would have started.
const QUADS_PER_THREAD: usize = 1500;

/// With this many functions, threads are likely to meet in the allocator.
const MANY_FUNCTIONS: usize = 64;

/// A pass over one function. It tells whether it changed anything.
#[derive(Clone, Copy)]
pub struct Pass(pub &'static str, pub fn(&mut Function, &mut Context) -> bool);

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Run(Pass),
    All(&'a [Step<'a>]),
    /// Steps, and then more that run only if the first changed something.
    Then(&'a [Step<'a>], &'a [Step<'a>]),
    /// Steps that run only on some functions.
    If(fn(&Function, &mut Context) -> bool, &'a [Step<'a>]),
}

#[derive(Clone, Copy)]
pub enum Stage<'a> {
    /// A pass over the whole program. It gives the places of the functions that it changed.
    Whole(&'static str, fn(&mut Program) -> Vec<usize>),
    /// Steps for each function, in any order.
    Each(&'a [Step<'a>]),
    /// Steps for each function, which may inline those that it calls as these steps left them.
    CalleesFirst(&'a [Step<'a>]),
}

impl Stage<'_> {
    pub fn run(&self, program: &mut Program) {
        match *self {
            Stage::Whole(name, pass) => {
                let start = program.runner.start();
                let changed = pass(program);
                program.runner.stop(name, start);
                for place in changed {
                    program.runner.inspect(name, &program.functions[place], &program.facts);
                }
            }
            Stage::Each(steps) => {
                let Program { functions, facts, runner, allocators, .. } = program;
                let own = functions.iter_mut().filter(|function| !facts.known[function.symbol].is_library);
                runner.run_all(steps, own.collect(), facts, allocators);
            }
            Stage::CalleesFirst(steps) => {
                let order: Vec<SymbolId> = program.functions.iter().map(|function| function.symbol).collect();
                let (mut callees, levels) = program.take_levels();
                for mut level in levels {
                    let depths = program.runner.run_all(steps, level.iter_mut().collect(), &program.facts, &callees);
                    level
                        .into_iter()
                        .zip(depths)
                        .for_each(|(function, depth)| callees.add(function, depth, &program.facts));
                }
                program.functions = order.into_iter().map(|symbol| callees.take(symbol)).collect();
            }
        }
    }
}

pub struct Runner<'a> {
    pub options: &'a Options<'a>,
    pub timings: Mutex<Timings>,
}

impl Runner<'_> {
    /// Maps functions on as many threads as their size is worth, the largest first so that the threads end together.
    pub fn map<F: AsRef<Function> + Send, R: Send>(&self, functions: Vec<F>, work: impl Fn(F) -> R + Sync) -> Vec<R> {
        let size: usize = functions.iter().map(|function| function.as_ref().quads.len()).sum();
        let threads = self.options.threads.min(size / QUADS_PER_THREAD);
        if threads <= 1 {
            return functions.into_iter().map(work).collect();
        }
        let mut jobs: Vec<(usize, F)> = functions.into_iter().enumerate().collect();
        jobs.sort_by_key(|job| std::cmp::Reverse(job.1.as_ref().quads.len()));
        let mut results = parallel::map(threads, jobs.into_iter(), || (), |(), (place, job)| (place, work(job)));
        results.sort_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// Gives the [`Context::inlined_depth`] of each function.
    fn run_all(&self, steps: &[Step], functions: Vec<&mut Function>, facts: &Facts, callees: &Callees) -> Vec<u32> {
        let is_shared = self.options.threads > 1 && functions.len() >= MANY_FUNCTIONS;
        let results = self.map(functions, |function| {
            let _suspect = Suspect(function.pos);
            // Growing or freeing what another thread allocated contends for the lock on its heap, so each thread
            // works on copies of its own, and the originals are freed when all are done.
            let original = is_shared.then(|| std::mem::replace(function, function.clone()));
            let mut context = Context::new(self.options, facts, callees);
            self.run(steps, function, &mut context);
            (context.inlined_depth, original)
        });
        results.into_iter().map(|(depth, _)| depth).collect()
    }

    fn run(&self, steps: &[Step], function: &mut Function, context: &mut Context) -> bool {
        let mut changed = false;
        for step in steps {
            changed |= match *step {
                Step::Run(pass) => self.run_pass(pass, function, context),
                Step::All(steps) => self.run(steps, function, context),
                Step::If(condition, steps) => condition(function, context) && self.run(steps, function, context),
                Step::Then(first, then) => {
                    self.run(first, function, context) && self.run(then, function, context) | true
                }
            };
        }
        changed
    }

    fn run_pass(&self, Pass(name, pass): Pass, function: &mut Function, context: &mut Context) -> bool {
        let start = self.start();
        let changed = pass(function, context);
        self.stop(name, start);
        if changed {
            context.quads_changed();
            self.inspect(name, function, context.facts);
        }
        assert!(!self.options.verify || context.is_current(function), "`{name}` moved an edge without saying so");
        changed
    }

    fn inspect(&self, pass: &'static str, function: &Function, facts: &Facts) {
        if let Some(observer) = self.options.observer {
            observer(Snapshot { pass, function, symbols: &facts.symbols });
        }
        if self.options.verify
            && let Err(fault) = verify(function)
        {
            panic!("`{pass}` broke `{}`: {fault}", facts.symbols[function.symbol].name);
        }
    }

    fn start(&self) -> Option<Instant> {
        self.options.time.then(Instant::now)
    }

    fn stop(&self, pass: &'static str, start: Option<Instant>) {
        let Some(time) = start.map(|start| start.elapsed()) else { return };
        let mut timings = self.timings.lock().expect("no thread panics while it holds the timings");
        match timings.iter_mut().find(|row| row.0 == pass) {
            Some(row) => row.1 += time,
            None => timings.push((pass, time)),
        }
    }
}

impl AsRef<Function> for Function {
    fn as_ref(&self) -> &Function {
        self
    }
}
