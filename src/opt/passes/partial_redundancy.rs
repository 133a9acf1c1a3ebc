//! Partial redundancy elimination: what a join computes, and all the paths to it but one have computed already, is
//! computed on that one path instead.
//!
//! ```text
//! b1: t1 = load p; branch t1, b2, b3      ->      b1: t1 = load p; branch t1, b2, b3
//! b2: call refill; jump b3                        b2: call refill; t3 = load p; jump b3
//! b3: t2 = load p                                 b3: t2 = phi b1: t1, b2: t3
//! ```
//!
//! No path runs more quads than before. An operand that is a phi of the join is *translated*: on each edge it stands
//! for the value that it takes from there. Only loads and slow arithmetic are worth the register that this takes.
//!
//! Assumes what `analysis/alias.rs` does of memory. Morel and Renvoise, "Global Optimization by Suppression of Partial
//! Redundancies" (1979); VanDrunen and Hosking, "Value-Based Partial Redundancy Elimination" (2004).

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::analysis::{Aliases, Defs, Facts, Location, Overlap};
use crate::opt::edit::{Insertions, split_edges};
use crate::opt::tuning::partial_redundancy::*;
use crate::opt::{Context, variables};

/// A quad of a join that becomes a phi.
struct Redundancy {
    join: BlockId,
    index: usize,
    /// Its value on the edges that have it.
    available: Vec<(BlockId, Operand)>,
    /// The source of the edge that does not, and the quad as it is there.
    missing: Option<(BlockId, Quad)>,
}

/// A pure quad without its result.
type Expression = (Op, Type, Type, [Operand; 2]);

struct Finder<'a> {
    function: &'a Function,
    facts: &'a Facts,
    flow: &'a Flow,
    defs: &'a Defs,
    aliases: Aliases<'a>,
    /// The results of the quads that compute each expression.
    computed: FxHashMap<Expression, Vec<Operand>>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let (flow, defs, facts) = (context.flow(function), context.defs(function), context.facts);
    let is_suitable = |&block: &BlockId| {
        let sources = flow.predecessors(block);
        let can_take_quads = |&source: &BlockId| matches!(function.terminator(source).op, Op::Jump | Op::Branch);
        (2..=MAX_JOINED_PATHS).contains(&sources.len())
            && !function.blocks[block].is_cold
            && sources.iter().all(can_take_quads)
    };
    let joins: Vec<BlockId> = flow.order.iter().copied().filter(is_suitable).collect();
    if joins.is_empty() {
        return false;
    }
    let aliases = Aliases::new(function, &flow, facts);
    let finder = Finder { function, facts, flow: &flow, defs: &defs, aliases, computed: expressions(function) };
    let found: Vec<Redundancy> = joins.into_iter().flat_map(|join| finder.find_in(join)).collect();
    if found.is_empty() {
        return false;
    }
    eliminate(function, found);
    context.flow_changed();
    true
}

fn eliminate(function: &mut Function, found: Vec<Redundancy>) {
    // A quad for one edge of a branch needs a block of its own.
    let mut landings = FxHashMap::default();
    for &Redundancy { join, missing, .. } in &found {
        if let Some((source, _)) = missing
            && function.terminator(source).op == Op::Branch
        {
            landings.entry((source, join)).or_insert_with(|| split_edges(function, &[source], join));
        }
    }
    let mut insertions = Insertions::default();
    for Redundancy { join, index, mut available, missing } in found {
        let landing = |source: BlockId| landings.get(&(source, join)).copied().unwrap_or(source);
        let result = function.quads[index].defined().expect("the quad has a result");
        let ty = function.temps[result].ty;
        if let Some((source, quad)) = missing {
            let (end, value) = (function.terminator_index(landing(source)), function.new_temp(ty).into());
            insertions.before(end, Quad { result: value, ..quad }, variables::moved(function, index, end));
            available.push((source, value));
        }
        let edges = function.new_edges(available.into_iter().map(|(source, value)| (landing(source), value)));
        let phi = function.new_temp(ty).into();
        let pos = function.positions[function.body_start(join)];
        insertions.at_start(function, join, Quad::new(Op::Phi, ty, edges, Operand::NONE, phi), pos);
        function.quads[index] = Quad::new(Op::Copy, ty, phi, Operand::NONE, result.into());
    }
    insertions.apply(function);
}

fn expressions(function: &Function) -> FxHashMap<Expression, Vec<Operand>> {
    let mut computed: FxHashMap<Expression, Vec<Operand>> = FxHashMap::default();
    for quad in function.all_quads() {
        if let Some(expression) = expression_of(function, quad) {
            let results = computed.entry(expression).or_default();
            if results.len() < MAX_OCCURRENCES {
                results.push(quad.result);
            }
        }
    }
    computed
}

/// Only for the ops that are slow, and those that addresses are made of.
fn expression_of(function: &Function, quad: &Quad) -> Option<Expression> {
    if !is_slow(quad) && !matches!(quad.op, Op::Add | Op::ShiftLeft | Op::SignExtend | Op::ZeroExtend) {
        return None;
    }
    let mut operands = [quad.arg1, quad.arg2];
    if quad.op.commutes() {
        operands.sort_unstable();
    }
    Some((quad.op, quad.ty, function.temps[quad.defined()?].ty, operands))
}

fn is_slow(quad: &Quad) -> bool {
    match quad.op {
        Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned | Op::FloatDiv | Op::Sqrt => true,
        Op::Mul => quad.ty.is_float(),
        _ => false,
    }
}

impl Finder<'_> {
    fn find_in(&self, join: BlockId) -> Vec<Redundancy> {
        let function = self.function;
        let (mut found, mut writers) = (Vec::new(), Vec::new());
        let body = function.body_start(join)..function.blocks[join].range().end;
        for (index, quad) in function.without_nops(body).take(MAX_SCANNED) {
            // What comes after may never run, so it must not be done early.
            if self.facts.may_stop(quad) || !quad.is_plain() {
                break;
            }
            let is_candidate = if quad.op == Op::Load {
                let location = self.aliases.location(function, quad);
                !writers.iter().any(|writer| self.overwrites(writer, &location))
            } else {
                is_slow(quad)
            };
            if is_candidate && quad.ty != Type::F80 && found.len() < MAX_PHIS {
                found.extend(self.redundancy(join, index));
            }
            if quad.op.writes_memory() {
                writers.push(*quad);
            }
        }
        found
    }

    fn redundancy(&self, join: BlockId, index: usize) -> Option<Redundancy> {
        let (mut available, mut missing) = (Vec::new(), None);
        for &source in self.flow.predecessors(join) {
            let quad = self.translate_quad(self.function.quads[index], [source, join], MAX_DEPTH)?;
            let value = if quad.op == Op::Load { self.loaded(&quad, source) } else { self.computed(&quad, source) };
            match value {
                Some(value) => available.push((source, value)),
                // On a back edge the quad would run as often as it does now.
                None if missing.is_some() || self.flow.closes_cycle(source, join) => return None,
                None => missing = Some((source, quad)),
            }
        }
        let gains = available.iter().any(|&(source, _)| !self.function.blocks[source].is_cold);
        gains.then_some(Redundancy { join, index, available, missing })
    }

    /// A quad of the join, with operands that exist at the source of the edge.
    fn translate_quad(&self, quad: Quad, edge: [BlockId; 2], depth: u32) -> Option<Quad> {
        let (arg1, arg2) = (self.translate(quad.arg1, edge, depth)?, self.translate(quad.arg2, edge, depth)?);
        Some(Quad { arg1, arg2, ..quad })
    }

    fn translate(&self, value: Operand, [source, join]: [BlockId; 2], depth: u32) -> Option<Operand> {
        if self.defs.block(value) != Some(join) {
            return Some(value);
        }
        let quad = self.defs.quad(self.function, value)?;
        if quad.op == Op::Phi {
            return Some(self.function.phi_input(&quad, source));
        }
        if depth == 0 || !quad.op.is_pure() {
            return None;
        }
        self.computed(&self.translate_quad(quad, [source, join], depth - 1)?, source)
    }

    /// The result of a quad like this one, that has run by the end of `block`.
    fn computed(&self, quad: &Quad, block: BlockId) -> Option<Operand> {
        let results = self.computed.get(&expression_of(self.function, quad)?)?;
        let has_run = |&result: &Operand| self.defs.block(result).is_some_and(|home| self.flow.dominates(home, block));
        results.iter().copied().find(has_run)
    }

    /// What `load` would give at the end of `block`, if the one path that leads there shows it.
    fn loaded(&self, load: &Quad, mut block: BlockId) -> Option<Operand> {
        let function = self.function;
        let (location, mut budget) = (self.aliases.location(function, load), MAX_SCANNED);
        loop {
            for (_, quad) in function.without_nops(function.blocks[block].range()).rev() {
                let is_alike = quad.address().is_some() && quad.is_plain() && quad.ty == load.ty;
                if is_alike && self.aliases.location(function, quad) == location {
                    return Some(if quad.op == Op::Store { quad.arg1 } else { quad.result });
                }
                if budget == 0 || self.overwrites(quad, &location) {
                    return None;
                }
                budget -= 1;
            }
            let &[source] = self.flow.predecessors(block) else { return None };
            block = source;
        }
    }

    fn overwrites(&self, quad: &Quad, location: &Location) -> bool {
        self.aliases.overlap(&self.aliases.written(self.function, quad), location) == Overlap::Possible
    }
}
