//! Works out the facts that passes use: which globals are private, constant or unread, who calls whom, which
//! functions never return, and what each may read and write.
//!
//! Cooper and Kennedy, "Interprocedural Side-Effect Analysis in Linear Time" (1988).

use index_vec::{IndexVec, index_vec};

use super::Program;
use super::call_graph::{on_cycles, postorder, reachable};
use crate::ir::*;
use crate::opt::analysis::*;

/// Up to this many quads, a program fits in the instruction cache however much of it is inlined.
const SMALL_PROGRAM: usize = 10_000;

/// What one function does by itself.
#[derive(Default)]
struct Summary {
    /// Without its calls and its accesses to globals.
    effects: Effects,
    /// Each with whether it is a write.
    accesses: Vec<(SymbolId, AliasClass, bool)>,
    escaped: Vec<SymbolId>,
    /// One for each direct call.
    callees: Vec<SymbolId>,
    calls_unknown_code: bool,
    returns: bool,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let summaries = program.runner.scan(&program.functions, |function| summarise(function, &program.facts));
    let mut is_escaped: IndexVec<SymbolId, bool> = index_vec![false; program.facts.symbols.len()];
    let in_data = program.facts.data.iter().flat_map(|data| &data.addresses).map(|address| address.symbol);
    let in_code = summaries.iter().flat_map(|summary| summary.escaped.iter().copied());
    in_data.chain(in_code).for_each(|symbol| is_escaped[symbol] = true);
    // Start-up code calls `main`, but nothing that the program calls can call it again unless it has its address.
    let runs_once = |function: &&Function| {
        let is_start =
            &*program.facts.symbols[function.symbol].name == "main" || function.attributes.contains(Attributes::ENTRY);
        is_start && program.runner.options.is_whole_program && !is_escaped[function.symbol]
    };
    let starts: Vec<SymbolId> = program.functions.iter().filter(runs_once).map(|function| function.symbol).collect();
    program.roots().for_each(|symbol| is_escaped[symbol] = true);

    // The first survey decides, before inlining has added to the size.
    let is_first = program.facts.effects.len() == 1;
    if is_first {
        program.facts.is_small_program =
            program.functions.iter().map(|function| function.quads.len()).sum::<usize>() <= SMALL_PROGRAM;
    }
    classify_data(&mut program.facts, &summaries, &is_escaped);
    classify_functions(program, &summaries, &is_escaped);
    propagate_effects(program, &summaries, &is_escaped, &starts);
    Vec::new()
}

fn summarise(function: &Function, facts: &Facts) -> Summary {
    let flow = Flow::new(function);
    let aliases = Aliases::new(function, &flow, facts);
    let mut summary = Summary::default();
    summary.effects.may_stop = flow.has_cycles();
    for quad in function.all_quads() {
        match quad.op {
            Op::Call if quad.flags.contains(Flags::RETURNS_TWICE) => summary.effects = Effects::ALL,
            Op::Call => match quad.arg1.as_symbol() {
                Some(callee) => summary.callees.push(callee),
                None => summary.calls_unknown_code = true,
            },
            Op::Return => summary.returns = true,
            Op::Trap => summary.effects.may_stop = true,
            op if op.is_check() => summary.effects.may_stop = true,
            op if op.reads_memory() || op.writes_memory() => {
                summary.note(quad, aliases.read(function, quad), false);
                summary.note(quad, aliases.written(function, quad), true);
            }
            _ => {}
        }
    }
    summary.escaped.extend(aliases.escaped_symbols);
    summary
}

impl Summary {
    fn note(&mut self, quad: &Quad, touched: Touched, is_write: bool) {
        let footprint = if is_write { &mut self.effects.writes } else { &mut self.effects.reads };
        match touched {
            Touched::Nothing => return,
            Touched::Within(more) => footprint.add(more),
            Touched::At(Location { root, class, .. }) => match root.kind() {
                OperandKind::None => footprint.add_class(class),
                OperandKind::Symbol(symbol) if quad.is_plain() => self.accesses.push((symbol, class, is_write)),
                OperandKind::Symbol(symbol) => {
                    footprint.add_class(AliasClass::ANY);
                    self.escaped.push(symbol);
                }
                // The caller has never seen this function's slots and allocations.
                _ => {}
            },
        }
        self.effects.is_observable |= !quad.is_plain() || matches!(touched, Touched::Within(_));
        self.effects.may_stop |= quad.op == Op::Syscall;
    }
}

fn classify_data(facts: &mut Facts, summaries: &[Summary], is_escaped: &IndexVec<SymbolId, bool>) {
    let mut accessed: IndexVec<SymbolId, [bool; 2]> = index_vec![[false; 2]; facts.symbols.len()];
    summaries
        .iter()
        .flat_map(|summary| &summary.accesses)
        .for_each(|access| accessed[access.0][usize::from(access.2)] = true);
    let mut bits = (0..Footprint::FOREIGN_BIT).cycle();
    for (symbol, known) in facts.known.iter_mut_enumerated().filter(|(_, known)| known.data.is_some()) {
        let [is_read, is_written] = accessed[symbol];
        known.is_private = !is_escaped[symbol];
        known.is_constant |= known.is_private && !is_written;
        known.is_unread = known.is_private && !is_read;
        known.global_bit = if known.is_private && !known.is_constant { bits.next() } else { None };
    }
}

fn classify_functions(program: &mut Program, summaries: &[Summary], is_escaped: &IndexVec<SymbolId, bool>) {
    let Facts { known, symbols, .. } = &mut program.facts;
    known.iter_mut().for_each(|known| (known.calls, known.only_caller) = (0, None));
    for (function, summary) in program.functions.iter().zip(summaries) {
        for &callee in &summary.callees {
            let is_own = !is_escaped[callee] && !known[callee].is_library;
            known[callee].calls += 1;
            known[callee].only_caller = Some(function.symbol).filter(|_| is_own && known[callee].calls == 1);
        }
        let own = &mut known[function.symbol];
        own.is_called_directly = !is_escaped[function.symbol] && !own.is_library;
        if symbols[function.symbol].linkage != Linkage::Weak {
            own.attributes = function.attributes;
            own.attributes
                .set(Attributes::NO_RETURN, !summary.returns || function.attributes.contains(Attributes::NO_RETURN));
        }
    }
}

/// The node of the call graph that stands for all the code that we cannot see.
const UNKNOWN_CODE: usize = 0;

/// Solves for the effects of every function. Unknown code may call whatever has escaped, but for `starts`.
fn propagate_effects(
    program: &mut Program,
    summaries: &[Summary],
    is_escaped: &IndexVec<SymbolId, bool>,
    starts: &[SymbolId],
) {
    let Program { functions, facts, .. } = program;
    let mut effects = vec![Effects::OF_FOREIGN_CODE];
    let mut returns = vec![true];
    let (mut callbacks, mut start_nodes) = (Vec::new(), Vec::new());
    facts.known.iter_mut().for_each(|known| known.effects = 0);
    for (function, summary) in functions.iter().zip(summaries) {
        let node = effects.len();
        if starts.contains(&function.symbol) {
            start_nodes.push(node);
        } else if is_escaped[function.symbol] {
            callbacks.push(node);
        }
        if function.attributes.contains(Attributes::CALLS_SETJMP) {
            // After a `longjmp`, this function and its callers go on.
            effects[UNKNOWN_CODE].reads = Footprint::EVERYTHING;
        }
        if facts.symbols[function.symbol].linkage != Linkage::Weak {
            facts.known[function.symbol].effects = node as u32;
        }
        effects.push(own_effects(summary, facts));
        returns.push(summary.returns);
    }
    for known in &mut facts.known {
        if let Some(promised) = known.promised_effects() {
            known.effects = effects.len() as u32;
            effects.push(promised);
        }
    }
    let mut callees = vec![callbacks];
    callees.extend(summaries.iter().map(|summary| called_nodes(summary, facts)));
    callees.resize(effects.len(), Vec::new());
    returns.resize(effects.len(), true);

    let is_recursive = on_cycles(&callees);
    for (place, function) in functions.iter().enumerate() {
        facts.known[function.symbol].may_recurse = is_recursive[UNKNOWN_CODE + 1 + place];
    }
    // While a callback is inside unknown code, `main` may go on: as another thread, or by a switch of context.
    if is_recursive[UNKNOWN_CODE] {
        callees[UNKNOWN_CODE].extend(&start_nodes);
    }
    // A callback that never returns to unknown code may still get back there, by `longjmp` or by ending its thread.
    for node in reachable(&callees, UNKNOWN_CODE) {
        let written = effects[node].writes;
        effects[UNKNOWN_CODE].writes.add(&written);
    }
    solve(&mut effects, &callees, &returns);
    facts.read_by_callbacks = Footprint::FOREIGN;
    for &callback in callees[UNKNOWN_CODE].iter().filter(|callback| !start_nodes.contains(callback)) {
        facts.read_by_callbacks.add(&effects[callback].reads);
    }
    facts.effects = effects;
}

fn called_nodes(summary: &Summary, facts: &Facts) -> Vec<usize> {
    let mut nodes: Vec<usize> = summary.callees.iter().map(|&callee| facts.known[callee].effects as usize).collect();
    if summary.calls_unknown_code {
        nodes.push(UNKNOWN_CODE);
    }
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn own_effects(summary: &Summary, facts: &Facts) -> Effects {
    let mut effects = summary.effects;
    for &(symbol, class, is_write) in summary.accesses.iter().filter(|access| !facts.known[access.0].is_constant) {
        let footprint = if is_write { &mut effects.writes } else { &mut effects.reads };
        footprint.globals |= facts.known[symbol].global_mask();
        if !facts.known[symbol].is_private {
            footprint.add_class(class);
        }
    }
    effects
}

fn solve(effects: &mut [Effects], callees: &[Vec<usize>], returns: &[bool]) {
    let mut pending = postorder(callees);
    let mut is_pending = vec![false; effects.len()];
    let mut calls = Vec::new();
    for &node in &pending {
        // A callee that does not come earlier is on a cycle, and recursion may not end.
        effects[node].may_stop |= callees[node].iter().any(|&callee| !is_pending[callee]);
        is_pending[node] = true;
        calls.extend(callees[node].iter().map(|&callee| (callee as u32, node)));
    }
    let callers = Groups::new(effects.len(), &calls);
    while !pending.is_empty() {
        for callee in std::mem::take(&mut pending) {
            is_pending[callee] = false;
            let passed = if returns[callee] {
                effects[callee]
            } else {
                Effects { reads: effects[callee].reads, may_stop: true, ..Effects::NONE }
            };
            for &caller in callers.get(callee) {
                let before = effects[caller];
                effects[caller].add(&passed);
                if effects[caller] != before && !std::mem::replace(&mut is_pending[caller], true) {
                    pending.push(caller);
                }
            }
        }
    }
}
