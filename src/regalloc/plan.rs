//! Decides which webs deserve a register, and which register, before the scan meets them.
//!
//! A scan alone would give registers to whatever comes first. So each region is planned ahead: its webs are packed
//! into the registers by falling use weight, with lifetime holes left for others (Chow and Hennessy, 1990). Regions
//! are planned from the outside in, and a web keeps its outer register where it can, so intervals are split only at
//! the edges of loops (Callahan and Koblenz, 1991).
//!
//! A planned register is the web's *home*. The scan may still take it away for a while, around a call or where
//! short-lived values crowd in; the plan only counts what that will cost.

use std::ops::Range;

use index_vec::IndexVec;

use super::liveness::{Hint, Life, Liveness, NEVER, Segment, Values};
use super::regions::{self, Region};
use super::*;

/// A web or constant that wants a register in the current region. Weights and costs are in memory accesses.
#[derive(Clone, Copy)]
struct Candidate {
    web: Value,
    /// The cost of leaving it in memory.
    weight: f32,
    /// The head of its list in `Plan::links`.
    segments: u32,
    /// Its home outside the region, or a register that an instruction wants it in.
    wish: Option<Reg>,
    /// A web that it is computed from or into by a two-address instruction.
    partner: Value,
    home: Option<Reg>,
    is_used: bool,
    is_written: bool,
    /// Whether it is live in the region's own blocks, and not only in loops inside it.
    is_own: bool,
}

#[derive(Clone, Default)]
struct BlockPlan {
    /// The homes of what lives through the whole block.
    through: RegSet,
    /// The registers that are busy in some part of it.
    partly: RegSet,
    /// The most integer and vector values live at once, without those that live through it.
    peak: [u32; 2],
    /// Its frequency as the current region sees it: a loop inside counts once, since it gets a plan of its own.
    weight: f32,
    is_own: bool,
    /// A range of `Plan::constants`.
    constants: Range<u32>,
}

#[derive(Default)]
pub struct Plan {
    /// Empty if there is no plan.
    blocks: Vec<BlockPlan>,
    /// For each position, the registers that are busy there but not in its whole block.
    busy: Vec<RegSet>,
    /// For each position, the number of calls before it.
    calls_before: Vec<u32>,
    /// The constants that are kept in registers through a loop.
    constants: Vec<Pin>,
    /// The callee-saved registers that the plan uses.
    pub opened: RegSet,
    regions: Vec<Region>,
    candidates: Vec<Candidate>,
    candidate_of: IndexVec<Value, u32>,
    /// Pairs of a segment and the next link of the same candidate.
    links: Vec<(u32, u32)>,
    order: Vec<u32>,
    pressure: Vec<[i32; 2]>,
}

/// Beyond this length a range is taken to need its register for the whole block, which keeps the time linear.
const MAX_EXACT_RANGE: usize = 256;
/// The weight from which one more callee-saved register is worth its push and pop.
pub const OPENING_COST: f32 = 0.9;
/// All but the registers that instructions and calls most often demand: rax, rcx, rdx, xmm0 and xmm1.
const UNDEMANDED: RegSet = RegSet(!0b111 & !(0b11 << 16));

fn bank(class: Class) -> usize {
    usize::from(class != Class::Integer)
}

impl Plan {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.constants.clear();
        self.opened = RegSet::EMPTY;
    }

    #[inline]
    pub fn exists(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// The registers that are planned for something at any of these positions of a block.
    #[inline]
    pub fn busy(&self, block: u32, positions: Range<u32>) -> RegSet {
        match self.blocks.get(block as usize) {
            None => RegSet::EMPTY,
            Some(plan) if positions.len() > MAX_EXACT_RANGE => plan.through | plan.partly,
            Some(plan) => span(&self.busy, &positions).iter().fold(plan.through, |all, &busy| all | busy),
        }
    }

    #[inline]
    pub fn constants_in(&self, block: u32) -> &[Pin] {
        self.blocks.get(block as usize).map_or(&[], |plan| span(&self.constants, &plan.constants))
    }

    /// Sets the home of every segment.
    pub fn make(&mut self, code: &Code, liveness: &mut Liveness, values: &Values) {
        self.blocks.resize(code.blocks.len(), BlockPlan::default());
        self.busy.resize(code.insts.len() + 1, RegSet::EMPTY);
        self.candidate_of.clear();
        self.candidate_of.resize(values.len(), NEVER);
        self.count_calls(code, liveness);
        self.measure_pressure(code, liveness, values);
        regions::find(code, &mut self.regions);
        for number in 0..self.regions.len() {
            let region = self.regions[number].clone();
            self.weigh_blocks(code, number);
            self.gather_segments(&region, liveness, values);
            self.gather_uses(code, &region, values);
            self.place_all(code, &region, number > 0, liveness, values);
            for candidate in self.candidates.drain(..) {
                self.candidate_of[candidate.web] = NEVER;
            }
        }
    }

    fn count_calls(&mut self, code: &Code, liveness: &Liveness) {
        self.calls_before.clear();
        for (count, &call) in (0..).zip(liveness.calls.iter().rev()) {
            self.calls_before.resize(call as usize + 1, count);
        }
        self.calls_before.resize(code.insts.len() + 1, liveness.calls.len() as u32);
    }

    fn measure_pressure(&mut self, code: &Code, liveness: &Liveness, values: &Values) {
        self.pressure.clear();
        self.pressure.resize(code.insts.len() + 1, [0; 2]);
        let locals = values.iter().filter(|state| state.life == Life::Local && state.last_use != NEVER);
        let locals = locals.map(|state| (state.class, state.start, state.last_use + 1));
        let partial = liveness.segments.iter().filter(|segment| !segment.is_live_through());
        for (class, start, end) in locals.chain(partial.map(|part| (values[part.value].class, part.start, part.end))) {
            self.pressure[start as usize][bank(class)] += 1;
            self.pressure[end as usize][bank(class)] -= 1;
        }
        let mut live = [0; 2];
        for (block, plan) in code.blocks.iter().zip(&mut self.blocks) {
            for change in span(&self.pressure, &block.insts) {
                for bank in 0..2 {
                    live[bank] += change[bank];
                    plan.peak[bank] = plan.peak[bank].max(live[bank] as u32);
                }
            }
        }
    }

    /// Starts a region's plan afresh.
    fn weigh_blocks(&mut self, code: &Code, number: usize) {
        let blocks = self.regions[number].blocks.clone();
        let mut inner = self.regions[number + 1..].iter().take_while(|inner| inner.blocks.start < blocks.end);
        let mut child = inner.next();
        for index in blocks.clone() {
            if child.is_some_and(|child| child.blocks.end <= index) {
                child = inner.find(|next| next.blocks.start >= index);
            }
            let (block, plan) = (&code.blocks[index as usize], &mut self.blocks[index as usize]);
            let around = child.filter(|child| child.blocks.contains(&index));
            let weight = around.map_or(block.frequency, |child| child.entries.min(block.frequency));
            *plan = BlockPlan { peak: plan.peak, weight, is_own: around.is_none(), ..BlockPlan::default() };
            self.busy[block.insts.start as usize..block.insts.end as usize].fill(RegSet::EMPTY);
        }
    }

    fn candidate(&mut self, web: Value) -> &mut Candidate {
        if self.candidate_of[web] == NEVER {
            self.candidate_of[web] = self.candidates.len() as u32;
            self.candidates.push(Candidate {
                web,
                weight: 0.0,
                segments: NEVER,
                wish: None,
                partner: Value::NONE,
                home: None,
                is_used: false,
                is_written: false,
                is_own: false,
            });
        }
        &mut self.candidates[self.candidate_of[web] as usize]
    }

    fn gather_segments(&mut self, region: &Region, liveness: &mut Liveness, values: &Values) {
        self.links.clear();
        for block in region.blocks.clone() {
            let is_own = self.blocks[block as usize].is_own;
            for index in 0..liveness.numbers_in(block).len() {
                let (number, link) = (liveness.numbers_in(block)[index], self.links.len() as u32);
                let segment = &mut liveness.segments[number as usize];
                let candidate = self.candidate(values[segment.value].web);
                candidate.is_own |= is_own;
                if let Some(outer) = segment.home.take() {
                    candidate.wish = Some(outer);
                    // Leaving it in memory would cost a store on the way in and a load on the way out.
                    candidate.weight = region.entries;
                }
                let next = std::mem::replace(&mut candidate.segments, link);
                self.links.push((number, next));
            }
        }
    }

    fn gather_uses(&mut self, code: &Code, region: &Region, values: &Values) {
        for number in region.blocks.clone() {
            let block = &code.blocks[number as usize];
            let BlockPlan { weight, is_own, .. } = self.blocks[number as usize];
            for (position, inst) in block.insts.clone().zip(span(&code.insts, &block.insts)) {
                self.gather_operands(inst, weight, is_own, values);
                if inst.constraint != 0 {
                    self.gather_pins(code, number, position, values);
                }
            }
            for edge in span(&code.edges, &block.outgoing).iter().filter(|edge| region.blocks.contains(&edge.to)) {
                for (phi, argument) in code.phi_arguments(edge) {
                    if values[phi].web != values[argument].web {
                        self.note_write(phi, values);
                        self.note_use(phi, edge.frequency.min(weight), values);
                        self.note_use(argument, edge.frequency.min(weight), values);
                    }
                }
            }
        }
    }

    fn gather_operands(&mut self, inst: &Inst, weight: f32, is_own: bool, values: &Values) {
        self.note_write(inst.operands[RESULT], values);
        let is_tied = inst.roles.contains(Roles::TIED);
        for (place, &value) in inst.operands.iter().enumerate().filter(|(_, value)| value.is_some()) {
            if values[value].life != Life::Constant {
                self.note_use(value, weight, values);
            } else if is_own && !(is_tied && place == LEFT) {
                self.candidate(value).weight += weight;
            }
        }
        let (result, left) = (&values[inst.operands[RESULT]], &values[inst.operands[LEFT]]);
        if is_tied && result.life == Life::Global && left.life == Life::Global && result.web != left.web {
            self.candidate(result.web).partner = left.web;
            self.candidate(left.web).partner = result.web;
        }
    }

    fn gather_pins(&mut self, code: &Code, block: u32, position: u32, values: &Values) {
        let constraint = code.constraint(&code.insts[position as usize]);
        if constraint.kind == ConstraintKind::SideExit {
            return;
        }
        let weight = self.blocks[block as usize].weight;
        let (inputs, outputs) = (span(&code.pins, &constraint.inputs), span(&code.pins, &constraint.outputs));
        outputs.iter().for_each(|pin| self.note_write(pin.value, values));
        for pin in inputs.iter().chain(outputs) {
            if let Some(candidate) = self.note_use(pin.value, weight, values) {
                candidate.wish = candidate.wish.or(Some(pin.reg));
            }
        }
        // Keep what outlives a division or a shift out of the registers that it needs.
        let Block { insts, is_cold, .. } = &code.blocks[block as usize];
        if constraint.kind == ConstraintKind::Instruction && !is_cold && position > 0 && position + 1 < insts.end {
            let needed = inputs.iter().fold(constraint.clobbers, |all, pin| all | pin.reg.into());
            self.busy[position as usize + 1] |= needed;
            self.blocks[block as usize].partly |= needed;
        }
    }

    fn note_write(&mut self, value: Value, values: &Values) {
        if values[value].life == Life::Global {
            self.candidate(values[value].web).is_written = true;
        }
    }

    fn note_use(&mut self, value: Value, weight: f32, values: &Values) -> Option<&mut Candidate> {
        (values[value].life == Life::Global).then(|| {
            let candidate = self.candidate(values[value].web);
            candidate.weight += weight;
            candidate.is_used = true;
            candidate
        })
    }

    /// Places the webs that the region uses, then its constants, then the webs that only pass through it.
    fn place_all(&mut self, code: &Code, region: &Region, is_loop: bool, liveness: &mut Liveness, values: &Values) {
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        let is_constant = |candidate: &Candidate| values[candidate.web].life == Life::Constant;
        let mut wished = [RegSet::EMPTY; 2];
        for (number, candidate) in (0..).zip(&self.candidates) {
            if candidate.weight > 0.0 && if is_constant(candidate) { is_loop } else { candidate.is_own } {
                order.push(number);
                wished[usize::from(candidate.is_used)] |= candidate.wish.into();
            }
        }
        order.sort_unstable_by_key(|&number| {
            let candidate = &self.candidates[number as usize];
            (!candidate.is_used, !is_constant(candidate), !candidate.weight.to_bits(), number)
        });
        let (first_constant, mut constants_tried) = (self.constants.len() as u32, 0);
        for &number in &order {
            if !is_constant(&self.candidates[number as usize]) {
                self.place_web(code, region, number as usize, wished, liveness, values);
            } else if constants_tried < Reg::COUNT {
                constants_tried += 1;
                self.place_constant(code, region, self.candidates[number as usize], wished, values);
            }
        }
        for block in region.blocks.clone() {
            self.blocks[block as usize].constants = first_constant..self.constants.len() as u32;
        }
        self.order = order;
    }

    fn place_web(
        &mut self,
        code: &Code,
        region: &Region,
        number: usize,
        wished: [RegSet; 2],
        liveness: &mut Liveness,
        values: &Values,
    ) {
        let mut candidate = self.candidates[number];
        let class = values[candidate.web].class;
        let mut demand = Demand::new(code, class);
        if !candidate.is_used {
            // Moving it aside would only push others out of their places.
            demand.free = demand.free & candidate.wish.into();
        }
        let mut link = candidate.segments;
        while let Some(&(segment, next)) = self.links.get(link as usize).filter(|_| !demand.free.is_empty()) {
            self.add_demand(code, &mut demand, class, &liveness.segments[segment as usize]);
            link = next;
        }
        if let (None, Hint::Register(reg)) = (candidate.wish, values[candidate.web].hint) {
            candidate.wish = Some(reg);
        }
        let Some(home) = self.choose(code, region, &candidate, &demand, wished) else { return };
        self.candidates[number].home = Some(home);
        let mut link = candidate.segments;
        while let Some(&(segment, next)) = self.links.get(link as usize) {
            let segment = &mut liveness.segments[segment as usize];
            (segment.home, segment.is_steady) = (Some(home), !candidate.is_written);
            let plan = &mut self.blocks[segment.block as usize];
            if segment.is_live_through() {
                plan.through |= home.into();
            } else {
                plan.partly |= home.into();
                self.busy[segment.start as usize..segment.end as usize]
                    .iter_mut()
                    .for_each(|busy| *busy |= home.into());
            }
            link = next;
        }
    }

    fn place_constant(
        &mut self,
        code: &Code,
        region: &Region,
        constant: Candidate,
        wished: [RegSet; 2],
        values: &Values,
    ) {
        let (value, class) = (constant.web, values[constant.web].class);
        let mut demand = Demand::new(code, class);
        for block in region.blocks.clone() {
            let Range { start, end } = code.blocks[block as usize].insts;
            let whole =
                Segment { value, block, start, end, is_live_in: true, is_live_out: true, home: None, is_steady: true };
            self.add_demand(code, &mut demand, class, &whole);
        }
        // Making a constant is cheaper than a load, and keeping it means making it on the way in.
        let constant = Candidate { weight: (constant.weight - region.entries) / 2.0, ..constant };
        if let Some(reg) = self.choose(code, region, &constant, &demand, wished) {
            self.constants.push(Pin { value, reg });
            region.blocks.clone().for_each(|block| self.blocks[block as usize].through |= reg.into());
        }
    }

    #[inline]
    fn add_demand(&self, code: &Code, demand: &mut Demand, class: Class, segment: &Segment) {
        let plan = &self.blocks[segment.block as usize];
        let last = segment.end.max(segment.start + 1) - 1;
        let calls = self.calls_before[last as usize] - self.calls_before[segment.start as usize];
        // After several calls in a row, a value is loaded only once.
        demand.calls += calls.min(2) as f32 * plan.weight;
        if segment.is_live_through() {
            demand.free = demand.free - plan.through - plan.partly;
            let registers = code.allocatable & class.registers();
            if plan.is_own && (plan.through & registers).len() + plan.peak[bank(class)] >= registers.len() {
                demand.crowding += plan.weight;
            }
        } else {
            demand.free = demand.free - self.busy(segment.block, segment.start..segment.end);
        }
    }

    /// The best free register, unless memory is cheaper. `wished` holds the wishes of idle and of used webs.
    fn choose(
        &mut self,
        code: &Code,
        region: &Region,
        candidate: &Candidate,
        demand: &Demand,
        wished: [RegSet; 2],
    ) -> Option<Reg> {
        let eviction = if candidate.is_written { 1.5 } else { 1.0 };
        let gain = candidate.weight - demand.crowding * eviction;
        let call_cost = demand.calls * eviction;
        let volatile = if call_cost < gain { demand.free - code.callee_saved } else { RegSet::EMPTY };
        let saving = if volatile.is_empty() { gain } else { call_cost };
        let affordable = if saving >= OPENING_COST { code.callee_saved } else { self.opened };
        let preserved = if gain > 0.0 { demand.free & affordable } else { RegSet::EMPTY };
        let mut choice = volatile | preserved;
        if call_cost > region.entries / 16.0 {
            choice = choice.prefer(preserved);
        }
        let partner = self.candidates.get(self.candidate_of[candidate.partner] as usize);
        choice = choice.prefer(candidate.wish.into()).prefer(!wished[1]).prefer(partner.and_then(|it| it.home).into());
        let home = choice.prefer(!wished[0]).prefer(volatile).prefer(self.opened).prefer(UNDEMANDED).first()?;
        self.opened |= code.callee_saved & home.into();
        Some(home)
    }
}

/// What stands in the way of keeping something in one register.
struct Demand {
    free: RegSet,
    /// How often a call would evict it from a register that is not callee-saved.
    calls: f32,
    /// How often short-lived values would evict it.
    crowding: f32,
}

impl Demand {
    fn new(code: &Code, class: Class) -> Demand {
        Demand { free: code.allocatable & class.registers(), calls: 0.0, crowding: 0.0 }
    }
}
