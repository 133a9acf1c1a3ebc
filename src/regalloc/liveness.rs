//! Where each value is live, and where it is next used.
//!
//! One backward pass chains the uses of every value, which is all that a value of one block needs. For each of
//! the rest, a walk from its uses up to its definition gives its live interval, as one [`Segment`] for each block
//! on the way (Brandner et al., "Computing liveness sets for SSA-form programs", 2011).
//!
//! Position `p` is the moment just before instruction `p`. So a value that instruction `d` defines and
//! instruction `u` last reads is live over `d + 1..u + 1`.
//!
//! ```text
//! block 0:  0  x = ...          x  1..3, live out
//!           1  t = x + 1        t  2..3, local, so it has no segment
//!           2  branch t
//! block 1:  3  ...              x  3..5, live in and out
//!           4  jump block 2
//! block 2:  5  return x         x  5..6, live in
//! ```
//!
//! The walk for `x` starts at its use in block 2. It is live into that block, so it is live out of each predecessor,
//! and so on up to block 0, which defines it.

use std::ops::Range;

use index_vec::IndexVec;

use super::*;

/// How long a value lives.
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
    pub start: Position,
    /// The last instruction in the order of the code that reads it.
    pub last_use: Position,
    /// The next instruction in the order of the code that reads it, as the scan moves on.
    pub next_use: Position,
    pub hint: Hint,
    /// The web that it belongs to, named by one member. The members share a spill slot.
    pub web: Value,
    /// The last block that the scan entered in which it has a segment. The next two fields are about that block.
    pub current_block: BlockNumber,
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
    pub block: BlockNumber,
    pub start: Position,
    pub end: Position,
    pub is_live_in: bool,
    pub is_live_out: bool,
    /// The register that the plan has for it.
    pub home: Option<Reg>,
    /// Its web is only handed from phi to phi in the region around it, and never gets a new value.
    pub is_steady: bool,
}

impl Segment {
    /// The segment of a value that is live in all of a block.
    #[inline]
    pub fn throughout(code: &Code, block: BlockNumber, value: Value) -> Segment {
        let Range { start, end } = code.block(block).insts;
        Segment { value, block, start, end, is_live_in: true, is_live_out: true, home: None, is_steady: true }
    }

    #[inline]
    pub fn is_live_through(&self) -> bool {
        self.is_live_in && self.is_live_out
    }
}

/// The last use of a value in a block that it enters from outside, or as a phi.
#[derive(Clone, Copy)]
struct DistantUse {
    value: Value,
    block: BlockNumber,
    /// [`NEVER`] for a phi's argument, which is read on leaving the block.
    inst: Position,
}

#[derive(Default)]
pub struct Liveness {
    /// For each operand of each instruction, the next instruction that reads the same value.
    pub next_uses: Vec<[Position; 4]>,
    /// The same for each pin.
    pub pin_next_uses: Vec<Position>,
    /// The calls, in descending order.
    pub calls: Vec<Position>,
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
    /// The blocks that a value is live into, and whose predecessors have yet to hear of it.
    pending: Vec<BlockNumber>,
}

impl Liveness {
    pub fn compute(&mut self, code: &Code, values: &mut Values) {
        values.clear();
        values.extend(code.values.iter_enumerated().map(|(value, &ValueInfo { class, origin })| ValueState {
            start: NEVER,
            last_use: NEVER,
            next_use: NEVER,
            hint: Hint::None,
            web: value,
            current_block: NEVER,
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
        for block in code.block_numbers().rev() {
            self.chain_uses(code, block, values);
        }
        self.trace_all(code, values);
        self.group_by_block(code);
    }

    /// The numbers of the segments in a block.
    #[inline]
    pub fn numbers_in(&self, block: BlockNumber) -> &[u32] {
        span(&self.by_block, &(self.block_starts[block as usize]..self.block_starts[block as usize + 1]))
    }

    #[inline]
    pub fn segments_in(&self, block: BlockNumber) -> impl Iterator<Item = &Segment> + Clone {
        self.numbers_in(block).iter().map(|&number| &self.segments[number as usize])
    }

    pub fn segments_of(&self, value: Value) -> &[Segment] {
        self.by_value.get(value).map_or(&[], |range| span(&self.segments, range))
    }

    /// Phis and their arguments are global, since they meet on edges.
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

    /// Walks a block backwards, linking each use of a value to the next.
    ///
    /// This is the allocator's hottest loop. An operand that is not there is treated like any other, and conditions
    /// are joined by `&`, because either costs less than a branch that the processor cannot predict.
    fn chain_uses(&mut self, code: &Code, block: BlockNumber, values: &mut Values) {
        let Range { start, end } = code.block(block).insts;
        let mut walk = BackwardWalk { block_end: end, upward_exposed: 0 };
        for position in (start..end).rev() {
            let inst = code.inst(position);
            if inst.is_constrained() {
                self.chain_pins(code, position, &mut walk, values);
            }
            walk.write(&mut values[inst.operands[RESULT]], position);
            let next_uses = &mut self.next_uses[position as usize];
            for place in [INDEX, RIGHT, LEFT] {
                next_uses[place] = walk.read(&mut values[inst.operands[place]], position);
            }
            if inst.has(Roles::TIED) {
                pass_hint(inst, next_uses, values);
            }
        }
        if walk.upward_exposed > 0 {
            self.find_distant_uses(code, block, values);
        }
    }

    #[inline(always)]
    fn chain_pins(&mut self, code: &Code, position: Position, walk: &mut BackwardWalk, values: &mut Values) {
        let constraint = code.constraint(code.inst(position));
        for pin in code.outputs(constraint) {
            walk.write(&mut values[pin.value], position);
        }
        for number in constraint.inputs.clone().rev() {
            let Pin { value, reg } = code.pins[number as usize];
            self.pin_next_uses[number as usize] = walk.read(&mut values[value], position);
            // The walk goes backwards, so the hint that stays is that of the first use.
            if matches!(constraint.kind, ConstraintKind::Instruction | ConstraintKind::Call) {
                values[value].hint = Hint::Register(reg);
            }
        }
        if constraint.kind == ConstraintKind::Assembly {
            hint_at_choices(code, constraint, values);
        }
        if constraint.kind == ConstraintKind::Call {
            self.calls.push(position);
        }
    }

    /// Notes the block's last use of each value that comes from outside it, or from a phi.
    fn find_distant_uses(&mut self, code: &Code, block: BlockNumber, values: &mut Values) {
        let insts = code.block(block).insts.clone();
        let mut note = |value: Value, inst: Position, next_use: Position| {
            let state = &mut values[value];
            // A phi starts at the block's first position, and what an instruction defines at a later one.
            let is_defined_here = (insts.start + 1..insts.end).contains(&state.start);
            if (next_use >= insts.end) & (state.life != Life::Constant) & !is_defined_here {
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

    /// Makes the segments of every global value, as far as the budget goes.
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
        // By value, then by block. One number compares faster than a pair.
        uses.sort_unstable_by_key(|distant| u64::from(distant.value.raw()) << 32 | u64::from(distant.block));
        let mut budget = tuning::SEGMENT_BUDGET + tuning::SEGMENTS_PER_INSTRUCTION * code.insts.len();
        for uses in uses.chunk_by(|a, b| a.value == b.value) {
            let (first, state) = (self.segments.len(), &mut values[uses[0].value]);
            let is_traced = self.trace(code, uses, state.start, first + budget + tuning::SHORT_INTERVAL);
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
    fn trace(&mut self, code: &Code, uses: &[DistantUse], definition: Position, limit: usize) -> bool {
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
    fn extend(&mut self, code: &Code, value: Value, definition: Position, block: BlockNumber, inst: Position) {
        let insts = &code.blocks[block as usize].insts;
        let latest = &mut self.latest[block as usize];
        // Values are traced one at a time, so if this one has a segment here, that is the block's latest.
        let is_new = self.segments.get(*latest as usize).is_none_or(|last| last.value != value || last.block != block);
        if is_new {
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

    /// A counting sort: each count becomes the end of its group, and moves back to the start as the group fills.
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

/// The state of a walk from the end of a block to its start.
struct BackwardWalk {
    block_end: Position,
    /// How many values have been seen read in the block, and not yet defined.
    upward_exposed: u32,
}

impl BackwardWalk {
    /// Notes a use, and gives the one after it.
    #[inline(always)]
    fn read(&mut self, state: &mut ValueState, position: Position) -> Position {
        let next = std::mem::replace(&mut state.next_use, position);
        state.last_use = if next == NEVER { position } else { state.last_use };
        let is_last_in_block = next >= self.block_end;
        self.upward_exposed += u32::from(is_last_in_block & (state.life != Life::Constant));
        next
    }

    #[inline(always)]
    fn write(&mut self, state: &mut ValueState, position: Position) {
        state.start = position + 1;
        let is_read_in_block = state.next_use < self.block_end;
        self.upward_exposed -= u32::from(is_read_in_block & (state.life != Life::Constant));
    }
}

#[cold]
fn hint_at_choices(code: &Code, constraint: &Constraint, values: &mut Values) {
    for choice in code.choices(constraint) {
        let Some(input) = choice.input.map(|pin| code.pins[pin as usize]) else { continue };
        if choice.allowed.len() == 1 {
            values[input.value].hint = Hint::Register(input.reg);
        } else if let Some(output) = choice.output {
            values[input.value].hint = hint_towards(code.pins[output as usize].value, values);
        }
    }
}

/// The hint for a value that is changed in place into `result`.
#[inline]
fn hint_towards(result: Value, values: &Values) -> Hint {
    if values[result].life == Life::Global { Hint::Like(result) } else { values[result].hint }
}

/// An input that dies in a two-address instruction had best be where the result will be, which saves the copy.
#[inline]
fn pass_hint(inst: &Inst, next_uses: &[Position; 4], values: &mut Values) {
    let hint = hint_towards(inst.operands[RESULT], values);
    if next_uses[LEFT] == NEVER {
        values[inst.operands[LEFT]].hint = hint;
    }
    if inst.has(Roles::REVERSIBLE) && next_uses[RIGHT] == NEVER {
        values[inst.operands[RIGHT]].hint = hint;
    }
}
