//! The values of a vector loop, before it is settled how wide its vectors are.
//!
//! A *node* stands for one value in all the iterations of a round, each in a lane. It takes as many vectors as that
//! needs: with 16 iterations to a round and 16-byte vectors, a node of `i8` is one vector and a node of `i32` is four.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::streams::StreamId;
use crate::ir::*;
use crate::opt::loops::evolution::Linear;

index_vec::define_index_type! {
    pub struct NodeId = u32;
}

index_vec::define_index_type! {
    pub struct PatternId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub lane: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An invariant, the same in every lane.
    Splat(Operand),
    /// A counter: each lane is a step ahead of the one before.
    Ramp(Linear),
    Load {
        stream: StreamId,
        field: u32,
    },
    /// What `of` was one iteration earlier, and `first` before there was any.
    Previous {
        of: NodeId,
        first: Operand,
    },
    Unary(Op, NodeId),
    /// A comparison gives a *mask*: lanes of all ones where it holds, and of zeros elsewhere.
    Binary(Op, NodeId, NodeId),
    /// By an invariant count.
    Shift(Op, NodeId, Operand),
    /// To the node's lane, which is at most twice or half the size of the argument's.
    Convert(Op, NodeId),
    Blend {
        mask: NodeId,
        if_true: NodeId,
        if_false: NodeId,
    },
    /// Adds up neighbouring lanes, so it has no lane for each iteration. Only a sum can use it.
    PartialSums(Op, NodeId, NodeId),
    /// All the fields of a stream as they lie in memory, so several lanes for each iteration.
    Records(StreamId),
    /// The same for a record of invariants.
    Repeating(PatternId),
}

impl Kind {
    pub fn inputs(self) -> SmallVec<[NodeId; 3]> {
        match self {
            Kind::Splat(_) | Kind::Ramp(_) | Kind::Load { .. } | Kind::Records(_) | Kind::Repeating(_) => smallvec![],
            Kind::Previous { of: a, .. } | Kind::Unary(_, a) | Kind::Shift(_, a, _) | Kind::Convert(_, a) => {
                smallvec![a]
            }
            Kind::Binary(_, a, b) | Kind::PartialSums(_, a, b) => smallvec![a, b],
            Kind::Blend { mask, if_true, if_false } => smallvec![mask, if_true, if_false],
        }
    }

    /// The same operation on other nodes, if it works lane by lane and takes that many.
    pub fn with_inputs(self, inputs: &[NodeId]) -> Option<Kind> {
        Some(match (self, inputs) {
            (Kind::Unary(op, _), &[a]) => Kind::Unary(op, a),
            (Kind::Shift(op, _, count), &[a]) => Kind::Shift(op, a, count),
            (Kind::Convert(op, _), &[a]) => Kind::Convert(op, a),
            (Kind::Binary(op, ..), &[a, b]) => Kind::Binary(op, a, b),
            (Kind::Blend { .. }, &[mask, if_true, if_false]) => Kind::Blend { mask, if_true, if_false },
            _ => return None,
        })
    }
}

/// Nodes without repeats, each after those that it uses.
#[derive(Default)]
pub struct Graph {
    pub nodes: IndexVec<NodeId, Node>,
    /// The fields of each record of invariants.
    pub patterns: IndexVec<PatternId, Vec<NodeId>>,
    ids: FxHashMap<Node, NodeId>,
}

impl Graph {
    pub fn add(&mut self, kind: Kind, lane: Type) -> NodeId {
        let node = Node { kind, lane };
        *self.ids.entry(node).or_insert_with(|| self.nodes.push(node))
    }

    pub fn lane(&self, id: NodeId) -> Type {
        self.nodes[id].lane
    }

    /// Whether each node is one of `roots`, or is used by one that is needed.
    pub fn needed(&self, roots: &[NodeId]) -> IndexVec<NodeId, bool> {
        let mut is_needed = index_vec![false; self.nodes.len()];
        for &root in roots {
            is_needed[root] = true;
        }
        for (id, node) in self.nodes.iter_enumerated().rev() {
            if !is_needed[id] {
                continue;
            }
            let pattern = if let Kind::Repeating(pattern) = node.kind { &self.patterns[pattern][..] } else { &[] };
            for &input in node.kind.inputs().iter().chain(pattern) {
                is_needed[input] = true;
            }
        }
        is_needed
    }

    pub fn unary(&mut self, op: Op, a: NodeId) -> NodeId {
        match (op, self.nodes[a].kind) {
            (Op::Not, Kind::Unary(Op::Not, inner)) => inner,
            (Op::Not, Kind::Binary(test, x, y)) if test.is_comparison() && self.lane(x).is_integer() => {
                self.binary(test.negated(), x, y)
            }
            _ => self.add(Kind::Unary(op, a), self.lane(a)),
        }
    }

    pub fn binary(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let lane = if op.is_comparison() { mask_lane(self.lane(a)) } else { self.lane(a) };
        self.add(Kind::Binary(op, a, b), lane)
    }

    pub fn shift(&mut self, op: Op, a: NodeId, count: Operand) -> NodeId {
        if count == Operand::ZERO { a } else { self.add(Kind::Shift(op, a, count), self.lane(a)) }
    }

    /// Integer lanes as another integer type, made wider by `extend` if need be.
    pub fn resize(&mut self, extend: Op, mut id: NodeId, to: Type) -> NodeId {
        while self.lane(id) != to {
            let size = self.lane(id).size();
            let (op, size) = if size < to.size() { (extend, size * 2) } else { (Op::Truncate, size / 2) };
            id = match self.nodes[id].kind {
                Kind::Convert(Op::SignExtend | Op::ZeroExtend, narrow) if op == Op::Truncate => narrow,
                _ => self.add(Kind::Convert(op, id), Type::integer(size).expect("it is between two integer types")),
            };
        }
        id
    }
}

/// The integer type of the same size.
pub fn mask_lane(lane: Type) -> Type {
    Type::integer(lane.size()).expect("the lane fits a vector")
}
