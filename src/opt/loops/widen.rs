//! Makes a narrow counter 64 bits wide, so that it indexes memory without being extended in every iteration.
//!
//! ```text
//! i = phi(0, i + 1): i32;  a[sign-extend(i + k)]
//! w = phi(0, w + 1): i64;  a[w + sign-extend(k)]
//! ```
//!
//! Assumes that a counter with a no-wrap flag does not wrap.

use super::Loops;
use super::evolution::{Basis, Evolution, Extension, Linear};
use super::shape::{Shape, Test};
use crate::ir::*;
use crate::opt::edit::Insertions;
use crate::opt::tuning::widen::*;

pub(super) fn apply(function: &mut Function, loops: &Loops) -> bool {
    let extensions = extensions_by_loop(function, loops);
    let (mut insertions, mut rewrites) = (Insertions::default(), Vec::new());
    // Outer loops go first, so that what stands for their counters comes before the setup code that uses it.
    for shape in loops.shapes(function).into_iter().rev() {
        let extensions = extensions.get(shape.id.index());
        for phi in shape.phis(function).into_iter().filter(|phi| phi.ty == Type::I32).take(MAX_COUNTERS) {
            let mut widener = Widener { function, shape, insertions: &mut insertions, rewrites: &mut rewrites };
            if widener.widen(phi, Op::SignExtend, extensions).is_none() {
                widener.widen(phi, Op::ZeroExtend, extensions);
            }
        }
    }
    // The analysis reads the old quads until the last loop is done.
    for &(index, quad) in &rewrites {
        function.quads[index] = quad;
    }
    insertions.apply(function);
    !rewrites.is_empty()
}

/// The indices of the extensions to `i64`. Each belongs to its innermost loop, since code motion has moved it out of
/// those in which it is constant.
fn extensions_by_loop(function: &Function, loops: &Loops) -> Groups<usize> {
    let mut extensions = Vec::new();
    for &block in &function.order {
        let Some(id) = loops.forest.loop_of(block) else { continue };
        for index in function.blocks[block].range() {
            let quad = &function.quads[index];
            if matches!(quad.op, Op::SignExtend | Op::ZeroExtend)
                && quad.defined().is_some_and(|temp| function.temps[temp].ty == Type::I64)
            {
                extensions.push((id.raw(), index));
            }
        }
    }
    Groups::new(loops.forest.loops.len(), &extensions)
}

struct Widener<'a> {
    function: &'a mut Function,
    shape: Shape<'a>,
    insertions: &'a mut Insertions,
    /// The index of each quad to replace, and its replacement.
    rewrites: &'a mut Vec<(usize, Quad)>,
}

impl Widener<'_> {
    /// Widens `phi` by `extend`, if it does not wrap and one of the `extensions` can then go.
    fn widen(&mut self, phi: Quad, extend: Op, extensions: &[usize]) -> Option<()> {
        let (function, shape) = (&mut *self.function, self.shape);
        let mut by_iteration = Evolution::new(function, shape, Basis::Iteration);
        let update = by_iteration.update(function, &phi)?;
        let extension = Extension { op: extend, to: Type::I64 };
        let wide = by_iteration.extended(function, phi.ty, phi.result, extension)?;

        let mut by_counter = Evolution::new(function, shape, Basis::Counter { phi: phi.result, extend });
        let mut replaceable: Vec<(usize, Linear)> = Vec::new();
        for &index in extensions {
            if let Some(linear) = by_counter.linear(function, Type::I64, function.quads[index].result)
                && linear.step != Operand::ZERO
            {
                replaceable.push((index, linear));
            }
        }
        if replaceable.is_empty() {
            return None;
        }

        // If the loop's test can be widened too, nothing needs the narrow counter.
        let mut wide_test = None;
        if let Some(test) = shape.test(function)
            && test.tested == update.result
            && keeps_order(test.op, extend)
        {
            let limit = by_iteration.setup.resize(function, extend, [test.ty, Type::I64], test.limit);
            wide_test = Some(Test { ty: Type::I64, limit, ..test });
        }
        by_iteration.commit(function, self.insertions);
        by_counter.commit(function, self.insertions);

        let [counter, next] = self.replace_counter(phi, update, wide, extension);
        for (index, linear) in replaceable {
            self.replace_extension(index, linear, counter);
        }
        if let Some(test) = wide_test {
            self.replace_test(Test { tested: next, ..test });
        }
        Some(())
    }

    fn replace_test(&mut self, test: Test) {
        let index = self.function.terminator_index(self.shape.latch);
        let comparison = Quad::new(test.op, test.ty, test.tested, test.limit, Operand::NONE);
        let goes_round = self.insertions.define(self.function, index, comparison, Type::BOOL);
        let branch = Quad::new(Op::Branch, Type::BOOL, goes_round, self.shape.header.into(), test.exit.into());
        self.rewrites.push((index, branch));
    }

    /// Makes the wide counter and its next value, and has the narrow ones be their low halves.
    fn replace_counter(&mut self, phi: Quad, update: Quad, wide: Linear, extension: Extension) -> [Operand; 2] {
        let (function, shape) = (&mut *self.function, self.shape);
        let [phi_index, update_index] =
            [phi, update].map(|quad| shape.defs.get(quad.result).expect("it is in the loop").index());
        let [counter, next] = [phi, update].map(|narrow| {
            let like = function.temps[narrow.defined().expect("it defines a value")];
            Operand::from(function.temps.push(Temp { ty: Type::I64, ..like }))
        });
        let edges = function.new_edges([(shape.preheader, wide.start), (shape.latch, next)]);
        self.rewrites.push((phi_index, Quad::new(Op::Phi, Type::I64, edges, Operand::NONE, counter)));
        let low_half = |wide, narrow: Quad| {
            Quad::new(Op::Truncate, Type::I64, wide, Operand::NONE, narrow.result).with_flags(extension.flag())
        };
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
fn keeps_order(comparison: Op, extend: Op) -> bool {
    // Sign extension keeps both orders, but zero extension only the unsigned one.
    extend == Op::SignExtend || !matches!(comparison, Op::Lt | Op::Le | Op::Gt | Op::Ge)
}
