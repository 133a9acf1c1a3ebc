//! Spells out an intrinsic as the meaning in its [`Row`] says.

use super::vector::{narrow, with_lane};
use super::*;
use crate::c::x86::{Parameter, Row, Term};
use crate::ir::Lanes;
use crate::ir::x86::{Instruction, Traits};

/// A value with its type. A number from the table has none, and takes whichever is wanted.
#[derive(Clone, Copy)]
struct Typed {
    ty: Type,
    value: Operand,
}

const NOTHING: Typed = Typed { ty: Type::Void, value: Operand::NONE };

/// One use of an intrinsic.
struct Use {
    row: Row,
    parameters: Vec<Parameter>,
    arguments: Vec<Typed>,
    result: Type,
    slot: Option<SlotId>,
}

impl Typed {
    fn constant(self) -> u32 {
        self.value.as_small().expect("an immediate is a constant") as u32
    }
}

impl Lowerer<'_> {
    pub(super) fn x86_intrinsic(&mut self, row: Row, arguments: &[ExprId], ty: Ty, pos: Pos) -> Scalar {
        // The checker has kept an error for this, so any value will do.
        if !self.processor.has(row.features()) {
            let anywhere = self.temporary(ty);
            return self.load(ty, anywhere);
        }
        let (parameters, result) = (row.signature().1, self.types.ir(ty));
        let mut call = Use { row, parameters, arguments: Vec::new(), result, slot: None };
        for &argument in arguments {
            let (ty, value) = (self.types.ir(self.tree[argument].ty), self.operand(argument));
            call.arguments.push(Typed { ty, value: self.pinned_vector(ty, value) });
        }
        self.at(pos);
        let value = self.with_immediates(&mut call, &row.meaning());
        self.pinned_vector(result, value).into()
    }

    /// Even a vector of integers may be what a conversion rounds, or what it has rounded.
    fn pinned_vector(&mut self, ty: Type, value: Operand) -> Operand {
        if self.pins_floats && ty.is_vector() { self.through_memory(ty, value) } else { value }
    }

    /// An immediate may be a parameter of an inline function, and so not a constant yet. Then there is a case for
    /// each value, of which the optimiser keeps one.
    fn with_immediates(&mut self, call: &mut Use, meaning: &Term) -> Operand {
        let is_open = |&at: &usize| call.parameters[at].is_immediate() && call.arguments[at].value.as_small().is_none();
        let Some(open) = (0..call.arguments.len()).find(is_open) else {
            let result = self.term(call, meaning);
            return if call.result == Type::Void { Operand::NONE } else { self.coerce(result, call.result) };
        };
        let values = call.parameters[open].values();
        let mask = values.iter().fold(0, |mask, &value| mask | i64::from(value));
        let chosen = self.builder.binary_with(Op::And, Type::I32, call.arguments[open].value, mask);
        let mut cases = Vec::new();
        for value in values {
            cases.push((self.builder.new_block(), self.builder.int(Type::I32, value.into())));
        }
        let edges = self.builder.function.new_edges(cases[1..].iter().copied());
        self.builder.end_with(Op::Switch, Type::I32, chosen, edges, cases[0].0.into());
        let (done, place) = (self.builder.new_block(), Place::at(self.builder.new_slot(call.result.size().max(1), 1)));
        for (block, value) in cases {
            self.builder.start_block(block);
            call.arguments[open].value = value;
            let result = self.with_immediates(call, meaning);
            if call.result != Type::Void {
                self.builder.store(call.result, result, place);
            }
            self.builder.jump(done);
        }
        self.builder.start_block(done);
        if call.result == Type::Void { Operand::NONE } else { self.builder.load(call.result, place) }
    }

    fn coerce(&mut self, Typed { ty, value }: Typed, to: Type) -> Operand {
        match value.as_small() {
            Some(number) if ty == Type::Void => self.builder.function.with_bits(to, i128::from(number) as u128),
            _ if to.is_vector() => self.bitcast(ty, value, to),
            _ => self.builder.resize(ty, value, to, false),
        }
    }

    /// A term's first value, as the type or with the lane that the term names.
    fn retyped(&mut self, first: Typed, suffix: Option<Type>) -> Typed {
        let ty = match suffix {
            Some(lane) if first.ty.is_vector() => with_lane(first.ty, lane),
            _ => suffix.unwrap_or(first.ty),
        };
        Typed { ty, value: self.coerce(first, ty) }
    }

    fn term(&mut self, call: &mut Use, term: &Term) -> Typed {
        let Some(terms) = &term.arguments else { return self.atom(call, term.name) };
        if term.name == "choose" {
            let chosen = 1 + self.term(call, &terms[0]).constant() as usize;
            return self.term(call, &terms[chosen.min(terms.len() - 1)]);
        }
        let values: Vec<Typed> = terms.iter().map(|inner| self.term(call, inner)).collect();
        if let Some(result) = self.form(call, term, &values) {
            return result;
        }
        match Op::from_name(term.name) {
            Some(op) => self.op_term(call, op, term.suffix, &values),
            None => {
                self.instruction_term(call, Instruction::from_name(term.name).expect("the table is right"), &values)
            }
        }
    }

    fn atom(&mut self, call: &mut Use, name: &str) -> Typed {
        match name.as_bytes() {
            [letter @ b'a'..=b'e'] => call.arguments[usize::from(letter - b'a')],
            b"slot" => {
                let slot = *call.slot.get_or_insert_with(|| self.builder.new_slot(8, 8));
                Typed { ty: Type::POINTER, value: slot.into() }
            }
            _ => {
                Typed { ty: Type::Void, value: self.builder.int(Type::I32, name.parse().expect("the table is right")) }
            }
        }
    }

    /// The terms that are neither ops nor instructions.
    fn form(&mut self, call: &Use, term: &Term, values: &[Typed]) -> Option<Typed> {
        let (ty, value) = match (term.name, values) {
            // Each in turn, and the value of the last.
            ("do", _) => return Some(values.last().copied().unwrap_or(NOTHING)),
            // The intrinsic's arguments as a vector.
            ("lanes" | "lanes-reversed", _) => {
                let mut lanes: Vec<Operand> = call.arguments.iter().map(|argument| argument.value).collect();
                if term.name != "lanes" {
                    lanes.reverse();
                }
                let ty = with_lane(call.result, call.arguments[0].ty);
                (ty, self.build_piece(ty, &lanes))
            }
            ("low", [scalar]) => (narrow(scalar.ty), self.in_first_lane(scalar.ty, scalar.value)),
            ("half", [whole, half]) => (narrow(whole.ty.lane()), self.half(whole.ty, whole.value, half.constant())),
            ("join", &[low, high]) => {
                let halves = [low.value, self.coerce(high, low.ty)];
                (with_lane(Type::I8x32, low.ty.lane()), self.join_halves(low.ty, halves))
            }
            ("with-half", [whole, new, half]) => {
                let (widened, count) = (self.join_halves(new.ty, [new.value; 2]), new.ty.lanes());
                let source = |lane| if lane / count == half.constant() { 2 * count + lane % count } else { lane };
                let lanes = Lanes::new((0..2 * count).map(source));
                (whole.ty, self.shuffle_pieces(whole.ty, [whole.value, widened], lanes))
            }
            _ => return None,
        };
        Some(Typed { ty, value })
    }

    fn op_term(&mut self, call: &Use, op: Op, suffix: Option<Type>, values: &[Typed]) -> Typed {
        let first = values.first().copied().unwrap_or(NOTHING);
        match op {
            Op::Fence => self.builder.push(Quad { op, flags: Flags::ATOMIC, ..Quad::NOP }),
            Op::LoadFence | Op::StoreFence | Op::Pause | Op::Prefetch => self.emit(op, first.value),
            Op::Store => self.builder.store(values[1].ty, values[1].value, Place::at(first.value)),
            Op::Load => {
                let ty = suffix.unwrap_or(call.result);
                return Typed { ty, value: self.builder.load(ty, Place::at(first.value)) };
            }
            Op::Splat => {
                let ty = first.ty.vector(call.row.width()).expect("the table is right");
                return Typed { ty, value: self.splat_piece(ty, first.value) };
            }
            _ => {
                let first = self.retyped(first, suffix);
                return self.pure_term(op, first, &values[1..]);
            }
        }
        NOTHING
    }

    fn pure_term(&mut self, op: Op, first: Typed, rest: &[Typed]) -> Typed {
        let ty = first.ty;
        if op == Op::Insert {
            let scalar = self.coerce(rest[0], ty.lane());
            return Typed { ty, value: self.insert_lane(ty, first.value, rest[1].constant(), scalar) };
        }
        let wanted = op.info().fields[1].value_type(ty);
        let second = rest.first().map_or(Operand::NONE, |&second| self.coerce(second, wanted));
        let quad = Quad::new(op, ty, first.value, second, Operand::NONE);
        let to = quad.usual_result_type().expect("the table has no conversions");
        Typed { ty: to, value: self.builder.define(quad, to) }
    }

    fn instruction_term(&mut self, call: &Use, instruction: Instruction, values: &[Typed]) -> Typed {
        let lane = values.iter().find(|it| it.ty.is_vector()).map_or(Type::I64, |vector| vector.ty.lane());
        let vector = lane.vector(call.row.width()).expect("the lane is a vector's");
        let signature = instruction.signature(vector);
        let ty = if instruction.works_on_vectors() { vector } else { signature.result };
        let mut inputs = Vec::new();
        for (&value, wanted) in values.iter().zip(signature.inputs) {
            inputs.push(if value.ty.can_stand_for(wanted) { value.value } else { self.coerce(value, wanted) });
        }
        let byte = if instruction.has(Traits::BYTE) { values[inputs.len()].constant() as u8 } else { 0 };
        let inputs = self.builder.function.new_list(inputs);
        let quad = Quad::new(instruction.op(), ty, instruction.operand(byte), inputs, Operand::NONE);
        if signature.result == Type::Void {
            self.builder.push(quad);
            return NOTHING;
        }
        let to = if call.result.can_stand_for(signature.result) { call.result } else { signature.result };
        Typed { ty: to, value: self.builder.define(quad, to) }
    }
}
