//! Makes a copy of a function for each function that it is given to call, so that the call is direct and can be
//! inlined. This is how a sort comes to compare without calling.
//!
//! ```text
//! arg xs; arg less; call sort     ->      arg xs; arg less; call sort'
//! sort: ... call compare                  sort': ... call less
//! ```
//!
//! Cooper, Hall and Kennedy, "A Methodology for Procedure Cloning" (1993).

use rustc_hash::FxHashMap;

use super::Program;
use crate::ir::*;
use crate::opt::passes::inline::{can_copy, size_of};

const LARGEST_COPY: u32 = 1500;
/// All copies together may add this much, or a twentieth of the program if that is more.
const BUDGET: u32 = 20_000;
/// How many calls a function pointer is followed through.
const MAX_DEPTH: u32 = 6;

struct Specialiser<'a, 'p> {
    program: &'a mut Program<'p>,
    places: FxHashMap<SymbolId, Option<usize>>,
    /// Whether a function calls one of its parameters, or passes it to one that does.
    calls_parameter: FxHashMap<(SymbolId, usize), bool>,
    copies: FxHashMap<(SymbolId, usize, SymbolId), SymbolId>,
    budget: u32,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let places = program.functions.iter().enumerate().map(|(place, function)| (function.symbol, Some(place))).collect();
    let size: usize = program.functions.iter().map(|function| function.quads.len()).sum();
    let budget = if size < BUDGET as usize { BUDGET } else { size as u32 / 20 };
    let mut specialiser =
        Specialiser { program, places, calls_parameter: FxHashMap::default(), copies: FxHashMap::default(), budget };
    let first_copy = specialiser.program.functions.len();
    let mut changed = Vec::new();
    let mut place = 0;
    while let Some(function) = specialiser.program.functions.get(place) {
        let is_own = !specialiser.program.facts.known[function.symbol].is_library;
        if is_own && (specialiser.redirect_calls(place) || place >= first_copy) {
            changed.push(place);
        }
        place += 1;
    }
    changed
}

impl Specialiser<'_, '_> {
    fn redirect_calls(&mut self, place: usize) -> bool {
        let (function, known) = (&self.program.functions[place], &self.program.facts.known);
        let is_function = |symbol: &SymbolId| known[*symbol].is_library || self.places.contains_key(symbol);
        let mut wanted = Vec::new();
        for (block, index, _) in function.direct_calls().filter(|call| !function.blocks[call.0].is_cold) {
            let given =
                function.arguments(block, index).map(|(_, argument)| argument.arg1.as_symbol().filter(is_function));
            wanted.extend(given.enumerate().filter_map(|(parameter, given)| Some((block, index, parameter, given?))));
        }
        let mut changed = false;
        for (block, index, parameter, given) in wanted {
            let callee = self.program.functions[place].quads[index].arg1.as_symbol().expect("the call is direct");
            let Some(body) = self.body(callee).filter(|_| self.is_called(callee, parameter, 0)) else { continue };
            let functions = &self.program.functions;
            if functions[body].accepts(functions[place].arguments(block, index).map(|(_, quad)| quad))
                && let Some(copy) = self.copy(body, parameter, given)
            {
                self.program.functions[place].quads[index].arg1 = copy.into();
                changed = true;
            }
        }
        changed
    }

    /// The place of a function's quads, which are fetched from the library if need be.
    fn body(&mut self, symbol: SymbolId) -> Option<usize> {
        let program = &mut *self.program;
        *self.places.entry(symbol).or_insert_with(|| {
            let function = program.facts.known[symbol].is_library.then(|| program.import(symbol))??;
            program.functions.push(function);
            Some(program.functions.len() - 1)
        })
    }

    fn is_called(&mut self, symbol: SymbolId, parameter: usize, depth: u32) -> bool {
        if let Some(&answer) = self.calls_parameter.get(&(symbol, parameter)) {
            return answer;
        }
        self.calls_parameter.insert((symbol, parameter), false);
        let Some(function) = self.body(symbol).map(|place| &self.program.functions[place]) else { return false };
        let Some((_, &Quad { result: pointer, .. })) = function.parameters().nth(parameter) else { return false };
        if depth == MAX_DEPTH || size_of(function) > LARGEST_COPY || !can_copy(function, &self.program.facts) {
            return false;
        }
        let mut passed_on = Vec::new();
        for (block, index, callee) in function.direct_calls() {
            let places =
                function.arguments(block, index).enumerate().filter(|(_, (_, argument))| argument.arg1 == pointer);
            passed_on.extend(places.map(|(parameter, _)| (callee, parameter)));
        }
        let answer = function.all_quads().any(|quad| quad.op == Op::Call && quad.arg1 == pointer)
            || passed_on.into_iter().any(|(callee, parameter)| self.is_called(callee, parameter, depth + 1));
        self.calls_parameter.insert((symbol, parameter), answer);
        answer
    }

    /// The copy of the function at `place` in which `parameter` is `given`.
    fn copy(&mut self, place: usize, parameter: usize, given: SymbolId) -> Option<SymbolId> {
        let original = &self.program.functions[place];
        let key = (original.symbol, parameter, given);
        if let Some(&copy) = self.copies.get(&key) {
            return Some(copy);
        }
        self.budget = self.budget.checked_sub(size_of(original))?;
        let mut copy = original.clone();
        let pointer = copy.parameters().nth(parameter)?.1.result;
        copy.map_all_inputs(|value| if value == pointer { given.into() } else { value });
        copy.quads.iter_mut().for_each(|quad| quad.flags -= Flags::TAIL);
        // The library's private names start with a number between two zero bytes.
        let Symbol { name, pos, .. } = &self.program.facts.symbols[copy.symbol];
        copy.symbol = self.program.facts.add_local_symbol(name.rsplit('\0').next()?.into(), *pos);
        let symbol = copy.symbol;
        self.places.insert(symbol, Some(self.program.functions.len()));
        self.program.functions.push(copy);
        self.copies.insert(key, symbol);
        Some(symbol)
    }
}
