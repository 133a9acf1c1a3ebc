//! What a pass over one function is given besides the function.

use std::rc::Rc;

use super::Options;
use super::analysis::{Facts, Forest};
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
    flow: Option<Rc<Flow>>,
    forest: Option<Rc<Forest>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options<'a>, facts: &'a Facts, callees: &'a Callees) -> Context<'a> {
        Context { options, facts, callees, inlined_depth: 0, has_new_callee: false, flow: None, forest: None }
    }

    pub fn flow(&mut self, function: &Function) -> Rc<Flow> {
        self.flow.get_or_insert_with(|| Rc::new(Flow::new(function))).clone()
    }

    pub fn forest(&mut self, function: &Function) -> Rc<Forest> {
        let flow = self.flow(function);
        self.forest.get_or_insert_with(|| Rc::new(Forest::new(function, &flow))).clone()
    }

    /// Says that edges have moved, and that the function is valid all the same.
    pub fn flow_changed(&mut self) {
        (self.flow, self.forest) = (None, None);
    }

    /// Says that edges have moved, and gives the graph as it now is.
    pub fn set_flow(&mut self, flow: Flow) {
        (self.flow, self.forest) = (Some(Rc::new(flow)), None);
    }

    /// Says that edges have gone: drops the blocks and the inputs of phis that went with them.
    pub fn mend_flow(&mut self, function: &mut Function) {
        self.set_flow(mend_flow(function, |block| block));
    }

    /// Whether the graph kept here still describes `function`.
    pub fn is_current(&self, function: &Function) -> bool {
        self.flow.as_ref().is_none_or(|flow| **flow == Flow::new(function))
    }
}
