//! Loops. A range is a plain counted loop, whose counter needs no check because it never passes the end.

use super::arithmetic::{comparison, scalar_type};
use super::expressions::Target;
use super::*;
use crate::kl::syntax::ast::BinaryOp;

#[derive(Clone, Copy)]
pub(super) struct Targets {
    id: LoopId,
    /// Where `continue` goes.
    pub next: BlockId,
    pub exit: BlockId,
    /// Where `break` sends its value.
    pub result: Target,
    /// How many `defer`s are pending outside it.
    pub depth: usize,
}

impl Lowerer<'_, '_, '_> {
    pub(super) fn targets_of(&self, id: LoopId) -> Targets {
        *self.loops.iter().rfind(|targets| targets.id == id).expect("the checker found the loop")
    }

    fn new_targets(&mut self, id: LoopId) -> Targets {
        Targets {
            id,
            next: self.builder.new_block(),
            exit: self.builder.new_block(),
            result: Target::Discard,
            depth: self.deferred.len(),
        }
    }

    /// The code after the body belongs to the loop's first line again.
    fn loop_body(&mut self, targets: Targets, body: NodeId, pos: Pos) {
        self.loops.push(targets);
        self.deliver(body, Target::Discard);
        self.loops.pop();
        self.builder.jump(targets.next);
        self.builder.pos = pos;
    }

    pub(super) fn while_loop(&mut self, id: LoopId, condition: Option<NodeId>, body: NodeId, result: Target) {
        let (targets, pos) = (Targets { result, ..self.new_targets(id) }, self.builder.pos);
        self.builder.start_block(targets.next);
        if let Some(condition) = condition {
            let inside = self.builder.new_block();
            self.branch_on(condition, inside, targets.exit, self.tree[body].writes);
            self.builder.start_block(inside);
        }
        self.loop_body(targets, body, pos);
        self.builder.start_block(targets.exit);
    }

    /// Starts a loop whose counter of type `ty` begins at `first`. Gives the counter, the loop's head, and the
    /// counter's value there.
    fn start_counting(&mut self, first: Operand, ty: Ty) -> (Memory, BlockId, Operand) {
        let (counter, head) = (self.temporary(ty), self.builder.new_block());
        self.store(Value::one(first), ty, counter);
        self.builder.start_block(head);
        (counter, head, self.load(Value::Memory(counter), ty).first())
    }

    fn go_round(&mut self, counter: Memory, head: BlockId, next: Operand, ty: Ty) {
        self.store(Value::one(next), ty, counter);
        self.builder.jump(head);
    }

    fn continue_while(&mut self, op: BinaryOp, ty: Ty, a: Operand, b: Operand, exit: BlockId) {
        let holds = self.builder.compare(comparison(op, ty), scalar_type(ty), a, b);
        self.continue_if(holds, exit);
    }

    /// Runs what `body` emits for each index from 0 up to what `length` emits, which is read anew each time.
    pub(super) fn for_each_index(
        &mut self,
        length: impl FnOnce(&mut Self) -> Operand,
        exit: BlockId,
        body: impl FnOnce(&mut Self, Operand),
    ) {
        let (counter, head, index) = self.start_counting(Operand::ZERO, Ty::I64);
        let length = length(self);
        self.continue_while(BinaryOp::Less, Ty::I64, index, length, exit);
        body(self, index);
        let next = self.exact(Op::Add, Ty::I64, index, Operand::ONE);
        self.go_round(counter, head, next, Ty::I64);
        self.builder.start_block(exit);
    }

    /// The same for a fixed length.
    pub(super) fn repeat(&mut self, length: Operand, body: impl FnOnce(&mut Self, Operand)) {
        let exit = self.builder.new_block();
        self.for_each_index(|_| length, exit, body);
    }

    pub(super) fn sequence_loop(
        &mut self,
        id: LoopId,
        pattern: PatternId,
        subject: NodeId,
        body: NodeId,
        is_numbered: bool,
    ) {
        let (ty, pos, writes) = (self.ty(subject), self.builder.pos, self.tree[body].writes);
        let (whole, targets, shape) = (self.lasting(subject, writes), self.new_targets(id), self.shape(ty));
        self.builder.pos = pos;
        let length = |lowerer: &mut Self| match shape {
            Shape::Array(length) => lowerer.word(length),
            _ => lowerer.header(whole.first(), Header::Length),
        };
        self.for_each_index(length, targets.exit, |lowerer, index| {
            let elements = if let Value::Memory(array) = whole { array } else { lowerer.elements_of(whole.first()) };
            let element = Value::Memory(lowerer.element(elements, index, lowerer.element_of(ty)));
            match is_numbered {
                true => lowerer.bind_pair(pattern, [Value::one(index), element], writes),
                false => lowerer.bind_all(pattern, element, writes),
            }
            lowerer.loop_body(targets, body, pos);
            lowerer.builder.start_block(targets.next);
        });
    }

    /// Binds a pattern for a pair, which need not be made if the pattern takes it apart.
    fn bind_pair(&mut self, pattern: PatternId, parts: [Value; 2], writes: Writes) {
        let Pattern { kind, ty, .. } = self.tree[pattern];
        if let PatternKind::Fields(_, patterns) = kind {
            let tree = self.tree;
            return tree[patterns].iter().zip(parts).for_each(|(&pattern, part)| self.bind_all(pattern, part, writes));
        }
        let pair = Value::Memory(self.temporary(ty));
        for ((number, part), part_type) in (0..).zip(parts).zip(self.program.field_types(ty, 0)) {
            let field = self.field(pair, ty, 0, number);
            let field = self.in_memory(field, part_type);
            self.store(part, part_type, field);
        }
        self.bind_all(pattern, pair, writes);
    }

    pub(super) fn range_loop(&mut self, id: LoopId, count: &Count, body: NodeId) {
        let (ty, pos, targets) = (self.ty(count.start), self.builder.pos, self.new_targets(id));
        let (start, end) = (self.scalar(count.start), self.scalar(count.end));
        let step = count.step.map(|step| self.step(step));
        self.builder.pos = pos;
        let run_body = |lowerer: &mut Self, value: Operand| {
            lowerer.bind_all(count.pattern, Value::one(value), Writes::NOTHING);
            lowerer.loop_body(targets, body, pos);
            lowerer.builder.start_block(targets.next);
        };
        let (op, goes_on) = if count.is_descending { (Op::Sub, BinaryOp::Greater) } else { (Op::Add, BinaryOp::Less) };
        if step.is_none() && !count.is_inclusive {
            // Upward, the counter is the next value; downward, it is one more than that.
            let (first, limit) = if count.is_descending { (end, start) } else { (start, end) };
            let (counter, head, current) = self.start_counting(first, ty);
            self.continue_while(goes_on, ty, current, limit, targets.exit);
            let below = count.is_descending.then(|| self.exact(op, ty, current, Operand::ONE));
            run_body(self, below.unwrap_or(current));
            let next = below.unwrap_or_else(|| self.exact(op, ty, current, Operand::ONE));
            self.go_round(counter, head, next, ty);
        } else {
            // One step beyond the last value might overflow, so the test comes before the step.
            let (first, last) = self.first_and_last(count, (start, end), step, targets.exit);
            let (counter, head, current) = self.start_counting(first, ty);
            run_body(self, current);
            self.continue_while(goes_on, ty, current, last, targets.exit);
            let stride = step.map_or(Operand::ONE, |step| self.builder.resize(Type::I64, step, scalar_type(ty), false));
            // A step may itself be too large for a narrow type, though the sum is not.
            let is_exact = step.is_none() || ty == Ty::I64 && count.step.is_some_and(|step| self.ty(step) != Ty::U64);
            let next = if is_exact {
                self.exact(op, ty, current, stride)
            } else {
                self.builder.binary(op, scalar_type(ty), current, stride)
            };
            self.go_round(counter, head, next, ty);
        }
        self.builder.start_block(targets.exit);
    }

    fn step(&mut self, step: NodeId) -> Operand {
        let (value, ty) = (self.scalar(step), self.ty(step));
        self.builder.pos = self.tree[step].span.start;
        self.require(comparison(BinaryOp::Greater, ty), scalar_type(ty), value, Operand::ZERO, "__klc_panic_step");
        self.as_word(value, ty)
    }

    /// The first and the last value that a range takes. If it takes none, this goes to `exit`.
    fn first_and_last(
        &mut self,
        count: &Count,
        (mut low, end): (Operand, Operand),
        step: Option<Operand>,
        exit: BlockId,
    ) -> (Operand, Operand) {
        let (ty, scalar) = (self.ty(count.start), scalar_type(self.ty(count.start)));
        self.continue_while(if count.is_inclusive { BinaryOp::LessEqual } else { BinaryOp::Less }, ty, low, end, exit);
        let mut high = if count.is_inclusive { end } else { self.exact(Op::Sub, ty, end, Operand::ONE) };
        if let Some(step) = step {
            // The steps stop short of the far end by what is left over.
            let distance = self.builder.binary(Op::Sub, scalar, high, low);
            let distance = self.builder.resize(scalar, distance, Type::I64, false);
            let excess = self.builder.binary(Op::RemUnsigned, Type::I64, distance, step);
            let excess = self.builder.resize(Type::I64, excess, scalar, false);
            match count.steps_from_end {
                true => low = self.builder.binary(Op::Add, scalar, low, excess),
                false => high = self.builder.binary(Op::Sub, scalar, high, excess),
            }
        }
        if count.is_descending { (high, low) } else { (low, high) }
    }
}
