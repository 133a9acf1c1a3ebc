//! Keeps a function's [`Tracking`] true while the passes work. Without `-g` there is none, and all of this does nothing.
//!
//! | when a pass | then |
//! |---|---|
//! | promotes a slot | each later moment learns the value that was stored: `assignments.rs` |
//! | copies blocks | each moment names the copy that ran last: `copies.rs` |
//! | inlines a call | the callee's moments are added to that of the call: `inlining.rs` |
//! | replaces or deletes a temporary | [`replace`], [`salvage`] |
//! | moves a quad | [`moved`], and the runner calls [`confine`] |
//! | drops a store, or puts it off | [`hide`], [`abandon`] |
//! | lets one function stand for another | [`forget_all`] |
//!
//! Invariants:
//! - Nothing here changes a quad, a temporary or a constant.
//! - The temporaries of a quad's moment could be operands of that quad: each has no definition, or one that dominates it.
//! - A pass never gives a temporary another value than it had.

mod assignments;
mod copies;
mod inlining;
mod joins;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

pub use self::assignments::{Promotion, start};
pub use self::copies::rename_copies;
pub use self::inlining::Inlining;
use super::analysis::{Defs, Location};
use crate::ir::*;
use crate::source::Pos;

/// No moment has more bindings, which keeps the work in proportion to the code.
const MAX_BINDINGS: usize = 100;
/// How many pointers are followed back from memory that is out of date.
const MAX_PATH: usize = 8;

/// The passes that move no quad and make none with the position of a later one, so that they need no [`confine`].
pub fn keeps_order(pass: &str) -> bool {
    matches!(
        pass,
        "simplify" | "divide" | "dead-code" | "merge-joins" | "tidy-flow" | "promote" | "renumber" | "inline"
    ) || matches!(pass, "estimate" | "layout" | "shape-loops" | "split-slots" | "rotate" | "thread-jumps")
}

/// Lets `edit` have the function's tracking beside the function, if it has any.
#[inline]
fn edit(function: &mut Function, edit: impl FnOnce(&mut Function, &mut Tracking)) {
    if let Some(mut tracking) = function.tracking.take() {
        edit(function, &mut tracking);
        function.tracking = Some(tracking);
    }
}

/// Gives the quad at `index` the same moment, but for its state.
fn set_state(function: &mut Function, tracking: &mut Tracking, index: usize, state: State) {
    let moment = tracking.moment_at(function, function.positions[index]);
    if moment.state != state {
        function.positions[index] = tracking.new_moment(Moment { state, ..moment });
    }
}

fn state_of(function: &Function, tracking: &Tracking, index: usize) -> State {
    function.positions[index].as_moment().map_or(State::default(), |moment| tracking.moments[moment].state)
}

/// Says what now stands for each temporary. [`Operand::NONE`] is for one whose value has been lost.
#[inline]
pub fn replace(function: &mut Function, new: impl Fn(TempId) -> Operand) {
    edit(function, |function, tracking| {
        for binding in &mut tracking.bindings {
            if let Held::Temp(temp) = binding.held {
                *binding = binding.holding(function, new(temp));
            }
        }
    });
}

/// Says that the quads at these indices are about to be deleted.
#[inline]
pub fn salvage(function: &mut Function, dead: impl Iterator<Item = usize>) {
    edit(function, |function, tracking| {
        let definitions: FxHashMap<TempId, usize> =
            dead.filter_map(|index| Some((function.quads[index].defined()?, index))).collect();
        for binding in &mut tracking.bindings {
            while let Held::Temp(temp) = binding.held
                && let Some(&index) = definitions.get(&temp)
            {
                let lost = Binding { held: Held::Unknown, ..*binding };
                *binding = binding.salvaged(function, &function.quads[index]).unwrap_or(lost);
            }
        }
    });
}

/// The position for the quad at `from` once it has moved to just before that at `to`. It keeps its line, but sees the
/// variables as they are there.
#[inline]
pub fn moved(function: &mut Function, from: usize, to: usize) -> Pos {
    let mut pos = function.positions[from];
    edit(function, |function, tracking| {
        let state = state_of(function, tracking, to);
        pos = tracking.new_moment(Moment { state, is_moved: true, ..tracking.moment_at(function, pos) });
    });
    pos
}

/// The position for a jump that follows any one of `sources`. It sees only the values that they all agree on.
#[inline]
pub fn after_any(function: &mut Function, sources: &[BlockId]) -> Pos {
    let mut pos = function.positions[function.terminator_index(sources[0])];
    edit(function, |function, tracking| {
        let first = tracking.moment_at(function, pos);
        let mut common = tracking.members(first.state).to_vec();
        for &source in &sources[1..] {
            let others = tracking.members(state_of(function, tracking, function.terminator_index(source)));
            common.retain(|&id| others.iter().any(|&other| tracking.bindings[other] == tracking.bindings[id]));
        }
        if sources.len() > 1 {
            let state = tracking.new_state(&common);
            pos = tracking.new_moment(Moment { state, is_moved: true, ..first });
        }
    });
    pos
}

/// Says that the memory at `location` is out of date at the quads with these indices.
#[inline]
pub fn hide(function: &mut Function, defs: &Defs, location: &Location, indices: impl IntoIterator<Item = usize>) {
    edit(function, |function, tracking| {
        let stale = |variable| Binding { variable, offset: 0, size: 0, held: Held::Stale, addend: 0 };
        let mark = location.root.as_slot().and_then(|slot| function.slots[slot].variable).map(stale);
        let pointers = pointers_to(function, defs, location);
        let mark_id = mark.map(|mark| tracking.bindings.push(mark));
        let mut hidden: FxHashMap<State, State> = FxHashMap::default();
        for index in indices {
            let old = state_of(function, tracking, index);
            let new = *hidden.entry(old).or_insert_with(|| {
                let mut members = tracking.members(old).to_vec();
                // A pointer of C's is still right, but these variables are shown by what they point to.
                members.retain(|&id| {
                    let Binding { variable, held, .. } = tracking.bindings[id];
                    !(pointers.contains(&held) && (location.class.is_kl() || function.variables[variable].is_indirect))
                });
                if !members.iter().any(|&id| Some(tracking.bindings[id]) == mark) {
                    members.extend(mark_id);
                }
                if members == tracking.members(old) { old } else { tracking.new_state(&members) }
            });
            set_state(function, tracking, index, new);
        }
    });
}

/// The pointers by which the code comes to `location`, as it comes to an element by a list and that list's buffer.
fn pointers_to(function: &Function, defs: &Defs, location: &Location) -> Vec<Held> {
    let earlier = |&pointer: &Operand| {
        let quad = defs.quad(function, pointer)?;
        matches!(quad.op, Op::Load | Op::Add | Op::Copy).then_some(quad.arg1)
    };
    let path = std::iter::successors(Some(location.base), earlier).take(MAX_PATH).chain([location.root]);
    path.filter_map(|pointer| pointer.as_temp().map(Held::Temp).or(pointer.as_slot().map(Held::Slot))).collect()
}

/// Says that the memory at `root`, if that is a slot, is never up to date.
pub fn abandon(function: &mut Function, root: Operand) {
    let Some(slot) = root.as_slot() else { return };
    edit(function, |function, tracking| {
        function.slots[slot].variable = None;
        for binding in tracking.bindings.iter_mut().filter(|binding| binding.held == Held::Slot(slot)) {
            binding.held = Held::Unknown;
        }
    });
}

/// Says that no variable can be shown anywhere in the function.
pub fn forget_all(function: &mut Function) {
    edit(function, |function, tracking| {
        function.slots.iter_mut().for_each(|slot| slot.variable = None);
        tracking.bindings.iter_mut().for_each(|binding| binding.held = Held::Unknown);
    });
}

/// Takes out of each moment the temporaries whose definitions do not dominate its quad. In a loop they would have the
/// values of the turn before.
pub fn confine(function: &mut Function) {
    edit(function, |function, tracking| {
        // The graph that the passes share is left alone, since they must not be able to tell that this has run.
        let (flow, defs) = (Flow::new(function), Defs::new(function));
        let mut members = Vec::new();
        for &block in &flow.order {
            // What is defined in time for one quad is so for the rest of its block.
            let mut sound = State::default();
            for index in function.blocks[block].range() {
                let state = state_of(function, tracking, index);
                if state == sound {
                    continue;
                }
                let late_definition = |binding: Binding| {
                    let Held::Temp(temp) = binding.held else { return None };
                    let def = defs.get(temp.into())?;
                    let quad = &function.quads[def.index()];
                    let is_at_start = matches!(quad.op, Op::Param | Op::ParamBytes | Op::Phi);
                    let is_before = is_at_start || def.index() < index;
                    let is_in_time = if def.block == block { is_before } else { flow.dominates(def.block, block) };
                    if is_in_time { None } else { Some(quad) }
                };
                members.clear();
                for place in state.range() {
                    let id = tracking.members[place];
                    let mut binding = Some(tracking.bindings[id]);
                    while let Some(known) = binding
                        && let Some(definition) = late_definition(known)
                    {
                        binding = known.salvaged(function, definition);
                    }
                    match binding {
                        Some(same) if same == tracking.bindings[id] => members.push(id),
                        Some(other) => members.push(tracking.bindings.push(other)),
                        None => {}
                    }
                }
                if members == tracking.members(state) {
                    sound = state;
                } else {
                    let state = tracking.new_state(&members);
                    set_state(function, tracking, index, state);
                }
            }
        }
    });
}

/// Frees the moments that no quad has and the bindings that say nothing. Every quad must be in use.
pub fn compact(function: &mut Function) {
    edit(function, |function, tracking| {
        let (moments, members) = (std::mem::take(&mut tracking.moments), std::mem::take(&mut tracking.members));
        let bindings = std::mem::take(&mut tracking.bindings);
        let mut new_ids: IndexVec<BindingId, Option<BindingId>> = index_vec![None; bindings.len()];
        let mut new_states: FxHashMap<State, State> = FxHashMap::default();
        let mut kept = Vec::new();
        for pos in &mut function.positions {
            let Some(moment) = pos.as_moment().map(|index| moments[index]) else { continue };
            let state = *new_states.entry(moment.state).or_insert_with(|| {
                kept.clear();
                for &id in members[moment.state.range()].iter().filter(|&&id| bindings[id].held != Held::Unknown) {
                    kept.push(*new_ids[id].get_or_insert_with(|| tracking.bindings.push(bindings[id])));
                }
                tracking.new_state(&kept)
            });
            *pos = tracking.new_moment(Moment { state, ..moment });
        }
    });
}

/// Undoes [`finish`], so that quads can be added or moved again.
pub fn resume(function: &mut Function) {
    if function.tracking.is_some() {
        function.positions = (0..function.positions.len()).map(Pos::moment).collect();
    }
}

/// Ends the optimiser's work: gives each quad a moment of its own, and the position that it would have had without.
pub fn finish(function: &mut Function) {
    edit(function, |function, tracking| {
        tracking.moments = function.positions.iter().map(|&pos| tracking.moment_at(function, pos)).collect();
        function.positions = tracking.moments.iter().map(|moment| moment.pos).collect();
        // What the code does not refer to may be left out of the program.
        let referred_to = super::program::references_of(function);
        for binding in &mut tracking.bindings {
            if matches!(binding.held, Held::Symbol(symbol) if referred_to.binary_search(&symbol).is_err()) {
                binding.held = Held::Unknown;
            }
        }
    });
}
