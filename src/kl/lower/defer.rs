//! `defer`. Each body is emitted once, at the end of its block.
//!
//! Whatever leaves the block early notes in a variable where it is going, and jumps there. After the body, a `switch`
//! on that variable sends it on its way, through any earlier `defer`s that it also leaves behind.

use super::expressions::Target;
use super::*;
use crate::kl::pool::Run;

pub(super) struct Deferred {
    body: NodeId,
    entry: BlockId,
    /// Holds 0 if the block reached its end, and otherwise one more than an index into `departures`.
    way: Memory,
    departures: Vec<Departure>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Departure {
    /// To a block of a loop, outside which are `depth` of the `defer`s.
    Jump {
        block: BlockId,
        depth: usize,
    },
    Return,
}

impl Lowerer<'_, '_, '_> {
    #[inline]
    pub(super) fn has_defers(&self, statements: Run<NodeId>) -> bool {
        self.tree.has_defers && self.tree[statements].iter().any(|&it| matches!(self.tree[it].kind, Kind::Defer(_)))
    }

    pub(super) fn defer(&mut self, body: NodeId) {
        let (entry, way) = (self.builder.new_block(), self.temporary(Ty::I32));
        self.deferred.push(Deferred { body, entry, way, departures: Vec::new() });
    }

    /// A block with `defer`s. Its value is worked out before they run.
    pub(super) fn deferring_block(
        &mut self,
        block: &Node,
        statements: Run<NodeId>,
        value: Option<NodeId>,
        target: Target,
    ) {
        let (outer, has_value) = (self.deferred.len(), block.ty != Ty::UNIT && block.ty != Ty::NEVER);
        let waiting = match target {
            Target::Return if has_value => Target::Into(self.result_memory(block.ty)),
            Target::Return => Target::Discard,
            _ => target,
        };
        self.statements(statements, block.writes);
        if let Some(value) = value {
            self.deliver(value, waiting);
        }
        while self.deferred.len() > outer {
            self.run_deferred();
        }
        if matches!(target, Target::Return) && block.ty != Ty::NEVER {
            self.return_pending();
        }
    }

    fn run_deferred(&mut self) {
        let Deferred { body, entry, way, departures } = self.deferred.pop().expect("one is pending");
        if !departures.is_empty() {
            self.store(Value::one(Operand::ZERO), Ty::I32, way);
        }
        self.builder.start_block(entry);
        self.deliver(body, Target::Discard);
        if departures.is_empty() {
            return;
        }
        let (way, onward) = (self.load(Value::Memory(way), Ty::I32).first(), self.builder.new_block());
        let cases: Vec<(i64, BlockId)> =
            (1..=departures.len() as i64).map(|key| (key, self.builder.new_block())).collect();
        self.switch(Type::I32, way, cases.clone(), onward);
        for (departure, (_, block)) in departures.into_iter().zip(cases) {
            self.builder.start_block(block);
            self.depart(departure);
        }
        self.builder.start_block(onward);
    }

    /// Goes where `departure` says, by way of the latest `defer` if it leaves that one's block.
    pub(super) fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::Jump { block, depth } if depth == self.deferred.len() => return self.builder.jump(block),
            Departure::Return if self.deferred.is_empty() => return self.return_pending(),
            _ => {}
        }
        let Deferred { entry, way, departures, .. } = self.deferred.last_mut().expect("one is left");
        let index = departures.iter().position(|&known| known == departure).unwrap_or(departures.len());
        if index == departures.len() {
            departures.push(departure);
        }
        let (entry, way, key) = (*entry, *way, self.builder.int(Type::I32, index as i64 + 1));
        self.store(Value::one(key), Ty::I32, way);
        self.builder.jump(entry);
    }

    pub(super) fn return_statement(&mut self, value: NodeId) {
        let ty = self.ty(value);
        if self.deferred.is_empty() {
            return self.deliver(value, Target::Return);
        }
        if ty == Ty::NEVER {
            return self.deliver(value, Target::Discard);
        }
        let target = if ty == Ty::UNIT { Target::Discard } else { Target::Into(self.result_memory(ty)) };
        self.deliver(value, target);
        self.depart(Departure::Return);
    }

    fn result_memory(&mut self, ty: Ty) -> Memory {
        let memory = match (self.pending_result, self.exit) {
            (Some((memory, _)), _) | (None, Exit::Memory(memory)) => memory,
            (None, _) => {
                let layout = self.layout(ty);
                Memory::at(self.slot(layout.size, layout.align), Writes::NOTHING)
            }
        };
        self.pending_result = Some((memory, ty));
        memory
    }

    fn return_pending(&mut self) {
        match (self.pending_result, self.exit) {
            (None, _) | (_, Exit::Memory(_)) => self.deliver_unit(Target::Return),
            (Some((memory, ty)), _) => self.send(Value::Memory(memory), ty, Target::Return),
        }
    }
}
