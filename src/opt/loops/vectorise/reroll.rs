//! Sees when a loop does the same to every field of a record, so that the records need not be taken apart.
//!
//! ```text
//! p[i].x += dx;  p[i].y += dy             x y x y  +=  dx dy dx dy
//! ```

use index_vec::IndexVec;

use super::graph::{Graph, Kind, NodeId};
use super::streams::{Stream, StreamId};
use crate::opt::tuning::vectorise::MAX_REROLLED_NODES;

pub struct Reroller<'a> {
    graph: &'a mut Graph,
    streams: &'a IndexVec<StreamId, Stream>,
    steps: usize,
}

impl<'a> Reroller<'a> {
    pub fn new(graph: &'a mut Graph, streams: &'a IndexVec<StreamId, Stream>) -> Reroller<'a> {
        Reroller { graph, streams, steps: 0 }
    }

    /// One node that has the lanes of all of `fields`, record by record, if it takes no shuffles.
    pub fn records(&mut self, fields: &[NodeId]) -> Option<NodeId> {
        self.steps += 1;
        let first = self.graph.nodes[fields[0]];
        if self.steps > MAX_REROLLED_NODES || fields.iter().any(|&field| self.graph.lane(field) != first.lane) {
            return None;
        }
        if fields.iter().all(|&field| self.is_invariant(field)) {
            let pattern = self.graph.patterns.push(fields.to_vec());
            return Some(self.graph.add(Kind::Repeating(pattern), first.lane));
        }
        if let Kind::Load { stream, .. } = first.kind {
            let is_in_place = |(field, &id): (u32, &NodeId)| self.graph.nodes[id].kind == Kind::Load { stream, field };
            let is_whole = self.streams[stream].fields() as usize == fields.len() && (0..).zip(fields).all(is_in_place);
            return is_whole.then(|| self.graph.add(Kind::Records(stream), first.lane));
        }
        let inputs = first.kind.inputs();
        if inputs.is_empty() || matches!(first.kind, Kind::Previous { .. }) {
            return None;
        }
        // The nodes are alike if they would be equal with the same inputs.
        if fields.iter().any(|&field| self.graph.nodes[field].kind.with_inputs(&inputs) != Some(first.kind)) {
            return None;
        }
        let mut rerolled = Vec::new();
        for place in 0..inputs.len() {
            let column: Vec<NodeId> =
                fields.iter().map(|&field| self.graph.nodes[field].kind.inputs()[place]).collect();
            rerolled.push(self.records(&column)?);
        }
        Some(self.graph.add(first.kind.with_inputs(&rerolled)?, first.lane))
    }

    fn is_invariant(&self, id: NodeId) -> bool {
        match self.graph.nodes[id].kind {
            Kind::Splat(_) => true,
            Kind::Load { stream, .. } => self.streams[stream].pace() == 0,
            _ => false,
        }
    }
}
