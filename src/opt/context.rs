//! What a pass over one function is given besides the function.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Options;
use super::analysis::{Defs, Facts, Forest};
use super::edit::mend_flow;
use super::passes::inline::Callees;
use crate::ir::*;

/// It keeps the flow graph and the loops from pass to pass, so a pass that moves an edge must say so.
pub struct Context<'a> {
    pub options: &'a Options<'a>,
    pub facts: &'a Facts,
    pub callees: &'a Callees,
    /// How many levels of large functions have been inlined into this one.
    pub inlined_depth: u32,
    /// A call through a pointer has become a direct one.
    pub has_new_callee: bool,
    /// `ranges` has done more than drop checks, so there is something to fold.
    pub has_new_values: bool,
    /// `estimate` has run since an edge last moved.
    pub has_frequencies: bool,
    /// See [`is_worth_effort`](super::pipeline::is_worth_effort).
    pub is_worth_effort: Option<bool>,
    /// The AVX2 versions of the function's loops.
    pub kernels: Vec<Function>,
    flow: Option<Rc<Flow>>,
    forest: Option<Rc<Forest>>,
    defs: Option<Rc<Defs>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options<'a>, facts: &'a Facts, callees: &'a Callees) -> Context<'a> {
        Context {
            options,
            facts,
            callees,
            inlined_depth: 0,
            has_new_callee: false,
            has_new_values: false,
            has_frequencies: false,
            is_worth_effort: None,
            kernels: Vec::new(),
            flow: None,
            forest: None,
            defs: None,
        }
    }

    pub fn flow(&mut self, function: &Function) -> Rc<Flow> {
        self.flow.get_or_insert_with(|| Rc::new(Flow::new(function))).clone()
    }

    pub fn forest(&mut self, function: &Function) -> Rc<Forest> {
        let flow = self.flow(function);
        self.forest.get_or_insert_with(|| Rc::new(Forest::new(function, &flow))).clone()
    }

    /// The definitions as they were when the pass began.
    pub fn defs(&mut self, function: &Function) -> Rc<Defs> {
        self.defs.get_or_insert_with(|| Rc::new(Defs::new(function))).clone()
    }

    /// The runner says this after each pass that changed something.
    pub fn quads_changed(&mut self) {
        self.defs = None;
    }

    /// Says that edges have moved, and that the function is valid all the same.
    pub fn flow_changed(&mut self) {
        (self.flow, self.forest, self.has_frequencies) = (None, None, false);
    }

    /// Says that edges have moved, and gives the graph as it now is.
    pub fn set_flow(&mut self, flow: Flow) {
        self.flow_changed();
        self.flow = Some(Rc::new(flow));
    }

    /// Says that edges have gone: drops the blocks and the inputs of phis that went with them.
    pub fn mend_flow(&mut self, function: &mut Function) {
        self.set_flow(mend_flow(function, |block| block));
    }

    /// Whether the graph kept here still describes `function`.
    pub fn is_current(&self, function: &Function) -> bool {
        self.flow.as_ref().is_none_or(|flow| edges_of(flow) == edges_of(&Flow::new(function)))
    }
}

fn edges_of(flow: &Flow) -> BTreeSet<(BlockId, BlockId)> {
    let mut edges = BTreeSet::new();
    for &to in &flow.order {
        edges.extend(flow.predecessors(to).iter().map(|&from| (from, to)));
    }
    edges
}
