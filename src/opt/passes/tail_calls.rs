//! Makes a jump of a call whose result is returned at once, and a loop of a function that calls itself so.
//!
//! ```text
//! f: n = param            ->      f: jump b1
//!    arg t1; t2 = call f          b1: n = phi ..., t1;  product = phi 1, t3
//!    return mul t2, n                 t3 = mul product, n; jump b1
//! ```
//!
//! Steele, "Debunking the 'Expensive Procedure Call' Myth" (1977).

use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::only;
use crate::opt::edit::{Insertions, mend_flow, new_block, set_terminator, write_block};

/// Arguments beyond these go on the stack, where the caller's own caller has left no room.
const INTEGER_REGISTERS: usize = abi::INTEGER_REGISTERS as usize;
const FLOAT_REGISTERS: usize = abi::VECTOR_REGISTERS as usize;

/// A call after which its block only returns.
struct Tail {
    block: BlockId,
    index: usize,
    /// An `add` or `mul` that the result goes through first, and its other operand.
    pending: Option<(Op, Operand)>,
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
    let op = tails.iter().find_map(|tail| Some(tail.pending?.0));
    tails.retain(|tail| tail.pending.is_none_or(|pending| Some(pending.0) == op));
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
    (matches!(op, Op::Add | Op::Mul) && ty.is_integer() && result == returned).then_some(Tail {
        block,
        index,
        pending: Some((op, other)),
    })
}

/// The value that `block` returns, itself or through a block that does nothing else.
fn returned_from(function: &Function, block: BlockId) -> Option<Operand> {
    let Some(shared) = function.jump_target(block) else {
        return Some(function.terminator(block)).filter(|quad| quad.op == Op::Return).map(|quad| quad.arg1);
    };
    let phis = function.phi_range(shared);
    let exit = Some(function.quads[phis.end]).filter(|quad| quad.op == Op::Return)?;
    match function.quads[phis].iter().find(|phi| phi.result == exit.arg1 && phi.op == Op::Phi) {
        // Searching a long list for each of its sources would take quadratic time.
        Some(phi) => (function.list(phi.arg1).len() <= 256).then(|| function.phi_input(phi, block)),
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
    for (place, (index, parameter)) in
        function.parameters().map(|(index, quad)| (index, *quad)).enumerate().collect::<Vec<_>>()
    {
        let received = function.temps.push(function.temps[parameter.defined().expect("a parameter is a value")]).into();
        function.quads[index].result = received;
        // `restrict` holds for one call, and the loop will do the work of many.
        function.quads[index].flags = Flags::empty();
        let passed = |tail: &Tail| Some((source(tail), function.arguments(tail.block, tail.index).nth(place)?.1.arg1));
        let edges: Vec<_> = tails.iter().filter_map(passed).chain([(entry, received)]).collect();
        phis.push(Quad { op: Op::Phi, arg1: function.new_edges(edges), flags: Flags::empty(), ..parameter });
    }
    let ty = function.quads[tails[0].index].ty;
    let gathered = op.map(|op| (op, Operand::from(function.new_temp(ty))));
    let mut insertions = Insertions::default();
    let mut edges = vec![(entry, if op == Some(Op::Mul) { Operand::ONE } else { Operand::ZERO })];
    for tail in tails {
        let (first, end) = (function.arguments_start(tail.block, tail.index), function.terminator_index(tail.block));
        function.quads[first..end].fill(Quad::NOP);
        function.quads[end] = Quad::jump(header);
        edges.extend(gathered.map(|(op, so_far)| match tail.pending {
            Some((_, operand)) => (source(tail), insertions.binary(function, end, op, ty, [so_far, operand])),
            None => (source(tail), so_far),
        }));
    }
    if let Some((op, so_far)) = gathered {
        phis.push(Quad::new(Op::Phi, ty, function.new_edges(edges), Operand::NONE, so_far));
        for index in function
            .order
            .iter()
            .filter(|&&block| block != header)
            .map(|&block| function.terminator_index(block))
            .collect::<Vec<_>>()
        {
            if let Quad { op: Op::Return, arg1, ty: returned, .. } = function.quads[index]
                && returned == ty
            {
                function.quads[index].arg1 = insertions.binary(function, index, op, ty, [so_far, arg1]);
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
