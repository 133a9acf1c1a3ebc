//! Makes a copy of a function for each function that it is given to call, so that the call is direct and can be
//! inlined. This is how a sort comes to compare without calling.
//!
//! ```text
//! arg xs; arg less; call sort     ->      arg xs; arg less; call sort'
//! sort: ... call compare                  sort': ... call less
//! ```
//!
//! Assumes that a function which is not weak is the one that its calls will reach.
//! Cooper, Hall and Kennedy, "A Methodology for Procedure Cloning" (1993).

use rustc_hash::FxHashMap;

use super::Program;
use crate::ir::*;
use crate::opt::passes::inline::{can_copy, size_of};
use crate::opt::tuning::specialise::*;

/// A parameter of a function, by its place in the list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Parameter {
    function: SymbolId,
    number: usize,
}

/// A call that passes a known function.
struct Opportunity {
    block: BlockId,
    call: usize,
    number: usize,
    callback: SymbolId,
}

struct Specialiser<'a, 'p> {
    program: &'a mut Program<'p>,
    /// The place of each function's quads; nothing for a symbol that has been found to have none.
    places: FxHashMap<SymbolId, Option<usize>>,
    /// Whether a function calls the parameter, or passes it to one that does.
    is_called: FxHashMap<Parameter, bool>,
    /// The copy in which a parameter is a given callback.
    copies: FxHashMap<(Parameter, SymbolId), SymbolId>,
    copy_counts: FxHashMap<SymbolId, u32>,
    budget: u32,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let originals = program.functions.len();
    let places = program.functions.iter().enumerate().map(|(place, function)| (function.symbol, Some(place))).collect();
    let (is_called, copies, copy_counts) = Default::default();
    let mut specialiser = Specialiser { program, places, is_called, copies, copy_counts, budget: 0 };
    let mut changed = Vec::new();
    for place in 0..originals {
        let mut next_copy = specialiser.program.functions.len();
        specialiser.budget = BUDGET;
        if specialiser.is_own(place) && specialiser.redirect_calls(place) {
            changed.push(place);
        }
        // A copy may pass its callback on, and so lead to further copies.
        while next_copy < specialiser.program.functions.len() {
            if specialiser.is_own(next_copy) {
                specialiser.redirect_calls(next_copy);
                changed.push(next_copy);
            }
            next_copy += 1;
        }
    }
    changed
}

impl Specialiser<'_, '_> {
    fn is_own(&self, place: usize) -> bool {
        !self.program.facts.known[self.program.functions[place].symbol].is_library
    }

    fn redirect_calls(&mut self, place: usize) -> bool {
        let mut changed = false;
        for Opportunity { block, call, number, callback } in self.opportunities(&self.program.functions[place]) {
            // An earlier callback of the same call may have changed the callee.
            let callee = self.program.functions[place].quads[call].arg1.as_symbol().expect("the call is direct");
            let parameter = Parameter { function: callee, number };
            let Some(body) = self.body(callee) else { continue };
            if !self.calls_parameter(parameter, 0) {
                continue;
            }
            let functions = &self.program.functions;
            if functions[body].accepts(functions[place].arguments(block, call).map(|(_, quad)| quad))
                && let Some(copy) = self.copy(body, parameter, callback)
            {
                self.program.functions[place].quads[call].arg1 = copy.into();
                changed = true;
            }
        }
        changed
    }

    fn opportunities(&self, function: &Function) -> Vec<Opportunity> {
        let mut found = Vec::new();
        for (block, call, _) in function.direct_calls() {
            if function.blocks[block].is_cold {
                continue;
            }
            for (number, (_, argument)) in function.arguments(block, call).enumerate() {
                if let Some(callback) = argument.arg1.as_symbol()
                    && (self.program.facts.known[callback].is_library || self.places.contains_key(&callback))
                {
                    found.push(Opportunity { block, call, number, callback });
                }
            }
        }
        found
    }

    /// The place of a function's quads, which are fetched from the library if need be.
    fn body(&mut self, symbol: SymbolId) -> Option<usize> {
        if let Some(&place) = self.places.get(&symbol) {
            return place;
        }
        let mut place = None;
        if self.program.facts.known[symbol].is_library
            && let Some(function) = self.program.import(symbol)
        {
            place = Some(self.program.functions.len());
            self.program.functions.push(function);
        }
        self.places.insert(symbol, place);
        place
    }

    fn calls_parameter(&mut self, parameter: Parameter, depth: u32) -> bool {
        if let Some(&answer) = self.is_called.get(&parameter) {
            return answer;
        }
        // This is the answer for any recursive call that comes back here.
        self.is_called.insert(parameter, false);
        let Some(place) = self.body(parameter.function) else { return false };
        let function = &self.program.functions[place];
        let Some((_, &Quad { result: pointer, .. })) = function.parameters().nth(parameter.number) else {
            return false;
        };
        if depth == MAX_DEPTH || size_of(function) > LARGEST_COPY || !can_copy(function, &self.program.facts) {
            return false;
        }
        let mut passed_as = Vec::new();
        for (block, call, callee) in function.direct_calls() {
            for (number, (_, argument)) in function.arguments(block, call).enumerate() {
                if argument.arg1 == pointer {
                    passed_as.push(Parameter { function: callee, number });
                }
            }
        }
        let answer = function.all_quads().any(|quad| quad.op == Op::Call && quad.arg1 == pointer)
            || passed_as.into_iter().any(|next| self.calls_parameter(next, depth + 1));
        self.is_called.insert(parameter, answer);
        answer
    }

    /// The copy of the function at `place` in which `parameter` is `callback`.
    fn copy(&mut self, place: usize, parameter: Parameter, callback: SymbolId) -> Option<SymbolId> {
        if let Some(&copy) = self.copies.get(&(parameter, callback)) {
            return Some(copy);
        }
        let original = &self.program.functions[place];
        let count = self.copy_counts.entry(parameter.function).or_default();
        if *count == MAX_COPIES || size_of(original) > self.budget {
            return None;
        }
        *count += 1;
        self.budget -= size_of(original);
        let mut copy = original.clone();
        let (_, &Quad { result: pointer, .. }) = copy.parameters().nth(parameter.number)?;
        copy.map_all_inputs(|value| if value == pointer { callback.into() } else { value });
        // The library's quads have been through every pass, and the copy will go through them again.
        for quad in copy.quads.iter_mut().filter(|quad| quad.op == Op::Call) {
            quad.flags -= Flags::TAIL;
        }
        // The library's private names start with a number between two zero bytes.
        let Symbol { name, pos, .. } = &self.program.facts.symbols[copy.symbol];
        copy.symbol = self.program.facts.add_local_symbol(name.rsplit('\0').next()?.into(), *pos);
        let symbol = copy.symbol;
        self.places.insert(symbol, Some(self.program.functions.len()));
        self.program.functions.push(copy);
        self.copies.insert((parameter, callback), symbol);
        Some(symbol)
    }
}
