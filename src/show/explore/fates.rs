//! Why a line that had quads has no instruction, and which step of which function's history shows that.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Level;
use super::source::Offset;
use crate::emit::trace::readable_name;
use crate::ir::{Attributes, Function, Op, SymbolId};
use crate::show::passes::History;
use crate::source::Pos;

#[derive(Serialize)]
pub struct Fate {
    /// Of the line.
    start: Offset,
    note: String,
    pass: Option<Moment>,
}

#[derive(Clone, Copy, Serialize)]
struct Moment {
    history: usize,
    step: usize,
}

/// Inlining makes copies of a line, and each meets its own end. The later of these say more about the line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    FunctionDropped,
    RemovedFromCaller,
    RemovedFromOwnFunction,
    MovedToLibrary,
    Absorbed,
}

pub fn fates(level: &Level<'_>) -> Vec<Fate> {
    let mut fates = Fates::new(level);
    let kept: FxHashSet<SymbolId> = level.functions.iter().map(|function| function.quads.symbol).collect();
    let last_uses = last_uses(&level.histories);
    for (number, history) in level.histories.iter().enumerate() {
        let remaining = fates.follow(number);
        let symbol = history.first().symbol;
        if !kept.contains(&symbol) {
            fates.drop_function(history, remaining, last_uses.get(&symbol).copied());
        }
    }
    for built in &level.observed.built {
        for function in &built.unit.functions {
            fates.reach_back_end(function, built.unit.symbols[function.symbol].plain_name());
        }
    }
    for listed in level.functions.iter().flat_map(|function| &function.records.instructions) {
        if let Some(line) = fates.line(listed.pos) {
            fates.found.remove(&line);
        }
    }
    fates.found.into_values().map(|(_, fate)| fate).collect()
}

struct Fates<'a> {
    level: &'a Level<'a>,
    /// The places of functions' names and parameters. The quads there only receive the arguments, so it would be
    /// misleading to say that a pass removed such a line.
    headings: FxHashSet<Pos>,
    /// The line of each place that has been asked about.
    lines: FxHashMap<Pos, Option<Offset>>,
    found: BTreeMap<Offset, (Cause, Fate)>,
}

impl<'a> Fates<'a> {
    fn new(level: &'a Level<'a>) -> Fates<'a> {
        let mut headings = FxHashSet::default();
        for function in level.observed.units.iter().flat_map(|unit| &unit.front.functions) {
            let parameters = function.variables.iter().filter(|variable| variable.is_parameter);
            headings.extend(parameters.map(|parameter| parameter.scope.start).chain([function.pos]));
        }
        Fates { level, headings, lines: FxHashMap::default(), found: BTreeMap::new() }
    }

    fn line(&mut self, pos: Pos) -> Option<Offset> {
        *self.lines.entry(pos).or_insert_with(|| self.level.positions.line(pos))
    }

    /// The lines that have quads which do some work.
    fn lines_of(&mut self, function: &Function) -> FxHashSet<Offset> {
        let mut lines = FxHashSet::default();
        for index in function.order.iter().flat_map(|&block| function.blocks[block].range()) {
            let pos = function.positions[index];
            let is_idle = matches!(function.quads[index].op, Op::Nop | Op::Jump | Op::Param | Op::Phi);
            if !is_idle && !self.headings.contains(&pos) {
                lines.extend(self.line(pos));
            }
        }
        lines
    }

    fn note(&mut self, start: Offset, cause: Cause, note: String, pass: Option<Moment>) {
        if self.found.get(&start).is_none_or(|&(known, _)| known <= cause) {
            self.found.insert(start, (cause, Fate { start, note, pass }));
        }
    }

    /// Notes the lines that each pass took from a function, and returns those that are left.
    fn follow(&mut self, number: usize) -> FxHashSet<Offset> {
        let history = &self.level.histories[number];
        let own = self.lines_of(history.first());
        let mut before = own.clone();
        for (step, &(pass, function)) in history.steps.iter().enumerate().skip(1) {
            let after = self.lines_of(function);
            for &line in before.difference(&after) {
                let (cause, note) = if own.contains(&line) {
                    (Cause::RemovedFromOwnFunction, format!("removed by {pass}"))
                } else {
                    (Cause::RemovedFromCaller, format!("removed by {pass}, once inlined into {}", history.name))
                };
                self.note(line, cause, note, Some(Moment { history: number, step }));
            }
            before = after;
        }
        before
    }

    fn drop_function(&mut self, history: &History<'_>, remaining: FxHashSet<Offset>, last_use: Option<Moment>) {
        let name = &history.name;
        let note = match last_use {
            None => format!("{name} is never called"),
            Some(Moment { history: user, step }) => match &self.level.histories[user] {
                user if inlines(user.steps[step].0) => format!("{name} is inlined into {}", user.name),
                user => format!("{} removed the use of {name} in {}", user.steps[step].0, user.name),
            },
        };
        for line in remaining.into_iter().chain(self.line(history.first().pos)) {
            self.note(line, Cause::FunctionDropped, note.clone(), last_use);
        }
    }

    fn reach_back_end(&mut self, function: &Function, name: &str) {
        for line in self.lines_of(function) {
            if function.attributes.contains(Attributes::LIBRARY) {
                let note = format!("it is inlined into the library's {}", readable_name(name));
                self.note(line, Cause::MovedToLibrary, note, None);
            } else {
                self.note(line, Cause::Absorbed, "absorbed by instruction selection".into(), None);
            }
        }
    }
}

fn inlines(pass: &str) -> bool {
    pass.starts_with("inline")
}

/// For each symbol, a step at which another function ceased to refer to it; one that inlined it, if any did.
fn last_uses(histories: &[History<'_>]) -> FxHashMap<SymbolId, Moment> {
    let mut moments = FxHashMap::default();
    for (number, history) in histories.iter().enumerate() {
        let mut before = FxHashSet::default();
        for (step, &(pass, function)) in history.steps.iter().enumerate() {
            let mut after = FxHashSet::default();
            function.for_each_symbol(|symbol| _ = after.insert(symbol));
            for &symbol in before.difference(&after) {
                if symbol != function.symbol && (inlines(pass) || !moments.contains_key(&symbol)) {
                    moments.insert(symbol, Moment { history: number, step });
                }
            }
            before = after;
        }
    }
    moments
}
