//! Rewrites each quad as the simplest thing known to be equal to it: a constant, an earlier value or cheaper quads.
//!
//! ```text
//! t1 = mul 2, 3       ->
//! t2 = add a, t1          t2 = add a, 6
//! t3 = add a, 6           (t3 is t2)
//! ```
//!
//! Folding, algebra, value numbering, what branches imply and what memory holds all feed one another, so they share
//! one walk down the dominator tree, which writes the function anew. Each has its own file, but for the
//! algebra, which is the table of `opt/rules/`.
//!
//! The walk meets every definition before its uses, but for those that come round a loop. So when it gets to a quad, its
//! operands are already as simple as they will be, and all that holds on every path to it is known.
//!
//! Assumes what `analysis/alias.rs` does of memory, and that floats round to nearest. It trusts a no-wrap flag only in
//! an address, and never to decide a comparison.
//!
//! Briggs, Cooper and Simpson, "Value Numbering" (1997); Click, "Combining Analyses, Combining Optimizations" (1995).

mod addresses;
mod bounds;
mod calls;
mod checks;
mod conditions;
mod control;
mod memory;
mod numbering;
mod pointers;
mod rewriting;
mod vectors;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::opt::analysis::{Aliases, Bounds, Facts, Forest, Orders, count_uses};
use crate::opt::edit::{Insertions, compact};
use crate::opt::tuning::simplify::*;
use crate::opt::{Context, variables};
use crate::source::Pos;
use conditions::Conditions;
use control::CaseRange;
use memory::Memory;
use numbering::{Key, Numbering, Place};

/// What becomes of a division by a constant.
#[derive(Clone, Copy, PartialEq)]
enum Divisions {
    Keep,
    Expand,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    simplify(function, context, Divisions::Keep)
}

/// The same, but divisions by constants become multiplications, which would only hide them from earlier passes.
pub fn run_with_division(function: &mut Function, context: &mut Context) -> bool {
    simplify(function, context, Divisions::Expand)
}

pub fn has_constant_divisors(function: &Function, _: &mut Context) -> bool {
    let divides = |quad: &Quad| matches!(quad.op, Op::Div | Op::Rem | Op::DivUnsigned | Op::RemUnsigned);
    function.all_quads().any(|quad| divides(quad) && function.as_int(quad.arg2).is_some())
}

fn simplify(function: &mut Function, context: &mut Context, divisions: Divisions) -> bool {
    if is_scattered(function) {
        compact(function);
        context.flow_changed();
    }
    let flow = context.flow(function);
    let forest = flow.has_cycles().then(|| context.forest(function));
    let mut simplifier = Simplifier::new(function, context.facts, &flow, forest.as_deref(), divisions);
    simplifier.walk();
    let Simplifier { changed, flow_changed, has_new_callee, late_quads, replacements, .. } = simplifier;
    variables::replace(function, |temp| replacements.get(temp).copied().unwrap_or(temp.into()));
    context.has_new_callee |= has_new_callee;
    late_quads.apply(function);
    context.quads_changed();
    if flow_changed {
        context.mend_flow(function);
    }
    let has_dropped_phis = flow.has_cycles() && control::drop_idle_phis(function);
    changed || flow_changed || has_dropped_phis
}

/// Whether the function is too large for the cache, and passes have left its quads out of order among deleted ones.
fn is_scattered(function: &Function) -> bool {
    let in_use = || function.order.iter().map(|&block| function.blocks[block].range().len()).sum::<usize>();
    function.temps.len() > CACHED_TEMPS
        && 100 * in_use() < LEAST_PERCENT_IN_USE * function.quads.len().max(function.temps.len())
}

/// What is known of a temporary where the walk now stands.
#[derive(Clone, Copy)]
struct Value {
    /// The quad that defines it; a `nop` until the walk has passed that.
    def: Quad,
    /// An estimate.
    uses: u32,
    bounds: Bounds,
    /// How it may be ordered against 0, which conditions test more than anything else.
    against_zero: Orders,
    /// A condition has related it to another value.
    is_related: bool,
}

impl Value {
    fn unknown(ty: Type, uses: u32) -> Value {
        Value { def: Quad::NOP, uses, bounds: Bounds::of_type(ty), against_zero: Orders::all(), is_related: false }
    }
}

/// What has become of a block's edges.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// The walk has not come to the block yet, or has found that control cannot.
    Unwritten,
    KeptItsEdges,
    LostEdges,
}

/// Whether a block has predecessors that the walk has yet to see, as the header of a loop does.
#[derive(Clone, Copy, PartialEq)]
enum Sources {
    AllSeen,
    MoreToCome,
}

struct Simplifier<'a> {
    function: &'a mut Function,
    facts: &'a Facts,
    flow: &'a Flow,
    aliases: Aliases<'a>,
    values: IndexVec<TempId, Value>,
    /// What to use instead of each temporary, or else itself. Every operand is looked up here, so it is kept compact.
    replacements: IndexVec<TempId, Operand>,
    numbering: Numbering,
    conditions: Conditions,
    memory: Memory<'a>,
    progress: IndexVec<BlockId, Progress>,
    /// For each edge of a switch, but its default.
    case_ranges: FxHashMap<(BlockId, BlockId), CaseRange>,
    /// The arguments of the call to come.
    arguments: Vec<(Quad, Pos)>,
    /// Quads for blocks that the walk has left.
    late_quads: Insertions,
    block: BlockId,
    pos: Pos,
    divisions: Divisions,
    changed: bool,
    flow_changed: bool,
    has_new_callee: bool,
}

impl<'a> Simplifier<'a> {
    fn new(
        function: &'a mut Function,
        facts: &'a Facts,
        flow: &'a Flow,
        forest: Option<&'a Forest>,
        divisions: Divisions,
    ) -> Self {
        let aliases = Aliases::new(function, flow, facts);
        let value = |(temp, &uses): (TempId, &u32)| Value::unknown(function.temps[temp].ty, uses);
        let values: IndexVec<TempId, Value> = count_uses(function).iter_enumerated().map(value).collect();
        Simplifier {
            memory: Memory::new(function, forest, &aliases),
            numbering: Numbering::new(values.len()),
            replacements: values.indices().map(Operand::from).collect(),
            conditions: Conditions::default(),
            progress: index_vec![Progress::Unwritten; function.blocks.len()],
            case_ranges: FxHashMap::default(),
            arguments: Vec::new(),
            late_quads: Insertions::default(),
            block: function.entry(),
            pos: Pos::NONE,
            changed: false,
            flow_changed: false,
            has_new_callee: false,
            function,
            facts,
            flow,
            aliases,
            values,
            divisions,
        }
    }

    fn walk(&mut self) {
        let size = self.function.order.iter().map(|&block| self.function.blocks[block].range().len()).sum();
        let quads = std::mem::replace(&mut self.function.quads, Vec::with_capacity(size));
        let positions = std::mem::replace(&mut self.function.positions, Vec::with_capacity(size));
        let mut sources = Vec::new();
        let mut place = 0;
        while let Some(&block) = self.flow.tree_order.get(place) {
            self.block = block;
            self.leave_scopes(place);
            let Some(seen) = self.find_sources(&mut sources) else {
                // Control cannot get here, nor to anything that this block dominates.
                place = self.flow.subtree(block).end;
                continue;
            };
            self.open_scope(self.flow.subtree(block).end);
            let has_later_sources = seen == Sources::MoreToCome;
            if !has_later_sources && let [source] = sources[..] {
                self.learn_from_edge(source);
            }
            self.enter_memory(&sources, has_later_sources);
            let (range, start) = (self.function.blocks[block].range(), self.function.quads.len() as u32);
            self.function.blocks[block].start = start;
            self.visit_block(&quads[range.clone()], &positions[range], has_later_sources);
            self.function.blocks[block].end = self.function.quads.len() as u32;
            self.leave_memory();
            place += 1;
        }
        self.leave_scopes(usize::MAX);
        self.finish_phis();
    }

    fn visit_block(&mut self, quads: &[Quad], positions: &[Pos], has_later_sources: bool) {
        let second = quads.iter().filter(|quad| quad.op != Op::Nop).nth(1);
        let has_several_phis = second.is_some_and(|quad| quad.op == Op::Phi);
        for (index, &quad) in quads.iter().enumerate().filter(|(_, quad)| quad.op != Op::Nop) {
            self.pos = positions[index];
            if quad.op == Op::Phi {
                self.visit_phi(quad, has_later_sources, has_several_phis);
                continue;
            }
            let quad = self.with_current_inputs(quad);
            let rest = &quads[index + 1..];
            let goes_on = match quad.op {
                Op::Call | Op::Syscall => {
                    self.has_new_callee |= quad.arg1 != quads[index].arg1 && quad.arg1.as_symbol().is_some();
                    self.visit_call(quad, rest)
                }
                op if op.is_check() => self.visit_check(quad),
                op if op.is_terminator() => return self.visit_terminator(quad),
                _ => {
                    self.visit(quad);
                    true
                }
            };
            if !goes_on {
                return self.end_as_unreachable(rest);
            }
        }
    }

    fn visit(&mut self, quad: Quad) {
        match (quad.op, quad.defined()) {
            (Op::Arg | Op::ArgBytes, _) => self.arguments.push((quad, self.pos)),
            (Op::Load, Some(result)) => {
                let value = self.load(quad);
                self.settle(result, value);
            }
            (Op::Store, _) => self.store(quad),
            (Op::CopyBytes | Op::FillBytes, _) => self.write_bytes(quad),
            (op, Some(result)) if op.is_pure() => {
                let value = self.compute(quad, self.function.temps[result].ty);
                self.settle(result, value);
            }
            _ => self.emit_effect(quad),
        }
    }

    /// What stands for `value` here.
    #[inline]
    fn current(&self, value: Operand) -> Operand {
        let Some(temp) = value.as_temp() else { return value };
        let first = self.replacements[temp];
        // A replacement is replaced in its turn only by a constant that a condition implies.
        first.as_temp().map_or(first, |temp| self.replacements[temp])
    }

    #[inline]
    fn with_current_inputs(&mut self, mut quad: Quad) -> Quad {
        (quad.arg1, quad.arg2) = (self.current(quad.arg1), self.current(quad.arg2));
        if !quad.op.defines() {
            quad.result = self.current(quad.result);
        } else if let Some(list) = quad.arg2.as_list() {
            for place in list_range(&self.function.lists, list) {
                self.function.lists[place] = self.current(self.function.lists[place]);
            }
        }
        quad
    }

    /// Has `value` stand for `result` from here on.
    #[inline]
    fn settle(&mut self, result: TempId, value: Operand) {
        if value == result.into() {
            return;
        }
        self.changed = true;
        self.replacements[result] = value;
        if let Some(temp) = value.as_temp() {
            self.values[temp].uses = self.values[temp].uses.saturating_add(self.values[result].uses);
            self.function.temps[temp].variable =
                self.function.temps[temp].variable.or(self.function.temps[result].variable);
        }
    }

    /// The value, of type `to`, of a pure quad. It is emitted only if nothing better is found.
    fn compute(&mut self, quad: Quad, to: Type) -> Operand {
        let quad = self.in_order(quad);
        if let Some(value) = self.fold(&quad, to).or_else(|| self.rewrite(&quad, to)) {
            return value;
        }
        let bounds = self.bounds_of_result(&quad, to);
        if to.is_integer()
            && let Some(value) = bounds.single()
        {
            return self.function.int(to, value);
        }
        // A longer list stands for itself, so its quad is equal to no other.
        let [second, third] = match *self.function.list(quad.arg2) {
            [only] => [only, Operand::NONE],
            [first, second] => [first, second],
            _ => [quad.arg2, Operand::NONE],
        };
        match self.number(Key::new(quad.op, quad.ty, to, [quad.arg1, second, third])) {
            Some(earlier) => {
                // The earlier quad now serves this one's users too, so it promises only what both did.
                self.function.quads[earlier].flags &= quad.flags;
                let temp = self.function.quads[earlier].defined().expect("an expression has a value");
                self.values[temp].def.flags &= quad.flags;
                self.current(temp.into())
            }
            None => self.define(quad, to, bounds),
        }
    }

    /// Puts numbers on the right, and addresses to the right of temporaries.
    #[inline(always)]
    fn in_order(&self, quad: Quad) -> Quad {
        let rank = |value: Operand| match value.kind() {
            OperandKind::Temp(_) => 0,
            OperandKind::Slot(_) | OperandKind::Symbol(_) => 1,
            _ if self.function.as_address(value).is_some() => 1,
            _ => 2,
        };
        let may_swap = quad.op.commutes() || quad.op.is_comparison();
        let (left, right) = (quad.arg1, quad.arg2);
        if may_swap && rank(left) > rank(right) {
            Quad { op: quad.op.swapped(), arg1: right, arg2: left, ..quad }
        } else {
            quad
        }
    }

    #[inline]
    fn fold(&mut self, quad: &Quad, to: Type) -> Option<Operand> {
        if quad.ty.is_vector() {
            return self.function.fold_vector(quad, to);
        }
        let left = self.function.bits_of(quad.op.info().fields[0].value_type(quad.ty), quad.arg1)?;
        let right = match quad.arg2 {
            Operand::NONE => 0,
            value => self.function.bits_of(quad.op.info().fields[1].value_type(quad.ty), value)?,
        };
        Some(self.function.with_bits(to, fold::evaluate(quad.op, quad.ty, to, left, right)?))
    }

    /// The index of a quad above that computes `key`. If there is none, the next quad to be emitted will.
    #[inline(always)]
    fn number(&mut self, key: Key) -> Option<usize> {
        match self.numbering.entry(key) {
            Some(earlier) if self.flow.dominates(earlier.block, self.block) => Some(earlier.index as usize),
            // The walk never returns to a part of the tree that it has left, so nothing is lost here.
            place => {
                *place = Some(Place { block: self.block, index: self.function.quads.len() as u32 });
                None
            }
        }
    }

    /// Whether a quad above computes `key`.
    fn is_numbered(&self, key: Key) -> bool {
        self.numbering.get(key).is_some_and(|place| self.flow.dominates(place.block, self.block))
    }

    fn new_temp(&mut self, ty: Type) -> TempId {
        let temp = self.function.new_temp(ty);
        self.replacements.push(temp.into());
        self.values.push(Value::unknown(ty, 0))
    }

    /// Emits `quad`, with a new result if it has none.
    #[inline(always)]
    fn define(&mut self, mut quad: Quad, to: Type, bounds: Bounds) -> Operand {
        let temp = quad.result.as_temp().unwrap_or_else(|| self.new_temp(to));
        quad.result = temp.into();
        (self.values[temp].def, self.values[temp].bounds) = (quad, bounds);
        if quad.ty == Type::POINTER && quad.op.is_pure() {
            self.aliases.note(self.function, &quad);
        }
        self.emit(quad);
        quad.result
    }

    #[inline]
    fn emit(&mut self, quad: Quad) {
        self.function.quads.push(quad);
        self.function.positions.push(self.pos);
    }

    // What follows makes and takes apart expressions, for the rewrites that are not in the table of rules.

    fn make(&mut self, op: Op, ty: Type, left: Operand, right: Operand) -> Operand {
        let to = if op.is_comparison() { Type::BOOL } else { ty };
        self.compute(Quad::new(op, ty, left, right, Operand::NONE), to)
    }

    fn make_with(&mut self, op: Op, ty: Type, left: Operand, right: i64) -> Operand {
        let right = self.function.int(ty, right);
        self.make(op, ty, left, right)
    }

    fn make_unary(&mut self, op: Op, ty: Type, value: Operand) -> Operand {
        self.make(op, ty, value, Operand::NONE)
    }

    fn convert(&mut self, op: Op, from: Type, value: Operand, to: Type) -> Operand {
        if from == to { value } else { self.compute(Quad::new(op, from, value, Operand::NONE, Operand::NONE), to) }
    }

    #[inline]
    fn int(&self, value: Operand) -> Option<i64> {
        self.function.as_int(value)
    }

    /// The quad that defines `value`; a `nop` for a constant.
    #[inline]
    fn def(&self, value: Operand) -> Quad {
        value.as_temp().map_or(Quad::NOP, |temp| self.values[temp].def)
    }

    /// The first operand of `value` and the second, if it was made by `op` and the second is an integer constant.
    #[inline]
    fn with_constant(&self, op: Op, value: Operand) -> Option<(Operand, i64)> {
        let def = self.def(value);
        if def.op == op { Some((def.arg1, self.int(def.arg2)?)) } else { None }
    }

    /// What `op` shifted by a constant less than its width to give `value`, and by how much.
    fn shifted(&self, op: Op, value: Operand) -> Option<(Operand, i64)> {
        self.with_constant(op, value).filter(|&(_, count)| (0..self.def(value).ty.bits().into()).contains(&count))
    }

    /// The two values that a `select` chooses between, or that an `atomic-compare-swap` takes.
    fn arms(&self, select: &Quad) -> [Operand; 2] {
        *self.function.list(select.arg2).first_chunk().expect("a select has two arms")
    }

    /// Whether the quad that defines `value` would die with the quad being rewritten.
    fn is_used_once(&self, value: Operand) -> bool {
        value.as_temp().is_some_and(|temp| self.values[temp].uses <= 1)
    }
}
