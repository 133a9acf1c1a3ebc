//! Calls, parameters and results. [`crate::ir::abi`] knows where each travels.

use smallvec::SmallVec;

use super::place::qualified;
use super::*;
use crate::c::extent::Extent;
use crate::c::globals::State;
use crate::ir::abi::{self, Aggregate, Arguments, Parameters};

/// The type in which a scalar is passed: narrow integers are extended.
#[inline]
fn passed(ty: Type) -> Type {
    if ty == Type::Void { ty } else { ty.max(Type::I32) }
}

impl Lowerer<'_> {
    /// Whether the calling convention treats values of this type as it does structs.
    #[inline]
    pub(super) fn travels_in_parts(&self, ty: Ty) -> bool {
        match self.types.ir(ty) {
            Type::Void => !self.types.is_void(ty),
            ir => ir.size() > 16,
        }
    }

    /// How a value travels between functions that have these features.
    fn aggregate(&self, ty: Ty, features: Features) -> Aggregate {
        if features.contains(Features::AVX) { self.types.aggregate_with_avx(ty) } else { self.types.aggregate(ty) }
    }

    /// The features that decide how a call passes 32-byte vectors. They are the caller's, but a helper of this unit
    /// that lacks AVX works in gcc too, by being inlined.
    #[inline]
    fn shared_features(&self, callee: ExprId) -> Features {
        match self.tree[callee].kind {
            ExprKind::Global(id)
                if self.globals[id].state == State::Defined && self.types.is_function(self.tree[callee].ty) =>
            {
                self.processor.features & self.globals[id].attributes.features_under(self.options)
            }
            _ => self.processor.features,
        }
    }

    #[inline]
    fn extended(&mut self, ty: Ty, value: Operand) -> (Type, Operand) {
        let ir = self.types.ir(ty);
        (passed(ir), self.builder.resize(ir, value, passed(ir), self.types.representation(ty).is_signed()))
    }

    pub(super) fn call_for_scalar(&mut self, id: ExprId) -> Scalar {
        let ty = self.tree[id].ty;
        if self.travels_in_parts(ty) {
            let place = self.temporary(ty);
            self.call(id, Some(place));
            return self.load(ty, place);
        }
        let (ir, value) = (self.types.ir(ty), self.call(id, None));
        self.builder.resize(passed(ir), value, ir, false).into()
    }

    /// Makes a call. A result that travels in parts goes to `result`; any other is given as it arrives.
    pub(super) fn call(&mut self, id: ExprId, result: Option<Place>) -> Operand {
        let Expr { kind: ExprKind::Call(callee, list), ty, pos, .. } = self.tree[id] else {
            unreachable!("this is a call")
        };
        let callee_type = self.tree[callee].ty;
        let copy = self.copy_for_call(callee, list.of(&self.tree.arguments));
        let (target, marks) = match self.tree[callee].kind {
            ExprKind::Global(global) if let Some(copy) = copy => (copy.into(), self.globals[global].attributes.marks),
            ExprKind::Global(global) if self.types.is_function(callee_type) => {
                if self.globals[global].attributes.has(Marks::CALL_FAILS | Marks::CALL_WARNS) {
                    self.buffers.forbidden_calls.push((self.input.file_pos(pos), global));
                }
                (self.globals.callee(global, self.input.file_pos(pos)).into(), self.globals[global].attributes.marks)
            }
            _ => (self.operand(callee), Marks::empty()),
        };
        let signature =
            self.types.signature(self.types.pointee(callee_type).unwrap_or(callee_type)).expect("a function is called");
        let mut flags = if (signature.is_variadic || !signature.is_prototype) && copy.is_none() {
            Flags::VARIADIC
        } else {
            Flags::empty()
        };
        if marks.contains(Marks::FREES) {
            self.buffers.free = Some(target);
        }
        if marks.contains(Marks::RETURNS_TWICE) {
            flags |= Flags::RETURNS_TWICE;
            self.builder.function.attributes |= Attributes::CALLS_SETJMP;
        }
        // A struct may come back through memory, which the call then writes. With no result, the promise is a mistake.
        if result.is_none() && !self.types.is_void(ty) && !marks.contains(Marks::NO_RETURN) {
            flags.set(Flags::PURE, marks.contains(Marks::ONLY_COMPUTES));
            flags.set(Flags::ONLY_READS, marks.contains(Marks::ONLY_READS));
        }
        let features = self.shared_features(callee);
        let result = result.map(|place| (self.aggregate(ty, features), place));
        let mut arguments = match &result {
            Some((aggregate, place)) => Arguments::returning(&mut self.builder, aggregate, *place),
            None => Arguments::default(),
        };
        for (index, &argument) in list.of(&self.tree.arguments).iter().enumerate() {
            // `va_arg` cannot reach the upper half of a register.
            let is_unnamed = signature.is_variadic && index >= self.types.parameters(signature).len();
            self.argument(&mut arguments, argument, if is_unnamed { Features::empty() } else { features });
        }
        self.at(pos);
        let value = match &result {
            Some((aggregate, place)) => {
                arguments.call_into(&mut self.builder, aggregate, *place, target, flags);
                Operand::NONE
            }
            None => arguments.call(&mut self.builder, passed(self.types.ir(ty)), target, flags),
        };
        let value = if result.is_none() { self.pinned(self.types.ir(ty), value) } else { value };
        if marks.intersects(Marks::NO_RETURN | Marks::COLD) {
            self.builder.mark_cold();
        }
        if marks.contains(Marks::NO_RETURN) {
            self.stop(Op::Unreachable);
        }
        value
    }

    /// For a call to a function that uses `__builtin_va_arg_pack` or asks for extents, the copy of it that takes these arguments.
    #[inline]
    fn copy_for_call(&mut self, callee: ExprId, arguments: &[ExprId]) -> Option<SymbolId> {
        let ExprKind::Global(id) = self.tree[callee].kind else { return None };
        let waiting =
            self.globals[id].waiting.as_ref().filter(|tree| tree.uses_argument_pack || tree.asks_for_extents)?;
        let extent = |&argument: &ExprId| Extent::of(argument, self.tree, self.types, self.globals);
        let (named, extents): (usize, Vec<Extent>) = (waiting.parameters.len(), arguments.iter().map(extent).collect());
        let knows_extent = named == arguments.len() && extents.iter().any(|&extent| extent != Extent::default());
        if !waiting.uses_argument_pack && !knows_extent {
            return None;
        }
        let mut types = Vec::new();
        for &argument in arguments.iter().skip(named) {
            match self.tree[argument] {
                Expr { kind: ExprKind::Intrinsic(Intrinsic::ArgumentPack, _), .. } => {
                    types.extend(self.argument_pack.iter().map(|&(ty, _)| ty))
                }
                Expr { ty, .. } => types.push(ty.unqualified()),
            }
        }
        Some(self.globals.copy_for_call(id, types, extents, self.builder.pos))
    }

    /// What the call that this copy is for knows of an argument's size.
    pub(super) fn argument_extent(&mut self, position: ExprId, kind: ExprId) -> Operand {
        let [position, kind] = [position, kind].map(|id| self.tree.as_int(id).expect("the checker made a number"));
        let extents = self.globals.argument_extents.get(&self.builder.function.symbol);
        let extent = extents.and_then(|extents| extents.get(position as usize)).copied().unwrap_or_default();
        self.builder.int(Type::I64, extent.answer(kind))
    }

    #[cold]
    fn pass_argument_pack(&mut self, arguments: &mut Arguments) {
        for (ty, place) in self.argument_pack.clone() {
            if self.travels_in_parts(ty) {
                arguments.aggregate(&mut self.builder, &self.types.aggregate(ty), place);
            } else {
                let ir = passed(self.types.ir(ty));
                arguments.scalar(ir, self.builder.load(ir, place));
            }
        }
    }

    #[cold]
    fn keep_argument_pack(&mut self, received: Vec<(Ty, Operand)>) {
        for (ty, value) in received {
            let mut place = Place::at(value);
            if !self.travels_in_parts(ty) {
                place = Place::at(self.builder.new_slot(16, 16));
                self.builder.store(passed(self.types.ir(ty)), value, place);
            }
            self.argument_pack.push((ty, place));
        }
    }

    #[inline]
    fn argument(&mut self, arguments: &mut Arguments, id: ExprId, features: Features) {
        let Expr { kind, ty, .. } = self.tree[id];
        if let ExprKind::Intrinsic(Intrinsic::ArgumentPack, _) = kind {
            self.pass_argument_pack(arguments);
        } else if self.travels_in_parts(ty) {
            let place =
                if ty.has(Qualifiers::VOLATILE | Qualifiers::ATOMIC) { self.copy_of(id) } else { self.place(id) };
            let aggregate = self.aggregate(ty, features);
            arguments.aggregate(&mut self.builder, &aggregate, place);
        } else {
            let value = self.operand(id);
            let (ty, value) = self.extended(ty, value);
            arguments.scalar(ty, self.pinned(ty, value));
        }
    }

    pub(super) fn parameters(&mut self) {
        let mut parameters = Parameters::default();
        if self.travels_in_parts(self.result) {
            let aggregate = self.aggregate(self.result, self.processor.features);
            self.result_address = parameters.result_address(&mut self.builder, &aggregate);
        }
        let declared = &self.tree.parameters;
        let pack = if self.tree.uses_argument_pack {
            self.globals.argument_packs.remove(&self.builder.function.symbol)
        } else {
            None
        };
        let features = self.processor.features;
        let mut receive = |ty: Ty, features: Features| match self.travels_in_parts(ty) {
            true => {
                let aggregate = self.aggregate(ty, features);
                parameters.aggregate(&mut self.builder, &aggregate)
            }
            false => parameters.scalar(&mut self.builder, passed(self.types.ir(ty))),
        };
        let received: SmallVec<[Operand; 8]> = declared.iter().map(|&(_, ty)| receive(ty, features)).collect();
        let pack = pack.map(|types| types.into_iter().map(|ty| (ty, receive(ty, Features::empty()))).collect());
        parameters.finish(&mut self.builder);
        if let Some(pack) = pack {
            self.keep_argument_pack(pack);
        }
        for (&(local, arrives_as), value) in declared.iter().zip(received) {
            if self.tree.locals[local].ty.has(Qualifiers::RESTRICT) {
                self.builder.restrict(value);
            }
            self.keep_parameter(local, arrives_as, value);
        }
    }

    /// Gives a parameter its home. In an old-style definition it may arrive as another type than its own.
    fn keep_parameter(&mut self, local: LocalId, arrives_as: Ty, received: Operand) {
        let ty = self.tree.locals[local].ty;
        // Unless they are tracked, a debugger finds variables only in slots.
        if self.is_aggregate(ty) && (received.as_slot().is_some() || self.options.detail != Detail::Debug) {
            return self.set_home(local, received);
        }
        let home = qualified(Place::at(self.home(local)), ty);
        let value = match self.types.ir(arrives_as) {
            _ if self.is_aggregate(ty) => return self.copy(Place::at(received), ty, home),
            _ if self.travels_in_parts(ty) => self.load(arrives_as, Place::at(received)),
            ir => self.builder.resize(passed(ir), received, ir, false).into(),
        };
        let value = self.convert(value, arrives_as, ty);
        self.store(ty, value, home);
    }

    /// Returns. A function that should give a value and does not gives zero.
    pub(super) fn return_value(&mut self, value: Option<ExprId>) {
        if !self.builder.is_open() {
            return;
        }
        let (ty, pos) = (self.result, self.builder.pos);
        if let (Some(value), Some(address), None) = (value, self.result_address, self.guard)
            && matches!(self.tree[value].kind, ExprKind::Call(..))
        {
            // The callee can build its result where this function's belongs.
            self.call(value, Some(Place::at(address)));
            return self.builder.ret(&[(Type::POINTER, address)]);
        }
        if self.travels_in_parts(ty) {
            let place = match value {
                // A cleanup function may change the variable that is returned.
                Some(value) if self.guard.is_some() => self.copy_of(value),
                Some(value) => self.stable_place(value),
                None => self.temporary(ty),
            };
            self.unwind(None, false);
            self.builder.pos = pos;
            let aggregate = self.aggregate(ty, self.processor.features);
            return abi::return_aggregate(&mut self.builder, &aggregate, place, self.result_address);
        }
        let result = match value {
            Some(value) if self.types.ir(self.tree[value].ty) == self.types.ir(ty) && !self.types.is_void(ty) => {
                self.operand(value)
            }
            _ => {
                value.into_iter().for_each(|value| self.effect(value));
                if self.types.is_void(ty) {
                    Operand::NONE
                } else {
                    self.builder.function.with_bits(self.types.ir(ty), 0)
                }
            }
        };
        self.unwind(None, false);
        self.builder.pos = pos;
        let result = self.extended(ty, result);
        self.builder.ret(&[result]);
    }

    /// The place of the next argument in the `va_list` that `list` points to.
    pub(super) fn next_variadic(&mut self, list: ExprId, ty: Ty) -> Place {
        let list = self.target(list);
        abi::next_variadic(&mut self.builder, list, &self.types.aggregate(ty))
    }
}
