//! The order of blocks and the jumps between them.
//!
//! An edge may have code of its own: the allocator's moves, and the prologue. That goes at the end of its source if
//! it is the only way out, at the start of its target if it is the only way in, and otherwise on a detour.

use iced_x86::ConditionCode;

use super::*;
use crate::regalloc::{Block, Edge};

#[derive(Clone, Copy)]
pub struct BlockInfo {
    pub label: Label,
    /// Itself or, if it does nothing but jump, where that leads.
    forward: u32,
    /// The next block that has code.
    next: u32,
    /// Its own instructions use the frame.
    pub needs_frame: bool,
    /// The prologue has run when it starts.
    pub is_framed: bool,
}

/// No block comes next.
pub const NOTHING: u32 = u32::MAX;
const MAX_FORWARDING_HOPS: usize = 8;
/// The most instructions in a block that is copied to save a jump to it.
const MAX_COPIED_RETURN: usize = 3;
const MAX_COPIED_STEP: usize = 4;
const MAX_COPIED_DISPATCH: usize = 12;
const MIN_DISPATCH_TARGETS: usize = 6;
/// A loop is worth more bytes if it runs this often for each run of the function.
const HOT_FREQUENCY: f32 = 3.0;

impl<'a> Emitter<'a> {
    pub fn block(&self, number: u32) -> &'a Block {
        &self.machine.code.blocks[number as usize]
    }

    pub fn edge(&self, number: u32) -> &'a Edge {
        &self.machine.code.edges[number as usize]
    }

    pub fn info(&self, block: u32) -> BlockInfo {
        self.buffers.blocks[block as usize]
    }

    fn terminator(&self, block: u32) -> &'a Inst {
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
        for block in (0..self.machine.code.blocks.len() as u32).rev() {
            let hops = std::iter::successors(Some(block), |&block| self.only_jump_in(block));
            let last = hops.take(MAX_FORWARDING_HOPS).last().filter(|&last| self.only_jump_in(last).is_none());
            let info = &mut self.buffers.blocks[block as usize];
            (info.forward, info.next) = (last.unwrap_or(block), next);
            if info.forward == block {
                next = block;
            }
        }
    }

    #[inline]
    fn only_jump_in(&self, number: u32) -> Option<u32> {
        let block = self.block(number);
        if block.insts.len() > 1 || self.terminator(number).form != Form::Jump {
            return None;
        }
        let edge = block.outgoing.start + self.terminator(number).immediate as u32;
        let is_empty = self.allocation.moves_in(number).is_empty() && !self.has_code(edge);
        (is_empty && self.only_edge_into(number).is_none_or(|edge| !self.has_code(edge))).then(|| self.edge(edge).to)
    }

    #[inline]
    fn only_edge_into(&self, block: u32) -> Option<u32> {
        if let &[edge] = span(&self.machine.code.incoming, &self.block(block).incoming) { Some(edge) } else { None }
    }

    #[inline]
    fn has_code(&self, number: u32) -> bool {
        let edge = self.edge(number);
        !self.allocation.moves_on(number).is_empty() || self.info(edge.from).is_framed != self.info(edge.to).is_framed
    }

    /// Whether an edge has code that its target does not start with.
    #[inline]
    fn has_own_code(&self, edge: u32) -> bool {
        self.has_code(edge) && self.only_edge_into(self.edge(edge).to).is_none()
    }

    pub fn emit_blocks(&mut self) {
        self.skip_empty_blocks();
        self.resume(false);
        if self.info(0).is_framed {
            self.prologue(self.machine.insts[0].quad);
        }
        let mut block = 0;
        while block != NOTHING {
            let BlockInfo { label, next, is_framed, .. } = self.info(block);
            if self.options.optimise && self.starts_hot_loop(block) {
                self.note_padding();
                self.buffers.assembler.align(16, 10);
                self.align = self.align.max(16);
            }
            self.buffers.assembler.bind(label);
            self.note_block(block);
            match self.only_edge_into(block).filter(|&edge| self.has_code(edge)) {
                Some(edge) => {
                    self.resume(self.info(self.edge(edge).from).is_framed);
                    self.edge_code(edge);
                }
                None => self.resume(is_framed),
            }
            self.block_code(block, next);
            block = next;
        }
    }

    fn starts_hot_loop(&self, number: u32) -> bool {
        let block = self.block(number);
        let mut latches = self.machine.code.edges_into(block).filter(|edge| edge.from >= number);
        block.frequency >= HOT_FREQUENCY && latches.any(|edge| edge.frequency >= 0.4 * block.frequency)
    }

    /// Emits a block's instructions. `next` is the block that will follow them.
    fn block_code(&mut self, block: u32, next: u32) {
        let mut moves = self.allocation.moves_in(block);
        let insts = self.block(block).insts.clone();
        for position in insts.clone() {
            let inst = &self.machine.insts[position as usize];
            self.flags_are_live = inst.form.reads_flags();
            while let [(before, step), rest @ ..] = moves
                && *before == position
            {
                self.allocator_move(step, inst.quad);
                moves = rest;
            }
            self.note_inst(position);
            if position + 1 == insts.end {
                self.end_block(block, position, next);
            } else if inst.form != Form::Test || position == insts.start || !self.has_set_flags(position - 1) {
                self.instruction(position, inst);
            }
        }
    }

    fn end_block(&mut self, block: u32, position: u32, next: u32) {
        let (inst, first) = (&self.machine.insts[position as usize], self.block(block).outgoing.start);
        self.flags_are_live = false;
        match inst.form {
            Form::Jump => self.follow(first + inst.immediate as u32, next),
            Form::Branch => self.branch(inst.condition, first, first + 1, next),
            Form::BranchUnequal => {
                let (unequal, equal) = (first + inst.immediate as u32, first + 1 - inst.immediate as u32);
                self.jump_along(ConditionCode::p, unequal);
                self.branch(ConditionCode::ne, unequal, equal, next);
            }
            Form::Switch => self.switch(position, next),
            Form::JumpTo => self.put(inst.code, &[self.right(position, inst)]),
            Form::Return | Form::TailCall => {
                self.leave_avx();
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
    pub fn branch(&mut self, condition: ConditionCode, if_true: u32, if_false: u32, next: u32) {
        let frequency = |edge: u32| self.edge(edge).frequency;
        // The cost of jumping along an edge rather than carrying on along it, in jumps taken.
        let regret = |edge: u32| {
            let is_next = self.info(self.edge(edge).to).forward == next;
            frequency(edge) * (f32::from(self.has_own_code(edge)) + f32::from(is_next))
        };
        let (condition, jumped, followed) =
            match (regret(if_true), frequency(if_false)) > (regret(if_false), frequency(if_true)) {
                true => (opposite(condition), if_false, if_true),
                false => (condition, if_true, if_false),
            };
        self.jump_along(condition, jumped);
        self.follow(followed, next);
    }

    pub fn jump_along(&mut self, condition: ConditionCode, edge: u32) {
        let label = self.label_for(edge);
        self.buffers.assembler.jump_if(condition, label);
    }

    /// Where to jump in order to go along an edge.
    pub fn label_for(&mut self, edge: u32) -> Label {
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

    pub fn detour(&mut self, edge: u32, label: Label) {
        self.buffers.assembler.bind(label);
        self.resume(self.info(self.edge(edge).from).is_framed);
        self.follow(edge, NOTHING);
    }

    /// Goes along an edge from here.
    pub fn follow(&mut self, edge: u32, next: u32) {
        let Edge { from, to, .. } = *self.edge(edge);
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

    fn edge_code(&mut self, number: u32) {
        let (edge, quad) = (self.edge(number), self.terminator(self.edge(number).from).quad);
        self.flags_are_live = false;
        if self.info(edge.to).is_framed && !self.is_framed {
            self.prologue(quad);
        }
        self.moves(self.allocation.moves_on(number), quad);
    }

    /// A copy of a short way out saves a jump. So does a copy of an interpreter's dispatch, and each copy of its
    /// indirect jump is predicted on its own.
    fn is_worth_copying(&self, block: u32) -> bool {
        let limit = match self.terminator(block).form {
            Form::Return if self.is_framed => MAX_COPIED_RETURN.saturating_sub(self.frame.pushed.len()),
            Form::Return => MAX_COPIED_RETURN,
            Form::Jump => {
                let edge = self.block(block).outgoing.start + self.terminator(block).immediate as u32;
                let leads_to_dispatch = self.is_dispatch(self.info(self.edge(edge).to).forward) && !self.has_code(edge);
                if leads_to_dispatch { MAX_COPIED_STEP } else { 0 }
            }
            _ if self.is_dispatch(block) => MAX_COPIED_DISPATCH,
            _ => 0,
        };
        self.size(block) <= limit && self.only_edge_into(block).is_none()
    }

    fn size(&self, block: u32) -> usize {
        self.block(block).insts.len() + self.allocation.moves_in(block).len()
    }

    /// Whether a block does little but choose among many ways round a loop.
    fn is_dispatch(&self, number: u32) -> bool {
        let (block, inst) = (self.block(number), self.terminator(number));
        let is_table =
            || switch::is_dense(span(&self.machine.cases, &self.machine.switches[inst.immediate as usize].cases));
        let is_busy = block.outgoing.len() >= MIN_DISPATCH_TARGETS && block.frequency >= HOT_FREQUENCY;
        (inst.form == Form::JumpTo || inst.form == Form::Switch && is_busy && is_table())
            && self.size(number) <= MAX_COPIED_DISPATCH
    }

    /// Whether an edge leads from code without a frame to a short way out, which is better copied than given one.
    pub fn returns_without_frame(&self, number: u32) -> bool {
        let Edge { from, to, .. } = *self.edge(number);
        let is_short_exit =
            || self.terminator(to).form == Form::Return && self.block(to).insts.len() <= 2 * MAX_COPIED_RETURN;
        let is_frameless = || !self.info(to).needs_frame && !self.moves_need_frame(self.allocation.moves_on(number));
        !self.info(from).is_framed
            && self.info(to).is_framed
            && is_short_exit()
            && is_frameless()
            && self.only_edge_into(to).is_none()
    }

    /// The label for each block whose address the function takes. The one `jump-to` arrives along an edge.
    pub fn address_labels(&mut self) -> Vec<Label> {
        let labels = &self.function.labels;
        let label = |&(_, id): &(_, crate::ir::BlockId)| {
            let block = self.machine.block_numbers[id.index()];
            let incoming = span(&self.machine.code.incoming, &self.block(block).incoming);
            match incoming.iter().find(|&&edge| self.terminator(self.edge(edge).from).form == Form::JumpTo) {
                Some(&edge) => self.label_for(edge),
                None => self.info(self.info(block).forward).label,
            }
        };
        labels.iter().map(label).collect()
    }
}
