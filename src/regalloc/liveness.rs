//! Where each value is live, and where it is next used.
//!
//! One backward pass chains the uses of every value, which is all that a value of one block needs. For each of
//! the rest, a walk from its uses up to its definition gives its live interval, as one [`Segment`] for each block
//! on the way (Brandner et al., "Computing liveness sets for SSA-form programs", 2011).
//!
//! Position `p` is the moment just before instruction `p`. So a value that instruction `d` defines and
//! instruction `u` last reads is live over `d + 1..u + 1`.

use std::ops::Range;

use index_vec::IndexVec;

use super::*;

/// The position of a use or definition that does not exist.
pub const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// Within one block.
    Local,
    /// Across blocks, as its segments tell.
    Global,
    /// Too far to be worth tracing, in a huge function. It is stored when it is defined and loaded when needed.
    Untraced,
    Constant,
}

/// Where a value would best be put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    None,
    Register(Reg),
    /// Wherever this value is going to be.
    Like(Value),
}

/// What the allocator knows about a value.
#[derive(Clone, Copy, Debug)]
pub struct ValueState {
    /// The first position at which it exists.
    pub start: u32,
    /// The last instruction in the order of the code that reads it.
    pub last_use: u32,
    /// The next instruction in the order of the code that reads it, as the scan moves on.
    pub next_use: u32,
    pub hint: Hint,
    /// The web that it belongs to, named by one member. The members share a spill slot.
    pub web: Value,
    /// The last block that the scan entered with it live, plus one. The next two fields are about that block.
    pub seen_in: u32,
    pub is_live_out: bool,
    /// The register that the plan has for it.
    pub home: Option<Reg>,
    /// The register that it is in now.
    pub reg: Option<Reg>,
    /// The register that it was defined in.
    pub first_reg: Option<Reg>,
    pub life: Life,
    pub class: Class,
    /// Whether an instruction can read it from memory when it is in no register.
    pub is_addressable: bool,
}

pub type Values = IndexVec<Value, ValueState>;

/// The part of a global value's live interval that lies in one block. It touches at least one end of the block.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub value: Value,
    pub block: u32,
    pub start: u32,
    pub end: u32,
    pub is_live_in: bool,
    pub is_live_out: bool,
    pub home: Option<Reg>,
    /// Its web is only handed from phi to phi in the loop around it, and never gets a new value.
    pub is_steady: bool,
}

impl Segment {
    #[inline]
    pub fn is_live_through(&self) -> bool {
        self.is_live_in && self.is_live_out
    }
}

/// The last use of a value in a block that it enters from outside, or as a phi.
#[derive(Clone, Copy)]
struct DistantUse {
    value: Value,
    block: u32,
    /// [`NEVER`] for a phi's argument, which is read on leaving the block.
    inst: u32,
}

#[derive(Default)]
pub struct Liveness {
    /// For each operand of each instruction, the next instruction that reads the same value.
    pub next_uses: Vec<[u32; 4]>,
    /// The same for each pin.
    pub pin_next_uses: Vec<u32>,
    /// The calls, in descending order.
    pub calls: Vec<u32>,
    /// Grouped by value, in ascending order.
    pub segments: Vec<Segment>,
    /// Where the segments of each value are; empty if there are none at all.
    by_value: IndexVec<Value, Range<u32>>,
    /// The numbers of the segments, grouped by block; `block_starts` tells where each group starts.
    by_block: Vec<u32>,
    block_starts: Vec<u32>,
    distant_uses: Vec<DistantUse>,
    /// The last segment made for each block.
    latest: Vec<u32>,
    pending: Vec<u32>,
}

/// Tracing may make this many segments, and this many more for each instruction. After that, only short intervals are
/// traced. So the time is linear even if thousands of values live through thousands of blocks.
const SEGMENT_BUDGET: (usize, usize) = (300_000, 2);
const SHORT_INTERVAL: usize = 32;

impl Liveness {
    pub fn compute(&mut self, code: &Code, values: &mut Values) {
        values.clear();
        values.extend(code.values.iter_enumerated().map(|(value, &(class, origin))| ValueState {
            start: NEVER,
            last_use: NEVER,
            next_use: NEVER,
            hint: Hint::None,
            web: value,
            seen_in: 0,
            is_live_out: false,
            home: None,
            reg: None,
            first_reg: None,
            life: if origin == Origin::Defined { Life::Local } else { Life::Constant },
            class,
            is_addressable: origin != Origin::Constant,
        }));
        self.next_uses.resize(code.insts.len(), [NEVER; 4]);
        self.pin_next_uses.resize(code.pins.len(), NEVER);
        self.calls.clear();
        self.distant_uses.clear();
        self.note_phis(code, values);
        for block in (0..code.blocks.len() as u32).rev() {
            self.chain_uses(code, block, values);
        }
        self.trace_all(code, values);
        self.group_by_block(code);
    }

    /// The numbers of the segments in a block.
    #[inline]
    pub fn numbers_in(&self, block: u32) -> &[u32] {
        span(&self.by_block, &(self.block_starts[block as usize]..self.block_starts[block as usize + 1]))
    }

    #[inline]
    pub fn segments_in(&self, block: u32) -> impl Iterator<Item = &Segment> + Clone {
        self.numbers_in(block).iter().map(|&number| &self.segments[number as usize])
    }

    pub fn segments_of(&self, value: Value) -> &[Segment] {
        self.by_value.get(value).map_or(&[], |range| span(&self.segments, range))
    }

    fn note_phis(&mut self, code: &Code, values: &mut Values) {
        if code.phis.is_empty() {
            return;
        }
        for edge in &code.edges {
            for (phi, argument) in code.phi_arguments(edge) {
                values[phi].start = code.blocks[edge.to as usize].insts.start;
                values[phi].life = Life::Global;
                if values[argument].life != Life::Constant {
                    values[argument].life = Life::Global;
                    self.distant_uses.push(DistantUse { value: argument, block: edge.from, inst: NEVER });
                }
            }
        }
    }

    /// An operand that is not there is treated like any other: that costs less than a branch to tell.
    fn chain_uses(&mut self, code: &Code, block: u32, values: &mut Values) {
        let Range { start, end } = code.blocks[block as usize].insts;
        // How many values the block reads whose definitions have not been met.
        let mut unmet = 0_u32;
        let read = |state: &mut ValueState, inst: u32, unmet: &mut u32| {
            let next = std::mem::replace(&mut state.next_use, inst);
            state.last_use = if next == NEVER { inst } else { state.last_use };
            *unmet += u32::from((next >= end) & (state.life != Life::Constant));
            next
        };
        let write = |state: &mut ValueState, inst: u32, unmet: &mut u32| {
            state.start = inst + 1;
            *unmet -= u32::from((state.next_use < end) & (state.life != Life::Constant));
        };
        for position in (start..end).rev() {
            let inst = &code.insts[position as usize];
            if inst.constraint != 0 {
                let constraint = code.constraint(inst);
                for pin in span(&code.pins, &constraint.outputs) {
                    write(&mut values[pin.value], position, &mut unmet);
                }
                for number in constraint.inputs.clone().rev() {
                    let Pin { value, reg } = code.pins[number as usize];
                    self.pin_next_uses[number as usize] = read(&mut values[value], position, &mut unmet);
                    if constraint.kind != ConstraintKind::SideExit {
                        values[value].hint = Hint::Register(reg);
                    }
                }
                if constraint.kind == ConstraintKind::Call {
                    self.calls.push(position);
                }
            }
            write(&mut values[inst.operands[RESULT]], position, &mut unmet);
            let next_uses = &mut self.next_uses[position as usize];
            for place in [INDEX, RIGHT, LEFT] {
                next_uses[place] = read(&mut values[inst.operands[place]], position, &mut unmet);
            }
            if inst.roles.contains(Roles::TIED) {
                pass_hint(inst, next_uses, values);
            }
        }
        if unmet > 0 {
            self.find_distant_uses(code, block, values);
        }
    }

    fn find_distant_uses(&mut self, code: &Code, block: u32, values: &mut Values) {
        let insts = code.blocks[block as usize].insts.clone();
        let mut note = |value: Value, inst: u32, next: u32| {
            let state = &mut values[value];
            if (next >= insts.end)
                & (state.life != Life::Constant)
                & !(insts.start + 1..insts.end).contains(&state.start)
            {
                state.life = Life::Global;
                self.distant_uses.push(DistantUse { value, block, inst });
            }
        };
        for (position, inst) in insts.clone().zip(span(&code.insts, &insts)) {
            for place in [LEFT, RIGHT, INDEX] {
                note(inst.operands[place], position, self.next_uses[position as usize][place]);
            }
            for number in code.constraint(inst).inputs.clone() {
                note(code.pins[number as usize].value, position, self.pin_next_uses[number as usize]);
            }
        }
    }

    fn trace_all(&mut self, code: &Code, values: &mut Values) {
        self.segments.clear();
        self.by_value.clear();
        if self.distant_uses.is_empty() {
            return;
        }
        self.by_value.resize(values.len(), 0..0);
        self.latest.clear();
        self.latest.resize(code.blocks.len(), NEVER);
        let mut uses = std::mem::take(&mut self.distant_uses);
        uses.sort_unstable_by_key(|distant| u64::from(distant.value.raw()) << 32 | u64::from(distant.block));
        let mut budget = SEGMENT_BUDGET.0 + SEGMENT_BUDGET.1 * code.insts.len();
        for uses in uses.chunk_by(|a, b| a.value == b.value) {
            let (first, state) = (self.segments.len(), &mut values[uses[0].value]);
            let is_traced = self.trace(code, uses, state.start, first + budget + SHORT_INTERVAL);
            budget = budget.saturating_sub(self.segments.len() - first);
            if !is_traced {
                self.segments.truncate(first);
                state.life = Life::Untraced;
            }
            self.by_value[uses[0].value] = first as u32..self.segments.len() as u32;
        }
        self.distant_uses = uses;
    }

    /// Makes the segments of one value, unless there would then be more than `limit` in all.
    fn trace(&mut self, code: &Code, uses: &[DistantUse], definition: u32, limit: usize) -> bool {
        let value = uses[0].value;
        self.pending.clear();
        for distant in uses {
            self.extend(code, value, definition, distant.block, distant.inst);
        }
        while let Some(block) = self.pending.pop() {
            for edge in code.edges_into(&code.blocks[block as usize]) {
                self.extend(code, value, definition, edge.from, NEVER);
                if self.segments.len() > limit {
                    return false;
                }
            }
        }
        true
    }

    /// Makes `value` live in `block` up to instruction `inst`, or beyond the block if that is [`NEVER`].
    #[inline]
    fn extend(&mut self, code: &Code, value: Value, definition: u32, block: u32, inst: u32) {
        let insts = &code.blocks[block as usize].insts;
        let latest = &mut self.latest[block as usize];
        if !self.segments.get(*latest as usize).is_some_and(|last| last.value == value && last.block == block) {
            let is_live_in = !insts.contains(&definition);
            let start = if is_live_in { insts.start } else { definition };
            *latest = self.segments.len() as u32;
            self.segments.push(Segment {
                value,
                block,
                start,
                end: start,
                is_live_in,
                is_live_out: false,
                home: None,
                is_steady: false,
            });
            if is_live_in {
                self.pending.push(block);
            }
        }
        let segment = &mut self.segments[*latest as usize];
        segment.is_live_out |= inst == NEVER;
        segment.end = if segment.is_live_out { insts.end } else { inst + 1 };
    }

    fn group_by_block(&mut self, code: &Code) {
        self.block_starts.clear();
        self.block_starts.resize(code.blocks.len() + 1, 0);
        if self.segments.is_empty() {
            return;
        }
        for segment in &self.segments {
            self.block_starts[segment.block as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.block_starts {
            end += *start;
            *start = end;
        }
        self.by_block.resize(self.segments.len(), 0);
        for (number, segment) in self.segments.iter().enumerate().rev() {
            let start = &mut self.block_starts[segment.block as usize];
            *start -= 1;
            self.by_block[*start as usize] = number as u32;
        }
    }
}

/// An input that ends in a two-address instruction had best be where the result will be.
#[inline]
fn pass_hint(inst: &Inst, next_uses: &[u32; 4], values: &mut Values) {
    let result = inst.operands[RESULT];
    let hint = if values[result].life == Life::Global { Hint::Like(result) } else { values[result].hint };
    for (place, role) in [(LEFT, Roles::TIED), (RIGHT, Roles::REVERSIBLE)] {
        if inst.roles.contains(role) && next_uses[place] == NEVER {
            values[inst.operands[place]].hint = hint;
        }
    }
}
