//! The interference graph of the `f80` variables: two interfere if one is defined while the other is live.

use rustc_hash::FxHashMap;

use super::{Event, Set, Variable};
use crate::regalloc::{Block, Code, span};

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Register(u32),
    /// The slot of this variable.
    Frame(Variable),
}

struct Move {
    from: Variable,
    to: Variable,
    frequency: f32,
}

pub struct Graph {
    neighbours: Vec<Set>,
    weights: Vec<f32>,
    copies: Vec<Move>,
    /// Those that are live across calls so often that saving them each time would cost more than a register gains.
    bound_to_frame: Set,
    /// By position, what is live across the call there.
    pub live_across: FxHashMap<usize, Set>,
}

pub fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..Set::BITS as usize).filter(move |member| set & 1 << member != 0)
}

impl Graph {
    pub fn new(code: &Code, events: &[Event], weights: Vec<f32>) -> Graph {
        let (neighbours, mut saving_costs) = (vec![0; weights.len()], vec![0.0; weights.len()]);
        let mut graph =
            Graph { neighbours, weights, copies: Vec::new(), bound_to_frame: 0, live_across: FxHashMap::default() };
        for (block, live) in code.blocks.iter().zip(live_at_ends(code, events)) {
            graph.add_block(block, span(events, &block.insts), live, &mut saving_costs);
        }
        for (variable, &cost) in saving_costs.iter().enumerate() {
            graph.bound_to_frame |= Set::from(cost > 0.0 && cost >= graph.weights[variable]) << variable;
        }
        graph
    }

    fn add_block(&mut self, block: &Block, events: &[Event], mut live: Set, saving_costs: &mut [f32]) {
        for (index, &event) in events.iter().enumerate().rev() {
            if event == Event::HandOver && live != 0 {
                self.live_across.insert(block.insts.start as usize + index, live);
                for variable in members(live) {
                    // A store and a load.
                    saving_costs[variable] += 2.0 * block.frequency;
                }
            }
            if let Event::Definition(to) = event {
                let mut others = live & !(1 << to);
                // After a copy the two hold one value, so they need not be kept apart.
                if let Some(&Event::Use(from)) = events[..index].last() {
                    others &= !(1 << from);
                    self.copies.push(Move { from, to, frequency: block.frequency });
                }
                self.neighbours[to] |= others;
                for other in members(others) {
                    self.neighbours[other] |= 1 << to;
                }
            }
            live = live_before(event, live);
        }
    }

    /// Gives the heaviest groups the lowest registers that their neighbours have left.
    pub fn colour(&mut self, registers: u32) -> Vec<Home> {
        let mut groups = self.coalesce();
        let weight = |group: Set| members(group).map(|variable| self.weights[variable]).sum::<f32>();
        groups.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        let mut homes: Vec<Home> = (0..self.weights.len()).map(Home::Frame).collect();
        for group in groups {
            let taken: Vec<Home> = members(self.neighbours_of(group)).map(|other| homes[other]).collect();
            let home = match (0..registers).map(Home::Register).find(|home| !taken.contains(home)) {
                Some(free) if group & self.bound_to_frame == 0 => free,
                _ => Home::Frame(group.trailing_zeros() as usize),
            };
            for variable in members(group) {
                homes[variable] = home;
            }
        }
        homes
    }

    /// Joins the two ends of each copy into a group that will have one home, the most frequent copies first.
    fn coalesce(&mut self) -> Vec<Set> {
        self.copies.sort_by(|a, b| b.frequency.total_cmp(&a.frequency));
        let mut group_of: Vec<Set> = (0..self.weights.len()).map(|variable| 1 << variable).collect();
        for copy in &self.copies {
            let (from, to) = (group_of[copy.from], group_of[copy.to]);
            // One that must stay in the frame would drag the other there.
            let are_alike = (from & self.bound_to_frame == 0) == (to & self.bound_to_frame == 0);
            if are_alike && self.neighbours_of(from) & to == 0 {
                for variable in members(from | to) {
                    group_of[variable] = from | to;
                }
            }
        }
        group_of.sort();
        group_of.dedup();
        group_of
    }

    fn neighbours_of(&self, group: Set) -> Set {
        let mut all = 0;
        for variable in members(group) {
            all |= self.neighbours[variable];
        }
        all
    }
}

fn live_before(event: Event, after: Set) -> Set {
    match event {
        Event::Use(variable) => after | 1 << variable,
        Event::Definition(variable) => after & !(1 << variable),
        _ => after,
    }
}

fn live_at_ends(code: &Code, events: &[Event]) -> Vec<Set> {
    let (mut at_starts, mut at_ends) = (vec![0; code.blocks.len()], vec![0; code.blocks.len()]);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (number, block) in code.blocks.iter().enumerate().rev() {
            for edge in span(&code.edges, &block.outgoing) {
                at_ends[number] |= at_starts[edge.to as usize];
            }
            let mut live = at_ends[number];
            for &event in span(events, &block.insts).iter().rev() {
                live = live_before(event, live);
            }
            changed |= live != at_starts[number];
            at_starts[number] = live;
        }
    }
    at_ends
}
