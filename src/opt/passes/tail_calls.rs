//! Makes a jump of a call whose result is returned at once, and a loop of a function that calls itself so.
//!
//! ```text
//! f: n = param            ->      f: jump b1
//!    arg t1; t2 = call f          b1: n = phi ..., t1;  product = phi 1, t3
//!    return mul t2, n                 t3 = mul product, n; jump b1
//! ```
//!
//! `n * f(n - 1)` is no tail call, but wrapping sums and products may be regrouped, so an *accumulator* gathers the
//! factors on the way down instead. Assumes that the program does not count on running out of stack, unless it is KL.
//!
//! Steele, "Debunking the 'Expensive Procedure Call' Myth" (1977).

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::only;
use crate::opt::edit::{Insertions, mend_flow, new_block, set_terminator, write_block};
use crate::opt::tuning::tail_calls::*;

/// Arguments beyond these go on the stack, where the caller's own caller has left no room.
const INTEGER_REGISTERS: usize = abi::INTEGER_REGISTERS as usize;
const FLOAT_REGISTERS: usize = abi::VECTOR_REGISTERS as usize;

/// A call after which its block only returns.
struct Tail {
    block: BlockId,
    index: usize,
    pending: Option<Pending>,
}

/// An `add` or `mul` that the result of a call goes through before it is returned.
#[derive(Clone, Copy)]
struct Pending {
    op: Op,
    other_operand: Operand,
}

/// Flags the calls that the back end may make jumps.
pub fn run(function: &mut Function, context: &mut Context) -> bool {
    // KL promises to report endless recursion, so its frames stay.
    if function.attributes.intersects(Attributes::COLLECTED | Attributes::ENTRY) {
        return false;
    }
    let mut tails = find_tails(function);
    tails.retain(|tail| {
        let count = |is_counted: fn(Type) -> bool| {
            function.arguments(tail.block, tail.index).filter(|(_, quad)| is_counted(quad.ty)).count()
        };
        let fits = count(Type::is_integer) <= INTEGER_REGISTERS && count(Type::is_float) <= FLOAT_REGISTERS;
        fits && tail.pending.is_none() && count(|ty| !ty.is_integer() && !matches!(ty, Type::F32 | Type::F64)) == 0
    });
    for tail in &tails {
        let call = &mut function.quads[tail.index];
        call.flags |= Flags::TAIL;
        let exit = Quad::new(Op::Return, call.ty, call.result, Operand::NONE, Operand::NONE);
        let Some(shared) = function.jump_target(tail.block) else { continue };
        let exit = if function.terminator(shared).ty == Type::Void { *function.terminator(shared) } else { exit };
        set_terminator(function, tail.block, exit);
    }
    if !tails.is_empty() {
        context.mend_flow(function);
    }
    !tails.is_empty()
}

pub fn run_on_recursion(function: &mut Function, context: &mut Context) -> bool {
    let is_own = |quad: &Quad| quad.op == Op::Call && quad.arg1 == function.symbol.into();
    let calls = function.all_quads().filter(|quad| is_own(quad)).count();
    if calls == 0 || context.facts.symbols[function.symbol].linkage == Linkage::Weak {
        return false;
    }
    let mut tails = find_tails(function);
    tails.retain(|tail| {
        is_own(&function.quads[tail.index])
            && function.accepts(function.arguments(tail.block, tail.index).map(|(_, quad)| quad))
    });
    // One accumulator serves only one kind of operation.
    let op = tails.iter().find_map(|tail| Some(tail.pending?.op));
    tails.retain(|tail| tail.pending.is_none_or(|pending| Some(pending.op) == op));
    // Recursion with no way out stays recursion, and ends by overflowing the stack.
    let returns = function.order.iter().filter(|&&block| function.terminator(block).op == Op::Return).count();
    let returning_tails = tails.iter().filter(|tail| function.terminator(tail.block).op == Op::Return).count();
    if tails.is_empty()
        || returns == returning_tails
        || function.parameters().any(|(_, quad)| quad.op == Op::ParamBytes)
    {
        return false;
    }
    let (entry, header) = (function.entry(), make_loop(function, &tails, op));
    context.set_flow(mend_flow(function, |block| if block == header { entry } else { block }));
    true
}

/// The calls in tail position, if the frame holds nothing that a callee could point to.
fn find_tails(function: &Function) -> Vec<Tail> {
    let needs_frame = |quad: &Quad| matches!(quad.op, Op::Alloca | Op::ParamBytes | Op::EntryStack | Op::ReturnAlso);
    if !function.slots.is_empty() || function.attributes.intersects(Attributes::VARIADIC | Attributes::CALLS_SETJMP) {
        return Vec::new();
    }
    let tails: Vec<Tail> = function.order.iter().filter_map(|&block| tail_of(function, block)).collect();
    if !tails.is_empty() && function.all_quads().any(needs_frame) { Vec::new() } else { tails }
}

fn tail_of(function: &Function, block: BlockId) -> Option<Tail> {
    let mut last_quads = function.without_nops(function.blocks[block].range()).rev().skip(1);
    let (last, before) = (last_quads.next()?, last_quads.next());
    let (index, call) = [Some(last), before].into_iter().flatten().find(|(_, quad)| quad.op == Op::Call)?;
    let returned = returned_from(function, block)?;
    if index == last.0 {
        let is_result = returned == call.result || returned.is_none() && call.ty != Type::F80;
        return is_result.then_some(Tail { block, index, pending: None });
    }
    let Quad { op, ty, arg1, arg2, result, .. } = *last.1;
    let other = only([arg1, arg2].into_iter().filter(|&operand| operand != call.result))?;
    if !matches!(op, Op::Add | Op::Mul) || !ty.is_integer() || result != returned {
        return None;
    }
    Some(Tail { block, index, pending: Some(Pending { op, other_operand: other }) })
}

/// The value that `block` returns, itself or through a block that does nothing else.
fn returned_from(function: &Function, block: BlockId) -> Option<Operand> {
    let Some(shared) = function.jump_target(block) else {
        let end = function.terminator(block);
        return (end.op == Op::Return).then_some(end.arg1);
    };
    let phis = function.phi_range(shared);
    let exit = function.quads[phis.end];
    if exit.op != Op::Return {
        return None;
    }
    match function.quads[phis].iter().find(|phi| phi.result == exit.arg1 && phi.op == Op::Phi) {
        Some(phi) if function.list(phi.arg1).len() > 2 * MAX_JOINED_PATHS => None,
        Some(phi) => Some(function.phi_input(phi, block)),
        None => Some(exit.arg1),
    }
}

/// Moves the body of the entry block to a new loop header, which it gives, and has the tails jump there.
/// With `op`, a variable gathers what the pending operations would have done to the result.
fn make_loop(function: &mut Function, tails: &[Tail], op: Option<Op>) -> BlockId {
    let (entry, pos) = (function.entry(), function.pos);
    let header = new_block(function, entry);
    let source = |tail: &Tail| if tail.block == entry { header } else { tail.block };
    let mut phis = Vec::new();
    let parameters: Vec<(usize, Quad)> = function.parameters().map(|(index, quad)| (index, *quad)).collect();
    // Each parameter becomes a phi of the value received and of those that the tails pass.
    for (place, (index, parameter)) in parameters.into_iter().enumerate() {
        let received = function.temps.push(function.temps[parameter.defined().expect("a parameter is a value")]).into();
        function.quads[index].result = received;
        // `restrict` holds for one call, and the loop will do the work of many.
        function.quads[index].flags = Flags::empty();
        let passed = |tail: &Tail| Some((source(tail), function.arguments(tail.block, tail.index).nth(place)?.1.arg1));
        let edges: Vec<_> = tails.iter().filter_map(passed).chain([(entry, received)]).collect();
        phis.push(Quad { op: Op::Phi, arg1: function.new_edges(edges), flags: Flags::empty(), ..parameter });
    }
    let ty = function.quads[tails[0].index].ty;
    let accumulator = op.map(|op| (op, Operand::from(function.new_temp(ty))));
    let mut insertions = Insertions::default();
    let mut edges = vec![(entry, if op == Some(Op::Mul) { Operand::ONE } else { Operand::ZERO })];
    for tail in tails {
        let (first, end) = (function.arguments_start(tail.block, tail.index), function.terminator_index(tail.block));
        function.quads[first..end].fill(Quad::NOP);
        function.quads[end] = Quad::jump(header);
        if let Some((op, so_far)) = accumulator {
            let next = match tail.pending {
                Some(pending) => insertions.binary(function, end, op, ty, [so_far, pending.other_operand]),
                None => so_far,
            };
            edges.push((source(tail), next));
        }
    }
    if let Some((op, so_far)) = accumulator {
        phis.push(Quad::new(Op::Phi, ty, function.new_edges(edges), Operand::NONE, so_far));
        // Each remaining return combines its value with the accumulator. The header has no quads yet.
        for block in function.order.clone().into_iter().filter(|&block| block != header) {
            let (index, exit) = (function.terminator_index(block), *function.terminator(block));
            if exit.op == Op::Return && exit.ty == ty {
                function.quads[index].arg1 = insertions.binary(function, index, op, ty, [so_far, exit.arg1]);
            }
        }
    }
    insertions.apply(function);

    let body = function.body_start(entry)..function.blocks[entry].range().end;
    let moved: Vec<_> = body.clone().map(|index| (function.quads[index], function.positions[index])).collect();
    write_block(function, header, phis.into_iter().map(|phi| (phi, pos)).chain(moved));
    function.quads[body.start] = Quad::jump(header);
    function.blocks[entry].end = body.start as u32 + 1;
    header
}
