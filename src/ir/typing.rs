//! The types of a quad's fields.

use super::{Domain, Field, Op, Quad, Type};

impl Field {
    /// The type of the values in this field, in a quad of type `ty`.
    pub fn value_type(self, ty: Type) -> Type {
        match self {
            Field::Word | Field::Number | Field::Lanes | Field::Instruction => Type::I64,
            Field::Bool => Type::BOOL,
            Field::Lane => ty.lane(),
            _ => ty,
        }
    }
}

impl Type {
    /// Whether an instruction that takes or gives `wanted` can have this type instead. It does not care for lanes.
    pub fn can_stand_for(self, wanted: Type) -> bool {
        self == wanted || self.is_vector() && self.size() == wanted.size()
    }
}

impl Quad {
    /// The type of item `number` of the list of values in `arg2`.
    pub fn item_type(&self, number: usize) -> Type {
        match self.instruction() {
            Some((instruction, _)) => instruction.signature(self.ty).inputs.get(number).copied().unwrap_or(self.ty),
            None if self.op == Op::Insert && number == 1 => self.ty.lane(),
            None => self.ty,
        }
    }

    /// The type of the result, unless the op is a conversion and so has a choice.
    pub fn usual_result_type(&self) -> Option<Type> {
        let ty = self.ty;
        match self.op {
            op if op.info().fields[2] != Field::DefOther => Some(ty),
            op if op.is_comparison() && ty.is_vector() => Type::integer(ty.lane().size())?.vector(ty.size()),
            op if op.is_comparison() => Some(Type::BOOL),
            op if op.info().domain == Domain::Untyped => Some(Type::POINTER),
            Op::Shuffle | Op::X86 | Op::X86Effect => Some(ty),
            Op::SumDifferences => Type::I64.vector(ty.size()),
            Op::MulAddPairs => Type::I32.vector(ty.size()),
            Op::Extract => Some(ty.lane()),
            Op::ByteMask => Some(Type::I32),
            _ => None,
        }
    }

    /// Whether the op works on the quad's type.
    pub fn accepts_its_type(&self) -> bool {
        let (ty, lane) = (self.ty, self.ty.lane());
        match (self.op, self.op.info().domain) {
            (Op::MulHigh | Op::MulHighUnsigned, _) if ty.is_vector() => matches!(lane, Type::I16 | Type::I32),
            (Op::SumDifferences, _) => ty.is_vector() && lane == Type::I8,
            (Op::MulAddPairs, _) => ty.is_vector() && lane == Type::I16,
            (Op::MulHigh | Op::MulHighUnsigned | Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros, _)
            | (Op::IntToFloat, _) => matches!(lane, Type::I32 | Type::I64),
            (Op::Syscall | Op::IntToPointer | Op::PointerToInt, _) => ty == Type::I64,
            (Op::And | Op::Or | Op::Xor | Op::Not, _) => ty.is_integer() || ty.is_vector(),
            (op, Domain::Ints) if op.has_effect() => ty.is_integer(),
            (_, Domain::Ints) => lane.is_integer(),
            (_, Domain::Floats) => lane.is_float(),
            (_, Domain::Vectors) => ty.is_vector(),
            (_, Domain::IntVectors) => ty.is_vector() && lane.is_integer(),
            (_, Domain::FloatVectors) => ty.is_vector() && lane.is_float(),
            (_, Domain::Untyped) => ty == Type::Void,
            (_, Domain::Typed) => ty != Type::Void,
            (_, Domain::Any) => true,
        }
    }

    /// Whether the result may have the type `to`.
    pub fn can_give(&self, to: Type) -> bool {
        let (from, lane) = (self.ty.lane(), to.lane());
        match self.op {
            Op::Shuffle => to.is_vector() && lane == from,
            _ if let Some((instruction, _)) = self.instruction() => {
                to.can_stand_for(instruction.signature(self.ty).result)
            }
            _ if self.usual_result_type().is_some() => self.usual_result_type() == Some(to),
            Op::Bitcast => to.size() == self.ty.size(),
            _ if to.is_vector() != self.ty.is_vector() => false,
            // Vector lanes double or halve in one step, or else keep their size and number.
            Op::SignExtend | Op::ZeroExtend if to.is_vector() => lane.is_integer() && lane.size() == 2 * from.size(),
            Op::Truncate if to.is_vector() => lane.is_integer() && 2 * lane.size() == from.size(),
            Op::IntToFloat if to.is_vector() && lane == Type::F64 => from == Type::I32,
            Op::FloatToInt if to.is_vector() && from == Type::F64 => lane == Type::I32,
            Op::FloatToFloat => lane.is_float() && lane != from,
            _ if to.is_vector() && (to.size(), lane.size()) != (self.ty.size(), from.size()) => false,
            Op::SignExtend | Op::ZeroExtend => lane.is_integer() && lane.size() > from.size(),
            Op::Truncate => lane.is_integer() && lane.size() < from.size(),
            Op::IntToFloat => lane.is_float(),
            _ => matches!(lane, Type::I32 | Type::I64),
        }
    }
}
