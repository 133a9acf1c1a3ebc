//! Drops the parameters that a function does not use, or that every call gives the same constant.
//!
//! ```text
//! f: n = param; k = param     ->      f: n = param      (k is 10)
//! arg a; arg 10; call f               arg a; call f
//! ```
//!
//! Callahan, Cooper, Kennedy and Torczon, "Interprocedural Constant Propagation" (1986).

use index_vec::{IndexVec, index_vec};

use super::Program;
use crate::ir::*;
use crate::opt::analysis::count_uses;
use crate::opt::edit::Substitution;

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

pub fn run(program: &mut Program) -> Vec<usize> {
    let Program { functions, facts, runner, .. } = program;
    let is_candidate = |symbol: SymbolId| {
        let known = &facts.known[symbol];
        known.is_called_directly && !known.attributes.intersects(Attributes::VARIADIC | Attributes::ALLOCATOR)
    };
    let scans = runner.scan(functions, |function| {
        (
            function.direct_calls().filter(|call| is_candidate(call.2)).collect::<Vec<_>>(),
            is_candidate(function.symbol).then(|| parameters(function)),
        )
    });
    let mut passed: IndexVec<SymbolId, (usize, Vec<Passed>)> = index_vec![(0, Vec::new()); facts.symbols.len()];
    for (place, (_, parameters)) in scans.iter().enumerate() {
        passed[functions[place].symbol] = (place, parameters.clone().unwrap_or_default());
    }
    for (caller, (calls, _)) in functions.iter().zip(&scans) {
        for &(block, index, callee) in calls {
            let (place, passed) = &mut passed[callee];
            meet(caller, block, index, &functions[*place], passed);
        }
    }

    let mut changed = Vec::new();
    for (place, (function, (calls, _))) in functions.iter_mut().zip(&scans).enumerate() {
        let mut dropped: Vec<usize> = Vec::new();
        for &(block, index, callee) in calls {
            let arguments = function.arguments(block, index).zip(&passed[callee].1);
            dropped.extend(arguments.filter(|(_, passed)| **passed != Passed::Various).map(|((index, _), _)| index));
        }
        dropped.iter().for_each(|&index| function.quads[index] = Quad::NOP);
        if drop_parameters(function, &passed[function.symbol].1) || !dropped.is_empty() {
            changed.push(place);
        }
    }
    changed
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
            Passed::Nothing | Passed::Unused => function.zero(function.quads[index].ty.max(Type::I8)),
        };
        substitution.replace_quad(function, index, value);
    }
    let changed = !substitution.is_empty();
    substitution.apply(function);
    changed
}
