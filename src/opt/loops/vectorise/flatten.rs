//! If-conversion: sees a loop's body as straight-line code, in which every quad runs and `select`s pick the results.
//!
//! ```text
//! if a[i] < 0 { b[i] = 0 } else { b[i] = a[i] * k }        t1 = a[i] * k;  b[i] = select (a[i] < 0), 0, t1
//! ```
//!
//! The function does not change. The new quads are kept here, beside the loop's own.
//! Allen, Kennedy, Porterfield and Warren, "Conversion of Control Dependence to Data Dependence" (1983).

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::analysis::is_harmless;
use crate::opt::loops::affine::Affine;
use crate::opt::loops::shape::Shape;

/// The condition of what runs in every iteration.
pub const ALWAYS: Operand = Operand::ONE;

pub struct Body<'a> {
    pub shape: Shape<'a>,
    flow: &'a Flow,
    /// The quads that give values, each after those that it uses. The header's phis are not among them.
    pub quads: Vec<Quad>,
    /// The place in `quads` of each definition that the function lacks, or has as a phi.
    made: FxHashMap<Operand, usize>,
    /// In the order of the code, with the stores to one address merged.
    pub accesses: Vec<Access>,
    /// For two blocks, the condition under which control goes from the first to the second.
    conditions: FxHashMap<(BlockId, BlockId), Operand>,
}

/// A load or a store.
#[derive(Clone, Debug)]
pub struct Access {
    pub quad: Quad,
    pub address: Affine,
    /// When it happens: [`ALWAYS`], or in the iterations in which this is true.
    pub condition: Operand,
    /// Every iteration reads or writes these bytes, so that reading them cannot add a fault.
    pub is_always_touched: bool,
    /// Its place among the accesses of the code. Merged stores have that of the first, and that of the last.
    pub first_place: usize,
    pub last_place: usize,
}

impl<'a> Body<'a> {
    /// Fails if the loop does anything but compute, load and store.
    pub fn new(function: &mut Function, shape: Shape<'a>, flow: &'a Flow) -> Option<Body<'a>> {
        let (quads, made, accesses, conditions) = Default::default();
        let mut body = Body { shape, flow, quads, made, accesses, conditions };
        let mut accesses = Vec::new();
        for &block in shape.blocks() {
            // A cycle within the body has no order to flatten it in.
            if block != shape.header && flow.starts_cycle(block) {
                return None;
            }
            for index in function.blocks[block].range() {
                let quad = function.quads[index];
                match quad.op {
                    Op::Nop | Op::Jump | Op::Branch => {}
                    Op::Phi if block == shape.header => {}
                    Op::Phi => body.choose_by_edge(function, &quad, block),
                    Op::Load | Op::Store if quad.is_plain() => {
                        accesses.push((quad, block));
                        body.quads.extend((quad.op == Op::Load).then_some(quad));
                    }
                    _ if is_harmless(function, &quad) => body.quads.push(quad),
                    _ => return None,
                }
            }
        }
        body.add_accesses(function, &accesses);
        Some(body)
    }

    /// The quad that defines `value`, unless that is invariant.
    pub fn definition(&self, function: &Function, value: Operand) -> Option<Quad> {
        match self.made.get(&value) {
            Some(&place) => Some(self.quads[place]),
            None => self.shape.definition(function, value),
        }
    }

    /// Whether the function itself defines `value` as [`Body::definition`] says.
    pub fn is_original(&self, value: Operand) -> bool {
        !self.made.contains_key(&value)
    }

    /// Adds a quad whose result has the type `to`.
    pub fn make(&mut self, function: &mut Function, quad: Quad, to: Type) -> Operand {
        let result = function.new_temp(to).into();
        self.define(Quad { result, ..quad });
        result
    }

    pub fn select(&mut self, function: &mut Function, ty: Type, condition: Operand, values: [Operand; 2]) -> Operand {
        let [if_true, if_false] = values;
        if condition == ALWAYS || if_true == if_false {
            return if_true;
        }
        if !self.is_original(condition)
            && let Some(Quad { op: Op::Xor, arg1: opposite, .. }) = self.definition(function, condition)
        {
            return self.select(function, ty, opposite, [if_false, if_true]);
        }
        let values = function.new_list(values);
        self.make(function, Quad::new(Op::Select, ty, condition, values, Operand::NONE), ty)
    }

    /// The condition under which an iteration takes one of these edges, if there are any.
    pub fn any_edge(&mut self, function: &mut Function, edges: &[(BlockId, BlockId)]) -> Option<Operand> {
        let mut any = None;
        for &(from, to) in edges {
            let is_taken = self.edge_condition(function, self.shape.header, from, to);
            any = Some(any.map_or(is_taken, |earlier| self.logic(function, Op::Or, earlier, is_taken)));
        }
        any
    }

    fn define(&mut self, quad: Quad) {
        self.made.insert(quad.result, self.quads.len());
        self.quads.push(quad);
    }

    fn logic(&mut self, function: &mut Function, op: Op, a: Operand, b: Operand) -> Operand {
        match op {
            Op::And if a == ALWAYS => b,
            Op::And if b == ALWAYS => a,
            _ => self.make(function, Quad::new(op, Type::BOOL, a, b, Operand::NONE), Type::BOOL),
        }
    }

    /// Defines the result of a phi by `select`s on the edges into its block.
    fn choose_by_edge(&mut self, function: &mut Function, phi: &Quad, block: BlockId) {
        let edges: Vec<(BlockId, Operand)> = function.edges(phi.arg1).collect();
        // The paths part at the dominator, so nothing above it need be in the conditions.
        let fork = self.flow.dominator(block);
        let mut value = edges[0].1;
        for &(from, other) in &edges[1..] {
            let is_taken = self.edge_condition(function, fork, from, block);
            value = self.select(function, phi.ty, is_taken, [other, value]);
        }
        match self.quads.last() {
            // Naming the last `select` itself, and not a copy of it, keeps a minimum or a maximum in plain sight.
            Some(&select) if select.op == Op::Select && select.result == value => {
                self.define(Quad { result: phi.result, ..select });
            }
            _ => self.define(Quad::new(Op::Copy, phi.ty, value, Operand::NONE, phi.result)),
        }
    }

    /// The condition under which control, having come to `top`, goes on to `block`, which `top` dominates.
    fn condition(&mut self, function: &mut Function, top: BlockId, block: BlockId) -> Operand {
        if block == top || self.flow.dominates(block, self.shape.latch) {
            return ALWAYS;
        }
        if let Some(&known) = self.conditions.get(&(top, block)) {
            return known;
        }
        let sources = self.flow.predecessors(block);
        let mut condition = self.edge_condition(function, top, sources[0], block);
        for &from in &sources[1..] {
            let other = self.edge_condition(function, top, from, block);
            condition = self.logic(function, Op::Or, condition, other);
        }
        self.conditions.insert((top, block), condition);
        condition
    }

    fn edge_condition(&mut self, function: &mut Function, top: BlockId, from: BlockId, to: BlockId) -> Operand {
        let reaches_source = self.condition(function, top, from);
        let branch = *function.terminator(from);
        if branch.op != Op::Branch || branch.arg2 == branch.result {
            return reaches_source;
        }
        let mut is_taken = branch.arg1;
        if !self.shape.defs.quad(function, is_taken).is_some_and(|test| test.op.is_comparison()) {
            let test = Quad::new(Op::Ne, branch.ty, branch.arg1, Operand::ZERO, Operand::NONE);
            is_taken = self.make(function, test, Type::BOOL);
        }
        if branch.arg2 != to.into() {
            is_taken = self.logic(function, Op::Xor, is_taken, Operand::ONE);
        }
        self.logic(function, Op::And, reaches_source, is_taken)
    }

    fn add_accesses(&mut self, function: &mut Function, all: &[(Quad, BlockId)]) {
        let addresses: Vec<Affine> =
            all.iter().map(|(quad, _)| Affine::of_access(function, self.shape.defs, quad)).collect();
        for (place, &(quad, block)) in all.iter().enumerate() {
            let (mut touching, mut storing) = (Vec::new(), Vec::new());
            for (&(other, block), address) in all.iter().zip(&addresses) {
                if *address == addresses[place] && other.ty == quad.ty {
                    touching.push(block);
                    storing.extend((other.op == Op::Store).then_some(block));
                }
            }
            let mut access = Access {
                quad,
                address: addresses[place].clone(),
                condition: self.condition(function, self.shape.header, block),
                is_always_touched: self.is_on_every_path(&touching),
                first_place: place,
                last_place: place,
            };
            if quad.op == Op::Store {
                self.merge_with_earlier_store(function, &mut access);
                if self.is_on_every_path(&storing) {
                    access.condition = ALWAYS;
                }
            }
            self.accesses.push(access);
        }
    }

    /// Makes `store` do the work of an earlier one to the same bytes too, which then goes.
    fn merge_with_earlier_store(&mut self, function: &mut Function, store: &mut Access) {
        let is_twin = |other: &Access| {
            other.quad.op == Op::Store && other.quad.ty == store.quad.ty && other.address == store.address
        };
        let Some(place) = self.accesses.iter().position(is_twin) else { return };
        let earlier = self.accesses.remove(place);
        store.quad.arg1 = self.select(function, store.quad.ty, store.condition, [store.quad.arg1, earlier.quad.arg1]);
        store.condition = self.logic(function, Op::Or, earlier.condition, store.condition);
        store.first_place = earlier.first_place;
        if store.quad.alias != earlier.quad.alias {
            store.quad.alias = AliasClass::ANY;
        }
    }

    /// Whether no way from the header to the latch avoids all of `blocks`.
    fn is_on_every_path(&self, blocks: &[BlockId]) -> bool {
        let mut reached_without: Vec<BlockId> = Vec::new();
        for &block in self.shape.blocks() {
            let comes_clear = block == self.shape.header
                || self.flow.predecessors(block).iter().any(|from| reached_without.contains(from));
            if comes_clear && !blocks.contains(&block) {
                reached_without.push(block);
            }
        }
        !reached_without.contains(&self.shape.latch)
    }
}
