//! Works out the facts that passes use: which globals are private, constant or unread, who calls whom, which
//! functions never return, and what each may read and write.
//!
//! Assumes that code outside the unit reaches only what is not local, and what has its address taken.

use index_vec::{IndexVec, index_vec};

use super::summary::{Direction, Summary, summarise};
use super::{Program, mod_ref};
use crate::ir::*;
use crate::opt::analysis::*;

pub fn run(program: &mut Program) -> Vec<usize> {
    let summaries = program.runner.scan(&program.functions, |function| summarise(function, &program.facts));
    let mut is_escaped: IndexVec<SymbolId, bool> = index_vec![false; program.facts.symbols.len()];
    for address in program.facts.data.iter().flat_map(|data| &data.addresses) {
        is_escaped[address.symbol] = true;
    }
    for &symbol in summaries.iter().flat_map(|summary| &summary.escaped) {
        is_escaped[symbol] = true;
    }
    let starts = starts(program, &is_escaped);
    for symbol in program.roots() {
        is_escaped[symbol] = true;
    }

    classify_data(&mut program.facts, &summaries, &is_escaped);
    classify_functions(program, &summaries, &is_escaped);
    mod_ref::solve(&program.functions, &summaries, &is_escaped, &starts, &mut program.facts);
    Vec::new()
}

/// Start-up code calls `main`, but nothing that the program calls can call it again unless it has its address.
fn starts(program: &Program, is_escaped: &IndexVec<SymbolId, bool>) -> Vec<SymbolId> {
    let mut starts = Vec::new();
    for function in &program.functions {
        let is_start =
            &*program.facts.symbols[function.symbol].name == "main" || function.attributes.contains(Attributes::ENTRY);
        if is_start && program.runner.options.is_whole_program && !is_escaped[function.symbol] {
            starts.push(function.symbol);
        }
    }
    starts
}

fn classify_data(facts: &mut Facts, summaries: &[Summary], is_escaped: &IndexVec<SymbolId, bool>) {
    let mut is_read: IndexVec<SymbolId, bool> = index_vec![false; facts.symbols.len()];
    let mut is_written = is_read.clone();
    for access in summaries.iter().flat_map(|summary| &summary.accesses) {
        match access.direction {
            Direction::Read => is_read[access.symbol] = true,
            Direction::Write => is_written[access.symbol] = true,
        }
    }
    let mut bits = (0..Footprint::FOREIGN_BIT).cycle();
    for (symbol, known) in facts.known.iter_mut_enumerated() {
        if known.data.is_none() {
            continue;
        }
        known.is_private = !is_escaped[symbol];
        known.is_constant |= known.is_private && !is_written[symbol];
        known.is_unread = known.is_private && !is_read[symbol];
        known.global_bit = if known.is_private && !known.is_constant { bits.next() } else { None };
    }
}

fn classify_functions(program: &mut Program, summaries: &[Summary], is_escaped: &IndexVec<SymbolId, bool>) {
    let Facts { known, symbols, .. } = &mut program.facts;
    for known in known.iter_mut() {
        (known.calls, known.only_caller) = (0, None);
    }
    for (function, summary) in program.functions.iter().zip(summaries) {
        for &symbol in &summary.callees {
            let callee = &mut known[symbol];
            callee.calls += 1;
            let is_only_call = callee.calls == 1 && !is_escaped[symbol] && !callee.is_library;
            callee.only_caller = is_only_call.then_some(function.symbol);
        }
        let own = &mut known[function.symbol];
        own.is_called_directly = !is_escaped[function.symbol] && !own.is_library;
        if !symbols[function.symbol].may_be_replaced() {
            own.attributes = function.attributes;
            if !summary.returns {
                own.attributes |= Attributes::NO_RETURN;
            }
        }
    }
}
