//! The order of blocks and the jumps between them.
//!
//! An edge may have code of its own: the allocator's moves, and the prologue. That goes at the end of its source if
//! it is the only way out, at the start of its target if it is the only way in, and otherwise on a detour:
//!
//! ```text
//!         jl  detour        the edge that is taken has a move, and other edges lead to L3 too
//!         ...
//! detour: mov rbx, rax      after the function's last block
//!         jmp L3
//! ```
//!
//! The detour of a hot loop's back edge lies just before the header instead, and runs into it without a jump.

use iced_x86::ConditionCode;

use super::*;
use crate::regalloc::{Block, Edge, PlacedMove};

#[derive(Clone, Copy)]
pub struct BlockInfo {
    pub label: Label,
    /// Itself or, if it does nothing but jump, where that leads.
    forward: BlockNumber,
    /// The next block that has code.
    next: BlockNumber,
    /// Its own instructions use the frame.
    pub needs_frame: bool,
    /// The prologue has run when it starts.
    pub is_framed: bool,
}

/// No block comes next.
pub const NOTHING: BlockNumber = BlockNumber::MAX;

impl<'a> Emitter<'a> {
    pub fn block(&self, number: BlockNumber) -> &'a Block {
        self.machine.code.block(number)
    }

    pub fn edge(&self, number: EdgeNumber) -> &'a Edge {
        self.machine.code.edge(number)
    }

    pub fn info(&self, block: BlockNumber) -> BlockInfo {
        self.buffers.blocks[block as usize]
    }

    fn terminator(&self, block: BlockNumber) -> &'a Inst {
        &self.machine.insts[self.block(block).insts.end as usize - 1]
    }

    pub fn label_blocks(&mut self) {
        let Buffers { assembler, blocks, detours, .. } = &mut *self.buffers;
        let count = self.machine.code.blocks.len() as u32;
        let info = |forward| BlockInfo {
            label: assembler.new_label(),
            forward,
            next: NOTHING,
            needs_frame: true,
            is_framed: true,
        };
        blocks.clear();
        blocks.extend((0..count).map(info));
        detours.clear();
        detours.resize(self.machine.code.edges.len(), None);
    }

    /// Lets jumps go past blocks that only jump.
    fn skip_empty_blocks(&mut self) {
        let mut next = NOTHING;
        for block in self.machine.code.block_numbers().rev() {
            let forward = self.past_empty_blocks(block);
            let info = &mut self.buffers.blocks[block as usize];
            (info.forward, info.next) = (forward, next);
            if forward == block {
                next = block;
            }
        }
    }

    /// The first block with code that `start` leads to, or `start` itself if that is far off.
    fn past_empty_blocks(&self, start: BlockNumber) -> BlockNumber {
        let mut block = start;
        for _ in 0..tuning::MAX_FORWARDING_HOPS {
            match self.only_jump_in(block) {
                Some(target) => block = target,
                None => return block,
            }
        }
        start
    }

    /// Where a block leads, if a jump there is all its code.
    #[inline]
    fn only_jump_in(&self, block: BlockNumber) -> Option<BlockNumber> {
        if self.block(block).insts.len() > 1 || self.terminator(block).form != Form::Jump {
            return None;
        }
        let edge = self.jump_edge(block);
        let is_empty = self.allocation.moves_in(block).is_empty() && !self.has_code(edge);
        if is_empty && self.opening_edge(block).is_none() { Some(self.edge(edge).to) } else { None }
    }

    /// The edge that a block's closing [`Form::Jump`] takes.
    #[inline]
    fn jump_edge(&self, block: BlockNumber) -> EdgeNumber {
        self.block(block).outgoing.start + self.terminator(block).immediate as u32
    }

    #[inline]
    fn only_edge_into(&self, block: BlockNumber) -> Option<EdgeNumber> {
        if let &[edge] = span(&self.machine.code.incoming, &self.block(block).incoming) { Some(edge) } else { None }
    }

    /// The edge whose code a block starts with.
    #[inline]
    fn opening_edge(&self, block: BlockNumber) -> Option<EdgeNumber> {
        let edge = self.only_edge_into(block)?;
        if self.has_code(edge) { Some(edge) } else { None }
    }

    #[inline]
    fn has_code(&self, number: EdgeNumber) -> bool {
        let edge = self.edge(number);
        !self.allocation.moves_on(number).is_empty() || self.info(edge.from).is_framed != self.info(edge.to).is_framed
    }

    /// Whether an edge has code that its target does not start with.
    #[inline]
    fn has_own_code(&self, edge: EdgeNumber) -> bool {
        self.has_code(edge) && self.only_edge_into(self.edge(edge).to).is_none()
    }

    pub fn emit_blocks(&mut self) {
        self.skip_empty_blocks();
        self.resume_without_frame();
        if self.info(0).is_framed {
            self.prologue(self.machine.insts[0].quad);
        }
        let (mut block, mut back_edge) = (0, self.hot_back_edge(0));
        while block != NOTHING {
            let BlockInfo { label, next, is_framed, .. } = self.info(block);
            if let Some(edge) = back_edge {
                self.start_loop(edge);
            }
            self.buffers.assembler.bind(label);
            self.note_block(block);
            match self.opening_edge(block) {
                Some(edge) => {
                    self.resume(self.info(self.edge(edge).from).is_framed);
                    self.note_step(Step::End(self.edge(edge).from));
                    self.edge_code(edge);
                }
                None => self.resume(is_framed),
            }
            back_edge = self.hot_back_edge(next);
            let is_next_in_line = !back_edge.is_some_and(|edge| self.needs_lead_in(edge));
            self.block_code(block, if is_next_in_line { next } else { NOTHING });
            block = next;
        }
    }

    /// The edge that jumps back to this block, if it is the header of a hot loop.
    #[inline]
    fn hot_back_edge(&self, number: BlockNumber) -> Option<EdgeNumber> {
        if !self.options.optimise || number == NOTHING || self.block(number).frequency < tuning::HOT_FREQUENCY {
            return None;
        }
        let block = self.block(number);
        let least = tuning::LEAST_SHARE_OF_BACK_EDGE * block.frequency;
        let is_busy = |&edge: &EdgeNumber| !self.edge(edge).is_forward() && self.edge(edge).frequency >= least;
        span(&self.machine.code.incoming, &block.incoming).iter().copied().find(is_busy)
    }

    /// Whether a back edge has code that would cost a second jump in each turn, anywhere but before the header.
    fn needs_lead_in(&self, edge: EdgeNumber) -> bool {
        self.terminator(self.edge(edge).from).form == Form::Branch && self.has_own_code(edge)
    }

    /// Emits what comes before the header of a hot loop.
    fn start_loop(&mut self, back_edge: EdgeNumber) {
        let Edge { from: latch, to: header, .. } = *self.edge(back_edge);
        self.align_loop(header, latch);
        if self.needs_lead_in(back_edge) && self.buffers.detours[back_edge as usize].is_none() {
            let label = self.buffers.assembler.new_label();
            self.buffers.detours[back_edge as usize] = Some(label);
            self.detour(back_edge, label, header);
        }
    }

    fn align_loop(&mut self, header: BlockNumber, latch: BlockNumber) {
        self.note_padding();
        self.buffers.assembler.align(tuning::CODE_ALIGN, tuning::MAX_LOOP_PADDING);
        self.align = self.align.max(tuning::CODE_ALIGN.into());
        // If less is left of the line than a short loop takes, the loop starts the next.
        let size = (self.block(latch).insts.end - self.block(header).insts.start) * tuning::BYTES_PER_INSTRUCTION;
        if size <= tuning::CACHE_LINE.into() {
            self.buffers.assembler.align(tuning::CACHE_LINE, size as u8 - 1);
            self.align = self.align.max(tuning::CACHE_LINE.into());
        }
    }

    /// Emits a block's instructions. `next` is the block that will follow them.
    fn block_code(&mut self, block: BlockNumber, next: BlockNumber) {
        self.note_step(Step::Start(block));
        let mut moves = self.allocation.moves_in(block);
        let insts = self.block(block).insts.clone();
        for position in insts.clone() {
            let inst = &self.machine.insts[position as usize];
            self.flags_are_live = inst.form.reads_flags();
            while let [PlacedMove { position: before, step }, rest @ ..] = moves
                && *before == position
            {
                self.allocator_move(step, inst.quad);
                moves = rest;
            }
            self.note_inst(position);
            let is_needless_test =
                inst.form == Form::Test && position > insts.start && self.has_set_flags(position - 1);
            if position + 1 == insts.end {
                self.end_block(block, position, next);
            } else if !is_needless_test {
                self.instruction(position, inst);
            }
        }
    }

    fn end_block(&mut self, block: BlockNumber, position: Position, next: BlockNumber) {
        let (inst, first) = (&self.machine.insts[position as usize], self.block(block).outgoing.start);
        self.flags_are_live = false;
        match inst.form {
            Form::Jump => self.follow(first + inst.immediate as u32, next),
            Form::Branch => self.branch(inst.condition, first, first + 1, next),
            Form::BranchUnequal => {
                let (unequal, equal) = (first + inst.immediate as u32, first + 1 - inst.immediate as u32);
                // The parity flag says that an operand was a NaN.
                self.jump_along(ConditionCode::p, unequal);
                self.branch(ConditionCode::ne, unequal, equal, next);
            }
            Form::Switch => self.switch(position, next),
            Form::JumpTo => self.put(inst.code, &[self.right(position, inst)]),
            Form::Return | Form::TailCall => {
                self.leave_avx(position);
                self.epilogue(inst.quad);
                match (inst.form, inst.anchor) {
                    (Form::Return, _) => self.put(Code::Retnq, &[]),
                    (_, Anchor::Symbol(symbol)) => {
                        self.buffers.assembler.jump_to_symbol(Reference::Direct(Target::Symbol(symbol)));
                    }
                    _ => self.put(Code::Jmp_rm64, &[Register::R11.into()]),
                }
            }
            _ => self.instruction(position, inst),
        }
    }

    /// Jumps along one edge if the condition holds, and carries on along the other.
    pub fn branch(&mut self, condition: ConditionCode, if_true: EdgeNumber, if_false: EdgeNumber, next: BlockNumber) {
        let frequency = |edge: EdgeNumber| self.edge(edge).frequency;
        // The cost of jumping along an edge rather than carrying on along it, in jumps taken.
        let regret = |edge: EdgeNumber| {
            let is_next = self.info(self.edge(edge).to).forward == next;
            // A detour that exists already is most likely the lead-in of a loop, which needs no jump.
            let has_lead_in = self.buffers.detours[edge as usize].is_some();
            frequency(edge) * (f32::from(self.has_own_code(edge) && !has_lead_in) + f32::from(is_next))
        };
        // Carry on along the edge that a jump would hurt more. If that is a tie, jump along the more frequent.
        if (regret(if_true), frequency(if_false)) > (regret(if_false), frequency(if_true)) {
            self.jump_along(opposite(condition), if_false);
            self.follow(if_true, next);
        } else {
            self.jump_along(condition, if_true);
            self.follow(if_false, next);
        }
    }

    pub fn jump_along(&mut self, condition: ConditionCode, edge: EdgeNumber) {
        let label = self.label_for(edge);
        self.buffers.assembler.jump_if(condition, label);
    }

    /// Where to jump in order to go along an edge.
    pub fn label_for(&mut self, edge: EdgeNumber) -> Label {
        if !self.has_own_code(edge) {
            return self.info(self.info(self.edge(edge).to).forward).label;
        }
        let Buffers { assembler, detours, out_of_line, .. } = &mut *self.buffers;
        *detours[edge as usize].get_or_insert_with(|| {
            let label = assembler.new_label();
            out_of_line.push(OutOfLine::Detour { edge, label });
            label
        })
    }

    pub fn detour(&mut self, edge: EdgeNumber, label: Label, next: BlockNumber) {
        self.buffers.assembler.bind(label);
        self.resume(self.info(self.edge(edge).from).is_framed);
        self.follow(edge, next);
    }

    /// Goes along an edge from here.
    pub fn follow(&mut self, edge: EdgeNumber, next: BlockNumber) {
        let Edge { from, to, .. } = *self.edge(edge);
        self.note_step(Step::End(from));
        if self.returns_without_frame(edge) {
            self.moves(self.allocation.moves_on(edge), self.terminator(from).quad);
            return self.block_code(to, NOTHING);
        }
        if self.has_own_code(edge) {
            self.edge_code(edge);
        }
        let target = self.info(to).forward;
        if target == next {
            return;
        }
        if self.options.optimise && !self.block(from).is_cold && self.is_worth_copying(target) {
            return self.block_code(target, NOTHING);
        }
        self.note(self.terminator(from).quad, Purpose::Quad);
        let label = self.info(target).label;
        self.buffers.assembler.jump(label);
    }

    fn edge_code(&mut self, number: EdgeNumber) {
        let (edge, quad) = (self.edge(number), self.terminator(self.edge(number).from).quad);
        self.flags_are_live = false;
        if self.info(edge.to).is_framed && !self.is_framed {
            self.prologue(quad);
        }
        self.moves(self.allocation.moves_on(number), quad);
    }

    /// A copy of a short way out saves a jump. So does a copy of an interpreter's dispatch, and each copy of its
    /// indirect jump is predicted on its own.
    fn is_worth_copying(&self, block: BlockNumber) -> bool {
        let limit = match self.terminator(block).form {
            Form::Return if self.is_framed => tuning::MAX_COPIED_RETURN.saturating_sub(self.frame.pushed.len()),
            Form::Return => tuning::MAX_COPIED_RETURN,
            Form::Jump => {
                let edge = self.jump_edge(block);
                let leads_to_dispatch = self.is_dispatch(self.info(self.edge(edge).to).forward) && !self.has_code(edge);
                if leads_to_dispatch { tuning::MAX_COPIED_STEP } else { 0 }
            }
            _ if self.is_dispatch(block) => tuning::MAX_COPIED_DISPATCH,
            _ => 0,
        };
        self.size(block) <= limit && self.only_edge_into(block).is_none()
    }

    fn size(&self, block: BlockNumber) -> usize {
        // Inline assembly may be of any size, and may define labels, so it is never copied.
        let is_assembly = |inst: &Inst| inst.form == Form::Assembly;
        if !self.machine.assemblies.is_empty()
            && span(&self.machine.insts, &self.block(block).insts).iter().any(is_assembly)
        {
            return usize::MAX;
        }
        self.block(block).insts.len() + self.allocation.moves_in(block).len()
    }

    /// Whether a block does little but choose among many ways round a loop.
    fn is_dispatch(&self, number: BlockNumber) -> bool {
        let (block, inst) = (self.block(number), self.terminator(number));
        let is_busy = block.outgoing.len() >= tuning::MIN_DISPATCH_TARGETS && block.frequency >= tuning::HOT_FREQUENCY;
        let jumps_indirectly = match inst.form {
            Form::JumpTo => true,
            Form::Switch if is_busy => {
                switch::is_dense(span(&self.machine.cases, &self.machine.switches[inst.immediate as usize].cases))
            }
            _ => false,
        };
        jumps_indirectly && self.size(number) <= tuning::MAX_COPIED_DISPATCH
    }

    /// Whether an edge leads from code without a frame to a short way out, which is better copied than given one.
    pub fn returns_without_frame(&self, edge: EdgeNumber) -> bool {
        let Edge { from, to, .. } = *self.edge(edge);
        if self.info(from).is_framed || !self.info(to).is_framed || self.info(to).needs_frame {
            return false;
        }
        self.terminator(to).form == Form::Return
            && self.block(to).insts.len() <= tuning::MAX_FRAMELESS_RETURN
            && !self.moves_need_frame(self.allocation.moves_on(edge))
            && self.only_edge_into(to).is_none()
    }

    /// The label for each block whose address the function takes. The one `jump-to` arrives along an edge.
    pub fn address_labels(&mut self) -> Vec<Label> {
        let mut labels = Vec::new();
        for &(_, id) in &self.function.labels {
            let block = self.machine.block_numbers[id.index()];
            let incoming = span(&self.machine.code.incoming, &self.block(block).incoming);
            labels.push(
                match incoming.iter().find(|&&edge| self.terminator(self.edge(edge).from).form == Form::JumpTo) {
                    Some(&edge) => self.label_for(edge),
                    None => self.info(self.info(block).forward).label,
                },
            );
        }
        labels
    }
}
