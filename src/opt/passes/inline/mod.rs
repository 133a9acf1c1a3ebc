//! Replaces calls with the bodies of their callees, which have been optimised already.
//!
//! ```text
//! arg a                   ->      jump b2
//! t1 = call twice                 b2: t2 = add a, a; jump b3
//!                                 b3: t1 = phi b2: t2
//! ```
//!
//! Scheifler, "An Analysis of Inline Substitution for a Structured Programming Language" (1977).

mod callees;
mod choice;
mod recursion;
mod splice;

use crate::ir::*;
use crate::opt::Context;
use callees::Callee;
pub use callees::{Callees, can_copy};
pub use choice::size_of;
use splice::Site;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let sites = find_sites(function, context.callees.seen_from(function.symbol));
    let chosen = choice::choose(function, context, sites);
    splice::all(function, context, &chosen)
}

/// A second round, for when the first has shown where a function pointer leads.
pub fn run_again(function: &mut Function, context: &mut Context) -> bool {
    std::mem::take(&mut context.has_new_callee) && run(function, context)
}

/// Inlines a small recursive function into itself, so that each call does the work of several.
pub fn run_on_recursion(function: &mut Function, context: &mut Context) -> bool {
    let heat = context.facts.known[function.symbol].heat;
    replace_own_calls(function, context, |function, calls| recursion::whole(function, calls, heat))
}

/// Has a recursive function test for its base case before it calls itself, which saves the calls for all the leaves.
pub fn run_on_base_case(function: &mut Function, context: &mut Context) -> bool {
    replace_own_calls(function, context, |function, _| recursion::base_case(function))
}

/// Inlines a stand-in at each call of the function itself. `stand_in` makes that, and is given the number of calls.
fn replace_own_calls(
    function: &mut Function,
    context: &mut Context,
    stand_in: impl Fn(&Function, usize) -> Option<Function>,
) -> bool {
    let own = function.symbol;
    let calls = function.all_quads().filter(|quad| quad.arg1 == own.into() && quad.op == Op::Call).count();
    if calls == 0 {
        return false;
    }
    let Some(body) = stand_in(function, calls) else { return false };
    let callee = Callee::new(body, 0, context.facts);
    let sites = find_sites(function, |symbol| (symbol == own).then_some(&callee));
    splice::all(function, context, &sites)
}

/// Inlines the quick path of the library's allocator, once escape analysis no longer needs to see the calls.
pub fn run_on_allocations(function: &mut Function, context: &mut Context) -> bool {
    if context.callees.is_empty() {
        return false;
    }
    let mut sites = find_sites(function, context.callees.seen_from(function.symbol));
    sites.retain(|site| choice::is_hot_allocation(function, site));
    splice::all(function, context, &sites)
}

/// The calls that could be inlined, in the order of the code.
fn find_sites<'a>(function: &Function, callee_of: impl Fn(SymbolId) -> Option<&'a Callee>) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    for &block in &function.order {
        for index in function.blocks[block].range().filter(|&index| function.quads[index].op == Op::Call) {
            let Some(callee) = function.quads[index].arg1.as_symbol().and_then(&callee_of) else { continue };
            let site = Site { block, index, callee };
            if callee.can_inline && fits(function, &site) {
                sites.push(site);
            }
        }
    }
    sites
}

/// Whether the call passes what the callee takes and expects what it gives. C lets programs get that wrong.
fn fits(function: &Function, site: &Site) -> bool {
    let callee = &site.callee.function;
    let expected = || function.call_results(site.index).map(|quad| quad.ty);
    let gives_enough = |&block: &BlockId| {
        callee.terminator(block).op != Op::Return
            || callee.returned(block).map(|quad| quad.ty).take(expected().count()).eq(expected())
    };
    function.features.contains(callee.features)
        && callee.accepts(function.arguments(site.block, site.index).map(|(_, quad)| quad))
        && callee.order.iter().all(gives_enough)
}
