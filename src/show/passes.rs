//! What each pass of the optimiser changed.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use imara_diff::{Algorithm, Diff, InternedInput};

use super::{Observed, PassRecord};
use crate::ir::text::{self, Body, Item, Numbering};
use crate::ir::{Function, SymbolId};
use crate::source::Pos;

/// The unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 2;

/// Its hashes have 64 bits on every host, so two lines will not share a fingerprint by chance.
const HASHER: FixedState = FixedState::with_seed(0);

/// Every state of one function, woven into one list of lines. Step 0 is the function before any pass.
pub struct History<'a> {
    pub name: String,
    /// The name of each step's pass, and the function after it.
    pub steps: Vec<(&'static str, &'a Function)>,
    pub lines: Vec<WovenLine>,
}

pub struct WovenLine {
    pub text: String,
    pub pos: Pos,
    /// The step that added it.
    pub born: usize,
    /// The step that removed it.
    pub died: Option<usize>,
}

/// How much of each history is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Steps,
    StepsAndLines,
}

/// One for each of the user's functions, even those that are gone in the end.
pub fn histories<'a>(observed: &'a Observed<'_>, wanted: Wanted) -> Vec<History<'a>> {
    let mut by_function: BTreeMap<SymbolId, Vec<&PassRecord>> = BTreeMap::new();
    for record in &observed.passes {
        by_function.entry(record.function.symbol).or_default().push(record);
    }
    let Some(built) = observed.built.first().filter(|_| !by_function.is_empty()) else { return Vec::new() };
    let printer = built.printer(Numbering::ById, &observed.passes);
    let mut histories = Vec::new();
    for (symbol, records) in by_function {
        let mut history = History { name: printer.name(symbol).to_owned(), steps: Vec::new(), lines: Vec::new() };
        // Most passes leave most lines alone, so lines are compared by their fingerprints, and only new ones printed.
        let mut before = Vec::new();
        for PassRecord { name, function } in records {
            let body = printer.body(function);
            let items = body.items();
            let after: Vec<u64> = items.iter().map(|item| body.fingerprint(item, HASHER.build_hasher())).collect();
            if after == before {
                continue;
            }
            if wanted == Wanted::StepsAndLines {
                history.weave(&difference(&before, &after), &body, items);
            }
            history.steps.push((name, function));
            before = after;
        }
        histories.push(history);
    }
    histories
}

fn difference(before: &[u64], after: &[u64]) -> Diff {
    let mut input = InternedInput::default();
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    Diff::compute(Algorithm::Myers, &input)
}

impl<'a> History<'a> {
    /// The function before any pass.
    pub fn first(&self) -> &'a Function {
        self.steps[0].1
    }

    /// Adds the lines of the next step, whose `items` differ from the last one's by `diff`.
    fn weave(&mut self, diff: &Diff, body: &Body<'_>, items: Vec<Item>) {
        let step = self.steps.len();
        let mut new = (0..).zip(items).peekable();
        let born = |(_, item): (u32, Item)| {
            let text::Line { text, pos, .. } = body.line(item);
            WovenLine { text, pos, born: step, died: None }
        };
        let mut old_index = 0;
        for mut line in std::mem::take(&mut self.lines) {
            if line.died.is_none() {
                if diff.is_removed(old_index) {
                    line.died = Some(step);
                } else {
                    self.lines.extend(std::iter::from_fn(|| new.next_if(|&(index, _)| diff.is_added(index))).map(born));
                    new.next();
                }
                old_index += 1;
            }
            self.lines.push(line);
        }
        self.lines.extend(new.map(born));
    }

    /// Whether a step is shown whole. Giving everything new numbers changes every line, and means nothing.
    pub fn is_shown_whole(&self, step: usize) -> bool {
        step == 0 || self.steps[step].0 == "renumber"
    }

    /// The lines before or after a step, each marked `-`, `+` or with a space.
    fn changes(&self, step: usize) -> Vec<(char, &str)> {
        let marked = self.lines.iter().filter(|line| line.born <= step && line.died.is_none_or(|died| died >= step));
        let mark = |line: &WovenLine| match line.died == Some(step) {
            true => '-',
            false if line.born == step => '+',
            false => ' ',
        };
        marked.map(|line| (mark(line), &*line.text)).collect()
    }
}

/// The changes are comments, so that the whole listing still compiles.
pub fn listing(observed: &Observed<'_>) -> String {
    let mut text: String =
        observed.built.iter().map(|built| text::print(&built.unit, Some(observed.sources))).collect();
    let mut changes = String::new();
    for history in histories(observed, Wanted::StepsAndLines) {
        for (step, &(pass, _)) in history.steps.iter().enumerate() {
            changes += &format!("\n# ==== {}: {}\n", history.name, if step == 0 { "before any pass" } else { pass });
            let lines = history.changes(step);
            if history.is_shown_whole(step) {
                changes.extend(lines.iter().filter(|line| line.0 != '-').map(|(_, line)| format!("#   {line}\n")));
            } else {
                changes += &excerpts(&lines);
            }
        }
    }
    if !changes.is_empty() {
        text.insert_str(
            text.find('\n').map_or(0, |end| end + 1),
            &(changes + "\n# ==== The result, numbered afresh\n"),
        );
    }
    text
}

/// The changed lines with their context.
fn excerpts(lines: &[(char, &str)]) -> String {
    let is_shown = |index: usize| {
        lines[index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1)].iter().any(|line| line.0 != ' ')
    };
    let mut text = String::new();
    for (index, (mark, line)) in lines.iter().enumerate().filter(|&(index, _)| is_shown(index)) {
        if !text.is_empty() && !is_shown(index - 1) {
            text += "#       ...\n";
        }
        text += &format!("# {mark} {line}\n");
    }
    text
}
