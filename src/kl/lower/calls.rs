//! Both sides of a call: passing arguments and receiving parameters, for functions, closures and intrinsics.

use super::arithmetic::scalar_type;
use super::expressions::Target;
use super::places::Container;
use super::*;
use crate::intern::Name;
use crate::ir::Place;
use crate::ir::abi::Arguments;
use crate::kl::names;
use crate::kl::pool::Run;
use crate::kl::program::{Ability, Purpose};
use crate::kl::types::Tys;

/// An argument that is no larger is copied if in doubt, without looking into the callee.
const CHEAP_TO_COPY: u64 = 32;

pub(super) type Values = SmallVec<[Value; 6]>;

/// A list or a map, and words that are the same for as long as it keeps its size.
type Guard = (Container, [Operand; 2]);

impl Lowerer<'_, '_, '_> {
    pub(super) fn function(mut self, instance: InstanceId, routine: &Routine) {
        let function = self.program.function_of(instance);
        let (module, takes_site) = (function.module, function.syntax.takes_site);
        self.describe_function(routine.result, None);
        let values = if self.is_foreign(instance) { self.receive_from_c(instance) } else { self.receive(instance) };
        self.site =
            if takes_site { Site::Inherited(self.builder.param(Type::POINTER)) } else { self.usual_site(module) };
        self.bind_parameters(routine, values);
        self.deliver(routine.body, Target::Return);
        if self.emitter.main == Some(instance) {
            self.note_main();
        }
        self.finish();
    }

    fn bind_parameters(&mut self, routine: &Routine, values: Values) {
        for (&local, value) in routine.parameters.iter().zip(values) {
            match self.tree[local].role {
                Role::InoutParameter => self.name_value(local, Value::Memory(Memory::at(value.first(), Writes::INOUT))),
                _ => self.bind(local, value, Writes::NOTHING),
            }
        }
    }

    fn usual_site(&self, module: ModuleId) -> Site {
        if self.program.is_library(module) { Site::Unchecked } else { Site::Own(module) }
    }

    /// The parameters of an instance. An `inout` one is its address.
    fn receive(&mut self, instance: InstanceId) -> Values {
        let signature = self.program.instances[instance].signature;
        self.receive_result(signature.result);
        let receive =
            |index: usize| self.receive_value(self.program.parameters[signature.parameters][index].passed_type());
        (0..signature.parameters.len()).map(receive).collect()
    }

    pub(super) fn receive_result(&mut self, ty: Ty) {
        if !self.is_small(ty) {
            self.exit = Exit::Memory(Memory::at(self.builder.param(Type::POINTER), Writes::NOTHING));
        }
    }

    pub(super) fn receive_value(&mut self, ty: Ty) -> Value {
        if let Some(scalar) = ty.scalar() {
            return Value::one(self.builder.param(scalar));
        }
        match &self.layout(ty).pieces {
            Some(pieces) => Value::Scalars(std::array::from_fn(|index| {
                pieces.get(index).map_or(Operand::ZERO, |piece| self.builder.param(piece.ty))
            })),
            None => Value::Memory(Memory::at(self.builder.param(Type::POINTER), Writes::NOTHING)),
        }
    }

    pub(super) fn return_value(&mut self, value: Value, ty: Ty) {
        if let Exit::Foreign(address) = self.exit {
            return self.return_to_c(value, ty, address);
        }
        let layout = self.layout(ty);
        let results: SmallVec<[_; 4]> =
            layout.pieces.iter().flatten().map(|piece| piece.ty).zip(value.scalars()).collect();
        self.builder.ret(&results);
    }

    pub(super) fn pass(&mut self, arguments: &mut Arguments, value: Value, ty: Ty) {
        match (self.load(value, ty), ty.scalar()) {
            (Value::Memory(memory), _) => arguments.scalar(Type::POINTER, self.address(memory)),
            (Value::Scalars([operand, ..]), Some(scalar)) => arguments.scalar(scalar, operand),
            (Value::Scalars(scalars), None) => {
                self.layout(ty)
                    .pieces
                    .iter()
                    .flatten()
                    .zip(scalars)
                    .for_each(|(piece, scalar)| arguments.scalar(piece.ty, scalar));
            }
        }
    }

    /// Calls `callee` with the arguments that `pass` adds. A large result goes to `memory`, or else to new memory.
    pub(super) fn invoke(
        &mut self,
        callee: Operand,
        result: Ty,
        memory: Option<Memory>,
        pass: impl FnOnce(&mut Self, &mut Arguments),
    ) -> Value {
        let (layout, mut arguments) = (self.layout(result), Arguments::default());
        let Some(pieces) = &layout.pieces else {
            // The callee accesses its result by type, which the memory of an enum's fields must not be.
            let direct = memory.filter(|memory| memory.alias.is_none()).unwrap_or_else(|| self.temporary(result));
            arguments.scalar(Type::POINTER, self.address(direct));
            pass(self, &mut arguments);
            arguments.call(&mut self.builder, Type::Void, callee, Flags::empty());
            memory
                .filter(|memory| memory.alias.is_some())
                .into_iter()
                .for_each(|memory| self.store(Value::Memory(direct), result, memory));
            return Value::Memory(direct);
        };
        pass(self, &mut arguments);
        let mut scalars = Value::NOTHING.scalars();
        let first = arguments.call(
            &mut self.builder,
            pieces.first().map_or(Type::Void, |piece| piece.ty),
            callee,
            Flags::empty(),
        );
        for (index, piece) in pieces.iter().enumerate() {
            scalars[index] = if index == 0 { first } else { self.builder.result(piece.ty) };
        }
        if result == Ty::NEVER {
            self.unreachable();
        }
        Value::Scalars(scalars)
    }

    /// Calls an instance with values for its parameters; for an `inout` one, the value is its address.
    pub(super) fn call_instance(&mut self, instance: InstanceId, values: &[Value], memory: Option<Memory>) -> Value {
        if self.is_foreign(instance) {
            return self.call_c(instance, values, &[], memory);
        }
        if let Purpose::Requirement(_, number) = self.program.function_of(instance).purpose {
            return self.call_through_table(instance, number, values, memory);
        }
        let (signature, callee) =
            (self.program.instances[instance].signature, self.emitter.symbol(self.program, Work::Function(instance)));
        self.invoke(callee.into(), signature.result, memory, |lowerer, arguments| {
            for (index, &value) in values.iter().enumerate() {
                let parameter = lowerer.program.parameters[signature.parameters][index];
                lowerer.pass(arguments, value, parameter.passed_type());
            }
            if lowerer.program.function_of(instance).syntax.takes_site {
                arguments.scalar(Type::POINTER, lowerer.site());
            }
        })
    }

    /// The library's method `name` for `ty`, if it has one.
    pub(super) fn method(&mut self, ty: Ty, name: Name) -> Option<InstanceId> {
        self.program.library_method(ty, name, self.program.blame)
    }

    /// Calls a method that the library is known to have, unless a limit has been reported.
    pub(super) fn call_method(&mut self, ty: Ty, name: Name, values: &[Value]) -> Value {
        self.method(ty, name).map_or(Value::NOTHING, |instance| self.call_instance(instance, values, None))
    }

    /// Calls the function `name` of the library's `module`, with these type arguments.
    pub(super) fn call_library(&mut self, module: &str, name: Name, types: &[Ty], values: &[Value]) -> Value {
        match self.program.library_function(module, name, types, self.program.blame) {
            Some(instance) => self.call_instance(instance, values, None),
            None => Value::NOTHING,
        }
    }

    pub(super) fn call(&mut self, node: &Node, memory: Option<Memory>) -> Value {
        let tree = self.tree;
        let (instance, arguments) = match node.kind {
            Kind::Call(instance, arguments) => (Some(instance), &tree[arguments]),
            Kind::CallValue(nodes) => (None, &tree[nodes]),
            _ => unreachable!("it is a call"),
        };
        let mut guards = SmallVec::new();
        let values = self.arguments(instance, arguments, node.writes, &mut guards);
        self.builder.pos = node.pos;
        let loan = self.begin_loan(&guards);
        let result = match instance {
            Some(instance) if self.is_foreign(instance) => self.call_c(instance, &values, arguments, memory),
            Some(instance) => self.call_instance(instance, &values, memory),
            None => self.invoke(values[0].first(), node.ty, memory, |lowerer, passed| {
                for (&value, &argument) in values.iter().zip(arguments).skip(1) {
                    let is_lent = matches!(tree[argument].kind, Kind::Lend(_));
                    lowerer.pass(passed, value, if is_lent { Ty::I64 } else { tree[argument].ty });
                }
                passed.scalar(Type::POINTER, values[0].scalars()[1]);
            }),
        };
        if let Some(loan) = loan {
            self.call_library("runtime/loans", names::END, &[], &[loan]);
        }
        for (container, before) in guards {
            let after = self.size_witness(container);
            before
                .into_iter()
                .zip(after)
                .for_each(|(before, after)| self.require(Op::Eq, Type::I64, before, after, "__klc_panic_resized"));
        }
        result
    }

    /// Stops containers from clearing what they drop, if an element that is lent could be made invalid that way.
    fn begin_loan(&mut self, guards: &[Guard]) -> Option<Value> {
        for &((container, _), _) in guards {
            for part in Tys::from(self.program.types.arguments(container)) {
                if self.layout(part).pointers != 0 {
                    return Some(self.call_library("runtime/loans", names::BEGIN, &[], &[]));
                }
            }
        }
        None
    }

    /// Evaluates the arguments of a call that, with them, may do `writes`. Places that are lent are found last.
    fn arguments(
        &mut self,
        callee: Option<InstanceId>,
        arguments: &[NodeId],
        writes: Writes,
        guards: &mut SmallVec<[Guard; 2]>,
    ) -> Values {
        let tree = self.tree;
        let mut lent = SmallVec::<[_; 2]>::new();
        let mut values = Values::new();
        for &argument in arguments {
            values.push(match tree[argument].kind {
                Kind::Lend(place) if tree[tree.root(place, &self.program.types)].kind.is_place() => {
                    lent.push((values.len(), place, self.hold_operands(place, writes)));
                    Value::NOTHING
                }
                Kind::Lend(temporary) => {
                    let memory = self.temporary(tree[temporary].ty);
                    self.deliver(temporary, Target::Into(memory));
                    Value::one(self.address(memory))
                }
                _ => self.argument(callee, argument, arguments, writes),
            });
        }
        for (index, place, container) in lent {
            values[index] = Value::one(self.address_of(place));
            guards.extend(
                container.filter(|_| self.is_checked()).map(|container| (container, self.size_witness(container))),
            );
        }
        values
    }

    fn argument(&mut self, callee: Option<InstanceId>, argument: NodeId, all: &[NodeId], mut writes: Writes) -> Value {
        let (value, ty) = (self.value(argument), self.ty(argument));
        if let (Value::Memory(memory), Some(callee)) = (value, callee)
            && memory.threats.intersects(writes)
            && self.layout(ty).size > CHEAP_TO_COPY
        {
            writes = all.iter().map(|&argument| self.tree[argument].writes).collect::<Writes>()
                | self.program.writes_of_body(callee);
        }
        self.snapshot(value, ty, writes)
    }

    fn size_witness(&mut self, (ty, container): Container) -> [Operand; 2] {
        match self.shape(ty) {
            Shape::List => [Header::Length, Header::Data].map(|header| self.header(container.first(), header)),
            _ => [self.call_method(ty, names::CHANGES, &[container]).first(), Operand::ZERO],
        }
    }

    /// A named function as a value: it takes the captured values that it has none of.
    pub(super) fn adapter(mut self, instance: InstanceId) {
        let values = self.receive(instance);
        self.builder.param(Type::POINTER);
        self.forward(instance, &values);
    }

    /// Ends a function by returning what `instance` gives for `values`.
    pub(super) fn forward(mut self, instance: InstanceId, values: &[Value]) {
        if let Exit::Memory(memory) = self.exit {
            self.call_instance(instance, values, Some(memory));
            self.builder.ret(&[]);
        } else {
            let result = self.program.instances[instance].signature.result;
            let value = self.call_instance(instance, values, None);
            let value = self.load(value, result);
            self.return_value(value, result);
        }
        self.finish();
    }

    /// The tuple of what a closure captures. Where there are threads, the address of its own description comes first.
    fn captures_type(&mut self, closure: ClosureId) -> Ty {
        let mut types: SmallVec<[Ty; 8]> = smallvec::smallvec![Ty::U64; self.first_capture()];
        types.extend(self.tree[closure].captures.iter().map(|&local| self.tree[local].ty));
        self.program.types.intern(Shape::Tuple, &types)
    }

    fn first_capture(&self) -> usize {
        self.program.is_threaded.into()
    }

    /// A closure as a value. Its body is lowered after the function that it is in.
    pub(super) fn closure(&mut self, closure: ClosureId) -> Value {
        let routine = &self.tree[closure];
        let symbol = self.family.closures[closure].unwrap_or_else(|| {
            let part = format!("closure{}", closure.index() + 1);
            let name = self.family.instance.map(|instance| self.program.instance_symbol(instance, Some(&part)));
            self.emitter.local(name.unwrap_or(part), routine.span.start)
        });
        self.family.closures[closure] = Some(symbol);
        if routine.captures.is_empty() {
            return Value::two(symbol.into(), Operand::ZERO);
        }
        self.builder.pos = routine.span.start;
        let ty = self.captures_type(closure);
        let layout = self.layout(ty);
        let captured = Memory::at(self.allocate(&layout), Writes::NOTHING);
        if self.program.is_threaded {
            let description = self.description_for_copy(ty);
            self.store(Value::one(description), Ty::U64, captured);
        }
        for (field, &local) in layout.variants[0][self.first_capture()..].iter().zip(&routine.captures) {
            let value = self.family.locals[local].expect("a variable is bound before it is captured");
            self.store(value, field.ty, captured.plus(field.offset));
        }
        Value::two(symbol.into(), captured.base)
    }

    pub(super) fn closure_body(mut self, closure: ClosureId) {
        let (tree, routine) = (self.tree, &self.tree[closure]);
        if let Some(instance) = self.family.instance {
            self.site = self.usual_site(self.program.function_of(instance).module);
        }
        self.describe_function(routine.result, Some(closure));
        self.receive_result(routine.result);
        let mut values = Values::new();
        for &local in &routine.parameters {
            let Local { ty, role, .. } = tree[local];
            values.push(self.receive_value(if role == Role::InoutParameter { Ty::I64 } else { ty }));
        }
        let captured = Memory::at(self.builder.param(Type::POINTER), Writes::NOTHING);
        self.bind_parameters(routine, values);
        let ty = self.captures_type(closure);
        for (field, &local) in self.layout(ty).variants[0][self.first_capture()..].iter().zip(&routine.captures) {
            // Loaded once, since the optimiser cannot tell that they never change.
            let value = self.load(Value::Memory(captured.plus(field.offset)), field.ty);
            self.name_capture(local, value, routine.span);
        }
        self.deliver(routine.body, Target::Return);
        self.finish();
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: Run<NodeId>, node: &Node) -> Value {
        let (tree, result) = (self.tree, scalar_type(node.ty));
        let values: Values = tree[arguments].iter().map(|&argument| self.value(argument)).collect();
        self.builder.pos = node.pos;
        let argument = |index: usize| values.get(index).map_or(Operand::NONE, |value| value.first());
        let type_of = |index: usize| tree[tree[arguments][index]].ty;
        let mut effect = |op: Op, a: Operand, b: Operand, c: Operand| {
            self.builder.push(Quad::new(op, Type::Void, a, b, c));
            Value::NOTHING
        };
        Value::one(match intrinsic {
            Intrinsic::CopyBytes => return effect(Op::CopyBytes, argument(1), argument(2), argument(0)),
            Intrinsic::FillBytes => return effect(Op::FillBytes, argument(1), argument(2), argument(0)),
            Intrinsic::Prefetch => return effect(Op::Prefetch, argument(0), Operand::NONE, Operand::NONE),
            Intrinsic::KeepAlive => return effect(Op::KeepAlive, argument(0), Operand::NONE, Operand::NONE),
            Intrinsic::WriteParts => {
                self.delegate(Ability::Printing, type_of(1), values[1], values[0]);
                return Value::NOTHING;
            }
            Intrinsic::Pause => return effect(Op::Pause, Operand::NONE, Operand::NONE, Operand::NONE),
            Intrinsic::MakeStr => return Value::two(argument(0), argument(1)),
            Intrinsic::StoreAny => {
                self.builder.store(scalar_type(type_of(1)), argument(1), Place::at(argument(0)));
                return Value::NOTHING;
            }
            Intrinsic::Syscall => {
                values[1..].iter().for_each(|value| self.builder.arg(Type::I64, value.first()));
                self.builder.unary(Op::Syscall, Type::I64, argument(0))
            }
            Intrinsic::Quad(op) => self.builder.binary(op, result, argument(0), argument(1)),
            Intrinsic::Site => self.site(),
            Intrinsic::MakeList => self.list_header([argument(0), argument(1), argument(2)]),
            Intrinsic::LoadAny => self.builder.load(result, Place::at(argument(0))),
            Intrinsic::AtomicLoad => {
                self.builder.load(result, Place { flags: Flags::ATOMIC, ..Place::at(argument(0)) })
            }
            Intrinsic::Describe(walk) => {
                let work = Work::Description(walk, self.element_of(type_of(0)));
                self.emitter.symbol(self.program, work).into()
            }
            Intrinsic::ThreadPointer => self.builder.function.constant(Constant::ThreadPointer),
            Intrinsic::Select => self.builder.select(result, argument(0), argument(1), argument(2)),
            Intrinsic::Hash => self.hash(argument(0), values[1], type_of(1)),
            Intrinsic::FloatBits | Intrinsic::FloatFromBits => {
                self.builder.convert(Op::Bitcast, scalar_type(type_of(0)), argument(0), result)
            }
        })
    }
}
