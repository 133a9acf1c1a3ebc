//! The System V convention, for a program's `extern` and `export` functions.

use super::calls::Values;
use super::*;
use crate::ir::abi::{self, Aggregate, Arguments, Parameters};
use crate::kl::Platform;
use crate::kl::program::{Function, Parameter};
use crate::kl::syntax::ast::Body;
use crate::outline::{Extern, Passing};

/// How C sees a value.
enum Form {
    Nothing,
    /// The type that it is passed as, and the type that it is.
    Scalar(Type, Type),
    Aggregate(Aggregate),
}

impl Emitter<'_> {
    /// How the program expects to call each of its `extern` functions: as a definition in KL would be called.
    pub fn externs(&mut self, program: &mut Program) -> Vec<Extern> {
        let (tree, mut family, mut externs) = (Tree::default(), Family::default(), Vec::new());
        for id in program.functions.indices() {
            let Function { module, item, syntax, .. } = program.functions[id];
            if !matches!(syntax.body, Body::Extern) || program.is_library(module) || program.error_count > 0 {
                continue;
            }
            let Some(instance) = program.plain_instance(id) else { continue };
            let signature = program.instances[instance].signature;
            // No code is kept, so any symbol will do.
            let mut lowerer = Lowerer::new(program, self, (&tree, &mut family), SymbolId::new(0), syntax.attributes);
            lowerer.receive_from_c(instance);
            let result = lowerer.arbitrary(signature.result);
            lowerer.return_value(result, signature.result);
            let passing = Passing::of(&lowerer.builder.finish());
            let takes_str = program.parameters[signature.parameters].iter().any(|parameter| parameter.ty == Ty::STR);
            externs.push(Extern {
                name: program.names.text(item.ident.name).to_owned(),
                span: item.ident.span,
                passing,
                takes_str,
            });
        }
        externs
    }
}

impl Lowerer<'_, '_, '_> {
    /// The library's are ordinary functions with plain names.
    pub(super) fn is_foreign(&self, instance: InstanceId) -> bool {
        let function = self.program.function_of(instance);
        function.syntax.is_foreign && !self.program.is_library(function.module)
    }

    fn form(&mut self, ty: Ty) -> Form {
        let layout = self.layout(ty);
        match layout.pieces.as_deref() {
            _ if layout.size == 0 => Form::Nothing,
            // Other compilers expect narrow integers to arrive extended.
            Some([only]) if u64::from(only.ty.size()) == layout.size => Form::Scalar(only.ty.max(Type::I32), only.ty),
            _ => {
                let mut aggregate = Aggregate::new(layout.size, layout.align);
                if layout.size <= abi::LARGEST_IN_REGISTERS {
                    self.add_fields(&mut aggregate, ty, 0);
                }
                Form::Aggregate(aggregate)
            }
        }
    }

    fn add_fields(&mut self, aggregate: &mut Aggregate, ty: Ty, offset: u64) {
        let layout = self.layout(ty);
        match (&layout.pieces, self.shape(ty)) {
            _ if layout.size == 0 => {}
            (Some(pieces), _) => pieces.iter().for_each(|piece| aggregate.add_field(offset + piece.offset, piece.ty)),
            (None, Shape::Array(length)) => {
                (0..length).for_each(|index| {
                    self.add_fields(aggregate, self.element_of(ty), offset + index * layout.size / length)
                });
            }
            (None, _) => {
                layout.variants[0].iter().for_each(|field| self.add_fields(aggregate, field.ty, offset + field.offset))
            }
        }
    }

    /// The types of an instance's parameters, where an `inout` one is an address, and a function is its code.
    fn passed_types(&self, instance: InstanceId) -> Vec<Ty> {
        let parameters = &self.program.parameters[self.program.instances[instance].signature.parameters];
        let passed = |it: &Parameter| if self.shape(it.ty) == Shape::Function { Ty::I64 } else { it.passed_type() };
        parameters.iter().map(passed).collect()
    }

    /// `nodes` give the types of any arguments beyond the parameters.
    pub(super) fn call_c(
        &mut self,
        instance: InstanceId,
        values: &[Value],
        nodes: &[NodeId],
        memory: Option<Memory>,
    ) -> Value {
        let result = self.program.instances[instance].signature.result;
        let (result_form, mut types) = (self.form(result), self.passed_types(instance));
        types.extend(nodes.iter().skip(types.len()).map(|&node| self.ty(node)));
        let returned =
            matches!(result_form, Form::Aggregate(_)).then(|| memory.unwrap_or_else(|| self.temporary(result)));
        let mut arguments = match (&result_form, returned) {
            (Form::Aggregate(aggregate), Some(returned)) => {
                Arguments::returning(&mut self.builder, aggregate, returned.bytes())
            }
            _ => Arguments::default(),
        };
        for (&value, ty) in values.iter().zip(types) {
            match self.form(ty) {
                Form::Nothing => {}
                Form::Scalar(passed, own) => {
                    arguments.scalar(passed, self.builder.resize(own, value.first(), passed, ty.is_signed()))
                }
                Form::Aggregate(aggregate) => {
                    let place = self.in_memory(value, ty).bytes();
                    arguments.aggregate(&mut self.builder, &aggregate, place);
                }
            }
        }
        let is_variadic = self.program.function_of(instance).syntax.attributes.contains(Attributes::VARIADIC);
        let flags = if is_variadic { Flags::VARIADIC } else { Flags::empty() };
        let callee = self.emitter.symbol(self.program, Work::Function(instance)).into();
        match (result_form, returned) {
            (Form::Aggregate(aggregate), Some(returned)) => {
                arguments.call_into(&mut self.builder, &aggregate, returned.bytes(), callee, flags);
                Value::Memory(returned)
            }
            (Form::Scalar(passed, own), _) => {
                let value = arguments.call(&mut self.builder, passed, callee, flags);
                Value::one(self.builder.resize(passed, value, own, false))
            }
            _ => {
                arguments.call(&mut self.builder, Type::Void, callee, flags);
                self.arbitrary(result)
            }
        }
    }

    /// What C calls in place of a function that has KL's convention.
    pub(super) fn callback(mut self, instance: InstanceId) {
        let values = self.receive_from_c(instance);
        self.forward(instance, &values);
    }

    pub(super) fn receive_from_c(&mut self, instance: InstanceId) -> Values {
        let (mut parameters, types) = (Parameters::default(), self.passed_types(instance));
        self.exit = Exit::Foreign(match self.form(self.program.instances[instance].signature.result) {
            Form::Aggregate(aggregate) => parameters.result_address(&mut self.builder, &aggregate),
            _ => None,
        });
        let receive = |ty: Ty| {
            let form = self.form(ty);
            let operand = match &form {
                Form::Nothing => Operand::NONE,
                Form::Scalar(passed, _) => parameters.scalar(&mut self.builder, *passed),
                Form::Aggregate(aggregate) => parameters.aggregate(&mut self.builder, aggregate),
            };
            (ty, form, operand)
        };
        let received: Vec<_> = types.into_iter().map(receive).collect();
        parameters.finish(&mut self.builder);
        if self.emitter.platform == Platform::SharedLibrary {
            let entry = Quad::new(Op::EntryStack, Type::Void, Operand::NONE, Operand::NONE, Operand::NONE);
            let frame = self.builder.define(entry, Type::POINTER);
            self.runtime("__klc_enter_guest", &[frame], Type::Void);
        }
        let value = |(ty, form, operand)| match form {
            Form::Nothing => self.arbitrary(ty),
            Form::Scalar(passed, own) => Value::one(self.builder.resize(passed, operand, own, false)),
            Form::Aggregate(_) => Value::Memory(Memory::at(operand, Writes::NOTHING)),
        };
        received.into_iter().map(value).collect()
    }

    pub(super) fn return_to_c(&mut self, mut value: Value, ty: Ty, address: Option<Operand>) {
        if self.emitter.platform == Platform::SharedLibrary {
            // Once this thread has left, another may change or collect the memory that the value lies in.
            if let Value::Memory(_) = value {
                value = Value::Memory(self.copied(value, ty));
            }
            self.runtime("__klc_leave_guest", &[], Type::Void);
        }
        match self.form(ty) {
            Form::Nothing => self.builder.ret(&[]),
            Form::Scalar(passed, own) => {
                let value = self.builder.resize(own, value.first(), passed, ty.is_signed());
                self.builder.ret(&[(passed, value)]);
            }
            Form::Aggregate(aggregate) => {
                let place = self.in_memory(value, ty).bytes();
                abi::return_aggregate(&mut self.builder, &aggregate, place, address);
            }
        }
    }
}
