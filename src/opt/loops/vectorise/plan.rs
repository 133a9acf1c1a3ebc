//! Decides what a loop's vector form would compute, if it has one.
//!
//! ```text
//! for i in 0..n { b[i] = a[i] >> 1;  total += a[i] }           with a and b of i16, and total of i32
//!
//! streams     loads of a, stores to b
//! phis        i is a counter, and total a reduction
//! graph       n1 = load a;  n2 = n1 >> 1;  n3 = partial sums of n1
//! roots       store n2 to b;  add n3 to total
//! lanes       8, for 16-byte vectors: the narrowest node fills one
//! ```
//!
//! The steps are: flatten the body, gather its accesses into streams, say how each phi gets from one round to the next,
//! and translate what is stored or gathered. Any step may find something that vectors cannot do, and then there is no
//! plan. Whether the plan is safe is for `dependences.rs` to say, and whether it pays is known once it has been written.

use index_vec::IndexVec;

use super::flatten::{ALWAYS, Body};
use super::graph::{Graph, Kind, NodeId, mask_lane};
use super::reduction::{self, Accumulator, Reduction};
use super::reroll::Reroller;
use super::streams::{self, Member, Stream, StreamId};
use super::translate::Translator;
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::loops::evolution::{Evolution, Linear};

pub struct Plan {
    /// How many iterations one round of the vector loop does.
    pub lanes: u32,
    pub vector_size: u32,
    /// Every stream goes down through memory. Then the first lane holds the last iteration, and nothing need be reversed.
    pub is_mirrored: bool,
    pub graph: Graph,
    /// Those of the graph that are needed, in order.
    pub nodes: Vec<NodeId>,
    pub streams: IndexVec<StreamId, Stream>,
    /// The streams that the graph loads from.
    pub loads: Vec<StreamId>,
    pub stores: Vec<Store>,
    pub phis: Vec<(Quad, Carried)>,
}

pub struct Store {
    pub stream: StreamId,
    /// A node for each field, or one for whole records.
    pub fields: Vec<NodeId>,
}

/// How a phi of the header gets from one round to the next.
pub enum Carried {
    /// It can be worked out for any iteration.
    Counter(Linear),
    /// It is an earlier iteration's value of this node.
    Previous(NodeId),
    /// An integer reduction by this op.
    Gathered(Op, Vec<Accumulator>),
    /// A float reduction, whose terms join it one lane at a time.
    InOrder(Op, Vec<NodeId>),
}

/// A phi before its terms have been translated.
enum Phi {
    Counter(Linear),
    Reduction(Reduction),
    Other,
}

impl Plan {
    pub fn new<'a>(
        function: &mut Function,
        evolution: &mut Evolution<'a>,
        flow: &'a Flow,
        aliases: &Aliases,
        vector_size: u32,
    ) -> Option<Plan> {
        let mut body = Body::new(function, evolution.shape, flow)?;
        let mut streams = streams::gather(function, evolution, &body.accesses)?;
        let old_values = add_loads_of_old_values(function, aliases, &mut streams)?;
        let mut phis = Vec::new();
        for phi in evolution.shape.phis(function) {
            let kind = match evolution.linear(function, phi.ty, phi.result) {
                Some(linear) => Phi::Counter(linear),
                None => reduction::recognise(function, &mut body, phi).map_or(Phi::Other, Phi::Reduction),
            };
            phis.push((phi, kind));
        }

        let mut translator = Translator::new(function, evolution, &body, &streams);
        let mut stores = Vec::new();
        for (id, stream) in streams.iter_enumerated().filter(|(_, stream)| stream.is_store()) {
            let old = old_values.iter().find(|&&(store, _)| store == id).map(|&(_, load)| load);
            let fields = stream.members.iter().map(|member| stored_node(&mut translator, member, old));
            let mut fields: Vec<NodeId> = fields.collect::<Option<_>>()?;
            if fields.len() > 1
                && let Some(records) = Reroller::new(&mut translator.graph, &streams).records(&fields)
            {
                fields = vec![records];
            }
            stores.push(Store { stream: id, fields });
        }
        let mut carried = Vec::new();
        for (phi, kind) in phis {
            carried.push((phi, carry(&mut translator, &phi, kind)?));
        }
        let (graph, roots) = (translator.graph, roots(&stores, &carried));
        Plan::from_roots(graph, &roots, streams, stores, carried, vector_size)
    }

    /// The plan that computes `roots`.
    pub fn from_roots(
        graph: Graph,
        roots: &[NodeId],
        streams: IndexVec<StreamId, Stream>,
        stores: Vec<Store>,
        phis: Vec<(Quad, Carried)>,
        vector_size: u32,
    ) -> Option<Plan> {
        let is_needed = graph.needed(roots);
        let nodes: Vec<NodeId> = graph.nodes.indices().filter(|&id| is_needed[id]).collect();
        let loads = loaded_streams(&graph, &nodes);
        let lanes = vector_size / nodes.iter().map(|&id| graph.lane(id).size()).min()?;
        let mut plan = Plan { lanes, vector_size, is_mirrored: false, graph, nodes, streams, loads, stores, phis };
        plan.is_mirrored = plan.goes_down();
        Some(plan)
    }

    pub fn has_ramps(&self) -> bool {
        self.nodes.iter().any(|&id| matches!(self.graph.nodes[id].kind, Kind::Ramp(_)))
    }

    /// The vector with lanes of this type.
    pub fn vector(&self, lane: Type) -> Type {
        lane.vector(self.vector_size).expect("the lane fits a vector")
    }

    /// Whether a load of whole records may pass the end of the memory, unless one more iteration is sure to follow.
    pub fn reads_ahead(&self) -> bool {
        self.loads.iter().any(|&stream| self.streams[stream].has_gap_at_end())
    }

    fn goes_down(&self) -> bool {
        let used = self.loads.iter().copied().chain(self.stores.iter().map(|store| store.stream));
        let strides: Vec<i64> = used.map(|stream| self.streams[stream].sweep.stride).collect();
        let needs_order =
            |(_, carried): &(Quad, Carried)| matches!(carried, Carried::Previous(_) | Carried::InOrder(..));
        strides.contains(&-1) && strides.iter().all(|&stride| stride <= 0) && !self.phis.iter().any(needs_order)
    }
}

/// A store that some iterations skip writes back what was there. That is a store which the program did not make, so
/// the memory must be such that no other thread can own it (C17 5.1.2.4).
///
/// Gives each stream with such a store, and a new stream that loads the same memory.
fn add_loads_of_old_values(
    function: &Function,
    aliases: &Aliases,
    streams: &mut IndexVec<StreamId, Stream>,
) -> Option<Vec<(StreamId, StreamId)>> {
    let mut pairs = Vec::new();
    for id in streams.indices() {
        let stream = &streams[id];
        if !stream.is_store() || stream.members.iter().all(|member| member.access.condition == ALWAYS) {
            continue;
        }
        let mut loads = stream.clone();
        for Member { access, .. } in &mut loads.members {
            let store = access.quad;
            if !aliases.is_unshared(&aliases.location(function, &store)) {
                return None;
            }
            access.quad = Quad { op: Op::Load, arg1: store.result, result: Operand::NONE, ..store };
            // It stands just before the store.
            access.last_place = access.first_place;
        }
        pairs.push((id, streams.push(loads)));
    }
    Some(pairs)
}

fn stored_node(translator: &mut Translator, member: &Member, old_values: Option<StreamId>) -> Option<NodeId> {
    let (store, condition) = (member.access.quad, member.access.condition);
    let if_true = translator.node(store.ty, store.arg1)?;
    if condition == ALWAYS {
        return Some(if_true);
    }
    let mask = translator.mask(condition, mask_lane(store.ty))?;
    let if_false = translator.graph.add(Kind::Load { stream: old_values?, field: member.field }, store.ty);
    Some(translator.graph.add(Kind::Blend { mask, if_true, if_false }, store.ty))
}

fn carry(translator: &mut Translator, phi: &Quad, kind: Phi) -> Option<Carried> {
    match kind {
        Phi::Counter(linear) => Some(Carried::Counter(linear)),
        Phi::Reduction(Reduction { phi, op, terms }) if phi.ty.is_integer() => {
            let accumulators = terms.into_iter().map(|term| translator.accumulator(op, phi.ty, term));
            Some(Carried::Gathered(op, accumulators.collect::<Option<_>>()?))
        }
        Phi::Reduction(Reduction { phi, op, terms }) => {
            let terms = terms.into_iter().map(|term| translator.node(phi.ty, term));
            Some(Carried::InOrder(op, terms.collect::<Option<_>>()?))
        }
        Phi::Other => {
            let next = translator.body.shape.next_value(translator.function, phi);
            Some(Carried::Previous(translator.node(phi.ty, next)?))
        }
    }
}

/// The nodes that are stored, or that go on to the next round.
fn roots(stores: &[Store], phis: &[(Quad, Carried)]) -> Vec<NodeId> {
    let mut roots: Vec<NodeId> = stores.iter().flat_map(|store| store.fields.iter().copied()).collect();
    for (_, carried) in phis {
        match carried {
            Carried::Counter(_) => {}
            Carried::Previous(node) => roots.push(*node),
            Carried::Gathered(_, accumulators) => roots.extend(accumulators.iter().map(|it| it.term)),
            Carried::InOrder(_, terms) => roots.extend(terms),
        }
    }
    roots
}

fn loaded_streams(graph: &Graph, nodes: &[NodeId]) -> Vec<StreamId> {
    let mut streams = Vec::new();
    for &id in nodes {
        if let Kind::Load { stream, .. } | Kind::Records(stream) = graph.nodes[id].kind
            && !streams.contains(&stream)
        {
            streams.push(stream);
        }
    }
    streams
}
