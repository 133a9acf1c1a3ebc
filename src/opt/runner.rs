//! Runs passes: spreads functions over threads, and times, verifies and shows the result of each pass.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::Instant;

use super::analysis::Facts;
use super::passes::inline::Callees;
use super::pipeline::{Action, Pass, Stage, Step, is_worth_effort};
use super::program::{References, references_of};
use super::tuning::runner::*;
use super::{Context, Options, Program, Snapshot, Timings, variables};
use crate::bug::Suspect;
use crate::ir::*;
use crate::parallel;

impl Stage<'_> {
    pub fn run(&self, program: &mut Program) {
        match *self {
            Stage::Whole(name, _) if program.runner.options.disables(name) => {}
            Stage::Whole(name, pass) => {
                let start = program.runner.start();
                let changed = pass(program);
                program.runner.stop(name, start);
                for place in changed {
                    program.set_references(program.functions[place].symbol, None);
                    program.runner.inspect(name, &program.functions[place], &program.facts);
                }
            }
            Stage::Each(steps) => {
                let Program { functions, facts, runner, allocators, .. } = program;
                let own = functions.iter_mut().filter(|function| !facts.known[function.symbol].is_library);
                for done in runner.run_each(steps, own.collect(), facts, allocators) {
                    program.set_references(done.symbol, Some(done.references));
                    if !done.kernels.is_empty() {
                        program.kernels.push((done.symbol, done.kernels));
                    }
                }
            }
            Stage::Kernels(steps) => {
                let mut kernels = program.name_kernels();
                program.runner.run_each(steps, kernels.iter_mut().collect(), &program.facts, &program.allocators);
                program.functions.extend(kernels);
            }
            Stage::CalleesFirst(steps) => {
                let order: Vec<SymbolId> = program.functions.iter().map(|function| function.symbol).collect();
                let (mut callees, levels) = program.take_levels();
                for done in program.runner.run_levels(steps, levels, &program.facts, &callees).into_iter().flatten() {
                    program.set_references(done.symbol, Some(done.references));
                }
                program.functions = order.into_iter().map(|symbol| callees.take(symbol)).collect();
            }
        }
    }
}

/// What is noted of a function when its steps end, while it is still in the cache.
struct Done {
    symbol: SymbolId,
    /// See [`Context::inlined_depth`].
    inlined_depth: u32,
    references: References,
    kernels: Vec<Function>,
}

pub struct Runner<'a> {
    pub options: &'a Options<'a>,
    pub timings: Mutex<Timings>,
}

impl Runner<'_> {
    /// Looks through each function, on as many threads as their size is worth.
    pub fn scan<R: Send>(&self, functions: &[Function], look: impl Fn(&Function) -> R + Sync) -> Vec<R> {
        let threads = self.options.threads.min(quads_in(functions) / SCANNED_QUADS_PER_THREAD);
        parallel::map(threads, functions.iter(), || (), |(), function| look(function))
    }

    fn threads_for(&self, quads: usize) -> usize {
        self.options.threads.min(quads / OPTIMISED_QUADS_PER_THREAD)
    }

    fn run_each(
        &self,
        steps: &[Step],
        mut functions: Vec<&mut Function>,
        facts: &Facts,
        callees: &Callees,
    ) -> Vec<Done> {
        let threads = self.threads_for(quads_in(functions.iter().map(|function| &**function)));
        // The largest first, so that the threads end together.
        functions.sort_by_cached_key(|function| Reverse(function.quads.len()));
        parallel::map(
            threads,
            functions.into_iter(),
            || (),
            |(), function| self.run_on(steps, function, facts, callees),
        )
    }

    /// Starts the functions level by level, and delivers each to `callees`, where those of later levels wait for it.
    fn run_levels(
        &self,
        steps: &[Step],
        levels: Vec<Vec<Function>>,
        facts: &Facts,
        callees: &Callees,
    ) -> Vec<Vec<Done>> {
        let threads = self.threads_for(quads_in(levels.iter().flatten()));
        let run = |mut function: Function| {
            let done = self.run_on(steps, &mut function, facts, callees);
            callees.deliver(function, done.inlined_depth, facts);
            done
        };
        parallel::map(
            threads,
            jobs(levels).into_iter(),
            || AbandonOnPanic(callees),
            |_, job| job.into_iter().map(run).collect(),
        )
    }

    fn run_on(&self, steps: &[Step], function: &mut Function, facts: &Facts, callees: &Callees) -> Done {
        let _suspect = Suspect(function.pos);
        let mut context = Context::new(self.options, facts, callees);
        self.run(steps, function, &mut context);
        Done {
            symbol: function.symbol,
            inlined_depth: context.inlined_depth,
            references: references_of(function),
            kernels: context.kernels,
        }
    }

    /// Tells whether any step changed the function.
    fn run(&self, steps: &[Step], function: &mut Function, context: &mut Context) -> bool {
        let mut changed = false;
        for step in steps {
            changed |= self.run_step(step, function, context);
        }
        changed
    }

    fn run_step(&self, step: &Step, function: &mut Function, context: &mut Context) -> bool {
        if step.condition.is_some_and(|holds| !holds(function, context)) {
            return false;
        }
        let mut rounds = 0;
        while self.act(step.action, function, context) {
            self.run(step.follow_up, function, context);
            rounds += 1;
            if rounds == step.rounds || !is_worth_effort(function, context) {
                break;
            }
        }
        rounds > 0
    }

    fn act(&self, action: Action, function: &mut Function, context: &mut Context) -> bool {
        match action {
            Action::Run(pass) if self.options.disables(pass.name) || !(pass.is_wanted)(function, context) => false,
            Action::Run(pass) => {
                self.run(pass.needs, function, context);
                self.run_pass(pass, function, context)
            }
            Action::RunBare(pass) => self.run_pass(pass, function, context),
            Action::Group(steps) => self.run(steps, function, context),
        }
    }

    fn run_pass(&self, pass: &Pass, function: &mut Function, context: &mut Context) -> bool {
        let name = pass.name;
        let start = self.start();
        let changed = (pass.run)(function, context);
        self.stop(name, start);
        if changed {
            if function.tracking.is_some() && !variables::keeps_order(name) {
                variables::confine(function);
            }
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
        match timings.iter_mut().find(|(name, _)| *name == pass) {
            Some((_, total)) => *total += time,
            None => timings.push((pass, time)),
        }
    }
}

fn quads_in<'a>(functions: impl IntoIterator<Item = &'a Function>) -> usize {
    functions.into_iter().map(|function| function.quads.len()).sum()
}

/// Cuts levels into pieces of work for one thread each: a function, or a whole run of slight levels.
fn jobs(levels: Vec<Vec<Function>>) -> Vec<Vec<Function>> {
    let mut jobs: Vec<Vec<Function>> = Vec::new();
    let mut was_slight = false;
    for mut level in levels {
        let is_slight = quads_in(&level) < SLIGHT_LEVEL;
        level.sort_by_cached_key(|function| Reverse(function.quads.len()));
        match jobs.last_mut() {
            Some(job) if is_slight && was_slight => job.append(&mut level),
            _ if is_slight => jobs.push(level),
            _ => jobs.extend(level.into_iter().map(|function| vec![function])),
        }
        was_slight = is_slight;
    }
    jobs
}

/// Keeps the other threads from waiting for ever for the callees of one that has panicked.
struct AbandonOnPanic<'a>(&'a Callees);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abandon();
        }
    }
}
