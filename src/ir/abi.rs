//! The System V rules for passing aggregates (AMD64 psABI 3.2.3 and 3.5.7), for every front end.
//!
//! The back end gives scalar `arg` and `param` quads their registers and stack places. What is left is to turn an
//! aggregate into scalars, or into bytes on the stack when it is too large or the registers have run out:
//!
//! ```text
//! struct { long n; double x; } s;  f(s);    →    t1 = load s+0;  t2 = load s+8;  arg i64 t1;  arg f64 t2;  call f
//! ```
//!
//! Other compilers expect integers narrower than 32 bits to arrive extended, so front ends pass those as `i32`.

use smallvec::SmallVec;

use super::*;

/// How many arguments of each kind travel in registers.
pub const INTEGER_REGISTERS: u32 = 6;
pub const VECTOR_REGISTERS: u32 = 8;
/// No larger aggregate travels in registers, so a front end need not list its fields.
pub const LARGEST_IN_REGISTERS: u64 = 16;

/// The class of eight bytes of an aggregate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Padding,
    Integer,
    Sse,
    SseUpper,
    X87,
    X87Upper,
    ComplexX87,
    Memory,
}

impl Class {
    fn merge(self, other: Class) -> Class {
        use Class::*;
        match (self, other) {
            _ if self == other => self,
            (Padding, class) | (class, Padding) => class,
            (Memory, _) | (_, Memory) => Memory,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Upper, _) | (_, X87 | X87Upper) => Memory,
            _ => Sse,
        }
    }
}

/// A struct, union or 128-bit integer, as the calling convention sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aggregate {
    pub size: u64,
    pub align: u32,
    classes: [Class; 2],
    /// The vector of 32 bytes that it travels as, or `void`.
    wide: Type,
}

/// The bytes of an aggregate that travel in one register.
#[derive(Clone, Copy, Debug)]
struct Part {
    offset: i64,
    size: u32,
    ty: Type,
}

type Parts = SmallVec<[Part; 2]>;

impl Aggregate {
    /// It is returned in the top two x87 registers, unlike a struct of two `long double`s.
    pub const COMPLEX_LONG_DOUBLE: Aggregate =
        Aggregate { size: 32, align: 16, classes: [Class::ComplexX87; 2], wide: Type::Void };

    /// An aggregate with no fields yet; describe each with [`Self::add_field`].
    pub fn new(size: u64, align: u32) -> Aggregate {
        let class = if size > LARGEST_IN_REGISTERS { Class::Memory } else { Class::Padding };
        Aggregate { size, align, classes: [class; 2], wide: Type::Void }
    }

    /// What travels in one of AVX's registers, as a vector of type `wide`.
    pub fn of_wide_vector(wide: Type) -> Aggregate {
        Aggregate { wide, ..Aggregate::new(wide.size().into(), wide.size()) }
    }

    pub fn keep_in_memory(&mut self) {
        self.classes = [Class::Memory; 2];
    }

    /// Records a scalar at `offset`, however deeply it is nested. A bit-field is an `i8` for each byte it touches.
    pub fn add_field(&mut self, offset: u64, ty: Type) {
        let classes: &[Class] = match ty {
            _ if !offset.is_multiple_of(ty.size().next_power_of_two().into()) => &[Class::Memory],
            Type::F80 => &[Class::X87, Class::X87Upper],
            _ if ty.is_vector() => &[Class::Sse, Class::SseUpper],
            _ if ty.is_float() => &[Class::Sse],
            _ => &[Class::Integer],
        };
        for (merged, &class) in self.classes.iter_mut().skip(offset as usize / 8).zip(classes) {
            *merged = merged.merge(class);
        }
    }

    /// Records a member that is itself an aggregate and fills both halves. It is classified by itself first, which
    /// matters when it is a union with a `long double`.
    pub fn add_whole(&mut self, member: &Aggregate) {
        let classes = if member.is_returned_in_memory() { [Class::Memory; 2] } else { member.classes };
        self.classes = [0, 1].map(|half| self.classes[half].merge(classes[half]));
    }

    /// Whether the caller passes the result's address as a first argument, which the callee also returns.
    pub fn is_returned_in_memory(&self) -> bool {
        self.result_parts().is_none()
    }

    fn result_parts(&self) -> Option<Parts> {
        let whole = |ty: Type| Some(Parts::from_slice(&[Part { offset: 0, size: ty.size(), ty }]));
        match self.classes {
            _ if self.wide != Type::Void => return whole(self.wide),
            [Class::X87, Class::X87Upper] => return whole(Type::F80),
            [Class::ComplexX87, _] => {
                return Some([0, 16].map(|offset| Part { offset, size: Type::F80.size(), ty: Type::F80 }).into());
            }
            [Class::Sse, Class::SseUpper] => return whole(Type::I64x2),
            _ => {}
        }
        let mut parts = Parts::new();
        for (offset, class) in [0, 8].into_iter().zip(self.classes) {
            let size = self.size.saturating_sub(offset).min(8) as u32;
            let ty = match class {
                Class::Padding => continue,
                Class::Integer if size <= 4 => Type::I32,
                Class::Integer => Type::I64,
                Class::Sse | Class::SseUpper if size < 8 => Type::F32,
                Class::Sse | Class::SseUpper => Type::F64,
                Class::X87 | Class::X87Upper | Class::ComplexX87 | Class::Memory => return None,
            };
            parts.push(Part { offset: offset as i64, size, ty });
        }
        Some(parts)
    }

    fn argument_parts(&self) -> Option<Parts> {
        self.result_parts().filter(|parts| parts.iter().all(|part| part.ty != Type::F80))
    }

    fn stack_align(&self) -> Operand {
        number(self.align.max(8).into())
    }
}

fn number(value: u64) -> Operand {
    Operand::small(value as i64).expect("front ends limit the size of an argument")
}

impl Part {
    fn load(self, builder: &mut Builder, aggregate: Place) -> Operand {
        let place = aggregate.plus(self.offset);
        if self.ty.is_integer() { builder.load_bytes(self.ty, self.size, place) } else { builder.load(self.ty, place) }
    }

    fn store(self, builder: &mut Builder, value: Operand, aggregate: Place) {
        let place = aggregate.plus(self.offset);
        if self.ty.is_integer() {
            builder.store_bytes(self.ty, value, self.size, place);
        } else {
            builder.store(self.ty, value, place);
        }
    }
}

/// How many argument registers of each kind are taken.
#[derive(Clone, Copy, Debug, Default)]
struct Registers {
    integers: u32,
    vectors: u32,
}

impl Registers {
    #[inline]
    fn take(&mut self, ty: Type) {
        if ty.is_integer() {
            self.integers = INTEGER_REGISTERS.min(self.integers + 1);
        } else if ty != Type::F80 {
            self.vectors = VECTOR_REGISTERS.min(self.vectors + 1);
        }
    }

    fn needed_for(parts: &[Part]) -> Registers {
        let mut needed = Registers::default();
        parts.iter().for_each(|part| needed.take(part.ty));
        needed
    }

    /// The parts of an aggregate, if registers are left for all of them.
    fn split(self, aggregate: &Aggregate) -> Option<Parts> {
        aggregate.argument_parts().filter(|parts| {
            let needed = Registers::needed_for(parts);
            self.integers + needed.integers <= INTEGER_REGISTERS && self.vectors + needed.vectors <= VECTOR_REGISTERS
        })
    }
}

/// The arguments of one call, held back until all are evaluated.
#[derive(Debug, Default)]
pub struct Arguments {
    quads: SmallVec<[Quad; 8]>,
    registers: Registers,
}

impl Arguments {
    /// Starts a call whose aggregate result goes to `result`, which the callee must have no other way to reach.
    pub fn returning(builder: &mut Builder, aggregate: &Aggregate, result: Place) -> Arguments {
        let mut arguments = Arguments::default();
        if aggregate.is_returned_in_memory() {
            arguments.scalar(Type::POINTER, builder.address_of(result));
        }
        arguments
    }

    #[inline]
    pub fn scalar(&mut self, ty: Type, value: Operand) {
        self.registers.take(ty);
        self.quads.push(Quad::new(Op::Arg, ty, value, Operand::NONE, Operand::NONE));
    }

    /// Passes the aggregate at `place`, which must stay as it is until the call.
    pub fn aggregate(&mut self, builder: &mut Builder, aggregate: &Aggregate, place: Place) {
        match self.registers.split(aggregate) {
            Some(parts) => parts.iter().for_each(|part| self.scalar(part.ty, part.load(builder, place))),
            None => {
                let (address, size) = (builder.address_of(place), number(aggregate.size));
                self.quads.push(Quad::new(Op::ArgBytes, Type::Void, address, size, aggregate.stack_align()));
            }
        }
    }

    /// Makes a call with a scalar result, or none.
    #[inline]
    pub fn call(&self, builder: &mut Builder, ty: Type, callee: Operand, flags: Flags) -> Operand {
        self.quads.iter().for_each(|&quad| builder.push(quad));
        builder.call(ty, callee, flags)
    }

    /// Makes a call that was started by [`Self::returning`] with the same `aggregate` and `result`.
    pub fn call_into(
        &self,
        builder: &mut Builder,
        aggregate: &Aggregate,
        result: Place,
        callee: Operand,
        flags: Flags,
    ) {
        let Some(parts) = aggregate.result_parts() else {
            self.call(builder, Type::POINTER, callee, flags);
            return;
        };
        let first = self.call(builder, parts.first().map_or(Type::Void, |part| part.ty), callee, flags);
        let second = parts.get(1).map(|part| builder.result(part.ty));
        for (part, value) in parts.iter().zip([first].into_iter().chain(second)) {
            part.store(builder, value, result);
        }
    }
}

/// The parameters of the function being built. Receive them all, in order, before emitting anything else.
#[derive(Debug, Default)]
pub struct Parameters {
    registers: Registers,
    /// Parts that have arrived in registers, and the aggregates they belong to.
    unstored: Vec<(Part, Operand, Place)>,
}

impl Parameters {
    /// Receives the address for an aggregate result, if it has one. Comes before the other parameters.
    pub fn result_address(&mut self, builder: &mut Builder, aggregate: &Aggregate) -> Option<Operand> {
        aggregate.is_returned_in_memory().then(|| self.scalar(builder, Type::POINTER))
    }

    #[inline]
    pub fn scalar(&mut self, builder: &mut Builder, ty: Type) -> Operand {
        self.registers.take(ty);
        builder.param(ty)
    }

    /// The address of the callee's own copy of an aggregate, which is whole after [`Self::finish`].
    pub fn aggregate(&mut self, builder: &mut Builder, aggregate: &Aggregate) -> Operand {
        let Some(parts) = self.registers.split(aggregate) else {
            let (size, align) = (number(aggregate.size), aggregate.stack_align());
            return builder.define(Quad::new(Op::ParamBytes, Type::Void, size, align, Operand::NONE), Type::POINTER);
        };
        let slot = builder.new_slot(aggregate.size as u32, aggregate.align);
        for part in parts {
            let value = self.scalar(builder, part.ty);
            self.unstored.push((part, value, Place::at(slot)));
        }
        slot.into()
    }

    pub fn finish(self, builder: &mut Builder) {
        self.unstored.into_iter().for_each(|(part, value, place)| part.store(builder, value, place));
    }
}

/// Returns the aggregate at `value`; `result_address` is what [`Parameters::result_address`] gave.
pub fn return_aggregate(builder: &mut Builder, aggregate: &Aggregate, value: Place, result_address: Option<Operand>) {
    if let Some(address) = result_address {
        builder.copy_bytes(value, aggregate.size, Place::at(address));
        return builder.ret(&[(Type::POINTER, address)]);
    }
    let parts = aggregate.result_parts().expect("a result with no address travels in registers");
    let values: SmallVec<[_; 2]> = parts.iter().map(|part| (part.ty, part.load(builder, value))).collect();
    builder.ret(&values);
}

/// The offsets of the fields of a `va_list`.
const NEXT_INTEGER: i64 = 0;
const NEXT_VECTOR: i64 = 4;
const STACK_AREA: i64 = 8;
const REGISTER_AREA: i64 = 16;

/// Steps the `va_list` at `list` over one argument, and gives the place of that argument. A scalar is described as
/// an aggregate with one field.
pub fn next_variadic(builder: &mut Builder, list: Place, aggregate: &Aggregate) -> Place {
    let Some(parts) = aggregate.argument_parts() else {
        return Place::at(next_on_stack(builder, list, aggregate));
    };
    let (on_stack, done) = (builder.new_block(), builder.new_block());
    let address = Place::at(builder.new_slot(8, 8));
    let needed = Registers::needed_for(&parts);
    let vectors_start = 8 * INTEGER_REGISTERS;
    let integer_limit = (needed.integers > 0).then(|| (NEXT_INTEGER, vectors_start - 8 * needed.integers));
    let vector_limit =
        (needed.vectors > 0).then(|| (NEXT_VECTOR, vectors_start + 16 * (VECTOR_REGISTERS - needed.vectors)));
    for (field, limit) in integer_limit.into_iter().chain(vector_limit) {
        let next = builder.load(Type::I32, list.plus(field));
        let fits = builder.compare(Op::LeUnsigned, Type::I32, next, number(limit.into()));
        let in_registers = builder.new_block();
        builder.branch(Type::BOOL, fits, in_registers, on_stack);
        builder.start_block(in_registers);
    }
    let found = next_in_registers(builder, list, aggregate, &parts);
    builder.store(Type::POINTER, found, address);
    builder.jump(done);
    builder.start_block(on_stack);
    let found = next_on_stack(builder, list, aggregate);
    builder.store(Type::POINTER, found, address);
    builder.start_block(done);
    Place::at(builder.load(Type::POINTER, address))
}

fn next_in_registers(builder: &mut Builder, list: Place, aggregate: &Aggregate, parts: &[Part]) -> Operand {
    let area = builder.load(Type::POINTER, list.plus(REGISTER_AREA));
    let take_register = |builder: &mut Builder, ty: Type| {
        let (field, step) = if ty.is_integer() { (NEXT_INTEGER, 8) } else { (NEXT_VECTOR, 16) };
        let offset = builder.load(Type::I32, list.plus(field));
        let next = builder.binary(Op::Add, Type::I32, offset, number(step));
        builder.store(Type::I32, next, list.plus(field));
        let offset = builder.convert(Op::ZeroExtend, Type::I32, offset, Type::I64);
        builder.binary(Op::Add, Type::POINTER, area, offset)
    };
    if let [only] = parts
        && u64::from(only.size) == aggregate.size
    {
        return take_register(builder, only.ty);
    }
    let copy = builder.new_slot(LARGEST_IN_REGISTERS as u32, aggregate.align.max(8));
    for part in parts {
        let saved = take_register(builder, part.ty);
        let value = builder.load(part.ty, Place::at(saved));
        builder.store(part.ty, value, Place::at(copy).plus(part.offset));
    }
    copy.into()
}

fn next_on_stack(builder: &mut Builder, list: Place, aggregate: &Aggregate) -> Operand {
    let mut address = builder.load(Type::POINTER, list.plus(STACK_AREA));
    if aggregate.align > 8 {
        address = builder.align_up(address, aggregate.align);
    }
    let next = builder.address_of(Place::at(address).plus(aggregate.size.next_multiple_of(8) as i64));
    builder.store(Type::POINTER, next, list.plus(STACK_AREA));
    address
}

#[cfg(test)]
mod tests {
    use super::Type::*;
    use super::*;

    fn aggregate(size: u64, fields: &[(u64, Type)]) -> Aggregate {
        let mut aggregate = Aggregate::new(size, 8);
        fields.iter().for_each(|&(offset, ty)| aggregate.add_field(offset, ty));
        aggregate
    }

    fn types(parts: Option<Parts>) -> Option<Vec<Type>> {
        parts.map(|parts| parts.iter().map(|part| part.ty).collect())
    }

    #[test]
    fn fields_that_share_eight_bytes_share_a_register() {
        assert_eq!(types(aggregate(12, &[(0, F32), (4, I32), (8, F32)]).argument_parts()), Some(vec![I64, F32]));
        assert_eq!(types(aggregate(16, &[(0, F32), (4, F32), (8, I8)]).argument_parts()), Some(vec![F64, I64]));
    }

    #[test]
    fn large_and_misaligned_aggregates_go_in_memory() {
        assert!(aggregate(24, &[(0, I64), (8, I64), (16, I64)]).is_returned_in_memory());
        assert!(aggregate(5, &[(0, I8), (1, I32)]).is_returned_in_memory());
    }

    #[test]
    fn a_long_double_is_returned_in_a_register_but_passed_in_memory() {
        let wrapped = aggregate(16, &[(0, F80)]);
        assert_eq!((types(wrapped.result_parts()), types(wrapped.argument_parts())), (Some(vec![F80]), None));
    }

    #[test]
    fn a_member_that_goes_in_memory_takes_its_union_there() {
        let mut outer = aggregate(16, &[(0, I64), (8, I64)]);
        outer.add_whole(&aggregate(16, &[(0, I8), (0, F80)]));
        assert!(outer.is_returned_in_memory());
    }

    #[test]
    fn an_aggregate_is_never_split_between_registers_and_the_stack() {
        let one_left = Registers { integers: 5, vectors: 0 };
        assert_eq!(types(one_left.split(&aggregate(16, &[(0, I64), (8, I64)]))), None);
        assert_eq!(types(one_left.split(&aggregate(16, &[(0, I64), (8, F64)]))), Some(vec![I64, F64]));
    }
}
