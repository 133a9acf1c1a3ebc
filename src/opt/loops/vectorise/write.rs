//! Writes the vector loop that a [`Plan`] describes.
//!
//! ```text
//! before:     splat the invariants; set up counters and accumulators
//! loop:       load, compute, store, accumulate; go round
//! after:      combine the accumulators' lanes
//! ```

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::graph::{Kind, Node, NodeId};
use super::plan::{Carried, Plan, Store};
use super::reduction::{Accumulator, neutral};
use super::streams::{Stream, StreamId};
use super::vectors::{Parts, Vectors};
use crate::ir::*;
use crate::opt::loops::emitter::Emitter;
use crate::opt::loops::evolution::Linear;
use crate::opt::loops::shape::Shape;
use crate::source::Pos;

/// A value that one round hands to the next: a phi of the vector loop.
#[derive(Clone, Copy)]
pub struct Recurrence {
    pub ty: Type,
    pub first: Operand,
    pub phi: Operand,
    /// Its value after the code written so far.
    pub latest: Operand,
}

/// What a recurrence is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    /// The number of iterations done, negated if the plan is mirrored.
    Index,
    Node(NodeId),
    /// The bytes of a search's vector that count.
    Wanted,
    /// A reduction's phi, and the number of one of its terms.
    Term(Operand, usize),
}

pub struct Writer<'a> {
    function: &'a mut Function,
    plan: &'a Plan,
    shape: Shape<'a>,
    pub before: Emitter,
    pub body: Emitter,
    pub after: Emitter,
    pub recurrences: Vec<Recurrence>,
    purposes: FxHashMap<Purpose, usize>,
    /// For the copy of the body that is being written: its number, the vectors of each node and those of each stream.
    copy: i64,
    parts: IndexVec<NodeId, Parts>,
    loaded: FxHashMap<StreamId, Parts>,
}

impl<'a> Writer<'a> {
    pub fn new(function: &'a mut Function, plan: &'a Plan, shape: Shape<'a>, pos: Pos) -> Writer<'a> {
        let [before, body, after] = [(); 3].map(|()| Emitter::new(pos));
        let (recurrences, purposes, parts, loaded) = Default::default();
        Writer { function, plan, shape, before, body, after, recurrences, purposes, copy: 0, parts, loaded }
    }

    pub fn function(&self) -> &Function {
        self.function
    }

    pub fn function_mut(&mut self) -> &mut Function {
        self.function
    }

    /// Writes one more copy of the body, for the next [`Plan::lanes`] iterations.
    pub fn write_copy(&mut self) {
        let plan = self.plan;
        self.parts.resize(plan.graph.nodes.len(), Parts::new());
        self.loaded.clear();
        for &id in &plan.nodes {
            self.parts[id] = self.node(id, &plan.graph.nodes[id]);
        }
        for store in &plan.stores {
            self.store(store);
        }
        for (phi, carried) in &plan.phis {
            match carried {
                Carried::Gathered(_, accumulators) => {
                    for (number, accumulator) in accumulators.iter().enumerate() {
                        self.accumulate(Purpose::Term(phi.result, number), accumulator);
                    }
                }
                Carried::InOrder(op, terms) => self.gather_in_order(phi, *op, terms),
                Carried::Counter(_) | Carried::Previous(_) => {}
            }
        }
        self.copy += 1;
    }

    /// Ends the body, and gives the index of this round and of the next.
    pub fn write_step(&mut self) -> [Operand; 2] {
        let place = self.index();
        let (index, step) = (self.recurrences[place].phi, self.direction() * self.copy * i64::from(self.plan.lanes));
        self.recurrences[place].latest = self.body.by(self.function, Op::Add, Type::I64, index, step);
        [index, self.recurrences[place].latest]
    }

    /// Ends the body, and gives the condition for going round again until `iterations` are done.
    pub fn write_test(&mut self, iterations: Operand) -> Operand {
        let [_, next] = self.write_step();
        let end = self.before.by(self.function, Op::Mul, Type::I64, iterations, self.direction());
        self.body.compare(self.function, Op::Ne, Type::I64, next, end)
    }

    /// An `i64` with a bit for each byte of `mask` that is set. In the first round, only the `wanted` bits count.
    pub fn write_found_bytes(&mut self, mask: NodeId, wanted: Operand) -> Operand {
        let (ty, vector) = (self.plan.vector(self.plan.graph.lane(mask)), self.parts[mask][0]);
        let bits = self.body.emit(self.function, Op::ByteMask, [ty, Type::I32], vector, Operand::NONE);
        let bits = self.body.resize(self.function, Op::ZeroExtend, [Type::I32, Type::I64], bits);
        let place = self.recurrence(Purpose::Wanted, Type::I64, wanted);
        self.recurrences[place].latest = self.function.int(Type::I64, -1);
        self.body.binary(self.function, Op::And, Type::I64, bits, self.recurrences[place].phi)
    }

    fn direction(&self) -> i64 {
        if self.plan.is_mirrored { -1 } else { 1 }
    }

    /// What the next value of a phi would be if the scalar loop had done the same iterations.
    pub fn result(&mut self, phi: &Quad, carried: &Carried) -> Operand {
        match *carried {
            Carried::Counter(_) => unreachable!("a counter needs nothing from the vector loop"),
            Carried::Previous(node) => {
                let (ty, last) = (self.plan.vector(phi.ty), *self.parts[node].last().expect("a node has a vector"));
                self.afterwards().extract(ty, last, ty.lanes() - 1)
            }
            Carried::InOrder(..) => self.latest(Purpose::Term(phi.result, 0)),
            Carried::Gathered(op, ref accumulators) => {
                let mut total = self.shape.first_value(self.function, phi);
                for (number, accumulator) in accumulators.iter().enumerate() {
                    let lane = self.plan.graph.lane(accumulator.term);
                    let vector = self.latest(Purpose::Term(phi.result, number));
                    let share = self.afterwards().reduce(combining(accumulator.op), lane, vector);
                    let share = self.after.resize(self.function, accumulator.extend, [lane, phi.ty], share);
                    total = self.combine_scalars(op, phi.ty, total, share);
                }
                total
            }
        }
    }

    fn combine_scalars(&mut self, op: Op, ty: Type, a: Operand, b: Operand) -> Operand {
        let keeps_a_if = match op {
            Op::Min => Op::Lt,
            Op::Max => Op::Gt,
            Op::MinUnsigned => Op::LtUnsigned,
            Op::MaxUnsigned => Op::GtUnsigned,
            _ => return self.after.binary(self.function, op, ty, a, b),
        };
        let keeps_a = self.after.compare(self.function, keeps_a_if, ty, a, b);
        self.after.select(self.function, ty, keeps_a, [a, b])
    }

    fn beforehand(&mut self) -> Vectors<'_> {
        Vectors { function: self.function, code: &mut self.before, size: self.plan.vector_size }
    }

    fn vectors(&mut self) -> Vectors<'_> {
        Vectors { function: self.function, code: &mut self.body, size: self.plan.vector_size }
    }

    fn afterwards(&mut self) -> Vectors<'_> {
        Vectors { function: self.function, code: &mut self.after, size: self.plan.vector_size }
    }

    /// The place of the recurrence for `purpose`, which starts as `first` if it is new.
    fn recurrence(&mut self, purpose: Purpose, ty: Type, first: Operand) -> usize {
        *self.purposes.entry(purpose).or_insert_with(|| {
            let phi = self.function.new_temp(ty).into();
            self.recurrences.push(Recurrence { ty, first, phi, latest: phi });
            self.recurrences.len() - 1
        })
    }

    fn latest(&self, purpose: Purpose) -> Operand {
        self.recurrences[self.purposes[&purpose]].latest
    }

    fn index(&mut self) -> usize {
        self.recurrence(Purpose::Index, Type::I64, Operand::ZERO)
    }

    /// How many vectors a node with a lane for each iteration takes.
    fn part_count(&self, lane: Type) -> usize {
        (self.plan.lanes * lane.size() / self.plan.vector_size) as usize
    }

    fn splat(&mut self, lane: Type, scalar: Operand) -> Operand {
        self.beforehand().unary(Op::Splat, lane, scalar)
    }

    fn node(&mut self, id: NodeId, node: &Node) -> Parts {
        let (lane, graph) = (node.lane, &self.plan.graph);
        match node.kind {
            Kind::Splat(scalar) => Parts::from_elem(self.splat(lane, scalar), self.part_count(lane)),
            Kind::Ramp(linear) => self.ramp(id, lane, linear),
            Kind::Load { stream, field } => self.load(stream, field),
            Kind::Records(stream) => self.load_records(stream),
            Kind::Repeating(pattern) => {
                let fields: Vec<Parts> =
                    graph.patterns[pattern].iter().map(|&field| self.parts[field].clone()).collect();
                self.beforehand().records(lane, &fields)
            }
            Kind::Previous { of, first } => self.previous(id, of, first),
            Kind::Unary(op, a) => self.each_part(a, |this, part| this.apply(op, lane, a, None, part)),
            Kind::Binary(op, a, b) | Kind::PartialSums(op, a, b) => {
                self.each_part(a, |this, part| this.apply(op, graph.lane(a), a, Some(b), part))
            }
            Kind::Shift(op, a, count) => self.each_part(a, |this, part| {
                let vector = this.parts[a][part];
                this.vectors().binary(op, lane, vector, count)
            }),
            Kind::Convert(op, a) => {
                let parts = self.parts[a].clone();
                self.vectors().resize(op, [graph.lane(a), lane], &parts)
            }
            Kind::Blend { mask, if_true, if_false } => self.each_part(mask, |this, part| {
                let [mask, if_true, if_false] = [mask, if_true, if_false].map(|node| this.parts[node][part]);
                this.vectors().blend(lane, mask, [if_true, if_false])
            }),
        }
    }

    fn each_part(&mut self, like: NodeId, mut write: impl FnMut(&mut Self, usize) -> Operand) -> Parts {
        (0..self.parts[like].len()).map(|part| write(self, part)).collect()
    }

    fn apply(&mut self, op: Op, lane: Type, a: NodeId, b: Option<NodeId>, part: usize) -> Operand {
        let (a, b) = (self.parts[a][part], b.map_or(Operand::NONE, |b| self.parts[b][part]));
        self.vectors().binary(op, lane, a, b)
    }

    /// One vector is carried round the loop, and the others are whole vectors' worth of steps away from it.
    fn ramp(&mut self, id: NodeId, lane: Type, linear: Linear) -> Parts {
        let ty = self.plan.vector(lane);
        let (lanes, count) = (i64::from(self.plan.lanes), i64::from(ty.lanes()));
        let is_mirrored = self.plan.is_mirrored;
        let iteration_in = |place: i64| if is_mirrored { lanes - 1 - place } else { place };
        let mut numbers = Vector::ZERO;
        for place in 0..count {
            numbers.set_lane(lane, place as u32, iteration_in(place) as u128);
        }
        let numbers = self.function.with_vector(ty, numbers);
        let (start, step) = (self.splat(lane, linear.start), self.splat(lane, linear.step));
        let offsets = self.beforehand().binary(Op::Mul, lane, numbers, step);
        let first = self.beforehand().binary(Op::Add, lane, start, offsets);
        let place = self.recurrence(Purpose::Node(id), ty, first);

        let current = self.recurrences[place].latest;
        let mut ahead_by = |iterations: i64| {
            let distance = self.before.by(self.function, Op::Mul, lane, linear.step, iterations);
            let distance = self.splat(lane, distance);
            self.vectors().binary(Op::Add, lane, current, distance)
        };
        let mut parts = Parts::from_elem(current, 1);
        for part in 1..lanes / count {
            parts.push(ahead_by(iteration_in(part * count) - iteration_in(0)));
        }
        self.recurrences[place].latest = ahead_by(lanes);
        parts
    }

    /// Each vector takes the last lane of the one before, and all but the last of its own.
    fn previous(&mut self, id: NodeId, of: NodeId, first: Operand) -> Parts {
        let lane = self.plan.graph.lane(of);
        let (ty, first) = (self.plan.vector(lane), self.splat(lane, first));
        let place = self.recurrence(Purpose::Node(id), ty, first);
        self.each_part(of, |this, part| {
            let current = this.parts[of][part];
            let earlier = std::mem::replace(&mut this.recurrences[place].latest, current);
            this.vectors().shuffle(ty, [earlier, current], ty.lanes() - 1..2 * ty.lanes() - 1)
        })
    }

    /// The accesses of this copy to a stream's vectors, by ascending address, without their values.
    fn accesses(&mut self, stream: &Stream) -> Vec<Quad> {
        let index = self.index();
        let factor = if self.plan.is_mirrored { -stream.pace() } else { stream.pace() };
        let distance = self.body.by(self.function, Op::Mul, Type::I64, self.recurrences[index].phi, factor);
        let address = self.body.binary(self.function, Op::Add, Type::POINTER, stream.sweep.start, distance);
        let lanes = i64::from(self.plan.lanes);
        let lowest_iteration = self.copy * lanes + if stream.pace() < 0 { lanes - 1 } else { 0 };

        let (mut scalar, mut accesses) = (stream.first().quad, Vec::new());
        if stream.members.iter().any(|member| member.access.quad.alias != scalar.alias) || stream.has_gaps() {
            scalar.alias = AliasClass::ANY;
        }
        for part in 0..self.part_count(stream.lane()) as i64 * i64::from(stream.fields()) {
            let offset = lowest_iteration * stream.pace() + part * i64::from(self.plan.vector_size);
            let (ty, offset) = (self.plan.vector(stream.lane()), self.function.int(Type::I32, offset));
            let (arg1, result) = if stream.is_store() { (Operand::NONE, address) } else { (address, Operand::NONE) };
            accesses.push(Quad { alias: scalar.alias, ..Quad::new(scalar.op, ty, arg1, offset, result) });
        }
        accesses
    }

    /// Whether a stream's vectors have their iterations in the other order than the nodes do.
    fn is_reversed(&self, stream: &Stream) -> bool {
        stream.pace() < 0 && !self.plan.is_mirrored
    }

    fn load(&mut self, id: StreamId, field: u32) -> Parts {
        let stream = &self.plan.streams[id];
        let lane = stream.lane();
        if stream.pace() == 0 {
            let load = Quad { arg1: stream.sweep.start, arg2: Operand::ZERO, ..stream.first().quad };
            let scalar = self.before.define(self.function, load, lane);
            return Parts::from_elem(self.splat(lane, scalar), self.part_count(lane));
        }
        let records = self.load_records(id);
        let parts = self.vectors().field(lane, &records, stream.fields(), field);
        if self.is_reversed(stream) { self.vectors().reverse(lane, &parts) } else { parts }
    }

    fn load_records(&mut self, id: StreamId) -> Parts {
        if !self.loaded.contains_key(&id) {
            let loads = self.accesses(&self.plan.streams[id]);
            let records = loads.into_iter().map(|load| self.body.define(self.function, load, load.ty)).collect();
            self.loaded.insert(id, records);
        }
        self.loaded[&id].clone()
    }

    fn store(&mut self, store: &Store) {
        let stream = &self.plan.streams[store.stream];
        let fields: Vec<Parts> = store.fields.iter().map(|&node| self.parts[node].clone()).collect();
        let mut records = self.vectors().records(stream.lane(), &fields);
        if self.is_reversed(stream) {
            records = self.vectors().reverse(stream.lane(), &records);
        }
        for (access, vector) in self.accesses(stream).into_iter().zip(records) {
            self.body.push(Quad { arg1: vector, ..access });
        }
    }

    fn accumulate(&mut self, purpose: Purpose, accumulator: &Accumulator) {
        let lane = self.plan.graph.lane(accumulator.term);
        let nothing = self.function.int(lane, neutral(accumulator.op, lane));
        let first = self.splat(lane, nothing);
        let place = self.recurrence(purpose, self.plan.vector(lane), first);
        // The parts are combined first, so that the next round waits for one instruction only.
        let parts = self.parts[accumulator.term].clone();
        let mut share = parts[0];
        for &part in &parts[1..] {
            share = self.vectors().binary(combining(accumulator.op), lane, share, part);
        }
        let so_far = self.recurrences[place].latest;
        self.recurrences[place].latest = self.vectors().binary(accumulator.op, lane, so_far, share);
    }

    fn gather_in_order(&mut self, phi: &Quad, op: Op, terms: &[NodeId]) {
        let (ty, first) = (self.plan.vector(phi.ty), self.shape.first_value(self.function, phi));
        let place = self.recurrence(Purpose::Term(phi.result, 0), phi.ty, first);
        for iteration in 0..self.plan.lanes {
            for &term in terms {
                let vector = self.parts[term][(iteration / ty.lanes()) as usize];
                let scalar = self.vectors().extract(ty, vector, iteration % ty.lanes());
                let so_far = self.recurrences[place].latest;
                self.recurrences[place].latest = self.body.emit(self.function, op, [phi.ty; 2], so_far, scalar);
            }
        }
    }
}

/// The op that combines two shares of what is gathered by `op`.
fn combining(op: Op) -> Op {
    if op == Op::Sub { Op::Add } else { op }
}
