//! Makes a narrow counter 64 bits wide, so that it indexes memory without being extended in every iteration.
//!
//! ```text
//! i = phi(0, i + 1): i32;  a[sign-extend(i + k)]
//! w = phi(0, w + 1): i64;  a[w + sign-extend(k)]
//! ```

use super::Loops;
use super::evolution::{Basis, Evolution, Extension, Linear, Shape};
use crate::ir::*;
use crate::opt::edit::Insertions;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let mut insertions = Insertions::default();
    let mut rewrites = Vec::new();
    let shapes = loops.shapes(function);
    // Each extension belongs to its innermost loop: code motion has moved it out of those in which it is constant.
    let mut extensions = Vec::new();
    for &block in &function.order {
        let Some(id) = loops.forest.loop_of(block) else { continue };
        let is_extension = |&index: &usize| matches!(function.quads[index].op, Op::SignExtend | Op::ZeroExtend);
        extensions.extend(function.blocks[block].range().filter(is_extension).map(|index| (id.raw(), index)));
    }
    let extensions = Groups::new(loops.forest.loops.len(), &extensions);
    // Outer loops go first, so that what stands for their counters comes before the setup code that uses it.
    for shape in shapes.into_iter().rev() {
        let extensions = extensions.get(shape.id.index());
        for phi in shape.phis(function).into_iter().filter(|phi| phi.ty == Type::I32).take(MAX_COUNTERS) {
            let mut widener = Widener { function, shape, insertions: &mut insertions, rewrites: &mut rewrites };
            [Op::SignExtend, Op::ZeroExtend].into_iter().find_map(|op| widener.widen(phi, op, extensions));
        }
    }
    // The analysis reads the old quads until the last loop is done.
    let changed = !rewrites.is_empty();
    rewrites.into_iter().for_each(|(index, quad)| function.quads[index] = quad);
    insertions.apply(function);
    changed
}

/// How many phis of one loop are tried.
const MAX_COUNTERS: usize = 16;

struct Widener<'a> {
    function: &'a mut Function,
    shape: Shape<'a>,
    insertions: &'a mut Insertions,
    rewrites: &'a mut Vec<(usize, Quad)>,
}

impl Widener<'_> {
    fn widen(&mut self, phi: Quad, op: Op, extensions: &[usize]) -> Option<()> {
        let (function, shape) = (&mut *self.function, self.shape);
        let mut by_iteration = Evolution::new(function, shape, Basis::Iteration);
        let update = by_iteration.update(function, &phi)?;
        let wide = by_iteration.extended(function, phi.ty, phi.result, Extension { op, to: Type::I64 })?;
        let mut by_counter = Evolution::new(function, shape, Basis::Counter(phi.result, op));
        let mut in_terms_of_counter = |&index: &usize| {
            let result = function.quads[index].result;
            let is_wide = function.temps[result.as_temp()?].ty == Type::I64;
            Some((index, is_wide.then(|| by_counter.linear(function, Type::I64, result))??))
        };
        let uses: Vec<(usize, Linear)> = extensions
            .iter()
            .filter_map(&mut in_terms_of_counter)
            .filter(|used| used.1.step != Operand::ZERO)
            .collect();
        if uses.is_empty() {
            return None;
        }
        let test = shape.test(function).filter(|test| test.tested == update.result && suits(test.op, op));
        let wide_limit = test.map(|test| by_iteration.setup.resize(function, op, [test.ty, Type::I64], test.limit));
        [by_iteration, by_counter].iter_mut().for_each(|evolution| evolution.commit(function, self.insertions));

        let [counter, next] = self.replace_counter(phi, update, wide);
        uses.into_iter().for_each(|(index, linear)| self.replace_extension(index, linear, counter));
        if let Some((test, limit)) = test.zip(wide_limit) {
            let branch = self.function.terminator_index(shape.latch);
            let comparison = Quad::new(test.op, Type::I64, next, limit, Operand::NONE);
            let condition = self.insertions.define(self.function, branch, comparison, Type::BOOL);
            self.rewrites
                .push((branch, Quad::new(Op::Branch, Type::BOOL, condition, shape.header.into(), test.exit.into())));
        }
        Some(())
    }

    /// Makes the wide counter and its next value, and has the narrow ones be their low halves.
    fn replace_counter(&mut self, phi: Quad, update: Quad, wide: Linear) -> [Operand; 2] {
        let (function, shape) = (&mut *self.function, self.shape);
        let [phi_index, update_index] =
            [phi, update].map(|quad| shape.defs.get(quad.result).expect("it is in the loop").index());
        let [counter, next] = [phi, update].map(|narrow| {
            let like = function.temps[narrow.defined().expect("it defines a value")];
            Operand::from(function.temps.push(Temp { ty: Type::I64, ..like }))
        });
        let edges = function.new_edges([(shape.preheader, wide.start), (shape.latch, next)]);
        self.rewrites.push((phi_index, Quad::new(Op::Phi, Type::I64, edges, Operand::NONE, counter)));
        let low_half = |wide, narrow: Quad| Quad::new(Op::Truncate, Type::I64, wide, Operand::NONE, narrow.result);
        self.insertions.at_start(function, shape.header, low_half(counter, phi), function.positions[phi_index]);
        let step = Quad::new(Op::Add, Type::I64, counter, wide.step, next).with_flags(Flags::NO_SIGNED_WRAP);
        self.insertions.before(update_index, step, function.positions[update_index]);
        self.rewrites.push((update_index, low_half(next, update)));
        [counter, next]
    }

    fn replace_extension(&mut self, index: usize, linear: Linear, counter: Operand) {
        let scaled = self.insertions.binary(self.function, index, Op::Mul, Type::I64, [counter, linear.step]);
        self.rewrites
            .push((index, Quad::new(Op::Add, Type::I64, scaled, linear.start, self.function.quads[index].result)));
    }
}

/// Whether a comparison gives the same answer on values that `extend` has widened.
fn suits(comparison: Op, extend: Op) -> bool {
    // Sign extension keeps both orders, but zero extension only the unsigned one.
    extend == Op::SignExtend || !matches!(comparison, Op::Lt | Op::Le | Op::Gt | Op::Ge)
}
