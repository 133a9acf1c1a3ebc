//! The rewrite rules: identities of arithmetic, which `simplify` applies to each pure quad.
//!
//! ```text
//! /// (c - x) + d = (c + d) - x
//! (Add (Sub [c] x) [d]) => (Sub [c.wrapping_add(d)] x);
//! ```
//!
//! A rule is `pattern => result;` or `pattern if condition => result;`, under a comment that gives its identity. The
//! first rule that matches is used. Its result is simplified in its turn, so each rule must lead to a simpler form.
//!
//! | in a pattern | matches |
//! |---|---|
//! | `x`, `_` | any value; a name that is used twice stands for the same value |
//! | `[c]`, `[c: f64]`, `-1` | an integer constant, read as signed; a float constant; that integer |
//! | `(Add x y)` | the result of such a quad, either way round if the op commutes; constants stand on the right |
//! | `(op:Or\|Xor x y)`, `(op:SHIFTS x y)` | any of several ops, the one found being called `op` |
//! | `sum@(Add x y)` | the same as without `sum@`, which names the whole |
//! | `(as_count x)` | a value that the method of that name, a *view*, sees as `x` |
//!
//! | in a result | makes |
//! |---|---|
//! | `x`, `{rust}` | a value from the pattern; one that Rust computes |
//! | `0`, `[rust]` | an integer constant, of the type of the operand beside it |
//! | `(Add x y)`, `(op x y)`, `({rust} x y)` | a quad, of the type of its operands; `with rust` after it gives it flags |
//! | `(Truncate<to> x)` | a conversion to that type, or just `x` if it has that type |
//!
//! Rust in a rule also sees `quad`, the quad being rewritten; `ty` and `width`, the type and the bits of its operands;
//! and `to`, the type of its result. A function that it calls by a bare name is a method of [`Rewriter`].
//!
//! No rule relies on those above it, or on a no-wrap flag being true: `tests.rs` checks each alone against
//! [`crate::ir::fold`]. The notation follows Go's `generic.rules` and Cranelift's ISLE.

mod arithmetic;
mod bits;
mod comparisons;
mod conversions;
mod division;
mod floats;
mod index;
mod reciprocal;
mod rewriter;
mod selects;
mod shifts;
#[cfg(test)]
mod tests;

pub use rewriter::{Code, Rewriter, Value};

use crate::ir::{Op, Quad, Type};

/// What the files of rules need, for their own code and the macro's.
mod prelude {
    pub(super) use klc_rules::rules;

    pub(super) use super::{Code, Family, Pattern, QuadPattern, Rewriter, Rule, Value};
    pub(super) use crate::ir::{Flags, Op, Quad, Type};
}

/// Lists the families once, for the rewriter and for the test.
macro_rules! families {
    ($($family:ty,)*) => {
        impl<C: Code> Rewriter<'_, C> {
            /// Something better than `quad`, which is pure, gives a `to` and has its constants on the right.
            #[inline]
            pub fn rewrite(&mut self, quad: &Quad, to: Type) -> Option<Value> {
                $(if let Some(value) = self.apply::<$family>(quad, to) {
                    return Some(value);
                })*
                None
            }
        }

        #[cfg(test)]
        fn check_all_families(checker: &mut tests::Checker) {
            $(checker.check_family::<$family>();)*
        }
    };
}

families! {
    arithmetic::Arithmetic,
    bits::Bits,
    shifts::Shifts,
    division::Division,
    comparisons::Comparisons,
    comparisons::ZeroTests,
    conversions::Conversions,
    selects::Selects,
    floats::Floats,
}

impl<C: Code> Rewriter<'_, C> {
    /// A better way than `ne value, 0` to ask whether an integer is other than 0.
    #[inline]
    pub fn rewrite_zero_test(&mut self, value: Value) -> Option<Value> {
        let zero = self.integer(value.ty, 0);
        let test = Quad::new(Op::Ne, value.ty, value.operand, zero.operand, crate::ir::Operand::NONE);
        self.apply::<comparisons::ZeroTests>(&test, Type::BOOL)
    }
}

/// What one use of `rules!` defines: up to 64 rules.
trait Family {
    const RULES: &'static [Rule];
    const INDEX: &'static index::Index = &index::Index::new(Self::RULES);

    fn works_on(ty: Type) -> bool;

    /// Applies one rule, if it matches. `quad` has an op that the rule's pattern allows.
    fn try_rule<C: Code>(number: u32, rewriter: &mut Rewriter<C>, quad: &Quad, to: Type) -> Option<Value>;
}

/// A rule as data. It is read when klc is compiled and when it is tested, and is no part of the executable.
#[cfg_attr(not(test), allow(dead_code, reason = "the test reads more of it than the index does"))]
struct Rule {
    identity: &'static str,
    pattern: QuadPattern,
}

struct QuadPattern {
    ops: &'static [Op],
    operands: &'static [Pattern],
}

#[cfg_attr(not(test), allow(dead_code, reason = "the test reads more of it than the index does"))]
enum Pattern {
    Value(&'static str),
    Integer(&'static str),
    Float(&'static str),
    Number(i64),
    View(&'static Pattern),
    Quad(QuadPattern),
}
