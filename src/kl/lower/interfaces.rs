//! Interfaces as types. A value is two words: the address of a *table*, and a reference to the value inside.
//!
//! There is one table for each pair of a type and an interface. It holds the code that prints the value, and then the
//! code of each method in the interface's order. All take the reference first.

use super::*;
use crate::ir::{Data, DataAddress, Place};
use crate::kl::program::Ability;

/// The words of a table.
const SHOW: u32 = 0;

/// Where there are threads, the description of the reference comes before the methods.
fn first_method(program: &Program) -> u32 {
    1 + u32::from(program.is_threaded)
}

impl Emitter<'_> {
    /// `reference` is the type of the references that go with the table.
    pub(super) fn define_table(&mut self, program: &mut Program, reference: Ty, interface: Ty, symbol: SymbolId) {
        let mut entries = vec![self.symbol(program, Work::ShowReferent(reference))];
        if program.is_threaded {
            entries.push(self.symbol(program, Work::Description(Walk::Copy, reference)));
        }
        for (function, values) in program.methods_for(reference, interface, None).expect("the checker found them") {
            let Some(instance) = program.instantiate(function, &values, program.blame) else { return };
            // A method that takes `inout self` takes an address already.
            let is_direct = program.lends_self(&program.instances[instance].signature)
                && !program.function_of(instance).syntax.takes_site;
            entries
                .push(self.symbol(program, if is_direct { Work::Function(instance) } else { Work::Method(instance) }));
        }
        let size = 8 * entries.len();
        let address = |(index, symbol): (u64, SymbolId)| DataAddress { offset: 8 * index, symbol, addend: 0 };
        let addresses = (0..).zip(entries).map(address).collect();
        let blank = data::blank(symbol, size as u64, 8);
        self.unit.data.push(Data { is_read_only: true, bytes: vec![0; size], addresses, ..blank });
    }
}

impl Lowerer<'_, '_, '_> {
    pub(super) fn interface_value(&mut self, reference: NodeId, interface: Ty) -> Value {
        let table = self.emitter.symbol(self.program, Work::Table(self.ty(reference), interface));
        Value::two(table.into(), self.scalar(reference))
    }

    fn table_entry(&mut self, value: Value, word: u32) -> Operand {
        let place = Place::at(value.first()).plus(8 * i64::from(word));
        self.builder.load(Type::POINTER, Place { flags: Flags::INVARIANT, ..place })
    }

    /// Calls the method with this number of the interface's value that is first among `values`.
    pub(super) fn call_through_table(
        &mut self,
        requirement: InstanceId,
        number: u32,
        values: &[Value],
        memory: Option<Memory>,
    ) -> Value {
        let signature = self.program.instances[requirement].signature;
        let receiver = self.load(values[0], self.program.parameters[signature.parameters][0].ty);
        let code = self.table_entry(receiver, first_method(self.program) + number);
        self.invoke(code, signature.result, memory, |lowerer, arguments| {
            arguments.scalar(Type::POINTER, receiver.scalars()[1]);
            for (index, &value) in values.iter().enumerate().skip(1) {
                let parameter = lowerer.program.parameters[signature.parameters][index];
                lowerer.pass(arguments, value, parameter.passed_type());
            }
        })
    }

    /// What a table has for a method: it takes a reference to the receiver, and calls the method.
    pub(super) fn method_adapter(mut self, instance: InstanceId) {
        let signature = self.program.instances[instance].signature;
        let parameters = self.program.parameters[signature.parameters].to_vec();
        self.receive_result(signature.result);
        let mut values = vec![Value::one(self.builder.param(Type::POINTER))];
        for parameter in &parameters[1..] {
            values.push(self.receive_value(parameter.passed_type()));
        }
        if !parameters[0].is_inout {
            let receiver = Value::Memory(Memory::at(values[0].first(), Writes::REFERENTS));
            let ty = parameters[0].ty;
            let writes = if self.is_small(ty) { Writes::NOTHING } else { self.program.writes_of_body(instance) };
            // What it changes through an `inout` parameter may be a part of the receiver.
            let lends = parameters.iter().any(|parameter| parameter.is_inout);
            values[0] = self.snapshot(receiver, ty, if lends { writes | Writes::INOUT } else { writes });
        }
        self.forward(instance, &values);
    }

    /// Writes the value inside an interface's value.
    pub(super) fn write_interface(&mut self, out: Operand, value: Value, quotes: bool) {
        let code = self.table_entry(value, SHOW);
        self.builder.arg(Type::POINTER, value.scalars()[1]);
        self.builder.arg(Type::POINTER, out);
        self.builder.arg(Type::BOOL, if quotes { Operand::ONE } else { Operand::ZERO });
        self.builder.call(Type::Void, code, Flags::empty());
    }

    /// What a table has for printing. A value that cannot be printed shows as the name of its type.
    pub(super) fn show_referent(mut self, reference: Ty) {
        let value = self.receive_value(reference);
        let (out, quotes) = (self.builder.param(Type::POINTER), self.builder.param(Type::BOOL));
        let ty = self.element_of(reference);
        if self.program.part_without(ty, Ability::Printing).is_some() {
            self.write_words(out, &self.program.describe(ty));
        } else {
            if ty == Ty::STR || matches!(self.shape(ty), Shape::Interface(_)) {
                let (is_bare, quoted) = (self.not(quotes), self.builder.new_block());
                self.continue_if(is_bare, quoted);
                self.write(out, value, reference, false);
                self.builder.ret(&[]);
                self.builder.start_block(quoted);
            }
            self.write(out, value, reference, true);
        }
        self.builder.ret(&[]);
        self.finish();
    }
}
