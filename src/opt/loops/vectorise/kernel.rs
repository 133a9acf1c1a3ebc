//! Gives a long loop a version for AVX2, in a program that must also run without it.
//!
//! ```text
//! if n is large and the processor has AVX2 { call kernel }       a function of its own, on 32-byte vectors
//! the old loop, for the rest                                     which `vectorise` then does on 16-byte ones
//! ```
//!
//! A *kernel* is a function because that is the unit in which the back end chooses instructions. It computes just what
//! the other versions do: no floats are fused or regrouped.

use rustc_hash::FxHashMap;

use super::{VectorLoop, Vectoriser};
use crate::ir::*;
use crate::opt::edit::{Duplicator, new_block, write_block};
use crate::opt::loops::emitter::Emitter;
use crate::opt::program::kernels::{Dispatch, HAS_AVX2};

/// A call has no room for more results.
pub const MAX_RESULTS: usize = 4;

impl Vectoriser<'_> {
    /// Has the function call the vector loop, and adds that to `kernels`.
    pub(super) fn install_call(
        mut self,
        mut vector_loop: VectorLoop,
        dispatch: Dispatch,
        kernels: &mut Vec<Function>,
        duplicator: &mut Duplicator,
    ) {
        let (function, shape) = (self.function, self.evolution.shape);
        let [check, ask, call] = [(); 3].map(|()| new_block(function, shape.preheader));
        self.evolution.setup.guard(function, shape, [check, shape.header], duplicator);

        let mut code = Emitter::new(vector_loop.body.pos());
        let state = code.emit(function, Op::Load, [Type::I8; 2], dispatch.state.into(), Operand::ZERO);
        let wanted = function.int(Type::I8, HAS_AVX2);
        let has_avx2 = code.compare(function, Op::Eq, Type::I8, state, wanted);
        code.push(Quad::new(Op::Branch, Type::BOOL, has_avx2, call.into(), ask.into()));
        write_block(function, check, code.take());

        let answer = code.emit(function, Op::Call, [Type::BOOL; 2], dispatch.detect.into(), Operand::NONE);
        code.push(Quad::new(Op::Branch, Type::BOOL, answer, call.into(), shape.header.into()));
        write_block(function, ask, code.take());
        function.blocks[ask].is_cold = true;
        duplicator.stand_in(ask, shape.preheader);

        let outliner = Outliner::new(function, dispatch.kernels, &vector_loop);
        let (kernel, arguments) = outliner.run(&mut vector_loop);
        for (argument, ty) in arguments {
            code.push(Quad::new(Op::Arg, ty, argument, Operand::NONE, Operand::NONE));
        }
        let callee = dispatch.kernel(function, kernels.len());
        if vector_loop.results.is_empty() {
            code.push(Quad::new(Op::Call, Type::Void, callee, Operand::NONE, Operand::NONE));
        }
        for (number, result) in vector_loop.results.iter().enumerate() {
            let (op, callee) = if number == 0 { (Op::Call, callee) } else { (Op::Result, Operand::NONE) };
            code.push(Quad::new(op, result.ty, callee, Operand::NONE, result.result));
        }
        kernels.push(kernel);
        code.append(&mut vector_loop.hand_over);
        code.hand_over(function, shape, call, vector_loop.has_rest, duplicator);
    }
}

/// Copies a vector loop into a function of its own. What it takes from the code around it becomes parameters.
struct Outliner<'a> {
    function: &'a Function,
    kernel: Function,
    /// What stands for each value in the kernel.
    values: FxHashMap<Operand, Operand>,
    arguments: Vec<(Operand, Type)>,
    parameters: Vec<Quad>,
}

impl<'a> Outliner<'a> {
    fn new(function: &'a Function, symbol: SymbolId, vector_loop: &VectorLoop) -> Outliner<'a> {
        let attributes =
            Attributes::NEVER_INLINE | function.attributes & (Attributes::LIBRARY | Attributes::NO_RED_ZONE);
        let mut kernel = Function::new(symbol, attributes, function.pos);
        kernel.features = function.features | Features::AVX2;
        let mut values = FxHashMap::default();
        let quads = [&vector_loop.before, &vector_loop.body, &vector_loop.after].into_iter().flat_map(Emitter::quads);
        let phis = vector_loop.recurrences.iter().filter_map(|recurrence| recurrence.phi.as_temp());
        for temp in quads.filter_map(Quad::defined).chain(phis) {
            values.insert(temp.into(), kernel.new_temp(function.temps[temp].ty).into());
        }
        Outliner { function, kernel, values, arguments: Vec::new(), parameters: Vec::new() }
    }

    /// The kernel, and the arguments to call it with.
    fn run(mut self, vector_loop: &mut VectorLoop) -> (Function, Vec<(Operand, Type)>) {
        let [entry, round, end] = [(); 3].map(|()| self.kernel.blocks.push(Block::default()));
        self.kernel.order = vec![entry, round, end];
        let mut before = self.quads(&vector_loop.before);
        before.push(Quad::jump(round));

        let mut body = Vec::new();
        for recurrence in &vector_loop.recurrences {
            let [first, phi, latest] = [recurrence.first, recurrence.phi, recurrence.latest].map(|it| self.operand(it));
            let edges = self.kernel.new_edges([(entry, first), (round, latest)]);
            body.push(Quad::new(Op::Phi, recurrence.ty, edges, Operand::NONE, phi));
        }
        body.extend(self.quads(&vector_loop.body));
        let goes_round = self.operand(vector_loop.goes_round);
        body.push(Quad::new(Op::Branch, Type::BOOL, goes_round, round.into(), end.into()));

        let mut after = self.quads(&vector_loop.after);
        let mut exit = Quad::new(Op::Return, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE);
        for (number, result) in vector_loop.results.iter().enumerate() {
            let returned = Quad { ty: result.ty, arg1: self.operand(result.arg1), ..exit };
            match number {
                0 => exit = returned,
                _ => after.push(Quad { op: Op::ReturnAlso, ..returned }),
            }
        }
        after.push(exit);

        let pos = self.function.source_of(vector_loop.body.pos());
        self.parameters.extend(before);
        for (block, quads) in [(entry, self.parameters), (round, body), (end, after)] {
            write_block(&mut self.kernel, block, quads.into_iter().map(|quad| (quad, pos)));
        }
        (self.kernel, self.arguments)
    }

    fn quads(&mut self, code: &Emitter) -> Vec<Quad> {
        let mut copies = Vec::new();
        for quad in code.quads() {
            let [arg1, arg2, result] = [quad.arg1, quad.arg2, quad.result].map(|operand| self.operand(operand));
            copies.push(Quad { arg1, arg2, result, ..*quad });
        }
        copies
    }

    fn operand(&mut self, operand: Operand) -> Operand {
        if let Some(&known) = self.values.get(&operand) {
            return known;
        }
        match operand.kind() {
            OperandKind::Temp(temp) => self.parameter(operand, self.function.temps[temp].ty),
            // A global is passed too, so that the caller's alias analysis sees that the kernel can reach it.
            OperandKind::Slot(_) => self.parameter(operand, Type::POINTER),
            _ if self.function.as_address(operand).is_some() => self.parameter(operand, Type::POINTER),
            OperandKind::Constant(id) => self.kernel.constant(self.function.constants[id]),
            OperandKind::List(_) => {
                let items: Vec<Operand> = self.function.list(operand).iter().map(|&item| self.operand(item)).collect();
                self.kernel.new_list(items)
            }
            _ => operand,
        }
    }

    fn parameter(&mut self, argument: Operand, ty: Type) -> Operand {
        let parameter = self.kernel.new_temp(ty).into();
        self.parameters.push(Quad::new(Op::Param, ty, Operand::NONE, Operand::NONE, parameter));
        self.arguments.push((argument, ty));
        self.values.insert(argument, parameter);
        parameter
    }
}
