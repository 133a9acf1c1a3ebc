//! Drops the parameters that a function does not use, or that every call gives the same constant.
//!
//! ```text
//! f: n = param; k = param     ->      f: n = param      (k is 10)
//! arg a; arg 10; call f               arg a; call f
//! ```
//!
//! Assumes that it sees every call of a local function whose address is not taken.
//! Callahan, Cooper, Kennedy and Torczon, "Interprocedural Constant Propagation" (1986).

use index_vec::{IndexVec, index_vec};

use super::Program;
use crate::ir::*;
use crate::opt::analysis::count_uses;
use crate::opt::edit::Substitution;
use crate::opt::variables;

/// What the calls seen so far pass for one parameter.
#[derive(Clone, Copy, PartialEq)]
enum Passed {
    Nothing,
    /// A small integer or a symbol, which mean the same in every function.
    Operand(Operand),
    Constant(Constant),
    Various,
    /// The callee does not look at it.
    Unused,
}

/// What one function has to do with the functions whose every call is known.
struct Scan {
    /// Its calls of them: the block, the index of the call and the callee.
    calls: Vec<(BlockId, usize, SymbolId)>,
    /// Its own parameters, if it is one of them.
    parameters: Vec<Passed>,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let places = program.places();
    let Program { functions, facts, runner, .. } = program;
    let is_candidate = |symbol: SymbolId| {
        let known = &facts.known[symbol];
        known.is_called_directly && !known.attributes.intersects(Attributes::VARIADIC | Attributes::ALLOCATOR)
    };
    let scans = runner.scan(functions, |function| Scan {
        calls: function.direct_calls().filter(|&(_, _, callee)| is_candidate(callee)).collect(),
        parameters: if is_candidate(function.symbol) { parameters(function) } else { Vec::new() },
    });
    let mut passed: IndexVec<SymbolId, Vec<Passed>> = index_vec![Vec::new(); facts.symbols.len()];
    for (function, scan) in functions.iter().zip(&scans) {
        passed[function.symbol].clone_from(&scan.parameters);
    }
    for (caller, scan) in functions.iter().zip(&scans) {
        for &(block, index, callee) in &scan.calls {
            let Some(place) = places[callee] else { continue };
            meet(caller, block, index, &functions[place], &mut passed[callee]);
        }
    }

    let mut changed = Vec::new();
    for (place, (function, scan)) in functions.iter_mut().zip(&scans).enumerate() {
        let has_fewer_arguments = drop_arguments(function, scan, &passed);
        if drop_parameters(function, &passed[function.symbol]) || has_fewer_arguments {
            changed.push(place);
        }
    }
    changed
}

fn drop_arguments(function: &mut Function, scan: &Scan, passed: &IndexVec<SymbolId, Vec<Passed>>) -> bool {
    let mut dropped = Vec::new();
    for &(block, call, callee) in &scan.calls {
        for ((index, _), &passed) in function.arguments(block, call).zip(&passed[callee]) {
            if passed != Passed::Various {
                dropped.push(index);
            }
        }
    }
    for &index in &dropped {
        function.quads[index] = Quad::NOP;
    }
    !dropped.is_empty()
}

fn parameters(function: &Function) -> Vec<Passed> {
    let uses = count_uses(function);
    let start = |(_, parameter): (usize, &Quad)| match parameter.defined() {
        Some(temp) if uses[temp] == 0 => Passed::Unused,
        _ if parameter.op == Op::Param => Passed::Nothing,
        _ => Passed::Various,
    };
    function.parameters().map(start).collect()
}

/// Takes one more call into account.
fn meet(caller: &Function, block: BlockId, index: usize, callee: &Function, passed: &mut [Passed]) {
    if !callee.accepts(caller.arguments(block, index).map(|(_, quad)| quad)) {
        return passed.fill(Passed::Various);
    }
    for (((_, argument), (_, parameter)), passed) in caller.arguments(block, index).zip(callee.parameters()).zip(passed)
    {
        let this = match argument.arg1.kind() {
            OperandKind::Small(_) | OperandKind::Symbol(_) => Passed::Operand(argument.arg1),
            OperandKind::Constant(id) => Passed::Constant(caller.constants[id]),
            // A recursive call that passes its own parameter on brings no new value.
            _ if caller.symbol == callee.symbol && argument.arg1 == parameter.result => continue,
            _ => Passed::Various,
        };
        *passed = match *passed {
            Passed::Nothing => this,
            before if before == this || before == Passed::Unused => before,
            _ => Passed::Various,
        };
    }
}

fn drop_parameters(function: &mut Function, passed: &[Passed]) -> bool {
    let mut substitution = Substitution::default();
    let parameters: Vec<usize> = function.parameters().map(|(index, _)| index).collect();
    for (index, &passed) in parameters.into_iter().zip(passed) {
        let value = match passed {
            Passed::Various => continue,
            Passed::Operand(value) => value,
            Passed::Constant(constant) => function.constant(constant),
            Passed::Nothing | Passed::Unused => {
                variables::salvage(function, [index].into_iter());
                function.zero(function.quads[index].ty.max(Type::I8))
            }
        };
        substitution.replace_quad(function, index, value);
    }
    let changed = !substitution.is_empty();
    substitution.apply(function);
    changed
}
