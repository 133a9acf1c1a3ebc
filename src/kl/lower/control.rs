//! Conditions, `if` and `let`.

use super::expressions::Target;
use super::*;
use crate::kl::pool::Run;
use crate::kl::syntax::ast::BinaryOp;

impl Lowerer<'_, '_, '_> {
    /// Branches on a condition. What its patterns bind must outlast `writes`.
    pub(super) fn branch_on(&mut self, id: NodeId, if_true: BlockId, if_false: BlockId, writes: Writes) {
        match self.tree[id].kind {
            Kind::Not(operand) => self.branch_on(operand, if_false, if_true, writes),
            Kind::Binary(op, ..) if op.is_logical() => self.short_circuit(id, op, if_true, if_false),
            Kind::Matches(pattern, subject) => {
                let value = self.value(subject);
                self.test(pattern, value, if_false, writes);
                self.builder.jump(if_true);
            }
            _ => {
                let condition = self.scalar(id);
                self.builder.branch(Type::BOOL, condition, if_true, if_false);
            }
        }
    }

    /// `a && b && …` or `a || b || …`, in a loop since it may be any length.
    fn short_circuit(&mut self, mut first: NodeId, op: BinaryOp, if_true: BlockId, if_false: BlockId) {
        let mut rest = SmallVec::<[NodeId; 8]>::new();
        while let Kind::Binary(same, left, right) = self.tree[first].kind
            && same == op
        {
            rest.push(right);
            first = left;
        }
        while let Some(second) = rest.pop() {
            let next = self.builder.new_block();
            let (if_true, if_false) = if op == BinaryOp::And { (next, if_false) } else { (if_true, next) };
            self.branch_on(first, if_true, if_false, Writes::NOTHING);
            self.builder.start_block(next);
            first = second;
        }
        self.branch_on(first, if_true, if_false, Writes::NOTHING);
    }

    /// The value of a condition that is made of branches.
    pub(super) fn truth(&mut self, id: NodeId) -> Value {
        Value::one(
            self.truth_of(|lowerer, if_true, if_false| lowerer.branch_on(id, if_true, if_false, Writes::NOTHING)),
        )
    }

    /// 1 if the code that `branch` emits goes to the first block that it is given, and 0 for the second.
    pub(super) fn truth_of(&mut self, branch: impl FnOnce(&mut Self, BlockId, BlockId)) -> Operand {
        let result = self.temporary(Ty::BOOL);
        let [if_true, if_false, end] = [(); 3].map(|()| self.builder.new_block());
        branch(self, if_true, if_false);
        for (block, truth) in [(if_true, Operand::ONE), (if_false, Operand::ZERO)] {
            self.builder.start_block(block);
            self.store(Value::one(truth), Ty::BOOL, result);
            self.builder.jump(end);
        }
        self.builder.start_block(end);
        self.load(Value::Memory(result), Ty::BOOL).first()
    }

    /// A block for `body`, which is cold if it ends in a panic.
    pub(super) fn block_for(&mut self, body: NodeId) -> BlockId {
        let mut last = body;
        while let Kind::Convert(inner) | Kind::Block(_, Some(inner)) = self.tree[last].kind {
            last = inner;
        }
        if let Kind::Block(statements, None) = self.tree[last].kind {
            last = self.tree[statements].last().copied().unwrap_or(last);
        }
        let stops = self.ty(last) == Ty::NEVER && matches!(self.tree[last].kind, Kind::Format(..) | Kind::Call(..));
        if stops { self.builder.new_cold_block() } else { self.builder.new_block() }
    }

    pub(super) fn if_chain(&mut self, branches: Run<Branch>, otherwise: Option<NodeId>, target: Target) {
        let (tree, end) = (self.tree, self.builder.new_block());
        let has_rest = otherwise.is_some() || matches!(target, Target::Return);
        for (index, &Branch { condition, body }) in tree[branches].iter().enumerate() {
            let taken = self.block_for(body);
            let next = if index + 1 < branches.len() || has_rest { self.builder.new_block() } else { end };
            self.branch_on(condition, taken, next, tree[body].writes);
            self.builder.start_block(taken);
            self.deliver(body, target);
            if next != end {
                self.builder.jump(end);
                self.builder.start_block(next);
            }
        }
        match otherwise {
            Some(body) => self.deliver(body, target),
            None => self.deliver_unit(target),
        }
        self.builder.start_block(end);
    }

    pub(super) fn let_statement(&mut self, pattern: PatternId, value: NodeId, otherwise: Option<NodeId>) {
        let (writes, pos, ty) = (self.block_writes, self.builder.pos, self.tree[pattern].ty);
        if let (PatternKind::Bind(local), None) = (self.tree[pattern].kind, otherwise)
            && !self.is_small(ty)
            && !self.tree[self.tree.root(value, &self.program.types)].kind.is_place()
        {
            let memory = self.variable(local);
            return self.deliver(value, Target::Into(memory));
        }
        let value = self.locate(value);
        self.builder.pos = pos;
        let Some(otherwise) = otherwise else { return self.bind_all(pattern, value, writes) };
        let (value, failure, success) = (self.load(value, ty), self.block_for(otherwise), self.builder.new_block());
        self.test(pattern, value, failure, writes);
        self.builder.jump(success);
        self.builder.start_block(failure);
        self.deliver(otherwise, Target::Discard);
        self.builder.start_block(success);
    }
}
