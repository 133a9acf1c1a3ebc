//! After blocks have been copied, has each moment name the copy of a temporary that ran last, as the quads do.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::joins::Joins;
use super::*;
use crate::opt::edit::{PlacedPhi, Var};

/// `copies` has each temporary that now has a rival, the original or a copy, with the one of `count` `Var`s that they
/// share. `phis` join them.
pub fn rename_copies(function: &mut Function, flow: &Flow, count: usize, copies: &[(TempId, Var)], phis: &[PlacedPhi]) {
    edit(function, |function, tracking| {
        let vars = named_copies(function, tracking, count, copies);
        let mut writes = Vec::new();
        for &block in &flow.order {
            for temp in function.block_quads(block).iter().filter_map(Quad::defined) {
                writes.extend(vars[temp].map(|var| (var.raw(), block)));
            }
        }
        if writes.is_empty() {
            return;
        }
        let joins = Joins::new(function, flow, count, &writes, phis);
        let (undo, bindings, states) = Default::default();
        let mut renamer = Renamer { tracking, vars: &vars, latest: index_vec![None; count], undo, bindings, states };
        for (place, &block) in flow.tree_order.iter().enumerate() {
            renamer.leave_subtrees(place);
            let until = flow.subtree(block).end;
            for &(var, phi) in joins.at(block) {
                renamer.define(var, phi, until);
            }
            for index in function.blocks[block].range() {
                let state = renamer.renamed(state_of(function, renamer.tracking, index));
                set_state(function, renamer.tracking, index, state);
                if let Some(temp) = function.quads[index].defined()
                    && let Some(var) = vars[temp].filter(|&var| joins.covers(var))
                {
                    renamer.define(var, Some(temp), until);
                }
            }
        }
    });
}

/// The `Var` of each copy of a temporary that some binding holds.
fn named_copies(
    function: &Function,
    tracking: &Tracking,
    count: usize,
    copies: &[(TempId, Var)],
) -> IndexVec<TempId, Option<Var>> {
    let mut is_held: IndexVec<TempId, bool> = index_vec![false; function.temps.len()];
    for binding in &tracking.bindings {
        if let Held::Temp(temp) = binding.held {
            is_held[temp] = true;
        }
    }
    let mut is_named: IndexVec<Var, bool> = index_vec![false; count];
    for &(temp, var) in copies {
        is_named[var] |= is_held[temp];
    }
    let mut vars = index_vec![None; function.temps.len()];
    for &(temp, var) in copies.iter().filter(|(_, var)| is_named[*var]) {
        vars[temp] = Some(var);
    }
    vars
}

/// What `latest` had for `var` before, and has again from the place `until` in the dominator tree's preorder.
struct Undo {
    var: Var,
    before: Option<TempId>,
    until: usize,
}

struct Renamer<'a> {
    tracking: &'a mut Tracking,
    vars: &'a IndexVec<TempId, Option<Var>>,
    /// The copy that has run last on every path to here, if it is one and the same.
    latest: IndexVec<Var, Option<TempId>>,
    undo: Vec<Undo>,
    /// The bindings that have been made of an old one and a copy.
    bindings: FxHashMap<(BindingId, TempId), BindingId>,
    /// The last state that was renamed and what it became, until `latest` changes.
    states: Option<(State, State)>,
}

impl Renamer<'_> {
    fn define(&mut self, var: Var, temp: Option<TempId>, until: usize) {
        self.undo.push(Undo { var, before: std::mem::replace(&mut self.latest[var], temp), until });
        self.states = None;
    }

    fn leave_subtrees(&mut self, place: usize) {
        while let Some(Undo { var, before, .. }) = self.undo.pop_if(|undo| undo.until <= place) {
            self.latest[var] = before;
            self.states = None;
        }
    }

    fn renamed(&mut self, state: State) -> State {
        if let Some((old, new)) = self.states
            && old == state
        {
            return new;
        }
        let members: Vec<BindingId> =
            state.range().filter_map(|place| self.rebound(self.tracking.members[place])).collect();
        let new = if members == self.tracking.members(state) { state } else { self.tracking.new_state(&members) };
        self.states = Some((state, new));
        new
    }

    fn rebound(&mut self, id: BindingId) -> Option<BindingId> {
        let binding = self.tracking.bindings[id];
        let Held::Temp(old) = binding.held else { return Some(id) };
        let Some(var) = self.vars[old] else { return Some(id) };
        let new = self.latest[var]?;
        if new == old {
            return Some(id);
        }
        let make = || self.tracking.bindings.push(Binding { held: Held::Temp(new), ..binding });
        Some(*self.bindings.entry((id, new)).or_insert_with(make))
    }
}
