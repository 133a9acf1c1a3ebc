//! Vectorises a search: a loop that changes nothing, and ends when it loads a value of some kind.
//!
//! ```text
//! while i < n && a[i] != x { i += 1 }
//!
//! compare a vector of a at a time, until a lane equals x or n is passed;  set i to that lane
//! the old loop, which now ends in its first iteration
//! ```
//!
//! The array may end just after the item that is found, whatever `n` says. So every load is of an aligned vector that
//! holds an item which the old loop would have read. Such a vector lies within one page, and so cannot fault.

use super::flatten::Body;
use super::graph::{NodeId, mask_lane};
use super::plan::{Carried, Plan};
use super::streams;
use super::translate::Translator;
use super::write::Writer;
use super::{Vectoriser, cost};
use crate::ir::*;
use crate::opt::edit::{Duplicator, new_block, write_block};
use crate::opt::loops::emitter::Emitter;
use crate::opt::loops::shape::Shape;
use crate::opt::tuning::vectorise::*;

/// A quick test, which most loops fail.
pub fn is_candidate(function: &Function, shape: &Shape) -> bool {
    let is_quiet = |quad: &Quad| !quad.has_effect() || matches!(quad.op, Op::Jump | Op::Branch);
    let loads = |quad: &&Quad| quad.op == Op::Load;
    shape.is_small_leaf(function, MAX_SEARCH_QUADS)
        && shape.quads(function).all(is_quiet)
        && shape.quads(function).filter(loads).count() == 1
        // The load comes before any way out, so that the first item is sure to exist.
        && function.block_quads(shape.header).iter().any(|quad| loads(&quad))
}

impl Vectoriser<'_> {
    pub(super) fn search(mut self, duplicator: &mut Duplicator) -> Option<()> {
        let shape = self.evolution.shape;
        let last = match self.evolution.trip_count(self.function) {
            Some(trips) => Some(trips.required(&mut self.evolution.setup)?),
            None => None,
        };
        let (mut plan, exit_mask) = self.plan_search(last.is_some())?;
        let (function, setup) = (&mut *self.function, &mut self.evolution.setup);
        if let Some(last) = last {
            let least = function.int(Type::I64, SHORTEST_SEARCH);
            let is_long = setup.compare(function, Op::GeUnsigned, Type::I64, last, least);
            setup.require(is_long)?;
        }

        let stream = &mut plan.streams[plan.loads[0]];
        let (start, size) = (stream.sweep.start, i64::from(stream.lane().size()));
        let misalignment = setup.by(function, Op::And, Type::I64, start, size - 1);
        let is_aligned = setup.compare(function, Op::Eq, Type::I64, misalignment, Operand::ZERO);
        setup.require(is_aligned)?;
        // The first vector starts this many bytes early. They may belong to anything, and their lanes are ignored.
        let early_bytes = setup.by(function, Op::And, Type::I64, start, i64::from(plan.vector_size) - 1);
        let early_items = setup.by(function, Op::ShiftRightUnsigned, Type::I64, early_bytes, size.ilog2().into());
        stream.sweep.start = setup.binary(function, Op::Sub, Type::I64, start, early_bytes);
        stream.members[0].access.quad.alias = AliasClass::ANY;
        let wanted = setup.binary(function, Op::ShiftLeft, Type::I64, Operand::small(-1)?, early_bytes);
        let end = last.map(|last| setup.binary(function, Op::Add, Type::I64, last, early_items));

        let mut writer = Writer::new(function, &plan, shape, setup.pos());
        writer.write_copy();
        let cost = cost::of_vector_code(writer.function(), writer.body.quads(), self.target)?;
        if cost > MAX_SEARCH_COST {
            return None;
        }
        let found = writer.write_found_bytes(exit_mask, wanted);
        let [index, next] = writer.write_step();
        let Writer { mut before, recurrences, mut body, mut after, .. } = writer;

        let [entry, round, latch, done] = [(); 4].map(|()| new_block(function, shape.preheader));
        setup.guard(function, shape, [entry, shape.header], duplicator);
        before.push(Quad::jump(round));
        write_block(function, entry, before.take());
        body.push(Quad::new(Op::Branch, Type::I64, found, done.into(), latch.into()));
        let mut phis = super::phis_of(function, &recurrences, [entry, latch], body.pos());
        write_block(function, round, phis.take().chain(body.take()));
        write_latch(function, body, [latch, round, done], end.map(|end| [next, end]));

        // With no lane found, this is the end of the vector.
        let bytes = after.by(function, Op::Or, Type::I64, found, 1 << plan.vector_size);
        let bytes = after.emit(function, Op::TrailingZeros, [Type::I64; 2], bytes, Operand::NONE);
        let items = after.by(function, Op::ShiftRightUnsigned, Type::I64, bytes, size.ilog2().into());
        let reached = after.binary(function, Op::Add, Type::I64, index, items);
        let mut skipped = after.binary(function, Op::Sub, Type::I64, reached, early_items);
        if let Some(last) = last {
            let is_within = after.compare(function, Op::LtUnsigned, Type::I64, skipped, last);
            skipped = after.select(function, Type::I64, is_within, [skipped, last]);
        }
        for (phi, carried) in &plan.phis {
            let Carried::Counter(linear) = carried else { unreachable!("a search has only counters") };
            let value = linear.at(function, &mut after, phi.ty, skipped);
            after.push(Quad::new(Op::Copy, phi.ty, value, Operand::NONE, shape.next_value(function, phi)));
        }
        after.hand_over(function, shape, done, Operand::ONE, duplicator);
        Some(())
    }

    /// The plan, and its node for the lanes in which the loop would end. If the loop is counted, that leaves out the latch.
    fn plan_search(&mut self, is_counted: bool) -> Option<(Plan, NodeId)> {
        let Vectoriser { function, evolution, .. } = self;
        let shape = evolution.shape;
        let mut phis = Vec::new();
        for phi in shape.phis(function) {
            phis.push((phi, Carried::Counter(evolution.linear(function, phi.ty, phi.result)?)));
        }
        let mut body = Body::new(function, shape, self.flow)?;
        let streams = streams::gather(function, evolution, &body.accesses)?;
        let stream = streams.first().filter(|stream| stream.sweep.stride == 1)?;
        let mut exits: Vec<(BlockId, BlockId)> = shape.forest.exits(shape.id, function).collect();
        exits.retain(|&(from, _)| !is_counted || from != shape.latch);
        let leaves = body.any_edge(function, &exits)?;

        let mut translator = Translator::new(function, evolution, &body, &streams);
        let mask = translator.mask(leaves, mask_lane(stream.lane()))?;
        let (graph, lane) = (translator.graph, stream.lane());
        let plan = Plan::from_roots(graph, &[mask], streams, Vec::new(), phis, self.target.vector_size())?;
        // The lanes are numbered from an aligned address, and not from the first iteration.
        let is_simple = plan.loads.len() == 1 && plan.lanes * lane.size() == plan.vector_size && !plan.has_ramps();
        is_simple.then_some((plan, mask))
    }
}

/// Goes round, unless the next index is beyond the end.
fn write_latch(
    function: &mut Function,
    mut code: Emitter,
    [latch, round, done]: [BlockId; 3],
    limit: Option<[Operand; 2]>,
) {
    let terminator = match limit {
        Some([next, end]) => {
            let has_more = code.compare(function, Op::LeUnsigned, Type::I64, next, end);
            Quad::new(Op::Branch, Type::BOOL, has_more, round.into(), done.into())
        }
        None => Quad::jump(round),
    };
    code.push(terminator);
    write_block(function, latch, code.take());
}
