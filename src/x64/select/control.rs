//! The blocks, the edges and phis between them, and the terminators that choose an edge.

use iced_x86::Code;

use super::compare::Condition;
use super::*;
use crate::regalloc::{Block, Edge, EdgeNumber};

impl<'a> Selector<'a> {
    /// Makes the machine's blocks and edges, and asks for the arguments of every phi.
    pub fn connect_blocks(&mut self) {
        let function = self.function;
        self.machine.block_numbers.resize(function.blocks.len(), 0);
        for (number, id) in (0..).zip(&function.order) {
            self.machine.block_numbers[id.index()] = number;
        }
        self.tables.edge_marks.clear();
        self.tables.edge_marks.resize(function.order.len(), u32::MAX);
        for (from, &id) in (0..).zip(&function.order) {
            let first = self.machine.code.edges.len() as u32;
            function.for_each_successor(id, |target| self.add_edge(from, first, target));
            let crate::ir::Block { is_cold, frequency, .. } = function.blocks[id];
            let guess = if is_cold { tuning::COLD_FREQUENCY } else { 1.0 };
            let frequency =
                if frequency > 0.0 { frequency.clamp(tuning::MIN_FREQUENCY, tuning::MAX_FREQUENCY) } else { guess };
            let outgoing = first..self.machine.code.edges.len() as u32;
            self.machine.code.blocks.push(Block { outgoing, frequency, is_cold, ..Block::default() });
        }
        self.machine.code.link_edges();
        for (number, &id) in function.order.iter().enumerate() {
            if self.phis_of(id).next().is_some() {
                self.add_phis(number, id);
            }
        }
        self.tables.x87_phi_arguments.sort_by_key(|argument| argument.from);
    }

    /// Adds an edge, unless one of this block's edges, which start at `first`, leads there already.
    #[inline]
    fn add_edge(&mut self, from: BlockNumber, first: EdgeNumber, target: BlockId) {
        let (to, edges) = (self.machine.block_numbers[target.index()], &mut self.machine.code.edges);
        let mark = &mut self.tables.edge_marks[to as usize];
        if !(first..edges.len() as u32).contains(mark) {
            *mark = edges.len() as u32;
            edges.push(Edge { from, to, arguments: 0, frequency: 0.0 });
        }
    }

    #[inline]
    pub fn phis_of(&self, block: BlockId) -> impl Iterator<Item = &'a Quad> + use<'a> {
        self.quads_in(self.function.phi_range(block))
    }

    fn add_phis(&mut self, number: usize, id: BlockId) {
        let mut count = 0;
        for phi in self.phis_of(id) {
            if phi.ty == Type::F80 {
                self.add_x87_phi(phi);
            } else {
                count += 1;
            }
        }
        // Each incoming edge gets a row of arguments, and its source is marked with where that starts.
        let code = &mut self.machine.code;
        for index in code.blocks[number].incoming.clone() {
            let edge = &mut code.edges[code.incoming[index as usize] as usize];
            edge.arguments = code.arguments.len() as u32;
            self.tables.edge_marks[edge.from as usize] = edge.arguments;
            code.arguments.resize(code.arguments.len() + count, Value::NONE);
        }
        code.blocks[number].phis = code.phis.len() as u32..(code.phis.len() + count) as u32;
        for (offset, phi) in self.phis_of(id).filter(|phi| phi.ty != Type::F80).enumerate() {
            let result = self.result(phi);
            self.machine.code.phis.push(result);
            for (from, argument) in self.function.edges(phi.arg1) {
                let first = self.tables.edge_marks[self.machine.block_numbers[from.index()] as usize];
                self.machine.code.arguments[first as usize + offset] = self.value(argument, phi.ty);
                self.note_step(argument);
            }
        }
    }

    pub fn terminator(&mut self, quad: &Quad) {
        self.pass_x87_phi_arguments();
        let outgoing = self.machine.code.blocks[self.block as usize].outgoing.clone();
        match quad.op {
            Op::JumpTo => {
                let target = self.right(quad.arg1, Type::I64);
                self.push(Inst::new(Form::JumpTo, Code::Jmp_rm64, Width::Qword), Value::NONE, Value::NONE, target);
            }
            Op::Unreachable if self.previous_quad().is_some_and(|previous| previous.op == Op::Call) => {
                self.push_bare(Inst::of(Form::Nothing));
            }
            Op::Trap | Op::Unreachable => self.push_bare(Inst::new(Form::Bare, Code::Ud2, Width::Qword)),
            _ if outgoing.len() == 1 => self.push_bare(Inst::of(Form::Jump)),
            Op::Branch => self.branch(quad),
            _ => self.switch(quad, outgoing),
        }
    }

    fn branch(&mut self, quad: &Quad) {
        // Edge 0 is the one for true, and edge 1 the one for false.
        let inst = match self.function.as_int(quad.arg1) {
            Some(value) => Inst { immediate: (value == 0).into(), ..Inst::of(Form::Jump) },
            None => match self.condition(quad.arg1, quad.ty) {
                Condition::Flags(code) => Inst::of(Form::Branch).with_condition(code),
                condition => {
                    Inst { immediate: (condition == Condition::FloatEqual).into(), ..Inst::of(Form::BranchUnequal) }
                }
            },
        };
        self.push_bare(inst);
    }

    /// The most that an integer can be, read as unsigned.
    fn greatest(&self, operand: Operand, ty: Type) -> u64 {
        match self.definition(operand) {
            Some((quad, _)) if quad.op == Op::ZeroExtend => quad.ty.unsigned(-1),
            Some((quad, _)) if quad.op == Op::And => ty.unsigned(self.function.as_int(quad.arg2).unwrap_or(-1)),
            _ => ty.unsigned(-1),
        }
    }

    fn switch(&mut self, quad: &Quad, outgoing: std::ops::Range<u32>) {
        let (function, machine, marks) = (self.function, &mut *self.machine, &mut self.tables.edge_marks);
        for edge in outgoing {
            marks[machine.code.edges[edge as usize].to as usize] = edge;
        }
        let edge_to = |target: BlockId| marks[machine.block_numbers[target.index()] as usize];
        let otherwise = quad.result.as_block().expect("a switch has a default");
        let is_exhaustive = function.block_quads(otherwise).iter().all(|it| matches!(it.op, Op::Nop | Op::Unreachable));
        let listed = function.edges(quad.arg2).filter(|&(target, _)| target != otherwise).map(|(target, value)| {
            let value = function.as_int(value).expect("a case is a constant");
            Case { low: value, high: value, edge: edge_to(target) }
        });
        let mut cases: Vec<Case> = listed.collect();
        cases.sort_unstable_by_key(|case| case.low);
        // Neighbouring values that lead the same way become one case.
        cases.dedup_by(|next, case| {
            let is_adjacent = case.edge == next.edge && case.high + 1 == next.low;
            case.high += i64::from(is_adjacent);
            is_adjacent
        });
        let default = if is_exhaustive { None } else { Some(edge_to(otherwise)) };
        let start = machine.cases.len() as u32;
        machine.cases.extend(cases);
        let number = machine.switches.len() as i32;
        let (cases, is_never_negative) = (start..machine.cases.len() as u32, machine.cases[start as usize].low >= 0);

        let width = Width::of(quad.ty).full();
        let is_unsigned = is_never_negative && (quad.ty != Type::I32 || self.is_zero_extended(quad.arg1));
        let greatest = if is_unsigned { Some(self.greatest(quad.arg1, quad.ty)) } else { None };
        self.machine.switches.push(Switch { cases, default, greatest });
        let value = self.extended(quad.arg1, quad.ty, width, !is_never_negative);
        // The result is a register for the emitter to work in.
        self.compute(
            Inst { immediate: number, ..Inst::new(Form::Switch, Code::INVALID, width) },
            Class::Integer,
            Value::NONE,
            value,
        );
    }
}
