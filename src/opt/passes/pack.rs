//! Superword-level parallelism: like statements on neighbouring memory become one statement on a vector.
//!
//! ```text
//! p.x += q.x * k;  p.y += q.y * k;  p.z += q.z * k;  p.w += q.w * k
//! p.xyzw += q.xyzw * splat(k)
//! ```
//!
//! A *pack* is a few scalars that can be the lanes of one vector. The first is the values of a row of stores. If the
//! scalars of a pack are all made by the same op, their arguments form further packs, down to rows of loads. The vector
//! quad stands where the last of its scalars did. The scalars stay, and are dead code unless something else uses them.
//!
//! Larsen and Amarasinghe, "Exploiting Superword Level Parallelism with Multimedia Instruction Sets" (2000).

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::estimate;
use crate::ir::*;
use crate::opt::analysis::{Aliases, Def, Defs, Touched, count_uses};
use crate::opt::edit::Insertions;
use crate::opt::tuning::pack::*;
use crate::opt::{Context, variables};
use crate::target::Target;

const VECTOR_SIZE: u32 = 16;

index_vec::define_index_type! {
    struct PackId = u32;
}

type Scalars = SmallVec<[Operand; 4]>;

struct Pack {
    scalars: Scalars,
    /// Where the last of them is defined, if one quad on vectors can do all that their quads do.
    last: Option<Def>,
    /// The packs of their arguments, or for phis, of each edge's values.
    inputs: Vec<PackId>,
}

/// Stores that together write one vector, by ascending address.
struct Row {
    block: BlockId,
    stores: Vec<usize>,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let rows = find_rows(function);
    if rows.is_empty() {
        return false;
    }
    estimate::run(function, context);
    let (flow, defs) = (context.flow(function), context.defs(function));
    let (aliases, uses) = (Aliases::new(function, &flow, context.facts), count_uses(function));
    let target = context.options.target.within(function);
    let mut insertions = Insertions::default();
    for row in &rows {
        let lane = function.quads[row.stores[0]].ty;
        let ty = lane.vector(VECTOR_SIZE).expect("the row fills a vector");
        let (packs, ids) = Default::default();
        let mut tree = Tree { function, defs: &defs, aliases: &aliases, target, row, ty, packs, ids };
        if tree.can_delay_stores() {
            let values = row.stores.iter().map(|&index| tree.function.quads[index].arg1).collect();
            let root = tree.pack(values);
            if tree.pays(root, &uses) {
                tree.write(root, &mut insertions);
            }
        }
    }
    let changed = !insertions.is_empty();
    insertions.apply(function);
    changed
}

fn find_rows(function: &Function) -> Vec<Row> {
    let (mut rows, mut stores) = (Vec::new(), Vec::new());
    for &block in function.order.iter().filter(|&&block| !function.blocks[block].is_cold) {
        stores.clear();
        for index in function.blocks[block].range() {
            let quad = &function.quads[index];
            // Narrower lanes would take a very long row, and the processor multiplies none of 64 bits.
            if quad.op == Op::Store && quad.is_plain() && matches!(quad.ty, Type::I32 | Type::F32 | Type::F64) {
                stores.push(index);
            }
        }
        stores.sort_by_key(|&index| (function.quads[index].result, function.quads[index].arg2.as_small()));
        let mut rest = &stores[..];
        while let Some(&first) = rest.first() {
            let count = (VECTOR_SIZE / function.quads[first].ty.size()) as usize;
            match rest.get(..count) {
                Some(row) if are_neighbours(function, row) => {
                    rows.push(Row { block, stores: row.to_vec() });
                    rest = &rest[count..];
                }
                _ => rest = &rest[1..],
            }
        }
    }
    rows
}

/// Whether each of these loads or stores starts where the one before ends.
fn are_neighbours(function: &Function, accesses: &[usize]) -> bool {
    accesses.windows(2).all(|pair| {
        let (a, b) = (&function.quads[pair[0]], &function.quads[pair[1]]);
        let end = a.arg2.as_small().map(|offset| offset + a.ty.size() as i32);
        a.address() == b.address() && a.ty == b.ty && end == b.arg2.as_small() && a.is_plain() && b.is_plain()
    })
}

/// The packs that one row of stores leads to.
struct Tree<'a> {
    function: &'a mut Function,
    defs: &'a Defs,
    aliases: &'a Aliases<'a>,
    target: Target,
    row: &'a Row,
    ty: Type,
    packs: IndexVec<PackId, Pack>,
    ids: FxHashMap<Scalars, PackId>,
}

impl Tree<'_> {
    fn last_store(&self) -> usize {
        *self.row.stores.iter().max().expect("a row has stores")
    }

    /// Whether each store can wait for the last.
    fn can_delay_stores(&self) -> bool {
        self.row.stores.iter().all(|&store| {
            let location = self.aliases.location(self.function, &self.function.quads[store]).untyped();
            self.can_pass(store + 1..self.last_store(), |quad| {
                let is_simple = !quad.has_effect() || quad.op == Op::Store && quad.is_plain();
                let touches = |touched: Touched| self.aliases.touches(&touched, &location);
                is_simple
                    && !touches(self.aliases.read(self.function, quad))
                    && !touches(self.aliases.written(self.function, quad))
            })
        })
    }

    /// Whether each of these loads can wait for the last.
    fn can_delay_loads(&self, loads: &[usize]) -> bool {
        let last = *loads.iter().max().expect("a pack has scalars");
        loads.iter().all(|&load| {
            let location = self.aliases.location(self.function, &self.function.quads[load]).untyped();
            self.can_pass(load + 1..last, |quad| {
                quad.is_plain() && !self.aliases.touches(&self.aliases.written(self.function, quad), &location)
            })
        })
    }

    /// The row's own stores are in nobody's way, if they are about to move further still.
    fn can_pass(&self, indices: std::ops::Range<usize>, is_harmless: impl Fn(&Quad) -> bool) -> bool {
        let moves_on = |index: usize| self.row.stores.contains(&index) && indices.end <= self.last_store();
        let passes = |index: usize| moves_on(index) || is_harmless(&self.function.quads[index]);
        indices.len() <= MAX_DISTANCE && indices.clone().all(passes)
    }

    fn pack(&mut self, scalars: Scalars) -> PackId {
        if let Some(&known) = self.ids.get(&scalars) {
            return known;
        }
        // It is known before its inputs are looked at, so that a cycle of phis ends here.
        let id = self.packs.push(Pack { scalars: scalars.clone(), last: None, inputs: Vec::new() });
        self.ids.insert(scalars.clone(), id);
        if self.packs.len() <= MAX_PACKS
            && let Some(defs) = self.like_definitions(&scalars)
            && let Some(inputs) = self.inputs_of(&defs)
        {
            self.packs[id].last = defs.iter().copied().max_by_key(|def| def.index());
            self.packs[id].inputs = inputs.into_iter().map(|scalars| self.pack(scalars)).collect();
        }
        id
    }

    /// The definitions of `scalars`, if they are different quads of one block with one op.
    fn like_definitions(&self, scalars: &[Operand]) -> Option<Vec<Def>> {
        let defs: Vec<Def> = scalars.iter().map(|&scalar| self.defs.get(scalar)).collect::<Option<_>>()?;
        let op = self.function.quads[defs[0].index()].op;
        for (place, def) in defs.iter().enumerate() {
            let quad = &self.function.quads[def.index()];
            if def.block != defs[0].block || quad.op != op || quad.ty != self.ty.lane() || defs[..place].contains(def) {
                return None;
            }
        }
        Some(defs)
    }

    /// The scalars of each input, if a quad on vectors can stand for these definitions.
    fn inputs_of(&self, defs: &[Def]) -> Option<Vec<Scalars>> {
        let indices: Vec<usize> = defs.iter().map(|def| def.index()).collect();
        let quads: Vec<Quad> = indices.iter().map(|&index| self.function.quads[index]).collect();
        let op = quads[0].op;
        match op {
            _ if !self.target.supports(op, self.ty) => None,
            Op::Load => (are_neighbours(self.function, &indices) && self.can_delay_loads(&indices)).then(Vec::new),
            Op::Phi => {
                let values_from = |(from, _)| quads.iter().map(|phi| self.function.phi_input(phi, from)).collect();
                (self.function.list(quads[0].arg1).len() <= 2 * MAX_EDGES)
                    .then(|| self.function.edges(quads[0].arg1).map(values_from).collect())
            }
            Op::Neg | Op::Not | Op::Sqrt | Op::FloatAbs => Some(vec![quads.iter().map(|quad| quad.arg1).collect()]),
            Op::Add | Op::Sub | Op::Mul | Op::FloatDiv | Op::And | Op::Or | Op::Xor => {
                let (mut left, mut right) = (Scalars::new(), Scalars::new());
                for quad in &quads {
                    // `a * k` and `k * b` are alike once the second is turned round.
                    let turns = op.commutes() && (quad.arg1 == quads[0].arg2 || quad.arg2 == quads[0].arg1);
                    left.push(if turns { quad.arg2 } else { quad.arg1 });
                    right.push(if turns { quad.arg1 } else { quad.arg2 });
                }
                Some(vec![left, right])
            }
            _ => None,
        }
    }

    /// Whether the vector quads cost less than the scalar ones that they leave unused.
    fn pays(&self, root: PackId, uses: &IndexVec<TempId, u32>) -> bool {
        let frequency = |block: BlockId| self.function.blocks[block].frequency;
        let lanes = self.row.stores.len() as f32;
        let mut gain = frequency(self.row.block) * (lanes - 1.0) - self.building_cost(root, self.row.block);
        let mut computes = false;
        let still_used = self.still_used(root, uses);
        for pack in &self.packs {
            let Some(last) = pack.last else { continue };
            let quad = &self.function.quads[last.index()];
            for (number, &input) in pack.inputs.iter().enumerate() {
                gain -= self.building_cost(input, self.input_block(last, number));
            }
            if quad.op != Op::Phi {
                let dropped = pack.scalars.iter().filter(|scalar| !still_used.contains(scalar)).count() as u32;
                let cost = self.target.vector_cost(quad.op, self.ty).expect("the op was found to be supported");
                gain += frequency(last.block) * ((dropped * Target::cost(quad)) as f32 - cost as f32);
                computes |= quad.op != Op::Load;
            }
        }
        // A mere copy gains little, and stalls if its scalars have just been stored one by one.
        computes && gain >= LEAST_GAIN * frequency(self.row.block)
    }

    /// What it costs to put a pack's scalars into a vector for use in `block`, if no quad on vectors gives them.
    fn building_cost(&self, id: PackId, block: BlockId) -> f32 {
        let Pack { scalars, last, .. } = &self.packs[id];
        let homes = scalars.iter().filter_map(|&scalar| self.defs.block(scalar));
        let Some(frequency) = homes.map(|home| self.function.blocks[home].frequency).reduce(f32::max) else {
            return 0.0;
        };
        let instructions = match last {
            Some(_) => 0,
            None if is_splat(scalars) => 1,
            None => 2 * scalars.len(),
        };
        // What is invariant will leave the loop.
        instructions as f32 * frequency.min(self.function.blocks[block].frequency)
    }

    /// The packed scalars that are needed all the same.
    fn still_used(&self, root: PackId, uses: &IndexVec<TempId, u32>) -> FxHashSet<Operand> {
        let mut uses_in_tree: FxHashMap<Operand, u32> = FxHashMap::default();
        for &id in self.packs.iter().flat_map(|pack| &pack.inputs).chain([&root]) {
            for &scalar in self.packs[id].scalars.iter().filter(|_| self.packs[id].last.is_some()) {
                *uses_in_tree.entry(scalar).or_default() += 1;
            }
        }
        let has_other_uses = |scalar: &Operand| scalar.as_temp().is_some_and(|temp| uses[temp] > uses_in_tree[scalar]);
        let mut pending: Vec<Operand> = uses_in_tree.keys().copied().filter(has_other_uses).collect();
        let mut still_used = FxHashSet::default();
        while let Some(scalar) = pending.pop() {
            if uses_in_tree.contains_key(&scalar) && still_used.insert(scalar) {
                let quad = self.defs.quad(self.function, scalar).expect("a packed scalar has a definition");
                self.function.for_each_input(&quad, |input| pending.push(input));
            }
        }
        still_used
    }

    /// The block in which the quad at `def` needs its input with this number.
    fn input_block(&self, def: Def, number: usize) -> BlockId {
        let quad = &self.function.quads[def.index()];
        match quad.op {
            Op::Phi => self.phi_sources(def)[number],
            _ => def.block,
        }
    }

    /// The edges of a pack of phis, in the order of its inputs.
    fn phi_sources(&self, last: Def) -> Vec<BlockId> {
        let pack = self.packs.iter().find(|pack| pack.last == Some(last)).expect("the phi is in a pack");
        let first = self.defs.quad(self.function, pack.scalars[0]).expect("a packed scalar has a definition");
        self.function.edges(first.arg1).map(|(from, _)| from).collect()
    }

    fn write(&mut self, root: PackId, insertions: &mut Insertions) {
        let mut vectors = index_vec![Operand::NONE; self.packs.len()];
        for (id, pack) in self.packs.iter_enumerated() {
            if pack.last.is_some() {
                vectors[id] = self.function.new_temp(self.ty).into();
            }
        }
        for id in self.packs.indices() {
            self.write_pack(id, &vectors, insertions);
        }
        let place = self.last_store();
        let value = self.vector_before(root, place, &vectors, insertions);
        let store = Quad {
            ty: self.ty,
            arg1: value,
            alias: self.common_class(&self.row.stores),
            ..self.function.quads[self.row.stores[0]]
        };
        for &index in &self.row.stores {
            if self.function.tracking.is_some() {
                let location = self.aliases.location(self.function, &self.function.quads[index]);
                variables::hide(self.function, self.defs, &location, index + 1..=place);
            }
            self.function.quads[index] = Quad::NOP;
        }
        self.function.quads[place] = store;
    }

    fn write_pack(&mut self, id: PackId, vectors: &IndexVec<PackId, Operand>, insertions: &mut Insertions) {
        let Some(last) = self.packs[id].last else { return };
        let indices: Vec<usize> =
            self.packs[id].scalars.iter().filter_map(|&it| Some(self.defs.get(it)?.index())).collect();
        let (first, inputs) = (self.function.quads[indices[0]], self.packs[id].inputs.clone());
        let mut quad = Quad::new(first.op, self.ty, Operand::NONE, Operand::NONE, vectors[id]);
        match first.op {
            Op::Load => (quad.arg1, quad.arg2, quad.alias) = (first.arg1, first.arg2, self.common_class(&indices)),
            Op::Phi => {
                let mut edges = Vec::new();
                for ((from, _), input) in self.function.edges(first.arg1).collect::<Vec<_>>().into_iter().zip(inputs) {
                    edges.push((from, self.vector_before(input, self.function.tail_start(from), vectors, insertions)));
                }
                quad.arg1 = self.function.new_edges(edges);
            }
            _ => {
                for (argument, input) in [&mut quad.arg1, &mut quad.arg2].into_iter().zip(inputs) {
                    *argument = self.vector_before(input, last.index(), vectors, insertions);
                }
            }
        }
        insertions.before(last.index(), quad, self.function.positions[last.index()]);
    }

    /// The vector of a pack, which is built before the quad at `index` if no quad on vectors gives it.
    fn vector_before(
        &mut self,
        id: PackId,
        index: usize,
        vectors: &IndexVec<PackId, Operand>,
        insertions: &mut Insertions,
    ) -> Operand {
        if !vectors[id].is_none() {
            return vectors[id];
        }
        let scalars = self.packs[id].scalars.clone();
        let mut vector = insertions.binary(self.function, index, Op::Splat, self.ty, [scalars[0], Operand::NONE]);
        for (lane, &scalar) in (0..).zip(&scalars).filter(|&(_, &scalar)| scalar != scalars[0]) {
            let insert = self.function.insert(self.ty, vector, lane, scalar);
            vector = insertions.define(self.function, index, insert, self.ty);
        }
        vector
    }

    fn common_class(&self, accesses: &[usize]) -> AliasClass {
        let class = self.function.quads[accesses[0]].alias;
        if accesses.iter().all(|&index| self.function.quads[index].alias == class) { class } else { AliasClass::ANY }
    }
}

fn is_splat(scalars: &[Operand]) -> bool {
    scalars.iter().all(|&scalar| scalar == scalars[0])
}
