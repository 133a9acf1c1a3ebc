//! Carries what is assigned to a variable down the dominator tree, into the moment of each quad that can see it.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::joins::Joins;
use super::*;
use crate::opt::edit::{PlacedPhi, Var};

/// Puts in moments the assignments that the front end has listed. Each is the only one of its variable.
pub fn start(function: &mut Function) {
    edit(function, |function, tracking| {
        let assignments = std::mem::take(&mut tracking.assignments);
        if !assignments.is_empty() {
            spread(function, tracking, &Flow::new(function), assignments, |_| Vec::new());
        }
    });
}

/// Follows one run of `promote`, in which each store to a variable's slot becomes an assignment.
#[derive(Default)]
pub struct Promotion {
    /// What each promoted slot is of the source, if anything, with nothing held.
    parts: IndexVec<Var, Option<Binding>>,
    assignments: Vec<(Var, Assignment)>,
    writes: Vec<(u32, BlockId)>,
}

impl Promotion {
    /// Starts for the slots that are promoted, in the order of their `Var`s. `kept` has the new numbers of the others.
    pub fn new(
        function: &mut Function,
        promoted: impl Iterator<Item = (Slot, Type)>,
        kept: impl Fn(SlotId) -> Option<SlotId>,
    ) -> Option<Promotion> {
        for binding in &mut function.tracking.as_mut()?.bindings {
            if let Held::Slot(slot) = binding.held {
                binding.held = kept(slot).map_or(Held::Unknown, Held::Slot);
            }
        }
        let part =
            |(slot, ty): (Slot, Type)| Some(Binding::new(function, slot.variable?, slot.offset, ty, Operand::NONE));
        Some(Promotion { parts: promoted.map(part).collect(), ..Promotion::default() })
    }

    /// Says that the quad at `index` stored `value`.
    pub fn store(&mut self, function: &Function, var: Var, block: BlockId, index: usize, value: Operand) {
        if let Some(part) = self.parts[var] {
            self.assignments.push((var, Assignment { index, binding: part.holding(function, value) }));
            self.writes.push((var.raw(), block));
        }
    }

    /// The quads must still be where they were, and what stands for the loads must not have been put in yet.
    pub fn finish(self, function: &mut Function, flow: &Flow, phis: &[PlacedPhi]) {
        if self.assignments.is_empty() {
            return;
        }
        let joins = Joins::new(function, flow, self.parts.len(), &self.writes, phis);
        let covered = self.assignments.iter().filter(|(var, _)| joins.covers(*var));
        let assignments = covered.map(|&(_, assignment)| assignment).collect();
        let at_join = |&(var, phi): &(Var, Option<TempId>)| {
            Some(Binding { held: phi.map_or(Held::Unknown, Held::Temp), ..self.parts[var]? })
        };
        edit(function, |function, tracking| {
            spread(function, tracking, flow, assignments, |block| joins.at(block).iter().filter_map(at_join).collect());
        });
    }
}

/// `at_start` gives the bindings that a block starts with, where they differ from those of its dominator's end.
fn spread(
    function: &mut Function,
    tracking: &mut Tracking,
    flow: &Flow,
    mut assignments: Vec<Assignment>,
    at_start: impl Fn(BlockId) -> Vec<Binding>,
) {
    bind_parameters_on_entry(function, tracking, &mut assignments);
    assignments.sort_by_key(|assignment| assignment.index);
    let mut at_end: IndexVec<BlockId, Vec<BindingId>> = index_vec![Vec::new(); function.blocks.len()];
    let (mut members, mut last_state) = (Vec::new(), State::default());
    for &block in &flow.tree_order {
        let mut current = if block == function.entry() { Vec::new() } else { at_end[flow.dominator(block)].clone() };
        for binding in at_start(block) {
            bind(tracking, &mut current, binding);
        }
        let quads = function.blocks[block].range();
        let first = assignments.partition_point(|assignment| assignment.index < quads.start);
        let mut assignments = assignments[first..].iter().peekable();
        for index in quads {
            while let Some(assignment) = assignments.next_if(|assignment| assignment.index == index) {
                bind(tracking, &mut current, assignment.binding);
            }
            if function.quads[index].op == Op::Nop {
                continue;
            }
            let moment = tracking.moment_at(function, function.positions[index]);
            let is_seen = |id: &BindingId| sees(function, tracking, &moment, tracking.bindings[*id].variable);
            if current.len() > MAX_BINDINGS {
                current.retain(is_seen);
                current.drain(..current.len().saturating_sub(MAX_BINDINGS * 3 / 4));
            }
            members.clear();
            members.extend(tracking.members(moment.state));
            let room = MAX_BINDINGS.saturating_sub(members.len());
            members.extend(current.iter().copied().filter(is_seen).take(room));
            if members.len() > moment.state.range().len() {
                if members != tracking.members(last_state) {
                    last_state = tracking.new_state(&members);
                }
                set_state(function, tracking, index, last_state);
            }
        }
        at_end[block] = current;
    }
}

fn bind(tracking: &mut Tracking, current: &mut Vec<BindingId>, binding: Binding) {
    current.retain(|&id| {
        let old = &tracking.bindings[id];
        (old.variable, old.offset) != (binding.variable, binding.offset)
    });
    if binding.held != Held::Unknown {
        current.push(tracking.bindings.push(binding));
    }
}

/// A parameter has its first value from the function's first instruction, and not just from where it is stored.
fn bind_parameters_on_entry(function: &Function, tracking: &Tracking, assignments: &mut [Assignment]) {
    let entry = function.blocks[function.entry()].range();
    let received: FxHashSet<TempId> = function.parameters().filter_map(|(_, quad)| quad.defined()).collect();
    let mut assigned = FxHashSet::default();
    for Assignment { index, binding } in assignments {
        if entry.contains(index)
            && function.variables[binding.variable].is_parameter
            && tracking.owner(binding.variable).is_none()
            && assigned.insert((binding.variable, binding.offset))
            && matches!(binding.held, Held::Temp(temp) if received.contains(&temp))
        {
            *index = entry.start;
        }
    }
}

/// Whether `id` is in scope at `moment`, in the innermost call or in one of those that led to it.
fn sees(function: &Function, tracking: &Tracking, moment: &Moment, id: VariableId) -> bool {
    let (variable, owner) = (&function.variables[id], tracking.owner(id));
    let (mut call, mut source) = (moment.call, moment.source);
    while call != owner {
        let Some(inner) = call else { return false };
        (call, source) = (tracking.calls[inner].parent, tracking.calls[inner].source);
    }
    variable.is_parameter || (variable.scope.start..=variable.scope.end).contains(&source)
}
